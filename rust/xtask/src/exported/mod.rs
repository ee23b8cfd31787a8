//! Starting an exported game: on this computer, under Wine, or in a browser.

mod browser;
mod wine;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::godot;
use crate::platform::Platform;
use crate::process::{Output, Watched};

/// The environment variable that names the file with the engine tests' plan.
pub(crate) const TEST_PLAN: &str = "STATE_MACHINE_TEST_PLAN";

pub(crate) struct Exported {
    /// The program, or on the web the page.
    pub(crate) program: PathBuf,
    pub(crate) platform: Platform,
}

/// A Godot that has been started. Dropping it ends it.
pub(crate) struct Running {
    process: Watched,
    _page: Option<browser::Page>,
}

impl From<Watched> for Running {
    fn from(process: Watched) -> Self {
        Self { process, _page: None }
    }
}

impl Running {
    pub(crate) fn next(&mut self, deadline: Instant) -> Result<Output> {
        self.process.next(deadline)
    }

    pub(crate) fn capture(mut self, limit: Duration) -> Result<String> {
        self.process.capture(limit)
    }
}

impl Exported {
    /// Only in a browser does it draw, unless the arguments have `--headless`.
    pub(crate) fn start(&self, arguments: &[&str], plan: Option<&Path>) -> Result<Running> {
        if self.platform.system == "web" {
            let (process, page) = browser::open(&self.program, arguments, plan)?;
            return Ok(Running { process, _page: Some(page) });
        }
        let mut command;
        if self.platform == Platform::host()? {
            command = godot::headless(&self.program);
            godot::overwrite_freed_memory(&mut command).envs(plan.map(|plan| (TEST_PLAN, plan)));
        } else {
            command = wine::headless(&self.program)?;
            command.envs(plan.map(|plan| (TEST_PLAN, wine::path(plan))));
        }
        Watched::start(command.args(arguments)).map(Running::from)
    }
}
