//! Methods that are called with an object's id, rather than under a bind.
//!
//! With threads on, a bind costs as much as a whole change of state, and freeing the object under one aborts the game.
//! gdext also allocates on each call that leaves out a default argument.

use std::ffi::c_void;
use std::panic::AssertUnwindSafe;

use godot::meta::EngineToGodot;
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
    type Parameters: InParamTuple;
    type Return: EngineToGodot;
    const CLASS: &str;
    const NAME: &str;
    const PARAMETERS: &[&str];

    /// The value of the parameter at `index`, if it may be left out.
    fn default(index: usize) -> Option<Variant>;
    fn call(this: InstanceId, parameters: Self::Parameters) -> Self::Return;
}

pub(crate) fn register_method<M: Method>() {
    const { assert!(M::Parameters::LEN <= MOST_PARAMETERS) };
    let defaults = (0..M::Parameters::LEN).filter_map(M::default).collect();
    // SAFETY: both callbacks read exactly the parameters and write exactly the result that are declared here.
    let info = unsafe {
        ClassMethodInfo::from_signature::<M::Class, M::Parameters, M::Return>(
            M::NAME.into(),
            Some(varcall::<M>),
            Some(ptrcall::<M>),
            MethodFlags::NORMAL,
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

/// # Safety
/// `instance` is what the engine holds for a live `C`.
#[inline]
pub(super) unsafe fn id_of<C: GodotClass>(instance: sys::GDExtensionClassInstancePtr) -> InstanceId {
    // SAFETY: gdext made the instance, and the reference ends before any code that could free it runs.
    let id = unsafe { interface_fn!(object_get_instance_id)(as_storage::<C>(instance).base().obj_sys()) };
    InstanceId::from_i64(id as i64)
}

#[inline]
fn forward<M: Method>(instance: sys::GDExtensionClassInstancePtr, parameters: M::Parameters) -> M::Return {
    // SAFETY: only the callbacks below call this, with the instance that the engine gave them.
    M::call(unsafe { id_of::<M::Class>(instance) }, parameters)
}

unsafe extern "C" fn varcall<M: Method>(
    _: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    given: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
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
            *argument = unsafe { *given.add(index) };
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
