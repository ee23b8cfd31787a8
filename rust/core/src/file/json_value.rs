//! JSON values that know their line.
//!
//! A derived `Deserialize` stops at the first mistake, and a `serde_json::Value` forgets lines and repeated keys. So
//! serde is asked for one level at a time, as slices of the file.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::Source;
use crate::{DataDef, Expr};

pub(super) type Json<'a> = &'a RawValue;

/// One key of an object, and its value.
pub(super) struct Entry<'a> {
    pub(super) key: String,
    pub(super) value: Json<'a>,
    pub(super) line: u32,
}

/// An object's entries, in the order of the file.
#[derive(Default)]
pub(super) struct Object<'a>(pub(super) Vec<Entry<'a>>);

impl<'a> Object<'a> {
    pub(super) fn get(&self, key: &str) -> Option<Json<'a>> {
        self.0.iter().find(|entry| entry.key == key).map(|entry| entry.value)
    }
}

struct Pairs<'a>(Vec<(Json<'a>, Json<'a>)>);

impl<'a> Deserialize<'a> for Pairs<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Pairs<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}

impl<'a> Source<'a> {
    /// The whole file as one value.
    pub(super) fn json(&mut self) -> Option<Json<'a>> {
        let advice = "Check the commas and quotes: JSON allows no comments, and no comma before a closing bracket.";
        let report =
            |error: serde_json::Error| (error.line(), format!("the file is not valid JSON: {error}. {advice}"));
        serde_json::from_str(self.text)
            .map_err(report)
            .map_err(|(line, message)| self.report(line as u32, message))
            .ok()
    }

    /// Text that is not blank, without the spaces round it.
    pub(super) fn name(&mut self, value: Json<'a>, what: &str) -> Option<String> {
        let name: String = self.typed(value, what, "a name in quotes")?;
        if name.trim().is_empty() {
            self.report(self.line_of(value), format!("{what} is empty. Give a name, or remove it."));
            return None;
        }
        Some(name.trim().into())
    }

    /// A plain value. Its text is also an expression, and as one it keeps `1` an int.
    pub(super) fn plain(&mut self, value: Json<'a>) -> Expr {
        self.check_plain(value, 0);
        Expr { text: value.get().replace('\r', ""), line: self.line_of(value) }
    }

    /// The object under `key`, as variables with plain values.
    pub(super) fn variables(&mut self, object: &Object<'a>, key: &str) -> Vec<DataDef> {
        let data = object.get(key).and_then(|data| self.entries(data, &format!("\"{key}\""))).unwrap_or_default();
        self.check_repeats(&data);
        data.0.into_iter().map(|entry| DataDef { key: entry.key, value: Some(self.plain(entry.value)) }).collect()
    }

    pub(super) fn line_of(&self, value: Json<'a>) -> u32 {
        self.line_at(value.get().as_ptr().addr() - self.text.as_ptr().addr())
    }

    /// The value as a `T`, or a report that `what` must be `shape`.
    pub(super) fn typed<T: Deserialize<'a>>(&mut self, value: Json<'a>, what: &str, shape: &str) -> Option<T> {
        let typed = serde_json::from_str(value.get()).ok();
        if typed.is_none() {
            let found = match value.get().as_bytes() {
                [b'{', ..] => "an object",
                [b'[', ..] => "a list",
                text if text.len() > 40 => "this",
                _ => value.get(),
            };
            self.report(self.line_of(value), format!("{what} must be {shape}, not {found}."));
        }
        typed
    }

    /// The value of `key`, if it is there and is a `T`.
    pub(super) fn field<T: Deserialize<'a>>(&mut self, object: &Object<'a>, key: &str, shape: &str) -> Option<T> {
        self.typed(object.get(key)?, &format!("\"{key}\""), shape)
    }

    /// An object whose keys are the author's own.
    pub(super) fn entries(&mut self, value: Json<'a>, what: &str) -> Option<Object<'a>> {
        let Pairs(pairs) = self.typed(value, what, "an object in braces")?;
        let entry =
            |(key, value)| Some(Entry { key: self.typed(key, "a key", "text")?, value, line: self.line_of(key) });
        Some(Object(pairs.into_iter().filter_map(entry).collect()))
    }

    /// Reports each key that is repeated.
    pub(super) fn check_repeats(&mut self, object: &Object<'a>) {
        let mut lines = FxHashMap::default();
        for Entry { key, line, .. } in &object.0 {
            if let Some(first) = lines.insert(key, line) {
                self.report(
                    *line,
                    format!("duplicate key \"{key}\", also used on line {first}. Remove one of the two."),
                );
            }
        }
    }

    /// Reports each key that is repeated, or is not in `known`.
    pub(super) fn check_keys(&mut self, object: &Object<'a>, what: &str, known: &[&str]) {
        self.check_repeats(object);
        for Entry { key, line, .. } in object.0.iter().filter(|entry| !known.contains(&&*entry.key)) {
            self.report_unknown(*line, &format!("{what} has no key \"{key}\""), key, known);
        }
    }

    /// Reports repeated keys at any depth of a plain value.
    fn check_plain(&mut self, value: Json<'a>, depth: usize) {
        let inside = match value.get().as_bytes() {
            [b'{' | b'[', ..] if depth >= crate::limits::DEPTH => {
                return self.report(
                    self.line_of(value),
                    format!("a value is past the limit of {depth} levels. Nest it less."),
                );
            }
            [b'{', ..] => {
                let object = self.entries(value, "a value").unwrap_or_default();
                self.check_repeats(&object);
                object.0.into_iter().map(|entry| entry.value).collect()
            }
            [b'[', ..] => items(Some(value)),
            _ => return,
        };
        inside.into_iter().for_each(|value| self.check_plain(value, depth + 1));
    }
}

/// An object's keys and values, for a first look that reports nothing.
pub(super) fn pairs(value: Json<'_>) -> Vec<(String, Json<'_>)> {
    let Pairs(pairs) = serde_json::from_str(value.get()).unwrap_or(Pairs(Vec::new()));
    pairs.into_iter().filter_map(|(key, value)| Some((serde_json::from_str(key.get()).ok()?, value))).collect()
}

/// Text as a JSON string, which is also a string in both dialects of expression.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The items of a list, where one item may stand alone and no value means none.
pub(super) fn items(value: Option<Json<'_>>) -> Vec<Json<'_>> {
    value.map_or_else(Vec::new, |value| serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value]))
}
