//! What each kind of request and transition moves.

use state_machine_core::{Cause, Fault, Mode, Outcome, Phase, Request, StateId, TransitionDef, Travel, limits};

use crate::support::journal::{Core, Journal, go, id, leaves, sketch, to};

fn push(machine: &Core, host: &mut Journal, target: &str) -> bool {
    machine.go(host, StateId::ROOT, Travel::Push, target.into(), None)
}

fn ask(machine: &Core, host: &mut Journal, request: Request<usize>) -> bool {
    machine.request(host, StateId::ROOT, request)
}

#[test]
fn a_transition_into_another_region_moves_only_that_region() {
    let both = TransitionDef { targets: vec!["A1".into(), "B2".into()], ..TransitionDef::default() };
    let cases = [
        ("A2", to("B2"), "-B1 +B2 B1>B2", "A2 B2 C2"),
        ("A", to("B2"), "-B1 +B2 B1>B2", "A2 B2 C2"),
        ("A2", to("H"), "-B1 +B2 B1>B2", "A2 B2 C2"),
        ("A2", to("B"), "", "A2 B1 C2"),
        ("A2", both, "-B1 -A2 +A1 +B2 A2>A1 B1>B2", "A1 B2 C2"),
        ("A2", to("B2").reenter(), "-C2 -C -B1 -B -A2 -A -P +P +A +A1 +B +B2 +C +C1 A2>A1", "A1 B2 C1"),
        (
            "A2",
            TransitionDef { mode: Mode::Internal, ..to("B2") },
            "-C2 -C -B1 -B -A2 -A -P +P +A +A1 +B +B2 +C +C1 A2>A1",
            "A1 B2 C1",
        ),
    ];
    for (source, transition, log, expected) in cases {
        let chart = sketch("P:parallel(A(A1 A2) B(B1 B2 H:history) C(C1 C2))").initial("H", "B2");
        let (machine, mut host) = chart.add(source, transition.on("go")).run();
        machine.change(&mut host, "A2");
        machine.change(&mut host, "C2");
        host.take();
        assert!(machine.send(&mut host, "go"));
        assert_eq!((host.take(), leaves(&machine)), (log.into(), expected.into()));
    }
}

#[test]
fn a_transition_into_another_region_fires_beside_a_third_regions() {
    let chart = sketch("P:parallel(A B(B1 B2) C(C1 C2))").add("A", to("B2").on("go")).add("C1", to("C2").on("go"));
    let (machine, mut host) = chart.run();
    machine.send(&mut host, "go");
    assert_eq!(host.take(), "-C1 -B1 +B2 +C2 B1>B2 C1>C2");
}

#[test]
fn pushing_an_active_state_is_refused() {
    let (machine, mut host) = sketch("A B(B1 H:history)").run();
    assert!(push(&machine, &mut host, "B"));
    host.take();
    assert_eq!(["B", "B1", "H"].map(|target| push(&machine, &mut host, target)), [false; 3]);
    assert!(machine.change(&mut host, "B") && host.take().is_empty());
    assert_eq!([(); 2].map(|()| ask(&machine, &mut host, Request::Pop)), [true, false]);
}

#[test]
fn each_region_pops_its_own_latest_push() {
    let (machine, mut host) = sketch("P:parallel(L(L1 L2(X) L3) R(R1 R2))").run();
    assert!(["L2", "R2"].into_iter().all(|target| push(&machine, &mut host, target)));
    let pushed = machine.snapshot();
    for (from, expected) in [("X", "L1 R2"), ("L", "L1 R2"), ("P", "X R1")] {
        machine.restore(&pushed);
        assert!(machine.request(&mut host, id(&machine, from), Request::Pop));
        assert_eq!(leaves(&machine), expected);
    }
}

#[test]
fn a_push_is_forgotten_when_nothing_leads_back_to_it() {
    let (machine, mut host) = sketch("A B C D").run();
    assert!(["B", "C"].into_iter().all(|target| push(&machine, &mut host, target)));
    assert_eq!(machine.snapshot().stack.len(), 2);
    machine.change(&mut host, "D");
    assert_eq!(machine.snapshot().stack, []);
}

#[test]
fn a_closed_gate_refuses_every_kind_of_request() {
    let (machine, mut host) = sketch("A B").add("B", to("A").on("go")).run();
    push(&machine, &mut host, "B");
    host.take();
    host.closed.push(id(&machine, "A"));
    let back = |travel| Request::Go(travel, "A".into(), None);
    let requests =
        [go("A"), back(Travel::Push), back(Travel::Restart), Request::Pop, Request::Revert(StateId::ROOT.into())];
    for request in requests {
        assert!(!ask(&machine, &mut host, request));
        let last = machine.trace().pop().unwrap();
        assert_eq!((last.cause, last.from, last.to), (Cause::Refused, id(&machine, "B"), id(&machine, "A")));
    }
    assert!(!machine.change(&mut host, id(&machine, "A")) && !machine.send(&mut host, "go"));
    assert_eq!((host.take(), machine.snapshot().stack.len()), ("unhandled:go".into(), 1));
}

