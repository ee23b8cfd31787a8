//! The checkout's folders, and file operations whose errors name the file.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;
use zip::ZipArchive;

/// The top of the checkout.
pub(crate) fn root() -> PathBuf {
    // Cargo sets this at run time too, which stays right when a checkout is moved with its target folder.
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR").map_or(env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    xtask.ancestors().nth(2).expect("xtask is two folders deep").to_owned()
}

/// A place for xtask's own working files.
pub(crate) fn scratch(name: &str) -> PathBuf {
    root().join("target").join("xtask").join(name)
}

/// A file or folder under `rust/xtask/fixtures`.
pub(crate) fn fixture(name: &str) -> PathBuf {
    root().join("rust/xtask/fixtures").join(name)
}

/// Every file under `folder`, in order, as a relative path with forward slashes.
pub(crate) fn list(folder: &Path) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            let parts: Vec<_> = entry.path().strip_prefix(folder)?.iter().map(|part| part.to_string_lossy()).collect();
            paths.push(parts.join("/"));
        }
    }
    Ok(paths)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a file and its folders. One that is already right keeps its date, so that Godot does not import it again.
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents.as_ref()) {
        return Ok(());
    }
    let replace = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        // Writing into a library that a running Godot has loaded would crash it.
        if path.exists() {
            fs::remove_file(path)?;
        }
        fs::write(path, contents)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    write(to, read(from)?)
}

/// Copies every file under `from` into `to`.
pub(crate) fn overlay(from: &Path, to: &Path) -> Result<()> {
    list(from)?.iter().try_for_each(|path| copy(&from.join(path), &to.join(path)))
}

pub(crate) fn open_zip(path: &Path) -> Result<ZipArchive<File>> {
    let open = || anyhow::Ok(ZipArchive::new(File::open(path)?)?);
    open().with_context(|| format!("cannot read {}", path.display()))
}

/// Makes the files under `to` the same as those under `from`, among the paths that are `wanted`.
pub(crate) fn mirror(from: &Path, to: &Path, wanted: impl Fn(&str) -> bool) -> Result<()> {
    for path in list(from)?.iter().filter(|path| wanted(path)) {
        copy(&from.join(path), &to.join(path))?;
    }
    for path in list(to)?.iter().filter(|path| wanted(path) && !from.join(path).exists()) {
        fs::remove_file(to.join(path))?;
    }
    Ok(())
}

/// Leaves `folder` there and empty.
pub(crate) fn clear(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}
