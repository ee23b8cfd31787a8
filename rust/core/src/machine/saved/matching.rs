//! Finding a save's states in a chart that has changed, and telling such a chart from another machine's.

use rustc_hash::{FxHashMap, FxHashSet};

use super::format::Fields;
use crate::{Chart, StateId, TransitionId, limits};

/// The most states that a chart may have for one shared name to make it the saved one, changed.
const TINY: usize = 3;

impl<D> Fields<D> {
    /// Whether `chart` passes for a later form of the saved one, by the rule that [`Saved::fit`](super::Saved::fit) gives.
    pub(super) fn is_related(
        &self,
        chart: &Chart,
        states: &FxHashMap<StateId, StateId>,
        transitions: &FxHashMap<TransitionId, TransitionId>,
    ) -> bool {
        let snapshot = &self.snapshot;
        let position = snapshot.unfinished.iter().flat_map(|work| &work.position).flat_map(|position| &position.active);
        let mut active = snapshot.active.iter().chain(position).map(|&(state, _)| state).chain([snapshot.current]);
        if active.any(|state| states.contains_key(&state))
            || transitions.values().any(|&id| !chart[id].targets.is_empty())
        {
            return true;
        }
        let paths = || self.states.iter().map(|(id, path)| (states.get(id), path.trim_start_matches('/')));
        let found: Vec<_> = paths().filter_map(|(state, path)| Some((*state?, path))).collect();
        let gone: FxHashSet<_> = paths().filter(|(state, _)| state.is_none()).map(|(_, path)| path).collect();
        let removals = gone.iter().filter(|path| path.rsplit_once('/').is_none_or(|(outer, _)| !gone.contains(outer)));
        let (removals, size) = (removals.count(), chart.state_count() - 1);
        let is_renamed = |&(state, path): &(StateId, &str)| path.rsplit('/').next() != Some(&chart[state].name);
        found.iter().any(is_renamed)
            || found.len() > removals
            || 2 * found.len() > size
            || matches!(found[..], [(state, path)] if removals == 1 && size <= TINY && chart.path(state) == path)
    }
}

/// Follows a saved path through `chart`, allowing for states that were renamed or moved.
pub(super) fn locate(chart: &Chart, saved: &str, renamed: impl Fn(&str) -> Option<String>) -> Option<StateId> {
    let path = saved.trim_start_matches('/');
    let mut found = Some(StateId::ROOT);
    let mut end = 0;
    for (level, name) in path.split('/').enumerate() {
        if level >= limits::DEPTH {
            return None;
        }
        end += usize::from(level > 0) + name.len();
        let new_name = renamed(&path[..end]).or_else(|| renamed(name));
        let child = |name: &str| chart.child(found?, name);
        let may_have_moved = end == path.len() && path.len() == saved.len();
        found = match new_name {
            Some(new_name) => {
                child(&new_name).or_else(|| chart.lookup(found.unwrap_or_default(), &new_name)).or_else(|| child(name))
            }
            None => child(name).or_else(|| chart.lookup(StateId::ROOT, name).filter(|_| may_have_moved)),
        };
    }
    found
}
