//! Typed pointers to nodes. gdext's casts build and compare a string each time; these ask once for each class.

use std::any::TypeId;
use std::cell::RefCell;

use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};
use rustc_hash::FxHashMap;

use super::call::{identity, pointer};
use super::main_thread::Table;

/// Whether a class is or extends a type. Each entry keeps its name alive, so that its identity stays its own.
#[derive(Default)]
struct ClassCache(RefCell<FxHashMap<(usize, TypeId), (StringName, bool)>>);

impl Table for ClassCache {}
main_thread_table!(ClassCache);

/// The node with this id, if it is alive and is a `T`.
pub(crate) fn node<T: Inherits<Node>>(id: InstanceId) -> Option<Gd<T>> {
    let object = pointer_if::<T>(id)?;
    // SAFETY: the object is alive and is a `T`, and a node has no count of references to keep.
    unsafe { Gd::from_sys_init_opt(|result| result.cast::<sys::GDExtensionObjectPtr>().write(object)) }
}

/// The object with this id, if it is alive and is a `T`.
pub(super) fn pointer_if<T: Inherits<Node>>(id: InstanceId) -> Option<sys::GDExtensionObjectPtr> {
    let Some(cache) = ClassCache::current() else {
        return Gd::<T>::try_from_instance_id(id).ok().map(|node| node.obj_sys());
    };
    let object = pointer(id)?;
    // SAFETY: the object is alive.
    let class = unsafe { class_name(object) };
    let key = (identity(&class), TypeId::of::<T>());
    let known = cache.0.borrow().get(&key).map(|&(_, is_match)| is_match);
    let is_match = known.unwrap_or_else(|| {
        let is_match = godot::classes::ClassDb::singleton().is_parent_class(&class, &T::class_id().to_string_name());
        cache.0.borrow_mut().insert(key, (class, is_match));
        is_match
    });
    is_match.then_some(object)
}

/// The name of an object's class, unless it has been freed.
pub(crate) fn class_of(id: InstanceId) -> Option<StringName> {
    // SAFETY: the object is alive.
    pointer(id).map(|object| unsafe { class_name(object) })
}

/// # Safety
/// The object is alive.
#[inline]
unsafe fn class_name(object: sys::GDExtensionObjectPtr) -> StringName {
    // SAFETY: for a live object, the engine always writes the name.
    unsafe {
        StringName::new_with_uninit(|name| {
            interface_fn!(object_get_class_name)(object, sys::get_library(), name.cast());
        })
    }
}

pub(crate) fn is<T: Inherits<Node>>(object: &Gd<Node>) -> bool {
    pointer_if::<T>(object.instance_id_unchecked()).is_some()
}

/// Whether an object is of the class with this name, which the engine may have been built without.
pub(crate) fn is_named<T: Inherits<Object>>(object: &Gd<T>, class: &str) -> bool {
    object.clone().upcast::<Object>().call("is_class", vslice![class]).booleanize()
}
