//! The `StateMachine` node, and its settings.

use std::sync::Arc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::{StateBlackboard, StateMachine};
use crate::ffi::cast;
use crate::ffi::node::{NodeClass, Shelf};
use crate::ffi::tree::NodeId;
use crate::runtime::{Runtime, default_agent, findings};
use crate::rust::Plan;
use crate::scan::scan;
use crate::world::{self, world};
use crate::{editor, report};

#[derive(Clone)]
pub(crate) struct MachineSettings {
    pub(crate) agent: Option<InstanceId>,
    pub(crate) initial_state: Option<InstanceId>,
    pub(crate) autostart: bool,
    pub(crate) auto_advance: bool,
    pub(crate) time_scale: f64,
    // Boxed, because gdext's dictionaries are large and most machines have neither.
    pub(crate) initial_values: Option<Box<AnyDictionary>>,
    pub(crate) renamed_states: Option<Box<AnyDictionary>>,
    pub(crate) chart_file: GString,
    pub(crate) plan: Option<Arc<Plan>>,
    pub(crate) blackboard: Option<Gd<StateBlackboard>>,
    pub(super) is_board_assigned: bool,
}

impl Default for MachineSettings {
    fn default() -> Self {
        Self {
            agent: None,
            initial_state: None,
            autostart: true,
            auto_advance: true,
            time_scale: 1.0,
            initial_values: None,
            renamed_states: None,
            chart_file: GString::new(),
            plan: None,
            blackboard: None,
            is_board_assigned: false,
        }
    }
}

impl MachineSettings {
    /// The blackboard, and whether it was made for this machine.
    pub(crate) fn board_object(&mut self) -> (Gd<StateBlackboard>, bool) {
        (self.blackboard.get_or_insert_with(StateBlackboard::new_gd).clone(), !self.is_board_assigned)
    }
}

/// Until a runtime takes a machine's settings and leaves `None`, any thread may build the machine.
static SETTINGS: Shelf<Option<Box<MachineSettings>>> = Shelf::new();

pub(crate) fn take_settings(machine: InstanceId) -> Option<MachineSettings> {
    cast::node::<StateMachine>(machine)?;
    SETTINGS
        .lock()
        .insert(machine, None)
        .map_or_else(|| Some(MachineSettings::default()), |settings| settings.map(|settings| *settings))
}

/// Reads or changes a machine's settings, wherever they are. `None`, with an error, if another thread has them.
pub(super) fn with_settings<R>(machine: InstanceId, access: impl FnOnce(&mut MachineSettings) -> R) -> Option<R> {
    let world = world();
    if let Some(runtime) = world.as_ref().and_then(|world| world.machine(machine)) {
        return Some(access(&mut runtime.settings.borrow_mut()));
    }
    cast::node::<StateMachine>(machine)?;
    let result = SETTINGS.lock().entry(machine).or_insert_with(|| Some(Box::default())).as_deref_mut().map(access);
    if result.is_none() && world.is_none() {
        report::wrong_thread(machine);
    }
    result
}

/// A copy of a machine's settings.
pub(crate) fn settings_of(machine: InstanceId) -> MachineSettings {
    with_settings(machine, |settings| settings.clone()).unwrap_or_default()
}

/// Changes a setting, and then lets the runtime take that in, if there is one yet.
pub(super) fn edit<R>(
    machine: InstanceId,
    change: impl FnOnce(&mut MachineSettings) -> R,
    then: impl FnOnce(&std::rc::Rc<Runtime>),
) {
    // What was replaced is dropped only here, where its destructor finds nothing borrowed.
    let _replaced = with_settings(machine, change);
    let Some(world) = world() else { return };
    match world.machine(machine) {
        Some(runtime) => then(&runtime),
        None if world.is_editor => super::node(machine).iter().for_each(editor::tree_changed),
        None => {}
    }
}

/// Changes a setting that the chart depends on.
pub(crate) fn edit_chart(machine: InstanceId, change: impl FnOnce(&mut MachineSettings)) {
    edit(machine, change, |runtime| runtime.outdate());
}

pub(crate) fn agent_of(machine: InstanceId) -> Option<Gd<Node>> {
    if let Some(runtime) = world().and_then(|world| world.machine(machine)) {
        return runtime.agent();
    }
    match with_settings(machine, |settings| settings.agent)? {
        Some(agent) => super::node(agent),
        None => default_agent(&super::node(machine)?),
    }
}

pub(super) fn blackboard_of(machine: InstanceId) -> Option<Gd<StateBlackboard>> {
    match world() {
        Some(world) if !world.is_editor => world.machine(machine).or_else(|| Runtime::of(machine))?.board_object(),
        _ => with_settings(machine, |settings| settings.board_object().0),
    }
}

pub(crate) fn start(machine: InstanceId) {
    // Otherwise a run that is about to end would first be carried over to the new chart, and enter states there.
    if let Some(runtime) = world()
        .and_then(|world| world.machine(machine))
        .filter(|runtime| runtime.is_outdated() && runtime.has_launched())
    {
        runtime.stop_before_edits();
    }
    Runtime::of(machine).inspect(|runtime| runtime.start());
}

pub(crate) fn validate(machine: InstanceId) -> Vec<String> {
    let (Some(node), Some(settings)) = (super::node(machine), with_settings(machine, |settings| settings.clone()))
    else {
        return Vec::new();
    };
    let board = settings.blackboard.as_ref().and_then(|object| crate::board::Board::of(object.instance_id()));
    let scan = scan(&node, &settings);
    let findings = findings(
        &scan.compiled,
        &settings,
        agent_of(machine).as_ref(),
        board.map(|board| board.visible_keys()).unwrap_or_default(),
    );
    findings.iter().chain(&editor::lints(&scan)).map(|finding| scan.describe(&node, finding)).collect()
}

impl NodeClass for StateMachine {
    fn notified(this: NodeId, what: NodeNotification) {
        if super::is_editor() { super::notified_in_editor(this.id(), what) } else { notified(this.id(), what) }
    }

    fn shape_property(this: &Gd<Node>, property: &mut PropertyInfo) {
        // Otherwise a copy of the machine would be given the original's parent as its agent.
        if property.property_name == "agent" && !super::is_editor() && settings_of(this.instance_id()).agent.is_none() {
            property.usage = PropertyUsageFlags::EDITOR;
        }
        editor::shape_property(this, property);
    }

    fn freed(this: InstanceId) {
        SETTINGS.remove(this);
    }
}

fn notified(this: InstanceId, what: NodeNotification) {
    use NodeNotification as N;
    let existing = || world().and_then(|world| world.machine(this));
    match what {
        N::READY => drop(Runtime::of(this).inspect(|runtime| runtime.arrive())),
        N::POST_ENTER_TREE => {
            existing()
                .filter(|runtime| runtime.node().is_some_and(|node| node.is_node_ready()))
                .inspect(|runtime| runtime.arrive());
        }
        N::EXIT_TREE => drop(existing().inspect(|runtime| runtime.depart())),
        N::PAUSED | N::UNPAUSED | N::DISABLED | N::ENABLED => {
            drop(existing().inspect(|runtime| runtime.process_mode_changed()))
        }
        N::CHILD_ORDER_CHANGED => drop(existing().inspect(|runtime| runtime.children_changed())),
        N::PREDELETE => {
            existing()
                .filter(|runtime| runtime.node().is_some_and(|node| node.is_queued_for_deletion()))
                .inspect(|runtime| runtime.depart());
            world::forget(this);
        }
        _ => {}
    }
}
