//! Reading a machine's `chart_file`.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;
use state_machine_core::file::{self, Format};
use state_machine_core::{Definition, Problem};

/// A file as far as it could be read.
#[derive(Default)]
pub(crate) struct ChartFile {
    pub(crate) path: String,
    pub(crate) definition: Definition,
    pub(crate) problems: Vec<Problem>,
}

static FILES: Mutex<BTreeMap<String, Arc<ChartFile>>> = Mutex::new(BTreeMap::new());

/// The file at `path`. Machines share a compiled chart for as long as this gives them the same `Arc`.
pub(crate) fn load(path: &GString) -> Arc<ChartFile> {
    let mut files = FILES.lock().unwrap_or_else(PoisonError::into_inner);
    let file = files.entry(path.to_string()).or_insert_with_key(|path| {
        let (definition, problems) = read(path).unwrap_or_else(|problem| (Definition::default(), vec![problem]));
        Arc::new(ChartFile { path: path.clone(), definition, problems })
    });
    Arc::clone(file)
}

fn read(path: &str) -> Result<(Definition, Vec<Problem>), Problem> {
    let format =
        Format::of_path(path).ok_or_else(|| Problem::on_line(0, "a chart file ends in .scxml or .json. Rename it."))?;
    let mut file = FileAccess::open(path, ModeFlags::READ)
        .ok_or_else(|| Problem::on_line(0, "the file can't be opened. Check the path."))?;
    let length = file.get_length();
    file::size_problem(length).map_or(Ok(()), Err)?;
    Ok(file::read(file.get_buffer(length as i64).as_slice(), format))
}
