//! Counting and printing results.

use std::time::Instant;

use anyhow::{Result, ensure};

/// The results so far.
pub(crate) struct Tally {
    pub(crate) passed: Vec<String>,
    pub(crate) failed: Vec<(String, String)>,
    pub(crate) skipped: Vec<String>,
    last: Instant,
    silent: bool,
}

impl Tally {
    pub(crate) fn new() -> Self {
        Self { passed: Vec::new(), failed: Vec::new(), skipped: Vec::new(), last: Instant::now(), silent: false }
    }

    /// For results that are meant to be failures.
    pub(crate) fn silent() -> Self {
        Self { silent: true, ..Self::new() }
    }

    /// Keeps what came before out of the next result's time.
    pub(crate) fn start_clock(&mut self) {
        self.last = Instant::now();
    }

    pub(crate) fn print(&self, line: &str) {
        if !self.silent {
            println!("{line}");
        }
    }

    pub(crate) fn record(&mut self, name: &str, faults: Vec<String>) {
        let seconds = std::mem::replace(&mut self.last, Instant::now()).elapsed().as_secs_f32();
        let time = if seconds < 1.0 { String::new() } else { format!(" ({seconds:.0} s)") };
        if faults.is_empty() {
            self.print(&format!("ok   {name}{time}"));
            self.passed.push(name.to_owned());
        } else {
            let faults = faults.join("\n");
            self.print(&format!("FAIL {name}{time}"));
            faults.lines().take(60).for_each(|line| self.print(&format!("     {line}")));
            self.failed.push((name.to_owned(), faults));
        }
    }

    pub(crate) fn skip(&mut self, name: &str, reason: &str) {
        self.print(&format!("skip {name}: {reason}"));
        self.skipped.push(name.to_owned());
    }

    pub(crate) fn count(&self) -> usize {
        self.passed.len() + self.failed.len() + self.skipped.len()
    }

    pub(crate) fn check(&mut self, name: &str, result: Result<()>) {
        self.record(name, result.err().map(|error| format!("{error:#}")).into_iter().collect());
    }

    pub(crate) fn close(self) -> Result<()> {
        println!();
        self.skipped.iter().for_each(|name| println!("skip {name}"));
        self.failed.iter().for_each(|(name, _)| println!("FAIL {name}"));
        println!("{} passed, {} failed, {} skipped", self.passed.len(), self.failed.len(), self.skipped.len());
        ensure!(self.failed.is_empty(), "not everything passed");
        Ok(())
    }
}
