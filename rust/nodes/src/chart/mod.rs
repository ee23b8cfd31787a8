//! From a machine's nodes, its file and its Rust states to one chart, which instances of a scene share.

mod assemble;
mod check;
mod compiled;
mod file;
mod outline;
mod scene_paths;
mod settings;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub(crate) use check::{
    NO_ANIMATOR, UNCOPIED_GUARD, declared_leads, findings, lints, unknown_name, wrong_agent_errors,
};
pub(crate) use compiled::{Builtin, Compiled, Finding, Formula, Severity, StateAnimation};
pub(crate) use file::write::{export, surroundings};
use godot::prelude::*;
use outline::Outline;
pub(crate) use outline::{PartNode, find_state_node};
use rustc_hash::FxHashMap;
pub(crate) use settings::{
    BoardSetting, DictionarySetting, MachineSettings, PartSettings, Reference, StateSettings, TransitionSettings,
};
use state_machine_core::{StateId, TransitionId};

use crate::engine::main_thread::Table;
use crate::engine::report::{self, path_of};
use crate::engine::tree::NodeId;

/// A chart, and the nodes that stand behind it in one machine.
#[derive(Clone)]
pub(crate) struct Scan {
    pub(crate) compiled: Rc<Compiled>,
    /// The State and StateTransition nodes, in tree order.
    pub(crate) nodes: Vec<PartNode>,
    has_machines: bool,
    has_callables: bool,
}

/// Compiled charts, by what they were compiled from.
#[derive(Default)]
struct Charts {
    compiled: RefCell<FxHashMap<Outline, Rc<Compiled>>>,
    /// How many the last sweep kept. The next waits for twice that, so that many distinct charts take linear time.
    in_use: Cell<usize>,
}

impl Table for Charts {}
main_thread_table!(Charts);

impl Charts {
    /// Charts that no machine uses are kept for the next spawn, until there are at least this many.
    const UNUSED: usize = 32;

    fn compile(&self, outline: Outline) -> Rc<Compiled> {
        if let Some(compiled) = self.compiled.borrow().get(&outline) {
            return Rc::clone(compiled);
        }
        let compiled = Rc::new(assemble::compile(&outline));
        let mut all = self.compiled.borrow_mut();
        if all.len() >= 2 * self.in_use.get() + Self::UNUSED {
            all.retain(|_, compiled| Rc::strong_count(compiled) > 1);
            self.in_use.set(all.len());
        }
        all.insert(outline, Rc::clone(&compiled));
        compiled
    }
}

/// Reads a machine as it is now. It works in the editor and outside the tree.
pub(crate) fn scan(machine: NodeId, settings: &MachineSettings) -> Scan {
    let (outline, nodes) = Outline::of(machine, settings);
    let compiled = match Charts::current() {
        Some(charts) => charts.compile(outline),
        None => Rc::new(assemble::compile(&outline)),
    };
    let has_machines = nodes.iter().any(|node| !node.machines().is_empty());
    Scan { compiled, has_machines, has_callables: nodes.iter().any(|node| node.guard().is_some()), nodes }
}

/// The animator that a state has of its own, from a state around it, or from its machine. It may have been freed.
pub(crate) fn animator_of(scan: &Scan, settings: &MachineSettings, state: StateId) -> Option<NodeId> {
    scan.nodes_around(state).find_map(PartNode::animator).or(settings.animator.node())
}

impl Scan {
    /// The nodes of a state and of the states around it, nearest first.
    pub(crate) fn nodes_around(&self, state: StateId) -> impl Iterator<Item = &PartNode> {
        std::iter::once(state).chain(self.compiled.chart.ancestors(state)).filter_map(|state| self.state_node(state))
    }

    pub(crate) fn state_node(&self, state: StateId) -> Option<&PartNode> {
        self.compiled.states[state.index()].item.map(|item| &self.nodes[item])
    }

    pub(crate) fn transition_node(&self, transition: TransitionId) -> Option<&PartNode> {
        self.compiled.transitions[transition.index()].item.map(|item| &self.nodes[item])
    }

    /// The node that a finding is about, if it is not the machine.
    pub(crate) fn node_at_fault(&self, finding: &Finding) -> Option<Gd<Node>> {
        finding.item.and_then(|item| self.nodes[item].node.get())
    }

    /// Logs a finding as an error about its node.
    pub(crate) fn report(&self, machine: NodeId, finding: &Finding) {
        match self.node_at_fault(finding) {
            Some(node) => report::error(node.instance_id(), &finding.message),
            None if self.compiled.file.is_some() => report::error(machine.id(), self.describe(machine, finding)),
            None => report::error(machine.id(), &finding.message),
        }
    }

    /// Whether a transition has a Callable or a closure as its guard.
    #[inline]
    pub(crate) fn has_coded_guard(&self, id: TransitionId) -> bool {
        self.compiled.transitions[id.index()].code.as_ref().is_some_and(|code| code.has_guard())
            || self.guard_callable(id).is_some()
    }

    /// A transition's Callable, with its node.
    #[inline]
    pub(crate) fn guard_callable(&self, id: TransitionId) -> Option<(InstanceId, &Callable)> {
        let node = self.has_callables.then(|| self.transition_node(id))??;
        Some((node.id(), node.guard()?))
    }

    /// The machines directly under a state.
    #[inline]
    pub(crate) fn machines_under(&self, state: StateId) -> &[InstanceId] {
        if self.has_machines { self.state_node(state).map_or(&[], PartNode::machines) } else { &[] }
    }

    /// Every nested machine, with its state.
    pub(crate) fn machines(&self) -> impl Iterator<Item = (StateId, InstanceId)> {
        let states = self.compiled.chart.states().take(if self.has_machines { usize::MAX } else { 0 });
        states.flat_map(|state| self.machines_under(state).iter().map(move |&machine| (state, machine)))
    }

    /// A finding with its node's path, or with its file and line.
    pub(crate) fn describe(&self, machine: NodeId, finding: &Finding) -> String {
        let place = match (self.node_at_fault(finding), &self.compiled.file) {
            (Some(node), _) => path_of(&node),
            (None, Some(file)) if finding.line > 0 => format!("{}:{}", file.path, finding.line),
            (None, Some(file)) => file.path.clone(),
            (None, None) => machine.get().as_ref().map(path_of).unwrap_or_default(),
        };
        format!("{place}: {}", finding.message)
    }
}
