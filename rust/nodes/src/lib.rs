//! `StateMachine` and `State` nodes for Godot 4, with states written in GDScript or as plain Rust types.
//!
//! This is a library with no entry point: link it into your own GDExtension, and it registers the classes there.
//!
//! | To | Use |
//! |---|---|
//! | Write a state | [`Behavior`], [`Context`] and [`Next`], and list the type in [`register_states!`] |
//! | Put states in a machine | A State node's `rust_type`, or [`States`] |
//! | Drive a machine | [`MachineApi`], and from its agent's own methods, [`LendsToMachine`] |
//! | Give events and values types | [`StateEvent`](trait@StateEvent) and [`BlackboardKey`] |
//! | Let designers set a state's fields | [`Tunable`](trait@Tunable) |
//! | Test with no engine | [`TestMachine`] and [`Blueprint::validate`] |
//! | Load in an engine that has parts left out | [`entry_point!`] |
//!
//! The crate needs exactly `godot` 0.5.5, because it calls into that crate's hidden API, which any release may change.
//!
//! | Feature | Effect |
//! |---|---|
//! | `threads` (default) | Turns on `godot`'s `experimental-threads`. Without it, binds are quicker and `lazy-function-tables` can be used, but making or using these nodes on another thread aborts the game |
//! | `prefixed` | Names the classes `GsmStateMachine`, `GsmState` and so on |
//! | `test-agents` | For `[dev-dependencies]`: lets a [`TestMachine`] have an agent |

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

pub use api::{LendsToMachine, Lent, MachineApi};
#[doc(hidden)]
pub use behavior::registry as __registry;
pub use behavior::{
    Agent, Behavior, Blackboard, BlackboardKey, Blueprint, Context, Gate, HandlesInput, Lifetime, Message, Next,
    Registered, Route, StateEvent, States, TestMachine, Transition, Tunable,
};
pub use board::StateBlackboard;
#[doc(hidden)]
pub use engine::addon as __addon;
#[doc(hidden)]
pub use engine::entry as __entry;
pub use engine::signals::{MachineSignals, StateSignals, TransitionSignals};
pub use engine::{State, StateMachine, StateTransition};
pub use godot_state_machine_macros::{StateEvent, Tunable};
pub use save::Save;
pub use state_machine_core::{EntryReason, Outcome};

/// All that a file of Rust states needs, beside `godot::prelude`.
pub mod prelude {
    pub use crate::{
        Agent, Behavior, Blackboard, BlackboardKey, Blueprint, Context, EntryReason, Gate, HandlesInput,
        LendsToMachine, Lifetime, MachineApi, MachineSignals, Message, Next, Outcome, Registered, Save, State,
        StateBlackboard, StateEvent, StateMachine, StateSignals, StateTransition, States, TestMachine, Transition,
        TransitionSignals, Tunable, register_states,
    };
}
