//! Getting files into an exported game that the editor does not take for resources: `.scxml` charts, and the C# layer's
//! base class.

mod action_script;
mod nodes;

use godot::classes::{
    DirAccess, EditorFileSystemDirectory, EditorInterface, FileAccess, IEditorExportPlugin, IEditorPlugin,
};
use godot::prelude::*;
use state_machine_core::file::Format;

use crate::engine::State;

/// The editor loads a library's plugins by itself, so this one works while the addon's plugin is off.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin, rename = StateMachineExportPlugin)]
struct Plugin {
    base: Base<godot::classes::EditorPlugin>,
    exporter: Option<Gd<Exporter>>,
}

#[godot_api]
impl IEditorPlugin for Plugin {
    fn enter_tree(&mut self) {
        let exporter = self.exporter.insert(Exporter::new_gd()).clone();
        self.base_mut().add_export_plugin(&exporter);
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorExportPlugin, rename = StateMachineScxmlExporter)]
struct Exporter {
    base: Base<godot::classes::EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for Exporter {
    fn get_name(&self) -> GString {
        "StateMachineScxml".into()
    }

    fn export_begin(&mut self, features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        // A debug build reads the file of each C# script, though only the compiled code is used.
        let base_class = format!("res://addons/state_machine/csharp/{}.cs", State::class_id());
        if features.contains("dotnet") && FileAccess::file_exists(&base_class) {
            self.base_mut().add_file(&base_class, &PackedByteArray::from(b"\n"), false);
        }
        let excluded = self.base().get_export_preset().map(|preset| preset.get_exclude_filter()).unwrap_or_default();
        let excluded = excluded.split(",");
        let root = EditorInterface::singleton().get_resource_filesystem().and_then(|files| files.get_filesystem());
        for path in root.map(scxml_files).unwrap_or_default() {
            let is_matched_by = |pattern: &GString| {
                let pattern = pattern.strip_edges();
                path.matchn_glob(&pattern) || path.trim_prefix("res://").matchn_glob(&pattern)
            };
            if !excluded.as_slice().iter().any(is_matched_by) {
                self.base_mut().add_file(&path, &FileAccess::get_file_as_bytes(&path), false);
            }
        }
    }

    /// A filter of the user's own would add the file a second time.
    fn export_file(&mut self, path: GString, _class: GString, _features: PackedStringArray) {
        if is_scxml(&path) {
            self.base_mut().skip();
        }
    }

    // The trait requires these three, which the editor calls only on a plugin that asks to customise.
    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

fn is_scxml(path: &GString) -> bool {
    Format::of_path(&path.to_string()) == Some(Format::Scxml)
}

/// The editor's own folders leave out hidden and ignored ones, but list no file that is not a resource.
fn scxml_files(root: Gd<EditorFileSystemDirectory>) -> Vec<GString> {
    let (mut folders, mut found) = (vec![root], Vec::new());
    while let Some(folder) = folders.pop() {
        let path = folder.get_path();
        let names = DirAccess::get_files_at(&path);
        found.extend(names.as_slice().iter().filter(|name| is_scxml(name)).map(|name| path.path_join(name)));
        folders.extend((0..folder.get_subdir_count()).filter_map(|index| folder.get_subdir(index)));
    }
    found
}
