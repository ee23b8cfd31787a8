//! Whether one transition of a chart with [extras](crate::TransitionExtras) could fire now, and how it ranks.

use super::cursor::Call;
use super::findings::Topic;
use super::plan::Plan;
use super::unfinished::{Check, Question};
use super::{Amount, Machine};
use crate::{ExprId, Host, Time, TransitionId};

/// A transition that could fire now.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) id: TransitionId,
    pub(super) priority: f64,
    /// 0 if it takes no part in draws.
    pub(super) weight: f64,
}

/// Puts one choice's questions to the host, each at most once.
pub(super) struct Examiner<'a, D> {
    pub(super) machine: &'a Machine<D>,
    /// The question that a snapshot left open.
    pub(super) open: Option<Question>,
}

impl<D: Clone> Examiner<'_, D> {
    /// The transition must be enabled, and listen for what is being decided.
    pub(super) fn examine(&self, host: &mut impl Host<D>, id: TransitionId) -> Option<Candidate> {
        let machine = self.machine;
        let is_automatic = machine.chart[id].is_automatic();
        // The delay of an automatic transition runs while it cools.
        let is_ready = match is_automatic {
            true => self.is_due(host, id) && !machine.is_cooling(id),
            false => !machine.is_cooling(id) && self.holds(host, id),
        };
        let candidate = is_ready.then(|| self.rank(host, id))??;
        if is_automatic && self.yields_to_resting(host, candidate) {
            return None;
        }
        let is_postponed = !is_automatic && self.delay(host, id)? > Time::ZERO;
        (is_postponed || self.confirm(id, Topic::Gates, |from| machine.gates_allow_transition(host, id, from)))
            .then_some(candidate)
    }

    fn confirm(&self, id: TransitionId, topic: Topic, ask: impl FnOnce(Check) -> bool) -> bool {
        let from = match self.open {
            Some(Question::Transition(open, check)) if open == id => check,
            _ => Check::default(),
        };
        self.machine.find(id, topic, || ask(from).then_some(1.0)).is_some()
    }

    fn number(&self, host: &mut impl Host<D>, id: TransitionId, topic: Topic, expression: ExprId) -> Option<f64> {
        self.machine.find(id, topic, || {
            self.machine.cursor.mark(Call::Condition, id.0);
            host.number(self.machine, expression).ok()
        })
    }

    fn holds(&self, host: &mut impl Host<D>, id: TransitionId) -> bool {
        self.confirm(id, Topic::Guard, |from| self.machine.holds(host, id, from))
    }

    fn delay(&self, host: &mut impl Host<D>, id: TransitionId) -> Option<Time> {
        let transition = &self.machine.chart[id];
        let Some(expression) = transition.extras().delay_expression else { return Some(self.machine.delay_of(id)) };
        Time::from_seconds(self.number(host, id, Topic::Delay, expression)?)
    }

    /// `None` if an expression rules it out.
    fn rank(&self, host: &mut impl Host<D>, id: TransitionId) -> Option<Candidate> {
        let extras = self.machine.chart[id].extras();
        let priority = match extras.priority_expression {
            Some(expression) => self.number(host, id, Topic::Priority, expression)?,
            None => extras.priority,
        };
        let weight = match extras.weight_expression {
            Some(expression) => self.number(host, id, Topic::Weight, expression).filter(|&weight| weight > 0.0)?,
            None => self.machine.changed_amount(id, Amount::Weight).unwrap_or(extras.weight),
        };
        Some(Candidate { id, priority, weight })
    }

    /// Whether an automatic transition's guard, latch and delay let it fire. Starts or stops the delay.
    fn is_due(&self, host: &mut impl Host<D>, id: TransitionId) -> bool {
        let machine = self.machine;
        if machine.rests(id) || !self.holds(host, id) {
            machine.stand_down(id);
            return false;
        }
        if machine.is_latched(id) && !self.confirm(id, Topic::Latch, |from| machine.leaves_latch(host, id, from)) {
            return false;
        }
        !machine.chart[id].waits || machine.has_held(id, || self.delay(host, id))
    }

    /// Whether an automatic transition would leave the target of one that rests there and ranks higher.
    fn yields_to_resting(&self, host: &mut impl Host<D>, candidate: Candidate) -> bool {
        let (machine, chart) = (self.machine, &*self.machine.chart);
        let own = &chart[candidate.id];
        let mut plan = None;
        let mut resting = machine.active_transitions().filter(|&id| chart[id].is_automatic() && machine.rests(id));
        resting.any(|id| {
            let (extras, is_rival) = (chart[id].extras(), chart[id].source == own.source);
            let keeps_ties = extras.priority_expression.is_some()
                || own.extras().priority_expression.is_some()
                || is_rival && !own.waits && extras.has_weight() && candidate.weight > 0.0;
            let wins = |priority| priority > candidate.priority || keeps_ties && priority == candidate.priority;
            // Another state's timed way out is no swap: it is how a state with a high priority ends.
            (is_rival || !own.waits) && wins(extras.highest_priority()) && {
                let plan = plan.get_or_insert_with(|| {
                    let mut plan = Plan::default();
                    machine.plan_transition(&mut plan, candidate.id);
                    plan
                });
                machine.would_fire_back(id, plan)
                    && self.holds(host, id)
                    && self.rank(host, id).is_some_and(|resting| wins(resting.priority))
            }
        })
    }
}
