//! Classes that the engine calls for us, and that users never see.

use godot::classes::{EditorScript, InputEvent};
use godot::obj::cap::GodotRegisterClass;
use godot::prelude::*;
use godot::private::{__GODOT_SHARD_REGISTRY, ClassShard, ITraitImpl, ShardItem};
use godot_core::builder::ClassBuilder;

use super::{State, StateMachine, StateTransition};
use crate::ffi::node;
use crate::scheduler::{Frame, run_pass};
use crate::{editor, ffi, world};

/// Runs one lane of the scheduler.
#[derive(GodotClass)]
#[class(init, internal, base = Node, rename = StateMachineTicker)]
pub(crate) struct Ticker {
    base: Base<Node>,
}

#[godot_api]
impl INode for Ticker {
    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        run_pass(this.upcast(), Frame::Physics, delta);
    }

    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        run_pass(this.upcast(), Frame::Process, delta);
    }
}

/// Hears unhandled input for its parent machine.
#[derive(GodotClass)]
#[class(init, internal, base = Node, rename = StateMachineInputRelay)]
pub(crate) struct InputRelay {
    base: Base<Node>,
}

#[godot_api]
impl INode for InputRelay {
    #[func(gd_self)]
    fn unhandled_input(this: Gd<Self>, event: Gd<InputEvent>) {
        this.get_parent()
            .and_then(|machine| world::world()?.machine(machine.instance_id()))
            .inspect(|runtime| runtime.offer_input(&event));
    }
}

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
        world::open();
        let classes =
            [node::register::<StateMachine>(), node::register::<State>(), node::register::<StateTransition>()];
        super::signals::register();
        super::blackboard::register();
        super::machine_members::register();
        super::state::register();
        super::transition::register();
        Self { base, _classes: classes }
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        world::close();
    }
}

/// Its base has it registered once the editor can take help pages, which is after the other classes.
#[derive(GodotClass)]
#[class(no_init, tool, internal, base = EditorScript, rename = StateMachineHelp)]
struct Help {
    base: Base<EditorScript>,
}

impl GodotRegisterClass for Help {
    fn __godot_register_class(_: &mut ClassBuilder<Self>) {
        if super::is_editor() {
            editor::help::pages().iter().for_each(|page| ffi::call::load_help(page));
        }
    }
}

godot::sys::shard_add!(__GODOT_SHARD_REGISTRY; ClassShard::new::<Help>(ShardItem::ITraitImpl(ITraitImpl::default().with_register::<Help>())));
