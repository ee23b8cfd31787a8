//! Reaching a board from whichever thread asks. Any may use it until the main thread has, and after that no other may.

use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::Time;

use super::live::lifetime_of;
use super::object::{Custody, Draft};
use super::{Board, Contents, StateBlackboard};
use crate::engine::main_thread;
use crate::engine::name::EventNames;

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

/// A blackboard, with typed values. The [`StateBlackboard`] behind it is what scripts see and what machines share.
#[derive(Clone)]
pub struct Blackboard(pub(crate) Option<(Gd<StateBlackboard>, Handle)>);

impl From<Gd<StateBlackboard>> for Blackboard {
    fn from(object: Gd<StateBlackboard>) -> Self {
        let handle = Handle::of(object.instance_id());
        Self(Some((object, handle)))
    }
}

fn key(text: &str) -> StringName {
    EventNames::current().map_or_else(|| text.into(), |names| names.name(text))
}

impl Blackboard {
    fn handle(&self) -> Option<&Handle> {
        self.0.as_ref().map(|(_, handle)| handle)
    }

    /// The value, here or in a parent, if there is one and it is a `T`.
    pub fn get<T: FromGodot>(&self, name: &str) -> Option<T> {
        self.handle()?.get(&key(name))?.try_to_relaxed().ok()
    }

    /// Sets a value.
    pub fn set(&self, name: &str, value: impl ToGodot) {
        self.set_for(name, value, 0.0);
    }

    /// Sets a value that expires after `seconds`.
    pub fn set_for(&self, name: &str, value: impl ToGodot, seconds: f64) {
        self.handle().inspect(|board| board.set(&key(name), &value.to_variant(), seconds));
    }

    /// Whether there is a value, here or in a parent.
    pub fn has(&self, name: &str) -> bool {
        self.handle().is_some_and(|board| board.get(&key(name)).is_some())
    }

    /// Erases this board's own value. False if it had none.
    pub fn erase(&self, name: &str) -> bool {
        self.handle().is_some_and(|board| board.erase(&key(name)))
    }

    /// The object, to assign to other machines or to connect to.
    pub fn object(&self) -> Option<Gd<StateBlackboard>> {
        self.0.as_ref().map(|(object, _)| object.clone())
    }
}
