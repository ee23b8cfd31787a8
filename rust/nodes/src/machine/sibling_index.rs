//! What `add_transition` has to know of a parent's other transitions, without reading them all again for each new one.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU64, Ordering};

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::chart::{PartSettings, TransitionSettings};
use crate::engine::StateTransition;
use crate::engine::main_thread::Table;
use crate::engine::name::Name;
use crate::engine::tree::NodeId;

/// How many times any transition has been given a parent or an event, on any thread.
static CHANGES: AtomicU64 = AtomicU64::new(0);
/// An index of fewer children is quicker to make again than it is worth keeping.
const MANY: usize = 16;

pub(crate) fn transition_changed() {
    CHANGES.fetch_add(1, Ordering::Relaxed);
}

/// The transitions under one parent. Any of them may have left since.
pub(super) struct SiblingIndex {
    parent: NodeId,
    by_event: FxHashMap<Name, Vec<NodeId>>,
    /// For each name that was asked for, the one that the engine last made of it.
    names: FxHashMap<String, String>,
    /// What `CHANGES` is for as long as it is right.
    changes: u64,
}

#[derive(Default)]
struct Kept {
    indexes: RefCell<FxHashMap<InstanceId, SiblingIndex>>,
    changes: Cell<u64>,
}

impl Table for Kept {}
main_thread_table!(Kept);

impl SiblingIndex {
    pub(super) fn of(parent: NodeId) -> Self {
        let changes = CHANGES.load(Ordering::Relaxed);
        let kept = Kept::current().and_then(|kept| {
            if kept.changes.replace(changes) != changes {
                kept.indexes.take();
            }
            kept.indexes.borrow_mut().remove(&parent.id())
        });
        let index = kept.unwrap_or_else(|| {
            let mut index = Self { parent, by_event: FxHashMap::default(), names: FxHashMap::default(), changes };
            parent.children().filter(|child| child.is::<StateTransition>()).for_each(|child| index.note(child));
            index
        });
        Self { changes, ..index }
    }

    fn note(&mut self, transition: NodeId) {
        self.by_event.entry(Name(TransitionSettings::of(transition.id()).event)).or_default().push(transition);
    }

    /// The settings of those with this event.
    pub(super) fn on_event(&self, event: &StringName) -> impl Iterator<Item = TransitionSettings> {
        let listed = self.by_event.get(&Name(event.clone())).into_iter().flatten();
        listed.filter(|node| node.parent() == Some(self.parent)).map(|node| TransitionSettings::of(node.id()))
    }

    /// Adds a transition with this name, and a number if that is taken. False if the parent refuses it.
    pub(super) fn add(mut self, mut transition: Gd<Node>, name: String) -> bool {
        let Some(mut parent) = self.parent.get() else { return false };
        // The engine counts up from the name that it is given.
        transition.set("name", &self.names.get(&name).unwrap_or(&name).to_variant());
        let node = NodeId::of(&transition);
        parent.add_child_ex(&transition).force_readable_name(true).done();
        let is_added = node.parent().is_some();
        let is_only_change = CHANGES.load(Ordering::Relaxed) == self.changes + 1;
        if let Some(kept) = Kept::current().filter(|_| is_added && is_only_change) {
            kept.changes.set(self.changes + 1);
            if self.parent.child_count() >= MANY {
                self.note(node);
                self.names.insert(name, node.name().to_string());
                kept.indexes.borrow_mut().insert(self.parent.id(), self);
            }
        }
        is_added
    }
}
