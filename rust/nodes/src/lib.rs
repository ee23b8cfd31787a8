//! `StateMachine` and `State` nodes for Godot 4, with states written in GDScript or as plain Rust types.
//!
//! This is a library with no entry point: link it into your own GDExtension, and it registers the classes there.
//! Implement [`Behavior`] for a type, list it in [`register_states!`], and attach it through a State node's `rust_type`
//! or through [`States`]. [`MachineApi`] drives a machine from Rust.

#![warn(missing_docs)]

mod api;
mod board;
mod chart_file;
mod classes;
mod editor;
mod expression;
mod ffi;
mod name;
mod relay;
mod report;
mod runtime;
mod rust;
mod save;
mod scan;
mod scheduler;
mod world;

pub use api::{Blackboard, MachineApi, Message};
pub use classes::{State, StateBlackboard, StateMachine, StateTransition};
#[doc(hidden)]
pub use rust::registry as __registry;
pub use rust::{
    Agent, Behavior, Blueprint, Context, Gate, HandlesInput, Lifetime, Next, Registered, Route, States, Transition,
};
pub use save::Save;
pub use state_machine_core::Outcome;

/// All that a file of Rust states needs.
pub mod prelude {
    pub use crate::{
        Behavior, Blackboard, Blueprint, Context, Gate, HandlesInput, Lifetime, MachineApi, Message, Next, Outcome,
        Save, State, StateBlackboard, StateMachine, StateTransition, States, Transition, register_states,
    };
}
