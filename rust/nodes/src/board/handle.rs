//! Reaching a board from whichever thread asks. Any may use it until the main thread has, and after that no other may.

use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::Time;

use super::live::lifetime_of;
use super::object::{Custody, Draft};
use super::{Board, Contents, StateBlackboard};
use crate::engine::main_thread;

#[derive(Clone)]
pub(crate) enum Handle {
    MainThread(Rc<Board>),
    OtherThread(InstanceId),
}

/// Uses a board's draft under its lock, or says that the main thread has taken it over.
#[cold]
fn with_draft<R>(id: InstanceId, access: impl FnOnce(&mut Draft) -> R) -> Option<R> {
    let mut object = Gd::<StateBlackboard>::try_from_instance_id(id).ok()?;
    let result = match &mut object.bind_mut().custody {
        Custody::Object(draft) => Some(access(draft.get_or_insert_default())),
        Custody::MainThread(_) => None,
    };
    result.or_else(|| {
        main_thread::refuse(id);
        None
    })
}

impl Handle {
    #[inline]
    pub(crate) fn of(object: InstanceId) -> Self {
        Board::of(object).map_or(Self::OtherThread(object), Self::MainThread)
    }

    #[inline]
    pub(crate) fn get(&self, key: &StringName) -> Option<Variant> {
        match self {
            Self::MainThread(board) => board.get(key),
            Self::OtherThread(id) => with_draft(*id, |draft| draft.values.get(key).cloned())?,
        }
    }

    /// As a guard reads it: a key that has been erased or has expired is null.
    pub(super) fn get_or_null(&self, key: &StringName) -> Option<Variant> {
        self.get(key).or_else(|| matches!(self, Self::MainThread(board) if board.has_lost(key)).then(Variant::nil))
    }

    #[inline]
    pub(crate) fn set(&self, key: &StringName, value: &Variant, seconds: f64) {
        match self {
            Self::MainThread(board) => board.set(key, value, seconds),
            Self::OtherThread(id) => {
                let lifetime = lifetime_of(|| *id, key, seconds);
                lifetime.and_then(|lifetime| with_draft(*id, |draft| draft.values.set(key, value, lifetime)));
            }
        }
    }

    pub(crate) fn erase(&self, key: &StringName) -> bool {
        match self {
            Self::MainThread(board) => board.erase(key),
            Self::OtherThread(id) => with_draft(*id, |draft| draft.values.erase(key)).flatten().is_some(),
        }
    }

    /// Its own keys, in the order that they were set.
    pub(crate) fn keys(&self) -> Vec<StringName> {
        match self {
            Self::MainThread(board) => board.values.borrow().keys(),
            Self::OtherThread(id) => with_draft(*id, |draft| draft.values.keys()).unwrap_or_default(),
        }
    }

    /// The keys that a guard can read.
    pub(crate) fn visible_keys(&self) -> Vec<StringName> {
        if let Self::MainThread(board) = self { board.visible_keys() } else { self.keys() }
    }

    pub(crate) fn parent(&self) -> Option<Gd<StateBlackboard>> {
        match self {
            Self::MainThread(board) => board.parent(),
            Self::OtherThread(id) => with_draft(*id, |draft| draft.parent.clone())?,
        }
    }

    pub(crate) fn set_parent(&self, parent: Option<Gd<StateBlackboard>>) {
        match self {
            Self::MainThread(board) => board.set_parent(parent),
            Self::OtherThread(id) => drop(with_draft(*id, |draft| std::mem::replace(&mut draft.parent, parent))),
        }
    }

    pub(crate) fn contents(&self) -> Option<Contents> {
        match self {
            Self::MainThread(board) => Some(board.contents()),
            Self::OtherThread(id) => with_draft(*id, |draft| draft.values.contents(Time::ZERO)),
        }
    }

    /// Replaces its values. False if this thread may not.
    pub(crate) fn load(&self, contents: &Contents) -> bool {
        match self {
            Self::MainThread(board) => {
                board.load(contents);
                true
            }
            Self::OtherThread(id) => with_draft(*id, |draft| draft.values.restore(contents, Time::ZERO)).is_some(),
        }
    }
}
