//! A copy of all that changes in a machine, and putting it back.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::plan::{Plan, States};
use super::queues::{Buffered, Deferred, Internal, Waiting};
use super::{Cause, Frame, Machine, Memory, Phase, Timer, TimerKind};
use crate::{Chart, Host, Kind, StateId, Time, TransitionId};

/// A machine at one moment. It refers to states by index, so it suits the chart that it was taken from;
/// [`remap`](Self::remap) fits it to another.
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
    /// Automatic transitions with no target that had fired, and whose guards still held.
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
        }
    }
}

impl<D: Clone> Machine<D> {
    /// Copies all that changes. In the middle of a step, the active states are those that the step is heading for.
    /// Wake-ups are left out, since what they wake is the host's.
    pub fn snapshot(&self) -> Snapshot<D> {
        let mut snapshot = self.capture();
        snapshot.timers.retain(|timer| !matches!(timer.kind, TimerKind::Wake(_)));
        snapshot
    }

    pub(super) fn capture(&self) -> Snapshot<D> {
        let queues = &self.queues;
        let memory = self.chart.states().zip(&self.rows).map(|(state, row)| {
            (
                state,
                Memory { outcome: row.outcome.get(), child: row.child.get(), previous_child: row.previous_child.get() },
            )
        });
        let mut remembered = Vec::with_capacity(self.rows.len().min(16));
        remembered.extend(memory.filter(|(_, memory)| *memory != Memory::default()));
        let waiting = queues.waiting.borrow();
        let waiting =
            waiting.iter().filter(|waiting| waiting.serial == 0 || self.is_current(waiting.from, waiting.serial));
        let mut snapshot = Snapshot {
            phase: self.phase(),
            now: self.now(),
            active: self.active.borrow().iter().map(|visit| (visit.state, visit.since)).collect(),
            current: self.current.get(),
            previous: self.previous.get(),
            memory: remembered,
            history: self.past.history.borrow().clone(),
            stack: self.past.stack.borrow().clone(),
            timers: self.clock.queue.borrow().iter().cloned().collect(),
            last_timer_id: self.clock.last_id.get(),
            latched: self.past.latched.borrow().clone(),
            internal: queues.internal.borrow().iter().cloned().collect(),
            deferred: queues.released.borrow().iter().chain(queues.deferred.borrow().iter()).cloned().collect(),
            buffered: queues.buffered.borrow().iter().filter(|buffered| buffered.until > self.now()).cloned().collect(),
            waiting: waiting.map(|waiting| Waiting::new(waiting.request.clone(), waiting.from)).collect(),
            stalled: self.stalled.get(),
        };
        if self.busy.get() {
            self.finish_step_in(&mut snapshot);
        }
        snapshot
    }

    fn finish_step_in(&self, snapshot: &mut Snapshot<D>) {
        let heading = self.heading.borrow();
        let heading = heading.iter().copied().chain([self.hopping_to.get()]);
        for state in heading.filter(|&state| state != StateId::ROOT && !self.is_active(state)) {
            snapshot.active.retain(|&mut (active, _)| self.chart.can_coexist(active, state));
            snapshot.active.push((state, self.now()));
        }
        snapshot.active.sort_unstable();
    }

    /// Becomes what `snapshot` was, without a call to any hook. False, and nothing changes, if the machine is busy.
    pub fn restore(&self, snapshot: &Snapshot<D>) -> bool {
        self.restore_with(&mut (), snapshot, false, |()| {})
    }

    /// As [`restore`](Self::restore). With `run_hooks`, the active states are exited and the saved ones entered.
    /// `between` runs in the gap, for the host to put back its own variables.
    pub fn restore_with<H: Host<D>>(
        &self,
        host: &mut H,
        snapshot: &Snapshot<D>,
        run_hooks: bool,
        between: impl FnOnce(&mut H),
    ) -> bool {
        if self.busy.get() {
            return false;
        }
        let _busy = self.occupy();
        let from = self.current.get();
        self.replaying.set(true);
        if run_hooks {
            self.accepting.set(false);
            self.halt(host, Phase::Stopped);
        }
        self.clear(snapshot);
        between(host);
        let plan = self.legal_plan(snapshot);
        if run_hooks {
            self.install_memory(snapshot);
            self.heading.borrow_mut().extend_from_slice(&plan.entries);
            self.enter_planned(host, &plan);
            self.heading.borrow_mut().clear();
            // The save has its own record of the timers that these hooks set.
            self.cancel_timers(|timer| !matches!(timer.kind, TimerKind::Wake(_)));
        }
        self.install(snapshot, &plan.entries);
        self.replaying.set(false);
        self.record(Cause::Load, from, self.current.get());
        if run_hooks && self.is_running() {
            host.changed(self, from, self.current.get());
        }
        true
    }

