//! Guards and values written as text.
//!
//! Godot's `Expression` evaluates both sides of `and`, can't be re-entered, and knows no ECMAScript. So the text is
//! parsed by the core, numbers and truth values are worked out here, and the engine is asked about everything else.

mod compile;
mod ecmascript;
mod evaluate;
mod native;
mod value;

use godot::builtin::{StringName, Variant};
use godot::classes::Object;
use godot::obj::Gd;
use state_machine_core::Dialect;

use crate::engine::variant;

/// What an expression's names stand for while it is evaluated.
pub(crate) trait Scope {
    /// The value of `name`, which is at `slot` in [`Program::names`].
    fn value(&self, slot: usize, name: &StringName) -> Result<Variant, String>;
    /// Whether the state at `slot` in [`Program::states`] is active.
    fn is_in(&self, slot: usize) -> bool;
    /// The agent, unless it has been freed. It is asked for at each use, since any call may free it.
    fn agent(&self) -> Option<Gd<Object>>;
}

/// An expression that is ready to run. Running it changes nothing in it, so it can be shared and re-entered.
pub(crate) struct Program {
    root: compile::Node,
    uses: compile::Uses,
    dialect: Dialect,
}

impl Program {
    /// The error gives the cause and the fix, but neither the text nor its place.
    pub(crate) fn compile(text: &str, dialect: Dialect) -> Result<Self, String> {
        let (root, uses) = compile::compile(state_machine_core::expression::parse(text, dialect)?, dialect)?;
        Ok(Self { root, uses, dialect })
    }

    /// The names that the scope must supply, each once.
    pub(crate) fn names(&self) -> &[StringName] {
        &self.uses.names
    }

    /// The arguments of `In`, each once.
    pub(crate) fn states(&self) -> &[String] {
        &self.uses.states
    }

    /// The methods that the agent must have, each once.
    pub(crate) fn calls(&self) -> &[StringName] {
        &self.uses.calls
    }

    /// Whether the result can change only when one of its names is set or one of its states is entered or left.
    pub(crate) fn is_plain(&self) -> bool {
        !self.uses.reaches_further
    }

    /// Whether it asks `Input` itself.
    pub(crate) fn reads_input(&self) -> bool {
        self.uses.reads_input
    }

    pub(crate) fn evaluate(&self, scope: &impl Scope) -> Result<Variant, String> {
        evaluate::Run { program: self, scope }.value(&self.root).map(value::Value::into_variant)
    }

    /// Whether the result counts as true in the expression's dialect.
    pub(crate) fn holds(&self, scope: &impl Scope) -> Result<bool, String> {
        evaluate::Run { program: self, scope }.holds(&self.root)
    }
}
