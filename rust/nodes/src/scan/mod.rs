//! From a machine's nodes, its file and its Rust states to one chart, which instances of a scene share.

mod assemble;
mod compiled;
mod outline;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub(crate) use compiled::{Builtin, Compiled, Finding, Formula, Severity};
use godot::prelude::*;
use outline::Outline;
pub(crate) use outline::{Found, find_state_node};
use rustc_hash::FxHashMap;
use state_machine_core::{StateId, TransitionId};

use crate::classes::MachineSettings;
use crate::report::path_of;
use crate::world::world;

/// A chart, and the nodes that stand behind it in one machine.
pub(crate) struct Scan {
    pub(crate) compiled: Rc<Compiled>,
    /// The State and StateTransition nodes, in tree order.
    pub(crate) nodes: Vec<Found>,
}

/// Compiled charts, by what they were compiled from.
#[derive(Default)]
pub(crate) struct Charts {
    compiled: RefCell<FxHashMap<Outline, Rc<Compiled>>>,
    /// How many the last sweep kept. The next waits for twice that, so that many distinct charts take linear time.
    in_use: Cell<usize>,
}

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
pub(crate) fn scan(machine: &Gd<Node>, settings: &MachineSettings) -> Scan {
    let (outline, nodes) = Outline::of(machine, settings);
    let compiled = match world() {
        Some(world) => world.charts.compile(outline),
        None => Rc::new(assemble::compile(&outline)),
    };
    Scan { compiled, nodes }
}

impl Scan {
    pub(crate) fn state_node(&self, state: StateId) -> Option<&Found> {
        self.compiled.states[state.index()].item.map(|item| &self.nodes[item])
    }

    pub(crate) fn transition_node(&self, transition: TransitionId) -> Option<&Found> {
        self.compiled.transitions[transition.index()].item.map(|item| &self.nodes[item])
    }

    /// The node that a finding is about, if it is not the machine.
    pub(crate) fn culprit(&self, finding: &Finding) -> Option<Gd<Node>> {
        finding.item.and_then(|item| Gd::try_from_instance_id(self.nodes[item].id()).ok())
    }

    /// A finding with its node's path, or with its file and line.
    pub(crate) fn describe(&self, machine: &Gd<Node>, finding: &Finding) -> String {
        let place = match (self.culprit(finding), &self.compiled.file) {
            (Some(node), _) => path_of(&node),
            (None, Some(file)) if finding.line > 0 => format!("{}:{}", file.path, finding.line),
            (None, Some(file)) => file.path.clone(),
            (None, None) => path_of(machine),
        };
        format!("{place}: {}", finding.message)
    }
}
