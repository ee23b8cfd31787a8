//! `sync_state`: telling other peers the active states, and following the peer that has authority.

use std::rc::Rc;

use godot::classes::MultiplayerSynchronizer;
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::prelude::*;

use super::{Runtime, Site};
use crate::report;

fn lacks_authority(node: &Gd<Node>) -> bool {
    let peer = node.get_multiplayer().and_then(|api| api.get_multiplayer_peer());
    // A peer that is not connected has no id to ask for.
    let peer = peer.filter(|peer| peer.get_connection_status() != ConnectionStatus::DISCONNECTED);
    peer.is_some_and(|peer| peer.get_unique_id() != node.get_multiplayer_authority())
}

fn synchronizes(synchronizer: &Gd<MultiplayerSynchronizer>, machine: &Gd<Node>) -> bool {
    let (Some(root), Some(config)) =
        (synchronizer.get_node_or_null(&synchronizer.get_root_path()), synchronizer.get_replication_config())
    else {
        return false;
    };
    config.get_properties().iter_shared().any(|path| {
        let path = path.to_string();
        path.strip_suffix(":sync_state")
            .and_then(|node| root.get_node_or_null(if node.is_empty() { "." } else { node }))
            .as_ref()
            == Some(machine)
    })
}

impl Runtime {
    /// Follows from the start if the scene synchronises this machine, so that it decides nothing before the first packet.
    pub(super) fn find_synchronizer(&self) {
        let Some(node) = self.node().filter(|node| lacks_authority(node)) else { return };
        let scene = node.get_owner().or_else(|| node.get_parent()).unwrap_or_else(|| node.clone());
        let found = scene.find_children_ex("*").type_("MultiplayerSynchronizer").owned(false).done();
        if found
            .iter_shared()
            .filter_map(|child| child.try_cast().ok())
            .any(|synchronizer| synchronizes(&synchronizer, node))
        {
            self.parts().core.set_following(true);
        }
    }

    /// Stops following once this peer has gained authority, or has lost the network.
    pub(super) fn check_authority(&self) {
        let parts = self.parts.borrow();
        if parts.core.is_following() {
            self.touched.set(true);
            if self.is_in_tree() && self.node().is_some_and(|node| !lacks_authority(node)) {
                parts.core.set_following(false);
            }
        }
    }

    pub(crate) fn sync_state(&self) -> PackedByteArray {
        self.pending_sync
            .borrow()
            .as_deref()
            .map_or_else(|| self.parts().core.sync_bytes().into(), PackedByteArray::from)
    }

    pub(crate) fn set_sync_state(self: &Rc<Self>, bytes: &[u8]) {
        if let Err(error) = self.parts().core.chart().read_sync_bytes(bytes) {
            return report::error(self.id, format!("sync_state was ignored: {error}"));
        }
        self.pending_sync.replace(Some(bytes.into()));
        self.has_chores.set(true);
        self.settle();
    }

    pub(super) fn apply_pending_sync(self: &Rc<Self>) {
        let parts = self.parts();
        if parts.core.is_suspended() {
            return;
        }
        let (Some(bytes), Some(node)) = (self.pending_sync.take(), self.node()) else { return };
        if !parts.core.is_running() && !self.is_startable() {
            return;
        }
        parts.core.take_waiting();
        parts.core.set_following(lacks_authority(node));
        if let Err(error) = parts.core.follow(&mut Site { runtime: self, parts: &parts }, &bytes) {
            report::error(self.id, format!("sync_state was ignored: {error}"));
        }
    }
}
