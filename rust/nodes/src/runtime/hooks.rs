//! Answering the interpreter: scripts' hooks, Rust states and signals.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::{Dialect, Event, ExprId, Failed, Fault, Host, StateId, TransitionId};

use super::{Core, Hook, Parts, Payload, Runtime, Slot};
use crate::ffi::call;
use crate::report;
use crate::rust::{Instance, Stage};

/// A machine, as the interpreter's host.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub(crate) runtime: &'a Rc<Runtime>,
    pub(crate) parts: &'a Parts,
}

impl Site<'_> {
    #[inline]
    fn slot(&self, state: StateId) -> &Slot {
        &self.parts.slots[state.index()]
    }

    /// Calls a hook of the state's script, if it has that one.
    #[inline]
    pub(crate) fn script<const N: usize>(
        &self,
        state: StateId,
        hook: Hook,
        arguments: [&Variant; N],
    ) -> Option<Variant> {
        let slot = self.slot(state);
        let node = slot.node.filter(|_| slot.script_hooks.get().has(hook))?;
        call::script(node, self.runtime.world.hooks.name(hook), arguments)
    }

    /// Calls a hook of the state's Rust type, if it has that one.
    #[inline]
    pub(crate) fn rust<R>(&self, state: StateId, hook: Hook, call: impl FnOnce(&dyn Instance) -> R) -> Option<R> {
        let slot = self.slot(state);
        let instance = slot.rust.get().filter(|_| slot.rust_hooks.get().has(hook))?;
        self.contain(state, || call(&**instance))
    }

    /// Runs users' Rust code, if there is an agent for it, and keeps a panic from going any further.
    #[inline]
    pub(crate) fn contain<R>(&self, state: StateId, code: impl FnOnce() -> R) -> Option<R> {
        if !self.runtime.agent_is_sure.get() && self.lacks_agent() {
            return None;
        }
        catch_unwind(AssertUnwindSafe(code)).map_err(|_| self.report_panic(state)).ok()
    }

    #[cold]
    fn lacks_agent(&self) -> bool {
        self.runtime.agent().is_none()
    }

    #[cold]
    fn report_panic(&self, state: StateId) {
        let label = self.parts.compiled().label(state);
        report::error(
            self.runtime.id,
            format!("Rust code of \"{label}\" panicked, as printed above. The machine carries on."),
        );
    }

    /// Notes that a Rust state has only the default for a hook, so that it is not called or woken for it again.
    #[cold]
    pub(crate) fn forget_rust_hook(&self, state: StateId, hook: Hook) {
        let hooks = &self.slot(state).rust_hooks;
        hooks.set(hooks.get().with(hook, false));
        self.runtime.touched.set(true);
    }

    #[inline]
    pub(crate) fn stage(&self, state: StateId, hook: Hook, stage: Stage) {
        self.rust(state, hook, |instance| instance.stage(*self, state, stage));
        self.script(state, hook, []);
    }

    #[inline]
    pub(crate) fn emit<const N: usize>(&self, object: InstanceId, arguments: [&Variant; N]) {
        self.runtime.world.emitter.emit(object, arguments);
    }

    fn data_of<'a>(&'a self, data: &'a Option<Payload>) -> &'a Variant {
        data.as_ref().map_or(&self.runtime.world.nil, |data| &data.value)
    }

    pub(super) fn process(&self, state: StateId, delta: f64) {
        self.rust(state, Hook::Update, |instance| instance.update(*self, state, delta));
        if self.slot(state).script_hooks.get().has(Hook::Update) {
            self.script_frame(state, Hook::Update, delta);
        }
    }

    /// Out of line, which keeps the loop over a crowd of Rust states short.
    #[inline(never)]
    fn script_frame(&self, state: StateId, hook: Hook, delta: f64) {
        self.script(state, hook, [&delta.to_variant()]);
    }

    fn consents(&self, state: StateId, hook: Hook) -> bool {
        let rust_consents = |instance: &dyn Instance| instance.consents(*self, state, hook);
        let consents = (!self.slot(state).rust_hooks.get().has(hook)
            || self.rust(state, hook, rust_consents) == Some(true))
            && self.script(state, hook, []).is_none_or(|answer| answer.booleanize());
        if !consents {
            // If this held back an automatic transition, nothing will say when the state changes its mind.
            self.runtime.polls.set(true);
        }
        consents
    }

    #[cold]
    fn each_nested(&self, state: StateId, action: impl Fn(&Rc<Runtime>)) {
        let machines = self.parts.scan.state_node(state).into_iter().flat_map(|found| found.machines());
        machines.filter_map(|&machine| Runtime::of(machine)).for_each(|nested| action(&nested));
    }
}

