//! The hooks that a state may have, and finding out which a script has.

use std::cell::RefCell;
use std::ops::BitOr;

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::ffi::call;
use crate::ffi::tree::NodeId;

/// A method that a state may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hook {
    Setup,
    Enter,
    Exit,
    Update,
    PhysicsUpdate,
    HandleInput,
    HandleEvent,
    CanEnter,
    CanExit,
    Save,
    Load,
    Resume,
}

/// A set of [`Hook`]s.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Hooks(pub(crate) u16);

impl Hooks {
    #[inline]
    pub(crate) fn has(self, hook: Hook) -> bool {
        self.0 & 1 << hook as u16 != 0
    }

    pub(crate) const fn with(self, hook: Hook, present: bool) -> Self {
        Self(self.0 & !(1 << hook as u16) | (present as u16) << hook as u16)
    }
}

impl BitOr for Hooks {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Which hooks scripts have, and under what names.
pub(crate) struct ScriptHooks {
    names: [StringName; 12],
    by_script: RefCell<FxHashMap<InstanceId, Hooks>>,
}

impl ScriptHooks {
    pub(crate) fn new() -> Self {
        let names = [
            "_setup",
            "_enter",
            "_exit",
            "_update",
            "_physics_update",
            "_handle_input",
            "_handle_event",
            "_can_enter",
            "_can_exit",
            "_save",
            "_load",
            "_resume",
        ];
        Self { names: names.map(StringName::from), by_script: RefCell::default() }
    }

    #[inline]
    pub(super) fn name(&self, hook: Hook) -> &StringName {
        &self.names[hook as usize]
    }

    pub(super) fn found_on(&self, node: NodeId) -> Hooks {
        let has = |(bit, name)| u16::from(call::has_script_method(node.id(), name)) << bit;
        let ask = || Hooks(self.names.iter().enumerate().map(has).sum());
        node.script().map(|script| *self.by_script.borrow_mut().entry(script).or_insert_with(ask)).unwrap_or_default()
    }

    /// A script can be reloaded without notice, so what is known of it lasts one tick.
    pub(crate) fn forget_scripts(&self) {
        self.by_script.borrow_mut().clear();
    }
}
