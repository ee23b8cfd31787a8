//! Saves made at rest: their stored form, and what they fit.

use serde_json::{Value, json};
use state_machine_core::{
    Event, Fitted, Machine, Outcome, Request, SaveError, Saved, StateId, Time, TimerKind, TransitionId, Travel, limits,
};

use crate::support::journal::{Core, Journal, Sketch, id, leaves, sketch, to};

fn saved_in(chart: &Sketch, state: &str) -> Saved<usize> {
    let (machine, mut host) = chart.run();
    if state.is_empty() {
        machine.stop(&mut host)
    } else {
        assert!(machine.change(&mut host, state))
    }
    Saved::new(machine.chart(), machine.snapshot(), [])
}

fn fit(saved: Saved<usize>, chart: &Sketch) -> Result<Fitted<usize>, SaveError> {
    saved.fit(&chart.chart(), |old| (old == "Old").then(|| "New".into()))
}

#[test]
fn a_save_outlives_an_update() {
    let cases = [
        ("A B Gone", "Gone", "A B", "A", "Gone"),
        ("A Gone", "Gone", "A B", "A", "Gone"),
        ("A Gone", "Gone", "A B New", "A", "Gone"),
        ("A B Gone", "Gone", "A B C D E F G", "A", "Gone"),
        ("A B Gone(X Y Z)", "Y", "G(A B) C D", "A", "Gone Gone/Y"),
        ("A B X Y Z", "Z", "A B C", "A", "Z"),
        ("Old X Y Z", "Z", "A B C New", "A", "Z"),
        ("A B(B1 Gone(Deep))", "Deep", "X Y Z B(B2 B3)", "B2", "B/Gone B/Gone/Deep"),
        ("A X Y End:final", "End", "B C D End:final", "End", ""),
        ("A B(B1 Old)", "Old", "A B(B1 New)", "New", ""),
        ("A(Idle Busy) Old(Idle Busy)", "Old/Busy", "A(Idle Busy) New(Idle Busy)", "Busy", ""),
        ("A(Idle) B(Idle)", "B/Idle", "A(Idle) B(Other)", "Other", "B/Idle"),
        ("A Run", "Run", "A Ground(Idle Run)", "Run", ""),
        ("A Run(Fast)", "Fast", "A Ground(Idle Run(Slow Fast))", "Fast", ""),
        ("P:parallel(L R)", "R", "P(L R)", "R", "P/L"),
        ("P:parallel(L(L1 L2))", "L2", "P:parallel(L(L1 L2(X Y)) R(R1 R2))", "X R1", ""),
        ("A B", "", "A B C", "", ""),
    ];
    for (old, state, new, expected, lost) in cases {
        let fitted = fit(saved_in(&sketch(old), state), &sketch(new)).unwrap_or_else(|error| panic!("{old}: {error}"));
        let machine = Machine::new(sketch(new).chart());
        machine.restore(&fitted.snapshot);
        assert_eq!((leaves(&machine), fitted.lost.join(" ")), (expected.into(), lost.into()), "{old} to {new}");
    }
}

#[test]
fn a_save_of_another_machine_is_refused_though_it_shares_a_name_or_two() {
    let cases = [
        ("Shut Open", "Open", "Idle Run", "Shut, Open"),
        ("Idle Patrol Chase", "Chase", "Idle Run Jump", "Patrol, Chase"),
        ("Idle Patrol Chase", "Chase", "Idle Run", "Patrol, Chase"),
        ("Idle Patrol Chase", "", "Idle Run", "Patrol, Chase"),
        ("Idle Patrol", "Patrol", "Idle Run Jump Fall", "Patrol"),
        ("Idle Patrol", "Patrol", "Ground(Idle Run)", "Patrol"),
        ("Idle Patrol Chase Dead", "Chase", "Idle Run Jump Dead", "Patrol, Chase"),
    ];
    for (old, state, new, missing) in cases {
        let error = fit(saved_in(&sketch(old), state), &sketch(new)).err();
        assert_eq!(error, Some(SaveError::Foreign(missing.into())), "{old} to {new}");
    }
}

#[test]
fn a_running_delay_that_both_charts_have_shows_them_to_be_related() {
    let sleepy = |outline| sketch(outline).add("", to("Idle").after(9.0));
    assert!(fit(saved_in(&sleepy("Idle Patrol Chase"), "Chase"), &sleepy("Idle Run Jump")).is_ok());
}

fn busy_chart(outline: &str) -> Sketch {
    sketch(outline)
        .add("C", to("A").on("back").after(9.0))
        .add("C", to("D").after(50.0))
        .add("C", to("D").after(4.0))
        .add("D", to("H").on("home"))
        .edit("C", |c| c.deferred.push("held".into()))
}

