//! Saves made in the middle of a step or a tick.

use std::sync::Arc;

use state_machine_core::{
    Action, DataDef, Event, Expr, Host, Machine, Phase, Request, SaveError, Saved, Snapshot, StateId, Time, Travel,
};

use crate::support::journal::{Core, Journal, Sketch, call, go, id, leaves, sketch, through_json, to};

/// A new machine on `onto`, with the first save that `host` made of `machine` restored in silence.
fn load(machine: &Core, host: &Journal, onto: &Sketch) -> (Core, Journal) {
    let copy = Machine::new(onto.chart());
    assert!(copy.restore(&through_json(machine.chart(), host.saves[0].clone(), copy.chart())));
    (copy, Journal::default())
}

fn settled(machine: &Core, host: &mut Journal) -> String {
    machine.settle(host);
    host.take()
}

fn version(machine: &Core, snapshot: Snapshot<usize>) -> serde_json::Value {
    serde_json::to_value(Saved::new(machine.chart(), snapshot, [])).unwrap()["version"].clone()
}

fn journey() -> Sketch {
    sketch("A(A1) B(B1 B2) C")
        .add("A", to("B").on("go"))
        .edit("A", |a| (a.on_exit, a.transitions[0].actions) = (vec![vec![call("bye")]], vec![call("via")]))
        .edit("B", |b| b.on_entry = vec![vec![call("one"), call("two")], vec![call("three")]])
}

#[test]
fn a_restored_machine_shows_where_the_step_is_heading_until_it_settles() {
    let (machine, mut host) = journey().run();
    host.save_at("-A1");
    machine.send(&mut host, Event::with("go", 7));
    let (copy, mut twin) = load(&machine, &host, &journey());
    assert_eq!((leaves(&copy), copy.sync_bytes()), ("B1".into(), machine.sync_bytes()));
    assert_eq!((copy.current(), copy.previous()), (machine.current(), machine.previous()));
    assert!(copy.has_work() && copy.awaits_entry(id(&copy, "B")) && !copy.awaits_entry(id(&copy, "A")));
    twin.at("bye", |copy| assert!(copy.is_in("A") && !copy.is_in("B") && copy.awaits_entry(id(copy, "B1"))));
    twin.at("+B", |copy| assert!(!copy.awaits_entry(id(copy, "B")) && !copy.awaits_entry(id(copy, "C"))));
    twin.at("+B1", |copy| assert_eq!((copy.event_name(), copy.data()), (Some("go".into()), Some(7))));
    assert_eq!(settled(&copy, &mut twin), "bye -A via one two three +B +B1 A1>B1");
    assert!(!copy.has_work() && !copy.awaits_entry(id(&copy, "B")));
}

#[test]
fn whatever_is_asked_next_comes_after_the_rest() {
    type Ask = fn(&Core, &mut Journal);
    let asks: [(Ask, &str); 5] = [
        (|copy, twin| _ = copy.change(twin, "B2"), "-B1 +B2 B1>B2"),
        (|copy, twin| _ = copy.advance(twin, 1.0), "~B ~B1"),
        (|copy, twin| copy.for_each_active(twin, |twin, _| twin.write(copy, "frame".into())), "frame frame"),
        (
            |copy, twin| {
                copy.until_handled(twin, |twin, _| {
                    twin.write(copy, "input".into());
                    true
                })
            },
            "input",
        ),
        (|copy, twin| copy.follow(twin, &Core::new(Arc::clone(copy.chart())).sync_bytes()).unwrap(), "-B1 -B"),
    ];
    let (machine, mut host) = journey().run();
    host.save_at("+B");
    machine.send(&mut host, "go");
    for (ask, then) in asks {
        let (copy, mut twin) = load(&machine, &host, &journey());
        ask(&copy, &mut twin);
        assert_eq!(twin.take(), format!("+B1 A1>B1 {then}"));
    }
}

