//! Settings of transitions and states that go beside a [`Definition`](crate::Definition).

use std::collections::BTreeMap;

use crate::{Expr, StateId, TransitionId};

/// What [`Chart::compile_with`](crate::Chart::compile_with) adds to a definition, by the ids that the chart will have.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Extras {
    /// The machine's own transitions are numbered first, then each state's, in the order of the states.
    pub transitions: BTreeMap<TransitionId, TransitionExtras>,
    /// States are numbered in document order, with the machine itself as 0.
    pub states: BTreeMap<StateId, StateExtras>,
}

/// How a transition is chosen among others. `E` is how it refers to an expression.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TransitionExtras<E = Expr> {
    /// False: it is as if it were not there.
    pub enabled: bool,
    /// True: no state's gates are asked.
    pub force: bool,
    /// Of the transitions that could fire, the highest wins. Above 0, it is also ahead of handlers and deferral.
    pub priority: f64,
    /// Seconds after it fires in which it cannot fire again.
    pub cooldown: f64,
    /// Above 0, its share in a draw among the weighted transitions of its source and priority.
    pub weight: f64,
    /// Gives the delay, when that starts.
    pub delay_expression: Option<E>,
    /// Gives the cooldown, when the transition fires.
    pub cooldown_expression: Option<E>,
    /// Gives the priority, at each choice.
    pub priority_expression: Option<E>,
    /// Gives the weight, at each choice. 0 rules the transition out.
    pub weight_expression: Option<E>,
}

/// What a chart carries about a state, mostly for its host.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StateExtras {
    /// The animation to play on entry, or empty.
    pub animation: String,
    /// Whether the end of that animation finishes the state.
    pub finish_with_animation: bool,
    /// On the machine itself: the chart follows XState where that differs from the native dialect.
    ///
    /// An event matches by its whole name unless a transition ends in `.*`. A state hears no event that one of its
    /// regions has taken. A transition inside a parallel state leaves that state active. A finished state raises
    /// `xstate.done.state.<path>`. An automatic transition that changes nothing is the last until the next event.
    pub follows_xstate: bool,
}

impl<E> TransitionExtras<E> {
    pub(crate) const NONE: Self = Self {
        enabled: true,
        force: false,
        priority: 0.0,
        cooldown: 0.0,
        weight: 0.0,
        delay_expression: None,
        cooldown_expression: None,
        priority_expression: None,
        weight_expression: None,
    };

    pub(crate) fn has_cooldown(&self) -> bool {
        self.cooldown > 0.0 || self.cooldown_expression.is_some()
    }

    pub(crate) fn has_weight(&self) -> bool {
        self.weight > 0.0 || self.weight_expression.is_some()
    }

    /// The most that its priority can be.
    pub(crate) fn highest_priority(&self) -> f64 {
        if self.priority_expression.is_some() { f64::INFINITY } else { self.priority }
    }

    pub(crate) fn expressions(&self) -> impl Iterator<Item = &E> {
        [&self.delay_expression, &self.cooldown_expression, &self.priority_expression, &self.weight_expression]
            .into_iter()
            .flatten()
    }
}

impl<E> Default for TransitionExtras<E> {
    fn default() -> Self {
        Self::NONE
    }
}
