//! The exported game that takes the measurements.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::rows::{Unit, Work};
use crate::files;
use crate::godot::{self, log};
use crate::platform::Platform;
use crate::process::{Output, Watched};
use crate::project::Project;

const FOLDER: &str = "bench";

/// What `meter.gd` found, for one machine.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Reading {
    ns: f64,
    pub(super) bytes: f64,
    pub(super) allocations: Option<f64>,
}

impl Reading {
    pub(super) fn value(&self, unit: Unit) -> f64 {
        if unit == Unit::Time { self.ns } else { self.bytes }
    }
}

pub(super) struct Game {
    program: PathBuf,
}

impl Game {
    pub(super) fn export(project: &Project) -> Result<Self> {
        Ok(Self { program: project.export_scene(FOLDER, "res://bench/bench.tscn", Platform::host()?)? })
    }

    /// A copy that differs in nothing but its library.
    pub(super) fn with_library(&self, library: &Path) -> Result<Self> {
        let (from, to) = (files::scratch(FOLDER), files::scratch("bench-against"));
        files::clear(&to)?;
        files::overlay(&from, &to)?;
        let ours = Platform::host()?.library();
        let name = Path::new(&ours).file_name().and_then(OsStr::to_str).unwrap_or_default();
        let exported = files::list(&to)?.into_iter().find(|path| path.ends_with(name));
        files::copy(library, &to.join(exported.with_context(|| format!("the export holds no {name}"))?))?;
        let program = to.join(self.program.strip_prefix(&from)?);
        fs::set_permissions(&program, fs::metadata(&self.program)?.permissions())?;
        Ok(Self { program })
    }

    /// Takes one measurement in a process of its own.
    pub(super) fn read(&self, work: Work, machines: u32) -> Result<Reading> {
        let mut plan = serde_json::to_value(work)?;
        plan["machines"] = machines.into();
        let mut game =
            Watched::start(godot::headless(&self.program).args(["--fixed-fps", "60", "--", &plan.to_string()]))?;
        let deadline = Instant::now() + Duration::from_secs(300);
        let mut output = String::new();
        while let Output::Line(line) = game.next(deadline)? {
            output.extend([&line, "\n"]);
            log::ensure_clean(&output).with_context(|| plan.to_string())?;
            // Freeing a large crowd takes longer than measuring it, so the game is not waited for.
            if let Some(reading) = line.strip_prefix("@bench ") {
                return Ok(serde_json::from_str(reading)?);
            }
        }
        bail!("{plan} gave no result:\n{output}")
    }
}
