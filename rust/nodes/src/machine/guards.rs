//! Evaluating a chart's expressions, Callables and closures for one machine.

use std::cell::RefCell;

use godot::prelude::*;
use state_machine_core::{ExprId, Failed, Place, Problem, Role, StateId, TransitionId};

use super::MachineHost;
use crate::behavior::{Hook, contain};
use crate::board::plain;
use crate::chart::{Builtin, Compiled, Formula, Severity, UNCOPIED_GUARD, unknown_name};
use crate::engine::scalar::Scalar;
use crate::engine::{report, variant};
use crate::expression::{Aside, Scope, Value, global};

/// Something whose failure is reported only once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Failure {
    Expression(ExprId),
    Callable(TransitionId),
    Animation(StateId),
    Hook(StateId, Hook),
}

/// Something that a guard has read.
pub(crate) enum Reading {
    Value(StringName, Variant),
    In(StateId, bool),
}

impl Reading {
    pub(super) fn text(&self, compiled: &Compiled) -> String {
        match self {
            Self::Value(name, value) => format!("{name} = {}", godot::global::var_to_str(&plain::shown(value))),
            Self::In(state, is_active) => format!("In(\"{}\") = {is_active}", compiled.label(*state)),
        }
    }
}

/// What one expression's names stand for.
struct Names<'a> {
    host: MachineHost<'a>,
    id: ExprId,
    formula: &'a Formula,
    /// Where to list what is read, for an explanation.
    readings: Option<&'a RefCell<Vec<Reading>>>,
}

impl Names<'_> {
    #[inline(always)]
    fn read(&self, slot: usize, name: &StringName, aside: &Aside) -> Option<Scalar> {
        let (runtime, core) = (self.host.runtime, self.host.core());
        match self.formula.builtins[slot] {
            Some(Builtin::TimeInState) => {
                return Some(Scalar::float(core.time_in(core.chart()[self.id].state).seconds()));
            }
            Some(builtin) => return aside.put(Ok(self.read_event(builtin))),
            None => {}
        }
        if let Some(link) = runtime.board_link()
            && let Some(result) = link.board.inspect(
                name,
                #[inline(always)]
                |value| aside.put_copy(value),
            )
        {
            return result;
        }
        match runtime.with_agent_member(
            name,
            #[inline(always)]
            |value| aside.put_copy(value),
        ) {
            Some(result) => result,
            None => aside.put(self.read_further(name).map(Value::new)),
        }
    }

    #[inline(never)]
    fn read_event(&self, part: Builtin) -> Value {
        match part {
            Builtin::EventName => self.host.core().event_name().map_or(Value::Null, |name| Value::text(&name)),
            _ => Value::new(self.host.event_data()),
        }
    }

    #[inline(never)]
    fn read_further(&self, name: &StringName) -> Result<Variant, String> {
        let runtime = self.host.runtime;
        if runtime.board_link().is_some_and(|link| link.board.has_lost(name)) {
            return Ok(Variant::nil());
        }
        match self.states().find_map(|state| variant::member(&state.to_variant(), name)).or_else(|| global(name)) {
            Some(value) => Ok(value),
            // Finding the likely name is slow, and a polled guard would do that on every tick.
            None if self.readings.is_none() && self.host.is_reported(Failure::Expression(self.id)) => {
                Err(String::new())
            }
            None => {
                let keys = runtime.board().map(|board| board.visible_keys()).unwrap_or_default();
                Err(unknown_name(name, keys, runtime.agent().as_ref()))
            }
        }
    }

    #[cold]
    fn note_value(&self, name: &StringName, result: Option<Scalar>, aside: &Aside) -> Option<Scalar> {
        let note = |value: &Value| self.note(|| Reading::Value(name.clone(), value.clone().into_variant()));
        aside.put(aside.take(result).inspect(note))
    }

    /// The nodes of the expression's state, of those around it and of the machine, nearest first.
    fn states(&self) -> impl Iterator<Item = Gd<Node>> {
        let parts = self.host.scan().nodes_around(self.host.core().chart()[self.id].state);
        parts.map(|part| part.node).chain([self.host.runtime.node]).filter_map(|node| node.get())
    }

    #[inline]
    fn note(&self, reading: impl FnOnce() -> Reading) {
        self.readings.inspect(|readings| readings.borrow_mut().push(reading()));
    }
}

impl Scope for Names<'_> {
    #[inline(always)]
    fn value(&self, slot: usize, name: &StringName, aside: &Aside) -> Option<Scalar> {
        let result = self.read(slot, name, aside);
        if self.readings.is_some() { self.note_value(name, result, aside) } else { result }
    }

    fn is_in(&self, slot: usize) -> bool {
        let state = self.formula.states[slot];
        let is_active = self.host.core().is_active(state);
        self.note(|| Reading::In(state, is_active));
        is_active
    }

    fn agent(&self) -> Option<Gd<Object>> {
        self.host.runtime.agent().map(Gd::upcast)
    }

    fn receiver(&self, method: &StringName) -> Option<Variant> {
        self.states().find(|state| state.has_method(method)).map(|state| state.to_variant())
    }

    fn random(&self) -> u64 {
        self.host.core().random()
    }
}

