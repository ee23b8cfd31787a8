//! Which transition fires when some are disabled, forced, or have priorities or weights.

use std::sync::Arc;

use state_machine_core::{
    Chart, Definition, Event, Expr, ExprId, Extras, Failed, Handlers, Host, Machine, Place, Problems, Request, Role,
    StateDef, StateExtras, StateId, Time, TransitionDef, TransitionId, Verdict,
};

use crate::support::extras::{Rules, rules};
use crate::support::journal::{Core, id, leaves, migrate, through_json, to};

fn after(chart: &Rules, event: &str) -> String {
    let (machine, mut host) = chart.run();
    machine.send(&mut host, event);
    leaves(&machine)
}

#[test]
fn a_disabled_transition_is_as_if_it_were_not_there() {
    let chart = rules("A B C").add("A", to("B"), "disabled").add("A", to("B").on("go"), "disabled priority=5");
    assert_eq!(after(&chart, "go"), "A");
    assert_eq!(after(&chart.add("A", to("C").on("go"), ""), "go"), "C");
}

#[test]
fn disabling_a_transition_stops_its_delay() {
    let chart =
        |extras| rules("A B").add("A", to("B").after(1.0), extras).add("A", to("B").on("go").after(1.0), extras);
    let (machine, mut host) = chart("").run();
    machine.send(&mut host, "go");
    assert_eq!(machine.timers().len(), 2);
    assert_eq!(migrate(&machine, &mut host, &chart("disabled").chart()).next_due(), Time::NEVER);
}

#[test]
fn the_highest_priority_wins_and_equals_go_from_the_leaf() {
    let cases = [
        ("", "", "B"),
        ("", "priority=0.5", "C"),
        ("priority=1", "priority=2", "C"),
        ("priority=2", "priority=2", "B"),
    ];
    for (inner, outer, expected) in cases {
        let chart = rules("G(A) B C").add("A", to("B").on("go"), inner).add("", to("C").on("go"), outer);
        assert_eq!(after(&chart, "go"), expected, "{inner} against {outer}");
    }
}

#[test]
fn a_priority_is_ahead_of_handlers_and_deferral_only_while_it_could_fire() {
    let mut chart = rules("G(A) Dead").add("", to("Dead").on("hit").when("weak"), "priority=1");
    chart.sketch = chart.sketch.edit("G", |state| state.deferred.push("hit".into()));
    let (machine, mut host) = chart.run();
    host.handlers.push((id(&machine, "A"), true));
    machine.send(&mut host, "hit");
    assert_eq!(host.take(), "?A");
    host.facts.push("weak");
    machine.send(&mut host, "hit");
    assert_eq!(host.take(), "-A -G +Dead A>Dead");
}

#[test]
fn across_regions_a_priority_decides_only_conflicts() {
    let regions = || rules("P:parallel(L(L1 L2) R(R1 R2)) Out").add("L1", to("L2").on("go"), "");
    assert_eq!(after(&regions().add("R1", to("R2").on("go"), "priority=1"), "go"), "L2 R2");
    assert_eq!(after(&regions().add("R1", to("Out").on("go"), ""), "go"), "L2 R1");
    assert_eq!(after(&regions().add("R1", to("Out").on("go"), "priority=1"), "go"), "Out");
    let beaten = regions().add("R1", to("R2").on("go"), "priority=2").add("", to("Out").on("go"), "priority=1");
    assert_eq!(after(&beaten, "go"), "L2 R2");
}

#[test]
fn a_higher_transition_that_rests_keeps_a_lower_one_from_leaving() {
    for flee in [to("Flee").when("hurt"), to("Flee").when("hurt").after(0.5)] {
        let chart = rules("Idle Flee Dead").add("", flee, "").add("", to("Dead").when("dead"), "priority=1");
        let (machine, mut host) = chart.run();
        host.facts.extend(["hurt", "dead"]);
        machine.advance(&mut host, 0.25);
        machine.advance(&mut host, 5.0);
        assert_eq!(host.take(), "-Idle +Dead Idle>Dead ~Dead ~Dead");
        host.facts.pop();
        machine.advance(&mut host, 0.25);
        assert_eq!((leaves(&machine), host.faults), ("Flee".into(), vec![]));
    }
}

