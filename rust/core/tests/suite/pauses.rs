//! Pausing in a hook, moving to a changed chart, and waiting for a start.

use state_machine_core::{Cause, Event, Machine, Pause, Phase, Request, StateId, Time, limits};

use crate::support::journal::{Core, Journal, Sketch, go, id, leaves, migrate, sketch, to};

fn pause_at(host: &mut Journal, line: &str, pause: Pause) {
    host.at(line, move |machine| machine.pause(pause));
}

/// Carries a paused machine over to `chart`, where nothing is missing but what its step will enter.
fn carry_on(machine: &Core, host: &mut Journal, chart: &Sketch) -> Core {
    assert!(machine.is_paused());
    host.write(machine, "|".into());
    let next = migrate(machine, host, &chart.chart());
    assert_eq!(next.resume(host), None);
    next.settle(host);
    next
}

#[test]
fn each_strength_stops_at_its_next_boundary() {
    let cases = [
        ("-A", Pause::AfterStep, "-A +B +B1 A>B1 | -B1 +B2 B1>B2"),
        ("-A", Pause::AfterEntry, "-A | +B +B1 A>B1 -B1 +B2 B1>B2"),
        ("+B", Pause::AfterEntry, "-A +B | +B1 A>B1 -B1 +B2 B1>B2"),
        ("A>B1", Pause::AfterEntry, "-A +B +B1 A>B1 | -B1 +B2 B1>B2"),
        ("-B1", Pause::AfterEntry, "-A +B +B1 A>B1 -B1 | +B2 B1>B2"),
        ("+B2", Pause::AfterEntry, "-A +B +B1 A>B1 -B1 +B2 | B1>B2"),
        ("+B2", Pause::AfterStep, "-A +B +B1 A>B1 -B1 +B2 B1>B2 |"),
    ];
    for (line, pause, expected) in cases {
        let (machine, mut host) = sketch("A B(B1 B2)").add("B1", to("B2")).run();
        pause_at(&mut host, line, pause);
        pause_at(&mut host, line, Pause::AfterStep);
        machine.change(&mut host, "B");
        assert!(machine.is_paused() && machine.has_work() && !machine.is_busy());
        host.write(&machine, "|".into());
        machine.unpause();
        machine.settle(&mut host);
        assert_eq!(host.take(), expected);
    }
}

#[test]
fn an_idle_machine_does_not_pause_and_a_paused_one_only_queues() {
    let (machine, mut host) = sketch("A B(B1) C").run();
    machine.pause(Pause::AfterStep);
    assert!(!machine.is_paused() && !machine.has_work());
    pause_at(&mut host, "+B", Pause::AfterEntry);
    machine.change(&mut host, "B");
    assert!(machine.change(&mut host, "C"));
    machine.advance(&mut host, 1.0);
    machine.for_each_active(&mut host, |_, _| unreachable!());
    assert_eq!((host.take(), machine.now()), ("-A +B".into(), Time::ZERO));
    assert_eq!(machine.chart().read_sync_bytes(&machine.sync_bytes()), Ok(vec![id(&machine, "B1")]));
    machine.unpause();
    machine.settle(&mut host);
    assert_eq!(host.take(), "+B1 A>B1 -B1 -B +C B1>C");
}

#[test]
fn a_restore_ends_a_pause_and_drops_its_work() {
    let (machine, mut host) = sketch("A B(B1)").run();
    let before = machine.snapshot();
    pause_at(&mut host, "+B", Pause::AfterEntry);
    machine.change(&mut host, "B");
    machine.restore_with(&mut host, &before, true, |_| {});
    assert!(!machine.is_paused() && !machine.has_work());
    assert_eq!(host.take(), "-A +B -B +A B1>A");
}

#[test]
fn defaults_are_chosen_afresh_but_targets_and_history_stay() {
    let chart = || sketch("A B(B1 B2 B3 H:history)");
    let cases = [("B", false, "B2"), ("B1", false, "B1"), ("H", false, "B2"), ("H", true, "B3")];
    for (target, has_history, leaf) in cases {
        let (machine, mut host) = chart().run();
        if has_history {
            machine.change(&mut host, "B3");
            machine.change(&mut host, "A");
            host.take();
        }
        pause_at(&mut host, "+B", Pause::AfterEntry);
        machine.change(&mut host, target);
        let next = carry_on(&machine, &mut host, &chart().initial("B", "B2").initial("H", "B2"));
        assert_eq!(host.take(), format!("-A +B | +{leaf} A>{leaf}"));
        assert_eq!((next.current(), next.previous()), (Some(id(&next, leaf)), Some(id(&next, "A"))));
        assert_eq!(next.trace().last().map(|entry| (entry.cause, entry.to)), Some((Cause::Change, id(&next, leaf))));
    }
}

