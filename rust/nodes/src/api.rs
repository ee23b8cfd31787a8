//! Driving a machine from Rust. Nothing here binds the machine, so all of it is safe from inside hooks and signals.

use godot::global::Error;
use godot::obj::WithBaseField;
use godot::prelude::*;
use state_machine_core::{Event, Request, StateId, Travel};

use crate::behavior::{Agent, Blueprint, Message, Registered, StateName};
use crate::board::Blackboard;
use crate::engine::{State, StateMachine};
use crate::machine::{self, Effect, Runtime, enter, read};
use crate::save::Save;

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

/// The methods of a `Gd<StateMachine>`. Each does what its namesake does in GDScript; properties are set with `set`.
///
/// While a Rust agent is borrowed, as it is in its own `&mut self` methods, its Rust states could not borrow it. A
/// request made then waits for the end of the frame. To have it run at once, make it inside [`lend`](Self::lend).
pub trait MachineApi: sealed::Sealed {
    /// Gives the machine Rust states that need no nodes. Any State nodes that it has are added after them.
    fn attach(&self, states: &Blueprint) {
        machine::edit_machine(self.id(), Effect::Chart, |settings| settings.plan.replace(states.0.clone()));
        crate::editor::setting_changed(self.id());
    }

    /// Hands the agent's borrow over to the machine's states for the length of `calls`, so that these run at once.
    fn lend<A: WithBaseField, R>(&self, agent: &mut A, calls: impl FnOnce(&Self) -> R) -> R {
        let _reborrowable = agent.base_mut();
        match Runtime::of(self.id()) {
            Some(runtime) => runtime.with_agent_lent(|| calls(self)),
            None => calls(self),
        }
    }

    /// Begins afresh.
    fn start(&self) {
        Runtime::start(self.id());
    }

    /// Exits every active state.
    fn stop(&self) {
        enter(self.id(), |host| host.stop());
    }

    /// Whether it has started and not yet stopped.
    fn is_running(&self) -> bool {
        read(self.id(), |host| host.core().is_running())
    }

    /// Changes to a state by name, with data if given as `("Hurt", 3)`. False if refused.
    fn change_state(&self, state: impl Into<Message>) -> bool {
        travel(self, Travel::Change, state.into())
    }

    /// Changes to a Rust state. False if refused.
    fn change_to<A: Agent, S: Registered<A>>(&self) -> bool {
        enter(self.id(), |host| host.travel(StateId::ROOT, Travel::Change, StateName::Type(S::state_type()), None))
    }

    /// As [`change_state`](Self::change_state), and no state can veto it.
    fn force_state_change(&self, state: impl Into<Message>) -> bool {
        let Message(Event { name, data }) = state.into();
        enter(self.id(), |host| host.force(StateId::ROOT, StateName::Text(&name), data))
    }

    /// Whether [`change_state`](Self::change_state) would succeed. It changes nothing.
    fn can_change_state_to(&self, state: &str) -> bool {
        enter(self.id(), |host| host.can_change_to(StateName::Text(state)))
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
        enter(self.id(), |host| host.submit(StateId::ROOT, Request::Pop))
    }

    /// Goes back to the previous child of a state, or with `None`, of the top level.
    fn revert_state(&self, within: Option<&str>) -> bool {
        enter(self.id(), |host| host.revert(StateId::ROOT, within.map(StateName::Text)))
    }

    /// Offers an event. True if it was handled or queued.
    fn send_event(&self, event: impl Into<Message>) -> bool {
        enter(self.id(), |host| host.send(event.into().0))
    }

    /// Sends an event later, and returns an id for [`cancel_event`](Self::cancel_event), or 0 if refused.
    fn send_event_after(&self, seconds: f64, event: impl Into<Message>) -> i64 {
        enter(self.id(), |host| host.send_after(seconds, event.into().0))
    }

    /// Withdraws a delayed event or message. False if it has gone already.
    fn cancel_event(&self, id: i64) -> bool {
        enter(self.id(), |host| host.core().cancel(id as u64))
    }

