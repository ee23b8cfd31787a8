//! What the engine can do with any `Variant`, in forms that report a failure instead of printing or panicking.

use std::mem::MaybeUninit;

use godot::builtin::{AnyArray, AnyDictionary, StringName, Variant, VariantType};
use godot::obj::{EngineEnum, InstanceId};
use godot::sys::{self, GodotFfi, SysPtr, interface_fn};
use smallvec::SmallVec;

use super::scalar::Scalar;

/// Why a call was not made.
pub(crate) enum CallFault {
    NoSuchMethod,
    Freed,
    /// The argument at this index has the wrong type.
    Argument(i32),
    ArgumentCount,
}

/// An object as a Variant, unless it has been freed. Unlike a `Gd`'s conversion, it takes no global lock.
#[inline]
pub(crate) fn object(id: InstanceId) -> Option<Variant> {
    let mut object = super::call::pointer(id)?;
    // SAFETY: the object is alive. The engine always writes the result, and counts the reference if it is counted.
    Some(unsafe {
        Variant::new_with_var_uninit(|result| sys::builtin_fn!(object_to_variant)(result, (&raw mut object).cast()))
    })
}

/// `base.name`.
#[inline]
pub(crate) fn member(base: &Variant, name: &StringName) -> Option<Variant> {
    with_member(base, name, super::scalar::copy)
}

/// As [`member`], for a look at the value where the engine has put it.
#[inline(always)]
pub(crate) fn with_member<R>(base: &Variant, name: &StringName, look: impl FnOnce(&Variant) -> R) -> Option<R> {
    let (mut value, mut valid) = (MaybeUninit::<Variant>::uninit(), 0);
    // SAFETY: the engine always writes the value, and checks that an object is alive. The value is dropped at most once.
    unsafe {
        interface_fn!(variant_get_named)(base.var_sys(), name.string_sys(), value.as_mut_ptr().cast(), &raw mut valid);
        let answer = if valid != 0 { Some(look(value.assume_init_ref())) } else { None };
        if Scalar::of(value.assume_init_ref()).is_none() {
            value.assume_init_drop();
        }
        answer
    }
}

/// `base[key]`.
pub(crate) fn element(base: &Variant, key: &Variant) -> Option<Variant> {
    let mut valid = 0;
    // SAFETY: the engine always writes the result, and checks that an object is alive.
    let value = unsafe {
        Variant::new_with_var_uninit(|result| {
            interface_fn!(variant_get)(base.var_sys(), key.var_sys(), result, &raw mut valid);
        })
    };
    (valid != 0).then_some(value)
}

/// `base.method(arguments)`.
pub(crate) fn call(base: &mut Variant, method: &StringName, arguments: &[Variant]) -> Result<Variant, CallFault> {
    // A release build of the engine would follow the dangling pointer.
    if base.get_type() == VariantType::OBJECT && !base.booleanize() {
        return Err(CallFault::Freed);
    }
    let pointers: SmallVec<[_; 4]> = arguments.iter().map(Variant::var_sys).collect();
    let mut error = sys::default_call_error();
    // SAFETY: `base` is ours to change and is no freed object, the arguments outlive the call, and the engine always
    // writes the result.
    let value = unsafe {
        Variant::new_with_var_uninit(|result| {
            let (base, count) = (SysPtr::force_mut(base.var_sys()), pointers.len() as i64);
            interface_fn!(variant_call)(base, method.string_sys(), pointers.as_ptr(), count, result, &raw mut error);
        })
    };
    match error.error {
        sys::GDEXTENSION_CALL_OK => Ok(value),
        sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD => Err(CallFault::NoSuchMethod),
        sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT => Err(CallFault::Argument(error.argument)),
        sys::GDEXTENSION_CALL_ERROR_INSTANCE_IS_NULL => Err(CallFault::Freed),
        _ => Err(CallFault::ArgumentCount),
    }
}

/// Equal for two references to one Array, for as long as it is alive.
pub(crate) fn array_identity(array: &AnyArray) -> usize {
    // SAFETY: an Array is one pointer to its shared contents. It is read, and never followed.
    unsafe { array.sys().cast::<usize>().read() }
}

/// As [`array_identity`], for a Dictionary.
pub(crate) fn dictionary_identity(dictionary: &AnyDictionary) -> usize {
    // SAFETY: a Dictionary is one pointer to its shared contents. It is read, and never followed.
    unsafe { dictionary.sys().cast::<usize>().read() }
}

/// A built-in type's constant, such as `Vector2.ZERO`.
pub(crate) fn constant(of: VariantType, name: &StringName) -> Option<Variant> {
    // SAFETY: the engine checks the type's range, and always writes the result.
    let value = unsafe {
        Variant::new_with_var_uninit(|result| {
            interface_fn!(variant_get_constant_value)(of.ord() as _, name.string_sys(), result);
        })
    };
    // The engine answers -1 for a name that it lacks.
    (value.try_to::<i64>().ok() != Some(-1)).then_some(value)
}