#[test]
fn a_state_that_a_priority_rests_in_still_has_its_timed_way_out() {
    let chart =
        rules("Idle Dead").add("", to("Dead").when("dead"), "priority=1").add("Dead", to("Idle").after(3.0), "");
    let (machine, mut host) = chart.run();
    host.facts.push("dead");
    machine.advance(&mut host, 1.0);
    host.take();
    machine.advance(&mut host, 3.0);
    assert!(host.take().starts_with("-Dead +Idle"));
}

#[test]
fn force_passes_a_veto() {
    for (extras, expected) in [("priority=1", "A"), ("force", "B")] {
        let (machine, mut host) = rules("A B").add("A", to("B").on("go"), extras).run();
        host.closed.push(id(&machine, "B"));
        machine.send(&mut host, "go");
        assert_eq!(leaves(&machine), expected);
    }
}

#[test]
fn a_forced_request_passes_a_veto_that_can_change_reports() {
    let (machine, mut host) = rules("A B C").run();
    let [a, b, c] = ["A", "B", "C"].map(|name| id(&machine, name));
    host.closed.push(b);
    let trace = machine.trace();
    assert_eq!([a, b, c, StateId(9)].map(|state| machine.can_change(&mut host, state)), [true, false, true, false]);
    assert_eq!((host.take(), machine.trace()), (String::new(), trace));
    host.at("+B", move |machine| assert!(machine.can_change(&mut (), a) && machine.data() == Some(4)));
    assert!(machine.request(&mut host, StateId::ROOT, Request::Force("B".into(), Some(4))));
    assert_eq!(host.take(), "-A +B A>B");
    machine.stop(&mut host);
    assert!(!machine.can_change(&mut host, a));
}

fn moves(transition: impl Fn(&str) -> TransitionDef, extras: [&str; 3]) -> Rules {
    let moves = ["X", "Y", "Z"].into_iter().zip(extras);
    moves.fold(rules("A X Y Z"), |chart, (name, extras)| chart.add("A", transition(name), extras))
}

