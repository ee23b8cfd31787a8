//! Errors and warnings that say which node they are about.

use std::fmt::Display;

use godot::prelude::*;

/// A node's path, also outside the tree, where the engine has none.
pub(crate) fn path_of(node: &Gd<Node>) -> String {
    let chain = std::iter::successors(Some(node.clone()), |node| node.get_parent());
    let name = |node: Gd<Node>| {
        Some(node.get_name().to_string()).filter(|name| !name.is_empty()).unwrap_or_else(|| node.get_class().into())
    };
    let mut names: Vec<_> = chain.map(name).collect();
    if node.is_inside_tree() {
        names.push(String::new());
    }
    names.reverse();
    names.join("/")
}

fn subject(object: InstanceId) -> String {
    match Gd::<Object>::try_from_instance_id(object).map(Gd::try_cast::<Node>) {
        Ok(Ok(node)) => path_of(&node),
        Ok(Err(object)) => object.get_class().into(),
        Err(_) => "A freed state machine".into(),
    }
}

#[cold]
pub(crate) fn error(object: InstanceId, message: impl Display) {
    godot_error!("{}: {message}", subject(object));
}

#[cold]
pub(crate) fn warning(object: InstanceId, message: impl Display) {
    godot_warn!("{}: {message}", subject(object));
}

#[cold]
pub(super) fn wrong_thread(object: InstanceId) {
    godot_error!(
        "A state machine and its blackboard belong to the main thread, but object {object} was used from another thread. \
         Nothing was changed. Use call_deferred() or set_deferred() there."
    );
}
