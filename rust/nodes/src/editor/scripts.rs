//! Finding the scripts that may drive a machine: its own, its scene's and the project's.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use godot::classes::{EditorInterface, FileAccess, Script};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::source::Source;
use crate::engine::main_thread::lock;

/// Each script file that has been read, with when it was last written.
static FILES: Mutex<BTreeMap<String, (u64, Arc<Source>)>> = Mutex::new(BTreeMap::new());

/// Reads each script once, however many nodes share it.
#[derive(Default)]
pub(super) struct Scripts {
    read: FxHashMap<InstanceId, Arc<Source>>,
}

impl Scripts {
    /// The path and the source of a node's script, and then of each script that it extends.
    pub(super) fn of(&mut self, node: &Gd<Node>) -> Vec<(String, Arc<Source>)> {
        let read = |script: Gd<Script>| {
            let source = self.read.entry(script.instance_id());
            let source = source.or_insert_with(|| Arc::new(Source::read(&script.get_source_code().to_string())));
            (script.get_path().to_string(), Arc::clone(source))
        };
        std::iter::successors(node.get_script(), |script| script.get_base_script()).map(read).collect()
    }
}

/// A node and everything under it.
pub(super) fn subtree(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let below = root.find_children_ex("*").owned(false).done();
    std::iter::once(root.clone()).chain(below.iter_shared()).collect()
}

/// The root of the scene that a node is saved in.
pub(super) fn scene_of(node: &Gd<Node>) -> Gd<Node> {
    node.get_owner().unwrap_or_else(|| node.clone())
}

/// Every script file that the editor knows, apart from the addon's own.
pub(super) fn in_project() -> Vec<Arc<Source>> {
    let top = EditorInterface::singleton().get_resource_filesystem().and_then(|files| files.get_filesystem());
    let mut folders: Vec<_> = top.into_iter().collect();
    let mut sources = Vec::new();
    while let Some(folder) = folders.pop() {
        let inner = (0..folder.get_subdir_count()).filter_map(|index| folder.get_subdir(index));
        folders.extend(inner.filter(|inner| inner.get_path() != "res://addons/state_machine/"));
        let paths = (0..folder.get_file_count()).map(|index| folder.get_file_path(index));
        sources
            .extend(paths.filter(|path| path.ends_with(".gd") || path.ends_with(".cs")).map(|path| read_file(&path)));
    }
    sources
}

fn read_file(path: &GString) -> Arc<Source> {
    let files = || lock(&FILES);
    // The editor's list may be older than the disk.
    if !FileAccess::file_exists(path) {
        return Arc::default();
    }
    let written = FileAccess::get_modified_time(path);
    if let Some((_, source)) = files().get(&path.to_string()).filter(|(read, _)| *read == written) {
        return Arc::clone(source);
    }
    let source = Arc::new(Source::read(&FileAccess::get_file_as_string(path).to_string()));
    files().insert(path.to_string(), (written, Arc::clone(&source)));
    source
}
