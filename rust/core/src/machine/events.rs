//! Offering events, and firing the transitions that they or the passing of time enable.
//!
//! Each offer takes a `from`, which is `None` unless a snapshot was taken in the middle of it.

use smol_str::SmolStr;

use super::clock::TimerKind;
use super::cursor::Job;
use super::plan::{Plan, States};
use super::preview::Preview;
use super::queues::Deferred;
use super::select::Stimulus;
use super::unfinished::{Check, Deciding, Decision};
use super::{Cause, Machine};
use crate::chart::Descriptor;
use crate::{Dialect, Event, Host, StateId, Time, TransitionId};

pub(super) const DONE: SmolStr = SmolStr::new_inline("done");

impl<D: Clone> Machine<D> {
    /// Sets what hooks and guards see as the event or request being processed.
    #[inline(always)]
    pub(super) fn set_cause(&self, event: Option<&SmolStr>, data: Option<D>) {
        self.names_outcome.set(false);
        self.has_event.set(event.is_some());
        if let Some(name) = event {
            self.event.borrow_mut().clone_from(name);
        }
        if data.is_some() || self.data.borrow().is_some() {
            self.replace_data(data);
        }
    }

    #[inline(never)]
    fn replace_data(&self, data: Option<D>) {
        // Any state that is entered keeps it, and an entry then has only this flag to test.
        self.has_supplement.set(self.has_supplement.get() || data.is_some());
        self.data.replace(data);
    }

    #[inline]
    pub(super) fn send_now(&self, host: &mut impl Host<D>, event: Event<D>) -> bool {
        self.send_from(host, &event, None, None)
    }

    #[inline]
    pub(super) fn send_from(
        &self,
        host: &mut impl Host<D>,
        event: &Event<D>,
        descriptor: Option<Descriptor>,
        from: Option<&Deciding>,
    ) -> bool {
        let taken = self.offer(host, event, event, descriptor, Decision::Send, from);
        if !taken {
            self.record(Cause::Unhandled, self.current.get(), StateId::ROOT);
            host.unhandled(self, event);
        }
        taken
    }

    pub(super) fn offer_internal(
        &self,
        host: &mut impl Host<D>,
        event: &Event<D>,
        only: StateId,
        from: Option<&Deciding>,
    ) {
        let done = Event { name: DONE, data: None };
        let shown = if self.is_outcome(&event.name, only) { &done } else { event };
        if self.is_active(only) && !self.offer(host, event, shown, None, Decision::Internal(only), from) {
            self.record(Cause::Unhandled, self.current.get(), StateId::ROOT);
        }
    }

    /// Whether an event that only the state `only` hears is its `done`, with the name of an outcome added.
    pub(super) fn is_outcome(&self, name: &str, only: StateId) -> bool {
        only != StateId::ROOT && name.starts_with("done.") && self.chart.dialect() == Dialect::Native
    }

    /// Offers an event to the states that may hear it. True if it was handled or deferred.
    ///
    /// `shown` is what a handler is given, and what a state defers.
    #[inline(never)]
    pub(super) fn offer(
        &self,
        host: &mut impl Host<D>,
        event: &Event<D>,
        shown: &Event<D>,
        descriptor: Option<Descriptor>,
        decision: Decision,
        from: Option<&Deciding>,
    ) -> bool {
        self.set_cause(Some(&event.name), event.data.clone());
        if self.chart.follows_xstate {
            self.stalled.set(false);
        }
        let only = if let Decision::Internal(only) = decision { only } else { StateId::ROOT };
        if self.is_outcome(&event.name, only) {
            self.names_outcome.set(true);
        }
        let may_defer = !matches!(decision, Decision::Buffer(_));
        let mut choice = Preview::default();
        let descriptor = descriptor.unwrap_or_else(|| self.chart.descriptors.narrowest(&event.name));
        self.select(host, &Stimulus::Event { shown: Some(shown), descriptor, only }, decision, from, &mut choice);
        self.unsettle();
        if choice.is_taken() {
            self.act_on(host, event, &mut choice);
            return true;
        }
        choice.deferred_by.filter(|_| may_defer).is_some_and(|by| self.defer(shown, by))
    }

