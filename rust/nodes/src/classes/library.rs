//! Registering the classes as the library loads, and letting go of the engine as it closes.

use godot::classes::EditorScript;
use godot::prelude::*;

use crate::editor;
use crate::engine::{State, StateMachine, StateTransition, call, is_editor, main_thread, node, signals};
use crate::machine::Machines;

/// gdext makes a singleton when the classes are registered and frees it when they go, so a game's own entry point
/// has nothing to call.
#[derive(GodotClass)]
#[class(singleton, internal, base = Object, rename = StateMachineLibrary)]
struct Library {
    base: Base<Object>,
    _classes: [node::Registration; 3],
}

#[godot_api]
impl IObject for Library {
    fn init(base: Base<Object>) -> Self {
        main_thread::open();
        let classes =
            [node::register::<StateMachine>(), node::register::<State>(), node::register::<StateTransition>()];
        signals::register();
        super::blackboard::register();
        super::machine_methods::register();
        super::state::register();
        super::transition::register();
        Machines::set_observer(&editor::debugger::Attacher);
        Self { base, _classes: classes }
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        main_thread::close();
    }
}

/// Its base has it registered once the editor can take help pages, which is after the other classes.
#[derive(GodotClass)]
#[class(no_init, tool, internal, base = EditorScript, rename = StateMachineHelp)]
struct Help {
    base: Base<EditorScript>,
}

fn load_help() {
    if is_editor() {
        editor::help::pages().iter().for_each(|page| call::load_help(page));
    }
}

when_registered!(Help, load_help);
