//! Taking requests, and carrying each kind out.

use super::plan::Plan;
use super::queues::Waiting;
use super::unfinished::{Check, Decision};
use super::{Cause, Machine, Outcome};
use crate::chart::Descriptor;
use crate::{Event, Host, Request, StateId, Target, Travel};

impl<D> Request<D> {
    #[inline]
    pub(super) fn is_start_or_stop(&self) -> bool {
        matches!(self, Self::Start | Self::Stop)
    }

    pub(super) fn changes_state(&self) -> bool {
        !matches!(self, Self::Send(_) | Self::Buffer(..) | Self::Schedule(..))
    }
}

impl<D: Clone> Machine<D> {
    /// Goes to a state, exiting only what it must. False if refused; true if done, queued or already there.
    #[inline]
    pub fn change(&self, host: &mut impl Host<D>, target: impl Into<Target>) -> bool {
        self.go(host, StateId::ROOT, Travel::Change, target.into(), None)
    }

    /// Offers an event. True if it was handled, deferred or queued.
    #[inline]
    pub fn send(&self, host: &mut impl Host<D>, event: impl Into<Event<D>>) -> bool {
        self.send_as(host, &event.into(), None)
    }

    /// `descriptor` is what the event's name stands for, if that is known.
    #[inline]
    pub(super) fn send_as(&self, host: &mut impl Host<D>, event: &Event<D>, descriptor: Option<Descriptor>) -> bool {
        if self.is_clear() {
            self.run_now(host, |host| self.send_from(host, event, descriptor, None))
        } else {
            self.request(host, StateId::ROOT, Request::Send(event.clone()))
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
        if !self.is_busy() {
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
        if !self.has_room(self.queues.waiting.borrow().len(), "waiting requests") && !request.is_start_or_stop() {
            return false;
        }
        let Some(serial) = self.admit(from, &request) else { return false };
        self.pending.set(true);
        let mut waiting = self.queues.waiting.borrow_mut();
        if request.is_start_or_stop() {
            if waiting.len() > 2 * crate::limits::WAITING {
                return false;
            }
            self.starts_and_stops.set(self.starts_and_stops.get().saturating_add(1));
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
        if request.is_start_or_stop() {
            self.accepting.set(matches!(request, Request::Start));
            return Some(0);
        }
        let hopeless = self.starts_and_stops.get() == 0
            && self.is_nowhere(request)
            && !self.queues.waiting.borrow().iter().any(|waiting| self.is_live(waiting));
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
        let is_nowhere = match request {
            Request::Pop => self.past.stack.borrow().is_empty(),
            Request::Revert(Target::Id(within)) => self.rows[within.index()].previous_child.get() == StateId::ROOT,
            _ => false,
        };
        is_nowhere && !self.is_mid_step() && !self.replaying.get()
    }

    pub(super) fn execute(&self, host: &mut impl Host<D>, request: Request<D>, from: StateId) -> bool {
        match request {
            Request::Start => {
                self.set_cause(None, None);
                self.restart(host)
            }
            Request::Stop => {
                self.set_cause(None, None);
                self.halt(host);
                true
            }
            _ if !self.decides() => false,
            Request::Go(travel, target, data) => {
                self.resolve(host, from, target).is_some_and(|target| self.travel(host, travel, target, data))
            }
            Request::Force(target, data) => {
                self.resolve(host, from, target).map(|target| self.force(host, target, data)).is_some()
            }
            Request::Pop => self.pop(host, from, Check::default()),
            Request::Revert(within) => {
                self.resolve(host, from, within).is_some_and(|within| self.revert(host, within, Check::default()))
            }
            Request::Finish(success) => {
                self.finish_state(from, success, "");
                true
            }
            Request::FinishAs(name) => {
                self.finish_state(from, true, &name);
                true
            }
            Request::Send(event) => self.send_now(host, event),
            Request::Buffer(event, span) => self.buffer(host, event, span, None),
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
        if travel == Travel::Change && self.chart.are_sibling_leaves(leaf, target) && !host.has_gates() {
            self.swap_leaf(host, leaf, target, None);
            return true;
        }
        self.travel_far(host, travel, target, Check::default())
    }

    #[inline(never)]
    pub(super) fn travel_far(&self, host: &mut impl Host<D>, travel: Travel, target: StateId, check: Check) -> bool {
        let mut plan = Plan::default();
        if travel == Travel::Restart && target != StateId::ROOT && self.is_active(target) {
            self.plan_restart(&mut plan, target);
        } else {
            self.plan_change(&mut plan, &[target]);
        }
        let decision = Decision::Go(travel, target);
        match travel {
            _ if plan.is_empty() => travel != Travel::Push,
            Travel::Push => self.push(host, &plan, target, check),
            Travel::Change => self.try_step(host, &plan, Cause::Change, decision, check),
            Travel::Restart => self.try_step(host, &plan, Cause::Restart, decision, check),
        }
    }

    fn force(&self, host: &mut impl Host<D>, target: StateId, data: Option<D>) {
        self.set_cause(None, data);
        let mut plan = Plan::default();
        self.plan_change(&mut plan, &[target]);
        if !plan.is_empty() {
            self.step(host, &plan, &[], Cause::Change);
        }
    }

    fn try_step(&self, host: &mut impl Host<D>, plan: &Plan, cause: Cause, decision: Decision, check: Check) -> bool {
        let allowed = self.may_step(host, plan, decision, check);
        if allowed {
            self.step(host, plan, &[], cause);
        }
        allowed
    }

    pub(super) fn revert(&self, host: &mut impl Host<D>, within: StateId, check: Check) -> bool {
        let previous = self.rows[within.index()].previous_child.get();
        if !self.is_active(within) || previous == StateId::ROOT || self.is_active(previous) {
            return false;
        }
        self.set_cause(None, None);
        let mut plan = Plan::default();
        self.plan_change(&mut plan, &[previous]);
        self.try_step(host, &plan, Cause::Revert, Decision::Revert(within), check)
    }

    /// Records a state's outcome, and raises the event that tells its transitions. `name` is empty, or names a success.
    pub(super) fn finish_state(&self, state: StateId, success: bool, name: &str) {
        if state == StateId::ROOT {
            return;
        }
        self.rows[state.index()].outcome.set(if success { Outcome::Success } else { Outcome::Failed });
        self.unsettle();
        if let Some(name) = self.chart.done_event(state).filter(|_| success) {
            self.raise(Event { name, data: None }, StateId::ROOT);
        } else {
            self.needs_cleanup.set(true);
            let name = match name {
                "" => if success { "done" } else { "failed" }.into(),
                _ => smol_str::format_smolstr!("done.{name}"),
            };
            self.raise(Event { name, data: None }, state);
        }
    }
}
