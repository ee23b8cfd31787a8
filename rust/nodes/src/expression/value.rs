//! A value during evaluation.

use godot::builtin::{Variant, VariantType};
use godot::meta::ToGodot;

/// Every use of a `Variant` is a call into the engine, so the commonest types are held outside one.
#[derive(Clone)]
pub(super) enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A `String` or a `StringName`.
    Text(Variant),
    Other(Variant),
}

impl Value {
    /// A freed object becomes null, which is what it equals in GDScript.
    #[inline]
    pub(super) fn new(variant: Variant) -> Self {
        match variant.get_type() {
            VariantType::NIL => Self::Null,
            VariantType::BOOL => Self::Bool(variant.booleanize()),
            VariantType::INT => Self::Int(variant.to()),
            VariantType::FLOAT => Self::Float(variant.to()),
            VariantType::STRING | VariantType::STRING_NAME => Self::Text(variant),
            VariantType::OBJECT if !variant.booleanize() => Self::Null,
            _ => Self::Other(variant),
        }
    }

    pub(super) fn text(text: &str) -> Self {
        Self::Text(text.to_variant())
    }

    #[inline]
    pub(super) fn into_variant(self) -> Variant {
        match self {
            Self::Null => Variant::nil(),
            Self::Bool(value) => value.to_variant(),
            Self::Int(value) => value.to_variant(),
            Self::Float(value) => value.to_variant(),
            Self::Text(variant) | Self::Other(variant) => variant,
        }
    }
}

/// What a message calls a value.
pub(super) fn type_name(variant: &Variant) -> String {
    match variant.try_to::<godot::obj::Gd<godot::classes::Object>>() {
        Ok(object) => object.get_class().to_string(),
        Err(_) if matches!(variant.get_type(), VariantType::NIL | VariantType::OBJECT) => "null".into(),
        Err(_) => godot::global::type_string(variant.get_type().ord.into()).to_string(),
    }
}
