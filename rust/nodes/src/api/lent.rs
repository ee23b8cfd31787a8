//! An agent's way to its own machine, from a method that has it borrowed.

use std::cell::RefCell;

use godot::obj::WithBaseField;
use godot::prelude::*;

use super::MachineApi;
use super::sealed::Sealed;
use crate::engine::tree::NodeId;
use crate::engine::{StateMachine, loan, report};

/// A machine, with its agent's borrow. Each [`MachineApi`] call lends that to the states, and so runs at once.
#[must_use]
pub struct Lent<'a, A> {
    machine: InstanceId,
    agent: RefCell<&'a mut A>,
}

impl<A: WithBaseField> Sealed for Lent<'_, A> {
    fn call<R>(&self, call: impl FnOnce(InstanceId) -> R) -> R {
        match self.agent.try_borrow_mut() {
            Ok(mut agent) => loan::lend(*agent, || call(self.machine)),
            // A closure that an outer call runs, which has lent it already.
            Err(_) => call(self.machine),
        }
    }
}

impl<A: WithBaseField> MachineApi for Lent<'_, A> {}

/// Lets a Rust node call its machine from `&mut self`. It is implemented for you.
///
/// ```
/// # use godot::prelude::*;
/// # use godot_state_machine::prelude::*;
/// #[derive(StateEvent)]
/// struct Hit {
///     damage: i32,
/// }
///
/// #[derive(GodotClass)]
/// #[class(init, base = Node2D)]
/// struct Knight {
///     base: Base<Node2D>,
/// }
///
/// impl Knight {
///     fn hurt(&mut self, damage: i32) {
///         self.state_machine().send(Hit { damage });
///     }
/// }
/// ```
pub trait LendsToMachine: WithBaseField + Inherits<Node> {
    /// The first `StateMachine` among its children. With none, this logs an error and the calls do nothing.
    fn state_machine(&mut self) -> Lent<'_, Self> {
        let id = loan::id_of(self);
        let machine = NodeId::find(id).and_then(|node| node.children().find(|child| child.is::<StateMachine>()));
        if machine.is_none() {
            let fix = "Add one, or reach one that is elsewhere with `lend_to`.";
            report::error(
                id,
                format!("state_machine() found no {} among its children. {fix}", StateMachine::class_id()),
            );
        }
        Lent { machine: machine.map_or(id, NodeId::id), agent: RefCell::new(self) }
    }

    /// A machine that it keeps in a field, for an agent that has several: `self.lend_to(|it| &it.arms).send(Wave)`.
    fn lend_to(&mut self, machine: impl FnOnce(&Self) -> &Gd<StateMachine>) -> Lent<'_, Self> {
        Lent { machine: machine(self).instance_id_unchecked(), agent: RefCell::new(self) }
    }
}

impl<A: WithBaseField + Inherits<Node>> LendsToMachine for A {}
