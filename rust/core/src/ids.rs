//! Indices into a chart.

use serde::{Deserialize, Serialize};

/// A state's place in its chart, counted in document order with the machine itself as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StateId(pub u16);

/// A transition's place in its chart: the machine's come first, then each state's, in the order of the states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TransitionId(pub u32);

/// An expression's place in its chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExprId(pub u32);

impl StateId {
    /// The machine itself, which contains every state.
    pub const ROOT: Self = Self(0);

    /// For tables with a row per state.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl TransitionId {
    /// For tables with a row per transition.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl ExprId {
    /// For tables with a row per expression.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
