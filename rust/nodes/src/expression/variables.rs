//! The variables that a chart declares, which come before any built-in name.

use rustc_hash::FxHashMap;
use state_machine_core::expression::{Syntax, parse};
use state_machine_core::{Action, Chart, Dialect, ExprId};

/// What Godot's null stands for in a variable. ECMAScript has two such values, and only one can be stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nothing {
    Null,
    /// It equals both, and is otherwise null.
    LikelyNull,
    /// It equals both, and is otherwise undefined.
    LikelyUndefined,
}

#[derive(Default)]
pub(crate) struct Variables(FxHashMap<String, Nothing>);

impl Variables {
    pub(crate) fn of(chart: &Chart) -> Self {
        let mut variables = Self(chart.data().iter().map(|(key, _)| (key.clone(), Nothing::Null)).collect());
        if chart.dialect() == Dialect::Native {
            return variables;
        }
        let syntax = |id: ExprId| parse(&chart[id].source.text, Dialect::Scxml).ok();
        let mut stores: Vec<_> = chart.data().iter().map(|(key, value)| (key, *value)).collect();
        let states = chart.states().map(|state| &chart[state]);
        let blocks = states.flat_map(|it| it.on_entry.iter().chain(&it.on_exit).chain([&it.initial_actions]));
        let mut actions: Vec<_> = blocks.chain(chart.transitions().map(|id| &chart[id].actions)).flatten().collect();
        while let Some(action) = actions.pop() {
            match action {
                Action::Assign { key, value } => stores.push((key, Some(*value))),
                Action::If(branches) => actions.extend(branches.iter().flat_map(|(_, actions)| actions)),
                _ => {}
            }
        }
        for (key, _) in stores.into_iter().filter(|(_, value)| value.and_then(syntax).is_none_or(may_be_undefined)) {
            variables.0.entry(key.clone()).and_modify(|nothing| *nothing = Nothing::LikelyUndefined);
        }
        for (key, _) in chart.data().iter().filter(|(_, first)| first.and_then(syntax) == Some(Syntax::Null)) {
            if let Some(nothing @ Nothing::LikelyUndefined) = variables.0.get_mut(key) {
                *nothing = Nothing::LikelyNull;
            }
        }
        variables
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(super) fn nothing_in(&self, name: &str) -> Nothing {
        match self.0.get(name) {
            Some(nothing) => *nothing,
            None if matches!(name, "event_data" | "event_name") => Nothing::LikelyUndefined,
            None => Nothing::LikelyNull,
        }
    }
}

fn may_be_undefined(syntax: Syntax) -> bool {
    use Syntax::{Chain, Choice, Index, Member, Name};
    matches!(syntax, Name(_) | Member(..) | Index(_) | Chain(..) | Choice(_))
}
