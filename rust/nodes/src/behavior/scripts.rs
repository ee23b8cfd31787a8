//! Which hooks each script has. Godot does not say when a script is reloaded, so the answers are checked now and then.

use std::cell::{Cell, RefCell};

use godot::classes::Os;
use godot::prelude::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::hook::name_in;
use super::{Hook, Hooks};
use crate::engine::call;
use crate::engine::tree::NodeId;

pub(crate) struct ScriptHooks {
    names: [StringName; Hook::SIGNATURES.len()],
    by_script: RefCell<IndexMap<InstanceId, Known, FxBuildHasher>>,
    ticks: Cell<u64>,
    /// Scripts are checked in turn: this many in each of this many ticks.
    rate: (usize, u64),
    last_checked: Cell<usize>,
    has_changed: Cell<bool>,
}

struct Known {
    hooks: Hooks,
    checked_on: u64,
    /// Nodes that have had the script. Only through one of them is the question cheap.
    users: Vec<NodeId>,
}

impl Default for ScriptHooks {
    fn default() -> Self {
        Self {
            names: Hook::SIGNATURES.map(|signature| name_in(signature).into()),
            by_script: RefCell::default(),
            ticks: Cell::new(0),
            // The editor reloads the scripts of a debug build as they are saved. A released game seldom does.
            rate: if Os::singleton().is_debug_build() { (16, 1) } else { (1, 8) },
            last_checked: Cell::new(0),
            has_changed: Cell::new(false),
        }
    }
}

impl ScriptHooks {
    #[inline]
    pub(super) fn name(&self, hook: Hook) -> &StringName {
        &self.names[hook as usize]
    }

    /// The hooks of a node's script. `is_new` if it has not been asked about before.
    pub(super) fn found_on(&self, node: NodeId, is_new: bool) -> Hooks {
        let Some(script) = node.script() else { return Hooks::default() };
        let mut by_script = self.by_script.borrow_mut();
        let first = || Known { hooks: self.ask(node), checked_on: self.ticks.get(), users: Vec::new() };
        let known = by_script.entry(script).or_insert_with(first);
        if is_new || known.users.is_empty() {
            if known.users.len() == known.users.capacity() {
                known.users.retain(|user| user.id().lookup_validity());
                known.users.reserve(known.users.len());
            }
            known.users.push(node);
        }
        self.check(known, node);
        known.hooks
    }

    /// Call it on each tick. True if a script has been found to have other hooks than it had.
    pub(crate) fn poll(&self) -> bool {
        self.ticks.set(self.ticks.get() + 1);
        let (scripts, ticks) = self.rate;
        let mut by_script = self.by_script.borrow_mut();
        for _ in 0..if self.ticks.get().is_multiple_of(ticks) { scripts.min(by_script.len()) } else { 0 } {
            let index = (self.last_checked.get() + 1) % by_script.len();
            self.last_checked.set(index);
            let Some((&script, known)) = by_script.get_index_mut(index) else { break };
            while known.users.pop_if(|user| user.script() != Some(script)).is_some() {}
            match known.users.last() {
                Some(&user) => self.check(known, user),
                None => drop(by_script.swap_remove_index(index)),
            }
        }
        self.has_changed.take()
    }

    fn check(&self, known: &mut Known, user: NodeId) {
        if std::mem::replace(&mut known.checked_on, self.ticks.get()) != self.ticks.get() {
            let hooks = self.ask(user);
            self.has_changed.set(self.has_changed.get() || hooks != known.hooks);
            known.hooks = hooks;
        }
    }

    fn ask(&self, node: NodeId) -> Hooks {
        let has = |(bit, name)| u16::from(call::has_script_method(node.id(), name)) << bit;
        Hooks(self.names.iter().enumerate().map(has).sum())
    }
}
