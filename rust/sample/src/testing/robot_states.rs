//! Rust states that write what they do in their robot's journal, and one that suits any agent.

use godot::classes::InputEvent;
use godot::prelude::*;
use godot_state_machine::prelude::*;
use serde::{Deserialize, Serialize};

use super::robot::Robot;

register_states!(Robot: Boot, Drive, Picky, Tally, Fresh, Hive, Lunge);
register_states!(Node: Clumsy);

/// Does what each event names.
#[derive(Default)]
pub(super) struct Boot;

impl Behavior<Robot> for Boot {
    fn enter(&mut self, cx: &mut Context<Robot>) {
        cx.agent().note("+Boot");
    }

    fn exit(&mut self, cx: &mut Context<Robot>) {
        cx.agent().note("-Boot");
    }

    fn resume(&mut self, cx: &mut Context<Robot>) {
        cx.agent().note("Boot.resume");
    }

    fn handle_event(&mut self, cx: &mut Context<Robot>, event: &str) -> Option<Next<Robot>> {
        match event {
            "drive" => return Some(Next::to::<Drive>().with("fast")),
            "push" => return Some(Next::push::<Drive>()),
            "go" => return Some(Next::to_named(&cx.event_data::<String>()?)),
            "restart" => return Some(Next::Restart),
            "revert" => return Some(Next::Revert),
            "fail" => return Some(Next::Failed),
            "wait" => cx.wait_in_state(1.0, "drive"),
            "listen" => cx.listen_in_state(Signal::from_object_signal(&cx.agent_node(), "renamed"), "drive"),
            "remember" => cx.blackboard().set_for("age", cx.time_in_state(), 1.0),
            "ask" => drop(cx.machine().send_event_to(&cx.event_sender()?, ("answer", 42))),
            "free" => cx.agent_node().free(),
            _ => return None,
        }
        Some(Next::Stay)
    }
}

/// Burns fuel, is done when there is none, and panics where its robot says.
#[derive(Default)]
pub(super) struct Drive;

fn note_or_panic(cx: &mut Context<Robot>, text: &str) {
    let mut robot = cx.agent();
    assert!(robot.panic_in != text, "deliberate, in {text}");
    robot.note(text);
}

impl Behavior<Robot> for Drive {
    fn enter(&mut self, cx: &mut Context<Robot>) {
        note_or_panic(cx, "+Drive");
        if let Some(data) = cx.event_data::<String>() {
            cx.agent().note(&data);
        }
    }

    fn exit(&mut self, cx: &mut Context<Robot>) {
        note_or_panic(cx, "-Drive");
    }

    fn physics_update(&mut self, cx: &mut Context<Robot>, _delta: f64) -> Next<Robot> {
        note_or_panic(cx, "Drive.physics");
        cx.agent().fuel -= 1;
        if cx.agent().fuel == 0 { Next::Done } else { Next::Stay }
    }

    fn handle_event(&mut self, cx: &mut Context<Robot>, event: &str) -> Option<Next<Robot>> {
        (event == "pop").then(|| note_or_panic(cx, "Drive.event")).map(|()| Next::Pop)
    }
}

/// Has the rarer hooks.
#[derive(Default)]
pub(super) struct Picky;

impl Behavior<Robot> for Picky {
    fn setup(&mut self, cx: &mut Context<Robot>) {
        cx.blackboard().set("setups", cx.blackboard().get::<i64>("setups").unwrap_or(0) + 1);
    }

    fn update(&mut self, cx: &mut Context<Robot>, _delta: f64) -> Next<Robot> {
        cx.agent().note("Picky.update");
        Next::Stay
    }
}

impl HandlesInput<Robot> for Picky {
    fn handle_input(&mut self, _: &mut Context<Robot>, _: &Gd<InputEvent>) -> Next<Robot> {
        Next::to::<Boot>()
    }
}

impl Gate<Robot> for Picky {
    fn can_enter(&self, cx: &mut Context<Robot>) -> bool {
        !cx.agent().is_locked
    }

    fn can_exit(&self, cx: &mut Context<Robot>) -> bool {
        !cx.agent().is_locked
    }
}

/// A state for each lifetime, which counts its entries and the `count` events that it hears.
macro_rules! counter {
    ($name:ident, $lifetime:ident) => {
        #[derive(Default, Serialize, Deserialize)]
        pub(super) struct $name {
            count: u32,
        }

        impl Behavior<Robot> for $name {
            const LIFETIME: Lifetime = Lifetime::$lifetime;

            fn enter(&mut self, cx: &mut Context<Robot>) {
                let _ = self.handle_event(cx, "count");
            }

            fn handle_event(&mut self, cx: &mut Context<Robot>, event: &str) -> Option<Next<Robot>> {
                (event == "count").then(|| {
                    self.count += 1;
                    cx.agent().note(&format!("{}={}", stringify!($name), self.count));
                    if let Some(next) = cx.event_data::<Gd<Node>>() {
                        cx.machine().send_event_to(&next, "count");
                    }
                    Next::Stay
                })
            }
        }
    };
}

counter!(Tally, PerMachine);
counter!(Fresh, PerEntry);
counter!(Hive, Shared);

/// Panics in every few hooks, for the chaos run, unless that would end the game.
#[derive(Default, Serialize, Deserialize)]
struct Clumsy {
    calls: u32,
}

impl Clumsy {
    fn stumble(&mut self) -> Next<Node> {
        self.calls += 1;
        assert!(cfg!(panic = "abort") || !self.calls.is_multiple_of(23), "deliberate");
        if self.calls.is_multiple_of(7) { Next::Revert } else { Next::Stay }
    }
}

impl Behavior<Node> for Clumsy {
    fn enter(&mut self, cx: &mut Context<Node>) {
        cx.request(self.stumble());
    }

    fn exit(&mut self, cx: &mut Context<Node>) {
        cx.request(self.stumble());
    }

    fn physics_update(&mut self, _: &mut Context<Node>, _delta: f64) -> Next<Node> {
        self.stumble()
    }
}

/// Says how it was entered, consumes nearly every event, and can't be left while its robot is locked.
#[derive(Default)]
pub(super) struct Lunge;

impl Behavior<Robot> for Lunge {
    fn enter(&mut self, cx: &mut Context<Robot>) {
        let (data, event) = (cx.entry_data::<i64>().unwrap_or(0), cx.processed_event().unwrap_or_default());
        let text = format!("+Lunge {data} {:?} {event}", cx.entry_reason());
        cx.agent().note(text.trim_end());
        cx.finish_state_on(Signal::from_object_signal(&cx.agent_node(), "renamed"));
    }

    fn handle_event(&mut self, cx: &mut Context<Robot>, event: &str) -> Option<Next<Robot>> {
        match event {
            "done" => return None,
            "give_up" => return Some(Next::force_named("Rest")),
            _ => {}
        }
        let roll = cx.random().to_string();
        cx.agent().note(&roll);
        Some(Next::Stay)
    }
}

impl Gate<Robot> for Lunge {
    fn can_exit(&self, cx: &mut Context<Robot>) -> bool {
        !cx.agent().is_locked
    }
}