#[test]
fn a_restart_enters_an_active_state_again_and_a_change_does_not() {
    let (machine, mut host) = sketch("A(A1 A2) B").run();
    machine.change(&mut host, "A2");
    host.take();
    let cases = [
        (Travel::Change, "A", ""),
        (Travel::Restart, "A", "-A2 -A +A +A1 A2>A1"),
        (Travel::Restart, "A1", "-A1 +A1 A1>A1"),
        (Travel::Restart, "B", "-A1 -A +B A1>B"),
    ];
    for (travel, target, log) in cases {
        assert!(machine.go(&mut host, StateId::ROOT, travel, id(&machine, target).into(), None));
        assert_eq!(host.take(), log);
    }
    assert!(
        machine.go(&mut host, StateId::ROOT, Travel::Restart, StateId::ROOT.into(), None) && host.take().is_empty()
    );
}

#[test]
fn a_revert_goes_to_the_previous_child_of_an_active_state() {
    let (machine, mut host) = sketch("A(A1 A2) B P:parallel(L R)").run();
    let revert = |host: &mut Journal, within: &str| ask(&machine, host, Request::Revert(within.into()));
    assert!(!revert(&mut host, "A"));
    machine.change(&mut host, "A2");
    assert!(revert(&mut host, "A"));
    assert_eq!((leaves(&machine), machine.previous()), ("A1".into(), Some(id(&machine, "A2"))));
    machine.change(&mut host, "P");
    assert!(!revert(&mut host, "A") && !revert(&mut host, "P"));
    machine.start(&mut host);
    assert!(!revert(&mut host, "A") && machine.previous().is_none());
}

#[test]
fn a_hook_is_told_at_once_if_there_is_nowhere_to_go_back_to() {
    let (machine, mut host) = sketch("A B(B1) C").run();
    let back = |machine: &Core| [Request::Pop, Request::Revert(StateId::ROOT.into())].map(|back| machine.post(back));
    host.at("~A", move |machine| assert_eq!(back(machine), [false; 2]));
    host.at("~A", move |machine| assert!(machine.post(go("C")) && machine.post(Request::Pop)));
    host.at("-A", |machine| assert!(machine.post(Request::Pop)));
    host.at("+B", |machine| assert!(machine.post(Request::Pop)));
    host.at("C>B1", |machine| assert!(machine.take_waiting().len() == 1 && !machine.post(Request::Pop)));
    machine.advance(&mut host, 1.0);
    machine.change(&mut host, "B");
    assert_eq!(host.take(), "~A -A +C A>C -C +B +B1 C>B1");
}

#[test]
fn a_state_that_has_exited_has_no_say() {
    let (machine, mut host) = sketch("A B C").run();
    let a = id(&machine, "A");
    host.at("~A", move |machine| {
        assert!(machine.post_from(a, go("B")) && machine.post(go("A")) && machine.post_from(a, go("C")));
    });
    machine.advance(&mut host, 1.0);
    assert_eq!(host.take(), "~A -A +B A>B -B +A B>A");
    assert!(!machine.go(&mut host, id(&machine, "B"), Travel::Change, id(&machine, "C").into(), None));
}

#[test]
fn an_unknown_name_is_a_fault() {
    let (machine, mut host) = sketch("A").run();
    assert!(!machine.change(&mut host, "Nowhere") && matches!(host.faults[..], [Fault::Name(_)]));
    assert!(machine.is_in("A") && !machine.is_in("Nowhere"));
}

#[test]
fn a_final_state_finishes_its_parent_and_a_parallel_state_waits_for_every_region() {
    let chart = sketch("Q:parallel(P:parallel(L(L1 LEnd:final) R(R1 REnd:final)) Over:final) End:final");
    let (machine, mut host) = chart.add("Q", to("End").on("done")).run();
    machine.change(&mut host, "LEnd");
    let outcomes = ["L1", "L", "P"].map(|name| machine.outcome(id(&machine, name)));
    assert_eq!(outcomes, [Outcome::Cancelled, Outcome::Success, Outcome::None]);
    machine.change(&mut host, "REnd");
    assert!(host.take().ends_with("-Q +End LEnd>End -End finished"));
    assert_eq!((machine.phase(), leaves(&machine), machine.accepts_requests()), (Phase::Finished, "End".into(), false));
    machine.stop(&mut host);
    assert_eq!((machine.phase(), machine.current()), (Phase::Stopped, None));
}

#[test]
fn only_the_state_that_failed_hears_of_it_and_only_in_that_visit() {
    let chart = sketch("P(A B) C").add("A", to("B").on("failed")).add("P", to("C").on("failed"));
    let (machine, mut host) = chart.clone().run();
    assert!(machine.request(&mut host, id(&machine, "A"), Request::Finish(false)));
    assert_eq!((leaves(&machine), machine.outcome(id(&machine, "A"))), ("B".into(), Outcome::Failed));
    machine.request(&mut host, id(&machine, "B"), Request::Finish(false));
    assert_eq!((leaves(&machine), machine.trace().pop().unwrap().cause), ("B".into(), Cause::Unhandled));

    let (machine, mut host) = chart.add("A", to("A").when("again").reenter()).run();
    host.facts.push("again");
    host.forget_at = Some("+A");
    machine.request(&mut host, id(&machine, "A"), Request::Finish(false));
    assert_eq!(host.take(), "-A +A A>A");
}

