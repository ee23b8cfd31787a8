//! Each place in a chart gets one update in each tick.

use state_machine_core::{Host, Request, StateId, Time, Travel};

use crate::support::journal::{Journal, go, id, sketch, to};

fn updates(host: &mut Journal) -> String {
    host.take().split(' ').filter_map(|line| line.strip_prefix('~')).collect::<Vec<_>>().join(" ")
}

#[test]
fn states_that_swap_on_timers_lose_no_tick() {
    let (machine, mut host) = sketch("A B").add("A", to("B").after(0.1)).add("B", to("A").after(0.1)).run();
    for _ in 0..60 {
        machine.advance(&mut host, 1.0 / 60.0);
        assert_eq!(updates(&mut host).len(), 1);
    }
}

#[test]
fn a_state_that_a_guard_a_wake_up_or_waiting_work_enters_is_updated() {
    let (machine, mut host) = sketch("A B C D").add("A", to("B").when("ready")).run();
    host.facts.push("ready");
    machine.advance(&mut host, 1.0);
    machine.wake_after(id(&machine, "B"), Time(1), 7);
    host.at("wake:7", |machine| _ = machine.post(go("C")));
    machine.advance(&mut host, 1.0);
    machine.post(go("D"));
    machine.advance(&mut host, 1.0);
    assert_eq!(updates(&mut host), "B C D");
}

#[test]
fn a_state_that_an_update_enters_is_updated_if_its_place_has_not_been() {
    let restart = |name: &str| Request::Go(Travel::Restart, name.into(), None);
    let cases = [
        ("~L1", go("X"), "P L L1 R R1"),
        ("~L", go("X"), "P L L2 X R R1"),
        ("~L1", go("R2"), "P L L1 R R2"),
        ("~R", go("X"), "P L L1 R R1"),
        ("~L1", go("Out"), "P L L1"),
        ("~L", restart("L"), "P L R R1"),
        ("~L1", restart("R"), "P L L1 R R1"),
        ("~L1", restart("P"), "P L L1"),
        ("~P", Request::Start, "P"),
    ];
    for (line, request, expected) in cases {
        let (machine, mut host) = sketch("P:parallel(L(L1 L2(X)) R(R1 R2)) Out(Inner)").run();
        host.at(line, move |machine| _ = machine.post(request.clone()));
        machine.advance(&mut host, 1.0);
        assert_eq!(updates(&mut host), expected, "in a tick");
        machine.start(&mut host);
        machine.for_each_active(&mut host, |host, state| host.update(&machine, state, 1.0));
        assert_eq!(updates(&mut host), expected, "for each active state");
    }
}

#[test]
fn a_tick_of_one_state_goes_on_to_the_child_that_it_switches_to() {
    for (state, target, expected) in [("G", "B", "G B"), ("A", "B", "A"), ("G", "Out", "G")] {
        let (machine, mut host) = sketch("G(A B) Out").run();
        host.at(&format!("~{state}"), move |machine| _ = machine.post_from(StateId::ROOT, go(target)));
        machine.tick_alone(&mut host, id(&machine, state), Time(1), 1.0);
        assert_eq!(updates(&mut host), expected);
    }
}
