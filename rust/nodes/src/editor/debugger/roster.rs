//! The list of a game's machines.

use std::cell::RefCell;

use godot::prelude::*;

use crate::machine::Machines;

/// More rows than this are no use to a reader, who can filter instead.
const MOST_ROWS: usize = 200;

#[derive(Default)]
pub(super) struct Roster {
    /// The filter and the machines that the editor was last told of.
    last: RefCell<(String, Vec<InstanceId>)>,
}

impl Roster {
    /// Sends the machines whose paths hold every word of `filter`, unless the editor `has_list` and it would be the same.
    /// The one at the path `favorite` is listed even in a crowd.
    pub(super) fn send(&self, filter: &str, favorite: &str, has_list: bool) {
        let is_listed = |node: &Gd<Node>| node.is_inside_tree();
        let ids: Vec<_> =
            Machines::all().iter().filter_map(|it| it.node()).filter(is_listed).map(|it| it.instance_id()).collect();
        let now = (filter.to_lowercase(), ids);
        if self.last.replace(now.clone()) == now && has_list {
            return;
        }
        let (filter, ids) = now;

        let nodes = ids.iter().filter_map(|&id| Gd::<Node>::try_from_instance_id(id).ok());
        let matching = |node: Gd<Node>| {
            let path = node.get_path().to_string();
            let lowercase = path.to_lowercase();
            filter.split_whitespace().all(|word| lowercase.contains(word)).then(|| (node.instance_id(), path))
        };
        let mut rows: Vec<_> = nodes.clone().filter_map(matching).take(MOST_ROWS).collect();
        let favorite = nodes.take(1).filter(|_| !favorite.is_empty()).find_map(|any| any.get_node_or_null(favorite));
        let favorite = favorite.filter(|node| ids.binary_search(&node.instance_id()).is_ok()).and_then(matching);
        if let Some(favorite) = favorite.filter(|favorite| !rows.contains(favorite)) {
            rows.push(favorite);
        }
        let rows: Array<_> = rows.iter().map(|(id, path)| varray![id.to_i64(), path.as_str()]).collect();
        super::send("machines", &varray![&rows, ids.len() as i64]);
    }
}
