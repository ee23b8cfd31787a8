//! A tick: what was waiting, then due timers, then automatic guards, then updates.

use super::Machine;
use super::cursor::{Activity, Call, Scoped};
use super::unfinished::{Progress, Tick, TickStage};
use crate::{Fault, Host, Kind, StateId, Time, limits};

/// What a tick that was set aside knows of the states that were active when it was taken up again.
pub(super) struct OwedUpdates {
    /// Those that it has yet to update, in document order.
    states: Vec<StateId>,
    /// How many entries there had been.
    entries: u64,
}

impl<D: Clone> Machine<D> {
    /// One tick: due timers, each at its own time, then automatic guards, then [`Host::update`].
    ///
    /// Each place in the chart gets one update. A state that is entered in the tick is updated in it, unless it replaces
    /// one that has been, or lies inside one that does.
    ///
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
        if self.has_work() || self.next_due.get() <= until || until >= Time::LATEST || !self.decides() {
            return self.tick_in_full(host, span, delta);
        }
        let _busy = Scoped::set(&self.activity, Activity::Tick(TickStage::Updates));
        self.open_tick(delta);
        self.now.set(until);
        if self.has_reviews() && host.polls() {
            self.cursor.updated.set(StateId::ROOT);
            self.check_guards(host);
            if !self.decides() || self.owes.get() {
                return;
            }
            self.open_tick(delta);
        }
        self.visit_active(host, 0, |host, state| self.update(host, state, delta, Progress::Fresh));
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
            self.finish_tick_alone(host, state);
        }
    }

    /// What the update asked for may enter states whose places have yet to be updated.
    #[inline(never)]
    fn finish_tick_alone(&self, host: &mut impl Host<D>, state: StateId) {
        if !self.has_places_after(state) {
            return self.run_to_completion(host);
        }
        let entries = self.entries.get();
        self.activity.set(Activity::Tick(TickStage::Updates));
        self.entries_before_update.set(entries);
        self.clock.owed_updates.replace(Some(OwedUpdates { states: Vec::new(), entries }));
        self.run_to_completion(host);
        self.update_the_rest(host);
        self.clock.owed_updates.take();
    }

    /// Whether any place has its turn after this state: one inside it, or a later region.
    fn has_places_after(&self, state: StateId) -> bool {
        let chart = &*self.chart;
        let has_later_region = |outer: StateId| chart[outer].kind == Kind::Parallel && chart[outer].last > state;
        !chart[state].atomic || chart.has_parallel && chart.ancestors(state).any(has_later_region)
    }

    #[inline]
    fn open_tick(&self, delta: f64) {
        self.delta.set(delta);
        self.entries_before_update.set(self.entries.get());
    }

    /// Visits the active states from the one at `index` on, and those that `hook` leads to in places still to come.
    #[inline(always)]
    pub(super) fn visit_active<H: Host<D>>(
        &self,
        host: &mut H,
        mut index: usize,
        mut hook: impl FnMut(&mut H, StateId),
    ) {
        while let Some(visit) = self.visit_at(index) {
            index += 1;
            if self.suspended.get() {
                return;
            }
            hook(host, visit.state);
            if self.pending.get() {
                let Some(next) = self.settle_after(host, visit.state) else { return };
                index = next;
            }
        }
    }

    /// Does what the visit to a state has asked for, and gives the index of the next one to visit.
    #[inline(never)]
    fn settle_after(&self, host: &mut impl Host<D>, visited: StateId) -> Option<usize> {
        let entries = self.entries.get();
        self.run_to_completion(host);
        // A pause keeps the rest of a tick for later, but has no way to keep the caller's own hook.
        (!self.owes.get() || self.activity.get() == Activity::Working).then(|| self.move_past(visited, entries))
    }

    /// The last state, in document order, whose place has had its turn, if `visited` had its own after this many entries.
    fn last_passed(&self, visited: StateId, entries: u64) -> StateId {
        let chart = &*self.chart;
        let was_left = |&state: &StateId| self.visit_of(state).is_none_or(|visit| visit.serial > entries);
        let path = std::iter::once(visited).chain(chart.ancestors(visited)).filter(|&state| state != StateId::ROOT);
        path.filter(was_left).last().map_or(visited, |left| {
            // A region is a place of its own. Any other state shares one with its siblings.
            let parent = chart[left].parent;
            chart[if chart[parent].kind == Kind::Parallel { left } else { parent }].last
        })
    }

    /// Gives the index of the active state whose turn comes after [that](Self::last_passed).
    #[inline]
    fn move_past(&self, visited: StateId, entries: u64) -> usize {
        let passed = if visited == StateId::ROOT { visited } else { self.last_passed(visited, entries) };
        self.cursor.updated.set(passed);
        self.entries_before_update.set(self.entries.get());
        self.active.borrow().partition_point(|visit| visit.state <= passed)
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
        if self.pending.get() && (!self.clear_owed(host) || self.suspended.get()) {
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
        self.update_the_rest(host);
    }

    fn update_the_rest(&self, host: &mut impl Host<D>) {
        if self.decides() && !self.owes.get() {
            let delta = self.delta.get();
            let next = self.move_past(self.cursor.updated.get(), self.entries_before_update.get());
            self.visit_active(host, next, |host, state| {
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
        let polls = self.poll_once.get() || self.has_reviews() && host.polls();
        if self.poll_once.take() && self.is_running() {
            self.activity.set(Activity::Tick(TickStage::Poll));
            // A save of version 1 that was made on the way into a final state has yet to finish.
            self.finish_if_final(host);
            self.run_to_completion(host);
        }
        self.activity.set(Activity::Tick(TickStage::Updates));
        if polls {
            self.check_guards(host);
        }
    }

    #[inline]
    fn check_guards(&self, host: &mut impl Host<D>) {
        if self.decides() && !self.stalled.get() && !self.suspended.get() && !self.owes.get() {
            self.review(host, None);
            self.run_to_completion(host);
        }
    }

    /// False for a state that a tick which was taken up again has updated already, wherever an edit has moved it.
    #[inline]
    fn is_owed_update(&self, state: StateId) -> bool {
        self.clock.owed_updates.borrow().as_ref().is_none_or(|owed| {
            owed.states.binary_search(&state).is_ok() || self.visit_of(state).is_some_and(|it| it.serial > owed.entries)
        })
    }

    /// What is left of the tick under way, if anything is.
    pub(super) fn tick_left(&self) -> Option<Tick> {
        let (cursor, is_alone) = (&self.cursor, self.activity.get() == Activity::UpdatingOne);
        let (stage, passed) = match self.activity.get() {
            Activity::Idle | Activity::Working => return None,
            Activity::UpdatingOne => (TickStage::Updates, cursor.updated.get()),
            Activity::Tick(stage) => (stage, self.last_passed(cursor.updated.get(), self.entries_before_update.get())),
        };
        let is_updating = stage == TickStage::Updates && cursor.call.get() == Call::Update && cursor.part.get() > 0;
        let knows_place = passed != StateId::ROOT || self.clock.owed_updates.borrow().is_none();
        let has_time = stage <= TickStage::Timers;
        (stage < TickStage::Updates || is_updating || self.has_places_after(passed)).then(|| Tick {
            stage,
            left: if has_time { self.clock.tick_end.get() - self.now() } else { Time::ZERO },
            // JSON has no other numbers.
            delta: Some(self.delta.get()).filter(|delta| delta.is_finite()).unwrap_or_default(),
            timers_fired: if has_time { self.clock.fired.get() } else { 0 },
            updating: (stage == TickStage::Updates && knows_place)
                .then(|| (passed, if is_updating { cursor.part.get() } else { 0 })),
            updates: self.active().filter(|&state| !is_alone && state > passed && self.is_owed_update(state)).collect(),
        })
    }

    /// Puts a busy machine back inside a tick.
    pub(super) fn reopen_tick(&self, tick: &Tick) {
        self.activity.set(Activity::Tick(tick.stage));
        self.open_tick(tick.delta);
        let passed = tick.updating.filter(|_| tick.stage == TickStage::Updates).map(|(state, _)| state);
        let passed = passed.filter(|&passed| tick.updates.iter().all(|&owed| owed > passed));
        self.cursor.updated.set(passed.unwrap_or_default());
        self.clock.tick_end.set((self.now() + tick.left).min(Time::LATEST));
        self.clock.fired.set(tick.timers_fired);
        let has_begun = tick.stage == TickStage::Updates && passed != Some(StateId::ROOT);
        // If an edit has removed the state that marked its place, or moved others ahead of it, only the list says what is left.
        let entries = if passed.is_some() { self.entries.get() } else { u64::MAX };
        self.clock.owed_updates.replace(has_begun.then(|| OwedUpdates { states: tick.updates.clone(), entries }));
    }

    /// Finishes an update whose parts up to `part` are over.
    pub(super) fn update_from(&self, host: &mut impl Host<D>, state: StateId, part: u8) {
        if self.visit_of(state).is_some() && self.decides() {
            self.update(host, state, self.delta.get(), Progress::Part(part));
        }
    }
}
