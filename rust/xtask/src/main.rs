//! Plays, tests, measures and packs the project.

mod bench;
mod cargo;
mod csharp;
mod dist;
#[cfg(test)]
mod docs;
mod earlier;
mod engine;
mod exported;
mod files;
mod godot;
mod lint;
mod platform;
mod play;
mod process;
mod project;
mod tally;
mod test;

use std::process::ExitCode;

use clap::Parser;

/// Plays, tests, measures and packs the project. Godot comes from GODOT or the PATH, or is fetched.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Play the platformer; with no display, play its recording and print the states
    Play(play::Options),
    /// Open the sample project in the editor
    Edit(play::Options),
    /// Run the Rust tests and the engine tests
    Test(test::Options),
    /// Check the formatting, lints and types of the Rust and the GDScript
    Lint,
    /// Write the addon's zips to target/dist
    Dist(dist::Options),
    /// Write the addon's C# layer again, after a change to the classes
    Csharp,
    /// Measure the machines against hand-written GDScript, on the release template
    Bench(bench::Options),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Play(options) => play::play(&options),
        Task::Edit(options) => play::edit(&options),
        Task::Test(options) => test::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Csharp => csharp::write_layer(),
        Task::Lint => lint::run(),
        Task::Dist(options) => dist::run(&options),
    };
    if let Err(error) = result {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
