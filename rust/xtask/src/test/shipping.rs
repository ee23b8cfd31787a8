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
/// What `fixtures/rust_game` prints.
const LAMP_PLAYED: &str = "played: Dark, Lit, Dark after 1 flash";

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
    plays(&mut godot::headless(&project.export(&outside.path().join("export"), Platform::host()?)?), PLAYED)?;
    api_is_kept(&project)?;
    plugin_works(&project)
}

/// Follows docs/building.md.
pub(super) fn rust_game(godot: &Godot, is_without_threads: bool) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let project = game(godot, outside.path())?;
    files::overlay(&files::fixture("rust_game"), outside.path())?;
    files::overlay(&files::root().join(ADDON), &project.folder.join(ADDON))?;

    let manifest = outside.path().join("rust/Cargo.toml");
    let checkout = files::root().to_string_lossy().replace('\\', "/");
    let address = format!("file:///{}", checkout.trim_start_matches('/'));
    let mut text = files::read_text(&manifest)?;
    if is_without_threads {
        text = text.replace("URL\"", "URL\", default-features = false");
        text = text.replace("[\"api-4-4\"", "[\"api-4-4\", \"lazy-function-tables\"");
    }
    files::write(&manifest, text.replace("REPOSITORY_URL", &address))?;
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
    plays(project.headless().arg("res://lamp.tscn"), LAMP_PLAYED)?;
    plugin_works(&project)?;

    if is_without_threads { Ok(()) } else { beside_the_addon(&project, &ours) }
}

/// The game keeps a `.gdextension` of its own, and forgets to delete the addon's.
fn beside_the_addon(project: &Project, addons_extension: &str) -> Result<()> {
    let (own, addons) = ("game.gdextension", format!("{ADDON}/state_machine.gdextension"));
    files::copy(&project.folder.join(&addons), &project.folder.join(own))?;
    files::write(&project.folder.join(&addons), addons_extension)?;
    project.add_library(&cargo::Build::default().addon()?, Platform::host()?)?;
    for [first, second] in [[own, &addons], [&addons, own]] {
        files::write(&project.folder.join(".godot/extension_list.cfg"), format!("res://{first}\nres://{second}\n"))?;
        let output = play(project.headless().arg("res://lamp.tscn"), LAMP_PLAYED)?;
        let errors: Vec<_> = output.lines().filter(|line| line.contains("ERROR") || line.contains("WARNING")).collect();
        ensure!(matches!(errors[..], [only] if only.contains(&addons)), "with {first} first:\n{output}");
    }
    Ok(())
}

pub(super) fn package() -> Result<()> {
    process::run(&mut cargo::command(&[
        "package",
        "--allow-dirty",
        "-p",
        "state-machine-core",
        "-p",
        "godot-state-machine-macros",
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
    log::ensure_clean(&play(game, expected)?)
}

/// All that a game prints, which must hold this line.
fn play(game: &mut Command, expected: &str) -> Result<String> {
    let output = process::capture(game.args(["--fixed-fps", "60", "--quit-after", "600"]), Duration::from_secs(60))?;
    ensure!(output.lines().any(|line| line == expected), "expected \"{expected}\", but the game printed:\n{output}");
    Ok(output)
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
    tests(&engine::Run { project, filter: "", template: None, limit: engine::LIMIT }, &mut tally)?;
    let failures: Vec<_> = tally.failed.iter().map(|(name, faults)| format!("{name}: {faults}")).collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    ensure!(!tally.passed.is_empty(), "no test ran");
    Ok(())
}
