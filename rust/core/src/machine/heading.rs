//! The legal configuration that an unfinished step is heading for, and showing it in place of the true one.

use smallvec::SmallVec;

use super::plan::{Plan, States};
use super::replan::sorted;
use super::unfinished::{Step, Task};
use super::{EntryReason, Machine, Phase, Row, Visit};
use crate::StateId;

/// Where a step ends.
pub(super) struct Heading {
    pub(super) phase: Phase,
    /// In document order. A visit that the host has yet to be told of has the serial 0.
    pub(super) active: SmallVec<[Visit; 1]>,
}

/// The true configuration, while the machine shows a [`Heading`].
pub(super) struct Hidden {
    phase: Phase,
    active: SmallVec<[Visit; 1]>,
    rows: Box<[Row]>,
    current: StateId,
    previous: StateId,
}

impl<D: Clone> Machine<D> {
    /// Where `step` takes the machine from its true configuration.
    pub(super) fn heading(&self, step: &Step) -> Heading {
        let entries: States = if step.has(Task::Start) { self.first_states() } else { sorted(step.entries()) };
        let exits = sorted(step.exits());
        let stays = |visit: &Visit| [&exits, &entries].iter().all(|set| set.binary_search(&visit.state).is_err());
        let mut active: SmallVec<[Visit; 1]> = self.active.borrow().iter().copied().filter(stays).collect();
        active.extend(entries.iter().map(|&state| Visit {
            state,
            reason: EntryReason::New,
            since: self.now(),
            serial: 0,
        }));
        active.sort_unstable_by_key(|visit| visit.state);
        let phase = match () {
            () if !active.is_empty() => Phase::Running,
            () if step.has(Task::Finish) => Phase::Finished,
            () => Phase::Stopped,
        };
        Heading { phase, active }
    }

    /// The states that a new run begins in, which has no history.
    fn first_states(&self) -> States {
        let (history, mut plan) = (self.past.history.take(), Plan::default());
        self.plan_start(&mut plan);
        self.past.history.replace(history);
        plan.entries
    }

    /// Shows where the step that is owed ends, if that is anywhere else.
    pub(super) fn show_heading(&self) {
        let owed = self.queues.owed.borrow();
        let Some(step) = owed.as_ref().map(|owed| &owed.step).filter(|step| step.is_moving()) else { return };
        let Heading { phase, active } = self.heading(step);
        let hidden = Hidden {
            phase: self.phase.replace(phase),
            rows: self.rows.clone(),
            active: self.active.replace(active),
            current: self.current.get(),
            previous: self.previous.get(),
        };
        hidden.active.iter().for_each(|visit| self.rows[visit.state.index()].active.set(false));
        self.rows[0].active.set(self.is_running());
        for state in self.active() {
            self.rows[state.index()].active.set(true);
            self.note_child(state);
        }
        match self.active_leaf_in(StateId::ROOT) {
            Some(leaf) => self.set_current(leaf),
            None if phase == Phase::Stopped => self.current.set(StateId::ROOT),
            None => {}
        }
        self.queues.hidden.replace(Some(Box::new(hidden)));
    }

    /// The visits under way, whatever the machine is showing.
    pub(super) fn true_visits(&self) -> SmallVec<[Visit; 1]> {
        self.queues
            .hidden
            .borrow()
            .as_ref()
            .map_or_else(|| self.active.borrow().clone(), |hidden| hidden.active.clone())
    }

    /// Goes back to the true configuration. False if it was showing that.
    pub(super) fn show_truth(&self) -> bool {
        let Some(hidden) = self.owes.get().then(|| self.queues.hidden.take()).flatten() else { return false };
        self.phase.set(hidden.phase);
        self.active.replace(hidden.active);
        self.current.set(hidden.current);
        self.previous.set(hidden.previous);
        for (row, kept) in self.rows.iter().zip(&hidden.rows) {
            row.active.set(kept.active.get());
            row.set_memory(kept.memory());
        }
        true
    }

    /// Whether the step under way, or one that a restore or a pause has left unfinished, has yet to call
    /// [`Host::enter`](crate::Host::enter) for this state. False once a [part](Self::begin_part) of that call has begun.
    pub fn awaits_entry(&self, state: StateId) -> bool {
        if self.owes.get() && self.queues.hidden.borrow().is_some() {
            return self.visit_of(state).is_some_and(|visit| visit.serial == 0);
        }
        let step = self.step_left();
        step.is_moving() && self.heading(&step).active.iter().any(|visit| visit.state == state && visit.serial == 0)
    }
}
