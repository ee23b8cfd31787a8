//! A machine's life: arriving in the tree, starting, leaving, and being freed.

use std::rc::Rc;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use state_machine_core::{Request, StateId};

use super::{MachineHost, Machines, Runtime};
use crate::chart::{Finding, Severity, wrong_agent_errors};
use crate::engine::tree::NodeId;
use crate::engine::{State, report};
use crate::schedule::Frame;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    Outside,
    /// In the tree and ready.
    Inside {
        can_process: bool,
    },
    /// Its states are exiting because the node is about to be freed, so nothing may enter others.
    Dying,
    Freed,
}

impl Presence {
    pub(super) fn is_in_tree(self) -> bool {
        matches!(self, Self::Inside { .. } | Self::Dying)
    }

    #[inline]
    pub(super) fn can_process(self) -> bool {
        self == Self::Inside { can_process: true }
    }
}

/// How far a machine has come. Until it is launched, it waits for its agent to be ready.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Startup {
    /// `autostart` will be read at the launch.
    Undecided,
    /// `autostart` is on, and early requests wait for it.
    Promised,
    /// The game has started, stopped or loaded the machine itself.
    Overruled,
    /// It has never run.
    Launched,
    /// `_setup` is being called.
    SettingUp,
    HasRun,
}

impl Runtime {
    #[inline]
    pub(crate) fn is_launched(&self) -> bool {
        self.startup.get() >= Startup::Launched
    }

    pub(super) fn has_run(&self) -> bool {
        self.startup.get() >= Startup::SettingUp
    }

    /// Begins a clean run.
    pub(crate) fn start(machine: InstanceId) {
        // Otherwise a run that is about to end would first be carried over to the new chart, and enter states there.
        if let Some(runtime) = Self::existing(machine).filter(|it| it.is_outdated() && it.is_launched())
            && runtime.presence.get().is_in_tree()
            && runtime.may_run_hooks()
            && !runtime.is_visited()
        {
            runtime.enter(|host| {
                host.core().take_waiting();
                host.core().set_holding(false);
                host.stop();
            });
        }
        super::enter(machine, |host| host.start());
    }

    /// The node is leaving the tree.
    pub(super) fn depart(self: &Rc<Self>) {
        if !matches!(self.presence.get(), Presence::Inside { .. }) {
            return;
        }
        let mut chain = std::iter::once(self.node).chain(self.node.ancestors()).filter_map(NodeId::get);
        if self.read(|host| host.core().is_running()) && chain.any(|node| node.is_queued_for_deletion()) {
            self.presence.set(Presence::Dying);
            self.enter(|host| host.stop());
        }
        self.defer(|host| {
            if self.presence.get() != Presence::Freed {
                self.presence.set(Presence::Outside);
            }
            self.agent.forget();
            host.core().set_suspended(true);
            host.update_rate();
        });
    }
}

