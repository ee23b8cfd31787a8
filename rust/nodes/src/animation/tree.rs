//! An `AnimationTree`. A name is a node of its state machine, or a path such as `Ground/Run` to one inside another.

use godot::classes::animation::LoopMode;
use godot::classes::{
    AnimationNode, AnimationNodeAnimation, AnimationNodeStateMachine, AnimationNodeStateMachinePlayback, AnimationTree,
};
use godot::prelude::*;

use super::{Animator, Playhead};
use crate::engine::cast;

type Playback = Gd<AnimationNodeStateMachinePlayback>;

/// The nodes inside a state machine or a blend tree, which list them only as properties.
fn children(node: &Gd<AnimationNode>) -> Vec<(String, Gd<AnimationNode>)> {
    let child = |property: VarDictionary| {
        let property = property.get("name")?.to_string();
        let name = property.strip_prefix("states/").or(property.strip_prefix("nodes/"))?.strip_suffix("/node")?;
        Some((name.to_owned(), node.get(&property).try_to().ok()?)).filter(|_| name != "Start" && name != "End")
    };
    node.get_property_list().iter_shared().filter_map(child).collect()
}

fn add_names(node: &Gd<AnimationNode>, prefix: &str, names: &mut Vec<String>) {
    for (name, child) in children(node) {
        names.extend(cast::is_named(node, "AnimationNodeStateMachine").then(|| format!("{prefix}{name}")));
        add_names(&child, &format!("{prefix}{name}/"), names);
    }
}

/// The node at a path, if a state machine can travel to it.
fn node_at(tree: &Gd<AnimationTree>, path: &StringName) -> Option<Gd<AnimationNode>> {
    let (mut parent, mut node) = (None, tree.get_tree_root()?.upcast::<AnimationNode>());
    for name in path.to_string().split('/') {
        let has_child = node.has_method("has_node") && node.call("has_node", vslice![name]).booleanize();
        let child = has_child.then(|| node.call("get_node", vslice![name]))?.try_to().ok()?;
        parent = Some(std::mem::replace(&mut node, child));
    }
    parent?.try_cast::<AnimationNodeStateMachine>().ok().map(|_| node)
}

/// Each state machine on the way to a node, outermost first, with the name of the next node inside it.
fn playbacks(tree: &Gd<AnimationTree>, path: &StringName) -> Vec<(Playback, StringName)> {
    let (path, mut folder) = (path.to_string(), String::from("parameters/"));
    let level = |name: &str| {
        let playback = tree.get(&format!("{folder}playback")).try_to().ok();
        folder += &format!("{name}/");
        Some((playback?, name.into()))
    };
    path.split('/').filter_map(level).collect()
}

fn clip_at(tree: &Gd<AnimationTree>, path: &StringName) -> Option<Gd<AnimationNodeAnimation>> {
    node_at(tree, path)?.try_cast().ok()
}

impl Animator for Gd<AnimationTree> {
    fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        self.get_tree_root().inspect(|root| add_names(&root.clone().upcast(), "", &mut names));
        names
    }

    fn has(&self, name: &StringName) -> bool {
        node_at(self, name).is_some()
    }

    fn loops(&self, name: &StringName) -> bool {
        clip_at(self, name).is_some_and(|clip| match clip.is_using_custom_timeline() {
            true => clip.get_loop_mode() != LoopMode::NONE,
            false => Some(clip.get_animation())
                .filter(|name| self.has_animation(name))
                .and_then(|name| self.get_animation(&name))
                .is_some_and(|animation| animation.get_loop_mode() != LoopMode::NONE),
        })
    }

    fn play(&mut self, name: &StringName, from_start: bool) {
        let levels = playbacks(self, name);
        let count = levels.len();
        for (level, (mut playback, next)) in levels.into_iter().enumerate() {
            // A travel to the current node does not restart it, and the last request of a frame wins.
            if from_start && level + 1 == count && playback.get_current_node() == next {
                playback.start(&next);
            } else {
                playback.travel(&next);
            }
        }
    }

    /// Between a travel and its arrival, it is at the start of the animation and not yet playing it.
    fn playhead(&self, name: &StringName) -> Option<Playhead> {
        let (playback, node) = playbacks(self, name).pop()?;
        let is_playing = playback.get_current_node() == node;
        Some(Playhead {
            position: if is_playing { playback.get_current_play_position().into() } else { 0.0 },
            is_playing,
        })
    }

    /// A tree can't be given a position, so the animation starts again.
    fn restore(&mut self, name: &StringName, _: Playhead) {
        playbacks(self, name).into_iter().for_each(|(mut playback, next)| playback.start(&next));
    }

    fn has_finished(&self, name: &StringName, arguments: &[&Variant]) -> bool {
        match clip_at(self, name) {
            Some(clip) => arguments.first().is_some_and(|finished| **finished == clip.get_animation().to_variant()),
            None => self.playhead(name).is_some_and(|playhead| playhead.is_playing),
        }
    }
}
