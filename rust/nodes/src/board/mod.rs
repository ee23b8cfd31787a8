//! What stands behind a `StateBlackboard`: values, their lifetimes, and who hears when they change.

mod contents;
mod lifetimes;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

pub(crate) use contents::Contents;
use godot::prelude::*;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use state_machine_core::Time;

use crate::classes::StateBlackboard;
use crate::ffi::call::identity;
use crate::report;
use crate::runtime::Runtime;
use crate::save::plain;
use crate::world::{World, world};

/// How many keys that have gone a board remembers, so that a guard reads them as null rather than as misspelt.
const MOST_GONE: usize = 1024;

/// One key. In a save, `expires` counts from the moment of saving.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) key: StringName,
    pub(crate) value: Variant,
    pub(crate) expires: Time,
}

/// The boards that the main thread has taken over, and the clock of those that are no machine's own.
#[derive(Default)]
pub(crate) struct Boards {
    all: RefCell<FxHashMap<InstanceId, Rc<Board>>>,
    aging: RefCell<Vec<Weak<Board>>>,
    now: Cell<Time>,
}

pub(crate) struct Board {
    id: InstanceId,
    entries: RefCell<IndexMap<usize, Entry, FxBuildHasher>>,
    gone: RefCell<IndexMap<usize, StringName, FxBuildHasher>>,
    next_expiry: Cell<Time>,
    parent_object: RefCell<Option<Gd<StateBlackboard>>>,
    parent: RefCell<Option<Rc<Board>>>,
    children: RefCell<Vec<Weak<Board>>>,
    /// The machine whose own board this is.
    owner: RefCell<Weak<Runtime>>,
    is_shared: Cell<bool>,
    is_aging: Cell<bool>,
    watchers: RefCell<Vec<Weak<Runtime>>>,
}

impl Boards {
    pub(crate) fn forget(&self, object: InstanceId) {
        let _board = self.all.borrow_mut().remove(&object);
    }

    pub(crate) fn take_all(&self) -> impl Sized + use<> {
        self.all.take()
    }
}

/// Walks a list that may change on the way.
fn each<T>(list: &RefCell<Vec<Weak<T>>>) -> impl Iterator<Item = Rc<T>> {
    (0..).map_while(|index| list.borrow().get(index).map(Weak::upgrade)).flatten()
}

/// Adds to a list, first sweeping out the dead whenever it would have to grow.
fn enlist<T>(list: &RefCell<Vec<Weak<T>>>, item: &Rc<T>) {
    let mut list = list.borrow_mut();
    if list.len() == list.capacity() {
        list.retain(|item| item.strong_count() > 0);
    }
    list.push(Rc::downgrade(item));
}

impl Board {
    fn new(id: InstanceId) -> Self {
        Self {
            id,
            entries: RefCell::default(),
            gone: RefCell::default(),
            next_expiry: Cell::new(Time::NEVER),
            parent_object: RefCell::default(),
            parent: RefCell::default(),
            children: RefCell::default(),
            owner: RefCell::default(),
            is_shared: Cell::new(false),
            is_aging: Cell::new(false),
            watchers: RefCell::default(),
        }
    }

    /// The board behind an object. Any thread may use it until the main thread has, and after that no other may.
    #[inline]
    pub(crate) fn of(id: InstanceId) -> Option<Rc<Self>> {
        let world = world();
        let known = world.as_ref().and_then(|world| world.boards.all.borrow().get(&id).cloned());
        known.or_else(|| Self::take_over(id, world))
    }

    #[cold]
    fn take_over(id: InstanceId, world: Option<Rc<World>>) -> Option<Rc<Self>> {
        let mut object = Gd::<StateBlackboard>::try_from_instance_id(id).ok()?;
        let mut bound = object.bind_mut();
        if bound.taken_over.is_some() {
            report::wrong_thread(id);
            return None;
        }
        let board = bound.board.take().unwrap_or_else(|| Rc::new(Self::new(id)));
        let Some(world) = world else { return Some(Rc::clone(bound.board.insert(board))) };
        bound.taken_over = Some(id);
        drop(bound);
        world.boards.all.borrow_mut().insert(id, Rc::clone(&board));
        board.change_clock(Time::ZERO);
        board.set_parent(board.parent_object.take());
        Some(board)
    }

    /// This board, and then its parents.
    fn search<R>(&self, find: impl Fn(&Self) -> Option<R>) -> Option<R> {
        find(self).or_else(|| {
            let mut parents =
                std::iter::successors(self.parent.borrow().clone(), |board| board.parent.borrow().clone());
            parents.find_map(|board| find(&board))
        })
    }

    #[inline]
    pub(crate) fn get(&self, key: &StringName) -> Option<Variant> {
        self.search(|board| board.own_value(key))
    }

    #[inline]
    fn own_value(&self, key: &StringName) -> Option<Variant> {
        // Reading a few entries misses the cache less than reading the index first.
        const FEW: usize = 8;
        let (entries, key) = (self.entries.borrow(), identity(key));
        let entry = if entries.len() > FEW {
            entries.get(&key)
        } else {
            entries.iter().find(|entry| *entry.0 == key).map(|entry| entry.1)
        };
        entry.map(|entry| entry.value.clone())
    }

    /// Where its entries are in memory.
    pub(crate) fn address(&self) -> usize {
        self.entries.borrow().first().map_or(0, |(key, _)| std::ptr::from_ref(key).addr())
    }

