//! On random charts, a save or a pause in any callback loses nothing.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::Value;
use state_machine_core::{Action, Chart, DataDef, Definition, Expr, Extras, Machine, Pause, Saved, Snapshot, StateDef};

use crate::support::assert_legal;
use crate::support::extras::{add_rivals, random_extras};
use crate::support::journal::{migrate, through_json};
use crate::support::player::{Moment, Player};
use crate::support::random::{self, Case, Tape};

const MOVES: usize = 8;

/// Gives the chart variables, and a value to work out for some calls. Half of the charts get extras too.
fn with_data(mut definition: Definition, tape: &mut Tape) -> Arc<Chart> {
    fn add_values(state: &mut StateDef) {
        if let Some(Action::Call { data, .. }) = state.on_entry.get_mut(1).and_then(|block| block.first_mut()) {
            *data = Some(Expr::default());
        }
        state.children.iter_mut().for_each(add_values);
    }
    add_values(&mut definition.root);
    definition.data = ["x", "y"].map(|key| DataDef { key: key.into(), value: None }).into();
    add_rivals(&mut definition.root, tape);
    let extras = if tape.one_in(2) { random_extras(&definition, tape) } else { Extras::default() };
    Arc::new(Chart::compile_with(&definition, &extras).unwrap())
}

