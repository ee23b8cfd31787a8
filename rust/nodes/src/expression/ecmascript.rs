//! What operators mean in ECMAScript, on Godot's values.
//!
//! There is one missing value, which stands for both `null` and `undefined`. A whole number stays an `int` where it
//! can, for the scripts that read it. A type that ECMAScript lacks, such as `Vector2`, keeps Godot's operators.

use godot::builtin::{AnyArray, Variant, VariantType};
use godot::meta::ToGodot;

use super::native;
use super::value::{Value, type_name};
use super::variant;
use state_machine_core::expression::{Binary, Unary};

/// Above this, not every whole number has a float of its own.
const EXACT: f64 = (1_u64 << 53) as f64;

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
        Value::Null => "undefined",
        Value::Bool(_) => "boolean",
        Value::Int(_) | Value::Float(_) => "number",
        Value::Text(_) => "string",
        Value::Other(_) => "object",
    })
}

pub(super) fn unary(operator: Unary, operand: Value) -> Result<Value, String> {
    match operator {
        Unary::Invert => Ok(Value::Int((!to_int32(to_number(&operand))).into())),
        Unary::Negate => binary(Binary::Multiply, operand, Value::Int(-1)),
        _ => binary(Binary::Multiply, operand, Value::Int(1)),
    }
}

pub(super) fn binary(operator: Binary, left: Value, right: Value) -> Result<Value, String> {
    use Value::{Bool, Float, Other, Text};
    Ok(match (operator, &left, &right) {
        (Binary::Same | Binary::NotSame, ..) => Bool(is_same(&left, &right) == (operator == Binary::Same)),
        (Binary::Equal | Binary::NotEqual, ..) => Bool(is_equal(&left, &right) == (operator == Binary::Equal)),
        (Binary::In, _, Other(base)) if base.get_type() == VariantType::ARRAY => {
            Bool((0.0..length(base) as f64).contains(&to_number(&left)))
        }
        (Binary::In, _, Other(_)) => return native::in_engine(operator, left, right),
        (Binary::In, ..) => return Err(format!("`in` does not work on {}", type_name(&right.into_variant()))),
        (Binary::Add, Text(_), _) | (Binary::Add, _, Text(_)) => {
            Value::text(&(to_text(&left, 0) + &to_text(&right, 0)))
        }
        (Binary::Less | Binary::LessEqual | Binary::Greater | Binary::GreaterEqual, Text(a), Text(b)) => {
            native::compare(operator, a.to_string(), b.to_string()).map_or(Value::Null, Value::from)
        }
        (_, Other(_), _) | (_, _, Other(_)) => return native::in_engine(operator, left, right),
        _ => match numbers(operator, to_number(&left), to_number(&right)) {
            Float(result) if !matches!((&left, &right), (Float(_), _) | (_, Float(_))) => whole(result),
            other => other,
        },
    })
}

fn numbers(operator: Binary, a: f64, b: f64) -> Value {
    native::floats(operator, a, b).map(Value::from).unwrap_or_else(|| {
        let (x, y) = (to_int32(a), to_int32(b));
        Value::Int(match operator {
            Binary::Remainder => return Value::Float(a % b),
            Binary::Power => return Value::Float(a.powf(b)),
            Binary::ShiftLeft => x.wrapping_shl(y as u32).into(),
            Binary::ShiftRight => x.wrapping_shr(y as u32).into(),
            Binary::ShiftRightUnsigned => (x as u32).wrapping_shr(y as u32).into(),
            Binary::BitAnd => (x & y).into(),
            Binary::BitXor => (x ^ y).into(),
            _ => (x | y).into(),
        })
    })
}

fn whole(number: f64) -> Value {
    let integer = number as i64;
    if integer as f64 == number && number.abs() <= EXACT { Value::Int(integer) } else { Value::Float(number) }
}

fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Null, Value::Null) => true,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_)) => to_number(left) == to_number(right),
        (Value::Text(a), Value::Text(b)) => a == b,
        (Value::Other(a), Value::Other(b)) => godot::global::is_same(a, b),
        _ => false,
    }
}

fn is_equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        _ if std::mem::discriminant(left) == std::mem::discriminant(right) => is_same(left, right),
        (Value::Null, _) | (_, Value::Null) => false,
        (Value::Other(_), Value::Text(_)) | (Value::Text(_), Value::Other(_)) => to_text(left, 0) == to_text(right, 0),
        _ => to_number(left) == to_number(right),
    }
}

fn to_number(value: &Value) -> f64 {
    match value {
        Value::Null => 0.0,
        Value::Bool(value) => f64::from(*value),
        Value::Int(value) => *value as f64,
        Value::Float(value) => *value,
        Value::Text(_) | Value::Other(_) => match to_text(value, 0).trim() {
            "" => 0.0,
            text if text.starts_with("0x") => u64::from_str_radix(&text[2..], 16).map_or(f64::NAN, |n| n as f64),
            // Rust would also read `inf` and `infinity`.
            text if text.contains(['f', 'F']) && !text.ends_with("Infinity") => f64::NAN,
            text => text.parse().unwrap_or(f64::NAN),
        },
    }
}

