//! Extras in chart files, what they add to saves, and what the lints make of them.

use serde_json::{Value, json};
use state_machine_core::file::{self, Format};
use state_machine_core::{
    Chart, EntryReason, Event, Machine, Request, SaveError, Saved, StateId, TransitionDef, TransitionId, Travel, lint,
};

use crate::support::assert_legal;
use crate::support::extras::{Rules, rules};
use crate::support::journal::{Journal, id, leaves, to};

const CHART: &str = include_str!("../fixtures/version_2.json");
const SAVE: &str = include_str!("../fixtures/save_version_3.json");

fn problems(text: &str) -> Vec<String> {
    file::read_with_extras(text.as_bytes(), Format::Json).2.iter().map(ToString::to_string).collect()
}

#[test]
fn the_frozen_chart_of_version_2_reads_as_it_always_has() {
    let (definition, extras, problems) = file::read_with_extras(CHART.as_bytes(), Format::Json);
    assert_eq!(problems, []);
    let chart = Chart::compile_with(&definition, &extras).unwrap();
    let transitions = chart.transitions().filter_map(|id| {
        let it = chart.transition_extras(id)?;
        let expressions = [it.delay_expression, it.cooldown_expression, it.priority_expression, it.weight_expression];
        let texts = expressions.map(|id| id.map_or("", |id| &chart[id].source.text)).join("|");
        Some(format!(
            "{} {} {} {} {} {} {texts}",
            chart[id].line, it.enabled, it.force, it.priority, it.cooldown, it.weight
        ))
    });
    let expected = [
        "30 true true 100 0 0 |||",
        "23 true false 0 0 0 |10 - fear|fear|",
        "24 false false 0 0 0 |||",
        "8 true false 0 0 3 |||",
        "9 true false 0 5 0 |||distance",
        "19 true false 0 0 0 distance / 8.0|||",
    ];
    assert_eq!(transitions.collect::<Vec<_>>(), expected);
    let states = chart.states().filter_map(|id| {
        chart.state_extras(id).map(|extras| (&*chart[id].name, &*extras.animation, extras.finish_with_animation))
    });
    assert_eq!(states.collect::<Vec<_>>(), [("Swipe", "swipe", true), ("Leap", "leap", false)]);
}

