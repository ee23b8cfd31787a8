//! Unhandled input, heard through a node of its own: a script on the machine would hide the machine's from Rust.

use std::rc::Rc;

use godot::classes::InputEvent;
use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::{Hook, Runtime};
use crate::classes::InputRelay;
use crate::ffi::cast;

impl Runtime {
    pub(super) fn add_input_relay(&self) {
        let Some(mut node) =
            self.node().filter(|_| !self.input.get().is_some_and(InstanceId::lookup_validity)).cloned()
        else {
            return;
        };
        let relay = InputRelay::new_alloc();
        self.input.set(Some(relay.instance_id()));
        node.add_child_ex(&relay).internal(InternalMode::BACK).done();
    }

    pub(crate) fn offer_input(self: &Rc<Self>, event: &Gd<InputEvent>) {
        let was_hearing = self.is_hearing_input.replace(true);
        self.prepare();
        if let Some(viewport) = self.node().and_then(|node| node.get_viewport()) {
            let argument = event.to_variant();
            self.run(|core, site| {
                core.until_handled(site, |site, state| {
                    site.rust(state, Hook::HandleInput, |instance| instance.handle_input(*site, state, event));
                    site.script(state, Hook::HandleInput, [&argument]);
                    !viewport.is_instance_valid() || viewport.is_input_handled()
                });
            });
        }
        self.is_hearing_input.set(was_hearing);
    }

    /// The engine goes on using a node after giving it input, so the relay must outlive a machine that a hook frees.
    pub(super) fn spare_input_relay(&self) {
        let relay = self.input.get().filter(|_| self.is_hearing_input.get()).and_then(cast::node::<Node>);
        if let Some((mut relay, mut machine)) = relay.and_then(|relay| Some(relay.clone()).zip(relay.get_parent())) {
            machine.remove_child(&relay);
            relay.queue_free();
        }
    }
}
