//! What a Rust state can reach from inside a hook.

use std::any::TypeId;

use godot::prelude::*;
use state_machine_core::{EntryReason, Outcome, Request, StateId, Target, Travel};

use super::next::Destination;
use super::registry::StateType;
use super::{Agent, Hook, Message, Next, Port, Registered, StateName};
use crate::board::Blackboard;
use crate::engine::{StateMachine, cast};

/// A state's view of its agent and its machine, for the length of one hook.
///
/// Requests made through it wait until the hook is over.
pub struct Context<'a, A: Agent> {
    port: &'a dyn Port,
    state: StateId,
    kind: Option<&'static StateType>,
    agent: Option<Gd<A>>,
}

impl<'a, A: Agent> Context<'a, A> {
    #[inline]
    pub(super) fn new(port: &'a dyn Port, state: StateId, kind: Option<&'static StateType>) -> Self {
        Self { port, state, kind, agent: None }
    }

    /// Notes that the state being called has only the default for a hook.
    pub(super) fn lacks<S: 'static>(&self, hook: Hook) {
        // A state may hand its context to another type's hook, whose defaults say nothing about its own.
        if let Some(kind) = self.kind.filter(|kind| kind.id == TypeId::of::<S>()) {
            kind.forget_hook(hook);
            self.port.forget_rust_hook(self.state, hook);
        }
    }

    /// The agent. The borrow lasts as long as the result, and no two can overlap.
    ///
    /// # Panics
    /// If the hook itself has freed the agent.
    pub fn agent(&mut self) -> A::Guard<'_> {
        let agent = self.agent.take().unwrap_or_else(|| self.agent_node());
        A::guard(self.agent.insert(agent))
    }

    /// The agent as a pointer, to pass to the engine. It is not borrowed.
    ///
    /// # Panics
    /// If the hook itself has freed the agent.
    pub fn agent_node(&self) -> Gd<A> {
        let agent = self.port.agent_id().and_then(cast::node);
        agent.expect("the agent has been freed or replaced; free it last, or use queue_free()")
    }

    /// The machine, for all that [`MachineApi`](crate::MachineApi) offers.
    ///
    /// # Panics
    /// If the hook itself has freed the machine.
    pub fn machine(&self) -> Gd<StateMachine> {
        cast::node(self.port.machine_id()).expect("the machine has been freed; free it last, or use queue_free()")
    }

    /// The machine's blackboard.
    pub fn blackboard(&self) -> Blackboard {
        self.port.blackboard()
    }

    /// Seconds since this state was entered, on the machine's clock.
    pub fn time_in_state(&self) -> f64 {
        self.port.core().time_in(self.state).seconds()
    }

    /// What came with the event or request being processed, if that is a `T`.
    pub fn event_data<T: FromGodot>(&self) -> Option<T> {
        self.port.core().data().map(|data| data.value).unwrap_or_default().try_to_relaxed().ok()
    }

    /// The data that this state was entered with, if that is a `T`. It comes back with a pop, and is saved.
    pub fn entry_data<T: FromGodot>(&self) -> Option<T> {
        self.port.core().entry_data(self.state)?.value.try_to_relaxed().ok()
    }

    /// Whether this state was entered anew, by a pop or by a load.
    pub fn entry_reason(&self) -> EntryReason {
        self.port.core().entry_reason(self.state)
    }

    /// The name of the event being processed.
    pub fn processed_event(&self) -> Option<String> {
        self.port.core().full_event_name().map(String::from)
    }

    /// A number from 0 up to but not including 1, from the machine's generator, which is part of a save.
    pub fn random(&self) -> f64 {
        crate::expression::fraction(self.port.random())
    }

    /// The agent of the machine that sent the event being processed.
    pub fn event_sender(&self) -> Option<Gd<Node>> {
        cast::node(self.port.core().data()?.sender?)
    }

    /// How this state's latest visit ended. In `exit`, how this one did.
    pub fn last_result(&self) -> Outcome {
        self.port.core().outcome(self.state)
    }

    /// Whether another Rust state of this machine is active.
    pub fn is_in<S: Registered<A>>(&self) -> bool {
        self.port.is_in(self.state, StateName::Type(S::state_type()))
    }

    /// Whether the nearest state of this name is active.
    pub fn is_in_state(&self, name: &str) -> bool {
        self.port.is_in(self.state, StateName::Text(name))
    }

    /// Sends the machine an event.
    pub fn send_event(&self, event: impl Into<Message>) {
        self.port.submit(StateId::ROOT, Request::Send(event.into().0));
    }

    /// Sends the machine an event after `seconds`, unless this state has exited by then. The wait is part of a save.
    pub fn wait_in_state(&self, seconds: f64, event: impl Into<Message>) {
        self.port.send_later(self.state, seconds, event.into().0);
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
        if !matches!(next, Next::Stay) {
            self.submit(next);
        }
    }

    #[inline(never)]
    fn submit(&self, next: Next<A>) {
        let (port, state) = (self.port, self.state);
        match next {
            Next::Stay => {}
            Next::Go(route) => match route.destination {
                Destination::Type(kind) => port.go(state, route.how, StateName::Type(kind), route.data),
                Destination::Name(name) => port.go(state, route.how, StateName::Text(&name), route.data),
            },
            Next::Restart => port.submit(state, Request::Go(Travel::Restart, Target::Id(state), None)),
            Next::Pop => port.submit(state, Request::Pop),
            Next::Revert => port.submit(state, Request::Revert(Target::Id(port.core().chart()[state].parent))),
            Next::Done => port.submit(state, Request::Finish(true)),
            Next::Failed => port.submit(state, Request::Finish(false)),
        }
    }
}
