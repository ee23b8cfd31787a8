//! The Godot classes. They keep settings, and pass every call on to a runtime.

#[macro_use]
mod members;

mod blackboard;
mod internal;
mod machine;
mod machine_members;
mod routes;
mod signals;
mod state;
mod transition;

use std::sync::LazyLock;

pub use blackboard::StateBlackboard;
use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
pub(crate) use internal::{InputRelay, Ticker};
pub(crate) use machine::{MachineSettings, agent_of, edit_chart, settings_of, start, take_settings, validate};
pub(crate) use state::StateSettings;
pub(crate) use transition::TransitionSettings;

use crate::ffi::cast;
pub use crate::ffi::node::{State, StateMachine, StateTransition};
use crate::ffi::tree::NodeId;
use crate::runtime::Runtime;
use crate::world::world;
use crate::{editor, report};

/// The machine that a state or a transition belongs to: the first above it, with nothing but states between.
pub(crate) fn machine_above(node: &Gd<Node>) -> Option<Gd<StateMachine>> {
    let mut ancestors = std::iter::successors(node.get_parent(), |node| node.get_parent());
    cast::node(ancestors.find(|node| !cast::is::<State>(node))?.instance_id_unchecked())
}

fn is_editor() -> bool {
    static IS_EDITOR: LazyLock<bool> = LazyLock::new(|| Engine::singleton().is_editor_hint());
    *IS_EDITOR
}

fn node(id: InstanceId) -> Option<Gd<Node>> {
    cast::node(id)
}

/// The runtime, if there is one yet, whose chart depends on the children of this node.
fn runtime_holding(parent: InstanceId) -> Option<std::rc::Rc<Runtime>> {
    let world = world()?;
    world.machine(parent).or_else(|| world.membership(parent).map(|(runtime, _)| runtime))
}

/// Tells whoever has read a state or a transition that it has changed.
fn part_changed(part: NodeId) {
    if let Some(runtime) = part.parent().and_then(|parent| runtime_holding(parent.id())) {
        runtime.outdate();
    } else if is_editor() && world().is_some() {
        node(part.id()).iter().for_each(editor::tree_changed);
    }
}

/// Whether a state's or a transition's settings may be changed from this thread.
fn may_edit(part: &Gd<Node>) -> bool {
    !part.is_inside_tree() || crate::world::main_thread(part.instance_id()).is_some()
}

fn check_parent(part: NodeId, what: &str) {
    if !part.parent().is_some_and(|parent| parent.is::<StateMachine>() || parent.is::<State>()) {
        let (machine, state) = (StateMachine::class_id(), State::class_id());
        report::error(
            part.id(),
            format!(
                "this {what} is outside a machine, and does nothing. Make it a child of a {machine} or of a {state}."
            ),
        );
    }
}

/// The tree is in the middle of a change, so what that sets off has to wait.
fn notified_in_editor(node: InstanceId, what: NodeNotification) {
    use NodeNotification as N;
    if matches!(what, N::ENTER_TREE | N::PATH_RENAMED | N::CHILD_ORDER_CHANGED) {
        editor::tree_changed_later(node);
    }
}
