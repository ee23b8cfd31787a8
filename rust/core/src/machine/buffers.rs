//! Events that wait a while for something to take them.
//!
//! After a change of state each is offered afresh. When only a guard, a gate or a cooldown may have changed, each is
//! offered to the transitions alone, since the handlers have had their say.

use super::buffer::Buffer;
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
        self.buffer_end.get() > self.now()
    }

    /// The enabled transitions of the machine and its active states that listen for a buffered event.
    pub fn buffered_transitions(&self) -> impl Iterator<Item = TransitionId> {
        let listens = |id: TransitionId, event| self.chart.descriptors.matches(&self.chart[id].descriptors, event);
        self.active_transitions().filter(move |&id| {
            self.has_buffered()
                && self.queues.buffered.borrow().listened_for(None, self.now()).any(|(_, event)| listens(id, event))
        })
    }

    /// Forgets the buffered event of this name, or all of them, and any request to buffer one that is still waiting.
    /// False if there was none.
    pub fn clear_buffered(&self, name: Option<&str>) -> bool {
        let is_meant = |event: &Event<D>| name.is_none_or(|name| event.name == name);
        let is_request = |request: &Request<D>| matches!(request, Request::Buffer(event, _) if is_meant(event));
        self.drop_expired();
        name.map_or_else(|| self.empty_buffer(), |name| self.unbuffer(name))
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

    #[inline]
    pub(super) fn offer_buffered_again(&self) {
        if self.buffer_end.get() != Time::ZERO {
            self.queues.buffered.borrow_mut().mark_unoffered();
            self.pending.set(true);
        }
    }

    /// Returns what `edit` has removed, to be dropped outside the borrow.
    fn edit_buffer<R>(&self, edit: impl FnOnce(&mut Buffer<D>) -> R) -> R {
        let mut buffer = self.queues.buffered.borrow_mut();
        let removed = edit(&mut buffer);
        self.buffer_end.set(buffer.end());
        removed
    }

    pub(super) fn add_to_buffer(&self, buffered: Buffered<D>) {
        if buffered.until > self.now() {
            let descriptor = self.chart.descriptors.known(&buffered.event.name);
            self.edit_buffer(|buffer| buffer.push(buffered, descriptor));
        }
    }

    fn unbuffer(&self, name: &str) -> bool {
        self.buffer_end.get() != Time::ZERO && self.edit_buffer(|buffer| buffer.remove(name)).is_some()
    }

    /// False if it was empty already.
    pub(super) fn empty_buffer(&self) -> bool {
        self.buffer_end.get() != Time::ZERO && self.edit_buffer(std::mem::take).len() > 0
    }

    fn drop_expired(&self) {
        while self.buffer_end.get() != Time::ZERO && self.edit_buffer(|it| it.pop_expired(self.now())).is_some() {}
    }
}

impl<D: Clone> Machine<D> {
    pub(super) fn buffer(&self, host: &mut impl Host<D>, event: Event<D>, span: Time, from: Option<&Deciding>) -> bool {
        // Pressing jump twice before landing is still one jump.
        let now = self.now();
        self.unbuffer(&event.name);
        self.drop_expired();
        if self.offer(host, &event, &event, None, Decision::Buffer(span), from) {
            return true;
        }
        self.record(Cause::Buffered, self.current.get(), StateId::ROOT);
        self.needs_cleanup.set(true);
        self.pending.set(true);
        let has_room = self.has_room(self.queues.buffered.borrow().len(), "buffered events");
        if has_room {
            self.add_to_buffer(Buffered { event, until: now + span, offered: true });
        }
        has_room
    }

    /// Offers the first buffered event that the present states have not seen. False if there is none.
    #[inline]
    pub(super) fn offer_next_buffered(&self, host: &mut impl Host<D>) -> bool {
        self.buffer_end.get() != Time::ZERO && {
            self.drop_expired();
            let next = self.queues.buffered.borrow_mut().next_unoffered().cloned();
            next.inspect(|event| _ = self.offer_buffered(host, event, Decision::Buffered, None)).is_some()
        }
    }

    /// Offers the transitions each event that the present states have turned down, until one is taken.
    #[inline]
    pub(super) fn retry_buffered(&self, host: &mut impl Host<D>) -> bool {
        // Internal and released events come first, and each has this tried again.
        self.has_buffered()
            && !self.stalled.get()
            && self.queues.internal.borrow().is_empty()
            && self.queues.released.borrow().is_empty()
            && self.next_to_retry(None).is_some_and(|event| self.retry_from(host, event, None))
    }

    /// As [`retry_buffered`](Self::retry_buffered), from `event` on. If a guard clears that one, it starts over.
    #[inline(never)]
    pub(super) fn retry_from(&self, host: &mut impl Host<D>, mut event: Event<D>, mut from: Option<&Deciding>) -> bool {
        while !self.offer_buffered(host, &event, Decision::Retry, from.take()) {
            let Some(next) = self.next_to_retry(Some(&event.name)) else { return false };
            event = next;
        }
        true
    }

    #[inline(never)]
    fn next_to_retry(&self, after: Option<&str>) -> Option<Event<D>> {
        let buffer = self.queues.buffered.borrow();
        buffer.listened_for(after, self.now()).find(|(it, _)| it.offered).map(|(it, _)| it.event.clone())
    }

    #[inline(never)]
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
            self.unbuffer(&event.name);
            self.act_on(host, event, &mut choice);
        } else {
            self.set_cause(None, None);
        }
        is_taken
    }
}
