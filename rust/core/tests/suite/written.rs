//! A chart that is written and read back does the same, unless a loss was listed.

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use state_machine_core::expression::{Binary, Chain, Syntax, Unary, parse};
use state_machine_core::file::{self, Format, Output, Surroundings, Written};
use state_machine_core::{
    Action, Chart, Definition, Dialect, ExprId, Extras, Failed, Fault, Host, Machine, Mode, StateDef, StateId,
    TransitionDef, TransitionId,
};

use crate::support::extras::random_extras;
use crate::support::journal::{sketch, to};
use crate::support::load;
use crate::support::random::{self, EVENTS, Tape};

const FORMATS: [(Output, Format); 2] = [(Output::Json, Format::Json), (Output::Scxml, Format::Scxml)];

fn write(chart: &Chart, output: Output) -> Written {
    file::write(chart, output, &Surroundings::default())
}

/// Works out a random chart's expressions in either dialect, and writes down its actions.
#[derive(Default)]
struct Game {
    values: BTreeMap<String, i64>,
    log: Vec<String>,
    has_fault: bool,
    expressions: Vec<Syntax>,
}

impl Game {
    fn value(&self, machine: &Machine, syntax: &Syntax) -> i64 {
        let of = |part| self.value(machine, part);
        match syntax {
            Syntax::Bool(value) => (*value).into(),
            Syntax::Int(value) => *value,
            Syntax::Name(name) => self.values.get(name).copied().unwrap_or(name.len() as i64 % 3),
            Syntax::Unary(Unary::Not, operand) => (of(operand) == 0).into(),
            Syntax::Chain(Chain::And, parts) => parts.iter().all(|part| of(part) != 0).into(),
            Syntax::Chain(Chain::Or, parts) => parts.iter().any(|part| of(part) != 0).into(),
            Syntax::Binary(operator, parts) => match (operator, &parts[1]) {
                (_, Syntax::Text(event)) => (machine.full_event_name().as_deref() == Some(event)).into(),
                (Binary::Add, right) => of(&parts[0]) + of(right),
                (Binary::Remainder, right) => of(&parts[0]) % of(right),
                (Binary::Equal | Binary::Same, right) => (of(&parts[0]) == of(right)).into(),
                _ => panic!("{syntax:?}"),
            },
            Syntax::Call(function, arguments) => match (&**function, &**arguments) {
                ("In", [Syntax::Text(state)]) => machine.is_active(machine.chart().find(state).unwrap()).into(),
                ("Named", [_, least]) => (self.values["fuel"] > of(least)).into(),
                ("Named", [Syntax::Text(name)]) => (self.values["fuel"] + name.len() as i64) % 2,
                _ => panic!("{syntax:?}"),
            },
            _ => panic!("{syntax:?}"),
        }
    }

    fn work_out(&self, machine: &Machine, id: ExprId) -> i64 {
        self.value(machine, &self.expressions[id.index()])
    }
}

impl Host for Game {
    fn polls(&self) -> bool {
        false
    }

    fn condition(&mut self, machine: &Machine, id: ExprId) -> Result<bool, Failed> {
        Ok(self.work_out(machine, id) != 0)
    }

    fn number(&mut self, machine: &Machine, id: ExprId) -> Result<f64, Failed> {
        Ok((self.work_out(machine, id) % 4) as f64 / 2.0)
    }

    fn evaluate(&mut self, _: &Machine, _: ExprId) -> Result<Option<()>, Failed> {
        Ok(None)
    }

    fn declare(&mut self, machine: &Machine, key: &str, value: Option<ExprId>) -> Result<(), Failed> {
        value.filter(|&id| machine.chart()[id].source.text != "null").map_or(Ok(()), |id| self.assign(machine, key, id))
    }

    fn assign(&mut self, machine: &Machine, key: &str, value: ExprId) -> Result<(), Failed> {
        self.values.insert(key.into(), self.work_out(machine, value));
        Ok(())
    }

