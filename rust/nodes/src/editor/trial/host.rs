//! Answering the interpreter from a trial's table of values.

use godot::prelude::*;
use state_machine_core::{Event, ExprId, Failed, Fault, Host};

use super::Trial;
use super::inputs::{Input, Rewritten};
use crate::behavior::{Core, Payload};
use crate::chart::Builtin;
use crate::engine::scalar::Scalar;
use crate::expression::{Aside, Scope};

/// What one expression's names stand for. No object is among them, so it can't reach a script.
struct Names<'a> {
    trial: &'a Trial,
    id: ExprId,
    expression: &'a Rewritten,
}

impl Names<'_> {
    fn read(&self, slot: usize) -> Variant {
        let core = &self.trial.core;
        match &self.expression.inputs[slot] {
            Input::Value(key) => self.trial.values.borrow().get(key).cloned().unwrap_or_default(),
            Input::Constant(value) => value.clone(),
            Input::Builtin(Builtin::EventData) => core.data().map(|data| data.value).unwrap_or_default(),
            Input::Builtin(Builtin::EventName) => {
                core.event_name().map(|it| it.as_str().to_variant()).unwrap_or_default()
            }
            Input::Builtin(Builtin::TimeInState) => core.time_in(core.chart()[self.id].state).seconds().to_variant(),
        }
    }
}

impl Scope for Names<'_> {
    fn value(&self, slot: usize, _: &StringName, aside: &Aside) -> Option<Scalar> {
        aside.put_copy(&self.read(slot))
    }

    fn is_in(&self, slot: usize) -> bool {
        self.trial.core.is_active(self.expression.states[slot])
    }

    fn agent(&self) -> Option<Gd<Object>> {
        None
    }

    fn receiver(&self, _: &StringName) -> Option<Variant> {
        None
    }

    fn random(&self) -> u64 {
        self.trial.core.random()
    }
}

impl Trial {
    fn names(&self, id: ExprId) -> Option<Names<'_>> {
        Some(Names { trial: self, id, expression: self.inputs.expression(id)? })
    }

    pub(super) fn named_values(&self, id: ExprId) -> Vec<(String, Variant)> {
        let Some(names) = self.names(id) else { return Vec::new() };
        let reading = |(slot, name): (usize, &StringName)| match &names.expression.inputs[slot] {
            Input::Constant(_) => None,
            Input::Value(key) => Some((key.clone(), names.read(slot))),
            Input::Builtin(_) => Some((name.to_string(), names.read(slot))),
        };
        names.expression.program.names().iter().enumerate().filter_map(reading).collect()
    }

    fn run<T>(&self, id: ExprId, work: impl FnOnce(&Names) -> Result<T, String>) -> Result<T, Failed> {
        let names = self.names(id).ok_or_else(|| "it does not compile".to_owned());
        names.and_then(|names| work(&names)).map_err(|cause| {
            if self.failed.borrow_mut().insert(id) {
                self.note("problem", format!("`{}` failed: {cause}", self.core.chart()[id].source.text));
            }
            Failed
        })
    }

    fn value(&self, id: ExprId) -> Result<Variant, Failed> {
        self.run(id, |names| names.expression.program.evaluate(names))
    }
}

impl Host<Payload> for &Trial {
    fn starting(&mut self, core: &Core) {
        core.seed(if self.seed == 0 { godot::global::randi() } else { self.seed } as u64);
    }

    fn condition(&mut self, _: &Core, id: ExprId) -> Result<bool, Failed> {
        self.run(id, |names| names.expression.program.holds(names))
    }

    fn evaluate(&mut self, _: &Core, id: ExprId) -> Result<Option<Payload>, Failed> {
        self.value(id).map(Payload::of)
    }

    fn number(&mut self, _: &Core, id: ExprId) -> Result<f64, Failed> {
        self.run(id, |names| {
            let value = names.expression.program.evaluate(names)?;
            let is_number = matches!(value.get_type(), VariantType::INT | VariantType::FLOAT);
            let number = value.try_to_relaxed().ok().filter(|&number: &f64| is_number && number >= 0.0);
            number.ok_or_else(|| format!("it gave {value}. Make it give a number, 0 or more."))
        })
    }

    fn declare(&mut self, core: &Core, key: &str, value: Option<ExprId>) -> Result<(), Failed> {
        if self.values.borrow().contains_key(key) {
            return Ok(());
        }
        self.values.borrow_mut().insert(key.into(), Variant::nil());
        value.map_or(Ok(()), |value| self.assign(core, key, value))
    }

    fn assign(&mut self, core: &Core, key: &str, value: ExprId) -> Result<(), Failed> {
        let value = self.value(value)?;
        self.values.borrow_mut().insert(key.into(), value);
        core.reconsider();
        Ok(())
    }

    fn call(&mut self, _: &Core, action: &str, _: Option<Payload>) {
        self.note("note", format!("The action \"{action}\" is requested"));
    }

    fn deliver(&mut self, _: &Core, group: &str, event: Event<Payload>) {
        self.note("note", format!("\"{}\" is sent to the group \"{group}\"", event.name));
    }

    fn fault(&mut self, _: &Core, fault: Fault) {
        self.note("problem", crate::editor::sentence(&fault.to_string()));
    }
}
