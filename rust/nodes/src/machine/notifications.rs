//! What the engine tells the three kinds of node in a running game, and what each machine makes of it.

use std::rc::Rc;

use godot::classes::notify::NodeNotification as N;
use godot::prelude::*;
use state_machine_core::Pause;

use super::edits::Edit;
use super::{Machines, Runtime};
use crate::engine::tree::NodeId;
use crate::engine::{State, StateMachine, is_editor, report};

pub(crate) fn machine_notified(machine: NodeId, what: N) {
    let with_runtime = |work: fn(&Rc<Runtime>)| Runtime::existing(machine.id()).iter().for_each(work);
    match what {
        N::READY => super::enter(machine.id(), |host| host.arrive()),
        N::POST_ENTER_TREE if machine.is_ready() => with_runtime(|runtime| runtime.enter(|host| host.arrive())),
        N::EXIT_TREE => with_runtime(Runtime::depart),
        N::PAUSED | N::UNPAUSED | N::DISABLED | N::ENABLED => {
            with_runtime(|runtime| runtime.defer(|host| host.process_mode_changed()));
        }
        N::CHILD_ORDER_CHANGED => with_runtime(Runtime::children_changed),
        N::PREDELETE => {
            if machine.get().is_some_and(|node| node.is_queued_for_deletion()) {
                with_runtime(Runtime::depart);
            }
            Machines::forget(machine.id());
        }
        _ => {}
    }
}

pub(crate) fn state_notified(node: NodeId, what: N) {
    let membership = || Machines::current()?.membership(node.id());
    match what {
        N::PARENTED | N::PATH_RENAMED => part_changed(node, Pause::AfterStep),
        N::READY => check_parent(node, "state"),
        N::UNPARENTED => {
            membership().inspect(|(runtime, state)| runtime.state_leaving(*state));
            part_changed(node, Pause::AfterStep);
        }
        N::CHILD_ORDER_CHANGED => membership().iter().for_each(|(runtime, _)| runtime.children_changed()),
        N::PREDELETE => {
            membership().inspect(|(runtime, state)| runtime.state_freed(node, *state));
            Machines::forget(node.id());
        }
        _ => {}
    }
}

pub(crate) fn transition_notified(node: NodeId, what: N) {
    match what {
        N::PARENTED | N::UNPARENTED => part_changed(node, Pause::AfterStep),
        N::READY => check_parent(node, "transition"),
        _ => {}
    }
}

/// Tells the machine that has read a state or a transition that it has changed.
pub(super) fn part_changed(part: NodeId, pause: Pause) {
    Machines::above(part).inspect(|(runtime, _)| runtime.note_edit(Edit::Outdated, pause));
}

fn check_parent(part: NodeId, what: &str) {
    if !part.parent().is_some_and(|parent| parent.is::<StateMachine>() || parent.is::<State>()) {
        let fix = format!("Make it a child of a {} or of a {}.", StateMachine::class_id(), State::class_id());
        report::error(part.id(), format!("this {what} is outside a machine, and does nothing. {fix}"));
    }
}

#[cold]
pub(super) fn report_if_never_in_machine(state: InstanceId) {
    let is_unknown = Machines::current().is_some_and(|machines| !machines.has_known(state));
    if is_unknown && !is_editor() && NodeId::find(state).and_then(NodeId::machine_above).is_none() {
        let fix = format!("Put it under a {}.", StateMachine::class_id());
        report::error(state, format!("this state is outside a machine, so it can ask for nothing. {fix}"));
    }
}
