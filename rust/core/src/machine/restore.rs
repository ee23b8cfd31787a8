//! Making a machine what a snapshot was.

use std::borrow::Cow;

use super::cursor::{Parts, Scoped};
use super::entry::data_of;
use super::plan::{Plan, States};
use super::queues::{Deferred, Waiting};
use super::remainder::Interrupted;
use super::replan::sorted;
use super::unfinished::{Progress, Step, Task, Unfinished};
use super::{Cause, EntryReason, Machine, Phase, Snapshot, TimerKind};
use crate::{Host, Kind, Request, StateId};

impl<D: Clone> Machine<D> {
    /// Becomes what `snapshot` was, without a call to any hook. False, and nothing changes, if the machine is busy.
    ///
    /// Work that the snapshot left unfinished is done by the next [`settle`](Self::settle), request or tick. Until then
    /// the machine shows the states that an unfinished step is heading for.
    pub fn restore(&self, snapshot: &Snapshot<D>) -> bool {
        self.restore_with(&mut (), snapshot, false, |()| {})
    }

    /// As [`restore`](Self::restore). With `run_hooks`, the active states are exited and the saved ones entered.
    /// `between` runs in the gap, for the host to put back its own variables.
    ///
    /// Of an unfinished step, the states that [await entry](Self::awaits_entry) are entered when it is taken up. Those
    /// that it was leaving run their exit actions then, and get neither [`Host::enter`] nor [`Host::exit`].
    pub fn restore_with<H: Host<D>>(
        &self,
        host: &mut H,
        snapshot: &Snapshot<D>,
        run_hooks: bool,
        between: impl FnOnce(&mut H),
    ) -> bool {
        if self.is_busy() {
            return false;
        }
        let _busy = self.occupy();
        let from = self.current.get();
        let replaying = Scoped::set(&self.replaying, true);
        self.pause.set(None);
        let interruption = run_hooks.then(|| self.interrupt(|| Interrupted::Restore(Box::new(snapshot.clone()))));
        if run_hooks {
            self.exit_all(host);
        }
        let mut snapshot = Cow::Borrowed(snapshot);
        if snapshot.unfinished.is_some() {
            snapshot.to_mut().go_back_to_position();
        }
        if snapshot.is_late() {
            snapshot.to_mut().rewind();
        }
        self.clear(&snapshot);
        between(host);
        let mut work = snapshot.unfinished.clone();
        let states = match &work {
            Some(work) if work.step.is_moving() => snapshot.active.iter().map(|&(state, _)| state).collect(),
            _ => self.legal_states(&snapshot),
        };
        let announces = run_hooks && {
            let mut no_step = Step::default();
            let step = work.as_mut().map_or(&mut no_step, |work| &mut work.step);
            self.enter_again(host, &snapshot, &states, step, from)
        };
        if run_hooks {
            // The hooks may have drawn from the generator.
            self.install_supplement(&snapshot);
        }
        self.install(&snapshot, &states);
        if let Some(work) = work {
            self.install_work(*work);
        }
        drop((replaying, interruption));
        self.record(Cause::Load, from, self.current.get());
        if announces && self.is_running() {
            host.changed(self, from, self.current.get());
        }
        true
    }

    fn exit_all(&self, host: &mut impl Host<D>) {
        self.show_truth();
        self.accepting.set(false);
        if self.is_running() {
            self.record(Cause::Stop, self.current.get(), StateId::ROOT);
        }
        while let Some(state) = self.active().last() {
            self.exit_out_of_turn(host, state);
        }
        self.end_run(Phase::Stopped);
    }

    /// Repeats the entries of those `states` that outlast `step`, and leaves in it only what the host has yet to hear.
    /// False if that includes the move from the leaf `from`, since some state still awaits entry.
    fn enter_again(
        &self,
        host: &mut impl Host<D>,
        snapshot: &Snapshot<D>,
        states: &[StateId],
        step: &mut Step,
        from: StateId,
    ) -> bool {
        *step = self.replan(step, states, snapshot.current);
        let exits = sorted(step.exits());
        let staying = || states.iter().copied().filter(|state| exits.binary_search(state).is_err());
        let begun = step.tasks.first().and_then(|task| task.entered());
        self.install_memory(snapshot);
        let leaves = staying().chain(step.entries()).filter(|&state| self.chart[state].atomic);
        self.current.set(leaves.min().unwrap_or_default());
        for state in staying() {
            let data = data_of(&self.queues.entry_data.borrow().active, state);
            self.set_cause(None, data);
            match step.progress {
                Progress::Action(end) if begun == Some(state) => {
                    self.activate(state, self.now(), EntryReason::Loaded);
                    self.run_blocks_before(host, &self.chart[state].on_entry, end);
                }
                Progress::Part(last) if begun == Some(state) => {
                    let _parts = Scoped::set(&self.cursor.parts, Parts::UpTo(last));
                    self.enter_state(host, state, Progress::Fresh, EntryReason::Loaded);
                }
                _ => self.enter_state(host, state, Progress::Fresh, EntryReason::Loaded),
            }
        }
        self.set_cause(None, None);
        // The save has its own record of the timers that these hooks set.
        self.cancel_timers_where(|timer| !matches!(timer.kind, TimerKind::Wake(_)));

        step.tasks.retain(|task| !matches!(task, Task::Changed { .. }));
        for task in &mut step.tasks {
            *task = task.exited().map_or(*task, Task::ExitSilently);
        }
        let has_entries = step.entries().next().is_some();
        step.tasks.extend(has_entries.then_some(Task::Changed { region: StateId::ROOT, from }));
        !has_entries && !step.has(Task::Start)
    }