#[test]
fn a_suspended_machine_keeps_the_rest_for_later() {
    let (machine, mut host) = journey().run();
    host.save_at("+B");
    machine.send(&mut host, "go");
    let (copy, mut twin) = load(&machine, &host, &journey());
    copy.set_suspended(true);
    assert_eq!(settled(&copy, &mut twin), "");
    assert!(copy.post_from(id(&copy, "B1"), go("B2")));
    copy.set_suspended(false);
    assert_eq!(settled(&copy, &mut twin), "+B1 A1>B1 -B1 +B2 B1>B2");
}

#[test]
fn a_load_with_hooks_enters_each_state_once_and_runs_the_owed_actions() {
    let cases = [
        ("-A1", "-C", "bye via one two three +B +B1 C>B1"),
        ("one", "-C one", "two three +B +B1 C>B1"),
        ("three", "-C one two three", "+B +B1 C>B1"),
        ("+B", "-C one two three +B", "+B1 C>B1"),
        ("+B1", "-C one two three +B +B1 C>B1", ""),
    ];
    for (moment, loading, settling) in cases {
        let (machine, mut host) = journey().run();
        host.save_at(moment);
        machine.send(&mut host, "go");
        let (copy, mut twin) = journey().run();
        copy.change(&mut twin, "C");
        twin.take();
        twin.save_at("-C");
        assert!(copy.restore_with(&mut twin, &host.saves[0], true, |_| {}));
        assert_eq!((twin.take(), settled(&copy, &mut twin)), (loading.into(), settling.into()), "at {moment}");
        assert_eq!(twin.saves, host.saves, "a save from inside a load is the one being loaded");
    }
}

#[test]
fn a_load_with_hooks_repeats_no_assignment_and_skips_none() {
    let set = |key: &str| Action::Assign { key: key.into(), value: Expr::default() };
    let chart = sketch("A B").edit("B", |b| b.on_entry = vec![vec![set("early"), call("save"), set("late")]]);
    let (machine, mut host) = chart.run();
    host.save_at("save");
    machine.change(&mut host, "B");
    let (copy, mut twin) = (Machine::new(chart.chart()), Journal::default());
    copy.restore_with(&mut twin, &host.saves[0], true, |_| {});
    assert_eq!(settled(&copy, &mut twin), "save !late +B >B");
}

#[test]
fn a_stop_a_restart_and_a_finish_are_carried_through() {
    let cases = [
        (Request::Stop, "-A1", Phase::Stopped, "", "-A"),
        (Request::Start, "-A1", Phase::Running, "A1", "-A starting +A +A1 >A1"),
        (go("End"), "+End", Phase::Running, "End", "A1>End -End finished"),
        (go("End"), "-End", Phase::Finished, "End", "finished"),
    ];
    for (request, moment, phase, shown, rest) in cases {
        let chart = sketch("A(A1) End:final");
        let (machine, mut host) = chart.run();
        host.save_at(moment);
        machine.request(&mut host, StateId::ROOT, request);
        let (copy, mut twin) = load(&machine, &host, &chart);
        assert_eq!((copy.phase(), leaves(&copy)), (phase, shown.into()));
        assert_eq!(copy.current(), copy.leaves().next());
        assert_eq!(copy.accepts_requests(), phase == Phase::Running);
        assert_eq!(settled(&copy, &mut twin), rest);
        assert_eq!((copy.phase(), copy.accepts_requests()), (machine.phase(), machine.accepts_requests()));
    }
}

