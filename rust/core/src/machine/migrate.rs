//! Carrying a machine over to a chart that has changed.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::plan::Plan;
use super::unfinished::{Progress, Task};
use super::{Cause, Machine, Phase, Snapshot, TimerKind};
use crate::{Chart, Host, Kind, Request, StateId, Target, Time, TransitionId};

impl<D> Snapshot<D> {
    /// Renumbers the snapshot for `chart`, given what each state and transition has become.
    ///
    /// Whatever is gone or no longer fits is dropped, so the result is safe to restore whatever the maps say.
    /// Returns false if states that were active together can't be any more.
    pub fn remap(
        &mut self,
        chart: &Chart,
        states: impl Fn(StateId) -> Option<StateId>,
        transitions: impl Fn(TransitionId) -> Option<TransitionId>,
    ) -> bool {
        let find = |state| if state == StateId::ROOT { Some(state) } else { states(state) };
        let update = |state: &mut StateId| find(*state).map(|found| *state = found).is_some();
        let real = |state| find(state).filter(|&state| !chart[state].kind.is_history()).unwrap_or_default();
        let leaves_of = |old: &[StateId]| {
            let kept = chart.consistent(old.iter().filter_map(|&state| states(state)));
            let inner =
                (0..kept.len()).filter(|&at| kept.get(at + 1).is_none_or(|&next| !chart.contains(kept[at], next)));
            inner.map(|at| kept[at]).collect::<Vec<_>>()
        };

        let mut fits = remap_active(&mut self.active, self.now, chart, &states);
        if let Some(work) = &mut self.unfinished {
            work.renumber(find, &transitions);
            if let Some(position) = &mut work.position {
                fits &= remap_active(&mut position.active, self.now, chart, &states);
                position.current = real(position.current);
            }
        }
        (self.current, self.previous) = (real(self.current), real(self.previous));
        if self.phase == Phase::Stopped || self.phase == Phase::Finished && chart[self.current].kind != Kind::Final {
            (self.phase, self.current) = (Phase::Stopped, StateId::ROOT);
        }
        self.memory.retain_mut(|(state, memory)| {
            let kept = update(state);
            for child in [&mut memory.child, &mut memory.previous_child] {
                *child = Some(real(*child)).filter(|&child| kept && chart[child].parent == *state).unwrap_or_default();
            }
            kept
        });
        self.history.retain_mut(|(history, recorded)| {
            *recorded = leaves_of(recorded);
            update(history) && chart[*history].kind.is_history() && {
                recorded.retain(|&state| chart.contains(chart[*history].parent, state));
                !recorded.is_empty()
            }
        });
        for index in (0..self.stack.len()).rev() {
            let frame = &mut self.stack[index];
            frame.left = leaves_of(&frame.left).into();
            if !update(&mut frame.pushed) || frame.pushed == StateId::ROOT || frame.left.is_empty() {
                self.stack.remove(index);
                self.supplement.iter_mut().for_each(|more| _ = more.entry_data.remove_pushed(index));
            }
        }
        self.supplement = self.supplement.take().and_then(|more| more.remapped(chart, &states, &transitions));
        self.latched = self.latched.iter().filter_map(|&id| transitions(id)).collect();
        self.timers.retain_mut(|timer| {
            let is_hold = matches!(timer.kind, TimerKind::Hold(_));
            match &mut timer.kind {
                TimerKind::Hold(id) | TimerKind::Delayed(id, _) => {
                    let found = transitions(*id).filter(|&id| chart[id].is_automatic() == is_hold);
                    let found = found.filter(|&id| chart.is_enabled(id) && (!is_hold || chart[id].waits));
                    found.map(|found| (*id, timer.owner) = (found, chart[found].source)).is_some()
                }
                _ => update(&mut timer.owner),
            }
        });
        self.internal.retain_mut(|internal| update(&mut internal.only));
        self.deferred.iter_mut().for_each(|held| held.by = find(held.by).unwrap_or_default());
        self.waiting.retain_mut(|waiting| {
            update(&mut waiting.from)
                && match &mut waiting.request {
                    Request::Go(_, Target::Id(state), _)
                    | Request::Force(Target::Id(state), _)
                    | Request::Revert(Target::Id(state)) => update(state),
                    _ => true,
                }
        });
        fits
    }
}

/// Returns false if states that were active together can't be any more.
fn remap_active(
    active: &mut SmallVec<[(StateId, Time); 2]>,
    now: Time,
    chart: &Chart,
    states: impl Fn(StateId) -> Option<StateId>,
) -> bool {
    let mut saved: Vec<_> = active.iter().filter_map(|&(state, since)| Some((states(state)?, since))).collect();
    let kept = chart.consistent(saved.iter().map(|&(state, _)| state));
    let fits = saved.iter().all(|(state, _)| kept.binary_search(state).is_ok());
    saved.sort_unstable();
    let since = |state| saved.binary_search_by_key(&state, |&(state, _)| state).map_or(now, |at| saved[at].1);
    *active = kept.into_iter().map(|state| (state, since(state))).collect();
    fits
}

