//! Declaring a class's methods and properties.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyUsageFlags};
use godot::register::private::{register_export, register_var};
use godot::register::property::{Export, Var};

/// Registers methods, each written as a function whose first parameter is the object's id, or `on ()`, nothing.
macro_rules! methods {
    ($class:ident: $($methods:tt)*) => { methods!($class on InstanceId: $($methods)*) };
    ($class:ident on $receiver:ty: $(
        fn $name:ident($this:ident $(, $parameter:ident: $type:ty $(= $default:expr)?)*) $(-> $return:ty)? $body:block
    )*) => {$({
        struct Declared;

        impl $crate::ffi::class::Method for Declared {
            type Class = $class;
            type This = $receiver;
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
            fn call($this: $receiver, ($($parameter,)*): Self::Parameters) -> Self::Return $body
        }

        $crate::ffi::class::register_method::<Declared>();
    })*};
    (@return) => { () };
    (@return $return:ty) => { $return };
    (@default) => { None };
    (@default $default:expr) => { Some(Variant::from($default)) };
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
