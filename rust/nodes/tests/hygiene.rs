//! The macros hide none of a game's own names, and rely on none.

use godot::classes::Node;

/// What the macros' expansions use themselves, as a game's states.
macro_rules! states {
    ($($name:ident),*) => {
        $(
            #[derive(Default)]
            struct $name {}
            impl godot_state_machine::Behavior<Node> for $name {}
        )*
        godot_state_machine::register_states!(Node: $($name => [Probe, Fields]),*);

        #[test]
        fn a_state_may_have_any_name() {
            let states = godot_state_machine::States::<Node>::new()$(.state::<$name>())*.build();
            assert_eq!(states.validate(), [""; 0]);
            let machine = godot_state_machine::TestMachine::<Node>::new(&states).start();
            $(assert!(machine.change_to::<$name>() && machine.current_state() == stringify!($name));)*
        }
    };
}

states!(
    Probe, Abilities, Fields, Encoding, StateType, Registered, Lead, Data, Setting, Lifetime, Option, Result, String
);

#[derive(godot_state_machine::StateEvent)]
enum Event {
    None,
    Some { name: i32, r#type: i32 },
}

#[derive(godot_state_machine::Tunable)]
struct Default {
    #[tune(default = -1.0, range = -2..=2)]
    index: f32,
}

#[test]
fn the_derives_do_not_mind_either() {
    use godot_state_machine::StateEvent;
    assert_eq!([Event::None.event_name(), Event::Some { name: 1, r#type: 2 }.event_name()], [Event::NONE, "some"]);
    assert_eq!(<Default as std::default::Default>::default().index, -1.0);
}
