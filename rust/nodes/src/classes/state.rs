//! The `State` node.

use std::rc::Rc;

use godot::classes::InputEvent;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};
use godot::register::private::constant::{ConstantKind, ExportConstant, IntegerConstant};
use state_machine_core::{Kind, Outcome, Request, StateId, Travel};

use super::machine::{agent_of, blackboard_of};
use super::members::{alive, exported, hint, id_of, read_only};
use super::{State, StateBlackboard, StateMachine, machine_above, part_changed};
use crate::ffi::class::register_hook;
use crate::ffi::node::{NodeClass, Shelf};
use crate::ffi::tree::NodeId;
use crate::runtime::{self, Payload, Runtime};
use crate::rust::registry;
use crate::world::{self, world};
use crate::{editor, report};

/// In the order of the `KIND_` constants.
const KINDS: [Kind; 5] = [Kind::Normal, Kind::Parallel, Kind::Final, Kind::ShallowHistory, Kind::DeepHistory];

#[derive(Clone, Default)]
pub(crate) struct StateSettings {
    pub(crate) kind: Kind,
    pub(crate) initial_state: Option<InstanceId>,
    pub(crate) deferred_events: Vec<String>,
    pub(crate) rust_type: String,
}

/// The settings of the states that have any but the defaults.
static SETTINGS: Shelf<StateSettings> = Shelf::new();

impl StateSettings {
    pub(crate) fn of(state: InstanceId) -> Self {
        SETTINGS.lock().get(&state).cloned().unwrap_or_default()
    }
}

fn edit(id: InstanceId, change: impl FnOnce(&mut StateSettings)) {
    if let Some(state) = super::node(id).filter(super::may_edit) {
        change(SETTINGS.lock().entry(id).or_default());
        part_changed(NodeId::of(&state));
    }
}

/// The machine of a state, which needs no runtime and so works on any thread.
#[inline]
fn machine_of(state: InstanceId) -> Option<InstanceId> {
    match running(state) {
        Some(runtime) => Some(runtime.id),
        None => machine_above(&super::node(state)?).map(|machine| machine.instance_id()),
    }
}

#[inline]
fn running(state: InstanceId) -> Option<Rc<Runtime>> {
    let (runtime, state) = world()?.membership(state)?;
    (state != StateId::ROOT && (!runtime.is_outdated() || runtime.parts().core.is_busy())).then_some(runtime)
}

#[inline]
fn query<R: Default>(state: InstanceId, call: impl FnOnce(&Rc<Runtime>, StateId) -> R) -> R {
    Runtime::of_state(state)
        .filter(|(_, state)| *state != StateId::ROOT)
        .map(|(runtime, state)| call(&runtime, state))
        .unwrap_or_default()
}

/// A request that is dropped, with no error, if the state has left its machine: an `await` may resume there.
#[inline]
fn request(state: InstanceId, call: impl FnOnce(&Rc<Runtime>, StateId) -> bool) -> bool {
    let found = Runtime::of_state(state);
    if found.is_none() && world().is_some_and(|world| !world.is_editor && !world.states.borrow().contains_key(&state)) {
        report::error(
            state,
            format!(
                "this state is outside a machine, so it can ask for nothing. Put it under a {}.",
                StateMachine::class_id()
            ),
        );
    }
    found.is_some_and(|(runtime, state)| state != StateId::ROOT && call(&runtime, state))
}

impl State {
    /// One child is active at a time, if it has any.
    pub const KIND_NORMAL: i64 = 0;
    /// Every child is active at once.
    pub const KIND_PARALLEL: i64 = 1;
    /// Entering it finishes its parent.
    pub const KIND_FINAL: i64 = 2;
    /// It stands for the child that its parent was last in.
    pub const KIND_SHALLOW_HISTORY: i64 = 3;
    /// It stands for the leaves that its parent was last in.
    pub const KIND_DEEP_HISTORY: i64 = 4;