impl<'a> MachineHost<'a> {
    #[inline]
    fn names(&self, id: ExprId, readings: Option<&'a RefCell<Vec<Reading>>>) -> Option<Names<'a>> {
        Some(Names { host: *self, id, formula: self.compiled().formulas[id.index()].as_ref()?, readings })
    }

    #[inline(always)]
    pub(super) fn holds(&self, id: ExprId) -> Result<bool, Failed> {
        let names = self.names(id, None).ok_or(Failed)?;
        names.formula.program.holds(&names).map_err(|cause| self.report_once(id, &cause))
    }

    /// As [`holds`](Self::holds), but it reports nothing, and can list what it reads.
    pub(super) fn examine(&self, id: ExprId, readings: Option<&'a RefCell<Vec<Reading>>>) -> Result<bool, String> {
        let names = self.names(id, readings).ok_or("it does not compile")?;
        names.formula.program.holds(&names)
    }

    pub(super) fn value(&self, id: ExprId) -> Result<Variant, Failed> {
        let names = self.names(id, None).ok_or(Failed)?;
        names.formula.program.evaluate(&names).map_err(|cause| self.report_once(id, &cause))
    }

    /// The value of a delay, a cooldown, a priority or a weight.
    pub(super) fn amount(&self, id: ExprId) -> Result<f64, Failed> {
        let value = self.value(id)?;
        let is_number = matches!(value.get_type(), VariantType::INT | VariantType::FLOAT);
        value.try_to_relaxed().ok().filter(|&number: &f64| is_number && number >= 0.0).ok_or_else(|| {
            let shown = godot::global::var_to_str(&plain::shown(&value));
            self.report_once(id, &format!("it gave {shown}. Make it give a number, 0 or more."))
        })
    }

    /// An expression's value for a log, or failing that, its source.
    pub(super) fn text(&self, id: ExprId) -> String {
        let value = self.names(id, None).and_then(|names| names.formula.program.evaluate(&names).ok());
        value.map_or_else(|| self.core().chart()[id].source.text.clone(), |value| value.to_string())
    }

    fn is_reported(&self, failure: Failure) -> bool {
        self.chart.reported.borrow().contains(&failure)
    }

    /// True the first time for each failure, while there is a node to name.
    pub(super) fn should_report(&self, failure: Failure) -> bool {
        let is_new = !self.is_reported(failure);
        self.chart.reported.borrow_mut().extend(is_new.then_some(failure));
        is_new && self.runtime.node().is_some()
    }

    #[cold]
    pub(super) fn report_once(&self, id: ExprId, cause: &str) -> Failed {
        if self.should_report(Failure::Expression(id)) {
            let expression = &self.core().chart()[id];
            let text = &expression.source.text;
            let message = match expression.role {
                Role::Condition => format!("the guard `{text}` failed, and counts as false: {cause}"),
                _ => format!("the expression `{text}` failed: {cause}"),
            };
            let problem = Problem { place: expression.place, line: expression.source.line, message };
            self.scan().report(self.runtime.node, &self.compiled().finding(problem, Severity::Error));
        }
        Failed
    }

    #[cold]
    pub(super) fn report_state_once(&self, failure: Failure, state: StateId, message: String) {
        if self.should_report(failure) {
            let problem = Problem { place: Place::State(state), line: self.core().chart()[state].line, message };
            self.scan().report(self.runtime.node, &self.compiled().finding(problem, Severity::Error));
        }
    }

    /// Whether a transition's Callable or closure allows it.
    #[inline]
    pub(super) fn coded_guard(&self, id: TransitionId) -> bool {
        let source = self.core().chart()[id].source;
        let code = self.compiled().transitions[id.index()].code.as_ref().filter(|code| code.has_guard());
        let callable = self.scan().guard_callable(id);
        code.is_none_or(|code| contain(self, source, || code.holds(self, source)) == Some(true))
            && callable.is_none_or(|(node, callable)| self.call_guard(id, node, callable))
    }

    fn call_guard(&self, id: TransitionId, node: InstanceId, callable: &Callable) -> bool {
        let call = self.runtime.shared.events.name("call");
        let message = match callable.is_valid().then(|| variant::call(&mut callable.to_variant(), &call, &[])) {
            Some(Ok(answer)) => return answer.booleanize(),
            Some(Err(_)) => "its guard Callable can't be called with no arguments. Bind them. It counts as false.",
            None if callable.is_null() => UNCOPIED_GUARD,
            None => {
                "its guard Callable is not valid: its object was freed or lacks the method. Give it another. \
                 It counts as false."
            }
        };
        if self.should_report(Failure::Callable(id)) {
            report::error(node, message);
        }
        false
    }
}
