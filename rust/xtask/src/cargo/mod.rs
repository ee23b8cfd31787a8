//! Building the libraries.

mod target;

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

pub(crate) use self::target::Target;
use crate::files;
use crate::godot::Godot;
use crate::platform::Platform;
use crate::process;

/// How to build a library.
#[derive(Clone, Copy, Default)]
pub(crate) struct Build<'a> {
    pub(crate) release: bool,
    pub(crate) features: &'a [&'a str],
    pub(crate) target: Target<'a>,
    /// An editor with double precision, to build for in place of the 4.4 API.
    pub(crate) double_precision: Option<&'a Godot>,
}

/// The sample's feature that holds the Rust side of the engine tests and benchmarks.
pub(crate) const TESTING: &str = "state-machine-sample/testing";

pub(crate) fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(files::root()).args(arguments);
    command
}

/// What a command prints as its result.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let name = process::name(command);
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed");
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
        self.target.apply(&mut cargo, self.release)?;
        let api = self.double_precision.map_or("api-4-4", |_| "double-precision");
        let threads = if self.target == (Target::Web { threads: false }) { "web-without-threads" } else { "threads" };
        cargo.arg("--no-default-features");
        cargo.args([api, threads].iter().chain(self.features).flat_map(|feature| ["--features", feature]));
        cargo.envs(self.double_precision.map(|godot| ("GDRUST_GODOT_BIN", godot.path())));
        build_library(&mut cargo, name, self.target.platform()?)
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
    target: Named,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Named {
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
