//! Evaluating a chart's expressions, Callables and closures for one machine.

use std::cell::RefCell;

use godot::prelude::*;
use state_machine_core::{ExprId, Failed, Place, Problem, Role, StateId, TransitionId, likely_name};

use super::Site;
use crate::expression::Scope;
use crate::ffi::variant;
use crate::report;
use crate::save::plain;
use crate::scan::{Builtin, Formula, Severity};

/// Something whose failure is reported only once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    Expression(ExprId),
    Callable(TransitionId),
}

/// What one expression's names stand for.
pub(super) struct Names<'a> {
    site: Site<'a>,
    formula: &'a Formula,
    state: StateId,
    is_automatic: bool,
    /// Each name that was read, with its value, for an explanation.
    readings: Option<&'a RefCell<Vec<String>>>,
}

impl Names<'_> {
    /// Notes that the guard depends on something that can change without notice.
    #[inline]
    fn poll(&self) {
        if self.is_automatic {
            self.site.runtime.polls.set(true);
        }
    }

    #[inline]
    fn read(&self, slot: usize, name: &StringName) -> Result<Variant, String> {
        let (runtime, core) = (self.site.runtime, &self.site.parts.core);
        match self.formula.builtins[slot] {
            Some(Builtin::EventData) => return Ok(core.data().map(|data| data.value).unwrap_or_default()),
            Some(Builtin::EventName) => {
                return Ok(core.event_name().map(|name| name.as_str().to_variant()).unwrap_or_default());
            }
            Some(Builtin::TimeInState) => {
                self.poll();
                return Ok(core.time_in(self.state).seconds().to_variant());
            }
            None => {}
        }
        let board = runtime.board();
        if let Some(value) = board.as_ref().and_then(|board| board.get(name)) {
            if plain::is_collection(&value) || value.get_type() == VariantType::OBJECT {
                self.poll();
            }
            return Ok(value);
        }
        if let Some(value) = runtime.agent_variant().and_then(|agent| variant::member(&agent, name)) {
            self.poll();
            return Ok(value);
        }
        match board {
            Some(board) if board.has_lost(name) => Ok(Variant::nil()),
            board => Err(unknown_name(
                name,
                board.map(|board| board.visible_keys()).unwrap_or_default(),
                runtime.agent().as_ref(),
            )),
        }
    }
}

#[cold]
pub(super) fn unknown_name(name: &StringName, keys: Vec<StringName>, agent: Option<&Gd<Node>>) -> String {
    let known: Vec<_> = keys.iter().map(ToString::to_string).chain(agent.into_iter().flat_map(members)).collect();
    let known = known.iter().map(String::as_str).chain(["event_data", "time_in_state"]);
    let advice = likely_name(&name.to_string(), known)
        .map_or("Add it to initial_values.".into(), |likely| format!("Did you mean \"{likely}\"?"));
    format!("\"{name}\" is neither on the blackboard nor a member of the agent. {advice}")
}

/// The names of an agent's properties. Those that its script declares are known in the editor too.
pub(super) fn members(agent: &Gd<Node>) -> Vec<String> {
    let declared = agent.get_script().map(|script| script.get_script_property_list()).unwrap_or_default();
    let properties = agent.get_property_list();
    declared
        .iter_shared()
        .chain(properties.iter_shared())
        .filter_map(|property| property.get("name"))
        .map(|name| name.to_string())
        .collect()
}

impl Scope for Names<'_> {
    #[inline]
    fn value(&self, slot: usize, name: &StringName) -> Result<Variant, String> {
        let value = self.read(slot, name)?;
        if let Some(readings) = self.readings {
            readings.borrow_mut().push(format!("{name} = {}", godot::global::var_to_str(&plain::shown(&value))));
        }
        Ok(value)
    }

    fn is_in(&self, slot: usize) -> bool {
        let state = self.formula.states[slot];
        let is_active = self.site.parts.core.is_active(state);
        if let Some(readings) = self.readings {
            readings.borrow_mut().push(format!("In(\"{}\") = {is_active}", self.site.parts.compiled().label(state)));
        }
        is_active
    }

    fn agent(&self) -> Option<Gd<Object>> {
        self.site.runtime.agent().map(Gd::upcast)
    }
}