#[test]
fn requests_count_from_a_waiting_start_and_until_a_waiting_stop() {
    let (machine, mut host) = sketch("A B End:final").run();
    host.at("+End", |machine| assert!(machine.post(Request::Start)));
    host.at("finished", |machine| {
        assert!(machine.post(go("B")) && machine.post(Request::Stop) && !machine.post(go("A")));
    });
    machine.change(&mut host, "End");
    assert_eq!(host.take(), "-A +End A>End -End finished starting +A >A -A +B A>B -B");
}

#[test]
fn requests_wait_while_held_and_all_else_goes_on() {
    let (machine, mut host) = sketch("A B C").add("A", to("B").after(1.0)).run();
    machine.set_holding(true);
    assert!(machine.change(&mut host, id(&machine, "C")));
    machine.advance(&mut host, 1.0);
    assert!(machine.is_in("B") && machine.has_work());
    machine.set_holding(false);
    machine.settle(&mut host);
    assert!(machine.is_in("C") && !machine.has_work());
}

#[test]
fn a_chain_that_came_through_other_machines_counts_towards_the_limit() {
    let (machine, mut host) = sketch("A B").run();
    machine.continue_chain(limits::CHAIN);
    assert!(!machine.change(&mut host, "B") && matches!(host.faults[..], [Fault::Cycle(_)]));
    host.at("+B", |machine| assert_eq!(machine.chain_length(), 8));
    machine.continue_chain(7);
    assert!(machine.change(&mut host, "B"));
}

#[test]
fn input_goes_to_leaves_first_until_it_is_handled_or_changes_something() {
    let cases = [
        (None, "", "L1 L R P"),
        (None, "L", "L1 L"),
        (Some(Request::Send("nothing".into())), "", "L1 unhandled:nothing L R P"),
        (Some(Request::Send("go".into())), "", "L1 -L1 +L2 L1>L2"),
        (Some(go("L1")), "", "L1"),
    ];
    for (request, handler, expected) in cases {
        let (machine, mut host) = sketch("P:parallel(L(L1 L2) R)").add("L1", to("L2").on("go")).run();
        host.at("L1", move |machine| request.iter().for_each(|request| _ = machine.post(request.clone())));
        machine.until_handled(&mut host, |host, state| {
            host.write(&machine, machine.chart()[state].name.to_string());
            machine.chart()[state].name == handler
        });
        assert_eq!(host.take(), expected);
    }
}

#[test]
fn a_pop_from_the_middle_of_a_step_waits_for_its_turn() {
    let (machine, mut host) = sketch("A B").run();
    host.at("-A", |machine| assert!(machine.post(Request::Pop)));
    assert!(machine.change(&mut host, "B") && !machine.has_work());
}

#[test]
fn a_finish_ends_waiting_requests_but_a_restart_does_not_end_a_states_stop() {
    let (machine, mut host) = sketch("A End:final").run();
    host.at("+End", |machine| assert!(machine.post(go("A"))));
    machine.change(&mut host, "End");
    assert_eq!(host.take(), "-A +End A>End -End finished");
    machine.review_next_tick();
    machine.set_holding(true);
    machine.reconsider();
    machine.settle(&mut host);
    assert!(!machine.has_work());
    machine.set_holding(false);

    machine.start(&mut host);
    assert!(machine.post(Request::Start) && machine.post_from(id(&machine, "A"), Request::Stop));
    machine.settle(&mut host);
    assert_eq!(machine.phase(), Phase::Stopped);
}

#[test]
fn a_start_that_a_cycle_drops_leaves_a_finished_machine_refusing_requests() {
    let (machine, mut host) = sketch("End:final").run();
    host.at("finished", |machine| assert!(machine.post(Request::Start)));
    machine.start(&mut host);
    assert!(matches!(host.faults[..], [Fault::Cycle(_)]) && !machine.accepts_requests());
}

#[test]
fn a_full_queue_still_takes_starts_and_stops_up_to_twice_its_length() {
    let (machine, _) = sketch("A").run();
    assert_eq!((0..3 * limits::WAITING).filter(|_| machine.post(Request::Start)).count(), 2 * limits::WAITING + 1);
}

#[test]
fn a_suspended_machine_is_shown_no_more_input() {
    let (machine, mut host) = sketch("P(A)").run();
    let mut shown = 0;
    for _ in 0..2 {
        machine.until_handled(&mut host, |_, _| {
            shown += 1;
            machine.set_suspended(true);
            false
        });
    }
    assert_eq!(shown, 1);
}
