//! Turning the engine's error messages off for a moment, before gdext can call anything.

use std::ffi::CStr;
use std::ptr;

use godot::sys;

use super::engine_function;

/// The engine prints no errors until this is dropped.
pub(super) struct Quiet {
    was_printing: bool,
}

impl Quiet {
    pub(super) fn begin() -> Option<Self> {
        let mut was_printing = true;
        // SAFETY: the method has no parameters, and returns a truth value.
        unsafe { call(c"is_printing_error_messages", 36_873_697, &[], (&raw mut was_printing).cast()) }?;
        print_errors(false).map(|()| Self { was_printing })
    }
}

impl Drop for Quiet {
    fn drop(&mut self) {
        print_errors(self.was_printing);
    }
}

fn print_errors(enabled: bool) -> Option<()> {
    // SAFETY: the method takes a truth value, and returns nothing.
    unsafe { call(c"set_print_error_messages", 2_586_408_642, &[(&raw const enabled).cast()], ptr::null_mut()) }
}

/// Calls a method of `Engine`.
///
/// # Safety
/// The arguments and the result are of the method's types.
unsafe fn call(
    method: &CStr,
    hash: i64,
    arguments: &[sys::GDExtensionConstTypePtr],
    result: sys::GDExtensionTypePtr,
) -> Option<()> {
    // SAFETY: these are the functions' types in the engine's interface. A StringName is one pointer, and each is made,
    // used and destroyed once.
    unsafe {
        let make: sys::GDExtensionInterfaceStringNameNewWithUtf8Chars =
            engine_function(c"string_name_new_with_utf8_chars")?;
        let destructor: sys::GDExtensionInterfaceVariantGetPtrDestructor =
            engine_function(c"variant_get_ptr_destructor")?;
        let destroy = destructor(sys::GDEXTENSION_VARIANT_TYPE_STRING_NAME)?;
        let singleton: sys::GDExtensionInterfaceGlobalGetSingleton = engine_function(c"global_get_singleton")?;
        let find: sys::GDExtensionInterfaceClassdbGetMethodBind = engine_function(c"classdb_get_method_bind")?;
        let ptrcall: sys::GDExtensionInterfaceObjectMethodBindPtrcall = engine_function(c"object_method_bind_ptrcall")?;

        let mut names = [0_usize; 2];
        let [class, name] = names.each_mut().map(ptr::from_mut);
        make(class.cast(), c"Engine".as_ptr());
        make(name.cast(), method.as_ptr());
        let (engine, bind) = (singleton(class.cast()), find(class.cast(), name.cast(), hash));
        destroy(class.cast());
        destroy(name.cast());
        (!engine.is_null() && !bind.is_null()).then(|| ptrcall(bind, engine, arguments.as_ptr(), result))
    }
}
