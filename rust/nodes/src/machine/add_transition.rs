//! `add_transition`, which makes a `StateTransition` node as a person would in the editor.

use godot::prelude::*;
use state_machine_core::{StateId, Time};

use super::sibling_index::SiblingIndex;
use super::with_settings;
use crate::chart::{PartSettings, Reference, Scan, TransitionSettings, find_state_node, scan};
use crate::engine::node_table::NodeField;
use crate::engine::tree::NodeId;
use crate::engine::{State, StateTransition, report};

/// One end of a transition.
enum End {
    Nothing,
    Node(Gd<State>),
    /// The path of a state that has no node.
    Path(StringName),
}

pub(crate) fn add_transition(
    id: InstanceId,
    from: &StringName,
    to: &StringName,
    event: StringName,
    guard: Callable,
) -> Option<Gd<StateTransition>> {
    let (machine, settings) = (NodeId::find(id)?, with_settings(id, |settings| settings.clone())?);
    // Compiling the chart for each new transition would make building a large one quadratic, so nodes are tried first.
    let has_only_nodes = settings.chart_file.is_empty() && settings.plan.is_none();
    let mut scanned = None;
    let mut find = |name: &StringName| {
        let name = name.to_string();
        if name.is_empty() {
            return Some(End::Nothing);
        }
        has_only_nodes.then(|| find_state_node(machine, &name)).flatten().map(End::Node).or_else(|| {
            let scan: &Scan = scanned.get_or_insert_with(|| scan(machine, &settings));
            let state = scan
                .compiled
                .chart
                .find(&name)
                .map_err(|error| report::error(id, format!("add_transition() failed: {error}")))
                .ok()?;
            let node = scan.state_node(state).and_then(|found| Gd::try_from_instance_id(found.id()).ok());
            Some(node.map_or_else(
                || End::Path(StringName::from(&format!("/{}", scan.compiled.chart.path(state)))),
                End::Node,
            ))
        })
    };
    let (source, target) = (find(from)?, find(to)?);
    let (parent, source_name) = match source {
        End::Nothing => (machine, StringName::default()),
        End::Node(state) => (NodeId::of(&state.upcast()), StringName::default()),
        End::Path(path) => (machine, path),
    };
    let siblings = SiblingIndex::of(parent);
    let is_shadowed = || match &scanned {
        Some(scan) => is_shadowed_in_chart(scan, from, &event),
        None => siblings.on_event(&event).any(|earlier| always_fires(&earlier)),
    };
    if !event.is_empty() && is_shadowed() {
        let source = if from.is_empty() { "the machine".into() } else { format!("\"{from}\"") };
        let cause = format!(
            "{source} already has a transition on \"{event}\" with no guard and no delay, so this one could never fire"
        );
        report::error(
            id,
            format!("add_transition() was refused: {cause}. Give the earlier one a guard, a priority or a weight."),
        );
        return None;
    }
    let mut settings = TransitionSettings {
        event,
        source_name,
        guard_callable: Some(NodeField(guard)).filter(|guard| !guard.is_null()),
        ..Default::default()
    };
    match target {
        End::Nothing => {}
        End::Node(state) => settings.target = Reference::new(id, Some(state)),
        End::Path(path) => settings.target_name = path,
    }
    let transition = StateTransition::new_alloc();
    TransitionSettings::table().lock().insert(transition.instance_id(), settings);
    let name = if to.is_empty() { "Action".into() } else { format!("To{}", to.to_string().replace('/', "")) };
    if !siblings.add(transition.clone().upcast(), name) {
        // The engine has said why: the parent is busy making its children ready.
        transition.free();
        return None;
    }
    Some(transition)
}

fn always_fires(transition: &TransitionSettings) -> bool {
    let is_guarded = !transition.guard.is_empty() || transition.guard_callable.is_some();
    !is_guarded && transition.delay == 0.0 && transition.extras.is_none()
}

fn is_shadowed_in_chart(scan: &Scan, from: &StringName, event: &StringName) -> bool {
    let (chart, event) = (&scan.compiled.chart, event.to_string());
    chart.transitions_of(chart.lookup(StateId::ROOT, &from.to_string()).unwrap_or_default()).any(|id| {
        chart[id].events.iter().any(|known| *known == event)
            && chart[id].guard.is_none()
            && chart[id].delay == Time::ZERO
            && chart.transition_extras(id).is_none()
            && !scan.has_coded_guard(id)
    })
}
