//! Matching an event's name against what transitions listen for.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::Chart;
use crate::{Dialect, StateId, TransitionId};

/// Something that a chart listens for, such as `hit` or `hit.fire`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Descriptor(u32);

impl Descriptor {
    const ANY: Self = Self(0);
}

/// Every descriptor of a chart, each linked to the longest other one that is its prefix.
#[derive(Debug)]
pub(crate) struct Descriptors {
    by_name: FxHashMap<SmolStr, Descriptor>,
    wider: Vec<Descriptor>,
    /// Looking up every prefix of a long name would take time that grows with its square.
    lengths: FxHashSet<usize>,
    has_wildcard: bool,
    /// `hit` matches only itself, and `hit.*` is another descriptor, which is kept as `hit.`.
    whole_names: bool,
}

impl Default for Descriptors {
    fn default() -> Self {
        Self::new(false)
    }
}

impl Descriptors {
    pub(super) fn new(whole_names: bool) -> Self {
        Self {
            by_name: FxHashMap::default(),
            wider: vec![Descriptor::ANY],
            lengths: FxHashSet::default(),
            has_wildcard: false,
            whole_names,
        }
    }

    pub(super) fn intern(&mut self, written: &str) -> Descriptor {
        // The standard gives `hit`, `hit.` and `hit.*` one meaning.
        let name = written.strip_suffix(".*").or(written.strip_suffix('.')).unwrap_or(written);
        if name == "*" || name.is_empty() {
            self.has_wildcard = true;
            return Descriptor::ANY;
        }
        self.lengths.insert(name.len());
        let own = self.add(name);
        if self.whole_names && name != written { self.add(&written[..=name.len()]) } else { own }
    }

    fn add(&mut self, name: &str) -> Descriptor {
        *self.by_name.entry(name.into()).or_insert_with(|| {
            self.wider.push(Descriptor::ANY);
            Descriptor(self.wider.len() as u32 - 1)
        })
    }

    pub(super) fn link(&mut self) {
        for (name, descriptor) in &self.by_name {
            self.wider[descriptor.0 as usize] = match name.strip_suffix('.') {
                _ if !self.whole_names => self.narrowest_prefix(name),
                Some(prefix) => self.narrowest_prefix(prefix),
                None => self.narrowest_prefix(&format!("{name}.")),
            };
        }
    }

    /// The longest descriptor that matches an event. All the others that do are its prefixes.
    #[inline]
    pub(crate) fn narrowest(&self, event: &str) -> Descriptor {
        self.by_name.get(event).copied().unwrap_or_else(|| self.narrowest_prefix(event))
    }

    /// The [`narrowest`](Self::narrowest), if anything in the chart listens for the event.
    pub(crate) fn known(&self, event: &str) -> Option<Descriptor> {
        Some(self.narrowest(event)).filter(|&descriptor| self.has_wildcard || descriptor != Descriptor::ANY)
    }

    /// A descriptor, and then each of those that match all that it does.
    pub(crate) fn widening(&self, narrowest: Descriptor) -> impl Iterator<Item = Descriptor> {
        std::iter::successors(Some(narrowest), |&it| (it != Descriptor::ANY).then(|| self.wider[it.0 as usize]))
    }

    fn narrowest_prefix(&self, event: &str) -> Descriptor {
        let ends = event.rmatch_indices('.').map(|(end, _)| end).filter(|end| self.lengths.contains(end));
        let dot = usize::from(self.whole_names);
        ends.filter_map(|end| self.by_name.get(&event[..end + dot]).copied()).next().unwrap_or(Descriptor::ANY)
    }

    #[inline]
    pub(crate) fn matches(&self, listening: &[Descriptor], mut event: Descriptor) -> bool {
        loop {
            if listening.contains(&event) {
                return true;
            }
            if event == Descriptor::ANY {
                return false;
            }
            event = self.wider[event.0 as usize];
        }
    }
}

/// What XState raises when the state at this path finishes.
pub(crate) fn xstate_done_event(path: &str) -> String {
    format!("xstate.done.state.{path}")
}

impl Chart {
    /// The event that tells every state that this one has finished. In the native dialect only the state itself is told.
    pub(crate) fn done_event(&self, state: StateId) -> Option<SmolStr> {
        match self.dialect {
            Dialect::Scxml => Some(smol_str::format_smolstr!("done.state.{}", self[state].name)),
            Dialect::Native => self.follows_xstate.then(|| xstate_done_event(&self.path(state)).into()),
        }
    }

    /// Whether a transition listens for an event of this name.
    pub fn listens(&self, transition: TransitionId, event: &str) -> bool {
        self.descriptors.matches(&self[transition].descriptors, self.descriptors.narrowest(event))
    }
}
