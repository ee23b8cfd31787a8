//! The `StateMachine` node, and its properties.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};

use crate::board::StateBlackboard;
use crate::chart::{DictionarySetting, MachineSettings, Reference};
use crate::editor;
use crate::engine::members::{exported, hint, read_only, variable};
use crate::engine::node::NodeClass;
use crate::engine::node_table::NodeField;
use crate::engine::tree::NodeId;
use crate::engine::{State, StateMachine, is_editor};
use crate::machine::{self, Effect, enter, read, with_settings};

impl NodeClass for StateMachine {
    fn notified(this: NodeId, what: NodeNotification) {
        super::notify(this, what, machine::machine_notified);
    }

    fn shape_property(this: &Gd<Node>, property: &mut PropertyInfo) {
        // Otherwise a copy of the machine would be given the original's parent as its agent.
        let has_default_agent = || setting(this.instance_id(), |settings| settings.agent.node().is_none());
        if property.property_name == "agent" && !is_editor() && has_default_agent() {
            property.usage = PropertyUsageFlags::EDITOR;
        }
        editor::shape_property(this, property);
    }

    fn warnings(this: &Gd<Node>) -> PackedStringArray {
        editor::warnings(this)
    }

    fn freed(this: InstanceId) {
        machine::forget_settings(this);
    }
}

fn setting<R: Default>(machine: InstanceId, read: impl FnOnce(&mut MachineSettings) -> R) -> R {
    with_settings(machine, read).unwrap_or_default()
}

fn edit<R>(machine: InstanceId, effect: Effect, change: impl FnOnce(&mut MachineSettings) -> R) {
    machine::edit_machine(machine, effect, change);
    editor::setting_changed(machine);
}

/// The machine's own Dictionary, so that a script can change it in place.
fn dictionary(
    machine: InstanceId,
    field: impl FnOnce(&mut MachineSettings) -> &mut DictionarySetting,
) -> AnyDictionary {
    let empty = || VarDictionary::new().upcast_any_dictionary();
    with_settings(machine, |settings| field(settings).get_or_insert_with(|| Box::new(NodeField(empty()))).0.clone())
        .unwrap_or_else(empty)
}