impl MachineHost<'_> {
    /// The node is in the tree and ready, for the first time or again.
    pub(super) fn arrive(&mut self) {
        let runtime = self.runtime;
        if runtime.presence.get() != Presence::Outside {
            return;
        }
        runtime.presence.set(Presence::Inside { can_process: runtime.node.can_process() });
        self.link_agent();
        self.join_group(Frame::Physics);
        self.update_rate();
        if runtime.is_launched() {
            self.core().set_suspended(false);
            runtime.has_pending.set(true);
        } else {
            self.launch_when_agent_is_ready();
        }
    }

    pub(super) fn launch_when_agent_is_ready(&mut self) {
        let runtime = self.runtime;
        let Some(node) = runtime.node().filter(|_| runtime.presence.get().is_in_tree() && !runtime.is_launched())
        else {
            return;
        };
        // A nested machine waits for its state instead, which waits for the agent.
        match runtime.agent().filter(|agent| !NodeId::of(agent).is_ready() && self.outer_state().is_none()) {
            Some(mut agent) => {
                let id = runtime.id();
                let on_ready = move |_: &[&Variant]| super::enter(id, |host| host.launch_when_agent_is_ready());
                let on_ready = Callable::from_linked_fn("start", &node, on_ready);
                agent.connect_flags(&runtime.shared.signals.ready, &on_ready, ConnectFlags::ONE_SHOT);
            }
            None => self.launch(),
        }
    }

    /// Ends the wait for the agent. What was asked for in the meantime runs on the way out.
    pub(super) fn launch(&mut self) {
        let (runtime, core) = (self.runtime, self.core());
        if runtime.is_launched() {
            return;
        }
        let (before, outer) = (runtime.startup.replace(Startup::Launched), self.outer_state());
        Machines::observer().inspect(|observer| observer.machine_launching(self));
        if outer.is_some() && before == Startup::Promised {
            core.take_waiting();
        }
        let starts_by_itself = match outer {
            Some(outer) => super::read_state(outer.id(), |outer, state| outer.core().is_active(state)),
            None => before == Startup::Undecided && runtime.settings.borrow().autostart,
        };
        let is_told = runtime.network.has_pending_states();
        core.set_suspended(false);
        if (starts_by_itself || is_told || core.accepts_requests()) && !self.is_startable() {
            core.take_waiting();
            runtime.loads.cancel();
            return runtime.network.cancel();
        }
        if starts_by_itself && !core.accepts_requests() {
            core.expect_start();
        }
        self.follow_if_synchronized();
        self.link_outer_board();
        runtime.has_pending.set(true);
    }

    /// Makes the machine take a request that has come ahead of the start that `autostart` promises.
    #[inline]
    pub(super) fn promise_autostart(&self) {
        let runtime = self.runtime;
        if runtime.startup.get() == Startup::Undecided
            && runtime.settings.borrow().autostart
            && self.outer_state().is_none()
        {
            runtime.startup.set(Startup::Promised);
            self.core().expect_start();
        }
    }

    pub(super) fn autostart_changed(&self) {
        if self.runtime.startup.get() == Startup::Promised && !self.runtime.settings.borrow().autostart {
            self.runtime.startup.set(Startup::Undecided);
            self.core().take_waiting();
        }
    }

    pub(super) fn overrule_autostart(&self) {
        self.runtime.startup.set(self.runtime.startup.get().max(Startup::Overruled));
    }

    pub(super) fn start(&mut self) {
        let (runtime, is_promised) = (self.runtime, self.runtime.startup.get() == Startup::Promised);
        self.overrule_autostart();
        if !is_promised && runtime.presence.get() != Presence::Dying && (!runtime.is_launched() || self.is_startable())
        {
            self.submit(StateId::ROOT, Request::Start);
        }
    }

    pub(crate) fn stop(&mut self) {
        if self.runtime.is_launched() {
            self.submit(StateId::ROOT, Request::Stop);
        } else {
            self.overrule_autostart();
            self.core().take_waiting();
            self.runtime.loads.cancel();
        }
    }

    /// Does what had to wait for the machine to be idle. A load or a sync takes the place of a first start.
    pub(super) fn apply_pending(&mut self) {
        let (runtime, core) = (self.runtime, self.core());
        if !core.is_suspended() {
            self.apply_pending_load();
            self.apply_pending_states();
        }
        let is_held = runtime.is_outdated() || runtime.loads.is_pending();
        core.set_holding(is_held);
        if core.is_expecting_start() && !core.is_suspended() && !is_held {
            core.start_expected(self);
        }
    }

    /// Whether the chart and the agent are fit to run. If not, says all that is wrong in one error.
    pub(super) fn is_startable(&self) -> bool {
        let (runtime, scan) = (self.runtime, self.scan());
        let stops = |finding: &&Finding| {
            finding.severity == Severity::Error || finding.severity == Severity::Dangling && !runtime.has_run()
        };
        let mut lines: Vec<_> =
            scan.compiled.findings.iter().filter(stops).map(|finding| scan.describe(runtime.node, finding)).collect();
        if !runtime.agent.is_certain() {
            lines.extend(wrong_agent_errors(&scan.compiled, runtime.agent().as_ref()));
        }
        if !lines.is_empty() && runtime.presence.get() != Presence::Freed {
            report::error(runtime.id(), format!("the machine can't start. {}", lines.join("\n")));
        }
        lines.is_empty() && runtime.presence.get() != Presence::Freed
    }

    /// The state that holds this machine, if it is nested.
    pub(super) fn outer_state(&self) -> Option<NodeId> {
        self.runtime
            .node
            .parent()
            .filter(|parent| self.runtime.presence.get() != Presence::Freed && parent.is::<State>())
    }

    /// The node is being freed. Nothing is called from here on.
    pub(super) fn retire(&self) {
        let runtime = self.runtime;
        self.release_board();
        runtime.presence.set(Presence::Freed);
        runtime.agent.forget();
        self.update_rate();
        runtime.physics_slot.leave();
        runtime.process_slot.leave();
        self.core().set_suspended(true);
        self.chart.handlers.iter().for_each(|handler| handler.forget_hooks());
        self.spare_input_relay();
        runtime.scoped.end_all();
    }
}
