//! A board's keys and values alone. They hold no `Rc`, so any thread may have them.

use godot::prelude::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use state_machine_core::Time;

use super::plain;
use crate::engine::call::identity;

/// How many keys that have gone a board remembers, so that a guard reads them as null rather than as misspelt.
const MOST_GONE: usize = 1024;

/// One key. In [`Contents`], `expires` is the time that it has left.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) key: StringName,
    pub(crate) value: Variant,
    pub(crate) expires: Time,
}

/// All that a board holds, as a save has it.
#[derive(Clone, Default)]
pub(crate) struct Contents {
    pub(crate) entries: Vec<Entry>,
    pub(crate) gone: Vec<StringName>,
    /// Keys whose values could not be saved, which a load leaves as they are.
    pub(crate) skipped: Vec<StringName>,
}

/// Dropping a value can run a script, so each method hands back what it displaces, to be dropped outside any borrow.
#[derive(Default)]
pub(super) struct Values {
    entries: IndexMap<usize, Entry, FxBuildHasher>,
    gone: IndexMap<usize, StringName, FxBuildHasher>,
}

impl Entry {
    /// The same entry, with its expiry moved from one clock to another.
    pub(super) fn on_clock(self, before: Time, now: Time) -> Self {
        Self { expires: if self.expires == Time::NEVER { Time::NEVER } else { now + (self.expires - before) }, ..self }
    }
}

impl Values {
    #[inline]
    pub(super) fn get(&self, key: &StringName) -> Option<&Variant> {
        // Reading a few entries misses the cache less than reading the index first.
        const FEW: usize = 8;
        let key = identity(key);
        let entry = if self.entries.len() > FEW {
            self.entries.get(&key)
        } else {
            self.entries.iter().find(|entry| *entry.0 == key).map(|entry| entry.1)
        };
        entry.map(|entry| &entry.value)
    }

    /// Whether the key was once here, and has been erased or has expired.
    pub(super) fn has_lost(&self, key: &StringName) -> bool {
        self.gone.contains_key(&identity(key))
    }

    /// In the order that they were set.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    pub(super) fn keys(&self) -> Vec<StringName> {
        self.entries().map(|entry| entry.key.clone()).collect()
    }

    /// Returns the old value, and when it was to expire.
    #[inline]
    pub(super) fn set(&mut self, key: &StringName, value: &Variant, expires: Time) -> Option<(Variant, Time)> {
        let Some(entry) = self.entries.get_mut(&identity(key)) else {
            self.entries.insert(identity(key), Entry { key: key.clone(), value: value.clone(), expires });
            return None;
        };
        Some((std::mem::replace(&mut entry.value, value.clone()), std::mem::replace(&mut entry.expires, expires)))
    }

    pub(super) fn erase(&mut self, key: &StringName) -> Option<Entry> {
        self.entries.shift_remove(&identity(key)).inspect(|_| self.remember_gone(key))
    }

    /// Erases every key but these, and returns what it has erased.
    pub(super) fn keep_only(&mut self, kept: &Self) -> Vec<Entry> {
        let erased = self.entries.extract_if(.., |key, _| !kept.entries.contains_key(key));
        let erased: Vec<_> = erased.map(|(_, entry)| entry).collect();
        erased.iter().for_each(|entry| self.remember_gone(&entry.key));
        erased
    }

    pub(super) fn change_clock(&mut self, before: Time, now: Time) {
        self.entries.values_mut().for_each(|entry| *entry = entry.clone().on_clock(before, now));
    }

    /// The entries, sharing their values with the board.
    pub(super) fn contents(&self, now: Time) -> Contents {
        Contents {
            entries: self.entries().map(|entry| entry.clone().on_clock(now, Time::ZERO)).collect(),
            gone: self.gone.values().cloned().collect(),
            skipped: Vec::new(),
        }
    }

    /// Takes a deep copy of `contents`.
    pub(super) fn restore(&mut self, contents: &Contents, now: Time) -> Self {
        let mut old = std::mem::take(self);
        for Entry { key, value, expires } in &contents.entries {
            self.set(key, &plain::copy(value), now + *expires);
        }
        self.entries.extend(contents.skipped.iter().filter_map(|key| old.entries.swap_remove_entry(&identity(key))));
        contents.gone.iter().chain(&contents.skipped).for_each(|key| self.remember_gone(key));
        old
    }

    fn remember_gone(&mut self, key: &StringName) {
        self.gone.insert(identity(key), key.clone());
        if self.gone.len() > MOST_GONE {
            self.gone.drain(..MOST_GONE / 2);
        }
    }
}
