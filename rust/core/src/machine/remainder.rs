//! Reading what is left of a machine's work from its marks.

use std::cell::RefCell;

use super::cursor::{Call, Job};
use super::findings::Findings;
use super::unfinished::{Check, Deciding, Decision, Progress, Question, Step, Task, Unfinished};
use super::{Machine, Snapshot};
use crate::TransitionId;

/// What a snapshot is to hold while the machine's own marks describe something else.
pub(super) enum Interrupted<D> {
    /// A preview is running, in the middle of this work and with the generator in this state.
    Work(Option<Box<Unfinished<D>>>, Option<u64>),
    /// The hooks of a restore are running, on the way to this.
    Restore(Box<Snapshot<D>>),
}

/// Ends an interruption when dropped, even if the host panics.
pub(super) struct Interruption<'a, D>(&'a RefCell<Option<Interrupted<D>>>);

impl<D> Drop for Interruption<'_, D> {
    fn drop(&mut self) {
        self.0.take();
    }
}

impl<D> Machine<D> {
    /// Has snapshots hold `what` until the result is dropped, unless an interruption is under way already.
    pub(super) fn interrupt(&self, what: impl FnOnce() -> Interrupted<D>) -> Option<Interruption<'_, D>> {
        let interrupted = &self.queues.interrupted;
        let is_outermost = interrupted.borrow().is_none();
        is_outermost.then(|| {
            interrupted.replace(Some(what()));
            Interruption(interrupted)
        })
    }

    /// The tasks that are left: those of the step under way, and then those that are owed.
    pub(super) fn step_left(&self) -> Step {
        let swap = |from, to, via| {
            let tasks = self.chart.swap_tasks(from, to, via).into_iter();
            let is_ahead = |task: &Task| match self.cursor.call.get() {
                Call::TakeAction | Call::Take => !matches!(task, Task::Take(_)),
                Call::EntryAction | Call::Enter => !matches!(task, Task::Enter(_)),
                _ => false,
            };
            tasks.skip_while(is_ahead).collect()
        };
        let mut tasks = match self.job.get() {
            _ if !self.is_busy() => Vec::new(),
            Job::Swap { from, to } => swap(from, to, None),
            Job::SwapBy(id) => swap(self.chart[id].source, self.chart[id].targets[0], Some(id)),
            Job::Task(index) => self.tasks.borrow().iter().skip(index).copied().collect(),
            _ => Vec::new(),
        };
        let mut progress = self.cursor.progress();
        let is_over = match tasks.first() {
            Some(Task::Changed { .. }) => progress != Progress::Fresh,
            Some(Task::Take(_) | Task::Starting | Task::Finished) => progress == Progress::Done,
            _ => false,
        };
        if is_over {
            tasks.remove(0);
        }
        if is_over || tasks.is_empty() {
            progress = Progress::Fresh;
        }
        if let Some(owed) = self.owes.get().then(|| self.queues.owed.borrow()).as_deref().and_then(Option::as_ref) {
            progress = if tasks.is_empty() { owed.step.progress } else { progress };
            tasks.extend_from_slice(&owed.step.tasks);
        }
        Step { tasks, progress }
    }
}

impl<D: Clone> Machine<D> {
    /// All that the machine has begun and not finished. It must be showing its true configuration.
    pub(super) fn unfinished(&self) -> Unfinished<D> {
        let owed = self.owes.get().then(|| self.queues.owed.borrow().clone()).flatten();
        let mut work = owed.map(|owed| *owed).unwrap_or_else(|| Unfinished {
            step: Step::default(),
            position: None,
            deciding: None,
            review: false,
            tick: None,
            depth: self.depth.get(),
            event: self.full_event_name(),
            names_outcome: self.names_outcome.get(),
            data: self.data(),
        });
        work.step = self.step_left();
        work.deciding = work.deciding.or_else(|| self.decision_left());
        work.review = self.unsettled.get() && self.has_reviews() && self.is_running();
        work.tick = work.tick.or_else(|| self.tick_left());
        // A state that an edit has exited is owed no update, even if it is entered again.
        work.tick.iter_mut().for_each(|tick| tick.updates.retain(|&state| self.is_active(state)));
        work
    }

    fn decision_left(&self) -> Option<Deciding> {
        let (decision, question) = match self.job.get() {
            _ if !self.is_busy() => return None,
            Job::Deciding(decision) => (decision, self.cursor.question(decision)),
            Job::HoldingBack(id) => {
                let is_guard = self.cursor.call.get() == Call::Guard;
                let check = if is_guard { Check::WinnerGuard } else { Check::WinnerCondition };
                (Decision::Automatic, Question::Transition(id, check(TransitionId(self.cursor.index.get()))))
            }
            _ => return None,
        };
        let has_answers = !matches!(question, Question::Request(_)) && !matches!(decision, Decision::Delayed(_));
        let answers = if has_answers { self.past.answers.borrow().clone() } else { Vec::new() };
        let findings = if has_answers { self.past.findings.borrow().clone() } else { Findings::default() };
        Some(Deciding { decision, question: Some(question), answers, findings })
    }
}