#[test]
fn a_handler_is_asked_again_only_if_something_else_could_take_the_event() {
    let plain = || sketch("Outer(Inner) Away");
    let cases = [
        (plain(), false, ""),
        (plain().add("Outer", to("Away").on("other")), false, ""),
        (plain(), true, "?Inner"),
        (plain().add("Inner", to("Away").on("coin")), false, "?Inner"),
        (plain().add("", to("Away").on("*")), false, "?Inner"),
        (plain().edit("Outer", |outer| outer.deferred.push("coin".into())), false, "?Inner"),
    ];
    for (chart, outer_handles, rest) in cases {
        let (machine, mut host) = chart.run();
        host.handlers = vec![(id(&machine, "Inner"), true)];
        host.handlers.extend(outer_handles.then_some((id(&machine, "Outer"), false)));
        host.save_at("?Inner");
        machine.send(&mut host, "coin");
        let (copy, mut twin) = load(&machine, &host, &chart);
        twin.handlers = host.handlers;
        assert_eq!(settled(&copy, &mut twin), rest);
    }
}

#[test]
fn what_an_earlier_region_chose_still_fires_after_a_handler_that_is_not_asked_again() {
    let chart = sketch("P:parallel(L(L1 L2) R)").add("L1", to("L2").on("coin"));
    let (machine, mut host) = chart.run();
    host.handlers = ["L1", "R", "P"].map(|name| (id(&machine, name), name == "R")).into();
    host.save_at("?R");
    machine.send(&mut host, "coin");
    let (copy, mut twin) = load(&machine, &host, &chart);
    twin.handlers = host.handlers;
    assert_eq!(settled(&copy, &mut twin), "-L1 +L2 L1>L2");
}

#[test]
fn the_rest_of_a_tick_arms_delays_at_the_right_time() {
    let chart = sketch("P(A B C)").add("A", to("B").after(1.0)).add("B", to("C").after(1.0));
    let (machine, mut host) = chart.run();
    host.save_at("A>B");
    machine.advance(&mut host, 2.5);
    let (copy, mut twin) = load(&machine, &host, &chart);
    assert_eq!(settled(&copy, &mut twin), "-B +C B>C ~P ~C");
    assert_eq!((copy.now(), copy.time_in(id(&copy, "C")).seconds()), (machine.now(), 0.5));
}

#[test]
fn a_save_in_a_wake_up_keeps_the_rest_of_the_tick() {
    let chart = sketch("A B").add("A", to("B").after(2.0));
    let (machine, mut host) = chart.run();
    assert!(machine.wake_after(id(&machine, "A"), Time(5), 9));
    host.save_at("wake:9");
    machine.advance(&mut host, 3.0);
    let (copy, mut twin) = load(&machine, &host, &chart);
    assert_eq!(settled(&copy, &mut twin), "-A +B A>B ~B");
}

#[test]
fn a_lone_update_owes_only_its_own_parts() {
    let chart = sketch("P(A)");
    let (machine, mut host) = chart.run();
    host.at("~P", |machine| assert!(machine.begin_part(1)));
    host.save_at("~P");
    machine.tick_alone(&mut host, id(&machine, "P"), Time(3), 0.5);
    let (copy, mut twin) = load(&machine, &host, &chart);
    twin.at("~P", |copy| assert!(!copy.begin_part(1) && copy.begin_part(2)));
    assert_eq!((settled(&copy, &mut twin), copy.now()), ("~P".into(), Time(3)));
}

#[test]
fn parts_inside_a_callback_do_not_count_as_its_own() {
    struct Nosy;
    impl Host<usize> for Nosy {
        fn handle_event(&mut self, machine: &Core, _: StateId, _: &Event<usize>) -> bool {
            assert!(machine.begin_part(1) && machine.begin_part(9));
            assert!(machine.snapshot().has_unfinished_work());
            false
        }
    }
    let meddle = |machine: &Core| {
        let before = machine.snapshot();
        machine.preview(&mut Nosy, &Event::with("peek", 1));
        machine.without_settling(|| assert!(machine.begin_part(1) && machine.begin_part(9)));
        assert_eq!(machine.snapshot(), before);
    };
    let chart = sketch("A B");
    let (machine, mut host) = chart.run();
    host.at("+B", |machine| assert!(machine.begin_part(1) && machine.begin_part(2)));
    host.at("+B", meddle);
    host.save_at("+B");
    machine.change(&mut host, "B");
    let (copy, mut twin) = load(&machine, &host, &chart);
    assert!(copy.begin_part(1) && !copy.awaits_entry(id(&copy, "B")));
    twin.at("+B", meddle);
    twin.at("+B", |copy| assert_eq!([1, 2, 3].map(|part| copy.begin_part(part)), [false, false, true]));
    assert_eq!(settled(&copy, &mut twin), "+B A>B");
}

