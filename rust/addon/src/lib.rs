//! The addon's GDExtension: the classes, and an entry point.

#![expect(unsafe_code, reason = "gdext's entry point is an unsafe trait")]

use godot::init::{ExtensionLibrary, InitLevel, InitStage};
use godot_state_machine::{__addon, entry_point};

struct Addon;
entry_point!(Addon);

// SAFETY: the library keeps gdext's defaults, and the classes leave other threads to Godot's own rules.
unsafe impl ExtensionLibrary for Addon {
    fn min_level() -> InitLevel {
        // gdext asks this once, as the library loads, and has no other hook before it registers classes.
        __addon::withhold_classes();
        InitLevel::Scene
    }

    fn on_stage_init(stage: InitStage) {
        __addon::register_classes_if_alone(stage);
    }
}
