//! The ready-made host of closures.

use std::sync::Arc;

use state_machine_core::{
    Action, Chart, Definition, Event, Handlers, Machine, Request, StateDef, TransitionDef, Travel,
};

type Journal = Vec<&'static str>;

fn chart() -> Arc<Chart> {
    let ring = TransitionDef { actions: vec![Action::Call { name: "ring".into(), data: None }], ..Default::default() };
    let alive = StateDef::new("Alive").on("hit", "Dead").transition(ring.on("call"));
    Arc::new(Chart::compile(&Definition::new([alive, StateDef::new("Dead")])).unwrap())
}

#[test]
fn every_hook_of_a_state_or_an_action_runs_in_the_order_added() {
    let note = |text| move |journal: &mut Journal, _: &Machine| journal.push(text);
    let handlers = Handlers::new(&chart())
        .on_enter("Alive", note("enter 1"))
        .on_exit("Alive", note("exit 1"))
        .action("ring", note("ring 1"))
        .on_update("Alive", |journal, _, _| journal.push("update 1"))
        .on_enter("Alive", note("enter 2"))
        .on_exit("Alive", note("exit 2"))
        .action("ring", note("ring 2"))
        .on_update("Alive", |journal, _, _| journal.push("update 2"));
    let (machine, mut journal) = (Machine::new(chart()), Journal::new());
    let host = &mut handlers.bind(&mut journal);
    machine.start(host);
    machine.advance(host, 1.0);
    machine.send(host, "call");
    machine.send(host, "hit");
    machine.advance(host, 1.0);
    assert_eq!(journal, ["enter 1", "enter 2", "update 1", "update 2", "ring 1", "ring 2", "exit 1", "exit 2"]);
}

#[test]
fn an_event_handler_consumes_an_event_or_leaves_it_to_the_transitions() {
    let handlers = Handlers::<i32, i32>::new(&chart()).on_event("Alive", |health, _, event| {
        *health -= event.data.unwrap_or(0);
        *health > 0
    });
    let (machine, mut health) = (Machine::new(chart()), 5);
    let host = &mut handlers.bind(&mut health);
    machine.start(host);
    assert!(machine.send(host, Event::with("hit", 3)) && machine.is_in("Alive"));
    assert!(machine.send(host, Event::with("hit", 3)) && machine.is_in("Dead"));
    assert!(!machine.send(host, Event::with("hit", 3)));
    assert_eq!(health, -1);
}

#[test]
fn an_update_handler_can_ask_for_a_change() {
    let handlers = Handlers::<f64>::new(&chart()).on_update("Alive", |air, machine, delta| {
        *air -= delta;
        if *air <= 0.0 {
            machine.post(Request::Go(Travel::Change, "Dead".into(), None));
        }
    });
    let (machine, mut air) = (Machine::new(chart()), 1.0);
    let host = &mut handlers.bind(&mut air);
    machine.start(host);
    let is_dead = [0.5; 2].map(|seconds| machine.advance(host, seconds) && machine.is_in("Dead"));
    assert_eq!(is_dead, [false, true]);
}

#[test]
fn a_closure_that_would_be_lost_is_a_problem() {
    let handlers = Handlers::<()>::new(&chart())
        .on_update("Alvie", |_, _, _| {})
        .guard("weak", |_, _| true)
        .guard("weak", |_, _| false)
        .number("wait", |_, _| 1.0)
        .number("wait", |_, _| 2.0);
    let expected = "there is no state \"Alvie\". Did you mean \"Alive\"?\n\
        the guard \"weak\" has two closures. Remove one.\nthe number \"wait\" has two closures. Remove one.";
    assert_eq!(handlers.checked().err().unwrap().to_string(), expected);
}
