//! The clock, its timers and its limits.

use state_machine_core::{Delivery, Event, Fault, Machine, Request, Saved, StateId, Time, limits};

use crate::support::journal::{Core, Journal, Sketch, go, id, leaves, sketch, through_json, to};

/// The seconds from 1970 to 2027.
const UNIX_TIME: f64 = 1.8e9;

fn seconds(seconds: f64) -> Time {
    Time::from_seconds(seconds).unwrap()
}

fn fuse() -> Sketch {
    sketch("Idle Lit Out").add("Lit", to("Out").after(1.0))
}

#[track_caller]
fn assert_burns_for_a_second(machine: &Core, host: &mut Journal) {
    machine.change(host, "Lit");
    let seen = [0.75, 0.25].map(|step| (machine.advance(host, step), leaves(machine)));
    assert_eq!(seen, [(true, "Lit".into()), (true, "Out".into())]);
}

#[test]
fn a_tick_past_the_end_of_the_clock_is_refused() {
    for (first, second) in [(0.0, 1e18), (UNIX_TIME, UNIX_TIME)] {
        let (machine, mut host) = fuse().run();
        assert!(machine.advance(&mut host, first));
        let before = machine.snapshot();
        assert!(!machine.advance(&mut host, second));
        assert_eq!((host.take(), &host.faults[..]), ("~Idle fault".into(), &[Fault::ClockLimit][..]));
        assert_eq!(machine.snapshot(), before);
        assert_burns_for_a_second(&machine, &mut host);
    }
}

#[test]
fn a_start_takes_a_late_clock_back_with_its_alarm() {
    for (now, after) in [(Time(Time::LATEST.0 / 2), Time(Time::LATEST.0 / 2)), (Time::LATEST, Time::ZERO)] {
        let (machine, mut host) = fuse().run();
        machine.skip(now);
        machine.set_alarm(now + seconds(5.0));
        machine.start(&mut host);
        assert_eq!((machine.now(), machine.next_due()), (after, after + seconds(5.0)));
        assert_burns_for_a_second(&machine, &mut host);
    }
}

#[test]
fn a_start_that_takes_the_clock_back_in_a_tick_leaves_the_tick_its_length() {
    let (machine, mut host) = fuse().run();
    machine.advance(&mut host, UNIX_TIME);
    machine.set_alarm(machine.now() + seconds(1.0));
    host.at("alarm", |machine| assert!(machine.post(Request::Start)));
    machine.advance(&mut host, 3.0);
    assert_eq!((machine.now(), machine.next_due()), (seconds(2.0), Time::NEVER));
}

#[test]
fn a_save_whose_clock_is_at_its_end_loads_with_its_timers_working() {
    let (machine, mut host) = fuse().run();
    machine.skip(Time::LATEST - seconds(0.5));
    machine.change(&mut host, "Lit");
    machine.request(&mut host, StateId::ROOT, Request::Buffer("late".into(), seconds(1.0)));
    machine.skip(Time::LATEST);
    let copy = Machine::new(fuse().chart());
    copy.restore(&through_json(machine.chart(), machine.snapshot(), copy.chart()));
    assert_eq!((copy.time_in(StateId::ROOT), copy.next_due() - copy.now()), (seconds(0.5), seconds(0.5)));
    copy.advance(&mut host, 0.5);
    assert_eq!((leaves(&copy), copy.snapshot().buffered), ("Out".into(), vec![]));
    assert_burns_for_a_second(&copy, &mut host);
}

#[test]
fn a_save_with_time_to_spare_keeps_its_clock() {
    let (machine, _) = fuse().run();
    let late = Time(Time::LATEST.0 / 4 * 3);
    machine.skip(late);
    machine.restore(&machine.snapshot());
    assert_eq!((machine.now(), machine.time_in(StateId::ROOT)), (late, late));
}

fn blinker() -> Sketch {
    sketch("P(On Off)").add("On", to("Off").after(1.0)).add("Off", to("On").after(1.0))
}

#[test]
fn a_tick_fires_a_million_timers_and_no_more() {
    let machine: Machine = Machine::new(blinker().chart());
    machine.start(&mut ());
    assert!(machine.advance(&mut (), 1e7));
    assert_eq!(machine.now(), seconds(limits::TIMERS_PER_TICK.into()));
}

