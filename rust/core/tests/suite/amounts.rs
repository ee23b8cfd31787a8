//! Numbers that one machine changes as it runs, and events whose names are looked up ahead.

use state_machine_core::{Amount, TransitionId};

use crate::support::extras::rules;
use crate::support::journal::{leaves, to};

const FIRST: TransitionId = TransitionId(0);

#[test]
fn a_new_delay_counts_from_the_next_wait() {
    let (machine, mut host) = rules("A B").add("A", to("B").after(1.0), "").run();
    assert!(machine.set_amount(FIRST, Amount::Delay, 3.0) && machine.is_delaying(FIRST));
    assert_eq!(machine.next_due().seconds(), 1.0);
    machine.start(&mut host);
    assert_eq!(machine.next_due().seconds(), 3.0);
    machine.reset_amounts();
    assert_eq!(machine.delay_of(FIRST).seconds(), 1.0);
}

#[test]
fn a_new_cooldown_and_a_new_weight_are_used() {
    let chart = rules("A B C").add("A", to("B").on("go"), "cooldown=1 weight=1").add("A", to("C").on("go"), "weight=1");
    for (weight, leaf, cooldown) in [(1e30, "B", 5.0), (1e-30, "C", 0.0)] {
        let (machine, mut host) = chart.run();
        assert!(machine.set_amount(FIRST, Amount::Cooldown, 5.0) && machine.set_amount(FIRST, Amount::Weight, weight));
        machine.send(&mut host, "go");
        assert_eq!((leaves(&machine), machine.cooldown_left(FIRST).seconds()), (leaf.into(), cooldown));
    }
}

#[test]
fn whether_there_is_an_amount_at_all_is_the_charts() {
    let (machine, _) = rules("A B").add("A", to("B").on("go").after(1.0), "").run();
    for (amount, value) in
        [(Amount::Delay, 0.0), (Amount::Delay, f64::NAN), (Amount::Cooldown, 1.0), (Amount::Weight, 1.0)]
    {
        assert!(!machine.set_amount(FIRST, amount, value));
    }
    assert_eq!(machine.delay_of(FIRST).seconds(), 1.0);
}

#[test]
fn a_resolved_event_means_its_name_on_any_chart() {
    let (first, mut host) = rules("A B C").add("A", to("B").on("hit"), "").add("A", to("C").on("miss"), "").run();
    let (other, _) = rules("A B C").add("A", to("C").on("miss"), "").add("A", to("B").on("hit"), "").run();
    let event = first.resolve_event("hit.fire");
    for machine in [first, other] {
        assert!(machine.send_resolved(&mut host, &event, None));
        assert_eq!(leaves(&machine), "B");
    }
}
