//! Building an earlier commit's Rust in the checkout's target folder, where gdext is built already.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::platform::Platform;
use crate::{cargo, files, process};

/// The commit whose API later ones must keep.
pub(crate) const RELEASED: &str = "802643c";

/// A commit's files, in a scratch folder.
pub(crate) struct Earlier {
    folder: PathBuf,
    /// Names its crates' folder and its library. Cargo would otherwise take what it builds for today's.
    label: String,
}

fn git(arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    git.current_dir(files::root()).args(arguments);
    git
}

/// The full hash of a commit, from any name that git knows it by.
pub(crate) fn resolve(commit: &str) -> Result<String> {
    let mut git = git(&["rev-parse", "--verify", "--end-of-options", &format!("{commit}^{{commit}}")]);
    let printed = process::capture(&mut git, Duration::from_secs(60))
        .with_context(|| format!("this clone has no commit {commit}; a shallow one needs `git fetch --unshallow`"))?;
    Ok(printed.lines().last().unwrap_or_default().to_owned())
}

impl Earlier {
    pub(crate) fn unpack(commit: &str) -> Result<Self> {
        let hash = resolve(commit)?;
        let earlier = Self { folder: files::scratch("earlier"), label: format!("at_{}", &hash[..12]) };
        files::clear(&earlier.folder)?;
        let zip = earlier.folder.join("commit.zip");
        process::run(git(&["archive", "--output"]).arg(&zip).arg(&hash))?;
        files::open_zip(&zip)?.extract(&earlier.folder)?;
        std::fs::rename(earlier.folder.join("rust"), earlier.crate_folder(""))?;

        // Today's versions of the dependencies are the ones that are built.
        files::copy(&files::root().join("Cargo.lock"), &earlier.folder.join("Cargo.lock"))?;
        earlier.edit_manifest(None, "\"rust/", &format!("\"{}/", earlier.label))?;
        earlier.edit_manifest(Some("sample"), "state_machine_sample", &earlier.label)?;
        Ok(earlier)
    }

    pub(crate) fn crate_folder(&self, name: &str) -> PathBuf {
        self.folder.join(&self.label).join(name)
    }

    /// Replaces text in a crate's manifest, or with no crate in the workspace's.
    pub(crate) fn edit_manifest(&self, name: Option<&str>, old: &str, new: &str) -> Result<()> {
        let path = name.map_or(self.folder.clone(), |name| self.crate_folder(name)).join("Cargo.toml");
        let text = files::read_text(&path)?;
        ensure!(text.contains(old), "{} holds no {old}", path.display());
        files::write(&path, text.replace(old, new))
    }

    /// Has the other crates depend on today's crate of this name, and no longer on the commit's own.
    pub(crate) fn depend_on_todays(&self, name: &str) -> Result<()> {
        let todays = serde_json::to_string(&files::root().join("rust").join(name))?;
        // The version that follows the path becomes a comment, since today's may be a later one.
        self.edit_manifest(None, &format!("path = \"{}/{name}\"", self.label), &format!("path = {todays} }} #"))?;
        // The commit's own stays in the workspace under another name.
        self.edit_manifest(Some(name), "[package]\nname = \"", "[package]\nname = \"earlier-")
    }

    pub(crate) fn build(&self, package: &str) -> Command {
        let mut build = cargo::command(&["build", "--package", package, "--manifest-path"]);
        build.arg(self.folder.join("Cargo.toml")).arg("--target-dir").arg(files::root().join("target"));
        build
    }

    /// The sample's library, with its tests' and benchmarks' classes.
    pub(crate) fn sample(&self, release: bool) -> Result<PathBuf> {
        let mut build = self.build("state-machine-sample");
        build.args(["--features", cargo::TESTING]).args(release.then_some("--release"));
        cargo::build_library(&mut build, &self.label, Platform::host()?)
    }
}
