//! What a Rust state can reach from inside a hook.

use std::any::{TypeId, type_name};

use godot::prelude::*;
use state_machine_core::{EntryReason, Outcome, StateId};

use super::next::{Bare, Destination};
use super::registry::StateType;
use super::{
    Agent, AnyCore, Ask, Blackboard, Data, Hook, Message, Next, Port, Registered, Route, RustType, StateEvent,
    StateName, event,
};
use crate::engine::{State, StateMachine, cast};

/// Asks the interpreter, whichever kind of data it has.
macro_rules! ask_core {
    ($cx:expr, |$core:ident| $question:expr) => {
        match $cx.port.any_core() {
            AnyCore::Engine($core) => $question,
            AnyCore::Test($core) => $question,
        }
    };
}

/// A state's view of its agent and its machine, for the length of one hook.
///
/// Requests made through it wait until the hook is over.
///
/// ```
/// # use godot::prelude::*;
/// # use godot_state_machine::prelude::*;
/// const HOME: BlackboardKey<Vector2> = BlackboardKey::new("home");
///
/// #[derive(Default)]
/// struct Rest;
///
/// impl Behavior<Node2D> for Rest {
///     fn enter(&mut self, cx: &mut Context<Node2D>) {
///         let (agent, board) = cx.agent_and_blackboard();
///         board.write(HOME, agent.get_position());
///         cx.wait_in_state(1.0 + cx.random(), "restless");
///     }
/// }
/// ```
pub struct Context<'a, A: Agent> {
    port: &'a dyn Port,
    state: StateId,
    kind: Option<&'static StateType>,
    agent: Option<Gd<A>>,
}

/// The agent, the machine and the state itself.
impl<'a, A: Agent> Context<'a, A> {
    #[inline]
    pub(super) fn new(port: &'a dyn Port, state: StateId, kind: Option<&'static StateType>) -> Self {
        Self { port, state, kind, agent: None }
    }

    /// Notes that the state being called has only the default for a hook.
    pub(super) fn lacks<S: 'static>(&self, hook: Hook) {
        // A state may hand its context to another type's hook, whose defaults say nothing about its own.
        if let Some(kind) = self.kind.filter(|kind| kind.rust.id == TypeId::of::<S>()) {
            kind.forget_hook(hook);
            self.port.forget_rust_hook(self.state, hook);
        }
    }

    /// The agent. The borrow lasts as long as the result, and no two can overlap.
    ///
    /// # Panics
    /// If the hook itself has freed the agent, or in a [`TestMachine`](crate::TestMachine) that was given none.
    pub fn agent(&mut self) -> A::Guard<'_> {
        let port = self.port;
        match self.agent.take().or_else(|| cast::node(port.agent_id()?)) {
            Some(agent) => A::guard(self.agent.insert(agent)),
            None => port.test_agent().and_then(A::test_guard).unwrap_or_else(|| missing(port, "agent")),
        }
    }

    /// The [`agent`](Self::agent), and the blackboard to use while that is borrowed.
    pub fn agent_and_blackboard(&mut self) -> (A::Guard<'_>, Blackboard) {
        let blackboard = self.blackboard();
        (self.agent(), blackboard)
    }

    /// The agent as a pointer, to pass to the engine. It is not borrowed.
    ///
    /// # Panics
    /// If the hook itself has freed the agent, or in a [`TestMachine`](crate::TestMachine).
    pub fn agent_node(&self) -> Gd<A> {
        self.port.agent_id().and_then(cast::node).unwrap_or_else(|| missing(self.port, "agent's node"))
    }

    /// The machine, for all that [`MachineApi`](crate::MachineApi) offers.
    ///
    /// # Panics
    /// If the hook itself has freed the machine, or in a [`TestMachine`](crate::TestMachine).
    pub fn machine(&self) -> Gd<StateMachine> {
        self.port.machine_node().and_then(cast::node).unwrap_or_else(|| missing(self.port, "machine's node"))
    }

    /// The machine's blackboard.
    pub fn blackboard(&self) -> Blackboard {
        self.port.blackboard()
    }

    /// This state's name. In a transition's closure, it is the source's, and empty for any state.
    pub fn name(&self) -> &'a str {
        ask_core!(self, |core| &core.chart()[self.state].name)
    }

    /// This state's node, if it has one.
    pub fn node(&self) -> Option<Gd<State>> {
        cast::node(self.port.node_of(self.state)?)
    }

    /// Seconds since this state was entered, on the machine's clock.
    pub fn time_in_state(&self) -> f64 {
        ask_core!(self, |core| core.time_in(self.state)).seconds()
    }

    /// The data that this state was entered with, if that is a `T`. It comes back with a pop, and is saved.
    pub fn entry_data<T: FromGodot>(&self) -> Option<T> {
        Data::read(Some(&match self.port.any_core() {
            AnyCore::Engine(core) => core.entry_data(self.state)?.into(),
            AnyCore::Test(core) => core.entry_data(self.state)?,
        }))
    }

    /// Whether this state was entered anew, by a pop or by a load.
    pub fn entry_reason(&self) -> EntryReason {
        ask_core!(self, |core| core.entry_reason(self.state))
    }

    /// How this state's latest visit ended. In `exit`, how this one did.
    pub fn last_result(&self) -> Outcome {
        ask_core!(self, |core| core.outcome(self.state))
    }

    /// A number from 0 up to but not including 1, from the machine's generator, which is part of a save.
    pub fn random(&self) -> f64 {
        crate::expression::fraction(self.port.random())
    }
}

