//! The notices that the crates inside the libraries ask for.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::{cargo, files};

const INTRODUCTION: &str = "\
Third-party software in the libraries under bin/

A game that ships one of these libraries should ship this file too.

The godot-rust crates (godot, godot-cell, godot-core and godot-ffi) are used unchanged, under the Mozilla Public
License 2.0: https://mozilla.org/MPL/2.0/. It covers their own files only, and not your game. Their source code is at
the address given below.

The Rust standard library, MIT OR Apache-2.0, https://github.com/rust-lang/rust
";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    /// None for the workspace's own.
    source: Option<String>,
    license: Option<String>,
    repository: Option<String>,
    manifest_path: PathBuf,
}

/// The same on every platform, so that zips from several can be merged.
pub(super) fn text() -> Result<String> {
    let mut tree = cargo::command(&["tree", "--package", "state-machine-addon", "--target", "all", "--prefix", "none"]);
    let linked = cargo::output(tree.args(["--edges", "normal,no-proc-macro"]))?;
    let metadata = cargo::output(&mut cargo::command(&["metadata", "--format-version", "1"]))?;
    let mut text = INTRODUCTION.to_owned();
    let mut holders: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in serde_json::from_str::<Metadata>(&metadata)?.packages {
        let title = format!("{} v{}", package.name, package.version);
        if package.source.is_none() || !linked.lines().any(|line| line.trim_end_matches(" (*)") == title) {
            continue;
        }
        let license = package.license.with_context(|| format!("{title} states no licence"))?;
        text += &format!("{title}, {license}, {}\n", package.repository.unwrap_or_default());
        for entry in fs::read_dir(package.manifest_path.with_file_name(""))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_uppercase();
            if ["LICEN", "COPYING", "NOTICE"].iter().any(|start| name.starts_with(start)) && entry.path().is_file() {
                holders.entry(files::read_text(&entry.path())?.trim().to_owned()).or_default().push(title.clone());
            }
        }
    }
    for (license, titles) in holders {
        text += &format!("\n{}\n{}\n\n{license}\n", "=".repeat(80), titles.join(", "));
    }
    Ok(text)
}
