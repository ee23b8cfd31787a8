//! One member of the crowd, and its states.

use std::cell::Cell;
use std::f64::consts::TAU;
use std::rc::Rc;

use godot::global::randf_range;
use godot::prelude::*;
use godot_state_machine::prelude::*;

/// What a sheep is seen to be doing.
#[derive(Clone, Copy, Default, PartialEq)]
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
    pub(super) fn new(body: Rc<Body>) -> Gd<Self> {
        Gd::from_object(Self { home: body.position.get(), body })
    }
}

register_states!(Sheep: Graze, Wander, Flee);

/// The chart that every sheep shares. It needs no State nodes.
pub(super) fn states() -> Blueprint {
    States::<Sheep>::new()
        .any_state(Transition::to::<Flee>().on("scared"))
        .state::<Graze>()
        .on::<Wander>("restless")
        .state::<Wander>()
        .state::<Flee>()
        .build()
}

/// It has no `physics_update`, so a grazing sheep is not visited until its timer is due.
#[derive(Default)]
struct Graze;

impl Behavior<Sheep> for Graze {
    fn enter(&mut self, cx: &mut Context<Sheep>) {
        cx.agent().body.pose.set(Pose::Grazing);
        cx.wait_in_state(randf_range(0.2, 8.0), "restless");
    }
}

#[derive(Default)]
struct Wander(Trip);

impl Behavior<Sheep> for Wander {
    fn enter(&mut self, cx: &mut Context<Sheep>) {
        let sheep = cx.agent();
        let goal = sheep.home + random_direction() * 14.0;
        self.0 = Trip::begin(&sheep, Pose::Wandering, goal);
    }

    fn physics_update(&mut self, _cx: &mut Context<Sheep>, delta: f64) -> Next<Sheep> {
        if self.0.step(24.0 * delta) { Next::to::<Graze>() } else { Next::Stay }
    }
}

#[derive(Default)]
struct Flee(Trip);

impl Behavior<Sheep> for Flee {
    fn enter(&mut self, cx: &mut Context<Sheep>) {
        let threat = cx.event_data::<Vector2>().unwrap_or_default();
        let sheep = cx.agent();
        let position = sheep.body.position.get();
        let goal = position + (position - threat).normalized_or_zero() * 60.0 + random_direction() * 25.0;
        self.0 = Trip::begin(&sheep, Pose::Fleeing, goal);
    }

    fn physics_update(&mut self, _cx: &mut Context<Sheep>, delta: f64) -> Next<Sheep> {
        if self.0.step(130.0 * delta) { Next::to::<Wander>() } else { Next::Stay }
    }
}

/// A walk in a straight line. It keeps the body, so a tick does not borrow the agent.
#[derive(Default)]
struct Trip {
    body: Rc<Body>,
    goal: Vector2,
}

impl Trip {
    fn begin(sheep: &Sheep, pose: Pose, goal: Vector2) -> Self {
        sheep.body.pose.set(pose);
        Self { body: Rc::clone(&sheep.body), goal }
    }

    /// Moves on by `distance`, and says whether the trip is over.
    fn step(&self, distance: f64) -> bool {
        self.body.position.update(|position| position.move_toward(self.goal, distance as f32));
        self.body.position.get() == self.goal
    }
}

fn random_direction() -> Vector2 {
    Vector2::from_angle(randf_range(0.0, TAU) as f32)
}
