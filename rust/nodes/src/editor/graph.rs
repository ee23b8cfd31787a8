//! Whose chart a node is part of, and what the plugin draws of it.

use godot::classes::EditorInterface;
use godot::prelude::*;

use super::describe::describe;
use super::scripts::scene_of;
use super::survey::Survey;
use super::{is_editing, machine_of};
use crate::chart::Finding;
use crate::engine::tree::NodeId;
use crate::engine::{State, StateMachine};
use crate::machine::settings_of;

/// The node whose children are the top of a node's chart. That is its machine, or in an edited scene whose root is a
/// State, the editor's own node above that root, which stands in for the machine that will use the scene.
pub(super) fn holder_of(node: &Gd<Node>) -> Option<Gd<Node>> {
    machine_of(node).or_else(|| {
        let root = is_editing().then(|| EditorInterface::singleton().get_edited_scene_root())??;
        let node = NodeId::of(node);
        let states = node.ancestors().take_while(|outer| outer.is::<State>());
        let top = states.last().unwrap_or(node);
        root.get_parent().filter(|_| top == NodeId::of(&root) && top.is::<State>())
    })
}

/// Whether this is the chart of a scene whose root is a State.
pub(super) fn is_partial(survey: &Survey) -> bool {
    !NodeId::of(&survey.machine).is::<StateMachine>()
}

/// A name for a machine's chart that is the same in the editor and for each instance in a game.
pub(super) fn chart_key(machine: &Gd<Node>) -> String {
    let file = settings_of(machine.instance_id()).chart_file;
    let scene = if machine.get_scene_file_path().is_empty() { scene_of(machine) } else { machine.clone() };
    match scene.get_scene_file_path() {
        _ if !file.is_empty() => file.to_string(),
        path if !path.is_empty() => format!("{path}::{}", scene.get_path_to(machine)),
        _ if machine.is_inside_tree() && !is_editing() => machine.get_path().to_string(),
        _ => String::new(),
    }
}

/// As [`describe`], with the chart's `key`, and whether it is `partial`.
pub(super) fn graph(survey: &Survey, findings: &[Finding]) -> VarDictionary {
    let mut graph = describe(survey, findings);
    graph.set("key", chart_key(&survey.machine));
    graph.set("partial", is_partial(survey));
    graph
}
