//! What scripts can call on a `StateMachine`.

use std::rc::Rc;

use godot::global::Error;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use state_machine_core::{Request, StateId, Travel};

use super::machine::{agent_of, blackboard_of, edit, edit_chart, start, validate, with_settings};
use super::members::{alive, exported, hint, id_of, read_only, variable};
use super::{MachineSettings, State, StateBlackboard, StateMachine, StateTransition, routes};
use crate::board::Board;
use crate::report;
use crate::runtime::{Payload, Runtime, default_agent};
use crate::world::world;

#[inline]
fn with<R: Default>(machine: InstanceId, call: impl FnOnce(&Rc<Runtime>) -> R) -> R {
    Runtime::of(machine).map(|runtime| call(&runtime)).unwrap_or_default()
}

fn setting<R: Default>(machine: InstanceId, read: impl FnOnce(&mut MachineSettings) -> R) -> R {
    with_settings(machine, read).unwrap_or_default()
}

fn dictionary(
    machine: InstanceId,
    field: impl FnOnce(&mut MachineSettings) -> &mut Option<Box<AnyDictionary>>,
) -> AnyDictionary {
    let empty = || VarDictionary::new().upcast_any_dictionary();
    with_settings(machine, |settings| AnyDictionary::clone(field(settings).get_or_insert_with(|| Box::new(empty()))))
        .unwrap_or_else(empty)
}

pub(super) fn register() {
    register_requests();
    register_queries();
    register_accessors();
    exported::<StateMachine, Option<Gd<Node>>>("agent", None);
    exported::<StateMachine, Option<Gd<State>>>("initial_state", None);
    exported::<StateMachine, bool>("autostart", None);
    exported::<StateMachine, bool>("auto_advance", None);
    exported::<StateMachine, f64>("time_scale", hint(PropertyHint::RANGE, "0,4,0.01,or_greater"));
    exported::<StateMachine, VarDictionary>("initial_values", None);
    exported::<StateMachine, GString>("chart_file", hint(PropertyHint::FILE, "*.scxml,*.json"));
    exported::<StateMachine, VarDictionary>("renamed_states", None);
    variable::<StateMachine, Option<Gd<StateBlackboard>>>("blackboard", PropertyUsageFlags::NONE);
    // A MultiplayerSynchronizer's picker lists script variables, and the inspector does not.
    variable::<StateMachine, PackedByteArray>("sync_state", PropertyUsageFlags::SCRIPT_VARIABLE);
    read_only::<StateMachine, StringName>("current_state");
    read_only::<StateMachine, StringName>("previous_state");
    read_only::<StateMachine, Option<Gd<Node>>>("event_sender");
}

fn register_requests() {
    methods! { StateMachine:
        fn start(this) {
            start(this);
        }
        fn stop(this) {
            with(this, Runtime::stop);
        }
        fn change_state(this, state: StringName, data: Variant = ()) -> bool {
            with(this, |runtime| runtime.go(StateId::ROOT, Travel::Change, &state, Payload::of(data)))
        }
        fn restart_state(this, state: StringName, data: Variant = ()) -> bool {
            with(this, |runtime| runtime.go(StateId::ROOT, Travel::Restart, &state, Payload::of(data)))
        }
        fn push_state(this, state: StringName, data: Variant = ()) -> bool {
            with(this, |runtime| runtime.go(StateId::ROOT, Travel::Push, &state, Payload::of(data)))
        }
        fn pop_state(this) -> bool {
            with(this, |runtime| runtime.submit(StateId::ROOT, Request::Pop))
        }
        fn revert_state(this, within: StringName = StringName::default()) -> bool {
            with(this, |runtime| runtime.revert(StateId::ROOT, Some(&within).filter(|within| !within.is_empty())))
        }
        fn send_event(this, event: StringName, data: Variant = ()) -> bool {
            with(this, |runtime| runtime.send(runtime.event(&event, data)))
        }
        fn send_event_after(this, seconds: f64, event: StringName, data: Variant = ()) -> i64 {
            with(this, |runtime| runtime.send_after(seconds, runtime.event(&event, data)))
        }
        fn cancel_event(this, id: i64) -> bool {
            with(this, |runtime| runtime.cancel(id))
        }
        fn buffer_event(this, seconds: f64, event: StringName, data: Variant = ()) -> bool {
            with(this, |runtime| runtime.buffer(seconds, runtime.event(&event, data)))
        }
        fn send_event_to(this, receiver: Option<Gd<Node>>, event: StringName, data: Variant = ()) -> bool {
            with(this, |runtime| runtime.send_to(receiver, runtime.event(&event, data)))
        }
        fn send_event_to_group(this, group: StringName, event: StringName, data: Variant = (), seconds: f64 = 0.0) -> i64 {
            with(this, |runtime| runtime.send_to_group(&runtime.world.events.text(&group), runtime.event(&event, data), seconds))
        }
        fn add_transition(this, from: StringName, to: StringName, event: StringName = StringName::default(), guard: Callable = Callable::invalid()) -> Option<Gd<StateTransition>> {
            routes::add_transition(this, &from, &to, event, guard)
        }
        fn advance(this, delta: f64) {
            with(this, |runtime| runtime.advance(delta));
        }
        fn load_state(this, saved: AnyDictionary, run_hooks: bool = false) -> Error {
            Runtime::of(this).map_or(Error::ERR_UNAVAILABLE, |runtime| runtime.load_state(&saved, run_hooks))
        }
    }
}

