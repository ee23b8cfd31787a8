//! A machine's timers. Most machines have one or two, which are searched. Many get an index.

use std::collections::BTreeSet;

use super::clock::{Timer, TimerKind};
use crate::{StateId, Time, TransitionId};

/// Up to this many, a search is quicker than an index.
const FEW: usize = 8;

/// What a timer can be found by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    /// When it is due, and how many were set before it. These sort ahead of the other keys.
    Turn(Time, u64),
    Owner(StateId),
    Id(u64),
    Hold(TransitionId),
}

struct Entry<D> {
    serial: u64,
    timer: Timer<D>,
}

impl<D> Entry<D> {
    fn turn(&self) -> (Time, u64) {
        (self.timer.due, self.serial)
    }

    #[inline]
    fn has(&self, key: Key) -> bool {
        match key {
            Key::Turn(due, serial) => self.turn() == (due, serial),
            Key::Owner(state) => self.timer.owner == state,
            Key::Id(id) => self.timer.id == id,
            Key::Hold(id) => matches!(self.timer.kind, TimerKind::Hold(held) if held == id),
        }
    }

    fn keys(&self) -> impl Iterator<Item = Key> + use<D> {
        let Timer { due, id, owner, ref kind, .. } = self.timer;
        let hold = if let TimerKind::Hold(id) = *kind { Some(Key::Hold(id)) } else { None };
        [Key::Turn(due, self.serial), Key::Owner(owner)].into_iter().chain((id != 0).then_some(Key::Id(id))).chain(hold)
    }
}

pub(super) struct TimerQueue<D> {
    /// In no order.
    entries: Vec<Entry<D>>,
    /// Each key of each entry, with its place. It is kept from when there are more than a few until there are none.
    index: BTreeSet<(Key, usize)>,
    serial: u64,
}

impl<D> Default for TimerQueue<D> {
    fn default() -> Self {
        Self { entries: Vec::new(), index: BTreeSet::new(), serial: 0 }
    }
}

impl<D> TimerQueue<D> {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn insert(&mut self, timer: Timer<D>) {
        self.serial += 1;
        self.entries.push(Entry { serial: self.serial, timer });
        if !self.index.is_empty() {
            self.add_to_index(self.len() - 1);
        } else if self.len() > FEW {
            (0..self.len()).for_each(|place| self.add_to_index(place));
        }
    }

    /// The soonest, and among equals the first that was set.
    pub(super) fn first(&self) -> Option<&Timer<D>> {
        self.first_place().map(|place| &self.entries[place].timer)
    }

    pub(super) fn pop(&mut self) -> Option<Timer<D>> {
        self.first_place().map(|place| self.remove(place))
    }

    #[inline]
    pub(super) fn find(&self, key: Key) -> Option<&Timer<D>> {
        self.place(key).map(|place| &self.entries[place].timer)
    }

    /// Removes one timer that has this key.
    #[inline]
    pub(super) fn take(&mut self, key: Key) -> Option<Timer<D>> {
        self.place(key).map(|place| self.remove(place))
    }

    pub(super) fn take_where(&mut self, is_wanted: impl Fn(&Timer<D>) -> bool) -> Vec<Timer<D>> {
        let mut taken = Vec::new();
        for place in (0..self.len()).rev() {
            if is_wanted(&self.entries[place].timer) {
                taken.push(self.remove(place));
            }
        }
        taken
    }

    /// In the order that they would be popped.
    pub(super) fn to_vec(&self) -> Vec<Timer<D>>
    where
        D: Clone,
    {
        let mut entries: smallvec::SmallVec<[_; FEW]> = self.entries.iter().collect();
        entries.sort_unstable_by_key(|entry| entry.turn());
        entries.into_iter().map(|entry| entry.timer.clone()).collect()
    }

    fn first_place(&self) -> Option<usize> {
        let searched = || (0..self.len()).min_by_key(|&place| self.entries[place].turn());
        self.index.first().map(|&(_, place)| place).or_else(searched)
    }

    #[inline]
    fn place(&self, key: Key) -> Option<usize> {
        if self.index.is_empty() { self.entries.iter().position(|entry| entry.has(key)) } else { self.look_up(key) }
    }

    #[inline(never)]
    fn look_up(&self, key: Key) -> Option<usize> {
        self.index.range((key, 0)..=(key, usize::MAX)).next().map(|&(_, place)| place)
    }

    fn remove(&mut self, place: usize) -> Timer<D> {
        if self.index.is_empty() {
            return self.entries.swap_remove(place).timer;
        }
        self.remove_from_index(place);
        self.remove_from_index(self.len() - 1);
        let entry = self.entries.swap_remove(place);
        if place < self.len() {
            self.add_to_index(place);
        }
        entry.timer
    }

    #[inline(never)]
    fn add_to_index(&mut self, place: usize) {
        self.index.extend(self.entries[place].keys().map(|key| (key, place)));
    }

    #[inline(never)]
    fn remove_from_index(&mut self, place: usize) {
        self.entries[place].keys().for_each(|key| _ = self.index.remove(&(key, place)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Chart, Machine};

    /// The queue grows past `FEW` and empties again many times.
    #[test]
    fn it_agrees_with_a_sorted_list() {
        let dice: Machine = Machine::new(Chart::default());
        let roll = |sides: u64| dice.random() % sides;
        let (mut queue, mut list) = (TimerQueue::<()>::default(), Vec::<Timer<()>>::new());
        for step in 1..5_000_u64 {
            let is_growing = step / 100 % 2 == 0;
            let (owner, hold) = (StateId(roll(40) as u16), TransitionId(step as u32));
            let chosen = list.get(roll(list.len() as u64 + 1) as usize).cloned();
            let removed = match (roll(if is_growing { 16 } else { 5 }), chosen) {
                (0, _) => queue.pop().into_iter().inspect(|timer| assert_eq!(timer, &list[0])).collect(),
                (1, Some(timer)) => vec![queue.take(Key::Id(timer.id)).unwrap()],
                (2, Some(timer)) => vec![queue.take(Key::Hold(TransitionId(timer.id as u32))).unwrap()],
                (3, Some(timer)) => std::iter::from_fn(|| queue.take(Key::Owner(timer.owner))).collect(),
                (4, _) => queue.take_where(|timer| timer.owner == owner),
                _ => {
                    let timer = Timer { due: Time(roll(9)), id: step, owner, kind: TimerKind::Hold(hold), depth: 0 };
                    list.insert(list.partition_point(|earlier| earlier.due <= timer.due), timer.clone());
                    queue.insert(timer);
                    Vec::new()
                }
            };
            list.retain(|timer| !removed.contains(timer));
            assert_eq!((queue.to_vec(), queue.first()), (list.clone(), list.first()));
            assert_eq!(queue.find(Key::Owner(owner)).is_some(), list.iter().any(|timer| timer.owner == owner));
            assert!(removed.iter().all(|timer| queue.find(Key::Id(timer.id)).is_none()));
        }
    }
}
