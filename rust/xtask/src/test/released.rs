//! Compiles Rust that was written against the release, unchanged, against today's library crates, and plays its sample.

use std::path::Path;

use anyhow::Result;

use crate::earlier::{Earlier, RELEASED};
use crate::godot::Godot;
use crate::project::Project;
use crate::tally::Tally;
use crate::{engine, files, process};

/// The engine tests that need no Rust class that the release lacks.
const TESTS: [&str; 4] =
    ["rust/test_rust_states", "rust/test_rust_mishaps", "sample/test_rust_player", "sample/test_crowd"];

pub(super) fn compiles(tally: &mut Tally) -> Result<()> {
    let released = Earlier::unpack(RELEASED)?;
    released.depend_on_todays("core")?;
    released.depend_on_todays("nodes")?;
    // What is left of the released core is its example, tests and benchmarks.
    files::clear(&released.crate_folder("core/src"))?;
    released.edit_manifest(Some("core"), "[dependencies]", "[dependencies]\nstate-machine-core.workspace = true")?;

    let library = released.sample(false);
    if let Ok(library) = &library {
        behaves_the_same(library, tally)?;
    }
    tally.check("the released sample compiles", library.map(drop));
    let core = process::run(released.build("earlier-state-machine-core").arg("--all-targets"));
    tally.check("the released core's example, tests and benchmarks compile", core);
    Ok(())
}

fn behaves_the_same(library: &Path, tally: &mut Tally) -> Result<()> {
    let godot = Godot::find()?;
    // Scripts that name today's other classes do not load with this library.
    let (project, _) = Project::sample_even_if_broken(&godot, library)?;
    TESTS.iter().try_for_each(|filter| {
        engine::Run { project: &project, filter, template: None, limit: engine::LIMIT }.all(tally)
    })
}
