//! The player's states. `rust_player.tscn` names each in the `rust_type` of a State node.

use godot::classes::Input;
use godot::prelude::*;
use godot_state_machine::prelude::*;

use super::{PlayerEvent, RustPlayer as Player};

register_states!(Player: Idle => [Run, Jump, Pick], Run => [Idle, Jump], Jump => [Idle], Pick => [Idle]);

#[derive(Default)]
pub(super) struct Idle;

impl Behavior<Player> for Idle {
    fn enter(&mut self, cx: &mut Context<Player>) {
        cx.agent().play("idle");
        cx.agent().set_horizontal_velocity(0.0);
    }

    fn handle_event(&mut self, cx: &mut Context<Player>, _name: &str) -> Option<Next<Player>> {
        try_jump(cx)
    }

    fn physics_update(&mut self, _cx: &mut Context<Player>, _delta: f64) -> Next<Player> {
        if horizontal_axis().abs() > 0.25 {
            Next::to::<Run>()
        } else if Input::singleton().is_action_just_pressed("pick") {
            Next::to::<Pick>()
        } else {
            Next::Stay
        }
    }
}

#[derive(Default)]
pub(super) struct Run;

impl Run {
    /// `speed` is scaled by a 60 Hz tick, not by the real one, so that the tick rate does not change it.
    const TICK: f64 = 1.0 / 60.0;
}

impl Behavior<Player> for Run {
    fn enter(&mut self, cx: &mut Context<Player>) {
        cx.agent().play("run");
    }

    fn handle_event(&mut self, cx: &mut Context<Player>, _name: &str) -> Option<Next<Player>> {
        try_jump(cx)
    }

    fn physics_update(&mut self, cx: &mut Context<Player>, _delta: f64) -> Next<Player> {
        let axis = horizontal_axis();
        if axis == 0.0 {
            return Next::to::<Idle>();
        }
        let mut player = cx.agent();
        let speed = (player.speed * Self::TICK) as real;
        player.set_horizontal_velocity(axis.signum() * speed);
        player.face(axis);
        Next::Stay
    }
}

/// Crouches while jump is held, and leaps when it is let go.
#[derive(Tunable)]
struct Jump {
    /// How long jump must be held for the highest leap.
    #[tune(default = 1.0, range = 0.05..=3.0, step = 0.05, suffix = "s")]
    full_charge: f64,
    charge: f64,
    is_launched: bool,
}

impl Behavior<Player> for Jump {
    // Each jump starts afresh, so there is nothing to reset.
    const LIFETIME: Lifetime = Lifetime::PerEntry;

    fn enter(&mut self, cx: &mut Context<Player>) {
        cx.agent().play("jump_prepare");
        cx.agent().set_horizontal_velocity(0.0);
    }

    fn physics_update(&mut self, cx: &mut Context<Player>, delta: f64) -> Next<Player> {
        let mut player = cx.agent();
        if self.is_launched {
            return if player.base().is_on_floor() { Next::to::<Idle>() } else { Next::Stay };
        }
        // Asking whether jump is held, not whether it was just released, can't miss a quick tap.
        if Input::singleton().is_action_pressed("jump") {
            self.charge += delta;
            player.face(aim().x);
        } else {
            self.is_launched = true;
            player.play("jump");
            let velocity = aim() * player.jump_velocity * (self.charge / self.full_charge).min(1.0) as real;
            player.base_mut().set_velocity(velocity);
        }
        Next::Stay
    }
}

#[derive(Default)]
struct Pick;

impl Behavior<Player> for Pick {
    fn enter(&mut self, cx: &mut Context<Player>) {
        cx.agent().play("pick");
        // The borrow ends here, so whoever hears of the gem is free to use the player.
        let item = cx.agent().reach.get_overlapping_areas().front();
        if let Some(mut item) = item {
            item.call("collect", &[]);
        }
    }

    fn physics_update(&mut self, cx: &mut Context<Player>, _delta: f64) -> Next<Player> {
        if cx.agent().sprite.is_playing() { Next::Stay } else { Next::to::<Idle>() }
    }
}

/// Starts a jump, if the event asks for one and there is ground to jump from.
fn try_jump(cx: &mut Context<Player>) -> Option<Next<Player>> {
    match cx.event()? {
        PlayerEvent::Jump => cx.agent().base().is_on_floor().then(Next::to::<Jump>),
    }
}

fn horizontal_axis() -> real {
    real::from_f32(Input::singleton().get_axis("move_left", "move_right"))
}

/// The direction held, raised to at least 45 degrees so that a jump always leaves the ground.
fn aim() -> Vector2 {
    let held = Input::singleton().get_vector("move_left", "move_right", "move_up", "move_down");
    if held.x == 0.0 { Vector2::UP } else { Vector2::new(held.x, held.y.min(-held.x.abs())).normalized() }
}
