//! A buffered event gets another chance whenever what refused it may have changed.

use state_machine_core::{Request, StateId, Time, TransitionDef, TransitionId};

use crate::support::extras::{Rules, rules};
use crate::support::journal::{Core, Journal, id, leaves, to};

fn combo() -> Rules {
    rules("Slash Stab").add("Slash", to("Stab").on("attack").when("window"), "")
}

fn request(event: &str) -> Request<usize> {
    Request::Buffer(event.into(), Time::from_seconds(0.5).unwrap())
}

fn buffer(machine: &Core, host: &mut Journal, event: &str) {
    assert!(machine.request(host, StateId::ROOT, request(event)));
}

#[test]
fn it_is_taken_when_its_guard_turns_true_and_handlers_are_not_asked_again() {
    let prompts: [fn(&Core, &mut Journal); 3] = [
        |machine, host| _ = machine.advance(host, 0.25),
        |machine, host| _ = machine.send(host, "ping"),
        |machine, host| {
            machine.reconsider();
            machine.settle(host);
        },
    ];
    for prompt in prompts {
        let (machine, mut host) = combo().add("", TransitionDef::default().on("ping"), "priority=1").run();
        host.handlers.push((id(&machine, "Slash"), false));
        buffer(&machine, &mut host, "other");
        buffer(&machine, &mut host, "attack");
        assert_eq!(host.take(), "?Slash ?Slash");
        host.facts.push("window");
        prompt(&machine, &mut host);
        assert!(host.take().starts_with("-Slash +Stab"));
    }
}

#[test]
fn it_is_offered_again_after_an_event_that_a_handler_consumes() {
    let (machine, mut host) = combo().run();
    buffer(&machine, &mut host, "attack");
    host.handlers.push((id(&machine, "Slash"), true));
    host.facts.push("window");
    machine.send(&mut host, "ping");
    assert_eq!(host.take(), "?Slash -Slash +Stab Slash>Stab");
}

#[test]
fn it_is_taken_when_a_gate_opens() {
    let (machine, mut host) = combo().run();
    (host.facts, host.closed) = (vec!["window"], vec![id(&machine, "Stab")]);
    buffer(&machine, &mut host, "attack");
    host.closed.clear();
    machine.advance(&mut host, 0.25);
    assert_eq!(leaves(&machine), "Stab");
}

#[test]
fn it_is_taken_the_moment_that_a_cooldown_ends() {
    let (machine, mut host) = rules("A").add("A", to("A").on("dash").reenter(), "cooldown=0.25").run();
    machine.send(&mut host, "dash");
    buffer(&machine, &mut host, "dash");
    machine.advance(&mut host, 1.0);
    assert_eq!(machine.time_in(id(&machine, "A")).seconds(), 0.75);
}

#[test]
fn the_machine_says_what_waits_for_it_until_it_expires() {
    let chart = combo().add("", to("Stab").on("attack"), "disabled").add("Slash", to("Stab").on("kick"), "");
    let (machine, mut host) = chart.add("Stab", to("Slash").on("attack"), "").run();
    buffer(&machine, &mut host, "attack.high");
    assert!(machine.has_buffered() && machine.buffered_transitions().eq([TransitionId(1)]));
    machine.skip(Time::from_seconds(0.5).unwrap());
    assert!(!machine.has_buffered() && machine.buffered_transitions().next().is_none());
    host.facts.push("window");
    machine.advance(&mut host, 0.0);
    assert!(machine.is_in("Slash") && !machine.clear_buffered(None));
}

#[test]
fn it_can_be_cleared_even_before_its_turn() {
    let (machine, mut host) = combo().run();
    buffer(&machine, &mut host, "attack");
    buffer(&machine, &mut host, "jump");
    assert!(machine.clear_buffered(Some("attack")) && !machine.clear_buffered(Some("attack")));
    assert!(machine.clear_buffered(None) && !machine.has_buffered());
    machine.post(request("attack"));
    assert!(machine.clear_buffered(Some("attack")));
    host.facts.push("window");
    machine.advance(&mut host, 0.25);
    assert_eq!(leaves(&machine), "Slash");
}
