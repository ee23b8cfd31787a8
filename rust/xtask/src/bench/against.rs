//! `cargo xtask bench --against`: today's library against an earlier one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::game::{Game, Reading};
use super::rows::{self, Row, Unit};
use super::{Options, median, page};
use crate::earlier::{self, Earlier};
use crate::files;

/// The most that today's cost may be, as a multiple of the earlier one.
const LIMIT: f64 = 1.10;
/// A row that looks worse is given up to this many times the rounds.
const ATTEMPTS: usize = 4;

/// The library at this path, or else the one that this commit builds.
pub(super) fn library(commit_or_path: &str) -> Result<PathBuf> {
    if Path::new(commit_or_path).is_file() {
        return Ok(commit_or_path.into());
    }
    let hash = earlier::resolve(commit_or_path).with_context(|| format!("there is no file {commit_or_path}"))?;
    let kept = files::scratch("libraries").join(&hash);
    if !kept.exists() {
        files::copy(&Earlier::unpack(&hash)?.sample(true)?, &kept)?;
    }
    Ok(kept)
}

pub(super) fn compare(options: &Options, now: &Game, then: &Game) -> Result<()> {
    println!("{:28}{:>9}{:>18}{:>18}{:>10}{:>8}", "", "machines", "now", "then", "ratio", "rounds");
    // A row of time and a row of bytes share their rounds.
    let mut taken: HashMap<_, Vec<[Reading; 2]>> = HashMap::new();
    let mut worse = Vec::new();
    for row in rows::all().filter(|row| options.wants(row) && !row.is_new) {
        for machines in options.sizes(row) {
            let rounds = taken.entry((row.ours, machines)).or_default();
            let comparison = settle(options.rounds as usize, |index| {
                if index == rounds.len() {
                    rounds.push(round(row, machines, [now, then], index)?);
                }
                Ok(rounds[index].map(|reading| reading.value(row.unit)))
            });
            let comparison = comparison.context(row.name)?;
            println!("{:28}{:>9}{}", row.name, page::grouped(machines.into()), comparison.columns(row.unit));
            worse.extend(comparison.is_worse().then(|| format!("{}, at {machines}", row.name)));
        }
    }
    ensure!(worse.is_empty(), "these cost over {LIMIT} times what they did:\n{}", worse.join("\n"));
    Ok(())
}

/// One reading of each game. They take turns to go first, so that a drift in the computer's speed favours neither.
fn round(row: &Row, machines: u32, games: [&Game; 2], index: usize) -> Result<[Reading; 2]> {
    let mut readings = [Reading::default(); 2];
    for side in [index % 2, 1 - index % 2] {
        readings[side] = games[side].read(row.ours, machines).context(["today's library", "the earlier one"][side])?;
    }
    Ok(readings)
}

/// Takes more rounds for as long as the result looks worse. `round` gives the cost now and then.
fn settle(rounds: usize, mut round: impl FnMut(usize) -> Result<[f64; 2]>) -> Result<Comparison> {
    let mut costs = Vec::new();
    loop {
        for _ in 0..rounds {
            costs.push(round(costs.len())?);
        }
        let comparison = Comparison::of(&costs);
        if !comparison.is_worse() || costs.len() == ATTEMPTS * rounds {
            return Ok(comparison);
        }
    }
}

struct Comparison {
    now: f64,
    then: f64,
    ratio: f64,
    rounds: usize,
}

impl Comparison {
    /// The ratio is the median of the rounds' own: a slow spell touches both halves of a round, or spoils only it.
    fn of(costs: &[[f64; 2]]) -> Self {
        let ratio = |&[now, then]: &[f64; 2]| if now == then { 1.0 } else { now / then };
        Self {
            now: median(costs.iter().map(|[now, _]| *now)),
            then: median(costs.iter().map(|[_, then]| *then)),
            ratio: median(costs.iter().map(ratio)),
            rounds: costs.len(),
        }
    }

    fn is_worse(&self) -> bool {
        self.ratio > LIMIT
    }

    fn columns(&self, unit: Unit) -> String {
        let [now, then] = [self.now, self.then].map(|cost| page::amount(cost, unit));
        let mark = if self.is_worse() { "  worse" } else { "" };
        format!("{now:>18}{then:>18}{:>10}{:>8}{mark}", page::multiple(self.ratio), self.rounds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(round: impl Fn(usize) -> [f64; 2]) -> (bool, usize) {
        let comparison = settle(5, |index| Ok(round(index))).unwrap();
        (comparison.is_worse(), comparison.rounds)
    }

    #[test]
    fn a_row_within_the_limit_is_measured_once() {
        assert_eq!(verdict(|_| [109.0, 100.0]), (false, 5));
        assert_eq!(verdict(|_| [0.0, 0.0]), (false, 5));
    }

    #[test]
    fn a_worse_row_fails_though_the_speed_drifts_and_some_rounds_flatter_it() {
        let round = |index| [112.0, if index % 5 == 0 { 900.0 } else { 100.0 }].map(|cost| cost * (1 + index) as f64);
        assert_eq!(verdict(round), (true, 20));
    }

    #[test]
    fn a_slow_spell_is_measured_away() {
        assert_eq!(verdict(|index| [if index < 4 { 200.0 } else { 100.0 }, 100.0]), (false, 10));
    }
}
