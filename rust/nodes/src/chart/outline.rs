//! All that a machine's chart depends on, in a form that is quick to gather and to compare.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use state_machine_core::{Kind, StateExtras, TransitionExtras, limits};

use super::file::{self, ChartFile};
use super::scene_paths::ScenePaths;
use super::{MachineSettings, PartSettings, Reference, StateSettings, TransitionSettings};
use crate::behavior::Plan;
use crate::engine::name::Name;
use crate::engine::tree::NodeId;
use crate::engine::{State, StateMachine, StateTransition, cast};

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

/// A node's rarer settings. Their numbers are never NaN.
#[derive(PartialEq)]
pub(super) struct Rare<T>(pub(super) Box<T>);

impl<T: PartialEq> Eq for Rare<T> {}

impl Hash for Rare<StateExtras> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.animation.hash(state);
    }
}

impl Hash for Rare<TransitionExtras> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        [self.0.priority, self.0.cooldown, self.0.weight].map(|number| number.abs().to_bits()).hash(state);
    }
}

/// What a node's reference to a State has turned out to be.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Link {
    None,
    Item(usize),
    /// Freed, or not in this machine.
    Stray(InstanceId),
    /// The scene has this path, which leads to no node.
    Broken(Box<str>),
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
    State {
        name: Name,
        kind: Kind,
        deferred: Vec<String>,
        rust_type: String,
        extras: Option<Rare<StateExtras>>,
    },
    Transition {
        event: Name,
        guard: Name,
        delay_bits: u64,
        reenter: bool,
        source_name: Name,
        target_name: Name,
        extras: Option<Rare<TransitionExtras>>,
    },
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Outline {
    pub(super) file: Option<Same<ChartFile>>,
    pub(super) plan: Option<Same<Plan>>,
    pub(super) initial: Link,
    /// Paths to an agent or an animator that lead to no node, each with its item and its property.
    pub(super) broken: Vec<(Option<usize>, &'static str, String)>,
    pub(super) items: Vec<Item>,
}

/// What one machine has behind an [`Item`].
#[derive(Clone, PartialEq)]
pub(crate) struct PartNode {
    pub(crate) node: NodeId,
    extras: Option<Box<Extras>>,
}

/// What few nodes have.
#[derive(Clone, Default, PartialEq)]
struct Extras {
    guard: Option<Callable>,
    machines: Vec<InstanceId>,
    animator: Option<NodeId>,
}

impl PartNode {
    #[inline]
    pub(crate) fn id(&self) -> InstanceId {
        self.node.id()
    }

    /// A transition's Callable.
    #[inline]
    pub(crate) fn guard(&self) -> Option<&Callable> {
        self.extras.as_ref()?.guard.as_ref()
    }

    /// A state's own animator.
    pub(super) fn animator(&self) -> Option<NodeId> {
        self.extras.as_ref()?.animator
    }

    /// The machines directly under a state.
    pub(crate) fn machines(&self) -> &[InstanceId] {
        self.extras.as_ref().map_or(&[], |extras| &extras.machines)
    }
}

struct Walk {
    broken: Vec<(Option<usize>, &'static str, String)>,
    paths: ScenePaths,
    items: Vec<Item>,
    nodes: Vec<PartNode>,
}

impl Outline {
    pub(super) fn of(machine: NodeId, settings: &MachineSettings) -> (Self, Vec<PartNode>) {
        let count = machine.child_count();
        let mut walk = Walk {
            broken: Vec::new(),
            paths: ScenePaths::default(),
            items: Vec::with_capacity(count),
            nodes: Vec::with_capacity(count),
        };
        walk.children(machine, None, 1);
        let mut initial = walk.link(machine, "initial_state", settings.initial_state);
        walk.check_path(None, machine, "agent", settings.agent);
        walk.check_path(None, machine, "state_animator", settings.animator);
        let Walk { mut items, nodes, broken, .. } = walk;
        let mut index = None;
        for link in items.iter_mut().map(|item| &mut item.link).chain([&mut initial]) {
            if let Link::Stray(id) = *link {
                let index =
                    index.get_or_insert_with(|| nodes.iter().map(PartNode::id).zip(0..).collect::<FxHashMap<_, _>>());
                *link = index.get(&id).map_or(Link::Stray(id), |&item| Link::Item(item));
            }
        }
        let file = (!settings.chart_file.is_empty()).then(|| Same(file::load(&settings.chart_file)));
        (Self { file, plan: settings.plan.clone().map(Same), initial, broken, items }, nodes)
    }
}

impl Walk {
    /// Any node counts as a stray until all the items are known.
    fn link(&mut self, holder: NodeId, property: &str, reference: Reference) -> Link {
        match reference {
            Reference::Unset => Link::None,
            Reference::LoadedAsNull => {
                self.paths.broken(holder, property).map_or(Link::None, |it| Link::Broken(it.into()))
            }
            Reference::Node(node) => Link::Stray(node.id()),
        }
    }

    fn check_path(&mut self, item: Option<usize>, holder: NodeId, property: &'static str, reference: Reference) {
        if let Link::Broken(path) = self.link(holder, property, reference) {
            self.broken.push((item, property, path.into()));
        }
    }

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
            extras: settings.extras.map(Rare),
        };
        let link = self.link(state, "initial_state", settings.initial_state);
        self.items.push(Item { parent, link, what });
        self.check_path(Some(self.nodes.len()), state, "state_animator", settings.animator);
        let extras =
            settings.animator.node().map(|node| Box::new(Extras { animator: Some(node), ..Extras::default() }));
        self.nodes.push(PartNode { node: state, extras });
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
            extras: settings.extras.map(Rare),
        };
        let link = self.link(node, "target", settings.target);
        self.items.push(Item { parent, link, what });
        self.nodes.push(PartNode {
            node,
            extras: settings.guard_callable.map(|guard| Box::new(Extras { guard: Some(guard.0), ..Extras::default() })),
        });
    }
}

/// The machine's State node at this path, or its only one of this name. It needs no chart, and so no compilation.
pub(crate) fn find_state_node(machine: NodeId, name: &str) -> Option<Gd<State>> {
    let is_own = |node: &Gd<Node>| NodeId::of(node).machine_above() == Some(machine);
    let as_state = |node: Gd<Node>| cast::node::<State>(Some(node).filter(is_own)?.instance_id());
    if name.is_empty() || name.starts_with('/') || name.contains(['.', ':', '%', '*', '?']) {
        return None;
    }
    let machine = machine.get()?;
    machine.get_node_or_null(name).and_then(as_state).or_else(|| {
        let namesakes = machine.find_children_ex(name).owned(false).done();
        let mut states = namesakes.iter_shared().filter_map(as_state);
        states.next().filter(|_| states.next().is_none())
    })
}
