//! The clock, and the timers that it sets off.

use std::cell::{Cell, LazyCell, RefCell};
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cursor::Activity;
use super::queues::remove_where;
use super::tick::OwedUpdates;
use super::timer_queue::{Key, TimerQueue};
use super::unfinished::{Check, TickStage};
use super::{Amount, Machine, Outcome, Snapshot};
use crate::{Delivery, Event, Host, Request, StateId, Time, TransitionId};

/// A timer this short continues the chain of steps that set it, or a cycle of them could hold up one tick for hours.
const INSTANT: Time = Time(Time::PER_SECOND / 10_000);

const HALFWAY: Time = Time(Time::LATEST.0 / 2);

/// Something that is due at a set time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer<D> {
    /// When, on the machine's clock. [`Time::NEVER`] for a [`TimerKind::Hold`] that is over.
    pub due: Time,
    /// What [`Machine::cancel`] knows it by, or 0.
    pub id: u64,
    /// The state whose exit cancels it, or the root.
    pub owner: StateId,
    /// What happens.
    pub kind: TimerKind<D>,
    #[serde(skip)]
    pub(super) depth: u32,
}

/// What a [`Timer`] does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimerKind<D> {
    /// An automatic transition's guard has held long enough.
    Hold(TransitionId),
    /// A transition fires for an event that came earlier.
    Delayed(TransitionId, Event<D>),
    /// An event arrives.
    Delivery(Delivery<D>),
    /// The host is woken, with this token.
    Wake(u64),
}

impl Time {
    fn earlier_by(self, shift: Self) -> Self {
        if self == Self::NEVER { self } else { self - shift }
    }
}

impl<D> Snapshot<D> {
    /// Whether its clock has too little time left to be worth keeping as it is.
    pub(super) fn is_late(&self) -> bool {
        self.now > HALFWAY + Time(HALFWAY.0 / 2)
    }

    /// Moves its clock, and all that is timed by it, back to halfway.
    pub(super) fn rewind(&mut self) {
        let shift = self.now - HALFWAY;
        let times = (self.active.iter_mut().map(|(_, since)| since))
            .chain(self.timers.iter_mut().map(|timer| &mut timer.due))
            .chain(self.buffered.iter_mut().map(|buffered| &mut buffered.until))
            .chain(self.supplement.iter_mut().flat_map(|more| &mut more.cooldowns).map(|(_, end)| end));
        times.chain([&mut self.now]).for_each(|time| *time = time.earlier_by(shift));
    }
}

pub(super) struct Timers<D> {
    pub(super) queue: RefCell<TimerQueue<D>>,
    pub(super) last_id: Cell<u64>,
    pub(super) alarm: Cell<Time>,
    /// When each ends. One stays until a tick has seen to what waited for it.
    pub(super) cooldowns: RefCell<BTreeMap<TransitionId, Time>>,
    pub(super) first_cooldown_end: Cell<Time>,
    pub(super) amounts: RefCell<BTreeMap<(TransitionId, Amount), f64>>,
    /// Where the tick under way ends.
    pub(super) tick_end: Cell<Time>,
    /// How many timers it has fired.
    pub(super) fired: Cell<u32>,
    /// Which states it has yet to update, if it was set aside and taken up again.
    pub(super) owed_updates: RefCell<Option<OwedUpdates>>,
}

impl<D> Default for Timers<D> {
    fn default() -> Self {
        Self {
            queue: RefCell::default(),
            last_id: Cell::new(0),
            alarm: Cell::new(Time::NEVER),
            cooldowns: RefCell::default(),
            first_cooldown_end: Cell::new(Time::NEVER),
            amounts: RefCell::default(),
            tick_end: Cell::default(),
            fired: Cell::default(),
            owed_updates: RefCell::default(),
        }
    }
}

impl<D> Machine<D> {
    /// The time on the machine's clock.
    ///
    /// It goes back to zero at a start if it is past half of [`Time::LATEST`], ahead of [`Host::starting`]. The alarm
    /// keeps its distance. A restore sets it to the snapshot's time, or to that half if this is in the last quarter.
    #[inline]
    pub fn now(&self) -> Time {
        self.now.get()
    }

    /// When the next timer is due or cooldown ends, or [`Time::NEVER`].
    #[inline]
    pub fn next_due(&self) -> Time {
        self.next_due.get()
    }

