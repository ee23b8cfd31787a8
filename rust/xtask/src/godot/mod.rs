//! Finding Godot.

pub(crate) mod log;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::files;

pub(crate) struct Godot {
    editor: PathBuf,
}

impl Godot {
    pub(crate) fn find() -> Result<Self> {
        Ok(Self { editor: std::env::var_os("GODOT").context("set GODOT")?.into() })
    }

    /// The editor's binary with no window, and with settings and user data apart from the user's own.
    pub(crate) fn headless(&self) -> Command {
        headless(&self.editor)
    }

    pub(crate) fn release_template(&self) -> Result<PathBuf> {
        Ok(self.editor.with_file_name("godot-template-release"))
    }
}

/// The editor or an exported game with no window, and with settings and user data apart from the user's own.
pub(crate) fn headless(program: &std::path::Path) -> Command {
    let mut command = Command::new(program);
    let home = files::scratch("home");
    let folders: &[&str] = match std::env::consts::OS {
        "windows" => &["APPDATA", "LOCALAPPDATA"],
        "macos" => &["HOME"],
        _ => &["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"],
    };
    command.envs(folders.iter().map(|name| (name, &home))).arg("--headless");
    command
}
