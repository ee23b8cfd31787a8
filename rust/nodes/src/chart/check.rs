//! What is wrong with a chart beyond what compiling it finds: the mistakes that depend on its agent and its nodes.

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use state_machine_core::{Action, Chart, Place, Problem, Role, StateId, TransitionId, likely_name, limits, lint};

use super::{Compiled, Finding, Formula, MachineSettings, Scan, Severity, StateAnimation, animator_of};
use crate::animation;
use crate::behavior::registry::StateType;
use crate::board::plain;
use crate::engine::tree::NodeId;
use crate::engine::{State, variant};
use crate::expression;

/// What is said of a transition that was copied from one with a `guard_callable`.
pub(crate) const UNCOPIED_GUARD: &str = "it is a copy of a transition with a guard_callable, which can't be copied, \
    so it never fires. Set guard_callable on the copy, or use a guard expression.";

/// What is said of a state that has an animation, and nothing to play it.
pub(crate) const NO_ANIMATOR: &str =
    "it has an animation and no state_animator. Choose one, on the machine or the state.";

/// One message for each class that Rust states need the agent to be and that it is not, and for each `rust_type` that
/// could mean several of its states.
pub(crate) fn wrong_agent_errors(compiled: &Compiled, agent: Option<&Gd<Node>>) -> Vec<String> {
    let mut fitting = Vec::new();
    let mut messages = Vec::new();
    let origins = compiled.states.iter().filter(|origin| compiled.has_rust && !origin.rust.is_empty());
    for origin in origins {
        if origin.rust.len() > 1 {
            messages.extend(ambiguity(&origin.rust, agent).filter(|message| !messages.contains(message)));
        }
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

#[cold]
fn ambiguity(namesakes: &[&StateType], agent: Option<&Gd<Node>>) -> Option<String> {
    let mut types: Vec<_> = namesakes.iter().filter(|it| agent.is_some_and(it.accepts)).map(|it| it.rust).collect();
    types.dedup_by_key(|rust| rust.id);
    (types.len() > 1).then(|| {
        let choices = types.iter().map(|it| format!("\"{}\" for {}", it.name_among(types.iter().copied()), it.path()));
        let choices = choices.collect::<Vec<_>>().join(", or ");
        format!("the rust_type \"{}\" could mean several Rust states. Write {choices}.", types[0].name())
    })
}

/// Where each Rust state says that it leads: a state, or why there is none.
pub(crate) fn declared_leads(compiled: &Compiled, agent: Option<&Gd<Node>>) -> Vec<(StateId, Result<StateId, String>)> {
    let of_state = |state: StateId| {
        let leads = compiled.states[state.index()].rust_for(agent).and_then(|kind| kind.leads).unwrap_or_default();
        leads.iter().map(move |lead| (state, lead.find(&compiled.chart, state, |it| compiled.states_of(it).to_vec())))
    };
    compiled.chart.states().flat_map(of_state).collect()
}

/// Every problem with a chart as this machine would run it. `keys` are those on its blackboard.
pub(crate) fn findings(
    machine: NodeId,
    scan: &Scan,
    settings: &MachineSettings,
    agent: Option<&Gd<Node>>,
    mut keys: Vec<StringName>,
) -> Vec<Finding> {
    let (compiled, chart) = (&scan.compiled, &*scan.compiled.chart);
    let wrong_agent = |message| compiled.finding(Problem::on_line(0, message), Severity::Error);
    let mut findings = compiled.findings.clone();
    findings.extend(wrong_agent_errors(compiled, agent).into_iter().map(wrong_agent));
    keys.extend(settings.initial_values().iter().flat_map(plain::pairs).map(|(key, _)| key));
    keys.extend(chart.data().iter().map(|(key, _)| key.as_str()).chain(assigned_keys(chart)).map(StringName::from));
    let mut problems = animation_problems(machine, scan, settings);
    problems.extend(declared_leads(compiled, agent).into_iter().filter_map(|(state, lead)| {
        Some(Problem { place: Place::State(state), line: chart[state].line, message: lead.err()? })
    }));
    for (expression, formula) in chart.expressions().iter().zip(&compiled.formulas) {
        let Some(formula) = formula.as_ref().filter(|_| expression.role != Role::Log) else { continue };
        let states = scan.nodes_around(expression.state).map(|part| part.node).chain([machine]).filter_map(NodeId::get);
        let holders: Vec<_> = agent.cloned().into_iter().chain(states).collect();
        let problem = |cause| {
            let message = format!("in `{}`, {cause}", expression.source.text);
            Problem { place: expression.place, line: expression.source.line, message }
        };
        problems.extend(unknown_names(formula, &keys, &holders, agent).into_iter().map(problem));
        if problems.len() > limits::PROBLEMS {
            break;
        }
    }
    findings.extend(problems.into_iter().map(|problem| compiled.finding(problem, Severity::Advice)));
    findings
}

/// What an expression names that is neither among `keys`, nor a member of one of `holders`, nor global.
fn unknown_names(
    formula: &Formula,
    keys: &[StringName],
    holders: &[Gd<Node>],
    agent: Option<&Gd<Node>>,
) -> Vec<String> {
    let (program, names) = (&formula.program, formula.program.names());
    let is_local = |slot: usize| {
        formula.builtins[slot].is_some()
            || keys.contains(&names[slot])
            || holders.iter().any(|it| has_member(it, &names[slot]))
    };
    let unknown = (0..names.len()).filter(|&slot| !is_local(slot) && !expression::is_global(&names[slot]));
    let mut causes: Vec<_> = unknown.map(|slot| unknown_name(&names[slot], keys.to_vec(), agent)).collect();
    for (slot, member) in program.members().iter().filter(|(slot, _)| !is_local(*slot)) {
        causes.extend(expression::members_lacking(&names[*slot], member).map(|known| {
            let advice = likely_name(&member.to_string(), known.iter().map(String::as_str))
                .map_or("Correct the name.".into(), |likely| format!("Did you mean \"{likely}\"?"));
            format!("{} has no constant \"{member}\". {advice}", names[*slot])
        }));
    }
    let missing = program.calls().iter().filter(|&method| !holders.iter().any(|holder| holder.has_method(method)));
    causes.extend(missing.map(|method| format!("the agent has no method \"{method}\". Add it, or correct the name.")));
    causes
}

/// In the editor a script has no instance to ask, so its declarations are read. Reading a value comes last,
/// since that would borrow a Rust agent, which may be the caller.
fn has_member(node: &Gd<Node>, name: &StringName) -> bool {
    let mut scripts = std::iter::successors(node.get_script(), |script| script.get_base_script());
    members(node).contains(&name.to_string())
        || node.has_method(name)
        || variant::member(&node.to_variant(), name).is_some()
        || scripts.any(|script| script.get_script_constant_map().contains_key(name))
}

fn animation_problems(machine: NodeId, scan: &Scan, settings: &MachineSettings) -> Vec<Problem> {
    let (compiled, is_nested) = (&scan.compiled, machine.parent().is_some_and(NodeId::is::<State>));
    let cause = |state| {
        let Some(StateAnimation { name, finishes_state }) = compiled.animation(state) else {
            let finishes = compiled.chart.state_extras(state).is_some_and(|extras| extras.finish_with_animation);
            return finishes.then(|| "it has finish_with_animation and no animation. Choose a state_animation.".into());
        };
        let Some(node) = animator_of(scan, settings, state).and_then(NodeId::get) else {
            return (!is_nested).then(|| NO_ANIMATOR.into());
        };
        match animation::animator(node.clone())? {
            animator if !animator.has(name) => Some(animation::missing(name, &node, &*animator)),
            animator => (*finishes_state && animator.loops(name)).then(|| {
                format!(
                    "its animation \"{name}\" loops, so it never finishes. Turn the loop or finish_with_animation off."
                )
            }),
        }
    };
    let problem =
        |state| Some(Problem { place: Place::State(state), line: compiled.chart[state].line, message: cause(state)? });
    compiled.chart.states().filter_map(problem).collect()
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
    let headings = (PropertyUsageFlags::CATEGORY | PropertyUsageFlags::GROUP | PropertyUsageFlags::SUBGROUP).ord();
    declared
        .iter_shared()
        .chain(properties.iter_shared())
        .filter(|property| property.get_or_nil("usage").try_to::<i64>().is_ok_and(|usage| usage as u64 & headings == 0))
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
        let gates = ["_can_enter", "_can_exit", "_CanEnter", "_CanExit"];
        node.is_some_and(|node| gates.into_iter().any(|gate| node.has_method(gate)))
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
