//! The nodes that would do what a machine's chart file does, for the plugin to make.

use godot::prelude::*;
use rustc_hash::FxHashSet;
use state_machine_core::file::{self, DraftTransition};
use state_machine_core::{Kind, Mode, StateId};

use super::action_script::ActionScript;
use crate::chart::{PartNode, scan, surroundings};
use crate::engine::State;
use crate::engine::tree::NodeId;
use crate::machine::{agent_of, settings_of};

#[derive(GodotClass)]
#[class(init, tool, internal, base = RefCounted)]
struct StateMachineChartNodes;

#[godot_api]
impl StateMachineChartNodes {
    /// Either `problems`, or `states` in tree order from the machine on, `values`, `script` and `losses`.
    #[func]
    fn plan(machine: Gd<Node>) -> VarDictionary {
        let (id, settings) = (NodeId::of(&machine), settings_of(machine.instance_id()));
        let scan = scan(id, &settings);
        // Even an unused node is a problem here, since it would come into use.
        if !scan.compiled.findings.is_empty() {
            let problems = scan.compiled.findings.iter().map(|finding| GString::from(&scan.describe(id, finding)));
            return vdict! { "problems" => &problems.collect::<PackedStringArray>() };
        }
        let mut draft = file::draft_nodes(&scan.compiled.chart, &surroundings());
        let mut script = ActionScript::new(&mut draft, &machine, agent_of(machine.instance_id()), &settings);
        let node = |part: Option<&PartNode>| part.and_then(|part| part.node.get()).to_variant();
        let (mut states, mut waiting, mut reused) = (VarArray::new(), vec![StateId::ROOT], FxHashSet::default());
        while let Some(id) = waiting.pop() {
            let state = &draft[id];
            waiting.extend(state.children.iter().rev());
            let transition = |transition: &DraftTransition| {
                vdict! {
                    "node" => &node(scan.transition_node(transition.origin).filter(|_| reused.insert(transition.origin))),
                    "target" => transition.targets.first().map_or(-1, |target| i64::from(target.0)),
                    "properties" => &transition_properties(transition),
                    "signals" => &script.listen_to_transition(&draft, id, transition),
                }
            };
            let transitions: Array<VarDictionary> = state.transitions.iter().map(transition).collect();
            let is_default = !state.kind.is_history() && state.initial.first() == state.children.first();
            let entry = vdict! {
                "id" => i64::from(id.0),
                "parent" => i64::from(scan.compiled.chart[id].parent.0),
                "name" => state.name.as_str(),
                "node" => &node(scan.state_node(id)),
                "initial" => state.initial.first().filter(|_| !is_default).map_or(-1, |initial| i64::from(initial.0)),
                "properties" => &vdict! {
                    "state_kind" => kind(state.kind),
                    "deferred_events" => &state.deferred.iter().map(GString::from).collect::<PackedStringArray>(),
                    "state_animation" => &StringName::from(&state.extras.animation),
                    "finish_with_animation" => state.extras.finish_with_animation,
                },
                "signals" => &script.listen_to_state(&draft, id),
                "transitions" => &transitions,
            };
            states.push(&entry.to_variant());
            let has_script = scan.state_node(id).and_then(|part| part.node.get()?.get_script()).is_some();
            if has_script && !state.on_entry.is_empty() {
                draft.lose_in(id, "now runs its actions on entry after its script's _enter, and not before.");
            }
        }
        let mut values = VarDictionary::new();
        for (key, value) in &draft.data {
            let json = value.as_deref().and_then(file::plain_json);
            values.set(key.as_str(), &json.map(|json| godot::global::str_to_var(&json)).unwrap_or_default());
        }
        let (script, losses) = script.finish();
        let losses: PackedStringArray = draft.losses.iter().chain(&losses).map(GString::from).collect();
        vdict! { "states" => &states, "values" => &values, "script" => script.as_str(), "losses" => &losses }
    }
}

fn kind(kind: Kind) -> i64 {
    match kind {
        Kind::Normal => State::KIND_NORMAL,
        Kind::Parallel => State::KIND_PARALLEL,
        Kind::Final => State::KIND_FINAL,
        Kind::ShallowHistory => State::KIND_SHALLOW_HISTORY,
        Kind::DeepHistory => State::KIND_DEEP_HISTORY,
    }
}

fn transition_properties(transition: &DraftTransition) -> VarDictionary {
    let (extras, text) = (&transition.extras, |text: &Option<String>| GString::from(text.as_deref().unwrap_or("")));
    vdict! {
        "event" => &StringName::from(transition.events.first().map_or("", String::as_str)),
        "guard" => &text(&transition.guard),
        "delay" => transition.delay,
        "reenter" => transition.mode == Mode::Reenter,
        "enabled" => extras.enabled,
        "priority" => extras.priority,
        "force" => extras.force,
        "cooldown" => extras.cooldown,
        "weight" => extras.weight,
        "delay_expression" => &text(&extras.delay_expression),
        "cooldown_expression" => &text(&extras.cooldown_expression),
        "priority_expression" => &text(&extras.priority_expression),
        "weight_expression" => &text(&extras.weight_expression),
        "source_name" => &StringName::default(),
        "target_name" => &StringName::default(),
    }
}
