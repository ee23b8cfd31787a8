//! The commonest tick, in which one state updates and nothing else happens. It is checked for once, not on each tick.

use std::rc::Rc;

use state_machine_core::{StateId, Time};

use super::{Hook, Parts, Runtime, Site, allocation};
use crate::ffi::call::prefetch;
use crate::scheduler::AWAKE;

/// A run of such ticks. It lasts until a timer is due, or the machine next makes its [plan](Runtime::plan).
pub(crate) struct Solo {
    runtime: Rc<Runtime>,
    parts: Rc<Parts>,
    state: StateId,
}

impl Solo {
    /// For a machine that has just had its tick.
    pub(crate) fn of(runtime: Rc<Runtime>) -> Option<Self> {
        if runtime.physics_seat.wake() != AWAKE || runtime.touched.get() {
            return None;
        }
        let parts = runtime.parts();
        if runtime.is_restless(&parts.core) {
            return None;
        }
        let state = {
            let is_updated = |state: &StateId| parts.slots[state.index()].hooks().has(Hook::PhysicsUpdate);
            let mut updated = parts.core.active().filter(is_updated);
            updated.next().filter(|_| updated.next().is_none())?
        };
        runtime.solo_ends.set(runtime.tick_at(parts.core.next_due().min(Time::LATEST), &parts.core));
        Some(Self { runtime, parts, state })
    }

    /// False, and nothing happens, if the run is over.
    #[inline]
    pub(crate) fn tick(&self, tick: u64) -> bool {
        let Self { runtime, parts, state } = self;
        if tick >= runtime.solo_ends.get() || parts.core.is_busy() {
            return false;
        }
        runtime.synced.set(tick);
        let (span, delta) = runtime.step.get();
        parts.core.tick_alone(&mut Site { runtime, parts }, *state, span, delta);
        if runtime.touched.get() {
            runtime.after_frame();
        }
        true
    }

    /// Starts loading the machine.
    #[inline]
    pub(crate) fn warm_up(&self) {
        prefetch::<2>(allocation(&self.runtime));
        prefetch::<1>(allocation(&self.parts) + 32);
    }

    /// Starts loading the state, once the machine has loaded.
    #[inline]
    pub(crate) fn warm_up_state(&self) {
        let [slot, object] = self.runtime.addresses.get();
        prefetch::<1>(slot);
        prefetch::<2>(object);
    }
}
