//! Who takes an event, what waits, and what a preview and the trace say of it.

use state_machine_core::{Action, Cause, Event, Fault, Request, StateId, Time, TraceEntry, TransitionId, limits};

use crate::support::journal::{Core, Journal, id, leaves, sketch, to};

fn buffer(machine: &Core, host: &mut Journal, event: &str) -> bool {
    machine.request(host, StateId::ROOT, Request::Buffer(event.into(), Time::from_seconds(1.0).unwrap()))
}

#[test]
fn an_event_goes_outwards_until_something_takes_it() {
    let chart = sketch("P:parallel(L(L1 L2) R) Away").add("L1", to("L2").on("go")).add("P", to("Away").on("leave"));
    let cases = [
        ("nothing", false, "?L1 ?L ?R ?P unhandled:nothing"),
        ("go", false, "?L1 ?R -L1 +L2 L1>L2"),
        ("leave", true, "?L1 ?L ?R"),
    ];
    for (event, consumes, expected) in cases {
        let (machine, mut host) = chart.run();
        host.handlers = ["L1", "L", "R", "P"].map(|name| (id(&machine, name), consumes && name == "R")).into();
        assert_eq!(machine.send(&mut host, event), event != "nothing");
        assert_eq!(host.take(), expected);
    }
}

#[test]
fn a_preview_says_what_would_happen_and_changes_nothing() {
    let chart = sketch("A B").add("A", to("B").on("go").when("ready")).edit("A", |a| a.deferred.push("go".into()));
    let (machine, mut host) = chart.run();
    let (a, before) = (id(&machine, "A"), (machine.snapshot(), machine.trace()));
    let preview = |host: &mut Journal| {
        let preview = machine.preview(host, &Event::with("go", 4));
        (preview.transitions().to_vec(), preview.consumed_by, preview.deferred_by)
    };
    assert_eq!(preview(&mut host), (vec![], None, Some(a)));
    host.facts.push("ready");
    assert_eq!(preview(&mut host), (vec![TransitionId(0)], None, None));
    host.handlers.push((a, true));
    host.at("?A", |machine| assert_eq!((machine.event_name(), machine.data()), (Some("go".into()), Some(4))));
    assert_eq!(preview(&mut host), (vec![], Some(a), None));
    assert_eq!(((machine.snapshot(), machine.trace()), machine.data()), (before, None));
    machine.stop(&mut host);
    assert_eq!(preview(&mut host), (vec![], None, None));
}

#[test]
fn deferred_events_arrive_in_order_when_their_own_state_exits() {
    let chart =
        sketch("P(A B) C").edit("A", |a| a.deferred.push("a".into())).edit("P", |p| p.deferred.push("p".into()));
    let (machine, mut host) = chart.run();
    assert!(["a.1", "p", "a.2"].into_iter().all(|event| machine.send(&mut host, event)));
    machine.change(&mut host, "B");
    machine.change(&mut host, "C");
    assert_eq!(host.take(), "-A +B A>B unhandled:a.1 unhandled:a.2 -B -P +C B>C unhandled:p");
}

#[test]
fn a_buffered_event_is_offered_once_after_each_change_until_it_expires() {
    for (wait, expected) in [(0.5, "Jump"), (1.0, "Ground")] {
        let chart = sketch("Air Ground Jump").add("Ground", to("Jump").on("jump")).add("Jump", to("Air").on("jump"));
        let (machine, mut host) = chart.edit("Air", |air| air.deferred.push("jump".into())).run();
        assert!(["jump", "other", "jump"].into_iter().all(|event| buffer(&machine, &mut host, event)));
        assert_eq!(machine.snapshot().buffered.len(), 2);
        machine.advance(&mut host, wait);
        assert_eq!(machine.snapshot().buffered.is_empty(), expected == "Ground");
        machine.change(&mut host, "Ground");
        assert_eq!((leaves(&machine), machine.snapshot().buffered.len()), (expected.into(), usize::from(wait < 1.0)));
        assert!(!host.take().contains("unhandled"));
    }
}

#[test]
fn a_delayed_transition_carries_its_data_and_asks_its_guard_again() {
    for (facts, closed, expected) in [(vec!["x"], false, "B"), (vec![], false, "A"), (vec!["x"], true, "A")] {
        let (machine, mut host) = sketch("A B").add("A", to("B").on("go").when("x").after(1.0)).run();
        (host.facts, host.closed) = (vec!["x"], vec![id(&machine, "B")]);
        host.at("+B", |machine| assert_eq!(machine.data(), Some(5)));
        assert!(machine.send(&mut host, Event::with("go", 5)) && machine.is_in("A"));
        host.facts = facts;
        host.closed.retain(|_| closed);
        machine.advance(&mut host, 1.0);
        assert_eq!(leaves(&machine), expected);
    }
}

