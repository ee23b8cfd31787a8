//! Driving a machine from Rust. Nothing here binds the machine, so all of it is safe from inside hooks and signals.

use std::rc::Rc;

use godot::global::Error;
use godot::obj::WithBaseField;
use godot::prelude::*;
use state_machine_core::{Event, Request, StateId, Travel};

use crate::board::Board;
use crate::classes::{State, StateBlackboard, StateMachine, edit_chart};
use crate::runtime::{Payload, Runtime};
use crate::rust::{Agent, Blueprint, Registered};
use crate::save::Save;

/// An event, with or without data: `"hit"` or `("hit", 3)`.
pub struct Message(pub(crate) Event<Payload>);

impl From<&str> for Message {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl From<&StringName> for Message {
    fn from(name: &StringName) -> Self {
        name.to_string().as_str().into()
    }
}

impl<T: ToGodot> From<(&str, T)> for Message {
    fn from((name, data): (&str, T)) -> Self {
        Self(Event { name: name.into(), data: Payload::of(data.to_variant()) })
    }
}

/// A blackboard, with typed values. The [`StateBlackboard`] behind it is what scripts see and what machines share.
#[derive(Clone)]
pub struct Blackboard(Option<(Gd<StateBlackboard>, Rc<Board>)>);

impl From<Gd<StateBlackboard>> for Blackboard {
    fn from(object: Gd<StateBlackboard>) -> Self {
        Self(Board::of(object.instance_id()).map(|board| (object, board)))
    }
}

fn key(text: &str) -> StringName {
    crate::world::world().map_or_else(|| text.into(), |world| world.events.name(text))
}

impl Blackboard {
    pub(crate) fn of(runtime: &Runtime) -> Self {
        Self(runtime.board_object().zip(runtime.board()))
    }

    fn board(&self) -> Option<&Rc<Board>> {
        self.0.as_ref().map(|(_, board)| board)
    }

    /// The value, here or in a parent, if there is one and it is a `T`.
    pub fn get<T: FromGodot>(&self, name: &str) -> Option<T> {
        self.board()?.get(&key(name))?.try_to_relaxed().ok()
    }

    /// Sets a value.
    pub fn set(&self, name: &str, value: impl ToGodot) {
        self.set_for(name, value, 0.0);
    }

    /// Sets a value that expires after `seconds`.
    pub fn set_for(&self, name: &str, value: impl ToGodot, seconds: f64) {
        self.board().inspect(|board| board.set(&key(name), &value.to_variant(), seconds));
    }

    /// Whether there is a value, here or in a parent.
    pub fn has(&self, name: &str) -> bool {
        self.board().is_some_and(|board| board.has(&key(name)))
    }

    /// Erases this board's own value. False if it had none.
    pub fn erase(&self, name: &str) -> bool {
        self.board().is_some_and(|board| board.erase(&key(name)))
    }

    /// The object, to assign to other machines or to connect to.
    pub fn object(&self) -> Option<Gd<StateBlackboard>> {
        self.0.as_ref().map(|(object, _)| object.clone())
    }
}

mod sealed {
    pub trait Sealed {
        fn id(&self) -> godot::obj::InstanceId;
    }
}

impl sealed::Sealed for Gd<StateMachine> {
    fn id(&self) -> InstanceId {
        self.instance_id_unchecked()
    }
}

impl MachineApi for Gd<StateMachine> {}

fn with<R: Default>(machine: &(impl sealed::Sealed + ?Sized), call: impl FnOnce(&Rc<Runtime>) -> R) -> R {
    Runtime::of(machine.id()).map(|runtime| call(&runtime)).unwrap_or_default()
}

/// The methods of a `Gd<StateMachine>`. Each does what its namesake does in GDScript; properties are set with `set`.
///
/// While a Rust agent is borrowed, as it is in its own `&mut self` methods, its Rust states could not borrow it. A
/// request made then waits for the end of the frame. To have it run at once, make it inside [`lend`](Self::lend).
pub trait MachineApi: sealed::Sealed {
    /// Gives the machine Rust states that need no nodes. Any State nodes that it has are added after them.
    fn attach(&self, states: &Blueprint) {
        edit_chart(self.id(), |settings| settings.plan = Some(states.0.clone()));
    }

    /// Hands the agent's borrow over to the machine's states for the length of `calls`, so that these run at once.
    fn lend<A: WithBaseField, R>(&self, agent: &mut A, calls: impl FnOnce(&Self) -> R) -> R {
        struct Loan(Rc<Runtime>, bool);

        impl Drop for Loan {
            fn drop(&mut self) {
                self.0.is_lent.set(self.1);
            }
        }

        let _reborrowable = agent.base_mut();
        let _loan = Runtime::of(self.id()).map(|runtime| Loan(Rc::clone(&runtime), runtime.is_lent.replace(true)));
        calls(self)
    }

    /// Begins afresh.
    fn start(&self) {
        crate::classes::start(self.id());
    }

    /// Exits every active state.
    fn stop(&self) {
        with(self, Runtime::stop);
    }

    /// Whether it has started and not yet stopped.
    fn is_running(&self) -> bool {
        with(self, |runtime| runtime.parts().core.is_running())
    }

    /// Changes to a state by name, with data if given as `("Hurt", 3)`. False if refused.
    fn change_state(&self, state: impl Into<Message>) -> bool {
        travel(self, Travel::Change, state.into())
    }

