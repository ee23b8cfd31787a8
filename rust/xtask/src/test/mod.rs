//! `cargo xtask test`.

mod compile_errors;
mod harness;
mod released;
mod shipping;

use anyhow::Result;

use crate::cargo::{self, Build};
use crate::godot::Godot;
use crate::project::Project;
use crate::tally::Tally;
use crate::{engine, process};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the engine tests, or those whose `path::name` holds FILTER
    #[arg(long, value_name = "FILTER", num_args = 0..=1, default_missing_value = "", group = "part")]
    engine: Option<String>,
    /// Run the engine tests in an export on the release template, without the editor's tests
    #[arg(long)]
    template: bool,
    /// Give the engine tests the optimised library
    #[arg(long)]
    release: bool,
    /// Only make the zips, and try each in a new project: run, exported, and with the plugin on
    #[arg(long, group = "part", conflicts_with_all = ["template", "release"])]
    dist: bool,
    /// Only try a Rust game outside the checkout that depends on the last commit
    #[arg(long, group = "part", conflicts_with_all = ["template", "release"])]
    rust_game: bool,
    /// Build that game without the `threads` feature and with `lazy-function-tables`, which builds gdext once more
    #[arg(long, requires = "rust_game")]
    without_threads: bool,
    /// Only check what the compiler says of mistakes in Rust states
    #[arg(long, group = "part", conflicts_with_all = ["template", "release"])]
    compile_errors: bool,
    /// Only compile the released sample, and the released core's example and tests, against today's crates, and play that sample
    #[arg(long, group = "part", conflicts_with_all = ["template", "release"])]
    released: bool,
    /// Only package the library crates, which builds gdext once more
    #[arg(long, group = "part", conflicts_with_all = ["template", "release"])]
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
        let godot = Godot::find()?;
        let library = Build { release: options.release, features: &[cargo::TESTING], target: None }.sample()?;
        if options.engine.is_none() {
            tally.check("the Rust tests", rust_tests());
            compile_errors::are_readable(&mut tally)?;
            tally.check("the engine tests can fail", harness::can_fail(&godot));
        }
        let (project, imported) = Project::sample_even_if_broken(&godot, &library)?;
        if imported.is_err() {
            tally.check("the sample imports", imported);
        }
        let filter = options.engine.as_deref().unwrap_or_default();
        engine::Run { project: &project, filter, template: options.template, limit: engine::LIMIT }.all(&mut tally)?;
    }
    tally.close()
}

fn rust_tests() -> Result<()> {
    process::run(&mut cargo::command(&["test", "--workspace", "--no-fail-fast"]))
}
