//! Numbers of a shared chart's transitions that one machine has changed for itself.

use std::cell::LazyCell;

use super::Machine;
use crate::{Time, TransitionId};

/// A number of a transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Amount {
    /// Its delay, in seconds.
    Delay,
    /// Its cooldown, in seconds.
    Cooldown,
    /// Its weight in a draw.
    Weight,
}

impl<D> Machine<D> {
    /// Changes a number of a transition for this machine, at a cost that does not depend on the chart's size. A delay
    /// or a cooldown that is running keeps its end. The change is in no snapshot, and [`migrate`](Self::migrate) drops it.
    ///
    /// False, and nothing changes, unless the chart's number and the new one are both above 0. Whether a transition has
    /// such a number at all is part of the chart.
    pub fn set_amount(&self, id: TransitionId, amount: Amount, value: f64) -> bool {
        let transition = &self.chart[id];
        let fits = match amount {
            Amount::Delay => transition.delay.min(Time::from_seconds(value).unwrap_or_default()) > Time::ZERO,
            Amount::Cooldown => transition.extras().cooldown > 0.0 && value > 0.0,
            Amount::Weight => transition.extras().weight > 0.0 && value > 0.0,
        };
        self.clock.amounts.borrow_mut().extend(fits.then_some(((id, amount), value)));
        fits
    }

    /// Goes back to the chart's own numbers.
    pub fn reset_amounts(&self) {
        LazyCell::get(&self.clock).inspect(|clock| clock.amounts.borrow_mut().clear());
    }

    /// A transition's plain delay: the chart's, or the one that [`set_amount`](Self::set_amount) has given it.
    pub fn delay_of(&self, id: TransitionId) -> Time {
        self.changed_amount(id, Amount::Delay).and_then(Time::from_seconds).unwrap_or(self.chart[id].delay)
    }

    pub(super) fn changed_amount(&self, id: TransitionId, amount: Amount) -> Option<f64> {
        LazyCell::get(&self.clock)?.amounts.borrow().get(&(id, amount)).copied()
    }
}
