//! The nodes' properties, with the `get_` and `set_` methods that gdext gives the engine's own classes.

use godot::meta::AsArg;
use godot::prelude::*;

use crate::board::StateBlackboard;
use crate::engine::members::argument;
use crate::engine::{State, StateMachine, StateTransition};

macro_rules! properties {
    ($class:ty: $($name:ident: $type:ty = $get:ident $(, $set:ident($argument:ty) $(.$adapt:ident())*)?;)*) => {
        impl $class {$(
            #[doc = concat!("Reads the property `", stringify!($name), "`.")]
            pub fn $get(&self) -> $type {
                self.get(stringify!($name)).to()
            }

            $(
                #[doc = concat!("Sets the property `", stringify!($name), "`.")]
                pub fn $set(&mut self, value: $argument) {
                    self.set(stringify!($name), &argument::<$type>(value$(.$adapt())*));
                }
            )?
        )*}
    };
}

properties! { StateMachine:
    agent: Option<Gd<Node>> = get_agent, set_agent(impl AsArg<Option<Gd<Node>>>);
    initial_state: Option<Gd<State>> = get_initial_state, set_initial_state(impl AsArg<Option<Gd<State>>>);
    state_animator: Option<Gd<Node>> = get_state_animator, set_state_animator(impl AsArg<Option<Gd<Node>>>);
    autostart: bool = get_autostart, set_autostart(bool);
    auto_advance: bool = get_auto_advance, set_auto_advance(bool);
    time_scale: f64 = get_time_scale, set_time_scale(f64);
    initial_values: AnyDictionary = get_initial_values, set_initial_values(&VarDictionary).clone().upcast_any_dictionary();
    chart_file: GString = get_chart_file, set_chart_file(impl AsArg<GString>);
    renamed_states: AnyDictionary = get_renamed_states, set_renamed_states(&VarDictionary).clone().upcast_any_dictionary();
    choice_seed: i64 = get_choice_seed, set_choice_seed(i64);
    follows_outer_machine: bool = get_follows_outer_machine, set_follows_outer_machine(bool);
    blackboard: Option<Gd<StateBlackboard>> = get_blackboard, set_blackboard(impl AsArg<Option<Gd<StateBlackboard>>>);
    sync_state: PackedByteArray = get_sync_state, set_sync_state(&PackedByteArray);
    event_sender: Option<Gd<Node>> = get_event_sender;
}

properties! { State:
    state_kind: i64 = get_state_kind, set_state_kind(i64);
    initial_state: Option<Gd<State>> = get_initial_state, set_initial_state(impl AsArg<Option<Gd<State>>>);
    state_animation: StringName = get_state_animation, set_state_animation(impl AsArg<StringName>);
    finish_with_animation: bool = get_finish_with_animation, set_finish_with_animation(bool);
    state_animator: Option<Gd<Node>> = get_state_animator, set_state_animator(impl AsArg<Option<Gd<Node>>>);
    deferred_events: PackedStringArray = get_deferred_events, set_deferred_events(&PackedStringArray);
    rust_type: GString = get_rust_type, set_rust_type(impl AsArg<GString>);
    agent: Option<Gd<Node>> = get_agent;
    machine: Option<Gd<StateMachine>> = get_machine;
    time_in_state: f64 = get_time_in_state;
    state_entry_data: Variant = get_state_entry_data;
    state_entry_reason: i64 = get_state_entry_reason;
    last_result: i64 = get_last_result;
}

properties! { StateTransition:
    target: Option<Gd<State>> = get_target, set_target(impl AsArg<Option<Gd<State>>>);
    event: StringName = get_event, set_event(impl AsArg<StringName>);
    guard: GString = get_guard, set_guard(impl AsArg<GString>);
    guard_callable: Callable = get_guard_callable, set_guard_callable(&Callable);
    delay: f64 = get_delay, set_delay(f64);
    reenter: bool = get_reenter, set_reenter(bool);
    enabled: bool = get_enabled, set_enabled(bool);
    priority: f64 = get_priority, set_priority(f64);
    force: bool = get_force, set_force(bool);
    cooldown: f64 = get_cooldown, set_cooldown(f64);
    weight: f64 = get_weight, set_weight(f64);
    delay_expression: GString = get_delay_expression, set_delay_expression(impl AsArg<GString>);
    cooldown_expression: GString = get_cooldown_expression, set_cooldown_expression(impl AsArg<GString>);
    priority_expression: GString = get_priority_expression, set_priority_expression(impl AsArg<GString>);
    weight_expression: GString = get_weight_expression, set_weight_expression(impl AsArg<GString>);
}
