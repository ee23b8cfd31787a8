//! Rust states in a plain test.

use godot::prelude::*;
use godot_state_machine::prelude::*;

const COINS: BlackboardKey<u8> = BlackboardKey::new("coins");
const BUYER: BlackboardKey<String> = BlackboardKey::new("buyer");

#[derive(Debug, PartialEq, StateEvent)]
enum Shop {
    Pay { coins: u8, buyer: String },
    Kick(f32),
    Jam,
}

#[derive(Default)]
struct Open {
    frames: u32,
}

impl Behavior<Node> for Open {
    fn setup(&mut self, cx: &mut Context<Node>) {
        cx.blackboard().write(COINS, 0);
    }

    fn update(&mut self, _: &mut Context<Node>, _delta: f64) -> Next<Node> {
        self.frames += 1;
        Next::Stay
    }
}

#[derive(Default)]
struct Idle;

impl Behavior<Node> for Idle {
    fn handle_event(&mut self, cx: &mut Context<Node>, name: &str) -> Option<Next<Node>> {
        match name {
            "stray" => return Some(Next::to_named("Broken")),
            "agent" => _ = cx.agent(),
            _ => {}
        }
        let board = cx.blackboard();
        match cx.event()? {
            Shop::Pay { coins, buyer } => {
                board.write(COINS, board.read(COINS)? + coins);
                board.write_for(BUYER, buyer, 5.0);
                cx.with_state(|open: &mut Open| open.frames = 0);
                Some(Next::push::<Serve>().with(coins))
            }
            Shop::Kick(force) => (force < 1.0).then_some(Next::Stay),
            Shop::Jam => None,
        }
    }
}

#[derive(Default)]
struct Serve {
    seconds_a_coin: f64,
}

impl Behavior<Node> for Serve {
    const LIFETIME: Lifetime = Lifetime::PerEntry;

    fn enter(&mut self, cx: &mut Context<Node>) {
        self.seconds_a_coin *= cx.entry_data::<f64>().unwrap();
        cx.wait_in_state(self.seconds_a_coin, "served");
    }

    fn handle_event(&mut self, _: &mut Context<Node>, name: &str) -> Option<Next<Node>> {
        (name == "served").then_some(Next::Pop)
    }
}

impl Gate<Node> for Serve {
    fn can_enter(&self, cx: &mut Context<Node>) -> bool {
        cx.is_in::<Open>()
    }
}

register_states!(Node: Open, Idle => [Serve], Serve);

fn shop() -> TestMachine<Node> {
    let is_hard = |cx: &mut Context<Node>| matches!(cx.event(), Some(Shop::Kick(force)) if force > 5.0);
    let states = States::<Node>::new()
        .state::<Open>()
        .transition(Transition::to_named("Broken").on(Shop::KICK).when(is_hard))
        .containing(|open| open.state::<Idle>().state_with(|| Serve { seconds_a_coin: 0.5 }))
        .plain("Broken")
        .animation("sparks")
        .finish_with_animation()
        .on_named("done", "Scrap")
        .plain("Scrap")
        .is_final();
    TestMachine::new(&states.build()).start()
}

#[test]
fn events_timers_and_the_blackboard_run_as_in_a_game() {
    let shop = shop();
    for coins in [2, 4] {
        assert!(shop.send(Shop::Pay { coins, buyer: "Ada".into() }));
        shop.advance(f64::from(coins) / 2.0 - 0.01);
        assert!(shop.is_in::<Serve>());
        shop.advance(0.01);
        assert!(shop.is_in::<Idle>());
    }
    let board = shop.blackboard();
    assert_eq!(
        (board.read(COINS), board.get::<i64>("coins"), board.read(BUYER)),
        (Some(6), Some(6), Some("Ada".into()))
    );
    shop.play(3.0);
    assert!(!board.has(BUYER.name()));
    assert_eq!(shop.with_state(|open: &mut Open| open.frames), 180);
}

#[test]
fn handlers_guards_gates_and_animations_decide() {
    let shop = shop();
    assert_eq!([0.5, 2.0].map(|force| shop.send(Shop::Kick(force))), [true, false]);
    assert!(!shop.send(Shop::Jam));
    assert!(shop.send_event(("kick", 9)) && !shop.change_to::<Serve>());
    shop.finish_animations();
    assert_eq!(shop.take_entered(), ["Open", "Idle", "Broken", "Scrap"]);
    assert!(!shop.is_running());
}

#[test]
fn a_number_is_never_cut_to_fit() {
    let board = shop().blackboard();
    let read = |number: f64| {
        board.set("coins", number);
        board.read(COINS)
    };
    assert_eq!([2.0, 2.9, 256.0, -1.0, f64::NAN].map(read), [Some(2), None, None, None, None]);
}

