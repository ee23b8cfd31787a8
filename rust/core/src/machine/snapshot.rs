//! A copy of all that changes in a machine.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::plan::States;
use super::queues::{Buffered, Deferred, Internal, Waiting};
use super::remainder::Interrupted;
use super::supplement::Supplement;
use super::unfinished::{Position, Unfinished};
use super::{Frame, Machine, Memory, Phase, Timer, TimerKind};
use crate::{Chart, Kind, Request, StateId, Time, TransitionId};

/// A machine at one moment. It refers to states by index, so it suits the chart that it was taken from;
/// [`remap`](Self::remap) fits it to another.
///
/// To store one, use [`Saved`](super::Saved). A snapshot's own serde form leaves out its unfinished work,
/// cooldowns, generator and entry data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Snapshot<D = ()> {
    /// Whether the machine was running.
    pub phase: Phase,
    /// The time on its clock.
    pub now: Time,
    /// The active states, parents first, and when each was entered.
    pub active: SmallVec<[(StateId, Time); 2]>,
    /// The current leaf, or the root.
    pub current: StateId,
    /// The leaf before it, or the root.
    pub previous: StateId,
    /// What it remembered of each state that it remembered anything of.
    pub memory: Vec<(StateId, Memory)>,
    /// What each history state had recorded.
    pub history: Vec<(StateId, Vec<StateId>)>,
    /// The pushes, oldest first.
    pub stack: Vec<Frame>,
    /// The timers, soonest first.
    pub timers: Vec<Timer<D>>,
    /// The last id given to a timer.
    pub last_timer_id: u64,
    /// Automatic transitions that were waiting for their guards to turn false: those with no target that had fired, and
    /// those that another had outranked.
    pub latched: Vec<TransitionId>,
    /// Internal events that were waiting.
    pub internal: Vec<Internal<D>>,
    /// Events that were held, or released and not yet delivered.
    pub deferred: Vec<Deferred<D>>,
    /// Events that were buffered.
    pub buffered: Vec<Buffered<D>>,
    /// Requests that were waiting.
    pub waiting: Vec<Waiting<D>>,
    /// Whether it had cut a cycle short and was resting.
    pub stalled: bool,
    #[serde(skip, default = "Option::default")]
    pub(super) unfinished: Option<Box<Unfinished<D>>>,
    #[serde(skip, default = "Option::default")]
    pub(super) supplement: Option<Box<Supplement<D>>>,
}

impl<D> Default for Snapshot<D> {
    fn default() -> Self {
        Self {
            phase: Phase::Stopped,
            now: Time::ZERO,
            active: SmallVec::new(),
            current: StateId::ROOT,
            previous: StateId::ROOT,
            memory: Vec::new(),
            history: Vec::new(),
            stack: Vec::new(),
            timers: Vec::new(),
            last_timer_id: 0,
            latched: Vec::new(),
            internal: Vec::new(),
            deferred: Vec::new(),
            buffered: Vec::new(),
            waiting: Vec::new(),
            stalled: false,
            unfinished: None,
            supplement: None,
        }
    }
}

impl<D> Snapshot<D> {
    /// Whether it was taken in the middle of some work, which may carry the data of an event or request.
    pub fn has_unfinished_work(&self) -> bool {
        self.unfinished.is_some()
    }

    /// Puts the true configuration in place of the one that an unfinished step is heading for.
    pub(super) fn go_back_to_position(&mut self) {
        if let Some(Position { active, current }) = self.unfinished.as_mut().and_then(|work| work.position.take()) {
            (self.phase, self.active, self.current) = (Phase::Running, active, current);
        }
    }
}

impl<D: Clone> Machine<D> {
    /// Copies all that changes. Wake-ups and the alarm are left out, since what they wake is the host's.
    ///
    /// Taken from inside the host, it also holds the rest of the work under way, which a restored machine does first.
    /// The callback that took it counts as done, but see [`begin_part`](Self::begin_part). A guard, gate or handler that
    /// had not answered is asked again, except for a handler whose event nothing else could take. In the middle of a
    /// step, the phase and the active states are those that the step is heading for.
    pub fn snapshot(&self) -> Snapshot<D> {
        let mut snapshot = self.capture();
        snapshot.timers.retain(|timer| !matches!(timer.kind, TimerKind::Wake(_)));
        if self.expects_start.get() {
            snapshot.waiting.insert(0, Waiting::new(Request::Start, StateId::ROOT));
        }
        snapshot
    }

