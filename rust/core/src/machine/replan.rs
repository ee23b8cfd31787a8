//! Fitting what is left of a step to the states that are active.
//!
//! The chart may have changed since the step began, and a save may have been tampered with. Whatever the tasks say, the
//! result ends in a legal configuration. If nothing has changed, it does what they say.

use super::Machine;
use super::plan::{Plan, States};
use super::unfinished::{Progress, Step, Task};
use crate::{Kind, StateId};

fn has(sorted: &[StateId], state: StateId) -> bool {
    sorted.binary_search(&state).is_ok()
}

pub(super) fn sorted(states: impl Iterator<Item = StateId>) -> States {
    let mut states: States = states.collect();
    states.sort_unstable();
    states
}

impl<D> Machine<D> {
    /// `active` is in document order, and has the parent of each of its states.
    pub(super) fn replan(&self, step: &Step, active: &[StateId], current: StateId) -> Step {
        let mut tasks = match () {
            () if !self.is_running() => [Task::Finished].into_iter().filter(|&task| step.has(task)).collect(),
            () if step.has(Task::Stop) || step.has(Task::Finish) => self.replan_halt(step, active, current),
            () if step.has(Task::EndEntries) => self.replan_move(step, active),
            () => {
                let announces = |task: &Task| matches!(task, Task::Changed { .. });
                let last = [Task::LeaveFinal].into_iter().filter(|&task| step.has(task));
                takes(step).chain(step.tasks.iter().copied().filter(announces)).chain(last).collect()
            }
        };
        if self.is_running() {
            tasks.splice(..0, step.tasks.iter().copied().take_while(|task| matches!(task, Task::Cool(_))));
        }
        let can_go_on = |task: &Task| match *task {
            Task::Enter(state) => has(active, state) && !tasks.iter().any(|task| task.exited().is_some()),
            Task::Exit(state) | Task::ExitSilently(state) => {
                tasks.contains(task) && !active.iter().any(|&inner| self.chart.contains(state, inner))
            }
            Task::Take(_) | Task::Initial(_) | Task::Starting | Task::Declare | Task::Finished => tasks.contains(task),
            _ => false,
        };
        let begun = step.tasks.first().copied().filter(|task| step.progress != Progress::Fresh && can_go_on(task));
        let Some(begun) = begun else { return Step { tasks, progress: Progress::Fresh } };
        tasks.retain(|&task| task != begun);
        tasks.insert(0, begun);
        Step { tasks, progress: step.progress }
    }

    fn replan_halt(&self, step: &Step, active: &[StateId], current: StateId) -> Vec<Task> {
        let mut tasks = exits(step, active);
        if step.has(Task::Finish) && self.chart[current].kind == Kind::Final {
            tasks.extend([Task::Finish, Task::Finished]);
        } else {
            tasks.push(Task::Stop);
            tasks.extend(step.has(Task::Start).then_some(Task::Start));
        }
        tasks
    }

    fn replan_move(&self, step: &Step, active: &[StateId]) -> Vec<Task> {
        let chart = &*self.chart;
        let is_before_entries = step.has(Task::BeginEntries);
        let named = sorted(step.exits().filter(|&state| is_before_entries && state != StateId::ROOT));
        let (leaving, staying): (Vec<_>, Vec<_>) = active
            .iter()
            .partition(|&&state| has(&named, state) || chart.ancestors(state).any(|outer| has(&named, outer)));

        let planned = sorted(step.tasks.iter().filter_map(|task| task.entered()));
        let entries = chart.consistent(planned.iter().chain(&staying).copied());
        let mut plan = Plan { entries, ..Plan::default() };
        self.follow_defaults_afresh(&mut plan, step, &staying);
        self.plan_completion(&mut plan);

        let mut tasks = exits(step, &leaving);
        if plan.is_empty() {
            tasks.push(Task::Stop);
            return tasks;
        }
        tasks.extend([Task::Starting, Task::Declare].into_iter().filter(|&task| step.has(task)));
        tasks.extend(takes(step));
        tasks.extend(is_before_entries.then_some(Task::BeginEntries));
        chart.add_entries(&mut tasks, &plan, |state| has(&staying, state));

        let mut regions = Vec::new();
        for task in &step.tasks {
            let &Task::Changed { region, from } = task else { continue };
            let mut outwards = std::iter::once(region).chain(chart.ancestors(region));
            let region = outwards.find(|&outer| has(&plan.entries, outer)).unwrap_or_default();
            regions.push(region);
            tasks.push(Task::Changed { region, from });
        }
        regions.sort_unstable();
        // An edit may have left a gap in a region that the step itself does not move.
        let is_unannounced = |&&state: &&StateId| {
            !has(&staying, state)
                && !has(&planned, state)
                && !std::iter::once(state).chain(chart.ancestors(state)).any(|outer| has(&regions, outer))
        };
        let gap = plan.entries.iter().find(is_unannounced);
        tasks.extend(gap.map(|&region| Task::Changed { region, from: StateId::ROOT }));
        tasks
    }

    /// Replaces the entries that an `initial` chose with those that it chooses now.
    fn follow_defaults_afresh(&self, plan: &mut Plan, step: &Step, staying: &[StateId]) {
        let chart = &*self.chart;
        let defaults = step.tasks.iter().filter_map(|&task| match task {
            Task::Initial(state) if chart[state].kind.is_history() => Some((chart[state].parent, state)),
            Task::Initial(state) => Some((state, state)),
            _ => None,
        });
        let mut defaults: Vec<_> = defaults.collect();
        defaults.sort_unstable();
        let inside = |states: &[StateId], scope: StateId| {
            states.partition_point(|&state| state <= scope)..states.partition_point(|&state| state <= chart[scope].last)
        };
        let mut last_chosen = None;
        for (scope, default) in defaults {
            let is_open = (scope == StateId::ROOT || has(&plan.entries, scope)) && inside(staying, scope).is_empty();
            if is_open && last_chosen.is_none_or(|outer| !chart.covers(outer, scope)) {
                last_chosen = Some(scope);
                plan.entries.drain(inside(&plan.entries, scope));
                if default == scope {
                    self.enter_inside(plan, scope);
                } else {
                    self.enter_all(plan, scope, &[default]);
                }
            }
        }
    }
}

/// The tasks that exit `states`, each as silent as it was in `step`.
fn exits(step: &Step, states: &[StateId]) -> Vec<Task> {
    let silent = step.tasks.iter().filter(|task| matches!(task, Task::ExitSilently(_)));
    let silent = sorted(silent.filter_map(|task| task.exited()));
    let task = |&state: &StateId| if has(&silent, state) { Task::ExitSilently(state) } else { Task::Exit(state) };
    states.iter().rev().map(task).collect()
}

/// The transitions of `step`, each once.
fn takes(step: &Step) -> impl Iterator<Item = Task> {
    let mut seen = rustc_hash::FxHashSet::default();
    step.tasks.iter().copied().filter(move |task| matches!(*task, Task::Take(id) if seen.insert(id)))
}
