//! Answering the interpreter: states' hooks, signals and a chart's actions.

use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::{Dialect, Event, ExprId, Failed, Fault, Host, StateId, TransitionId};

use super::Runtime;
use super::registry::Signals;
use super::runtime::RunningChart;
use crate::behavior::{Core, Handler, Hook, Part, Payload, contain};
use crate::chart::{Compiled, Scan};
use crate::engine::call::prefetch;
use crate::engine::report;

/// A machine that is being visited, and the interpreter's host.
#[derive(Clone, Copy)]
pub(crate) struct MachineHost<'a> {
    pub(crate) runtime: &'a Rc<Runtime>,
    pub(super) chart: &'a RunningChart,
}

impl<'a> MachineHost<'a> {
    #[inline]
    pub(crate) fn core(&self) -> &'a Core {
        &self.chart.core
    }

    #[inline]
    pub(crate) fn scan(&self) -> &'a Scan {
        &self.chart.scan
    }

    #[inline]
    pub(crate) fn compiled(&self) -> &'a Rc<Compiled> {
        &self.chart.scan.compiled
    }

    #[inline]
    pub(super) fn handler(&self, state: StateId) -> &'a Handler {
        &self.chart.handlers[state.index()]
    }

    /// Whether there are machines under a state's node.
    #[inline]
    pub(super) fn holds_machines(&self, state: StateId) -> bool {
        self.chart.has_nested && !self.scan().machines_under(state).is_empty()
    }

    #[inline]
    pub(super) fn signals(&self) -> &'a Signals {
        &self.runtime.shared.signals
    }

    /// Emits one of the machine's signals, which the first of `arguments` names.
    #[inline]
    pub(super) fn emit<const N: usize>(&self, arguments: [&Variant; N]) {
        self.runtime.shared.emitter.emit(self.runtime.id(), arguments);
    }

    #[inline]
    fn emit_on_state(&self, state: StateId, signal: &Variant) {
        if let Some(node) = self.handler(state).node().filter(|_| Part::Signal.begin(self.core())) {
            self.runtime.shared.emitter.emit(node, [signal]);
        }
    }

    fn emit_named(&self, signal: &Variant, name: &str, data: Option<&Payload>) {
        let shared = &self.runtime.shared;
        self.emit([signal, &shared.events.variant(name), data.map_or(&shared.nil, |data| &data.value)]);
    }
}

