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

/// The least that a crowd of Rust states costs: one call through a box for each, with no machine.
#[derive(GodotClass)]
#[class(init)]
struct BenchBoxes {
    counters: Vec<Box<dyn FnMut() -> i64>>,
    last_count: i64,
}

#[godot_api]
impl BenchBoxes {
    #[func]
    fn add(&mut self) {
        let mut calls = 0;
        self.counters.push(Box::new(move || {
            calls += 1;
            calls
        }));
    }

    #[func]
    fn tick(&mut self) {
        self.counters.iter_mut().for_each(|count| self.last_count = count());
    }

    #[func]
    fn calls(&self) -> i64 {
        self.last_count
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
