//! What waits for its turn.

use std::cell::{Cell, LazyCell, RefCell};
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::Machine;
use super::buffer::Buffer;
use super::entry::EntryData;
use super::heading::Hidden;
use super::remainder::Interrupted;
use super::unfinished::Unfinished;
use crate::{Event, Fault, Host, Request, StateId, Time, limits};

/// A request that was made while the machine was busy or suspended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiting<D> {
    /// What is asked.
    pub request: Request<D>,
    /// The state that asked, whose exit cancels the request; or the root.
    pub from: StateId,
    /// The visit that asked, or 0 for whichever is under way when the request runs.
    #[serde(skip)]
    pub(super) serial: u64,
    #[serde(skip)]
    pub(super) depth: u32,
}

/// An event that the chart itself raised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Internal<D> {
    /// What was raised.
    pub event: Event<D>,
    /// The one state that hears it, for `done` and `failed`; or the root for all.
    pub only: StateId,
    #[serde(skip)]
    pub(super) depth: u32,
}

/// An event that a state holds until it exits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deferred<D> {
    /// What is held.
    pub event: Event<D>,
    /// The state that holds it, or the root once it is released.
    pub by: StateId,
    #[serde(skip)]
    pub(super) depth: u32,
}

/// An event that is offered again whenever it may fare better.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Buffered<D> {
    /// What is offered.
    pub event: Event<D>,
    /// When it expires.
    pub until: Time,
    /// Whether the present states have turned it down.
    pub offered: bool,
}

impl<D> Waiting<D> {
    pub(super) fn new(request: Request<D>, from: StateId) -> Self {
        Self { request, from, serial: 0, depth: 1 }
    }
}

impl<D> Deferred<D> {
    pub(super) fn new(event: Event<D>, by: StateId) -> Self {
        Self { event, by, depth: 1 }
    }
}

pub(super) type Queue<T> = RefCell<VecDeque<T>>;

pub(super) struct Queues<D> {
    pub(super) waiting: Queue<Waiting<D>>,
    pub(super) internal: Queue<Internal<D>>,
    pub(super) deferred: Queue<Deferred<D>>,
    pub(super) released: Queue<Deferred<D>>,
    pub(super) buffered: LazyCell<Box<RefCell<Buffer<D>>>>,
    pub(super) entry_data: RefCell<EntryData<D>>,
    /// What a pause or a restore has left to do.
    pub(super) owed: RefCell<Option<Box<Unfinished<D>>>>,
    pub(super) hidden: RefCell<Option<Box<Hidden>>>,
    pub(super) interrupted: RefCell<Option<Interrupted<D>>>,
    /// The name of a queue that turned something away, until the host is told.
    pub(super) overflow: Cell<Option<&'static str>>,
    /// Whether the host has been told since the machine was last at rest.
    pub(super) overflowed: Cell<bool>,
}

impl<D> Default for Queues<D> {
    fn default() -> Self {
        Self {
            waiting: Queue::default(),
            internal: Queue::default(),
            deferred: Queue::default(),
            released: Queue::default(),
            buffered: LazyCell::default(),
            entry_data: RefCell::default(),
            owed: RefCell::default(),
            hidden: RefCell::default(),
            interrupted: RefCell::default(),
            overflow: Cell::default(),
            overflowed: Cell::default(),
        }
    }
}

pub(super) fn pop<T>(queue: &Queue<T>) -> Option<T> {
    queue.borrow_mut().pop_front()
}

/// Removes what is `unwanted`, and drops it outside the borrow. Returns whether there was any.
pub(super) fn remove_where<T>(queue: &Queue<T>, unwanted: impl Fn(&T) -> bool) -> bool {
    let mut index = 0;
    let mut removed = false;
    loop {
        let found = queue.borrow().iter().skip(index).position(&unwanted);
        let Some(offset) = found else { return removed };
        index += offset;
        let item = queue.borrow_mut().remove(index);
        removed |= item.is_some();
    }
}

impl<D> Machine<D> {
    /// The queues, if anything has ever been in one. Each step looks, and most machines need never make them.
    #[inline]
    pub(super) fn used_queues(&self) -> Option<&Queues<D>> {
        LazyCell::get(&self.queues).map(|queues| &**queues)
    }

    /// Whether a queue of this length can take one more. If not, the host hears of it when the machine next settles.
    pub(super) fn has_room(&self, length: usize, name: &'static str) -> bool {
        let has_room = length < limits::WAITING;
        if !has_room {
            self.queues.overflow.set(Some(name));
            self.pending.set(true);
        }
        has_room
    }

    /// False if the visit that made the request is over.
    pub(super) fn is_live(&self, waiting: &Waiting<D>) -> bool {
        waiting.serial == 0
            || waiting.from == StateId::ROOT
            || self.visit_of(waiting.from).is_some_and(|visit| visit.serial == waiting.serial)
    }

    pub(super) fn enqueue<T>(&self, queue: &Queue<T>, name: &'static str, item: T) -> bool {
        let has_room = self.has_room(queue.borrow().len(), name);
        if has_room {
            queue.borrow_mut().push_back(item);
            self.pending.set(true);
        }
        has_room
    }

    pub(super) fn raise(&self, event: Event<D>, only: StateId) {
        if !self.following.get() && !self.replaying.get() {
            let depth = self.depth.get() + 1;
            self.enqueue(&self.queues.internal, "internal events", Internal { event, only, depth });
        }
    }

    pub(super) fn report_overflow(&self, host: &mut impl Host<D>) {
        let Some(queue) = self.used_queues().and_then(|queues| queues.overflow.take()) else { return };
        if !self.queues.overflowed.replace(true) {
            host.fault(self, Fault::Full(queue));
        } else if self.depth.get() > 2 {
            // Steps that each cause several more keep the queue full, and would need millions to reach the chain limit.
            self.break_cycle(host);
        }
    }

    pub(super) fn come_to_rest(&self) {
        self.used_queues().inspect(|queues| queues.overflowed.set(false));
        self.pending.set(self.expects_start.get() || self.holding.get() && !self.queues.waiting.borrow().is_empty());
    }

    /// Removes the waiting requests, and returns those that no state made. An expected start is called off.
    pub fn take_waiting(&self) -> Vec<Request<D>> {
        self.expects_start.set(false);
        self.starts_and_stops.set(0);
        self.accepting.set(self.is_running());
        let waiting = self.queues.waiting.take().into_iter();
        waiting.filter(|waiting| waiting.from == StateId::ROOT).map(|waiting| waiting.request).collect()
    }

    /// Drops all that would run next, except starts and stops.
    pub(super) fn drop_queued(&self) {
        self.queues.internal.take();
        self.queues.released.take();
        self.queues.overflow.take();
        remove_where(&self.queues.waiting, |waiting| !matches!(waiting.request, Request::Start | Request::Stop));
    }

    pub(super) fn release_deferred(&self, state: StateId) {
        let count = self.used_queues().map_or(0, |queues| queues.deferred.borrow().len());
        // One turn of the ring keeps the order both of what stays and of what goes.
        for _ in 0..count {
            let Some(held) = pop(&self.queues.deferred) else { break };
            if held.by == state {
                let released = Deferred { event: held.event, by: StateId::ROOT, depth: self.depth.get() + 1 };
                self.enqueue(&self.queues.released, "deferred events", released);
            } else {
                self.queues.deferred.borrow_mut().push_back(held);
            }
        }
    }
}
