//! The examples of `docs/rust-states.md` that are not in the sample.

use godot::prelude::*;
use godot_state_machine::prelude::*;

#[derive(StateEvent)]
enum Fight {
    Hit { damage: i32 },
    Heal,
}

const HEALTH: BlackboardKey<i32> = BlackboardKey::new("health");

#[derive(Default)]
struct Alive;

impl Behavior<Node> for Alive {
    fn handle_event(&mut self, cx: &mut Context<Node>, _name: &str) -> Option<Next<Node>> {
        let health = match cx.event()? {
            Fight::Hit { damage } => cx.blackboard().read(HEALTH).unwrap_or(5) - damage,
            Fight::Heal => 5,
        };
        cx.blackboard().write(HEALTH, health);
        Some(if health > 0 { Next::Stay } else { Next::to_named("Dead") })
    }
}

register_states!(Node: Alive => ["Dead"]);

fn states() -> Blueprint {
    States::<Node>::new().state::<Alive>().plain("Dead").on::<Alive>(Fight::HEAL).build()
}

#[test]
fn two_hits_are_too_many() {
    assert_eq!(states().validate(), [""; 0]);
    let machine = TestMachine::<Node>::new(&states()).start();
    machine.send(Fight::Hit { damage: 3 });
    assert_eq!(machine.blackboard().read(HEALTH), Some(2));
    machine.send(Fight::Hit { damage: 3 });
    machine.send(Fight::Heal);
    assert_eq!(machine.take_entered(), ["Alive", "Dead", "Alive"]);
}