    #[inline]
    pub(super) fn capture(&self) -> Snapshot<D> {
        if self.is_busy() || self.pending.get() { self.capture_with_work() } else { self.copy_state(None) }
    }

    #[inline(never)]
    fn capture_with_work(&self) -> Snapshot<D> {
        let drawn = self.generator();
        let (work, generator) = match &*self.queues.interrupted.borrow() {
            Some(Interrupted::Restore(snapshot)) => return (**snapshot).clone(),
            Some(Interrupted::Work(work, generator)) => (work.clone(), *generator),
            None => (self.capture_work(), drawn),
        };
        let was_heading = self.show_truth();
        self.set_generator(generator);
        let mut snapshot = self.copy_state(work);
        self.set_generator(drawn);
        if let Some(work) = snapshot.unfinished.as_mut().filter(|work| work.step.is_moving()) {
            let heading = self.heading(&work.step);
            let active = heading.active.iter().map(|visit| (visit.state, visit.since)).collect();
            work.position =
                Some(Position { active: std::mem::replace(&mut snapshot.active, active), current: snapshot.current });
            snapshot.phase = heading.phase;
            if heading.phase == Phase::Stopped {
                snapshot.current = StateId::ROOT;
            }
        }
        if was_heading {
            self.show_heading();
        }
        snapshot
    }

    /// The unfinished work, unless the queues say all that there is to say about it.
    pub(super) fn capture_work(&self) -> Option<Box<Unfinished<D>>> {
        let was_heading = self.show_truth();
        let work = self.unfinished();
        if was_heading {
            self.show_heading();
        }
        let continues_chain = self.pending.get() && work.depth > 0;
        (work.has_work() || continues_chain || self.owes.get()).then(|| Box::new(work))
    }

    fn live_buffered(&self) -> Vec<Buffered<D>> {
        self.queues.buffered.borrow().iter().filter(|buffered| buffered.until > self.now()).cloned().collect()
    }

    fn copy_state(&self, unfinished: Option<Box<Unfinished<D>>>) -> Snapshot<D> {
        let queues = &self.queues;
        let memory = self.chart.states().zip(&self.rows).map(|(state, row)| (state, row.memory()));
        let mut remembered = Vec::with_capacity(self.rows.len().min(16));
        remembered.extend(memory.filter(|(_, memory)| *memory != Memory::default()));
        let waiting = queues.waiting.borrow();
        let waiting = waiting.iter().filter(|waiting| self.is_live(waiting));
        let copy = |waiting: &Waiting<D>| match unfinished {
            // A serial means nothing to another machine, beyond whether there is one.
            Some(_) => Waiting { serial: waiting.serial.min(1), ..waiting.clone() },
            None => Waiting::new(waiting.request.clone(), waiting.from),
        };
        Snapshot {
            phase: self.phase(),
            now: self.now(),
            active: self.active.borrow().iter().map(|visit| (visit.state, visit.since)).collect(),
            current: self.current.get(),
            previous: self.previous.get(),
            memory: remembered,
            history: self.past.history.borrow().clone(),
            stack: self.past.stack.borrow().clone(),
            timers: self.clock.queue.borrow().to_vec(),
            last_timer_id: self.clock.last_id.get(),
            latched: self.past.latched.borrow().clone(),
            internal: queues.internal.borrow().iter().cloned().collect(),
            deferred: queues.released.borrow().iter().chain(queues.deferred.borrow().iter()).cloned().collect(),
            buffered: if self.has_buffered() { self.live_buffered() } else { Vec::new() },
            waiting: waiting.map(copy).collect(),
            stalled: self.stalled.get(),
            unfinished,
            supplement: self.supplement(),
        }
    }
}

impl Chart {
    /// The largest part of `states` that can be active together, with their ancestors. Later ones win.
    pub(super) fn consistent(&self, states: impl DoubleEndedIterator<Item = StateId>) -> States {
        let mut chosen = rustc_hash::FxHashMap::default();
        let mut kept = States::new();
        for state in states.rev() {
            let path = || std::iter::once(state).chain(self.ancestors(state)).filter(|&state| state != StateId::ROOT);
            let fits = path().all(|state| {
                let parent = self[state].parent;
                !self[state].kind.is_history()
                    && (self[parent].kind == Kind::Parallel || chosen.get(&parent).is_none_or(|&child| child == state))
            });
            if fits {
                chosen.extend(path().map(|state| (self[state].parent, state)));
                kept.extend(path());
            }
        }
        kept.sort_unstable();
        kept.dedup();
        kept
    }
}
