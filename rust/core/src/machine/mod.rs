//! One running instance of a chart.
//!
//! Hooks call back into the machine, so every method takes `&self` and no `RefCell` is borrowed across a call to the
//! host. Dropping the host's data can run its code too, so that also happens outside any borrow.

mod actions;
mod amounts;
mod buffer;
mod buffers;
mod candidates;
mod clock;
mod cooldowns;
mod cursor;
mod drive;
mod entry;
mod events;
mod findings;
mod guards;
mod heading;
mod latches;
mod life;
mod migrate;
mod pause;
mod plan;
mod preview;
mod queues;
mod random;
mod ranking;
mod remainder;
mod replan;
mod requests;
mod resolved;
mod restore;
mod saved;
mod select;
mod snapshot;
mod stack;
mod states;
mod supplement;
mod sync;
mod tasks;
mod tick;
mod timer_queue;
mod told;
mod trace;
mod unfinished;

use std::cell::{Cell, LazyCell, RefCell};
use std::sync::Arc;

pub use amounts::Amount;
pub use clock::{Timer, TimerKind};
use cursor::{Activity, Cursor, Job};
pub use entry::EntryReason;
pub use pause::Pause;
pub use preview::{Preview, Verdict};
pub use queues::{Buffered, Deferred, Internal, Waiting};
pub use resolved::ResolvedEvent;
pub use saved::{Fitted, SaveError, Saved};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;
pub use snapshot::Snapshot;
pub use stack::Frame;
pub use sync::SyncError;
pub use trace::{Cause, TraceDetail, TraceEntry, TraceListener};

use crate::{Chart, StateId, Time, TransitionId};

/// Whether a machine is running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Not started, or stopped on request.
    #[default]
    Stopped,
    /// It has active states.
    Running,
    /// Stopped by a top-level final state.
    Finished,
}

/// How a state's latest visit ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It has not ended, or there was none.
    #[default]
    None,
    /// The state reported success, or reached a final child.
    Success,
    /// The state reported failure.
    Failed,
    /// The state was left before it reported either.
    Cancelled,
}

/// What a machine remembers about one state. The root stands for "none".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Memory {
    /// How its latest visit ended.
    pub outcome: Outcome,
    /// The child that is active, or was last.
    pub child: StateId,
    /// The child before that one.
    pub previous_child: StateId,
}

/// One stay in a state, from its entry to its exit.
#[derive(Clone, Copy, Debug)]
struct Visit {
    state: StateId,
    reason: EntryReason,
    since: Time,
    /// Counts the machine's entries, to tell this stay from a later one.
    serial: u64,
}

#[derive(Clone, Default)]
struct Row {
    active: Cell<bool>,
    outcome: Cell<Outcome>,
    child: Cell<StateId>,
    previous_child: Cell<StateId>,
}

impl Row {
    fn memory(&self) -> Memory {
        Memory { outcome: self.outcome.get(), child: self.child.get(), previous_child: self.previous_child.get() }
    }

    fn set_memory(&self, memory: Memory) {
        self.outcome.set(memory.outcome);
        self.child.set(memory.child);
        self.previous_child.set(memory.previous_child);
    }

    fn forget(&self) {
        self.set_memory(Memory::default());
    }
}

