//! All that a machine's chart depends on, in a form that is quick to gather and to compare.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use state_machine_core::{Kind, limits};

use crate::chart_file::{self, ChartFile};
use crate::classes::{MachineSettings, State, StateMachine, StateSettings, StateTransition, TransitionSettings};
use crate::ffi::cast;
use crate::ffi::tree::NodeId;
use crate::name::Name;
use crate::rust::Plan;

/// Compares by address. The outline keeps what it points to alive, so the address can't be reused.
pub(super) struct Same<T>(pub(super) Arc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Same<T> {}

impl<T> Hash for Same<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

/// What a node's reference to a State has turned out to be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Link {
    None,
    Item(usize),
    /// Freed, or not in this machine.
    Stray(InstanceId),
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Item {
    pub(super) parent: Option<usize>,
    /// A state's initial state, or a transition's target.
    pub(super) link: Link,
    pub(super) what: What,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum What {
    State { name: Name, kind: Kind, deferred: Vec<String>, rust_type: String },
    Transition { event: Name, guard: Name, delay_bits: u64, reenter: bool, source_name: Name, target_name: Name },
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Outline {
    pub(super) file: Option<Same<ChartFile>>,
    pub(super) plan: Option<Same<Plan>>,
    pub(super) initial: Link,
    pub(super) items: Vec<Item>,
}

/// What one machine has behind an [`Item`].
#[derive(Clone, PartialEq)]
pub(crate) struct Found {
    pub(crate) node: NodeId,
    extras: Option<Box<Extras>>,
}

/// What few nodes have.
#[derive(Clone, Default, PartialEq)]
struct Extras {
    guard: Option<Callable>,
    machines: Vec<InstanceId>,
}

impl Found {
    #[inline]
    pub(crate) fn id(&self) -> InstanceId {
        self.node.id()
    }

    /// A transition's Callable.
    #[inline]
    pub(crate) fn guard(&self) -> Option<&Callable> {
        self.extras.as_ref()?.guard.as_ref()
    }

    /// The machines directly under a state.
    pub(crate) fn machines(&self) -> &[InstanceId] {
        self.extras.as_ref().map_or(&[], |extras| &extras.machines)
    }
}

struct Walk {
    items: Vec<Item>,
    nodes: Vec<Found>,
}

impl Outline {
    pub(super) fn of(machine: &Gd<Node>, settings: &MachineSettings) -> (Self, Vec<Found>) {
        let machine = NodeId::of(machine);
        let count = machine.child_count();
        let mut walk = Walk { items: Vec::with_capacity(count), nodes: Vec::with_capacity(count) };
        walk.children(machine, None, 1);
        let Walk { mut items, nodes } = walk;
        let mut initial = unresolved(settings.initial_state);
        let mut index = None;
        for link in items.iter_mut().map(|item| &mut item.link).chain([&mut initial]) {
            if let Link::Stray(id) = *link {
                let index =
                    index.get_or_insert_with(|| nodes.iter().map(Found::id).zip(0..).collect::<FxHashMap<_, _>>());
                *link = index.get(&id).map_or(*link, |&item| Link::Item(item));
            }
        }
        let file = (!settings.chart_file.is_empty()).then(|| Same(chart_file::load(&settings.chart_file)));
        (Self { file, plan: settings.plan.clone().map(Same), initial, items }, nodes)
    }
}

fn unresolved(node: Option<InstanceId>) -> Link {
    node.map_or(Link::None, Link::Stray)
}

impl Walk {
    fn children(&mut self, node: NodeId, parent: Option<usize>, level: usize) {
        for child in node.children() {
            if child.is::<State>() {
                self.state(child, parent, level);
            } else if child.is::<StateTransition>() {
                self.transition(child, parent);
            } else if let Some(parent) = parent.filter(|_| child.is::<StateMachine>()) {
                self.nodes[parent].extras.get_or_insert_default().machines.push(child.id());
            }
        }
    }

    fn state(&mut self, state: NodeId, parent: Option<usize>, level: usize) {
        let settings = StateSettings::of(state.id());
        let what = What::State {
            name: Name(state.name()),
            kind: settings.kind,
            deferred: settings.deferred_events,
            rust_type: settings.rust_type,
        };
        self.items.push(Item { parent, link: unresolved(settings.initial_state), what });
        self.nodes.push(Found { node: state, extras: None });
        // One level past the limit is enough for the compiler to report it.
        if level <= limits::DEPTH {
            self.children(state, Some(self.items.len() - 1), level + 1);
        }
    }

    fn transition(&mut self, node: NodeId, parent: Option<usize>) {
        let settings = TransitionSettings::of(node.id());
        let what = What::Transition {
            event: Name(settings.event),
            guard: Name(settings.guard),
            delay_bits: settings.delay.to_bits(),
            reenter: settings.reenter,
            source_name: Name(settings.source_name),
            target_name: Name(settings.target_name),
        };
        self.items.push(Item { parent, link: unresolved(settings.target), what });
        self.nodes.push(Found {
            node,
            extras: settings.guard_callable.map(|guard| Box::new(Extras { guard: Some(guard), machines: Vec::new() })),
        });
    }
}

/// The machine's State node at this path, or its only one of this name. It needs no chart, and so no compilation.
pub(crate) fn find_state_node(machine: &Gd<Node>, name: &str) -> Option<Gd<State>> {
    let is_own = |node: &Gd<Node>| {
        crate::classes::machine_above(node).is_some_and(|above| above.instance_id() == machine.instance_id())
    };
    let as_state = |node: Gd<Node>| cast::node::<State>(Some(node).filter(is_own)?.instance_id());
    if name.is_empty() || name.starts_with('/') || name.contains(['.', ':', '%', '*', '?']) {
        return None;
    }
    machine.get_node_or_null(name).and_then(as_state).or_else(|| {
        let namesakes = machine.find_children_ex(name).owned(false).done();
        let mut states = namesakes.iter_shared().filter_map(as_state);
        states.next().filter(|_| states.next().is_none())
    })
}
