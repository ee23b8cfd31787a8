//! Holds the published schema in step with the reader.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::actions::ACTION_KEYS;
use super::{CHART_KEYS, KINDS, STATE_EXTRAS, STATE_KEYS, TRANSITION_EXTRAS, TRANSITION_KEYS, VERSIONS};

fn schema() -> Value {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../addons/state_machine/chart.schema.json");
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[track_caller]
fn assert_keys(schema: &Value, keys: &[&str]) {
    let described: BTreeSet<_> = schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(described, keys.iter().copied().collect());
    assert_eq!(schema["additionalProperties"], false);
}

#[test]
fn the_schema_has_the_readers_keys() {
    let schema = schema();
    let definitions = &schema["definitions"];
    assert_keys(&schema, CHART_KEYS);
    assert_keys(&definitions["state"], &[STATE_KEYS, STATE_EXTRAS].concat());
    assert_keys(&definitions["transition"], &[TRANSITION_KEYS, TRANSITION_EXTRAS].concat());
    let actions = &definitions["action"]["anyOf"].as_array().unwrap()[1..];
    assert_eq!(actions.len(), ACTION_KEYS.len());
    for (action, keys) in actions.iter().zip(ACTION_KEYS) {
        assert_keys(action, keys);
        assert_eq!(action["required"][0], keys[0]);
    }
    assert_eq!(definitions["state"]["properties"]["kind"]["enum"], json!(KINDS.map(|(name, _)| name)));
    assert_eq!(schema["properties"]["version"]["enum"], json!(VERSIONS.map(|version| version as u32)));
}
