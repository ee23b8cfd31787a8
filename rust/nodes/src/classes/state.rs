//! The `State` node.

use godot::classes::InputEvent;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};
use state_machine_core::{EntryReason, Kind, Outcome, Request, Travel};

use super::{edit_part, tuned_fields};
use crate::behavior::StateName::Interned;
use crate::behavior::{Part, Payload, registry, tuning};
use crate::board::StateBlackboard;
use crate::chart::{PartSettings, Reference, StateSettings};
use crate::editor;
use crate::engine::class::register_hook;
use crate::engine::members::{constant, exported, hint, read_only};
use crate::engine::node::NodeClass;
use crate::engine::object_result::ObjectResult;
use crate::engine::tree::NodeId;
use crate::engine::{State, StateMachine, cast, report};
use crate::machine::{self, Effect, Reaction, enter_as_state, read_state};

/// In the order of the `KIND_` constants.
const KINDS: [Kind; 5] = [Kind::Normal, Kind::Parallel, Kind::Final, Kind::ShallowHistory, Kind::DeepHistory];

fn edit(state: InstanceId, change: impl FnOnce(&mut StateSettings)) {
    edit_part(state, Effect::Chart, change);
}

/// Changes a setting that a step under way may be about to use.
fn edit_entry(state: InstanceId, change: impl FnOnce(&mut StateSettings)) {
    edit_part(state, Effect::Entry, change);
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

    /// It was entered by a change, a push or a transition.
    pub const STATE_ENTRY_NEW: i64 = 0;
    /// A pop has come back to it.
    pub const STATE_ENTRY_POPPED: i64 = 1;
    /// A load has made it active.
    pub const STATE_ENTRY_LOADED: i64 = 2;
}

impl NodeClass for State {
    fn notified(this: NodeId, what: NodeNotification) {
        super::notify(this, what, machine::state_notified);
    }

    fn shape_property(this: &Gd<Node>, property: &mut PropertyInfo) {
        editor::shape_property(this, property);
    }

    fn warnings(this: &Gd<Node>) -> PackedStringArray {
        editor::warnings(this)
    }