    /// Has an installed machine owe `work`, and show where that is heading.
    pub(super) fn install_work(&self, mut work: Unfinished<D>) {
        work.step = self.fit_step(&work.step);
        self.unsettled.set(self.unsettled.get() || work.review);
        self.owe(work);
        self.show_heading();
        if self.starts_and_stops.get() == 0 {
            self.accepting.set(self.is_running());
        }
    }

    /// Leaves the machine in the snapshot's phase and at its time, with nothing active or waiting.
    pub(super) fn clear(&self, snapshot: &Snapshot<D>) {
        self.take_owed();
        self.expects_start.set(false);
        for visit in self.active.borrow_mut().drain(..) {
            self.rows[visit.state.index()].active.set(false);
        }
        if self.needs_cleanup.get() || self.pending.get() {
            self.queues.waiting.take();
            self.forget_run();
        }
        self.past.history.borrow_mut().clone_from(&snapshot.history);
        self.starts_and_stops.set(0);
        self.unsettled.set(false);
        self.pending.set(self.is_paused());
        self.current.set(StateId::ROOT);
        self.now.set(snapshot.now);
        self.phase.set(snapshot.phase);
        self.rows[0].active.set(self.is_running());
        self.accepting.set(self.is_running());
        self.install_supplement(snapshot);
    }

    /// The snapshot's active states, with initial states wherever they fall short of a legal configuration.
    pub(super) fn legal_states(&self, snapshot: &Snapshot<D>) -> States {
        let mut plan = Plan::default();
        if snapshot.phase == Phase::Running {
            plan.entries.extend(snapshot.active.iter().map(|&(state, _)| state));
            self.plan_completion(&mut plan);
        }
        plan.entries
    }

    fn install_memory(&self, snapshot: &Snapshot<D>) {
        self.rows.iter().for_each(|row| row.forget());
        for (state, memory) in &snapshot.memory {
            self.rows[state.index()].set_memory(*memory);
        }
    }

    /// Makes `states` active in silence, and puts back everything else of the snapshot that fits them.
    pub(super) fn install(&self, snapshot: &Snapshot<D>, states: &[StateId]) {
        self.install_memory(snapshot);
        for &state in states {
            let saved = snapshot.active.binary_search_by_key(&state, |&(state, _)| state);
            let since = saved.map_or(snapshot.now, |index| snapshot.active[index].1);
            if !self.is_active(state) {
                self.activate(state, since, EntryReason::Loaded);
            } else if let Some(visit) = self.active.borrow_mut().iter_mut().find(|visit| visit.state == state) {
                visit.since = since;
            }
            self.note_child(state);
        }
        let leaf = states.iter().copied().find(|&state| self.chart[state].atomic);
        let is_moving = snapshot.unfinished.as_ref().is_some_and(|work| work.step.is_moving());
        let current = leaf.filter(|_| !is_moving).unwrap_or(snapshot.current);
        self.current.set(current);
        self.previous.set(if current == snapshot.current || snapshot.current == StateId::ROOT {
            snapshot.previous
        } else {
            snapshot.current
        });
        self.clock.last_id.set(snapshot.last_timer_id);
        self.stalled.set(snapshot.stalled);
        self.install_agenda(snapshot);
        self.poll_once.set(self.is_running() && (self.has_reviews() || self.chart[current].kind == Kind::Final));
    }

    fn install_agenda(&self, snapshot: &Snapshot<D>) {
        let queues = &self.queues;
        for timer in snapshot.timers.iter().filter(|timer| self.is_active(timer.owner)) {
            self.insert_timer(timer.clone());
        }
        for &id in snapshot.latched.iter().filter(|&&id| self.is_active(self.chart[id].source)) {
            self.latch(id);
        }
        // A snapshot taken on the way to a stop still lists what the run was holding.
        for held in snapshot.deferred.iter().filter(|_| self.is_running()) {
            let is_held = held.by != StateId::ROOT && self.is_active(held.by);
            let (queue, by) = if is_held { (&queues.deferred, held.by) } else { (&queues.released, StateId::ROOT) };
            queue.borrow_mut().push_back(Deferred {
                by,
                depth: if snapshot.unfinished.is_some() { held.depth } else { 1 },
                ..held.clone()
            });
        }
        for waiting in snapshot.waiting.iter().rev() {
            let is_tied_to_visit = waiting.serial != 0 || snapshot.unfinished.is_none();
            let serial = self.visit_of(waiting.from).filter(|_| is_tied_to_visit).map_or(0, |visit| visit.serial);
            queues.waiting.borrow_mut().push_front(Waiting { serial, depth: waiting.depth.max(1), ..waiting.clone() });
        }
        if self.is_running() {
            queues.internal.borrow_mut().extend(snapshot.internal.iter().cloned());
            snapshot.buffered.iter().for_each(|buffered| self.add_to_buffer(buffered.clone()));
            self.past.stack.borrow_mut().clone_from(&snapshot.stack);
        } else {
            self.past.history.borrow_mut().clear();
        }
        let waiting = queues.waiting.borrow();
        let starts_and_stops = waiting.iter().filter(|waiting| waiting.request.is_start_or_stop());
        let count = starts_and_stops.clone().count() + usize::from(self.expects_start.get());
        self.starts_and_stops.set(count.try_into().unwrap_or(u16::MAX));
        if let Some(last) = starts_and_stops.last() {
            self.accepting.set(matches!(last.request, Request::Start));
        }
        let has_events =
            !(snapshot.internal.is_empty() && snapshot.deferred.is_empty() && snapshot.buffered.is_empty());
        self.pending.set(self.pending.get() || has_events || !waiting.is_empty());
        if has_events || !snapshot.stack.is_empty() {
            self.needs_cleanup.set(true);
        }
    }
}
