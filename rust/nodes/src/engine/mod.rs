//! The engine, behind safe functions. This is the only `unsafe` code, and the only use of gdext's hidden API, which is
//! why that crate's version is pinned. It is for where gdext's safe API is too slow, or holds a bind while user code runs.

#[macro_use]
pub(crate) mod main_thread;
#[macro_use]
pub(crate) mod members;

pub mod addon;
#[allow(unsafe_code)]
pub(crate) mod call;
#[allow(unsafe_code)]
pub(crate) mod cast;
#[allow(unsafe_code)]
pub(crate) mod class;
pub(crate) mod coroutine;
#[allow(unsafe_code)]
pub mod entry;
#[allow(unsafe_code)]
pub(crate) mod loan;
pub(crate) mod name;
#[allow(unsafe_code)]
pub(crate) mod node;
#[allow(unsafe_code)]
pub(crate) mod node_table;
pub(crate) mod object_result;
#[allow(unsafe_code)]
pub(crate) mod properties;
pub(crate) mod report;
#[allow(unsafe_code)]
pub(crate) mod scalar;
pub(crate) mod signals;
#[allow(unsafe_code)]
pub(crate) mod tree;
#[allow(unsafe_code)]
pub(crate) mod variant;

use std::sync::LazyLock;

use godot::obj::Singleton;
/// The way that gdext lists its classes as the library loads, which also serves to list Rust states.
pub use godot::sys::shard_add;
pub(crate) use godot::sys::shard_registry;
pub use node::{State, StateMachine, StateTransition};

/// False in a plain `cargo test`, where nothing of Godot's may be used.
#[inline]
pub(crate) fn is_present() -> bool {
    godot::sys::is_godot_initialized()
}

/// Whether this process is the editor, where no machine runs.
pub(crate) fn is_editor() -> bool {
    static IS_EDITOR: LazyLock<bool> = LazyLock::new(|| godot::classes::Engine::singleton().is_editor_hint());
    *IS_EDITOR
}
