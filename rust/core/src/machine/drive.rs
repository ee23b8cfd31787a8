//! Running to completion: the order in which a machine takes up its work.

use super::cursor::{Activity, Call, Job, Parts, Scoped};
use super::queues::pop;
use super::unfinished::{Deciding, Task};
use super::{Machine, Phase};
use crate::{Fault, Host, StateId, limits};

impl<D> Machine<D> {
    /// Marks the machine busy until the result is dropped.
    #[inline]
    pub(super) fn occupy(&self) -> Scoped<'_, Activity> {
        Scoped::set(&self.activity, if self.is_busy() { self.activity.get() } else { Activity::Working })
    }

    #[inline]
    pub(super) fn is_idle(&self) -> bool {
        !self.is_busy() && !self.suspended.get()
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

    /// Says that an automatic guard, or one that refused a buffered event, may have changed. It is looked at when the machine next settles.
    pub fn reconsider(&self) {
        if !self.is_busy() {
            self.stalled.set(false);
        }
        self.unsettled.set(true);
        self.pending.set(true);
    }

    /// As [`reconsider`](Self::reconsider), but nothing is looked at before the next tick.
    pub fn review_next_tick(&self) {
        self.poll_once.set(self.is_running() && (self.poll_once.get() || self.has_reviews()));
    }

    /// Runs `work` with the machine busy, and leaves the requests that it makes waiting.
    pub fn without_settling<R>(&self, work: impl FnOnce() -> R) -> R {
        let _parts = self.is_busy().then(|| Scoped::set(&self.cursor.parts, Parts::Uncounted));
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

    /// Whether a step, under way or owed, has entries to make.
    pub(super) fn is_mid_step(&self) -> bool {
        let has_entries = |tasks: &[Task]| tasks.iter().rev().any(|&task| task == Task::EndEntries);
        let is_under_way = match self.job.get() {
            Job::Swap { .. } | Job::SwapBy(_) => true,
            Job::Task(index) => self.tasks.borrow().get(index..).is_some_and(has_entries),
            _ => false,
        };
        is_under_way || self.queues.owed.borrow().as_ref().is_some_and(|owed| has_entries(&owed.step.tasks))
    }

    /// Whether there is anything for a [review](Self::review) to look at.
    #[inline]
    pub(super) fn has_reviews(&self) -> bool {
        self.chart.has_automatic || self.has_buffered()
    }

    #[inline]
    pub(super) fn decides(&self) -> bool {
        self.phase.get() == Phase::Running && !self.following.get()
    }
}

impl<D: Clone> Machine<D> {
    /// Runs whatever is waiting, unless the machine is busy, suspended or paused.
    #[inline]
    pub fn settle(&self, host: &mut impl Host<D>) {
        if self.pending.get() && !self.is_busy() {
            let _busy = self.occupy();
            if self.owes.get() && !self.is_paused() && !self.suspended.get() {
                self.take_up(host);
            } else {
                self.run_to_completion(host);
            }
        }
    }

    /// Calls `hook` for each active state, parents first. Of the states that it causes to be entered, those are visited
    /// whose places have yet to be, as in a tick.
    pub fn for_each_active<H: Host<D>>(&self, host: &mut H, hook: impl FnMut(&mut H, StateId)) {
        if self.clear_owed(host) && self.is_idle() {
            let _busy = self.occupy();
            self.visit_active(host, 0, hook);
        }
    }

    /// Calls `hook` for each active state, leaves first, until it returns true or asks for a change.
    pub fn until_handled<H: Host<D>>(&self, host: &mut H, mut hook: impl FnMut(&mut H, StateId) -> bool) {
        if !self.clear_owed(host) || !self.is_idle() || !self.decides() {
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
            let moved = self.entries.get() != entries || self.is_mid_step();
            if handled || asked || moved || !self.is_running() || self.suspended.get() {
                return;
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
        self.cursor.call.set(Call::None);
        loop {
            self.report_overflow(host);
            if self.is_paused() && !self.owes.get() {
                self.set_aside();
            }
            if self.suspended.get() || self.owes.get() {
                return;
            }
            let stepped = self.decides() && self.take_own_step(host);
            if !stepped && !self.take_waiting_request(host) && !self.is_paused() {
                return self.come_to_rest();
            }
        }
    }

    fn take_own_step(&self, host: &mut impl Host<D>) -> bool {
        if self.unsettled.take() && !self.stalled.get() && (self.review(host, None) || self.is_paused()) {
            return true;
        }
        if let Some(internal) = self.used_queues().and_then(|queues| pop(&queues.internal)) {
            self.unsettle_buffered();
            if self.descend(host, internal.depth) {
                self.offer_internal(host, &internal.event, internal.only, None);
            }
            return true;
        }
        if let Some(released) = self.used_queues().and_then(|queues| pop(&queues.released)) {
            self.unsettle_buffered();
            if self.descend(host, released.depth) {
                self.send_now(host, released.event);
            }
            return true;
        }
        self.offer_next_buffered(host)
    }

    /// Looks at what may fire though nothing new has been asked: automatic transitions, and then buffered events.
    #[inline]
    pub(super) fn review(&self, host: &mut impl Host<D>, from: Option<&Deciding>) -> bool {
        self.take_automatic(host, from) || self.retry_buffered(host)
    }

    fn take_waiting_request(&self, host: &mut impl Host<D>) -> bool {
        if self.holding.get() || self.expects_start.get() || self.is_paused() {
            return false;
        }
        let Some(waiting) = self.used_queues().and_then(|queues| pop(&queues.waiting)) else { return false };
        let is_start_or_stop = waiting.request.is_start_or_stop();
        if is_start_or_stop {
            self.starts_and_stops.set(self.starts_and_stops.get().saturating_sub(1));
        }
        if self.is_current(waiting.from, waiting.serial) && self.descend(host, waiting.depth) {
            self.execute(host, waiting.request, waiting.from);
        } else if is_start_or_stop && self.starts_and_stops.get() == 0 {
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
