//! What a machine can be asked to do.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::{StateId, Time};

/// Something that happened, with optional data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event<D = ()> {
    /// Words joined by dots, from general to particular: `hit.fire`.
    pub name: SmolStr,
    /// What came with it.
    pub data: Option<D>,
}

impl<D> Event<D> {
    /// An event that carries data.
    pub fn with(name: impl Into<SmolStr>, data: D) -> Self {
        Self { name: name.into(), data: Some(data) }
    }
}

impl<D> From<&str> for Event<D> {
    #[inline]
    fn from(name: &str) -> Self {
        Self { name: name.into(), data: None }
    }
}

/// The state that a request is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// Already resolved.
    Id(StateId),
    /// Resolved when the request runs, from the state that made it.
    Name(SmolStr),
}

impl From<StateId> for Target {
    #[inline]
    fn from(id: StateId) -> Self {
        Self::Id(id)
    }
}

impl From<&str> for Target {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

/// A way of going to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Travel {
    /// Exit only what must be exited. Does nothing if the state is active.
    Change,
    /// As `Change`, but an active state is exited and entered again.
    Restart,
    /// As `Change`, remembering what was left for [`Request::Pop`]. It is refused if the state is active.
    Push,
}

/// Something for a machine to do, at once if it is idle and otherwise in its turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request<D = ()> {
    /// Begin afresh, stopping first if need be.
    Start,
    /// Exit every state.
    Stop,
    /// Go to a state, with data.
    Go(Travel, Target, Option<D>),
    /// Go back to the states that the latest push left.
    Pop,
    /// Go back to the previous child of this state.
    Revert(Target),
    /// Report the outcome of the state that asks: true for success.
    Finish(bool),
    /// Offer an event.
    Send(Event<D>),
    /// Offer an event now, and again whenever it may fare better, until it is handled or this long has passed.
    Buffer(Event<D>, Time),
    /// Set a timer that is this long, with this id, once the machine has started.
    Schedule(Time, u64, Delivery<D>),
    /// As [`Travel::Change`], with no state's gates asked.
    Force(Target, Option<D>),
    /// Report that the state that asks has succeeded, as if it had reached a final child of this name.
    FinishAs(SmolStr),
}

/// An event on its way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delivery<D = ()> {
    /// What arrives.
    pub event: Event<D>,
    /// Someone else, for [`Host::deliver`](crate::Host::deliver) to find. `None` is the machine itself.
    pub to: Option<SmolStr>,
    /// What a chart's `cancel` action knows it by.
    pub label: Option<SmolStr>,
}

impl<D> From<Event<D>> for Delivery<D> {
    fn from(event: Event<D>) -> Self {
        Self { event, to: None, label: None }
    }
}