impl Host<Payload> for MachineHost<'_> {
    #[inline]
    fn approaching(&mut self, state: StateId) {
        prefetch::<3>(self.handler(state).address());
    }

    fn starting(&mut self, core: &Core) {
        if Part::Script.begin(core) {
            self.link_outer_board();
            self.prepare_board();
            self.set_up();
        } else if let Some(board) = self.own_board() {
            board.fill_unknown_presets();
        }
    }

    #[inline]
    fn enter(&mut self, _: &Core, state: StateId) {
        self.play_animation(state);
        self.handler(state).notify(self, Hook::Enter);
        self.emit_on_state(state, &self.signals().entered);
        // A load gives nested machines their saved states instead.
        if self.holds_machines(state) && !self.runtime.loads.is_under_way() {
            self.each_nested(state, Part::Start, |nested| nested.start());
        }
    }

    #[inline]
    fn exit(&mut self, _: &Core, state: StateId) {
        self.each_nested(state, Part::Stop, |nested| nested.stop());
        self.handler(state).notify(self, Hook::Exit);
        self.emit_on_state(state, &self.signals().exited);
        self.runtime.scoped.end(state);
    }

    #[inline(always)]
    fn update(&mut self, _: &Core, state: StateId, delta: f64) {
        self.handler(state).update(self, Hook::PhysicsUpdate, delta);
        if self.chart.has_nested {
            self.tick_followers(state, delta);
        }
    }

    #[inline]
    fn has_handler(&self, state: StateId) -> bool {
        self.handler(state).hooks().has(Hook::HandleEvent) || self.has_followers(state)
    }

    #[inline]
    fn handle_event(&mut self, _: &Core, state: StateId, event: &Event<Payload>) -> bool {
        let handler = self.handler(state);
        self.holds_machines(state) && self.offer_to_followers(state, event)
            || handler.hooks().has(Hook::HandleEvent) && handler.handle_event(self, &self.runtime.shared.events, event)
    }

    #[inline]
    fn has_gates(&self) -> bool {
        self.chart.hooks.get().has_gate()
    }

    fn can_enter(&mut self, _: &Core, state: StateId) -> bool {
        self.handler(state).consents(self, Hook::CanEnter)
    }

    fn can_exit(&mut self, _: &Core, state: StateId) -> bool {
        self.handler(state).consents(self, Hook::CanExit)
    }

    #[inline]
    fn guard(&mut self, _: &Core, transition: TransitionId) -> bool {
        self.coded_guard(transition) && !self.repeats_press(transition)
    }

    #[inline]
    fn polls(&self) -> bool {
        self.runtime.clock.was_polling() || self.has_guard_to_check()
    }

    fn take(&mut self, core: &Core, transition: TransitionId) {
        self.note_firing(transition);
        let (source, shared) = (core.chart()[transition].source, &self.runtime.shared);
        let code = self.compiled().transitions[transition.index()].code.as_ref();
        if let Some(code) = code.filter(|_| Part::Rust.begin(core)) {
            contain(self, source, || code.act(self, source));
        }
        if let Some(found) = self.scan().transition_node(transition).filter(|_| Part::Signal.begin(core)) {
            let data = core.data();
            shared.emitter.emit(found.id(), [&shared.signals.taken, data.as_ref().map_or(&shared.nil, |it| &it.value)]);
        }
    }

    #[inline]
    fn changed(&mut self, _: &Core, from: StateId, to: StateId) {
        self.emit([
            &self.signals().state_changed,
            self.compiled().label_variant(from),
            self.compiled().label_variant(to),
        ]);
    }

    fn finished(&mut self, core: &Core) {
        if Part::Signal.begin(core) {
            self.emit([&self.signals().finished]);
        }
        self.finish_outer_state();
    }

    fn unhandled(&mut self, _: &Core, event: &Event<Payload>) {
        if !self.is_offered(event) {
            self.emit_named(&self.signals().event_unhandled, &event.name, event.data.as_ref());
        }
    }

    fn condition(&mut self, _: &Core, expression: ExprId) -> Result<bool, Failed> {
        self.holds(expression)
    }

    fn number(&mut self, _: &Core, expression: ExprId) -> Result<f64, Failed> {
        self.amount(expression)
    }

    fn evaluate(&mut self, _: &Core, expression: ExprId) -> Result<Option<Payload>, Failed> {
        self.value(expression).map(Payload::of)
    }

    fn declare(&mut self, _: &Core, key: &str, value: Option<ExprId>) -> Result<(), Failed> {
        let (board, key) = (self.runtime.board().ok_or(Failed)?, self.runtime.shared.events.name(key));
        if board.has(&key) {
            return Ok(());
        }
        let value = value.map_or(Ok(Variant::nil()), |value| self.value(value));
        board.set(&key, value.as_ref().unwrap_or(&self.runtime.shared.nil), 0.0);
        value.map(drop)
    }

    fn assign(&mut self, core: &Core, key: &str, value: ExprId) -> Result<(), Failed> {
        let (board, name) = (self.runtime.board().ok_or(Failed)?, self.runtime.shared.events.name(key));
        if core.chart().dialect() == Dialect::Scxml && !board.has(&name) && !board.has_lost(&name) {
            let cause = format!("it is assigned to \"{key}\", which is not declared. Add a <data> for it.");
            return Err(self.report_once(value, &cause));
        }
        board.set(&name, &self.value(value)?, 0.0);
        Ok(())
    }

    fn call(&mut self, _: &Core, action: &str, data: Option<Payload>) {
        self.emit_named(&self.signals().action_requested, action, data.as_ref());
    }

    fn log(&mut self, _: &Core, label: &str, value: Option<ExprId>) {
        let parts = [label.to_owned()].into_iter().chain(value.map(|value| self.text(value)));
        let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
        if !parts.is_empty() {
            godot_print!("{}", parts.join(": "));
        }
    }

    fn deliver(&mut self, _: &Core, group: &str, event: Event<Payload>) {
        self.runtime.deliver_to_group(group, &event);
    }

    fn wake(&mut self, _: &Core, token: u64) {
        self.runtime.scoped.wake(token, &[]);
    }

    fn alarm(&mut self, _: &Core) {
        self.own_board().inspect(|board| board.expire());
    }

    fn fault(&mut self, _: &Core, fault: Fault) {
        report::error(self.runtime.id(), fault);
    }
}
