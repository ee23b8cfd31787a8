//! What nodes would hold in their fields, by id. Any thread may build nodes, so any may reach it.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Mutex, MutexGuard};

use godot::obj::{Bounds, bounds};
use godot::prelude::*;

use super::main_thread::lock;

pub(crate) struct NodeTable<T: Send>(Mutex<BTreeMap<InstanceId, T>>);

impl<T: Send> NodeTable<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// Nothing that can run a script, such as dropping a Callable, may happen while the result lives.
    pub(crate) fn lock(&self) -> MutexGuard<'_, BTreeMap<InstanceId, T>> {
        lock(&self.0)
    }

    pub(crate) fn remove(&self, node: InstanceId) -> Option<T> {
        self.lock().remove(&node)
    }
}

/// One of the engine's reference-counted values, as a node's field holds it.
#[derive(Clone, PartialEq)]
pub(crate) struct NodeField<T>(pub(crate) T);

// SAFETY: the engine counts references to a Callable atomically. gdext checks the thread of one that wraps a closure.
unsafe impl Send for NodeField<Callable> {}
// SAFETY: the engine counts references to a Dictionary atomically, and its contents move between threads with its node.
unsafe impl Send for NodeField<AnyDictionary> {}
// SAFETY: as for a Dictionary, which can hold any Variant.
unsafe impl Send for NodeField<Variant> {}
// SAFETY: the engine counts references to an object atomically, and gdext's binds lock across threads.
// Without the `threads` feature, gdext refuses any use of it on another thread.
unsafe impl<T: GodotClass + Bounds<Memory = bounds::MemRefCounted>> Send for NodeField<Gd<T>> {}

impl<T> Deref for NodeField<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
