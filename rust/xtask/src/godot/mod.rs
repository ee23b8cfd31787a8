//! Finding Godot and its release template, or fetching them.

mod debian;
pub(crate) mod log;
mod official;
mod version;

use std::env;
use std::fs::File;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use self::official::Release;
use self::version::Version;
use crate::platform::Platform;
use crate::{files, process};

/// A Godot editor that is new enough.
pub(crate) struct Godot {
    editor: PathBuf,
    version: Version,
}

impl Godot {
    /// Takes `GODOT`, or else the first on the `PATH` that is new enough, or else fetches one.
    pub(crate) fn find() -> Result<Self> {
        if let Some(named) = env::var_os("GODOT").filter(|named| !named.is_empty()).map(PathBuf::from) {
            let editor = on_path(&named).find(|_| !named.is_file()).unwrap_or(named);
            return Self::at(&editor)
                .context("GODOT names no usable Godot; correct it, or unset it to have one fetched");
        }
        for editor in ["godot", "godot4"].iter().flat_map(|name| on_path(name.as_ref())) {
            match Self::at(&editor) {
                Ok(godot) => return Ok(godot),
                Err(error) => eprintln!("Not using a Godot on the PATH: {error:#}"),
            }
        }
        let fetched = if debian::is_host() {
            cached("debian", debian::unpack).map(|folder| folder.join(debian::EDITOR))
        } else {
            let release = Release::new(official::VERSION, Platform::host()?);
            let folder = cached(&format!("editor-{}", official::VERSION), |folder| release.unpack_editor(folder));
            folder.map(|folder| folder.join(release.editor()))
        };
        Self::at(&fetched.context("cannot fetch Godot; install it, and set GODOT to the program's path")?)
    }

    fn at(editor: &Path) -> Result<Self> {
        let editor = path::absolute(editor)?;
        ensure!(editor.is_file(), "there is no program at {}", editor.display());
        let printed = process::capture(Command::new(&editor).arg("--version"), Duration::from_secs(60));
        // Godot 3 ends with a failure after printing its version, and the error holds what it printed.
        let printed = printed.unwrap_or_else(|error| format!("{error:#}"));
        let version = Version::accept(&printed).with_context(|| editor.display().to_string())?;
        Ok(Self { editor, version })
    }

    pub(crate) fn version(&self) -> String {
        self.version.tag()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.editor
    }

    /// The version of its .NET packages, if it is a .NET build.
    pub(crate) fn dotnet_version(&self) -> Option<String> {
        self.version.dotnet.then(|| self.version.package())
    }

    /// The editor's binary, as the user has set it up.
    pub(crate) fn command(&self) -> Command {
        Command::new(&self.editor)
    }

    pub(crate) fn headless(&self) -> Command {
        headless(&self.editor)
    }

    /// Takes `GODOT_TEMPLATE`, or else one that is installed for this editor, or else fetches the official one.
    pub(crate) fn release_template(&self, platform: Platform) -> Result<PathBuf> {
        if let Some(named) = env::var_os("GODOT_TEMPLATE").filter(|named| !named.is_empty()) {
            ensure!(Path::new(&named).is_file(), "GODOT_TEMPLATE names no file: {}", named.display());
            return Ok(path::absolute(named)?);
        }
        let tag = self.version.tag();
        let release = Release::new(&tag, platform);
        let debians = (platform == Platform::host()?).then(|| self.editor.with_file_name("godot-template-release"));
        let data = dirs::data_dir().unwrap_or_default().join(if cfg!(target_os = "linux") { "godot" } else { "Godot" });
        let editors = data.join("export_templates").join(self.version.template_folder()).join(release.template());
        if let Some(installed) = debians.into_iter().chain([editors]).find(|path| path.is_file()) {
            return Ok(installed);
        }
        let folder = cached(&format!("template-{tag}-{}-{}", platform.system, platform.processor), |folder| {
            release.unpack_template(folder)
        });
        Ok(folder
            .context("cannot fetch the release template; set GODOT_TEMPLATE to its path")?
            .join(release.template()))
    }
}

/// The editor or an exported game with no window, and with settings and user data apart from the user's own.
pub(crate) fn headless(program: &Path) -> Command {
    let mut command = Command::new(program);
    let home = files::scratch("home");
    let folders: &[&str] = match env::consts::OS {
        "windows" => &["APPDATA", "LOCALAPPDATA"],
        "macos" => &["HOME"],
        _ => &["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"],
    };
    command.envs(folders.iter().map(|name| (name, &home))).arg("--headless");
    command
}

/// With glibc, this makes a dangling pointer fail a test instead of working by luck.
pub(crate) fn overwrite_freed_memory(command: &mut Command) -> &mut Command {
    command.env("GLIBC_TUNABLES", "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0")
}

fn on_path(name: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let file = format!("{}{}", name.display(), env::consts::EXE_SUFFIX);
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders.into_iter().map(move |folder| folder.join(&file)).filter(|path| path.is_file())
}

fn cached(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = dirs::cache_dir().context("this user has no cache folder")?.join("godot-state-machine").join(name);
    fill_once(&folder, fill)?;
    Ok(folder)
}

/// Fills a folder unless that was done before. One that was interrupted is started afresh.
fn fill_once(folder: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let lock = File::create(folder.with_added_extension("lock"))?;
    lock.lock()?;
    let complete = folder.join("complete");
    if !complete.exists() {
        eprintln!("Fetching into {}", folder.display());
        files::clear(folder)?;
        fill(folder)?;
        files::write(&complete, "")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interrupted_fetch_starts_afresh_and_a_complete_one_is_kept() {
        let cache = tempfile::tempdir().unwrap();
        let folder = cache.path().join("godot");
        let interrupted = fill_once(&folder, |folder| {
            files::write(&folder.join("half"), "")?;
            anyhow::bail!("the line dropped")
        });
        assert!(interrupted.is_err());
        fill_once(&folder, |folder| files::write(&folder.join("whole"), "")).unwrap();
        fill_once(&folder, |_| panic!("fetched again")).unwrap();
        assert_eq!(files::list(&folder).unwrap(), ["complete", "whole"]);
    }
}