impl Host<Payload> for Site<'_> {
    #[inline]
    fn approaching(&mut self, state: StateId) {
        call::prefetch::<3>(self.slot(state).address.get());
    }

    fn starting(&mut self, _: &Core) {
        self.runtime.prepare_board();
        self.set_up();
    }

    #[inline]
    fn enter(&mut self, _: &Core, state: StateId) {
        self.runtime.touched.set(true);
        self.stage(state, Hook::Enter, Stage::Enter);
        let slot = self.slot(state);
        if let Some(node) = slot.node {
            self.emit(node, [&self.runtime.world.signals.entered]);
            if slot.has_machines && !self.runtime.is_loading.get() {
                self.each_nested(state, Runtime::start);
            }
        }
    }

    #[inline]
    fn exit(&mut self, _: &Core, state: StateId) {
        self.runtime.touched.set(true);
        let slot = self.slot(state);
        if slot.has_machines {
            self.each_nested(state, Runtime::stop);
        }
        self.stage(state, Hook::Exit, Stage::Exit);
        if let Some(node) = slot.node {
            self.emit(node, [&self.runtime.world.signals.exited]);
        }
        self.runtime.scoped.end(state);
    }

    #[inline(always)]
    fn update(&mut self, _: &Core, state: StateId, delta: f64) {
        let slot = &self.parts.slots[state.index()];
        self.rust(state, Hook::PhysicsUpdate, |instance| instance.physics_update(*self, state, delta));
        if slot.script_hooks.get().has(Hook::PhysicsUpdate) {
            self.script_frame(state, Hook::PhysicsUpdate, delta);
        }
    }

    #[inline]
    fn handle_event(&mut self, _: &Core, state: StateId, event: &Event<Payload>) -> bool {
        self.slot(state).hooks().has(Hook::HandleEvent) && self.ask_about(state, event)
    }

    #[inline]
    fn has_gates(&self) -> bool {
        self.parts.hooks.get().has(Hook::CanEnter) || self.parts.hooks.get().has(Hook::CanExit)
    }

    fn can_enter(&mut self, _: &Core, state: StateId) -> bool {
        self.consents(state, Hook::CanEnter)
    }

    fn can_exit(&mut self, _: &Core, state: StateId) -> bool {
        self.consents(state, Hook::CanExit)
    }

    #[inline]
    fn guard(&mut self, _: &Core, transition: TransitionId) -> bool {
        self.coded_guard(transition)
    }

    #[inline]
    fn reviewing(&mut self) {
        if self.runtime.polls.take() {
            self.runtime.warm_up_for_guards();
        }
        self.runtime.touched.set(true);
    }

    #[inline]
    fn polls(&self) -> bool {
        self.runtime.polls.get()
    }

    fn take(&mut self, core: &Core, transition: TransitionId) {
        let source = core.chart()[transition].source;
        if let Some(code) = &self.parts.compiled().transitions[transition.index()].code {
            self.contain(source, || code.act(*self, source));
        }
        if let Some(found) = self.parts.scan.transition_node(transition) {
            self.emit(found.id(), [&self.runtime.world.signals.taken, self.data_of(&core.data())]);
        }
    }

    #[inline]
    fn changed(&mut self, _: &Core, from: StateId, to: StateId) {
        let compiled = self.parts.compiled();
        self.emit(
            self.runtime.id,
            [&self.runtime.world.signals.state_changed, compiled.label_variant(from), compiled.label_variant(to)],
        );
    }

    fn finished(&mut self, _: &Core) {
        self.emit(self.runtime.id, [&self.runtime.world.signals.finished]);
        self.runtime.finish_outer_state();
    }

    fn unhandled(&mut self, _: &Core, event: &Event<Payload>) {
        let world = &self.runtime.world;
        self.emit(
            self.runtime.id,
            [&world.signals.event_unhandled, &world.events.variant(&event.name), self.data_of(&event.data)],
        );
    }

    fn condition(&mut self, _: &Core, expression: ExprId) -> Result<bool, Failed> {
        self.holds(expression)
    }

    fn evaluate(&mut self, _: &Core, expression: ExprId) -> Result<Option<Payload>, Failed> {
        self.value(expression).map(Payload::of)
    }

    fn declare(&mut self, _: &Core, key: &str, value: Option<ExprId>) -> Result<(), Failed> {
        let (board, key) = (self.runtime.board().ok_or(Failed)?, self.runtime.world.events.name(key));
        if board.has(&key) {
            return Ok(());
        }
        let value = value.map_or(Ok(Variant::nil()), |value| self.value(value));
        board.set(&key, value.as_ref().unwrap_or(&self.runtime.world.nil), 0.0);
        value.map(drop)
    }

    fn assign(&mut self, core: &Core, key: &str, value: ExprId) -> Result<(), Failed> {
        let (board, name) = (self.runtime.board().ok_or(Failed)?, self.runtime.world.events.name(key));
        if core.chart().dialect() == Dialect::Scxml && !board.has(&name) && !board.has_lost(&name) {
            return Err(self.report_once(
                value,
                &format!("it is assigned to \"{key}\", which is not declared. Add a <data> for it."),
            ));
        }
        board.set(&name, &self.value(value)?, 0.0);
        Ok(())
    }

    fn call(&mut self, _: &Core, action: &str, data: Option<Payload>) {
        let world = &self.runtime.world;
        self.emit(
            self.runtime.id,
            [&world.signals.action_requested, &world.events.variant(action), self.data_of(&data)],
        );
    }

    fn log(&mut self, _: &Core, label: &str, value: Option<ExprId>) {
        let parts: Vec<_> = [label.to_owned()]
            .into_iter()
            .chain(value.map(|value| self.text(value)))
            .filter(|part| !part.is_empty())
            .collect();
        if !parts.is_empty() {
            godot_print!("{}", parts.join(": "));
        }
    }

    fn deliver(&mut self, _: &Core, group: &str, event: Event<Payload>) {
        self.runtime.deliver_to_group(group, &event);
    }

    fn wake(&mut self, _: &Core, token: u64) {
        self.runtime.scoped.wake(token);
    }

    fn alarm(&mut self, _: &Core) {
        self.runtime.existing_board().filter(|board| board.is_owned_by(self.runtime)).inspect(|board| board.expire());
    }

    fn fault(&mut self, _: &Core, fault: Fault) {
        report::error(self.runtime.id, fault);
    }
}

impl Site<'_> {
    fn ask_about(&self, state: StateId, event: &Event<Payload>) -> bool {
        self.rust(state, Hook::HandleEvent, |instance| instance.handle_event(*self, state, &event.name)) == Some(true)
            || self.slot(state).script_hooks.get().has(Hook::HandleEvent) && {
                let name = self.runtime.world.events.variant(&event.name);
                let answer = self.script(state, Hook::HandleEvent, [&name, self.data_of(&event.data)]);
                // A handler that awaits has returned a coroutine, not an answer.
                answer.is_some_and(|answer| answer.get_type() != VariantType::OBJECT && answer.booleanize())
            }
    }
}
