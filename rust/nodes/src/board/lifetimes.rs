//! Which clock a board ages on, and values that expire.

use std::rc::{Rc, Weak};

use state_machine_core::Time;

use super::object::Boards;
use super::{Board, Owner};
use crate::engine::is_editor;
use crate::schedule::{Frame, Pass, Ticker, scene_tree};

pub(super) enum Clock {
    /// The shared one, until the machine that it was made for claims it.
    Unclaimed,
    Machine(Weak<dyn Owner>),
    /// Physics time while the tree is not paused.
    Shared,
}

impl Pass for Boards {
    /// One tick of the shared clock.
    fn run(&self, delta: f64) {
        if self.aging.is_empty() || scene_tree().is_some_and(|tree| tree.is_paused()) {
            return;
        }
        self.now.set(self.now.get() + Time::from_delta(delta).unwrap_or_default());
        let is_due = |board: &Rc<Board>| board.next_expiry.get() <= self.now.get() && board.owner().is_none();
        self.aging.iter().filter(is_due).for_each(|board| board.expire());
        // A board whose last lifetime ended and whose next began within one tick is listed twice.
        let mut seen = rustc_hash::FxHashSet::default();
        self.aging.retain(|board| board.is_aging() && seen.insert(board.id));
    }
}

impl Board {
    #[inline]
    pub(super) fn owner(&self) -> Option<Rc<dyn Owner>> {
        if let Clock::Machine(owner) = &*self.clock.borrow() { owner.upgrade() } else { None }
    }

    pub(crate) fn is_owned_by(&self, machine: &dyn Owner) -> bool {
        matches!(&*self.clock.borrow(), Clock::Machine(owner) if std::ptr::addr_eq(owner.as_ptr(), machine))
    }

    /// Makes it a machine's own, unless it has been shared. What it holds by now was set before that machine's start.
    pub(crate) fn claim(self: &Rc<Self>, machine: Weak<dyn Owner>) {
        if matches!(*self.clock.borrow(), Clock::Unclaimed) {
            for entry in self.contents().entries {
                self.presets.borrow_mut().get_or_insert_default().set(&entry.key, &entry.value, entry.expires);
            }
            self.set_clock(Clock::Machine(machine));
        }
    }

    /// Makes it no machine's own, for good.
    pub(crate) fn share(self: &Rc<Self>) {
        if !matches!(*self.clock.borrow(), Clock::Shared) {
            self.set_clock(Clock::Shared);
            self.presets.take();
        }
    }

    fn set_clock(self: &Rc<Self>, clock: Clock) {
        let before = (self.next_expiry.get() != Time::NEVER).then(|| self.now());
        self.clock.replace(clock);
        before.inspect(|&before| self.change_clock(before));
    }

    pub(super) fn now(&self) -> Time {
        self.owner().map_or_else(|| self.boards.now.get(), |owner| owner.now())
    }

    /// Carries the lifetimes over from a clock that read `before`.
    pub(super) fn change_clock(self: &Rc<Self>, before: Time) {
        let now = self.now();
        self.values.borrow_mut().change_clock(before, now);
        self.next_expiry.set(Time::NEVER);
        self.reschedule();
    }

    fn is_aging(&self) -> bool {
        self.next_expiry.get() != Time::NEVER && self.owner().is_none()
    }

    /// Asks its clock for a call when the next value expires.
    pub(super) fn reschedule(self: &Rc<Self>) {
        let was_aging = self.is_aging();
        let next = self.values.borrow().next_expiry();
        self.next_expiry.set(next);
        if let Some(owner) = self.owner() {
            owner.set_alarm(next);
        } else if self.is_aging() && !was_aging && !is_editor() {
            Ticker::of(Frame::Physics, 0).inspect(|ticker| ticker.run_first(self.boards.clone()));
            self.boards.aging.add(Rc::downgrade(self));
        }
    }

    /// Erases the values whose time is up.
    pub(crate) fn expire(self: &Rc<Self>) {
        let now = self.now();
        loop {
            let due = self.values.borrow().due_by(now);
            if due.is_empty() {
                return self.reschedule();
            }
            // A listener may give a later one a new lifetime.
            for key in due.iter().filter(|key| self.values.borrow().expiry_of(key) <= now) {
                self.erase(key);
            }
        }
    }
}
