//! A chart as the plain data that the plugin draws.
//!
//! `states` is in document order, the machine first, and the other fields refer to a state by its index there. A
//! transition with a `call` stands for a line of a script, or for a way out that a Rust state declares.

use godot::prelude::*;
use rustc_hash::FxHashSet;
use state_machine_core::{Action, Chart, ExprId, Place, StateId, TransitionId};

use super::review::stray_callbacks;
use super::sentence;
use super::survey::{Call, Survey};
use crate::chart::{Finding, Severity, declared_leads};
use crate::machine::agent_of;

/// The metadata in which the plugin keeps a dragged box's place.
const PIN: &str = "_state_graph_position";

#[derive(Clone, Default)]
struct Problems {
    errors: Vec<String>,
    warnings: Vec<String>,
}

pub(super) fn describe(survey: &Survey, findings: &[Finding]) -> VarDictionary {
    let (chart, compiled) = (survey.chart(), &survey.scan.compiled);
    let mut of_states = vec![Problems::default(); chart.state_count()];
    let mut of_transitions = vec![Problems::default(); chart.transitions().len()];
    for finding in findings {
        let problems = match place_of(survey, finding) {
            Place::Chart => &mut of_states[0],
            Place::State(state) => &mut of_states[state.index()],
            Place::Transition(id) => &mut of_transitions[id.index()],
        };
        let list = if finding.severity == Severity::Advice { &mut problems.warnings } else { &mut problems.errors };
        list.push(super::message(finding));
    }
    for (problems, scripts) in of_states.iter_mut().zip(&survey.scripts).skip(1) {
        problems.warnings.extend(stray_callbacks(scripts).iter().map(|message| sentence(message)));
    }

    let states = chart.states().zip(of_states).map(|(id, problems)| with_problems(state(survey, id), &problems));
    let written = chart.transitions().zip(of_transitions);
    let written = written.map(|(id, problems)| with_problems(transition(survey, id), &problems));
    let mut drawn = FxHashSet::default();
    let calls = survey.calls().into_iter().filter(|call| !call.is_unused).filter_map(|call| {
        let to = *call.to.as_ref().ok()?;
        // Asking for the state that is active does nothing, and a shared script often would.
        let is_idle = call.from == to && call.jump.method == "change_state";
        (!is_idle && drawn.insert((call.from, to, call.jump.method))).then(|| scripted(&call, to))
    });
    let mut leads = declared_leads(compiled, agent_of(survey.machine.instance_id()).as_ref());
    let mut listed = FxHashSet::default();
    leads.retain(|lead| listed.insert(lead.clone()));
    let leads = leads.into_iter().filter_map(|(from, to)| {
        Some(from_code(from, to.ok()?, "change_state", ("", 0), "Declared in Rust, by register_states!".into()))
    });
    vdict! {
        "states" => &states.collect::<Array<_>>(),
        "transitions" => &written.chain(calls).chain(leads).collect::<Array<_>>(),
        "events" => &texts(survey.events()),
        "file" => compiled.file.as_ref().map_or("", |file| file.path.as_str()),
    }
}

/// A finding about a node, or about a line that did not compile, has no place of its own.
fn place_of(survey: &Survey, finding: &Finding) -> Place {
    let (chart, compiled) = (survey.chart(), &survey.scan.compiled);
    if finding.place != Place::Chart {
        return finding.place;
    }
    let is_it = |item: Option<usize>, line: u32| match finding.item {
        Some(_) => item == finding.item,
        None => line > 0 && line == finding.line,
    };
    let state = chart.states().find(|&id| is_it(compiled.states[id.index()].item, chart[id].line));
    let transition = chart.transitions().find(|&id| is_it(compiled.transitions[id.index()].item, chart[id].line));
    state.map(Place::State).or(transition.map(Place::Transition)).unwrap_or_default()
}

fn with_problems(mut entry: VarDictionary, problems: &Problems) -> VarDictionary {
    entry.set("errors", &texts(&problems.errors));
    entry.set("warnings", &texts(&problems.warnings));
    entry
}

fn state(survey: &Survey, id: StateId) -> VarDictionary {
    let (chart, node) = (survey.chart(), survey.node(id));
    let state = &chart[id];
    let mut entry = vdict! {
        "name" => &if id == StateId::ROOT { GString::from(&survey.machine.get_name()) } else { state.name.as_str().into() },
        "path" => format!("/{}", chart.path(id)),
        "parent" => state.parent.0,
        "kind" => state.kind as i64,
        "initial" => &indices(&state.initial),
        "node" => node.as_ref().map_or(0, |node| node.instance_id().to_i64()),
        "script" => survey.scripts[id.index()].first().map_or("", |(path, _)| path.as_str()),
        "notes" => &texts(notes(survey, id)),
    };
    let pin = node.filter(|node| node.has_meta(PIN)).and_then(|node| node.get_meta(PIN).try_to::<Vector2i>().ok());
    if let Some(pin) = pin {
        entry.set("pin", pin);
    }
    entry
}

