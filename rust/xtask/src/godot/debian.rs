//! Godot from Debian testing, since the stable releases have only Godot 3.
//!
//! The packages are unpacked into a folder along with their C library. Nothing is installed, so no root is needed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::{files, process};

/// The editor, from the folder that was filled.
pub(super) const EDITOR: &str = "usr/bin/godot";
const TEMPLATE: &str = "usr/bin/godot-template-release";
/// Mesa comes too, because the system's drivers would be loaded beside newer libraries than they were built for.
const PACKAGES: &[&str] =
    &["godot", "godot-template-release", "patchelf", "libegl1", "libgl1", "libgl1-mesa-dri", "libglx-mesa0"];
const LIMIT: Duration = Duration::from_secs(120);
const DOWNLOAD_LIMIT: Duration = Duration::from_secs(3 * 3600);

fn os_release(key: &str) -> Option<String> {
    let text = fs::read_to_string("/etc/os-release").ok()?;
    text.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix('=')?.trim_matches('"').to_owned()))
}

pub(super) fn is_host() -> bool {
    os_release("ID").as_deref() == Some("debian")
}

pub(super) fn unpack(folder: &Path) -> Result<()> {
    let work = tempfile::tempdir_in(folder)?;
    eprintln!("Downloading Godot and its libraries from Debian testing");
    let packages = download(work.path())?;
    eprintln!("Unpacking {} packages", packages.len());
    for package in packages {
        process::run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(folder))?;
    }
    relocate(folder)
}

/// Has apt fetch the packages and all that they need, and check their signatures, with all of its state in `work`.
fn download(work: &Path) -> Result<Vec<PathBuf>> {
    let format = "$(REPO_URI) $(RELEASE) $(COMPONENT)";
    let listing = ["indextargets", "--no-release-info", "--format", format];
    let sources = process::capture(Command::new("apt-get").args(listing), LIMIT)?;
    let mirror = mirror(&sources, &os_release("VERSION_CODENAME").unwrap_or_default())?;
    let keys = "/usr/share/keyrings/debian-archive-keyring.gpg";
    files::write(&work.join("sources.list"), format!("deb [signed-by={keys}] {mirror} testing main\n"))?;
    files::write(&work.join("status"), "")?;
    for folder in ["empty", "lists/partial", "archives/partial"] {
        fs::create_dir_all(work.join(folder))?;
    }
    let places = [
        ("Dir::Cache", ""),
        ("Dir::State", ""),
        ("Dir::State::status", "status"),
        ("Dir::Etc::SourceList", "sources.list"),
        ("Dir::Etc::SourceParts", "empty"),
        ("Dir::Etc::Preferences", "preferences"),
        ("Dir::Etc::PreferencesParts", "empty"),
    ];
    let mut settings: String =
        places.iter().map(|(key, path)| format!("{key} \"{}\";\n", work.join(path).display())).collect();
    // The system's hooks and its choice of release are about the system's packages.
    settings += "#clear APT::Update;\n#clear APT::Default-Release;\n#clear Acquire::IndexTargets::deb::DEP-11;\n";
    settings += "APT::Sandbox::User \"root\";\nDebug::NoLocking \"true\";\nAcquire::Languages \"none\";\n";
    files::write(&work.join("apt.conf"), settings)?;
    let apt = |arguments: &[&str]| {
        let mut apt = Command::new("apt-get");
        // What apt prints is shown only if it fails.
        process::capture(apt.arg("--config-file").arg(work.join("apt.conf")).args(arguments), DOWNLOAD_LIMIT)
    };
    apt(&["update", "--error-on=any"])?;
    apt(&[&["install", "--yes", "--download-only", "--no-install-recommends"], PACKAGES].concat())?;
    let archives = work.join("archives");
    Ok(files::list(&archives)?.iter().filter(|name| name.ends_with(".deb")).map(|name| archives.join(name)).collect())
}

/// The system's own Debian mirror, from lines of address, release and component.
fn mirror<'a>(sources: &'a str, codename: &str) -> Result<&'a str> {
    let candidates = sources.lines().filter_map(|line| line.strip_suffix(" main")?.split_once(' '));
    let releases = [codename, "oldstable", "stable", "testing", "unstable", "sid"];
    candidates
        .filter(|(address, release)| releases.contains(release) && address.contains("debian"))
        .min_by_key(|(address, release)| (*release != codename, !address.ends_with("/debian/")))
        .map(|(address, _)| address)
        .context("apt's sources name no Debian mirror")
}

/// Points the programs at the unpacked loader and libraries. A wrapper would not do: the editor starts itself to
/// play a scene, and the template is copied into each export.
fn relocate(folder: &Path) -> Result<()> {
    let libraries = folder.join(format!("usr/lib/{}-linux-gnu", env::consts::ARCH));
    let names = files::list(&libraries)?;
    let loader = names.iter().find(|name| name.starts_with("ld-linux")).context("the packages hold no loader")?;
    let loader = libraries.join(loader);
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries).arg(folder.join("usr/bin/patchelf"));
        command
    };
    // A library's own search path would hide the program's, so it moves there.
    let mut search = BTreeSet::from([libraries.clone()]);
    for library in names.iter().filter(|name| name.contains(".so.")).map(|name| libraries.join(name)) {
        if library.is_symlink() {
            continue;
        }
        let output = patchelf().arg("--print-rpath").arg(&library).output()?;
        let own = String::from_utf8_lossy(&output.stdout);
        if !own.trim().is_empty() {
            search.extend(own.trim().split(':').filter_map(|path| Some(folder.join(path.strip_prefix('/')?))));
            process::run(patchelf().arg("--remove-rpath").arg(&library))?;
        }
    }
    let search = env::join_paths(search)?;
    for program in [EDITOR, TEMPLATE] {
        let mut patch = patchelf();
        patch.arg("--set-interpreter").arg(&loader).args(["--force-rpath", "--set-rpath"]).arg(&search);
        process::run(patch.arg(folder.join(program)))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mirror_is_debians_own() {
        let others = "https://tools.example/debian/ bookworm stable\nhttps://browser.example/deb/ stable main\n\
                      http://mirror.example/debian-security/ bookworm-security main\n";
        assert!(mirror(others, "bookworm").is_err());
        for own in ["http://mirror.example/debian/", "mirror+file:/etc/apt/mirrors/debian.list/"] {
            assert_eq!(mirror(&format!("{others}{own} bookworm main\n"), "bookworm").unwrap(), own);
        }
    }
}
