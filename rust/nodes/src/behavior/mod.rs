//! What a state's code is: a script, a plain Rust type, both or neither.

mod agent;
mod context;
mod handler;
mod hook;
mod instance;
mod message;
mod next;
mod port;
pub mod registry;
mod scripts;
mod states;
mod traits;

pub use agent::Agent;
pub use context::Context;
pub(crate) use handler::{Handler, contain};
pub(crate) use hook::{Hook, Hooks};
pub use message::Message;
pub(crate) use message::Payload;
pub use next::{Next, Route};
pub(crate) use port::{Core, Move, Part, Port, StateName};
pub use registry::Registered;
pub(crate) use scripts::ScriptHooks;
pub use states::{Blueprint, States, Transition};
pub(crate) use states::{Plan, PlannedState, TransitionCode};
pub use traits::{Behavior, Gate, HandlesInput, Lifetime};
