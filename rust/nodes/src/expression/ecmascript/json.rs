//! `JSON.stringify`. Godot's own writes `2.0`, and sorts or keeps the keys by other rules.

use godot::builtin::AnyDictionary;

use super::convert::{Walk, as_index, items, number_text, to_text};
use crate::expression::Value;

pub(in crate::expression) fn stringify(value: &Value) -> Result<Value, String> {
    match value {
        Value::Undefined => Ok(Value::Undefined),
        _ => Ok(Value::text(&write(value, &mut Walk::default(), 0)?)),
    }
}

fn quoted(text: String) -> String {
    serde_json::Value::from(text).to_string()
}

fn write(value: &Value, walk: &mut Walk, depth: usize) -> Result<String, String> {
    walk.step(depth)?;
    let other = match value {
        Value::Bool(_) | Value::Int(_) => return to_text(value),
        Value::Float(number) if number.is_finite() => return Ok(number_text(*number)),
        Value::Null | Value::Undefined | Value::Float(_) => return Ok("null".into()),
        Value::Text(text) => return Ok(quoted(text.to_string())),
        Value::Other(other) => other,
    };
    if let Some(items) = items(other) {
        let items = items.map(|item| write(&item, walk, depth + 1)).collect::<Result<Vec<_>, _>>()?;
        return Ok(format!("[{}]", items.join(",")));
    }
    let Ok(dictionary) = other.try_to::<AnyDictionary>() else { return Ok(quoted(other.to_string())) };
    let mut fields = Vec::new();
    for (key, value) in dictionary.iter_shared() {
        let key = to_text(&Value::new(key))?;
        fields.push((as_index(&key), format!("{}:{}", quoted(key), write(&Value::new(value), walk, depth + 1)?)));
    }
    // Keys that are indices come first, in order.
    fields.sort_by_key(|(index, _)| index.unwrap_or(u32::MAX));
    Ok(format!("{{{}}}", fields.into_iter().map(|(_, field)| field).collect::<Vec<_>>().join(",")))
}
