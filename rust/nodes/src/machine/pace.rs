//! How often a machine needs a tick, which follows from its active states and their guards.

use state_machine_core::{StateId, Time};

use super::MachineHost;
use crate::behavior::{Hook, Hooks};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Pace {
    #[default]
    Asleep,
    /// Nothing happens before this tick.
    Timer(u64),
    /// Before the tick `until`, nothing happens but one state's update. It is the commonest pace, and has a fast path.
    OneUpdate {
        state: StateId,
        until: u64,
    },
    /// Each tick looks at the guards, since one reads something that does not announce its changes.
    Polling,
    /// The same, for a reason that can pass with time alone: a veto, or a buffered event.
    Retrying,
    EveryTick,
}

impl MachineHost<'_> {
    /// The pace of its physics ticks, and the hooks of its active states.
    #[inline]
    pub(super) fn pace(&self) -> (Pace, Hooks) {
        let (runtime, core) = (self.runtime, self.core());
        let (mut hooks, mut updated, mut updates) = (Hooks::default(), None, 0);
        for state in core.active() {
            let own = self.handler(state).hooks();
            hooks = hooks | own;
            if own.has(Hook::PhysicsUpdate) || self.has_followers(state) {
                (updated, updates) = (Some(state), updates + 1);
            }
        }
        if !runtime.clock.is_ticking() || core.is_suspended() {
            return (Pace::Asleep, hooks);
        }
        let has_work = || core.has_work() || runtime.has_pending.get() || core.is_following();
        let checks = self.checks();
        let next_check = || if checks.is_polled { self.check_after(core.now()) } else { Time::NEVER };
        let due = || core.next_due().min(checks.timer).min(next_check());
        let pace = match updated {
            _ if checks.is_polled && self.check_interval() == Time::ZERO => Pace::Polling,
            _ if self.is_retrying() => Pace::Retrying,
            _ if updates > 1 || has_work() => Pace::EveryTick,
            Some(state) => Pace::OneUpdate { state, until: self.tick_at(due().min(Time::LATEST)) },
            None => match due() {
                due if due == Time::NEVER || !core.is_running() => Pace::Asleep,
                due => Pace::Timer(self.tick_at(due)),
            },
        };
        (pace, hooks)
    }
}
