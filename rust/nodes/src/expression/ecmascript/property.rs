//! `base[key]`, `base.key` and `key in base`.

use godot::builtin::{Variant, VariantType};
use godot::meta::ToGodot;
use state_machine_core::expression::{Binary, is_javascript_method, needs_javascript};

use super::convert::{array_length, as_index, to_text};
use crate::engine::variant;
use crate::expression::value::type_name;
use crate::expression::{Value, native};

/// What every object inherits.
const OF_OBJECTS: &str = "__proto__ constructor hasOwnProperty isPrototypeOf toLocaleString toString valueOf";
/// More of what arrays and strings inherit. Unlike the rest, an agent may well have a method of such a name.
const OF_SEQUENCES: &str =
    "at charCodeAt entries fill find findIndex flat flatMap keys padEnd padStart repeat replaceAll reverse values";

/// A key that is not there gives undefined.
pub(in crate::expression) fn element(base: Value, key: Value) -> Result<Value, String> {
    Ok(find(&base, key)?.unwrap_or(Value::Undefined))
}

pub(super) fn has(base: Value, key: Value) -> Result<Value, String> {
    match &base {
        Value::Other(other) if other.get_type().ord >= VariantType::DICTIONARY.ord => {
            Ok(Value::Bool(find(&base, key)?.is_some()))
        }
        Value::Other(_) => native::in_engine(Binary::In, key, base),
        _ => Err(format!("`in` does not work on {}", type_name(&base.into_variant()))),
    }
}

fn find(base: &Value, key: Value) -> Result<Option<Value>, String> {
    let mut is_object = false;
    let name = to_text(&key)?;
    let found = match base {
        Value::Null | Value::Undefined => {
            return Err(format!("can't read `{name}` of a value that is null or freed"));
        }
        Value::Text(text) => of_text(&text.to_string(), &name)?,
        Value::Other(other) if other.get_type() == VariantType::DICTIONARY => {
            is_object = true;
            of_dictionary(other, key, &name)
        }
        Value::Other(other) => match array_length(other) {
            Some(length) if name == "length" => Some(Value::Int(length as i64)),
            Some(_) => as_index(&name).and_then(|index| variant::element(other, &index.to_variant())).map(Value::new),
            None => return Ok(variant::element(other, &key.into_variant()).map(Value::new)),
        },
        Value::Bool(_) | Value::Int(_) | Value::Float(_) => None,
    };
    let is_among = |names: &str| names.split(' ').any(|known| known == name);
    if found.is_none()
        && (is_among(OF_OBJECTS) || !is_object && (is_among(OF_SEQUENCES) || is_javascript_method(&name)))
    {
        return Err(needs_javascript(format!("`.{name}`")));
    }
    Ok(found)
}

fn of_text(text: &str, name: &str) -> Result<Option<Value>, String> {
    if name == "length" {
        return Ok(Some(Value::Int(text.encode_utf16().count() as i64)));
    }
    let Some(unit) = as_index(name).and_then(|index| text.encode_utf16().nth(index as usize)) else { return Ok(None) };
    let letter =
        char::from_u32(unit.into()).ok_or("it is half of a surrogate pair, which Godot's strings can't hold")?;
    Ok(Some(Value::text(&letter.to_string())))
}

/// ECMAScript's keys are strings, but a script may have used numbers or objects.
fn of_dictionary(dictionary: &Variant, key: Value, name: &str) -> Option<Value> {
    let number = || name.parse::<i64>().ok().filter(|number| number.to_string() == name);
    let found = variant::element(dictionary, &key.into_variant())
        .or_else(|| variant::element(dictionary, &name.to_variant()))
        .or_else(|| variant::element(dictionary, &number()?.to_variant()));
    found.map(Value::new)
}
