//! The steps at which a game stops.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::{Engine, EngineDebugger};
use godot::prelude::*;
use serde::Deserialize;
use state_machine_core::{Cause, StateId, TraceDetail, TraceEntry, TransitionId};

use crate::editor::graph::chart_key;
use crate::machine::MachineHost;

/// By [`chart_key`]: `enter /Path`, `exit /Path`, or `take /Path#0` for a state's first transition.
#[derive(Default, Deserialize)]
pub(super) struct Breakpoints(BTreeMap<String, BTreeSet<String>>);

impl Breakpoints {
    fn of(&self, host: &MachineHost) -> Option<&BTreeSet<String>> {
        self.0.get(&chart_key(&host.runtime.node().filter(|_| !self.0.is_empty())?))
    }

    pub(super) fn has_any_in(&self, host: &MachineHost) -> bool {
        self.of(host).is_some()
    }

    /// If the game is to stop before this step, what it is about to do.
    pub(super) fn hit(&self, host: &MachineHost, entry: &TraceEntry, detail: &TraceDetail) -> Option<String> {
        let points = self.of(host).filter(|_| !detail.continues)?;
        let chart = host.core().chart();
        let label = |state| if state == StateId::ROOT { "any state".into() } else { chart.label(state) };
        let at = |verb: &str, state: StateId| {
            points.contains(&format!("{verb} /{}", chart.path(state))).then(|| format!("{verb} {}", label(state)))
        };
        let take = |&id: &TransitionId| {
            let source = chart[id].source;
            let number = chart.transitions_of(source).position(|other| other == id)?;
            let is_hit = points.contains(&format!("take /{}#{number}", chart.path(source)));
            is_hit.then(|| format!("take a transition from {}", label(source)))
        };
        let ends_run = matches!(entry.cause, Cause::Stop | Cause::Finish);
        let mut exits = detail.exits.iter().copied().chain(host.core().active().filter(|_| ends_run));
        (detail.transitions.iter().find_map(take))
            .or_else(|| exits.find_map(|state| at("exit", state)))
            .or_else(|| detail.entries.iter().find_map(|&state| at("enter", state)))
    }
}

/// Stops the game as a breakpoint in a script does, and returns when the editor lets it go on.
pub(super) fn stop_game() {
    let engine = Engine::singleton();
    let mut languages = (0..engine.get_script_language_count()).filter_map(|index| engine.get_script_language(index));
    // A game has GDScript even if it uses none, and the stack that the editor shows is this language's.
    if let Some(language) = languages.find(|language| language.get_class() != "CSharpLanguage") {
        EngineDebugger::singleton().script_debug(&language);
    }
}
