//! A board's keys and values alone. They hold no `Rc`, so any thread may have them.

use std::collections::BTreeMap;

use godot::prelude::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use state_machine_core::Time;

use super::plain;
use crate::engine::call::identity;
use crate::engine::scalar;

/// How many keys that have gone a board remembers, so that a guard reads them as null rather than as misspelt.
const MOST_GONE: usize = 1024;
const FEW: usize = 8;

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
#[repr(C)]
pub(super) struct Values {
    /// A byte of the hash of each of the first keys. On a small board, a read then touches no entry but its own, and
    /// one that misses, as each of a guard's reads of the agent does first, touches none.
    tags: [u8; FEW],
    /// In no order, so that erasing one moves no others.
    entries: IndexMap<usize, Numbered, FxBuildHasher>,
    last_number: u64,
    departures: Option<Box<Departures>>,
}

/// An entry, with its place in the order that they were set.
struct Numbered {
    entry: Entry,
    number: u64,
}

/// What a board whose keys all stay has no need of.
#[derive(Default)]
struct Departures {
    /// The keys that will expire, by their times and numbers.
    expiring: BTreeMap<(Time, u64), StringName>,
    gone: IndexMap<usize, StringName, FxBuildHasher>,
}

/// Never 0.
#[inline]
fn tag(key: usize) -> u8 {
    ((key as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as u8 | 1
}

impl Entry {
    /// The same entry, with its expiry moved from one clock to another.
    pub(super) fn on_clock(self, before: Time, now: Time) -> Self {
        Self { expires: if self.expires == Time::NEVER { Time::NEVER } else { now + (self.expires - before) }, ..self }
    }
}

impl Values {
    #[inline(always)]
    pub(super) fn get(&self, key: &StringName) -> Option<&Variant> {
        let key = identity(key);
        if self.entries.len() > FEW {
            return self.get_among_many(key);
        }
        // The high bit of each byte that equals the key's, and perhaps of some after it.
        let differences = u64::from_le_bytes(self.tags) ^ u64::from_le_bytes([tag(key); FEW]);
        let mut matches = differences.wrapping_sub(0x0101_0101_0101_0101) & !differences & 0x8080_8080_8080_8080;
        while matches != 0 {
            match self.entries.get_index(matches.trailing_zeros() as usize / 8) {
                Some((&known, found)) if known == key => return Some(&found.entry.value),
                _ => matches &= matches - 1,
            }
        }
        None
    }

    #[inline(never)]
    fn get_among_many(&self, key: usize) -> Option<&Variant> {
        self.entries.get(&key).map(|found| &found.entry.value)
    }

    fn renew_tag(&mut self, index: usize) {
        if index < FEW {
            self.tags[index] = self.entries.get_index(index).map_or(0, |(&key, _)| tag(key));
        }
    }

    /// Where the first entries are in memory, as a hint for prefetching.
    #[inline]
    pub(super) fn address(&self) -> usize {
        self.entries.first().map_or(0, |(_, first)| std::ptr::from_ref(first).addr())
    }

    pub(super) fn expiry_of(&self, key: &StringName) -> Time {
        self.entries.get(&identity(key)).map_or(Time::NEVER, |it| it.entry.expires)
    }

    fn expiring(&self) -> impl Iterator<Item = (&(Time, u64), &StringName)> {
        self.departures.iter().flat_map(|departures| &departures.expiring)
    }

    pub(super) fn next_expiry(&self) -> Time {
        self.expiring().next().map_or(Time::NEVER, |(&(time, _), _)| time)
    }

    /// The keys whose time is up, in the order that they were set.
    pub(super) fn due_by(&self, now: Time) -> SmallVec<[StringName; 2]> {
        let mut due: SmallVec<[_; 2]> = self.expiring().take_while(|&(&(time, _), _)| time <= now).collect();
        due.sort_unstable_by_key(|&(&(_, number), _)| number);
        due.into_iter().map(|(_, key)| key.clone()).collect()
    }

    fn gone(&self) -> impl Iterator<Item = &StringName> {
        self.departures.iter().flat_map(|departures| departures.gone.values())
    }

    /// Whether the key was once here, and has been erased or has expired.
    pub(super) fn has_lost(&self, key: &StringName) -> bool {
        self.departures.as_ref().is_some_and(|departures| departures.gone.contains_key(&identity(key)))
    }

    /// In the order that they were set.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        let mut all: SmallVec<[_; 8]> = self.entries.values().collect();
        all.sort_unstable_by_key(|it| it.number);
        all.into_iter().map(|it| &it.entry)
    }

    pub(super) fn keys(&self) -> Vec<StringName> {
        self.entries().map(|entry| entry.key.clone()).collect()
    }

    /// Returns the old value, and when it was to expire.
    #[inline]
    pub(super) fn set(&mut self, key: &StringName, value: &Variant, expires: Time) -> Option<(Variant, Time)> {
        let Some(Numbered { entry, number }) = self.entries.get_mut(&identity(key)) else {
            self.add(Entry { key: key.clone(), value: value.clone(), expires });
            return None;
        };
        let (number, before) = (*number, std::mem::replace(&mut entry.expires, expires));
        let old = std::mem::replace(&mut entry.value, scalar::copy(value));
        self.move_expiry(key, number, before, expires);
        Some((old, before))
    }

    /// The key must be new.
    fn add(&mut self, entry: Entry) {
        self.last_number += 1;
        self.move_expiry(&entry.key, self.last_number, Time::NEVER, entry.expires);
        self.entries.insert(identity(&entry.key), Numbered { entry, number: self.last_number });
        self.renew_tag(self.entries.len() - 1);
    }

    #[inline]
    fn move_expiry(&mut self, key: &StringName, number: u64, from: Time, to: Time) {
        if from != to {
            let expiring = &mut self.departures.get_or_insert_default().expiring;
            expiring.extend((to != Time::NEVER).then(|| ((to, number), key.clone())));
            expiring.remove(&(from, number));
        }
    }

    fn take(&mut self, key: &StringName) -> Option<Entry> {
        let (index, _, Numbered { entry, number }) = self.entries.swap_remove_full(&identity(key))?;
        self.renew_tag(index);
        self.renew_tag(self.entries.len());
        self.move_expiry(key, number, entry.expires, Time::NEVER);
        Some(entry)
    }

    pub(super) fn erase(&mut self, key: &StringName) -> Option<Entry> {
        self.take(key).inspect(|_| self.remember_gone(key))
    }

    /// Erases every key but these, and returns what it has erased.
    pub(super) fn keep_only(&mut self, kept: &Self) -> Vec<Entry> {
        self.keys().iter().filter(|key| kept.get(key).is_none()).filter_map(|key| self.erase(key)).collect()
    }

    pub(super) fn change_clock(&mut self, before: Time, now: Time) {
        let expiring: Vec<_> = self.expiring().map(|(&(time, number), key)| (key.clone(), number, time)).collect();
        for (key, number, time) in expiring {
            let expires = now + (time - before);
            self.entries[&identity(&key)].entry.expires = expires;
            self.move_expiry(&key, number, time, expires);
        }
    }

    /// The entries, sharing their values with the board.
    pub(super) fn contents(&self, now: Time) -> Contents {
        Contents {
            entries: self.entries().map(|entry| entry.clone().on_clock(now, Time::ZERO)).collect(),
            gone: self.gone().cloned().collect(),
            skipped: Vec::new(),
        }
    }

    /// Takes a deep copy of `contents`.
    pub(super) fn restore(&mut self, contents: &Contents, now: Time) -> Self {
        let mut old = std::mem::take(self);
        for Entry { key, value, expires } in &contents.entries {
            self.set(key, &plain::copy(value), now + *expires);
        }
        for entry in contents.skipped.iter().filter_map(|key| old.take(key)) {
            self.set(&entry.key, &entry.value, entry.expires);
        }
        contents.gone.iter().chain(&contents.skipped).for_each(|key| self.remember_gone(key));
        old
    }

    fn remember_gone(&mut self, key: &StringName) {
        let gone = &mut self.departures.get_or_insert_default().gone;
        gone.insert(identity(key), key.clone());
        if gone.len() > MOST_GONE {
            gone.drain(..MOST_GONE / 2);
        }
    }
}
