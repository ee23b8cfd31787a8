//! Getting `.scxml` files into an exported game. The editor exports only resources, as `.json` files already are.

use godot::classes::{Engine, IResourceFormatLoader, ResourceLoader};
use godot::prelude::*;

/// While this lives, the editor counts `.scxml` files as resources, whether or not the plugin is on.
pub(crate) struct ScxmlExport {
    loaders: Gd<ResourceLoader>,
    loader: Gd<Loader>,
}

impl ScxmlExport {
    pub(crate) fn register() -> Option<Self> {
        // By name, because gdext refuses `ResourceLoader::singleton()` until all the classes are registered.
        let mut loaders = Engine::singleton().get_singleton("ResourceLoader")?.try_cast::<ResourceLoader>().ok()?;
        let loader = Loader::new_gd();
        loaders.add_resource_format_loader(&loader);
        Some(Self { loaders, loader })
    }
}

impl Drop for ScxmlExport {
    fn drop(&mut self) {
        self.loaders.remove_resource_format_loader(&self.loader);
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = ResourceFormatLoader, rename = StateMachineScxmlLoader)]
struct Loader;

#[godot_api]
impl IResourceFormatLoader for Loader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        ["scxml".into()].into()
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if path.get_extension().to_lower() == "scxml" { "Resource".into() } else { GString::new() }
    }

    /// A machine reads the text itself, so the resource only stands in for the file.
    fn load(&self, _path: GString, _original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        Resource::new_gd().to_variant()
    }
}
