//! A node class's callbacks, in place of those that `impl INode` would give it.
//!
//! gdext delivers notifications under a bind, which is slow, and under which a hook that frees the node aborts the game.

use std::panic::AssertUnwindSafe;
use std::rc::Rc;

use godot::obj::cap;
use godot::prelude::*;
use godot::private::{self, CallContext, ClassShard, ITraitImpl, ShardItem, Signature};
use godot::sys;

use super::call::identity;
use super::class::id_of;
use crate::world::{World, world};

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
    const FIELDS: usize = size_of::<ITraitImpl>() / size_of::<*const ()>();
    let replacements = [
        (ITraitImpl::new::<C>(), virtual_method::<C> as *const ()),
        (ITraitImpl::default().with_on_notification::<C>(), notification::<C> as *const ()),
    ];
    let mut fields = [std::ptr::null(); FIELDS];
    // SAFETY: every field of the struct is an optional function pointer, so it has no padding, null is `None`, and
    // `transmute` checks its size. The fields are private, so each one to fill is found as the only one that gdext's
    // own constructor fills, and it gets a function of the same signature.
    let ours = unsafe {
        for (theirs, ours) in replacements {
            let theirs = std::mem::transmute::<ITraitImpl, [*const (); FIELDS]>(theirs);
            fields.iter_mut().zip(theirs).filter(|(_, theirs)| !theirs.is_null()).for_each(|(field, _)| *field = ours);
        }
        std::mem::transmute::<[*const (); FIELDS], ITraitImpl>(fields)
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

/// The engine asks for each virtual method of each new node, and gdext would turn each name into a `String`.
unsafe extern "C" fn virtual_method<C: Unbound>(
    _: *mut std::ffi::c_void,
    name: sys::GDExtensionConstStringNamePtr,
    _hash: u32,
) -> sys::GDExtensionClassCallVirtual {
    // SAFETY: the engine passes a live StringName, which is a transparent wrapper on this side.
    let name = unsafe { &*name.cast::<StringName>() };
    let is_warnings = |world: Rc<World>| identity(name) == identity(&world.warnings_method);
    world().is_some_and(is_warnings).then_some(warnings::<C>)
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
