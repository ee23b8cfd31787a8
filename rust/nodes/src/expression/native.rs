//! What operators mean in Godot.

use godot::builtin::{Variant, VariantOperator};

use super::value::{Value, type_name};
use crate::engine::scalar::{Kind, Scalar};
use state_machine_core::expression::{Binary, Unary};

#[inline]
pub(super) fn is_true(value: &Value) -> bool {
    match value {
        Value::Null | Value::Undefined => false,
        Value::Bool(value) => *value,
        Value::Int(value) => *value != 0,
        Value::Float(value) => *value != 0.0,
        Value::Text(variant) | Value::Other(variant) => variant.booleanize(),
    }
}

pub(super) fn unary(operator: Unary, operand: Value) -> Result<Value, String> {
    let (symbol, engine_operator) = match (operator, &operand) {
        (Unary::Negate, Value::Int(value)) => return Ok(Value::Int(value.wrapping_neg())),
        (Unary::Negate, Value::Float(value)) => return Ok(Value::Float(-value)),
        (Unary::Negate, _) => ("-", VariantOperator::NEGATE),
        (Unary::Invert, _) => ("~", VariantOperator::BIT_NEGATE),
        _ => ("+", VariantOperator::POSITIVE),
    };
    let operand = operand.into_variant();
    let result = operand.evaluate(&Variant::nil(), engine_operator);
    result.map(Value::new).ok_or_else(|| format!("`{symbol}` does not work on {}", type_name(&operand)))
}

/// What [`scalars`] has no answer for.
pub(super) fn binary(operator: Binary, left: Value, right: Value) -> Result<Value, String> {
    match (operator, &left, &right) {
        (Binary::Divide | Binary::Remainder, Value::Int(_), Value::Int(0)) => Err("division by zero".into()),
        _ => in_engine(operator, left, right),
    }
}

/// The result, where it needs no engine and is no error.
#[inline(always)]
pub(super) fn scalars(operator: Binary, left: Scalar, right: Scalar) -> Option<Scalar> {
    match (left.kind, right.kind) {
        (Kind::Int, Kind::Int) => integers(operator, left.as_int(), right.as_int()),
        _ if left.is_number() && right.is_number() => floats(operator, left.as_float(), right.as_float()),
        (Kind::Bool, Kind::Bool) => compare(operator, left.as_int(), right.as_int()),
        _ => None,
    }
}

/// The result, if `operator` is a comparison.
#[inline(always)]
pub(super) fn compare<T: PartialOrd>(operator: Binary, a: T, b: T) -> Option<Scalar> {
    Some(Scalar::bool(match operator {
        Binary::Equal | Binary::Same => a == b,
        Binary::NotEqual | Binary::NotSame => a != b,
        Binary::Less => a < b,
        Binary::LessEqual => a <= b,
        Binary::Greater => a > b,
        Binary::GreaterEqual => a >= b,
        _ => return None,
    }))
}

#[inline(always)]
fn integers(operator: Binary, a: i64, b: i64) -> Option<Scalar> {
    Some(Scalar::int(match operator {
        Binary::Add => a.wrapping_add(b),
        Binary::Subtract => a.wrapping_sub(b),
        Binary::Multiply => a.wrapping_mul(b),
        Binary::Divide if b != 0 => a.wrapping_div(b),
        Binary::Remainder if b != 0 => a.wrapping_rem(b),
        _ => return compare(operator, a, b),
    }))
}

#[inline(always)]
pub(super) fn floats(operator: Binary, a: f64, b: f64) -> Option<Scalar> {
    Some(Scalar::float(match operator {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => a / b,
        _ => return compare(operator, a, b),
    }))
}

pub(super) fn in_engine(operator: Binary, left: Value, right: Value) -> Result<Value, String> {
    let engine_operator = match operator {
        Binary::Equal | Binary::Same => VariantOperator::EQUAL,
        Binary::NotEqual | Binary::NotSame => VariantOperator::NOT_EQUAL,
        Binary::Less => VariantOperator::LESS,
        Binary::LessEqual => VariantOperator::LESS_EQUAL,
        Binary::Greater => VariantOperator::GREATER,
        Binary::GreaterEqual => VariantOperator::GREATER_EQUAL,
        Binary::In => VariantOperator::IN,
        Binary::Add => VariantOperator::ADD,
        Binary::Subtract => VariantOperator::SUBTRACT,
        Binary::Multiply => VariantOperator::MULTIPLY,
        Binary::Divide => VariantOperator::DIVIDE,
        Binary::Remainder => VariantOperator::MODULO,
        Binary::Power => VariantOperator::POWER,
        Binary::ShiftLeft => VariantOperator::SHIFT_LEFT,
        Binary::ShiftRight | Binary::ShiftRightUnsigned => VariantOperator::SHIFT_RIGHT,
        Binary::BitAnd => VariantOperator::BIT_AND,
        Binary::BitXor => VariantOperator::BIT_XOR,
        Binary::BitOr => VariantOperator::BIT_OR,
    };
    let (left, right) = (left.into_variant(), right.into_variant());
    let result = left.evaluate(&right, engine_operator).map(Value::new);
    result.ok_or_else(|| {
        format!("`{}` does not work on {} and {}", operator.symbol(), type_name(&left), type_name(&right))
    })
}