    /// Changes to a Rust state. False if refused.
    fn change_to<A: Agent, S: Registered<A>>(&self) -> bool {
        with(self, |runtime| runtime.go(StateId::ROOT, Travel::Change, S::state_type(), None))
    }

    /// Exits a state and enters it again.
    fn restart_state(&self, state: impl Into<Message>) -> bool {
        travel(self, Travel::Restart, state.into())
    }

    /// Interrupts with a state, until [`pop_state`](Self::pop_state).
    fn push_state(&self, state: impl Into<Message>) -> bool {
        travel(self, Travel::Push, state.into())
    }

    /// Goes back to the states that the latest push interrupted.
    fn pop_state(&self) -> bool {
        with(self, |runtime| runtime.submit(StateId::ROOT, Request::Pop))
    }

    /// Goes back to the previous child of a state, or with `None`, of the top level.
    fn revert_state(&self, within: Option<&str>) -> bool {
        with(self, |runtime| runtime.revert(StateId::ROOT, within))
    }

    /// Offers an event. True if it was handled or queued.
    fn send_event(&self, event: impl Into<Message>) -> bool {
        with(self, |runtime| runtime.send(event.into().0))
    }

    /// Sends an event later, and returns an id for [`cancel_event`](Self::cancel_event), or 0 if refused.
    fn send_event_after(&self, seconds: f64, event: impl Into<Message>) -> i64 {
        with(self, |runtime| runtime.send_after(seconds, event.into().0))
    }

    /// Withdraws a delayed event or message. False if it has gone already.
    fn cancel_event(&self, id: i64) -> bool {
        with(self, |runtime| runtime.cancel(id))
    }

    /// Offers an event now, and after each change of state until it is handled or `seconds` have passed.
    fn buffer_event(&self, seconds: f64, event: impl Into<Message>) -> bool {
        with(self, |runtime| runtime.buffer(seconds, event.into().0))
    }

    /// Sends an event to another machine, or to the machines directly under a node, with this agent as its sender.
    fn send_event_to(&self, receiver: &Gd<impl Inherits<Node>>, event: impl Into<Message>) -> bool {
        let receiver = Gd::try_from_instance_id(receiver.instance_id_unchecked()).ok();
        with(self, |runtime| runtime.send_to(receiver, event.into().0))
    }

    /// Sends an event to the machines of a group, at once or after `seconds`. Returns the id of a delayed one.
    fn send_event_to_group(&self, group: &str, event: impl Into<Message>, seconds: f64) -> i64 {
        with(self, |runtime| runtime.send_to_group(group, event.into().0, seconds))
    }

    /// One step of the simulation.
    fn advance(&self, delta: f64) {
        with(self, |runtime| runtime.advance(delta));
    }

    /// The active leaf: the first, when there are several.
    fn current_state(&self) -> StringName {
        with(self, |runtime| runtime.current_state())
    }

    /// The leaf before that one.
    fn previous_state(&self) -> StringName {
        with(self, |runtime| runtime.previous_state())
    }

    /// Every active leaf.
    fn active_leaves(&self) -> Vec<StringName> {
        with(self, |runtime| runtime.active_leaves())
    }

    /// Whether a state is active.
    fn is_in_state(&self, state: &str) -> bool {
        with(self, |runtime| runtime.is_in(StateId::ROOT, state))
    }

    /// A state's node, if it has one.
    fn get_state(&self, state: &str) -> Option<Gd<State>> {
        with(self, |runtime| runtime.state_node(state))
    }

    /// Its blackboard.
    fn blackboard(&self) -> Blackboard {
        Runtime::of(self.id()).map_or(Blackboard(None), |runtime| Blackboard::of(&runtime))
    }

    /// A copy of the machine in memory, for rollback: much quicker than [`save_state`](Self::save_state).
    /// `None` only in the editor, on another thread, or once the machine is freed.
    fn snapshot(&self) -> Option<Save> {
        with(self, |runtime| Some(runtime.snapshot()))
    }

    /// Loads a [`snapshot`](Self::snapshot), of this machine or of another like it.
    fn restore(&self, save: &Save, run_hooks: bool) -> Error {
        Runtime::of(self.id()).map_or(Error::ERR_UNAVAILABLE, |runtime| runtime.restore(save, run_hooks))
    }

    /// A save as plain data, to store.
    fn save_state(&self) -> VarDictionary {
        with(self, Runtime::save_state)
    }

    /// Loads what [`save_state`](Self::save_state) gave.
    fn load_state(&self, saved: &AnyDictionary, run_hooks: bool) -> Error {
        Runtime::of(self.id()).map_or(Error::ERR_UNAVAILABLE, |runtime| runtime.load_state(saved, run_hooks))
    }

    /// Every problem with the chart.
    fn validate(&self) -> Vec<String> {
        crate::classes::validate(self.id())
    }

    /// What an event would do now, or why it would do nothing.
    fn explain_event(&self, event: impl Into<Message>) -> String {
        with(self, |runtime| runtime.explain(&event.into().0))
    }
}

fn travel(machine: &(impl sealed::Sealed + ?Sized), travel: Travel, Message(Event { name, data }): Message) -> bool {
    with(machine, |runtime| runtime.go(StateId::ROOT, travel, name.as_str(), data))
}
