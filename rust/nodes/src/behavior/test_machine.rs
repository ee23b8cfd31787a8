//! Running a chart of Rust states in a plain unit test.

use std::marker::PhantomData;

use state_machine_core::{Request, StateId, Travel};

use super::test_host::{TestHost, span};
use super::{Agent, Blackboard, Blueprint, Message, Port, Registered, RustType, StateEvent, StateName};

/// Runs a [`Blueprint`] with no engine, for `cargo test`. It has the same interpreter as a `StateMachine` node.
///
/// States have their events, timers, blackboard and random numbers. They have no nodes or signals, and guards must be
/// closures, not expressions. Whatever the engine would log as an error is a panic, and so fails the test.
///
/// ```
/// # use godot::prelude::*;
/// # use godot_state_machine::prelude::*;
/// #[derive(Default)]
/// struct Open {
///     seconds: f64,
/// }
///
/// impl Behavior<Node> for Open {
///     fn physics_update(&mut self, _cx: &mut Context<Node>, delta: f64) -> Next<Node> {
///         self.seconds += delta;
///         if self.seconds < 2.0 { Next::Stay } else { Next::Revert }
///     }
/// }
///
/// register_states!(Node: Open);
///
/// let states = States::<Node>::new().plain("Shut").on::<Open>("push").state::<Open>().build();
/// let door = TestMachine::<Node>::new(&states).start();
/// door.send_event("push");
/// door.advance(1.5);
/// assert!(door.is_in::<Open>());
/// door.advance(0.5);
/// assert_eq!(door.take_entered(), ["Shut", "Open", "Shut"]);
/// ```
#[must_use]
pub struct TestMachine<A> {
    host: TestHost,
    agent: PhantomData<fn(A)>,
}

/// Setting up.
impl<A: Agent> TestMachine<A> {
    /// A machine that has not started.
    ///
    /// # Panics
    /// If the chart has a mistake that would keep a machine from starting.
    pub fn new(states: &Blueprint) -> Self {
        Self { host: TestHost::new(&states.0), agent: PhantomData }
    }

    /// Gives it an agent, which only a class with no `Base` field can be made without the engine.
    ///
    /// It needs the crate's feature `test-agents`. Turn that on in `[dev-dependencies]`.
    #[cfg(feature = "test-agents")]
    pub fn with_agent(mut self, agent: A) -> Self {
        self.host.agent = Some(Box::new(std::cell::RefCell::new(agent)));
        self
    }

    /// Seeds its random numbers and weighted choices, as `choice_seed` does. The default is 1.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.host.seed = seed;
        self
    }

    /// Runs each state's `setup`, and enters the initial states.
    pub fn start(self) -> Self {
        self.host.core.start(&mut &self.host);
        self
    }
}

/// Driving it. Each of these panics if it has not been started.
impl<A: Agent> TestMachine<A> {
    /// Offers one of the game's own events. True if it was handled.
    pub fn send(&self, event: impl StateEvent) -> bool {
        self.send_event(event)
    }

    /// Offers an event by name, with data if given as `("hit", 3)`.
    pub fn send_event(&self, event: impl Into<Message>) -> bool {
        self.started().request(StateId::ROOT, Request::Send(event.into().0))
    }

    /// Offers an event now, and again whenever it might be taken, until it is or `seconds` have passed.
    pub fn buffer_event(&self, seconds: f64, event: impl Into<Message>) -> bool {
        self.started().request(StateId::ROOT, Request::Buffer(event.into().0, span(seconds)))
    }

    /// Changes to the state of this type. False if refused.
    pub fn change_to<S: Registered<A>>(&self) -> bool {
        let target = self.host.find(StateId::ROOT, StateName::Type(S::state_type()));
        self.started().request(StateId::ROOT, Request::Go(Travel::Change, target.into(), None))
    }

    /// Changes to a state by name, with data if given as `("Hurt", 3)`. False if refused.
    pub fn change_state(&self, state: impl Into<Message>) -> bool {
        let Message(state) = state.into();
        let target = self.host.find(StateId::ROOT, StateName::Text(&state.name));
        self.started().request(StateId::ROOT, Request::Go(Travel::Change, target.into(), state.data))
    }

    /// One tick of this length: it fires the timers that come due, checks the guards, and calls `physics_update` once.
    pub fn advance(&self, seconds: f64) {
        assert!(self.host.core.advance(&mut self.started(), seconds), "a tick can't be {seconds} seconds long");
    }

    /// Plays this long at 60 frames a second, with a tick and then an `update` in each.
    pub fn play(&self, seconds: f64) {
        const FRAME: f64 = 1.0 / 60.0;
        for _ in 0..(span(seconds).seconds() / FRAME).round() as u64 {
            self.advance(FRAME);
            self.host.core.for_each_active(&mut &self.host, |host, state| {
                host.instance(state).inspect(|instance| instance.update(*host, state, FRAME));
            });
        }
    }

    /// Ends the animations of the active states, which finishes those that have `finish_with_animation`.
    pub fn finish_animations(&self) {
        let host = self.started();
        let playing: Vec<_> = host.animated.iter().copied().filter(|&state| host.core.is_active(state)).collect();
        playing.into_iter().for_each(|state| _ = host.request(state, Request::Finish(true)));
    }

    fn started(&self) -> &TestHost {
        assert!(self.host.is_set_up(), "this TestMachine has not started. Call `start` first.");
        &self.host
    }
}

/// Looking at it.
impl<A: Agent> TestMachine<A> {
    /// Whether a state of this type is active.
    pub fn is_in<S: Registered<A>>(&self) -> bool {
        self.host.is_in_type(StateId::ROOT, RustType::of::<S>())
    }

    /// Whether the state of this name is active.
    pub fn is_in_state(&self, name: &str) -> bool {
        self.host.is_in(StateId::ROOT, name)
    }

    /// Whether it has started, and no top-level final state has stopped it.
    pub fn is_running(&self) -> bool {
        self.host.core.is_running()
    }

    /// The active leaf: the first, when there are several.
    pub fn current_state(&self) -> String {
        self.active_leaves().into_iter().next().unwrap_or_default()
    }

    /// Every active leaf.
    pub fn active_leaves(&self) -> Vec<String> {
        self.host.core.leaves().map(|leaf| self.host.core.chart().label(leaf)).collect()
    }

    /// The states that have been entered since the last call, in order.
    pub fn take_entered(&self) -> Vec<String> {
        self.host.entered.take().into_iter().map(|state| self.host.core.chart().label(state)).collect()
    }

    /// Reads or changes the value of the state of this type: `machine.with_state(|jump: &mut Jump| jump.charge)`.
    pub fn with_state<S: Registered<A>, R>(&self, access: impl FnOnce(&mut S) -> R) -> R {
        let result = RustType::access(access, |rust, access| self.host.with_value(StateId::ROOT, rust, access));
        result.expect("a state of a type has a value of that type")
    }

    /// Its blackboard, which may be filled before the start.
    pub fn blackboard(&self) -> Blackboard {
        self.host.blackboard()
    }

    /// The agent that [`with_agent`](Self::with_agent) gave it. Let the borrow end before driving the machine.
    #[cfg(feature = "test-agents")]
    pub fn agent(&self) -> A::Guard<'_> {
        self.host.test_agent().and_then(A::test_guard).expect("this TestMachine has no agent; call `with_agent`")
    }
}
