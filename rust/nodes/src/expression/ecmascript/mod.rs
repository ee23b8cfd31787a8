//! What operators mean in ECMAScript, on Godot's values.
//!
//! A whole number stays an `int` where it can, for the scripts that read it. Packed arrays are arrays, and a
//! Dictionary is an object. A type that ECMAScript lacks, such as `Vector2`, keeps Godot's operators.

mod convert;
mod json;
mod math;
mod property;

use godot::builtin::{Variant, VariantType};
use state_machine_core::expression::{Binary, Unary};

use super::native;
use super::value::Value;
pub(super) use convert::to_text;
use convert::{primitive, to_number};
pub(super) use json::stringify;
pub(super) use math::Math;
pub(super) use property::element;

/// Above this, not every whole number has a float of its own.
pub(super) const EXACT: i64 = 1 << 53;

#[inline]
pub(super) fn is_true(value: &Value) -> bool {
    match value {
        Value::Float(value) => *value != 0.0 && !value.is_nan(),
        Value::Other(variant) => variant.get_type() != VariantType::OBJECT || variant.booleanize(),
        _ => native::is_true(value),
    }
}

pub(super) fn type_of(value: &Value) -> Value {
    Value::text(match value {
        Value::Undefined => "undefined",
        Value::Bool(_) => "boolean",
        Value::Int(_) | Value::Float(_) => "number",
        Value::Text(_) => "string",
        Value::Other(other) if other.get_type() == VariantType::CALLABLE => "function",
        Value::Null | Value::Other(_) => "object",
    })
}

pub(super) fn unary(operator: Unary, operand: Value) -> Result<Value, String> {
    match operator {
        Unary::Invert => binary(Binary::BitXor, operand, Value::Int(-1)),
        Unary::Negate => binary(Binary::Multiply, operand, Value::Int(-1)),
        _ => binary(Binary::Multiply, operand, Value::Int(1)),
    }
}

pub(super) fn binary(operator: Binary, left: Value, right: Value) -> Result<Value, String> {
    use Value::{Bool, Float, Other, Text};
    match operator {
        Binary::Same | Binary::NotSame => return Ok(Bool(is_same(&left, &right) == (operator == Binary::Same))),
        Binary::Equal | Binary::NotEqual => return Ok(Bool(is_equal(left, right)? == (operator == Binary::Equal))),
        Binary::In => return property::has(right, left),
        _ => {}
    }
    let (left, right) = (primitive(left)?, primitive(right)?);
    Ok(match (operator, &left, &right) {
        (Binary::Add, Text(_), _) | (Binary::Add, _, Text(_)) => Value::text(&(to_text(&left)? + &to_text(&right)?)),
        (Binary::Less | Binary::LessEqual | Binary::Greater | Binary::GreaterEqual, Text(a), Text(b)) => {
            let [a, b] = [a, b].map(|text| text.to_string().encode_utf16().collect::<Vec<_>>());
            native::compare(operator, a, b).map_or(Value::Null, Value::from)
        }
        (_, Other(_), _) | (_, _, Other(_)) => return native::in_engine(operator, left, right),
        _ => match numbers(operator, to_number(&left), to_number(&right)) {
            Float(result) if !is_float(&left) && !is_float(&right) => whole(result),
            other => other,
        },
    })
}

fn numbers(operator: Binary, a: f64, b: f64) -> Value {
    native::floats(operator, a, b).map(Value::from).unwrap_or_else(|| {
        let [x, y] = [a, b].map(|number| (number % 4_294_967_296.0) as i64 as i32);
        Value::Int(match operator {
            Binary::Remainder => return Value::Float(a % b),
            Binary::Power => return Value::Float(math::power(a, b)),
            Binary::ShiftLeft => x.wrapping_shl(y as u32).into(),
            Binary::ShiftRight => x.wrapping_shr(y as u32).into(),
            Binary::ShiftRightUnsigned => (x as u32).wrapping_shr(y as u32).into(),
            Binary::BitAnd => (x & y).into(),
            Binary::BitXor => (x ^ y).into(),
            _ => (x | y).into(),
        })
    })
}

fn is_negative_zero(number: f64) -> bool {
    number == 0.0 && number.is_sign_negative()
}

/// Whether what is worked out from it stays a float. Whole numbers can give -0, which no int holds.
fn is_float(value: &Value) -> bool {
    matches!(*value, Value::Float(number) if !is_negative_zero(number))
}

fn whole(number: f64) -> Value {
    let integer = number as i64;
    let is_whole = integer as f64 == number && (-EXACT..=EXACT).contains(&integer) && !is_negative_zero(number);
    if is_whole { Value::Int(integer) } else { Value::Float(number) }
}

/// A value as scripts get it.
pub(super) fn stored(value: Value) -> Variant {
    match value {
        Value::Float(number) if is_negative_zero(number) => Value::Int(0),
        other => other,
    }
    .into_variant()
}

fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Null, Value::Null) | (Value::Undefined, Value::Undefined) => true,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_)) => to_number(left) == to_number(right),
        (Value::Text(a), Value::Text(b)) => a == b,
        (Value::Other(a), Value::Other(b)) => godot::global::is_same(a, b),
        _ => false,
    }
}

fn is_equal(left: Value, right: Value) -> Result<bool, String> {
    Ok(match (&left, &right) {
        _ if std::mem::discriminant(&left) == std::mem::discriminant(&right) => is_same(&left, &right),
        (Value::Null | Value::Undefined, other) | (other, Value::Null | Value::Undefined) => {
            matches!(other, Value::Null | Value::Undefined)
        }
        (Value::Other(_), _) => is_equal(Value::text(&to_text(&left)?), right)?,
        (_, Value::Other(_)) => is_equal(right, left)?,
        _ => to_number(&left) == to_number(&right),
    })
}
