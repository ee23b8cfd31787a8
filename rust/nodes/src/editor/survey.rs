//! A machine's chart, together with what its states' scripts add to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use godot::prelude::*;
use state_machine_core::{Chart, NameError, StateId};

use super::scripts::{Scripts, scene_of};
use super::source::{Jump, Receiver, Source};
use crate::chart::{Scan, scan};
use crate::engine::tree::NodeId;
use crate::machine::{agent_of, settings_of};

pub(super) struct Survey {
    pub(super) machine: Gd<Node>,
    pub(super) scan: Scan,
    /// For each state, as [`Scripts::of`] gives them. The root's are the machine's.
    pub(super) scripts: Vec<Vec<(String, Arc<Source>)>>,
}

/// A change of state that a state's script asks of its own machine.
pub(super) struct Call<'a> {
    pub(super) from: StateId,
    pub(super) to: Result<StateId, NameError>,
    pub(super) script: &'a str,
    pub(super) is_inherited: bool,
    /// It is in a helper of a base script, which this state never mentions.
    pub(super) is_unused: bool,
    pub(super) jump: &'a Jump,
}

impl Survey {
    /// A machine as its nodes are now.
    pub(super) fn of(machine: &Gd<Node>) -> Self {
        Self::with_scan(machine, scan(NodeId::of(machine), &settings_of(machine.instance_id())))
    }

    pub(super) fn with_scan(machine: &Gd<Node>, scan: Scan) -> Self {
        let mut survey = Self { machine: machine.clone(), scan, scripts: Vec::new() };
        let mut scripts = Scripts::default();
        let nodes = survey.chart().states().map(|state| survey.node(state));
        survey.scripts = nodes.map(|node| node.map(|node| scripts.of(&node)).unwrap_or_default()).collect();
        survey
    }

    pub(super) fn chart(&self) -> &Chart {
        &self.scan.compiled.chart
    }

    /// A state's node. The root's is the machine.
    pub(super) fn node(&self, state: StateId) -> Option<Gd<Node>> {
        if state == StateId::ROOT {
            return Some(self.machine.clone());
        }
        Gd::try_from_instance_id(self.scan.state_node(state)?.id()).ok()
    }

    pub(super) fn calls(&self) -> Vec<Call<'_>> {
        let mut calls = Vec::new();
        for (from, scripts) in self.chart().states().zip(&self.scripts) {
            for (level, (script, source)) in scripts.iter().enumerate() {
                for jump in source.jumps.iter().filter(|jump| jump.receiver != Receiver::Other) {
                    let scope = if jump.receiver == Receiver::Itself { from } else { StateId::ROOT };
                    let to = self.chart().find_from(scope, &jump.name);
                    let is_inherited = level > 0;
                    let is_helper = jump.function.starts_with(|first| first != '_');
                    let is_mentioned = scripts.iter().any(|(_, source)| source.mentions(&jump.function));
                    let is_unused = is_inherited && is_helper && !is_mentioned;
                    calls.push(Call { from, to, script, is_inherited, is_unused, jump });
                }
            }
        }
        calls
    }

    /// The events that the chart listens for, and those that its states, its agent and its scene's root send.
    pub(super) fn events(&self) -> BTreeSet<String> {
        let chart = self.chart();
        let heard = chart.transitions().flat_map(|id| &chart[id].events);
        let held = chart.states().flat_map(|state| &chart[state].deferred);
        let mut scripts = Scripts::default();
        let around = agent_of(self.machine.instance_id()).into_iter().chain([scene_of(&self.machine)]);
        let around: Vec<_> = around.map(|node| scripts.of(&node)).collect();
        let sent = self.scripts.iter().chain(&around).flatten().flat_map(|(_, source)| source.events.iter().cloned());
        heard.chain(held).map(ToString::to_string).chain(sent).collect()
    }
}
