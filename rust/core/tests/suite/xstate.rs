//! XState's machines are read as JSON, and do what they do in XState.

use std::process::Command;

use serde::Deserialize;
use state_machine_core::file::{self, Format};
use state_machine_core::{Chart, ExprId, Failed, Host, Kind, Machine, StateId};

use crate::files::assert_problems;
use crate::support::journal::{Journal, leaves};
use crate::support::load;

const PLAYER: &str = include_str!("../fixtures/xstate_5.json");

#[track_caller]
fn run(text: &str) -> (Machine<usize>, Journal) {
    let (machine, mut host) = (Machine::new(load(text, Format::Json).unwrap()), Journal::default());
    machine.start(&mut host);
    (machine, host)
}

#[test]
fn the_frozen_machine_runs_as_it_always_has() {
    let (machine, mut host) = run(PLAYER);
    assert_eq!(host.take(), "starting =volume =playlist power_on +stopped >stopped");
    assert!(!machine.send(&mut host, "play") && !machine.send(&mut host, "play.next"));
    host.facts.push(r#"Named("has disc")"#);
    host.numbers.insert(r#"Named("patience") / 1000.0"#, 30.0);
    let mut after = |event: &str| {
        match event.parse() {
            Ok(seconds) => _ = machine.advance(&mut host, seconds),
            Err(_) => _ = machine.send(&mut host, event),
        }
        leaves(&machine)
    };
    assert_eq!(
        ["play.next", "play", "0.5", "mute.all", "pause", "resume", "pause", "29", "1"].map(&mut after),
        ["stopped", "loading loud", "song loud", "song muted", "paused", "song muted", "paused", "paused", "stopped"]
    );
    assert_eq!(["play", "0.5", "end", "unplug", "eject"].map(&mut after)[2..], ["over loud", "stopped", "off"]);
    assert!(host.take().ends_with("+off stopped>off power_off -off finished"));
}

#[test]
fn a_parallel_machine_gets_a_state_to_hold_its_regions_and_one_to_end_in() {
    let region =
        r#"{ "initial": "on", "states": { "on": { "on": { "EVENT": "Done" } }, "Done": { "type": "final" } } }"#;
    let (a, b) = (region.replace("EVENT", "a"), region.replace("EVENT", "b"));
    let text = format!(r#"{{ "id": "both", "type": "parallel", "states": {{ "a": {a}, "b": {b} }} }}"#);
    let (machine, mut host) = (Machine::new(load(text, Format::Json).unwrap()), Game::default());
    machine.start(&mut host);
    machine.send(&mut host, "a");
    assert!(machine.is_in("both/a/Done") && machine.is_in("both/b/on"));
    machine.send(&mut host, "b");
    assert!(!machine.is_running());
    assert_eq!(machine.current(), machine.chart().find("/Done2").ok());
}

#[test]
fn a_lone_timer_is_a_plain_delay() {
    let chart =
        load(r#"{ "initial": "a", "states": { "a": { "after": { "1500": "b" } }, "b": {} } }"#, Format::Json).unwrap();
    let transition = &chart[chart.transitions().next().unwrap()];
    assert_eq!((transition.is_automatic(), transition.delay.seconds()), (true, 1.5));
}

#[test]
fn what_cannot_run_is_refused_by_name() {
    let text = r##"{ "id": "m", "initial": "idel", "contxt": {}, !! Did you mean "idle"? !! Did you mean "context"?
      "on": { "reset": "idle" }, !! write ".idle"
      "states": {
        "idle": { "invoke": { "src": "fetch" }, "activities": [], "tags": ["x"], "meta": {}, !! "invoke" can't run
          "entry": [null, { "type": "xstate.assign", "assignment": {} }], !! an action has no name !! "xstate.assign" is JavaScript
          "on": { "": "busy", !! Move its transitions to "always"
            "a": { "target": "bussy", "cond": "x" }, !! Did you mean "busy"? !! Rename it to "guard"
            "b": "#nobody", !! no state has the id "nobody"
            "c": { "target": ".inner", "guard": {} }, !! directly inside "idle" !! a guard has no name
            "c": 3 }, !! duplicate key "c" !! a transition must be an object
          "after": { "-5": "busy" } }, !! the delay is -5
        "busy": { "states": { "first": {} } }, !! Add "initial": "first"
        "over": { "type": "finale", "output": 1 } !! Did you mean "final"? !! "output" is not supported
      }
    }"##;
    assert_problems(text, Format::Json);
    let whole_machine = r#"{ "id": "m", "key": "m", "order": -1, "states": {} }"#;
    assert!(load(whole_machine, Format::Json).unwrap_err()[0].contains("JSON.stringify(machine.config)"));
}

#[test]
fn our_own_form_is_never_taken_for_xstate() {
    for text in [r#"{ "initial": "a", "states": { "a": { "on_enter": "x" } } }"#, r#"{ "states": { "a": {} } }"#] {
        assert!(load(text, Format::Json).unwrap_err()[0].contains("no version"), "{text}");
    }
    let problems = load(r#"{ "version": 2, "states": { "a": { "type": "final" } } }"#, Format::Json).unwrap_err();
    assert!(problems[0].contains(r#"a state has no key "type""#));
    load(r#"{ "version": "1.2.0", "initial": "a", "states": { "a": {} } }"#, Format::Json).unwrap();
    assert!(file::read(PLAYER.as_bytes(), Format::Json).1[0].message.contains("read_with_extras"));
}

#[test]
fn a_small_file_cannot_ask_for_endless_memory() {
    let (name, targets) = ("n".repeat(100_000), vec![r##""#x""##; 1_000].join(","));
    let text = format!(
        r#"{{ "initial": "a", "states": {{ "a": {{ "on": {{ "e": [{targets}] }} }}, "{name}": {{ "id": "x" }} }} }}"#
    );
    assert!(load(text, Format::Json).unwrap_err()[0].contains("past the limit of 64 MiB"));
}

/// One line of `record.cjs`.
#[derive(Deserialize)]
pub(crate) struct Recording {
    pub(crate) machine: String,
    steps: Vec<Step>,
    /// Why the steps end early, where XState does what its own rules don't say.
    cut: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Step {
    /// None: the start, or else half a second.
    event: Option<String>,
    fuel: i32,
    is_odd: bool,
    log: Vec<String>,
    leaves: Vec<String>,
    done: bool,
}

#[derive(Default)]
struct Game {
    fuel: i32,
    is_odd: bool,
    log: Vec<String>,
}

impl Host<String> for Game {
    /// Fuel comes with an event, and XState sees it no sooner.
    fn polls(&self) -> bool {
        false
    }

    fn condition(&mut self, machine: &Machine<String>, guard: ExprId) -> Result<bool, Failed> {
        let text = &machine.chart()[guard].source.text;
        Ok(match text.strip_prefix(r#"Named("has fuel", "#) {
            Some(least) => self.fuel > least.trim_end_matches(')').parse().unwrap(),
            None if text.starts_with("Named") => self.is_odd == text.contains("isOdd"),
            None => {
                text.split(" and ").all(|part| part.split('"').skip(1).step_by(2).any(|state| machine.is_in(state)))
            }
        })
    }

    fn evaluate(&mut self, machine: &Machine<String>, value: ExprId) -> Result<Option<String>, Failed> {
        Ok(Some(machine.chart()[value].source.text.clone()))
    }

    fn call(&mut self, _: &Machine<String>, action: &str, data: Option<String>) {
        self.fuel -= i32::from(action == "burn");
        self.log.push(data.map_or(action.into(), |data| format!("{action}({data})")));
    }
}

fn replay(recording: &Recording) -> Result<(), String> {
    let chart: Chart = load(&recording.machine, Format::Json).map_err(|problems| problems.join("\n"))?;
    let is_wrapped = chart[StateId(1)].kind == Kind::Parallel && chart[StateId(1)].name == "m";
    let (machine, mut game) = (Machine::new(chart), Game::default());
    for (index, step) in recording.steps.iter().enumerate() {
        (game.fuel, game.is_odd) = (step.fuel, step.is_odd);
        match &step.event {
            _ if index == 0 => machine.start(&mut game),
            Some(event) => _ = machine.send(&mut game, event.as_str()),
            None => _ = machine.advance(&mut game, 0.5),
        }
        let path = |leaf| machine.chart().path(leaf)[if is_wrapped { 2 } else { 0 }..].to_owned();
        let mut leaves: Vec<_> = machine.leaves().filter(|_| !step.done).map(path).collect();
        leaves.sort();
        let log = std::mem::take(&mut game.log);
        if log != step.log || machine.is_running() == step.done || !step.done && leaves != step.leaves {
            return Err(format!("step {index} gave {log:?} and {leaves:?}, but XState's is {step:?}"));
        }
    }
    Ok(())
}

pub(crate) fn recordings(count: u32) -> Vec<Recording> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/xstate/record.cjs");
    let output = Command::new("node").args([script, &count.to_string()]).output().expect("node is on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
#[ignore = "needs Node, and NODE_PATH to name a node_modules with the xstate package"]
fn random_machines_run_every_action_in_the_order_that_xstate_does() {
    let recordings = recordings(crate::support::random::config(600).cases);
    let failures =
        recordings.iter().filter_map(|it| replay(it).err().map(|error| format!("{error}\nin {}", it.machine)));
    let mut failures: Vec<_> = failures.collect();
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} machines differ. The smallest:\n{}",
        failures.len(),
        failures[..failures.len().min(3)].join("\n\n")
    );
    let cut = recordings.iter().filter(|it| it.cut.is_some()).count();
    let steps: usize = recordings.iter().map(|it| it.steps.len()).sum();
    println!("{steps} steps of {} machines agree; {cut} runs were cut short.", recordings.len());
    assert!(cut < recordings.len() / 4 && steps > 12 * recordings.len());
}
