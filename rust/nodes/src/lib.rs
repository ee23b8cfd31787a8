//! `StateMachine` and `State` nodes for Godot 4, with states written in GDScript or as plain Rust types.
//!
//! This is a library with no entry point: link it into your own GDExtension, and it registers the classes there.
//! Implement [`Behavior`] for a type, list it in [`register_states!`], and attach it through a State node's `rust_type`
//! or through [`States`]. [`MachineApi`] drives a machine from Rust.

#![warn(missing_docs)]

// The layers, in order. Each imports only those above it, which `tests/layers.rs` checks.
#[macro_use]
mod engine;

mod schedule;

mod animation;
mod expression;

mod board;

mod behavior;

mod chart;

mod save;

mod machine;

mod editor;

mod api;
mod classes;

pub use api::MachineApi;
#[doc(hidden)]
pub use behavior::registry as __registry;
pub use behavior::{
    Agent, Behavior, Blueprint, Context, Gate, HandlesInput, Lifetime, Message, Next, Registered, Route, States,
    Transition,
};
pub use board::{Blackboard, StateBlackboard};
pub use engine::{State, StateMachine, StateTransition};
pub use save::Save;
pub use state_machine_core::{EntryReason, Outcome};

/// All that a file of Rust states needs.
pub mod prelude {
    pub use crate::{
        Behavior, Blackboard, Blueprint, Context, Gate, HandlesInput, Lifetime, MachineApi, Message, Next, Outcome,
        Save, State, StateBlackboard, StateMachine, StateTransition, States, Transition, register_states,
    };
}
