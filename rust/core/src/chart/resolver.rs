//! Resolving all the names of one chart.
//!
//! [`Chart::lookup`] reads every state that shares a name. A file can have thousands of those and use the name a
//! hundred thousand times, so the compiler remembers what it has found.

use rustc_hash::FxHashMap;

use super::Chart;
use crate::StateId;

/// Up to this many states of one name, looking again costs less than remembering.
const FEW: usize = 16;

#[derive(Default)]
pub(super) struct Resolver<'a> {
    /// The states whose paths end in a name, each with the state that the name begins at.
    matches: FxHashMap<&'a str, Vec<(StateId, StateId)>>,
    /// What a name means to every state for which this is the nearest one with a match inside.
    nearest: FxHashMap<(StateId, &'a str), Option<StateId>>,
    from_the_top: FxHashMap<&'a str, Option<StateId>>,
}

impl<'a> Resolver<'a> {
    /// The same answer as [`Chart::lookup`].
    pub(super) fn lookup(&mut self, chart: &Chart, from: StateId, name: &'a str) -> Option<StateId> {
        if name.split('/').all(|part| chart.namesakes(part).len() <= FEW) {
            return chart.lookup(from, name);
        }
        if from == StateId::ROOT || name.starts_with('/') {
            let is_path = name.starts_with('/') || self.find_matches(chart, name).len() != 1;
            return match is_path {
                true => *self
                    .from_the_top
                    .entry(name)
                    .or_insert_with(|| chart.at_path(name.strip_prefix('/').unwrap_or(name))),
                false => Some(self.matches[name][0].0),
            };
        }
        self.find_matches(chart, name);
        let matches = self.matches.get(name)?;
        let inside = |scope: StateId| {
            let start = matches.partition_point(|&(state, _)| state < scope);
            &matches[start..matches.partition_point(|&(state, _)| state <= chart[scope].last)]
        };
        let scope = std::iter::once(from).chain(chart.ancestors(from)).find(|&scope| !inside(scope).is_empty())?;
        let shallowest = || chart.shallowest(inside(scope).iter().map(|&(state, _)| state));
        *self.nearest.entry((scope, name)).or_insert_with(shallowest)
    }

    /// Narrows the matches one part of the path at a time, from its end.
    fn find_matches(&mut self, chart: &Chart, name: &'a str) -> &[(StateId, StateId)] {
        let mut shorter: Option<&str> = None;
        for part in name.rsplit('/') {
            let suffix = &name[name.len() - part.len() - shorter.map_or(0, |shorter| shorter.len() + 1)..];
            if chart.namesakes(part).is_empty() || shorter.is_some_and(|shorter| self.matches[shorter].is_empty()) {
                return &[];
            }
            if !self.matches.contains_key(suffix) {
                let found = match shorter {
                    None => chart.namesakes(part).iter().map(|&state| (state, state)).collect(),
                    Some(shorter) => (self.matches[shorter].iter())
                        .map(|&(state, first)| (state, chart[first].parent))
                        .filter(|&(_, first)| chart[first].name == part)
                        .collect(),
                };
                self.matches.insert(suffix, found);
            }
            shorter = Some(suffix);
        }
        &self.matches[name]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Definition, StateDef};

    #[test]
    fn it_agrees_with_the_chart() {
        fn tree(name: &str, levels: usize) -> StateDef {
            let names = if levels == 2 { &["a", "c"][..] } else { &["a", "b"] };
            StateDef::new(name).children(names.iter().filter(|_| levels > 0).map(|name| tree(name, levels - 1)))
        }
        let chart = Chart::compile(&Definition::new([tree("a", 4), tree("top", 4), tree("b", 1)])).unwrap();
        assert!(chart.namesakes("a").len() > FEW);
        let paths: Vec<_> = chart.states().map(|state| format!("/{}", chart.path(state))).collect();
        let names = paths.iter().flat_map(|path| (0..path.len()).map(|start| &path[start..]));
        let mut resolver = Resolver::default();
        for name in names.chain(["c/c/a", "a/c/c/a", "x/a", "a/x", "a//a", "a/", "//a"]) {
            for from in chart.states() {
                assert_eq!(resolver.lookup(&chart, from, name), chart.lookup(from, name), "{name} from {from:?}");
            }
        }
    }
}
