//! Building the libraries.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::files;
use crate::platform::Platform;

/// How to build a library.
#[derive(Clone, Copy, Default)]
pub(crate) struct Build<'a> {
    pub(crate) release: bool,
    pub(crate) features: &'a [&'a str],
    pub(crate) target: Option<&'a str>,
}

/// The sample's feature that holds the Rust side of the engine tests and benchmarks.
pub(crate) const TESTING: &str = "state-machine-sample/testing";

pub(crate) fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(files::root()).args(arguments);
    command
}

/// What a cargo command prints as its result.
pub(crate) fn output(cargo: &mut Command) -> Result<String> {
    let output = cargo.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    ensure!(output.status.success(), "cargo failed");
    Ok(String::from_utf8(output.stdout)?)
}

impl Build<'_> {
    pub(crate) fn sample(self) -> Result<PathBuf> {
        self.library("state-machine-sample", "state_machine_sample")
    }

    pub(crate) fn addon(self) -> Result<PathBuf> {
        self.library("state-machine-addon", "state_machine")
    }

    fn library(self, package: &str, name: &str) -> Result<PathBuf> {
        let mut cargo = command(&["build", "--package", package]);
        cargo.args(self.release.then_some("--release"));
        cargo.args(self.features.iter().flat_map(|feature| ["--features", feature]));
        cargo.args(self.target.iter().flat_map(|target| ["--target", target]));
        let platform = self.target.map_or_else(Platform::host, Platform::of_target)?;
        build_library(&mut cargo, name, platform)
    }
}

/// Runs a `cargo build`, and returns the dynamic library that it made for the crate `name`.
pub(crate) fn build_library(cargo: &mut Command, name: &str, platform: Platform) -> Result<PathBuf> {
    Artifacts::of(cargo)?.file(name, platform.library_extension())
}

/// What a `cargo build` has made, or has found to be up to date.
pub(crate) struct Artifacts(Vec<Artifact>);

#[derive(Deserialize)]
struct Artifact {
    target: Target,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

impl Artifacts {
    pub(crate) fn of(cargo: &mut Command) -> Result<Self> {
        let messages = output(cargo.arg("--message-format=json-render-diagnostics"))?;
        Ok(Self(messages.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()))
    }

    pub(crate) fn file(&self, name: &str, extension: &str) -> Result<PathBuf> {
        let mut files = self.0.iter().filter(|artifact| artifact.target.name == name).flat_map(|it| &it.filenames);
        let found = files.find(|path| path.extension().is_some_and(|its| its == extension));
        found.cloned().with_context(|| format!("cargo built no library for {name}"))
    }
}
