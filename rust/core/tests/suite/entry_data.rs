//! Why a state was entered, and with what.

use std::cell::RefCell;
use std::rc::Rc;

use state_machine_core::{EntryReason, Event, Machine, Request, StateId, Travel};

use crate::support::journal::{Core, Journal, Sketch, id, migrate, sketch, through_json, to};

type Entry = (Option<usize>, EntryReason);

fn chart() -> Sketch {
    sketch("Idle G(A B) Stun Freeze").add("Idle", to("G").on("go"))
}

fn travel(machine: &Core, host: &mut Journal, travel: Travel, target: &str, data: Option<usize>) {
    assert!(machine.go(host, StateId::ROOT, travel, target.into(), data));
}

fn entry(machine: &Core, name: &str) -> Entry {
    (machine.entry_data(id(machine, name)), machine.entry_reason(id(machine, name)))
}

/// In G with 1 and in B with 2.
fn nested() -> (Core, Journal) {
    let (machine, mut host) = chart().run();
    machine.send(&mut host, Event::with("go", 1));
    travel(&machine, &mut host, Travel::Change, "B", Some(2));
    (machine, host)
}

/// Writes down what the entries of G and B see.
fn watch(host: &mut Journal) -> Rc<RefCell<Vec<Entry>>> {
    let seen = Rc::<RefCell<Vec<_>>>::default();
    for name in ["G", "B"] {
        let seen = Rc::clone(&seen);
        host.at(&format!("+{name}"), move |machine| {
            assert_eq!(machine.data(), entry(machine, name).0);
            seen.borrow_mut().push(entry(machine, name));
        });
    }
    seen
}

#[test]
fn each_state_keeps_the_data_of_its_own_entry_until_it_exits() {
    let (machine, mut host) = nested();
    assert_eq!(["G", "A", "B"].map(|name| entry(&machine, name).0), [Some(1), None, Some(2)]);
    assert!(machine.data().is_none() && machine.snapshot().has_data());
    travel(&machine, &mut host, Travel::Restart, "G", None);
    assert_eq!(entry(&machine, "G"), (None, EntryReason::New));
    assert!(!machine.snapshot().has_data());
}

#[test]
fn a_pop_gives_it_back_even_after_a_save_or_an_edit() {
    let (machine, mut host) = nested();
    travel(&machine, &mut host, Travel::Push, "Stun", Some(3));
    travel(&machine, &mut host, Travel::Push, "Freeze", None);
    assert_eq!(machine.pushed(), ["Stun", "Freeze"].map(|name| id(&machine, name)));
    let edited = sketch("Freeze New Stun G(B A) Idle").chart();
    let loaded = Machine::new(edited.clone());
    loaded.restore(&through_json(machine.chart(), machine.snapshot(), &edited));
    for machine in [loaded, migrate(&machine, &mut host, &edited), machine] {
        let mut host = Journal::default();
        let seen = watch(&mut host);
        machine.request(&mut host, StateId::ROOT, Request::Pop);
        assert_eq!(entry(&machine, "Stun"), (Some(3), EntryReason::Popped));
        machine.request(&mut host, StateId::ROOT, Request::Pop);
        assert_eq!(seen.take(), [(Some(1), EntryReason::Popped), (Some(2), EntryReason::Popped)]);
        travel(&machine, &mut host, Travel::Restart, "B", None);
        assert_eq!(seen.take(), [(None, EntryReason::New)]);
    }
}

#[test]
fn a_save_in_the_middle_of_a_pop_still_gives_it_back() {
    let (machine, mut host) = nested();
    travel(&machine, &mut host, Travel::Push, "Stun", None);
    host.save_at("+G");
    machine.request(&mut host, StateId::ROOT, Request::Pop);
    machine.restore(&through_json(machine.chart(), host.saves.remove(0), machine.chart()));
    machine.settle(&mut host);
    assert_eq!(entry(&machine, "G"), (Some(1), EntryReason::Loaded));
    assert_eq!(entry(&machine, "B"), (Some(2), EntryReason::Popped));
}

#[test]
fn a_load_gives_it_back_with_hooks_or_without() {
    for run_hooks in [false, true] {
        let (machine, mut host) = nested();
        let save = through_json(machine.chart(), machine.snapshot(), machine.chart());
        travel(&machine, &mut host, Travel::Restart, "G", Some(9));
        let (seen, expected) = (watch(&mut host), [(Some(1), EntryReason::Loaded), (Some(2), EntryReason::Loaded)]);
        machine.restore_with(&mut host, &save, run_hooks, |_| {});
        assert_eq!(seen.take(), expected[..2 * usize::from(run_hooks)]);
        assert_eq!((["G", "B"].map(|name| entry(&machine, name)), machine.data()), (expected, None));
    }
}

#[test]
fn an_edit_is_no_load() {
    let (machine, mut host) = nested();
    let moved = migrate(&machine, &mut host, &sketch("G(New B)").chart());
    assert_eq!(entry(&moved, "B"), (Some(2), EntryReason::New));
}

#[test]
fn it_is_dropped_with_a_push_that_is_abandoned_and_with_the_run() {
    for last in [Request::Go(Travel::Change, "Idle".into(), None), Request::Stop] {
        let (machine, data) = (Machine::new(chart().chart()), Rc::new(()));
        machine.start(&mut ());
        machine.send(&mut (), Event::with("go", Rc::clone(&data)));
        machine.go(&mut (), StateId::ROOT, Travel::Push, "Stun".into(), Some(Rc::clone(&data)));
        assert_eq!(Rc::strong_count(&data), 4);
        machine.request(&mut (), StateId::ROOT, last.clone());
        assert_eq!(Rc::strong_count(&data), 1);
    }
}
