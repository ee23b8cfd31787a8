//! Taking a step: exits, the transitions' actions, entries, and then the announcement.
//!
//! A step is a list of [`Task`]s, so what is left of it at any moment can be saved, or set aside and taken up later.

use super::cursor::{Call, Job};
use super::plan::Plan;
use super::unfinished::{Check, Decision, Progress, Step, Task};
use super::{Cause, EntryReason, Machine, Pause, Phase, TraceDetail};
use crate::{Chart, Host, Kind, StateId, TransitionId};

/// The items, which are in document order, from `region` on. Most steps have one region, so that is most often all.
#[inline]
fn from_region<T>(items: &[T], region: StateId, state: impl Fn(&T) -> StateId) -> &[T] {
    match items.first() {
        Some(first) if state(first) < region => &items[items.partition_point(|item| state(item) < region)..],
        _ => items,
    }
}

impl Chart {
    /// Adds the tasks that enter the states of `plan` and follow its defaults. `is_active` names those that are there.
    pub(super) fn add_entries(&self, tasks: &mut Vec<Task>, plan: &Plan, is_active: impl Fn(StateId) -> bool) {
        let is_default = |state: &StateId| plan.defaults.binary_search(state).is_ok();
        if plan.defaults.first() == Some(&StateId::ROOT) {
            tasks.push(Task::Initial(StateId::ROOT));
        }
        for &state in &plan.entries {
            if !is_active(state) {
                tasks.push(Task::Enter(state));
            }
            if !self[state].atomic && is_default(&state) {
                tasks.push(Task::Initial(state));
            }
            if self[state].has_history {
                let histories = self[state].children.iter().copied().filter(|&child| self[child].kind.is_history());
                tasks.extend(histories.filter(is_default).map(Task::Initial));
            }
        }
        tasks.push(Task::EndEntries);
    }

    /// The tasks that [`Machine::swap_leaf`] does without listing them.
    pub(super) fn swap_tasks(&self, from: StateId, to: StateId, via: Option<TransitionId>) -> Vec<Task> {
        let changed = Task::Changed { region: self[from].parent, from };
        let exit = [Task::Exit(from)].into_iter().chain(via.map(Task::Take));
        exit.chain([Task::BeginEntries, Task::Enter(to), Task::EndEntries, changed]).collect()
    }

    #[inline]
    pub(super) fn first_leaf(&self, states: &[StateId], region: StateId) -> StateId {
        let inside = from_region(states, region, |&state| state);
        let leaf = inside.iter().copied().find(|&state| self[state].atomic);
        leaf.filter(|&leaf| self.covers(region, leaf)).unwrap_or_default()
    }
}

impl<D: Clone> Machine<D> {
    /// The smallest step, from a leaf to its sibling, which needs neither a plan nor a list of tasks.
    #[inline]
    pub(super) fn swap_leaf(&self, host: &mut impl Host<D>, from: StateId, to: StateId, via: Option<TransitionId>) {
        host.approaching(to);
        if self.add_to_trace(if via.is_some() { Cause::Transition } else { Cause::Change }, from, to) {
            let transitions = via.as_slice();
            self.tell_listener(&TraceDetail { exits: &[from], entries: &[to], transitions, continues: false });
        }
        self.job.set(via.map_or(Job::Swap { from, to }, Job::SwapBy));
        self.exit_state(host, from, Progress::Fresh);
        if let Some(id) = via {
            self.take(host, id, Progress::Fresh);
        }
        if self.pause.get() == Some(Pause::AfterEntry) {
            return self.pause_swap(from, to, Task::BeginEntries);
        }
        if self.current.get() == from {
            self.previous.set(from);
            self.current.set(to);
        }
        self.enter_state(host, to, Progress::Fresh, EntryReason::New);
        if self.pause.get() == Some(Pause::AfterEntry) {
            return self.pause_swap(from, to, Task::EndEntries);
        }
        self.job.set(Job::None);
        self.moved();
        host.changed(self, from, to);
    }

    #[cold]
    fn pause_swap(&self, from: StateId, to: StateId, next: Task) {
        let tasks = self.chart.swap_tasks(from, to, None).into_iter().skip_while(|&task| task != next);
        self.tasks.replace(tasks.collect());
        self.pause_before(0);
    }

    #[cold]
    fn pause_before(&self, index: usize) {
        self.job.set(Job::Task(index));
        self.cursor.call.set(Call::None);
        self.set_aside();
    }

    /// Whether the gates allow a step that no transition asked for. They are asked from `check` on.
    pub(super) fn may_step(&self, host: &mut impl Host<D>, plan: &Plan, decision: Decision, check: Check) -> bool {
        self.job.set(Job::Deciding(decision));
        let allowed = self.gates_allow(host, plan, check);
        self.job.set(Job::None);
        if !allowed {
            let leaf = |states| self.chart.first_leaf(states, StateId::ROOT);
            self.record(Cause::Refused, leaf(&plan.exits), leaf(&plan.entries));
        }
        allowed
    }

    pub(super) fn step(&self, host: &mut impl Host<D>, plan: &Plan, via: &[TransitionId], cause: Cause) {
        self.tasks.borrow_mut().clear();
        self.add_step(host, plan, via, cause);
        self.run_tasks(host, Progress::Fresh);
    }

