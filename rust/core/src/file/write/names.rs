//! Names that a format allows.

use rustc_hash::FxHashSet;

use crate::{Chart, Dialect, StateId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Any,
    Json,
    Nodes,
    Scxml,
}

/// Whether XML has no way to write a character.
pub(super) fn is_beyond_xml(letter: char) -> bool {
    matches!(letter, '\0'..' ' | '\u{fffe}' | '\u{ffff}') && !matches!(letter, '\t' | '\n' | '\r')
}

/// SCXML's lists of ids and events are divided by spaces.
pub(super) fn as_word(name: &str) -> String {
    name.replace(|letter: char| letter.is_whitespace() || is_beyond_xml(letter), "_")
}

impl Naming {
    /// Why a state has another name.
    pub(super) fn rule(self) -> &'static str {
        match self {
            Self::Any | Self::Json => "a name in JSON has no spaces round it",
            Self::Nodes => "a node's name has none of . : @ \" %",
            Self::Scxml => "an id in SCXML is one word that no other state has",
        }
    }

    fn allowed(self, chart: &Chart, state: StateId) -> String {
        let name = &*chart[state].name;
        match self {
            Self::Any => name.into(),
            Self::Json => Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("_").into(),
            Self::Nodes => name.replace(['.', ':', '@', '"', '%'], "_"),
            // `done.state.a` would also match `done.state.a.b`.
            Self::Scxml if chart.dialect() == Dialect::Native && !chart[state].is_atomic() => {
                as_word(name).replace(['.', '#'], "_")
            }
            Self::Scxml => as_word(name).replace('#', "_"),
        }
    }

    /// A name for each state. Those that are allowed as they are get theirs first.
    pub(super) fn names(self, chart: &Chart) -> Vec<String> {
        let mut names: Vec<_> = chart.states().map(|state| self.allowed(chart, state)).collect();
        names[0].clear();
        let mut order: Vec<_> = chart.states().skip(1).collect();
        order.sort_by_key(|&state| chart[state].name != names[state.index()]);
        let scope = |state: StateId| if self == Self::Scxml { StateId::ROOT } else { chart[state].parent };
        let mut taken = FxHashSet::default();
        order.retain(|&state| !taken.insert((scope(state), names[state.index()].clone())));
        for state in order {
            let (own, parent) = (&names[state.index()], &names[chart[state].parent.index()]);
            let wanted =
                if self == Self::Scxml && !parent.is_empty() { format!("{parent}_{own}") } else { own.clone() };
            let mut candidates = [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}{number}")));
            names[state.index()] =
                candidates.find(|name| taken.insert((scope(state), name.clone()))).unwrap_or_default();
        }
        names
    }
}
