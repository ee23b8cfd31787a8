//! Running the tests under `godot_project/tests` in the real engine.

mod judge;

use std::mem;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use self::judge::{Judge, Report};
use crate::exported::{Exported, Running, TEST_PLAN};
use crate::files;
use crate::godot::{self, log::Level};
use crate::platform::Platform;
use crate::process::{Output, Watched};
use crate::project::Project;
use crate::tally::Tally;

const RUNNER: &str = "res://tests/run.tscn";
/// How long a test may usually take.
pub(crate) const LIMIT: Duration = Duration::from_secs(60);
const ARGUMENTS: [&str; 3] = ["--headless", "--fixed-fps", "60"];
const OUTSIDE: &str = "Godot, outside any test";

/// Which tests to run, and where.
pub(crate) struct Run<'a> {
    pub(crate) project: &'a Project<'a>,
    /// Part of a test's `path::name`.
    pub(crate) filter: &'a str,
    /// On this platform's release template, which leaves out the editor's tests.
    pub(crate) template: Option<Platform>,
    /// How long a test may take unless it asks for more.
    pub(crate) limit: Duration,
}

impl Run<'_> {
    pub(crate) fn all(&self, tally: &mut Tally) -> Result<()> {
        let before = tally.count();
        let (editor, game): (Vec<_>, Vec<_>) =
            self.scripts()?.into_iter().partition(|path| path.starts_with("editor/"));
        match self.template {
            _ if game.is_empty() => {}
            Some(platform) => {
                let exported = Exported { program: self.project.export_scene("tests", RUNNER, platform)?, platform };
                self.scripts_in(|plan| exported.start(&ARGUMENTS, Some(plan)), &game, tally)?;
            }
            None => {
                let mut command = self.project.headless();
                self.scripts_in(
                    starting(godot::overwrite_freed_memory(command.arg(RUNNER).args(ARGUMENTS))),
                    &game,
                    tally,
                )?;
            }
        }
        if !editor.is_empty() && self.template.is_none() {
            Run { project: &self.project.copy("editor-project")?, ..*self }.in_editor(&editor, tally)?;
        }
        let ran = tally.count() > before;
        ensure!(ran, "no engine test's path::name holds \"{}\"", self.filter);
        Ok(())
    }

    /// Runs tests inside the editor, which changes the project.
    pub(crate) fn in_editor(&self, scripts: &[String], tally: &mut Tally) -> Result<()> {
        self.project.add_settings(
            "[editor_plugins]\nenabled=PackedStringArray(\"res://addons/state_machine/plugin.cfg\", \
             \"res://tests/support/plugin.cfg\")",
        )?;
        self.scripts_in(starting(self.project.headless().arg("--editor")), scripts, tally)
    }

    /// The scripts that may hold a wanted test, so that a broken script troubles only the runs that ask for it.
    fn scripts(&self) -> Result<Vec<String>> {
        let folder = self.project.folder.join("tests");
        let mut scripts = Vec::new();
        for path in files::list(&folder)? {
            if path.ends_with(".gd") && format!("/{path}").contains("/test_") && !path.starts_with("support/") {
                let text = files::read_text(&folder.join(&path))?;
                let mut methods = text.lines().filter_map(|line| line.strip_prefix("func ")?.split('(').next());
                let wanted = |method| format!("{path}::{method}").contains(self.filter);
                if wanted("") || methods.any(|method| method.starts_with("test_") && wanted(method)) {
                    scripts.push(path);
                }
            }
        }
        Ok(scripts)
    }

    /// Starts Godot again after each test that takes it down, so that the others are still heard.
    fn scripts_in(
        &self,
        mut start: impl FnMut(&Path) -> Result<Running>,
        scripts: &[String],
        tally: &mut Tally,
    ) -> Result<()> {
        if scripts.is_empty() {
            return Ok(());
        }
        let plan = self.project.folder.join(".godot/test_plan.json");
        let mut done = Vec::new();
        loop {
            files::write(
                &plan,
                serde_json::json!({"scripts": scripts, "filter": self.filter, "done": done}).to_string(),
            )?;
            if self.watch(start(&plan)?, &mut done, tally)? {
                return Ok(());
            }
        }
    }

    /// Judges one process, and returns whether there is nothing more to try.
    fn watch(&self, mut godot: Running, done: &mut Vec<String>, tally: &mut Tally) -> Result<bool> {
        let mut judge = Judge::default();
        // A test, or a script while it loads.
        let mut current: Option<String> = None;
        let mut finished = false;
        let mut deadline = Instant::now() + LIMIT;
        loop {
            let line = match godot.next(deadline)? {
                Output::Line(line) => line,
                Output::Exited(Ok(())) if finished => break,
                Output::Exited(Ok(())) => break judge.fail("Godot ended early".into()),
                Output::Exited(Err(status)) => break judge.fail(format!("Godot crashed ({status})")),
                Output::TimedOut => break judge.fail("hung".into()),
            };
            match Report::parse(&line) {
                None => judge.output(line),
                Some(Report::Load(id) | Report::Begin(id)) => {
                    conclude(None, mem::take(&mut judge), tally);
                    current = Some(id);
                    tally.start_clock();
                    deadline = Instant::now() + self.limit;
                }
                Some(Report::ExpectError(parts)) => judge.expect(Level::Error, parts),
                Some(Report::ExpectWarning(parts)) => judge.expect(Level::Warning, parts),
                Some(Report::Allow(parts)) => judge.allow(parts),
                Some(Report::AllowAllButPanics(())) => judge.allow_all_but_panics(),
                Some(Report::Seconds(seconds)) => deadline = Instant::now() + Duration::from_secs(seconds),
                Some(Report::Fail(fault)) => judge.fail(fault),
                Some(Report::Skip(reason)) => judge.skipped = Some(reason),
                Some(Report::End(())) => {
                    let is_skipped = judge.skipped.is_some();
                    let passed = conclude(current.as_deref(), mem::take(&mut judge), tally);
                    done.extend(current.take().filter(|id| id.contains("::") || is_skipped || !passed));
                    deadline = Instant::now() + self.limit;
                }
                Some(Report::Done(())) => (finished, deadline) = (true, Instant::now() + LIMIT),
            }
        }
        conclude(current.as_deref(), judge, tally);
        let nothing_more = current.is_none();
        done.extend(current);
        Ok(nothing_more)
    }
}

fn starting(editor: &mut Command) -> impl FnMut(&Path) -> Result<Running> {
    |plan| Watched::start(editor.env(TEST_PLAN, plan)).map(Running::from)
}

/// Gives another project the means to run tests.
pub(crate) fn add_runner(project: &Project) -> Result<()> {
    let tests = files::root().join("godot_project/tests");
    for path in files::list(&tests)?.iter().filter(|path| path.starts_with("run.") || path.starts_with("support/")) {
        files::copy(&tests.join(path), &project.folder.join("tests").join(path))?;
    }
    Ok(())
}

/// Counts a test. Loading a script, and the time between tests, count only when they fail.
fn conclude(id: Option<&str>, mut judge: Judge, tally: &mut Tally) -> bool {
    let skipped = judge.skipped.take();
    let (faults, printed) = judge.finish();
    let passed = faults.is_empty();
    if let Some((id, reason)) = id.zip(skipped).filter(|_| passed) {
        tally.skip(id, &reason);
    } else if !passed || id.is_some_and(|id| id.contains("::")) {
        tally.record(id.unwrap_or(OUTSIDE), faults);
        printed.iter().for_each(|line| tally.print(&format!("     | {line}")));
    }
    passed
}
