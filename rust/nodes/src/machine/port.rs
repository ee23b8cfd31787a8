//! The machine, as its states' code reaches it.

use godot::prelude::*;
use smol_str::SmolStr;
use state_machine_core::{Event, Request, StateId};

use super::guards::Failure;
use super::{MachineHost, Reaction};
use crate::behavior::{Core, Hook, Move, Payload, Port, ScriptHooks, StateName};
use crate::board::Blackboard;

impl Port for MachineHost<'_> {
    #[inline]
    fn core(&self) -> &Core {
        &self.chart.core
    }

    fn machine_id(&self) -> InstanceId {
        self.runtime.id()
    }

    fn agent_id(&self) -> Option<InstanceId> {
        self.runtime.agent_id()
    }

    #[inline]
    fn has_agent(&self) -> bool {
        self.runtime.agent.is_certain() || self.runtime.agent().is_some()
    }

    fn blackboard(&self) -> Blackboard {
        self.runtime.blackboard()
    }

    #[inline]
    fn script_hooks(&self) -> &ScriptHooks {
        &self.runtime.shared.scripts
    }

    #[inline]
    fn note_updating(&self, node: InstanceId, state: StateId) {
        self.runtime.shared.note_updating(node, self.runtime, state);
    }

    fn is_in(&self, from: StateId, name: StateName) -> bool {
        self.is_in_state(from, name)
    }

    fn go(&self, from: StateId, how: Move, name: StateName, data: Option<Payload>) {
        self.runtime.enter(|host| match how {
            Move::Travel(travel) => host.travel(from, travel, name, data),
            Move::Force => host.force(from, name, data),
        });
    }

    fn submit(&self, from: StateId, request: Request<Payload>) {
        self.runtime.enter(|host| MachineHost::submit(host, from, request));
    }

    fn send_later(&self, owner: StateId, seconds: f64, event: Event<Payload>) {
        if let Some(delay) = self.runtime.span("wait_in_state", seconds) {
            self.runtime.enter(|host| host.schedule(owner, delay, event.into()));
        }
    }

    fn listen(&self, state: StateId, signal: Signal, event: SmolStr) {
        MachineHost::listen(self, "listen_in_state", state, signal, Reaction::Send(event));
    }

    fn finish_on(&self, state: StateId, signal: Signal) {
        MachineHost::listen(self, "finish_state_on", state, signal, Reaction::Finish);
    }

    fn random(&self) -> u64 {
        self.seed();
        self.chart.core.random()
    }

    fn forget_rust_hook(&self, state: StateId, hook: Hook) {
        self.runtime.defer(|host| host.handler(state).forget_rust_hook(hook));
    }

    fn should_report_hook(&self, state: StateId, hook: Hook) -> bool {
        self.should_report(Failure::Hook(state, hook))
    }

    fn hold_other_machines(&self, code: &mut dyn FnMut()) {
        let _held = self.runtime.shared.calls.hold();
        code();
    }
}
