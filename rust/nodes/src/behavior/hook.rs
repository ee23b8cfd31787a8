//! The hooks that a state may have.

use std::ops::BitOr;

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

impl Hook {
    /// How a script declares each hook, in order.
    pub(super) const SIGNATURES: [&str; 12] = [
        "_setup() -> void",
        "_enter() -> void",
        "_exit() -> void",
        "_update(delta: float) -> void",
        "_physics_update(delta: float) -> void",
        "_handle_input(event: InputEvent) -> void",
        "_handle_event(event: StringName, data: Variant) -> bool",
        "_can_enter() -> bool",
        "_can_exit() -> bool",
        "_save() -> Variant",
        "_load(saved: Variant) -> void",
        "_resume() -> void",
    ];

    /// What GDScript calls it.
    pub(crate) fn name(self) -> &'static str {
        name_in(Self::SIGNATURES[self as usize])
    }
}

/// A member's name as C# writes it: `_PhysicsUpdate` for `_physics_update`, and `SendEvent` for `send_event`.
pub(crate) fn pascal_case(name: &str) -> String {
    let word = |word: &str| word.split_at_checked(1).map_or("_".into(), |(first, rest)| first.to_uppercase() + rest);
    name.split('_').map(word).collect()
}

pub(super) fn name_in(signature: &str) -> &str {
    signature.split('(').next().unwrap_or(signature)
}

/// A set of [`Hook`]s.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Hooks(pub(crate) u16);

impl Hooks {
    #[inline]
    pub(crate) fn has(self, hook: Hook) -> bool {
        self.0 & 1 << hook as u16 != 0
    }

    /// Whether they can veto a step.
    #[inline]
    pub(crate) fn has_gate(self) -> bool {
        self.has(Hook::CanEnter) || self.has(Hook::CanExit)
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
