//! Driving a machine from Rust. Nothing here binds the machine, so all of it is safe from inside hooks and signals.

mod lent;
mod properties;

use godot::global::Error;
use godot::obj::WithBaseField;
use godot::prelude::*;
pub use lent::{LendsToMachine, Lent};
use state_machine_core::{Event, Request, StateId, Travel};

use crate::behavior::{Agent, Blackboard, Blueprint, Message, Registered, RustType, StateEvent, StateName};
use crate::engine::{State, StateMachine, loan};
use crate::machine::{self, Effect, MachineHost, Runtime};
use crate::save::Save;

mod sealed {
    pub trait Sealed {
        /// Makes one call with the machine's id.
        fn call<R>(&self, call: impl FnOnce(godot::obj::InstanceId) -> R) -> R;
    }
}

impl sealed::Sealed for Gd<StateMachine> {
    #[inline]
    fn call<R>(&self, call: impl FnOnce(InstanceId) -> R) -> R {
        call(self.instance_id_unchecked())
    }
}

impl MachineApi for Gd<StateMachine> {}

/// The methods of a `Gd<StateMachine>`. Each does what its namesake does in GDScript.
///
/// While a Rust agent is borrowed, as it is in its own `&mut self` methods, its states could not borrow it. A request
/// made then waits for the end of the frame. To have it run at once, make it through
/// [`self.state_machine()`](LendsToMachine::state_machine).
///
/// ```
/// # use godot::prelude::*;
/// # use godot_state_machine::prelude::*;
/// fn spawn(agent: &mut Gd<Node>, states: &Blueprint) {
///     let mut machine = StateMachine::new_alloc();
///     machine.attach(states);
///     machine.set_time_scale(0.5);
///     machine.signals().state_changed().connect(|from, to| godot_print!("{from} to {to}"));
///     agent.add_child(&machine);
///     machine.send_event(("hit", 3));
/// }
/// ```
pub trait MachineApi: sealed::Sealed {
    /// Gives the machine Rust states that need no nodes. Any State nodes that it has are added after them.
    fn attach(&self, states: &Blueprint) {
        self.call(|id| {
            machine::edit_machine(id, Effect::Chart, |settings| settings.plan.replace(states.0.clone()));
            crate::editor::setting_changed(id);
        });
    }

    /// Hands the agent's borrow over to its machines' states for the length of `calls`, so that these run at once.
    fn lend<A: WithBaseField, R>(&self, agent: &mut A, calls: impl FnOnce(&Self) -> R) -> R {
        loan::lend(agent, || calls(self))
    }

    /// Begins afresh.
    fn start(&self) {
        self.call(Runtime::start);
    }

    /// Exits every active state.
    fn stop(&self) {
        enter(self, |host| host.stop());
    }

    /// Whether it has started and not yet stopped.
    fn is_running(&self) -> bool {
        read(self, |host| host.core().is_running())
    }

    /// Changes to a state by name, with data if given as `("Hurt", 3)`. False if refused.
    fn change_state(&self, state: impl Into<Message>) -> bool {
        travel(self, Travel::Change, state.into())
    }

    /// Changes to the state of this type. False if refused.
    fn change_to<A: Agent, S: Registered<A>>(&self) -> bool {
        enter(self, |host| host.travel(StateId::ROOT, Travel::Change, StateName::Type(S::state_type()), None))
    }

    /// As [`change_state`](Self::change_state), and no state can veto it.
    fn force_state_change(&self, state: impl Into<Message>) -> bool {
        let Event { name, data } = state.into().into_event();
        enter(self, |host| host.force(StateId::ROOT, StateName::Text(&name), data))
    }

    /// Whether [`change_state`](Self::change_state) would succeed. It changes nothing.
    fn can_change_state_to(&self, state: &str) -> bool {
        enter(self, |host| host.can_change_to(StateName::Text(state)))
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
        enter(self, |host| host.submit(StateId::ROOT, Request::Pop))
    }

    /// Goes back to the previous child of a state, or with `None`, of the top level.
    fn revert_state(&self, within: Option<&str>) -> bool {
        enter(self, |host| host.revert(StateId::ROOT, within.map(StateName::Text)))
    }

    /// Offers one of the game's own events. True if it was handled or queued.
    fn send(&self, event: impl StateEvent) -> bool {
        self.send_event(event)
    }

    /// Offers an event by name, with data if given as `("hit", 3)`. True if it was handled or queued.
    fn send_event(&self, event: impl Into<Message>) -> bool {
        enter(self, |host| host.send(event.into().into_event()))
    }

    /// Sends an event later, and returns an id for [`cancel_event`](Self::cancel_event), or 0 if refused.
    fn send_event_after(&self, seconds: f64, event: impl Into<Message>) -> i64 {
        enter(self, |host| host.send_after(seconds, event.into().into_event()))
    }

    /// Withdraws a delayed event or message. False if it has gone already.
    fn cancel_event(&self, id: i64) -> bool {
        enter(self, |host| host.core().cancel(id as u64))
    }

    /// Offers an event now, and again whenever it might be taken, until it is or `seconds` have passed.
    fn buffer_event(&self, seconds: f64, event: impl Into<Message>) -> bool {
        enter(self, |host| host.buffer(seconds, event.into().into_event()))
    }

