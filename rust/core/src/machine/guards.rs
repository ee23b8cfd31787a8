//! Whether one transition may fire: its guards, its delay and the gates in its way.

use super::Machine;
use super::cursor::Call;
use super::plan::Plan;
use super::unfinished::Check;
use crate::{Dialect, Host, Mode, Time, TransitionId};

impl<D: Clone> Machine<D> {
    /// Whether a transition's guards hold. Those before `from` are known to.
    #[inline]
    pub(super) fn holds(&self, host: &mut impl Host<D>, id: TransitionId, from: Check) -> bool {
        let transition = &self.chart[id];
        let written = transition.guard.filter(|_| from == Check::Condition).is_none_or(|guard| {
            self.cursor.mark(Call::Condition, id.0);
            host.condition(self, guard).unwrap_or_else(|failed| {
                // The error event has automatic guards evaluated again, so one of those reports only once per visit.
                if self.chart.dialect() == Dialect::Scxml && (!transition.is_automatic() || self.latch(id)) {
                    self.note_failure(Err(failed));
                }
                false
            })
        });
        if !written || transition.broken {
            return false;
        }
        self.cursor.mark(Call::Guard, id.0);
        !matches!(from, Check::Condition | Check::Guard) || host.guard(self, id)
    }

    #[inline]
    pub(super) fn gates_allow_transition(&self, host: &mut impl Host<D>, id: TransitionId, from: Check) -> bool {
        !host.has_gates() || {
            let mut plan = Plan::default();
            self.plan_transition(&mut plan, id);
            self.cursor.index.set(id.0);
            self.gates_allow(host, &plan, from)
        }
    }

    /// Whether an automatic transition fires now. Starts or stops its delay as its guard has turned.
    pub(super) fn is_ready(&self, host: &mut impl Host<D>, id: TransitionId, from: Check) -> bool {
        let transition = &self.chart[id];
        let rests =
            transition.mode == Mode::Keep && !transition.targets.is_empty() && self.are_active(&transition.targets);
        if rests || !self.holds(host, id, from) {
            if transition.delay > Time::ZERO {
                self.disarm(id);
            }
            if self.is_latched(id) {
                self.unlatch(id);
            }
            return false;
        }
        if self.is_latched(id) {
            if transition.targets.is_empty() || self.is_held_back(host, id, from) {
                return false;
            }
            self.unlatch(id);
        }
        (transition.delay == Time::ZERO || self.has_held(id)) && self.gates_allow_transition(host, id, from)
    }
}