/// The event being processed.
impl<A: Agent> Context<'_, A> {
    /// The event being processed, if it is one of `E`'s. It serves in `handle_event`, in `enter` and in closures.
    ///
    /// An event that has one of `E`'s names and data that does not fit, as a script might send, is reported.
    pub fn event<E: StateEvent>(&self) -> Option<E> {
        let name = ask_core!(self, |core| core.full_event_name())?;
        event::decode(&name, self.data().as_ref()).unwrap_or_else(|cause| {
            let (state, events) = (self.name(), type_name::<E>());
            self.port.report(format!("\"{state}\" can't read \"{name}\" as a {events}: {cause}. Send data that fits."));
            None
        })
    }

    /// What came with the event or request being processed, if that is a `T`, or becomes one with nothing lost.
    pub fn event_data<T: FromGodot>(&self) -> Option<T> {
        Data::read(self.data().as_ref())
    }

    /// The name of the event being processed.
    pub fn processed_event(&self) -> Option<String> {
        ask_core!(self, |core| core.full_event_name()).map(String::from)
    }

    /// The agent of the machine that sent the event being processed.
    pub fn event_sender(&self) -> Option<Gd<Node>> {
        let AnyCore::Engine(core) = self.port.any_core() else { return None };
        cast::node(core.data()?.sender?)
    }

    #[inline]
    fn data(&self) -> Option<Data> {
        match self.port.any_core() {
            AnyCore::Engine(core) => core.data().map(Data::from),
            AnyCore::Test(core) => core.data(),
        }
    }
}

/// Other states.
impl<A: Agent> Context<'_, A> {
    /// Whether the nearest state of this type is active.
    pub fn is_in<S: Registered<A>>(&self) -> bool {
        self.port.is_in_type(self.state, RustType::of::<S>())
    }

    /// Whether the nearest state of this name is active.
    pub fn is_in_state(&self, name: &str) -> bool {
        self.port.is_in(self.state, name)
    }

    /// Reads or changes the value of the nearest state of this type, such as a parent's:
    /// `cx.with_state(|combat: &mut Combat| combat.combo += 1)`.
    ///
    /// `None`, with an error, if the machine has no such state or this is that state's own hook.
    pub fn with_state<S: Registered<A>, R>(&self, access: impl FnOnce(&mut S) -> R) -> Option<R> {
        RustType::access(access, |rust, access| self.port.with_value(self.state, rust, access))
    }
}

/// Requests.
impl<A: Agent> Context<'_, A> {
    /// Sends the machine one of the game's own events.
    pub fn send(&self, event: impl StateEvent) {
        self.send_event(event);
    }

    /// Sends the machine an event by name, with data if given as `("hit", 3)`.
    pub fn send_event(&self, event: impl Into<Message>) {
        self.port.post_event(event.into());
    }

    /// Sends the machine an event after `seconds`, unless this state has exited by then. The wait is part of a save.
    pub fn wait_in_state(&self, seconds: f64, event: impl Into<Message>) {
        self.port.send_later(self.state, seconds, event.into());
    }

    /// Turns a signal into an event until this state exits. The signal's argument is the event's data.
    pub fn listen_in_state(&self, signal: Signal, event: &str) {
        self.port.listen(self.state, signal, event.into());
    }

    /// Reports success when a signal is emitted, unless this state has exited by then.
    pub fn finish_state_on(&self, signal: Signal) {
        self.port.finish_on(self.state, signal);
    }

    /// Asks for a change from a hook that returns nothing, such as `enter`.
    #[inline]
    pub fn request(&self, next: Next<A>) {
        match next {
            // It owns nothing, and its drop would be a call in each tick.
            Next::Stay => std::mem::forget(next),
            _ => self.submit(next),
        }
    }

    #[inline(never)]
    fn submit(&self, next: Next<A>) {
        let Route { how, destination, data, .. } = next.into_route();
        let name = match &destination {
            Destination::Type(kind) => StateName::Type(kind),
            Destination::Name(name) => StateName::Text(name),
            &Destination::Bare(bare) => return self.submit_bare(bare, data),
        };
        if let Some(kind) = self.kind.filter(|kind| cfg!(debug_assertions) && !kind.may_lead_to(name)) {
            let (from, to) = (kind.rust.short_name(), name.text());
            let cause = format!("the Rust state {from} went to {to}, which it does not declare");
            self.port.report_type_once(format!("{cause}. Add that to `{from} => […]` in register_states!."));
        }
        self.port.go(self.state, how, name, data);
    }

    fn submit_bare(&self, bare: Bare, data: Option<Data>) {
        if data.is_some() && bare != Bare::Restart {
            let cause = format!(
                "\"{}\" gave Next::{bare:?} data, which only a change, a push or a restart carries",
                self.name()
            );
            self.port.report_type_once(format!("{cause}. Put it on the blackboard instead."));
        }
        let ask = match bare {
            Bare::Stay => return,
            Bare::Restart => Ask::Restart(data),
            Bare::Pop => Ask::Pop,
            Bare::Revert => Ask::Revert,
            Bare::Done => Ask::Finish(true),
            Bare::Failed => Ask::Finish(false),
        };
        self.port.ask(self.state, ask);
    }
}

#[cold]
fn missing(port: &dyn Port, what: &str) -> ! {
    match (port.any_core(), what) {
        (AnyCore::Engine(_), _) => panic!("the {what} has been freed or replaced; free it last, or use queue_free()"),
        (AnyCore::Test(_), "agent") => {
            panic!("this TestMachine has no agent; give it one with `with_agent`, from the feature `test-agents`")
        }
        (AnyCore::Test(_), _) => {
            panic!("a TestMachine has no nodes, so a state that needs the {what} needs the engine")
        }
    }
}
