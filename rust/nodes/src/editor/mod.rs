//! What the editor asks of the classes, and what the plugin asks of Rust.

pub(crate) mod debugger;
mod describe;
pub(crate) mod help;
mod inspector;
mod memo;
mod review;
mod scripts;
mod source;
mod survey;
mod tools;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use godot::classes::EditorInterface;
use godot::prelude::*;
pub(crate) use inspector::shape_property;
use memo::Memo;
pub(crate) use review::lints;
use rustc_hash::FxHashMap;
use scripts::{Scripts, subtree};
use survey::Survey;

use crate::classes::{State, StateMachine, StateTransition, machine_above};
use crate::scan::Finding;
use crate::world::world;

static WARNINGS: Memo<FxHashMap<InstanceId, Vec<String>>> = Memo::new();
/// The nodes that have changed since warnings were last refreshed.
static CHANGED: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

/// Whether this is the editor's main thread.
fn is_editing() -> bool {
    world().is_some_and(|world| world.is_editor)
}

fn is_part(node: &Gd<Node>) -> bool {
    node.is_dynamic_class_of::<State>()
        || node.is_dynamic_class_of::<StateTransition>()
        || node.is_dynamic_class_of::<StateMachine>()
}

fn machine_of(node: &Gd<Node>) -> Option<Gd<Node>> {
    node.clone().try_cast().ok().or_else(|| machine_above(node)).map(Gd::<StateMachine>::upcast)
}

fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A finding as it reads beside its node.
fn message(finding: &Finding) -> String {
    if finding.line > 0 { format!("Line {}: {}", finding.line, finding.message) } else { sentence(&finding.message) }
}

/// The warnings that the scene tree shows beside a node.
pub(crate) fn warnings(node: &Gd<Node>) -> PackedStringArray {
    if !is_editing() || !is_part(node) {
        return PackedStringArray::new();
    }
    let mut messages = match machine_of(node) {
        Some(machine) => {
            WARNINGS.get(&machine, || warnings_by_node(&machine)).get(&node.instance_id()).cloned().unwrap_or_default()
        }
        None => wrong_parent(node).into_iter().collect(),
    };
    if node.is_dynamic_class_of::<State>() {
        messages.extend(review::stray_callbacks(&Scripts::default().of(node)).iter().map(|message| sentence(message)));
    }
    messages.iter().map(GString::from).collect()
}

fn warnings_by_node(machine: &Gd<Node>) -> FxHashMap<InstanceId, Vec<String>> {
    let survey = Survey::of(machine);
    let mut by_node = FxHashMap::<_, Vec<_>>::default();
    for finding in review::review(&survey) {
        let node = survey.scan.culprit(&finding).unwrap_or_else(|| machine.clone());
        by_node.entry(node.instance_id()).or_default().push(message(&finding));
    }
    by_node
}

/// A state may be saved as a scene of its own, and what is under a misplaced one is not at fault itself.
fn wrong_parent(node: &Gd<Node>) -> Option<String> {
    let is_root = EditorInterface::singleton().get_edited_scene_root().as_ref() == Some(node);
    let (machine, state) = (StateMachine::class_id(), State::class_id());
    (!is_root && !node.get_parent()?.is_dynamic_class_of::<State>()).then(|| {
        format!("This node is outside a machine, and does nothing. Make it a child of a {machine} or of a {state}.")
    })
}

/// A machine, a state or a transition has changed. No bind is held.
pub(crate) fn tree_changed(node: &Gd<Node>) {
    tree_changed_later(node.instance_id());
}

/// As [`tree_changed`]. All the changes of one frame share one refresh, once the tree is at rest.
pub(crate) fn tree_changed_later(node: InstanceId) {
    memo::note_edit();
    let mut changed = CHANGED.lock().unwrap_or_else(PoisonError::into_inner);
    let is_first = changed.is_empty();
    changed.insert(node);
    drop(changed);
    if is_first {
        Callable::from_fn("refresh_warnings", |_| refresh_changed()).call_deferred(&[]);
    }
}

fn refresh_changed() {
    let changed = std::mem::take(&mut *CHANGED.lock().unwrap_or_else(PoisonError::into_inner));
    let nodes = changed.into_iter().filter_map(|id| Gd::<Node>::try_from_instance_id(id).ok());
    let tops = nodes.filter(|node| node.is_inside_tree()).map(|node| machine_of(&node).unwrap_or(node));
    let tops: FxHashMap<_, _> = tops.map(|top| (top.instance_id(), top)).collect();
    tops.values().flat_map(subtree).filter(is_part).for_each(|mut part| part.update_configuration_warnings());
    if !tops.is_empty() {
        inspector::refresh();
    }
}
