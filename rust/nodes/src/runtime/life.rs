//! A machine's life: arriving in the tree, starting, leaving, and being freed.

use std::rc::Rc;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use state_machine_core::{Request, StateId};

use super::{Launch, Runtime};
use crate::classes::{State, machine_above};
use crate::ffi::cast;
use crate::ffi::tree::NodeId;
use crate::report;
use crate::rust::registry::StateType;
use crate::scan::{Finding, Scan, Severity};
use crate::scheduler::Frame;

/// The agent of a machine that was given none: its parent, or under a state, the outer machine's agent.
pub(crate) fn default_agent(machine: &Gd<Node>) -> Option<Gd<Node>> {
    let parent = cast::node(NodeId::of(machine).parent()?.id())?;
    if !cast::is::<State>(&parent) {
        return Some(parent);
    }
    crate::classes::agent_of(machine_above(&parent)?.instance_id())
}

impl Runtime {
    /// What the states control, unless it has been freed.
    #[inline]
    pub(crate) fn agent(&self) -> Option<Gd<Node>> {
        let known =
            self.agent.borrow().as_ref().filter(|agent| agent.is_instance_valid() && !self.is_retired.get()).cloned();
        known.or_else(|| self.find_agent())
    }

    #[inline]
    pub(super) fn agent_variant(&self) -> Option<Variant> {
        let sure = self.agent.borrow().as_ref().filter(|_| self.agent_is_sure.get()).map(Gd::to_variant);
        sure.or_else(|| self.agent().as_ref().map(Gd::to_variant))
    }

    /// As [`agent`](Self::agent), without asking whether it is alive.
    #[inline]
    pub(crate) fn agent_id(&self) -> Option<InstanceId> {
        let known = self.agent.borrow().as_ref().map(Gd::instance_id_unchecked);
        known.or_else(|| self.find_agent().map(|agent| agent.instance_id_unchecked()))
    }

    fn find_agent(&self) -> Option<Gd<Node>> {
        let (node, chosen) = (self.node()?, self.settings.borrow().agent);
        chosen.map_or_else(|| default_agent(node), cast::node)
    }

    /// Looks the agent up again. It is remembered only in the tree, where a change of parent is announced.
    pub(crate) fn agent_changed(self: &Rc<Self>) {
        let agent = self.find_agent().filter(|_| self.is_in_tree.get());
        let fits = self.misfits(agent.as_ref()).is_empty();
        let mut ancestors = std::iter::successors(NodeId::of(&self.node).parent(), |node| node.parent());
        let is_above = |agent: &Gd<Node>| ancestors.any(|node| node == NodeId::of(agent));
        self.agent_is_sure.set(fits && agent.as_ref().is_some_and(is_above));
        self.agent_is_bound.set(self.rust_types(agent.as_ref()).into_iter().find_map(|rust| rust.is_bound));
        self.agent.replace(agent);
        if self.is_waiting_for_agent.take() {
            self.await_agent();
        }
    }

