//! The result of a part of an expression, in a form that stays in registers.
//!
//! Most guards are numbers and truth values throughout, so a result is an `Option<Scalar>`. `None` says that it is some
//! other value, or an error, and has been set aside.

use std::cell::Cell;

use godot::builtin::Variant;

use super::Value;
use crate::engine::scalar::Scalar;

#[derive(Default)]
pub(crate) struct Aside(Cell<Option<Result<Value, String>>>);

impl Aside {
    #[inline(never)]
    pub(crate) fn put(&self, result: Result<Value, String>) -> Option<Scalar> {
        let scalar = result.as_ref().ok().and_then(Value::scalar);
        if scalar.is_none() {
            self.0.set(Some(result));
        }
        scalar
    }

    #[inline(always)]
    pub(crate) fn put_copy(&self, variant: &Variant) -> Option<Scalar> {
        Scalar::of(variant).or_else(|| self.put(Ok(Value::new(variant.clone()))))
    }

    /// The latest result, in full.
    #[inline(never)]
    pub(crate) fn take(&self, result: Option<Scalar>) -> Result<Value, String> {
        result.map_or_else(|| self.0.take().unwrap_or(Ok(Value::Null)), |scalar| Ok(scalar.into()))
    }
}
