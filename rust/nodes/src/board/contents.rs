//! A board's values as a whole: its first ones, and those of a save.

use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::Time;

use super::{Board, Entry};
use crate::ffi::call::identity;
use crate::save::plain;

/// All that a board holds.
#[derive(Clone, Default)]
pub(crate) struct Contents {
    pub(crate) entries: Vec<Entry>,
    pub(crate) gone: Vec<StringName>,
    /// Keys whose values could not be saved, which a load leaves as they are.
    pub(crate) skipped: Vec<StringName>,
}

impl Board {
    /// Gives the board a deep copy of each value that it lacks.
    pub(crate) fn fill(self: &Rc<Self>, values: &AnyDictionary) {
        for (key, value) in plain::pairs(values) {
            if !self.has_own(&key) {
                self.set(&key, &plain::copy(&value), 0.0);
            }
        }
    }

    /// After a load, quietly adds the values whose keys the save never knew: those that an update has brought.
    pub(crate) fn fill_unknown(&self, values: Option<&AnyDictionary>) {
        for (key, value) in values.into_iter().flat_map(plain::pairs) {
            if !self.has_own(&key) && !self.gone.borrow().contains_key(&identity(&key)) {
                self.entries
                    .borrow_mut()
                    .insert(identity(&key), Entry { key, value: plain::copy(&value), expires: Time::NEVER });
            }
        }
    }

    /// Leaves the board with a deep copy of `values` and nothing else.
    pub(crate) fn reset(self: &Rc<Self>, values: Option<&AnyDictionary>) {
        let values: Vec<_> = values.into_iter().flat_map(plain::pairs).collect();
        for key in self.keys().iter().filter(|&key| !values.iter().any(|(kept, _)| kept == key)) {
            self.erase(key);
        }
        for (key, value) in values {
            self.set(&key, &plain::copy(&value), 0.0);
        }
    }

    /// The entries, sharing their values with the board.
    pub(crate) fn contents(&self) -> Contents {
        let now = if self.next_expiry.get() == Time::NEVER { Time::ZERO } else { self.now() };
        let left = |entry: &Entry| if entry.expires == Time::NEVER { Time::NEVER } else { entry.expires - now };
        Contents {
            entries: self
                .entries
                .borrow()
                .values()
                .map(|entry| Entry { expires: left(entry), ..entry.clone() })
                .collect(),
            gone: self.gone.borrow().values().cloned().collect(),
            skipped: Vec::new(),
        }
    }

    /// Takes a deep copy of `contents`, in silence. Guards see the new values on their machines' next ticks.
    pub(crate) fn restore(self: &Rc<Self>, contents: &Contents) {
        let now = self.now();
        let restored = contents.entries.iter().map(|entry| {
            (
                identity(&entry.key),
                Entry { key: entry.key.clone(), value: plain::copy(&entry.value), expires: now + entry.expires },
            )
        });
        let mut old = self.entries.replace(restored.collect());
        self.gone.borrow_mut().clear();
        for key in &contents.skipped {
            self.entries.borrow_mut().extend(old.swap_remove_entry(&identity(key)));
        }
        contents.gone.iter().chain(&contents.skipped).for_each(|key| self.remember_gone(key));
        self.reschedule();
        self.tell_watchers(None, &|runtime| runtime.review_next_tick());
    }

    /// As [`restore`](Self::restore), with `value_changed` for each key.
    pub(crate) fn load(self: &Rc<Self>, contents: &Contents) {
        let mut keys = self.keys();
        self.restore(contents);
        keys.retain(|key| !self.has_own(key));
        for key in keys.into_iter().chain(self.keys()) {
            let value = self.own_value(&key);
            self.emit(&key, &value.unwrap_or_default());
        }
    }
}
