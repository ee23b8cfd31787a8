//! Carrying a machine at rest over to a changed chart.

use state_machine_core::{Cause, Chart, Definition, Pause, Phase, Request, StateId, Time, Travel};

use crate::support::journal::{go, id, leaves, migrate, sketch, to};

#[test]
fn states_with_no_place_exit_and_missing_ones_are_entered() {
    let cases = [
        ("A(X)", "New A(New2 X)", "", None),
        ("A(X)", "A(Y)", "-X +Y", Some("Y")),
        ("A(X)", "A(X(Y))", "+Y", Some("Y")),
        ("A(X)", "A X", "-X", None),
        ("A(X)", "B(A(X))", "-X -A +B +A +X", Some("X")),
        ("A(X)", "A(Y X:history)", "-X +Y", Some("Y")),
        ("P:parallel(L(X) R)", "P(L(X) R)", "-R", None),
        ("P(L R)", "P:parallel(L R)", "+R", Some("R")),
        ("A", "End:final", "-A +End -End finished", Some("End")),
        ("A", "A:final", "-A finished", None),
    ];
    for (old, new, log, entered) in cases {
        let (machine, mut host) = sketch(old).run();
        let next = migrate(&machine, &mut host, &sketch(new).chart());
        assert_eq!(next.resume(&mut host), entered.map(|name| id(&next, name)), "{old} to {new}");
        assert_eq!(host.take(), log, "{old} to {new}");
    }
}

#[test]
fn eviction_names_the_first_leaf_that_it_exits() {
    let (machine, mut host) = sketch("P:parallel(L M(X) R)").run();
    let chart = sketch("P:parallel(L)").chart();
    assert_eq!(machine.evict(&mut host, &chart, |state| Some(state).filter(|state| state.0 < 3)), id(&machine, "X"));
    assert_eq!(host.take(), "-R -X -M");
}

#[test]
fn a_chart_with_no_states_stops_the_machine() {
    let (machine, mut host) = sketch("A").run();
    let next = migrate(&machine, &mut host, &Chart::compile_leniently(&Definition::default()).0.into());
    assert_eq!((next.resume(&mut host), next.phase(), next.accepts_requests()), (None, Phase::Stopped, false));
    assert!(!next.request(&mut host, StateId::ROOT, Request::Start) && !next.accepts_requests());
}

#[test]
fn times_timers_history_pushes_and_requests_carry_over() {
    let chart = |outline| sketch(outline).add("C", to("D").after(3.0));
    let (machine, mut host) = chart("A(A1 A2 H:deep) B C D").run();
    for (travel, target) in [(Travel::Change, "A2"), (Travel::Change, "B"), (Travel::Push, "C")] {
        machine.go(&mut host, StateId::ROOT, travel, target.into(), None);
    }
    machine.advance(&mut host, 1.0);
    machine.wake_after(id(&machine, "C"), Time(2), 7);
    machine.set_alarm(machine.now() + Time(1));
    machine.set_suspended(true);
    machine.send(&mut host, "waiting");
    host.take();
    let next = migrate(&machine, &mut host, &chart("New D C B A(H:deep A0 A1 A2)").chart());
    assert!(next.is_suspended());
    assert_eq!((next.time_in(id(&next, "C")).seconds(), next.previous()), (1.0, Some(id(&next, "B"))));
    assert_eq!(next.trace().last().map(|entry| (entry.cause, entry.to)), Some((Cause::Push, id(&next, "C"))));
    next.set_suspended(false);
    let saved = next.snapshot();
    next.advance(&mut host, 2.0);
    assert_eq!(host.take(), "unhandled:waiting alarm wake:7 -C +D C>D ~D");
    next.restore(&saved);
    next.request(&mut host, StateId::ROOT, Request::Pop);
    assert_eq!(leaves(&next), "B");
    next.change(&mut host, "H");
    assert_eq!(leaves(&next), "A2");
}

#[test]
fn a_delay_is_dropped_if_its_transition_no_longer_waits_that_way() {
    let (waits, follows) = (|| to("B").when("x").after(1.0), || to("B").on("go").after(1.0));
    let cases = [
        (waits(), waits().after(5.0), 1),
        (waits(), waits().after(0.0), 0),
        (waits(), follows(), 0),
        (follows(), follows().after(0.0), 1),
        (follows(), waits(), 0),
    ];
    for (old, new, timers) in cases {
        let (machine, mut host) = sketch("A B").add("A", old).run();
        host.facts.push("x");
        machine.send(&mut host, "go");
        assert_eq!(migrate(&machine, &mut host, &sketch("B A").add("A", new).chart()).timers().len(), timers);
    }
}

#[test]
fn what_refers_to_a_state_that_is_gone_or_has_moved_is_dropped() {
    let (machine, mut host) = sketch("A(A1 A2 A3 H:history) B C").run();
    for (travel, target) in [(Travel::Change, "A2"), (Travel::Change, "A3"), (Travel::Push, "B")] {
        machine.go(&mut host, StateId::ROOT, travel, target.into(), None);
    }
    machine.set_holding(true);
    for request in [Request::Go(Travel::Change, id(&machine, "A3").into(), None), go("C")] {
        machine.post(request);
    }
    let gone = migrate(&machine, &mut host, &sketch("A(A1 H:history) A2 B C").chart());
    let snapshot = gone.snapshot();
    assert_eq!((snapshot.stack.len(), snapshot.history.len(), snapshot.waiting.len()), (0, 0, 1));
    let memory = snapshot.memory.iter().find(|(state, _)| *state == id(&gone, "A")).unwrap().1;
    assert_eq!((memory.child, memory.previous_child), (StateId::ROOT, StateId::ROOT));
    for outline in ["A(A1 H:history) A3 B", "A(A1 A3 H) B"] {
        assert_eq!(migrate(&machine, &mut host, &sketch(outline).chart()).snapshot().history, []);
    }
}

#[test]
fn a_finished_machine_stays_so_only_if_its_state_is_still_final() {
    let (machine, mut host) = sketch("End:final").run();
    for (outline, phase, leaf) in [("A End:final", Phase::Finished, "End"), ("A End", Phase::Stopped, "")] {
        let next = migrate(&machine, &mut host, &sketch(outline).chart());
        assert_eq!((next.resume(&mut host), next.phase(), leaves(&next)), (None, phase, leaf.into()));
    }
}

#[test]
fn a_new_automatic_transition_is_looked_at_without_a_tick() {
    for pauses in [false, true] {
        let (machine, mut host) = sketch("A B").run();
        if pauses {
            host.at("~A", |machine| machine.pause(Pause::AfterStep));
        }
        machine.advance(&mut host, 1.0);
        let next = migrate(&machine, &mut host, &sketch("A B").add("A", to("B")).chart());
        next.resume(&mut host);
        next.settle(&mut host);
        assert_eq!(leaves(&next), "B");
    }
}
