//! `cargo xtask test`.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::cargo::{self, Build};
use crate::godot::{Godot, log};
use crate::project::Project;
use crate::{engine, process};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the engine tests, or those whose `path::name` holds FILTER
    #[arg(long, value_name = "FILTER", num_args = 0..=1, default_missing_value = "")]
    engine: Option<String>,
    /// Run the engine tests in an export on the release template, without the editor's tests
    #[arg(long)]
    template: bool,
    /// Test the optimised library
    #[arg(long)]
    release: bool,
}

/// The results so far.
pub(crate) struct Tally {
    pub(crate) passed: Vec<String>,
    pub(crate) failed: Vec<(String, String)>,
    last: Instant,
}

impl Tally {
    pub(crate) fn new() -> Self {
        Self { passed: Vec::new(), failed: Vec::new(), last: Instant::now() }
    }

    pub(crate) fn record(&mut self, name: &str, faults: Vec<String>) {
        let seconds = std::mem::replace(&mut self.last, Instant::now()).elapsed().as_secs_f32();
        let time = if seconds < 1.0 { String::new() } else { format!(" ({seconds:.0} s)") };
        if faults.is_empty() {
            println!("ok   {name}{time}");
            self.passed.push(name.to_owned());
        } else {
            let faults = faults.join("\n");
            println!("FAIL {name}{time}");
            faults.lines().take(60).for_each(|line| println!("     {line}"));
            self.failed.push((name.to_owned(), faults));
        }
    }

    pub(crate) fn check(&mut self, name: &str, result: Result<()>) {
        self.record(name, result.err().map(|error| format!("{error:#}")).into_iter().collect());
    }

    pub(crate) fn close(self) -> Result<()> {
        println!();
        self.failed.iter().for_each(|(name, _)| println!("FAIL {name}"));
        println!("{} passed, {} failed", self.passed.len(), self.failed.len());
        ensure!(self.failed.is_empty(), "tests failed");
        Ok(())
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let godot = Godot::find()?;
    let library = Build { release: options.release, features: &[cargo::TESTING], target: None }.sample()?;
    let mut tally = Tally::new();
    if options.engine.is_none() {
        tally.check("the Rust tests", rust_tests());
    }
    let project = Project::sample(&godot, &library)?;
    if let Err(error) = log::ensure_clean(&project.import()?) {
        tally.check("importing the sample", Err(error));
    }
    let filter = options.engine.as_deref().unwrap_or_default();
    let before = tally.passed.len() + tally.failed.len();
    engine::Run { project: &project, filter, template: options.template, limit: Duration::from_secs(60) }
        .all(&mut tally)?;
    ensure!(tally.passed.len() + tally.failed.len() > before, "no engine test's path::name holds \"{filter}\"");
    tally.close()
}

fn rust_tests() -> Result<()> {
    let test = || cargo::command(&["test", "--workspace", "--no-fail-fast"]);
    let turn = cargo::take_turn()?;
    process::run(test().arg("--no-run"))?;
    drop(turn);
    process::run(&mut test())
}
