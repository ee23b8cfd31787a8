//! The buffered events of one machine, in the order that they came.
//!
//! Dropping an event's data can run the host's code, so each method hands back what it removes.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::queues::Buffered;
use crate::chart::Descriptor;
use crate::{Event, Time};

/// Each event has a serial number, which counts up from 1.
pub(super) struct Buffer<D> {
    events: BTreeMap<u64, Buffered<D>>,
    by_name: FxHashMap<SmolStr, u64>,
    by_expiry: BTreeSet<(Time, u64)>,
    /// The events that anything in the chart listens for.
    listened_for: BTreeMap<u64, Descriptor>,
    /// The events up to this one have been offered.
    offered_up_to: u64,
    serial: u64,
}

impl<D> Default for Buffer<D> {
    fn default() -> Self {
        Self {
            events: BTreeMap::new(),
            by_name: FxHashMap::default(),
            by_expiry: BTreeSet::new(),
            listened_for: BTreeMap::new(),
            offered_up_to: 0,
            serial: 0,
        }
    }
}

impl<D> Buffer<D> {
    pub(super) fn len(&self) -> usize {
        self.events.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Buffered<D>> {
        self.events.values()
    }

    /// When the last event expires, or zero if there is none.
    pub(super) fn end(&self) -> Time {
        self.by_expiry.last().map_or(Time::ZERO, |&(until, _)| until)
    }

    /// Returns the event of the same name that it replaces.
    pub(super) fn push(&mut self, buffered: Buffered<D>, descriptor: Option<Descriptor>) -> Option<Buffered<D>> {
        let replaced = self.remove(&buffered.event.name);
        self.serial += 1;
        self.by_name.insert(buffered.event.name.clone(), self.serial);
        self.by_expiry.insert((buffered.until, self.serial));
        self.listened_for.extend(descriptor.map(|descriptor| (self.serial, descriptor)));
        self.events.insert(self.serial, buffered);
        replaced
    }

    pub(super) fn remove(&mut self, name: &str) -> Option<Buffered<D>> {
        let serial = self.by_name.remove(name)?;
        let buffered = self.events.remove(&serial)?;
        self.by_expiry.remove(&(buffered.until, serial));
        self.listened_for.remove(&serial);
        Some(buffered)
    }

    /// Removes one event that has expired by this time.
    pub(super) fn pop_expired(&mut self, now: Time) -> Option<Buffered<D>> {
        let (_, serial) = self.by_expiry.first().filter(|&&(until, _)| until <= now)?;
        self.remove(&self.events[serial].event.name.clone())
    }

    pub(super) fn mark_unoffered(&mut self) {
        self.events.values_mut().for_each(|buffered| buffered.offered = false);
        self.offered_up_to = 0;
    }

    /// The first event that has not been offered, which from now on has.
    pub(super) fn next_unoffered(&mut self) -> Option<&Event<D>> {
        let found = self.events.range_mut(self.offered_up_to + 1..).find(|(_, buffered)| !buffered.offered);
        self.offered_up_to = found.as_ref().map_or(self.serial, |&(&serial, _)| serial);
        found.map(|(_, buffered)| {
            buffered.offered = true;
            &buffered.event
        })
    }

    /// The live events that the chart listens for: those that came after the one of this name, or else all.
    pub(super) fn listened_for(
        &self,
        after: Option<&str>,
        now: Time,
    ) -> impl Iterator<Item = (&Buffered<D>, Descriptor)> + use<'_, D> {
        let first = after.and_then(|name| self.by_name.get(name)).map_or(0, |serial| serial + 1);
        let events = self.listened_for.range(first..).map(|(serial, &descriptor)| (&self.events[serial], descriptor));
        events.filter(move |(buffered, _)| buffered.until > now)
    }
}
