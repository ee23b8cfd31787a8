//! For the addon's entry point: standing aside when a game's own library has the classes too.
//!
//! gdext registers every class that is linked, and the second library's attempt fails with an error for each member.
//! Godot takes all libraries through one level of start-up before the next. So the addon registers nothing at the first
//! level, and at the second it can see whether another library has.

use std::sync::Mutex;

use godot::init::{InitLevel, InitStage};
use godot::prelude::*;
use godot::private::{__GODOT_SHARD_REGISTRY, ClassShard};

use super::call::class_exists;
use super::main_thread::lock;

static WITHHELD: Mutex<Vec<ClassShard>> = Mutex::new(Vec::new());

const TWO_LIBRARIES: &str = "The state machine's classes are in two libraries: the addon's, and your game's own Rust \
    library. Only your game's is in use. Delete the addon's: res://addons/state_machine/bin/, and \
    res://addons/state_machine/state_machine.gdextension after moving its [icons] section to your own .gdextension.";

/// Call it as the library loads.
pub fn withhold_classes() {
    lock(&WITHHELD).append(&mut lock(&__GODOT_SHARD_REGISTRY));
}

/// Call it at each stage of start-up.
pub fn register_classes_if_alone(stage: InitStage) {
    match stage {
        // Its base is Object, so a game's library has registered it at the first level.
        InitStage::Servers if !class_exists("StateMachineTools") => {
            lock(&__GODOT_SHARD_REGISTRY).append(&mut lock(&WITHHELD));
            godot_core::registry::class::auto_register_classes(InitLevel::Core);
        }
        // By the first frame, the editor's log and the debugger can show it.
        InitStage::Scene if !lock(&WITHHELD).is_empty() => {
            Callable::from_fn("report", |_| godot_error!("{TWO_LIBRARIES}")).call_deferred(&[]);
        }
        _ => {}
    }
}
