//! Which hooks each script has. Godot does not say when a script is reloaded, so the answers are checked now and then.

use std::cell::{Cell, RefCell};

use godot::classes::Os;
use godot::prelude::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::hook::{name_in, pascal_case};
use super::{Hook, Hooks};
use crate::engine::call;
use crate::engine::tree::NodeId;

/// The addon's C# base class declares every hook, and lists here the ones that its subclass has overridden.
const OVERRIDDEN: &str = "_GetOverriddenStateHooks";

/// The hooks that a script has.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Declared {
    pub(super) hooks: Hooks,
    /// Those of them that it has only under their PascalCase names.
    in_pascal_case: Hooks,
}

pub(crate) struct ScriptHooks {
    names: [StringName; Hook::SIGNATURES.len()],
    pascal_names: [StringName; Hook::SIGNATURES.len()],
    overridden: StringName,
    by_script: RefCell<IndexMap<InstanceId, Known, FxBuildHasher>>,
    ticks: Cell<u64>,
    /// Scripts are checked in turn: this many in each of this many ticks.
    rate: (usize, u64),
    last_checked: Cell<usize>,
    has_changed: Cell<bool>,
}

struct Known {
    declared: Declared,
    checked_on: u64,
    /// Nodes that have had the script. Only through one of them is the question cheap.
    users: Vec<NodeId>,
}

impl Default for ScriptHooks {
    fn default() -> Self {
        Self {
            names: Hook::SIGNATURES.map(|signature| name_in(signature).into()),
            pascal_names: Hook::SIGNATURES.map(|signature| pascal_case(name_in(signature)).as_str().into()),
            overridden: OVERRIDDEN.into(),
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
    pub(super) fn name(&self, hook: Hook, declared: Declared) -> &StringName {
        &(if declared.in_pascal_case.has(hook) { &self.pascal_names } else { &self.names })[hook as usize]
    }

    /// The hooks of a node's script. `is_new` if it has not been asked about before.
    pub(super) fn found_on(&self, node: NodeId, is_new: bool) -> Declared {
        let Some(script) = node.script() else { return Declared::default() };
        let declared = self.check(script, node);
        let mut by_script = self.by_script.borrow_mut();
        if let Some(known) = by_script.get_mut(&script).filter(|known| is_new || known.users.is_empty()) {
            if known.users.len() == known.users.capacity() {
                known.users.retain(|user| user.id().lookup_validity());
                known.users.reserve(known.users.len());
            }
            known.users.push(node);
        }
        declared
    }

    /// Call it on each tick. True if a script has been found to have other hooks than it had.
    pub(crate) fn poll(&self) -> bool {
        self.ticks.set(self.ticks.get() + 1);
        let (scripts, ticks) = self.rate;
        let due = if self.ticks.get().is_multiple_of(ticks) { scripts.min(self.by_script.borrow().len()) } else { 0 };
        for (script, user) in (0..due).filter_map(|_| self.next_in_turn()) {
            self.check(script, user);
        }
        self.has_changed.take()
    }

    /// The next script to check, and a node that has it. One that no node has any more is forgotten.
    fn next_in_turn(&self) -> Option<(InstanceId, NodeId)> {
        let mut by_script = self.by_script.borrow_mut();
        let index = (self.last_checked.get() + 1).checked_rem(by_script.len())?;
        self.last_checked.set(index);
        let (&script, known) = by_script.get_index_mut(index)?;
        while known.users.pop_if(|user| user.script() != Some(script)).is_some() {}
        let user = known.users.last().copied();
        if user.is_none() {
            by_script.swap_remove_index(index);
        }
        Some((script, user?))
    }

    /// Asks at most once in a tick. Asking may run the script, so nothing is borrowed meanwhile.
    fn check(&self, script: InstanceId, user: NodeId) -> Declared {
        let checked_on = self.ticks.get();
        if let Some(known) = self.by_script.borrow().get(&script).filter(|known| known.checked_on == checked_on) {
            return known.declared;
        }
        let declared = self.ask(user);
        let mut by_script = self.by_script.borrow_mut();
        let known = by_script.entry(script).or_insert(Known { declared, checked_on, users: Vec::new() });
        self.has_changed.set(self.has_changed.get() || declared != known.declared);
        (known.declared, known.checked_on) = (declared, checked_on);
        declared
    }

    fn ask(&self, node: NodeId) -> Declared {
        let among = |names: &[StringName], has: &dyn Fn(&StringName) -> bool| -> u16 {
            names.iter().enumerate().map(|(bit, name)| u16::from(has(name)) << bit).sum()
        };
        let has = |name: &StringName| call::has_script_method(node.id(), name);
        let list = || call::script(node.id(), &self.overridden, []).ok()?.try_to::<PackedStringArray>().ok();
        let snake = among(&self.names, &has);
        let pascal = match has(&self.overridden).then(list).flatten() {
            Some(overridden) => among(&self.pascal_names, &|name| overridden.contains(&GString::from(name))),
            None => among(&self.pascal_names, &has),
        };
        Declared { hooks: Hooks(snake | pascal), in_pascal_case: Hooks(pascal & !snake) }
    }
}
