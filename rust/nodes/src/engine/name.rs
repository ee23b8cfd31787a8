//! Godot's names, made cheap to look up and to pass to the interpreter.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};

use godot::prelude::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::call::identity;
use super::main_thread::Table;

/// A `StringName` that is hashed and compared with no call into the engine.
#[derive(Clone, Debug, Default)]
pub(crate) struct Name(pub(crate) StringName);

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        identity(&self.0) == identity(&other.0)
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        identity(&self.0).hash(state);
    }
}

/// A table keyed by name, which keeps its keys alive so that their identities stay theirs.
pub(crate) struct NameMap<V>(FxHashMap<usize, (StringName, V)>);

impl<V> Default for NameMap<V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<V> NameMap<V> {
    #[inline]
    pub(crate) fn get(&self, name: &StringName) -> Option<&V> {
        self.0.get(&identity(name)).map(|(_, value)| value)
    }

    pub(crate) fn insert(&mut self, name: &StringName, value: V) {
        self.0.insert(identity(name), (name.clone(), value));
    }
}

/// Converts the names of events and actions both ways, without allocating for one that it has seen.
#[derive(Default)]
pub(crate) struct EventNames {
    texts: RefCell<NameMap<SmolStr>>,
    names: RefCell<FxHashMap<SmolStr, Variant>>,
}

impl Table for EventNames {}
main_thread_table!(EventNames);

impl EventNames {
    /// A game that makes names up as it goes must not grow the tables for ever.
    const MOST: usize = 4096;

    #[inline]
    pub(crate) fn text(&self, name: &StringName) -> SmolStr {
        let mut texts = self.texts.borrow_mut();
        texts.get(name).cloned().unwrap_or_else(|| {
            if texts.0.len() >= Self::MOST {
                texts.0.clear();
            }
            let text = SmolStr::from(name.to_string());
            texts.insert(name, text.clone());
            text
        })
    }

    pub(crate) fn variant(&self, text: &str) -> Variant {
        let mut names = self.names.borrow_mut();
        names.get(text).cloned().unwrap_or_else(|| {
            if names.len() >= Self::MOST {
                names.clear();
            }
            names.entry(text.into()).or_insert(StringName::from(text).to_variant()).clone()
        })
    }

    pub(crate) fn name(&self, text: &str) -> StringName {
        self.variant(text).to()
    }
}
