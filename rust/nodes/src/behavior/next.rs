//! What a Rust state's hook answers.

use std::marker::PhantomData;

use godot::prelude::*;
use smol_str::SmolStr;
use state_machine_core::Travel;

use super::registry::StateType;
use super::{Agent, Move, Payload, Registered};

/// What is to happen once a hook is over.
#[must_use = "return it from the hook, or pass it to `Context::request`"]
#[non_exhaustive]
pub enum Next<A> {
    /// Nothing.
    Stay,
    /// Go to another state. [`Next::to`] and its like make this.
    Go(Route<A>),
    /// Exit this state and enter it again.
    Restart,
    /// Go back to the states that a push interrupted.
    Pop,
    /// Go back to the sibling that was active before this state.
    Revert,
    /// Report success, and let the chart's `done` transitions decide.
    Done,
    /// Report failure, and let the chart's `failed` transitions decide.
    Failed,
}

/// Where [`Next::Go`] leads, and with what data.
pub struct Route<A> {
    pub(super) how: Move,
    pub(super) destination: Destination,
    pub(super) data: Option<Payload>,
    agent: PhantomData<fn(A)>,
}

pub(super) enum Destination {
    Type(&'static StateType),
    Name(SmolStr),
}

impl<A: Agent> Next<A> {
    /// Changes to a Rust state of the same agent.
    #[inline]
    pub fn to<S: Registered<A>>() -> Self {
        Self::go(Move::Travel(Travel::Change), Destination::Type(S::state_type()))
    }

    /// Changes to the nearest state of this name, such as a scripted one.
    pub fn to_named(name: &str) -> Self {
        Self::go(Move::Travel(Travel::Change), Destination::Name(name.into()))
    }

    /// As [`to`](Self::to), and no state can veto it.
    pub fn force<S: Registered<A>>() -> Self {
        Self::go(Move::Force, Destination::Type(S::state_type()))
    }

    /// As [`to_named`](Self::to_named), and no state can veto it.
    pub fn force_named(name: &str) -> Self {
        Self::go(Move::Force, Destination::Name(name.into()))
    }

    /// Interrupts with a Rust state, until [`Next::Pop`].
    pub fn push<S: Registered<A>>() -> Self {
        Self::go(Move::Travel(Travel::Push), Destination::Type(S::state_type()))
    }

    /// Interrupts with the nearest state of this name.
    pub fn push_named(name: &str) -> Self {
        Self::go(Move::Travel(Travel::Push), Destination::Name(name.into()))
    }

    /// Gives a change or a push data, which the states that it enters see as their event data.
    pub fn with(mut self, data: impl ToGodot) -> Self {
        if let Self::Go(route) = &mut self {
            route.data = Payload::of(data.to_variant());
        }
        self
    }

    #[inline]
    fn go(how: Move, destination: Destination) -> Self {
        Self::Go(Route { how, destination, data: None, agent: PhantomData })
    }
}
