//! Why each active state was entered, and with what data.

use std::cell::LazyCell;

use serde::{Deserialize, Serialize};

use super::Machine;
use super::unfinished::Progress;
use crate::{Host, StateId};

/// How a state came to be active.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EntryReason {
    /// A start, a request or a transition entered it.
    #[default]
    New,
    /// A pop went back to it.
    Popped,
    /// A restore made it active.
    Loaded,
}

/// States that were entered with data, in document order.
pub(super) type ByState<D> = Vec<(StateId, D)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct EntryData<D> {
    pub(super) active: ByState<D>,
    /// Of the states that each push left, oldest first. It ends at the last push that left any data.
    pub(super) pushed: Vec<ByState<D>>,
    /// The states that the pop under way goes back to, in document order.
    pub(super) returning: Vec<StateId>,
    /// What it gives back to them.
    pub(super) returned: ByState<D>,
}

impl<D> Default for EntryData<D> {
    fn default() -> Self {
        Self { active: Vec::new(), pushed: Vec::new(), returning: Vec::new(), returned: Vec::new() }
    }
}

impl<D> EntryData<D> {
    pub(super) fn lists(&self) -> impl Iterator<Item = &ByState<D>> {
        self.pushed.iter().chain([&self.active, &self.returned])
    }

    pub(super) fn has_data(&self) -> bool {
        self.lists().any(|list| !list.is_empty())
    }

    pub(super) fn map<E>(self, mut convert: impl FnMut(StateId, D) -> Option<(StateId, E)>) -> EntryData<E> {
        let mut map = |list: ByState<D>| {
            let mut list: ByState<E> = list.into_iter().filter_map(|(state, data)| convert(state, data)).collect();
            list.sort_by_key(|&(state, _)| state);
            list.dedup_by_key(|&mut (state, _)| state);
            list
        };
        let (active, returned) = (map(self.active), map(self.returned));
        let mut mapped = EntryData {
            active,
            returned,
            pushed: self.pushed.into_iter().map(map).collect(),
            returning: self.returning,
        };
        mapped.trim();
        mapped
    }

    /// Takes out what goes with the push at this place in the stack.
    pub(super) fn remove_pushed(&mut self, index: usize) -> ByState<D> {
        let removed = if index < self.pushed.len() { self.pushed.remove(index) } else { Vec::new() };
        self.trim();
        removed
    }

    fn trim(&mut self) {
        while self.pushed.pop_if(|last| last.is_empty()).is_some() {}
    }
}

fn place<D>(list: &ByState<D>, state: StateId) -> Result<usize, usize> {
    list.binary_search_by_key(&state, |&(state, _)| state)
}

pub(super) fn data_of<D: Clone>(list: &ByState<D>, state: StateId) -> Option<D> {
    place(list, state).ok().map(|index| list[index].1.clone())
}

impl<D: Clone> Machine<D> {
    /// The data of the step that entered an active state. A pop gives a state back what it had before the push.
    pub fn entry_data(&self, state: StateId) -> Option<D> {
        self.visit_of(state).filter(|visit| visit.serial != 0 && self.has_supplement.get())?;
        data_of(&self.queues.entry_data.borrow().active, state)
    }

    /// How an active state came to be so. [`EntryReason::New`] for any other.
    pub fn entry_reason(&self, state: StateId) -> EntryReason {
        self.visit_of(state).map_or(EntryReason::New, |visit| visit.reason)
    }

    /// Keeps the data being processed for a state that is being entered.
    #[inline(never)]
    pub(super) fn keep_entry_data(&self, state: StateId) {
        let Some(data) = self.data() else { return };
        let mut kept = self.queues.entry_data.borrow_mut();
        if let Err(index) = place(&kept.active, state) {
            kept.active.insert(index, (state, data));
        }
    }

    #[inline(never)]
    pub(super) fn drop_entry_data(&self, state: StateId) {
        let Some(queues) = LazyCell::get(&self.queues) else { return };
        let mut kept = queues.entry_data.borrow_mut();
        let _removed = place(&kept.active, state).map(|index| kept.active.remove(index));
        drop(kept);
    }

    /// Keeps the data of `exits` for the push that is about to take this place in the stack.
    pub(super) fn push_entry_data(&self, index: usize, exits: &[StateId]) {
        let left: ByState<D> = exits.iter().filter_map(|&state| Some((state, self.entry_data(state)?))).collect();
        if !left.is_empty() {
            let pushed = &mut self.queues.entry_data.borrow_mut().pushed;
            pushed.resize_with(index, Vec::new);
            pushed.push(left);
        }
    }

    /// Readies the step that pops the push at this place in the stack, and goes back to `returning`.
    pub(super) fn begin_return(&self, index: usize, returning: Vec<StateId>) {
        self.has_supplement.set(true);
        let mut kept = self.queues.entry_data.borrow_mut();
        let mut returned = kept.remove_pushed(index);
        if !returning.is_empty() {
            std::mem::swap(&mut kept.returned, &mut returned);
        }
        kept.returning = returning;
        drop(kept);
    }

    /// Enters a state as one of a step's tasks, which may be a pop's.
    #[inline]
    pub(super) fn enter_or_return(&self, host: &mut impl Host<D>, state: StateId, from: Progress) {
        let reason = if self.is_returning() { self.give_back(state) } else { EntryReason::New };
        self.enter_state(host, state, from, reason);
    }

    #[inline]
    pub(super) fn is_returning(&self) -> bool {
        self.has_supplement.get()
            && LazyCell::get(&self.queues).is_some_and(|queues| !queues.entry_data.borrow().returning.is_empty())
    }

    #[cold]
    fn give_back(&self, state: StateId) -> EntryReason {
        let kept = self.queues.entry_data.borrow();
        let (data, returns) = (data_of(&kept.returned, state), kept.returning.binary_search(&state).is_ok());
        drop(kept);
        self.set_returned_data(data);
        if returns { EntryReason::Popped } else { EntryReason::New }
    }

    #[cold]
    pub(super) fn end_return(&self) {
        let mut kept = self.queues.entry_data.borrow_mut();
        kept.returning.clear();
        let _returned = std::mem::take(&mut kept.returned);
        drop(kept);
        self.set_returned_data(None);
    }

    /// Work that is being taken up has its own copy of the data being processed, which a snapshot reads.
    fn set_returned_data(&self, data: Option<D>) {
        let copy = data.clone();
        let _old = self.queues.owed.borrow_mut().as_mut().map(|owed| std::mem::replace(&mut owed.data, copy));
        self.set_cause(None, data);
    }
}
