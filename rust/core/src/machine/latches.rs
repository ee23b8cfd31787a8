//! Automatic transitions that must not fire merely because their guards still hold.
//!
//! One with no target fires once each time that its guard turns true. One that was outranked could undo the winner,
//! which would then fire again without end, so it is held back until its own guard or the winner's is found false.

use std::ops::RangeInclusive;

use super::Machine;
use super::cursor::Job;
use super::plan::Plan;
use super::unfinished::{Check, Decision};
use crate::{Dialect, ExprId, Host, Mode, StateId, TransitionId, limits};

impl<D: Clone> Machine<D> {
    /// True if the transition was not latched already.
    pub(super) fn latch(&self, id: TransitionId) -> bool {
        let mut latched = self.past.latched.borrow_mut();
        let Err(place) = latched.binary_search(&id) else { return false };
        latched.insert(place, id);
        self.needs_cleanup.set(true);
        self.has_latches.set(true);
        true
    }

    pub(super) fn unlatch(&self, id: TransitionId) {
        self.unlatch_all(id..=id);
    }

    pub(super) fn unlatch_all(&self, ids: RangeInclusive<TransitionId>) {
        let mut latched = self.past.latched.borrow_mut();
        let start = latched.partition_point(|id| id < ids.start());
        let end = latched.partition_point(|id| id <= ids.end());
        latched.drain(start..end);
        self.has_latches.set(!latched.is_empty());
    }

    /// Always false in SCXML, where a latch only keeps a failing guard from being reported twice.
    #[inline]
    pub(super) fn is_latched(&self, id: TransitionId) -> bool {
        self.has_latches.get()
            && self.chart.dialect() == Dialect::Native
            && self.past.latched.borrow().binary_search(&id).is_ok()
    }

    /// Latches what `winner` outranks and could be undone by. Their guards are not asked until the next review.
    pub(super) fn latch_outranked(&self, winner: TransitionId) {
        let chart = &*self.chart;
        let (source, targets) = (chart[winner].source, self.resolved(&chart[winner].targets));
        let could_undo = |id: TransitionId| {
            let is_elsewhere = |&other: &StateId| targets.iter().any(|&target| !chart.can_coexist(target, other));
            // What a history state stands for may change in the winner's own step.
            let is_history = |&other: &StateId| chart[other].kind.is_history();
            chart[id].mode != Mode::Keep
                || chart[id].targets.iter().any(|other| is_history(other) || is_elsewhere(other))
        };
        let asked_later =
            std::iter::once(source).chain(chart.ancestors(source)).flat_map(|id| chart.transitions_of(id));
        let losers = asked_later.filter(|&id| chart.outranks(winner, id) && chart[id].moves_unprompted());
        // Any other gets one turn, since its hooks may end the winner's guard, as a jump ends `is_on_floor()`.
        for id in losers.filter(|&id| could_undo(id) && (self.tests_the_same(id, winner) || self.has_just_fired(id))) {
            // No save may list more.
            if self.past.latched.borrow().len() < limits::STATES {
                self.latch(id);
            }
        }
    }

    /// Whether a transition's guard has no word that the winner's lacks, as with `health < 5` and `health <= 0`.
    fn tests_the_same(&self, id: TransitionId, winner: TransitionId) -> bool {
        let words = |guard: ExprId| {
            let parts = self.chart[guard].source.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            parts.filter(|part| part.starts_with(|first: char| !first.is_ascii_digit()))
        };
        let guards = self.chart[id].guard.zip(self.chart[winner].guard);
        guards.is_some_and(|(own, winners)| words(own).all(|word| words(winners).any(|other| other == word)))
    }

    /// Whether the chain of steps under way has led to a transition's targets.
    fn has_just_fired(&self, id: TransitionId) -> bool {
        let is_new = |&target: &StateId| self.visit_of(target).is_some_and(|visit| visit.since == self.now());
        self.depth.get() > 1 && self.resolved(&self.chart[id].targets).iter().any(is_new)
    }

    /// Lifts the latch of a transition whose guard holds, if it may be lifted.
    pub(super) fn leaves_latch(&self, host: &mut impl Host<D>, id: TransitionId, from: Check) -> bool {
        let is_free = !self.chart[id].targets.is_empty() && !self.is_held_back(host, id, from);
        if is_free {
            self.unlatch(id);
        }
        is_free
    }

    /// Whether `plan` leaves the active targets of an automatic transition, and ends in its source.
    pub(super) fn would_fire_back(&self, id: TransitionId, plan: &Plan) -> bool {
        let is_exited = |state: &StateId| plan.exits.binary_search(state).is_ok();
        let (source, targets) = (&self.chart[id].source, &self.chart[id].targets);
        self.are_active(targets)
            && self.resolved(targets).iter().any(is_exited)
            && (!is_exited(source) || plan.entries.binary_search(source).is_ok())
    }

    /// Whether firing a latched transition would only have one that outranks it fire straight back.
    fn is_held_back(&self, host: &mut impl Host<D>, id: TransitionId, from: Check) -> bool {
        let chart = &*self.chart;
        let mut plan = Plan::default();
        self.plan_transition(&mut plan, id);
        let (first, check) = match from {
            Check::WinnerCondition(first) => (first, Check::Condition),
            Check::WinnerGuard(first) => (first, Check::Guard),
            _ => (TransitionId(0), Check::Condition),
        };
        self.job.set(Job::HoldingBack(id));
        let is_held_back = (self.active_transitions())
            .filter(|&winner| winner >= first && chart.outranks(winner, id) && chart.can_hold_back(winner))
            .filter(|&winner| self.would_fire_back(winner, &plan))
            .any(|winner| self.holds(host, winner, if winner == first { check } else { Check::Condition }));
        self.job.set(Job::Deciding(Decision::Automatic));
        is_held_back
    }
}