fn register_queries() {
    methods! { StateMachine on ():
        fn get_machines(_class) -> Array<Gd<StateMachine>> {
            let Some(world) = world() else { return Array::new() };
            let mut ids: Vec<_> = world.machines.borrow().values().filter(|it| it.has_launched()).map(|it| it.id).collect();
            ids.sort_unstable();
            ids.into_iter().filter_map(crate::ffi::cast::node).collect()
        }
        fn get_rust_types(_class) -> PackedStringArray {
            crate::rust::registry::names().into_iter().map(GString::from).collect()
        }
    }
    methods! { StateMachine:
        fn is_running(this) -> bool {
            with(this, |runtime| runtime.parts().core.is_running())
        }
        fn is_in_state(this, state: StringName) -> bool {
            with(this, |runtime| runtime.is_in(StateId::ROOT, &state))
        }
        fn get_state(this, state: StringName) -> Option<Gd<State>> {
            match world() {
                Some(world) if !world.is_editor => with(this, |runtime| runtime.state_node(&state)),
                _ => with_settings(this, |_| ()).and_then(|()| crate::scan::find_state_node(&super::node(this)?, &state.to_string())),
            }
        }
        fn get_active_leaves(this) -> Array<StringName> {
            with(this, |runtime| runtime.active_leaves()).into_iter().collect()
        }
        fn get_current_state(this) -> StringName {
            with(this, |runtime| runtime.current_state())
        }
        fn get_previous_state(this) -> StringName {
            with(this, |runtime| runtime.previous_state())
        }
        fn get_event_sender(this) -> Option<Gd<Node>> {
            with(this, |runtime| runtime.event_sender())
        }
        fn save_state(this) -> VarDictionary {
            with(this, Runtime::save_state)
        }
        fn validate(this) -> PackedStringArray {
            validate(this).iter().map(GString::from).collect()
        }
        fn get_trace(this) -> Array<VarDictionary> {
            with(this, |runtime| runtime.trace())
        }
        fn get_pending_timers(this) -> Array<VarDictionary> {
            with(this, |runtime| runtime.pending_timers())
        }
        fn explain_event(this, event: StringName, data: Variant = ()) -> GString {
            GString::from(&with(this, |runtime| runtime.explain(&runtime.event(&event, data))))
        }
    }
}

fn register_accessors() {
    methods! { StateMachine:
        fn get_agent(this) -> Option<Gd<Node>> {
            // The editor would store the default in the scene.
            if world().is_some_and(|world| world.is_editor) { alive(setting(this, |settings| settings.agent)) } else { agent_of(this) }
        }
        fn set_agent(this, agent: Option<Gd<Node>>) {
            if let Some(runtime) = world().and_then(|world| world.machine(this)).filter(|runtime| runtime.parts().core.is_running()) {
                let misfits = runtime.misfits(agent.clone().or_else(|| default_agent(runtime.node()?)).as_ref());
                if !misfits.is_empty() {
                    return report::error(this, format!("the agent was not changed: {}", misfits.join("\n")));
                }
            }
            edit(this, |settings| settings.agent = id_of(agent), Runtime::agent_changed);
        }
        fn get_initial_state(this) -> Option<Gd<State>> {
            alive(setting(this, |settings| settings.initial_state))
        }
        fn set_initial_state(this, state: Option<Gd<State>>) {
            edit_chart(this, |settings| settings.initial_state = id_of(state));
        }
        fn get_autostart(this) -> bool {
            setting(this, |settings| settings.autostart)
        }
        fn set_autostart(this, enabled: bool) {
            edit(this, |settings| settings.autostart = enabled, |runtime| runtime.autostart_changed());
        }
        fn get_auto_advance(this) -> bool {
            setting(this, |settings| settings.auto_advance)
        }
        fn set_auto_advance(this, enabled: bool) {
            edit(this, |settings| settings.auto_advance = enabled, |runtime| runtime.retime());
        }
        fn get_time_scale(this) -> f64 {
            setting(this, |settings| settings.time_scale)
        }
        fn set_time_scale(this, scale: f64) {
            if !(scale >= 0.0 && scale.is_finite()) {
                return report::error(this, format!("time_scale can't be {scale}. Use a finite number, 0 or more."));
            }
            edit(this, |settings| settings.time_scale = scale, |runtime| runtime.retime());
        }
        fn get_initial_values(this) -> AnyDictionary {
            dictionary(this, |settings| &mut settings.initial_values)
        }
        fn set_initial_values(this, values: AnyDictionary) {
            edit(this, |settings| settings.initial_values.replace(Box::new(values)), |_| {});
        }
        fn get_renamed_states(this) -> AnyDictionary {
            dictionary(this, |settings| &mut settings.renamed_states)
        }
        fn set_renamed_states(this, names: AnyDictionary) {
            edit(this, |settings| settings.renamed_states.replace(Box::new(names)), |_| {});
        }
        fn get_chart_file(this) -> GString {
            setting(this, |settings| settings.chart_file.clone())
        }
        fn set_chart_file(this, path: GString) {
            edit_chart(this, |settings| settings.chart_file = path);
        }
        fn get_blackboard(this) -> Option<Gd<StateBlackboard>> {
            blackboard_of(this)
        }
        fn set_blackboard(this, blackboard: Option<Gd<StateBlackboard>>) {
            if setting(this, |settings| settings.blackboard == blackboard) {
                return;
            }
            blackboard.as_ref().filter(|_| world().is_some()).and_then(|object| Board::of(object.instance_id())).inspect(|board| board.share());
            let assign = |settings: &mut MachineSettings| {
                settings.is_board_assigned = blackboard.is_some();
                std::mem::replace(&mut settings.blackboard, blackboard)
            };
            edit(this, assign, Runtime::change_board);
        }
        fn get_sync_state(this) -> PackedByteArray {
            with(this, |runtime| runtime.sync_state())
        }
        fn set_sync_state(this, bytes: PackedByteArray) {
            with(this, |runtime| runtime.set_sync_state(bytes.as_slice()));
        }
    }
}
