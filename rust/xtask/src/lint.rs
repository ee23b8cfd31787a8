//! `cargo xtask lint`.

use std::process::Command;
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Context, Result, ensure};

use crate::cargo::{self, Build};
use crate::godot::{Godot, log};
use crate::project::{ADDON, Project};
use crate::tally::Tally;
use crate::{engine, files, process};

pub(crate) fn run() -> Result<()> {
    let mut tally = Tally::new();
    // It may have to be fetched, which can go on beside the checks that need no engine.
    let godot = thread::spawn(Godot::find);
    tally.check("rustfmt", process::run(&mut cargo::command(&["fmt", "--all", "--check"])));
    tally.check("clippy", clippy());
    tally.check("the fuzz targets", fuzz_targets());
    tally.check("gdformat", gdtoolkit("gdformat", &["--check"]));
    tally.check("gdlint", gdtoolkit("gdlint", &[]));
    let godot = godot.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
    let library = Build { features: &[cargo::TESTING], ..Build::default() }.sample()?;
    tally.check("GDScript is typed, and has no warnings", check_types(&Project::sample(&godot, &library)?));
    tally.check("the type check can fail", type_check_can_fail(&godot));
    tally.close()
}

fn clippy() -> Result<()> {
    let mut clippy = cargo::command(&["clippy", "--workspace", "--all-targets", "--features", cargo::TESTING]);
    process::run(clippy.args(["--", "--deny", "warnings"]))
}

/// They are a workspace of their own. Without libFuzzer itself, they need no C++ compiler.
fn fuzz_targets() -> Result<()> {
    let manifest = ["--manifest-path", "rust/core/fuzz/Cargo.toml"];
    process::run(cargo::command(&["fmt", "--check"]).args(manifest))?;
    let mut clippy = cargo::command(&["clippy", "--no-default-features", "--target-dir", "target"]);
    process::run(clippy.args(manifest).args(["--", "--deny", "warnings"]))
}

fn gdtoolkit(program: &str, arguments: &[&str]) -> Result<()> {
    let mut command = Command::new(program);
    command.current_dir(files::root()).args(arguments);
    for folder in [ADDON, "godot_project", "rust/xtask/fixtures"] {
        let scripts = files::list(&files::root().join(folder))?.into_iter().filter(|path| path.ends_with(".gd"));
        // The sample's addons folder is a copy.
        command.args(scripts.filter(|path| !path.starts_with("addons/")).map(|path| format!("{folder}/{path}")));
    }
    let status = command.status().with_context(|| format!("cannot run {program}; `pip install gdtoolkit` has it"))?;
    ensure!(status.success(), "see above");
    Ok(())
}

fn check_types(project: &Project) -> Result<()> {
    let mut godot = project.headless();
    godot.args(["--script", "res://tests/support/check_types.gd"]);
    log::ensure_clean(&process::capture(&mut godot, Duration::from_secs(120))?)
}

/// It rests on settings that Godot has renamed before.
fn type_check_can_fail(godot: &Godot) -> Result<()> {
    let project = Project { godot, folder: files::scratch("untyped") };
    files::write(&project.folder.join("project.godot"), "config_version=5\n")?;
    files::write(&project.folder.join("addons/any/untyped.gd"), "var speed = 1\n")?;
    engine::add_runner(&project)?;
    let error = check_types(&project).err().context("an untyped variable in an addon passed")?;
    ensure!(error.to_string().contains("\"speed\" has no static type"), error);
    Ok(())
}
