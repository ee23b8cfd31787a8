//! The platformer's player. `godot_project/platformer/player.gd` is the same player in GDScript.

mod states;

use godot::classes::{AnimatedSprite2D, Area2D, CharacterBody2D, ICharacterBody2D, Input};
use godot::prelude::*;
use godot_state_machine::prelude::*;

use self::states::{Idle, Run};

/// How long before landing a press of jump still counts, in seconds.
const JUMP_BUFFER: f64 = 0.15;

#[derive(StateEvent)]
enum PlayerEvent {
    Jump,
}

#[derive(GodotClass)]
#[class(init, base = CharacterBody2D)]
pub struct RustPlayer {
    #[export]
    #[init(val = 5000.0)]
    speed: f64,
    #[export]
    #[init(val = 300.0)]
    jump_velocity: real,
    #[init(node = "Sprite")]
    sprite: OnReady<Gd<AnimatedSprite2D>>,
    #[init(node = "Reach")]
    reach: OnReady<Gd<Area2D>>,
    base: Base<CharacterBody2D>,
}

#[godot_api]
impl ICharacterBody2D for RustPlayer {
    fn physics_process(&mut self, delta: f64) {
        if Input::singleton().is_action_just_pressed("jump") {
            self.state_machine().buffer_event(JUMP_BUFFER, PlayerEvent::Jump);
        }
        self.state_machine().advance(delta);

        let has_landed = self.fall_and_move(delta);

        // A buffered event is offered again when the state changes, and a drop from a ledge changes none.
        let machine = self.state_machine();
        if has_landed && (machine.is_in::<Idle>() || machine.is_in::<Run>()) {
            machine.restart_state(machine.current_state());
        }
    }
}

impl RustPlayer {
    /// Applies gravity, makes the tick's one move, and says whether that was a landing.
    fn fall_and_move(&mut self, delta: f64) -> bool {
        let mut body = self.base_mut();
        let was_in_air = !body.is_on_floor();
        if was_in_air {
            let velocity = body.get_velocity() + body.get_gravity() * delta as real;
            body.set_velocity(velocity);
        }
        body.move_and_slide();
        was_in_air && body.is_on_floor()
    }

    fn play(&mut self, animation: &str) {
        self.sprite.play_ex().name(animation).done();
    }

    fn face(&mut self, direction: real) {
        if direction != 0.0 {
            self.sprite.set_flip_h(direction < 0.0);
        }
    }

    fn set_horizontal_velocity(&mut self, x: real) {
        let velocity = Vector2 { x, ..self.base().get_velocity() };
        self.base_mut().set_velocity(velocity);
    }
}