    /// The seconds that the tick under way, or else the latest, gives to each update.
    #[inline]
    pub fn tick_delta(&self) -> f64 {
        self.delta.get()
    }

    /// Moves the clock without a tick, for a machine that had nothing to do in that time.
    #[inline]
    pub fn skip(&self, span: Time) {
        self.now.set((self.now() + span).min(Time::LATEST));
    }

    /// Has [`Host::alarm`] called at this time, ahead of any timer that is due then. It replaces the earlier alarm.
    pub fn set_alarm(&self, due: Time) {
        self.clock.alarm.set(due);
        self.update_next_due();
    }

    /// Has [`Host::wake`] called after `delay`, unless `state` exits first. False if it is not active.
    pub fn wake_after(&self, state: StateId, delay: Time, token: u64) -> bool {
        self.is_active(state) && self.set_timer(delay, 0, state, TimerKind::Wake(token))
    }

    /// Withdraws a delayed event. False if it has arrived already, or never existed.
    pub fn cancel(&self, id: u64) -> bool {
        let is_waiting = |request: &Request<D>| matches!(request, Request::Schedule(_, waiting, _) if *waiting == id);
        id != 0
            && (self.cancel_timers(Key::Id(id))
                || remove_where(&self.queues.waiting, |waiting| is_waiting(&waiting.request)))
    }

    pub(super) fn set_delivery(&self, delay: Time, id: u64, owner: StateId, delivery: Delivery<D>) -> bool {
        !self.following.get() && self.set_timer(delay, id, owner, TimerKind::Delivery(delivery))
    }

    pub(super) fn set_timer(&self, delay: Time, id: u64, owner: StateId, kind: TimerKind<D>) -> bool {
        if !self.has_room(self.clock.queue.borrow().len(), "timers") {
            return false;
        }
        let (due, depth) = match self.activity.get() {
            // No delay means the next tick, not this one again.
            Activity::Tick(TickStage::Timers) if delay == Time::ZERO => (self.clock.tick_end.get() + Time(1), 0),
            Activity::Tick(TickStage::Timers) if delay < INSTANT => (self.now() + delay, self.depth.get()),
            _ => (self.now() + delay, 0),
        };
        self.insert_timer(Timer { due, id, owner, kind, depth });
        true
    }

    pub(super) fn insert_timer(&self, timer: Timer<D>) {
        self.needs_cleanup.set(true);
        self.clock.queue.borrow_mut().insert(timer);
        self.update_next_due();
    }

    /// Cancels the timers that have this key. False if there was none.
    #[inline]
    pub(super) fn cancel_timers(&self, key: Key) -> bool {
        let has_one = LazyCell::get(&self.clock).is_some_and(|clock| clock.queue.borrow().find(key).is_some());
        if has_one {
            self.remove_timers(key);
        }
        has_one
    }

    #[inline(never)]
    fn remove_timers(&self, key: Key) {
        // Each is dropped outside the borrow.
        std::iter::from_fn(|| self.clock.queue.borrow_mut().take(key)).for_each(drop);
        self.update_next_due();
    }

    pub(super) fn cancel_timers_where(&self, is_unwanted: impl Fn(&Timer<D>) -> bool) {
        let _cancelled = self.clock.queue.borrow_mut().take_where(is_unwanted);
        self.update_next_due();
    }

    pub(super) fn clear_timers(&self) {
        self.cancel_timers_where(|_| true);
    }

    /// Whether an automatic transition's guard has held for its whole delay. If it has just turned, starts the delay,
    /// unless `delay` gives none.
    pub(super) fn has_held(&self, id: TransitionId, delay: impl FnOnce() -> Option<Time>) -> bool {
        let due = self.clock.queue.borrow().find(Key::Hold(id)).map(|timer| timer.due);
        if let Some(due) = due {
            return due == Time::NEVER || due <= self.now();
        }
        let delay = delay();
        if let Some(delay) = delay.filter(|&delay| delay > Time::ZERO) {
            self.set_timer(delay, 0, self.chart[id].source, TimerKind::Hold(id));
        }
        delay == Some(Time::ZERO)
    }

    pub(super) fn disarm(&self, id: TransitionId) {
        self.cancel_timers(Key::Hold(id));
    }

