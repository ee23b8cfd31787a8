//! A machine's ticks and frames, and how its clock keeps time between them.
//!
//! A sleeper's clock is not touched. Waking adds the ticks that it missed, which comes to exactly the same.

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::Time;

use super::life::Presence;
use super::pace::Pace;
use super::runtime::Visit;
use super::{MachineHost, Runtime};
use crate::behavior::{Handler, Hook};
use crate::engine::call::{OBJECT_LINES, prefetch};
use crate::engine::{report, scalar};
use crate::schedule::{ASLEEP, AWAKE, Frame, TickSlot, Ticked, Ticker};

#[derive(Default)]
pub(super) struct Clock {
    /// The physics tick that the machine's time has been brought up to.
    synced: Cell<u64>,
    /// One tick, on this machine's clock and in seconds. `None` while physics ticks do not move it.
    step: Cell<Option<(Time, f64)>>,
    pace: Cell<Pace>,
}

impl Clock {
    #[inline]
    pub(super) fn is_ticking(&self) -> bool {
        self.step.get().is_some()
    }

    /// Whether the states that the visit under way began in have a polled guard.
    #[inline]
    pub(super) fn was_polling(&self) -> bool {
        matches!(self.pace.get(), Pace::Polling | Pace::Retrying)
    }
}

/// Where the current leaf's data is in memory, and how much a tick reads.
#[derive(Clone, Copy, Default)]
pub(crate) struct TickAddresses {
    handler: usize,
    /// The leaf's node, or else its Rust value.
    data: usize,
    is_polling: bool,
}

impl TickAddresses {
    #[inline]
    pub(super) fn prefetch_leaf(self) {
        // A handler can lie across two cache lines.
        prefetch::<1>(self.handler);
        prefetch::<1>(self.handler + size_of::<Handler>() - 1);
        prefetch::<2>(self.data);
    }
}

impl Runtime {
    /// Adds the ticks that have passed without a visit to the machine's time.
    #[inline]
    pub(super) fn catch_up(&self) {
        self.skip_to(self.physics_slot.ticks_passed());
    }

    #[inline]
    fn skip_to(&self, tick: u64) {
        if tick > self.clock.synced.get() {
            let (missed, core) = (tick - self.clock.synced.replace(tick), &self.chart.borrow().core);
            if let Some((span, _)) = self.clock.step.get().filter(|_| core.is_running()) {
                core.skip(Time(span.0.saturating_mul(missed)));
            }
        }
    }

    /// How many physics passes have visited it. The count wraps round.
    pub(crate) fn tick_count(&self) -> u32 {
        self.tick_count.get()
    }

    #[inline(never)]
    fn tick_in_full(self: &Rc<Self>, tick: u64) {
        if self.clock.synced.get() >= tick || self.is_visited() {
            return;
        }
        self.skip_to(tick - 1);
        self.clock.synced.set(tick);
        self.refresh();
        let is_polling = self.clock.pace.get() == Pace::Polling;
        self.visit(if is_polling { Visit::Updating } else { Visit::Settling }, |host| {
            let (core, entries) = (host.core(), host.core().entry_count());
            if let Some((span, delta)) = self.clock.step.get() {
                core.tick(host, span, delta);
            }
            host.check_authority();
            // The same states have the same guards, so a poll that moves nothing leaves the pace as it was.
            if core.entry_count() != entries || core.has_work() || !core.is_running() {
                self.visit.set(Visit::Settling);
            }
        });
    }

    /// One tick, at the game's own call.
    pub(crate) fn advance(machine: InstanceId, delta: f64) {
        let Some(runtime) = Self::of(machine) else { return };
        // Agents that tick their own machines do so in the order that they came.
        runtime.physics_slot.with_later(2, Self::prefetch);
        runtime.physics_slot.with_later(1, |next| {
            next.prefetch_linked();
            next.addresses.get().prefetch_leaf();
        });
        let scaled = delta * runtime.settings.borrow().time_scale;
        let refusal = match Time::from_delta(scaled).filter(|_| delta >= 0.0) {
            None => format!("was given the delta {delta}. Pass a finite number of seconds, 0 or more."),
            Some(_) if runtime.is_visited() => {
                "was called from one of the machine's own hooks or signals. Call it from outside.".into()
            }
            Some(_) if runtime.is_agent_borrowed() && runtime.read(|host| host.compiled().has_rust) => {
                "was called while the Rust agent is borrowed. Call it through `self.state_machine()`, or inside `lend`."
                    .into()
            }
            Some(span) => {
                return runtime.enter_at_any_depth(|host| {
                    host.check_authority();
                    host.core().tick(host, span, scaled);
                });
            }
        };
        report::error(machine, format!("advance() {refusal}"));
    }

    fn priority(&self, frame: Frame) -> i32 {
        if frame == Frame::Physics { self.node.physics_priority() } else { self.node.process_priority() }
    }
}

impl Ticked for Runtime {
    type Addresses = TickAddresses;

    fn tick_slot(&self, frame: Frame) -> &TickSlot<Self> {
        if frame == Frame::Physics { &self.physics_slot } else { &self.process_slot }
    }

