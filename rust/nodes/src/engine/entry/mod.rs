//! An entry point that lets the library load in an engine that was built with parts left out.
//!
//! As it starts, gdext asks for every function and method that it knows, and gives up if one is missing. Its own cure,
//! `lazy-function-tables`, rules out threads. So it asks through this module, which always has an answer.

mod methods;
mod quiet;

use std::ffi::{CStr, c_char, c_int};
use std::mem::{MaybeUninit, transmute};
use std::sync::OnceLock;

use godot::init::ExtensionLibrary;
use godot::prelude::*;
pub use godot::sys;

/// Makes a type that implements `ExtensionLibrary` the library's entry point. Use it in place of `#[gdextension]`.
///
/// The library then also loads in export templates that were built with `disable_3d`, `deprecated=no` or fewer modules.
/// Calling a method that such an engine lacks logs an error.
#[macro_export]
macro_rules! entry_point {
    ($library:ty) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn gdext_rust_init(
            get_proc_address: $crate::__entry::sys::GDExtensionInterfaceGetProcAddress,
            library: $crate::__entry::sys::GDExtensionClassLibraryPtr,
            initialization: *mut $crate::__entry::sys::GDExtensionInitialization,
        ) -> $crate::__entry::sys::GDExtensionBool {
            // SAFETY: only the engine calls this, and these are its arguments.
            unsafe { $crate::__entry::load::<$library>(get_proc_address, library, initialization) }
        }

        #[cfg(target_os = "linux")]
        $crate::__entry::sys::register_hot_reload_workaround!();
    };
}

/// How the engine hands out its functions, whatever their signatures are.
type Function = unsafe extern "C" fn();

static GET_PROC_ADDRESS: OnceLock<sys::GDExtensionInterfaceGetProcAddress> = OnceLock::new();
static GET_BUILTIN_METHOD: OnceLock<Option<sys::GDExtensionInterfaceVariantGetPtrBuiltinMethod>> = OnceLock::new();

/// # Safety
/// The arguments are those that the engine gave the entry point.
pub unsafe fn load<L: ExtensionLibrary>(
    get_proc_address: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    GET_PROC_ADDRESS.get_or_init(|| get_proc_address);
    // SAFETY: this is the function's type in the engine's interface.
    GET_BUILTIN_METHOD.get_or_init(|| unsafe { engine_function(c"variant_get_ptr_builtin_method") });
    methods::prepare();
    // The engine logs an error for each thing that it is asked for and lacks.
    let _quiet = quiet::Quiet::begin();
    // SAFETY: `look_up` answers as the engine's own function does, and the rest is the engine's.
    unsafe { godot::init::__gdext_load_library::<L>(Some(look_up), library, initialization) }
}

/// # Safety
/// `F` is a pointer to a function with the signature of the one that is named.
unsafe fn engine_function<F: Copy>(name: &CStr) -> Option<F> {
    const { assert!(size_of::<F>() == size_of::<Function>()) };
    // SAFETY: the engine takes any name, and the caller vouches for the type.
    unsafe { (*GET_PROC_ADDRESS.get()?)?(name.as_ptr()).map(|function| std::mem::transmute_copy(&function)) }
}

unsafe extern "C" fn look_up(name: *const c_char) -> sys::GDExtensionInterfaceFunctionPtr {
    // SAFETY: gdext passes a C string. Each function of ours has the signature of the one that it stands for, except
    // `removed_function`, which takes the place of those that gdext asks for and never calls.
    unsafe {
        let name = CStr::from_ptr(name);
        let ours = |function: *const ()| Some(transmute::<*const (), Function>(function));
        match name.to_bytes() {
            b"classdb_get_method_bind" => ours(methods::describe as _),
            b"object_method_bind_call" => ours(methods::varcall as _),
            b"object_method_bind_ptrcall" => ours(methods::ptrcall as _),
            b"variant_get_ptr_builtin_method" => ours(builtin_method as _),
            other => engine_function(name).or_else(|| match other {
                // It is the same function under a new name.
                b"classdb_register_extension_class4" => engine_function(c"classdb_register_extension_class5"),
                b"get_godot_version" => ours(version as _),
                _ => Some(removed_function),
            }),
        }
    }
}

/// `GDExtensionGodotVersion2`, which the 4.4 API lacks.
#[repr(C)]
struct LaterVersion {
    major: u32,
    minor: u32,
    patch: u32,
    _hex: u32,
    _status: *const c_char,
    _build: *const c_char,
    _hash: *const c_char,
    _timestamp: u64,
    string: *const c_char,
}

unsafe extern "C" fn version(result: *mut sys::GDExtensionGodotVersion) {
    let mut later = MaybeUninit::<LaterVersion>::zeroed();
    // SAFETY: this is the function's type, all zeros is a valid version, and gdext passes a place to write to.
    unsafe {
        let get = engine_function::<unsafe extern "C" fn(*mut LaterVersion)>(c"get_godot_version2");
        get.inspect(|get| get(later.as_mut_ptr()));
        let LaterVersion { major, minor, patch, string, .. } = later.assume_init();
        result.write(sys::GDExtensionGodotVersion { major, minor, patch, string });
    }
}

unsafe extern "C" fn builtin_method(
    of: sys::GDExtensionVariantType,
    name: sys::GDExtensionConstStringNamePtr,
    hash: sys::GDExtensionInt,
) -> sys::GDExtensionPtrBuiltInMethod {
    // SAFETY: the arguments are passed on as they came.
    unsafe { (*GET_BUILTIN_METHOD.get()?)?(of, name, hash).or(Some(removed_builtin_method)) }
}

/// Its caller has made a default result, which it leaves.
extern "C" fn removed_builtin_method(
    _: sys::GDExtensionTypePtr,
    _: *const sys::GDExtensionConstTypePtr,
    _: sys::GDExtensionTypePtr,
    _: c_int,
) {
    godot_error!(
        "Rust code called a method of a built-in type in a form that this build of Godot lacks, and nothing was done. \
         Build the engine with deprecated=yes, or the library for the engine's own API version."
    );
}

/// With no signature to go by, it can't return.
extern "C" fn removed_function() {
    godot_error!("Rust code called a function that this build of Godot lacks. Build the engine with deprecated=yes.");
    std::process::abort();
}
