//! Pushed states, and the way back from them.

use std::cell::LazyCell;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::plan::Plan;
use super::unfinished::{Check, Decision};
use super::{Cause, Machine};
use crate::{Fault, Host, StateId, Travel, limits};

/// One push that has not been popped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// The state that was pushed.
    pub pushed: StateId,
    /// The leaves that it interrupted.
    pub left: SmallVec<[StateId; 8]>,
}

impl<D: Clone> Machine<D> {
    /// The states that have been pushed and not popped, oldest first.
    pub fn pushed(&self) -> Vec<StateId> {
        LazyCell::get(&self.past).map_or_else(Vec::new, |past| past.stack.borrow().iter().map(|it| it.pushed).collect())
    }

    pub(super) fn push(&self, host: &mut impl Host<D>, plan: &Plan, target: StateId, check: Check) -> bool {
        if self.past.stack.borrow().len() >= limits::STACK {
            host.fault(self, Fault::StackFull(self.chart.label(target)));
            return false;
        }
        if !self.may_step(host, plan, Decision::Go(Travel::Push, target), check) {
            return false;
        }
        let pushed = if self.chart[target].kind.is_history() { plan.entries[0] } else { target };
        let left = plan.exits.iter().copied().filter(|&state| self.chart[state].atomic).collect();
        let index = self.past.stack.borrow().len();
        self.push_entry_data(index, &plan.exits);
        self.past.stack.borrow_mut().push(Frame { pushed, left });
        self.needs_cleanup.set(true);
        self.step(host, plan, &[], Cause::Push);
        true
    }

    /// Pops the latest frame that `from` is part of, so that each region has a stack of its own; else the latest.
    pub(super) fn pop(&self, host: &mut impl Host<D>, from: StateId, check: Check) -> bool {
        let found = {
            let stack = self.past.stack.borrow();
            let live = || stack.iter().enumerate().rev().filter(|(_, frame)| self.is_active(frame.pushed));
            let own = live()
                .find(|(_, frame)| self.chart.covers(frame.pushed, from) || self.chart.covers(from, frame.pushed));
            own.or(live().next()).map(|(index, frame)| (index, frame.left.clone()))
        };
        let Some((index, left)) = found else { return false };
        self.set_cause(None, None);
        let mut plan = Plan::default();
        self.plan_change(&mut plan, &left);
        if !self.may_step(host, &plan, Decision::Pop(from), check) {
            return false;
        }
        self.past.stack.borrow_mut().remove(index);
        let returns = |&state: &StateId| left.iter().any(|&leaf| self.chart.covers(state, leaf));
        self.begin_return(index, plan.entries.iter().copied().filter(returns).collect());
        self.step(host, &plan, &[], Cause::Pop);
        true
    }

    /// Keeps a frame while its state is active, or while a later frame that is kept would return to that state.
    pub(super) fn discard_abandoned_frames(&self) {
        // Declared first, so that the data is dropped outside the borrow.
        let mut discarded = Vec::new();
        let Some(past) = LazyCell::get(&self.past) else { return };
        let mut stack = past.stack.borrow_mut();
        for index in (0..stack.len()).rev() {
            let pushed = stack[index].pushed;
            let returns = |later: &Frame| later.left.iter().any(|&leaf| self.chart.covers(pushed, leaf));
            if !self.is_active(pushed) && !stack[index + 1..].iter().any(returns) {
                stack.remove(index);
                discarded.extend(self.queues.entry_data.borrow_mut().remove_pushed(index));
            }
        }
    }
}