#[test]
fn a_seed_repeats_its_choices() {
    let choice = |name| Transition::to_named(name).on("toss").weight(1.0).reenter();
    let states =
        States::<Node>::new().any_state(choice("Heads")).any_state(choice("Tails")).plain("Heads").plain("Tails");
    let states = states.build();
    let toss = |seed| {
        let coin = TestMachine::<Node>::new(&states).with_seed(seed).start();
        assert!((0..32).all(|_| coin.send_event("toss")));
        coin.take_entered()
    };
    assert!(toss(7) == toss(7) && toss(7) != toss(8));
}

#[test]
fn every_closure_of_a_transition_counts() {
    let add = |coins| {
        move |cx: &mut Context<Node>| cx.blackboard().write(COINS, cx.blackboard().read(COINS).unwrap() * 10 + coins)
    };
    let go = |is_first_true| {
        Transition::stay().on("go").when(move |_| is_first_true).when(|_| true).then(add(1)).then(add(2))
    };
    let coins = [true, false].map(|is_first_true| {
        let machine =
            TestMachine::<Node>::new(&States::new().state::<Open>().transition(go(is_first_true)).build()).start();
        machine.send_event("go".to_owned());
        machine.blackboard().read(COINS)
    });
    assert_eq!(coins, [Some(12), Some(0)]);
}

#[test]
fn answers_can_be_compared_and_printed() {
    let answers = || -> [Next<Node>; 9] {
        [
            Next::Stay,
            Next::Restart,
            Next::Restart.with(5),
            Next::to::<Idle>(),
            Next::to::<Open>(),
            Next::push::<Idle>(),
            Next::force_named("Idle"),
            Next::to::<Idle>().with(1),
            Next::to::<Idle>().with(1.5),
        ]
    };
    for (row, ours) in answers().iter().enumerate() {
        assert!(answers().iter().enumerate().all(|(column, theirs)| (ours == theirs) == (row == column)), "{ours:?}");
    }
    let printed = "[Stay, Restart, Restart.with(5), to::<Idle>(), to::<Open>(), push::<Idle>(), force_named(\"Idle\"), \
        to::<Idle>().with(1), to::<Idle>().with(1.5)]";
    assert_eq!(format!("{:?}", answers()), printed);
}

#[test]
fn a_blueprint_lists_its_mistakes() {
    let states = States::<Node>::new()
        .state::<Idle>()
        .on::<Open>("open")
        .on_named("shut", "Shtu")
        .plain("Shut")
        .transition(Transition::to::<Idle>().on("count").guard("coins >"))
        .on::<Idle>("wake")
        .on_named("wake", "Shut");
    let problems = states.build().validate();
    let expected = [
        ["in \"Idle\"", "Did you mean \"Shut\"?"],
        ["in \"Idle\"", "no state has the Rust type without_engine::Open"],
        ["in \"Shut\"", "bad expression `coins >`"],
        ["in \"Shut\"", "is hidden"],
        ["in \"Idle\", register_states!", "without_engine::Serve"],
    ];
    let fits = |(problem, parts): (&String, [&str; 2])| parts.iter().all(|part| problem.contains(part));
    assert!(problems.len() == expected.len() && problems.iter().zip(expected).all(fits), "{problems:#?}");
}

#[test]
fn two_states_of_one_type_need_names() {
    let twins =
        || States::<Node>::new().plain("Start").on::<Open>("open").state::<Open>().named("Early").state::<Open>();
    assert_eq!(twins().build().validate(), [""; 0]);
    let ambiguous = "in \"Start\", the Rust type Open is ambiguous. Use one of its states' names: Early, Late.";
    assert_eq!(twins().named("Late").build().validate(), [ambiguous]);
}

#[test]
#[should_panic(expected = "the machine can't start")]
fn a_chart_with_a_mistake_fails_the_test() {
    let _ = TestMachine::<Node>::new(&States::<Node>::new().plain("A").on_named("go", "B").build());
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "Idle went to Broken, which it does not declare")]
fn so_does_a_way_out_that_is_not_declared() {
    shop().send_event("stray");
}

#[test]
#[should_panic(expected = "it came with true, which gives no f32 for field 0")]
fn so_does_data_that_does_not_fit() {
    shop().send_event(("kick", true));
}

#[test]
#[should_panic(expected = "Put it in a `StateEvent` or under a `BlackboardKey`")]
fn text_with_no_type_needs_the_engine() {
    shop().send_event(("kick", "hard"));
}

#[test]
#[should_panic(expected = "this TestMachine has no agent")]
fn so_does_an_agent_of_the_engines() {
    shop().send_event("agent");
}

#[test]
#[should_panic(expected = "only the engine can evaluate the expression `coins > 1`")]
fn so_does_an_expression() {
    let states = States::<Node>::new().plain("A").transition(Transition::to_named("B").guard("coins > 1")).plain("B");
    let _ = TestMachine::<Node>::new(&states.build()).start();
}
