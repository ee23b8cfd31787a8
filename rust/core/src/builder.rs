//! Writing a [`Definition`] in code.

use crate::{Definition, Expr, Kind, Mode, StateDef, TransitionDef};

impl Definition {
    /// A chart with these top-level states, which starts in the first.
    pub fn new(states: impl IntoIterator<Item = StateDef>) -> Self {
        Self { root: StateDef::default().children(states), ..Self::default() }
    }

    /// Adds a transition that applies in any state.
    pub fn transition(mut self, transition: TransitionDef) -> Self {
        self.root.transitions.push(transition);
        self
    }
}

impl StateDef {
    /// A state with nothing in it.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Sets what it does with its children.
    pub fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// Adds states inside it.
    pub fn children(mut self, children: impl IntoIterator<Item = StateDef>) -> Self {
        self.children.extend(children);
        self
    }

    /// Starts in this descendant rather than in the first child.
    pub fn initial(mut self, state: impl Into<String>) -> Self {
        self.initial.push(state.into());
        self
    }

    /// Holds this event while active.
    pub fn defer(mut self, event: impl Into<String>) -> Self {
        self.deferred.push(event.into());
        self
    }

    /// Adds a transition out of it.
    pub fn transition(mut self, transition: TransitionDef) -> Self {
        self.transitions.push(transition);
        self
    }

    /// Goes to `target` on `event`.
    pub fn on(self, event: impl Into<String>, target: impl Into<String>) -> Self {
        self.transition(TransitionDef::to(target).on(event))
    }

    /// Goes to `target` after being active for `seconds`.
    pub fn after(self, seconds: f64, target: impl Into<String>) -> Self {
        self.transition(TransitionDef::to(target).after(seconds))
    }
}

impl TransitionDef {
    /// An automatic transition to `target`.
    pub fn to(target: impl Into<String>) -> Self {
        Self { targets: vec![target.into()], ..Self::default() }
    }

    /// Makes it wait for `event`.
    pub fn on(mut self, event: impl Into<String>) -> Self {
        self.events.push(event.into());
        self
    }

    /// Guards it with text that the host evaluates.
    pub fn when(self, guard: impl Into<String>) -> Self {
        Self { guard: Some(Expr { text: guard.into(), line: 0 }), ..self }
    }

    /// Delays it.
    pub fn after(self, seconds: f64) -> Self {
        Self { delay: seconds, ..self }
    }

    /// Makes it exit its source, and enter an active target again.
    pub fn reenter(self) -> Self {
        Self { mode: Mode::Reenter, ..self }
    }
}
