//! Paths in a scene file that lead to no node. Godot loads them as null, and says nothing.

use godot::classes::{ResourceLoader, SceneState};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::tree::NodeId;

/// Reads each scene once, however many of its nodes are asked about.
#[derive(Default)]
pub(super) struct ScenePaths {
    /// By file, the value of each property that is a path, under "node's path:property".
    by_file: FxHashMap<String, FxHashMap<String, NodePath>>,
}

impl ScenePaths {
    /// The path that a scene gives for a property of `node`, if it leads nowhere.
    pub(super) fn broken(&mut self, node: NodeId, property: &str) -> Option<String> {
        let node = node.get()?;
        let scenes: Vec<_> = std::iter::successors(Some(node.clone()), |node| node.get_owner()).collect();
        // An outer scene overrides the scenes that it has instances of.
        let path = scenes.iter().rev().find_map(|root| {
            let file = Some(root.get_scene_file_path()).filter(|file| !file.is_empty())?;
            let paths = self.by_file.entry(file.to_string()).or_insert_with(|| read(&file));
            paths.get(&format!("{}:{property}", root.get_path_to(&node))).cloned()
        })?;
        let is_reachable = node.is_inside_tree() || !path.is_absolute();
        let is_sound = path.is_empty() || is_reachable && node.has_node(&path);
        (!is_sound).then(|| path.to_string())
    }
}

fn read(file: &GString) -> FxHashMap<String, NodePath> {
    let scene = ResourceLoader::singleton().exists(file).then(|| try_load::<PackedScene>(file).ok()).flatten();
    let inherited = |state: &Gd<SceneState>| state.get_node_instance(0)?.get_state();
    let mut paths = FxHashMap::default();
    for state in std::iter::successors(scene.and_then(|scene| scene.get_state()), inherited) {
        for node in 0..state.get_node_count() {
            for index in 0..state.get_node_property_count(node) {
                let name = state.get_node_property_name(node, index);
                if ["target", "initial_state", "agent", "state_animator"].into_iter().any(|known| name == known) {
                    let key = format!("{}:{name}", state.get_node_path(node).to_string().trim_start_matches("./"));
                    paths.entry(key).or_insert(state.get_node_property_value(node, index).try_to().unwrap_or_default());
                }
            }
        }
    }
    paths
}
