//! An `AnimationPlayer`.

use godot::classes::AnimationPlayer;
use godot::classes::animation::LoopMode;
use godot::prelude::*;

use super::{Animator, Playhead};

fn is_assigned(player: &Gd<AnimationPlayer>, name: &StringName) -> bool {
    // Its type changed from String to StringName within Godot 4.
    player.get("assigned_animation").stringify() == GString::from(name)
}

impl Animator for Gd<AnimationPlayer> {
    fn names(&self) -> Vec<String> {
        self.get_animation_list().as_slice().iter().map(String::from).collect()
    }

    fn has(&self, name: &StringName) -> bool {
        self.has_animation(name)
    }

    fn loops(&self, name: &StringName) -> bool {
        self.get_animation(name).is_some_and(|animation| animation.get_loop_mode() != LoopMode::NONE)
    }

    fn play(&mut self, name: &StringName, from_start: bool) {
        if from_start && is_assigned(self, name) {
            self.stop_ex().keep_state(true).done();
        }
        self.play_ex().name(name).done();
    }

    fn playhead(&self, name: &StringName) -> Option<Playhead> {
        is_assigned(self, name)
            .then(|| Playhead { position: self.get_current_animation_position(), is_playing: self.is_playing() })
    }

    fn restore(&mut self, name: &StringName, playhead: Playhead) {
        self.stop_ex().keep_state(true).done();
        self.play_ex().name(name).custom_blend(0.0).done();
        // A seek to the very end would announce that end a second time.
        if !playhead.is_playing {
            self.pause();
        }
        if playhead.position > 0.0 {
            self.seek_ex(playhead.position).update(true).update_only(true).done();
        }
    }

    fn has_finished(&self, name: &StringName, arguments: &[&Variant]) -> bool {
        arguments.first().is_some_and(|finished| finished.stringify() == GString::from(name))
    }
}
