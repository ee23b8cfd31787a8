//! Taking a step: exits, the transitions' actions, entries, and then the announcement.

use smallvec::SmallVec;

use super::plan::Plan;
use super::queues::remove_where;
use super::{Cause, Machine, Outcome, Phase, Visit};
use crate::{Host, Kind, StateId, TransitionId};

impl<D: Clone> Machine<D> {
    /// The smallest step, from a leaf to its sibling, which needs no plan.
    #[inline]
    pub(super) fn hop(&self, host: &mut impl Host<D>, from: StateId, to: StateId, via: Option<TransitionId>) {
        host.approaching(to);
        self.record(if via.is_some() { Cause::Transition } else { Cause::Change }, from, to);
        self.hopping_to.set(to);
        self.exit_state(host, from);
        if let Some(id) = via {
            self.take(host, id);
        }
        if self.current.get() == from {
            self.previous.set(from);
            self.current.set(to);
        }
        self.enter_state(host, to);
        self.hopping_to.set(StateId::ROOT);
        self.moved();
        host.changed(self, from, to);
    }

    /// Takes a step that no transition asked for, unless a state objects.
    pub(super) fn try_step(&self, host: &mut impl Host<D>, plan: &Plan, cause: Cause) -> bool {
        let allowed = self.may_step(host, plan);
        if allowed {
            self.step(host, plan, &[], cause);
        }
        allowed
    }

    pub(super) fn may_step(&self, host: &mut impl Host<D>, plan: &Plan) -> bool {
        let allowed = self.gates_allow(host, plan);
        if !allowed {
            self.record(
                Cause::Refused,
                self.first_leaf(&plan.exits, StateId::ROOT),
                self.first_leaf(&plan.entries, StateId::ROOT),
            );
        }
        allowed
    }

    pub(super) fn step(&self, host: &mut impl Host<D>, plan: &Plan, via: &[TransitionId], cause: Cause) {
        plan.exits.iter().chain(&plan.entries).for_each(|&state| host.approaching(state));
        let moves = plan
            .domains
            .iter()
            .map(|&domain| (self.first_leaf(&plan.exits, domain), self.first_leaf(&plan.entries, domain)));
        let moves: SmallVec<[_; 16]> = moves.collect();
        for &(from, to) in &moves {
            self.record(cause, from, to);
        }
        if let (true, Some(&id)) = (moves.is_empty(), via.first()) {
            self.record(cause, self.chart[id].source, StateId::ROOT);
        }
        self.heading.borrow_mut().clear();
        self.heading.borrow_mut().extend_from_slice(&plan.entries);
        self.record_history(&plan.exits);
        for &state in plan.exits.iter().rev() {
            self.exit_state(host, state);
        }
        for &id in via {
            self.take(host, id);
        }
        self.enter_planned(host, plan);
        self.heading.borrow_mut().clear();
        if moves.is_empty() {
            self.unsettle()
        } else {
            self.moved()
        }
        for (from, to) in moves {
            host.changed(self, from, to);
        }
        self.finish_if_final(host);
    }

    pub(super) fn enter_planned(&self, host: &mut impl Host<D>, plan: &Plan) {
        let leaves = self.active().chain(plan.entries.iter().copied()).filter(|&state| self.chart[state].atomic);
        if let Some(current) = leaves.min().filter(|&leaf| leaf != self.current.get()) {
            let left = self.current.replace(current);
            if left != StateId::ROOT {
                self.previous.set(left);
            }
        }
        for &state in &plan.entries {
            self.enter_state(host, state);
            for &default in &plan.defaults {
                let compiled = &self.chart[default];
                if state == if compiled.kind.is_history() { compiled.parent } else { default } {
                    self.run_block(host, &compiled.initial_actions);
                }
            }
            if self.chart[state].kind == Kind::Final {
                self.reach_final(state);
            }
        }
    }

    pub(super) fn finish_if_final(&self, host: &mut impl Host<D>) {
        let leaf = &self.chart[self.current.get()];
        if leaf.kind == Kind::Final && leaf.parent == StateId::ROOT {
            if self.turnarounds.get() == 0 {
                self.accepting.set(false);
            }
            self.halt(host, Phase::Finished);
            host.finished(self);
        }
    }

