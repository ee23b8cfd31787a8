//! Running to completion: the order in which a machine takes up its work.

use std::cell::Cell;

use super::queues::pop;
use super::{Machine, Phase};
use crate::{Fault, Host, StateId, limits};

/// Marks a machine busy until dropped, even if the host panics.
pub(super) struct Busy<'a> {
    flag: &'a Cell<bool>,
    was: bool,
}

impl Drop for Busy<'_> {
    #[inline]
    fn drop(&mut self) {
        self.flag.set(self.was);
    }
}

impl<D> Machine<D> {
    #[inline]
    pub(super) fn occupy(&self) -> Busy<'_> {
        Busy { flag: &self.busy, was: self.busy.replace(true) }
    }

    #[inline]
    pub(super) fn is_idle(&self) -> bool {
        !self.busy.get() && !self.suspended.get()
    }

    /// While suspended a machine takes no step, its clock stands still, and requests wait.
    /// Call [`settle`](Self::settle) after lifting it.
    pub fn set_suspended(&self, suspended: bool) {
        self.suspended.set(suspended);
    }

    /// Whether it is suspended.
    #[inline]
    pub fn is_suspended(&self) -> bool {
        self.suspended.get()
    }

    /// Makes requests wait while all else goes on: for when the chart is about to be replaced.
    pub fn set_holding(&self, holding: bool) {
        self.holding.set(holding);
    }

    /// Whether anything waits for [`settle`](Self::settle) or the next tick.
    #[inline]
    pub fn has_work(&self) -> bool {
        self.pending.get() || self.poll_once.get()
    }

    /// Says that an automatic guard may have changed. It is looked at when the machine next settles.
    pub fn reconsider(&self) {
        if !self.busy.get() {
            self.stalled.set(false);
        }
        self.unsettled.set(true);
        self.pending.set(true);
    }

    /// As [`reconsider`](Self::reconsider), but nothing is looked at before the next tick.
    pub fn review_next_tick(&self) {
        self.poll_once.set(self.is_running() && (self.poll_once.get() || self.chart.has_automatic));
    }

    /// Runs `work` with the machine busy, and leaves the requests that it makes waiting.
    pub fn without_settling<R>(&self, work: impl FnOnce() -> R) -> R {
        let _busy = self.occupy();
        work()
    }

    /// How many steps in a row have each caused the next, up to the one under way.
    pub fn chain_length(&self) -> u32 {
        self.depth.get()
    }

    /// Counts the next request as caused by this many steps, which came back by way of other machines.
    pub fn continue_chain(&self, length: u32) {
        self.depth.set(self.depth.get().max(length));
    }

    #[cold]
    pub(super) fn break_cycle(&self, host: &mut impl Host<D>) {
        let names = self.trace.borrow().recent_names(&self.chart);
        self.drop_queued();
        self.stalled.set(true);
        host.fault(self, Fault::Cycle(names));
    }

    /// Moves on to a step at this depth, unless the chain has grown too long.
    #[inline]
    pub(super) fn descend(&self, host: &mut impl Host<D>, depth: u32) -> bool {
        self.depth.set(depth);
        let allowed = depth <= limits::CHAIN;
        if !allowed {
            self.break_cycle(host);
        }
        allowed
    }

    #[inline]
    pub(super) fn decides(&self) -> bool {
        self.phase.get() == Phase::Running && !self.following.get()
    }
}

impl<D: Clone> Machine<D> {
    /// Runs whatever is waiting, unless the machine is busy or suspended.
    #[inline]
    pub fn settle(&self, host: &mut impl Host<D>) {
        if self.pending.get() && !self.busy.get() {
            let _busy = self.occupy();
            self.run_to_completion(host);
        }
    }

    /// Calls `hook` for each active state, parents first. States that it causes to be left or entered are skipped.
    pub fn for_each_active<H: Host<D>>(&self, host: &mut H, hook: impl FnMut(&mut H, StateId)) {
        if self.is_idle() {
            let _busy = self.occupy();
            self.visit_active(host, self.entries.get(), hook);
        }
    }

