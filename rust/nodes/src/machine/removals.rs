//! Removing an active state's node, which can't wait for the next request: its `_exit` has to run while it is there.
//!
//! The machine then enters another state, which takes a new chart. A game that removes all the states of a large chart
//! would pay for one chart each, so after a few in one frame the machine only exits, and enters when it is next used.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use state_machine_core::{Pause, StateId};

use super::edits::Edit;
use super::life::Presence;
use super::{MachineHost, Runtime};
use crate::engine::tree::NodeId;

const MOST_IN_A_FRAME: u32 = 16;

/// The latest machine to lose an active state, the frame, and how many it has lost in that frame.
#[derive(Default)]
pub(super) struct Removals(Cell<Option<(InstanceId, u64, u32)>>);

impl Removals {
    fn count(&self, machine: InstanceId) -> u32 {
        let frame = Engine::singleton().get_process_frames();
        let before = self.0.get().filter(|&(known, at, _)| (known, at) == (machine, frame));
        let count = before.map_or(1, |(.., count)| count + 1);
        self.0.set(Some((machine, frame, count)));
        count
    }
}

impl Runtime {
    fn is_active(self: &Rc<Self>, state: Option<StateId>) -> bool {
        state.is_some_and(|state| self.with_host(|host| host.core().is_active(state)))
    }

    /// A state's node is being taken from its parent, which will hear of it next.
    pub(super) fn state_leaving(self: &Rc<Self>, state: Option<StateId>) {
        self.note_edit(if self.is_active(state) { Edit::Urgent } else { Edit::Outdated }, Pause::AfterStep);
    }

    pub(super) fn state_freed(self: &Rc<Self>, node: NodeId, state: Option<StateId>) {
        self.note_edit(Edit::Outdated, Pause::AfterStep);
        if self.is_active(state) && self.presence.get() != Presence::Freed {
            // Left in place, the node would be freed a second time if its `_exit` freed the machine or the agent.
            if let Some((node, mut parent)) = node.get().zip(node.parent().and_then(NodeId::get)) {
                self.defer(|host| host.core().without_settling(|| parent.remove_child(&node)));
            }
            self.follow_removal();
        }
    }

    pub(super) fn children_changed(self: &Rc<Self>) {
        self.note_edit(Edit::Suspected, Pause::AfterStep);
        if self.edit.get() == Edit::Urgent {
            self.follow_removal();
        }
    }

    fn follow_removal(self: &Rc<Self>) {
        let may_exit = !self.is_visited() && self.may_run_hooks() && !self.chart.borrow().core.is_suspended();
        if may_exit && self.shared.removals.count(self.id()) > MOST_IN_A_FRAME {
            self.edit.set(Edit::Outdated);
            self.defer(|host| host.exit_removed_states());
        }
        // An `_exit` may have removed another.
        if self.edit.get() == Edit::Urgent || self.chart.borrow().vacated.get().is_none() {
            self.refresh();
        }
    }
}

impl MachineHost<'_> {
    fn exit_removed_states(&mut self) {
        let (core, scan, machine) = (self.core(), self.scan(), self.runtime.node);
        let stays = |&state: &StateId| scan.state_node(state).is_none_or(|it| it.node.machine_above() == Some(machine));
        let left = core.evict(self, core.chart(), |state| Some(state).filter(stays));
        self.chart.vacated.set(self.chart.vacated.get().or(Some(left)));
    }
}
