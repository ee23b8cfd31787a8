//! Writing any machine's chart as a file's text.

use godot::prelude::*;
use state_machine_core::expression::{Syntax, Unary, print};
use state_machine_core::file::{self, Output, Surroundings, Written};
use state_machine_core::{Dialect, StateId, limits};

use crate::board::plain;
use crate::chart::{MachineSettings, Scan, Severity, scan};
use crate::engine::tree::NodeId;
use crate::expression::is_engine_function;

/// The text, or the problems that leave the chart with no one meaning to write down.
pub(crate) fn export(machine: NodeId, settings: &MachineSettings, output: Output) -> Result<Written, Vec<String>> {
    let scan = scan(machine, settings);
    let findings = scan.compiled.findings.iter().filter(|finding| finding.severity != Severity::Advice);
    let problems: Vec<_> = findings.map(|finding| scan.describe(machine, finding)).collect();
    if !problems.is_empty() {
        return Err(problems);
    }
    let mut surroundings = surroundings();
    surroundings.losses = code_left_behind(&scan);
    surroundings.coded_guards.extend(scan.compiled.chart.transitions().filter(|&id| scan.has_coded_guard(id)));
    for (key, value) in settings.initial_values().iter().flat_map(plain::pairs) {
        match literal(&value, 0, &mut 0).and_then(|it| file::plain_json(&print(&it, Dialect::Native))) {
            Some(json) => surroundings.values.push((key.to_string(), json)),
            None => surroundings.losses.push(format!(
                "The first value of \"{key}\" is left out, as a file holds only what JSON can. Keep it in initial_values."
            )),
        }
    }
    Ok(file::write(&scan.compiled.chart, output, &surroundings))
}

/// What is the same round every chart in Godot.
pub(crate) fn surroundings() -> Surroundings {
    let mut surroundings = Surroundings::default();
    surroundings.is_engine_function = is_engine_function;
    surroundings
}

fn code_left_behind(scan: &Scan) -> Vec<String> {
    let chart = &scan.compiled.chart;
    let node = |state| scan.state_node(state).and_then(|part| part.node.get());
    let is_heard = |node: Gd<Node>, signals: &[&str]| signals.iter().any(|&it| node.has_connections(it));
    let has_script = |state| node(state).is_some_and(|node| node.get_script().is_some());
    let has_listener = |state| node(state).is_some_and(|node| is_heard(node, &["entered", "exited"]));
    let has_nodes = |state| {
        !scan.machines_under(state).is_empty() || scan.state_node(state).is_some_and(|it| it.animator().is_some())
    };
    let has_taker = |state| {
        let mut nodes = chart.transitions_of(state).filter_map(|id| scan.transition_node(id)?.node.get());
        nodes.any(|node| node.get_script().is_some() || is_heard(node, &["taken"]))
    };
    let kinds: [(&dyn Fn(StateId) -> bool, _, _); 4] = [
        (&has_script, "The scripts of", "A State node with the state's name can keep its script."),
        (&has_listener, "What is connected to the signals of", "A State node with the state's name can keep that."),
        (&has_nodes, "The machines and animators of", "A State node with the state's name can keep them."),
        (&has_taker, "The scripts and connections of the transitions from", "Give those transitions actions instead."),
    ];
    let quoted =
        |state| if state == StateId::ROOT { "any state".into() } else { format!("\"{}\"", chart.label(state)) };
    let loss = |(has, what, advice): (&dyn Fn(StateId) -> bool, &str, &str)| {
        let states: Vec<_> = chart.states().filter(|&state| has(state)).map(quoted).collect();
        (!states.is_empty()).then(|| format!("{what} {} can't go in a file. {advice}", states.join(", ")))
    };
    let rust =
        "The code of the Rust states and closures can't go in a file. A State node with a rust_type runs a Rust state.";
    kinds.into_iter().filter_map(loss).chain(scan.compiled.has_rust.then(|| rust.into())).collect()
}

/// A plain value as an expression. `count` bounds the work, as collections may share others.
fn literal(value: &Variant, depth: usize, count: &mut usize) -> Option<Syntax> {
    *count += 1;
    let signed = |is_negative, size| if is_negative { Syntax::Unary(Unary::Negate, Box::new(size)) } else { size };
    let mut inner = |value: Variant| {
        (depth + 1 < limits::DEPTH && *count < limits::FILE_BYTES / 8).then(|| literal(&value, depth + 1, count))?
    };
    Some(match value.get_type() {
        VariantType::NIL => Syntax::Null,
        VariantType::BOOL => Syntax::Bool(value.booleanize()),
        VariantType::INT => signed(value.to::<i64>() < 0, Syntax::Int(value.to::<i64>().checked_abs()?)),
        VariantType::FLOAT => signed(value.to::<f64>() < 0.0, Syntax::Float(value.to::<f64>().abs())),
        VariantType::STRING | VariantType::STRING_NAME => Syntax::Text(value.to_string()),
        VariantType::ARRAY => {
            Syntax::Array(value.try_to::<AnyArray>().ok()?.iter_shared().map(inner).collect::<Option<_>>()?)
        }
        VariantType::DICTIONARY => {
            let dictionary = value.try_to::<AnyDictionary>().ok()?;
            let entries = dictionary.iter_shared().map(|(key, value)| inner(key).zip(inner(value)));
            Syntax::Dictionary(entries.collect::<Option<_>>()?)
        }
        _ => return None,
    })
}
