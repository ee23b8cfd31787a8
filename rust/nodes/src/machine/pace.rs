//! How often a machine needs a tick, which follows from its active states and their guards.

use godot::prelude::*;
use state_machine_core::{StateId, Time, TimerKind, TransitionId};

use super::MachineHost;
use crate::behavior::{Hook, Hooks};
use crate::board::plain;
use crate::chart::{Builtin, Formula};
use crate::engine::variant;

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
        let has_work = || core.has_work() || runtime.has_pending.get() || core.is_following();
        let pace = match updated {
            _ if !runtime.clock.is_ticking() || core.is_suspended() => Pace::Asleep,
            _ if self.any_automatic(|id| self.is_polled(id)) => Pace::Polling,
            _ if self.is_retrying() => Pace::Retrying,
            _ if updates > 1 || has_work() => Pace::EveryTick,
            Some(state) => Pace::OneUpdate { state, until: self.tick_at(core.next_due().min(Time::LATEST)) },
            None if core.next_due() == Time::NEVER || !core.is_running() => Pace::Asleep,
            None => Pace::Timer(self.tick_at(core.next_due())),
        };
        (pace, hooks)
    }

    /// Whether an automatic transition of the active states, or one that a buffered event waits for, could become ready with no notice.
    #[inline]
    pub(super) fn has_polled_guard(&self) -> bool {
        self.any_automatic(|id| self.is_polled(id)) || self.is_retrying()
    }

    #[inline]
    fn is_retrying(&self) -> bool {
        let (core, has_gate) = (self.core(), self.chart.hooks.get().has_gate());
        has_gate && self.any_automatic(|id| self.is_vetoed(id))
            || core.has_buffered() && core.buffered_transitions().any(|id| has_gate || self.is_polled(id))
    }

    /// Whether `test` is true of an automatic transition of the active states.
    #[inline]
    fn any_automatic(&self, test: impl Fn(TransitionId) -> bool) -> bool {
        let (core, compiled) = (self.core(), self.compiled());
        let has_one = |state| compiled.automatic_from(state).iter().any(|&id| test(id));
        compiled.has_automatic() && core.is_running() && core.active().chain([StateId::ROOT]).any(has_one)
    }

    /// Whether a transition's guard, priority or weight reads something that does not announce its changes.
    pub(super) fn is_polled(&self, id: TransitionId) -> bool {
        self.compiled().deciding_formulas(id).any(|formula| self.reads_unannounced(formula))
            || self.scan().has_coded_guard(id)
    }

    fn reads_unannounced(&self, guard: &Formula) -> bool {
        let mut names = guard.program.names().iter().zip(&guard.builtins);
        !guard.program.is_plain()
            || names.any(|(name, builtin)| {
                builtin.map_or_else(|| !self.is_announced(name), |it| it == Builtin::TimeInState)
            })
    }

    /// Whether a name stands for a value on the blackboard that can change only by being set.
    fn is_announced(&self, name: &StringName) -> bool {
        let is_simple = |value: &Variant| !plain::is_collection(value) && value.get_type() != VariantType::OBJECT;
        let is_member = || self.runtime.agent_variant().is_some_and(|agent| variant::member(&agent, name).is_some());
        let board = self.runtime.board.borrow().clone();
        board
            .is_some_and(|board| board.inspect(name, is_simple).unwrap_or_else(|| board.has_lost(name) && !is_member()))
    }

    /// Whether only `_can_exit` or `_can_enter` can be holding back a transition whose guard is not polled.
    fn is_vetoed(&self, id: TransitionId) -> bool {
        let (core, transition) = (self.core(), &self.core().chart()[id]);
        let is_delayed = || core.timers().iter().any(|timer| matches!(timer.kind, TimerKind::Hold(held) if held == id));
        !transition.targets.is_empty()
            && !self.rests(id, |target| core.is_active(target))
            && core.cooldown_left(id) == Time::ZERO
            && !is_delayed()
            && transition.guard.is_none_or(|guard| self.examine(guard, None) == Ok(true))
    }

    /// Whether a transition has nothing to do, since it keeps its targets and they are all `reached`.
    pub(super) fn rests(&self, id: TransitionId, reached: impl Fn(StateId) -> bool) -> bool {
        let transition = &self.core().chart()[id];
        transition.mode == state_machine_core::Mode::Keep && transition.targets.iter().all(|&target| reached(target))
    }
}
