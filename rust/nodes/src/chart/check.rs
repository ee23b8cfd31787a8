//! What is wrong with a chart beyond what compiling it finds: the mistakes that depend on its agent and its nodes.

use godot::prelude::*;
use state_machine_core::{Action, Chart, Place, Problem, Role, StateId, TransitionId, likely_name, lint};

use super::{Compiled, Finding, MachineSettings, Scan, Severity};
use crate::board::plain;
use crate::engine::variant;

/// What is said of a transition that was copied from one with a `guard_callable`.
pub(crate) const UNCOPIED_GUARD: &str = "it is a copy of a transition with a guard_callable, which can't be copied, \
    so it never fires. Set guard_callable on the copy, or use a guard expression.";

/// One message for each class that Rust states need the agent to be, and that it is not.
pub(crate) fn wrong_agent_errors(compiled: &Compiled, agent: Option<&Gd<Node>>) -> Vec<String> {
    let mut fitting = Vec::new();
    let mut messages = Vec::new();
    let origins = compiled.states.iter().filter(|origin| compiled.has_rust && !origin.rust.is_empty());
    for origin in origins {
        let classes = origin.rust.iter().map(|rust| (rust.agent_class)());
        if classes.clone().any(|class| fitting.contains(&class)) {
            continue;
        }
        let found = origin.rust.iter().find(|rust| agent.is_some_and(rust.accepts));
        fitting.push((found.unwrap_or(&origin.rust[0]).agent_class)());
        if found.is_none() {
            let needed = classes.map(|class| class.to_string()).collect::<Vec<_>>().join(" or ");
            let actual = agent.map_or("there is no agent".into(), |agent| {
                format!("\"{}\" is a {}", agent.get_name(), agent.get_class())
            });
            messages.push(format!(
                "the Rust state {} needs an agent of type {needed}, but {actual}. Set `agent` to one.",
                origin.rust[0].name()
            ));
        }
    }
    messages
}

/// Every problem with a chart as this machine would run it. `keys` are those on its blackboard.
pub(crate) fn findings(
    compiled: &Compiled,
    settings: &MachineSettings,
    agent: Option<&Gd<Node>>,
    mut keys: Vec<StringName>,
) -> Vec<Finding> {
    let chart = &*compiled.chart;
    let mut findings = compiled.findings.clone();
    findings.extend(
        wrong_agent_errors(compiled, agent)
            .into_iter()
            .map(|message| compiled.finding(Problem::on_line(0, message), Severity::Error)),
    );
    keys.extend(settings.initial_values().iter().flat_map(plain::pairs).map(|(key, _)| key));
    keys.extend(chart.data().iter().map(|(key, _)| key.as_str()).chain(assigned_keys(chart)).map(StringName::from));
    let members = agent.map(members).unwrap_or_default();
    let is_member = |name: &StringName| {
        members.contains(&name.to_string())
            || agent.is_some_and(|agent| variant::member(&agent.to_variant(), name).is_some())
    };
    for (expression, formula) in chart.expressions().iter().zip(&compiled.formulas) {
        let Some(formula) = formula.as_ref().filter(|_| expression.role != Role::Log) else { continue };
        let names = formula.program.names().iter().zip(&formula.builtins);
        let unknown = names.filter(|&(name, builtin)| builtin.is_none() && !keys.contains(name) && !is_member(name));
        let missing =
            formula.program.calls().iter().filter(|&method| !agent.is_some_and(|agent| agent.has_method(method)));
        let causes = unknown.map(|(name, _)| unknown_name(name, keys.clone(), agent));
        for cause in causes
            .chain(missing.map(|method| format!("the agent has no method \"{method}\". Add it, or correct the name.")))
        {
            let message = format!("in `{}`, {cause}", expression.source.text);
            findings.push(
                compiled.finding(
                    Problem { place: expression.place, line: expression.source.line, message },
                    Severity::Advice,
                ),
            );
        }
    }
    findings
}

/// The keys that a chart's own actions create.
fn assigned_keys(chart: &Chart) -> Vec<&str> {
    if chart.dialect() == state_machine_core::Dialect::Scxml {
        return Vec::new();
    }
    let states = chart.states().flat_map(|state| chart[state].on_entry.iter().chain(&chart[state].on_exit));
    let mut actions: Vec<_> = states.chain(chart.transitions().map(|id| &chart[id].actions)).flatten().collect();
    let mut keys = Vec::new();
    while let Some(action) = actions.pop() {
        match action {
            Action::Assign { key, .. } => keys.push(key.as_str()),
            Action::If(branches) => actions.extend(branches.iter().flat_map(|(_, actions)| actions)),
            _ => {}
        }
    }
    keys
}

#[cold]
pub(crate) fn unknown_name(name: &StringName, keys: Vec<StringName>, agent: Option<&Gd<Node>>) -> String {
    let known: Vec<_> = keys.iter().map(ToString::to_string).chain(agent.into_iter().flat_map(members)).collect();
    let known = known.iter().map(String::as_str).chain(["event_data", "time_in_state"]);
    let advice = likely_name(&name.to_string(), known)
        .map_or("Add it to initial_values.".into(), |likely| format!("Did you mean \"{likely}\"?"));
    format!("\"{name}\" is neither on the blackboard nor a member of the agent. {advice}")
}

/// The names of an agent's properties. Those that its script declares are known in the editor too.
fn members(agent: &Gd<Node>) -> Vec<String> {
    let declared = agent.get_script().map(|script| script.get_script_property_list()).unwrap_or_default();
    let properties = agent.get_property_list();
    declared
        .iter_shared()
        .chain(properties.iter_shared())
        .filter_map(|property| property.get("name"))
        .map(|name| name.to_string())
        .collect()
}

/// Hidden transitions, automatic cycles and guards that were not copied, as the machine's guards and gates are now.
pub(crate) fn lints(scan: &Scan) -> Vec<Finding> {
    let (compiled, chart) = (&scan.compiled, &*scan.compiled.chart);
    let is_gated = |&state: &StateId| {
        let node = scan.state_node(state).and_then(|found| found.node.get());
        let mut hooks = compiled.states[state.index()].rust.iter().map(|rust| rust.hooks());
        node.is_some_and(|node| node.has_method("_can_enter") || node.has_method("_can_exit"))
            || hooks.any(|hooks| hooks.has_gate())
    };
    let gated: Vec<_> = chart.states().filter(is_gated).collect();
    let may_refuse = |id: TransitionId| {
        let mut ends = chart[id].targets.iter().chain([&chart[id].source]);
        scan.has_coded_guard(id) || ends.any(|&end| gated.iter().any(|&gate| chart.can_coexist(end, gate)))
    };
    let problems = lint::hidden(chart, may_refuse).into_iter().chain(lint::automatic_cycles(chart, may_refuse));
    let lacks_guard =
        |&id: &TransitionId| scan.transition_node(id).and_then(|it| it.guard()).is_some_and(Callable::is_null);
    let uncopied = |id| Problem { place: Place::Transition(id), line: 0, message: UNCOPIED_GUARD.into() };
    let problems = problems.chain(chart.transitions().filter(lacks_guard).map(uncopied));
    problems.map(|problem| compiled.finding(problem, Severity::Advice)).collect()
}
