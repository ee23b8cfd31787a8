//! Taking requests, and carrying each kind out.

use super::plan::Plan;
use super::queues::{Waiting, remove_where};
use super::{Cause, Machine, Outcome, Phase};
use crate::{Dialect, Event, Host, Request, StateId, Target, Travel};

impl<D> Request<D> {
    #[inline]
    pub(super) fn is_turnaround(&self) -> bool {
        matches!(self, Self::Start | Self::Stop)
    }

    pub(super) fn changes_state(&self) -> bool {
        !matches!(self, Self::Send(_) | Self::Buffer(..) | Self::Schedule(..))
    }
}

impl<D: Clone> Machine<D> {
    /// Enters the initial states. A machine that is running is stopped first.
    pub fn start(&self, host: &mut impl Host<D>) {
        self.request(host, StateId::ROOT, Request::Start);
    }

    /// Exits every active state.
    pub fn stop(&self, host: &mut impl Host<D>) {
        self.request(host, StateId::ROOT, Request::Stop);
    }

    /// Goes to a state, exiting only what it must. False if refused; true if done, queued or already there.
    #[inline]
    pub fn change(&self, host: &mut impl Host<D>, target: impl Into<Target>) -> bool {
        self.go(host, StateId::ROOT, Travel::Change, target.into(), None)
    }

    /// Offers an event. True if it was handled, deferred or queued.
    #[inline]
    pub fn send(&self, host: &mut impl Host<D>, event: impl Into<Event<D>>) -> bool {
        let event = event.into();
        if self.is_clear() {
            self.run_now(host, |host| self.send_now(host, event))
        } else {
            self.request(host, StateId::ROOT, Request::Send(event))
        }
    }

    /// [`request`](Self::request) for a [`Request::Go`], without building one where it can run at once.
    #[inline]
    pub fn go(&self, host: &mut impl Host<D>, from: StateId, travel: Travel, target: Target, data: Option<D>) -> bool {
        match target {
            Target::Id(target) if self.is_clear() && self.is_active(from) => {
                self.run_now(host, |host| self.travel(host, travel, target, data))
            }
            target => self.request(host, from, Request::Go(travel, target, data)),
        }
    }

    /// Runs a request at once if the machine is idle, and otherwise queues it. False if it was refused or did nothing.
    ///
    /// `from` is the state that asks, or the root. A state's request is dropped if the state exits first.
    pub fn request(&self, host: &mut impl Host<D>, from: StateId, request: Request<D>) -> bool {
        self.settle(host);
        if self.is_idle() && !self.pending.get() && !self.holding.get() {
            return self.admit(from, &request).is_some()
                && self.run_now(host, |host| self.execute(host, request, from));
        }
        let queued = self.post_from(from, request);
        if !self.busy.get() {
            self.report_overflow(host);
        }
        queued
    }

    /// Queues a request, from inside a hook. It runs when the step under way is over.
    pub fn post(&self, request: Request<D>) -> bool {
        self.post_from(StateId::ROOT, request)
    }

    /// As [`post`](Self::post), for a state's own request, which is dropped if the state exits first.
    pub fn post_from(&self, from: StateId, request: Request<D>) -> bool {
        if !self.has_room(&self.queues.waiting, "waiting requests") && !request.is_turnaround() {
            return false;
        }
        let Some(serial) = self.admit(from, &request) else { return false };
        self.pending.set(true);
        let mut waiting = self.queues.waiting.borrow_mut();
        if request.is_turnaround() {
            if waiting.len() > 2 * crate::limits::WAITING {
                return false;
            }
            self.turnarounds.set(self.turnarounds.get() + 1);
        }
        waiting.push_back(Waiting { request, from, serial, depth: self.depth.get() + 1 });
        true
    }

    /// Whether a request could run this instant with nothing ahead of it.
    #[inline]
    fn is_clear(&self) -> bool {
        self.is_idle() && self.decides() && !self.pending.get() && !self.holding.get()
    }

    #[inline]
    fn run_now<H: Host<D>>(&self, host: &mut H, step: impl FnOnce(&mut H) -> bool) -> bool {
        let _busy = self.occupy();
        self.stalled.set(false);
        let done = self.descend(host, self.depth.get() + 1) && step(host);
        self.run_to_completion(host);
        done
    }

    /// Decides whether to take a request at all, and gives the serial of the visit that made it.
    fn admit(&self, from: StateId, request: &Request<D>) -> Option<u64> {
        if request.is_turnaround() {
            self.accepting.set(matches!(request, Request::Start));
            return Some(0);
        }
        let hopeless =
            self.turnarounds.get() == 0 && self.queues.waiting.borrow().is_empty() && self.is_nowhere(request);
        if !self.accepts_requests() || hopeless {
            None
        } else if from == StateId::ROOT || self.entries.get() == 0 {
            Some(0)
        } else {
            self.visit_of(from).map(|visit| visit.serial)
        }
    }

    /// Whether a request to go back has nowhere to go, so that even a hook can be told at once.
    fn is_nowhere(&self, request: &Request<D>) -> bool {
        let mid_step = self.hopping_to.get() != StateId::ROOT || !self.heading.borrow().is_empty();
        match request {
            _ if mid_step => false,
            Request::Pop => self.past.stack.borrow().is_empty(),
            Request::Revert(Target::Id(within)) => self.rows[within.index()].previous_child.get() == StateId::ROOT,
            _ => false,
        }
    }

