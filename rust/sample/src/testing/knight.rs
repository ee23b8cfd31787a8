//! Rust agents for the engine tests of the typed API and of borrowing.

#![expect(unreachable_pub, reason = "gdext makes the accessors of a `var` public")]

use godot::prelude::*;
use godot_state_machine::prelude::*;

use super::knight_states::{Fight, Guard, HEALTH, Swing, Thrust, Wait, air, ground};

#[derive(GodotClass)]
#[class(init, base = Node)]
pub(super) struct Knight {
    base: Base<Node>,
    #[var]
    journal: VarArray,
    #[var]
    is_armed: bool,
}

impl Knight {
    pub(super) fn note(&mut self, text: &str) {
        self.journal.push(text);
    }
}

#[godot_api]
impl Knight {
    #[func]
    fn attach_namesakes(machine: Gd<StateMachine>) {
        let states = States::<Self>::new()
            .any_state(Transition::to::<Wait<2>>().on("two"))
            .any_state(Transition::to::<ground::Idle>().on("land"))
            .any_state(Transition::to::<Guard>().on("guard"))
            .state::<Wait<1>>()
            .state::<Wait<2>>()
            .state::<air::Idle>()
            .state::<ground::Idle>()
            .plain("Guard")
            .state::<Guard>()
            .named("Block");
        machine.attach(&states.build());
    }

    /// Its one transition leads to a type that only a State node can give it.
    #[func]
    fn attach_stub(machine: Gd<StateMachine>) {
        machine.attach(&States::<Self>::new().plain("Swing").on::<Swing>("swing").build());
    }

    #[func]
    fn attach_thrusts(machine: Gd<StateMachine>, power: i32) {
        let states = States::<Self>::new().state_with(move || Thrust { power }).named("Weak");
        machine.attach(&states.state_with(move || Thrust { power: 10 * power }).named("Strong").build());
    }

    #[func]
    fn change_to_swing(machine: Gd<StateMachine>) -> bool {
        machine.change_to::<Self, Swing>()
    }

    #[func]
    fn is_debug_build() -> bool {
        cfg!(debug_assertions)
    }

    #[func]
    fn send_each_event(&mut self) {
        let knight = self.to_gd().upcast();
        self.state_machine().send(Fight::Hit { damage: 3, from: Vector2::LEFT });
        self.state_machine().send(Fight::Taunt("ha".into()));
        self.state_machine().send(Fight::Swap(1, true));
        self.state_machine().send(Fight::Aim { at: Some(knight) });
        self.state_machine().send(Fight::Aim { at: None });
        self.state_machine().send(Fight::Charge);
    }

    #[func]
    fn hit_later(&mut self) {
        self.state_machine().send_event_after(1.0, Fight::Hit { damage: 4, from: Vector2::RIGHT });
    }

    #[func]
    fn health(&mut self) -> Variant {
        self.state_machine().blackboard().read(HEALTH).map(Variant::from).unwrap_or_default()
    }

    #[func]
    fn is_guarding(&mut self) -> bool {
        self.state_machine().is_in::<Guard>()
    }

    /// Asks for a change while it has the value.
    #[func]
    fn count_block(&mut self) -> i32 {
        let machine = self.state_machine();
        let blocks = machine.with_state(|guard: &mut Guard| {
            machine.restart_state("Guard");
            guard.blocks += 1;
            guard.blocks
        });
        blocks.unwrap_or(-1)
    }

    #[func]
    fn change_while_borrowed(&mut self, state: String) {
        self.base().get_node_as::<StateMachine>("Machine").change_state(state);
        self.note("asked");
    }

    /// Runs `callback` inside `lend`, and then sends an event.
    #[func]
    fn call_while_lent(&mut self, callback: Callable) {
        self.base().get_node_as::<StateMachine>("Machine").lend(self, |machine| {
            callback.call(&[]);
            machine.send_event("node");
        });
    }

    #[func]
    fn validate_while_borrowed(&mut self) -> i64 {
        self.base().get_node_as::<StateMachine>("Machine").validate().len() as i64
    }

    /// Sets properties with their typed methods, and returns what some read as.
    #[func]
    fn use_properties(mut machine: Gd<StateMachine>, mut state: Gd<State>, mut way: Gd<StateTransition>) -> VarArray {
        machine.set_time_scale(0.5);
        machine.set_initial_state(&state);
        machine.set_initial_values(&vdict! { "health" => 3 });
        state.set_state_animation("swing");
        state.set_deferred_events(&["hit".into()].into());
        way.set_target(&state);
        way.set_event(Fight::CHARGE);
        way.set_guard("health > 1");
        varray![
            machine.get_time_scale(),
            &way.get_target().to_variant(),
            &way.get_guard(),
            &state.get_agent().to_variant()
        ]
    }
}

/// A Rust agent with no Rust states, which only a chart makes known.
#[derive(GodotClass)]
#[class(init, base = Node)]
struct Squire {
    base: Base<Node>,
    #[var]
    errands: i32,
    #[var]
    machine: Option<Gd<StateMachine>>,
}

#[godot_api]
impl Squire {
    #[func]
    fn attach_closures(machine: Gd<StateMachine>) {
        let go = Transition::<Self>::to_named("Away").on("go").when(|cx| cx.agent().errands == 0);
        let states = States::<Self>::new().plain("Home").transition(go.then(|cx| cx.agent().errands += 1));
        machine.attach(&states.plain("Away").build());
    }

    #[func]
    fn send_while_borrowed(&mut self, event: String) {
        self.machine.as_ref().inspect(|machine| _ = machine.send_event(event));
    }

    #[func]
    fn send_while_lent(&mut self, event: String) {
        self.lend_to(|it| it.machine.as_ref().expect("the test has set it")).send_event(event);
    }

    #[func]
    fn explain(&mut self, event: String, is_lent: bool) -> String {
        let machine = self.machine.clone().expect("the test has set it");
        if is_lent { self.state_machine().explain_event(event) } else { machine.explain_event(event) }
    }
}

/// A Rust agent whose states are all scripts.
#[derive(GodotClass)]
#[class(init, base = Node)]
struct Page {
    base: Base<Node>,
    #[var]
    errands: i32,
}

register_states!(Page);

#[godot_api]
impl Page {
    #[func]
    fn change_while_borrowed(&mut self, state: String) {
        self.base().get_node_as::<StateMachine>("Machine").change_state(state);
    }

    #[func]
    fn advance_while_borrowed(&mut self) {
        self.base().get_node_as::<StateMachine>("Machine").advance(1.0);
    }

    #[func]
    fn can_change_while_borrowed(&mut self, state: String) -> bool {
        self.base().get_node_as::<StateMachine>("Machine").can_change_state_to(&state)
    }
}
