//! What is measured, and against what.

use serde::Serialize;

/// One way of measuring one script of `godot_project/bench/workloads`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Work {
    workload: &'static str,
    /// A method of `meter.gd`.
    method: &'static str,
    /// For a case of `growth.gd`, its size.
    pub(super) states: u32,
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
    /// The most that the multiple should be, at each of some numbers of machines.
    targets: [Option<(u32, f64)>; 2],
    /// The same engine calls from a bare loop, where the target may be out of reach.
    pub(super) floor: Option<Work>,
    /// The first release can't run it.
    pub(super) is_new: bool,
}

impl Row {
    pub(super) fn target(&self, machines: u32) -> Option<f64> {
        self.targets.into_iter().flatten().find(|&(size, _)| size == machines).map(|(_, target)| target)
    }

    const fn with_floor(self, floor: Work) -> Self {
        Self { floor: Some(floor), ..self }
    }

    const fn with_target_at(self, machines: u32, target: f64) -> Self {
        Self { targets: [self.targets[0], Some((machines, target))], ..self }
    }

    const fn since_the_first_release(self) -> Self {
        Self { is_new: true, ..self }
    }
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

const fn row(name: &'static str, ours: Work, baseline: Work, machines: &'static [u32]) -> Row {
    Row { name, ours, baseline, unit: Unit::Time, machines, targets: [None; 2], floor: None, is_new: false }
}

const fn time(name: &'static str, ours: Work, baseline: Work, machines: &'static [u32], target: f64) -> Row {
    Row { targets: [Some((TARGET_MACHINES, target)), None], ..row(name, ours, baseline, machines) }
}

const fn bytes(name: &'static str, ours: Work, machines: &'static [u32], target: f64) -> Row {
    Row { unit: Unit::Bytes, ..time(name, ours, SPAWN, machines, target) }
}

/// A case of `growth.gd` at ten times this size, against itself at this size.
const fn growth(name: &'static str, workload: &'static str, size: u32) -> Row {
    let small = Work { workload, method: "growth", states: size };
    row(name, Work { states: 10 * size, ..small }, small, &[1])
}

const ENEMY: Work = frames("handwritten_enemy");
const TICK: Work = frames("handwritten");
const SWITCH: Work = operations("handwritten", 2);
const SPAWN: Work = spawn("handwritten");

/// Against hand-written GDScript.
pub(super) const AGAINST_GDSCRIPT: &[Row] = &[
    time("enemy", frames("enemy"), ENEMY, USUAL, 1.25).with_floor(frames("floor_enemy")),
    time("enemy, Rust states", frames("rust_enemy"), ENEMY, USUAL, 0.25)
        .with_floor(frames("floor_rust_enemy"))
        .since_the_first_release(),
    time("enemy, chart file", frames("chart_enemy"), ENEMY, USUAL, 0.5).since_the_first_release(),
    time("boss", frames("boss"), frames("handwritten_boss"), &[100, 1_000], 1.25)
        .with_floor(frames("floor_boss"))
        .since_the_first_release(),
    time("tick, scripted", frames("scripted"), TICK, USUAL, 0.7),
    time("tick, Rust states", frames("rust"), TICK, CROWD, 0.05)
        .with_target_at(100_000, 0.07)
        .with_floor(frames("floor_rust")),
    time("tick, realistic", frames("realistic"), frames("handwritten_realistic"), USUAL, 1.4)
        .with_floor(frames("floor_realistic")),
    time("wait", frames("wait"), frames("handwritten_wait"), USUAL, 0.05),
    time("switch, scripted", operations("scripted", 2), SWITCH, USUAL, 1.25),
    time("switch, Rust states", operations("rust", 2), SWITCH, CROWD, 0.6),
    time("nested", operations("nested", 2), SWITCH, USUAL, 4.0).with_floor(operations("floor_nested", 2)),
    time("spawn time, State nodes", spawn("scripted"), SPAWN, USUAL, 2.0),
    bytes("spawn bytes, State nodes", spawn("scripted"), USUAL, 1.35),
    time("spawn time, Rust states", spawn("rust"), SPAWN, CROWD, 0.6),
    bytes("spawn bytes, Rust states", spawn("rust"), CROWD, 0.35),
    time("spawn time, chart file", spawn("chart_file"), SPAWN, USUAL, 0.6),
    time("spawn time, new chart file", spawn("new_chart_file"), SPAWN, USUAL, 0.6),
    bytes("spawn bytes, chart file", spawn("chart_file"), USUAL, 0.35),
    time("save and load, Rust", operations("save_rust", 10), SWITCH, USUAL, 2.0),
    time("save and load, Dictionary", operations("save_dictionary", 10), SWITCH, USUAL, 30.0),
];

/// A chart of 8,000 states against one of 8.
pub(super) const AGAINST_A_SMALL_CHART: &[Row] = &[
    row("large chart, change_state", operations("scripted", 8_000), operations("scripted", 8), FEW),
    row("large chart, send_event", operations("event", 8_000), operations("event", 8), FEW),
];

/// Ten times the work should cost about ten times as much.
pub(super) const GROWTH: &[Row] = &[
    growth("growth, add states", "add_states", 100),
    growth("growth, free states", "free_states", 100),
    growth("growth, queue_free states", "queue_free_states", 100),
    growth("growth, add_transition", "add_transitions", 200),
    growth("growth, validate", "validate", 200),
    growth("growth, erase keys", "erase_keys", 1_000),
    growth("growth, expire keys", "expire_keys", 1_000),
    growth("growth, start with keys", "start_with_keys", 1_000),
    growth("growth, buffer events", "buffer_events", 900),
    growth("growth, offer them again", "offer_events_again", 900),
    growth("growth, cancel_event", "cancel_events", 900),
    growth("growth, swap parent boards", "swap_parents", 1_000),
    growth("growth, swap shared boards", "swap_shared_boards", 1_000),
    growth("growth, regions by event", "move_regions_by_event", 100),
    growth("growth, regions by timer", "move_regions_by_timer", 100),
    growth("growth, set a delay", "set_delay", 100),
];

const SYNC_SIZE: Work = Work { workload: "scripted", method: "sync_size", states: 2 };
/// The platformer's player. It has no baseline but itself.
pub(super) const SYNC: Row = Row { unit: Unit::Bytes, ..row("sync_state", SYNC_SIZE, SYNC_SIZE, &[1]) };

pub(super) fn all() -> impl Iterator<Item = &'static Row> {
    AGAINST_GDSCRIPT.iter().chain(AGAINST_A_SMALL_CHART).chain(GROWTH).chain([&SYNC])
}
