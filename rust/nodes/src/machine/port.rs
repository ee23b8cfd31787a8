//! The machine, as its states' code reaches it.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Mutex;

use godot::prelude::*;
use smol_str::SmolStr;
use state_machine_core::{Request, StateId, limits};

use super::guards::Failure;
use super::{MachineHost, Reaction};
use crate::behavior::{
    AnyCore, Ask, Blackboard, Core, Data, EnginePort, Hook, Message, Move, Port, RustType, ScriptHooks, StateName,
};
use crate::engine::main_thread::lock;
use crate::engine::report;

impl EnginePort for MachineHost<'_> {
    #[inline]
    fn core(&self) -> &Core {
        &self.chart.core
    }

    fn machine_id(&self) -> InstanceId {
        self.runtime.id()
    }

    #[inline]
    fn has_agent(&self) -> bool {
        self.runtime.has_agent()
    }

    #[inline]
    fn script_hooks(&self) -> &ScriptHooks {
        &self.runtime.shared.scripts
    }

    #[inline]
    fn note_updating(&self, node: InstanceId, state: StateId) {
        self.runtime.shared.note_updating(node, self.runtime, state);
    }

    fn should_report_hook(&self, state: StateId, hook: Hook) -> bool {
        self.should_report(Failure::Hook(state, hook))
    }
}

impl Port for MachineHost<'_> {
    fn any_core(&self) -> AnyCore<'_> {
        AnyCore::Engine(&self.chart.core)
    }

    fn machine_node(&self) -> Option<InstanceId> {
        Some(self.runtime.id())
    }

    fn node_of(&self, state: StateId) -> Option<InstanceId> {
        self.handler(state).node()
    }

    fn agent_id(&self) -> Option<InstanceId> {
        self.runtime.agent_id()
    }

    fn test_agent(&self) -> Option<&dyn Any> {
        None
    }

    fn blackboard(&self) -> Blackboard {
        self.runtime.blackboard()
    }

    fn is_in(&self, from: StateId, name: &str) -> bool {
        self.is_in_state(from, StateName::Text(name))
    }

    fn is_in_type(&self, from: StateId, rust: RustType) -> bool {
        MachineHost::is_in_type(self, from, rust)
    }

    fn with_value(&self, from: StateId, rust: RustType, access: &mut dyn FnMut(&mut dyn Any)) {
        self.runtime.enter(|host| MachineHost::with_value(host, from, rust, access));
    }

    fn go(&self, from: StateId, how: Move, name: StateName, data: Option<Data>) {
        let data = data.map(Data::into_payload);
        self.runtime.enter(|host| match how {
            Move::Travel(travel) => host.travel(from, travel, name, data),
            Move::Force => host.force(from, name, data),
        });
    }

    fn ask(&self, from: StateId, ask: Ask) {
        let request = ask.into_request(self.core().chart(), from, Data::into_payload);
        self.runtime.enter(|host| host.submit(from, request));
    }

    fn post_event(&self, event: Message) {
        self.runtime.enter(|host| host.submit(StateId::ROOT, Request::Send(event.into_event())));
    }

    fn send_later(&self, owner: StateId, seconds: f64, event: Message) {
        if let Some(delay) = self.runtime.span("wait_in_state", seconds) {
            self.runtime.enter(|host| host.schedule(owner, delay, event.into_event().into()));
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

    fn hold_other_machines(&self, code: &mut dyn FnMut()) {
        let _held = self.runtime.shared.calls.hold();
        code();
    }

    fn report(&self, message: String) {
        report::error(self.runtime.id(), message);
    }

    fn report_type_once(&self, message: String) {
        static REPORTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
        let is_new = |reported: &mut BTreeSet<_>| reported.len() < limits::PROBLEMS && reported.insert(message.clone());
        if is_new(&mut lock(&REPORTED)) {
            self.report(message);
        }
    }
}
