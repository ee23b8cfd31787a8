//! ECMAScript's conversions to a primitive value, a number and a string.

use godot::builtin::{AnyArray, StringName, Variant, VariantType};
use state_machine_core::limits;

use crate::engine::variant;
use crate::expression::Value;

/// How many values one conversion may look at. Arrays that share others can stand for far more than memory holds.
const ITEMS: usize = 1_000_000;

/// The length of an Array or a packed array.
pub(super) fn array_length(value: &Variant) -> Option<usize> {
    match value.get_type() {
        VariantType::ARRAY => value.try_to::<AnyArray>().ok().map(|array| array.len()),
        packed if packed.ord > VariantType::ARRAY.ord => {
            let size = variant::call(&mut value.clone(), &StringName::from("size"), &[]).ok()?;
            size.try_to::<i64>().ok()?.try_into().ok()
        }
        _ => None,
    }
}

/// The items of an Array or a packed array.
pub(super) fn items(array: &Variant) -> Option<impl Iterator<Item = Value>> {
    let item = |index| variant::element(array, &Variant::from(index as i64)).map_or(Value::Undefined, Value::new);
    Some((0..array_length(array)?).map(item))
}

/// Counts the values of a walk through collections.
#[derive(Default)]
pub(super) struct Walk(usize);

impl Walk {
    pub(super) fn step(&mut self, depth: usize) -> Result<(), String> {
        self.0 += 1;
        if depth > limits::DEPTH || self.0 > ITEMS {
            return Err("a value contains itself, or is too large to be turned into text".into());
        }
        Ok(())
    }

    fn text(&mut self, value: &Value, depth: usize) -> Result<String, String> {
        self.step(depth)?;
        Ok(match value {
            Value::Null | Value::Undefined if depth > 0 => String::new(),
            Value::Null => "null".into(),
            Value::Undefined => "undefined".into(),
            Value::Bool(value) => value.to_string(),
            Value::Int(value) => value.to_string(),
            Value::Float(value) => number_text(*value),
            Value::Text(text) => text.to_string(),
            Value::Other(other) if other.get_type() == VariantType::DICTIONARY => "[object Object]".into(),
            Value::Other(other) => match items(other) {
                Some(items) => items.map(|item| self.text(&item, depth + 1)).collect::<Result<Vec<_>, _>>()?.join(","),
                None => other.to_string(),
            },
        })
    }
}

pub(in crate::expression) fn to_text(value: &Value) -> Result<String, String> {
    Walk::default().text(value, 0)
}

pub(super) fn number_text(number: f64) -> String {
    match number.abs() {
        f64::INFINITY => number.to_string().replace("inf", "Infinity"),
        0.0 => "0".into(),
        1e21.. => format!("{number:e}").replace('e', "e+"),
        ..1e-6 => format!("{number:e}"),
        _ => number.to_string(),
    }
}

/// An array or an object becomes its text. Godot's other types stay as they are.
#[inline]
pub(super) fn primitive(value: Value) -> Result<Value, String> {
    match &value {
        Value::Other(other) if other.get_type().ord >= VariantType::DICTIONARY.ord => {
            Ok(Value::text(&to_text(&value)?))
        }
        _ => Ok(value),
    }
}

/// The number that a [primitive] value stands for.
pub(super) fn to_number(value: &Value) -> f64 {
    match value {
        Value::Null => 0.0,
        Value::Bool(value) => f64::from(*value),
        Value::Int(value) => *value as f64,
        Value::Float(value) => *value,
        Value::Text(text) => parse_number(&text.to_string()).unwrap_or(f64::NAN),
        Value::Undefined | Value::Other(_) => f64::NAN,
    }
}

fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim_matches(|letter: char| letter.is_whitespace() && letter != '\u{85}' || letter == '\u{feff}');
    let radix = match text.as_bytes() {
        [] => return Some(0.0),
        [b'0', b'x' | b'X', _, ..] => 16,
        [b'0', b'o' | b'O', _, ..] => 8,
        [b'0', b'b' | b'B', _, ..] => 2,
        // Rust would also read `inf` and `infinity`.
        _ if text.contains(['f', 'F']) && !text.ends_with("Infinity") => return None,
        _ => return text.parse().ok(),
    };
    text[2..].chars().try_fold(0.0, |sum, digit| Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?)))
}

/// The index that a property's name stands for.
pub(super) fn as_index(key: &str) -> Option<u32> {
    key.parse().ok().filter(|index: &u32| index.to_string() == key && *index < u32::MAX)
}
