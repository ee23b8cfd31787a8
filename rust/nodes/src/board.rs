//! What stands behind a `StateBlackboard`: values, their lifetimes, and who hears when they change.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::prelude::*;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use state_machine_core::Time;

use crate::classes::StateBlackboard;
use crate::ffi::call::identity;
use crate::report;
use crate::runtime::Runtime;
use crate::save::plain;
use crate::scheduler::Frame;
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

/// All that a board holds.
#[derive(Clone, Default)]
pub(crate) struct Contents {
    pub(crate) entries: Vec<Entry>,
    pub(crate) gone: Vec<StringName>,
    /// Keys whose values could not be saved, which a load leaves as they are.
    pub(crate) skipped: Vec<StringName>,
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

    /// One physics tick for the boards that are no machine's own.
    pub(crate) fn age(&self, delta: f64, is_paused: impl FnOnce() -> bool) {
        if self.aging.borrow().is_empty() || is_paused() {
            return;
        }
        self.now.set(self.now.get() + Time::from_delta(delta).unwrap_or_default());
        for board in
            each(&self.aging).filter(|board| board.next_expiry.get() <= self.now.get() && board.owner().is_none())
        {
            board.expire();
        }
        self.aging.borrow_mut().retain(|board| {
            board.upgrade().is_some_and(|board| {
                board.is_aging.set(board.next_expiry.get() != Time::NEVER && board.owner().is_none());
                board.is_aging.get()
            })
        });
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

    fn owner(&self) -> Option<Rc<Runtime>> {
        self.owner.borrow().upgrade()
    }

    pub(crate) fn is_owned_by(&self, runtime: &Runtime) -> bool {
        std::ptr::eq(self.owner.borrow().as_ptr(), runtime)
    }

    /// Makes it a machine's own, unless it has been shared.
    pub(crate) fn claim(self: &Rc<Self>, runtime: &Rc<Runtime>) {
        if !self.is_shared.get() {
            let before = self.now();
            self.owner.replace(Rc::downgrade(runtime));
            self.change_clock(before);
        }
    }

    /// Makes it no machine's own, for good.
    pub(crate) fn share(self: &Rc<Self>) {
        let before = self.now();
        self.is_shared.set(true);
        if self.owner.take().strong_count() > 0 {
            self.change_clock(before);
        }
    }

    fn now(&self) -> Time {
        match self.owner() {
            Some(runtime) => runtime.now(),
            None => world().map_or(Time::ZERO, |world| world.boards.now.get()),
        }
    }

    fn change_clock(self: &Rc<Self>, before: Time) {
        if self.next_expiry.get() != Time::NEVER {
            let now = self.now();
            for entry in self.entries.borrow_mut().values_mut().filter(|entry| entry.expires != Time::NEVER) {
                entry.expires = now + (entry.expires - before);
            }
            self.reschedule();
        }
    }

    fn reschedule(self: &Rc<Self>) {
        let next = self.entries.borrow().values().map(|entry| entry.expires).min().unwrap_or(Time::NEVER);
        self.next_expiry.set(next);
        if let Some(runtime) = self.owner() {
            runtime.set_alarm(next);
        } else if let Some(world) = world().filter(|world| next != Time::NEVER && !world.is_editor) {
            world.scheduler.lane(Frame::Physics, 0);
            if !self.is_aging.replace(true) {
                enlist(&world.boards.aging, self);
            }
        }
    }

    /// Erases the values whose time is up.
    pub(crate) fn expire(self: &Rc<Self>) {
        let now = self.now();
        loop {
            let due = self.entries.borrow().values().find(|entry| entry.expires <= now).map(|entry| entry.key.clone());
            let Some(key) = due else { return self.reschedule() };
            self.erase(&key);
        }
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

    /// Gives the board a deep copy of each value that it lacks.
    pub(crate) fn fill(self: &Rc<Self>, values: &AnyDictionary) {
        for (key, value) in plain::pairs(values) {
            if !self.has_own(&key) {
                self.set(&key, &plain::copy(&value), 0.0);
            }
        }
    }

    /// After a load, quietly adds the values whose keys the save never knew: those that an update has brought.
    pub(crate) fn fill_unknown(&self, values: Option<&AnyDictionary>) {
        for (key, value) in values.into_iter().flat_map(plain::pairs) {
            if !self.has_own(&key) && !self.gone.borrow().contains_key(&identity(&key)) {
                self.entries
                    .borrow_mut()
                    .insert(identity(&key), Entry { key, value: plain::copy(&value), expires: Time::NEVER });
            }
        }
    }

    /// Leaves the board with a deep copy of `values` and nothing else.
    pub(crate) fn reset(self: &Rc<Self>, values: Option<&AnyDictionary>) {
        let values: Vec<_> = values.into_iter().flat_map(plain::pairs).collect();
        for key in self.keys().iter().filter(|&key| !values.iter().any(|(kept, _)| kept == key)) {
            self.erase(key);
        }
        for (key, value) in values {
            self.set(&key, &plain::copy(&value), 0.0);
        }
    }

    /// The entries, sharing their values with the board.
    pub(crate) fn contents(&self) -> Contents {
        let now = if self.next_expiry.get() == Time::NEVER { Time::ZERO } else { self.now() };
        let left = |entry: &Entry| if entry.expires == Time::NEVER { Time::NEVER } else { entry.expires - now };
        Contents {
            entries: self
                .entries
                .borrow()
                .values()
                .map(|entry| Entry { expires: left(entry), ..entry.clone() })
                .collect(),
            gone: self.gone.borrow().values().cloned().collect(),
            skipped: Vec::new(),
        }
    }

    /// Takes a deep copy of `contents`, in silence. Guards see the new values on their machines' next ticks.
    pub(crate) fn restore(self: &Rc<Self>, contents: &Contents) {
        let now = self.now();
        let restored = contents.entries.iter().map(|entry| {
            (
                identity(&entry.key),
                Entry { key: entry.key.clone(), value: plain::copy(&entry.value), expires: now + entry.expires },
            )
        });
        let mut old = self.entries.replace(restored.collect());
        self.gone.borrow_mut().clear();
        for key in &contents.skipped {
            self.entries.borrow_mut().extend(old.swap_remove_entry(&identity(key)));
        }
        contents.gone.iter().chain(&contents.skipped).for_each(|key| self.remember_gone(key));
        self.reschedule();
        self.tell_watchers(None, &|runtime| runtime.review_next_tick());
    }

    /// As [`restore`](Self::restore), with `value_changed` for each key.
    pub(crate) fn load(self: &Rc<Self>, contents: &Contents) {
        let mut keys = self.keys();
        self.restore(contents);
        keys.retain(|key| !self.has_own(key));
        for key in keys.into_iter().chain(self.keys()) {
            let value = self.own_value(&key);
            self.emit(&key, &value.unwrap_or_default());
        }
    }
}
