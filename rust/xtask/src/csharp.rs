//! The addon's C# layer, and the sample's C# player.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::cargo::{self, Build};
use crate::godot::{Godot, log};
use crate::project::{ADDON, Project};
use crate::tally::Tally;
use crate::{engine, files, process};

/// `cargo xtask csharp`.
pub(crate) fn write_layer() -> Result<()> {
    let godot = Godot::find()?;
    let project = Project::sample(&godot, &Build { features: &[cargo::TESTING], ..Build::default() }.sample()?)?;
    let folder = files::root().join(ADDON).join("csharp/generated");
    files::clear(&folder)?;
    let mut write = project.headless();
    write.args(["--script", "res://tools/csharp/write_layer.gd", "--"]).arg(&folder);
    log::ensure_clean(&process::capture(&mut write, Duration::from_secs(120))?)?;
    println!("Wrote {}", folder.display());
    Ok(())
}

/// A copy of the sample as a .NET project, compiled, that starts with the C# player.
pub(crate) fn sample<'a>(godot: &'a Godot, library: &Path) -> Result<Project<'a>> {
    let version = godot.dotnet_version().context("C# needs the .NET build of Godot; set GODOT to its path")?;
    let project = Project::sample(godot, library)?.copy("csharp")?;
    std::fs::remove_file(project.folder.join("csharp/.gdignore"))?;
    project.add_fixture("csharp")?;
    project.add_settings("[application]\nrun/main_scene=\"res://csharp/level.tscn\"")?;
    project.add_settings("[dotnet]\nproject/assembly_name=\"Sample\"")?;
    let manifest = project.folder.join("Sample.csproj");
    files::write(&manifest, files::read_text(&manifest)?.replace("GODOT_VERSION", &version))?;
    let mut build = Command::new("dotnet");
    build.args(["build", "--nologo", "--disable-build-servers"]).arg(manifest);
    process::capture(&mut build, Duration::from_secs(600))
        .context("cannot compile the C#, which needs the .NET 8 SDK")?;
    project.import()?;
    Ok(project)
}

pub(crate) fn test(godot: &Godot, library: &Path, filter: &str, tally: &mut Tally) -> Result<()> {
    let filter = if filter.is_empty() { "dotnet/" } else { filter };
    engine::Run { project: &sample(godot, library)?, filter, template: None, limit: engine::LIMIT }.all(tally)
}