    #[inline]
    fn physics_tick(self: &Rc<Self>, tick: u64) {
        self.tick_count.set(self.tick_count.get().wrapping_add(1));
        match (self.clock.pace.get(), self.clock.step.get()) {
            (Pace::OneUpdate { state, until }, Some((span, delta)))
                if tick < until && self.clock.synced.get() + 1 == tick && !self.is_visited() =>
            {
                self.visit(Visit::Updating, |host| {
                    debug_assert_eq!(host.pace().0, self.clock.pace.get(), "a change has left the pace as it was");
                    self.clock.synced.set(tick);
                    host.core().tick_alone(host, state, span, delta);
                });
            }
            _ => self.tick_in_full(tick),
        }
    }

    fn process_frame(self: &Rc<Self>, delta: f64) {
        self.refresh();
        self.catch_up();
        let delta = delta * self.time_scale();
        self.visit(Visit::Updating, |host| {
            host.core().for_each_active(host, |host, state| host.handler(state).update(host, Hook::Update, delta));
        });
    }

    fn tick_length_changed(self: &Rc<Self>) {
        self.defer(|host| host.update_rate());
    }

    fn check_priority(self: &Rc<Self>, frame: Frame) {
        if self.presence.get().is_in_tree() && self.tick_slot(frame).priority() != Some(self.priority(frame)) {
            self.defer(|host| {
                host.join_group(frame);
                host.update_rate();
            });
        }
    }

    #[inline]
    fn changed_addresses(&self) -> Option<TickAddresses> {
        self.has_new_addresses.get().then(|| {
            self.has_new_addresses.set(false);
            self.addresses.get()
        })
    }

    fn frame_addresses(&self) -> TickAddresses {
        TickAddresses { is_polling: false, ..self.addresses.get() }
    }

    #[inline]
    fn prefetch_for_tick(&self, addresses: TickAddresses) -> bool {
        prefetch::<3>(std::ptr::from_ref(self).addr());
        addresses.prefetch_leaf();
        if addresses.is_polling {
            self.prefetch_for_guards();
        }
        addresses.is_polling
    }

    #[inline]
    fn prefetch_linked(&self) {
        self.board.borrow().as_ref().inspect(|link| link.prefetch());
        prefetch::<OBJECT_LINES>(scalar::object_address(self.linked_agent.get().get()));
        let addresses = self.chart.try_borrow().map(|chart| chart.core.addresses()).unwrap_or_default();
        addresses.into_iter().filter(|&address| address != 0).for_each(prefetch::<3>);
    }

    #[inline]
    fn prefetch_values(&self) {
        self.board.borrow().as_ref().inspect(|link| link.prefetch_values());
    }
}

impl MachineHost<'_> {
    /// Joins the group for the node's priority, unless it is there.
    pub(super) fn join_group(&self, frame: Frame) {
        let (runtime, priority) = (self.runtime, self.runtime.priority(frame));
        if runtime.tick_slot(frame).priority() == Some(priority) || runtime.presence.get() == Presence::Freed {
            return;
        }
        let ticks = runtime.shared.groups.join(runtime, frame, priority);
        if frame == Frame::Physics {
            runtime.clock.synced.set(ticks);
            Ticker::of(Frame::Physics, 0).inspect(|ticker| ticker.run_first(runtime.shared.clone()));
        }
    }

    /// Takes in a change to whether the clock runs, or how fast.
    pub(super) fn update_rate(&self) {
        let (runtime, settings) = (self.runtime, self.runtime.settings.borrow());
        let delta = runtime.physics_slot.delta() * settings.time_scale;
        let step = Time::from_delta(delta).map_or((Time::ZERO, 0.0), |span| (span, delta));
        let has_own_clock = !(settings.follows_outer_machine && self.outer_state().is_some());
        let is_ticking = settings.auto_advance && runtime.presence.get().can_process() && has_own_clock;
        runtime.clock.step.set(is_ticking.then_some(step));
        self.spread_checks();
    }

    pub(super) fn process_mode_changed(&self) {
        if let Presence::Inside { .. } = self.runtime.presence.get() {
            self.runtime.presence.set(Presence::Inside { can_process: self.runtime.node.can_process() });
            self.update_rate();
        }
    }

    /// Tells the tick groups when the machine next has something to do.
    #[inline]
    pub(super) fn reschedule(&self) {
        let (runtime, (pace, hooks)) = (self.runtime, self.pace());
        let leaf = self.handler(self.core().current().unwrap_or_default());
        runtime.addresses.set(TickAddresses {
            handler: std::ptr::from_ref(leaf).addr(),
            data: leaf.address(),
            is_polling: pace == Pace::Polling,
        });
        runtime.has_new_addresses.set(true);
        runtime.clock.pace.set(pace);
        runtime.physics_slot.set_wake(match pace {
            Pace::Asleep => ASLEEP,
            Pace::Timer(tick) => tick,
            Pace::OneUpdate { .. } | Pace::Polling | Pace::Retrying | Pace::EveryTick => AWAKE,
        });
        let is_drawn = hooks.has(Hook::Update) && runtime.presence.get().can_process();
        runtime.process_slot.set_wake(if is_drawn { AWAKE } else { ASLEEP });
    }

    /// The first tick to come that brings the machine to this time.
    #[inline]
    pub(super) fn tick_at(&self, time: Time) -> u64 {
        let clock = &self.runtime.clock;
        let ticks = match (time - self.core().now(), clock.step.get()) {
            (Time::ZERO, _) => 1,
            (wait, Some((span, _))) if span > Time::ZERO => wait.0.div_ceil(span.0),
            _ => ASLEEP,
        };
        clock.synced.get().saturating_add(ticks)
    }
}