    /// Calls `hook` for each active state, leaves first, until it returns true or asks for a change.
    pub fn until_handled<H: Host<D>>(&self, host: &mut H, mut hook: impl FnMut(&mut H, StateId) -> bool) {
        if !self.is_idle() || !self.decides() {
            return;
        }
        let _busy = self.occupy();
        let entries = self.entries.get();
        let mut states: super::plan::States = self.active().collect();
        states.sort_unstable_by_key(|&state| (self.chart[state].last, std::cmp::Reverse(state)));
        for state in states {
            let handled = hook(host, state);
            let asked = self.queues.waiting.borrow().iter().any(|waiting| waiting.request.changes_state());
            self.run_to_completion(host);
            if handled || asked || self.entries.get() != entries || !self.is_running() || self.suspended.get() {
                return;
            }
        }
    }

    /// Visits the states that were among the first `entries` and are still active when their turn comes.
    #[inline]
    pub(super) fn visit_active<H: Host<D>>(&self, host: &mut H, entries: u64, mut hook: impl FnMut(&mut H, StateId)) {
        let mut index = 0;
        while let Some(visit) = self.visit_at(index) {
            index += 1;
            if self.suspended.get() {
                return;
            }
            if visit.serial <= entries {
                hook(host, visit.state);
                if self.pending.get() {
                    self.run_to_completion(host);
                    index = self.active.borrow().partition_point(|later| later.state <= visit.state);
                }
            }
        }
    }

    /// Ends a step and all that follows from it. The machine must be busy.
    #[inline(always)]
    pub(super) fn run_to_completion(&self, host: &mut impl Host<D>) {
        if self.pending.get() {
            self.drain(host);
        }
        self.depth.set(0);
        self.set_cause(None, None);
    }

    #[inline(never)]
    fn drain(&self, host: &mut impl Host<D>) {
        loop {
            self.report_overflow(host);
            if self.suspended.get() {
                return;
            }
            let stepped = self.decides() && self.take_own_step(host);
            if !stepped && !self.take_waiting_request(host) {
                return self.come_to_rest();
            }
        }
    }

    fn take_own_step(&self, host: &mut impl Host<D>) -> bool {
        if self.unsettled.take() && !self.stalled.get() && self.take_automatic(host) {
            return true;
        }
        if let Some(internal) = pop(&self.queues.internal) {
            if self.descend(host, internal.depth) {
                self.offer_internal(host, internal);
            }
            return true;
        }
        if let Some(released) = pop(&self.queues.released) {
            if self.descend(host, released.depth) {
                self.send_now(host, released.event);
            }
            return true;
        }
        self.offer_next_buffered(host)
    }

    fn take_waiting_request(&self, host: &mut impl Host<D>) -> bool {
        if self.holding.get() {
            return false;
        }
        let Some(waiting) = pop(&self.queues.waiting) else { return false };
        let is_turnaround = waiting.request.is_turnaround();
        if is_turnaround {
            self.turnarounds.set(self.turnarounds.get().saturating_sub(1));
        }
        if self.is_current(waiting.from, waiting.serial) && self.descend(host, waiting.depth) {
            self.execute(host, waiting.request, waiting.from);
        } else if is_turnaround && self.turnarounds.get() == 0 {
            self.accepting.set(self.is_running());
        }
        true
    }

    pub(super) fn is_current(&self, state: StateId, serial: u64) -> bool {
        state == StateId::ROOT || self.visit_of(state).is_some_and(|visit| serial == 0 || serial == visit.serial)
    }

    /// Has automatic transitions looked at once the step under way is over.
    #[inline]
    pub(super) fn unsettle(&self) {
        if self.chart.has_automatic {
            self.unsettled.set(true);
            self.pending.set(true);
        }
    }
}
