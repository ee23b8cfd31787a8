//! Preparing, importing and exporting a Godot project.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::cargo::Target;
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
    /// The sample, imported, with the addon copied in and `library` in place of the addon's.
    pub(crate) fn sample(godot: &'a Godot, library: &Path) -> Result<Self> {
        let (project, imported) = Self::sample_even_if_broken(godot, library)?;
        imported.map(|()| project)
    }

    /// As `sample`, with the import's result apart: a broken script is no reason not to test or edit the rest.
    pub(crate) fn sample_even_if_broken(godot: &'a Godot, library: &Path) -> Result<(Self, Result<()>)> {
        let project = Self { godot, folder: files::root().join("godot_project") };
        let (source, installed) = (files::root().join(ADDON), project.folder.join(ADDON));
        files::mirror(&source, &installed, |path| !path.starts_with("bin/"))?;
        project.add_library(library, Platform::host()?)?;
        let imported = project.import();
        // Godot only ever sees the copy, and what it writes beside a new file belongs with the original.
        for path in files::list(&installed)? {
            if (path.ends_with(".uid") || path.ends_with(".import")) && !source.join(&path).exists() {
                files::copy(&installed.join(&path), &source.join(&path))?;
            }
        }
        Ok((project, imported))
    }

    /// Adds the files of a folder under `rust/xtask/fixtures`.
    pub(crate) fn add_fixture(&self, name: &str) -> Result<()> {
        files::overlay(&files::fixture(name), &self.folder)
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

    /// The editor saves `project.godot` in its own version's form as it opens. This undoes that after `edit`, unless
    /// a setting was changed too.
    pub(crate) fn keeping_settings(&self, edit: impl FnOnce() -> Result<()>) -> Result<()> {
        let (path, resaved) = (self.folder.join("project.godot"), self.folder.join(".godot/resaved.godot"));
        let original = files::read(&path)?;
        let mut resave = self.headless();
        resave.arg("--script").arg(files::fixture("resave_settings.gd")).arg("--").arg(&resaved);
        process::capture(&mut resave, EDITOR_LIMIT)?;
        let edited = edit();
        if files::read(&path)? == files::read(&resaved)? {
            files::write(&path, original)?;
        }
        edited
    }

    pub(crate) fn headless(&self) -> Command {
        let mut command = self.godot.headless();
        command.arg("--path").arg(&self.folder);
        command
    }

    /// Imports the project, and fails on any error or warning.
    pub(crate) fn import(&self) -> Result<()> {
        // An extension that Godot only discovers during the import can crash it on exit.
        let extension = format!("{ADDON}/state_machine.gdextension");
        if self.folder.join(&extension).exists() {
            files::write(&self.folder.join(".godot/extension_list.cfg"), format!("res://{extension}\n"))?;
        }
        let import = || process::capture(self.headless().arg("--import"), EDITOR_LIMIT);
        // The theme and plugins load before the import, and complain of pictures that it has yet to reach.
        log::ensure_clean(&import()?)
            .or_else(|_| log::ensure_clean(&import()?))
            .with_context(|| format!("importing {}", self.folder.display()))
    }

    /// Adds the library for a platform that the project is to be exported to.
    pub(crate) fn add_library(&self, library: &Path, platform: Platform) -> Result<()> {
        files::copy(library, &self.folder.join(ADDON).join(platform.library()))
    }

    /// Exports the project with the release template into `folder`, and returns the program or the page.
    pub(crate) fn export(&self, folder: &Path, platform: Platform) -> Result<PathBuf> {
        let (name, file, program) = match platform.system {
            "windows" => ("Windows Desktop", "game.exe", "game.exe"),
            "macos" => ("macOS", "game.app", "game.app/Contents/MacOS/game"),
            "web" => ("Web", "index.html", "index.html"),
            _ => ("Linux", "game.bin", "game.bin"),
        };
        let architecture = |name| format!("binary_format/architecture=\"{name}\"\n");
        let options = match platform.system {
            // The official template for macOS holds one program for both processors.
            "macos" => architecture("universal") + "application/bundle_identifier=\"org.example.game\"\n",
            "windows" => architecture(platform.processor) + "application/modify_resources=false\n",
            // A thread beyond the pool starts only between frames, and some tests wait for theirs at once.
            "web" => format!(
                "variant/extensions_support=true\nvariant/thread_support={}\nhtml/custom_html_shell={}\n\
                 threads/emscripten_pool_size=16\n",
                platform == Platform::WEB_WITH_THREADS,
                serde_json::to_string(&files::fixture("web_page.html"))?
            ),
            _ => architecture(platform.processor),
        };
        let template = serde_json::to_string(&self.godot.release_template(platform)?)?;
        let preset = format!(
            "[preset.0]\nname=\"Game\"\nplatform=\"{name}\"\nexport_filter=\"all_resources\"\n\
             runnable=false\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
             [preset.0.options]\ncustom_template/release={template}\n{options}"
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
    pub(crate) fn export_scene(&self, name: &str, scene: &str, platform: Platform) -> Result<PathBuf> {
        let copy = self.copy(&format!("{name}-project"))?;
        copy.add_settings(&format!("[application]\nrun/main_scene=\"{scene}\"\nrun/flush_stdout_on_print=true"))?;
        // A Mac's export takes a library for each processor, and this one is run only here.
        if platform.system == "macos" {
            let own = copy.folder.join(ADDON).join(platform.library());
            for target in Target::native_to(platform.system) {
                copy.add_library(&own, target.platform()?)?;
            }
        }
        copy.export(&files::scratch(name), platform)
    }
}
