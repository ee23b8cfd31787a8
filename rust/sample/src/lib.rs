//! The sample's GDExtension: the addon's classes and the game's own Rust states, in one library.

#![expect(unsafe_code, reason = "gdext's entry point is an unsafe trait")]

use godot::init::ExtensionLibrary;

pub mod crowd;
pub mod player;
#[cfg(feature = "testing")]
mod testing;

struct Sample;
godot_state_machine::entry_point!(Sample);

// SAFETY: the library keeps gdext's defaults, and the classes leave other threads to Godot's own rules.
unsafe impl ExtensionLibrary for Sample {}
