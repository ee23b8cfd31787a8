//! The Godot classes' members, as scripts see them. Each call is passed on by instance id.

mod blackboard;
mod library;
mod machine;
mod machine_methods;
mod state;
mod transition;
mod tuned_fields;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo};

use crate::animation;
use crate::chart::PartSettings;
use crate::editor;
use crate::engine::is_editor;
use crate::engine::members::hint;
use crate::engine::tree::NodeId;
use crate::machine::{self as machines, Effect};

/// Passes a notification to the editor's side or the game's.
#[inline]
fn notify(node: NodeId, what: NodeNotification, in_game: fn(NodeId, NodeNotification)) {
    if is_editor() { editor::notified(node, what) } else { in_game(node, what) }
}

fn animator_hint() -> Option<PropertyHintInfo> {
    hint(PropertyHint::NODE_TYPE, &animation::CLASSES.join(","))
}

/// Changes a setting of a state or a transition.
fn edit_part<S: PartSettings, R>(part: InstanceId, effect: Effect, change: impl FnOnce(&mut S) -> R) {
    machines::edit_part(part, effect, change);
    editor::setting_changed(part);
}
