//! A snapshot that names its states, so that it outlives changes to the chart.

mod format;
mod map_data;
mod matching;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use self::format::{Fields, SavedSupplement, SavedWork};
use self::matching::locate;
use super::{Phase, Snapshot, Timer, TimerKind};
use crate::{Chart, Request, StateId, Target, Time, TransitionId, limits};

/// Version 2 added unfinished work, and version 3 cooldowns, the generator and entry data. A save is written as the
/// earliest version that holds all of it, which earlier releases read.
const VERSION: u32 = 3;
/// How many states are named even if the snapshot has nothing on them, to tell an updated chart from a foreign one.
const WITNESSES: usize = 8;

/// A [`Snapshot`] to store with serde. Its form is versioned, and later releases read it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Saved<D = ()>(Fields<D>);

/// A transition has no name, so it is known by what it does, and by how many twins come before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Signature {
    source: StateId,
    targets: Vec<StateId>,
    events: Vec<SmolStr>,
    twins: usize,
}

/// Why a save can't be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// A later release wrote it.
    #[error("the save has version {0}, and this release reads up to {VERSION}. Update the game to load it.")]
    Newer(u32),
    /// Too few of its states are in the chart. It names some of the others.
    #[error("the save is of another machine: this one has none of its states {0}. Map renamed states to load it.")]
    Foreign(String),
    /// No machine could have written it.
    #[error("the save is damaged: {0}. Load an earlier one.")]
    Damaged(&'static str),
}

/// A save, made ready for one chart.
#[derive(Debug)]
pub struct Fitted<D> {
    /// For [`Machine::restore`](super::Machine::restore).
    pub snapshot: Snapshot<D>,
    /// The paths of states that were active and are gone, or can no longer be active together.
    pub lost: Vec<String>,
    states: FxHashMap<StateId, StateId>,
}

impl<D> Fitted<D> {
    /// What a state of the saved chart has become.
    pub fn state(&self, saved: StateId) -> Option<StateId> {
        self.states.get(&saved).copied()
    }
}

impl<D> Saved<D> {
    /// Names the states of a snapshot of `chart`, and any `others` that the host has data for.
    pub fn new(chart: &Chart, mut snapshot: Snapshot<D>, others: impl IntoIterator<Item = StateId>) -> Self {
        let timed = snapshot.timers.iter().filter_map(|timer| match timer.kind {
            TimerKind::Hold(id) | TimerKind::Delayed(id, _) => Some(id),
            _ => None,
        });
        let mut ids: Vec<_> = timed.chain(snapshot.latched.iter().copied()).collect();
        ids.extend(snapshot.unfinished.iter().flat_map(|work| work.mentions().1));
        ids.extend(snapshot.supplement.iter().flat_map(|more| &more.cooldowns).map(|&(id, _)| id));
        ids.sort_unstable();
        ids.dedup();
        let mut named = snapshot.mentioned_states();
        named.extend(others.into_iter().chain(chart.states().take(WITNESSES + 1)));
        named.extend(ids.iter().flat_map(|&id| chart[id].targets.iter().copied().chain([chart[id].source])));
        named.sort_unstable();
        named.dedup();
        let name = |state: StateId| match chart.namesakes(&chart[state].name).len() {
            1 => (state, chart.path(state)),
            _ => (state, format!("/{}", chart.path(state))),
        };
        let signature = |id: TransitionId| {
            let (source, targets, events) = (chart[id].source, chart[id].targets.clone(), chart[id].events.clone());
            let twins = twins(chart, source, &targets, &events).take_while(|&twin| twin != id).count();
            (id, Signature { source, targets, events, twins })
        };
        let supplement = SavedSupplement::take_from(&mut snapshot);
        let unfinished = SavedWork::take_from(&mut snapshot);
        Self(Fields {
            version: if supplement.is_some() { 3 } else { 1 + u32::from(unfinished.is_some()) },
            chart: chart.fingerprint(),
            states: named.into_iter().filter(|&state| state != StateId::ROOT).map(name).collect(),
            transitions: ids.into_iter().map(signature).collect(),
            snapshot,
            unfinished,
            supplement,
        })
    }

    /// Checks the save, and finds its states in `chart`. `renamed` gives the new name for an old name or path.
    ///
    /// A save is taken to be of this chart before some changes if any of these holds, and is otherwise
    /// [`Foreign`](SaveError::Foreign):
    ///
    /// - One of its active states is found, or the final state that it finished in.
    /// - A state is found through `renamed`.
    /// - A transition that it had under way is found, with the same source, events and targets.
    /// - More of the states that it names are found than are gone. A state that is gone counts as one, with all that
    ///   was inside it.
    /// - The states that are found are more than half of the chart's.
    /// - One state is gone, one is found in the same place, and the chart has no more than three.
    pub fn fit(self, chart: &Chart, renamed: impl Fn(&str) -> Option<String>) -> Result<Fitted<D>, SaveError> {
        self.0.fit(chart, renamed)
    }
}

