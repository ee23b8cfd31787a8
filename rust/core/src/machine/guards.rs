//! Whether one transition may fire: its guards, its delay and the gates in its way.

use super::Machine;
use super::cursor::Call;
use super::plan::Plan;
use super::unfinished::Check;
use crate::{Dialect, Failed, Host, Mode, TransitionId};

impl<D: Clone> Machine<D> {
    /// Whether a transition's guards hold. Those before `from` are known to.
    #[inline(always)]
    pub(super) fn holds(&self, host: &mut impl Host<D>, id: TransitionId, from: Check) -> bool {
        let transition = &self.chart[id];
        let written = match transition.guard.filter(|_| from == Check::Condition) {
            Some(guard) => {
                self.cursor.mark(Call::Condition, id.0);
                host.condition(self, guard).unwrap_or_else(|failed| self.fail_guard(id, failed))
            }
            None => true,
        };
        if !written || transition.broken {
            return false;
        }
        self.cursor.mark(Call::Guard, id.0);
        !matches!(from, Check::Condition | Check::Guard) || host.guard(self, id)
    }

    /// A guard that fails is false.
    #[cold]
    fn fail_guard(&self, id: TransitionId, failed: Failed) -> bool {
        // The error event has automatic guards evaluated again, so one of those reports only once per visit.
        if self.chart.dialect() == Dialect::Scxml && (!self.chart[id].is_automatic() || self.latch(id)) {
            self.note_failure(Err(failed));
        }
        false
    }

    #[inline]
    pub(super) fn gates_allow_transition(&self, host: &mut impl Host<D>, id: TransitionId, from: Check) -> bool {
        !host.has_gates() || self.chart[id].extras().force || {
            let mut plan = Plan::default();
            self.plan_transition(&mut plan, id);
            self.cursor.index.set(id.0);
            self.gates_allow(host, &plan, from)
        }
    }

    /// Whether an automatic transition with no extras fires now. Starts or stops its delay as its guard has turned.
    #[inline(always)]
    pub(super) fn is_ready(&self, host: &mut impl Host<D>, id: TransitionId, from: Check) -> bool {
        if self.rests(id) || !self.holds(host, id, from) {
            self.stand_down(id);
            return false;
        }
        self.is_free_to_fire(host, id, from)
    }

    #[inline(never)]
    fn is_free_to_fire(&self, host: &mut impl Host<D>, id: TransitionId, from: Check) -> bool {
        let transition = &self.chart[id];
        (!self.is_latched(id) || self.leaves_latch(host, id, from))
            && (!transition.waits || self.has_held(id, || Some(self.delay_of(id))))
            && self.gates_allow_transition(host, id, from)
    }

    /// Whether a transition has nowhere to go, since its targets are active.
    #[inline(always)]
    pub(super) fn rests(&self, id: TransitionId) -> bool {
        let transition = &self.chart[id];
        let may_rest = transition.sibling.is_none() || self.current.get() != transition.source;
        may_rest
            && transition.mode == Mode::Keep
            && !transition.targets.is_empty()
            && self.are_active(&transition.targets)
    }

    /// Stops the delay and lifts the latch of an automatic transition that rests, or whose guard is false.
    #[inline(always)]
    pub(super) fn stand_down(&self, id: TransitionId) {
        if self.chart[id].waits {
            self.disarm(id);
        }
        if self.is_latched(id) {
            self.unlatch(id);
        }
    }

    /// Has an automatic transition that has had its turn wait for its delay again, or with no target, for its guard.
    pub(super) fn retire(&self, id: TransitionId) {
        if self.chart[id].waits {
            self.disarm(id);
        }
        if self.chart[id].targets.is_empty() && self.chart.dialect() == Dialect::Native {
            self.latch(id);
        }
    }
}
