//! A board's values as a whole: those that a start begins with, and those of a save.

use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::Time;

use super::values::Values;
use super::{Board, Contents, Entry, plain};

impl Board {
    /// Gives the board a deep copy of each value that it lacks.
    pub(crate) fn fill(self: &Rc<Self>, values: Option<&AnyDictionary>) {
        for (key, value) in values.into_iter().flat_map(plain::pairs).filter(|(key, _)| !self.has_own(key)) {
            let value = plain::checked_copy(self.id, &value);
            self.store(&key, &value, Time::NEVER);
            self.announce(&key, &value);
        }
    }

    /// After a load, quietly adds the values whose keys the save never knew: those that an update has brought.
    pub(crate) fn fill_unknown(self: &Rc<Self>, values: Option<&AnyDictionary>) {
        for (key, value) in values.into_iter().flat_map(plain::pairs).filter(|(key, _)| self.is_unknown(key)) {
            self.store(&key, &plain::checked_copy(self.id, &value), Time::NEVER);
        }
    }

    /// Quietly adds the presets that a save from the middle of `_setup` came too early for.
    pub(crate) fn fill_unknown_presets(self: &Rc<Self>) {
        for Entry { key, value, expires } in self.presets().into_iter().filter(|entry| self.is_unknown(&entry.key)) {
            self.store(&key, &value, expires);
        }
    }

    fn is_unknown(&self, key: &StringName) -> bool {
        !self.has_own(key) && !self.values.borrow().has_lost(key)
    }

    fn presets(&self) -> Vec<Entry> {
        self.presets.borrow().iter().flat_map(|presets| presets.entries().cloned()).collect()
    }

    /// Leaves the board with its presets, a deep copy of the rest of `values`, and nothing else. All are in place
    /// before the first is announced.
    pub(crate) fn reset(self: &Rc<Self>, values: Option<&AnyDictionary>) {
        let mut first = Values::default();
        for (key, value) in values.into_iter().flat_map(plain::pairs) {
            first.set(&key, &plain::checked_copy(self.id, &value), Time::NEVER);
        }
        for Entry { key, value, expires } in self.presets() {
            first.set(&key, &value, expires);
        }
        let erased = self.values.borrow_mut().keep_only(&first);
        let changed: Vec<_> = first.entries().filter(|it| self.store(&it.key, &it.value, it.expires)).collect();
        self.reschedule();
        erased.iter().for_each(|entry| self.announce(&entry.key, &Variant::nil()));
        changed.iter().for_each(|entry| self.announce(&entry.key, &entry.value));
    }

    /// The entries, sharing their values with the board.
    pub(crate) fn contents(&self) -> Contents {
        let now = if self.next_expiry.get() == Time::NEVER { Time::ZERO } else { self.now() };
        self.values.borrow().contents(now)
    }

    /// Takes a deep copy of `contents`, in silence. Guards see the new values on their machines' next ticks.
    pub(crate) fn restore(self: &Rc<Self>, contents: &Contents) {
        let now = self.now();
        let _old = self.values.borrow_mut().restore(contents, now);
        self.reschedule();
        self.tell_watchers(None, &|watcher| watcher.values_restored());
    }

    /// As [`restore`](Self::restore), with `value_changed` for each key.
    pub(super) fn load(self: &Rc<Self>, contents: &Contents) {
        let mut keys = self.values.borrow().keys();
        self.restore(contents);
        keys.retain(|key| !self.has_own(key));
        keys.extend(self.values.borrow().keys());
        for key in keys {
            let value = self.values.borrow().get(&key).cloned();
            self.emit(&key, &value.unwrap_or_default());
        }
    }
}
