//! Which guards must be looked at though nothing has announced a change, and when.

use godot::prelude::*;
use state_machine_core::{StateId, Time, TransitionId};

use super::MachineHost;
use crate::board::plain;
use crate::chart::{Builtin, Formula};
use crate::engine::scalar::Scalar;
use crate::expression::Bound;

/// A microsecond, which covers any rounding between seconds and the clock.
const ROUNDING: Time = Time(Time::PER_SECOND / 1_000_000);
/// Its multiples, less their whole parts, lie evenly between 0 and 1 however many there are.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

/// What it takes to notice that a transition has become ready.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Notice {
    /// Each change of what it reads is announced.
    Announced,
    /// So is each but the passing of time, which its guard only compares with numbers.
    Timed,
    Polled,
}

/// When the automatic transitions of the active states need a look.
#[derive(Clone, Copy)]
pub(super) struct Checks {
    /// One of them is polled.
    pub(super) is_polled: bool,
    /// The first time at which one that is timed may be true.
    pub(super) timer: Time,
}

impl MachineHost<'_> {
    /// The automatic transitions of the active states, until `test` is true of one.
    #[inline]
    fn any_automatic(&self, mut test: impl FnMut(TransitionId) -> bool) -> bool {
        let (core, compiled) = (self.core(), self.compiled());
        let has_one = |state| compiled.automatic_from(state).iter().any(|&id| test(id));
        compiled.has_automatic() && core.is_running() && core.active().chain([StateId::ROOT]).any(has_one)
    }

    #[inline]
    pub(super) fn checks(&self) -> Checks {
        let mut checks = Checks { is_polled: false, timer: Time::NEVER };
        self.any_automatic(|id| {
            match self.notice(id) {
                Notice::Announced => {}
                Notice::Timed => checks.timer = checks.timer.min(self.false_until(id)),
                Notice::Polled => checks.is_polled = true,
            }
            checks.is_polled && self.check_interval() == Time::ZERO
        });
        checks
    }

    /// Whether the tick under way has to look at the automatic transitions, and at those that buffered events wait for.
    pub(super) fn has_guard_to_check(&self) -> bool {
        let (now, checks) = (self.core().now(), self.checks());
        let before = || now - Time::from_delta(self.core().tick_delta()).unwrap_or_default();
        checks.is_polled && (self.check_interval() == Time::ZERO || self.check_after(before()) <= now)
            || checks.timer <= now
            || self.is_retrying()
    }

    pub(super) fn check_interval(&self) -> Time {
        Time::from_seconds(self.runtime.settings.borrow().guard_check_interval).unwrap_or_default()
    }

    /// When polled guards are next looked at, at an interval that is not zero.
    pub(super) fn check_after(&self, time: Time) -> Time {
        let interval = self.check_interval().0.max(1);
        let head_start = (f64::from(self.runtime.check_phase.get()) * interval as f64) as u64;
        time + Time(interval - (time.0 + head_start) % interval)
    }

    /// Gives neighbours in the tree different ticks for their checks, and the same ones in each run of the game.
    pub(super) fn spread_checks(&self) {
        let runtime = self.runtime;
        if self.check_interval() != Time::ZERO && runtime.presence.get().is_in_tree() {
            let path = std::iter::once(runtime.node).chain(runtime.node.ancestors()).filter_map(|node| node.get());
            let place: f64 = path.map(|node| f64::from(node.get_index_ex().include_internal(true).done().max(0))).sum();
            runtime.check_phase.set((place * GOLDEN_RATIO).fract() as f32);
        }
    }

    /// Whether a veto, or a guard that a buffered event waits for, could end with no notice.
    #[inline]
    pub(super) fn is_retrying(&self) -> bool {
        let (core, has_gate) = (self.core(), self.chart.hooks.get().has_gate());
        has_gate && self.any_automatic(|id| self.notice(id) != Notice::Polled && self.is_vetoed(id))
            || core.has_buffered() && core.buffered_transitions().any(|id| has_gate || self.is_polled(id))
    }

    /// Whether a transition's guard, priority or weight reads something that does not announce its changes.
    pub(super) fn is_polled(&self, id: TransitionId) -> bool {
        self.notice(id) != Notice::Announced
    }

    fn notice(&self, id: TransitionId) -> Notice {
        if self.scan().has_coded_guard(id) {
            return Notice::Polled;
        }
        let is_guard = |formula| self.compiled().guard_of(id).is_some_and(|guard| std::ptr::eq(guard, formula));
        let notices = self.compiled().deciding_formulas(id).map(|formula| match self.notice_of(formula) {
            Notice::Timed if !is_guard(formula) => Notice::Polled,
            notice => notice,
        });
        notices.max().unwrap_or(Notice::Announced)
    }

    fn notice_of(&self, formula: &Formula) -> Notice {
        let mut names = formula.program.names().iter().zip(&formula.builtins);
        let is_polled = !formula.program.is_plain()
            || names.any(|(name, builtin)| match builtin {
                Some(builtin) => *builtin == Builtin::TimeInState && formula.time_bounds.is_none(),
                None => !self.is_announced(name),
            });
        match formula.time_bounds {
            _ if is_polled => Notice::Polled,
            Some(_) => Notice::Timed,
            None => Notice::Announced,
        }
    }

    /// Whether a name stands for a value on the blackboard that can change only by being set.
    fn is_announced(&self, name: &StringName) -> bool {
        let is_simple = |value: &Variant| {
            Scalar::of(value).is_some()
                || !plain::is_collection(value)
                    && ![VariantType::OBJECT, VariantType::CALLABLE].contains(&value.get_type())
        };
        let is_null = |board: &crate::board::Board| {
            board.has_lost(name) && self.runtime.with_agent_member(name, |_| ()).is_none()
        };
        let board = self.runtime.attached_board();
        board.is_some_and(|board| board.inspect(name, is_simple).unwrap_or_else(|| is_null(&board)))
    }

    /// How long a timed guard is sure to stay false. While it is true it is looked at on each tick, as a delay needs.
    #[inline(never)]
    fn false_until(&self, id: TransitionId) -> Time {
        let core = self.core();
        let Some((guard, formula)) = core.chart()[id].guard.zip(self.compiled().guard_of(id)) else {
            return Time::NEVER;
        };
        if self.rests(id, |target| core.is_active(target)) {
            return Time::NEVER;
        }
        let seconds = |bound: &Bound| match *bound {
            Bound::Number(seconds) => Some(seconds),
            Bound::Name(slot) => {
                let board = self.runtime.attached_board().filter(|_| formula.builtins[slot].is_none())?;
                let value = board.inspect(&formula.program.names()[slot], Scalar::of)??;
                value.is_number().then(|| value.as_float())
            }
        };
        let (now, elapsed) = (core.now(), core.time_in(core.chart()[guard].state));
        let turn = |bound| match seconds(bound).map(Time::from_seconds) {
            Some(Some(bound)) if elapsed <= bound + ROUNDING => now + (bound - ROUNDING - elapsed),
            Some(_) => Time::NEVER,
            None => now,
        };
        match self.examine(guard, None) {
            Ok(false) => formula.time_bounds.iter().flatten().map(turn).min().unwrap_or(now),
            _ => now,
        }
    }

    /// Whether only `_can_exit` or `_can_enter` can be holding back a transition whose guard is not polled.
    fn is_vetoed(&self, id: TransitionId) -> bool {
        let (core, transition) = (self.core(), &self.core().chart()[id]);
        !transition.targets.is_empty()
            && !self.rests(id, |target| core.is_active(target))
            && core.cooldown_left(id) == Time::ZERO
            && !core.is_delaying(id)
            && transition.guard.is_none_or(|guard| self.examine(guard, None) == Ok(true))
    }

    /// Whether a transition has nothing to do, since it keeps its targets and they are all `reached`.
    pub(super) fn rests(&self, id: TransitionId, reached: impl Fn(StateId) -> bool) -> bool {
        let transition = &self.core().chart()[id];
        transition.mode == state_machine_core::Mode::Keep
            && !transition.targets.is_empty()
            && transition.targets.iter().all(|&target| reached(target))
    }
}