    pub(crate) fn has(&self, key: &StringName) -> bool {
        self.search(|board| board.has_own(key).then_some(())).is_some()
    }

    pub(crate) fn has_own(&self, key: &StringName) -> bool {
        self.entries.borrow().contains_key(&identity(key))
    }

    /// Whether the key was once here, and has been erased or has expired.
    pub(crate) fn has_lost(&self, key: &StringName) -> bool {
        self.search(|board| board.gone.borrow().contains_key(&identity(key)).then_some(())).is_some()
    }

    /// Its own keys, in the order that they were set.
    pub(crate) fn keys(&self) -> Vec<StringName> {
        self.entries.borrow().values().map(|entry| entry.key.clone()).collect()
    }

    /// The keys that a guard can read: its own and its parents'.
    pub(crate) fn visible_keys(&self) -> Vec<StringName> {
        let keys = RefCell::new(Vec::new());
        self.search(|board| {
            keys.borrow_mut().extend(board.keys());
            None::<()>
        });
        keys.into_inner()
    }

    /// Sets a value, for `lifetime` seconds or, with 0, for good.
    pub(crate) fn set(self: &Rc<Self>, key: &StringName, value: &Variant, lifetime: f64) {
        let expires = match Time::from_seconds(lifetime) {
            Some(_) if lifetime == 0.0 || lifetime.is_infinite() => Time::NEVER,
            Some(span) => self.now() + span,
            None => {
                let subject = self.owner().map_or(self.id, |runtime| runtime.id);
                return report::error(
                    subject,
                    format!("the lifetime of \"{key}\" is {lifetime}. Use 0 or more seconds."),
                );
            }
        };
        let mut entries = self.entries.borrow_mut();
        let old = match entries.get_mut(&identity(key)) {
            Some(entry) => Some((
                std::mem::replace(&mut entry.value, value.clone()),
                std::mem::replace(&mut entry.expires, expires),
            )),
            None => entries.insert(identity(key), Entry { key: key.clone(), value: value.clone(), expires }).and(None),
        };
        drop(entries);
        if old.as_ref().map_or(Time::NEVER, |&(_, expires)| expires) != expires {
            self.reschedule();
        }
        // An array that is set again has usually been changed in place, and would compare equal to itself.
        let is_same =
            |old: &Variant| old.get_type() == value.get_type() && !plain::is_collection(value) && old == value;
        if !old.is_some_and(|(old, _)| is_same(&old)) {
            self.announce(key, value);
        }
    }

    pub(crate) fn erase(self: &Rc<Self>, key: &StringName) -> bool {
        let Some(entry) = self.entries.borrow_mut().shift_remove(&identity(key)) else { return false };
        self.remember_gone(key);
        if entry.expires != Time::NEVER {
            self.reschedule();
        }
        self.announce(key, &Variant::nil());
        true
    }

    fn remember_gone(&self, key: &StringName) {
        let mut gone = self.gone.borrow_mut();
        gone.insert(identity(key), key.clone());
        if gone.len() > MOST_GONE {
            gone.drain(..MOST_GONE / 2);
        }
    }

    fn announce(&self, key: &StringName, value: &Variant) {
        self.emit(key, value);
        self.tell_watchers(Some(key), &|runtime| runtime.variable_changed(key));
    }

    fn emit(&self, key: &StringName, value: &Variant) {
        if let Some(world) = world() {
            world.emitter.emit(self.id, [&world.signals.value_changed, &key.to_variant(), value]);
        }
    }

    /// Tells each machine that can see `key` on this board, or with `None`, any key.
    fn tell_watchers(&self, key: Option<&StringName>, tell: &dyn Fn(&Rc<Runtime>)) {
        let sees = |child: &Rc<Self>| key.is_none_or(|key| !child.has_own(key));
        each(&self.watchers).for_each(|runtime| tell(&runtime));
        // A queue rather than recursion, since a game may chain any number of boards.
        let mut heirs: Vec<_> = each(&self.children).filter(sees).collect();
        let mut next = 0;
        while let Some(heir) = heirs.get(next).cloned() {
            each(&heir.watchers).for_each(|runtime| tell(&runtime));
            heirs.extend(each(&heir.children).filter(sees));
            next += 1;
        }
    }

    pub(crate) fn watch(&self, runtime: &Rc<Runtime>) {
        enlist(&self.watchers, runtime);
    }

    pub(crate) fn unwatch(&self, runtime: &Runtime) {
        self.watchers.borrow_mut().retain(|watcher| !std::ptr::eq(watcher.as_ptr(), runtime));
    }

    pub(crate) fn parent(&self) -> Option<Gd<StateBlackboard>> {
        self.parent_object.borrow().clone()
    }

    pub(crate) fn set_parent(self: &Rc<Self>, object: Option<Gd<StateBlackboard>>) {
        let parent = object.as_ref().filter(|_| world().is_some()).and_then(|object| Self::of(object.instance_id()));
        if parent.as_ref().and_then(|parent| parent.search(|board| (board.id == self.id).then_some(()))).is_some() {
            return report::error(self.id, "this parent would make the board its own ancestor. Choose another parent.");
        }
        if let Some(old) = self.parent.replace(parent.clone()) {
            old.children.borrow_mut().retain(|child| !std::ptr::eq(child.as_ptr(), &**self));
        }
        parent.inspect(|parent| enlist(&parent.children, self));
        self.parent_object.replace(object);
        self.tell_watchers(None, &|runtime| runtime.reconsider());
    }
}
