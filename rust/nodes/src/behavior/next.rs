//! What a Rust state's hook answers.

use std::fmt;
use std::marker::PhantomData;

use godot::prelude::*;
use smol_str::SmolStr;
use state_machine_core::Travel;

use super::registry::StateType;
use super::{Agent, Data, Move, Registered};

/// What is to happen once a hook is over.
///
/// It can be compared and printed, so a function that decides it can be tested alone:
///
/// ```
/// # use godot::prelude::*;
/// # use godot_state_machine::prelude::*;
/// # #[derive(Default)]
/// # struct Flee;
/// # impl Behavior<Node> for Flee {}
/// # register_states!(Node: Flee);
/// fn decide(health: i32) -> Next<Node> {
///     if health < 3 { Next::to::<Flee>().with(health) } else { Next::Stay }
/// }
///
/// assert_eq!(decide(5), Next::Stay);
/// assert_eq!(decide(2), Next::to::<Flee>().with(2));
/// assert_eq!(format!("{:?}", decide(2)), "to::<Flee>().with(2)");
/// ```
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
    pub(super) data: Option<Data>,
    agent: PhantomData<fn(A)>,
}

pub(super) enum Destination {
    Type(&'static StateType),
    Name(SmolStr),
    /// An answer that names no state, and has been given data.
    Bare(Bare),
}

/// The answers that name no state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bare {
    Stay,
    Restart,
    Pop,
    Revert,
    Done,
    Failed,
}

impl<A: Agent> Next<A> {
    /// Changes to the state of this type. Where several have it, that is the nearest.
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

    /// Gives a change, a push or a [`Restart`](Self::Restart) data, which the states that it enters see as their event
    /// data. The other answers have no place for data, and report that.
    pub fn with(self, data: impl ToGodot) -> Self {
        Self::Go(Route { data: Data::of(&data), ..self.into_route() })
    }

    #[inline]
    fn go(how: Move, destination: Destination) -> Self {
        Self::Go(Route { how, destination, data: None, agent: PhantomData })
    }
}

impl<A> Next<A> {
    #[inline]
    fn parts(&self) -> Result<&Route<A>, Bare> {
        Err(match self {
            Self::Go(route) => return Ok(route),
            Self::Stay => Bare::Stay,
            Self::Restart => Bare::Restart,
            Self::Pop => Bare::Pop,
            Self::Revert => Bare::Revert,
            Self::Done => Bare::Done,
            Self::Failed => Bare::Failed,
        })
    }

    #[inline]
    pub(super) fn into_route(self) -> Route<A> {
        let bare = self.parts().err().unwrap_or(Bare::Stay);
        let Self::Go(route) = self else {
            let (how, destination) = (Move::Travel(Travel::Change), Destination::Bare(bare));
            return Route { how, destination, data: None, agent: PhantomData };
        };
        route
    }
}

impl<A> PartialEq for Next<A> {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl<A> PartialEq for Route<A> {
    fn eq(&self, other: &Self) -> bool {
        let is_same_place = match (&self.destination, &other.destination) {
            (Destination::Type(ours), Destination::Type(theirs)) => ours.rust.id == theirs.rust.id,
            (Destination::Name(ours), Destination::Name(theirs)) => ours == theirs,
            (Destination::Bare(ours), Destination::Bare(theirs)) => ours == theirs,
            _ => false,
        };
        is_same_place && self.how == other.how && self.data == other.data
    }
}

/// As it would be written after `Next::`.
impl<A> fmt::Debug for Next<A> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.parts() {
            Ok(route) => route.fmt(f),
            Err(bare) => bare.fmt(f),
        }
    }
}

impl<A> fmt::Debug for Route<A> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let method = match self.how {
            Move::Force => "force",
            Move::Travel(Travel::Push) => "push",
            Move::Travel(_) => "to",
        };
        match &self.destination {
            Destination::Type(kind) => write!(f, "{method}::<{}>()", kind.rust.short_name()),
            Destination::Name(name) => write!(f, "{method}_named({name:?})"),
            Destination::Bare(bare) => bare.fmt(f),
        }?;
        self.data.iter().try_for_each(|data| write!(f, ".with({data:?})"))
    }
}
