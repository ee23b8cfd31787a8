//! A tick: what was waiting, then due timers, then automatic guards, then updates.

use super::Machine;
use super::cursor::{Activity, Call, Scoped};
use super::unfinished::{Progress, Tick, TickStage};
use crate::{Fault, Host, StateId, Time, limits};

impl<D: Clone> Machine<D> {
    /// One tick: due timers, each at its own time, then automatic guards, then [`Host::update`].
    /// False, and nothing changes, if `seconds` is negative or not finite, or would take the clock to [`Time::LATEST`].
    /// The last is also a [`Fault::ClockLimit`].
    pub fn advance(&self, host: &mut impl Host<D>, seconds: f64) -> bool {
        Time::from_delta(seconds).is_some_and(|span| {
            let fits = self.now() + span < Time::LATEST;
            self.tick(host, span, seconds);
            fits
        })
    }

    /// [`advance`](Self::advance), for a caller that has `delta` as a `span` already.
    #[inline]
    pub fn tick(&self, host: &mut impl Host<D>, span: Time, delta: f64) {
        if !self.is_idle() {
            return;
        }
        let until = self.now() + span;
        if self.has_work()
            || self.next_due.get() <= until
            || until >= Time::LATEST
            || !self.decides()
            || host.polls() && self.chart.has_automatic
        {
            return self.tick_in_full(host, span, delta);
        }
        let _busy = Scoped::set(&self.activity, Activity::Tick(TickStage::Updates));
        let entries = self.open_tick(delta);
        self.now.set(until);
        self.visit_active(host, entries, |host, state| self.update(host, state, delta, Progress::Fresh));
    }

    /// A quicker [`tick`](Self::tick), for a caller that knows it has nothing to do but update one active state: the
    /// machine is idle, with no [work](Self::has_work), no guard to poll and no timer due.
    #[doc(hidden)]
    #[inline]
    pub fn tick_alone(&self, host: &mut impl Host<D>, state: StateId, span: Time, delta: f64) {
        let _busy = Scoped::set(&self.activity, Activity::UpdatingOne);
        self.now.set(self.now() + span);
        self.delta.set(delta);
        self.update(host, state, delta, Progress::Fresh);
        if self.pending.get() {
            self.run_to_completion(host);
        }
    }

    /// Returns how many entries came before the tick.
    #[inline]
    fn open_tick(&self, delta: f64) -> u64 {
        self.delta.set(delta);
        self.entries_before_tick.set(self.entries.get());
        self.entries.get()
    }

    #[inline(always)]
    fn update(&self, host: &mut impl Host<D>, state: StateId, delta: f64, from: Progress) {
        self.cursor.updated.set(state);
        self.cursor.hook(
            Call::Update,
            from,
            #[inline(always)]
            || host.update(self, state, delta),
        );
    }

    #[inline(never)]
    fn tick_in_full(&self, host: &mut impl Host<D>, span: Time, delta: f64) {
        if self.now() + span >= Time::LATEST {
            let _busy = self.occupy();
            return host.fault(self, Fault::ClockLimit);
        }
        if !self.clear_owed(host) || !self.is_idle() {
            return;
        }
        let _busy = Scoped::set(&self.activity, Activity::Tick(TickStage::Queues));
        self.open_tick(delta);
        self.cursor.updated.set(StateId::ROOT);
        self.clock.tick_end.set((self.now() + span).min(Time::LATEST));
        self.clock.fired.set(0);
        if self.pending.get() {
            self.run_to_completion(host);
        }
        self.tick_from(host, TickStage::Queues);
    }

    /// Does the rest of a tick that has reached `stage`, unless a pause has set it aside.
    #[inline(always)]
    pub(super) fn tick_from(&self, host: &mut impl Host<D>, stage: TickStage) {
        if stage == TickStage::Queues && !self.is_running() {
            return self.poll_once.set(false);
        }
        if stage <= TickStage::Timers && !self.owes.get() {
            self.fire_due_timers(host);
        }
        if stage <= TickStage::Poll && !self.owes.get() {
            self.poll(host);
        }
        if self.decides() && !self.owes.get() {
            let delta = self.delta.get();
            self.visit_active(host, self.entries_before_tick.get(), |host, state| {
                if self.is_owed_update(state) {
                    self.update(host, state, delta, Progress::Fresh);
                }
            });
        }
    }

