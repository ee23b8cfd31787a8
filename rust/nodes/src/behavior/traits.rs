//! The traits that a Rust state implements.

use godot::classes::InputEvent;
use godot::prelude::*;

use super::{Agent, Context, Hook, Next};

/// How long a Rust state's value lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lifetime {
    /// Each machine has one, which keeps its fields from one visit to the next.
    PerMachine,
    /// It is made afresh on each entry. One that has a `setup` must be `Clone`, and starts as a copy of what that left.
    PerEntry,
    /// All machines use the same one. It is in no machine's save.
    Shared,
}

/// A state of agents of type `A`. Every hook is optional.
///
/// List the type in [`register_states!`](crate::register_states). If it derives serde's traits, its fields are saved.
/// A panic in a hook is reported, and the machine carries on.
///
/// ```
/// use godot::prelude::*;
/// use godot_state_machine::prelude::*;
///
/// #[derive(Default)]
/// struct Blink;
///
/// impl Behavior<Node2D> for Blink {
///     fn enter(&mut self, cx: &mut Context<Node2D>) {
///         cx.agent().hide();
///     }
///
///     fn physics_update(&mut self, cx: &mut Context<Node2D>, _delta: f64) -> Next<Node2D> {
///         if cx.time_in_state() < 0.2 { Next::Stay } else { Next::Revert }
///     }
///
///     fn exit(&mut self, cx: &mut Context<Node2D>) {
///         cx.agent().show();
///     }
/// }
///
/// register_states!(Node2D: Blink);
/// ```
#[expect(unused_variables, reason = "the names document the defaults")]
pub trait Behavior<A: Agent>: Default + 'static {
    /// How long its value lives.
    const LIFETIME: Lifetime = Lifetime::PerMachine;

    /// Runs once for each machine, before any state is entered.
    fn setup(&mut self, cx: &mut Context<A>) {
        cx.lacks::<Self>(Hook::Setup);
    }

    /// The state has become active.
    fn enter(&mut self, cx: &mut Context<A>) {}

    /// The state is about to stop being active.
    fn exit(&mut self, cx: &mut Context<A>) {}

    /// Runs on each drawn frame while the state is active.
    fn update(&mut self, cx: &mut Context<A>, delta: f64) -> Next<A> {
        cx.lacks::<Self>(Hook::Update);
        Next::Stay
    }

    /// Runs on each physics tick while the state is active.
    fn physics_update(&mut self, cx: &mut Context<A>, delta: f64) -> Next<A> {
        cx.lacks::<Self>(Hook::PhysicsUpdate);
        Next::Stay
    }

    /// Is asked about an event before this state's transitions. `None` passes it on, and anything else consumes it.
    ///
    /// `event` is its name. [`cx.event()`](Context::event) gives it as one of the game's own types, to `match` on.
    fn handle_event(&mut self, cx: &mut Context<A>, event: &str) -> Option<Next<A>> {
        cx.lacks::<Self>(Hook::HandleEvent);
        None
    }

    /// Takes the fields of a save. Override it to keep fields that serde skips. Tuned fields are kept already.
    fn restore(&mut self, saved: Self) {
        *self = saved;
    }

    /// The state is active after a silent load, which has ended its [`listen_in_state`](Context::listen_in_state)s.
    fn resume(&mut self, cx: &mut Context<A>) {}
}

/// For a state that reads unhandled input. It is a trait of its own so that other machines need no node to hear input.
pub trait HandlesInput<A: Agent>: Behavior<A> {
    /// Runs for each unhandled input event while the state is active, leaves first.
    fn handle_input(&mut self, cx: &mut Context<A>, event: &Gd<InputEvent>) -> Next<A>;
}

/// For a state that can refuse to be entered or exited. It is a trait of its own so that other machines ask nobody.
#[expect(unused_variables, reason = "the names document the defaults")]
pub trait Gate<A: Agent>: Behavior<A> {
    /// False acts as a failed guard.
    fn can_enter(&self, cx: &mut Context<A>) -> bool {
        true
    }

    /// False acts as a failed guard.
    fn can_exit(&self, cx: &mut Context<A>) -> bool {
        true
    }
}
