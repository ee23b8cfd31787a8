//! Declaring a class's methods and properties.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyUsageFlags};
use godot::register::private::constant::{ConstantKind, ExportConstant, IntegerConstant};
use godot::register::private::{register_export, register_var};
use godot::register::property::{Export, Var};

/// Registers methods, each written as a function whose first parameter is the object's id, or `on ()`, nothing.
///
/// `= value` is a parameter's default, and `; else function` gives a stand-in for an argument of the wrong type.
/// `#[unconverted(function)]` is for the few that a crowd calls all the time: see [`Method`](super::class::Method).
macro_rules! methods {
    ($class:ident: $($methods:tt)*) => { methods!($class on InstanceId: $($methods)*) };
    ($class:ident on $receiver:ty: $(
        $(#[unconverted($unconverted:expr)])?
        fn $name:ident($this:ident $(, $parameter:ident: $type:ty $(= $default:expr)? $(; else $stand_in:path)?)*) $(-> $return:ty)? $body:block
    )*) => {$({
        struct Declared;

        impl $crate::engine::class::Method for Declared {
            type Class = $class;
            type This = $receiver;
            type Parameters = ($($type,)*);
            type Return = methods!(@return $($return)?);
            const CLASS: &str = stringify!($class);
            const NAME: &str = stringify!($name);
            const PARAMETERS: &[&str] = &[$(stringify!($parameter)),*];
            const UNCONVERTED: Option<$crate::engine::class::Unconverted<$receiver>> = methods!(@some $($unconverted)?);

            #[inline]
            fn default(index: usize) -> Option<Variant> {
                let defaults: &[fn() -> Option<Variant>] = &[$(|| methods!(@default $($default)?)),*];
                defaults[index]()
            }

            #[inline]
            fn stand_in(index: usize, given: &Variant) -> Option<Variant> {
                let stand_ins: &[fn(&Variant) -> Option<Variant>] = &[$(methods!(@stand_in $($stand_in)?)),*];
                stand_ins.get(index)?(given)
            }

            #[inline]
            fn call($this: $receiver, ($($parameter,)*): Self::Parameters) -> Self::Return $body
        }

        $crate::engine::class::register_method::<Declared>();
    })*};
    (@some) => { None };
    (@some $value:expr) => { Some($value) };
    (@return) => { () };
    (@return $return:ty) => { $return };
    (@stand_in) => { |_| None };
    (@stand_in $stand_in:path) => { $stand_in };
    (@default) => { None };
    (@default $default:expr) => { Some(Variant::from($default)) };
}

pub(crate) fn hint(hint: PropertyHint, text: &str) -> Option<PropertyHintInfo> {
    Some(PropertyHintInfo { hint, hint_string: text.into() })
}

/// A property that is shown in the inspector and stored in scenes, with `get_` and `set_` methods.
pub(crate) fn exported<C: GodotClass, T: Export>(name: &str, hint: Option<PropertyHintInfo>) {
    register_export::<C, T>(name, &format!("get_{name}"), &format!("set_{name}"), hint, None);
}

/// A property for code alone.
pub(crate) fn variable<C: GodotClass, T: Var>(name: &str, usage: PropertyUsageFlags) {
    register_var::<C, T>(name, &format!("get_{name}"), &format!("set_{name}"), None, Some(usage));
}

pub(crate) fn read_only<C: GodotClass, T: Var>(name: &str, getter: &str) {
    register_var::<C, T>(name, getter, "", None, Some(PropertyUsageFlags::NONE));
}

/// Starts a group of the inspector, which has the properties that are registered next.
pub(crate) fn group<C: GodotClass>(name: &str) {
    godot::register::private::register_group::<C>(name, "");
}

pub(crate) fn constant<C: GodotClass>(name: &str, value: i64) {
    ExportConstant::new(C::class_id(), ConstantKind::Integer(IntegerConstant::new(name, value))).register();
}

/// Calls a function when gdext registers a class, which its base decides the time of.
macro_rules! when_registered {
    ($class:ty, $function:path) => {
        const _: () = {
            use godot::private::{__GODOT_SHARD_REGISTRY, ClassShard, ITraitImpl, ShardItem};

            impl godot::obj::cap::GodotRegisterClass for $class {
                fn __godot_register_class(_: &mut godot_core::builder::ClassBuilder<Self>) {
                    $function();
                }
            }

            godot::sys::shard_add!(__GODOT_SHARD_REGISTRY; ClassShard::new::<$class>(ShardItem::ITraitImpl(ITraitImpl::default().with_register::<$class>())));
        };
    };
}

/// An argument in any of the forms that gdext's own setters take.
pub(crate) fn argument<T: ToGodot>(value: impl godot::meta::AsArg<T>) -> Variant {
    value.into_arg().cow_as_ref().to_variant()
}
