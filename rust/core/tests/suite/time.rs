//! The clock, its timers and its limits.

use state_machine_core::{Fault, Machine, Request, Saved, StateId, Time, limits};

use crate::support::journal::{Core, Journal, Sketch, leaves, sketch, through_json, to};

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
    assert_eq!((host.take(), machine.now()), ("On>Off -Off +On Off>On fault ~P".into(), seconds(2.0)));
    assert!(host.faults == [Fault::TimerLimit] && host.faults[0].to_string().contains("1000000 timers"));
    machine.advance(&mut host, 1.0);
    assert_eq!(host.take(), "unhandled:soon -On +Off On>Off ~P");
}
