//! What the editor asks of the classes, and what the plugin asks of Rust.

pub(crate) mod debugger;
mod describe;
mod export;
mod field_docs;
mod graph;
pub(crate) mod help;
mod inspector;
mod journal;
mod literals;
mod memo;
mod review;
mod scripts;
mod source;
mod survey;
mod tokens;
mod tools;
mod trial;

use std::collections::BTreeSet;
use std::sync::Mutex;

pub(crate) use field_docs::fields_heading;
use godot::classes::EditorInterface;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
pub(crate) use inspector::shape_property;
use memo::Memo;
use rustc_hash::FxHashMap;
use scripts::{Scripts, subtree};
use survey::Survey;

use crate::chart::Finding;
use crate::engine::main_thread::{self, lock};
use crate::engine::tree::NodeId;
use crate::engine::{State, StateMachine, StateTransition, is_editor};

static WARNINGS: Memo<FxHashMap<InstanceId, Vec<String>>> = Memo::new();
/// The nodes that have changed since warnings were last refreshed.
static CHANGED: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

/// Whether this is the editor's main thread.
fn is_editing() -> bool {
    is_editor() && main_thread::is_current()
}

fn is_part(node: &Gd<Node>) -> bool {
    node.is_dynamic_class_of::<State>()
        || node.is_dynamic_class_of::<StateTransition>()
        || node.is_dynamic_class_of::<StateMachine>()
}

fn machine_of(node: &Gd<Node>) -> Option<Gd<Node>> {
    Some(NodeId::of(node)).filter(|node| node.is::<StateMachine>()).or_else(|| NodeId::of(node).machine_above())?.get()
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
    let mut messages = match graph::holder_of(node) {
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
        let node = survey.scan.node_at_fault(&finding).unwrap_or_else(|| machine.clone());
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

pub(crate) fn notified(node: NodeId, what: NodeNotification) {
    use NodeNotification as N;
    if matches!(what, N::ENTER_TREE | N::PATH_RENAMED | N::CHILD_ORDER_CHANGED) {
        tree_changed(node.id());
    }
}

/// A property of a machine, a state or a transition has been set, in the editor or not.
pub(crate) fn setting_changed(node: InstanceId) {
    if is_editing() {
        tree_changed(node);
    }
}

/// All the changes of one frame share one refresh of the warnings, once the tree is at rest.
fn tree_changed(node: InstanceId) {
    memo::note_edit();
    let mut changed = lock(&CHANGED);
    let is_first = changed.is_empty();
    changed.insert(node);
    drop(changed);
    if is_first {
        Callable::from_fn("refresh_warnings", |_| refresh_changed()).call_deferred(&[]);
    }
}

fn refresh_changed() {
    let changed = std::mem::take(&mut *lock(&CHANGED));
    let nodes = changed.into_iter().filter_map(|id| Gd::<Node>::try_from_instance_id(id).ok());
    let tops = nodes.filter(|node| node.is_inside_tree()).map(|node| graph::holder_of(&node).unwrap_or(node));
    let tops: FxHashMap<_, _> = tops.map(|top| (top.instance_id(), top)).collect();
    tops.values().flat_map(subtree).filter(is_part).for_each(|mut part| part.update_configuration_warnings());
    if !tops.is_empty() {
        inspector::refresh();
    }
}
