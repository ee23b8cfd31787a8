//! Tries what users get, the way they get it, in folders outside the checkout.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::dist::{self, Names, prefix};
use crate::godot::{self, Godot, log};
use crate::platform::Platform;
use crate::project::{ADDON, Project};
use crate::tally::Tally;
use crate::{cargo, engine, files, process};

/// What `fixtures/game` prints.
const PLAYED: &str = "played: Idle, Run, Tired, Idle, door Closed, door Open";

pub(super) fn zips(godot: &Godot, tally: &mut Tally) -> Result<()> {
    dist::run(&dist::Options::default())?;
    tally.start_clock();
    tally.check("the zip, in a new project", zip(godot, Names::Plain));
    tally.check("the prefixed zip, beside a project's own State and StateMachine", zip(godot, Names::Prefixed));
    Ok(())
}

fn zip(godot: &Godot, names: Names) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let project = game(godot, outside.path())?;
    if names == Names::Prefixed {
        for path in files::list(&project.folder)?.iter().map(|path| project.folder.join(path)) {
            files::write(&path, prefix::text(&files::read_text(&path)?))?;
        }
        project.add_fixture("own_names")?;
    }
    files::open_zip(&names.zip())?.extract(&project.folder)?;
    let notices = files::read_text(&project.folder.join(ADDON).join("THIRD_PARTY.txt"))?;
    ensure!(notices.lines().any(|line| line.starts_with("godot-core v") && line.contains("MPL-2.0")), "{notices}");
    project.import()?;
    plays(&mut project.headless(), PLAYED)?;
    if names == Names::Prefixed {
        plays(project.headless().arg("res://own_names.tscn"), "played: our own names")?;
    }
    plays(&mut godot::headless(&project.export(&outside.path().join("export"))?), PLAYED)?;
    api_is_kept(&project)?;
    plugin_works(&project)
}

/// Follows docs/building.md.
pub(super) fn rust_game(godot: &Godot) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let project = game(godot, outside.path())?;
    files::overlay(&files::fixture("rust_game"), outside.path())?;
    files::overlay(&files::root().join(ADDON), &project.folder.join(ADDON))?;

    let manifest = outside.path().join("rust/Cargo.toml");
    let checkout = files::root().to_string_lossy().replace('\\', "/");
    let address = format!("file:///{}", checkout.trim_start_matches('/'));
    files::write(&manifest, files::read_text(&manifest)?.replace("REPOSITORY_URL", &address))?;
    // With the checkout's versions, profile and target folder, gdext is not built again.
    files::copy(&files::root().join("Cargo.lock"), &manifest.with_extension("lock"))?;
    let mut build = cargo::command(&["build", "--config", "profile.dev.package.\"*\".debug=false"]);
    build.arg("--manifest-path").arg(manifest).arg("--target-dir").arg(files::root().join("target"));
    let host = Platform::host()?;
    let library = cargo::build_library(&mut build, "my_game", host)?;
    files::copy(&library, &outside.path().join("rust/target/debug").join(library.file_name().unwrap_or_default()))?;

    let extension = project.folder.join(ADDON).join("state_machine.gdextension");
    let ours = files::read_text(&extension)?;
    let kept: Vec<_> = ours.lines().filter(|line| !line.contains("\"bin/")).collect();
    let libraries = files::read_text(&outside.path().join("libraries.cfg"))?;
    files::write(&extension, kept.join("\n").replace("[libraries]", &libraries))?;

    project.import()?;
    plays(&mut project.headless(), PLAYED)?;
    plays(project.headless().arg("res://lamp.tscn"), "played: Dark, Lit, Dark after 1 flash")?;
    plugin_works(&project)
}

pub(super) fn package() -> Result<()> {
    process::run(&mut cargo::command(&[
        "package",
        "--allow-dirty",
        "-p",
        "state-machine-core",
        "-p",
        "godot-state-machine",
    ]))
}

/// A small scripted game with no addon yet, at a path that needs quoting.
fn game<'a>(godot: &'a Godot, outside: &Path) -> Result<Project<'a>> {
    let project = Project { godot, folder: outside.join("my game") };
    project.add_fixture("game")?;
    Ok(project)
}

fn plays(game: &mut Command, expected: &str) -> Result<()> {
    let output = process::capture(game.args(["--fixed-fps", "60", "--quit-after", "600"]), Duration::from_secs(60))?;
    log::ensure_clean(&output)?;
    ensure!(output.lines().any(|line| line == expected), "expected \"{expected}\", but the game printed:\n{output}");
    Ok(())
}

fn api_is_kept(project: &Project) -> Result<()> {
    const API: &str = "tests/released/api";
    files::overlay(&files::root().join("godot_project").join(API), &project.folder.join(API))?;
    passes(project, |run, tally| run.all(tally))
}

fn plugin_works(project: &Project) -> Result<()> {
    project.add_fixture("plugin_test")?;
    passes(project, |run, tally| run.in_editor(&["editor/test_plugin.gd".into()], tally))
}

fn passes(project: &Project, tests: impl FnOnce(&engine::Run, &mut Tally) -> Result<()>) -> Result<()> {
    engine::add_runner(project)?;
    let mut tally = Tally::silent();
    tests(&engine::Run { project, filter: "", template: false, limit: engine::LIMIT }, &mut tally)?;
    let failures: Vec<_> = tally.failed.iter().map(|(name, faults)| format!("{name}: {faults}")).collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    ensure!(!tally.passed.is_empty(), "no test ran");
    Ok(())
}
