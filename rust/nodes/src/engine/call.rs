//! Calls into the engine with cached names and arguments on the stack.
//!
//! Objects are passed by id and looked up at the last moment, since any hook may have freed them.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use godot::private::{Storage, as_storage};
use godot::sys::{self, interface_fn};

#[inline]
pub(super) fn pointer(object: InstanceId) -> Option<sys::GDExtensionObjectPtr> {
    // SAFETY: the engine accepts any id, and answers null for one that is not alive.
    let pointer = unsafe { interface_fn!(object_get_instance_from_id)(object.to_i64() as u64) };
    (!pointer.is_null()).then_some(pointer)
}

/// Equal for equal names, for as long as one of them is alive.
#[inline]
pub(crate) fn identity(name: &StringName) -> usize {
    // SAFETY: a StringName is one pointer to the engine's interned entry. It is read, and never followed.
    unsafe { name.string_sys().cast::<usize>().read() }
}

pub(crate) fn has_script_method(object: InstanceId, method: &StringName) -> bool {
    // SAFETY: the object is alive, and so is the name.
    pointer(object)
        .is_some_and(|object| unsafe { godot::private::has_virtual_script_method(object, method.string_sys()) })
}

/// Why a script's method was not called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NotCalled {
    /// The object or the method is gone.
    Gone,
    WrongArguments,
}

/// Calls a script's method, and answers whatever it returns, a coroutine included.
#[inline]
pub(crate) fn script<const N: usize>(
    object: InstanceId,
    method: &StringName,
    arguments: [&Variant; N],
) -> Result<Variant, NotCalled> {
    let object = pointer(object).ok_or(NotCalled::Gone)?;
    let arguments = arguments.map(Variant::var_sys);
    let mut error = sys::default_call_error();
    // SAFETY: the object is alive, the arguments outlive the call, and the engine always writes the result.
    let answer = unsafe {
        Variant::new_with_var_uninit(|result| {
            let call = interface_fn!(object_call_script_method);
            call(object, method.string_sys(), arguments.as_ptr(), N as i64, result, &raw mut error);
        })
    };
    match error.error {
        sys::GDEXTENSION_CALL_OK => Ok(answer),
        sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD | sys::GDEXTENSION_CALL_ERROR_INSTANCE_IS_NULL => {
            Err(NotCalled::Gone)
        }
        _ => Err(NotCalled::WrongArguments),
    }
}

/// A method of one of the engine's classes.
pub(super) struct Bind(AtomicPtr<c_void>);

impl Bind {
    /// `hash` is the method's signature in the extension API, which the engine keeps answering to.
    pub(super) fn new(class: &str, method: &str, hash: i64) -> Self {
        let (class, method) = (StringName::from(class), StringName::from(method));
        // SAFETY: both names outlive the call.
        let bind = unsafe { interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), hash) };
        Self(AtomicPtr::new(bind.cast_mut().cast()))
    }

    #[inline]
    pub(super) fn get(&self) -> Option<sys::GDExtensionMethodBindPtr> {
        NonNull::new(self.0.load(Ordering::Relaxed)).map(|bind| bind.as_ptr().cast_const().cast())
    }
}

/// `Object.emit_signal`.
pub(crate) struct Emitter(Bind);

impl Default for Emitter {
    fn default() -> Self {
        Self(Bind::new("Object", "emit_signal", 4_047_867_050))
    }
}

impl Emitter {
    /// Emits the signal that is named by the first of `arguments`, unless the object is gone.
    #[inline]
    pub(crate) fn emit<const N: usize>(&self, object: InstanceId, arguments: [&Variant; N]) {
        let Some((method, object)) = self.0.get().zip(pointer(object)) else { return };
        let arguments = arguments.map(Variant::var_sys);
        // SAFETY: the method is Object's and the object is alive. The arguments outlive the call, the engine checks
        // their number and types, and it always writes the result.
        super::scalar::discard(unsafe {
            Variant::new_with_var_uninit(|result| {
                let call = interface_fn!(object_method_bind_call);
                call(method, object, arguments.as_ptr(), N as i64, result, std::ptr::null_mut());
            })
        });
    }
}

/// Whether a `bind` or `bind_mut` of this object is under way.
pub(crate) fn is_bound<T: GodotClass + Bounds<Declarer = bounds::DeclUser>>(object: &Gd<T>) -> bool {
    // SAFETY: it is gdext's storage of a `T`.
    storage_of(object).is_some_and(|storage| unsafe { as_storage::<T>(storage).is_bound() })
}

fn storage_of<T>(object: &Gd<T>) -> Option<sys::GDExtensionClassInstancePtr>
where
    T: GodotClass + Bounds<Declarer = bounds::DeclUser>,
{
    // SAFETY: the object has just been found alive.
    unsafe { storage_at(pointer(object.instance_id_unchecked())?) }
}

/// gdext's storage of an object of a Rust class. There is none while the object is being made.
///
/// # Safety
/// The object is alive.
pub(super) unsafe fn storage_at(object: sys::GDExtensionObjectPtr) -> Option<sys::GDExtensionClassInstancePtr> {
    // SAFETY: the object is alive, and with no callbacks the engine creates no binding.
    let storage =
        unsafe { interface_fn!(object_get_instance_binding)(object, sys::get_library().cast(), std::ptr::null()) };
    (!storage.is_null()).then_some(storage.cast())
}

/// It can be asked before `ClassDB` can.
pub(super) fn class_exists(name: &str) -> bool {
    let name = StringName::from(name);
    // SAFETY: the name outlives the call, and the result is never followed.
    unsafe { !interface_fn!(classdb_get_class_tag)(name.string_sys()).is_null() }
}

/// Gives the editor a page for F1, as class XML.
pub(crate) fn load_help(xml: &str) {
    // SAFETY: the engine copies exactly these bytes. The caller is in the editor, which has this function.
    unsafe { interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(xml.as_ptr().cast(), xml.len() as i64) }
}

/// An `Rc` keeps its counts ahead of its value.
pub(crate) const RC_COUNTS: usize = 2 * size_of::<usize>();

/// How much of an object a call or a read of a member needs.
pub(crate) const OBJECT_LINES: usize = 3;

/// Where an object is in memory, as a hint for [`prefetch`]; 0 if it is gone.
pub(crate) fn address(object: InstanceId) -> usize {
    pointer(object).map_or(0, |object| object.addr())
}

/// Where a call to a method of this object first reads on this side, as a hint for [`prefetch`].
pub(crate) fn storage_address<T: GodotClass + Bounds<Declarer = bounds::DeclUser>>(object: &Gd<T>) -> usize {
    // SAFETY: it is gdext's storage of a `T`.
    storage_of(object).map_or(0, |storage| std::ptr::from_ref(unsafe { as_storage::<T>(storage).base() }).addr())
}

/// Starts loading `LINES` cache lines. Among a thousand machines each step is a chain of misses, and this overlaps them.
#[inline]
pub(crate) fn prefetch<const LINES: usize>(address: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..LINES {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 has the instruction, and it neither reads nor faults, whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address.wrapping_add(64 * line))) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
