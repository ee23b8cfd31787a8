//! `cargo xtask play` and `cargo xtask edit`.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::cargo::Build;
use crate::godot::{Godot, log};
use crate::project::Project;
use crate::{csharp, process};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Use the unoptimised library, which is quicker to build again
    #[arg(long)]
    debug: bool,
    /// Use a copy of the sample with the C# player, in the .NET editor that GODOT names
    #[arg(long)]
    csharp: bool,
    /// Passed on to Godot, such as a scene
    #[arg(last = true)]
    godot_arguments: Vec<String>,
}

impl Options {
    fn library(&self) -> Result<PathBuf> {
        Build { release: !self.debug, ..Build::default() }.sample()
    }

    fn run_in(&self, project: &Project, mut godot: Command) -> Result<()> {
        process::run(godot.arg("--path").arg(&project.folder).args(&self.godot_arguments))
    }
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

pub(crate) fn play(options: &Options) -> Result<()> {
    let godot = Godot::find()?;
    ensure!(has_display() || !options.csharp, "the C# player has no recording, so it needs a display");
    let library = options.library()?;
    let project = if options.csharp { csharp::sample(&godot, &library) } else { Project::sample(&godot, &library) }?;
    if has_display() {
        return options.run_in(&project, godot.command());
    }
    eprintln!("There is no display, so this plays the recording.");
    let mut replay = project.headless();
    replay.args(["--fixed-fps", "60"]).args(&options.godot_arguments).args(["--", "--replay"]);
    let output = process::capture(&mut replay, Duration::from_secs(120))?;
    print!("{output}");
    log::ensure_clean(&output)
}

pub(crate) fn edit(options: &Options) -> Result<()> {
    ensure!(has_display(), "the editor needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set");
    let godot = Godot::find()?;
    let mut editor = godot.command();
    editor.arg("--editor");
    if options.csharp {
        return options.run_in(&csharp::sample(&godot, &options.library()?)?, editor);
    }
    // The editor shows any errors itself.
    let (project, _) = Project::sample_even_if_broken(&godot, &options.library()?)?;
    project.keeping_settings(|| options.run_in(&project, editor))
}
