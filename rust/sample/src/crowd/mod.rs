//! The Crowd scene: a flock in which each sheep has a machine of its own, drawn as one MultiMesh.

mod sheep;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use godot::classes::{IMultiMeshInstance2D, MultiMeshInstance2D};
use godot::global::randf;
use godot::prelude::*;
use godot_state_machine::prelude::*;

use self::sheep::{Body, Pose, Sheep, SheepEvent};

#[derive(GodotClass)]
#[class(init, base = MultiMeshInstance2D)]
pub struct Flock {
    #[export]
    #[init(val = 10_000)]
    size: i32,
    /// Where the sheep start.
    #[export]
    pasture: Rect2,
    members: Vec<(Rc<Body>, Gd<StateMachine>)>,
    base: Base<MultiMeshInstance2D>,
}

#[godot_api]
impl IMultiMeshInstance2D for Flock {
    fn ready(&mut self) {
        let states = sheep::states();
        for _ in 0..self.size {
            let body = Rc::new(Body::default());
            body.position
                .set(self.pasture.position + self.pasture.size * Vector2::new(randf() as real, randf() as real));
            let machine = StateMachine::new_alloc();
            machine.attach(&states);
            let mut sheep = Gd::from_object(Sheep::new(Rc::clone(&body))).upcast::<Node>();
            sheep.add_child(&machine);
            self.base_mut().add_child(&sheep);
            self.members.push((body, machine));
        }
    }

    fn process(&mut self, _delta: f64) {
        let Some(mut multimesh) = self.base().get_multimesh() else { return };
        let instances: Vec<_> = self.members.iter().map(|(body, _)| instance(body)).collect();
        multimesh.set_instance_count(instances.len() as i32);
        multimesh.set_buffer(&instances.as_flattened().into());
    }
}

#[godot_api]
impl Flock {
    /// Startles the sheep within `radius` of a point.
    #[func]
    fn scare(&self, point: Vector2, radius: real) {
        for (body, machine) in &self.members {
            if body.pose.get() != Pose::Fleeing && body.position.get().distance_squared_to(point) < radius * radius {
                machine.send(SheepEvent::Scared(point));
            }
        }
    }

    /// How many sheep are grazing, wandering and fleeing.
    #[func]
    fn census(&self) -> PackedInt32Array {
        let mut counts = [0; 3];
        for (body, _) in &self.members {
            counts[body.pose.get() as usize] += 1;
        }
        counts.into()
    }

    #[func]
    fn position_of(&self, index: u32) -> Vector2 {
        self.members.get(index as usize).map_or(Vector2::ZERO, |(body, _)| body.position.get())
    }
}

/// A MultiMesh's record of one instance: two rows of a transform, then a colour.
fn instance(body: &Body) -> [f32; 12] {
    let [x, y] = body.position.get().to_array().map(real::as_f32);
    let [red, green, blue] = match body.pose.get() {
        Pose::Grazing => [1.0, 0.95, 0.86],
        Pose::Wandering => [0.66, 0.84, 1.0],
        Pose::Fleeing => [1.0, 0.48, 0.42],
    };
    // A quad mesh's y axis points up.
    [1.0, 0.0, 0.0, x, 0.0, -1.0, 0.0, y, red, green, blue, 1.0]
}
