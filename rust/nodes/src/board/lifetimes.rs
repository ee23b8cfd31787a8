//! Which clock a board ages on, and values that expire.

use std::rc::Rc;

use state_machine_core::Time;

use super::{Board, Boards, each, enlist};
use crate::runtime::Runtime;
use crate::scheduler::Frame;
use crate::world::world;

impl Boards {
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

impl Board {
    pub(super) fn owner(&self) -> Option<Rc<Runtime>> {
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

    pub(super) fn now(&self) -> Time {
        match self.owner() {
            Some(runtime) => runtime.now(),
            None => world().map_or(Time::ZERO, |world| world.boards.now.get()),
        }
    }

    pub(super) fn change_clock(self: &Rc<Self>, before: Time) {
        if self.next_expiry.get() != Time::NEVER {
            let now = self.now();
            for entry in self.entries.borrow_mut().values_mut().filter(|entry| entry.expires != Time::NEVER) {
                entry.expires = now + (entry.expires - before);
            }
            self.reschedule();
        }
    }

    pub(super) fn reschedule(self: &Rc<Self>) {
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
}
