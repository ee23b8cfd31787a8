//! Beginning and ending a run.

use std::cell::LazyCell;

use super::plan::Plan;
use super::queues::{Waiting, remove_where};
use super::unfinished::{Progress, Task};
use super::{Cause, Machine, Phase};
use crate::{Host, Kind, Request, StateId};

impl<D: Clone> Machine<D> {
    /// Enters the initial states. A machine that is running is stopped first.
    pub fn start(&self, host: &mut impl Host<D>) {
        self.request(host, StateId::ROOT, Request::Start);
    }

    /// Exits every active state.
    pub fn stop(&self, host: &mut impl Host<D>) {
        self.request(host, StateId::ROOT, Request::Stop);
    }

    /// Takes requests from now on, and keeps them waiting for [`start_expected`](Self::start_expected).
    ///
    /// [`take_waiting`](Self::take_waiting) and a restore call the start off. A snapshot taken meanwhile starts first
    /// when it is restored.
    pub fn expect_start(&self) {
        if !self.expects_start.replace(true) {
            self.starts_and_stops.set(self.starts_and_stops.get().saturating_add(1));
        }
        self.accepting.set(true);
        self.pending.set(true);
    }

    /// Whether requests are waiting for [`start_expected`](Self::start_expected).
    #[inline]
    pub fn is_expecting_start(&self) -> bool {
        self.expects_start.get()
    }

    /// Starts, and then runs the requests that waited for that. Does nothing unless a start is
    /// [expected](Self::expect_start).
    pub fn start_expected(&self, host: &mut impl Host<D>) {
        if !self.expects_start.take() {
            return;
        }
        if LazyCell::get(&self.queues).is_none() && !self.unsettled.get() && !self.is_paused() {
            // Nothing has ever waited, and much of a crowd is spared the queues' memory.
            self.starts_and_stops.set(0);
            self.pending.set(false);
            return self.start(host);
        }
        self.queues.waiting.borrow_mut().push_front(Waiting::new(Request::Start, StateId::ROOT));
        self.settle(host);
    }

    /// Stops, and then starts. False if the chart has no states.
    pub(super) fn restart(&self, host: &mut impl Host<D>) -> bool {
        self.halt_and(host, if self.is_running() { &[Task::Stop, Task::Start] } else { &[Task::Start] });
        // Much of a crowd takes no other step that needs the list.
        self.tasks.take();
        !self.chart[StateId::ROOT].atomic
    }

    /// Exits every state, and forgets all that the run had set going.
    pub(super) fn halt(&self, host: &mut impl Host<D>) {
        self.halt_and(host, &[Task::Stop]);
    }

    fn halt_and(&self, host: &mut impl Host<D>, then: &[Task]) {
        if self.is_running() {
            self.record(Cause::Stop, self.current.get(), StateId::ROOT);
        }
        let mut tasks = self.tasks.borrow_mut();
        tasks.clear();
        tasks.reserve(16);
        tasks.extend(self.active.borrow().iter().rev().map(|visit| Task::Exit(visit.state)));
        tasks.extend_from_slice(then);
        drop(tasks);
        self.run_tasks(host, Progress::Fresh);
    }

    /// Sets a stopped machine running, and adds the tasks that take it into the states of `plan`.
    pub(super) fn begin_run(&self, host: &mut impl Host<D>, plan: &Plan, cause: Cause) {
        if plan.is_empty() {
            return self.accepting.set(false);
        }
        self.rewind_if_late();
        self.current.set(StateId::ROOT);
        self.set_generator(None);
        self.rows.iter().for_each(|row| row.forget());
        self.previous.set(StateId::ROOT);
        self.rows[0].active.set(true);
        self.phase.set(Phase::Running);
        self.tasks.borrow_mut().push(Task::Starting);
        if !self.chart.data().is_empty() {
            self.tasks.borrow_mut().push(Task::Declare);
        }
        self.add_step(host, plan, &[], cause);
    }

    /// Whether the current leaf is a top-level final state that has yet to end the run.
    pub(super) fn is_in_final(&self) -> bool {
        let leaf = &self.chart[self.current.get()];
        leaf.kind == Kind::Final && leaf.parent == StateId::ROOT && self.is_running()
    }

    /// Adds the tasks that end the run, if it is in a top-level final state.
    pub(super) fn add_finish(&self) {
        if !self.is_in_final() {
            return;
        }
        if self.starts_and_stops.get() == 0 {
            self.accepting.set(false);
        }
        self.record(Cause::Finish, self.current.get(), StateId::ROOT);
        let mut tasks = self.tasks.borrow_mut();
        tasks.extend(self.active.borrow().iter().rev().map(|visit| Task::Exit(visit.state)));
        tasks.extend([Task::Finish, Task::Finished]);
    }

    pub(super) fn finish_if_final(&self, host: &mut impl Host<D>) {
        self.tasks.borrow_mut().clear();
        self.add_finish();
        self.run_tasks(host, Progress::Fresh);
    }

    /// What follows the last exit of a run.
    pub(super) fn end_run(&self, phase: Phase) {
        if self.is_running() {
            self.rows[0].active.set(false);
            self.forget_run();
        }
        self.phase.set(phase);
        if phase == Phase::Stopped {
            self.current.set(StateId::ROOT);
        }
    }

    pub(super) fn forget_run(&self) {
        self.clear_timers();
        if self.has_supplement.get() {
            self.set_cooldowns(&[]);
            self.queues.entry_data.take();
        }
        self.queues.internal.take();
        self.queues.deferred.take();
        self.queues.released.take();
        self.empty_buffer();
        self.past.history.borrow_mut().clear();
        self.past.stack.borrow_mut().clear();
        self.past.latched.borrow_mut().clear();
        self.has_latches.set(false);
        // Starts and stops are counted, so each has to leave by the front of the queue.
        remove_where(&self.queues.waiting, |waiting| {
            waiting.from != StateId::ROOT && !waiting.request.is_start_or_stop()
        });
        self.unsettled.set(false);
        self.stalled.set(false);
    }
}
