//! One member of the crowd, and its states.

use std::cell::Cell;
use std::f64::consts::TAU;
use std::rc::Rc;

use godot::prelude::*;
use godot_state_machine::prelude::*;

/// What a sheep is seen to be doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Pose {
    #[default]
    Grazing,
    Wandering,
    Fleeing,
}

/// What the flock draws. It is plain shared memory, because borrowing 10,000 Godot objects on each frame is slow.
#[derive(Default)]
pub(super) struct Body {
    pub(super) position: Cell<Vector2>,
    pub(super) pose: Cell<Pose>,
}

#[derive(GodotClass)]
#[class(init, base = Node)]
pub(super) struct Sheep {
    body: Rc<Body>,
    home: Vector2,
}

impl Sheep {
    pub(super) fn new(body: Rc<Body>) -> Self {
        Self { home: body.position.get(), body }
    }
}

#[derive(StateEvent)]
pub(super) enum SheepEvent {
    Restless,
    Scared(Vector2),
}

register_states!(Sheep: Graze, Walk);

/// The chart that every sheep shares. It needs no State nodes.
pub(super) fn states() -> Blueprint {
    States::<Sheep>::new()
        .any_state(Transition::to_named("Flee").on(SheepEvent::SCARED))
        .state::<Graze>()
        .on_named(SheepEvent::RESTLESS, "Wander")
        .state_with(|| Walk { pose: Pose::Wandering, speed: 24.0, ..Walk::default() })
        .named("Wander")
        .on::<Graze>("done")
        .state_with(|| Walk { pose: Pose::Fleeing, speed: 130.0, ..Walk::default() })
        .named("Flee")
        .on_named("done", "Wander")
        .build()
}

/// It has no `physics_update`, so a grazing sheep is not visited until its timer is due.
#[derive(Default)]
pub(super) struct Graze;

impl Behavior<Sheep> for Graze {
    fn enter(&mut self, cx: &mut Context<Sheep>) {
        cx.agent().body.pose.set(Pose::Grazing);
        cx.wait_in_state(0.2 + 7.8 * cx.random(), SheepEvent::Restless);
    }
}

/// A walk in a straight line. It keeps the body, so a tick does not borrow the agent.
#[derive(Default)]
struct Walk {
    pose: Pose,
    speed: real,
    body: Rc<Body>,
    goal: Vector2,
}

impl Behavior<Sheep> for Walk {
    fn enter(&mut self, cx: &mut Context<Sheep>) {
        let (event, aside) = (cx.event(), Vector2::from_angle((TAU * cx.random()) as real));
        let sheep = cx.agent();
        let here = sheep.body.position.get();
        self.goal = match event {
            Some(SheepEvent::Scared(threat)) => here + (here - threat).normalized_or_zero() * 60.0 + aside * 25.0,
            _ => sheep.home + aside * 14.0,
        };
        self.body = Rc::clone(&sheep.body);
        self.body.pose.set(self.pose);
    }

    fn physics_update(&mut self, _cx: &mut Context<Sheep>, delta: f64) -> Next<Sheep> {
        self.body.position.update(|position| position.move_toward(self.goal, self.speed * delta as real));
        if self.body.position.get() == self.goal { Next::Done } else { Next::Stay }
    }
}
