//! A node class's callbacks, in place of those that `impl INode` would give it.
//!
//! gdext delivers notifications under a bind, which is slow, and under which a hook that frees the node aborts the game.

use std::panic::AssertUnwindSafe;

use godot::obj::cap;
use godot::prelude::*;
use godot::private::{self, CallContext, ClassShard, ITraitImpl, ShardItem, Signature};
use godot::sys;

use super::class::id_of;

/// A node class that is called with its id, and no bind held.
pub(crate) trait Unbound: GodotClass {
    fn notified(this: InstanceId, what: i32);
    fn warnings(this: InstanceId) -> PackedStringArray;
}

/// All that gdext is to register for `C`, besides its struct and its inherent `impl`.
pub(crate) fn shard<C>() -> ClassShard
where
    C: Unbound + cap::ImplementsGodotVirtual + cap::GodotNotification + cap::GodotValidateProperty,
{
    type Callback = unsafe extern "C" fn(sys::GDExtensionClassInstancePtr, i32, sys::GDExtensionBool);
    const FIELDS: usize = size_of::<ITraitImpl>() / size_of::<Callback>();
    let theirs = ITraitImpl::new::<C>().with_on_notification::<C>();
    let without = ITraitImpl::new::<C>();
    // SAFETY: every field of the struct is an optional function pointer, so it has no padding, and `transmute` checks
    // its size. The fields are private, so the one to replace is found as the only one that `with_on_notification`
    // fills, and it gets a function of the same signature. No other is called through this type.
    let ours = unsafe {
        let [mut fields, without] =
            [theirs, without].map(|all| std::mem::transmute::<_, [Option<Callback>; FIELDS]>(all));
        for (field, _) in fields.iter_mut().zip(without).filter(|(field, other)| field.is_some() && other.is_none()) {
            *field = Some(notification::<C>);
        }
        std::mem::transmute::<[Option<Callback>; FIELDS], ITraitImpl>(fields)
    };
    ClassShard::new::<C>(ShardItem::ITraitImpl(ours.with_on_validate_property::<C>()))
}

unsafe extern "C" fn notification<C: Unbound>(
    instance: sys::GDExtensionClassInstancePtr,
    what: i32,
    _: sys::GDExtensionBool,
) {
    // SAFETY: the engine notifies only a live object, through the instance that gdext made for it.
    let notify = || C::notified(unsafe { id_of::<C>(instance) }, what);
    // gdext's hook has printed the panic, which must not unwind into the engine.
    std::panic::catch_unwind(AssertUnwindSafe(notify)).ok();
}

/// The function that the engine calls for one of Node's virtual methods, if `C` has that one.
pub(crate) fn virtual_method<C: Unbound>(name: &str) -> sys::GDExtensionClassCallVirtual {
    (name == "_get_configuration_warnings").then_some(warnings::<C>)
}

unsafe extern "C" fn warnings<C: Unbound>(
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    let context = CallContext::func("Node", "_get_configuration_warnings");
    // SAFETY: the engine calls this on a live `C`, with no arguments and a PackedStringArray to write to.
    let call = || unsafe {
        let forward = |instance, ()| C::warnings(id_of::<C>(instance));
        Signature::in_ptrcall(instance, &context, arguments, result, forward, sys::PtrcallType::Virtual)
    };
    private::handle_fallible_ptrcall(&context, AssertUnwindSafe(call));
}
