//! What scripts can call on a `StateMachine`.

mod export;

use godot::global::Error;
use godot::prelude::*;
use state_machine_core::{Event, Request, StateId, Travel};

use crate::behavior::StateName::Interned;
use crate::behavior::{Payload, registry};
use crate::engine::scalar::{self, Scalar};
use crate::engine::{State, StateMachine, StateTransition, cast};
use crate::machine::{self, MachineHost, Machines, Runtime, enter, read, timer_row, trace_row};
use crate::save::no_document;

pub(super) fn register() {
    register_requests();
    register_queries();
    export::register();
    super::machine::register_properties();
}

#[inline]
fn change_state(this: InstanceId, arguments: &[&Variant]) -> Option<Variant> {
    let [state] = arguments else { return None };
    let state = Interned(scalar::name_in(state)?);
    Some(Scalar::bool(enter(this, |host| host.travel(StateId::ROOT, Travel::Change, state, None))).to_variant())
}

#[inline]
fn send_event(this: InstanceId, arguments: &[&Variant]) -> Option<Variant> {
    let [event] = arguments else { return None };
    let event = scalar::name_in(event)?;
    let send = |host: &mut MachineHost| host.send(Event { name: host.runtime.text_of(event), data: None });
    Some(Scalar::bool(enter(this, send)).to_variant())
}

fn register_requests() {
    methods! { StateMachine:
        fn start(this) {
            Runtime::start(this);
        }
        fn stop(this) {
            enter(this, |host| host.stop());
        }
        #[unconverted(change_state)]
        fn change_state(this, state: StringName, data: Variant = ()) -> bool {
            enter(this, |host| host.travel(StateId::ROOT, Travel::Change, Interned(&state), Payload::of(data)))
        }
        fn force_state_change(this, state: StringName, data: Variant = ()) -> bool {
            enter(this, |host| host.force(StateId::ROOT, Interned(&state), Payload::of(data)))
        }
        fn restart_state(this, state: StringName, data: Variant = ()) -> bool {
            enter(this, |host| host.travel(StateId::ROOT, Travel::Restart, Interned(&state), Payload::of(data)))
        }
        fn push_state(this, state: StringName, data: Variant = ()) -> bool {
            enter(this, |host| host.travel(StateId::ROOT, Travel::Push, Interned(&state), Payload::of(data)))
        }
        fn pop_state(this) -> bool {
            enter(this, |host| host.submit(StateId::ROOT, Request::Pop))
        }
        fn revert_state(this, within: StringName = StringName::default()) -> bool {
            enter(this, |host| host.revert(StateId::ROOT, (!within.is_empty()).then_some(Interned(&within))))
        }
        #[unconverted(send_event)]
        fn send_event(this, event: StringName, data: Variant = ()) -> bool {
            enter(this, |host| host.send(host.runtime.event(&event, data)))
        }
        fn send_event_after(this, seconds: f64, event: StringName, data: Variant = ()) -> i64 {
            enter(this, |host| host.send_after(seconds, host.runtime.event(&event, data)))
        }
        fn cancel_event(this, id: i64) -> bool {
            enter(this, |host| host.core().cancel(id as u64))
        }
        fn buffer_event(this, seconds: f64, event: StringName, data: Variant = ()) -> bool {
            enter(this, |host| host.buffer(seconds, host.runtime.event(&event, data)))
        }
        fn clear_buffered_events(this, event: StringName = StringName::default()) {
            enter(this, |host| host.core().clear_buffered((!event.is_empty()).then(|| host.runtime.text_of(&event)).as_deref()));
        }
        fn send_event_to(this, receiver: Option<Gd<Node>>, event: StringName, data: Variant = ()) -> bool {
            Runtime::of(this).is_some_and(|sender| sender.send_to(receiver, sender.event(&event, data)))
        }
        fn send_event_to_group(this, group: StringName, event: StringName, data: Variant = (), seconds: f64 = 0.0) -> i64 {
            Runtime::of(this).map_or(0, |sender| sender.send_to_group(&sender.text_of(&group), sender.event(&event, data), seconds))
        }
        fn add_transition(this, from: StringName, to: StringName, event: StringName = StringName::default(), guard: Callable = Callable::invalid()) -> Option<Gd<StateTransition>> {
            machine::add_transition(this, &from, &to, event, guard)
        }
        fn advance(this, delta: f64) {
            Runtime::advance(this, delta);
        }
        fn load_state(this, saved: AnyDictionary; else no_document, run_hooks: bool = false) -> Error {
            machine::load_state(this, &saved, run_hooks)
        }
    }
}

fn register_queries() {
    methods! { StateMachine on ():
        fn get_machines(_class) -> Array<Gd<StateMachine>> {
            Machines::all().iter().filter(|it| it.is_launched()).filter_map(|it| cast::node(it.id())).collect()
        }
        fn get_rust_types(_class) -> PackedStringArray {
            registry::names().iter().map(GString::from).collect()
        }
    }
    methods! { StateMachine:
        fn is_running(this) -> bool {
            read(this, |host| host.core().is_running())
        }
        fn is_in_state(this, state: StringName) -> bool {
            read(this, |host| host.is_in_state(StateId::ROOT, Interned(&state)))
        }
        fn can_change_state_to(this, state: StringName) -> bool {
            enter(this, |host| host.can_change_to(Interned(&state)))
        }
        fn get_pushed_states(this) -> Array<StringName> {
            read(this, |host| host.pushed_states()).into_iter().collect()
        }
        fn get_state(this, state: StringName) -> Option<Gd<State>> {
            machine::state_node(this, &state)
        }
        fn get_active_leaves(this) -> Array<StringName> {
            read(this, |host| host.active_leaves()).into_iter().collect()
        }
        fn save_state(this) -> VarDictionary {
            machine::save_state(this)
        }
        fn validate(this) -> PackedStringArray {
            machine::validate(this).iter().map(GString::from).collect()
        }
        fn get_trace(this) -> Array<VarDictionary> {
            read(this, |host| host.core().trace().iter().map(|entry| trace_row(host, entry)).collect())
        }
        fn get_pending_timers(this) -> Array<VarDictionary> {
            read(this, |host| host.core().timers().iter().map(|timer| timer_row(host, timer)).collect())
        }
        fn explain_event(this, event: StringName, data: Variant = ()) -> GString {
            GString::from(&enter(this, |host| host.explain(&host.runtime.event(&event, data)).text()))
        }
    }
}