    /// Leaves the machine in the snapshot's phase and at its time, with nothing active or waiting.
    pub(super) fn clear(&self, snapshot: &Snapshot<D>) {
        for visit in self.active.borrow_mut().drain(..) {
            self.rows[visit.state.index()].active.set(false);
        }
        if self.entangled.get() || self.pending.get() {
            self.queues.waiting.take();
            self.forget_run();
        }
        self.past.history.borrow_mut().clone_from(&snapshot.history);
        self.turnarounds.set(0);
        self.unsettled.set(false);
        self.pending.set(false);
        self.current.set(StateId::ROOT);
        self.now.set(snapshot.now);
        self.phase.set(snapshot.phase);
        self.rows[0].active.set(self.is_running());
        self.accepting.set(self.is_running());
    }

    /// The snapshot's active states, with initial states wherever they fall short of a legal configuration.
    fn legal_plan(&self, snapshot: &Snapshot<D>) -> Plan {
        let mut plan = Plan::default();
        if snapshot.phase == Phase::Running {
            plan.entries.extend(snapshot.active.iter().map(|&(state, _)| state));
            self.plan_completion(&mut plan);
            plan.defaults.clear();
        }
        plan
    }

    fn install_memory(&self, snapshot: &Snapshot<D>) {
        self.rows.iter().for_each(|row| row.forget());
        for (state, memory) in &snapshot.memory {
            let row = &self.rows[state.index()];
            row.outcome.set(memory.outcome);
            row.child.set(memory.child);
            row.previous_child.set(memory.previous_child);
        }
    }

    /// Makes `states` active in silence, and puts back everything else of the snapshot that fits them.
    pub(super) fn install(&self, snapshot: &Snapshot<D>, states: &[StateId]) {
        self.install_memory(snapshot);
        for &state in states {
            let saved = snapshot.active.binary_search_by_key(&state, |&(state, _)| state);
            let since = saved.map_or(snapshot.now, |index| snapshot.active[index].1);
            if !self.is_active(state) {
                self.activate(state, since);
            } else if let Some(visit) = self.active.borrow_mut().iter_mut().find(|visit| visit.state == state) {
                visit.since = since;
            }
            let parent = &self.rows[self.chart[state].parent.index()];
            if parent.child.get() != state && self.chart[self.chart[state].parent].kind != Kind::Parallel {
                parent.previous_child.set(parent.child.replace(state));
            }
        }
        let leaf = states.iter().copied().find(|&state| self.chart[state].atomic);
        let current = leaf.unwrap_or(snapshot.current);
        self.current.set(current);
        self.previous.set(if current == snapshot.current || snapshot.current == StateId::ROOT {
            snapshot.previous
        } else {
            snapshot.current
        });
        self.clock.last_id.set(snapshot.last_timer_id);
        self.stalled.set(snapshot.stalled);
        self.poll_once.set(self.is_running() && (self.chart.has_automatic || self.chart[current].kind == Kind::Final));
        self.install_agenda(snapshot);
    }

    fn install_agenda(&self, snapshot: &Snapshot<D>) {
        let queues = &self.queues;
        for timer in snapshot.timers.iter().filter(|timer| self.is_active(timer.owner)) {
            self.insert_timer(timer.clone());
        }
        for &id in snapshot.latched.iter().filter(|&&id| self.is_active(self.chart[id].source)) {
            self.latch(id);
        }
        for held in &snapshot.deferred {
            let is_held = held.by != StateId::ROOT && self.is_active(held.by);
            let (queue, by) = if is_held { (&queues.deferred, held.by) } else { (&queues.released, StateId::ROOT) };
            queue.borrow_mut().push_back(Deferred::new(held.event.clone(), by));
        }
        for waiting in snapshot.waiting.iter().rev() {
            let serial = self.visit_of(waiting.from).map_or(0, |visit| visit.serial);
            queues.waiting.borrow_mut().push_front(Waiting { serial, ..waiting.clone() });
        }
        queues.internal.borrow_mut().extend(snapshot.internal.iter().cloned());
        queues.buffered.borrow_mut().extend(snapshot.buffered.iter().cloned());
        self.past.stack.borrow_mut().clone_from(&snapshot.stack);
        let waiting = queues.waiting.borrow();
        let turnarounds = waiting.iter().filter(|waiting| waiting.request.is_turnaround());
        self.turnarounds.set(turnarounds.clone().count() as u32);
        if let Some(last) = turnarounds.last() {
            self.accepting.set(matches!(last.request, crate::Request::Start));
        }
        let has_events =
            !(snapshot.internal.is_empty() && snapshot.deferred.is_empty() && snapshot.buffered.is_empty());
        self.pending.set(self.pending.get() || has_events || !waiting.is_empty());
        if has_events || !snapshot.stack.is_empty() {
            self.entangled.set(true);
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