#[test]
fn a_transition_that_only_starts_its_delay_conflicts_with_none() {
    let chart =
        sketch("P:parallel(L R(R1 R2)) Away").add("L", to("Away").on("go").after(1.0)).add("R1", to("R2").on("go"));
    let (machine, mut host) = chart.run();
    machine.send(&mut host, "go");
    assert_eq!((leaves(&machine), machine.timers().len()), ("L R2".into(), 1));

    let (machine, mut host) =
        sketch("P:parallel(L R) X Y").add("L", to("X").after(1.0)).add("R", to("Y").after(1.0)).run();
    machine.advance(&mut host, 1.0);
    assert_eq!(leaves(&machine), "X");
}

#[test]
fn the_trace_keeps_the_latest_entries() {
    let chart = sketch("A B").add("A", to("B").on("go")).add("B", to("A").on("go")).add("A", to("A").on("stay"));
    let (machine, mut host) = chart.run();
    let (a, b) = (id(&machine, "A"), id(&machine, "B"));
    machine.advance(&mut host, 1.0);
    for event in ["stay", "go", "lost"] {
        machine.send(&mut host, event);
    }
    machine.change(&mut host, "A");
    let told = |entry: TraceEntry| (entry.cause, entry.event.unwrap_or_default(), entry.from, entry.to);
    let expected = [
        (Cause::Start, "".into(), StateId::ROOT, a),
        (Cause::Transition, "stay".into(), a, StateId::ROOT),
        (Cause::Transition, "go".into(), a, b),
        (Cause::Unhandled, "lost".into(), b, StateId::ROOT),
        (Cause::Change, "".into(), b, a),
    ];
    assert_eq!(machine.trace().into_iter().map(told).collect::<Vec<_>>(), expected);
    (0..40).for_each(|index| _ = machine.send(&mut host, format!("go.{index}").as_str()));
    let trace = machine.trace();
    assert_eq!((trace.len(), trace[0].index, trace[0].time.seconds()), (limits::TRACE, 13, 1.0));
    assert_eq!([0, 31].map(|index| trace[index].event.clone().unwrap()), ["go.8", "go.39"]);
}

fn raise(event: &str) -> Action {
    Action::Raise { event: event.into(), data: None }
}

#[test]
fn a_ring_of_raised_or_deferred_events_is_a_cycle() {
    let again = || to("A").on("again").reenter();
    let raising = sketch("Idle A").add("A", again()).edit("A", |a| a.on_entry = vec![vec![raise("again")]]);
    let (machine, mut host) = raising.run();
    machine.change(&mut host, "A");
    assert!(matches!(host.faults[..], [Fault::Cycle(_)]));

    let (machine, mut host) =
        sketch("A B").edit("A", |a| a.deferred.push("held".into())).add("B", to("A").on("held")).run();
    machine.send(&mut host, "held");
    machine.continue_chain(limits::CHAIN - 1);
    machine.change(&mut host, "B");
    assert!(matches!(host.faults[..], [Fault::Cycle(_)]) && machine.is_in("B"));
}

#[test]
fn steps_that_each_cause_several_more_are_cut_short_when_the_queue_fills() {
    let chart = sketch("Idle A").add("A", to("A").on("again").reenter());
    let (machine, mut host) = chart.edit("A", |a| a.on_entry = vec![vec![raise("again"); 200]]).run();
    machine.change(&mut host, "A");
    assert!(matches!(host.faults[..], [Fault::Full(_), Fault::Cycle(_)]), "{:?}", host.faults);
}

#[test]
fn an_internal_event_that_nothing_takes_is_only_traced_and_a_follower_raises_none() {
    let chart = sketch("A B").edit("B", |b| b.on_entry = vec![vec![raise("lost")]]);
    let (machine, mut host) = chart.run();
    machine.change(&mut host, "B");
    assert_eq!((host.take(), machine.trace().pop().unwrap().cause), ("-A +B A>B".into(), Cause::Unhandled));
    let (follower, _) = chart.run();
    follower.set_following(true);
    follower.follow(&mut host, &machine.sync_bytes()).unwrap();
    assert_eq!(follower.snapshot().internal, []);
}

#[test]
fn a_transition_passes_open_gates() {
    let (machine, mut host) = sketch("A B C").add("A", to("C").on("go")).add("A", to("B").on("go")).run();
    host.closed.push(id(&machine, "C"));
    machine.send(&mut host, "go");
    assert_eq!(leaves(&machine), "B");
}
