//! Transitions that may not fire again for a while.

use state_machine_core::{Machine, Time, TransitionId};

use crate::support::extras::{Rules, rules};
use crate::support::journal::{Core, leaves, migrate, through_json, to};

const DASH: TransitionId = TransitionId(0);

fn dash(extras: &str) -> Rules {
    rules("Idle Dash Other").add("Idle", to("Dash").on("dash"), extras)
}

#[test]
fn a_cooldown_outlasts_any_states_but_not_a_start() {
    let (machine, mut host) = dash("cooldown=1").run();
    assert!(machine.send(&mut host, "dash"));
    machine.change(&mut host, "Other");
    machine.change(&mut host, "Idle");
    machine.advance(&mut host, 0.75);
    assert_eq!((machine.cooldown_left(DASH).seconds(), machine.next_due().seconds()), (0.25, 1.0));
    assert!(!machine.send(&mut host, "dash") && machine.timers().is_empty());
    machine.advance(&mut host, 0.25);
    assert!(machine.send(&mut host, "dash"));
    machine.start(&mut host);
    assert_eq!((machine.cooldown_left(DASH), machine.next_due()), (Time::ZERO, Time::NEVER));
}

#[test]
fn an_automatic_transition_fires_the_moment_that_its_cooldown_and_its_delay_are_over() {
    for (delay, expected) in [(0.0, 1.0), (0.5, 1.5), (1.0, 2.25)] {
        let chart = rules("A B").add("A", to("B").after(delay), "cooldown=1").add("B", to("A").after(0.25), "");
        let (machine, mut host) = chart.run();
        machine.advance(&mut host, expected + 0.125);
        assert_eq!((leaves(&machine), machine.time_in(machine.current().unwrap()).seconds()), ("B".into(), 0.125));
    }
}

#[test]
fn a_computed_cooldown_is_read_when_the_transition_fires() {
    let chart = rules("A B").add("A", to("B").on("go").after(1.0), "cooldown=c");
    let (machine, mut host) = chart.run_with(&[("c", 9.0)]);
    machine.send(&mut host, "go");
    assert_eq!(machine.cooldown_left(DASH), Time::ZERO);
    host.numbers.insert("c", 2.0);
    machine.advance(&mut host, 1.5);
    assert_eq!(machine.cooldown_left(DASH).seconds(), 1.5);
}

#[test]
fn a_delayed_event_is_dropped_if_its_transition_is_cooling_by_then() {
    let (machine, mut host) = rules("A B").add("", to("B").on("go").after(1.0).reenter(), "cooldown=5").run();
    machine.send(&mut host, "go");
    machine.send(&mut host, "go");
    machine.advance(&mut host, 2.0);
    assert_eq!(host.take(), "-A +B A>B ~B");
}

#[test]
fn a_cooldown_goes_through_saves_and_edits() {
    let (machine, mut host) = dash("cooldown=1").run();
    let before = machine.snapshot();
    machine.send(&mut host, "dash");
    let edited = dash("cooldown=3").add("", to("Other").on("other"), "").chart();
    let loaded: Core = Machine::new(edited.clone());
    loaded.restore(&through_json(machine.chart(), machine.snapshot(), &edited));
    for copy in [loaded, migrate(&machine, &mut host, &edited)] {
        assert_eq!([0, 1].map(|id| copy.cooldown_left(TransitionId(id)).seconds()), [0.0, 1.0]);
        assert_eq!(copy.next_due().seconds(), 1.0);
    }
    assert_eq!(migrate(&machine, &mut host, &dash("").chart()).next_due(), Time::NEVER);
    machine.restore(&before);
    assert!(machine.send(&mut host, "dash"));
}

#[test]
fn a_late_clock_is_set_back_with_its_cooldowns() {
    let (machine, mut host) = dash("cooldown=1").run();
    machine.skip(Time(Time::LATEST.0 / 8 * 7));
    machine.send(&mut host, "dash");
    machine.restore(&machine.snapshot());
    assert_eq!((machine.now().0, machine.cooldown_left(DASH).seconds()), (Time::LATEST.0 / 2, 1.0));
}
