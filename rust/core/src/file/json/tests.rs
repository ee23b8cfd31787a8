//! Holds the published schema in step with the reader.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::actions::ACTION_KEYS;
use super::{CHART_KEYS, KINDS, STATE_KEYS, TRANSITION_KEYS, VERSION};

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
    assert_keys(&definitions["state"], STATE_KEYS);
    assert_keys(&definitions["transition"], TRANSITION_KEYS);
    let actions = &definitions["action"]["anyOf"].as_array().unwrap()[1..];
    assert_eq!(actions.len(), ACTION_KEYS.len());
    for (action, keys) in actions.iter().zip(ACTION_KEYS) {
        assert_keys(action, keys);
        assert_eq!(action["required"][0], keys[0]);
    }
    assert_eq!(definitions["state"]["properties"]["kind"]["enum"], json!(KINDS.map(|(name, _)| name)));
    assert_eq!(schema["properties"]["version"]["const"].as_f64(), Some(VERSION));
}