impl<'a> Site<'a> {
    #[inline]
    fn names(&self, id: ExprId, readings: Option<&'a RefCell<Vec<String>>>) -> Option<Names<'a>> {
        let compiled = self.parts.compiled();
        let (expression, formula) = (&compiled.chart[id], compiled.formulas[id.index()].as_ref()?);
        let is_automatic = matches!(expression.place, Place::Transition(transition)
            if compiled.chart[transition].is_automatic() && compiled.chart[transition].guard == Some(id));
        let names = Names { site: *self, formula, state: expression.state, is_automatic, readings };
        if !formula.program.is_plain() {
            names.poll();
        }
        Some(names)
    }

    #[inline]
    pub(super) fn holds(&self, id: ExprId) -> Result<bool, Failed> {
        let names = self.names(id, None).ok_or(Failed)?;
        names.formula.program.holds(&names).map_err(|cause| self.report_once(id, &cause))
    }

    /// As [`holds`](Self::holds), listing what it read, and reporting nothing.
    pub(super) fn examine(&self, id: ExprId, readings: &'a RefCell<Vec<String>>) -> Result<bool, String> {
        let names = self.names(id, Some(readings)).ok_or("it does not compile")?;
        names.formula.program.holds(&names)
    }

    pub(super) fn value(&self, id: ExprId) -> Result<Variant, Failed> {
        let names = self.names(id, None).ok_or(Failed)?;
        names.formula.program.evaluate(&names).map_err(|cause| self.report_once(id, &cause))
    }

    /// An expression's value for a log, or failing that, its source.
    pub(super) fn text(&self, id: ExprId) -> String {
        let value = self.names(id, None).and_then(|names| names.formula.program.evaluate(&names).ok());
        value.map_or_else(|| self.parts.compiled().chart[id].source.text.clone(), |value| value.to_string())
    }

    fn is_news(&self, guard: Guard) -> bool {
        let mut reported = self.parts.reported.borrow_mut();
        let is_news = !reported.contains(&guard);
        reported.extend(is_news.then_some(guard));
        is_news
    }

    #[cold]
    pub(super) fn report_once(&self, id: ExprId, cause: &str) -> Failed {
        let compiled = self.parts.compiled();
        let expression = &compiled.chart[id];
        if let (true, Some(node)) = (self.is_news(Guard::Expression(id)), self.runtime.node()) {
            let text = &expression.source.text;
            let message = match expression.role {
                Role::Condition => format!("the guard `{text}` failed, and counts as false: {cause}"),
                _ => format!("the expression `{text}` failed: {cause}"),
            };
            let finding = compiled
                .finding(Problem { place: expression.place, line: expression.source.line, message }, Severity::Error);
            self.runtime.report(node, &self.parts.scan, [&finding]);
        }
        Failed
    }

    /// Whether a transition's Callable or closure allows it.
    #[inline]
    pub(super) fn coded_guard(&self, id: TransitionId) -> bool {
        let transition = &self.parts.compiled().chart[id];
        let code = self.parts.compiled().transitions[id.index()].code.as_ref().filter(|code| code.has_guard());
        let callable = self.parts.scan.transition_node(id).and_then(|found| Some((found.id(), found.guard()?)));
        if transition.is_automatic() && (code.is_some() || callable.is_some()) {
            self.runtime.polls.set(true);
        }
        code.is_none_or(|code| self.contain(transition.source, || code.holds(*self, transition.source)) == Some(true))
            && callable.is_none_or(|(node, callable)| self.call_guard(id, node, callable))
    }

    fn call_guard(&self, id: TransitionId, node: InstanceId, callable: &Callable) -> bool {
        let call = self.runtime.world.events.name("call");
        let answer = Some(callable)
            .filter(|callable| callable.is_valid())
            .map(|callable| variant::call(&mut callable.to_variant(), &call, &[]));
        let cause = match answer {
            Some(Ok(answer)) => return answer.booleanize(),
            Some(Err(_)) => "can't be called with no arguments. Bind them",
            None => "is not valid: its object was freed or lacks the method. Give it another",
        };
        if self.is_news(Guard::Callable(id)) {
            report::error(node, format!("its guard Callable {cause}. It counts as false."));
        }
        false
    }
}