    #[inline]
    fn fire_due_timers(&self, host: &mut impl Host<D>) {
        let clock = &**self.clock;
        self.activity.set(Activity::Tick(TickStage::Timers));
        while self.next_due.get() <= clock.tick_end.get() && !self.suspended.get() {
            if clock.fired.get() >= limits::TIMERS_PER_TICK {
                return self.cut_tick_short(host);
            }
            clock.fired.set(clock.fired.get() + 1);
            self.now.set(self.now().max(self.next_due.get()));
            self.fire_next_timer(host);
            self.run_to_completion(host);
            if self.owes.get() {
                return;
            }
        }
        self.now.set(clock.tick_end.get());
    }

    #[cold]
    fn cut_tick_short(&self, host: &mut impl Host<D>) {
        self.end_tick_now();
        self.activity.set(Activity::Tick(TickStage::Poll));
        host.fault(self, Fault::TimerLimit);
        self.run_to_completion(host);
    }

    #[inline]
    fn poll(&self, host: &mut impl Host<D>) {
        let polls = self.poll_once.get() || self.chart.has_automatic && host.polls();
        if self.poll_once.take() && self.is_running() {
            self.activity.set(Activity::Tick(TickStage::Poll));
            // A save of version 1 that was made on the way into a final state has yet to finish.
            self.finish_if_final(host);
            self.run_to_completion(host);
        }
        self.activity.set(Activity::Tick(TickStage::Updates));
        if polls && self.decides() && !self.stalled.get() && !self.suspended.get() && !self.owes.get() {
            self.take_automatic(host, None);
            self.run_to_completion(host);
        }
    }

    /// False for a state that a tick which was taken up again has updated already, or has entered.
    #[inline]
    fn is_owed_update(&self, state: StateId) -> bool {
        self.clock.owed_updates.borrow().as_ref().is_none_or(|owed| owed.binary_search(&state).is_ok())
    }

    /// What is left of the tick under way, if anything is.
    pub(super) fn tick_left(&self) -> Option<Tick> {
        let (cursor, before) = (&self.cursor, self.entries_before_tick.get());
        let (stage, updates) = match self.activity.get() {
            Activity::Idle | Activity::Working => return None,
            Activity::UpdatingOne => (TickStage::Updates, Vec::new()),
            Activity::Tick(stage) => {
                let active = self.active.borrow();
                let ahead = active.iter().filter(|visit| visit.serial <= before && visit.state > cursor.updated.get());
                (stage, ahead.map(|visit| visit.state).filter(|&state| self.is_owed_update(state)).collect())
            }
        };
        let is_updating = stage == TickStage::Updates && cursor.call.get() == Call::Update && cursor.part.get() > 0;
        let has_time = stage <= TickStage::Timers;
        (stage < TickStage::Updates || is_updating || !updates.is_empty()).then(|| Tick {
            stage,
            left: if has_time { self.clock.tick_end.get() - self.now() } else { Time::ZERO },
            // JSON has no other numbers.
            delta: Some(self.delta.get()).filter(|delta| delta.is_finite()).unwrap_or_default(),
            timers_fired: if has_time { self.clock.fired.get() } else { 0 },
            updating: is_updating.then(|| (cursor.updated.get(), cursor.part.get())),
            updates,
        })
    }

    /// Puts a busy machine back inside a tick.
    pub(super) fn reopen_tick(&self, tick: &Tick) {
        self.activity.set(Activity::Tick(tick.stage));
        self.open_tick(tick.delta);
        self.cursor.updated.set(StateId::ROOT);
        self.clock.tick_end.set((self.now() + tick.left).min(Time::LATEST));
        self.clock.fired.set(tick.timers_fired);
        self.clock.owed_updates.replace(Some(tick.updates.clone()));
    }

    /// Finishes an update whose parts up to `part` are over.
    pub(super) fn update_from(&self, host: &mut impl Host<D>, state: StateId, part: u8) {
        if self.visit_of(state).is_some() && self.decides() {
            self.update(host, state, self.delta.get(), Progress::Part(part));
        }
    }
}
