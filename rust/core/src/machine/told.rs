//! What the host has been told of a state, which in the middle of a step is not the same as whether it is active.

use super::Machine;
use super::unfinished::{Progress, Task};
use crate::StateId;

impl<D: Clone> Machine<D> {
    /// Whether this [part](Self::begin_part) of the state's `enter` has begun, and the same part of its `exit` has not.
    ///
    /// It differs from [`is_active`](Self::is_active) only while a restore or a pause has left a step unfinished.
    pub fn is_entered(&self, state: StateId, part: u8) -> bool {
        if !self.owes.get() {
            return self.is_active(state);
        }
        let step = self.step_left();
        let has_begun = |index: usize| match step.progress {
            Progress::Part(begun) => index == 0 && begun >= part,
            progress => index == 0 && progress == Progress::Done,
        };
        let next = step.tasks.iter().enumerate().find_map(|(index, &task)| match task {
            Task::Exit(id) if id == state => Some(!has_begun(index)),
            Task::ExitSilently(id) if id == state => Some(false),
            Task::Enter(id) if id == state => Some(has_begun(index)),
            _ => None,
        });
        next.unwrap_or_else(|| self.is_active(state) && !self.awaits_entry(state))
    }
}
