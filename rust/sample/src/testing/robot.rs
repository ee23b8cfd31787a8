//! A Rust agent for the engine tests, and the charts that they attach to its machine.

#![expect(unreachable_pub, reason = "gdext makes the accessors of a `var` public")]

use godot::prelude::*;
use godot_state_machine::prelude::*;

use super::robot_states::{Boot, Drive, Fresh, Hive, Lunge, Picky, Tally};

#[derive(GodotClass)]
#[class(init, base = Node)]
pub(super) struct Robot {
    base: Base<Node>,
    /// Shared with the test's scripted states.
    #[var]
    journal: VarArray,
    #[var]
    pub(super) fuel: i64,
    /// The hook in which [`Drive`] is to panic.
    #[var]
    pub(super) panic_in: GString,
    #[var]
    pub(super) is_locked: bool,
    snapshot: Option<Save>,
}

impl Robot {
    pub(super) fn note(&mut self, text: &str) {
        self.journal.push(text);
    }

    fn machine(&self) -> Gd<StateMachine> {
        self.base().get_node_as("Machine")
    }
}

#[godot_api]
impl Robot {
    /// Grows gdext's table of class names, as a game does by using more classes.
    #[func]
    fn learn_class_names(names: PackedStringArray) {
        for name in names.as_slice() {
            godot::meta::ClassId::new_dynamic(name.to_string());
        }
    }

    #[func]
    fn attach_flat(machine: Gd<StateMachine>) {
        let states = States::<Robot>::new().state::<Boot>().state::<Drive>().state::<Picky>();
        machine.attach(&states.state::<Tally>().state::<Fresh>().state::<Hive>().build());
    }

    #[func]
    fn attach_chart(machine: Gd<StateMachine>) {
        let refuel = Transition::<Robot>::to::<Drive>().when(|cx| cx.agent().fuel > 0);
        let legs = |legs: States<Robot>| {
            legs.state::<Boot>()
                .transition(refuel.then(|cx| cx.agent().note("!refuelled")))
                .state::<Drive>()
                .defer("wave")
                .transition(Transition::to_named("Parked").on("done"))
                .plain("Parked")
                .is_final()
        };
        let arms = |arms: States<Robot>| {
            arms.state::<Tally>()
                .transition(Transition::to::<Fresh>().on("reach").guard("event_data == 2"))
                .state::<Fresh>()
                .named("Reaching")
                .transition(Transition::to::<Tally>().after(1.0))
        };
        let regions = |on: States<Robot>| on.plain("Legs").containing(legs).plain("Arms").containing(arms);
        let states = States::<Robot>::new()
            .transition(Transition::to_named("Off").on("switch.off"))
            .transition(Transition::stay().on("bad_guard").when(|_| panic!("deliberate, in a guard")))
            .plain("On")
            .containing(|on| on.deep_history("Back").plain("Body").parallel().containing(regions))
            .plain("Off")
            .transition(Transition::to_named("On").on("switch.on"));
        machine.attach(&states.build());
    }

    #[func]
    fn attach_fighter(machine: Gd<StateMachine>) {
        let states = States::<Robot>::new()
            .any_state(Transition::to_named("Rest").on("die").priority(1.0).force())
            .plain("Rest")
            .transition(Transition::to::<Lunge>().on("pick").weight(3.0).cooldown(2.0))
            .transition(Transition::stay().on("pick").weight_expression("fuel"))
            .state::<Lunge>()
            .animation("lunge")
            .finish_with_animation()
            .transition(Transition::to_named("Rest").on("done"));
        machine.attach(&states.build());
    }

    #[func]
    fn change_while_borrowed(&mut self, state: String) {
        self.machine().change_state(state.as_str());
        self.note("asked");
    }

    #[func]
    fn change_while_lent(&mut self, state: String) {
        self.machine().lend(self, |machine| machine.change_state(state.as_str()));
        self.note("asked");
    }

    #[func]
    fn advance_while_borrowed(&mut self) {
        self.machine().advance(1.0);
    }

    #[func]
    fn advance_while_lent(&mut self) {
        self.machine().lend(self, |machine| machine.advance(1.0));
    }

    #[func]
    fn emit_while_borrowed(&mut self) {
        self.to_gd().upcast::<Node>().emit_signal("renamed", &[]);
        self.note("emitted");
    }

    #[func]
    fn take_snapshot(&mut self) {
        self.snapshot = self.machine().snapshot();
    }

    #[func]
    fn restore_snapshot(&mut self) -> godot::global::Error {
        let snapshot = self.snapshot.clone().expect("a snapshot was taken");
        self.machine().lend(self, |machine| machine.restore(&snapshot, false))
    }
}