fn to_int32(number: f64) -> i32 {
    (number % 4_294_967_296.0) as i64 as i32
}

fn to_text(value: &Value, depth: usize) -> String {
    match value {
        Value::Null if depth > 0 => String::new(),
        Value::Null => "null".into(),
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Float(value) if value.is_infinite() => value.to_string().replace("inf", "Infinity"),
        Value::Float(value) if *value == 0.0 => "0".into(),
        Value::Float(value) if value.abs() >= 1e21 => format!("{value:e}").replace('e', "e+"),
        Value::Float(value) if value.abs() < 1e-6 => format!("{value:e}"),
        Value::Float(value) => value.to_string(),
        Value::Text(text) => text.to_string(),
        Value::Other(other) => match other.try_to::<AnyArray>() {
            // Deeper arrays are left to the engine, which notices one that contains itself.
            Ok(array) if depth < 2 => {
                array.iter_shared().map(|item| to_text(&Value::new(item), depth + 1)).collect::<Vec<_>>().join(",")
            }
            _ => other.to_string(),
        },
    }
}

fn length(array: &Variant) -> usize {
    array.try_to::<AnyArray>().map_or(0, |array| array.len())
}

/// `base[key]`, where a key that is not there gives the missing value.
pub(super) fn element(base: Value, key: Value) -> Result<Value, String> {
    let is_length = || matches!(&key, Value::Text(text) if *text == "length".to_variant());
    let (base, text_key) = match base {
        Value::Null => return Err(format!("can't read `{}` of a value that is null or freed", to_text(&key, 0))),
        Value::Text(text) if is_length() => return Ok(Value::Int(text.to_string().encode_utf16().count() as i64)),
        Value::Text(text) => (text.stringify().to_variant(), None),
        Value::Other(base) => match base.get_type() {
            VariantType::ARRAY if is_length() => return Ok(Value::Int(length(&base) as i64)),
            // ECMAScript's keys are strings, but a script may have used numbers.
            VariantType::DICTIONARY => (base, Some(to_text(&key, 0))),
            _ => (base, None),
        },
        _ => return Ok(Value::Null),
    };
    let key = match key {
        Value::Float(number) => whole(number),
        other => other,
    };
    // Godot would count a negative index from the end, and round a fraction.
    if text_key.is_none() && matches!(key, Value::Int(..0) | Value::Float(_)) {
        return Ok(Value::Null);
    }
    let found =
        variant::element(&base, &key.into_variant()).or_else(|| variant::element(&base, &text_key?.to_variant()));
    Ok(found.map_or(Value::Null, Value::new))
}

/// A function of `Math`.
#[derive(Clone, Copy)]
pub(super) struct Math {
    apply: fn(&[f64]) -> f64,
    rounds: bool,
}

impl Math {
    pub(super) fn named(name: &str) -> Option<Self> {
        fn at(numbers: &[f64], index: usize) -> f64 {
            numbers.get(index).copied().unwrap_or(f64::NAN)
        }
        let apply: fn(&[f64]) -> f64 = match name {
            "abs" => |n| at(n, 0).abs(),
            "atan2" => |n| at(n, 0).atan2(at(n, 1)),
            "ceil" => |n| at(n, 0).ceil(),
            "cos" => |n| at(n, 0).cos(),
            "exp" => |n| at(n, 0).exp(),
            "floor" => |n| at(n, 0).floor(),
            "hypot" => |n| n.iter().fold(0.0, |a, b| a.hypot(*b)),
            "log" => |n| at(n, 0).ln(),
            "max" => |n| n.iter().fold(f64::NEG_INFINITY, |a, &b| if b > a || b.is_nan() { b } else { a }),
            "min" => |n| n.iter().fold(f64::INFINITY, |a, &b| if b < a || b.is_nan() { b } else { a }),
            "pow" => |n| at(n, 0).powf(at(n, 1)),
            "round" => |n| (at(n, 0) + 0.5).floor(),
            "sign" => |n| if at(n, 0) == 0.0 { 0.0 } else { at(n, 0).signum() },
            "sin" => |n| at(n, 0).sin(),
            "sqrt" => |n| at(n, 0).sqrt(),
            "tan" => |n| at(n, 0).tan(),
            "trunc" => |n| at(n, 0).trunc(),
            _ => return None,
        };
        Some(Self { apply, rounds: matches!(name, "ceil" | "floor" | "round" | "sign" | "trunc") })
    }

    pub(super) fn call(self, arguments: &[Value]) -> Value {
        let result = (self.apply)(&arguments.iter().map(to_number).collect::<smallvec::SmallVec<[_; 4]>>());
        let has_float = arguments.iter().any(|argument| matches!(argument, Value::Float(_)));
        if has_float && !self.rounds { Value::Float(result) } else { whole(result) }
    }
}
