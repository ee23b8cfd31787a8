//! `sync_state`: telling other peers the active states, and following the peer that has authority.

use std::cell::{Cell, RefCell};

use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{MultiplayerPeer, MultiplayerSynchronizer};
use godot::prelude::*;

use super::MachineHost;
use crate::engine::tree::NodeId;
use crate::engine::{cast, report};

/// How many of a machine's siblings are looked at for its synchronizer while there is no network.
const SIBLINGS: usize = 64;

#[derive(Default)]
pub(super) struct Network {
    /// The node that sends `sync_state`. As in the engine, its authority is the one that counts.
    synchronizer: Cell<Option<NodeId>>,
    /// Bytes that wait for the machine to be idle and launched.
    pending: RefCell<Option<Box<[u8]>>>,
}

impl Network {
    pub(super) fn has_pending_states(&self) -> bool {
        self.pending.borrow().is_some()
    }

    pub(super) fn cancel(&self) {
        self.pending.take();
    }
}

/// A peer that is not connected has no id to ask for.
fn connected_peer(node: &Gd<Node>) -> Option<Gd<MultiplayerPeer>> {
    let peer = node.get_multiplayer()?.get_multiplayer_peer();
    peer.filter(|peer| peer.get_connection_status() != ConnectionStatus::DISCONNECTED)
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

impl MachineHost<'_> {
    /// Follows from the start if the scene synchronises this machine, so that it decides nothing before the first packet.
    pub(super) fn follow_if_synchronized(&self) {
        let Some(node) = self.runtime.node() else { return };
        let Some(peer) = connected_peer(&node) else { return };
        // A search of the whole scene is too slow for each spawn of a game that has no network.
        let is_offline = peer.get_unique_id() == node.get_multiplayer_authority()
            && peer.clone().try_cast::<godot::classes::OfflineMultiplayerPeer>().is_ok();
        if self.find_synchronizer(&node, !is_offline) && self.lacks_authority() {
            self.core().set_following(true);
        }
    }

    fn find_synchronizer(&self, node: &Gd<Node>, in_whole_scene: bool) -> bool {
        let known = &self.runtime.network.synchronizer;
        if known.get().and_then(NodeId::get).is_none() {
            let candidates: Vec<_> = if in_whole_scene {
                let scene = node.get_owner().or_else(|| node.get_parent()).unwrap_or_else(|| node.clone());
                let found = scene.find_children_ex("*").type_("MultiplayerSynchronizer").owned(false).done();
                found.iter_shared().map(|child| NodeId::of(&child)).collect()
            } else {
                let siblings = self.runtime.node.parent().into_iter().flat_map(NodeId::children).take(SIBLINGS);
                siblings.filter(|&sibling| sibling != self.runtime.node).collect()
            };
            known.set(candidates.into_iter().find(|it| cast::node(it.id()).is_some_and(|it| synchronizes(&it, node))));
        }
        known.get().is_some()
    }

    fn lacks_authority(&self) -> bool {
        let Some(node) = self.runtime.node() else { return false };
        let sender = self.runtime.network.synchronizer.get().and_then(NodeId::get).unwrap_or_else(|| node.clone());
        connected_peer(&node).is_some_and(|peer| peer.get_unique_id() != sender.get_multiplayer_authority())
    }

    /// Stops following once this peer has gained authority, or has lost the network.
    #[inline]
    pub(super) fn check_authority(&self) {
        if self.core().is_following() && self.runtime.presence.get().is_in_tree() && !self.lacks_authority() {
            self.core().set_following(false);
        }
    }

    pub(crate) fn sync_state(&self) -> PackedByteArray {
        let pending = self.runtime.network.pending.borrow();
        pending.as_deref().map_or_else(|| self.core().sync_bytes().into(), PackedByteArray::from)
    }

    /// Before its launch a machine may not have all its states yet, so the bytes are checked then.
    pub(crate) fn set_sync_state(&self, bytes: &[u8]) {
        if !self.runtime.is_launched() || self.suits(bytes) {
            self.runtime.network.pending.replace(Some(bytes.into()));
            self.runtime.has_pending.set(true);
        }
    }

    fn suits(&self, bytes: &[u8]) -> bool {
        let leaves = self.core().chart().read_sync_bytes(bytes);
        leaves.inspect_err(|error| report::error(self.runtime.id(), format!("sync_state was ignored: {error}"))).is_ok()
    }

    pub(super) fn apply_pending_states(&mut self) {
        let (runtime, core) = (self.runtime, self.core());
        let Some((bytes, node)) = runtime.network.pending.take().zip(runtime.node()) else { return };
        if self.suits(&bytes) && (core.is_running() || self.is_startable()) {
            self.find_synchronizer(&node, true);
            core.take_waiting();
            core.set_following(self.lacks_authority());
            core.follow(self, &bytes).ok();
        }
    }
}