#[test]
fn a_save_with_nothing_unfinished_is_of_version_1() {
    let chart = sketch("A B").add("A", to("B").when("ready"));
    let (machine, mut host) = chart.run();
    host.save_at("~A");
    machine.advance(&mut host, 1.0);
    machine.for_each_active(&mut host, |host, _| host.saves.push(machine.snapshot()));
    machine.without_settling(|| machine.post(Request::Send("later".into())));
    host.saves.extend([machine.snapshot(), machine.without_settling(|| machine.snapshot())]);
    assert_eq!(host.saves.drain(..).map(|save| version(&machine, save)).collect::<Vec<_>>(), [1; 4]);

    assert!(!machine.snapshot().has_unfinished_work());
    machine.reconsider();
    host.saves.push(machine.without_settling(|| machine.snapshot()));
    assert_eq!(version(&machine, machine.snapshot()), 2);
    let (copy, mut twin) = load(&machine, &host, &chart);
    twin.facts.push("ready");
    assert_eq!(settled(&copy, &mut twin), "-A +B A>B unhandled:later");
}

#[test]
fn a_chain_of_steps_goes_on_counting_after_a_load() {
    let chart = sketch("A B").add("A", to("B").on("flip")).add("B", to("A").on("flip"));
    let relay = |host: &mut Journal| {
        for line in ["+A", "+B"] {
            host.at(line, |machine| _ = machine.post(Request::Send("flip".into())));
        }
    };
    let (machine, mut host) = chart.run();
    relay(&mut host);
    host.save_at("B>A");
    machine.send(&mut host, "flip");
    host.saves.drain(..host.saves.len() - 2);
    let (copy, mut twin) = load(&machine, &host, &chart);
    relay(&mut twin);
    assert_eq!(settled(&copy, &mut twin), "-A +B A>B -B +A B>A fault");
}

#[test]
fn a_changed_chart_keeps_what_still_makes_sense() {
    let cases = [
        ("New A(A1) B(B1 B2)", "-A +B +B1 A1>B1"),
        ("A(A1) B(B0 B1)", "-A +B +B0 A1>B0"),
        ("A(A1) Outer(B(B1))", "-A +Outer +B +B1 A1>B1"),
        ("A(A1) C", "-A +A +A1 A1>A1"),
        ("B(B1 B2) C", "+B +B1 >B1"),
    ];
    let (machine, mut host) = journey().run();
    host.save_at("-A1");
    machine.send(&mut host, "go");
    for (outline, rest) in cases {
        let (copy, mut twin) = load(&machine, &host, &sketch(outline));
        assert_eq!(settled(&copy, &mut twin), rest, "in {outline}");
    }
}

fn frozen_chart() -> Sketch {
    sketch("P:parallel(L(L1 L2(X Y)) R(R1 R2))")
        .add("L1", to("L2").on("go"))
        .add("X", to("Y").after(1.0))
        .edit("L2", |state| state.on_entry = vec![vec![call("one"), call("two")]])
}

const VERSION_2: &str = include_str!("../fixtures/save_version_2.json");