#[test]
fn a_tick_that_is_cut_short_says_so_and_still_updates() {
    let (machine, mut host) = blinker().run();
    host.save_at("+Off");
    machine.advance(&mut host, 9.0);
    let text = serde_json::to_string(&Saved::new(machine.chart(), host.saves.remove(0), [])).unwrap();
    let text = text.replace(r#""timers_fired":1,"#, &format!(r#""timers_fired":{},"#, limits::TIMERS_PER_TICK - 1));
    let saved: Saved<usize> = serde_json::from_str(&text).unwrap();
    machine.restore(&saved.fit(machine.chart(), |_| None).unwrap().snapshot);

    let mut host = Journal::default();
    host.at("+On", |machine| assert!(machine.send_after(Time::ZERO, "soon").is_some()));
    machine.settle(&mut host);
    assert_eq!((host.take(), machine.now()), ("On>Off -Off +On Off>On fault ~P ~On".into(), seconds(2.0)));
    assert!(host.faults == [Fault::TimerLimit] && host.faults[0].to_string().contains("1000000 timers"));
    machine.advance(&mut host, 1.0);
    assert_eq!(host.take(), "unhandled:soon -On +Off On>Off ~P ~Off");
}

#[test]
fn timers_fire_in_order_each_at_its_own_time() {
    let (machine, mut host) = sketch("A").run();
    let letter = Delivery { event: "hello".into(), to: Some("friend".into()), label: None };
    let ids = [machine.send_after(Time(20), "late"), machine.send_after(Time(10), "cancelled")];
    assert_eq!((ids, machine.schedule(StateId::ROOT, Time(10), letter)), ([Some(1), Some(2)], Some(3)));
    machine.wake_after(id(&machine, "A"), Time(10), 7);
    machine.set_alarm(Time(10));
    assert_eq!([0, 2, 2, 9].map(|id| machine.cancel(id)), [false, true, false, false]);
    assert_eq!((machine.next_due(), machine.timers().len(), machine.snapshot().timers.len()), (Time(10), 3, 2));
    host.at("wake:7", |machine| assert_eq!(machine.now(), Time(10)));
    machine.tick(&mut host, Time(9), 0.0);
    machine.tick(&mut host, Time(11), 0.0);
    assert_eq!(host.take(), "~A alarm friend:hello wake:7 unhandled:late ~A");
}

#[test]
fn a_states_timers_end_with_it() {
    let (machine, mut host) = sketch("A B").run();
    let (a, b) = (id(&machine, "A"), id(&machine, "B"));
    let schedule = |owner| machine.schedule(owner, Time(5), Event::from("x").into()).is_some();
    assert_eq!([schedule(a), machine.wake_after(a, Time(5), 0)], [true; 2]);
    assert_eq!([schedule(b), machine.wake_after(b, Time(5), 0)], [false; 2]);
    machine.change(&mut host, b);
    assert_eq!(machine.next_due(), Time::NEVER);
}

#[test]
fn a_timer_that_waits_for_a_start_can_be_cancelled() {
    let (machine, mut host) = sketch("A").run();
    machine.post(Request::Start);
    let ids = ["first", "second"].map(|event| machine.send_after(Time(5), event).unwrap());
    assert!(machine.cancel(ids[0]));
    machine.advance(&mut host, 1.0);
    assert_eq!(host.take(), "-A starting +A >A unhandled:second ~A");
}

#[test]
fn a_timer_with_no_delay_that_a_timer_sets_waits_for_the_next_tick() {
    let (machine, mut host) = sketch("A").run();
    host.at("unhandled:again", |machine| _ = machine.send_after(Time::ZERO, "again"));
    machine.send_after(Time::ZERO, "again");
    machine.advance(&mut host, 1.0);
    machine.advance(&mut host, 1.0);
    assert_eq!(host.take(), "unhandled:again ~A unhandled:again ~A");
}

#[test]
fn a_ring_of_delays_under_a_tenth_of_a_millisecond_is_a_cycle() {
    for (delay, faults) in [(0.000_099, 1), (0.000_1, 0)] {
        let (machine, mut host) = sketch("A B").add("A", to("B").after(delay)).add("B", to("A").after(delay)).run();
        machine.advance(&mut host, 0.15);
        assert_eq!(host.faults.len(), faults);
    }
}

#[test]
fn guards_are_polled_only_if_the_host_says_so_or_a_review_is_due() {
    let (machine, mut host) = sketch("A B").add("A", to("B").when("x")).run();
    (host.facts, host.sleeps) = (vec!["x"], true);
    machine.advance(&mut host, 1.0);
    machine.send_after(Time(1), "tock").map(|id| machine.cancel(id));
    machine.set_alarm(machine.now());
    machine.advance(&mut host, 1.0);
    assert!(!machine.has_work());
    machine.review_next_tick();
    machine.settle(&mut host);
    assert!(machine.has_work());
    machine.advance(&mut host, 1.0);
    assert_eq!(host.take(), "~A alarm ~A -A +B A>B ~B");
}

#[test]
fn the_clock_stands_still_while_suspended_or_stopped_and_for_a_bad_delta() {
    let (machine, mut host) = sketch("A").run();
    assert!(!machine.advance(&mut host, -1.0) && !machine.advance(&mut host, f64::NAN));
    machine.set_suspended(true);
    machine.advance(&mut host, 1.0);
    machine.set_suspended(false);
    machine.stop(&mut host);
    machine.advance(&mut host, 1.0);
    assert_eq!((host.take(), machine.now()), ("-A".into(), Time::ZERO));
}

#[test]
fn a_tick_updates_what_each_place_holds_when_its_turn_comes() {
    let (machine, mut host) = sketch("P:parallel(L(L1 L2) M R(R1 R2))").run();
    host.at("~L", |machine| {
        assert!(["L2", "R2"].into_iter().all(|target| machine.post(go(target))));
    });
    machine.advance(&mut host, 1.0);
    assert_eq!(host.take(), "~P ~L -L1 +L2 L1>L2 -R1 +R2 R1>R2 ~L2 ~M ~R ~R2");
}
