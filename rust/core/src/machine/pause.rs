//! Setting unfinished work aside, and taking it up again.

use super::Machine;
use super::cursor::{Activity, Call, Job};
use super::plan::States;
use super::unfinished::{Check, Deciding, Decision, Progress, Question, Step, Task, Unfinished};
use crate::{Event, Host, StateId};

/// Where a machine that is asked to [pause](Machine::pause) stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Pause {
    /// Once the step under way is over: before automatic transitions, queued work, later timers and further updates.
    AfterStep,
    /// There, or sooner: before a step's first entry, or after [`Host::starting`] or [`Host::enter`]. The active states
    /// may then fall short of a legal configuration.
    AfterEntry,
}

impl<D> Machine<D> {
    /// Has a busy machine stop at the next boundary and return, keeping the rest of its work. Does nothing if it is idle.
    ///
    /// While it is paused, requests wait and ticks are ignored. To go on, call [`unpause`](Self::unpause) and
    /// [`settle`](Self::settle), or [`migrate`](Self::migrate) to another chart and settle the new machine.
    /// [`for_each_active`](Self::for_each_active) still visits the rest of its states before it returns.
    pub fn pause(&self, pause: Pause) {
        if self.is_busy() {
            self.pause.set(self.pause.get().max(Some(pause)));
            self.pending.set(true);
        }
    }

    /// Whether it has been asked to [`pause`](Self::pause), and not yet to go on.
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.pause.get().is_some()
    }

    /// Lets the next [`settle`](Self::settle), request or tick take up what a pause left.
    pub fn unpause(&self) {
        self.pause.set(None);
    }
}

impl<D: Clone> Machine<D> {
    /// Keeps the rest of the work for later. The calls that were doing it see that it is owed, and return.
    #[cold]
    pub(super) fn set_aside(&self) {
        let work = self.unfinished();
        self.job.set(Job::None);
        self.owe(work);
    }

    pub(super) fn owe(&self, work: Unfinished<D>) {
        self.queues.owed.replace(Some(Box::new(work)));
        self.owes.set(true);
        self.pending.set(true);
    }

    pub(super) fn take_owed(&self) -> Option<Box<Unfinished<D>>> {
        self.show_truth();
        self.owes.take().then(|| self.queues.owed.take()).flatten()
    }

    /// Does the work that is owed, if it may. True if the machine is then free for something new.
    #[inline]
    pub(super) fn clear_owed(&self, host: &mut impl Host<D>) -> bool {
        if self.owes.get() {
            self.settle(host);
        }
        !self.owes.get() && !self.is_paused()
    }

    /// Does the work that is owed, and all that follows from it. The machine must have just become busy.
    #[cold]
    pub(super) fn take_up(&self, host: &mut impl Host<D>) {
        let Some(mut work) = self.take_owed() else { return };
        let (step, tick) = (self.fit_step(&std::mem::take(&mut work.step)), work.tick.take());
        self.depth.set(work.depth);
        self.set_cause(work.event.as_ref(), work.data.clone());
        self.names_outcome.set(work.names_outcome && work.event.is_some());
        self.cursor.call.set(Call::None);
        tick.iter().for_each(|tick| self.reopen_tick(tick));
        // The decision stays owed while the step runs, for a snapshot or a pause to find.
        self.owe(*work);
        if self.run_step(host, step) {
            if let Some(deciding) = self.take_owed().and_then(|work| work.deciding).filter(|_| self.decides()) {
                self.decide_from(host, &deciding);
            }
            if let Some((state, part)) = tick.as_ref().and_then(|tick| tick.updating).filter(|&(_, part)| part > 0) {
                self.update_from(host, state, part);
            }
        }
        self.run_to_completion(host);
        if let Activity::Tick(stage) = self.activity.get() {
            self.tick_from(host, stage);
            self.clock.owed_updates.take();
        }
    }

    /// What is left of `step` for the true configuration.
    pub(super) fn fit_step(&self, step: &Step) -> Step {
        let active: States = self.active().collect();
        let step = self.replan(step, &active, self.current.get());
        if step.has(Task::EndEntries) && !step.has(Task::BeginEntries) {
            // The leaf that was named when the entries began may not be the one that they now lead to.
            let mut states = self.heading(&step).active.into_iter().map(|visit| visit.state);
            self.current.set(states.find(|&state| self.chart[state].atomic).unwrap_or_default());
        }
        step
    }

    fn decide_from(&self, host: &mut impl Host<D>, deciding: &Deciding) {
        let check = match deciding.question {
            Some(Question::Transition(_, check) | Question::Request(check)) => check,
            _ => Check::default(),
        };
        let event = self.full_event_name().map(|name| Event { name, data: self.data() });
        let from = Some(deciding);
        match (deciding.decision, event) {
            (Decision::Send, Some(event)) => _ = self.send_from(host, &event, None, from),
            (Decision::Internal(only), Some(event)) => self.offer_internal(host, &event, only, from),
            (Decision::Buffer(span), Some(event)) => _ = self.buffer(host, event, span, from),
            (Decision::Buffered, Some(event)) => _ = self.offer_buffered(host, &event, Decision::Buffered, from),
            (Decision::Retry, Some(event)) => _ = self.retry_from(host, event, from),
            (Decision::Automatic, _) => _ = self.review(host, from),
            (Decision::Delayed(id), _) if self.is_active(self.chart[id].source) => self.fire_delayed(host, id, check),
            (Decision::Go(travel, target), _) => _ = self.travel_far(host, travel, target, check),
            (Decision::Pop(from), _) => _ = self.pop(host, from, check),
            (Decision::Revert(within), _) => _ = self.revert(host, within, check),
            _ => {}
        }
    }

    /// Exits a state outside any step, allowing for what an unfinished one had done about it.
    pub(super) fn exit_out_of_turn(&self, host: &mut impl Host<D>, state: StateId) {
        let (mut is_silent, mut progress) = (false, Progress::Fresh);
        if let Some(step) = self.queues.owed.borrow().as_ref().map(|owed| &owed.step) {
            let awaits_entry = step.entries().any(|id| id == state) && !step.has(Task::Exit(state));
            is_silent = awaits_entry || step.has(Task::ExitSilently(state));
            if step.tasks.first().and_then(|task| task.exited()) == Some(state) {
                progress = step.progress;
            }
        }
        if is_silent { self.exit_silently(host, state, progress) } else { self.exit_state(host, state, progress) }
    }
}
