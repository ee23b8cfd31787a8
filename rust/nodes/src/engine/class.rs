//! Methods that are called with an object's id, rather than under a bind.
//!
//! With threads on, a bind costs as much as a whole change of state, and freeing the object under one aborts the game.
//! gdext also allocates on each call that leaves out a default argument.

use std::any::TypeId;
use std::ffi::c_void;
use std::panic::AssertUnwindSafe;

use godot::meta::EngineToGodot;
use godot::obj::bounds::DeclEngine;
use godot::prelude::*;
use godot::private::{self, CallContext, Signature, Storage, as_storage};
use godot::register::info::MethodFlags;
use godot::register::private::method::ClassMethodInfo;
use godot::sys::{self, interface_fn};
use godot_core::meta::{InParamTuple, ParamTuple};

const MOST_PARAMETERS: usize = 4;

/// A method that scripts can call.
pub(crate) trait Method {
    type Class: GodotClass;
    type This: Receiver;
    type Parameters: InParamTuple;
    type Return: EngineToGodot;
    const CLASS: &str;
    const NAME: &str;
    const PARAMETERS: &[&str];

    /// The value of the parameter at `index`, if it may be left out.
    fn default(index: usize) -> Option<Variant>;
    /// What to pass in place of an argument that would fail the call, for a method that refuses it by itself.
    fn stand_in(index: usize, given: &Variant) -> Option<Variant>;
    fn call(this: Self::This, parameters: Self::Parameters) -> Self::Return;
    /// Gives what `call` would for the commonest arguments, which it borrows as they come, and `None` for any others.
    const UNCONVERTED: Option<Unconverted<Self::This>>;
}

pub(crate) type Unconverted<This> = fn(This, &[&Variant]) -> Option<Variant>;

pub(crate) fn register_method<M: Method>() {
    const { assert!(M::Parameters::LEN <= MOST_PARAMETERS) };
    let defaults = (0..M::Parameters::LEN).filter_map(M::default).collect();
    // SAFETY: both callbacks read exactly the parameters and write exactly the result that are declared here.
    let info = unsafe {
        ClassMethodInfo::from_signature::<M::Class, M::Parameters, M::Return>(
            M::NAME.into(),
            Some(varcall::<M>),
            Some(ptrcall::<M>),
            M::This::FLAGS,
            M::PARAMETERS,
            defaults,
        )
    };
    info.register_extension_class_method();
}

/// Declares a hook, for completion and for the check of an override's signature.
pub(crate) fn register_hook<C: GodotClass, P: ParamTuple, R: GodotConvert>(name: &str, parameters: &[&str]) {
    // SAFETY: the engine never calls a virtual method's callbacks, so it needs none.
    let info = unsafe {
        ClassMethodInfo::from_signature::<C, P, R>(
            name.into(),
            None,
            None,
            MethodFlags::VIRTUAL,
            parameters,
            Vec::new(),
        )
    };
    info.register_extension_class_method();
}

/// What a method is called on: an object's id, or for a static method, nothing.
pub(crate) trait Receiver {
    const FLAGS: MethodFlags;

    /// # Safety
    /// `instance` is what the engine passes to a method of `C`.
    unsafe fn of<C: GodotClass>(instance: sys::GDExtensionClassInstancePtr) -> Self;
}

impl Receiver for InstanceId {
    const FLAGS: MethodFlags = MethodFlags::NORMAL;

    #[inline]
    unsafe fn of<C: GodotClass>(instance: sys::GDExtensionClassInstancePtr) -> Self {
        let is_node_class = TypeId::of::<C::Declarer>() == TypeId::of::<DeclEngine>();
        // SAFETY: a node class's instance is its object. Any other is gdext's storage, and the reference to that ends
        // before any code that could free it runs.
        let id = unsafe {
            let object = if is_node_class { instance.cast() } else { as_storage::<C>(instance).base().obj_sys() };
            interface_fn!(object_get_instance_id)(object)
        };
        Self::from_i64(id as i64)
    }
}

impl Receiver for () {
    const FLAGS: MethodFlags = MethodFlags::STATIC;

    unsafe fn of<C: GodotClass>(_: sys::GDExtensionClassInstancePtr) {}
}

#[inline]
fn forward<M: Method>(instance: sys::GDExtensionClassInstancePtr, parameters: M::Parameters) -> M::Return {
    // SAFETY: only the callbacks below call this, with the instance that the engine gave them.
    M::call(unsafe { M::This::of::<M::Class>(instance) }, parameters)
}

unsafe extern "C" fn varcall<M: Method>(
    _: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    given: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    if let Some(unconverted) = M::UNCONVERTED {
        // SAFETY: the engine passes this method's instance, and `count` live Variants, transparent wrappers on this side.
        let (this, arguments) = unsafe {
            let arguments = if count == 0 { &[] } else { std::slice::from_raw_parts(given.cast(), count as usize) };
            (M::This::of::<M::Class>(instance), arguments)
        };
        // gdext's hook has printed any panic, and the call then gives null.
        let answer = std::panic::catch_unwind(AssertUnwindSafe(|| unconverted(this, arguments)));
        if let Some(answer) = answer.unwrap_or_else(|_| Some(Variant::nil())) {
            // SAFETY: the engine passes a live Variant for the result.
            return super::scalar::discard(unsafe { result.cast::<Variant>().replace(answer) });
        }
    }
    let context = CallContext::func(M::CLASS, M::NAME);
    let context = &context;
    let call = AssertUnwindSafe(move || {
        let mut defaults = [const { None }; MOST_PARAMETERS];
        let mut padded = [std::ptr::null(); MOST_PARAMETERS];
        let mut total = count as usize;
        while total < M::Parameters::LEN
            && let Some(default) = M::default(total)
        {
            padded[total] = defaults[total].insert(default).var_sys();
            total += 1;
        }
        for (index, argument) in padded.iter_mut().enumerate().take(count as usize) {
            // SAFETY: the engine passes `count` arguments.
            let given = unsafe { *given.add(index) };
            // SAFETY: each of them is a live Variant, a transparent wrapper on this side.
            let stand_in = M::stand_in(index, unsafe { &*given.cast::<Variant>() });
            *argument = stand_in.map_or(given, |stand_in| defaults[index].insert(stand_in).var_sys());
        }
        // SAFETY: gdext refuses any `total` but the declared one before it reads, and then each pointer is to a live
        // Variant. The result and the error are the engine's.
        unsafe {
            Signature::in_varcall(instance, context, padded.as_ptr(), total as i64, &[], result, error, forward::<M>)
        }
    });
    // SAFETY: the engine passes an error to write to.
    private::handle_fallible_varcall(context, unsafe { &mut *error }, call);
}

unsafe extern "C" fn ptrcall<M: Method>(
    _: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    let context = CallContext::func(M::CLASS, M::NAME);
    // SAFETY: the engine makes this kind of call only with the declared types.
    let call = || unsafe {
        Signature::in_ptrcall(instance, &context, arguments, result, forward::<M>, sys::PtrcallType::Standard)
    };
    private::handle_fallible_ptrcall(&context, AssertUnwindSafe(call));
}