    fn call(&mut self, machine: &Machine, action: &str, _: Option<()>) {
        *self.values.entry("fuel".into()).or_default() -= i64::from(action == "burn");
        self.log.push(action.into());
        if self.log.len() > 300 {
            self.has_fault = true;
            machine.set_suspended(true);
        }
    }

    fn fault(&mut self, _: &Machine, _: Fault) {
        self.has_fault = true;
    }
}

/// Every action, in order, up to the first endless loop. Each state has actions of its own for entry and exit.
fn story(chart: Chart, mut inputs: Tape, events: &[&str]) -> Vec<String> {
    let expressions = chart.expressions().iter().map(|it| parse(&it.source.text, chart.dialect()).unwrap()).collect();
    let (machine, mut game) = (Machine::new(chart), Game { expressions, ..Game::default() });
    let mut story = Vec::new();
    game.values.insert("fuel".into(), 1);
    machine.start(&mut game);
    while story.len() < 20 && !game.has_fault {
        let event = Some(inputs.pick(events)).filter(|_| !inputs.one_in(4));
        story.push(format!(
            "{} running: {}, then {event:?}",
            std::mem::take(&mut game.log).join(" "),
            machine.is_running()
        ));
        if let Some(event) = event {
            game.values.insert("fuel".into(), inputs.below(4) as i64);
            machine.send(&mut game, event);
        } else {
            machine.advance(&mut game, 0.5);
        }
    }
    story
}

/// Thins a chart out, so that many have nothing that a format lacks, and many of the rest have only one such thing.
fn thin(state: &mut StateDef, tape: &mut Tape, odds: usize) {
    state
        .transitions
        .retain(|it| it.delay == 0.0 && it.mode == Mode::Reenter && !it.events.is_empty() || tape.one_in(odds));
    state.deferred.retain(|_| tape.one_in(odds));
    if !tape.one_in(odds * odds) {
        state.initial_actions.clear();
    }
    state.children.iter_mut().for_each(|child| thin(child, tape, odds));
}