    fn rust_types(&self, agent: Option<&Gd<Node>>) -> Option<&'static StateType> {
        let parts = self.parts();
        let mut types =
            parts.compiled().states.iter().flat_map(|origin| &origin.rust).filter(|_| parts.compiled().has_rust);
        types.find(|rust| rust.is_bound.is_some() && agent.is_some_and(rust.accepts)).copied()
    }

    /// One message for each class that Rust states need the agent to be, and that it is not.
    pub(crate) fn misfits(&self, agent: Option<&Gd<Node>>) -> Vec<String> {
        super::inspect::misfits(self.parts().compiled(), agent)
    }

    /// The machine's outer state, if it is nested.
    fn outer_state(&self) -> Option<InstanceId> {
        NodeId::of(&self.node).parent().filter(|parent| !self.is_retired.get() && parent.is::<State>()).map(NodeId::id)
    }

    pub(super) fn finish_outer_state(&self) {
        if let Some((outer, state)) =
            self.outer_state().and_then(Self::of_state).filter(|(_, state)| *state != StateId::ROOT)
        {
            outer.submit(state, Request::Finish(true));
        }
    }

    /// The node is in the tree and ready, for the first time or again.
    pub(crate) fn arrive(self: &Rc<Self>) {
        if self.is_in_tree.replace(true) {
            return;
        }
        self.agent_changed();
        self.take_seat(Frame::Physics);
        self.process_mode_changed();
        if self.launch.get() == Launch::Over {
            self.parts().core.set_suspended(false);
            self.has_chores.set(true);
            self.settle();
        } else {
            self.await_agent();
        }
    }

    fn await_agent(self: &Rc<Self>) {
        if !self.is_in_tree.get() {
            return;
        }
        // A nested machine waits for its state instead, which waits for the agent.
        let agent = self.agent.borrow().as_ref().map(NodeId::of).filter(|agent| !agent.is_ready());
        match agent.filter(|_| self.outer_state().is_none()).and_then(|agent| cast::node::<Node>(agent.id())) {
            Some(mut agent) => {
                let id = self.id;
                let on_ready = move |_: &[&Variant]| {
                    Self::of(id)
                        .filter(|runtime| runtime.is_waiting_for_agent.take())
                        .inspect(|runtime| runtime.await_agent());
                };
                self.is_waiting_for_agent.set(true);
                agent.connect_flags(
                    &self.world.ready_signal,
                    &Callable::from_linked_fn("start", &self.node, on_ready),
                    ConnectFlags::ONE_SHOT,
                );
            }
            None => self.launch(),
        }
    }

    /// Ends the wait for the agent, and runs what was asked for in the meantime.
    pub(crate) fn launch(self: &Rc<Self>) {
        if self.launch.get() == Launch::Over {
            return;
        }
        let (core, is_nested) = (&self.parts().core, self.outer_state().is_some());
        if is_nested && self.launch.get() == Launch::Queued {
            core.take_waiting();
        }
        let is_automatic =
            self.launch.replace(Launch::Over) == Launch::Undecided && self.settings.borrow().autostart && !is_nested;
        self.is_waiting_for_agent.set(false);
        let is_told = self.pending_sync.borrow().is_some();
        let wants_start = is_automatic || is_told || core.accepts_requests();
        core.set_suspended(false);
        if wants_start && !self.is_startable() {
            core.take_waiting();
            self.pending_load.take();
            self.pending_sync.take();
            return;
        }
        self.find_synchronizer();
        if is_told || self.pending_load.borrow().is_some() {
            self.has_chores.set(true);
            self.parts().core.set_holding(true);
        } else if is_automatic {
            self.submit(StateId::ROOT, Request::Start);
            return;
        }
        self.settle();
        if is_nested
            && self.outer_state().and_then(Self::of_state).is_some_and(|(outer, state)| outer.is_active(state))
            && !self.has_run.get()
        {
            self.start();
        }
    }

    pub(crate) fn has_launched(&self) -> bool {
        self.launch.get() == Launch::Over
    }

    /// Puts the start that `autostart` promises ahead of a request that has come early.
    pub(super) fn queue_autostart(&self) {
        if self.launch.get() == Launch::Undecided && self.settings.borrow().autostart && self.outer_state().is_none() {
            self.launch.set(Launch::Queued);
            self.parts().core.post(Request::Start);
        }
    }

    pub(crate) fn overrule_autostart(&self) {
        if self.launch.get() != Launch::Over {
            self.launch.set(Launch::Overruled);
        }
    }

    pub(crate) fn autostart_changed(&self) {
        if self.launch.get() == Launch::Queued && !self.settings.borrow().autostart {
            self.launch.set(Launch::Undecided);
            self.parts().core.take_waiting();
        }
    }

    pub(crate) fn start(self: &Rc<Self>) {
        if self.launch.get() == Launch::Queued {
            return self.overrule_autostart();
        }
        self.overrule_autostart();
        if !self.is_dying.get() && (!self.has_launched() || self.is_startable()) {
            self.submit(StateId::ROOT, Request::Start);
        }
    }

    pub(crate) fn stop(self: &Rc<Self>) {
        if self.has_launched() {
            self.submit(StateId::ROOT, Request::Stop);
        } else {
            self.overrule_autostart();
            self.parts().core.take_waiting();
            self.pending_load.take();
        }
    }

    pub(crate) fn stop_before_edits(self: &Rc<Self>) {
        let parts = self.parts();
        if self.may_run() && self.is_in_tree() && !parts.core.is_busy() {
            self.catch_up();
            parts.core.take_waiting();
            parts.core.set_holding(false);
            self.stop();
        }
    }

    /// Whether the chart and the agent are fit to run. If not, says all that is wrong in one error.
    pub(crate) fn is_startable(&self) -> bool {
        let (Some(node), parts) = (self.node(), self.parts()) else { return false };
        let stops = |finding: &&Finding| {
            finding.severity == Severity::Error || finding.severity == Severity::Dangling && !self.has_run.get()
        };
        let misfits = if self.agent_is_sure.get() { Vec::new() } else { self.misfits(self.agent().as_ref()) };
        let findings = parts.compiled().findings.iter().filter(stops).map(|finding| parts.scan.describe(node, finding));
        let lines: Vec<_> = findings.chain(misfits).collect();
        if !lines.is_empty() {
            report::error(self.id, format!("the machine can't start. {}", lines.join("\n")));
        }
        lines.is_empty()
    }

    pub(super) fn report<'a>(&self, node: &Gd<Node>, scan: &Scan, findings: impl IntoIterator<Item = &'a Finding>) {
        for finding in findings {
            match scan.culprit(finding) {
                Some(culprit) => report::error(culprit.instance_id(), &finding.message),
                None if scan.compiled.file.is_some() => report::error(self.id, scan.describe(node, finding)),
                None => report::error(self.id, &finding.message),
            }
        }
    }

    /// The node is leaving the tree.
    pub(crate) fn depart(self: &Rc<Self>) {
        if !self.is_in_tree.get() {
            return;
        }
        let mut chain = std::iter::successors(self.node().cloned(), |node| node.get_parent());
        if self.parts().core.is_running() && chain.any(|node| node.is_queued_for_deletion()) {
            self.catch_up();
            self.is_dying.set(true);
            self.stop();
            self.is_dying.set(false);
        }
        self.catch_up();
        self.is_in_tree.set(false);
        self.agent_is_sure.set(false);
        self.agent.take();
        self.parts().core.set_suspended(true);
        self.retime();
    }

    /// The node is being freed. Nothing is called from here on.
    pub(crate) fn retire(self: &Rc<Self>) {
        if let Some(board) = self.board.take().filter(|board| board.is_owned_by(self)) {
            board.share();
        }
        self.is_retired.set(true);
        self.is_in_tree.set(false);
        self.is_ticking.set(false);
        self.agent_is_sure.set(false);
        self.solo_ends.take();
        self.physics_seat.leave();
        self.process_seat.leave();
        let parts = self.parts();
        parts.core.set_suspended(true);
        for slot in &parts.slots {
            slot.script_hooks.take();
            slot.rust_hooks.take();
        }
        self.spare_input_relay();
        self.scoped.end_all();
    }
}