/// A chart and all that changes as it runs. `D` is the data that events and requests carry.
///
/// A request runs to completion before it returns. One made from inside the [`Host`](crate::Host) waits its turn.
// In the order written, so that all that an idle tick reads shares the first cache lines.
#[repr(C)]
pub struct Machine<D = ()> {
    phase: Cell<Phase>,
    activity: Cell<Activity>,
    suspended: Cell<bool>,
    following: Cell<bool>,
    /// A queue may hold something, work may be owed, a pause or a start is awaited, or `unsettled` is set.
    pending: Cell<bool>,
    /// Automatic transitions and buffered events are due a look.
    unsettled: Cell<bool>,
    /// The next tick looks at automatic transitions, whatever the host says.
    poll_once: Cell<bool>,
    /// A cycle was cut short. Looking at automatic transitions unprompted would only start it again.
    stalled: Cell<bool>,
    now: Cell<Time>,
    /// What the tick under way gives to each update.
    delta: Cell<f64>,
    cursor: Cursor,
    /// The steps so far that each caused the next.
    depth: Cell<u32>,
    next_due: Cell<Time>,
    entries: Cell<u64>,
    /// How many entries there had been when the latest update of the tick under way began.
    entries_before_update: Cell<u64>,
    /// In document order, without the root.
    active: RefCell<SmallVec<[Visit; 1]>>,
    chart: Arc<Chart>,
    rows: Box<[Row]>,
    current: Cell<StateId>,
    previous: Cell<StateId>,
    pause: Cell<Option<Pause>>,
    /// A pause or a restore has left work in `queues.owed`, which comes before all else.
    owes: Cell<bool>,
    expects_start: Cell<bool>,
    accepting: Cell<bool>,
    holding: Cell<bool>,
    /// Whether there has been a timer, a latch, a frame or a held event, which a step has to look after.
    needs_cleanup: Cell<bool>,
    /// The chart's entry and exit actions are being repeated, so those that change anything are skipped.
    replaying: Cell<bool>,
    /// Whether there may be cooldowns, a seed or entry data.
    has_supplement: Cell<bool>,
    /// The event being processed is a `done` with the name of an outcome added.
    names_outcome: Cell<bool>,
    has_event: Cell<bool>,
    /// Whether any transition may be latched.
    has_latches: Cell<bool>,
    /// Starts and stops among the waiting requests, and the start that is expected.
    starts_and_stops: Cell<u16>,
    /// When the last buffered event expires, or zero if there is none.
    buffer_end: Cell<Time>,
    data: RefCell<Option<D>>,
    /// The name of the latest event, which is being processed if `has_event` is set.
    event: RefCell<SmolStr>,
    trace: RefCell<trace::Ring>,
    job: Cell<Job>,
    /// The tasks of the step under way, or of the last one that needed a list.
    tasks: RefCell<Vec<unfinished::Task>>,
    // Much of a crowd never needs these, so each takes memory only from its first use.
    queues: LazyCell<Box<queues::Queues<D>>>,
    clock: LazyCell<Box<clock::Timers<D>>>,
    past: LazyCell<Box<Past>>,
}

#[derive(Default)]
struct Past {
    history: RefCell<Vec<(StateId, Vec<StateId>)>>,
    stack: RefCell<Vec<Frame>>,
    /// Automatic transitions that have had their say, or were outranked. In order.
    latched: RefCell<Vec<TransitionId>>,
    /// What each region has answered in the decision under way.
    answers: RefCell<Vec<(StateId, unfinished::Answer)>>,
    findings: RefCell<findings::Findings>,
    generator: Cell<Option<u64>>,
}

impl<D> Machine<D> {
    /// A machine that has not started.
    pub fn new(chart: impl Into<Arc<Chart>>) -> Self {
        let chart = chart.into();
        Self {
            phase: Cell::default(),
            activity: Cell::default(),
            suspended: Cell::default(),
            following: Cell::default(),
            pending: Cell::default(),
            unsettled: Cell::default(),
            poll_once: Cell::default(),
            stalled: Cell::default(),
            now: Cell::default(),
            next_due: Cell::new(Time::NEVER),
            entries: Cell::default(),
            entries_before_update: Cell::default(),
            delta: Cell::default(),
            cursor: Cursor::default(),
            depth: Cell::default(),
            active: RefCell::default(),
            rows: vec![Row::default(); chart.state_count()].into(),
            chart,
            current: Cell::default(),
            previous: Cell::default(),
            pause: Cell::default(),
            owes: Cell::default(),
            expects_start: Cell::default(),
            accepting: Cell::default(),
            holding: Cell::default(),
            needs_cleanup: Cell::default(),
            replaying: Cell::default(),
            has_supplement: Cell::default(),
            names_outcome: Cell::default(),
            has_event: Cell::default(),
            has_latches: Cell::default(),
            starts_and_stops: Cell::default(),
            buffer_end: Cell::default(),
            data: RefCell::default(),
            event: RefCell::default(),
            trace: RefCell::default(),
            job: Cell::default(),
            tasks: RefCell::default(),
            queues: LazyCell::default(),
            clock: LazyCell::default(),
            past: LazyCell::default(),
        }
    }

    /// The chart that it runs.
    #[inline]
    pub fn chart(&self) -> &Arc<Chart> {
        &self.chart
    }

