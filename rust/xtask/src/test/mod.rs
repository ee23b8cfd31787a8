//! `cargo xtask test`.

mod compile_errors;
mod harness;
mod platforms;
mod released;
mod shipping;

use anyhow::Result;

use crate::cargo::{self, Build, Target};
use crate::godot::Godot;
use crate::platform::Platform;
use crate::project::Project;
use crate::tally::Tally;
use crate::{csharp, engine, process};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the engine tests, or those whose `path::name` holds FILTER
    #[arg(long, value_name = "FILTER", num_args = 0..=1, default_missing_value = "", group = "part")]
    engine: Option<String>,
    /// Run the engine tests in an export on the release template, without the editor's tests
    #[arg(long, group = "build")]
    template: bool,
    /// Only run the engine tests and the platformer in Chromium, exported for the web
    #[arg(long, group = "build")]
    web: bool,
    /// Use the web's library and template with threads
    #[arg(long, requires = "web")]
    threads: bool,
    /// Only run the engine tests and the platformer under Wine, exported for Windows
    #[arg(long, group = "build")]
    wine: bool,
    /// Only compile the C# layer and its sample, and run their tests in the .NET editor that GODOT names
    #[arg(long, group = "build")]
    csharp: bool,
    /// Build the engine tests' library for the editor with double precision that GODOT names
    #[arg(long, requires = "engine", conflicts_with_all = ["web", "wine", "csharp"])]
    double_precision: bool,
    /// Give the engine tests the optimised library
    #[arg(long)]
    release: bool,
    /// Only make the zips, and try each in a new project: run, exported, and with the plugin on
    #[arg(long, group = "part", conflicts_with_all = ["build", "release"])]
    dist: bool,
    /// Only try a Rust game outside the checkout that depends on the last commit
    #[arg(long, group = "part", conflicts_with_all = ["build", "release"])]
    rust_game: bool,
    /// Build that game without the `threads` feature and with `lazy-function-tables`, which builds gdext once more
    #[arg(long, requires = "rust_game")]
    without_threads: bool,
    /// Only check what the compiler says of mistakes in Rust states
    #[arg(long, group = "part", conflicts_with_all = ["build", "release"])]
    compile_errors: bool,
    /// Only compile the released sample, and the released core's example and tests, against today's crates, and play that sample
    #[arg(long, group = "part", conflicts_with_all = ["build", "release"])]
    released: bool,
    /// Only package the library crates, which builds gdext once more
    #[arg(long, group = "part", conflicts_with_all = ["build", "release"])]
    package: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let mut tally = Tally::new();
    if options.dist {
        shipping::zips(&Godot::find()?, &mut tally)?;
    } else if options.rust_game {
        let game = shipping::rust_game(&Godot::find()?, options.without_threads);
        tally.check("a Rust game that depends on the last commit", game);
    } else if options.compile_errors {
        compile_errors::are_readable(&mut tally)?;
    } else if options.released {
        released::compiles(&mut tally)?;
    } else if options.package {
        tally.check("cargo package", shipping::package());
    } else {
        in_the_engine(options, &mut tally)?;
    }
    tally.close()
}

fn in_the_engine(options: &Options, tally: &mut Tally) -> Result<()> {
    let godot = Godot::find()?;
    let double_precision = options.double_precision.then_some(&godot);
    let build = Build { release: options.release, features: &[cargo::TESTING], double_precision, ..Build::default() };
    let filter = options.engine.as_deref().unwrap_or_default();
    if options.web || options.wine {
        let target = if options.web { Target::Web { threads: options.threads } } else { platforms::WINDOWS };
        return platforms::test(&godot, Build { target, ..build }, filter, tally);
    }
    let library = build.sample()?;
    if options.csharp {
        return csharp::test(&godot, &library, filter, tally);
    }
    if options.engine.is_none() {
        tally.check("the Rust tests", rust_tests());
        compile_errors::are_readable(tally)?;
        tally.check("the engine tests can fail", harness::can_fail(&godot));
    }
    let (project, imported) = Project::sample_even_if_broken(&godot, &library)?;
    if imported.is_err() {
        tally.check("the sample imports", imported);
    }
    let template = options.template.then_some(Platform::host()?);
    engine::Run { project: &project, filter, template, limit: engine::LIMIT }.all(tally)
}

fn rust_tests() -> Result<()> {
    process::run(&mut cargo::command(&["test", "--workspace", "--no-fail-fast"]))
}
