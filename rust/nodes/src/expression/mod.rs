//! Guards and values written as text.
//!
//! Godot's `Expression` evaluates both sides of `and`, can't be re-entered, and knows no ECMAScript. So the text is
//! parsed by the core, numbers and truth values are worked out here, and the engine is asked about everything else.

mod aside;
mod compile;
mod ecmascript;
mod evaluate;
mod globals;
mod native;
mod random;
mod value;
mod variables;

pub(crate) use aside::Aside;
pub(crate) use compile::{Bound, is_engine_function};
pub(crate) use globals::{global, is_global, members_lacking};
use godot::builtin::{StringName, Variant};
use godot::classes::Object;
use godot::obj::Gd;
pub(crate) use random::fraction;
use state_machine_core::Dialect;
pub(crate) use value::Value;
pub(crate) use variables::Variables;

use crate::engine::scalar::Scalar;
use crate::engine::variant;

/// What an expression's names stand for while it is evaluated.
pub(crate) trait Scope {
    /// The value of `name`, which is at `slot` in [`Program::names`].
    fn value(&self, slot: usize, name: &StringName, aside: &Aside) -> Option<Scalar>;
    /// Whether the state at `slot` in [`Program::states`] is active.
    fn is_in(&self, slot: usize) -> bool;
    /// The agent, unless it has been freed. It is asked for at each use, since any call may free it.
    fn agent(&self) -> Option<Gd<Object>>;
    /// What has a method that the agent lacks, if anything does.
    fn receiver(&self, method: &StringName) -> Option<Variant>;
    /// The next number of the machine's generator.
    fn random(&self) -> u64;
}

/// An expression that is ready to run. Running it changes nothing in it, so it can be shared and re-entered.
pub(crate) struct Program {
    root: compile::Node,
    uses: compile::Uses,
    dialect: Dialect,
}

impl Program {
    /// The error gives the cause and the fix, but neither the text nor its place.
    pub(crate) fn compile(text: &str, dialect: Dialect, variables: &Variables) -> Result<Self, String> {
        let (root, uses) = compile::compile(state_machine_core::expression::parse(text, dialect)?, dialect, variables)?;
        Ok(Self { root, uses, dialect })
    }

    /// Whether the name at `slot` was written as a part of `_event`, which no variable can hide.
    pub(crate) fn is_event_part(&self, slot: usize) -> bool {
        self.uses.event_parts.contains(&slot)
    }

    /// The names that the scope must supply, each once.
    pub(crate) fn names(&self) -> &[StringName] {
        &self.uses.names
    }

    /// The arguments of `In`, each once.
    pub(crate) fn states(&self) -> &[String] {
        &self.uses.states
    }

    /// The methods that it calls by their names alone, each once.
    pub(crate) fn calls(&self) -> &[StringName] {
        &self.uses.calls
    }

    /// Whether the result can change only when one of its names is set or one of its states is entered or left.
    pub(crate) fn is_plain(&self) -> bool {
        !self.uses.reaches_further
    }

    /// Each use of a member of a name, as in `Node.PROCESS_MODE_INHERIT`, with that name's slot.
    pub(crate) fn members(&self) -> &[(usize, StringName)] {
        &self.uses.members
    }

    /// What the name at `slot` is compared with, if the expression does nothing else with it.
    pub(crate) fn bounds_of(&self, slot: usize) -> Option<Vec<Bound>> {
        let bounds = self.uses.comparisons.iter().filter(|&&(name, bound)| name == slot && bound != Bound::Name(slot));
        let bounds: Vec<_> = bounds.map(|&(_, bound)| bound).collect();
        (bounds.len() == self.uses.reads.iter().filter(|&&read| read == slot).count()).then_some(bounds)
    }

    /// Whether it draws random numbers.
    pub(crate) fn draws(&self) -> bool {
        self.uses.draws
    }

    /// Whether it asks `Input` itself.
    pub(crate) fn reads_input(&self) -> bool {
        self.uses.reads_input
    }

    pub(crate) fn evaluate(&self, scope: &impl Scope) -> Result<Variant, String> {
        evaluate::Run::new(self, scope).variant(&self.root)
    }

    /// Whether the result counts as true in the expression's dialect.
    #[inline(always)]
    pub(crate) fn holds(&self, scope: &impl Scope) -> Result<bool, String> {
        evaluate::Run::new(self, scope).holds(&self.root)
    }
}
