//! A value during evaluation.

use godot::builtin::{Variant, VariantType};
use godot::meta::ToGodot;

use crate::engine::scalar::{Kind, Scalar};

/// Every use of a `Variant` is a call into the engine, so the commonest types are held outside one.
#[derive(Clone)]
pub(crate) enum Value {
    Null,
    /// ECMAScript's, which lasts only until it is stored. Godot then has null for it.
    Undefined,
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
    pub(crate) fn new(variant: Variant) -> Self {
        let Some(scalar) = Scalar::of(&variant) else { return Self::holding(variant) };
        std::mem::forget(variant);
        scalar.into()
    }

    fn holding(variant: Variant) -> Self {
        match variant.get_type() {
            VariantType::STRING | VariantType::STRING_NAME => Self::Text(variant),
            VariantType::NIL | VariantType::OBJECT if !variant.booleanize() => Self::Null,
            _ => Self::Other(variant),
        }
    }

    #[inline]
    pub(super) fn scalar(&self) -> Option<Scalar> {
        match *self {
            Self::Null => Some(Scalar::NULL),
            Self::Bool(value) => Some(Scalar::bool(value)),
            Self::Int(value) => Some(Scalar::int(value)),
            Self::Float(value) => Some(Scalar::float(value)),
            Self::Undefined | Self::Text(_) | Self::Other(_) => None,
        }
    }

    pub(crate) fn text(text: &str) -> Self {
        Self::Text(text.to_variant())
    }

    #[inline]
    pub(crate) fn into_variant(self) -> Variant {
        match self {
            Self::Text(variant) | Self::Other(variant) => variant,
            _ => self.scalar().unwrap_or(Scalar::NULL).to_variant(),
        }
    }
}

impl From<Scalar> for Value {
    #[inline]
    fn from(scalar: Scalar) -> Self {
        match scalar.kind {
            Kind::Null => Self::Null,
            Kind::Bool => Self::Bool(scalar.as_int() != 0),
            Kind::Int => Self::Int(scalar.as_int()),
            Kind::Float => Self::Float(scalar.as_float()),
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