const BUSY: &str = "A(A1 A2 H:history) B C D";

/// A machine with something in every part of its snapshot.
fn busy_machine() -> Core {
    let (machine, mut host) = busy_chart(BUSY).run();
    for (travel, target) in [(Travel::Change, "A2"), (Travel::Change, "B"), (Travel::Push, "C")] {
        machine.go(&mut host, StateId::ROOT, travel, target.into(), None);
    }
    machine.advance(&mut host, 1.0);
    machine.send(&mut host, Event::with("back", 1));
    machine.send(&mut host, Event::with("held", 2));
    machine.request(
        &mut host,
        StateId::ROOT,
        Request::Buffer(Event::with("home", 3), Time::from_seconds(8.0).unwrap()),
    );
    machine.send_after(Time::from_seconds(1.0).unwrap(), Event::with("later", 4));
    machine.post_from(id(&machine, "C"), Request::Send(Event::with("waiting", 5)));
    machine
}

/// Written by the first release, from [`busy_machine`].
const VERSION_1: &str = include_str!("../fixtures/save_version_1.json");

#[test]
fn a_save_at_rest_is_written_as_the_first_release_wrote_it() {
    let machine = busy_machine();
    assert_eq!(serde_json::to_string(&Saved::new(machine.chart(), machine.snapshot(), [])).unwrap(), VERSION_1.trim());
}

#[test]
fn a_save_of_version_1_loads_into_its_chart_and_into_a_reordered_one() {
    for outline in [BUSY, "New D C B A(H:history A2 A1)"] {
        let (machine, mut host) = (Machine::new(busy_chart(outline).chart()), Journal::default());
        let fitted = fit(serde_json::from_str(VERSION_1).unwrap(), &busy_chart(outline)).unwrap();
        assert_eq!((fitted.state(StateId(5)), fitted.state(StateId(99))), (Some(id(&machine, "B")), None));
        machine.restore(&fitted.snapshot);
        assert_eq!(
            (machine.time_in(StateId::ROOT).seconds(), machine.outcome(id(&machine, "B"))),
            (1.0, Outcome::Cancelled)
        );
        assert_eq!(machine.snapshot().stack[0].left[..], [id(&machine, "B")]);
        host.at("unhandled:held", |machine| assert_eq!(machine.data(), Some(2)));
        machine.advance(&mut host, 3.0);
        assert_eq!(host.take(), "unhandled:waiting unhandled:later -C +D C>D unhandled:held -D +A +A2 D>A2 ~A ~A2");
    }
}

#[test]
fn every_piece_of_data_is_converted_with_its_events_name() {
    let machine = busy_machine();
    machine.post(Request::Go(Travel::Push, "A".into(), Some(6)));
    let mut seen = Vec::new();
    let doubled = machine.snapshot().map_data(|event, data| {
        seen.push(format!("{event}:{data}"));
        Some(2 * data)
    });
    assert_eq!(seen.join(" "), "later:4 back:1 held:2 home:3 waiting:5 :6");
    assert_eq!(doubled.map_data(|_, data| Some(data / 2)), machine.snapshot());
}

#[test]
fn a_save_that_no_machine_could_have_written_is_refused() {
    let whole: Value = serde_json::from_str(VERSION_1).unwrap();
    let many = |pointer: &str, count| Value::from(vec![whole.pointer(pointer).unwrap().clone(); count]);
    let load = |pointer: &str, value: Value| {
        let mut save = whole.clone();
        *save.pointer_mut(pointer).unwrap() = value;
        fit(serde_json::from_value(save).unwrap(), &busy_chart(BUSY)).err()
    };
    let latest = Time::LATEST.0;
    let lists = [
        ("/snapshot/stack", limits::STACK),
        ("/snapshot/history", limits::STATES),
        ("/snapshot/buffered", limits::WAITING),
        ("/snapshot/waiting", 2 * limits::WAITING + 1),
    ];
    let lists =
        lists.map(|(list, most)| (list, many(&format!("{list}/0"), most), many(&format!("{list}/0"), most + 1)));
    let edges = [
        ("/version", json!(1), json!(0)),
        ("/states/6/0", json!(7), json!(6)),
        ("/snapshot/now", json!(latest), json!(latest + 1)),
        ("/snapshot/phase", json!("running"), json!("stopped")),
        ("/snapshot/previous", json!(0), json!(8)),
        ("/snapshot/active", json!([[6, 705_600_000]]), json!([[6, 705_600_001]])),
        ("/snapshot/active", json!([[1, 0], [2, 0]]), json!([[1, 0], [1, 0]])),
        ("/snapshot/active", json!([]), json!([[5, 0], [6, 0]])),
        ("/snapshot/timers/0/due", json!(2 * latest + 1), json!(2 * latest + 2)),
        ("/snapshot/timers/0/kind", json!({"hold": 0}), json!({"wake": 0})),
        ("/snapshot/last_timer_id", json!((1_u64 << 62) - 1), json!(1_u64 << 62)),
        ("/snapshot/waiting/0/request", json!({"revert": {"id": 1}}), json!({"revert": {"id": 8}})),
    ];
    for (pointer, possible, impossible) in edges.into_iter().chain(lists) {
        assert_eq!(load(pointer, possible), None, "{pointer}");
        assert!(matches!(load(pointer, impossible), Some(SaveError::Damaged(_))), "{pointer}");
    }
    assert_eq!(load("/version", json!(4)), Some(SaveError::Newer(4)));
    let mut states = whole["states"].clone();
    states.as_array_mut().unwrap().push(json!([8, "Extra"]));
    for states in [states, json!([])] {
        assert!(matches!(load("/states", states), Some(SaveError::Damaged(_))));
    }
}

