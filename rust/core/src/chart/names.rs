//! From names to states and back.

use super::Chart;
use crate::{StateId, likely_name};

/// Why a name stands for no one state.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    /// No state has the name.
    #[error("there is no state \"{name}\". {advice}")]
    Unknown {
        /// As it was given.
        name: String,
        /// The likely name, or the names that exist.
        advice: String,
    },
    /// Several states have it.
    #[error("the name \"{name}\" is ambiguous. Use one of: {}.", .candidates.join(", "))]
    Ambiguous {
        /// As it was given.
        name: String,
        /// The paths that it could mean.
        candidates: Vec<String>,
    },
}

const LISTED: usize = 12;

impl Chart {
    /// The state with this name, or with this path from the machine.
    pub fn find(&self, name: &str) -> Result<StateId, NameError> {
        self.find_from(StateId::ROOT, name)
    }

    /// The state that `name` means to `from`: the nearest match. To the root it means the only match.
    pub fn find_from(&self, from: StateId, name: &str) -> Result<StateId, NameError> {
        self.lookup(from, name).ok_or_else(|| {
            let candidates: Vec<_> = self.matches(name).take(LISTED).map(|state| self.path(state)).collect();
            if candidates.is_empty() {
                NameError::Unknown { name: name.into(), advice: self.advice(name) }
            } else {
                NameError::Ambiguous { name: name.into(), candidates }
            }
        })
    }

    /// As [`find_from`](Self::find_from), without the cost of explaining a failure.
    pub fn lookup(&self, from: StateId, name: &str) -> Option<StateId> {
        if let Some(path) = name.strip_prefix('/') {
            return self.at_path(path);
        }
        if let Some(only) = only(self.matches(name)) {
            return Some(only);
        }
        if from == StateId::ROOT {
            return self.at_path(name);
        }
        let scopes = std::iter::once(from).chain(self.ancestors(from));
        let mut inside = scopes.map(|scope| self.matches(name).filter(move |&state| self.covers(scope, state)));
        self.shallowest(inside.find(|states| states.clone().next().is_some())?)
    }

    /// The one of `states` that is nested least, unless there is a tie.
    pub(super) fn shallowest(&self, states: impl Iterator<Item = StateId> + Clone) -> Option<StateId> {
        let depth = |state| self.ancestors(state).count();
        let least = states.clone().map(depth).min()?;
        only(states.filter(|&state| depth(state) == least))
    }

    /// The child of `parent` with this name.
    pub fn child(&self, parent: StateId, name: &str) -> Option<StateId> {
        let namesakes = self.namesakes(name);
        let inside = &namesakes[namesakes.partition_point(|&state| state <= parent)..];
        inside.iter().copied().take_while(|&state| self.contains(parent, state)).find(|&id| self[id].parent == parent)
    }

    /// Every state whose own name is `name`, in document order.
    pub fn namesakes(&self, name: &str) -> &[StateId] {
        self.by_name.get(name).map_or(&[], |states| states)
    }

    /// The state's name if no other has it, and otherwise its path.
    pub fn label(&self, state: StateId) -> String {
        let name = &self[state].name;
        if self.namesakes(name).len() == 1 { name.to_string() } else { self.path(state) }
    }

    /// The names from the top level down to this state, joined by `/`.
    pub fn path(&self, state: StateId) -> String {
        let mut names: Vec<_> = std::iter::once(state).chain(self.ancestors(state)).map(|id| &*self[id].name).collect();
        names.pop();
        names.reverse();
        names.join("/")
    }

    pub(super) fn at_path(&self, path: &str) -> Option<StateId> {
        path.split('/').try_fold(StateId::ROOT, |parent, name| self.child(parent, name))
    }

    /// The states whose paths end in `name`.
    fn matches<'a>(&'a self, name: &'a str) -> impl Iterator<Item = StateId> + Clone {
        let own = name.rsplit('/').next().unwrap_or(name);
        self.namesakes(own).iter().copied().filter(move |&state| {
            let mut ancestors = self.ancestors(state);
            name.rsplit('/').skip(1).all(|outer| ancestors.next().is_some_and(|id| self[id].name == outer))
        })
    }

    fn advice(&self, name: &str) -> String {
        let own = name.rsplit('/').next().unwrap_or(name);
        let likely = likely_name(own, self.states[1..].iter().map(|state| &*state.name));
        let quoted = |state| format!("\"{}\"", self.label(state));
        if let Some(likely) = likely {
            let labels: Vec<_> = self.namesakes(likely).iter().copied().take(LISTED).map(quoted).collect();
            return format!("Did you mean {}?", labels.join(" or "));
        }
        let labels: Vec<_> = self.states().skip(1).take(LISTED).map(quoted).collect();
        match self.states.len() - 1 {
            0 => "The machine has no states.".into(),
            count if count > LISTED => format!("The states are {} and {} more.", labels.join(", "), count - LISTED),
            _ => format!("The states are {}.", labels.join(", ")),
        }
    }
}

fn only(mut states: impl Iterator<Item = StateId>) -> Option<StateId> {
    states.next().filter(|_| states.next().is_none())
}