#[test]
fn an_outer_initial_that_names_a_grandchild_outlasts_a_pause_in_between() {
    let chart = sketch("A B(Inner(X Y))").initial("B", "Y");
    let (machine, mut host) = chart.run();
    pause_at(&mut host, "+Inner", Pause::AfterEntry);
    machine.change(&mut host, "B");
    carry_on(&machine, &mut host, &chart);
    assert_eq!(host.take(), "-A +B +Inner | +Y A>Y");
}

#[test]
fn the_first_state_can_be_chosen_while_starting() {
    let (machine, mut host) = (Machine::new(sketch("A B").chart()), Journal::default());
    pause_at(&mut host, "starting", Pause::AfterEntry);
    machine.start(&mut host);
    carry_on(&machine, &mut host, &sketch("A B").initial("", "B"));
    assert_eq!(host.take(), "starting | +B >B");
}

#[test]
fn a_step_fills_and_announces_whatever_an_edit_left_open() {
    let cases = [
        ("P:parallel(L(L1 L2(X)) R(R1))", "-L1 +L2 | +X L1>X"),
        ("P:parallel(L(L1 L2) R(R2))", "-L1 +L2 | -R1 +R2 L1>L2 >R2"),
        ("P:parallel(L(L1) R(R1))", "-L1 +L2 | -L2 +L1 L1>L1"),
        ("Q", "-L1 +L2 | -R1 -R -L2 -L -P +Q >Q"),
    ];
    for (outline, expected) in cases {
        let (machine, mut host) = sketch("P:parallel(L(L1 L2) R(R1))").run();
        pause_at(&mut host, "+L2", Pause::AfterEntry);
        machine.change(&mut host, "L2");
        carry_on(&machine, &mut host, &sketch(outline));
        assert_eq!(host.take(), expected);
    }
}

#[test]
fn a_delay_set_on_entry_is_used_at_once_and_the_tick_goes_on() {
    let chart = |delay| sketch("P(A B C)").add("A", to("B").after(1.0)).add("B", to("C").after(delay));
    let (machine, mut host) = chart(9.0).run();
    pause_at(&mut host, "+B", Pause::AfterEntry);
    machine.advance(&mut host, 2.0);
    let next = carry_on(&machine, &mut host, &chart(0.25));
    assert_eq!(host.take(), "-A +B | A>B -B +C B>C ~P ~C");
    assert_eq!((next.now().seconds(), next.time_in(StateId::ROOT).seconds()), (2.0, 0.75));
}

#[test]
fn a_state_that_an_edit_enters_in_a_tick_is_not_updated_in_it() {
    let (machine, mut host) = sketch("P:parallel(L M R)").run();
    pause_at(&mut host, "~L", Pause::AfterStep);
    machine.advance(&mut host, 1.0);
    let next = migrate(&machine, &mut host, &sketch("P:parallel(R L New(M))").chart());
    assert_eq!(next.resume(&mut host), Some(id(&next, "M")));
    next.settle(&mut host);
    assert_eq!(host.take(), "~P ~L -M +New +M ~R");
    let mut host = Journal::default();
    next.advance(&mut host, 1.0);
    assert_eq!(host.take(), "~P ~R ~L ~New ~M");
}

#[test]
fn an_entry_that_an_edit_makes_can_pause_too() {
    let (machine, mut host) = sketch("A").run();
    let next = migrate(&machine, &mut host, &sketch("B(B1 B2)").chart());
    pause_at(&mut host, "+B", Pause::AfterEntry);
    assert_eq!(next.resume(&mut host), None);
    carry_on(&next, &mut host, &sketch("B(B1 B2)").initial("B", "B2"));
    assert_eq!(host.take(), "-A +B | +B2 >B2");
}

#[test]
fn a_frame_reaches_every_state_before_the_pause_takes_effect() {
    let (machine, mut host) = sketch("P:parallel(L(L1 L2) R)").run();
    pause_at(&mut host, "L", Pause::AfterStep);
    host.at("L", |machine| _ = machine.post(go("L2")));
    machine.for_each_active(&mut host, |host, state| host.write(&machine, machine.chart()[state].name.to_string()));
    carry_on(&machine, &mut host, &sketch("P:parallel(L(L1 L2) R)"));
    assert_eq!(host.take(), "P L L1 R | -L1 +L2 L1>L2");
}