    pub(super) fn first_leaf(&self, states: &[StateId], domain: StateId) -> StateId {
        let inside = &states[states.partition_point(|&state| state < domain)..];
        let leaf = inside.iter().copied().find(|&state| self.chart[state].atomic);
        leaf.filter(|&leaf| self.chart.covers(domain, leaf)).unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn moved(&self) {
        self.unsettle();
        if self.entangled.get() {
            self.discard_abandoned_frames();
            self.offer_buffered_again();
        }
    }

    #[inline(never)]
    fn offer_buffered_again(&self) {
        for buffered in self.queues.buffered.borrow_mut().iter_mut() {
            buffered.offered = false;
            self.pending.set(true);
        }
    }

    #[inline]
    fn take(&self, host: &mut impl Host<D>, id: TransitionId) {
        if !self.chart[id].actions.is_empty() {
            self.run_block(host, &self.chart[id].actions);
        }
        host.take(self, id);
    }

    fn record_history(&self, exits: &[StateId]) {
        let chart = &*self.chart;
        let children =
            exits.iter().filter(|&&state| chart[state].has_history).flat_map(|&state| &chart[state].children);
        for &id in children.filter(|&&child| chart[child].kind.is_history()) {
            let mut history = self.past.history.borrow_mut();
            let index = history.iter().position(|(known, _)| *known == id).unwrap_or_else(|| {
                history.push((id, Vec::new()));
                history.len() - 1
            });
            let states = &mut history[index].1;
            states.clear();
            states.extend(self.to_remember(id));
            if states.is_empty() {
                history.remove(index);
            }
        }
    }

    #[inline(always)]
    pub(super) fn exit_state(&self, host: &mut impl Host<D>, state: StateId) {
        let row = &self.rows[state.index()];
        if row.outcome.get() == Outcome::None {
            row.outcome.set(Outcome::Cancelled);
        }
        for block in &self.chart[state].on_exit {
            self.run_block(host, block);
        }
        host.exit(self, state);
        row.active.set(false);
        let mut active = self.active.borrow_mut();
        if active.last().is_some_and(|last| last.state == state) {
            active.pop();
        } else {
            active.retain(|visit| visit.state != state);
        }
        drop(active);
        if self.entangled.get() {
            self.disentangle(state);
        }
    }

    #[inline(never)]
    fn disentangle(&self, state: StateId) {
        self.cancel_timers(|timer| timer.owner == state);
        self.past.latched.borrow_mut().retain(|&id| self.chart[id].source != state);
        // Only a state that finished has events of its own, and a runaway chart's queue is long.
        if self.outcome(state) != Outcome::Cancelled {
            remove_where(&self.queues.internal, |internal| internal.only == state);
        }
        self.release_deferred(state);
    }

    #[inline(always)]
    fn enter_state(&self, host: &mut impl Host<D>, state: StateId) {
        let compiled = &self.chart[state];
        let (row, parent) = (&self.rows[state.index()], &self.rows[compiled.parent.index()]);
        row.outcome.set(Outcome::None);
        if parent.child.get() != state {
            parent.previous_child.set(parent.child.replace(state));
        }
        self.activate(state, self.now());
        for block in &compiled.on_entry {
            self.run_block(host, block);
        }
        host.enter(self, state);
    }

    #[inline(always)]
    pub(super) fn activate(&self, state: StateId, since: crate::Time) {
        self.rows[state.index()].active.set(true);
        self.entries.set(self.entries.get() + 1);
        let visit = Visit { state, since, serial: self.entries.get() };
        let mut active = self.active.borrow_mut();
        if active.last().is_none_or(|last| last.state < state) {
            active.push(visit);
        } else {
            let place = active.partition_point(|earlier| earlier.state < state);
            active.insert(place, visit);
        }
    }

    fn reach_final(&self, state: StateId) {
        let mut parent = self.chart[state].parent;
        if self.chart[parent].kind != Kind::Parallel {
            self.finish_state(parent, true);
            parent = self.chart[parent].parent;
        }
        while self.chart[parent].kind == Kind::Parallel && self.is_complete(parent) {
            self.finish_state(parent, true);
            // The standard's algorithm looks no further up than the grandparent.
            if self.chart.dialect() == crate::Dialect::Scxml {
                break;
            }
            parent = self.chart[parent].parent;
        }
    }

    fn is_complete(&self, state: StateId) -> bool {
        let chart = &*self.chart;
        let is_reached = |state: StateId| chart[state].kind == Kind::Final && self.is_active(state);
        match chart[state].kind {
            Kind::Parallel => chart.substates(state).all(|region| self.is_complete(region)),
            Kind::Final => is_reached(state),
            _ => is_reached(self.rows[state.index()].child.get()),
        }
    }
}
