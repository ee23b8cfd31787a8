//! Converting the data that a snapshot's events and requests carry.

use crate::{Buffered, Deferred, Delivery, Event, Internal, Request, Snapshot, Timer, TimerKind, Waiting};

impl<D> Snapshot<D> {
    /// Whether it holds the data of any event, request or entry.
    pub fn has_data(&self) -> bool {
        let timed = self.timers.iter().filter_map(|timer| match &timer.kind {
            TimerKind::Delayed(_, event) | TimerKind::Delivery(Delivery { event, .. }) => Some(event),
            TimerKind::Hold(_) | TimerKind::Wake(_) => None,
        });
        let mut events = timed
            .chain(self.internal.iter().map(|internal| &internal.event))
            .chain(self.deferred.iter().map(|held| &held.event))
            .chain(self.buffered.iter().map(|buffered| &buffered.event));
        events.any(|event| event.data.is_some())
            || self.waiting.iter().any(|waiting| waiting.request.has_data())
            || self.unfinished.as_ref().is_some_and(|work| work.data.is_some())
            || self.supplement.as_ref().is_some_and(|more| more.entry_data.has_data())
    }

    /// Forgets the entry data that `keep` refuses.
    pub fn retain_entry_data(&mut self, mut keep: impl FnMut(&D) -> bool) {
        self.supplement = self.supplement.take().and_then(|more| more.map_data(|data| keep(&data).then_some(data)));
    }

    /// Converts the data of every event, request and entry. `convert` is also given the event's name, if there is one.
    pub fn map_data<E>(self, mut convert: impl FnMut(&str, D) -> Option<E>) -> Snapshot<E> {
        let convert = &mut convert;
        let timers = self.timers.into_iter().map(|Timer { due, id, owner, kind, depth }| {
            let kind = match kind {
                TimerKind::Hold(id) => TimerKind::Hold(id),
                TimerKind::Wake(token) => TimerKind::Wake(token),
                TimerKind::Delayed(id, event) => TimerKind::Delayed(id, event.map(convert)),
                TimerKind::Delivery(delivery) => TimerKind::Delivery(delivery.map(convert)),
            };
            Timer { due, id, owner, kind, depth }
        });
        Snapshot {
            timers: timers.collect(),
            internal: (self.internal.into_iter())
                .map(|Internal { event, only, depth }| Internal { event: event.map(convert), only, depth })
                .collect(),
            deferred: self
                .deferred
                .into_iter()
                .map(|Deferred { event, by, depth }| Deferred { event: event.map(convert), by, depth })
                .collect(),
            buffered: (self.buffered.into_iter())
                .map(|Buffered { event, until, offered }| Buffered { event: event.map(convert), until, offered })
                .collect(),
            waiting: self
                .waiting
                .into_iter()
                .map(|Waiting { request, from, serial, depth }| Waiting {
                    request: request.map(convert),
                    from,
                    serial,
                    depth,
                })
                .collect(),
            supplement: self.supplement.and_then(|more| more.map_data(|data| convert("", data))),
            unfinished: self.unfinished.map(|work| Box::new(work.map_data(convert))),
            phase: self.phase,
            now: self.now,
            active: self.active,
            current: self.current,
            previous: self.previous,
            memory: self.memory,
            history: self.history,
            stack: self.stack,
            last_timer_id: self.last_timer_id,
            latched: self.latched,
            stalled: self.stalled,
        }
    }
}

impl<D> Event<D> {
    fn map<E>(self, convert: &mut impl FnMut(&str, D) -> Option<E>) -> Event<E> {
        Event { data: self.data.and_then(|data| convert(&self.name, data)), name: self.name }
    }
}

impl<D> Delivery<D> {
    fn map<E>(self, convert: &mut impl FnMut(&str, D) -> Option<E>) -> Delivery<E> {
        Delivery { event: self.event.map(convert), to: self.to, label: self.label }
    }
}

impl<D> Request<D> {
    fn has_data(&self) -> bool {
        match self {
            Self::Go(_, _, data) | Self::Force(_, data) => data.is_some(),
            Self::Send(event) | Self::Buffer(event, _) | Self::Schedule(_, _, Delivery { event, .. }) => {
                event.data.is_some()
            }
            Self::Start | Self::Stop | Self::Pop | Self::Revert(_) | Self::Finish(_) | Self::FinishAs(_) => false,
        }
    }

    fn map<E>(self, convert: &mut impl FnMut(&str, D) -> Option<E>) -> Request<E> {
        match self {
            Self::Start => Request::Start,
            Self::Stop => Request::Stop,
            Self::Go(travel, target, data) => Request::Go(travel, target, data.and_then(|data| convert("", data))),
            Self::Force(target, data) => Request::Force(target, data.and_then(|data| convert("", data))),
            Self::FinishAs(name) => Request::FinishAs(name),
            Self::Pop => Request::Pop,
            Self::Revert(within) => Request::Revert(within),
            Self::Finish(success) => Request::Finish(success),
            Self::Send(event) => Request::Send(event.map(convert)),
            Self::Buffer(event, span) => Request::Buffer(event.map(convert), span),
            Self::Schedule(delay, id, delivery) => Request::Schedule(delay, id, delivery.map(convert)),
        }
    }
}