    fn freed(this: InstanceId) {
        StateSettings::table().remove(this);
        tuning::forget(this);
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
        ("STATE_ENTRY_NEW", State::STATE_ENTRY_NEW),
        ("STATE_ENTRY_POPPED", State::STATE_ENTRY_POPPED),
        ("STATE_ENTRY_LOADED", State::STATE_ENTRY_LOADED),
    ];
    for (name, value) in constants {
        constant::<State>(name, value);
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
            read_state(this, |host, state| Part::Script.is_entered(host.core(), state))
        }
        fn change_state(this, state: StringName, data: Variant = ()) -> bool {
            enter_as_state(this, |host, from| host.travel(from, Travel::Change, Interned(&state), Payload::of(data)))
        }
        fn push_state(this, state: StringName, data: Variant = ()) -> bool {
            enter_as_state(this, |host, from| host.travel(from, Travel::Push, Interned(&state), Payload::of(data)))
        }
        fn pop_state(this) -> bool {
            enter_as_state(this, |host, from| host.submit(from, Request::Pop))
        }
        fn revert_state(this, within: StringName = StringName::default()) -> bool {
            enter_as_state(this, |host, from| host.revert(from, (!within.is_empty()).then_some(Interned(&within))))
        }
        fn send_event(this, event: StringName, data: Variant = ()) -> bool {
            enter_as_state(this, |host, _| host.send(host.runtime.event(&event, data)))
        }
        fn finish_state(this, success: bool = true) {
            enter_as_state(this, |host, from| host.submit(from, Request::Finish(success)));
        }
        fn listen_in_state(this, source: Signal, event: StringName) {
            read_state(this, |host, state| host.listen("listen_in_state", state, source, Reaction::Send(host.runtime.text_of(&event))));
        }
        fn finish_state_on(this, source: Signal) {
            read_state(this, |host, state| host.listen("finish_state_on", state, source, Reaction::Finish));
        }
        fn wait_in_state(this, seconds: Variant) -> Signal {
            machine::wait_in_state(this, &seconds)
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
            StateSettings::of(this).initial_state.get()
        }
        fn set_initial_state(this, state: Option<Gd<State>>) {
            let state = Reference::new(this, state);
            edit_entry(this, |settings| settings.initial_state = state);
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
            tuned_fields::watching(this, || edit(this, |settings| settings.rust_type = name.into()));
        }
        fn get_state_animation(this) -> StringName {
            StateSettings::of(this).extras.map(|extras| extras.animation.as_str().into()).unwrap_or_default()
        }
        fn set_state_animation(this, name: StringName) {
            edit_entry(this, |settings| settings.extras.get_or_insert_default().animation = name.to_string());
        }
        fn get_state_animator(this) -> Option<Gd<Node>> {
            StateSettings::of(this).animator.get()
        }
        fn set_state_animator(this, animator: Option<Gd<Node>>) {
            if let Some(animator) = machine::checked_animator(this, animator) {
                edit_entry(this, |settings| settings.animator = animator);
            }
        }
        fn get_finish_with_animation(this) -> bool {
            StateSettings::of(this).extras.is_some_and(|extras| extras.finish_with_animation)
        }
        fn set_finish_with_animation(this, enabled: bool) {
            edit_entry(this, |settings| settings.extras.get_or_insert_default().finish_with_animation = enabled);
        }
        fn get_state_entry_data(this) -> Variant {
            read_state(this, |host, state| host.core().entry_data(state).map(|data| data.value).unwrap_or_default())
        }
        fn get_state_entry_reason(this) -> i64 {
            read_state(this, |host, state| match host.core().entry_reason(state) {
                EntryReason::New => State::STATE_ENTRY_NEW,
                EntryReason::Popped => State::STATE_ENTRY_POPPED,
                EntryReason::Loaded => State::STATE_ENTRY_LOADED,
            })
        }
        #[unconverted(|this, arguments| arguments.is_empty().then(|| machine::agent_of_state(this).into_variant()))]
        fn get_state_agent(this) -> ObjectResult<Node> {
            machine::agent_of_state(this)
        }
        fn get_state_machine(this) -> Option<Gd<StateMachine>> {
            cast::node(machine::machine_of_state(this)?)
        }
        #[unconverted(|this, arguments| arguments.is_empty().then(|| machine::blackboard_of_state(this).into_variant()))]
        fn get_state_blackboard(this) -> ObjectResult<StateBlackboard> {
            machine::blackboard_of_state(this)
        }
        fn get_time_in_state(this) -> f64 {
            read_state(this, |host, state| host.core().time_in(state).seconds())
        }
        fn get_event_data(this) -> Variant {
            read_state(this, |host, _| host.event_data())
        }
        fn get_last_result(this) -> i64 {
            match read_state(this, |host, state| host.core().outcome(state)) {
                Outcome::None => State::RESULT_NONE,
                Outcome::Success => State::RESULT_SUCCESS,
                Outcome::Failed => State::RESULT_FAILED,
                Outcome::Cancelled => State::RESULT_CANCELLED,
            }
        }
    }
    exported::<State, i64>(
        "state_kind",
        hint(PropertyHint::ENUM, "Normal,Parallel,Final,Shallow History,Deep History"),
    );
    exported::<State, Option<Gd<State>>>("initial_state", None);
    exported::<State, StringName>("state_animation", None);
    exported::<State, bool>("finish_with_animation", None);
    exported::<State, Option<Gd<Node>>>("state_animator", super::animator_hint());
    exported::<State, PackedStringArray>("deferred_events", None);
    exported::<State, GString>("rust_type", hint(PropertyHint::ENUM_SUGGESTION, &registry::names().join(",")));
    read_only::<State, Option<Gd<Node>>>("agent", "get_state_agent");
    read_only::<State, Option<Gd<StateMachine>>>("machine", "get_state_machine");
    read_only::<State, Option<Gd<StateBlackboard>>>("blackboard", "get_state_blackboard");
    read_only::<State, f64>("time_in_state", "get_time_in_state");
    read_only::<State, Variant>("event_data", "get_event_data");
    read_only::<State, Variant>("state_entry_data", "get_state_entry_data");
    read_only::<State, i64>("state_entry_reason", "get_state_entry_reason");
    read_only::<State, i64>("last_result", "get_last_result");
}
