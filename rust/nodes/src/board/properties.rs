//! A board's keys as its properties, as in `blackboard.speed = 4`. The engine asks here before it looks at the class.

use godot::classes::ClassDb;
use godot::prelude::*;

use super::{Handle, StateBlackboard};
use crate::engine::main_thread::Table;
use crate::engine::name::NameMap;

/// The names that the class itself has.
struct Members(NameMap<()>);

impl Table for Members {}
main_thread_table!(Members);

impl Default for Members {
    fn default() -> Self {
        let (classes, class) = (ClassDb::singleton(), StateBlackboard::class_id().to_string_name());
        let lists = [
            classes.class_get_method_list(&class),
            classes.class_get_signal_list(&class),
            classes.class_get_property_list(&class),
        ];
        let listed = lists.iter().flat_map(Array::iter_shared).filter_map(|member| member.get("name"));
        let constants = classes.class_get_integer_constant_list(&class).to_vec();
        let mut names = NameMap::default();
        for name in listed.map(|name| name.stringify()).chain(constants).chain(["script".into(), "free".into()]) {
            names.insert(&StringName::from(&name), ());
        }
        Self(names)
    }
}

fn is_member(name: &StringName) -> bool {
    Members::current().unwrap_or_default().0.get(name).is_some()
}

pub(super) fn get(board: InstanceId, key: &StringName) -> Option<Variant> {
    if is_member(key) { None } else { Handle::of(board).get_or_null(key) }
}

/// False if the name is not for a key.
pub(super) fn set(board: InstanceId, key: &StringName, value: &Variant) -> bool {
    // The engine keeps an object's metadata under such names.
    let is_key = !is_member(key) && !key.begins_with("metadata/");
    if is_key {
        Handle::of(board).set(key, value, 0.0);
    }
    is_key
}
