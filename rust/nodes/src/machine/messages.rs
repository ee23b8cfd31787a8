//! Events from one machine to others.

use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashSet;
use state_machine_core::{Delivery, Event, StateId, Time};

use super::Runtime;
use crate::behavior::Payload;
use crate::engine::{StateMachine, cast, report};

/// The node if it is a machine, and otherwise the machines among its children.
fn machines_of(node: Gd<Node>) -> Vec<InstanceId> {
    if cast::is::<StateMachine>(&node) {
        return vec![node.instance_id()];
    }
    node.get_children().iter_shared().filter(cast::is::<StateMachine>).map(|child| child.instance_id()).collect()
}

/// Offers an event to each machine that is still alive when its turn comes. True if any took it.
fn offer(machines: Vec<InstanceId>, event: &Event<Payload>) -> bool {
    machines.into_iter().fold(false, |taken, receiver| super::enter(receiver, |host| host.send(event.clone())) | taken)
}

impl Runtime {
    fn signed(&self, Event { name, data }: Event<Payload>) -> Event<Payload> {
        let value = data.map(|data| data.value).unwrap_or_default();
        Event::with(name, Payload { value, sender: self.agent().map(|agent| agent.instance_id()) })
    }

    pub(crate) fn send_to(&self, receiver: Option<Gd<Node>>, event: Event<Payload>) -> bool {
        let Some(receiver) = receiver.filter(Gd::is_instance_valid) else { return false };
        let machines = machines_of(receiver.clone());
        if machines.is_empty() {
            let path = report::path_of(&receiver);
            report::error(
                self.id(),
                format!(
                    "\"{}\" was sent to {path}, which has no machine. Send it to a machine or its parent.",
                    event.name
                ),
            );
        }
        offer(machines, &self.signed(event))
    }

    /// Returns the id of a delayed message, and 0 for one that went at once.
    pub(crate) fn send_to_group(self: &Rc<Self>, group: &str, event: Event<Payload>, seconds: f64) -> i64 {
        let (event, Some(delay)) = (self.signed(event), self.span("send_event_to_group", seconds)) else { return 0 };
        if delay == Time::ZERO && self.presence.get().is_in_tree() {
            self.deliver_to_group(group, &event);
            return 0;
        }
        self.enter(|host| host.schedule(StateId::ROOT, delay, Delivery { event, to: Some(group.into()), label: None }))
    }

    pub(super) fn deliver_to_group(&self, group: &str, event: &Event<Payload>) {
        let Some(node) = self.node().filter(|node| node.is_inside_tree()) else { return };
        let members = node.get_tree().get_nodes_in_group(group);
        let mut seen = FxHashSet::default();
        offer(members.iter_shared().flat_map(machines_of).filter(|&machine| seen.insert(machine)).collect(), event);
    }
}
