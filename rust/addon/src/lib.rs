//! The addon's GDExtension: the classes, and an entry point.

#![expect(unsafe_code, reason = "gdext's entry point is an unsafe trait")]

use godot::init::{ExtensionLibrary, gdextension};
// Nothing here names the classes, and a crate that is never named is not linked.
use godot_state_machine as _;

struct Addon;

// SAFETY: the library keeps gdext's defaults, and the classes leave other threads to Godot's own rules.
#[gdextension]
unsafe impl ExtensionLibrary for Addon {}
