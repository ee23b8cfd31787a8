//! The benchmarks' enemy, as a Rust game would write it.

use godot::prelude::*;
use godot_state_machine::prelude::*;

const FAR: f64 = 10.0;

#[derive(GodotClass)]
#[class(init, base = Node)]
struct BenchEnemy {
    #[init(val = 100.0)]
    health: f64,
    #[init(val = FAR)]
    distance: f64,
    #[init(val = 4.0)]
    speed: f64,
    #[init(val = 1.0)]
    reach: f64,
    steps: i64,
}

#[godot_api]
impl BenchEnemy {
    #[func]
    fn get_steps(&self) -> i64 {
        self.steps
    }

    fn close_in(&mut self, delta: f64) {
        self.distance -= self.speed * delta;
        self.steps += 1;
    }
}

#[derive(Default)]
struct BenchPatrol;

impl Behavior<BenchEnemy> for BenchPatrol {
    fn physics_update(&mut self, cx: &mut Context<BenchEnemy>, delta: f64) -> Next<BenchEnemy> {
        let mut enemy = cx.agent();
        enemy.close_in(delta);
        match enemy.distance {
            _ if enemy.health <= 0.0 => Next::to::<BenchDead>(),
            ..6.0 => Next::to::<BenchChase>(),
            _ => Next::Stay,
        }
    }
}

#[derive(Default)]
struct BenchChase;

impl Behavior<BenchEnemy> for BenchChase {
    fn physics_update(&mut self, cx: &mut Context<BenchEnemy>, delta: f64) -> Next<BenchEnemy> {
        let mut enemy = cx.agent();
        enemy.close_in(delta);
        match enemy.distance {
            _ if enemy.health <= 0.0 => Next::to::<BenchDead>(),
            distance if distance < enemy.reach => Next::to::<BenchAttack>(),
            distance if distance > 12.0 => Next::to::<BenchPatrol>(),
            _ => Next::Stay,
        }
    }
}

#[derive(Default)]
struct BenchAttack;

impl Behavior<BenchEnemy> for BenchAttack {
    fn enter(&mut self, cx: &mut Context<BenchEnemy>) {
        cx.agent().distance = FAR;
    }

    fn physics_update(&mut self, cx: &mut Context<BenchEnemy>, _delta: f64) -> Next<BenchEnemy> {
        if cx.agent().health <= 0.0 {
            Next::to::<BenchDead>()
        } else if cx.time_in_state() >= 0.5 {
            Next::to::<BenchPatrol>()
        } else {
            Next::Stay
        }
    }
}

#[derive(Default)]
struct BenchDead;

impl Behavior<BenchEnemy> for BenchDead {}

register_states!(BenchEnemy: BenchPatrol, BenchChase, BenchAttack, BenchDead);

pub(super) fn blueprint() -> Blueprint {
    States::<BenchEnemy>::new()
        .state::<BenchPatrol>()
        .state::<BenchChase>()
        .state::<BenchAttack>()
        .state::<BenchDead>()
        .build()
}

/// The least that any Rust code pays to move a crowd of these: one bind of each in each tick, with no machine.
#[derive(GodotClass)]
#[class(init)]
struct BenchBinds {
    enemies: Vec<Gd<BenchEnemy>>,
}

#[godot_api]
impl BenchBinds {
    #[func]
    fn add(&mut self, enemy: Gd<BenchEnemy>) {
        self.enemies.push(enemy);
    }

    #[func]
    fn tick(&mut self, delta: f64) {
        self.enemies.iter_mut().for_each(|enemy| enemy.bind_mut().close_in(delta));
    }
}
