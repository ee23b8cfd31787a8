//! The part of a snapshot that most machines lack: cooldowns, the generator and entry data.
//!
//! The serde forms here are part of the save format, from version 3 on.

use serde::{Deserialize, Serialize};

use super::entry::EntryData;
use super::{Machine, Snapshot};
use crate::{Chart, StateId, Time, TransitionId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Supplement<D> {
    /// When each ends, in the order of the transitions.
    pub(super) cooldowns: Vec<(TransitionId, Time)>,
    /// The high half and the low half, which stay exact where a reader keeps numbers as floats.
    pub(super) generator: Option<[u32; 2]>,
    pub(super) entry_data: EntryData<D>,
}

impl<D> Default for Supplement<D> {
    fn default() -> Self {
        Self { cooldowns: Vec::new(), generator: None, entry_data: EntryData::default() }
    }
}

impl<D> Supplement<D> {
    /// Itself, unless it holds nothing.
    pub(super) fn boxed(self) -> Option<Box<Self>> {
        let has_entries = self.entry_data.has_data() || !self.entry_data.returning.is_empty();
        (has_entries || self.generator.is_some() || !self.cooldowns.is_empty()).then(|| Box::new(self))
    }

    pub(super) fn map_data<E>(self, mut convert: impl FnMut(D) -> Option<E>) -> Option<Box<Supplement<E>>> {
        let entry_data = self.entry_data.map(|state, data| Some((state, convert(data)?)));
        Supplement { cooldowns: self.cooldowns, generator: self.generator, entry_data }.boxed()
    }

    pub(super) fn mentioned_states(&self) -> impl Iterator<Item = StateId> {
        let entered = self.entry_data.lists().flatten().map(|&(state, _)| state);
        entered.chain(self.entry_data.returning.iter().copied())
    }

    /// Renumbers it for `chart`, and drops what that has no place for.
    pub(super) fn remapped(
        mut self,
        chart: &Chart,
        states: impl Fn(StateId) -> Option<StateId>,
        transitions: impl Fn(TransitionId) -> Option<TransitionId>,
    ) -> Option<Box<Self>> {
        let cooling = |id| transitions(id).filter(|&id| chart[id].extras().has_cooldown());
        self.cooldowns.retain_mut(|(id, _)| cooling(*id).map(|found| *id = found).is_some());
        self.cooldowns.sort_unstable();
        self.entry_data = self.entry_data.map(|state, data| Some((states(state)?, data)));
        let returning = &mut self.entry_data.returning;
        returning.retain_mut(|state| states(*state).map(|found| *state = found).is_some());
        returning.sort_unstable();
        self.boxed()
    }
}

impl<D: Clone> Machine<D> {
    #[inline]
    pub(super) fn supplement(&self) -> Option<Box<Supplement<D>>> {
        if self.has_supplement.get() { self.copy_supplement() } else { None }
    }

    #[inline(never)]
    fn copy_supplement(&self) -> Option<Box<Supplement<D>>> {
        let cooldowns = self.clock.cooldowns.borrow().iter().map(|(&id, &end)| (id, end)).collect();
        let generator = self.generator().map(|state| [(state >> 32) as u32, state as u32]);
        Supplement { cooldowns, generator, entry_data: self.queues.entry_data.borrow().clone() }.boxed()
    }

    /// Replaces the machine's with as much of the snapshot's as fits the rest of that.
    #[inline]
    pub(super) fn install_supplement(&self, snapshot: &Snapshot<D>) {
        if self.has_supplement.get() || snapshot.supplement.is_some() {
            self.replace_supplement(snapshot);
        }
    }

    #[inline(never)]
    fn replace_supplement(&self, snapshot: &Snapshot<D>) {
        let Supplement { cooldowns, generator, mut entry_data } =
            snapshot.supplement.as_deref().cloned().unwrap_or_default();
        entry_data.active.retain(|&(state, _)| snapshot.active.binary_search_by_key(&state, |&(id, _)| id).is_ok());
        entry_data.pushed.truncate(if self.is_running() { snapshot.stack.len() } else { 0 });
        if !snapshot.unfinished.as_ref().is_some_and(|work| work.step.is_moving()) || entry_data.returning.is_empty() {
            entry_data.returning.clear();
            entry_data.returned.clear();
        }
        self.set_cooldowns(if self.is_running() { &cooldowns } else { &[] });
        self.set_generator(generator.map(|[high, low]| u64::from(high) << 32 | u64::from(low)));
        self.has_supplement.set(snapshot.supplement.is_some() || self.data.borrow().is_some());
        self.queues.entry_data.replace(entry_data);
    }
}
