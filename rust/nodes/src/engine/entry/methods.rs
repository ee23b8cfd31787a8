//! The methods of the engine's classes, each looked up when it is first called, on any thread.
//!
//! gdext treats a method as an opaque pointer that it only passes back. It is given a pointer to a [`Method`].

use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::prelude::*;
use godot::sys;
use smol_str::{SmolStr, ToSmolStr};

use super::engine_function;

/// The engine's own functions, which those below stand in front of.
struct Engine {
    find: sys::GDExtensionInterfaceClassdbGetMethodBind,
    varcall: sys::GDExtensionInterfaceObjectMethodBindCall,
    ptrcall: sys::GDExtensionInterfaceObjectMethodBindPtrcall,
}

static ENGINE: OnceLock<Engine> = OnceLock::new();

pub(super) fn prepare() {
    // SAFETY: these are the functions' types in the engine's interface.
    let engine = || unsafe {
        Some(Engine {
            find: engine_function(c"classdb_get_method_bind")?,
            varcall: engine_function(c"object_method_bind_call")?,
            ptrcall: engine_function(c"object_method_bind_ptrcall")?,
        })
    };
    engine().map(|engine| ENGINE.set(engine));
}

/// Its names are text, since the engine reports a StringName that is still held when it ends.
struct Method {
    found: AtomicPtr<()>,
    class: SmolStr,
    name: SmolStr,
    hash: sys::GDExtensionInt,
}

impl Method {
    #[inline]
    fn bind(&self) -> Option<(&'static Engine, sys::GDExtensionMethodBindPtr)> {
        let engine = ENGINE.get()?;
        let found = self.found.load(Ordering::Relaxed);
        Some((engine, if found.is_null() { self.find(engine)? } else { found.cast_const().cast() }))
    }

    #[cold]
    fn find(&self, engine: &Engine) -> Option<sys::GDExtensionMethodBindPtr> {
        let [class, name] = [&self.class, &self.name].map(|text| StringName::from(text.as_str()));
        // SAFETY: both names outlive the call.
        let found = unsafe { (engine.find)(class.string_sys(), name.string_sys(), self.hash) };
        if found.is_null() {
            godot_error!(
                "Rust code called {class}.{name}, which this build of Godot lacks, and nothing was done. \
                 Build the engine with that class, and with deprecated=yes."
            );
            return None;
        }
        self.found.store(found.cast_mut().cast(), Ordering::Relaxed);
        Some(found)
    }
}

pub(super) unsafe extern "C" fn describe(
    class: sys::GDExtensionConstStringNamePtr,
    name: sys::GDExtensionConstStringNamePtr,
    hash: sys::GDExtensionInt,
) -> sys::GDExtensionMethodBindPtr {
    // SAFETY: both are live StringNames, transparent wrappers on this side.
    let [class, name] = [class, name].map(|name| unsafe { &*name.cast::<StringName>() }.to_smolstr());
    // gdext keeps it for as long as the library is loaded, and never gives it back.
    Box::into_raw(Box::new(Method { found: AtomicPtr::default(), class, name, hash })).cast_const().cast()
}

pub(super) unsafe extern "C" fn varcall(
    method: sys::GDExtensionMethodBindPtr,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionUninitializedVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: the method is one that `describe` made. The result is a place for a Variant, which must be written.
    unsafe {
        match (*method.cast::<Method>()).bind() {
            Some((engine, bind)) => (engine.varcall)(bind, object, arguments, count, result, error),
            None => result.cast::<Variant>().write(Variant::nil()),
        }
    }
}

pub(super) unsafe extern "C" fn ptrcall(
    method: sys::GDExtensionMethodBindPtr,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: the method is one that `describe` made. The caller has made a default result, which may be left.
    unsafe {
        if let Some((engine, bind)) = (*method.cast::<Method>()).bind() {
            (engine.ptrcall)(bind, object, arguments, result);
        }
    }
}
