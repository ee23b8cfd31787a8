//! Running a Windows program on another system.

use std::env;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::{files, process};

/// A Windows Godot with no window, in a Wine folder apart from the user's own.
pub(super) fn headless(program: &Path) -> Result<Command> {
    // Setting the folder up may take longer than a test may.
    process::capture(wine().arg("wineboot"), Duration::from_secs(600))
        .context("cannot start Wine; install Wine 9 or later, or set WINE to its path")?;
    let mut command = wine();
    // The tests are told of some folders this way.
    let folders = env::vars().filter(|(name, value)| name.starts_with("STATE_MACHINE_") && Path::new(value).is_dir());
    command.envs(folders.map(|(name, folder)| (name, path(folder.as_ref()))));
    command.arg(program).arg("--headless");
    Ok(command)
}

/// A file as a Windows program sees it.
pub(super) fn path(file: &Path) -> String {
    format!("Z:{}", file.display())
}

fn wine() -> Command {
    let mut wine = Command::new(env::var_os("WINE").unwrap_or("wine".into()));
    wine.env("WINEPREFIX", files::scratch("wine")).env("WINEDEBUG", "-all");
    // It would offer to download .NET and a browser, and open a debugger on a crash.
    wine.env("WINEDLLOVERRIDES", "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=d");
    wine
}