    /// Whether it is running, stopped or finished.
    #[inline]
    pub fn phase(&self) -> Phase {
        self.phase.get()
    }

    /// Whether it has started and not yet stopped.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.phase.get() == Phase::Running
    }

    /// Whether it is in the middle of a call to its host.
    #[inline]
    pub fn is_busy(&self) -> bool {
        self.activity.get() != Activity::Idle
    }

    /// Whether it takes requests: it is running or about to, and not following.
    #[inline]
    pub fn accepts_requests(&self) -> bool {
        self.accepting.get() && !self.following.get()
    }

    /// Whether a state is active. It is in its own entry and exit hooks.
    #[inline]
    pub fn is_active(&self, state: StateId) -> bool {
        self.rows[state.index()].active.get()
    }

    /// Whether the state with this name is active. False if there is no such state.
    pub fn is_in(&self, name: &str) -> bool {
        self.chart.lookup(StateId::ROOT, name).is_some_and(|state| self.is_active(state))
    }

    /// How many times any state has been entered. While it stays the same, no step has entered one.
    #[inline]
    pub fn entry_count(&self) -> u64 {
        self.entries.get()
    }

    /// The active states, parents first.
    #[inline]
    pub fn active(&self) -> impl Iterator<Item = StateId> {
        (0..).map_while(|index| self.visit_at(index)).map(|visit| visit.state)
    }

    /// The active states with no active child; once finished, the final state.
    pub fn leaves(&self) -> impl Iterator<Item = StateId> {
        let last = (self.phase() == Phase::Finished).then(|| self.current.get());
        self.active().filter(|&state| self.chart[state].atomic).chain(last)
    }

    /// The first of the [`leaves`](Self::leaves).
    #[inline]
    pub fn current(&self) -> Option<StateId> {
        Some(self.current.get()).filter(|&state| state != StateId::ROOT)
    }

    /// What [`current`](Self::current) was before.
    pub fn previous(&self) -> Option<StateId> {
        Some(self.previous.get()).filter(|&state| state != StateId::ROOT)
    }

    /// How long a state has been active, or zero if it is not. For the root, how long the current leaf has.
    pub fn time_in(&self, state: StateId) -> Time {
        let state = if state == StateId::ROOT { self.current.get() } else { state };
        self.visit_of(state).map_or(Time::ZERO, |visit| self.now() - visit.since)
    }

    /// How a state's latest visit ended.
    pub fn outcome(&self, state: StateId) -> Outcome {
        self.rows[state.index()].outcome.get()
    }

    /// The name of the event being processed. For a named outcome it is `done`.
    pub fn event_name(&self) -> Option<SmolStr> {
        if self.names_outcome.get() { Some(events::DONE) } else { self.full_event_name() }
    }

    /// As [`event_name`](Self::event_name), with the name of an outcome: `done.Lost`.
    pub fn full_event_name(&self) -> Option<SmolStr> {
        self.has_event.get().then(|| self.event.borrow().clone())
    }

    /// The data of the event or request being processed.
    pub fn data(&self) -> Option<D>
    where
        D: Clone,
    {
        self.data.borrow().clone()
    }

    /// Where the rest of what a tick with guards reads is in memory, or 0, for a caller that prefetches.
    #[doc(hidden)]
    #[inline]
    pub fn addresses(&self) -> [usize; 2] {
        let past = LazyCell::get(&self.past).filter(|_| self.chart.has_extras);
        let clock = LazyCell::get(&self.clock).filter(|_| self.next_due.get() != Time::NEVER || past.is_some());
        [past.map_or(0, |past| (&raw const **past).addr()), clock.map_or(0, |clock| (&raw const **clock).addr())]
    }

    /// The enabled transitions of the machine and its active states, in order.
    fn active_transitions(&self) -> impl Iterator<Item = TransitionId> {
        let sources = [StateId::ROOT].into_iter().chain(self.active());
        sources.flat_map(|state| self.chart.transitions_of(state)).filter(|&id| self.chart.is_enabled(id))
    }

    #[inline]
    fn visit_at(&self, index: usize) -> Option<Visit> {
        self.active.borrow().get(index).copied()
    }

    fn visit_of(&self, state: StateId) -> Option<Visit> {
        let active = self.active.borrow();
        active.binary_search_by_key(&state, |visit| visit.state).ok().map(|index| active[index])
    }
}
