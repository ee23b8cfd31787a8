//! Plays, tests, measures and packs the project.

mod cargo;
mod engine;
mod files;
mod godot;
mod platform;
mod process;
mod project;
mod test;

use std::process::ExitCode;

use clap::Parser;

/// Plays, tests, measures and packs the project. Godot comes from GODOT or the PATH, or is fetched.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the Rust tests and the engine tests
    Test(test::Options),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Test(options) => test::run(&options),
    };
    if let Err(error) = result {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