impl<D: Clone> Machine<D> {
    /// The first half of moving to a changed chart: exits the active states that `chart` has no place for.
    /// Returns the first leaf among them, for [`resume`](Self::resume).
    pub fn evict(
        &self,
        host: &mut impl Host<D>,
        chart: &Chart,
        states: impl Fn(StateId) -> Option<StateId>,
    ) -> StateId {
        let _busy = self.occupy();
        self.show_truth();
        let mut kept = vec![(StateId::ROOT, StateId::ROOT)];
        let mut evicted = Vec::new();
        for old in self.active() {
            let parent = kept.iter().rev().find(|&&(kept, _)| kept == self.chart[old].parent).map(|&(_, new)| new);
            let fits = |&new: &StateId| {
                let is_sibling =
                    |&(_, other): &(StateId, StateId)| other != StateId::ROOT && Some(chart[other].parent) == parent;
                Some(chart[new].parent) == parent
                    && !chart[new].kind.is_history()
                    && (chart[chart[new].parent].kind == Kind::Parallel || !kept.iter().any(is_sibling))
            };
            match states(old).filter(fits) {
                Some(new) => kept.push((old, new)),
                None => evicted.push(old),
            }
        }
        for &state in evicted.iter().rev() {
            self.exit_out_of_turn(host, state);
        }
        self.chart.first_leaf(&evicted, StateId::ROOT)
    }

    /// A machine on `chart` that carries on where this one is. Call [`evict`](Self::evict) before, and
    /// [`resume`](Self::resume) on the result.
    ///
    /// What a [pause](Self::pause) or a restore left unfinished is done when the new machine, which is not paused, first
    /// settles. States that a step had yet to enter only as defaults are chosen afresh from `chart`.
    pub fn migrate(
        &self,
        chart: Arc<Chart>,
        states: impl Fn(StateId) -> Option<StateId>,
        transitions: impl Fn(TransitionId) -> Option<TransitionId>,
    ) -> Self {
        let mut snapshot = self.capture();
        snapshot.remap(&chart, &states, transitions);
        snapshot.go_back_to_position();
        let next = Self::new(chart);
        next.entries.set(self.entries.get());
        next.clear(&snapshot);
        if self.expects_start.get() {
            next.expect_start();
        }
        next.install(&snapshot, &snapshot.active.iter().map(|&(state, _)| state).collect::<Vec<_>>());
        let reasons: FxHashMap<_, _> = self.true_visits().iter().map(|it| (states(it.state), it.reason)).collect();
        for visit in next.active.borrow_mut().iter_mut() {
            visit.reason = reasons.get(&Some(visit.state)).copied().unwrap_or_default();
        }
        next.accepting.set(self.accepting.get());
        next.suspended.set(self.suspended.get());
        next.following.set(self.following.get());
        next.set_alarm(self.clock.alarm.get());
        next.trace.replace(self.trace.take());
        next.trace.borrow_mut().remap(states);
        if let Some(work) = snapshot.unfinished {
            next.queues.overflow.set(self.queues.overflow.get());
            next.queues.overflowed.set(self.queues.overflowed.get());
            next.install_work(*work);
            if !Arc::ptr_eq(&self.chart, &next.chart) {
                next.unsettle();
                next.unsettle_buffered();
            }
            for task in next.step_left().tasks {
                if let Task::Changed { region, from } = task {
                    next.trace.borrow_mut().redirect(from, next.active_leaf_in(region).unwrap_or_default());
                }
            }
        }
        next
    }

    /// The second half of moving to a changed chart: enters initial states wherever some are missing.
    /// Returns the first leaf among them. Announcing the move is left to the caller, who knows the old names.
    ///
    /// A step that is unfinished makes those entries and announces them itself, so then this returns `None`. The same
    /// goes if one of the entries pauses the machine.
    pub fn resume(&self, host: &mut impl Host<D>) -> Option<StateId> {
        if !self.is_running() || self.step_left().is_moving() {
            return None;
        }
        let _busy = self.occupy();
        let mut plan = Plan::default();
        plan.entries.extend(self.active());
        self.plan_completion(&mut plan);
        if plan.is_empty() {
            self.accepting.set(false);
            self.halt(host);
            return None;
        }
        plan.entries.retain(|&mut state| !self.is_active(state));
        // Work that is owed already says whether automatic transitions are due a look.
        if !self.owes.get() {
            self.unsettle();
        }
        let leaf = self.chart.first_leaf(&plan.entries, StateId::ROOT);
        if leaf == StateId::ROOT {
            self.finish_if_final(host);
            return None;
        }
        self.record(Cause::Edit, StateId::ROOT, leaf);
        let mut tasks = vec![Task::BeginEntries];
        self.chart.add_entries(&mut tasks, &plan, |_| false);
        self.tasks.replace(tasks);
        if self.run_tasks(host, Progress::Fresh) {
            return Some(leaf);
        }
        if let Some(owed) = self.queues.owed.borrow_mut().as_mut() {
            owed.step.tasks.push(Task::Changed { region: plan.entries[0], from: StateId::ROOT });
        }
        None
    }
}