    /// Offers an event now, and again whenever it might be taken, until it is or `seconds` have passed.
    fn buffer_event(&self, seconds: f64, event: impl Into<Message>) -> bool {
        enter(self.id(), |host| host.buffer(seconds, event.into().0))
    }

    /// Forgets a buffered event, or with `None`, all of them.
    fn clear_buffered_events(&self, event: Option<&str>) {
        enter(self.id(), |host| host.core().clear_buffered(event));
    }

    /// Sends an event to another machine, or to the machines directly under a node, with this agent as its sender.
    fn send_event_to(&self, receiver: &Gd<impl Inherits<Node>>, event: impl Into<Message>) -> bool {
        let receiver = Gd::try_from_instance_id(receiver.instance_id_unchecked()).ok();
        Runtime::of(self.id()).is_some_and(|sender| sender.send_to(receiver, event.into().0))
    }

    /// Sends an event to the machines of a group, at once or after `seconds`. Returns the id of a delayed one.
    fn send_event_to_group(&self, group: &str, event: impl Into<Message>, seconds: f64) -> i64 {
        Runtime::of(self.id()).map_or(0, |sender| sender.send_to_group(group, event.into().0, seconds))
    }

    /// One step of the simulation.
    fn advance(&self, delta: f64) {
        Runtime::advance(self.id(), delta);
    }

    /// The active leaf: the first, when there are several.
    fn current_state(&self) -> StringName {
        read(self.id(), |host| host.current_state())
    }

    /// The leaf before that one.
    fn previous_state(&self) -> StringName {
        read(self.id(), |host| host.previous_state())
    }

    /// Every active leaf.
    fn active_leaves(&self) -> Vec<StringName> {
        read(self.id(), |host| host.active_leaves())
    }

    /// The pushed states, oldest first.
    fn pushed_states(&self) -> Vec<StringName> {
        read(self.id(), |host| host.pushed_states())
    }

    /// The event being processed, or an empty name.
    fn processed_event(&self) -> StringName {
        read(self.id(), |host| host.processed_event())
    }

    /// Whether a state is active.
    fn is_in_state(&self, state: &str) -> bool {
        read(self.id(), |host| host.is_in_state(StateId::ROOT, StateName::Text(state)))
    }

    /// A state's node, if it has one.
    fn get_state(&self, state: &str) -> Option<Gd<State>> {
        read(self.id(), |host| host.state_node(StateName::Text(state)))
    }

    /// Its blackboard.
    fn blackboard(&self) -> Blackboard {
        Runtime::of(self.id()).map_or(Blackboard(None), |runtime| runtime.blackboard())
    }

    /// A copy of the machine in memory, for rollback: much quicker than [`save_state`](Self::save_state).
    /// `None` only in the editor, on another thread, or once the machine is freed.
    fn snapshot(&self) -> Option<Save> {
        machine::snapshot(self.id())
    }

    /// Loads a [`snapshot`](Self::snapshot), of this machine or of another like it.
    fn restore(&self, save: &Save, run_hooks: bool) -> Error {
        machine::restore(self.id(), save, run_hooks)
    }

    /// A save as plain data, to store.
    fn save_state(&self) -> VarDictionary {
        machine::save_state(self.id())
    }

    /// Loads what [`save_state`](Self::save_state) gave.
    fn load_state(&self, saved: &AnyDictionary, run_hooks: bool) -> Error {
        machine::load_state(self.id(), saved, run_hooks)
    }

    /// Every problem with the chart.
    fn validate(&self) -> Vec<String> {
        machine::validate(self.id())
    }

    /// What an event would do now, or why it would do nothing.
    fn explain_event(&self, event: impl Into<Message>) -> String {
        enter(self.id(), |host| host.explain(&event.into().0).text())
    }
}

fn travel(machine: &(impl sealed::Sealed + ?Sized), travel: Travel, Message(Event { name, data }): Message) -> bool {
    enter(machine.id(), |host| host.travel(StateId::ROOT, travel, StateName::Text(&name), data))
}
