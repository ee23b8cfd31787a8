//! Getting a machine's states ready to run.

use smallvec::SmallVec;

use super::MachineHost;
use super::life::Startup;
use crate::behavior::{Hook, Hooks};
use crate::chart::Severity;
use crate::schedule::Frame;

impl MachineHost<'_> {
    /// Finds each state's hooks, and runs `_setup` for those that have not had it.
    pub(super) fn set_up(&self) {
        let (runtime, compiled) = (self.runtime, self.compiled());
        if !runtime.has_run() {
            let tolerated = compiled.findings.iter().filter(|finding| finding.severity == Severity::Tolerated);
            tolerated.for_each(|finding| self.scan().report(runtime.node, finding));
        }
        runtime.startup.set(Startup::SettingUp);
        self.seed_if_needed();
        let agent = compiled.has_rust.then(|| runtime.agent()).flatten();
        let mut fresh = SmallVec::<[_; 16]>::new();
        for (handler, origin) in self.chart.handlers.iter().zip(&compiled.states) {
            let rust = match origin.rust[..] {
                [only] if runtime.agent.is_certain() => Some(only),
                _ => origin.rust.iter().copied().find(|rust| agent.as_ref().is_some_and(rust.accepts)),
            };
            let is_new_rust = rust.is_some_and(|rust| handler.create_rust(self, rust, origin.constructor.as_ref()));
            let is_new_node = handler.node().is_some_and(|node| {
                let mut members = runtime.shared.members_mut();
                members.get_mut(&node).is_some_and(|member| !std::mem::replace(&mut member.is_set_up, true))
            });
            handler.find_hooks(&runtime.shared.scripts, is_new_node);
            fresh.extend((is_new_rust || is_new_node).then_some((handler, is_new_rust, is_new_node)));
        }
        self.listen_for_hooks();
        fresh
            .into_iter()
            .for_each(|(handler, is_new_rust, is_new_node)| handler.set_up(self, is_new_rust, is_new_node));
        runtime.startup.set(Startup::HasRun);
    }

    /// A machine that draws nothing takes no seed, which would cost memory and a number from the game's own generator.
    pub(super) fn seed_if_needed(&self) {
        if self.compiled().draws || self.compiled().has_rust && self.runtime.settings.borrow().choice_seed != 0 {
            self.seed();
        }
    }

    pub(super) fn seed(&self) {
        if !self.core().is_seeded() {
            let chosen = self.runtime.settings.borrow().choice_seed;
            self.core().seed(if chosen == 0 { godot::global::randi() } else { chosen } as u64);
        }
    }

    pub(super) fn scripts_reloaded(&self) {
        if self.runtime.has_run() {
            self.chart.handlers.iter().for_each(|handler| handler.find_hooks(&self.runtime.shared.scripts, false));
            self.listen_for_hooks();
        }
    }

    /// Asks for drawn frames and for input, if any state has a hook for them.
    fn listen_for_hooks(&self) {
        let hooks = self.chart.handlers.iter().fold(Hooks::default(), |hooks, handler| hooks | handler.hooks());
        self.chart.hooks.set(hooks);
        if hooks.has(Hook::Update) && self.runtime.process_slot.priority().is_none() {
            self.join_group(Frame::Process);
        }
        if hooks.has(Hook::HandleInput) {
            self.add_input_relay();
        }
    }
}
