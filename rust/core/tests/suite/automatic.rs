//! Automatic transitions: their order, their latches and their delays.

use state_machine_core::{Action, Dialect, Expr, Fault, Machine, Time, TransitionDef, lint};

use crate::support::journal::{Core, Journal, Sketch, call, id, leaves, sketch, through_json, to};

/// Makes these the guards that hold, and gives what follows.
fn given(machine: &Core, host: &mut Journal, facts: &[&'static str]) -> String {
    host.facts = facts.into();
    machine.reconsider();
    machine.settle(host);
    host.take()
}

fn spoil(guard: &str) -> Vec<Vec<Action>> {
    vec![vec![Action::Assign { key: guard.into(), value: Expr::default() }]]
}

fn shout(guard: &str) -> TransitionDef {
    TransitionDef { actions: vec![call("shout")], ..TransitionDef::default() }.when(guard)
}

const DEAD: &str = "hp <= 0";
const DOWN: &str = "hp < 1";
const HURT: &str = "hp < 5";

fn mortal() -> Sketch {
    sketch("Alive Dead Flee").add("", to("Dead").when(DEAD)).add("", to("Flee").when(HURT))
}

#[test]
fn a_transition_that_was_outranked_does_not_undo_the_winner() {
    let nested = sketch("Body(Alive Dead Flee)").add("Body", to("Dead").when(DEAD)).add("", to("Flee").when(HURT));
    let reentering = sketch("Alive Dead Flee").add("", to("Dead").when(DEAD)).add("", to("Flee").when(HURT).reenter());
    for chart in [mortal(), nested, reentering] {
        let (machine, mut host) = chart.run();
        assert_eq!(given(&machine, &mut host, &[DEAD, HURT]), "-Alive +Dead Alive>Dead");
        let copy = Machine::new(chart.chart());
        copy.restore(&through_json(machine.chart(), machine.snapshot(), copy.chart()));
        for machine in [machine, copy] {
            assert_eq!(given(&machine, &mut host, &[DEAD, HURT]), "");
        }
    }
}

#[test]
fn one_that_tests_something_else_gets_a_turn_in_case_it_ends_the_winners_guard() {
    let chart = || sketch("Fall Ground Jump").add("", to("Ground").when("floor")).add("", to("Jump").when("jump"));
    let (machine, mut host) = chart().edit("Jump", |jump| jump.on_entry = spoil("floor")).run();
    for from in ["Fall", "Jump"] {
        let landing = format!("-{from} +Ground {from}>Ground -Ground !floor +Jump Ground>Jump");
        assert_eq!(given(&machine, &mut host, &["floor", "jump"]), landing);
    }

    let (machine, mut host) = chart().run();
    let round_trip = "-Fall +Ground Fall>Ground -Ground +Jump Ground>Jump -Jump +Ground Jump>Ground";
    assert_eq!(given(&machine, &mut host, &["floor", "jump"]), round_trip);
    assert_eq!((given(&machine, &mut host, &["floor", "jump"]), host.faults), (String::new(), vec![]));
}

#[test]
fn the_winner_also_wins_from_the_losers_target() {
    let (machine, mut host) = mortal().run();
    assert_eq!(given(&machine, &mut host, &[HURT]), "-Alive +Flee Alive>Flee");
    assert_eq!(given(&machine, &mut host, &[DEAD, HURT]), "-Flee +Dead Flee>Dead");
}

#[test]
fn it_fires_once_the_winners_guard_is_false() {
    let (machine, mut host) = mortal().run();
    given(&machine, &mut host, &[DEAD, HURT]);
    assert_eq!(given(&machine, &mut host, &[HURT]), "-Dead +Flee Dead>Flee");

    let (machine, mut host) = mortal().edit("Dead", |dead| dead.on_entry = spoil(DEAD)).run();
    assert_eq!(given(&machine, &mut host, &[DEAD, HURT]), "-Alive !hp <= 0 +Dead Alive>Dead -Dead +Flee Dead>Flee");
}

#[test]
fn a_guard_that_turns_true_afterwards_still_fires() {
    let chart = sketch("Idle Dead Alive").add("", to("Dead").when(DEAD)).add("", to("Alive").when("revive"));
    let (machine, mut host) = chart.edit("Alive", |alive| alive.on_entry = spoil(DEAD)).run();
    given(&machine, &mut host, &[DEAD]);
    assert_eq!(given(&machine, &mut host, &[DEAD, "revive"]), "-Dead !hp <= 0 +Alive Dead>Alive");
}

#[test]
fn transitions_that_cannot_undo_the_winner_for_good_still_fire() {
    let chart = || sketch("P:parallel(L(Alive Dead Flee) R(Calm Sad)) Gone").add("P", to("Dead").when(DEAD));
    let cases = [
        (chart().add("P", shout(HURT)), "shout"),
        (chart().add("P", to("Sad").when(HURT)), "-Calm +Sad Calm>Sad"),
        (chart().add("P", to("Gone").when(HURT)), "-Calm -R -Dead -L -P +Gone Dead>Gone"),
        (chart().add("Dead", to("Gone").when(HURT)), "-Calm -R -Dead -L -P +Gone Dead>Gone"),
    ];
    for (chart, then) in cases {
        let (machine, mut host) = chart.run();
        assert_eq!(given(&machine, &mut host, &[DEAD, HURT]), format!("-Alive +Dead Alive>Dead {then}"));
    }
    let (machine, mut host) = chart().add("P", to("Flee").when(HURT).after(1.0)).run();
    given(&machine, &mut host, &[DEAD, HURT]);
    machine.advance(&mut host, 1.0);
    assert!(host.take().starts_with("-Dead +Flee Dead>Flee -Flee +Dead"));
}

#[test]
fn a_winner_that_would_not_fire_back_holds_nothing_back() {
    let left = sketch("Alive Dead Flee").add("Alive", to("Dead").when(DEAD)).add("", to("Flee").when(HURT));
    let (machine, mut host) = left.run();
    assert_eq!(given(&machine, &mut host, &[DEAD, HURT]), "-Alive +Dead Alive>Dead -Dead +Flee Dead>Flee");

    let delayed = sketch("Idle Chase").add("", to("Idle").after(1.0)).add("", to("Chase").when("sees"));
    let (machine, mut host) = delayed.run();
    given(&machine, &mut host, &["sees"]);
    machine.advance(&mut host, 1.0);
    assert_eq!(host.take(), "-Chase +Idle Chase>Idle -Idle +Chase Idle>Chase ~Chase");
}

#[test]
fn a_save_from_the_winners_guard_goes_on_from_there() {
    let chart = mortal().add("", shout(DEAD));
    let (machine, mut host) = chart.run();
    host.save_in_guard = Some(DEAD);
    assert_eq!(given(&machine, &mut host, &[DEAD, HURT]), "-Alive +Dead Alive>Dead shout");
    for (facts, rest) in [(vec![DEAD], "shout"), (vec![], "-Dead +Flee Dead>Flee")] {
        let (copy, mut twin) = (Machine::new(chart.chart()), Journal::default());
        copy.restore(&through_json(machine.chart(), host.saves[1].clone(), copy.chart()));
        twin.facts = facts;
        copy.settle(&mut twin);
        assert_eq!(twin.take(), rest);
    }
}

#[test]
fn the_lint_reports_the_rings_that_run_away_and_no_others() {
    let flat = || sketch("Idle A B");
    let cases = [
        (flat().add("", to("A")).add("", to("B")), false),
        (sketch("P(Idle A B)").add("P", to("A")).add("", to("B")), false),
        (sketch("Idle P(X A) B").add("", to("P")).add("P", to("A")).add("", to("B")), false),
        (flat().add("", to("A")).add("A", to("B")), true),
        (flat().add("Idle", to("A")).add("A", to("B")).add("B", to("A")), true),
        (flat().add("", to("A").reenter()).add("", to("B")), true),
        (sketch("P(Idle A) B").add("P", to("A")).add("P", to("B")).add("B", to("P")), true),
    ];
    for (index, (chart, runs_away)) in cases.into_iter().enumerate() {
        let (machine, host) = chart.run();
        assert_eq!(matches!(host.faults[..], [Fault::Cycle(_)]), runs_away, "case {index}");
        assert_eq!(!lint::automatic_cycles(machine.chart(), |_| false).is_empty(), runs_away, "case {index}");
    }
}

#[test]
fn a_cycle_is_not_started_again_until_something_changes() {
    let (machine, mut host) = sketch("A B").add("A", to("B").when("x")).add("B", to("A").when("x")).run();
    given(&machine, &mut host, &["x"]);
    assert_eq!(host.faults, [Fault::Cycle(vec!["\"A\"".into(), "\"B\"".into()])]);
    machine.advance(&mut host, 1.0);
    assert_eq!(host.take(), "~A");
    given(&machine, &mut host, &["x"]);
    assert_eq!(host.faults.len(), 2);
}

#[test]
fn a_transition_with_no_target_fires_once_each_time_that_its_guard_turns_true() {
    let (machine, mut host) = sketch("A B").add("A", shout("x")).add("A", shout("y")).run();
    let facts: [&[_]; 5] = [&["x"], &["x"], &["x", "y"], &["y"], &["x", "y"]];
    assert_eq!(facts.map(|facts| given(&machine, &mut host, facts)), ["shout", "", "shout", "", "shout"]);
    machine.change(&mut host, "B");
    machine.change(&mut host, "A");
    assert!(host.take().ends_with("B>A shout shout"));
}

#[test]
fn a_delay_starts_over_when_its_guard_fails_and_outlasts_a_closed_gate() {
    let (machine, mut host) = sketch("A B").add("A", to("B").when("x").after(1.0)).run();
    for facts in [&["x"][..], &[], &["x"]] {
        given(&machine, &mut host, facts);
        machine.advance(&mut host, 0.75);
    }
    host.closed.push(id(&machine, "B"));
    machine.advance(&mut host, 0.75);
    assert_eq!((leaves(&machine), machine.timers()), ("A".into(), vec![]));
    host.closed.clear();
    machine.advance(&mut host, 0.0);
    assert_eq!(leaves(&machine), "B");
}

#[test]
fn a_failing_guard_of_an_scxml_chart_raises_one_error_for_each_visit() {
    let report = TransitionDef { actions: vec![call("error")], ..TransitionDef::default() }.on("error.execution");
    let mut chart =
        sketch("A B").add("B", to("A").when("broken")).add("B", report).add("B", to("A").on("x").when("broken"));
    for (dialect, entering, sending) in
        [(Dialect::Scxml, " error", "unhandled:x error"), (Dialect::Native, "", "unhandled:x")]
    {
        chart.0.dialect = dialect;
        let (machine, mut host) = chart.run();
        machine.change(&mut host, "B");
        assert_eq!(host.take(), format!("-A +B A>B{entering}"));
        machine.send(&mut host, "x");
        assert_eq!(host.take(), sending);
    }
}

#[test]
fn only_a_transition_that_would_fire_back_is_asked_to_hold_one_back() {
    let chart = sketch("Alive Down(Falling Dead) Flee")
        .add("", to("Dead").when("event").on("poke"))
        .add("", to("Down").when(DOWN))
        .add("", to("Dead").when(DEAD))
        .add("", to("Flee").when(HURT))
        .add("", to("Dead").when("later"));
    let (machine, mut host) = chart.run();
    host.save_in_guard = Some(DEAD);
    given(&machine, &mut host, &[DEAD, HURT]);
    assert_eq!(host.asked[host.asked.len() - 3..], [HURT, DOWN, DEAD]);
    let (copy, mut twin) = (Machine::new(chart.chart()), Journal::default());
    copy.restore(&host.saves[1]);
    twin.facts = vec!["event", "later"];
    twin.at("-Dead", |copy| copy.set_suspended(true));
    copy.settle(&mut twin);
    assert_eq!((leaves(&copy), twin.asked), ("Flee".into(), vec![DEAD.to_owned()]));
}

#[test]
fn a_transition_to_a_history_state_rests_there() {
    let (machine, host) = sketch("A B(B1 H:history)").add("", to("H")).run();
    assert_eq!((leaves(&machine), host.faults), ("B1".into(), vec![]));
}

#[test]
fn a_delay_whose_source_stays_active_starts_over_each_time_that_it_fires() {
    let (machine, mut host) = sketch("A").add("", to("A").after(1.0).reenter()).run();
    machine.advance(&mut host, 2.5);
    assert_eq!(host.take(), "-A +A A>A -A +A A>A ~A");
}

#[test]
fn a_timer_ends_the_rest_that_follows_a_cycle() {
    let chart = sketch("A B C").add("A", to("B").when("x")).add("B", to("A").when("x")).add("", to("C").when("y"));
    let (machine, mut host) = chart.run();
    given(&machine, &mut host, &["x"]);
    host.facts = vec!["y"];
    machine.send_after(Time(1), "ring");
    machine.advance(&mut host, 1.0);
    assert_eq!(leaves(&machine), "C");
}
