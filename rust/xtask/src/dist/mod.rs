//! `cargo xtask dist`: the zips that users install.

mod notices;
pub(crate) mod prefix;

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::cargo::{Build, Target};
use crate::files;
use crate::godot::Godot;
use crate::platform::Platform;
use crate::project::ADDON;

#[derive(clap::Args, Default)]
pub(crate) struct Options {
    /// Build for this Rust target in place of this platform; may be repeated
    #[arg(long, value_name = "TRIPLE")]
    target: Vec<String>,
    /// Also build the web's two libraries, which needs Emscripten
    #[arg(long)]
    web: bool,
    /// Build for the editor with double precision that GODOT names, and for its templates
    #[arg(long)]
    double_precision: bool,
    /// Add the libraries from the two zips in each of these folders, which `dist` wrote elsewhere
    #[arg(long, value_name = "FOLDER", num_args = 1..)]
    merge: Vec<PathBuf>,
    /// Build nothing, and only merge
    #[arg(long, requires = "merge", conflicts_with_all = ["target", "web"])]
    no_build: bool,
}

/// Which class names a zip has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Names {
    Plain,
    Prefixed,
}

impl Names {
    pub(crate) fn zip(self) -> PathBuf {
        files::root().join("target").join("dist").join(self.file())
    }

    fn file(self) -> &'static str {
        match self {
            Self::Plain => "state_machine.zip",
            Self::Prefixed => "state_machine_prefixed.zip",
        }
    }
}

/// Files by their path from the addon's folder.
type Contents = BTreeMap<String, Vec<u8>>;

pub(crate) fn run(options: &Options) -> Result<()> {
    let mut targets: Vec<_> = options.target.iter().flat_map(|triple| Target::all_of(triple)).collect();
    if targets.is_empty() && !options.no_build {
        targets = Target::native_to(Platform::host()?.system);
    }
    targets.extend(Target::web().into_iter().filter(|_| options.web));
    let platforms = targets.iter().map(|target| target.platform()).collect::<Result<Vec<_>>>()?;
    let double_precision = options.double_precision.then(Godot::find).transpose()?;
    let sources = sources()?;
    let mut zips = Vec::new();
    for names in [Names::Plain, Names::Prefixed] {
        let (mut contents, features) = match names {
            Names::Plain => (sources.clone(), &[][..]),
            Names::Prefixed => (prefix::files(&sources), &["godot-state-machine/prefixed"][..]),
        };
        for folder in &options.merge {
            merge(&mut contents, &folder.join(names.file()))?;
        }
        for (&target, platform) in targets.iter().zip(&platforms) {
            let build = Build { release: true, features, target, double_precision: double_precision.as_ref() };
            contents.insert(platform.library(), files::read(&build.addon()?)?);
        }
        zips.push((names.zip(), contents));
    }
    for (path, contents) in zips {
        files::write(&path, pack(&contents)?)?;
        let libraries: Vec<_> = contents.keys().filter_map(|path| path.strip_prefix("bin/")).collect();
        println!("Wrote {} with {}", path.display(), libraries.join(", "));
    }
    Ok(())
}

/// All but the libraries.
fn sources() -> Result<Contents> {
    let folder = files::root().join(ADDON);
    let mut contents = Contents::new();
    for path in files::list(&folder)?.into_iter().filter(|path| !path.starts_with("bin/")) {
        contents.insert(path.clone(), files::read(&folder.join(path))?);
    }
    contents.insert("LICENSE.txt".into(), files::read(&files::root().join("LICENSE"))?);
    contents.insert("THIRD_PARTY.txt".into(), notices::text()?.into());
    Ok(contents)
}

fn merge(contents: &mut Contents, zip: &Path) -> Result<()> {
    let mut archive = files::open_zip(zip)?;
    let mut theirs = Contents::new();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index)?;
        let path = file.name()?.strip_prefix(&format!("{ADDON}/")).map(str::to_owned);
        if let Some(path) = path.filter(|_| file.is_file()) {
            file.read_to_end(theirs.entry(path).or_default())?;
        }
    }
    // Libraries of another version would not fit these scripts.
    for (path, ours) in contents.iter().filter(|(path, _)| !path.starts_with("bin/")) {
        let same = theirs.get(path) == Some(ours);
        ensure!(same, "{} has a different {path}; run dist on the same commit everywhere", zip.display());
    }
    contents.extend(theirs.into_iter().filter(|(path, _)| path.starts_with("bin/")));
    Ok(())
}

fn pack(contents: &Contents) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    // Godot's installer reads the folders too: it takes a lone top folder for a wrapper unless that is `addons/`.
    let mut folders = std::collections::BTreeSet::new();
    for (path, bytes) in contents {
        let path = format!("{ADDON}/{path}");
        for (end, _) in path.match_indices('/') {
            if folders.insert(path[..end].to_owned()) {
                zip.add_directory(&path[..end], SimpleFileOptions::default())?;
            }
        }
        zip.start_file(path, SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(files: &[(&str, &str)]) -> Contents {
        files.iter().map(|&(path, text)| (path.into(), text.into())).collect()
    }

    #[test]
    fn merging_takes_the_libraries_of_a_zip_with_the_same_scripts() {
        let folder = tempfile::tempdir().unwrap();
        let zip = folder.path().join("theirs.zip");
        files::write(&zip, pack(&contents(&[("plugin.gd", "one"), ("bin/b.dll", "b")])).unwrap()).unwrap();

        let mut same = contents(&[("plugin.gd", "one"), ("bin/a.so", "a")]);
        merge(&mut same, &zip).unwrap();
        assert_eq!(same, contents(&[("plugin.gd", "one"), ("bin/a.so", "a"), ("bin/b.dll", "b")]));

        let error = merge(&mut contents(&[("plugin.gd", "two")]), &zip).unwrap_err().to_string();
        assert!(error.contains("has a different plugin.gd"), "{error}");
    }
}
