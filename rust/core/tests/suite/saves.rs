//! Saves made at rest: their stored form, and what they fit.

use state_machine_core::{Fitted, Machine, SaveError, Saved};

use crate::support::journal::{Sketch, leaves, sketch, to};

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
