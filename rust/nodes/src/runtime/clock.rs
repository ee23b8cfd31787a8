//! When a machine is visited, and how its clock keeps time while it is not.
//!
//! A sleeper's clock is not touched. Waking adds the ticks that it missed, which comes to exactly the same.

use std::rc::Rc;

use state_machine_core::Time;

use super::{Core, Hook, Hooks, Runtime, Site};
use crate::ffi::tree::NodeId;
use crate::report;
use crate::scheduler::{ASLEEP, AWAKE, Frame, Lane, Seat};

impl Runtime {
    pub(crate) fn seat(&self, frame: Frame) -> &Seat {
        if frame == Frame::Physics { &self.physics_seat } else { &self.process_seat }
    }

    pub(crate) fn is_in_tree(&self) -> bool {
        self.is_in_tree.get()
    }

    pub(crate) fn priority(&self, frame: Frame) -> i32 {
        let node = NodeId::of(&self.node);
        if frame == Frame::Physics { node.physics_priority() } else { node.process_priority() }
    }

    /// Takes a seat in the lane for the node's priority, unless it has one there.
    pub(super) fn take_seat(self: &Rc<Self>, frame: Frame) {
        let priority = self.priority(frame);
        if self.seat(frame).priority() != Some(priority) && !self.is_retired.get() {
            self.move_to(frame, self.world.scheduler.lane(frame, priority));
        }
    }

    pub(crate) fn move_to(self: &Rc<Self>, frame: Frame, lane: Rc<Lane>) {
        self.catch_up();
        let ticks = self.seat(frame).join(lane, self);
        if frame == Frame::Physics {
            self.synced.set(ticks);
        }
        self.retime();
    }

    /// Adds the ticks that have passed without a visit to the clock.
    #[inline]
    pub(crate) fn catch_up(&self) {
        self.skip_to(self.physics_seat.ticks_passed());
    }

    #[inline]
    fn skip_to(&self, tick: u64) {
        if tick > self.synced.get() {
            let missed = tick - self.synced.replace(tick);
            let core = &self.parts.borrow().core;
            if self.is_ticking.get() && core.is_running() {
                core.skip(Time(self.step.get().0.0.saturating_mul(missed)));
            }
        }
    }

    pub(crate) fn now(&self) -> Time {
        self.catch_up();
        self.parts.borrow().core.now()
    }

    pub(crate) fn set_alarm(&self, due: Time) {
        self.parts.borrow().core.set_alarm(due);
        self.plan();
    }

    /// Takes in a change to whether the clock runs, or how fast.
    pub(crate) fn retime(&self) {
        self.catch_up();
        let settings = self.settings.borrow();
        let delta = self.physics_seat.delta() * settings.time_scale;
        self.step.set(Time::from_delta(delta).map_or((Time::ZERO, 0.0), |span| (span, delta)));
        self.is_ticking.set(settings.auto_advance && self.is_processing());
        self.plan();
    }

    #[inline]
    fn is_processing(&self) -> bool {
        self.can_process.get() && self.is_in_tree.get()
    }

    pub(crate) fn process_mode_changed(&self) {
        if self.is_in_tree.get() {
            self.can_process.set(NodeId::of(&self.node).can_process());
            self.retime();
        }
    }

    /// Tells the lanes when the machine next has something to do.
    #[inline]
    pub(crate) fn plan(&self) {
        let parts = self.parts.borrow();
        let core = &parts.core;
        self.touched.set(core.is_busy());
        self.solo_ends.take();
        if core.is_busy() {
            return;
        }
        let hooks = core.active().fold(Hooks::default(), |hooks, state| hooks | parts.slots[state.index()].hooks());
        let leaf = &parts.slots[core.current().unwrap_or_default().index()];
        self.addresses.set([std::ptr::from_ref(leaf).addr(), leaf.address.get()]);
        self.physics_seat.set_wake(if !self.is_ticking.get() || core.is_suspended() {
            ASLEEP
        } else if hooks.has(Hook::PhysicsUpdate) || self.is_restless(core) {
            AWAKE
        } else if core.next_due() == Time::NEVER || !core.is_running() {
            ASLEEP
        } else {
            self.tick_at(core.next_due(), core)
        });
        self.process_seat.set_wake(if hooks.has(Hook::Update) && self.is_processing() { AWAKE } else { ASLEEP });
    }

    /// Whether each tick has more to do than states' updates and timers.
    #[inline]
    pub(super) fn is_restless(&self, core: &Core) -> bool {
        core.has_work() || self.has_chores.get() || core.is_following() || self.polls.get() && core.is_running()
    }

    /// The first tick to come that brings the clock to this time.
    #[inline]
    pub(super) fn tick_at(&self, time: Time, core: &Core) -> u64 {
        let (wait, step) = (time - core.now(), self.step.get().0);
        let ticks = if step > Time::ZERO {
            wait.0.div_ceil(step.0)
        } else if wait > Time::ZERO {
            ASLEEP
        } else {
            0
        };
        self.synced.get().saturating_add(ticks.max(1))
    }

    #[inline]
    pub(crate) fn physics_frame(self: &Rc<Self>, tick: u64) {
        if self.synced.get() + 1 != tick || self.has_chores.get() || self.physics_seat.wake() != AWAKE {
            if self.synced.get() >= tick {
                return;
            }
            self.rouse(tick);
        }
        self.synced.set(tick);
        let parts = self.parts();
        let (span, delta) = self.step.get();
        parts.core.tick(&mut Site { runtime: self, parts: &parts }, span, delta);
        if self.touched.get() {
            self.after_frame();
        }
    }

    #[inline(never)]
    fn rouse(self: &Rc<Self>, tick: u64) {
        self.skip_to(tick - 1);
        self.synced.set(tick);
        if self.has_chores.get() {
            self.run(|_, _| {});
        }
        self.touched.set(true);
    }

    #[inline(never)]
    pub(super) fn after_frame(self: &Rc<Self>) {
        self.check_authority();
        self.tidy();
    }

    pub(crate) fn process_frame(self: &Rc<Self>, delta: f64) {
        self.prepare();
        let parts = self.parts();
        let delta = delta * self.settings.borrow().time_scale;
        parts
            .core
            .for_each_active(&mut Site { runtime: self, parts: &parts }, |site, state| site.process(state, delta));
        if self.touched.get() {
            self.tidy();
        }
    }

    pub(crate) fn advance(self: &Rc<Self>, delta: f64) {
        let scaled = delta * self.settings.borrow().time_scale;
        let Some(span) = Time::from_delta(scaled).filter(|_| delta >= 0.0) else {
            return report::error(
                self.id,
                format!("advance() was given the delta {delta}. Pass a finite number of seconds, 0 or more."),
            );
        };
        if self.parts().core.is_busy() {
            return report::error(
                self.id,
                "advance() was called from one of the machine's own hooks or signals. Call it from outside.",
            );
        }
        if self.is_agent_borrowed() {
            return report::error(
                self.id,
                "advance() was called while the Rust agent is borrowed. Call it inside `lend`.",
            );
        }
        self.check_authority();
        self.run(|core, site| core.tick(site, span, scaled));
    }
}
