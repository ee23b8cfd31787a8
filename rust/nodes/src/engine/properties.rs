//! Properties that differ from one node of a class to another.

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use godot::sys;

use super::class::Receiver;
use super::node::{NodeClass, contain};

/// The engine asks these about every property, on any thread, before it looks among the class's own.
pub(crate) trait DynamicProperties: NodeClass {
    fn list(this: InstanceId) -> Vec<PropertyInfo>;
    fn get(this: InstanceId, name: &StringName) -> Option<Variant>;
    /// False if the node has no such property.
    fn set(this: InstanceId, name: &StringName, value: &Variant) -> bool;
    fn default(this: InstanceId, name: &StringName) -> Option<Variant>;
}

/// What [`register`](super::node::register) takes for a class that has such properties.
pub(crate) struct Callbacks(pub(super) fn(&mut sys::GDExtensionClassCreationInfo4));

pub(crate) fn callbacks<C: DynamicProperties>() -> Callbacks {
    Callbacks(|class| {
        class.get_property_list_func = Some(list::<C>);
        class.free_property_list_func = Some(free_list);
        class.get_func = Some(get::<C>);
        class.set_func = Some(set::<C>);
        class.property_can_revert_func = Some(has_default::<C>);
        class.property_get_revert_func = Some(default::<C>);
    })
}

/// # Safety
/// The engine passes a live `C`, and a live StringName, a transparent wrapper on this side.
unsafe fn ask<C: NodeClass, R: Default>(
    instance: sys::GDExtensionClassInstancePtr,
    name: sys::GDExtensionConstStringNamePtr,
    answer: impl FnOnce(InstanceId, &StringName) -> R,
) -> R {
    // SAFETY: the caller vouches for both.
    let (this, name) = unsafe { (InstanceId::of::<C>(instance), &*name.cast::<StringName>()) };
    contain(|| answer(this, name))
}

/// # Safety
/// `result` is a live Variant, a transparent wrapper on this side.
unsafe fn give(value: Option<Variant>, result: sys::GDExtensionVariantPtr) -> sys::GDExtensionBool {
    // SAFETY: the caller vouches for it.
    value.map(|value| unsafe { *result.cast::<Variant>() = value }).is_some().into()
}

unsafe extern "C" fn get<C: DynamicProperties>(
    instance: sys::GDExtensionClassInstancePtr,
    name: sys::GDExtensionConstStringNamePtr,
    result: sys::GDExtensionVariantPtr,
) -> sys::GDExtensionBool {
    // SAFETY: all three are the engine's.
    unsafe { give(ask::<C, _>(instance, name, C::get), result) }
}

unsafe extern "C" fn set<C: DynamicProperties>(
    instance: sys::GDExtensionClassInstancePtr,
    name: sys::GDExtensionConstStringNamePtr,
    value: sys::GDExtensionConstVariantPtr,
) -> sys::GDExtensionBool {
    // SAFETY: all three are the engine's, and a Variant is a transparent wrapper on this side.
    unsafe { ask::<C, _>(instance, name, |this, name| C::set(this, name, &*value.cast::<Variant>())).into() }
}

unsafe extern "C" fn has_default<C: DynamicProperties>(
    instance: sys::GDExtensionClassInstancePtr,
    name: sys::GDExtensionConstStringNamePtr,
) -> sys::GDExtensionBool {
    // SAFETY: both are the engine's.
    unsafe { ask::<C, _>(instance, name, C::default).is_some().into() }
}

unsafe extern "C" fn default<C: DynamicProperties>(
    instance: sys::GDExtensionClassInstancePtr,
    name: sys::GDExtensionConstStringNamePtr,
    result: sys::GDExtensionVariantPtr,
) -> sys::GDExtensionBool {
    // SAFETY: all three are the engine's.
    unsafe { give(ask::<C, _>(instance, name, C::default), result) }
}

unsafe extern "C" fn list<C: DynamicProperties>(
    instance: sys::GDExtensionClassInstancePtr,
    count: *mut u32,
) -> *const sys::GDExtensionPropertyInfo {
    // SAFETY: the object is alive.
    let this = unsafe { InstanceId::of::<C>(instance) };
    let leak = |property: PropertyInfo| sys::GDExtensionPropertyInfo {
        name: Box::into_raw(Box::new(property.property_name.clone())).cast(),
        class_name: Box::into_raw(Box::new(property.class_name.clone())).cast(),
        hint_string: Box::into_raw(Box::new(property.hint_info.hint_string.clone())).cast(),
        ..property.property_sys()
    };
    let list: Box<[_]> = contain(|| C::list(this)).into_iter().map(leak).collect();
    // SAFETY: the engine passes a count to write to.
    unsafe { count.write(list.len() as u32) };
    Box::into_raw(list).cast()
}

unsafe extern "C" fn free_list(
    _: sys::GDExtensionClassInstancePtr,
    list: *const sys::GDExtensionPropertyInfo,
    count: u32,
) {
    // SAFETY: the engine passes back, once, what `list` made from these same boxes.
    unsafe {
        for property in Box::from_raw(std::ptr::slice_from_raw_parts_mut(list.cast_mut(), count as usize)) {
            drop(Box::from_raw(property.name.cast::<StringName>()));
            drop(Box::from_raw(property.class_name.cast::<StringName>()));
            drop(Box::from_raw(property.hint_string.cast::<GString>()));
        }
    }
}
