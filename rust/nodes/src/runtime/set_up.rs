//! Getting a machine's states ready to run.

use godot::classes::EngineDebugger;
use godot::prelude::*;
use state_machine_core::StateId;

use super::{Hook, Hooks, Site};
use crate::editor;
use crate::rust::Stage;
use crate::scheduler::Frame;

impl Site<'_> {
    /// Finds each state's hooks, and runs `_setup` for those that have not had it.
    pub(crate) fn set_up(&self) {
        let (runtime, world) = (self.runtime, &self.runtime.world);
        let agent = self.parts.compiled().has_rust.then(|| runtime.agent()).flatten();
        let mut fresh = smallvec::SmallVec::<[(StateId, bool, bool); 16]>::new();
        let mut all = Hooks::default();
        runtime.has_run.set(true);
        for ((state, slot), origin) in
            self.parts.core.chart().states().zip(&self.parts.slots).zip(&self.parts.compiled().states)
        {
            let rust = match origin.rust[..] {
                [only] if runtime.agent_is_sure.get() => Some(only),
                _ => origin.rust.iter().copied().find(|rust| agent.as_ref().is_some_and(rust.accepts)),
            };
            let created =
                rust.filter(|_| slot.rust.get().is_none()).and_then(|rust| self.contain(state, || rust.create(world)));
            let is_new_rust = created.is_some_and(|instance| slot.rust.set(instance).is_ok());
            slot.rust_hooks.set(slot.rust.get().map(|instance| instance.kind().hooks()).unwrap_or_default());
            let found = self.parts.scan.state_node(state);
            slot.script_hooks.set(found.map(|found| world.hooks.found_on(found.node)).unwrap_or_default());
            let value = slot.rust.get().map_or(0, |instance| std::ptr::from_ref(&**instance).addr());
            slot.address.set(slot.node.map_or(value, crate::ffi::call::address));
            let mut members = world.states.borrow_mut();
            let member = slot.node.and_then(|node| members.get_mut(&node));
            let is_new_node = member.is_some_and(|member| !std::mem::replace(&mut member.is_set_up, true));
            fresh.extend((is_new_rust || is_new_node).then_some((state, is_new_rust, is_new_node)));
            all = all | slot.hooks();
        }
        self.parts.hooks.set(all);
        if all.has(Hook::Update) && runtime.process_seat.priority().is_none() {
            runtime.take_seat(Frame::Process);
        }
        if all.has(Hook::HandleInput) {
            runtime.add_input_relay();
        }
        if !world.has_started_a_machine.replace(true) && EngineDebugger::singleton().is_active() {
            editor::debugger::attach();
        }
        for (state, is_new_rust, is_new_node) in fresh {
            if is_new_rust {
                self.rust(state, Hook::Setup, |instance| instance.stage(*self, state, Stage::Setup));
            }
            if is_new_node {
                self.script(state, Hook::Setup, []);
            }
        }
    }
}