#[test]
fn a_load_with_hooks_exits_and_enters_around_the_hosts_own_restore() {
    let (machine, mut host) = busy_chart(BUSY).run();
    let saved = busy_machine().snapshot();
    host.at("-A", |machine| assert!(!machine.accepts_requests() && !machine.restore(&machine.snapshot())));
    host.at("+C", |machine| assert!(machine.send_after(Time(1), "twice").is_some()));
    assert!(machine.restore_with(&mut host, &saved, true, |host| host.write(&machine, "between".into())));
    assert_eq!((host.take(), machine.snapshot()), ("-A1 -A between +C A1>C".into(), saved));
}

#[test]
fn a_save_of_version_1_from_the_way_into_a_final_state_finishes_on_the_next_tick() {
    let (machine, mut host) = sketch("A End:final").run();
    let mut snapshot = machine.snapshot();
    snapshot.active[0].0 = id(&machine, "End");
    machine.restore(&snapshot);
    assert_eq!((machine.previous(), machine.has_work()), (Some(id(&machine, "A")), true));
    machine.advance(&mut host, 1.0);
    assert_eq!(host.take(), "-End finished");
}

#[test]
fn a_deferred_event_is_released_by_its_states_exit_or_by_its_absence() {
    let chart = sketch("A B").edit("A", |a| a.deferred.push("held".into()));
    let (machine, mut host) = chart.run();
    machine.send(&mut host, "held");
    let (mut snapshot, copy) = (machine.snapshot(), Machine::new(chart.chart()));
    copy.restore(&snapshot);
    copy.change(&mut host, "B");
    assert_eq!(host.take(), "-A +B A>B unhandled:held");
    snapshot.active[0].0 = id(&copy, "B");
    copy.restore(&snapshot);
    copy.settle(&mut host);
    assert_eq!(host.take(), "unhandled:held");
    assert!(copy.request(&mut host, StateId::ROOT, Request::Revert(StateId::ROOT.into())) && copy.is_in("A"));
}

#[test]
fn a_restored_push_or_internal_event_is_looked_after() {
    let chart = sketch("A B C").add("A", to("C").on("failed"));
    let (machine, mut host) = chart.run();
    let mut snapshot = machine.snapshot();
    snapshot.internal = serde_json::from_str(r#"[{"event": {"name": "failed"}, "only": 1}]"#).unwrap();
    let copy = Machine::new(chart.chart());
    copy.restore(&snapshot);
    copy.settle(&mut host);
    assert_eq!(leaves(&copy), "C");

    copy.go(&mut host, StateId::ROOT, Travel::Push, "B".into(), None);
    let again = Machine::new(chart.chart());
    again.restore(&copy.snapshot());
    again.change(&mut host, "A");
    assert_eq!(again.snapshot().stack, []);
}

#[test]
fn a_new_transition_does_not_take_another_ones_timer() {
    let own = || to("B").after(1.0);
    let chart = sketch("A B C").add("A", to("B").on("other")).add("A", to("C").after(9.0)).add("A", own());
    let machine = Machine::new(chart.chart());
    machine.restore(&fit(saved_in(&sketch("A B C").add("A", own()), "A"), &chart).unwrap().snapshot);
    let kinds: Vec<_> = machine.timers().into_iter().map(|timer| timer.kind).collect();
    assert_eq!(kinds, [TimerKind::Hold(TransitionId(2))]);
}
