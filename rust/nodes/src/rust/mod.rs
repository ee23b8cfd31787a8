//! States as plain Rust types.

mod agent;
mod behavior;
mod context;
mod instance;
mod next;
pub mod registry;
mod states;

pub use agent::Agent;
pub use behavior::{Behavior, Gate, HandlesInput, Lifetime};
pub use context::Context;
pub(crate) use instance::{Instance, SharedStates, Stage};
pub use next::{Next, Route};
pub use registry::Registered;
pub use states::{Blueprint, States, Transition};
pub(crate) use states::{Plan, PlannedState, TransitionCode};
