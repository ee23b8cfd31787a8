//! Declaring a class's methods and properties.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyUsageFlags};
use godot::register::private::{register_export, register_var};
use godot::register::property::{Export, Var};

/// Registers methods, each written as a function whose first parameter is the object's id.
macro_rules! methods {
    ($class:ident: $(
        fn $name:ident($this:ident $(, $parameter:ident: $type:ty $(= $default:expr)?)*) $(-> $return:ty)? $body:block
    )*) => {$({
        struct Declared;

        impl $crate::ffi::class::Method for Declared {
            type Class = $class;
            type Parameters = ($($type,)*);
            type Return = methods!(@return $($return)?);
            const CLASS: &str = stringify!($class);
            const NAME: &str = stringify!($name);
            const PARAMETERS: &[&str] = &[$(stringify!($parameter)),*];

            #[inline]
            fn default(index: usize) -> Option<Variant> {
                let defaults: &[fn() -> Option<Variant>] = &[$(|| methods!(@default $($default)?)),*];
                defaults[index]()
            }

            #[inline]
            fn call($this: InstanceId, ($($parameter,)*): Self::Parameters) -> Self::Return $body
        }

        $crate::ffi::class::register_method::<Declared>();
    })*};
    (@return) => { () };
    (@return $return:ty) => { $return };
    (@default) => { None };
    (@default $default:expr) => { Some(Variant::from($default)) };
}

/// Gives a node class its callbacks: `$notified` in a game, and the editor's in the editor.
macro_rules! node_class {
    ($class:ident, notified: $notified:expr, shape_property: $shape:expr) => {
        const _: () = {
            use godot::obj::cap;
            use godot::private::{__GODOT_SHARD_REGISTRY, RecvGdSelf, VirtualMethodReceiver};
            use $crate::ffi::node::{Unbound, shard};

            impl Unbound for $class {
                fn notified(this: InstanceId, what: i32) {
                    if super::is_editor() {
                        super::notified_in_editor(this, what.into())
                    } else {
                        $notified(this, what.into())
                    }
                }

                fn warnings(this: InstanceId) -> PackedStringArray {
                    super::node(this).as_ref().map($crate::editor::warnings).unwrap_or_default()
                }
            }

            // `shard` needs these two, and puts callbacks to `Unbound` in their places.
            impl cap::GodotNotification for $class {
                fn __godot_on_notification(&mut self, _: i32) {}
            }

            impl cap::ImplementsGodotVirtual for $class {
                fn __virtual_call(_: &str, _: u32) -> godot::sys::GDExtensionClassCallVirtual {
                    None
                }
            }

            impl cap::GodotValidateProperty for $class {
                type Recv = RecvGdSelf;

                fn __godot_on_validate_property(
                    this: VirtualMethodReceiver<Self>,
                    property: &mut godot::register::info::PropertyInfo,
                ) {
                    $shape(&this.recv_gd().upcast(), property);
                }
            }

    godot::sys::shard_add!(__GODOT_SHARD_REGISTRY; shard::<$class>());
        };
    };
}

pub(super) fn hint(hint: PropertyHint, text: &str) -> Option<PropertyHintInfo> {
    Some(PropertyHintInfo { hint, hint_string: text.into() })
}

/// A property that is shown in the inspector and stored in scenes, with `get_` and `set_` methods.
pub(super) fn exported<C: GodotClass, T: Export>(name: &str, hint: Option<PropertyHintInfo>) {
    register_export::<C, T>(name, &format!("get_{name}"), &format!("set_{name}"), hint, None);
}

/// A property for code alone.
pub(super) fn variable<C: GodotClass, T: Var>(name: &str, usage: PropertyUsageFlags) {
    register_var::<C, T>(name, &format!("get_{name}"), &format!("set_{name}"), None, Some(usage));
}

pub(super) fn read_only<C: GodotClass, T: Var>(name: &str) {
    register_var::<C, T>(name, &format!("get_{name}"), "", None, Some(PropertyUsageFlags::NONE));
}

pub(super) fn id_of<T: GodotClass>(object: Option<Gd<T>>) -> Option<InstanceId> {
    object.map(|object| object.instance_id_unchecked())
}

pub(super) fn alive<T: Inherits<Node>>(id: Option<InstanceId>) -> Option<Gd<T>> {
    crate::ffi::cast::node(id?)
}
