//! Registering the classes as the library loads, and letting go of the engine as it closes.

use godot::classes::EditorScript;
use godot::prelude::*;

use super::tuned_fields::{self, FieldNames};
use crate::editor;
use crate::engine::{State, StateMachine, StateTransition, call, is_editor, main_thread, node, properties, signals};
use crate::machine::Machines;

/// gdext makes a singleton when the classes are registered and frees it when they go, so a game's own entry point
/// has nothing to call.
#[derive(GodotClass)]
#[class(singleton, internal, base = Object, rename = StateMachineLibrary)]
struct Library {
    base: Base<Object>,
    _classes: [node::Registration; 3],
    _tuned: FieldNames,
}

#[godot_api]
impl IObject for Library {
    fn init(base: Base<Object>) -> Self {
        main_thread::open();
        let tuned = tuned_fields::any().then(properties::callbacks::<State>);
        let classes = [
            node::register::<StateMachine>(None),
            node::register::<State>(tuned),
            node::register::<StateTransition>(None),
        ];
        signals::register();
        super::blackboard::register();
        super::machine_methods::register();
        super::state::register();
        super::transition::register();
        Machines::set_observer(&editor::debugger::Attacher);
        Self { base, _classes: classes, _tuned: FieldNames::register() }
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
