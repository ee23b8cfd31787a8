//! What a [ranked choice](super::ranking) has learned from the host so far.
//!
//! Each question is asked once in a choice. A machine that is restored in the middle of one makes the choice over, with
//! the answers that it had. The serde forms here are part of the save format, from version 3 on.

use serde::{Deserialize, Serialize};

use super::Machine;
use crate::{StateId, Time, TransitionId};

/// Something to find out about a transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Topic {
    Guard,
    /// Whether its latch lets it go.
    Latch,
    Priority,
    Weight,
    Delay,
    Gates,
    /// Whether a draw chose it. In a preview, the chance that one would.
    Draw,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Findings {
    /// In order. Each has a number, which is 1 for a plain yes, or else rules its transition out.
    known: Vec<((TransitionId, Topic), Option<f64>)>,
    /// The state that is being asked, once the transitions with priorities have been.
    pub(super) turn: Option<StateId>,
}

/// A number from the host or from a save, if it can be used. Infinity stands for the largest.
pub(super) fn usable(number: Option<f64>) -> Option<f64> {
    number.filter(|&number| number >= 0.0).map(|number| number.abs().min(f64::MAX))
}

impl Findings {
    pub(super) fn clear(&mut self) {
        self.known.clear();
        self.turn = None;
    }

    pub(super) fn get(&self, id: TransitionId, topic: Topic) -> Option<Option<f64>> {
        self.place(id, topic).ok().map(|index| self.known[index].1)
    }

    pub(super) fn set(&mut self, id: TransitionId, topic: Topic, value: Option<f64>) {
        match self.place(id, topic) {
            Ok(index) => self.known[index].1 = value,
            Err(index) => self.known.insert(index, ((id, topic), value)),
        }
    }

    pub(super) fn renumbered(
        &self,
        state: &mut impl FnMut(StateId) -> Option<StateId>,
        transition: &mut impl FnMut(TransitionId) -> Option<TransitionId>,
    ) -> Self {
        let known =
            self.known.iter().filter_map(|&((id, topic), value)| Some(((transition(id)?, topic), usable(value))));
        let mut known: Vec<_> = known.collect();
        known.sort_by_key(|&(key, _)| key);
        Self { known, turn: self.turn.and_then(state) }
    }

    fn place(&self, id: TransitionId, topic: Topic) -> Result<usize, usize> {
        self.known.binary_search_by_key(&(id, topic), |&(key, _)| key)
    }
}

impl<D> Machine<D> {
    /// What the latest choice found, if it asked.
    pub(super) fn found(&self, id: TransitionId, topic: Topic) -> Option<Option<f64>> {
        self.past.findings.borrow().get(id, topic)
    }

    /// What the choice under way has found, or else what `ask` finds now.
    pub(super) fn find(&self, id: TransitionId, topic: Topic, ask: impl FnOnce() -> Option<f64>) -> Option<f64> {
        self.found(id, topic).unwrap_or_else(|| {
            let value = usable(ask());
            self.past.findings.borrow_mut().set(id, topic, value);
            value
        })
    }

    /// How long a transition that has just been chosen for an event waits before it fires.
    pub(super) fn chosen_delay(&self, id: TransitionId) -> Time {
        match self.chart[id].extras().delay_expression {
            Some(_) => self.found(id, Topic::Delay).flatten().and_then(Time::from_seconds).unwrap_or_default(),
            None => self.delay_of(id),
        }
    }
}
