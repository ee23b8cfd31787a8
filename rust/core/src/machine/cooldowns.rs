//! Transitions that have fired, and may not again for a while.

use std::cell::LazyCell;

use super::cursor::Call;
use super::findings::usable;
use super::{Amount, Machine};
use crate::{Host, Time, TransitionId};

impl<D> Machine<D> {
    /// How long it is until a transition's cooldown ends, or zero if none is running.
    pub fn cooldown_left(&self, id: TransitionId) -> Time {
        let Some(clock) = LazyCell::get(&self.clock) else { return Time::ZERO };
        clock.cooldowns.borrow().get(&id).map_or(Time::ZERO, |&end| end - self.now())
    }

    pub(super) fn is_cooling(&self, id: TransitionId) -> bool {
        self.cooldown_left(id) > Time::ZERO
    }

    pub(super) fn start_cooldown(&self, host: &mut impl Host<D>, id: TransitionId) {
        let extras = self.chart[id].extras();
        self.cursor.call.set(Call::None);
        let plain = self.changed_amount(id, Amount::Cooldown).unwrap_or(extras.cooldown);
        let seconds = extras.cooldown_expression.map_or(Some(plain), |it| usable(host.number(self, it).ok()));
        if let Some(span) = seconds.and_then(Time::from_seconds).filter(|&span| span > Time::ZERO) {
            self.has_supplement.set(true);
            let (first_end, end) = (&self.clock.first_cooldown_end, self.now() + span);
            let replaced = self.clock.cooldowns.borrow_mut().insert(id, end);
            if replaced.is_some() {
                return self.note_cooldowns();
            }
            first_end.set(first_end.get().min(end));
            self.update_next_due();
        }
    }

    pub(super) fn set_cooldowns(&self, ends: &[(TransitionId, Time)]) {
        self.clock.cooldowns.replace(ends.iter().copied().collect());
        self.note_cooldowns();
    }

    fn note_cooldowns(&self) {
        self.clock.first_cooldown_end.set(self.clock.cooldowns.borrow().values().copied().min().unwrap_or(Time::NEVER));
        self.update_next_due();
    }
}

impl<D: Clone> Machine<D> {
    /// Has whatever waited for the cooldowns that are over looked at again.
    pub(super) fn end_cooldowns(&self) {
        self.clock.cooldowns.borrow_mut().retain(|_, &mut end| end > self.now());
        self.note_cooldowns();
        self.stalled.set(false);
        self.unsettle();
        self.unsettle_buffered();
    }
}