    /// Gives a new run the whole of the clock, if the runs before it have used up half. No timer may be running.
    pub(super) fn rewind_if_late(&self) {
        if self.now() > HALFWAY {
            let (shift, clock) = (self.now.take(), &self.clock);
            clock.tick_end.set(clock.tick_end.get() - shift);
            self.set_alarm(clock.alarm.get().earlier_by(shift));
        }
    }

    /// Drops the time that is left of the tick. What was waiting for the next tick still arrives in it.
    pub(super) fn end_tick_now(&self) {
        let next_tick = self.clock.tick_end.replace(self.now()) + Time(1);
        let mut queue = self.clock.queue.borrow_mut();
        for timer in std::iter::from_fn(|| queue.pop()).collect::<Vec<_>>() {
            queue.insert(Timer { due: if timer.due == next_tick { self.now() + Time(1) } else { timer.due }, ..timer });
        }
        drop(queue);
        self.update_next_due();
    }

    pub(super) fn update_next_due(&self) {
        let first = self.clock.queue.borrow().first().map_or(Time::NEVER, |timer| timer.due);
        self.next_due.set(first.min(self.clock.alarm.get()).min(self.clock.first_cooldown_end.get()));
    }
}

impl<D: Clone> Machine<D> {
    pub(super) fn fire_next_timer(&self, host: &mut impl Host<D>) {
        if self.clock.alarm.get() <= self.now() {
            self.set_alarm(Time::NEVER);
            return host.alarm(self);
        }
        if self.clock.first_cooldown_end.get() <= self.now() {
            return self.end_cooldowns();
        }
        let timer = self.clock.queue.borrow_mut().pop();
        self.update_next_due();
        let Some(timer) = timer else { return };
        if timer.depth == 0 {
            self.stalled.set(false);
        }
        if !self.descend(host, timer.depth + 1) {
            return;
        }
        match timer.kind {
            TimerKind::Wake(token) => host.wake(self, token),
            _ if self.following.get() => {}
            TimerKind::Hold(_) => {
                // It stays, as the mark that the wait is over, in case a state refuses the transition for now.
                self.insert_timer(Timer { due: Time::NEVER, ..timer });
                self.unsettle();
            }
            TimerKind::Delayed(id, event) => {
                self.set_cause(Some(&event.name), event.data);
                let has_finished = self.outcome(timer.owner) == Outcome::Success;
                self.names_outcome.set(has_finished && self.is_outcome(&event.name, timer.owner));
                self.fire_delayed(host, id, Check::default());
            }
            TimerKind::Delivery(Delivery { event, to: Some(to), .. }) => host.deliver(self, &to, event),
            TimerKind::Delivery(delivery) => {
                self.send_now(host, delivery.event);
            }
        }
    }

    /// Sends an event after `delay`, and returns an id for [`cancel`](Self::cancel), or `None` if refused.
    pub fn send_after(&self, delay: Time, event: impl Into<Event<D>>) -> Option<u64> {
        self.schedule(StateId::ROOT, delay, event.into().into())
    }

    /// As [`send_after`](Self::send_after), for any delivery. Unless `owner` is the root, its exit cancels it.
    pub fn schedule(&self, owner: StateId, delay: Time, delivery: Delivery<D>) -> Option<u64> {
        let id = self.clock.last_id.get() + 1;
        let accepted = if !self.accepts_requests() {
            false
        } else if owner != StateId::ROOT || self.is_running() && self.starts_and_stops.get() == 0 {
            self.is_active(owner) && self.set_delivery(delay, id, owner, delivery)
        } else {
            // A start clears the timers, so this one has to be set after it.
            self.post(Request::Schedule(delay, id, delivery))
        };
        accepted.then(|| {
            self.clock.last_id.set(id);
            id
        })
    }

    /// The timers that are running, soonest first.
    pub fn timers(&self) -> Vec<Timer<D>> {
        self.clock.queue.borrow().to_vec().into_iter().filter(|timer| timer.due != Time::NEVER).collect()
    }

    /// Whether an automatic transition's delay has begun, and has yet to end.
    pub fn is_delaying(&self, id: TransitionId) -> bool {
        self.chart[id].waits && self.clock.queue.borrow().find(Key::Hold(id)).is_some_and(|it| it.due != Time::NEVER)
    }
}