    fn defer(&self, event: &Event<D>, by: StateId) -> bool {
        self.record(Cause::Deferred, by, StateId::ROOT);
        self.needs_cleanup.set(true);
        self.enqueue(&self.queues.deferred, "deferred events", Deferred::new(event.clone(), by))
    }

    #[inline(always)]
    pub(super) fn act_on(&self, host: &mut impl Host<D>, event: &Event<D>, choice: &mut Preview) {
        if let Some(state) = choice.consumed_by {
            self.record(Cause::Handled, state, StateId::ROOT);
            self.unsettle_buffered();
        }
        if choice.transitions.iter().any(|&id| self.chart[id].waits) {
            self.postpone_delayed(event, choice);
        }
        self.fire(host, &choice.transitions);
    }

    fn postpone_delayed(&self, event: &Event<D>, choice: &mut Preview) {
        choice.transitions.retain(|&mut id| {
            let (transition, delay) = (&self.chart[id], self.chosen_delay(id));
            if delay > Time::ZERO {
                self.record(Cause::Delayed, transition.source, transition.targets.first().copied().unwrap_or_default());
                self.set_timer(delay, 0, transition.source, TimerKind::Delayed(id, event.clone()));
            }
            delay == Time::ZERO
        });
    }

    /// Fires a transition whose event came a while ago, if its guard still holds.
    pub(super) fn fire_delayed(&self, host: &mut impl Host<D>, id: TransitionId, from: Check) {
        self.job.set(Job::Deciding(Decision::Delayed(id)));
        let may_fire = self.chart.is_enabled(id) && !self.is_cooling(id);
        let fires = may_fire && self.holds(host, id, from) && self.gates_allow_transition(host, id, from);
        self.job.set(Job::None);
        if fires {
            self.fire(host, &[id]);
        }
    }

    #[inline(never)]
    pub(super) fn take_automatic(&self, host: &mut impl Host<D>, from: Option<&Deciding>) -> bool {
        let mut choice = Preview::default();
        if self.chart.has_automatic {
            host.reviewing();
            self.select(host, &Stimulus::Automatic, Decision::Automatic, from, &mut choice);
            host.reviewed();
        }
        // A guard that writes to a variable must not ask for its own evaluation.
        self.unsettled.set(false);
        !choice.transitions.is_empty() && self.fire_automatic(host, &choice.transitions)
    }

    #[inline(never)]
    fn fire_automatic(&self, host: &mut impl Host<D>, transitions: &[TransitionId]) -> bool {
        if !self.descend(host, self.depth.get() + 1) {
            return false;
        }
        for &id in transitions {
            self.retire(id);
            if self.chart[id].extras().has_weight() {
                self.retire_losers(id);
            }
            if self.chart.can_hold_back(id) {
                self.latch_outranked(id);
            }
        }
        if self.chart.follows_xstate && transitions.iter().all(|&id| !self.chart[id].waits) {
            self.fire_always(host, transitions);
        } else {
            self.fire(host, transitions);
        }
        true
    }

    /// After a step that ends where it began, XState looks at no automatic transition until the next event.
    #[cold]
    fn fire_always(&self, host: &mut impl Host<D>, transitions: &[TransitionId]) {
        let before: States = self.active().collect();
        transitions.iter().for_each(|&id| self.unlatch(id));
        self.fire(host, transitions);
        self.stalled.set(self.active().eq(before));
    }

    #[inline]
    fn fire(&self, host: &mut impl Host<D>, transitions: &[TransitionId]) {
        if let [id] = *transitions
            && let Some(target) = self.chart[id].sibling
        {
            self.swap_leaf(host, self.chart[id].source, target, Some(id));
        } else if !transitions.is_empty() {
            self.fire_together(host, transitions);
        }
    }

    #[inline(never)]
    fn fire_together(&self, host: &mut impl Host<D>, transitions: &[TransitionId]) {
        let mut plan = Plan::default();
        for &id in transitions {
            self.plan_transition(&mut plan, id);
        }
        self.step(host, &plan, transitions, Cause::Transition);
    }
}