impl<D> Fields<D> {
    fn fit(mut self, chart: &Chart, renamed: impl Fn(&str) -> Option<String>) -> Result<Fitted<D>, SaveError> {
        if self.version > VERSION {
            return Err(SaveError::Newer(self.version));
        }
        if let Some(work) = self.unfinished.take() {
            work.put_in(&mut self.snapshot, self.version)?;
        }
        if let Some(supplement) = self.supplement.take() {
            supplement.put_in(&mut self.snapshot, self.version)?;
        }
        self.check()?;
        let is_same_chart = self.chart == chart.fingerprint();
        let find = |(id, path): &(StateId, String)| match is_same_chart {
            true => Some((*id, *id)).filter(|_| id.index() < chart.state_count()),
            false => Some((*id, locate(chart, path, &renamed)?)),
        };
        let states: FxHashMap<_, _> = self.states.iter().filter_map(find).collect();
        if is_same_chart && states.len() < self.states.len() {
            return Err(SaveError::Damaged("it has states that its chart does not"));
        }
        let state = |id| if id == StateId::ROOT { Some(id) } else { states.get(&id).copied() };
        let transition = |(id, signature): &(TransitionId, Signature)| {
            let targets: Vec<_> = signature.targets.iter().map(|&target| state(target)).collect::<Option<_>>()?;
            Some((*id, twins(chart, state(signature.source)?, &targets, &signature.events).nth(signature.twins)?))
        };
        let transitions: FxHashMap<_, _> = self.transitions.iter().filter_map(transition).collect();
        if states.is_empty() || !self.is_related(chart, &states, &transitions) {
            let missing = self.states.iter().filter(|(id, _)| !states.contains_key(id));
            let names: Vec<_> = missing.take(WITNESSES).map(|(_, path)| path.as_str()).collect();
            return Err(SaveError::Foreign(names.join(", ")));
        }
        let mut snapshot = self.snapshot;
        let was_active = snapshot.active.clone();
        let fits = snapshot.remap(chart, state, |id| transitions.get(&id).copied());
        if is_same_chart && !fits {
            return Err(SaveError::Damaged("its states can't be active together"));
        }
        let is_kept = |id| state(id).is_some_and(|id| snapshot.active.binary_search_by_key(&id, |&(id, _)| id).is_ok());
        let was_active = |id| was_active.binary_search_by_key(&id, |&(id, _)| id).is_ok();
        let lost = self.states.iter().filter(|&&(id, _)| was_active(id) && !is_kept(id));
        let lost = lost.map(|(_, path)| path.trim_start_matches('/').to_owned()).collect();
        Ok(Fitted { snapshot, lost, states })
    }

    fn check(&self) -> Result<(), SaveError> {
        let snapshot = &self.snapshot;
        let require = |holds: bool, damage| if holds { Ok(()) } else { Err(SaveError::Damaged(damage)) };
        let is_named = |id| id == StateId::ROOT || self.states.binary_search_by_key(&id, |&(id, _)| id).is_ok();
        let queues = [snapshot.timers.len(), snapshot.internal.len(), snapshot.buffered.len()];
        let is_possible = |timer: &Timer<D>| match timer.kind {
            TimerKind::Hold(_) => true,
            TimerKind::Wake(_) => false,
            _ => timer.due <= Time::LATEST + Time::LATEST + Time(1),
        };
        require(self.version > 0, "it has no version")?;
        require(self.states.is_sorted_by(|a, b| a.0 < b.0), "its states are out of order")?;
        require(self.states.first().is_some_and(|&(id, _)| id != StateId::ROOT), "it has no states")?;
        require(snapshot.mentioned_states().into_iter().all(is_named), "it refers to a state that it does not name")?;
        require(snapshot.active.is_sorted_by(|a, b| a.0 < b.0), "its active states are out of order")?;
        // A running machine has none for a moment when an edit has removed them all.
        require(
            snapshot.active.is_empty() || snapshot.phase == Phase::Running,
            "it is stopped, yet has active states",
        )?;
        require(snapshot.now <= Time::LATEST, "its clock is out of range")?;
        require(snapshot.active.iter().all(|&(_, since)| since <= snapshot.now), "a state was entered in the future")?;
        require(
            snapshot.timers.iter().all(is_possible) && snapshot.last_timer_id < 1 << 62,
            "a timer is out of range",
        )?;
        require(snapshot.stack.len() <= limits::STACK, "it has too many pushed states")?;
        require(snapshot.history.len().max(snapshot.latched.len()) <= limits::STATES, "it has too much history")?;
        require(queues.iter().all(|&length| length <= limits::WAITING), "it has too many timers or events")?;
        require(
            snapshot.deferred.len().max(snapshot.waiting.len()) <= 2 * limits::WAITING + 1,
            "it has too many requests",
        )
    }
}

fn twins(
    chart: &Chart,
    source: StateId,
    targets: &[StateId],
    events: &[SmolStr],
) -> impl Iterator<Item = TransitionId> {
    chart.transitions_of(source).filter(move |&id| chart[id].targets == targets && chart[id].events == events)
}

impl<D> Snapshot<D> {
    fn mentioned_states(&self) -> Vec<StateId> {
        let mut states = Vec::with_capacity(64);
        states.extend([self.current, self.previous]);
        states.extend(self.active.iter().map(|&(state, _)| state));
        states.extend(self.memory.iter().flat_map(|&(state, memory)| [state, memory.child, memory.previous_child]));
        states.extend(self.history.iter().flat_map(|(history, recorded)| recorded.iter().chain([history])));
        states.extend(self.stack.iter().flat_map(|frame| frame.left.iter().chain([&frame.pushed])));
        states.extend(self.timers.iter().map(|timer| timer.owner));
        states.extend(self.internal.iter().map(|internal| internal.only));
        states.extend(self.deferred.iter().map(|held| held.by));
        states.extend(self.unfinished.iter().flat_map(|work| work.mentions().0));
        states.extend(self.supplement.iter().flat_map(|more| more.mentioned_states()));
        for waiting in &self.waiting {
            states.push(waiting.from);
            if let Request::Go(_, Target::Id(state), _)
            | Request::Force(Target::Id(state), _)
            | Request::Revert(Target::Id(state)) = waiting.request
            {
                states.push(state);
            }
        }
        states
    }
}