/// How often X, Y and Z are chosen in 400 tries.
fn tally(chart: &Rules, numbers: &[(&'static str, f64)]) -> [usize; 3] {
    let (machine, mut host) = chart.run_with(numbers);
    for _ in 0..400 {
        machine.send(&mut host, "go");
        machine.advance(&mut host, 1.0);
        machine.change(&mut host, "A");
    }
    let log = host.take();
    ["+X", "+Y", "+Z"].map(|entry| log.matches(entry).count())
}

#[test]
fn draws_follow_the_weights() {
    let kinds: [fn(&str) -> TransitionDef; 3] =
        [|name| to(name).on("go"), |name| to(name).after(1.0), |name| to(name).on("go").after(1.0)];
    for kind in kinds {
        let [x, y, z] = tally(&moves(kind, ["weight=1", "", "weight=w"]), &[("w", 3.0)]);
        assert!((70..130).contains(&x) && y == 0 && x + z == 400, "{x} {y} {z}");
    }
}

#[test]
fn a_draw_is_among_those_that_could_fire_at_the_winners_priority() {
    let tally = |extras, w| tally(&moves(|name| to(name).on("go"), extras), &[("w", w)]);
    assert_eq!(tally(["", "weight=1", "weight=1"], 0.0), [400, 0, 0]);
    assert_eq!(tally(["weight=9", "weight=1 priority=1", "weight=9 disabled"], 0.0), [0, 400, 0]);
    assert_eq!(tally(["weight=1000 cooldown=900", "weight=1", ""], 0.0), [1, 399, 0]);
    assert_eq!(tally(["weight=w", "weight=1", ""], f64::INFINITY), [400, 0, 0]);
    for bad in [0.0, -1.0, f64::NAN] {
        assert_eq!(tally(["weight=w", "weight=1", "weight=unknown"], bad), [0, 400, 0]);
    }
    assert_eq!(tally(["priority=w", "delay=w", "cooldown=w"], f64::NAN), [0, 0, 400]);
}

#[test]
fn one_draw_is_one_step_though_the_source_stays() {
    let any_state = |transition: fn(&str) -> TransitionDef| {
        rules("A X Y").add("", transition("X"), "weight=1").add("", transition("Y"), "weight=1")
    };
    let (machine, mut host) = any_state(|name| to(name).when("ready")).run();
    host.facts.push("ready");
    machine.advance(&mut host, 1.0);
    assert_eq!(host.take().matches('+').count(), 1);
    let (machine, mut host) = any_state(|name| to(name).after(1.0)).run();
    machine.advance(&mut host, 3.0);
    assert_eq!(host.take().matches('+').count(), 3);
}

#[test]
fn the_generator_is_the_same_everywhere_and_goes_wherever_the_machine_does() {
    let chart = rules("A B");
    let (machine, mut host) = chart.run();
    assert!(!machine.is_seeded());
    let unseeded = machine.snapshot();
    assert_eq!([machine.random(), machine.random()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    machine.seed(u64::MAX - 1);
    let loaded: Core = Machine::new(chart.chart());
    loaded.restore(&through_json(machine.chart(), machine.snapshot(), loaded.chart()));
    let moved = migrate(&machine, &mut host, &rules("B A C").chart());
    assert_eq!([loaded.random(), moved.random()], [machine.random(); 2]);
    loaded.restore(&unseeded);
    machine.start(&mut host);
    assert!(!loaded.is_seeded() && !machine.is_seeded());
}

#[test]
fn asking_draws_nothing_though_the_host_does() {
    struct Gambler;
    impl Host<usize> for Gambler {
        fn has_gates(&self) -> bool {
            true
        }
        fn can_enter(&mut self, machine: &Core, _: StateId) -> bool {
            let before = machine.snapshot();
            machine.random();
            machine.snapshot() == before
        }
        fn number(&mut self, machine: &Core, _: ExprId) -> Result<f64, Failed> {
            Ok(machine.random() as f64)
        }
    }
    let (machine, _) = moves(|name| to(name).on("go"), ["weight=w"; 3]).run();
    for _ in 0..2 {
        let before = machine.snapshot();
        assert_eq!(machine.preview(&mut Gambler, &"go".into()).verdicts().len(), 3);
        assert!(machine.can_change(&mut Gambler, id(&machine, "X")));
        assert_eq!(machine.snapshot(), before);
        machine.seed(5);
    }
}

#[test]
fn a_preview_gives_verdicts() {
    let go = || to("B").on("go");
    let chart = rules("A B")
        .add("A", go(), "disabled")
        .add("A", TransitionDef::default().on("go"), "cooldown=2 priority=9")
        .add("A", go(), "")
        .add("A", go(), "priority=2 weight=none")
        .add("A", go(), "priority=2 weight=1")
        .add("A", go(), "priority=2 weight=3 delay=soon")
        .add("A", go().when("never"), "priority=3")
        .add("A", to("B").on("other"), "disabled");
    let (machine, mut host) = chart.run_with(&[("none", 0.0), ("soon", 0.5)]);
    let event = Event::from("go");
    assert_eq!(machine.preview(&mut host, &event).transitions(), [TransitionId(1)]);
    machine.send(&mut host, "go");
    machine.advance(&mut host, 1.5);
    let (preview, half) = (machine.preview(&mut host, &event), Time::from_seconds(0.5).unwrap());
    let expected = [
        Verdict::Disabled,
        Verdict::Cooling(half),
        Verdict::Outranked(2.0),
        Verdict::NoWeight,
        Verdict::Chance(0.25),
        Verdict::Chance(0.75),
    ];
    assert_eq!(preview.verdicts(), (0..).map(TransitionId).zip(expected).collect::<Vec<_>>());
    assert_eq!(preview.transitions(), []);
    assert_eq!([4, 5].map(|id| preview.delay(TransitionId(id))), [None, Some(half)]);
}

#[test]
fn a_computed_delay_is_read_when_it_starts() {
    for transition in [to("B"), to("B").on("go")] {
        let (machine, mut host) = rules("A B").add("A", transition.after(9.0), "delay=d").run_with(&[("d", 1.0)]);
        machine.send(&mut host, "go");
        host.numbers.insert("d", 0.0);
        machine.advance(&mut host, 0.75);
        assert_eq!(leaves(&machine), "A");
        machine.advance(&mut host, 0.25);
        assert_eq!(leaves(&machine), "B");
        machine.change(&mut host, "A");
        machine.send(&mut host, "go");
        assert_eq!(leaves(&machine), "B");
    }
}

#[test]
fn a_chart_gives_back_its_extras() {
    let rules = rules("A B").add("A", to("B"), "").add("A", to("B"), "weight=w").add("B", to("A"), "disabled");
    let (mut extras, mut dance) = (rules.extras(), StateExtras::default());
    dance.animation = "dance".into();
    extras.states.extend([(StateId(1), StateExtras::default()), (StateId(2), dance.clone())]);
    let chart = Chart::compile_with(&rules.sketch.0, &extras).unwrap();
    assert_eq!([1, 2].map(|id| chart.state_extras(StateId(id))), [None, Some(&dance)]);
    assert_eq!(chart.transition_extras(TransitionId(0)), None);
    let weight = &chart[chart.transition_extras(TransitionId(1)).unwrap().weight_expression.unwrap()];
    assert_eq!((weight.role, weight.place), (Role::Value, Place::Transition(TransitionId(1))));
    assert!(chart.has_weights() && chart.is_enabled(TransitionId(1)) && !chart.is_enabled(TransitionId(2)));
}

#[test]
fn a_bad_number_or_id_is_a_problem() {
    for key in ["priority", "cooldown", "weight"] {
        for value in ["-1", "NaN", "inf"] {
            let rules = rules("A B").add("A", to("B"), &format!("{key}={value}"));
            let (chart, problems) = Chart::compile_leniently_with(&rules.sketch.0, &rules.extras());
            assert!(matches!(&problems[..], [only] if only.message.starts_with(&format!("the {key} is {value}. Use"))));
            assert!(chart[TransitionId(0)].broken);
        }
    }
    let mut extras = Extras::default();
    extras.transitions.insert(TransitionId(0), Default::default());
    extras.states.insert(StateId(2), Default::default());
    assert_eq!(Chart::compile_with(&rules("A").sketch.0, &extras).unwrap_err().0.len(), 2);
}

#[test]
fn closures_give_the_numbers() -> Result<(), Problems> {
    let pet = Definition::new(["Play", "Eat"].map(StateDef::new))
        .transition(TransitionDef::to("Play"))
        .transition(TransitionDef::to("Eat"));
    let mut extras = Extras::default();
    extras.transitions.entry(TransitionId(0)).or_default().priority = 2.0;
    extras.transitions.entry(TransitionId(1)).or_default().priority_expression =
        Some(Expr { text: "hunger".into(), line: 0 });
    let chart = Arc::new(Chart::compile_with(&pet, &extras)?);
    let handlers = Handlers::<f64>::new(&chart).number("hunger", |hunger, _| *hunger).checked()?;

    let missing = Handlers::<f64>::new(&chart).checked().err().unwrap();
    assert!(missing.to_string().contains("the number \"hunger\" has no closure"));
    let machine = Machine::new(chart);
    machine.start(&mut handlers.bind(&mut 1.0));
    assert!(machine.is_in("Play"));
    machine.advance(&mut handlers.bind(&mut 3.0), 0.1);
    assert!(machine.is_in("Eat"));
    Ok(())
}
