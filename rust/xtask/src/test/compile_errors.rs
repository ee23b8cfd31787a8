//! Compiles each file of `fixtures/compile_errors`, and holds what the compiler says to the file's `//~` lines.
//!
//! Each such line is a part of the first line of one error or warning, and there may be no others. It calls rustc with
//! the libraries that the sample was built from, since a crate of its own would build gdext again.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cargo::{self, Artifacts};
use crate::files;
use crate::tally::Tally;

pub(super) fn are_readable(tally: &mut Tally) -> Result<()> {
    let built =
        Artifacts::of(&mut cargo::command(&["build", "-p", "state-machine-sample", "--features", cargo::TESTING]))?;
    let folder = files::fixture("compile_errors");
    files::clear(&files::scratch("compile_errors"))?;
    for name in files::list(&folder)? {
        tally.check(&format!("what the compiler says of {name}"), check(&folder.join(&name), &built));
    }
    Ok(())
}

fn check(source: &Path, built: &Artifacts) -> Result<()> {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "--crate-type=lib", "--emit=obj", "--error-format=short", "--allow=dead_code"]);
    rustc.current_dir(files::root()).arg("--out-dir").arg(files::scratch("compile_errors")).arg(source);
    for name in ["godot", "godot_state_machine", "serde"] {
        rustc.arg("--extern").arg(format!("{name}={}", built.file(name, "rlib")?.display()));
    }
    rustc.arg("-L").arg(built.file("godot", "rlib")?.with_file_name(""));
    let printed = String::from_utf8(rustc.output().context("cannot run rustc")?.stderr)?;

    let text = files::read_text(source)?;
    let expected: Vec<_> = text.lines().filter_map(|line| Some(line.split_once("//~")?.1.trim())).collect();
    let said: Vec<_> = printed.lines().filter(|it| it.contains(": error") || it.contains(": warning")).collect();
    let missing: Vec<_> = expected.iter().filter(|&part| !said.iter().any(|line| line.contains(part))).collect();
    ensure!(missing.is_empty(), "the compiler did not say {missing:?}:\n{printed}");
    let others: Vec<_> = said.iter().filter(|line| !expected.iter().any(|part| line.contains(part))).collect();
    ensure!(others.is_empty(), "the compiler also said {others:#?}");
    Ok(())
}