pub(super) fn register_properties() {
    methods! { StateMachine:
        fn get_agent(this) -> Option<Gd<Node>> {
            // The editor would store the default in the scene.
            if is_editor() { setting(this, |settings| settings.agent).get() } else { machine::agent_of(this) }
        }
        fn set_agent(this, agent: Option<Gd<Node>>) {
            machine::set_agent(this, agent);
            editor::setting_changed(this);
        }
        fn get_initial_state(this) -> Option<Gd<State>> {
            setting(this, |settings| settings.initial_state).get()
        }
        fn set_initial_state(this, state: Option<Gd<State>>) {
            let state = Reference::new(this, state);
            edit(this, Effect::Entry, |settings| settings.initial_state = state);
        }
        fn get_state_animator(this) -> Option<Gd<Node>> {
            setting(this, |settings| settings.animator).get()
        }
        fn set_state_animator(this, animator: Option<Gd<Node>>) {
            if let Some(animator) = machine::checked_animator(this, animator) {
                edit(this, Effect::None, |settings| settings.animator = animator);
            }
        }
        fn get_choice_seed(this) -> i64 {
            setting(this, |settings| settings.choice_seed)
        }
        fn set_choice_seed(this, seed: i64) {
            edit(this, Effect::None, |settings| settings.choice_seed = seed);
        }
        fn get_follows_outer_machine(this) -> bool {
            setting(this, |settings| settings.follows_outer_machine)
        }
        fn set_follows_outer_machine(this, enabled: bool) {
            edit(this, Effect::Following, |settings| settings.follows_outer_machine = enabled);
        }
        fn get_processed_event(this) -> StringName {
            read(this, |host| host.processed_event())
        }
        fn get_autostart(this) -> bool {
            setting(this, |settings| settings.autostart)
        }
        fn set_autostart(this, enabled: bool) {
            edit(this, Effect::Autostart, |settings| settings.autostart = enabled);
        }
        fn get_auto_advance(this) -> bool {
            setting(this, |settings| settings.auto_advance)
        }
        fn set_auto_advance(this, enabled: bool) {
            edit(this, Effect::Rate, |settings| settings.auto_advance = enabled);
        }
        fn get_time_scale(this) -> f64 {
            setting(this, |settings| settings.time_scale)
        }
        fn set_time_scale(this, scale: f64) {
            machine::set_time_scale(this, scale);
        }
        fn get_guard_check_interval(this) -> f64 {
            setting(this, |settings| settings.guard_check_interval)
        }
        fn set_guard_check_interval(this, seconds: f64) {
            machine::set_guard_check_interval(this, seconds);
        }
        fn get_initial_values(this) -> AnyDictionary {
            dictionary(this, |settings| &mut settings.initial_values)
        }
        fn set_initial_values(this, values: AnyDictionary) {
            edit(this, Effect::None, |settings| settings.initial_values.replace(Box::new(NodeField(values))));
        }
        fn get_renamed_states(this) -> AnyDictionary {
            dictionary(this, |settings| &mut settings.renamed_states)
        }
        fn set_renamed_states(this, names: AnyDictionary) {
            edit(this, Effect::None, |settings| settings.renamed_states.replace(Box::new(NodeField(names))));
        }
        fn get_chart_file(this) -> GString {
            setting(this, |settings| settings.chart_file.clone())
        }
        fn set_chart_file(this, path: GString) {
            edit(this, Effect::Chart, |settings| settings.chart_file = path);
        }
        fn get_blackboard(this) -> Option<Gd<StateBlackboard>> {
            machine::blackboard_of(this)
        }
        fn set_blackboard(this, blackboard: Option<Gd<StateBlackboard>>) {
            machine::set_blackboard(this, blackboard);
        }
        fn get_sync_state(this) -> PackedByteArray {
            read(this, |host| host.sync_state())
        }
        fn set_sync_state(this, bytes: PackedByteArray) {
            enter(this, |host| host.set_sync_state(bytes.as_slice()));
        }
        fn get_current_state(this) -> StringName {
            read(this, |host| host.current_state())
        }
        fn get_previous_state(this) -> StringName {
            read(this, |host| host.previous_state())
        }
        fn get_event_sender(this) -> Option<Gd<Node>> {
            read(this, |host| host.event_sender())
        }
    }
    exported::<StateMachine, Option<Gd<Node>>>("agent", None);
    exported::<StateMachine, Option<Gd<State>>>("initial_state", None);
    exported::<StateMachine, Option<Gd<Node>>>("state_animator", super::animator_hint());
    exported::<StateMachine, bool>("autostart", None);
    exported::<StateMachine, bool>("auto_advance", None);
    exported::<StateMachine, f64>("time_scale", hint(PropertyHint::RANGE, "0,4,0.01,or_greater"));
    exported::<StateMachine, VarDictionary>("initial_values", None);
    exported::<StateMachine, GString>("chart_file", hint(PropertyHint::FILE, "*.scxml,*.json"));
    exported::<StateMachine, VarDictionary>("renamed_states", None);
    exported::<StateMachine, i64>("choice_seed", None);
    exported::<StateMachine, bool>("follows_outer_machine", None);
    exported::<StateMachine, f64>("guard_check_interval", hint(PropertyHint::RANGE, "0,1,0.001,or_greater,suffix:s"));
    read_only::<StateMachine, StringName>("processed_event", "get_processed_event");
    variable::<StateMachine, Option<Gd<StateBlackboard>>>("blackboard", PropertyUsageFlags::NONE);
    // A MultiplayerSynchronizer's picker lists script variables, and the inspector does not.
    variable::<StateMachine, PackedByteArray>("sync_state", PropertyUsageFlags::SCRIPT_VARIABLE);
    read_only::<StateMachine, StringName>("current_state", "get_current_state");
    read_only::<StateMachine, StringName>("previous_state", "get_previous_state");
    read_only::<StateMachine, Option<Gd<Node>>>("event_sender", "get_event_sender");
}
