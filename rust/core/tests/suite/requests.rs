//! What each kind of request and transition moves.

use state_machine_core::{Mode, Request, StateId, TransitionDef, Travel};

use crate::support::journal::{Core, Journal, leaves, sketch, to};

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
