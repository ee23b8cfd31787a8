//! Steps and values as the plugin's timeline takes them, from a game or from a trial.

use std::cell::RefCell;

use godot::global::var_to_str;
use godot::prelude::*;
use state_machine_core::{Cause, Chart, ExprId, StateId, TraceDetail, TraceEntry, TransitionId, likely_name};

use super::describe::indices;
use crate::behavior::Core;
use crate::board::plain;
use crate::chart::Compiled;
use crate::machine::{timer_entry, trace_entry};

/// The most steps, values or timers in one report.
pub(super) const MOST_ROWS: usize = 200;
/// The most characters of one value.
const LONGEST_VALUE: usize = 500;

/// A running chart, and the values around it.
pub(super) trait Subject {
    fn core(&self) -> &Core;
    fn compiled(&self) -> &Compiled;
    fn values(&self) -> Vec<(String, Variant)>;
    /// What the names in an expression stand for now. Nothing is called, and nothing is drawn.
    fn readings(&self, expression: ExprId) -> Vec<(String, Variant)>;
}

#[derive(Default)]
pub(super) struct Journal {
    /// The values at the last step. A step that has the same leaves them out.
    values: RefCell<Option<Array<VarDictionary>>>,
}

impl Journal {
    /// An entry of the trace, with its data, its transitions, the values that it began with and the states that it
    /// leaves active.
    pub(super) fn step(&self, subject: &impl Subject, entry: &TraceEntry, detail: &TraceDetail) -> VarDictionary {
        let core = subject.core();
        let mut step = trace_entry(subject.compiled(), entry);
        step.set("active", &indices(&active_after(core, entry, detail)));
        step.set("transitions", &detail.transitions.iter().map(|&id| transition(subject, id)).collect::<Array<_>>());
        step.set("continues", detail.continues);
        if let Some(data) = core.data().filter(|_| !matches!(entry.cause, Cause::Stop | Cause::Finish)) {
            step.set("data", short_text(&data.value));
        }
        let values = value_rows(subject);
        if self.values.replace(Some(values.clone())).as_ref() != Some(&values) {
            step.set("values", &values);
        }
        step
    }
}

fn active_after(core: &Core, entry: &TraceEntry, detail: &TraceDetail) -> Vec<StateId> {
    let staying = core.active().filter(|state| entry.cause != Cause::Stop && !detail.exits.contains(state));
    let mut active: Vec<_> = staying.chain(detail.entries.iter().copied()).collect();
    if entry.cause == Cause::Edit {
        active.extend(core.chart().ancestors(entry.to).chain([entry.to]).filter(|&state| state != StateId::ROOT));
    }
    active.sort_unstable();
    active.dedup();
    active
}

fn transition(subject: &impl Subject, id: TransitionId) -> VarDictionary {
    let chart = subject.core().chart();
    let delay = chart.transition_extras(id).and_then(|extras| extras.delay_expression);
    let text = |expression: Option<ExprId>| expression.map_or("", |it| chart[it].source.text.as_str());
    vdict! {
        "index" => id.0,
        "guard" => text(chart[id].guard),
        "delay" => subject.core().delay_of(id).seconds(),
        "delay_expression" => text(delay),
        "readings" => readings_text(subject, chart[id].guard.into_iter().chain(delay)),
    }
}

pub(super) fn readings_text(subject: &impl Subject, expressions: impl IntoIterator<Item = ExprId>) -> String {
    let readings = expressions.into_iter().flat_map(|expression| subject.readings(expression));
    readings.map(|(name, value)| format!("{name} = {}", short_text(&value))).collect::<Vec<_>>().join(", ")
}

/// The machine as it is now.
pub(super) fn status(subject: &impl Subject) -> VarDictionary {
    let core = subject.core();
    let timers = core.timers();
    let timers = timers.iter().take(MOST_ROWS).map(|timer| timer_entry(core, subject.compiled(), timer));
    vdict! {
        "running" => core.is_running(),
        "active" => &indices(&core.active().collect::<Vec<_>>()),
        "timers" => &timers.collect::<Array<_>>(),
        "values" => &value_rows(subject),
    }
}

/// As much as the chart alone can say of why an event was ignored.
pub(super) fn ignored_by_chart(chart: &Chart, event: &str) -> String {
    let known = chart.transitions().flat_map(|id| &chart[id].events).map(|known| known.as_str());
    match likely_name(event, known) {
        _ if chart.transitions().any(|id| chart.listens(id, event)) => "No transition for it was enabled then.".into(),
        Some(likely) => format!("No transition listens for it. Did you mean \"{likely}\"?"),
        None => "No transition listens for it.".into(),
    }
}

fn value_rows(subject: &impl Subject) -> Array<VarDictionary> {
    let mut values = subject.values();
    // A state's own values, which start with its name, would bury those that the whole chart reads.
    values.sort_by_cached_key(|(key, _)| (key.starts_with(char::is_uppercase), key.clone()));
    let rows = values.iter().take(MOST_ROWS).map(|(key, value)| {
        let (text, is_editable) = text_of(value);
        vdict! {
            "key" => key.as_str(),
            "type" => value.get_type().ord(),
            "text" => &text.left(LONGEST_VALUE as i64),
            "editable" => is_editable && text.len() <= LONGEST_VALUE,
        }
    });
    rows.collect()
}

/// A value as it reads within a line.
fn short_text(value: &Variant) -> String {
    let text = match value.get_type() {
        VariantType::STRING | VariantType::STRING_NAME => format!("\"{value}\""),
        VariantType::FLOAT => format!("{}", (value.to::<f64>() * 1e4).round() / 1e4),
        _ => text_of(value).0.to_string(),
    };
    text.char_indices().nth(LONGEST_VALUE / 5).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

/// A value's text, and whether typing that text would give the same value.
fn text_of(value: &Variant) -> (GString, bool) {
    let kind = value.get_type();
    if matches!(kind, VariantType::STRING | VariantType::STRING_NAME) {
        return (value.stringify(), true);
    }
    if kind.ord() < VariantType::STRING_NAME.ord() {
        return (var_to_str(value), true);
    }
    if kind.ord() < VariantType::DICTIONARY.ord() {
        return (value.stringify(), false);
    }
    let size = value.call("size", &[]).try_to::<i64>().unwrap_or(0);
    if size > MOST_ROWS as i64 {
        return (GString::from(&format!("{size} items")), false);
    }
    if matches!(plain::obstacle(value), Some(plain::Obstacle::TooLarge)) {
        return (plain::shown(value).stringify(), false);
    }
    // A typed collection, or one that holds a vector, is written with a constructor that its short text leaves out.
    (value.stringify(), plain::obstacle(value).is_none() && !var_to_str(value).contains("("))
}