    /// The state has not ended, or has never been active.
    pub const RESULT_NONE: i64 = 0;
    /// It reported success, or reached a final child.
    pub const RESULT_SUCCESS: i64 = 1;
    /// It reported failure.
    pub const RESULT_FAILED: i64 = 2;
    /// It was left before it reported either.
    pub const RESULT_CANCELLED: i64 = 3;
}

impl NodeClass for State {
    fn notified(this: NodeId, what: NodeNotification) {
        if super::is_editor() { super::notified_in_editor(this.id(), what) } else { notified(this, what) }
    }

    fn shape_property(this: &Gd<Node>, property: &mut PropertyInfo) {
        editor::shape_property(this, property);
    }

    fn freed(this: InstanceId) {
        SETTINGS.remove(this);
    }
}

fn notified(this: NodeId, what: NodeNotification) {
    use NodeNotification as N;
    let member = || world().and_then(|world| world.membership(this.id()));
    match what {
        N::PARENTED | N::PATH_RENAMED => part_changed(this),
        N::READY => super::check_parent(this, "state"),
        N::UNPARENTED => {
            member().inspect(|(runtime, state)| runtime.state_leaving(*state));
            part_changed(this);
        }
        N::CHILD_ORDER_CHANGED => drop(member().inspect(|(runtime, _)| runtime.children_changed())),
        N::PREDELETE => {
            member().inspect(|(runtime, state)| runtime.state_freed(this.id(), *state));
            world::forget(this.id());
        }
        _ => {}
    }
}

pub(super) fn register() {
    register_constants();
    register_hooks();
    register_methods();
    register_properties();
}

fn register_constants() {
    let constants = [
        ("KIND_NORMAL", State::KIND_NORMAL),
        ("KIND_PARALLEL", State::KIND_PARALLEL),
        ("KIND_FINAL", State::KIND_FINAL),
        ("KIND_SHALLOW_HISTORY", State::KIND_SHALLOW_HISTORY),
        ("KIND_DEEP_HISTORY", State::KIND_DEEP_HISTORY),
        ("RESULT_NONE", State::RESULT_NONE),
        ("RESULT_SUCCESS", State::RESULT_SUCCESS),
        ("RESULT_FAILED", State::RESULT_FAILED),
        ("RESULT_CANCELLED", State::RESULT_CANCELLED),
    ];
    for (name, value) in constants {
        ExportConstant::new(State::class_id(), ConstantKind::Integer(IntegerConstant::new(name, value))).register();
    }
}

fn register_hooks() {
    for name in ["_setup", "_enter", "_exit", "_resume"] {
        register_hook::<State, (), ()>(name, &[]);
    }
    for name in ["_update", "_physics_update"] {
        register_hook::<State, (f64,), ()>(name, &["delta"]);
    }
    for name in ["_can_enter", "_can_exit"] {
        register_hook::<State, (), bool>(name, &[]);
    }
    register_hook::<State, (Gd<InputEvent>,), ()>("_handle_input", &["event"]);
    register_hook::<State, (StringName, Variant), bool>("_handle_event", &["event", "data"]);
    register_hook::<State, (), Variant>("_save", &[]);
    register_hook::<State, (Variant,), ()>("_load", &["saved"]);
}

fn register_methods() {
    methods! { State:
        fn is_active(this) -> bool {
            query(this, |runtime, state| runtime.is_active(state))
        }
        fn change_state(this, state: StringName, data: Variant = ()) -> bool {
            request(this, |runtime, from| runtime.go(from, Travel::Change, &state, Payload::of(data)))
        }
        fn push_state(this, state: StringName, data: Variant = ()) -> bool {
            request(this, |runtime, from| runtime.go(from, Travel::Push, &state, Payload::of(data)))
        }
        fn pop_state(this) -> bool {
            request(this, |runtime, from| runtime.submit(from, Request::Pop))
        }
        fn revert_state(this, within: StringName = StringName::default()) -> bool {
            request(this, |runtime, from| runtime.revert(from, Some(&within).filter(|within| !within.is_empty())))
        }
        fn send_event(this, event: StringName, data: Variant = ()) -> bool {
            request(this, |runtime, _| runtime.send(runtime.event(&event, data)))
        }
        fn finish_state(this, success: bool = true) {
            request(this, |runtime, from| runtime.submit(from, Request::Finish(success)));
        }
        fn listen_in_state(this, source: Signal, event: StringName) {
            query(this, |runtime, state| runtime.listen(state, source, runtime.world.events.text(&event)));
        }
        fn wait_in_state(this, seconds: f64) -> Signal {
            runtime::wait(Runtime::of_state(this), seconds)
        }
    }
}

