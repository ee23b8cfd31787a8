//! Evaluating a chart's expressions, Callables and closures for one machine.

use std::cell::RefCell;

use godot::prelude::*;
use state_machine_core::{ExprId, Failed, Problem, Role, StateId, TransitionId};

use super::MachineHost;
use crate::behavior::contain;
use crate::board::plain;
use crate::chart::{Builtin, Compiled, Formula, Severity, UNCOPIED_GUARD, unknown_name};
use crate::engine::{report, variant};
use crate::expression::Scope;

/// Something whose failure is reported only once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    Expression(ExprId),
    Callable(TransitionId),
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
    #[inline]
    fn read(&self, slot: usize, name: &StringName) -> Result<Variant, String> {
        let (runtime, core) = (self.host.runtime, self.host.core());
        if let Some(builtin) = self.formula.builtins[slot] {
            return Ok(match builtin {
                Builtin::EventData => self.host.event_data(),
                Builtin::EventName => core.event_name().map(|name| name.as_str().to_variant()).unwrap_or_default(),
                Builtin::TimeInState => core.time_in(core.chart()[self.id].state).seconds().to_variant(),
            });
        }
        let board = runtime.board();
        let value = board.as_ref().and_then(|board| board.get(name));
        match value.or_else(|| variant::member(&runtime.agent()?.to_variant(), name)) {
            Some(value) => Ok(value),
            None if board.as_ref().is_some_and(|board| board.has_lost(name)) => Ok(Variant::nil()),
            // Finding the likely name is slow, and a polled guard would do that on every tick.
            None if self.readings.is_none() && self.host.is_reported(Guard::Expression(self.id)) => Err(String::new()),
            None => {
                Err(unknown_name(name, board.map(|it| it.visible_keys()).unwrap_or_default(), runtime.agent().as_ref()))
            }
        }
    }

    #[inline]
    fn note(&self, reading: impl FnOnce() -> Reading) {
        self.readings.inspect(|readings| readings.borrow_mut().push(reading()));
    }
}

impl Scope for Names<'_> {
    #[inline]
    fn value(&self, slot: usize, name: &StringName) -> Result<Variant, String> {
        self.read(slot, name).inspect(|value| self.note(|| Reading::Value(name.clone(), value.clone())))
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
}

impl<'a> MachineHost<'a> {
    #[inline]
    fn names(&self, id: ExprId, readings: Option<&'a RefCell<Vec<Reading>>>) -> Option<Names<'a>> {
        Some(Names { host: *self, id, formula: self.compiled().formulas[id.index()].as_ref()?, readings })
    }

    #[inline]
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

    /// An expression's value for a log, or failing that, its source.
    pub(super) fn text(&self, id: ExprId) -> String {
        let value = self.names(id, None).and_then(|names| names.formula.program.evaluate(&names).ok());
        value.map_or_else(|| self.core().chart()[id].source.text.clone(), |value| value.to_string())
    }

    fn is_reported(&self, guard: Guard) -> bool {
        self.chart.reported.borrow().contains(&guard)
    }

    /// True the first time for each guard, while there is a node to name.
    fn should_report(&self, guard: Guard) -> bool {
        let is_new = !self.is_reported(guard);
        self.chart.reported.borrow_mut().extend(is_new.then_some(guard));
        is_new && self.runtime.node().is_some()
    }

    #[cold]
    pub(super) fn report_once(&self, id: ExprId, cause: &str) -> Failed {
        if self.should_report(Guard::Expression(id)) {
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

    /// Whether a transition's Callable or closure allows it.
    #[inline]
    pub(super) fn coded_guard(&self, id: TransitionId) -> bool {
        let source = self.core().chart()[id].source;
        let code = self.compiled().transitions[id.index()].code.as_ref().filter(|code| code.has_guard());
        let callable = self.scan().transition_node(id).and_then(|found| Some((found.id(), found.guard()?)));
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
        if self.should_report(Guard::Callable(id)) {
            report::error(node, message);
        }
        false
    }
}