#[test]
fn a_save_of_version_2_loads() {
    let (copy, mut twin) = (Machine::new(frozen_chart().chart()), Journal::default());
    let saved: Saved<usize> = serde_json::from_str(VERSION_2).unwrap();
    copy.restore(&saved.fit(copy.chart(), |_| None).unwrap().snapshot);
    twin.at("+X", |copy| assert_eq!(copy.data(), Some(7)));
    assert_eq!(settled(&copy, &mut twin), "two +L2 +X L1>X -R1 +R2 R1>R2 -X +Y X>Y ~P ~L ~L2 ~Y ~R ~R2");
    assert_eq!(copy.now().seconds(), 2.0);
}

#[test]
fn unfinished_work_that_no_machine_could_have_is_refused() {
    let long = format!(r#""tasks":[{}"#, r#""declare","#.repeat(80_000));
    let damages = [
        (r#""version":2"#, r#""version":1"#),
        (r#""tied":[false]"#, r#""tied":[]"#),
        (r#""left":1058400000"#, r#""left":2305843009213693952"#),
        (r#""position":{"active":[[1,0],[2,0]"#, r#""position":{"active":[[1,0],[1,0]"#),
        (r#""position":{"active":[[1,0]"#, r#""position":{"active":[[1,352800001]"#),
        (r#""updates":[1,"#, r#""updates":[99,"#),
        (r#""tasks":["#, &long),
    ];
    for (whole, damaged) in damages {
        let saved: Saved<usize> = serde_json::from_str(&VERSION_2.replace(whole, damaged)).unwrap();
        let error = saved.fit(&frozen_chart().chart(), |_| None).err();
        assert!(matches!(error, Some(SaveError::Damaged(_))), "{whole}: {error:?}");
    }
}

#[test]
fn a_format_without_field_names_reads_both_versions() {
    let (machine, mut host) = journey().run();
    host.saves.push(machine.snapshot());
    host.save_at("one");
    machine.send(&mut host, "go");
    for snapshot in host.saves {
        let saved = Saved::new(machine.chart(), snapshot, []);
        let bytes = postcard::to_allocvec(&(&saved, 77_u8)).unwrap();
        assert_eq!(postcard::from_bytes(&bytes), Ok((saved, 77_u8)));
    }
}

#[test]
fn a_save_inside_a_branch_finishes_that_branch_and_no_other() {
    let branch =
        |guard: &str, last: &str| (Some(Expr { text: guard.into(), line: 0 }), vec![call("first"), call(last)]);
    let choice = Action::If(vec![branch("x", "x"), branch("y", "y"), branch("z", "z")]);
    let chart = sketch("A B").edit("B", |b| b.on_entry = vec![vec![choice, call("after")]]);
    for fact in ["x", "y", "z"] {
        for (moment, rest) in [("first", format!("{fact} after")), (fact, "after".into())] {
            let (machine, mut host) = chart.run();
            host.facts.push(fact);
            host.save_at(moment);
            machine.change(&mut host, "B");
            let (copy, mut twin) = load(&machine, &host, &chart);
            assert_eq!((settled(&copy, &mut twin), twin.asked.len()), (format!("{rest} +B A>B"), 0));
        }
    }
}

#[test]
fn a_save_among_the_declarations_makes_only_the_later_ones() {
    let mut chart = sketch("A");
    chart.0.data = ["x", "y"].map(|key| DataDef { key: key.into(), value: None }).into();
    let (machine, mut host) = chart.run();
    host.save_at("=x");
    machine.start(&mut host);
    let (copy, mut twin) = load(&machine, &host, &chart);
    assert_eq!(settled(&copy, &mut twin), "=y +A >A");
}

#[test]
fn a_load_with_hooks_runs_each_part_of_an_entry_once() {
    let (machine, mut host) = sketch("A P(B)").run();
    host.at("+B", |machine| assert!(machine.begin_part(1) && machine.begin_part(2)));
    host.save_at("+B");
    machine.change(&mut host, "B");
    let parts = |expected| move |machine: &Core| assert_eq!([1, 2, 3].map(|part| machine.begin_part(part)), expected);
    let (mut loading, mut settling) = (Journal::default(), Journal::default());
    loading.at("+P", parts([true; 3]));
    loading.at("+B", parts([true, true, false]));
    settling.at("+B", parts([false, false, true]));
    machine.restore_with(&mut loading, &host.saves[0], true, |_| {});
    assert_eq!((loading.take(), settled(&machine, &mut settling)), ("-B -P +P +B B>B".into(), "+B".into()));
}

#[test]
fn a_load_over_an_unfinished_step_exits_only_what_the_host_still_has() {
    let cases = [("one", true, "-C one", "+A"), ("-A1", true, "-C", "bye +A"), ("bye", false, "", "-A +A")];
    for (moment, run_hooks, first, second) in cases {
        let (machine, mut host) = journey().run();
        let start = machine.snapshot();
        host.save_at(moment);
        machine.send(&mut host, "go");
        machine.change(&mut host, "C");
        let mut twin = Journal::default();
        machine.restore_with(&mut twin, &host.saves[0], run_hooks, |_| {});
        assert_eq!(twin.take(), first);
        machine.restore_with(&mut twin, &start, true, |_| {});
        assert_eq!(twin.take(), format!("{second} +A1 B1>A1"));
    }
}

#[test]
fn a_saved_request_counts_in_the_visit_that_made_it_or_in_any_if_none_did() {
    for (is_before_start, expected) in [(false, "A"), (true, "B")] {
        let chart = sketch("A B");
        let (machine, mut host) = (Machine::new(chart.chart()), Journal::default());
        let ask = |machine: &Core| {
            assert!(machine.post(Request::Go(Travel::Restart, "A".into(), None)));
            assert!(machine.post_from(id(machine, "A"), go("B")));
        };
        machine.expect_start();
        if is_before_start {
            ask(&machine)
        } else {
            host.at(">A", ask)
        }
        host.save_at(">A");
        machine.start_expected(&mut host);
        let (copy, mut twin) = load(&machine, &host, &chart);
        copy.settle(&mut twin);
        assert_eq!([leaves(&machine), leaves(&copy)], [expected; 2]);
    }
}

#[test]
fn a_handler_goes_on_from_the_part_that_had_not_answered() {
    let chart = sketch("A B").add("A", to("B").on("go"));
    let (machine, mut host) = chart.run();
    host.handlers.push((id(&machine, "A"), false));
    host.at("?A", |machine| assert!(machine.begin_part(1) && machine.begin_part(2)));
    host.save_at("?A");
    machine.send(&mut host, "go");
    let (copy, mut twin) = load(&machine, &host, &chart);
    twin.handlers = host.handlers;
    twin.at("?A", |copy| assert_eq!([1, 2].map(|part| copy.begin_part(part)), [false, true]));
    assert_eq!(settled(&copy, &mut twin), "?A -A +B A>B");
}

#[test]
fn a_save_from_after_the_entries_gains_new_children_in_silence() {
    let (machine, mut host) = sketch("A B").add("A", to("B").after(1.0)).run();
    host.save_at("A>B");
    machine.advance(&mut host, 2.0);
    let (copy, mut twin) = load(&machine, &host, &sketch("A B(New)"));
    assert_eq!((settled(&copy, &mut twin), leaves(&copy)), ("~B ~New".into(), "New".into()));
}

#[test]
fn a_load_with_hooks_enters_the_parents_of_a_half_entered_state_in_full() {
    let chart = sketch("A P(B)").edit("B", |b| b.on_entry = vec![vec![call("one"), call("two")]]);
    let (machine, mut host) = chart.run();
    host.save_at("one");
    machine.change(&mut host, "B");
    let (copy, mut twin) = (Machine::new(chart.chart()), Journal::default());
    copy.restore_with(&mut twin, &host.saves[0], true, |_| {});
    assert_eq!((settled(&copy, &mut twin), host.saves[0].current), ("+P one two +B >B".into(), id(&copy, "B")));
}