/// The accessors have names that a script is unlikely to want for its own methods.
fn register_properties() {
    methods! { State:
        fn get_state_kind(this) -> i64 {
            StateSettings::of(this).kind as i64
        }
        fn set_state_kind(this, kind: i64) {
            match usize::try_from(kind).ok().and_then(|index| KINDS.get(index)) {
                Some(&kind) => edit(this, |settings| settings.kind = kind),
                None => report::error(this, format!("state_kind can't be {kind}. Use one of the KIND_ constants.")),
            }
        }
        fn get_initial_state(this) -> Option<Gd<State>> {
            alive(StateSettings::of(this).initial_state)
        }
        fn set_initial_state(this, state: Option<Gd<State>>) {
            edit(this, |settings| settings.initial_state = id_of(state));
        }
        fn get_deferred_events(this) -> PackedStringArray {
            StateSettings::of(this).deferred_events.iter().map(GString::from).collect()
        }
        fn set_deferred_events(this, events: PackedStringArray) {
            edit(this, |settings| settings.deferred_events = events.as_slice().iter().map(String::from).collect());
        }
        fn get_rust_type(this) -> GString {
            GString::from(&StateSettings::of(this).rust_type)
        }
        fn set_rust_type(this, name: GString) {
            edit(this, |settings| settings.rust_type = name.into());
        }
        fn get_state_agent(this) -> Option<Gd<Node>> {
            running(this).map_or_else(|| agent_of(machine_of(this)?), |runtime| runtime.agent())
        }
        fn get_state_machine(this) -> Option<Gd<StateMachine>> {
            alive(machine_of(this))
        }
        fn get_state_blackboard(this) -> Option<Gd<StateBlackboard>> {
            running(this).map_or_else(|| blackboard_of(machine_of(this)?), |runtime| runtime.board_object())
        }
        fn get_time_in_state(this) -> f64 {
            query(this, |runtime, state| runtime.parts().core.time_in(state).seconds())
        }
        fn get_event_data(this) -> Variant {
            query(this, |runtime, _| runtime.event_data())
        }
        fn get_last_result(this) -> i64 {
            match query(this, |runtime, state| runtime.parts().core.outcome(state)) {
                Outcome::None => State::RESULT_NONE,
                Outcome::Success => State::RESULT_SUCCESS,
                Outcome::Failed => State::RESULT_FAILED,
                Outcome::Cancelled => State::RESULT_CANCELLED,
            }
        }
    }
    use godot::register::info::PropertyUsageFlags;
    use godot::register::private::register_var;
    exported::<State, i64>(
        "state_kind",
        hint(PropertyHint::ENUM, "Normal,Parallel,Final,Shallow History,Deep History"),
    );
    exported::<State, Option<Gd<State>>>("initial_state", None);
    exported::<State, PackedStringArray>("deferred_events", None);
    exported::<State, GString>("rust_type", hint(PropertyHint::ENUM_SUGGESTION, &registry::names().join(",")));
    let usage = Some(PropertyUsageFlags::NONE);
    register_var::<State, Option<Gd<Node>>>("agent", "get_state_agent", "", None, usage);
    register_var::<State, Option<Gd<StateMachine>>>("machine", "get_state_machine", "", None, usage);
    register_var::<State, Option<Gd<StateBlackboard>>>("blackboard", "get_state_blackboard", "", None, usage);
    read_only::<State, f64>("time_in_state");
    read_only::<State, Variant>("event_data");
    read_only::<State, i64>("last_result");
}
