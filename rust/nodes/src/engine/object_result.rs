//! An object as a method's result. Each copy or conversion of a `Gd` takes a global lock, and this takes none.

use std::marker::PhantomData;

use godot::meta::EngineToGodot;
use godot::meta::conv::ByValue;
use godot::meta::error::CallError;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::private::CallContext;

/// Scripts see it as a `T`, or null.
pub(crate) struct ObjectResult<T>(Variant, PhantomData<T>);

impl<T> ObjectResult<T> {
    /// `object` holds a `T`.
    #[inline]
    pub(crate) fn new(object: Option<Variant>) -> Self {
        Self(object.unwrap_or_default(), PhantomData)
    }

    #[inline]
    pub(crate) fn into_variant(self) -> Variant {
        self.0
    }
}

impl<T: GodotClass> GodotConvert for ObjectResult<T> {
    type Via = Option<Gd<T>>;

    fn godot_shape() -> GodotShape {
        <Option<Gd<T>>>::godot_shape()
    }
}

impl<T: GodotClass> EngineToGodot for ObjectResult<T> {
    type Pass = ByValue;

    fn engine_to_godot(&self) -> Self::Via {
        self.0.try_to().ok()
    }

    fn engine_to_variant(&self) -> Variant {
        self.0.clone()
    }

    #[inline]
    fn engine_try_into_variant(self, _: &CallContext) -> Result<Variant, CallError> {
        Ok(self.0)
    }
}
