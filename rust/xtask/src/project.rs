//! Preparing, importing and exporting a Godot project.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot::{Godot, log};
use crate::platform::Platform;
use crate::{files, process};

/// The addon's folder, in the checkout and in any project.
pub(crate) const ADDON: &str = "addons/state_machine";
const EDITOR_LIMIT: Duration = Duration::from_secs(300);

pub(crate) struct Project<'a> {
    pub(crate) godot: &'a Godot,
    pub(crate) folder: PathBuf,
}

impl<'a> Project<'a> {
    /// The sample, with the addon copied in and `library` in place of the addon's.
    pub(crate) fn sample(godot: &'a Godot, library: &Path) -> Result<Self> {
        let project = Self { godot, folder: files::root().join("godot_project") };
        project.install_addon(library)?;
        Ok(project)
    }

    pub(crate) fn install_addon(&self, library: &Path) -> Result<()> {
        let addon = self.folder.join(ADDON);
        files::mirror(&files::root().join(ADDON), &addon, |path| !path.starts_with("bin/"))?;
        files::copy(library, &addon.join(Platform::host()?.library()))
    }

    /// A copy to change freely. It keeps what was imported.
    pub(crate) fn copy(&self, name: &str) -> Result<Self> {
        let folder = files::scratch(name);
        files::clear(&folder)?;
        files::mirror(&self.folder, &folder, |path| !path.starts_with(".godot/editor/"))?;
        Ok(Self { godot: self.godot, folder })
    }

    /// Adds to `project.godot`, where a later value replaces an earlier one.
    pub(crate) fn add_settings(&self, settings: &str) -> Result<()> {
        let path = self.folder.join("project.godot");
        files::write(&path, format!("{}\n{settings}\n", files::read_text(&path)?))
    }

    pub(crate) fn headless(&self) -> Command {
        let mut command = self.godot.headless();
        command.arg("--path").arg(&self.folder);
        command
    }

    /// Imports the project, and returns what Godot printed.
    pub(crate) fn import(&self) -> Result<String> {
        // An extension that Godot only discovers during the import can crash it on exit.
        let list = self.folder.join(".godot/extension_list.cfg");
        files::write(&list, format!("res://{ADDON}/state_machine.gdextension\n"))?;
        let import = || process::capture(self.headless().arg("--import"), EDITOR_LIMIT);
        // The theme and plugins load before the import, and complain of pictures that it has yet to reach.
        let output = import()?;
        if log::ensure_clean(&output).is_ok() { Ok(output) } else { import() }
    }

    /// Exports the project with the release template into `folder`, and returns the program.
    pub(crate) fn export(&self, folder: &Path) -> Result<PathBuf> {
        let host = Platform::host()?;
        let (platform, file, program) = match host.system {
            "windows" => ("Windows Desktop", "game.exe", "game.exe"),
            "macos" => ("macOS", "game.app", "game.app/Contents/MacOS/game"),
            _ => ("Linux", "game.bin", "game.bin"),
        };
        let template = serde_json::to_string(&self.godot.release_template()?)?;
        let preset = format!(
            "[preset.0]\nname=\"Game\"\nplatform=\"{platform}\"\nexport_filter=\"all_resources\"\n\
             runnable=false\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
             [preset.0.options]\ncustom_template/release={template}\nbinary_format/architecture=\"{}\"\n",
            host.processor
        );
        files::write(&self.folder.join("export_presets.cfg"), preset)?;
        files::clear(folder)?;
        let mut export = self.headless();
        let output = process::capture(export.args(["--export-release", "Game"]).arg(folder.join(file)), EDITOR_LIMIT)?;
        log::ensure_clean(&output)?;
        let program = folder.join(program);
        ensure!(program.exists(), "the export made no {}:\n{output}", program.display());
        Ok(program)
    }

    /// Exports a copy that starts in `scene`, since a release template takes no scene on its command line.
    pub(crate) fn export_scene(&self, name: &str, scene: &str) -> Result<PathBuf> {
        let copy = self.copy(&format!("{name}-project"))?;
        copy.add_settings(&format!("[application]\nrun/main_scene=\"{scene}\"\nrun/flush_stdout_on_print=true"))?;
        copy.export(&files::scratch(name))
    }
}