#[test]
fn input_is_not_shown_to_the_states_of_a_paused_step() {
    let (machine, mut host) = sketch("P(A) B").add("P", to("B").on("jump")).run();
    pause_at(&mut host, "-A", Pause::AfterEntry);
    machine.until_handled(&mut host, |host, _| {
        host.write(&machine, "input".into());
        !machine.post(Request::Send("jump".into()))
    });
    assert_eq!(host.take(), "input -A -P");
}

#[test]
fn a_cycle_is_cut_at_the_same_step_across_pauses() {
    let chart = sketch("Idle A B").add("A", to("B")).add("B", to("A"));
    let (mut machine, mut host) = chart.run();
    pause_at(&mut host, "+A", Pause::AfterEntry);
    pause_at(&mut host, "+B", Pause::AfterStep);
    machine.request(&mut host, StateId::ROOT, go("A"));
    for _ in 0..limits::CHAIN {
        machine = carry_on(&machine, &mut host, &chart);
    }
    assert_eq!((machine.is_paused(), host.faults.len(), leaves(&machine)), (false, 1, "B".into()));
}

#[test]
fn the_event_and_the_visit_that_made_a_request_outlast_a_pause() {
    let chart = sketch("A B(B1) C").add("A", to("B").on("go"));
    let (machine, mut host) = chart.run();
    host.at("-A", |machine| assert!(machine.post_from(id(machine, "A"), go("C"))));
    host.at("+B1", |machine| assert_eq!((machine.event_name(), machine.data()), (Some("go".into()), Some(3))));
    host.at("+B1", |machine| assert!(machine.post_from(id(machine, "B"), go("A"))));
    pause_at(&mut host, "+B", Pause::AfterEntry);
    machine.send(&mut host, Event::with("go", 3));
    carry_on(&machine, &mut host, &chart);
    assert_eq!(host.take(), "-A +B | +B1 A>B1 -B1 -B +A B1>A");
}

#[test]
fn requests_and_timers_wait_for_an_expected_start() {
    for (is_running, calls) in [(false, 1), (true, 1), (true, 2)] {
        let chart = sketch("A B C").add("B", to("C").on("ring"));
        let (machine, mut host) = chart.run();
        if !is_running {
            machine.stop(&mut host);
            host.take();
        }
        machine.start_expected(&mut host);
        (0..calls).for_each(|_| machine.expect_start());
        assert!(machine.is_expecting_start() && machine.change(&mut host, "B"));
        assert!(machine.send_after(Time(5), "ring").is_some());
        machine.settle(&mut host);
        assert_eq!(host.take(), "");

        let copy = Machine::new(chart.chart());
        copy.restore(&machine.snapshot());
        let moved = migrate(&machine, &mut host, &chart.chart());
        assert!(moved.is_expecting_start() && !copy.is_expecting_start());
        for machine in [machine, copy, moved] {
            machine.start_expected(&mut host);
            machine.advance(&mut host, 1.0);
            let exit = if is_running { "-A " } else { "" };
            assert_eq!(host.take(), format!("{exit}starting +A >A -A +B A>B -B +C B>C ~C"));
            assert!(!machine.is_expecting_start() && !machine.request(&mut host, StateId::ROOT, Request::Pop));
            assert!(machine.send_after(Time(5), "ring").is_some() && machine.timers().len() == 1);
        }
    }
}

#[test]
fn taking_the_requests_or_restoring_calls_an_expected_start_off() {
    let machine: Core = Machine::new(sketch("A B").chart());
    let stopped = machine.snapshot();
    machine.expect_start();
    machine.post(go("B"));
    assert_eq!(machine.take_waiting(), [go("B")]);
    assert!(!machine.is_expecting_start() && !machine.accepts_requests());
    machine.expect_start();
    machine.restore(&stopped);
    machine.start_expected(&mut ());
    assert_eq!((machine.phase(), machine.accepts_requests()), (Phase::Stopped, false));
}

#[test]
fn every_region_chooses_its_default_afresh() {
    let chart = || sketch("A P:parallel(L(L1 L2) R(R1 R2))");
    let (machine, mut host) = chart().run();
    pause_at(&mut host, "+P", Pause::AfterEntry);
    machine.change(&mut host, "P");
    let next = carry_on(&machine, &mut host, &chart().initial("L", "L2").initial("R", "R2"));
    assert_eq!(leaves(&next), "L2 R2");
}

#[test]
fn a_paused_machine_does_not_follow() {
    let chart = sketch("A B(B1)");
    let (machine, mut host) = chart.run();
    let bytes = machine.sync_bytes();
    pause_at(&mut host, "+B", Pause::AfterEntry);
    machine.change(&mut host, "B");
    assert_eq!((machine.follow(&mut host, &bytes), host.take()), (Ok(()), "-A +B".into()));
}
