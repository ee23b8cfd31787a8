//! An `AnimatedSprite2D` or an `AnimatedSprite3D`, which share their members' names but no base class.

use godot::classes::SpriteFrames;
use godot::prelude::*;

use super::{Animator, Playhead};
use crate::engine::cast;

pub(super) struct Sprite(Gd<Node>);

impl Sprite {
    pub(super) fn of(node: Gd<Node>) -> Option<Self> {
        ["AnimatedSprite2D", "AnimatedSprite3D"]
            .into_iter()
            .any(|class| cast::is_named(&node, class))
            .then_some(Self(node))
    }

    fn frames(&self) -> Option<Gd<SpriteFrames>> {
        self.0.get("sprite_frames").try_to().ok()
    }

    fn shows(&self, name: &StringName) -> bool {
        self.0.get("animation") == name.to_variant()
    }
}

impl Animator for Sprite {
    fn names(&self) -> Vec<String> {
        let names = self.frames().map(|frames| frames.get_animation_names()).unwrap_or_default();
        names.as_slice().iter().map(String::from).collect()
    }

    fn has(&self, name: &StringName) -> bool {
        self.frames().is_some_and(|frames| frames.has_animation(name))
    }

    fn loops(&self, name: &StringName) -> bool {
        self.frames().is_some_and(|frames| frames.get_animation_loop(name))
    }

    fn play(&mut self, name: &StringName, from_start: bool) {
        if from_start && self.shows(name) {
            self.0.call("stop", &[]);
        }
        self.0.call("play", &[name.to_variant()]);
    }

    /// Two for each frame, so that the end of one is not the start of the next.
    fn playhead(&self, name: &StringName) -> Option<Playhead> {
        let number = |property: &str| self.0.get(property).try_to_relaxed::<f64>().unwrap_or_default();
        self.shows(name).then(|| Playhead {
            position: 2.0 * number("frame") + number("frame_progress"),
            is_playing: self.0.clone().call("is_playing", &[]).booleanize(),
        })
    }

    fn restore(&mut self, name: &StringName, Playhead { position, is_playing }: Playhead) {
        self.play(name, false);
        self.0.call("set_frame_and_progress", vslice![(position / 2.0) as i32, position % 2.0]);
        if !is_playing {
            self.0.call("pause", &[]);
        }
    }

    fn has_finished(&self, name: &StringName, _: &[&Variant]) -> bool {
        self.shows(name)
    }
}
