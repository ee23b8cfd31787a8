//! The Rust states that the benchmarks measure.

use godot::global::Error;
use godot::prelude::*;
use godot_state_machine::prelude::*;

/// Does what the benchmarks' scripted states do.
#[derive(Default)]
struct BenchCounter {
    calls: i64,
}

impl Behavior<Node> for BenchCounter {
    fn enter(&mut self, _cx: &mut Context<Node>) {
        self.calls += 1;
    }

    fn exit(&mut self, _cx: &mut Context<Node>) {
        self.calls += 1;
    }

    fn physics_update(&mut self, _cx: &mut Context<Node>, _delta: f64) -> Next<Node> {
        self.calls += 1;
        Next::Stay
    }

    fn handle_event(&mut self, cx: &mut Context<Node>, _event: &str) -> Option<Next<Node>> {
        cx.blackboard().set("calls", self.calls);
        Some(Next::Stay)
    }
}

register_states!(Node: BenchCounter);

#[derive(GodotClass)]
#[class(no_init)]
struct BenchStates {
    blueprint: Blueprint,
}

#[godot_api]
impl BenchStates {
    #[func]
    fn named(names: Array<GString>) -> Gd<Self> {
        let add = |states: States<Node>, name: GString| states.state::<BenchCounter>().named(&name.to_string());
        Gd::from_object(Self { blueprint: names.iter_shared().fold(States::new(), add).build() })
    }

    #[func]
    fn enemy() -> Gd<Self> {
        Gd::from_object(Self { blueprint: super::bench_enemy::blueprint() })
    }

    #[func]
    fn attach(&self, machine: Gd<StateMachine>) {
        machine.attach(&self.blueprint);
    }

    /// How many hooks the active state has run.
    #[func]
    fn calls(machine: Gd<StateMachine>) -> i64 {
        machine.send_event("report");
        machine.blackboard().get("calls").unwrap_or_default()
    }
}

/// Machines held on the Rust side, as rollback code would hold them.
#[derive(GodotClass)]
#[class(init)]
struct BenchRollback {
    machines: Vec<Gd<StateMachine>>,
}

#[godot_api]
impl BenchRollback {
    #[func]
    fn add(&mut self, machine: Gd<StateMachine>) {
        self.machines.push(machine);
    }

    /// Whether every machine was saved and loaded.
    #[func]
    fn save_and_load(&self) -> bool {
        self.machines
            .iter()
            .all(|machine| machine.snapshot().is_some_and(|save| machine.restore(&save, false) == Error::OK))
    }
}
