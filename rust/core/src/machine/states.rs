//! What a step does to each state and transition, and what follows from that.

use super::cursor::Call;
use super::queues::remove_where;
use super::timer_queue::Key;
use super::unfinished::Progress;
use super::{EntryReason, Machine, Outcome, Visit};
use crate::{Host, Kind, StateId, TransitionId};

impl<D: Clone> Machine<D> {
    #[inline(always)]
    pub(super) fn moved(&self) {
        self.unsettle();
        if self.needs_cleanup.get() {
            self.discard_abandoned_frames();
            self.offer_buffered_again();
        }
    }

    #[inline(always)]
    pub(super) fn take(&self, host: &mut impl Host<D>, id: TransitionId, from: Progress) {
        self.run_block(host, &self.chart[id].actions, Call::TakeAction, from);
        self.cursor.hook(Call::Take, from, || host.take(self, id));
    }

    pub(super) fn record_history(&self, exits: &[StateId]) {
        let chart = &*self.chart;
        let children =
            exits.iter().filter(|&&state| chart[state].has_history).flat_map(|&state| &chart[state].children);
        for &id in children.filter(|&&child| chart[child].kind.is_history()) {
            let mut history = self.past.history.borrow_mut();
            let index = history.iter().position(|(known, _)| *known == id).unwrap_or_else(|| {
                history.push((id, Vec::new()));
                history.len() - 1
            });
            let states = &mut history[index].1;
            states.clear();
            states.extend(self.to_remember(id));
            if states.is_empty() {
                history.remove(index);
            }
        }
    }

    #[inline(always)]
    pub(super) fn exit_state(&self, host: &mut impl Host<D>, state: StateId, from: Progress) {
        self.exit_with(host, state, from, |host| host.exit(self, state));
    }

    #[cold]
    pub(super) fn exit_silently(&self, host: &mut impl Host<D>, state: StateId, from: Progress) {
        self.exit_with(host, state, from, |_| {});
    }

    #[inline(always)]
    fn exit_with<H: Host<D>>(&self, host: &mut H, state: StateId, from: Progress, tell: impl FnOnce(&mut H)) {
        let row = &self.rows[state.index()];
        if row.outcome.get() == Outcome::None {
            row.outcome.set(Outcome::Cancelled);
        }
        self.run_blocks(host, &self.chart[state].on_exit, Call::ExitAction, from);
        self.cursor.hook(Call::Exit, from, || tell(host));
        row.active.set(false);
        let mut active = self.active.borrow_mut();
        if active.last().is_some_and(|last| last.state == state) {
            active.pop();
        } else if let Ok(place) = active.binary_search_by_key(&state, |visit| visit.state) {
            active.remove(place);
        }
        drop(active);
        if self.needs_cleanup.get() {
            self.clean_up_after(state);
        }
        if self.has_supplement.get() {
            self.drop_entry_data(state);
        }
    }

    #[inline(never)]
    fn clean_up_after(&self, state: StateId) {
        self.cancel_timers(Key::Owner(state));
        if self.has_latches.get()
            && let Some(first) = self.chart.transitions_of(state).next()
        {
            self.unlatch_all(first..=self.chart.transitions_of(state).last().unwrap_or(first));
        }
        // Only a state that finished has events of its own, and a runaway chart's queue is long.
        if self.outcome(state) != Outcome::Cancelled {
            remove_where(&self.queues.internal, |internal| internal.only == state);
        }
        self.release_deferred(state);
    }

    #[inline(always)]
    pub(super) fn enter_state(&self, host: &mut impl Host<D>, state: StateId, from: Progress, reason: EntryReason) {
        let compiled = &self.chart[state];
        if from == Progress::Fresh {
            let (row, parent) = (&self.rows[state.index()], &self.rows[compiled.parent.index()]);
            row.outcome.set(Outcome::None);
            if parent.child.get() != state {
                parent.previous_child.set(parent.child.replace(state));
            }
            self.activate(state, self.now(), reason);
            if self.has_supplement.get() {
                self.keep_entry_data(state);
            }
        }
        self.run_blocks(host, &compiled.on_entry, Call::EntryAction, from);
        self.cursor.hook(Call::Enter, from, || host.enter(self, state));
    }

    /// Has a state's parent remember it, for a state that became active with no entry.
    pub(super) fn note_child(&self, state: StateId) {
        let parent = self.chart[state].parent;
        let row = &self.rows[parent.index()];
        if row.child.get() != state && self.chart[parent].kind != Kind::Parallel {
            row.previous_child.set(row.child.replace(state));
        }
    }

    #[inline(always)]
    pub(super) fn activate(&self, state: StateId, since: crate::Time, reason: EntryReason) {
        self.rows[state.index()].active.set(true);
        self.entries.set(self.entries.get() + 1);
        let visit = Visit { state, reason, since, serial: self.entries.get() };
        let mut active = self.active.borrow_mut();
        if active.last().is_none_or(|last| last.state < state) {
            active.push(visit);
        } else {
            let place = active.partition_point(|earlier| earlier.state < state);
            active.insert(place, visit);
        }
    }

    pub(super) fn reach_final(&self, state: StateId) {
        let mut parent = self.chart[state].parent;
        if self.chart[parent].kind != Kind::Parallel {
            self.finish_state(parent, true, &self.chart[state].name);
            parent = self.chart[parent].parent;
        }
        while self.chart[parent].kind == Kind::Parallel && self.is_complete(parent) {
            self.finish_state(parent, true, "");
            // The standard's algorithm looks no further up than the grandparent.
            if self.chart.dialect() == crate::Dialect::Scxml {
                break;
            }
            parent = self.chart[parent].parent;
        }
    }

    fn is_complete(&self, state: StateId) -> bool {
        let chart = &*self.chart;
        let is_reached = |state: StateId| chart[state].kind == Kind::Final && self.is_active(state);
        match chart[state].kind {
            Kind::Parallel => chart.substates(state).all(|region| self.is_complete(region)),
            Kind::Final => is_reached(state),
            _ => is_reached(self.rows[state.index()].child.get()),
        }
    }
}