    pub(super) fn add_step(&self, host: &mut impl Host<D>, plan: &Plan, via: &[TransitionId], cause: Cause) {
        plan.exits.iter().chain(&plan.entries).for_each(|&state| host.approaching(state));
        self.record_history(&plan.exits);
        let (chart, mut tasks) = (&*self.chart, self.tasks.borrow_mut());
        tasks.extend(via.iter().filter(|&&id| chart[id].extras().has_cooldown()).map(|&id| Task::Cool(id)));
        tasks.extend(plan.exits.iter().rev().map(|&state| Task::Exit(state)));
        tasks.extend(via.iter().map(|&id| Task::Take(id)));
        let detail =
            |continues| TraceDetail { exits: &plan.exits, entries: &plan.entries, transitions: via, continues };
        if plan.domains.is_empty() {
            tasks.extend(self.is_in_final().then_some(Task::LeaveFinal));
            drop(tasks);
            if via.first().is_some_and(|&id| self.add_to_trace(cause, chart[id].source, StateId::ROOT)) {
                self.tell_listener(&detail(false));
            }
            self.unsettle_buffered();
            return self.unsettle();
        }
        tasks.push(Task::BeginEntries);
        chart.add_entries(&mut tasks, plan, |_| false);
        for &region in &plan.domains {
            let from = chart.first_leaf(&plan.exits, region);
            tasks.push(Task::Changed { region, from });
            if self.add_to_trace(cause, from, chart.first_leaf(&plan.entries, region)) {
                drop(tasks);
                self.tell_listener(&detail(region != plan.domains[0]));
                tasks = self.tasks.borrow_mut();
            }
        }
    }

    /// Carries out a list of tasks. False if a pause has set some of them aside.
    pub(super) fn run_step(&self, host: &mut impl Host<D>, step: Step) -> bool {
        self.tasks.borrow_mut().clone_from(&step.tasks);
        self.run_tasks(host, step.progress)
    }

    /// Carries out the machine's tasks, the first of them from `progress` on. False if a pause has set some aside.
    pub(super) fn run_tasks(&self, host: &mut impl Host<D>, mut progress: Progress) -> bool {
        let task_at = |index| self.tasks.borrow().get(index).copied();
        let mut index = 0;
        while let Some(task) = task_at(index) {
            if self.pause.get() == Some(Pause::AfterEntry) && self.is_boundary(index) {
                self.pause_before(index);
                return false;
            }
            self.job.set(Job::Task(index));
            self.run_task(host, task, std::mem::take(&mut progress));
            index += 1;
        }
        self.job.set(Job::None);
        true
    }

    /// Whether [`Pause::AfterEntry`] stops before this task.
    #[cold]
    fn is_boundary(&self, index: usize) -> bool {
        matches!(self.tasks.borrow()[..=index], [.., Task::BeginEntries] | [.., Task::Enter(_) | Task::Starting, _])
    }

    #[inline]
    fn run_task(&self, host: &mut impl Host<D>, task: Task, progress: Progress) {
        match task {
            Task::Exit(state) => self.exit_state(host, state, progress),
            Task::ExitSilently(state) => self.exit_silently(host, state, progress),
            Task::Cool(id) => self.start_cooldown(host, id),
            Task::Take(id) => self.take(host, id, progress),
            Task::BeginEntries => self.name_current_leaf(),
            Task::Enter(state) => {
                self.enter_or_return(host, state, progress);
                if self.chart[state].kind == Kind::Final {
                    self.reach_final(state);
                }
            }
            Task::Initial(state) => {
                self.run_block(host, &self.chart[state].initial_actions, Call::EntryAction, progress);
            }
            Task::EndEntries => {
                if self.is_returning() {
                    self.end_return();
                }
                self.moved();
                if self.is_in_final() {
                    self.tasks.borrow_mut().push(Task::LeaveFinal);
                }
            }
            Task::Changed { region, from } => {
                if let Some(to) = self.active_leaf_in(region) {
                    self.cursor.call.set(Call::Notice);
                    host.changed(self, from, to);
                }
            }
            Task::Stop => self.end_run(Phase::Stopped),
            Task::Start => {
                let mut plan = Plan::default();
                self.plan_start(&mut plan);
                self.begin_run(host, &plan, Cause::Start);
            }
            Task::Starting => self.cursor.hook(Call::Notice, progress, || host.starting(self)),
            Task::Declare => self.declare(host, progress),
            Task::LeaveFinal => self.add_finish(),
            Task::Finish => self.end_run(Phase::Finished),
            Task::Finished => self.cursor.hook(Call::Notice, progress, || host.finished(self)),
        }
    }

    fn name_current_leaf(&self) {
        let is_leaf = |&state: &StateId| self.chart[state].atomic;
        let entered = self.tasks.borrow().iter().filter_map(|task| task.entered()).find(is_leaf);
        let first = self.active_leaf_in(StateId::ROOT).into_iter().chain(entered).min();
        first.inspect(|&leaf| self.set_current(leaf));
    }

    pub(super) fn set_current(&self, leaf: StateId) {
        let left = self.current.replace(leaf);
        if left != leaf && left != StateId::ROOT {
            self.previous.set(left);
        }
    }

    #[inline]
    pub(super) fn active_leaf_in(&self, region: StateId) -> Option<StateId> {
        let active = self.active.borrow();
        let inside = from_region(&active, region, |visit| visit.state);
        let leaf = inside.iter().map(|visit| visit.state).find(|&state| self.chart[state].atomic);
        leaf.filter(|&leaf| self.chart.covers(region, leaf))
    }
}
