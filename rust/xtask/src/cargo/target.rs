//! What a library is built for, and what cargo needs for that.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::platform::Platform;
use crate::process;

const EMSCRIPTEN: &str = "wasm32-unknown-emscripten";
/// A module for Godot to link, which takes the C library from Godot.
const WEB_FLAGS: [&str; 3] =
    ["-Clink-arg=-sSIDE_MODULE=2", "-Zdefault-visibility=hidden", "-Zlink-native-libraries=no"];
const WEB_THREADS_FLAGS: [&str; 2] = ["-Clink-arg=-pthread", "-Ctarget-feature=+atomics"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Target<'a> {
    #[default]
    Host,
    Triple(&'a str),
    Web {
        threads: bool,
    },
}

impl<'a> Target<'a> {
    /// The libraries that a Rust target stands for.
    pub(crate) fn all_of(triple: &'a str) -> Vec<Self> {
        if triple == EMSCRIPTEN { Self::web().into() } else { vec![Self::Triple(triple)] }
    }

    pub(crate) fn web() -> [Self; 2] {
        [false, true].map(|threads| Self::Web { threads })
    }

    /// The libraries that Godot's default export for this system takes. That for macOS is for both processors.
    pub(crate) fn native_to(system: &str) -> Vec<Self> {
        match system {
            "macos" => vec![Self::Triple("aarch64-apple-darwin"), Self::Triple("x86_64-apple-darwin")],
            _ => vec![Self::Host],
        }
    }

    pub(crate) fn platform(self) -> Result<Platform> {
        match self {
            Self::Host => Platform::host(),
            Self::Triple(triple) => Platform::of_target(triple),
            Self::Web { threads } => Ok(if threads { Platform::WEB_WITH_THREADS } else { Platform::WEB }),
        }
    }

    /// Adds the target and the profile to a `cargo build`. The web's library is always optimised.
    pub(super) fn apply(self, cargo: &mut Command, release: bool) -> Result<()> {
        match self {
            Self::Host => cargo.args(release.then_some("--release")),
            Self::Triple(triple) => {
                install_unless(&rustc_path(&["target-libdir", "--target", triple])?, &["target", "add", triple])?;
                cargo.args(["--target", triple]).args(release.then_some("--release"))
            }
            Self::Web { threads } => {
                let emcc = if cfg!(windows) { "emcc.bat" } else { "emcc" };
                process::capture(Command::new(emcc).arg("--version"), Duration::from_secs(60))
                    .context("the web's libraries need Emscripten 4 on the PATH; see docs/platforms.md")?;
                install_unless(&rustc_path(&["sysroot"])?.join("lib/rustlib/src"), &["component", "add", "rust-src"])?;
                let flags: Vec<_> = WEB_FLAGS.iter().chain(WEB_THREADS_FLAGS.iter().filter(|_| threads)).collect();
                // The standard library has to be built with these flags too, which a stable compiler does only if told.
                cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std=std,panic_abort");
                cargo.args(["--target", EMSCRIPTEN, "--profile", "web", "--config"]);
                cargo.arg(format!("target.{EMSCRIPTEN}.rustflags={flags:?}"))
            }
        };
        Ok(())
    }
}

fn rustc_path(request: &[&str]) -> Result<PathBuf> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    Ok(super::output(rustc.arg("--print").args(request))?.trim().into())
}

fn install_unless(present: &Path, rustup_arguments: &[&str]) -> Result<()> {
    if present.exists() {
        return Ok(());
    }
    process::run(Command::new("rustup").args(rustup_arguments))
        .with_context(|| format!("this build needs what `rustup {}` installs", rustup_arguments.join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn libraries(targets: Vec<Target>) -> Vec<String> {
        targets
            .into_iter()
            .map(|target| target.platform().unwrap().library().replace("bin/libstate_machine.", ""))
            .collect()
    }

    #[test]
    fn a_mac_and_the_web_each_get_two_libraries() {
        assert_eq!(libraries(Target::native_to("macos")), ["macos.arm64.dylib", "macos.x86_64.dylib"]);
        assert_eq!(libraries(Target::all_of(EMSCRIPTEN)), ["web.wasm32.wasm", "web.threads.wasm32.wasm"]);
        assert_eq!(libraries(Target::all_of("x86_64-pc-windows-gnu")), ["windows.x86_64.dll"]);
    }
}
