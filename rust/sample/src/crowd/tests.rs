//! A sheep's whole chart, run with no engine.

use std::rc::Rc;

use godot::prelude::*;
use godot_state_machine::prelude::*;

use super::sheep::{Body, Graze, Pose, Sheep, SheepEvent, states};

#[test]
fn the_chart_has_no_mistakes() {
    assert_eq!(states().validate(), [""; 0]);
}

#[test]
fn a_scared_sheep_runs_away_and_then_goes_home() {
    let body = Rc::new(Body::default());
    let sheep = TestMachine::new(&states()).with_agent(Sheep::new(Rc::clone(&body))).start();
    assert!(sheep.is_in::<Graze>());

    sheep.send(SheepEvent::Scared(Vector2::new(-40.0, 0.0)));
    sheep.advance(0.25);
    assert_eq!(body.pose.get(), Pose::Fleeing);
    assert!(body.position.get().x > 25.0);

    sheep.play(5.0);
    assert_eq!(sheep.take_entered()[..4], ["Graze", "Flee", "Wander", "Graze"]);
}

#[test]
fn a_sheep_that_is_left_alone_keeps_near_its_home() {
    for seed in 1..=20 {
        let body = Rc::new(Body::default());
        let sheep = TestMachine::new(&states()).with_agent(Sheep::new(Rc::clone(&body))).with_seed(seed).start();
        sheep.play(30.0);
        assert!(sheep.take_entered().len() > 5);
        assert!(body.position.get().length() < 14.001);
    }
}