    /// Forgets a buffered event, or with `None`, all of them.
    fn clear_buffered_events(&self, event: Option<&str>) {
        enter(self, |host| host.core().clear_buffered(event));
    }

    /// Sends an event to another machine, or to the machines directly under a node, with this agent as its sender.
    fn send_event_to(&self, receiver: &Gd<impl Inherits<Node>>, event: impl Into<Message>) -> bool {
        let receiver = Gd::try_from_instance_id(receiver.instance_id_unchecked()).ok();
        self.call(|id| Runtime::of(id).is_some_and(|sender| sender.send_to(receiver, event.into().into_event())))
    }

    /// Sends an event to the machines of a group, at once or after `seconds`. Returns the id of a delayed one.
    fn send_event_to_group(&self, group: &str, event: impl Into<Message>, seconds: f64) -> i64 {
        self.call(|id| {
            Runtime::of(id).map_or(0, |sender| sender.send_to_group(group, event.into().into_event(), seconds))
        })
    }

    /// One step of the simulation.
    fn advance(&self, delta: f64) {
        self.call(|id| Runtime::advance(id, delta));
    }

    /// The active leaf: the first, when there are several.
    fn current_state(&self) -> StringName {
        read(self, |host| host.current_state())
    }

    /// The leaf before that one.
    fn previous_state(&self) -> StringName {
        read(self, |host| host.previous_state())
    }

    /// Every active leaf.
    fn active_leaves(&self) -> Vec<StringName> {
        read(self, |host| host.active_leaves())
    }

    /// The pushed states, oldest first.
    fn pushed_states(&self) -> Vec<StringName> {
        read(self, |host| host.pushed_states())
    }

    /// The event being processed, or an empty name.
    fn processed_event(&self) -> StringName {
        read(self, |host| host.processed_event())
    }

    /// Whether a state of this Rust type is active. It is an error if the machine has none.
    fn is_in<S: Default + 'static>(&self) -> bool {
        read(self, |host| host.is_in_type(StateId::ROOT, RustType::of::<S>()))
    }

    /// Reads or changes the value of the state of this Rust type: `machine.with_state(|jump: &mut Jump| jump.charge)`.
    /// Where several have it, that is one that is active.
    ///
    /// `None` before the first start, and with an error if there is no such state or this is its own hook.
    fn with_state<S: Default + 'static, R>(&self, access: impl FnOnce(&mut S) -> R) -> Option<R> {
        RustType::access(access, |rust, access| enter(self, |host| host.with_value(StateId::ROOT, rust, access)))
    }

    /// Whether a state is active.
    fn is_in_state(&self, state: &str) -> bool {
        read(self, |host| host.is_in_state(StateId::ROOT, StateName::Text(state)))
    }

    /// A state's node, if it has one.
    fn get_state(&self, state: &str) -> Option<Gd<State>> {
        read(self, |host| host.state_node(StateName::Text(state)))
    }

    /// Its blackboard.
    fn blackboard(&self) -> Blackboard {
        self.call(|id| Runtime::of(id).map_or(Blackboard::new(None), |runtime| runtime.blackboard()))
    }

    /// A copy of the machine in memory, for rollback: much quicker than [`save_state`](Self::save_state).
    /// `None` only in the editor, on another thread, or once the machine is freed.
    fn snapshot(&self) -> Option<Save> {
        self.call(machine::snapshot)
    }

    /// Loads a [`snapshot`](Self::snapshot), of this machine or of another like it.
    fn restore(&self, save: &Save, run_hooks: bool) -> Error {
        self.call(|id| machine::restore(id, save, run_hooks))
    }

    /// A save as plain data, to store.
    fn save_state(&self) -> VarDictionary {
        self.call(machine::save_state)
    }

    /// Loads what [`save_state`](Self::save_state) gave.
    fn load_state(&self, saved: &AnyDictionary, run_hooks: bool) -> Error {
        self.call(|id| machine::load_state(id, saved, run_hooks))
    }

    /// Every problem with the chart.
    fn validate(&self) -> Vec<String> {
        self.call(machine::validate)
    }

    /// What an event would do now, or why it would do nothing.
    fn explain_event(&self, event: impl Into<Message>) -> String {
        let event = event.into().into_event();
        enter(self, |host| {
            host.refuses_question("explain_event", Some(&event.name)).unwrap_or_else(|| host.explain(&event).text())
        })
    }
}

#[inline]
fn enter<R: Default>(machine: &(impl sealed::Sealed + ?Sized), work: impl FnOnce(&mut MachineHost) -> R) -> R {
    machine.call(|id| machine::enter(id, work))
}

#[inline]
fn read<R: Default>(machine: &(impl sealed::Sealed + ?Sized), look: impl FnOnce(&MachineHost) -> R) -> R {
    machine.call(|id| machine::read(id, look))
}

fn travel(machine: &(impl sealed::Sealed + ?Sized), travel: Travel, state: Message) -> bool {
    let Event { name, data } = state.into_event();
    enter(machine, |host| host.travel(StateId::ROOT, travel, StateName::Text(&name), data))
}
