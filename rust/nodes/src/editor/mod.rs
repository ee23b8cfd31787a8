//! What the editor asks of the classes.

pub(crate) mod debugger;
pub(crate) mod help;

use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::classes::{StateMachine, machine_above, validate};

fn machine_of(node: &Gd<Node>) -> Option<Gd<StateMachine>> {
    node.clone().try_cast().ok().or_else(|| machine_above(node))
}

/// The warnings that the scene tree shows beside a node.
pub(crate) fn warnings(node: &Gd<Node>) -> PackedStringArray {
    let problems = if node.is_dynamic_class_of::<StateMachine>() { validate(node.instance_id()) } else { Vec::new() };
    problems.iter().map(GString::from).collect()
}

/// A machine, a state or a transition has changed. No bind is held.
pub(crate) fn tree_changed(node: &Gd<Node>) {
    if let Some(mut machine) = machine_of(node).filter(|machine| machine.is_inside_tree()) {
        machine.update_configuration_warnings();
    }
}

/// As [`tree_changed`], once the change to the tree that is under way is over.
pub(crate) fn tree_changed_later(node: InstanceId) {
    let notify = move |_: &[&Variant]| Gd::try_from_instance_id(node).iter().for_each(tree_changed);
    Callable::from_fn("tree_changed", notify).call_deferred(&[]);
}

/// Fits a property to a node, for the inspector. It is also called in games.
pub(crate) fn shape_property(_node: &Gd<Node>, _property: &mut PropertyInfo) {}
