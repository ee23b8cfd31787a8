//! The nodes that can play a state's animation, behind one interface.

mod player;
mod sprite;
mod tree;

use godot::classes::{AnimationPlayer, AnimationTree};
use godot::prelude::*;
use serde::{Deserialize, Serialize};

/// The classes that can be a `state_animator`.
pub(crate) const CLASSES: [&str; 4] = ["AnimationPlayer", "AnimatedSprite2D", "AnimatedSprite3D", "AnimationTree"];

/// How far an animation has got, in its animator's own unit.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Playhead {
    position: f64,
    is_playing: bool,
}

/// All but `names` and `has` take the name of an animation that it has.
pub(crate) trait Animator {
    fn names(&self) -> Vec<String>;
    fn has(&self, name: &StringName) -> bool;
    fn loops(&self, name: &StringName) -> bool;
    /// Unless `from_start`, an animation that is playing already goes on.
    fn play(&mut self, name: &StringName, from_start: bool);
    /// Where it is in this animation, or `None` if it is showing another.
    fn playhead(&self, name: &StringName) -> Option<Playhead>;
    /// Goes back to where [`playhead`](Self::playhead) was, as nearly as it can, and sets off none of the animation's keys.
    fn restore(&mut self, name: &StringName, playhead: Playhead);
    /// Whether an `animation_finished` with these arguments is the end of this animation.
    fn has_finished(&self, name: &StringName, arguments: &[&Variant]) -> bool;
}

/// `None` for a node of none of the [`CLASSES`].
pub(crate) fn animator(node: Gd<Node>) -> Option<Box<dyn Animator>> {
    let node = match node.try_cast::<AnimationPlayer>() {
        Ok(player) => return Some(Box::new(player)),
        Err(node) => node,
    };
    match node.try_cast::<AnimationTree>() {
        Ok(tree) => Some(Box::new(tree)),
        Err(node) => sprite::Sprite::of(node).map(|sprite| Box::new(sprite) as _),
    }
}

/// Why an animation can't be played, with the fix.
pub(crate) fn missing(name: &StringName, node: &Gd<Node>, animator: &dyn Animator) -> String {
    let (name, names) = (name.to_string(), animator.names());
    let advice = state_machine_core::likely_name(&name, names.iter().map(String::as_str))
        .map_or("Add it there, or choose another state_animation.".into(), |it| format!("Did you mean \"{it}\"?"));
    format!("its animation \"{name}\" is not in \"{}\". {advice}", node.get_name())
}
