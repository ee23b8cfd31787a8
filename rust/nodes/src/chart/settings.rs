//! The properties of the three kinds of node. Any thread may set them while it builds a machine.

use std::sync::Arc;

use godot::prelude::*;
use state_machine_core::{Kind, StateExtras, TransitionExtras};

use crate::behavior::Plan;
use crate::board::StateBlackboard;
use crate::engine::node_table::{NodeField, NodeTable};
use crate::engine::tree::NodeId;

/// A property that refers to a node.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Reference {
    #[default]
    Unset,
    /// Null, as a scene that is being loaded sets it when its path leads nowhere.
    LoadedAsNull,
    /// The node may have been freed since.
    Node(NodeId),
}

impl Reference {
    /// What a property of `holder` becomes when it is given `node`.
    pub(crate) fn new(holder: InstanceId, node: Option<Gd<impl Inherits<Node>>>) -> Self {
        match node {
            Some(node) => Self::Node(NodeId::of(&node.upcast())),
            None if NodeId::find(holder).is_some_and(|holder| !holder.is_ready()) => Self::LoadedAsNull,
            None => Self::Unset,
        }
    }

    pub(crate) fn node(self) -> Option<NodeId> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }

    /// The node, unless it has been freed.
    pub(crate) fn get<T: Inherits<Node>>(self) -> Option<Gd<T>> {
        crate::engine::cast::node(self.node()?.id())
    }
}

/// Where a machine's blackboard comes from.
#[derive(Clone, Default)]
pub(crate) enum BoardSetting {
    /// One is made when first needed.
    #[default]
    None,
    Own(NodeField<Gd<StateBlackboard>>),
    Assigned(NodeField<Gd<StateBlackboard>>),
}

impl BoardSetting {
    pub(crate) fn object(&self) -> Option<&Gd<StateBlackboard>> {
        match self {
            Self::None => None,
            Self::Own(object) | Self::Assigned(object) => Some(object),
        }
    }

    pub(crate) fn get_or_make(&mut self) -> Gd<StateBlackboard> {
        self.object().cloned().unwrap_or_else(|| {
            let object = StateBlackboard::new_gd();
            *self = Self::Own(NodeField(object.clone()));
            object
        })
    }
}

/// Boxed, because gdext's dictionaries are large and most machines have none.
pub(crate) type DictionarySetting = Option<Box<NodeField<AnyDictionary>>>;

#[derive(Clone)]
pub(crate) struct MachineSettings {
    pub(crate) agent: Reference,
    pub(crate) initial_state: Reference,
    pub(crate) animator: Reference,
    pub(crate) choice_seed: i64,
    pub(crate) follows_outer_machine: bool,
    pub(crate) autostart: bool,
    pub(crate) auto_advance: bool,
    pub(crate) time_scale: f64,
    pub(crate) guard_check_interval: f64,
    pub(crate) initial_values: DictionarySetting,
    pub(crate) renamed_states: DictionarySetting,
    pub(crate) chart_file: GString,
    pub(crate) plan: Option<Arc<Plan>>,
    pub(crate) blackboard: BoardSetting,
}

impl Default for MachineSettings {
    fn default() -> Self {
        Self {
            agent: Reference::Unset,
            initial_state: Reference::Unset,
            animator: Reference::Unset,
            choice_seed: 0,
            follows_outer_machine: false,
            autostart: true,
            auto_advance: true,
            time_scale: 1.0,
            guard_check_interval: 0.0,
            initial_values: None,
            renamed_states: None,
            chart_file: GString::new(),
            plan: None,
            blackboard: BoardSetting::None,
        }
    }
}

impl MachineSettings {
    pub(crate) fn initial_values(&self) -> Option<AnyDictionary> {
        self.initial_values.as_ref().map(|values| values.0.clone())
    }
}

#[derive(Clone, Default)]
pub(crate) struct StateSettings {
    pub(crate) kind: Kind,
    pub(crate) initial_state: Reference,
    pub(crate) deferred_events: Vec<String>,
    pub(crate) rust_type: String,
    pub(crate) animator: Reference,
    pub(crate) extras: Option<Box<StateExtras>>,
}

#[derive(Clone, Default)]
pub(crate) struct TransitionSettings {
    pub(crate) target: Reference,
    pub(crate) event: StringName,
    pub(crate) guard: StringName,
    /// A null Callable stands for one that the node's original had, and that could not be copied.
    pub(crate) guard_callable: Option<NodeField<Callable>>,
    pub(crate) delay: f64,
    pub(crate) reenter: bool,
    pub(crate) extras: Option<Box<TransitionExtras>>,
    /// For ends that are states with no node.
    pub(crate) source_name: StringName,
    pub(crate) target_name: StringName,
}

/// The settings of a state or a transition. Only nodes that have any but the defaults take up room.
pub(crate) trait PartSettings: Clone + Default + Send + 'static {
    fn table() -> &'static NodeTable<Self>;

    fn of(node: InstanceId) -> Self {
        Self::table().lock().get(&node).cloned().unwrap_or_default()
    }
}

impl PartSettings for StateSettings {
    fn table() -> &'static NodeTable<Self> {
        static TABLE: NodeTable<StateSettings> = NodeTable::new();
        &TABLE
    }
}

impl PartSettings for TransitionSettings {
    fn table() -> &'static NodeTable<Self> {
        static TABLE: NodeTable<TransitionSettings> = NodeTable::new();
        &TABLE
    }
}
