//! The JSON form of a chart.

mod actions;
mod extras;

use super::Source;
use super::json_value::{Entry, Json, Object, items};
use crate::{Definition, Expr, Extras, Kind, Mode, StateDef, TransitionDef};
use extras::{STATE_EXTRAS, TRANSITION_EXTRAS};

const VERSIONS: [f64; 2] = [1.0, 2.0];
const CHART_KEYS: &[&str] = &["version", "data", "initial", "states", "transitions", "comment", "$schema"];
const STATE_KEYS: &[&str] =
    &["kind", "initial", "on_enter", "on_exit", "deferred_events", "transitions", "states", "comment"];
const TRANSITION_KEYS: &[&str] = &["event", "target", "guard", "delay", "reenter", "actions", "comment"];
pub(super) const KINDS: [(&str, Kind); 5] = [
    ("normal", Kind::Normal),
    ("parallel", Kind::Parallel),
    ("final", Kind::Final),
    ("shallow_history", Kind::ShallowHistory),
    ("deep_history", Kind::DeepHistory),
];

pub(super) fn read<'a>(source: &mut Source<'a>, chart: Json<'a>, definition: &mut Definition, extras: &mut Extras) {
    Reader { source, extras, is_version_1: false, states: 0, transitions: 0 }.chart(chart, definition);
}

struct Reader<'s, 'a> {
    source: &'s mut Source<'a>,
    extras: &'s mut Extras,
    is_version_1: bool,
    /// How many have been read. They are read in the order in which the compiler numbers them.
    states: u16,
    transitions: u32,
}

impl<'a> Reader<'_, 'a> {
    fn chart(&mut self, chart: Json<'a>, definition: &mut Definition) {
        let line = self.source.line_of(chart);
        let Some(object) = self.source.entries(chart, "a chart") else { return };
        match (object.get("version"), self.source.field::<f64>(&object, "version", "the number 1 or 2")) {
            (None, _) => self.source.report(line, "the chart has no version. Add \"version\": 2 at the top."),
            (Some(value), Some(version)) if !VERSIONS.contains(&version) => {
                let advice = if version > VERSIONS[1] { "Update the addon." } else { "Write \"version\": 2." };
                let message =
                    format!("the chart has version {version}, and only versions 1 and 2 can be read. {advice}");
                return self.source.report(self.source.line_of(value), message);
            }
            (_, version) => self.is_version_1 = version == Some(1.0),
        }
        self.source.check_keys(&object, "a chart", CHART_KEYS);
        definition.data = self.source.variables(&object, "data");
        definition.root = self.contents(&object, line, 0);
    }

    /// What the chart and its states have in common.
    fn contents(&mut self, object: &Object<'a>, line: u32, level: usize) -> StateDef {
        let transitions = items(object.get("transitions")).into_iter().filter_map(|item| self.transition(item));
        let transitions = transitions.collect();
        let mut children = Vec::new();
        let states = object.get("states").and_then(|states| self.source.entries(states, "\"states\""));
        for entry in states.unwrap_or_default().0 {
            if self.source.admits_state(level + 1) {
                children.push(self.state(entry, level + 1));
            }
        }
        StateDef { initial: self.names(object, "initial"), transitions, children, line, ..StateDef::default() }
    }

    fn state(&mut self, entry: Entry<'a>, level: usize) -> StateDef {
        let object = self.source.entries(entry.value, &format!("the state \"{}\"", entry.key)).unwrap_or_default();
        self.check_keys(&object, "a state", STATE_KEYS, STATE_EXTRAS);
        self.state_extras(&object);
        let mut blocks = |key| Vec::from_iter(Some(self.actions(object.get(key), 0)).filter(|block| !block.is_empty()));
        StateDef {
            name: entry.key.trim().into(),
            on_entry: blocks("on_enter"),
            on_exit: blocks("on_exit"),
            kind: self.kind(&object).unwrap_or_default(),
            deferred: self.names(&object, "deferred_events"),
            ..self.contents(&object, entry.line, level)
        }
    }

    fn kind(&mut self, object: &Object<'a>) -> Option<Kind> {
        let name: String = self.source.field(object, "kind", "a word in quotes")?;
        let kind = KINDS.iter().find(|(known, _)| *known == name).map(|(_, kind)| *kind);
        if kind.is_none() {
            let (line, known) = (self.source.line_of(object.get("kind")?), KINDS.map(|(known, _)| known));
            self.source.report_unknown(line, &format!("there is no kind \"{name}\""), &name, &known);
        }
        kind
    }

    fn transition(&mut self, value: Json<'a>) -> Option<TransitionDef> {
        let object = self.source.entries(value, "a transition")?;
        self.check_keys(&object, "a transition", TRANSITION_KEYS, TRANSITION_EXTRAS);
        self.transition_extras(&object);
        let reenter = self.flag(&object, "reenter").unwrap_or(false);
        Some(TransitionDef {
            events: self.names(&object, "event"),
            targets: self.names(&object, "target"),
            guard: self.expression(&object, "guard"),
            delay: self.amount(&object, "delay", "a number of seconds"),
            mode: if reenter { Mode::Reenter } else { Mode::Keep },
            actions: self.actions(object.get("actions"), 0),
            line: self.source.line_of(value),
        })
    }

    fn names(&mut self, object: &Object<'a>, key: &str) -> Vec<String> {
        items(object.get(key)).into_iter().filter_map(|item| self.source.name(item, &format!("\"{key}\""))).collect()
    }

    fn expression(&mut self, object: &Object<'a>, key: &str) -> Option<Expr> {
        let line = self.source.line_of(object.get(key)?);
        Some(Expr { text: self.source.field(object, key, "an expression in quotes")?, line })
    }

    fn flag(&mut self, object: &Object<'a>, key: &str) -> Option<bool> {
        self.source.field(object, key, "true or false")
    }

    /// A number that is 0 or more, and 0 by default.
    fn amount(&mut self, object: &Object<'a>, key: &str, shape: &str) -> f64 {
        let amount = self.source.field(object, key, shape).unwrap_or(0.0);
        if let Some(value) = object.get(key).filter(|_| amount < 0.0) {
            let message = format!("the {key} is {amount}. Use {shape} that is 0 or more.");
            self.source.report(self.source.line_of(value), message);
        }
        f64::max(amount, 0.0)
    }
}

#[cfg(test)]
mod tests;
