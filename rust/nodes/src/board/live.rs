//! A board on the main thread, where it has parents, a clock and watchers.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::prelude::*;
use state_machine_core::Time;

use super::lifetimes::Clock;
use super::object::Boards;
use super::values::Values;
use super::weak_list::{Ticket, WeakList};
use super::{StateBlackboard, plain};
use crate::engine::call::{prefetch, storage_address};
use crate::engine::{report, scalar};

/// A machine whose guards read a board.
pub(crate) trait Watcher {
    /// A key that it can see has another value, or with `None`, any may have.
    fn value_changed(self: Rc<Self>, key: Option<&StringName>);
    /// A load has replaced the values, and must set nothing off before the next tick.
    fn values_restored(self: Rc<Self>);
}

/// The machine whose own board this is, and whose clock it ages on.
pub(crate) trait Owner {
    fn id(&self) -> InstanceId;
    fn now(&self) -> Time;
    /// Has [`Board::expire`] called at this time.
    fn set_alarm(self: Rc<Self>, due: Time);
    /// Whether a value that is set now is one that each start begins with.
    fn is_setting_up(&self) -> bool;
}

// In the order written, so that a read needs only the first cache lines.
#[repr(C)]
pub(crate) struct Board {
    pub(super) id: InstanceId,
    pub(super) boards: Rc<Boards>,
    storage_address: usize,
    parent: RefCell<Option<Box<Parent>>>,
    pub(super) values: RefCell<Values>,
    watchers: WeakList<dyn Watcher>,
    children: WeakList<Board>,
    pub(super) clock: RefCell<Clock>,
    pub(super) next_expiry: Cell<Time>,
    /// What was set before its owner's first start or in `_setup`, each with its whole lifetime.
    pub(super) presets: RefCell<Option<Box<Values>>>,
    /// How many changes its watchers have yet to hear of, because `value_changed` is still being emitted.
    untold: Cell<u32>,
}

/// A board's place under another.
struct Parent {
    board: Rc<Board>,
    object: Gd<StateBlackboard>,
    ticket: Ticket,
}

impl Drop for Parent {
    fn drop(&mut self) {
        self.board.children.remove(self.ticket);
    }
}

/// A value's lifetime as a span, or an error about `subject`.
#[inline]
pub(super) fn lifetime_of(subject: impl FnOnce() -> InstanceId, key: &StringName, seconds: f64) -> Option<Time> {
    if seconds == 0.0 || seconds == f64::INFINITY {
        return Some(Time::NEVER);
    }
    Time::from_seconds(seconds).or_else(|| {
        report::error(subject(), format!("the lifetime of \"{key}\" is {seconds}. Use 0 or more seconds."));
        None
    })
}

impl Board {
    pub(super) fn new(object: &Gd<StateBlackboard>, boards: Rc<Boards>) -> Self {
        Self {
            storage_address: storage_address(object),
            values: RefCell::default(),
            parent: RefCell::default(),
            watchers: WeakList::default(),
            children: WeakList::default(),
            id: object.instance_id(),
            boards,
            clock: RefCell::new(Clock::Unclaimed),
            next_expiry: Cell::new(Time::NEVER),
            presets: RefCell::default(),
            untold: Cell::new(0),
        }
    }

    /// The board behind an object. `None` off the main thread.
    #[inline]
    pub(crate) fn of(object: InstanceId) -> Option<Rc<Self>> {
        Boards::current()?.get(object)
    }

    #[inline]
    pub(crate) fn id(&self) -> InstanceId {
        self.id
    }

    /// Starts loading its first values, and what a script's call needs.
    #[inline]
    pub(crate) fn prefetch(&self) {
        prefetch::<3>(self.values.borrow().address());
        prefetch::<1>(self.storage_address);
    }

    /// Says that a script is likely to call its object next, which then needs no lookup.
    #[inline]
    pub(crate) fn expect_call(self: &Rc<Self>) {
        self.boards.expected.replace(Rc::downgrade(self));
    }

    /// This board, and then its parents.
    #[inline(always)]
    fn search<R>(&self, mut find: impl FnMut(&Self) -> Option<R>) -> Option<R> {
        match find(self) {
            None if self.parent.borrow().is_some() => self.ancestors().find_map(|it| find(&it)),
            found => found,
        }
    }

    #[inline(never)]
    fn ancestors(&self) -> impl Iterator<Item = Rc<Self>> {
        let parent_of = |board: &Self| board.parent.borrow().as_ref().map(|parent| Rc::clone(&parent.board));
        std::iter::successors(parent_of(self), move |it| parent_of(it))
    }

    #[inline]
    pub(crate) fn get(&self, key: &StringName) -> Option<Variant> {
        self.inspect(key, scalar::copy)
    }

    /// Looks at a value without copying it.
    #[inline(always)]
    pub(crate) fn inspect<R>(&self, key: &StringName, look: impl Fn(&Variant) -> R) -> Option<R> {
        self.search(
            #[inline(always)]
            |board| board.values.borrow().get(key).map(&look),
        )
    }