#[test]
fn the_plain_reader_does_not_drop_extras_in_silence() {
    let problems = file::read(CHART.as_bytes(), Format::Json).1;
    assert!(matches!(&problems[..], [only] if only.message.contains("read_with_extras")), "{problems:?}");
    assert_eq!(file::read(br#"{ "version": 2, "states": { "A": {} } }"#, Format::Json).1, []);
}

#[test]
fn each_key_of_version_2_is_an_error_in_version_1() {
    let problems = problems(&CHART.replace("\"version\": 2", "\"version\": 1"));
    assert_eq!(problems[0], r#"line 8: "weight" is not in version 1. Set "version": 2 at the top."#);
    assert_eq!(problems.len(), 12);
}

#[test]
fn a_bad_value_is_named_with_its_line() {
    let cases = [
        (r#""weight": 3"#, r#""weight": -3"#, "line 8: the weight is -3. Use a number that is 0 or more."),
        (r#""cooldown": 5"#, r#""cooldown": "5""#, r#"line 9: "cooldown" must be a number of seconds, not "5"."#),
        (r#""priority": 100"#, r#""priority": 1e999"#, r#"line 30: "priority" must be a number, not 1e999."#),
        (r#""force": true"#, r#""force": 1"#, r#"line 30: "force" must be true or false, not 1."#),
        (r#""distance","#, "2,", r#"line 9: "weight_expression" must be an expression in quotes, not 2."#),
        (r#""swipe""#, r#""""#, r#"line 13: "animation" is empty. Give a name, or remove it."#),
        (r#""cooldown""#, r#""cooldwn""#, r#"line 9: a transition has no key "cooldwn". Did you mean "cooldown"?"#),
    ];
    for (good, bad, expected) in cases {
        assert_eq!(problems(&CHART.replace(good, bad)), [expected]);
    }
}

fn frozen_chart() -> Rules {
    rules("Idle Dash Stun X Y")
        .add("Idle", to("Dash").on("dash"), "cooldown=2")
        .add("Dash", to("X").on("pick"), "weight=1")
        .add("Dash", to("Y").on("pick"), "weight=1")
}

fn load(text: &str) -> Result<Machine<usize>, SaveError> {
    let machine = Machine::new(frozen_chart().chart());
    machine.restore(&serde_json::from_str::<Saved<usize>>(text).unwrap().fit(machine.chart(), |_| None)?.snapshot);
    Ok(machine)
}

#[test]
fn a_save_of_version_3_loads() {
    let (machine, mut host) = (load(SAVE).unwrap(), Journal::default());
    assert_eq!(machine.cooldown_left(TransitionId(0)).seconds(), 1.5);
    assert_eq!(machine.entry_data(id(&machine, "Stun")), Some(8));
    machine.request(&mut host, StateId::ROOT, Request::Pop);
    let dash = id(&machine, "Dash");
    assert_eq!((machine.entry_data(dash), machine.entry_reason(dash)), (Some(7), EntryReason::Popped));
    // The second number after a seed of 0 is 0.43 of the range.
    machine.send(&mut host, "pick");
    assert_eq!((leaves(&machine), machine.random()), ("X".into(), 0x06c4_5d18_8009_454f));
}

#[test]
fn a_save_is_of_version_3_only_while_it_has_to_be() {
    let (machine, mut host) = frozen_chart().run();
    let saved = || serde_json::to_value(Saved::new(machine.chart(), machine.snapshot(), [])).unwrap();
    assert_eq!((&saved()["version"], saved().get("supplement")), (&json!(1), None));
    machine.send(&mut host, Event::with("dash", 7));
    machine.advance(&mut host, 2.0);
    machine.change(&mut host, "Idle");
    assert_eq!(saved()["version"], 1);
    machine.start(&mut host);
    machine.send(&mut host, Event::with("dash", 7));
    machine.random();
    machine.go(&mut host, StateId::ROOT, Travel::Push, "Stun".into(), Some(8));
    machine.advance(&mut host, 0.5);
    assert_eq!(saved(), serde_json::from_str::<Value>(SAVE).unwrap());
}

#[test]
fn a_supplement_that_no_machine_could_have_is_refused_or_put_right() {
    let with = |pointer: &str, value: Value| {
        let mut save: Value = serde_json::from_str(SAVE).unwrap();
        *save.pointer_mut(pointer).unwrap() = value;
        load(&save.to_string())
    };
    let damages = [
        ("/version", json!(2)),
        ("/supplement/kept/cooldowns", json!([[0, u64::MAX]])),
        ("/supplement/kept/cooldowns", json!([[0, 1], [0, 2]])),
        ("/supplement/kept/entry_data/active", json!([[99, 1]])),
        ("/supplement/kept/entry_data/active", json!([[3, 1], [2, 1]])),
        ("/supplement/kept/entry_data/pushed", json!([[], [[2, 1]]])),
        ("/supplement/kept/entry_data/returning", json!([99])),
    ];
    for (pointer, value) in damages {
        assert!(matches!(with(pointer, value).err(), Some(SaveError::Damaged(_))), "{pointer}");
    }
    let oddities = [
        ("/supplement/kept/cooldowns", json!([[0, 0], [u32::MAX, 5]])),
        ("/supplement/kept/entry_data/active", json!([[0, 1], [4, 1]])),
        ("/supplement/kept/entry_data/returning", json!([4, 0])),
    ];
    for (pointer, value) in oddities {
        let machine = with(pointer, value).unwrap();
        machine.advance(&mut (), 1.0);
        machine.request(&mut (), StateId::ROOT, Request::Go(Travel::Restart, "X".into(), None));
        assert_legal(&machine);
        let x = id(&machine, "X");
        assert_eq!((machine.entry_data(x), machine.entry_reason(x)), (None, EntryReason::New), "{pointer}");
    }
}

#[test]
fn a_transition_is_hidden_only_by_one_that_always_wins() {
    let cases = [
        ("force", "", true),
        ("priority=2", "priority=1", true),
        ("weight=1", "", true),
        ("", "weight=1", true),
        ("weight=1", "weight=1", false),
        ("disabled", "", false),
        ("", "disabled", false),
        ("cooldown=1", "", false),
        ("delay=d", "", false),
        ("weight=w", "", false),
        ("priority=p", "", false),
        ("", "priority=1", false),
        ("priority=9", "priority=p", false),
    ];
    let kinds: [fn(&str) -> TransitionDef; 2] = [|name| to(name).on("go"), |name| to(name).after(1.0)];
    for (kind, (earlier, later, expected)) in kinds.into_iter().flat_map(|kind| cases.map(|case| (kind, case))) {
        let chart = rules("A B C").add("A", kind("B"), earlier).add("A", kind("C"), later).chart();
        assert_eq!(lint::hidden(&chart, |_| false).len(), usize::from(expected), "{earlier} before {later}");
    }
    let sooner = rules("A B C").add("A", to("B").after(1.0), "").add("A", to("C").after(2.0), "delay=d").chart();
    assert_eq!(lint::hidden(&sooner, |_| false), []);
}

#[test]
fn a_ring_that_extras_break_is_no_cycle() {
    let ring = |extras| rules("A B C").add("A", to("B"), "").add("B", to("A"), extras);
    let cycles = |rules: Rules| lint::automatic_cycles(&rules.chart(), |_| false).len();
    let found = ["force", "priority=1", "disabled", "cooldown=1", "delay=d", "weight=w"].map(|it| cycles(ring(it)));
    assert_eq!(found, [1, 1, 0, 0, 0, 0]);
    assert_eq!(cycles(ring("").add("B", to("C"), "priority=1")), 0);
    assert_eq!(cycles(ring("weight=1").add("B", to("C"), "weight=1")), 0);
    assert_eq!(cycles(rules("A B").add("", to("A"), "priority=1").add("A", to("B"), "")), 0);
}

#[test]
fn a_disabled_transition_leads_nowhere() {
    let lost = |extras| lint::unreachable(&rules("A B").add("A", to("B"), extras).chart(), &[]).len();
    assert_eq!([lost("cooldown=1"), lost("disabled")], [0, 1]);
}