/// Runs `check` on random charts and hosts. It says how many things it compared, so that an empty check fails.
fn for_random_games(cases: u32, check: impl Fn(Arc<Chart>, Arc<Chart>, Player, Tape) -> usize) {
    let (compared, config) = (Cell::new(0), random::config(cases));
    let least = 10 * config.cases as usize;
    let inputs = (random::case(), random::case(), random::tape(1500), random::tape(8 * MOVES), random::tape(2000));
    let result = TestRunner::new(config).run(&inputs, |(Case(one), Case(other), tape, moves, spare)| {
        let [one, other] = [one, other].map(|definition| with_data(definition, &mut spare.clone()));
        compared.set(compared.get() + check(one, other, Player::new(tape, moves), spare));
        Ok::<(), TestCaseError>(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(compared.get() >= least, "only {} comparisons were made", compared.get());
}

/// Plays a game, and gives its log and every moment of it. A chart that runs away has none.
fn record(chart: &Arc<Chart>, mut player: Player) -> (Vec<String>, Vec<Moment>) {
    let machine = Machine::new(Arc::clone(chart));
    player.moments = Some(Vec::new());
    for _ in 0..MOVES {
        player.play(&machine);
        player.rest(&machine);
        if player.has_run_away() {
            return Default::default();
        }
    }
    (player.log, player.moments.unwrap())
}

#[track_caller]
fn assert_same(expected: &[String], log: &[String], before: &[String]) {
    let same = expected.iter().zip(log).take_while(|(a, b)| a == b).count();
    let before = &before[before.len().saturating_sub(3)..];
    assert!(
        same == log.len(),
        "interrupted after {before:#?}, both went on with {:#?}, and then came\n{:?} but in the copy\n{:?}",
        &log[same.saturating_sub(6)..same],
        expected.get(same),
        log[same]
    );
}

fn names(machine: &Machine<usize>) -> Option<BTreeSet<String>> {
    Some(machine.active().map(|state| machine.chart()[state].name.to_string()).collect())
}

fn restored(chart: &Arc<Chart>, snapshot: &Snapshot<usize>) -> Machine<usize> {
    let machine = Machine::new(Arc::clone(chart));
    assert!(machine.restore(snapshot));
    assert_legal(&machine);
    machine
}

#[test]
fn a_save_has_the_rest_of_the_log_and_the_same_future() {
    for_random_games(32, |chart, _, player, mut tape| {
        let (log, moments) = record(&chart, player);
        let is_compared = |moment: &Moment| {
            let (before, after) = log.split_at(moment.logged);
            let mut copy = restored(&chart, &through_json(&chart, moment.snapshot.clone(), &chart));
            assert!(copy.active().eq(moment.snapshot.active.iter().map(|&(state, _)| state)));
            assert_eq!((copy.phase(), &copy.sync_bytes()), (moment.snapshot.phase, &moment.sync_bytes));
            if tape.one_in(4) {
                // Work that is owed and not yet taken up is saved too.
                copy = restored(&chart, &copy.snapshot());
            }
            let mut twin = Player::with(moment.mind.clone());
            twin.moments = tape.one_in(8).then(Vec::new);
            copy.set_alarm(twin.mind.alarm);
            copy.settle(&mut twin);
            twin.rest(&copy);
            if after[0].starts_with("handle") && twin.log[0] != after[0] {
                // Nothing else could take the event, which has a test of its own.
                return false;
            }
            assert_same(after, &twin.log, before);
            // So is work that is being taken up.
            for again in twin.moments.take().into_iter().flatten().take(3) {
                let (copy, mut third) = (restored(&chart, &again.snapshot), Player::with(again.mind));
                copy.set_alarm(third.mind.alarm);
                copy.settle(&mut third);
                third.rest(&copy);
                if !after[again.logged].starts_with("handle") {
                    assert_same(&after[again.logged..], &third.log, &log[..moment.logged + again.logged]);
                }
            }
            if twin.log.len() < after.len() {
                twin.play(&copy);
                twin.rest(&copy);
                assert_same(after, &twin.log, before);
            }
            true
        };
        moments.iter().map(is_compared).filter(|&is_compared| is_compared).count()
    });
}

#[test]
fn a_load_with_hooks_pairs_each_entry_with_one_exit() {
    for_random_games(20, |chart, _, player, _| {
        let (_, moments) = record(&chart, player);
        let machine = Machine::new(Arc::clone(&chart));
        let mut entered = Some(BTreeSet::new());
        for (index, moment) in moments.iter().enumerate() {
            let mut host = Player { entered, ..Player::with(moment.mind.clone()) };
            assert!(machine.restore_with(&mut host, &moment.snapshot, true, |_| {}));
            assert_legal(&machine);
            let told = machine.active().filter(|&state| !machine.awaits_entry(state));
            assert_eq!(host.entered, Some(told.map(|state| chart[state].name.to_string()).collect()));
            // Every other one is replaced by the next before it is taken up.
            if index % 2 == 0 {
                machine.settle(&mut host);
                assert_eq!(host.entered, names(&machine));
            }
            entered = host.entered;
        }
        moments.len()
    });
}

#[test]
fn a_save_ends_in_a_legal_configuration_of_another_chart() {
    for_random_games(15, |chart, other, player, mut tape| {
        let (_, moments) = record(&chart, player);
        for moment in &moments {
            let mut snapshot = moment.snapshot.clone();
            let transition = |id| other.transitions().find(|&same| same == id);
            snapshot.remap(&other, |state| other.find(&chart[state].name).ok(), transition);
            let (machine, mut host) = (Machine::new(Arc::clone(&other)), Player::with(moment.mind.clone()));
            let run_hooks = tape.one_in(2);
            host.entered = run_hooks.then(BTreeSet::new);
            machine.restore_with(&mut host, &snapshot, run_hooks, |_| {});
            assert_legal(&machine);
            machine.settle(&mut host);
            assert_legal(&machine);
            assert_eq!(host.entered, names(&machine).filter(|_| run_hooks));
        }
        moments.len()
    });
}

/// Changes one thing somewhere in `value`.
fn damage(value: &mut Value, tape: &mut Tape, spares: &[Value]) {
    match value {
        Value::Object(fields) if fields.len() > 1 || !fields.is_empty() && tape.one_in(2) => {
            let index = tape.below(fields.len());
            damage(fields.values_mut().nth(index).unwrap(), tape, spares);
        }
        Value::Array(items) if !items.is_empty() => {
            let (a, b) = (tape.below(items.len()), tape.below(items.len()));
            match tape.below(5) {
                0 => _ = items.remove(a),
                1 => items.swap(a, b),
                2 => items.insert(a, tape.pick(spares)),
                _ => damage(&mut items[a], tape, spares),
            }
        }
        Value::Number(_) if tape.one_in(8) => *value = tape.pick(&[255, u32::MAX.into(), u64::MAX]).into(),
        Value::Number(_) => *value = tape.below(9).into(),
        _ => *value = tape.pick(spares),
    }
}

#[test]
fn a_damaged_save_is_refused_or_harmless() {
    let spares = r#"["stop", "start", "starting", "declare", "finish", "finished", "leave_final", "begin_entries",
        "end_entries", {"enter": 0}, {"enter": 2}, {"exit": 0}, {"exit": 1}, {"exit_silently": 2}, {"initial": 0},
        {"initial": 3}, {"changed": {"region": 2, "from": 0}}, "done", "fresh", {"part": 255}, {"action": 3}, null,
        {"go": ["push", 0]}, {"internal": 2}, {"revert": 0}, {"pop": 1}, "automatic", "timers", "queues"]"#;
    let spares: Vec<Value> = serde_json::from_str(spares).unwrap();
    for_random_games(50, |chart, _, player, mut tape| {
        let (_, moments) = record(&chart, player);
        let is_loaded = |moment: &Moment| {
            let mut save = serde_json::to_value(Saved::new(&chart, moment.snapshot.clone(), chart.states())).ok()?;
            for _ in 0..1 + tape.below(2) {
                let part = tape.pick(&["", "/work", "/work/step", "/work/step/tasks", "/work/position"]);
                let is_supplement = save.get("supplement").is_some() && tape.one_in(3);
                let pointer = if is_supplement { "/supplement".into() } else { format!("/unfinished{part}") };
                damage(save.pointer_mut(&pointer)?, &mut tape, &spares);
            }
            let fitted = serde_json::from_value::<Saved<usize>>(save).ok()?.fit(&chart, |_| None).ok()?;
            let (machine, mut host) = (Machine::new(Arc::clone(&chart)), Player::with(moment.mind.clone()));
            machine.restore_with(&mut host, &fitted.snapshot, tape.one_in(2), |_| {});
            assert_legal(&machine);
            machine.settle(&mut host);
            assert_legal(&machine);
            Some(())
        };
        moments.iter().filter_map(is_loaded).count()
    });
}

#[test]
fn pausing_in_every_callback_changes_nothing() {
    for_random_games(150, |chart, _, mut player, mut tape| {
        let (log, _) = record(&chart, Player::with(player.mind.clone()));
        player.pause = Some(tape.pick(&[Pause::AfterEntry, Pause::AfterStep]));
        let (mut machine, mut pauses) = (Machine::new(Arc::clone(&chart)), 0);
        while player.log.len() < log.len() {
            player.play(&machine);
            while machine.is_paused() {
                pauses += 1;
                if tape.one_in(4) {
                    machine.unpause();
                } else {
                    machine = migrate(&machine, &mut player, &chart);
                    assert_eq!(machine.resume(&mut player), None);
                }
                machine.settle(&mut player);
            }
            player.rest(&machine);
            assert_same(&log, &player.log, &[]);
        }
        pauses
    });
}

#[test]
fn moving_to_another_chart_in_any_pause_pairs_each_entry_with_one_exit() {
    for_random_games(80, |chart, other, mut player, mut tape| {
        (player.pause, player.entered) = (Some(Pause::AfterEntry), Some(BTreeSet::new()));
        let (mut machine, mut pauses) = (Machine::new(Arc::clone(&chart)), 0);
        for _ in 0..MOVES {
            player.play(&machine);
            while machine.is_paused() && !player.has_run_away() {
                pauses += 1;
                let next = if tape.one_in(4) { tape.pick(&[&chart, &other]) } else { machine.chart() };
                machine = migrate(&machine, &mut player, &Arc::clone(next));
                machine.resume(&mut player);
                machine.settle(&mut player);
            }
            if player.has_run_away() {
                break;
            }
            assert_legal(&machine);
            assert_eq!(player.entered, names(&machine));
        }
        pauses
    });
}
