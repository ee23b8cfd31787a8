//! Unhandled input, heard through a node of its own: a script on the machine would hide the machine's from Rust.

use godot::classes::InputEvent;
use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::MachineHost;
use crate::engine::tree::NodeId;

#[derive(GodotClass)]
#[class(init, internal, base = Node, rename = StateMachineInputRelay)]
struct InputRelay {
    base: Base<Node>,
}

#[godot_api]
impl INode for InputRelay {
    #[func(gd_self)]
    fn unhandled_input(this: Gd<Self>, event: Gd<InputEvent>) {
        let Some((machine, viewport)) = this.get_parent().zip(this.get_viewport()) else { return };
        super::enter(machine.instance_id(), |host| {
            host.core().until_handled(host, |host, state| {
                host.handler(state).handle_input(host, &event);
                !viewport.is_instance_valid() || viewport.is_input_handled()
            });
        });
    }
}

impl MachineHost<'_> {
    pub(super) fn add_input_relay(&self) {
        let runtime = self.runtime;
        if let (Some(mut node), None) = (runtime.node(), runtime.input_relay.get().and_then(NodeId::get)) {
            let relay = InputRelay::new_alloc().upcast::<Node>();
            runtime.input_relay.set(Some(NodeId::of(&relay)));
            node.add_child_ex(&relay).internal(InternalMode::BACK).done();
        }
    }

    /// The engine goes on using a node after giving it input, so the relay must outlive a machine that a hook frees.
    pub(super) fn spare_input_relay(&self) {
        let relay = self.runtime.input_relay.get().filter(|_| self.core().is_busy()).and_then(NodeId::get);
        if let Some((mut relay, mut machine)) = relay.and_then(|relay| Some(relay.clone()).zip(relay.get_parent())) {
            machine.remove_child(&relay);
            relay.queue_free();
        }
    }
}