/// The lines under a state's name.
fn notes(survey: &Survey, id: StateId) -> Vec<String> {
    let (chart, state) = (survey.chart(), &survey.chart()[id]);
    let rust = survey.scan.compiled.states[id.index()].rust.first().map(|kind| kind.rust.short_name());
    let machines = survey.scan.machines_under(id).iter();
    let machines = machines.filter_map(|&id| Gd::<Node>::try_from_instance_id(id).ok());
    let animation = survey.scan.compiled.animation(id);
    let animation = animation.map(|it| format!("{}{}", it.name, if it.finishes_state { ", then done" } else { "" }));
    let lists = [
        ("Rust: ", rust.into_iter().collect::<Vec<_>>()),
        ("machine: ", machines.map(|machine| machine.get_name().to_string()).collect()),
        ("plays ", animation.into_iter().collect()),
        ("entry / ", state.on_entry.iter().flat_map(|block| actions(chart, block)).collect()),
        ("exit / ", state.on_exit.iter().flat_map(|block| actions(chart, block)).collect()),
        ("defers ", state.deferred.iter().map(ToString::to_string).collect()),
    ];
    let filled = lists.into_iter().filter(|(_, items)| !items.is_empty());
    filled.map(|(heading, items)| format!("{heading}{}", items.join(", "))).collect()
}

fn actions(chart: &Chart, block: &[Action<ExprId>]) -> Vec<String> {
    let summary = |action: &Action<ExprId>| match action {
        Action::Call { name, .. } => name.clone(),
        Action::Raise { event, .. } => format!("raise {event}"),
        Action::Send { event, .. } => format!("send {event}"),
        Action::Cancel { id } => format!("cancel {id}"),
        Action::Assign { key, value } => format!("{key} = {}", chart[*value].source.text),
        Action::If(_) => "if …".into(),
        Action::Log { .. } => "log".into(),
    };
    block.iter().map(summary).collect()
}

/// What a transition's label says of how it is chosen.
fn settings(chart: &Chart, id: TransitionId) -> Vec<String> {
    let Some(extras) = chart.transition_extras(id) else { return Vec::new() };
    let amount = |name: &str, number: f64, unit: &str, expression: Option<ExprId>| match expression {
        Some(expression) => Some(format!("{name} ({})", chart[expression].source.text)),
        None => (number != 0.0).then(|| format!("{name} {number}{unit}")),
    };
    let words = [
        (!extras.enabled).then(|| "disabled".into()),
        extras.force.then(|| "forced".into()),
        amount("priority", extras.priority, "", extras.priority_expression),
        amount("weight", extras.weight, "", extras.weight_expression),
        amount("cooldown", extras.cooldown, " s", extras.cooldown_expression),
    ];
    words.into_iter().flatten().collect()
}

fn transition(survey: &Survey, id: TransitionId) -> VarDictionary {
    let (chart, transition) = (survey.chart(), &survey.chart()[id]);
    let delay = chart.transition_extras(id).and_then(|extras| extras.delay_expression);
    vdict! {
        "source" => transition.source.0,
        "targets" => &indices(&transition.targets),
        "events" => &texts(&transition.events),
        "guard" => transition.guard.map_or("", |guard| chart[guard].source.text.as_str()),
        "delay" => transition.delay.seconds(),
        "delay_expression" => delay.map_or("", |delay| chart[delay].source.text.as_str()),
        "settings" => &texts(settings(chart, id)),
        "actions" => &texts(actions(chart, &transition.actions)),
        "node" => survey.scan.transition_node(id).map_or(0, |found| found.id().to_i64()),
    }
}

fn scripted(call: &Call, to: StateId) -> VarDictionary {
    let file = call.script.rsplit('/').next().unwrap_or_default();
    let code = format!("{file}:{}  {}", call.jump.line, call.jump.code);
    from_code(call.from, to, call.jump.method, (call.script, call.jump.line), code)
}

fn from_code(from: StateId, to: StateId, method: &str, (script, line): (&str, u32), code: String) -> VarDictionary {
    let entry = vdict! {
        "source" => from.0,
        "targets" => &indices(&[to]),
        "events" => &PackedStringArray::new(),
        "guard" => "",
        "delay" => 0.0,
        "delay_expression" => "",
        "settings" => &PackedStringArray::new(),
        "actions" => &PackedStringArray::new(),
        "node" => 0,
        "call" => method,
        "script" => script,
        "line" => line,
        "code" => code,
    };
    with_problems(entry, &Problems::default())
}

fn texts(items: impl IntoIterator<Item: AsRef<str>>) -> PackedStringArray {
    items.into_iter().map(|item| GString::from(item.as_ref())).collect()
}

pub(super) fn indices(states: &[StateId]) -> PackedInt32Array {
    states.iter().map(|state| i32::from(state.0)).collect()
}