#[test]
fn a_random_chart_does_the_same_when_it_is_read_back() {
    let config = random::config(400);
    let (cases, whole) = (config.cases, RefCell::new(BTreeMap::new()));
    let result = TestRunner::new(config).run(&(random::tape(1000), random::tape(80)), |(mut tape, inputs)| {
        let dialect = if tape.one_in(3) { Dialect::Scxml } else { Dialect::Native };
        let (odds, has_extras) = (tape.pick(&[2, 3, 5, 8, 16]), dialect == Dialect::Native && tape.one_in(5));
        let mut definition = random::chart(&mut tape, dialect);
        thin(&mut definition.root, &mut tape, odds);
        let extras = if has_extras { random_extras(&definition, &mut tape) } else { Extras::default() };
        let compile = || Chart::compile_with(&definition, &extras).unwrap();
        let original = story(compile(), inputs.clone(), &EVENTS);
        for (output, format) in FORMATS {
            let written = write(&compile(), output);
            let copy = load(&written.text, format)
                .map_err(|problems| TestCaseError::fail(format!("{problems:?}\n{}", written.text)))?;
            if written.losses.is_empty() {
                let case = random::Case(definition.clone());
                prop_assert_eq!(&story(copy, inputs.clone(), &EVENTS), &original, "{:?}\n{}", case, written.text);
                *whole.borrow_mut().entry(format!("{dialect:?} as {output:?}")).or_insert(0) += 1;
            }
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    println!("Of {cases} charts, these had no loss: {:?}", whole.borrow());
    assert!(whole.borrow().len() == 4 && whole.borrow().values().all(|&count| count > cases / 20), "{whole:?}");
}

#[test]
#[ignore = "needs Node, and NODE_PATH to name a node_modules with the xstate package"]
fn a_random_xstate_machine_does_the_same_when_it_is_read_back() {
    let mut runner = TestRunner::new(random::config(400));
    let (recordings, mut compared) = (crate::xstate::recordings(runner.config().cases), 0);
    for recording in &recordings {
        let compile = || load(&recording.machine, Format::Json).unwrap();
        let inputs = proptest::strategy::ValueTree::current(&random::tape(80).new_tree(&mut runner).unwrap());
        // An event that the chart never names is the first loss of each, so it is not sent.
        let events: Vec<_> = ["a", "b", "c", "ab", "a.x"]
            .into_iter()
            .filter(|it| recording.machine.contains(&format!("\"{it}\":")) || it.len() == 1)
            .collect();
        for (output, format) in FORMATS {
            let written = write(&compile(), output);
            let copy = load(&written.text, format).unwrap_or_else(|problems| panic!("{problems:?}\n{}", written.text));
            if written.losses.iter().all(|loss| loss.starts_with("XState matches") || loss.contains("is now called")) {
                let expected = story(compile(), inputs.clone(), &events);
                assert_eq!(story(copy, inputs.clone(), &events), expected, "{}\n{}", recording.machine, written.text);
                compared += 1;
            }
        }
    }
    println!("{compared} copies of {} machines were compared.", recordings.len());
    assert!(compared > recordings.len() / 5);
}

#[test]
fn the_frozen_files_lose_nothing_in_their_own_formats() {
    for (text, (output, format)) in [
        (include_str!("../fixtures/version_1.json"), FORMATS[0]),
        (include_str!("../fixtures/version_2.json"), FORMATS[0]),
        (include_str!("../fixtures/version_1.scxml"), FORMATS[1]),
    ] {
        let (chart, written) = (load(text, format).unwrap(), write(&load(text, format).unwrap(), output));
        let copy = load(&written.text, format).unwrap();
        assert!(written.losses.iter().all(|loss| loss.contains("#1\" is now called")), "{:?}", written.losses);
        assert_eq!((copy.state_count(), copy.transitions().len()), (chart.state_count(), chart.transitions().len()));
        assert_eq!(copy.expressions().len(), chart.expressions().len());
        assert!(
            write(&copy, output)
                .text
                .ends_with(written.text.rsplit("-->\n").next().unwrap().split_once('\n').unwrap().1)
        );
    }
}

#[test]
fn a_delay_is_dropped_when_another_region_exits_its_state_in_the_same_step() {
    let chart =
        sketch("P:parallel(L(L1 L2) R)").add("L1", to("L2").on("e").after(1.0)).add("R", to("P").on("e").reenter());
    let written = write(&chart.chart(), Output::Scxml);
    assert_eq!(written.losses, [""; 0]);
    for chart in [chart.chart(), load(written.text, Format::Scxml).unwrap().into()] {
        let (machine, mut game) = (Machine::new(chart), Game::default());
        machine.start(&mut game);
        machine.send(&mut game, "e");
        machine.advance(&mut game, 1.0);
        assert!(machine.is_in("L1"));
    }
}

#[test]
fn sorting_the_keys_of_what_we_write_changes_no_start() {
    let chart = sketch("Zoo(Yak Ant Back:history) Bee").add("Bee", to("Back")).chart();
    let sorted: serde_json::Value = serde_json::from_str(&write(&chart, Output::Json).text).unwrap();
    let copy = load(sorted.to_string(), Format::Json).unwrap();
    assert_eq!(copy[StateId(1)].name, "Bee");
    let start = |name| copy.label(copy[copy.lookup(StateId::ROOT, name).unwrap_or_default()].initial[0]);
    assert_eq!(["", "Zoo", "Back"].map(start), ["Zoo", "Yak", "Yak"]);
}

#[test]
fn a_value_that_json_would_refuse_is_written_as_an_expression() {
    let text = r#"<scxml><state id="a"><onentry>
        <send event="e"><param name="x" expr="1"/><param name="x" expr="2"/></send></onentry></state></scxml>"#;
    load(write(&load(text, Format::Scxml).unwrap(), Output::Json).text, Format::Json).unwrap();
}

const AWKWARD: [&str; 7] = ["<b>&amp;\"'", "-->", "]]>{}", "a:b;%%#1", "灯\\n", "[*]", "direction\u{a0}LR"];

fn awkward_chart() -> Chart {
    let state = |name: &str| {
        let guard = format!("text == {}", serde_json::Value::from(format!("{name}\n\t\u{1} direction LR")));
        let mut state = StateDef::new(name).transition(to(AWKWARD[0]).on(name).when(guard).reenter()).defer(name);
        state.on_entry = vec![vec![Action::Call { name: name.into(), data: None }]];
        state
    };
    Chart::compile(&Definition::new(AWKWARD.map(state))).unwrap()
}

#[test]
fn names_and_guards_stay_text() {
    let chart = awkward_chart();
    let compared =
        |chart: &Chart, id: TransitionId| match parse(&chart[chart[id].guard.unwrap()].source.text, chart.dialect()) {
            Ok(Syntax::Binary(_, parts)) => parts[1].clone(),
            other => panic!("{other:?}"),
        };
    for (output, format) in FORMATS {
        let copy = load(write(&chart, output).text, format).unwrap();
        for (id, name) in chart.transitions().zip(AWKWARD) {
            let word = if format == Format::Scxml { name.replace('\u{a0}', "_") } else { name.into() };
            assert_eq!(copy[copy[id].source].name, word.replace('#', if format == Format::Scxml { "_" } else { "#" }));
            assert_eq!((&*copy[id].events[0], compared(&copy, id)), (&*word, compared(&chart, id)));
            assert_eq!(*copy[copy[id].source].on_entry[0], [Action::Call { name: name.into(), data: None }]);
        }
    }
    let drawn = write(&chart, Output::Mermaid).text;
    assert_eq!((drawn.lines().count(), drawn.matches("-->").count()), (2 + 4 * AWKWARD.len(), 1 + AWKWARD.len()));
    assert!(!["<", "%%", "{", "direction LR"].iter().any(|text| drawn.contains(text)), "{drawn}");
}

#[test]
fn what_scxml_lacks_is_listed_and_is_in_the_file() {
    let mut surroundings = Surroundings::default();
    surroundings.coded_guards.push(TransitionId(0));
    let text = r#"{ "version": 2, "states": {
        "On Foot": { "animation": "walk", "deferred_events": "rest", "transitions": [
            { "event": "jump", "target": "Air" },
            { "event": "long jump", "target": "Air", "cooldown": 1, "priority": 2, "weight": 1, "force": true },
            { "guard": "speed / 2 > 1", "delay": 1, "target": "Air" }
        ], "states": { "Idle": {} } },
        "Air": { "states": { "Idle": { "kind": "final", "transitions": { "event": "x", "target": "Air" } } } } } }"#;
    let written = file::write(&load(text, Format::Json).unwrap(), Output::Scxml, &surroundings);
    let expected = [
        r#""On Foot" is now called "On_Foot""#,
        r#""Air/Idle" is now called "Air_Idle""#,
        "uses `speed / 2`",
        "on \"jump\" has a guard in code",
        "defers \"rest\"",
        "the animation \"walk\"",
        "on \"x\" is left out",
        "has a priority",
        "has a cooldown",
        "has a weight",
        "has force",
        "asks its guard only when the delay ends",
        r#"The event "long jump" is now called "long_jump""#,
    ];
    assert_eq!(written.losses.len(), expected.len(), "{:#?}", written.losses);
    for (loss, part) in written.losses.iter().zip(expected) {
        assert!(loss.contains(part) && written.text.contains(loss), "{loss}");
    }
    assert!(written.text.contains(r#"<transition event="jump" cond="false" target="Air"/>"#));
}

#[test]
fn a_diagram_shows_nesting_regions_and_labels() {
    let chart = sketch("Idle Busy:parallel(Arms(Aim Back:deep) Legs) Over:final")
        .add("Idle", to("Aim").on("see").when("ammo > 0"))
        .add("Busy", to("Idle").after(1.5))
        .add("Arms", to("Aim").on("reload"))
        .add("Legs", TransitionDef::default().on("trip"))
        .add("", to("Over").on("die"))
        .edit("Busy", |state| state.deferred.push("rest".into()));
    assert_eq!(write(&chart.chart(), Output::Mermaid).text, include_str!("../fixtures/diagram.mmd"));
}
