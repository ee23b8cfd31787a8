//! The last few things that a machine did.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::Machine;
use crate::{Chart, StateId, Time, TransitionId, limits};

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

/// What a step is about to do. It is empty for an entry that is no step, and for a stop, a load and an edit.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TraceDetail<'a> {
    /// The states that it exits, in document order.
    pub exits: &'a [StateId],
    /// The states that it enters, in document order.
    pub entries: &'a [StateId],
    /// The transitions that it takes.
    pub transitions: &'a [TransitionId],
    /// A step has an entry for each region that it moves. This is true for all but the first.
    pub continues: bool,
}

/// Is told of each entry as it is added to a trace, with the key that it was [set](Machine::set_trace_listener) with.
pub type TraceListener = fn(u64, &TraceEntry, &TraceDetail);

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
    listening: Option<Box<Listening>>,
}

/// It takes the ring's marks. Every push then finds no room, so a machine with no listener never has to ask for one.
struct Listening {
    listener: TraceListener,
    key: u64,
    marks: SmallVec<[Mark; 1]>,
}

impl Ring {
    /// True if there is a listener to tell.
    #[inline(always)]
    fn push(&mut self, mark: Mark, event: Option<&SmolStr>) -> bool {
        let slot = self.count as usize % limits::TRACE;
        self.count += 1;
        let Some(old) = self.marks.get_mut(slot) else { return self.push_slowly(slot, mark, event) };
        *old = mark;
        if let Some(event) = event {
            self.name(slot, event);
        }
        false
    }

    #[inline(never)]
    fn name(&mut self, slot: usize, event: &SmolStr) {
        if self.events.is_empty() {
            self.events = vec![SmolStr::default(); limits::TRACE].into();
        }
        self.events[slot].clone_from(event);
    }

    #[cold]
    fn push_slowly(&mut self, slot: usize, mark: Mark, event: Option<&SmolStr>) -> bool {
        let marks = self.marks_mut();
        marks.resize(if marks.is_empty() { 1 } else { limits::TRACE }, mark);
        marks[slot] = mark;
        event.inspect(|event| self.name(slot, event));
        self.listening.is_some()
    }

    fn marks(&self) -> &[Mark] {
        self.listening.as_ref().map_or(&self.marks, |listening| &listening.marks)
    }

    fn marks_mut(&mut self) -> &mut SmallVec<[Mark; 1]> {
        self.listening.as_mut().map_or(&mut self.marks, |listening| &mut listening.marks)
    }

    fn entry(&self, index: u64) -> TraceEntry {
        let slot = index as usize % limits::TRACE;
        let Mark { time, from, to, cause, has_event } = self.marks()[slot];
        TraceEntry { index, time, cause, event: has_event.then(|| self.events[slot].clone()), from, to }
    }

    fn entries(&self) -> impl Iterator<Item = TraceEntry> {
        (self.count.saturating_sub(limits::TRACE as u64)..self.count).map(|index| self.entry(index))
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
        let marks = self.marks_mut();
        if let Some(slot) = latest.map(|index| index as usize % limits::TRACE).find(|&at| marks[at].from == from) {
            marks[slot].to = to;
        }
    }

    pub(super) fn remap(&mut self, states: impl Fn(StateId) -> Option<StateId>) {
        for mark in self.marks_mut() {
            (mark.from, mark.to) = (states(mark.from).unwrap_or_default(), states(mark.to).unwrap_or_default());
        }
    }
}

impl<D> Machine<D> {
    /// The last [`limits::TRACE`] things that it did, oldest first.
    pub fn trace(&self) -> Vec<TraceEntry> {
        self.trace.borrow().entries().collect()
    }

    /// Has a debugger told of each entry of the trace. For a step, that is after it has been chosen and before its
    /// first exit. The listener may ask the machine questions. [`migrate`](Self::migrate) keeps it.
    ///
    /// A machine with no listener pays nothing for this.
    pub fn set_trace_listener(&self, listener: Option<(TraceListener, u64)>) {
        let mut ring = self.trace.borrow_mut();
        let marks = std::mem::take(ring.marks_mut());
        ring.listening = listener.map(|(listener, key)| Box::new(Listening { listener, key, marks: SmallVec::new() }));
        *ring.marks_mut() = marks;
    }

    /// Whether it has a [listener](Self::set_trace_listener).
    pub fn has_trace_listener(&self) -> bool {
        self.trace.borrow().listening.is_some()
    }

    #[inline(always)]
    pub(super) fn record(&self, cause: Cause, from: StateId, to: StateId) {
        if self.add_to_trace(cause, from, to) {
            self.tell_listener(&TraceDetail::default());
        }
    }

    /// True if the caller is to [tell the listener](Self::tell_listener).
    #[inline(always)]
    #[must_use]
    pub(super) fn add_to_trace(&self, cause: Cause, from: StateId, to: StateId) -> bool {
        let event = self.event.borrow();
        let mark = Mark { time: self.now(), from, to, cause, has_event: self.has_event.get() };
        self.trace.borrow_mut().push(mark, mark.has_event.then_some(&event))
    }

    #[cold]
    pub(super) fn tell_listener(&self, detail: &TraceDetail) {
        let ring = self.trace.borrow();
        let Some(&Listening { listener, key, .. }) = ring.listening.as_deref() else { return };
        let entry = ring.entry(ring.count - 1);
        drop(ring);
        listener(key, &entry, detail);
    }
}
