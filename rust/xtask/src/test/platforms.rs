//! The sample and its engine tests, exported for another platform and run here.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::cargo::{self, Build, Target};
use crate::exported::Exported;
use crate::godot::{Godot, log};
use crate::platform::Platform;
use crate::project::Project;
use crate::tally::Tally;
use crate::{engine, files, process};

/// The Windows target that other systems can link, with MinGW.
pub(super) const WINDOWS: Target = Target::Triple("x86_64-pc-windows-gnu");
const REPLAY: [&str; 4] = ["--fixed-fps", "60", "--", "--replay"];
/// Drawing with no graphics card is slow.
const REPLAY_LIMIT: Duration = Duration::from_secs(600);

pub(super) fn test(godot: &Godot, build: Build, filter: &str, tally: &mut Tally) -> Result<()> {
    let platform = build.target.platform()?;
    // Before the long builds.
    godot.release_template(platform)?;
    let editors_library = Build { features: &[cargo::TESTING], ..Build::default() }.sample()?;
    let project = Project::sample(godot, &editors_library)?.copy(platform.system)?;
    project.add_library(&build.sample()?, platform)?;
    if filter.is_empty() {
        tally.start_clock();
        tally.check("the platformer plays as it does on this computer", plays_the_same(&project, platform));
    }
    engine::Run { project: &project, filter, template: Some(platform), limit: engine::LIMIT }.all(tally)
}

fn plays_the_same(project: &Project, platform: Platform) -> Result<()> {
    let exported = Exported { program: project.export(&files::scratch("platformer"), platform)?, platform };
    let there = exported.start(&REPLAY, None)?.capture(REPLAY_LIMIT)?;
    log::ensure_clean(&there)?;
    let here = process::capture(project.headless().args(REPLAY), REPLAY_LIMIT)?;
    let steps = |output: &str| output.lines().filter(|line| line.starts_with("tick ")).collect::<Vec<_>>().join("\n");
    ensure!(
        there.contains("Reached the goal") && steps(&there) == steps(&here),
        "it printed\n{there}\nand not\n{here}"
    );
    Ok(())
}
