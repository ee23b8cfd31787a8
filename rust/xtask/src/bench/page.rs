//! Showing figures, and putting them in docs/performance.md.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::rows::{TARGET_MACHINES, Unit};
use super::{Measured, chart};
use crate::files;

pub(super) fn grouped(number: u64) -> String {
    if number < 1_000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1_000), number % 1_000) }
}

pub(super) fn amount(value: f64, unit: Unit) -> String {
    let number = if value < 10.0 { format!("{value:.1}") } else { grouped(value.round() as u64) };
    format!("{number} {}", if unit == Unit::Time { "ns" } else { "B" })
}

pub(super) fn multiple(ratio: f64) -> String {
    let decimals = if ratio < 0.1 { 3 } else { 1 + usize::from(ratio < 10.0) };
    format!("{ratio:.decimals$}")
}

/// Exactly none is worth telling from almost none.
pub(super) fn count(value: f64) -> String {
    if value == 0.0 { "0".into() } else { multiple(value) }
}

pub(super) fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn table(heads: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rule = format!("|---|{}", "--:|".repeat(heads.len() - 1));
    let head = format!("| {} |\n{rule}", heads.join(" | "));
    rows.fold(head, |table, row| format!("{table}\n| {} |", row.join(" | ")))
}

/// Replaces what stands between `<!-- figures: NAME -->` and `<!-- end -->`.
fn fill(page: &str, name: &str, figures: &str) -> Result<String> {
    let (start, end) = (format!("<!-- figures: {name} -->"), "<!-- end -->");
    let parts = page.split_once(&start).and_then(|(before, rest)| Some((before, rest.split_once(end)?.1)));
    let (before, after) = parts.with_context(|| format!("docs/performance.md has no {start} with an {end}"))?;
    Ok(format!("{before}{start}\n{figures}\n{end}{after}"))
}

/// All that one full run found.
pub(super) struct Figures {
    pub(super) setting: String,
    pub(super) against_gdscript: Vec<Measured>,
    pub(super) large_charts: Vec<Measured>,
    pub(super) growth: Vec<Measured>,
    pub(super) sync_bytes: f64,
    /// Nanoseconds, by the benchmark's name.
    pub(super) core: BTreeMap<String, f64>,
}

impl Figures {
    pub(super) fn write(&self) -> Result<()> {
        let docs = files::root().join("docs");
        let mut page = files::read_text(&docs.join("performance.md"))?;
        let usual = || self.against_gdscript.iter().filter_map(|it| Some((it, it.at(TARGET_MACHINES)?)));

        let costs = usual().map(|(Measured { row, .. }, cell)| {
            let target = row.target(cell.machines);
            let missed = target.is_some_and(|target| cell.ratio > target);
            vec![
                row.name.into(),
                amount(cell.ours, row.unit),
                amount(cell.baseline, row.unit),
                format!("**{}**", multiple(cell.ratio)),
                optional(target) + if missed { " (missed)" } else { "" },
                optional(cell.floor.map(multiple)),
                optional(cell.allocations.map(count)),
            ]
        });
        let costs = table(&["Work", "Ours", "Hand-written", "Multiple", "Target", "Floor", "Allocations"], costs);
        page = fill(&page, "costs", &format!("Measured on {}.\n\n{costs}", self.setting))?;

        let crowds = self.against_gdscript.iter().map(|measured| {
            let ratios = [100, 1_000, 10_000, 100_000].map(|size| measured.at(size).map(|cell| multiple(cell.ratio)));
            [measured.row.name.into()].into_iter().chain(ratios.map(optional)).collect()
        });
        page = fill(&page, "crowds", &table(&["Machines", "100", "1,000", "10,000", "100,000"], crowds))?;

        let large = self.large_charts.iter().map(|Measured { row, cells }| {
            let cell = &cells[0];
            vec![row.name.into(), amount(cell.baseline, row.unit), amount(cell.ours, row.unit), multiple(cell.ratio)]
        });
        page = fill(&page, "large", &table(&["Work", "8 states", "8,000 states", "Multiple"], large))?;

        let growth = self.growth.iter().map(|Measured { row, cells }| {
            let [small, large] = [cells[0].baseline, cells[0].ours].map(|ns| format!("{} ms", multiple(ns / 1e6)));
            let name = row.name.trim_start_matches("growth, ").into();
            vec![name, grouped(row.baseline.states.into()), small, large, multiple(cells[0].ratio)]
        });
        page = fill(&page, "growth", &table(&["Work", "Size", "At that size", "At ten times", "Multiple"], growth))?;

        page = fill(&page, "sync", &format!("The platformer player's `sync_state` is {} bytes.", self.sync_bytes))?;

        let boxed = self.core.get("boxed state").context("the core has no baseline")?;
        let core = self.core.iter().map(|(name, ns)| vec![name.clone(), amount(*ns, Unit::Time), multiple(ns / boxed)]);
        page = fill(&page, "core", &table(&["Transition", "Time", "Multiple"], core))?;

        let bars: Vec<_> = usual().map(|(measured, cell)| (measured.row.name, cell.ratio)).collect();
        let title =
            format!("Cost as a multiple of hand-written GDScript, at {} machines", grouped(TARGET_MACHINES.into()));
        files::write(&docs.join("images/performance.svg"), chart::svg(&title, &bars))?;
        files::write(&docs.join("performance.md"), page)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filling_replaces_only_the_named_figures() {
        let page = "a\n<!-- figures: x -->\nold\n<!-- end -->\n<!-- figures: y -->\nkept\n<!-- end -->\n";
        assert_eq!(fill(page, "x", "new").unwrap(), page.replace("old", "new"));
        assert!(fill(page, "z", "new").is_err());
    }

    #[test]
    fn figures_keep_the_digits_that_matter() {
        assert_eq!([0.0234, 0.7, 12.34].map(multiple), ["0.023", "0.70", "12.3"]);
        assert_eq!([3.26, 1_002_003.4].map(|ns| amount(ns, Unit::Time)), ["3.3 ns", "1,002,003 ns"]);
    }
}
