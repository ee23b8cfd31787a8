//! Events that wait a while for something to take them.
//!
//! After a change of state each is offered afresh. When only a guard, a gate or a cooldown may have changed, each is
//! offered to the transitions alone, since the handlers have had their say.

use std::cell::LazyCell;

use super::preview::Preview;
use super::queues::{Buffered, remove_where};
use super::select::Stimulus;
use super::unfinished::{Deciding, Decision};
use super::{Cause, Machine};
use crate::{Event, Host, Request, StateId, Time, TransitionId};

impl<D> Machine<D> {
    /// Whether any buffered event has yet to expire.
    #[inline]
    pub fn has_buffered(&self) -> bool {
        self.needs_cleanup.get() && self.any_buffered_is_live()
    }

    #[inline(never)]
    fn any_buffered_is_live(&self) -> bool {
        let is_live = |buffered: &Buffered<D>| buffered.until > self.now();
        LazyCell::get(&self.queues).is_some_and(|queues| queues.buffered.borrow().iter().any(is_live))
    }

    /// The enabled transitions of the machine and its active states that listen for a buffered event.
    pub fn buffered_transitions(&self) -> impl Iterator<Item = TransitionId> {
        let chart = &*self.chart;
        let mut events = Vec::new();
        if self.has_buffered() {
            let buffered = self.queues.buffered.borrow();
            let live = buffered.iter().filter(|buffered| buffered.until > self.now());
            events.extend(live.map(|buffered| chart.descriptors.narrowest(&buffered.event.name)));
        }
        self.active_transitions()
            .filter(move |&id| events.iter().any(|&event| chart.descriptors.matches(&chart[id].descriptors, event)))
    }

    /// Forgets the buffered event of this name, or all of them, and any request to buffer one that is still waiting.
    /// False if there was none.
    pub fn clear_buffered(&self, name: Option<&str>) -> bool {
        let is_meant = |event: &Event<D>| name.is_none_or(|name| event.name == name);
        let is_request = |request: &Request<D>| matches!(request, Request::Buffer(event, _) if is_meant(event));
        self.drop_expired();
        remove_where(&self.queues.buffered, |buffered| is_meant(&buffered.event))
            | remove_where(&self.queues.waiting, |waiting| is_request(&waiting.request) && self.is_live(waiting))
    }

    /// Has the buffered events offered to the transitions once the step under way is over.
    #[inline]
    pub(super) fn unsettle_buffered(&self) {
        if self.has_buffered() {
            self.unsettled.set(true);
            self.pending.set(true);
        }
    }

    #[inline(never)]
    pub(super) fn offer_buffered_again(&self) {
        for buffered in self.queues.buffered.borrow_mut().iter_mut() {
            buffered.offered = false;
            self.pending.set(true);
        }
    }

    fn drop_expired(&self) {
        remove_where(&self.queues.buffered, |buffered| buffered.until <= self.now());
    }
}

impl<D: Clone> Machine<D> {
    pub(super) fn buffer(&self, host: &mut impl Host<D>, event: Event<D>, span: Time, from: Option<&Deciding>) -> bool {
        // Pressing jump twice before landing is still one jump.
        let now = self.now();
        remove_where(&self.queues.buffered, |buffered| buffered.event.name == event.name || buffered.until <= now);
        if self.offer(host, &event, Decision::Buffer(span), from) {
            return true;
        }
        self.record(Cause::Buffered, self.current.get(), StateId::ROOT);
        self.needs_cleanup.set(true);
        self.enqueue(&self.queues.buffered, "buffered events", Buffered { event, until: now + span, offered: true })
    }

    /// Offers the first buffered event that the present states have not seen. False if there is none.
    pub(super) fn offer_next_buffered(&self, host: &mut impl Host<D>) -> bool {
        self.drop_expired();
        let next = self.queues.buffered.borrow_mut().iter_mut().find(|buffered| !buffered.offered).map(|buffered| {
            buffered.offered = true;
            buffered.event.clone()
        });
        next.inspect(|event| _ = self.offer_buffered(host, event, Decision::Buffered, None)).is_some()
    }

    /// Offers the transitions each event that the present states have turned down, until one is taken.
    #[inline]
    pub(super) fn retry_buffered(&self, host: &mut impl Host<D>) -> bool {
        // Internal and released events come first, and each has this tried again.
        self.has_buffered()
            && !self.stalled.get()
            && self.queues.internal.borrow().is_empty()
            && self.queues.released.borrow().is_empty()
            && self.next_to_retry(0).is_some_and(|(index, event)| self.retry_from(host, index, event, None))
    }

    /// As [`retry_buffered`](Self::retry_buffered), from `event` on, which is likely to be at `index` in the buffer.
    pub(super) fn retry_from(
        &self,
        host: &mut impl Host<D>,
        mut index: usize,
        mut event: Event<D>,
        mut from: Option<&Deciding>,
    ) -> bool {
        while !self.offer_buffered(host, &event, Decision::Retry, from.take()) {
            // A guard may have cleared some.
            let buffered = self.queues.buffered.borrow();
            let is_it = |buffered: &Buffered<D>| buffered.event.name == event.name;
            let place =
                if buffered.get(index).is_some_and(is_it) { Some(index) } else { buffered.iter().position(is_it) };
            drop(buffered);
            let Some(next) = self.next_to_retry(place.map_or(0, |place| place + 1)) else { return false };
            (index, event) = next;
        }
        true
    }

    fn next_to_retry(&self, start: usize) -> Option<(usize, Event<D>)> {
        let buffered = self.queues.buffered.borrow();
        let mut later = buffered.iter().enumerate().skip(start);
        later
            .find(|(_, it)| it.offered && it.until > self.now() && self.chart.descriptors.knows(&it.event.name))
            .map(|(index, it)| (index, it.event.clone()))
    }

    pub(super) fn offer_buffered(
        &self,
        host: &mut impl Host<D>,
        event: &Event<D>,
        decision: Decision,
        from: Option<&Deciding>,
    ) -> bool {
        self.set_cause(Some(&event.name), event.data.clone());
        let mut choice = Preview::default();
        let handled = (decision != Decision::Retry).then_some(event);
        self.select(host, &Stimulus::named(self, &event.name, handled, StateId::ROOT), decision, from, &mut choice);
        if decision == Decision::Retry {
            // A guard that writes to a variable must not ask for its own evaluation.
            self.unsettled.set(false);
        }
        let is_taken = choice.is_taken();
        if is_taken {
            remove_where(&self.queues.buffered, |buffered| buffered.event.name == event.name);
            self.act_on(host, event, &mut choice);
        } else {
            self.set_cause(None, None);
        }
        is_taken
    }
}
