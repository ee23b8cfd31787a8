//! Reading a machine's `chart_file`, once for all the machines that use it.

mod stamp;
pub(super) mod write;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex};

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, ResourceUid};
use godot::prelude::*;
use stamp::{Location, Stamp};
use state_machine_core::file::{self, Format};
use state_machine_core::{Definition, Extras, Problem};

use crate::engine::main_thread::lock;

/// Files that no machine uses are kept for the next spawn, until there are this many.
const UNUSED: usize = 32;

/// A file as far as it could be read.
pub(crate) struct ChartFile {
    pub(crate) path: String,
    pub(crate) definition: Definition,
    pub(crate) extras: Extras,
    pub(crate) problems: Vec<Problem>,
}

struct Known {
    file: Arc<ChartFile>,
    location: Location,
    stamp: Option<Stamp>,
    /// Of the bytes, or of the reason that there were none.
    digest: u64,
}

static FILES: Mutex<BTreeMap<String, Known>> = Mutex::new(BTreeMap::new());

/// The file at `path` as it is now. Machines share a compiled chart for as long as this gives them the same `Arc`.
pub(crate) fn load(path: &GString) -> Arc<ChartFile> {
    let path = without_uid(path);
    let mut files = lock(&FILES);
    if let Some(known) = files.get(&path).filter(|known| known.stamp.is_some() && known.stamp == known.location.stamp())
    {
        return Arc::clone(&known.file);
    }
    let location = Location::of(&path);
    // Taken before the bytes, so that a change in between is seen next time.
    let stamp = location.stamp().filter(Stamp::is_settled);
    let contents = read(&path);
    let digest = contents.as_ref().map(|(bytes, _)| bytes.as_slice()).map_err(|problem| &problem.message);
    let digest = BuildHasherDefault::<DefaultHasher>::new().hash_one(digest);
    let file =
        files.remove(&path).filter(|known| known.digest == digest).map(|known| known.file).unwrap_or_else(|| {
            let (definition, extras, problems) = match contents {
                Ok((bytes, format)) => file::read_with_extras(bytes.as_slice(), format),
                Err(problem) => (Definition::default(), Extras::default(), vec![problem]),
            };
            Arc::new(ChartFile { path: path.clone(), definition, extras, problems })
        });
    let is_used = |known: &Known| Arc::strong_count(&known.file) > 1;
    if files.values().filter(|known| !is_used(known)).count() >= UNUSED {
        files.retain(|_, known| is_used(known));
    }
    files.insert(path, Known { file: Arc::clone(&file), location, stamp, digest });
    file
}

/// The inspector stores a file that was picked in it as `uid://…`, which has no extension to tell the format by.
fn without_uid(path: &GString) -> String {
    let written = path.to_string();
    if !written.starts_with("uid://") {
        return written;
    }
    let uids = ResourceUid::singleton();
    let id = uids.text_to_id(path);
    if uids.has_id(id) { uids.get_id_path(id).to_string() } else { written }
}

fn read(path: &str) -> Result<(PackedByteArray, Format), Problem> {
    let problem = |message: &str| Problem::on_line(0, message);
    if path.starts_with("uid://") {
        return Err(problem("a file with this id is not found. Choose chart_file again."));
    }
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(|| match FileAccess::file_exists(path) {
        true => problem("the file can't be opened. Check its permissions."),
        false => problem("the file is not found, so it can't be opened. Check chart_file."),
    })?;
    let format = Format::of_path(path).ok_or_else(|| problem("a chart file ends in .scxml or .json. Rename it."))?;
    let length = file.get_length();
    file::size_problem(length).map_or(Ok(()), Err)?;
    Ok((file.get_buffer(length as i64), format))
}
