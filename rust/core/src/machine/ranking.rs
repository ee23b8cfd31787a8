//! Choosing transitions in a chart with [extras](crate::TransitionExtras).
//!
//! Transitions with a priority above 0 go first, highest first. Each that wins answers for its source and all inside
//! that. The [usual walk](super::select) then asks the states that are left.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::Machine;
use super::candidates::{Candidate, Examiner};
use super::findings::Topic;
use super::preview::Preview;
use super::select::{Reach, Stimulus, overlap};
use super::unfinished::{Answer, Deciding, Question};
use crate::{Host, StateId, TransitionId};

type Candidates = SmallVec<[Candidate; 8]>;

/// A transition that has won by its priority, and the state inside which it exits anything.
type Winner = (TransitionId, Option<StateId>);

impl<D: Clone> Machine<D> {
    #[cold]
    #[inline(never)]
    pub(super) fn select_ranked<H: Host<D>>(
        &self,
        host: &mut H,
        stimulus: &Stimulus<D>,
        from: Option<&Deciding>,
        choice: &mut Preview,
    ) {
        self.past.answers.borrow_mut().clear();
        match from {
            Some(from) => self.past.findings.borrow_mut().clone_from(&from.findings),
            None => self.past.findings.borrow_mut().clear(),
        }
        let turn = self.past.findings.borrow_mut().turn.take();
        let examiner = Examiner { machine: self, open: from.and_then(|from| from.question) };
        let winners = self.winners_by_priority(host, &examiner, stimulus);
        let ask = |host: &mut H, state: StateId, below: Reach, open: Option<Question>| {
            let source = |&(id, _): &Winner| self.chart[id].source;
            if let Some(&(id, _)) = winners.iter().find(|winner| source(winner) == state) {
                return Some(Answer::Fires(id));
            } else if winners.iter().any(|winner| self.chart.contains(source(winner), state)) {
                return None;
            }
            self.past.findings.borrow_mut().turn = Some(state);
            self.ask_state(host, stimulus, state, below, open, |host| {
                self.winner_in(host, &examiner, stimulus, state, &winners)
            })
        };
        match from.filter(|from| turn.is_some() && from.question.is_some()) {
            Some(from) => self.select_from(host, stimulus, from, turn, choice, ask),
            None => self.walk(stimulus, choice, |state, below| ask(host, state, below, None)),
        }
    }

    fn winners_by_priority(
        &self,
        host: &mut impl Host<D>,
        examiner: &Examiner<D>,
        stimulus: &Stimulus<D>,
    ) -> SmallVec<[Winner; 4]> {
        let (chart, mut winners) = (&*self.chart, SmallVec::<[Winner; 4]>::new());
        if !chart.has_priorities {
            return winners;
        }
        let ranked = self.active_transitions().filter(|&id| chart[id].extras().highest_priority() > 0.0);
        let examined = ranked.filter(|&id| stimulus.reaches(chart, id)).filter_map(|id| examiner.examine(host, id));
        let mut candidates: Candidates = examined.filter(|candidate| candidate.priority > 0.0).collect();
        let source = |candidate: &Candidate| chart[candidate.id].source;
        let turn = |candidate: &Candidate| (chart[source(candidate)].last, Reverse(source(candidate)));
        candidates.sort_by(|a, b| b.priority.total_cmp(&a.priority).then(turn(a).cmp(&turn(b))));

        for equals in candidates.chunk_by(|a, b| a.priority == b.priority && source(a) == source(b)) {
            let is_answered = |leaf| winners.iter().any(|&(id, _)| chart.covers(chart[id].source, leaf));
            let is_inside = |&state: &StateId| chart[state].atomic && chart.covers(source(&equals[0]), state);
            if !self.active().filter(is_inside).all(is_answered) {
                let free = equals.iter().copied().filter(|candidate| self.is_clear_of(candidate.id, &winners));
                let winner = self.first_or_drawn(free);
                winners.extend(winner.map(|id| (id, self.domain_now(id))));
            }
        }
        winners
    }

    /// The transition of priority 0 that a state answers with.
    fn winner_in(
        &self,
        host: &mut impl Host<D>,
        examiner: &Examiner<D>,
        stimulus: &Stimulus<D>,
        state: StateId,
        winners: &[Winner],
    ) -> Option<TransitionId> {
        let chart = &*self.chart;
        let mut is_draw = false;
        let candidates = chart.transitions_of(state).filter_map(|id| {
            let extras = chart[id].extras();
            let may_be_plain = extras.priority == 0.0 || extras.priority_expression.is_some();
            if !may_be_plain || is_draw && !extras.has_weight() || !stimulus.reaches(chart, id) {
                return None;
            }
            let candidate = examiner.examine(host, id).filter(|it| it.priority == 0.0 && self.is_clear_of(id, winners));
            is_draw |= candidate.is_some();
            candidate
        });
        self.first_or_drawn(candidates)
    }

    fn is_clear_of(&self, id: TransitionId, winners: &[Winner]) -> bool {
        winners.is_empty() || {
            let domain = self.domain_now(id);
            !winners.iter().any(|&(_, other)| overlap(&self.chart, domain, other))
        }
    }

    /// The first of `candidates`. If it has a weight, one that is drawn from all that have.
    fn first_or_drawn(&self, mut candidates: impl Iterator<Item = Candidate>) -> Option<TransitionId> {
        let first = candidates.next()?;
        if first.weight == 0.0 {
            return Some(first.id);
        }
        let weighted: Candidates = [first].into_iter().chain(candidates.filter(|other| other.weight > 0.0)).collect();
        if weighted.len() > 1 && self.found(first.id, Topic::Draw).is_none() {
            self.draw(&weighted);
        }
        let drawn = weighted.iter().find(|candidate| self.found(candidate.id, Topic::Draw).flatten().is_some());
        Some(drawn.unwrap_or(&first).id)
    }

    /// Notes which candidate is drawn. A preview draws nothing, and notes the chance of each.
    fn draw(&self, candidates: &[Candidate]) {
        // Scaled, so that no sum overflows.
        let largest = candidates.iter().map(|candidate| candidate.weight).fold(0.0, f64::max);
        let total: f64 = candidates.iter().map(|candidate| candidate.weight / largest).sum();
        let point = (!self.replaying.get()).then(|| self.random_fraction() * total);
        let (mut findings, mut start) = (self.past.findings.borrow_mut(), 0.0);
        for candidate in candidates {
            let share = candidate.weight / largest;
            let found =
                point.map_or(Some(share / total), |point| (start..start + share).contains(&point).then_some(1.0));
            findings.set(candidate.id, Topic::Draw, found);
            start += share;
        }
    }

    /// Has the automatic transitions that lost a draw to `winner` wait as if they had fired, so that one draw is one step.
    pub(super) fn retire_losers(&self, winner: TransitionId) {
        let rivals = self.chart.transitions_of(self.chart[winner].source);
        rivals.filter(|&id| self.found(id, Topic::Draw) == Some(None)).for_each(|id| self.retire(id));
    }
}