    pub(super) fn execute(&self, host: &mut impl Host<D>, request: Request<D>, from: StateId) -> bool {
        match request {
            Request::Start => self.begin(host),
            Request::Stop => {
                self.set_cause(None, None);
                self.halt(host, Phase::Stopped);
                true
            }
            _ if !self.decides() => false,
            Request::Go(travel, target, data) => {
                self.resolve(host, from, target).is_some_and(|target| self.travel(host, travel, target, data))
            }
            Request::Pop => self.pop(host, from),
            Request::Revert(within) => self.resolve(host, from, within).is_some_and(|within| self.revert(host, within)),
            Request::Finish(success) => {
                self.finish_state(from, success);
                true
            }
            Request::Send(event) => self.send_now(host, event),
            Request::Buffer(event, span) => self.buffer(host, event, span),
            Request::Schedule(delay, id, delivery) => self.set_delivery(delay, id, StateId::ROOT, delivery),
        }
    }

    fn resolve(&self, host: &mut impl Host<D>, from: StateId, target: Target) -> Option<StateId> {
        match target {
            Target::Id(id) => Some(id),
            Target::Name(name) => {
                self.chart.find_from(from, &name).map_err(|error| host.fault(self, error.into())).ok()
            }
        }
    }

    #[inline]
    fn travel(&self, host: &mut impl Host<D>, travel: Travel, target: StateId, data: Option<D>) -> bool {
        self.set_cause(None, data);
        let leaf = self.current.get();
        if travel == Travel::Change && self.chart.can_hop(leaf, target) && !host.has_gates() {
            self.hop(host, leaf, target, None);
            return true;
        }
        self.travel_far(host, travel, target)
    }

    #[inline(never)]
    fn travel_far(&self, host: &mut impl Host<D>, travel: Travel, target: StateId) -> bool {
        let mut plan = Plan::default();
        if travel == Travel::Restart && target != StateId::ROOT && self.is_active(target) {
            self.plan_restart(&mut plan, target);
        } else {
            self.plan_change(&mut plan, &[target]);
        }
        match travel {
            _ if plan.is_empty() => true,
            Travel::Push => self.push(host, &plan, target),
            Travel::Change => self.try_step(host, &plan, Cause::Change),
            Travel::Restart => self.try_step(host, &plan, Cause::Restart),
        }
    }

    fn revert(&self, host: &mut impl Host<D>, within: StateId) -> bool {
        let previous = self.rows[within.index()].previous_child.get();
        if !self.is_active(within) || previous == StateId::ROOT || self.is_active(previous) {
            return false;
        }
        self.set_cause(None, None);
        let mut plan = Plan::default();
        self.plan_change(&mut plan, &[previous]);
        self.try_step(host, &plan, Cause::Revert)
    }

    /// Records a state's outcome, and raises the event that tells its transitions.
    pub(super) fn finish_state(&self, state: StateId, success: bool) {
        if state == StateId::ROOT {
            return;
        }
        self.rows[state.index()].outcome.set(if success { Outcome::Success } else { Outcome::Failed });
        self.unsettle();
        if success && self.chart.dialect() == Dialect::Scxml {
            let name = smol_str::format_smolstr!("done.state.{}", self.chart[state].name);
            self.raise(Event { name, data: None }, StateId::ROOT);
        } else {
            self.entangled.set(true);
            self.raise(if success { "done" } else { "failed" }.into(), state);
        }
    }

    fn begin(&self, host: &mut impl Host<D>) -> bool {
        self.set_cause(None, None);
        self.halt(host, Phase::Stopped);
        let mut plan = Plan::default();
        self.plan_start(&mut plan);
        self.enter_first(host, &plan, Cause::Start)
    }

    /// Starts a stopped machine on its way into the states of `plan`.
    pub(super) fn enter_first(&self, host: &mut impl Host<D>, plan: &Plan, cause: Cause) -> bool {
        if plan.is_empty() {
            self.accepting.set(false);
            return false;
        }
        self.rows.iter().for_each(|row| row.forget());
        self.previous.set(StateId::ROOT);
        self.rows[0].active.set(true);
        self.phase.set(Phase::Running);
        self.heading.borrow_mut().extend_from_slice(&plan.entries);
        host.starting(self);
        for (key, value) in self.chart.data() {
            let declared = host.declare(self, key, *value);
            self.note_failure(declared);
        }
        self.step(host, plan, &[], cause);
        true
    }

    /// Exits every state, and forgets all that the run had set going.
    pub(super) fn halt(&self, host: &mut impl Host<D>, phase: Phase) {
        let leaf = self.current.get();
        if self.is_running() {
            self.record(if phase == Phase::Finished { Cause::Finish } else { Cause::Stop }, leaf, StateId::ROOT);
            while let Some(state) = self.active().last() {
                self.exit_state(host, state);
            }
            self.rows[0].active.set(false);
            self.forget_run();
        }
        self.phase.set(phase);
        if phase == Phase::Stopped {
            self.current.set(StateId::ROOT);
        }
    }

    pub(super) fn forget_run(&self) {
        self.clear_timers();
        self.queues.internal.take();
        self.queues.deferred.take();
        self.queues.released.take();
        self.queues.buffered.take();
        self.past.history.borrow_mut().clear();
        self.past.stack.borrow_mut().clear();
        self.past.latched.borrow_mut().clear();
        // Starts and stops are counted, so each has to leave by the front of the queue.
        remove_where(&self.queues.waiting, |waiting| waiting.from != StateId::ROOT && !waiting.request.is_turnaround());
        self.unsettled.set(false);
        self.stalled.set(false);
    }
}

impl super::Row {
    pub(super) fn forget(&self) {
        self.outcome.take();
        self.child.take();
        self.previous_child.take();
    }
}
