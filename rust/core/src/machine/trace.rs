//! The last few things that a machine did.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::Machine;
use crate::{Chart, StateId, Time, limits};

/// Why an entry is in the trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The machine started.
    Start,
    /// It was stopped.
    Stop,
    /// It reached a top-level final state.
    Finish,
    /// It was asked to change state.
    Change,
    /// It was asked to restart a state.
    Restart,
    /// A state was pushed.
    Push,
    /// A state was popped.
    Pop,
    /// It went back to a previous state.
    Revert,
    /// A transition fired.
    Transition,
    /// A state would not be exited or entered.
    Refused,
    /// A state's handler consumed an event.
    Handled,
    /// Nothing took an event.
    Unhandled,
    /// A state held an event.
    Deferred,
    /// Nothing took a buffered event yet.
    Buffered,
    /// An event started a transition's delay.
    Delayed,
    /// A snapshot was restored.
    Load,
    /// It followed another machine.
    Sync,
    /// Its chart was replaced.
    Edit,
}

/// One thing that a machine did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceEntry {
    /// How many entries came before it, ever.
    pub index: u64,
    /// When, on the machine's clock.
    pub time: Time,
    /// What kind of thing.
    pub cause: Cause,
    /// The event being processed.
    pub event: Option<SmolStr>,
    /// The leaf that was left or the state that acted; the root if none.
    pub from: StateId,
    /// The leaf that was entered; the root if none.
    pub to: StateId,
}

#[derive(Clone, Copy)]
struct Mark {
    time: Time,
    from: StateId,
    to: StateId,
    cause: Cause,
    has_event: bool,
}

/// A crowd has one of these each, so it takes no memory until it is needed, and keeps the bulky names apart.
#[derive(Default)]
pub(super) struct Ring {
    count: u64,
    marks: SmallVec<[Mark; 1]>,
    events: Box<[SmolStr]>,
}

impl Ring {
    #[inline(always)]
    fn push(&mut self, mark: Mark, event: Option<&SmolStr>) {
        let slot = self.count as usize % limits::TRACE;
        self.count += 1;
        let old = match self.marks.get_mut(slot) {
            Some(old) => old,
            None => self.grow(slot),
        };
        *old = mark;
        if let Some(event) = event {
            self.name(slot, event);
        }
    }

    #[inline(never)]
    fn name(&mut self, slot: usize, event: &SmolStr) {
        if self.events.is_empty() {
            self.events = vec![SmolStr::default(); limits::TRACE].into();
        }
        self.events[slot].clone_from(event);
    }

    #[cold]
    fn grow(&mut self, slot: usize) -> &mut Mark {
        let blank =
            Mark { time: Time::ZERO, from: StateId::ROOT, to: StateId::ROOT, cause: Cause::Start, has_event: false };
        self.marks.resize(if self.marks.is_empty() { 1 } else { limits::TRACE }, blank);
        &mut self.marks[slot]
    }

    fn entries(&self) -> impl Iterator<Item = TraceEntry> {
        (self.count.saturating_sub(limits::TRACE as u64)..self.count).map(|index| {
            let slot = index as usize % limits::TRACE;
            let Mark { time, from, to, cause, has_event } = self.marks[slot];
            TraceEntry { index, time, cause, event: has_event.then(|| self.events[slot].clone()), from, to }
        })
    }

    /// The states and events in the trace, each once.
    pub(super) fn recent_names(&self, chart: &Chart) -> Vec<String> {
        let mut names = Vec::new();
        for entry in self.entries() {
            let states = [entry.from, entry.to].into_iter().filter(|&state| state != StateId::ROOT);
            let event = entry.event.map(|event| format!("the event \"{event}\""));
            for name in states.map(|state| format!("\"{}\"", chart.label(state))).chain(event) {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        names
    }

    /// Corrects where the latest step from a leaf went.
    pub(super) fn redirect(&mut self, from: StateId, to: StateId) {
        let latest = (self.count.saturating_sub(limits::TRACE as u64)..self.count).rev();
        if let Some(slot) = latest.map(|index| index as usize % limits::TRACE).find(|&at| self.marks[at].from == from) {
            self.marks[slot].to = to;
        }
    }

    pub(super) fn remap(&mut self, states: impl Fn(StateId) -> Option<StateId>) {
        for mark in &mut self.marks {
            (mark.from, mark.to) = (states(mark.from).unwrap_or_default(), states(mark.to).unwrap_or_default());
        }
    }
}

impl<D> Machine<D> {
    /// The last [`limits::TRACE`] things that it did, oldest first.
    pub fn trace(&self) -> Vec<TraceEntry> {
        self.trace.borrow().entries().collect()
    }

    #[inline(always)]
    pub(super) fn record(&self, cause: Cause, from: StateId, to: StateId) {
        let event = self.event.borrow();
        let mark = Mark { time: self.now(), from, to, cause, has_event: self.has_event.get() };
        self.trace.borrow_mut().push(mark, mark.has_event.then_some(&event));
    }
}
