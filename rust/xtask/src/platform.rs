//! The platforms that the addon has libraries for.

use std::env::consts;

use anyhow::{Result, bail};

/// A system and a processor, as Godot names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Platform {
    pub(crate) system: &'static str,
    pub(crate) processor: &'static str,
}

impl Platform {
    pub(crate) const WEB: Self = Self { system: "web", processor: "wasm32" };
    pub(crate) const WEB_WITH_THREADS: Self = Self { system: "web", processor: "threads.wasm32" };

    pub(crate) fn host() -> Result<Self> {
        Self::of_target(&format!("{}-{}", consts::ARCH, consts::OS))
    }

    /// The platform of a Rust target triple. The web's is the one without threads.
    pub(crate) fn of_target(target: &str) -> Result<Self> {
        let has = |part| target.split('-').any(|other| other == part);
        let find = |names: &[(&'static str, &'static str)]| names.iter().find(|name| has(name.0)).map(|name| name.1);
        let systems = [
            ("android", "android"),
            ("linux", "linux"),
            ("windows", "windows"),
            ("darwin", "macos"),
            ("macos", "macos"),
            ("ios", "ios"),
            ("emscripten", "web"),
        ];
        match (find(&systems), find(&[("x86_64", "x86_64"), ("aarch64", "arm64"), ("wasm32", "wasm32")])) {
            // Both of these are for the iOS simulator.
            (Some("ios"), processor) if has("sim") || processor == Some("x86_64") => {
                bail!("the addon has no library for the iOS simulator; use aarch64-apple-ios")
            }
            (Some("windows"), Some("arm64")) | (None, _) | (_, None) => {
                bail!("the addon has no library for {target}; docs/platforms.md lists the targets")
            }
            (Some(system), Some(processor)) => Ok(Self { system, processor }),
        }
    }

    /// Where the `.gdextension` expects this platform's library, from the addon's folder.
    pub(crate) fn library(self) -> String {
        format!("bin/libstate_machine.{}.{}.{}", self.system, self.processor, self.library_extension())
    }

    pub(crate) fn library_extension(self) -> &'static str {
        match self.system {
            "windows" => "dll",
            "macos" | "ios" => "dylib",
            "web" => "wasm",
            _ => "so",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_has_an_entry_for_each_target_and_no_other() {
        let extension = include_str!("../../../addons/state_machine/state_machine.gdextension");
        let entries: Vec<_> = extension.lines().filter(|line| line.contains("\"bin/")).collect();
        let targets = [
            "x86_64-unknown-linux-gnu",
            "aarch64-unknown-linux-gnu",
            "x86_64-pc-windows-msvc",
            "x86_64-apple-darwin",
            "aarch64-apple-darwin",
            "x86_64-linux-android",
            "aarch64-linux-android",
            "aarch64-apple-ios",
            "wasm32-unknown-emscripten",
        ];
        let platforms = targets.iter().map(|target| Platform::of_target(target).unwrap());
        let entry = |it: Platform| format!("{}.{} = \"{}\"", it.system, it.processor, it.library());
        assert_eq!(entries, platforms.chain([Platform::WEB_WITH_THREADS]).map(entry).collect::<Vec<_>>());
        for target in ["wasm32-unknown-unknown", "aarch64-apple-ios-sim", "x86_64-apple-ios", "aarch64-pc-windows-msvc"]
        {
            assert!(Platform::of_target(target).is_err(), "{target}");
        }
    }
}
