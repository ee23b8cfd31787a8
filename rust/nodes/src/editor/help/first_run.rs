//! Keeping the pages on the first run of a version of Godot.
//!
//! With no cache of its own help, the editor builds one and drops the pages of every extension. It reads them again
//! whenever it hears that extensions were reloaded, so it is told that as soon as the new cache is there.

use godot::classes::{
    DirAccess, DisplayServer, EditorInterface, EditorPlugin, FileAccess, GDExtensionManager, IEditorPlugin, Time,
};
use godot::prelude::*;

/// For how many seconds the cache is looked at, once in each.
const PATIENCE: f64 = 60.0;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin, rename = StateMachineHelpPlugin)]
struct Plugin {
    base: Base<EditorPlugin>,
    waited: f64,
}

#[godot_api]
impl IEditorPlugin for Plugin {
    fn process(&mut self, delta: f64) {
        let before = self.waited;
        self.waited += delta;
        if self.waited.floor() == before.floor() {
            return;
        }
        let is_read = DisplayServer::singleton().get_name() != "headless";
        let is_due = is_read && is_cache_new();
        if is_due {
            GDExtensionManager::singleton().call_deferred("emit_signal", vslice!["extensions_reloaded"]);
        }
        if is_due || !is_read || self.waited > PATIENCE {
            self.base_mut().set_process(false);
        }
    }
}

fn is_cache_new() -> bool {
    let Some(paths) = EditorInterface::singleton().get_editor_paths() else { return false };
    let (time, folder) = (Time::singleton(), paths.get_cache_dir());
    let started = time.get_unix_time_from_system() as u64 - time.get_ticks_msec() / 1000;
    let is_new = |name: &GString| FileAccess::get_modified_time(&folder.path_join(name)) >= started;
    DirAccess::get_files_at(&folder).as_slice().iter().any(|name| name.begins_with("editor_doc_cache") && is_new(name))
}
