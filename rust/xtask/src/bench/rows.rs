//! What is measured, and against what.

use serde::Serialize;

/// One way of measuring one script of `godot_project/bench/workloads`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Work {
    workload: &'static str,
    /// A method of `meter.gd`.
    method: &'static str,
    states: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Time,
    Bytes,
}

/// A figure, as a multiple of its baseline's.
pub(super) struct Row {
    pub(super) name: &'static str,
    pub(super) ours: Work,
    pub(super) baseline: Work,
    pub(super) unit: Unit,
    pub(super) machines: &'static [u32],
    /// The most that the multiple should be at `TARGET_MACHINES`.
    pub(super) target: Option<f64>,
}

pub(super) const TARGET_MACHINES: u32 = 1_000;
const USUAL: &[u32] = &[100, 1_000, 10_000];
const CROWD: &[u32] = &[100, 1_000, 10_000, 100_000];
const FEW: &[u32] = &[10];

const fn frames(workload: &'static str) -> Work {
    Work { workload, method: "frames", states: 2 }
}

const fn operations(workload: &'static str, states: u32) -> Work {
    Work { workload, method: "operations", states }
}

const fn spawn(workload: &'static str) -> Work {
    Work { workload, method: "spawn", states: 8 }
}

const fn time(name: &'static str, ours: Work, baseline: Work, machines: &'static [u32], target: Option<f64>) -> Row {
    Row { name, ours, baseline, unit: Unit::Time, machines, target }
}

const fn bytes(name: &'static str, ours: Work, machines: &'static [u32], target: f64) -> Row {
    Row { name, ours, baseline: SPAWN, unit: Unit::Bytes, machines, target: Some(target) }
}

const TICK: Work = frames("handwritten");
const SWITCH: Work = operations("handwritten", 2);
const SPAWN: Work = spawn("handwritten");

/// Against hand-written GDScript.
pub(super) const AGAINST_GDSCRIPT: &[Row] = &[
    time("tick, scripted", frames("scripted"), TICK, USUAL, Some(0.7)),
    time("tick, Rust states", frames("rust"), TICK, CROWD, Some(0.05)),
    time("tick, realistic", frames("realistic"), frames("handwritten_realistic"), USUAL, None),
    time("wait", frames("wait"), frames("handwritten_wait"), USUAL, Some(0.05)),
    time("switch, scripted", operations("scripted", 2), SWITCH, USUAL, Some(1.25)),
    time("switch, Rust states", operations("rust", 2), SWITCH, CROWD, Some(0.6)),
    time("nested", operations("nested", 2), SWITCH, USUAL, Some(4.0)),
    time("spawn time, State nodes", spawn("scripted"), SPAWN, USUAL, Some(2.0)),
    bytes("spawn bytes, State nodes", spawn("scripted"), USUAL, 1.35),
    time("spawn time, Rust states", spawn("rust"), SPAWN, CROWD, Some(0.6)),
    bytes("spawn bytes, Rust states", spawn("rust"), CROWD, 0.35),
    time("spawn time, chart file", spawn("chart_file"), SPAWN, USUAL, Some(0.6)),
    time("spawn time, new chart file", spawn("new_chart_file"), SPAWN, USUAL, Some(0.6)),
    bytes("spawn bytes, chart file", spawn("chart_file"), USUAL, 0.35),
    time("save and load, Rust", operations("save_rust", 10), SWITCH, USUAL, Some(2.0)),
    time("save and load, Dictionary", operations("save_dictionary", 10), SWITCH, USUAL, Some(30.0)),
];

/// A chart of 8,000 states against one of 8.
pub(super) const AGAINST_A_SMALL_CHART: &[Row] = &[
    time("large chart, change_state", operations("scripted", 8_000), operations("scripted", 8), FEW, None),
    time("large chart, send_event", operations("event", 8_000), operations("event", 8), FEW, None),
];

const SYNC_SIZE: Work = Work { workload: "scripted", method: "sync_size", states: 2 };
/// The platformer's player. It has no baseline but itself.
pub(super) const SYNC: Row =
    Row { name: "sync_state", ours: SYNC_SIZE, baseline: SYNC_SIZE, unit: Unit::Bytes, machines: &[1], target: None };

pub(super) fn all() -> impl Iterator<Item = &'static Row> {
    AGAINST_GDSCRIPT.iter().chain(AGAINST_A_SMALL_CHART).chain([&SYNC])
}
