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
        matches!(from, Check::CanExit(_) | Check::CanEnter(_)) || host.guard(self, id)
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
        let once = transition.targets.is_empty() && self.chart.dialect() == Dialect::Native;
        let rests =
            transition.mode == Mode::Keep && !transition.targets.is_empty() && self.are_active(&transition.targets);
        if rests || !self.holds(host, id, from) {
            if transition.delay > Time::ZERO {
                self.disarm(id);
            }
            if once {
                self.past.latched.borrow_mut().retain(|&latched| latched != id);
            }
            return false;
        }
        if once && self.past.latched.borrow().contains(&id) {
            return false;
        }
        (transition.delay == Time::ZERO || self.has_held(id)) && self.gates_allow_transition(host, id, from)
    }

    /// True if the transition was not latched already.
    pub(super) fn latch(&self, id: TransitionId) -> bool {
        let is_new = !self.past.latched.borrow().contains(&id);
        if is_new {
            self.past.latched.borrow_mut().push(id);
            self.needs_cleanup.set(true);
        }
        is_new
    }
}
