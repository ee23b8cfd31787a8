//! `cargo xtask bench`: our machines against hand-written GDScript, in an export on the release template.

mod against;
mod chart;
mod game;
mod page;
mod rows;

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};

use self::game::{Game, Reading};
use self::rows::{Row, Work};
use crate::cargo::{self, Build};
use crate::files;
use crate::godot::Godot;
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
    /// Measure against this commit's library, or the one at this path, and fail on a row over 10% worse
    #[arg(long, value_name = "COMMIT_OR_LIBRARY", conflicts_with = "write")]
    against: Option<String>,
}

impl Options {
    fn wants(&self, row: &Row) -> bool {
        row.name.contains(&self.filter)
    }

    /// The numbers of machines to measure a row at.
    fn sizes(&self, row: &Row) -> Vec<u32> {
        // A row with a single size is not meant for a crowd.
        let chosen = self.machines.filter(|_| row.machines.len() > 1);
        chosen.map_or(row.machines.to_vec(), |machines| vec![machines])
    }
}

/// A row at one number of machines. Each figure is the median of the rounds.
struct Cell {
    machines: u32,
    ours: f64,
    baseline: f64,
    ratio: f64,
    /// As a multiple of the baseline.
    floor: Option<f64>,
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
    game: Game,
    /// Rounds of ours, the baseline and any floor. A row of time and a row of bytes share them.
    taken: HashMap<(Work, Work, u32), Vec<Vec<Reading>>>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let names: Vec<_> = rows::all().map(|row| row.name).collect();
    let known = names.iter().any(|name| name.contains(&options.filter));
    ensure!(known, "no row's name holds \"{}\". The rows are:\n{}", options.filter, names.join("\n"));

    let godot = Godot::find()?;
    let earlier = options.against.as_deref().map(against::library).transpose()?;
    let library = Build { release: true, features: &[cargo::TESTING], ..Build::default() }.sample()?;
    let game = Game::export(&Project::sample(&godot, &library)?)?;
    if let Some(earlier) = earlier {
        return against::compare(options, &game, &game.with_library(&earlier)?);
    }
    let mut bench = Bench { options, game, taken: HashMap::new() };
    println!(
        "{:28}{:>9}{:>16}{:>14}{:>10}{:>8}{:>8}{:>13}",
        "", "machines", "ours", "baseline", "multiple", "target", "floor", "allocations"
    );
    let against_gdscript = bench.rows(rows::AGAINST_GDSCRIPT)?;
    let large_charts = bench.rows(rows::AGAINST_A_SMALL_CHART)?;
    let growth = bench.rows(rows::GROWTH)?;
    if !options.wants(&rows::SYNC) {
        return Ok(());
    }
    let sync_bytes = bench.game.read(rows::SYNC.ours, 1)?.bytes;
    println!("sync_state of the platformer's player: {sync_bytes} bytes (target 16)");
    let Some(hardware) = &options.write else { return Ok(()) };
    let setting = format!("{hardware}, Godot {}, the median of {} rounds", godot.version(), options.rounds);
    page::Figures { setting, against_gdscript, large_charts, growth, sync_bytes, core: core(options.rounds)? }.write()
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
        for row in rows.iter().filter(|row| self.options.wants(row)) {
            let sizes = self.options.sizes(row);
            let cells = sizes.into_iter().map(|machines| self.cell(row, machines)).collect::<Result<_>>();
            measured.push(Measured { row, cells: cells.context(row.name)? });
        }
        Ok(measured)
    }

    fn cell(&mut self, row: &Row, machines: u32) -> Result<Cell> {
        let key = (row.ours, row.baseline, machines);
        let floor = row.floor.filter(|_| row.target(machines).is_some());
        if !self.taken.contains_key(&key) {
            // They take turns, so that a change in the computer's speed touches all.
            let works = [row.ours, row.baseline].into_iter().chain(floor);
            let round = |_| works.clone().map(|work| self.game.read(work, machines)).collect();
            let rounds = (0..self.options.rounds).map(round).collect::<Result<_>>()?;
            self.taken.insert(key, rounds);
        }
        let rounds = &self.taken[&key];
        let figure = |side: usize| median(rounds.iter().map(|round| round[side].value(row.unit)));
        let (ours, baseline) = (figure(0), figure(1));
        let allocations = rounds.iter().filter_map(|round| round[0].allocations).reduce(f64::max);
        let floor = floor.map(|_| figure(2) / baseline);
        let cell = Cell { machines, ours, baseline, ratio: ours / baseline, floor, allocations };

        let target = row.target(machines);
        println!(
            "{:28}{:>9}{:>16}{:>14}{:>10}{:>8}{:>8}{:>13}{}",
            row.name,
            page::grouped(machines.into()),
            page::amount(ours, row.unit),
            page::amount(baseline, row.unit),
            page::multiple(cell.ratio),
            page::optional(target),
            page::optional(floor.map(page::multiple)),
            page::optional(allocations.map(page::count)),
            if target.is_some_and(|target| cell.ratio > target) { "  missed" } else { "" },
        );
        Ok(cell)
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}