    pub(crate) fn has(&self, key: &StringName) -> bool {
        self.inspect(key, |_| ()).is_some()
    }

    pub(crate) fn has_own(&self, key: &StringName) -> bool {
        self.values.borrow().get(key).is_some()
    }

    /// Whether the key was once here, and has been erased or has expired.
    pub(crate) fn has_lost(&self, key: &StringName) -> bool {
        self.search(|board| board.values.borrow().has_lost(key).then_some(())).is_some()
    }

    /// The keys that a guard can read: its own and its parents'.
    pub(crate) fn visible_keys(&self) -> Vec<StringName> {
        let mut keys = Vec::new();
        self.search(|board| {
            keys.extend(board.values.borrow().keys());
            None::<()>
        });
        keys
    }

    /// Sets a value, for `seconds` or, with 0, for good.
    pub(crate) fn set(self: &Rc<Self>, key: &StringName, value: &Variant, seconds: f64) {
        let owner = self.owner();
        let Some(lifetime) = lifetime_of(|| owner.as_ref().map_or(self.id, |it| it.id()), key, seconds) else { return };
        if owner.is_some_and(|owner| owner.is_setting_up()) {
            let _replaced = self.presets.borrow_mut().get_or_insert_default().set(key, value, lifetime);
        }
        if self.store(key, value, lifetime) {
            self.announce(key, value);
        }
    }

    /// Sets a value in silence. True if that is a change.
    #[inline]
    pub(super) fn store(self: &Rc<Self>, key: &StringName, value: &Variant, lifetime: Time) -> bool {
        let expires = if lifetime == Time::NEVER { Time::NEVER } else { self.now() + lifetime };
        let old = self.values.borrow_mut().set(key, value, expires);
        if old.as_ref().map_or(Time::NEVER, |&(_, expires)| expires) != expires {
            self.reschedule();
        }
        // An array that is set again has usually been changed in place, and would compare equal to itself.
        !old.is_some_and(|(old, _)| old.get_type() == value.get_type() && !plain::is_collection(value) && old == *value)
    }

    pub(crate) fn erase(self: &Rc<Self>, key: &StringName) -> bool {
        let Some(entry) = self.values.borrow_mut().erase(key) else { return false };
        if self.owner().is_some_and(|owner| owner.is_setting_up()) {
            let _erased = self.presets.borrow_mut().as_mut().and_then(|presets| presets.erase(key));
        }
        if entry.expires != Time::NEVER {
            self.reschedule();
        }
        self.announce(key, &Variant::nil());
        true
    }

    pub(super) fn announce(&self, key: &StringName, value: &Variant) {
        self.untold.set(self.untold.get() + 1);
        self.emit(key, value);
        self.untold.set(self.untold.get() - 1);
        self.tell_watchers(Some(key), &|watcher| watcher.value_changed(Some(key)));
    }

    /// Whether a value that can be seen from here has changed, and watchers are about to be told.
    pub(crate) fn has_untold_change(&self) -> bool {
        self.search(|board| (board.untold.get() > 0).then_some(())).is_some()
    }

    pub(super) fn emit(&self, key: &StringName, value: &Variant) {
        self.boards.emitter.emit(self.id, [&self.boards.value_changed, &key.to_variant(), value]);
    }

    /// Tells each machine that can see `key` on this board, or with `None`, any key.
    pub(super) fn tell_watchers(&self, key: Option<&StringName>, tell: &dyn Fn(Rc<dyn Watcher>)) {
        let sees = |child: &Rc<Self>| key.is_none_or(|key| !child.has_own(key));
        self.watchers.iter().for_each(tell);
        // A queue rather than recursion, since a game may chain any number of boards.
        let mut descendants: Vec<_> = self.children.iter().filter(sees).collect();
        let mut next = 0;
        while let Some(board) = descendants.get(next).cloned() {
            board.watchers.iter().for_each(tell);
            descendants.extend(board.children.iter().filter(sees));
            next += 1;
        }
    }

    pub(crate) fn watch(&self, watcher: Weak<dyn Watcher>) -> Ticket {
        self.watchers.add(watcher)
    }

    pub(crate) fn unwatch(&self, ticket: Ticket) {
        self.watchers.remove(ticket);
    }

    pub(crate) fn parent(&self) -> Option<Gd<StateBlackboard>> {
        self.parent.borrow().as_ref().map(|parent| parent.object.clone())
    }

    pub(crate) fn set_parent(self: &Rc<Self>, object: Option<Gd<StateBlackboard>>) {
        let parent = object.as_ref().and_then(|object| self.boards.get(object.instance_id()));
        if parent.as_ref().and_then(|parent| parent.search(|board| (board.id == self.id).then_some(()))).is_some() {
            return report::error(self.id, "this parent would make the board its own ancestor. Choose another parent.");
        }
        let link = |(board, object): (Rc<Self>, _)| {
            Box::new(Parent { ticket: board.children.add(Rc::downgrade(self)), board, object })
        };
        drop(self.parent.replace(parent.zip(object).map(link)));
        self.tell_watchers(None, &|watcher| watcher.value_changed(None));
    }
}
