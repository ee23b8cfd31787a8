//! `cargo xtask bench`: our machines against hand-written GDScript, in an export on the release template.

mod chart;
mod page;
mod rows;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use self::rows::{Row, Unit, Work};
use crate::cargo::{self, Build};
use crate::files;
use crate::godot::{self, Godot, log};
use crate::process::{Output, Watched};
use crate::project::Project;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Only the rows whose name holds this, such as "tick, scripted"
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    /// Only this number of machines
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    machines: Option<u32>,
    /// Take the median of this many runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Also run the core's benchmarks, and put all the figures and their chart in docs/performance.md
    #[arg(long, value_name = "HARDWARE", conflicts_with_all = ["filter", "machines"])]
    write: Option<String>,
}

/// What `meter.gd` found, for one machine.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Reading {
    ns: f64,
    bytes: f64,
    allocations: Option<f64>,
}

/// A row at one number of machines. Each figure is the median of the rounds.
struct Cell {
    machines: u32,
    ours: f64,
    baseline: f64,
    ratio: f64,
    allocations: Option<f64>,
}

struct Measured {
    row: &'static Row,
    cells: Vec<Cell>,
}

impl Measured {
    fn at(&self, machines: u32) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.machines == machines)
    }
}

struct Bench<'a> {
    options: &'a Options,
    game: PathBuf,
    /// Rounds of ours and the baseline. A row of time and a row of bytes share them.
    taken: HashMap<(Work, Work, u32), Vec<[Reading; 2]>>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    const SYNC: &str = "sync_state";
    let names: Vec<_> =
        rows::AGAINST_GDSCRIPT.iter().chain(rows::AGAINST_A_SMALL_CHART).map(|row| row.name).chain([SYNC]).collect();
    let known = names.iter().any(|name| name.contains(&options.filter));
    ensure!(known, "no row's name holds \"{}\". The rows are:\n{}", options.filter, names.join("\n"));

    let godot = Godot::find()?;
    let library = Build { release: true, features: &[cargo::TESTING], target: None }.sample()?;
    let game = Project::sample(&godot, &library)?.export_scene("bench", "res://bench/bench.tscn")?;
    let mut bench = Bench { options, game, taken: HashMap::new() };
    println!(
        "{:28}{:>9}{:>14}{:>14}{:>10}{:>8}{:>13}",
        "", "machines", "ours", "baseline", "multiple", "target", "allocations"
    );
    let against_gdscript = bench.rows(rows::AGAINST_GDSCRIPT)?;
    let large_charts = bench.rows(rows::AGAINST_A_SMALL_CHART)?;
    if !SYNC.contains(&options.filter) {
        return Ok(());
    }
    let sync_bytes = bench.read(rows::SYNC_SIZE, 1)?.bytes;
    println!("{SYNC} of the platformer's player: {sync_bytes} bytes (target 16)");
    let Some(hardware) = &options.write else { return Ok(()) };
    let setting = format!("{hardware}, Godot {}, the median of {} rounds", godot.version(), options.rounds);
    page::Figures { setting, against_gdscript, large_charts, sync_bytes, core: core(options.rounds)? }.write()
}

/// Each contender's best time for a transition in the core. Short runs take turns, since the computer's speed drifts.
fn core(rounds: u32) -> Result<BTreeMap<String, f64>> {
    let results = files::scratch("criterion");
    let mut best = BTreeMap::new();
    for _ in 0..4 * rounds {
        files::clear(&results)?;
        let mut bench =
            cargo::command(&["bench", "--quiet", "--package", "state-machine-core", "--bench", "transition"]);
        bench.args(["--", "--warm-up-time", "0.1", "--measurement-time", "0.2", "--nresamples", "2000"]);
        cargo::output(bench.env("CRITERION_HOME", &results))?;
        for path in files::list(&results)? {
            let name = path.strip_prefix("transition/").and_then(|path| path.strip_suffix("/new/estimates.json"));
            let Some(name) = name else { continue };
            let estimates: serde_json::Value = serde_json::from_slice(&files::read(&results.join(&path))?)?;
            let ns = estimates["median"]["point_estimate"].as_f64().with_context(|| format!("{path} has no median"))?;
            best.entry(name.to_owned()).and_modify(|best| *best = ns.min(*best)).or_insert(ns);
        }
    }
    Ok(best)
}

impl Bench<'_> {
    fn rows(&mut self, rows: &'static [Row]) -> Result<Vec<Measured>> {
        let mut measured = Vec::new();
        for row in rows.iter().filter(|row| row.name.contains(&self.options.filter)) {
            // A row with a single size has too many states for a crowd.
            let chosen = self.options.machines.filter(|_| row.machines.len() > 1);
            let sizes = chosen.map_or(row.machines.to_vec(), |machines| vec![machines]);
            let cells = sizes.into_iter().map(|machines| self.cell(row, machines)).collect::<Result<_>>();
            measured.push(Measured { row, cells: cells.context(row.name)? });
        }
        Ok(measured)
    }

    fn cell(&mut self, row: &Row, machines: u32) -> Result<Cell> {
        let key = (row.ours, row.baseline, machines);
        if !self.taken.contains_key(&key) {
            // The two take turns, so that a change in the computer's speed touches both.
            let round = |_| Ok([self.read(row.ours, machines)?, self.read(row.baseline, machines)?]);
            let rounds = (0..self.options.rounds).map(round).collect::<Result<_>>()?;
            self.taken.insert(key, rounds);
        }
        let rounds = &self.taken[&key];
        let value = |reading: &Reading| if row.unit == Unit::Time { reading.ns } else { reading.bytes };
        let ours = median(rounds.iter().map(|[ours, _]| value(ours)));
        let baseline = median(rounds.iter().map(|[_, baseline]| value(baseline)));
        let allocations = rounds.iter().filter_map(|[ours, _]| ours.allocations).reduce(f64::max);
        let cell = Cell { machines, ours, baseline, ratio: ours / baseline, allocations };

        let target = row.target.filter(|_| machines == rows::TARGET_MACHINES);
        println!(
            "{:28}{:>9}{:>14}{:>14}{:>10}{:>8}{:>13}{}",
            row.name,
            page::grouped(machines.into()),
            page::amount(ours, row.unit),
            page::amount(baseline, row.unit),
            page::multiple(cell.ratio),
            page::optional(target),
            page::optional(allocations.map(page::count)),
            if target.is_some_and(|target| cell.ratio > target) { "  missed" } else { "" },
        );
        Ok(cell)
    }

    /// Takes one measurement in a process of its own.
    fn read(&self, work: Work, machines: u32) -> Result<Reading> {
        let mut plan = serde_json::to_value(work)?;
        plan["machines"] = machines.into();
        let mut game =
            Watched::start(godot::headless(&self.game).args(["--fixed-fps", "60", "--", &plan.to_string()]))?;
        let deadline = Instant::now() + Duration::from_secs(300);
        let mut output = String::new();
        while let Output::Line(line) = game.next(deadline)? {
            output.extend([&line, "\n"]);
            log::ensure_clean(&output).with_context(|| plan.to_string())?;
            // Freeing a large crowd takes longer than measuring it, so the game is not waited for.
            if let Some(reading) = line.strip_prefix("@bench ") {
                return Ok(serde_json::from_str(reading)?);
            }
        }
        bail!("{plan} gave no result:\n{output}")
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}
