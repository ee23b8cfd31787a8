//! Working out a step before taking it: `computeExitSet` and `computeEntrySet` of the W3C algorithm.
//!
//! Planning changes nothing, so a plan can be put to `can_enter` and `can_exit` and thrown away.

use smallvec::SmallVec;

use super::Machine;
use super::cursor::Call;
use super::unfinished::Check;
use crate::{Host, Kind, Mode, StateId, TransitionId};

/// Room for the deepest chart, so that a step allocates only when it spans a great many regions.
pub(super) type States = SmallVec<[StateId; 64]>;
pub(super) type FewStates = SmallVec<[StateId; 16]>;

/// The states that a step exits and enters, each in document order.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) exits: States,
    pub(super) entries: States,
    /// Compound states that follow their `initial`, and history states that have nothing recorded.
    pub(super) defaults: States,
    /// The regions that move.
    pub(super) domains: FewStates,
}

impl Plan {
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

#[inline]
fn insert<A: smallvec::Array<Item = StateId>>(set: &mut SmallVec<A>, state: StateId) {
    if set.last().is_none_or(|&last| last < state) { set.push(state) } else { insert_among(set, state) }
}

#[inline(never)]
fn insert_among<A: smallvec::Array<Item = StateId>>(set: &mut SmallVec<A>, state: StateId) {
    if let Err(place) = set.binary_search(&state) {
        set.insert(place, state);
    }
}

impl<D> Machine<D> {
    pub(super) fn plan_start(&self, plan: &mut Plan) {
        insert(&mut plan.domains, StateId::ROOT);
        self.enter_inside(plan, StateId::ROOT);
    }

    pub(super) fn plan_restart(&self, plan: &mut Plan, state: StateId) {
        insert(&mut plan.domains, state);
        plan.exits.extend(self.active().filter(|&active| self.chart.covers(state, active)));
        self.enter_with_defaults(plan, state);
    }

    /// Makes `targets` active, exiting only what must be.
    pub(super) fn plan_change(&self, plan: &mut Plan, targets: &[StateId]) {
        if self.has_history(targets) {
            let targets = self.effective(plan, targets);
            return self.plan_change(plan, &targets);
        }
        let inactive = || targets.iter().copied().filter(|&target| !self.is_active(target));
        for target in inactive() {
            self.exit_inside(plan, self.nearest_active(target));
        }
        for target in inactive() {
            self.enter_with_defaults(plan, target);
        }
        for target in inactive() {
            self.enter_between(plan, self.nearest_active(target), target);
        }
    }

    pub(super) fn plan_transition(&self, plan: &mut Plan, id: TransitionId) {
        let targets = &self.chart[id].targets;
        if self.chart[id].mode == Mode::Keep {
            return self.plan_change(plan, targets);
        }
        if let Some(domain) = self.domain_of(id) {
            self.exit_inside(plan, domain);
            self.enter_all(plan, domain, targets);
            if self.chart[domain].kind == Kind::Parallel {
                self.enter_other_regions(plan, domain);
            }
        }
    }

    /// Adds whatever the states in `plan.entries` need to make a legal configuration.
    pub(super) fn plan_completion(&self, plan: &mut Plan) {
        for state in std::iter::once(StateId::ROOT).chain(plan.entries.clone()) {
            if self.chart[state].kind == Kind::Parallel || !self.enters_inside(plan, state) {
                self.enter_inside(plan, state);
            }
        }
    }

    /// Whether every gate from `from` on lets the plan through.
    pub(super) fn gates_allow(&self, host: &mut impl Host<D>, plan: &Plan, from: Check) -> bool {
        if !host.has_gates() {
            return true;
        }
        let (exits, entries) = match from {
            Check::CanExit(next) => (&plan.exits[..plan.exits.partition_point(|&id| id <= next)], &plan.entries[..]),
            Check::CanEnter(next) => (&[][..], &plan.entries[plan.entries.partition_point(|&id| id < next)..]),
            _ => (&plan.exits[..], &plan.entries[..]),
        };
        exits.iter().rev().all(|&state| {
            self.cursor.mark_gate(Call::CanExit, state);
            host.can_exit(self, state)
        }) && entries.iter().all(|&state| {
            self.cursor.mark_gate(Call::CanEnter, state);
            host.can_enter(self, state)
        })
    }

    #[inline]
    pub(super) fn are_active(&self, targets: &[StateId]) -> bool {
        match *targets {
            // Every poll asks, and unlike the rows, the list of active states is in the cache by then.
            [target] if !self.chart[target].kind.is_history() => self.visit_of(target).is_some(),
            _ => self.resolved(targets).iter().all(|&target| self.is_active(target)),
        }
    }

    /// What `targets` stand for at present.
    pub(super) fn resolved(&self, targets: &[StateId]) -> FewStates {
        if self.has_history(targets) {
            self.effective(&mut Plan::default(), targets)
        } else {
            FewStates::from_slice(targets)
        }
    }

    /// The state inside which a transition exits anything. Unless its mode is to keep, it exits all of that.
    pub(super) fn domain_of(&self, id: TransitionId) -> Option<StateId> {
        let chart = &*self.chart;
        let transition = &chart[id];
        let source = transition.source;
        let targets = self.resolved(&transition.targets);
        let are_inside = |outer| targets.iter().all(|&target| chart.contains(outer, target));
        let can_stay = |state: StateId| chart[state].kind != Kind::Parallel || chart.follows_xstate;
        match transition.mode {
            _ if targets.is_empty() => None,
            Mode::Keep => (targets.iter().filter(|&&target| !self.is_active(target)))
                .map(|&target| self.nearest_active(target))
                .reduce(|a, b| chart.common_ancestor(a, b)),
            Mode::Internal if can_stay(source) && are_inside(source) => Some(source),
            _ => Some(chart.ancestors(source).find(|&outer| can_stay(outer) && are_inside(outer)).unwrap_or_default()),
        }
    }

    #[inline]
    fn has_history(&self, targets: &[StateId]) -> bool {
        targets.iter().any(|&target| self.chart[target].kind.is_history())
    }

    fn nearest_active(&self, state: StateId) -> StateId {
        self.chart.ancestors(state).find(|&outer| self.is_active(outer)).unwrap_or_default()
    }

    /// `targets`, with each history state replaced by what it stands for.
    fn effective(&self, plan: &mut Plan, targets: &[StateId]) -> FewStates {
        let mut found = FewStates::new();
        for &target in targets {
            let state = &self.chart[target];
            if !state.kind.is_history() {
                found.push(target);
            } else if plan.exits.binary_search(&state.parent).is_ok() && !self.chart[state.parent].atomic {
                // The exit will have recorded it by the time of the entry.
                found.extend(self.to_remember(target));
            } else if let Some((_, states)) = self.past.history.borrow().iter().find(|(history, _)| *history == target)
            {
                found.extend_from_slice(states);
            } else {
                insert(&mut plan.defaults, target);
                found.extend(self.effective(plan, &state.initial));
            }
        }
        found
    }

    /// What a history state would record if its parent exited now.
    pub(super) fn to_remember(&self, history: StateId) -> impl Iterator<Item = StateId> {
        let chart = &*self.chart;
        let (kind, parent) = (chart[history].kind, chart[history].parent);
        self.active().filter(move |&state| match kind {
            Kind::DeepHistory => chart[state].atomic && chart.contains(parent, state),
            _ => chart[state].parent == parent,
        })
    }

    fn exit_inside(&self, plan: &mut Plan, domain: StateId) {
        insert(&mut plan.domains, domain);
        let active = self.active.borrow();
        let later = &active[active.partition_point(|visit| visit.state <= domain)..];
        for visit in later.iter().take_while(|visit| self.chart.contains(domain, visit.state)) {
            insert(&mut plan.exits, visit.state);
        }
    }

    pub(super) fn enter_all(&self, plan: &mut Plan, domain: StateId, targets: &[StateId]) {
        if self.has_history(targets) {
            let targets = self.effective(plan, targets);
            return self.enter_all(plan, domain, &targets);
        }
        for &target in targets {
            self.enter_with_defaults(plan, target);
        }
        for &target in targets.iter().filter(|&&target| self.chart[target].parent != domain) {
            self.enter_between(plan, domain, target);
        }
    }

    #[inline]
    fn enter_with_defaults(&self, plan: &mut Plan, state: StateId) {
        insert(&mut plan.entries, state);
        self.enter_inside(plan, state);
    }

    pub(super) fn enter_inside(&self, plan: &mut Plan, state: StateId) {
        let compiled = &self.chart[state];
        if compiled.kind == Kind::Parallel {
            self.enter_other_regions(plan, state);
        } else if !compiled.atomic {
            insert(&mut plan.defaults, state);
            self.enter_all(plan, state, &compiled.initial);
        }
    }

    fn enter_between(&self, plan: &mut Plan, domain: StateId, target: StateId) {
        for state in self.chart.ancestors(target).take_while(|&state| state > domain) {
            insert(&mut plan.entries, state);
            if self.chart[state].kind == Kind::Parallel {
                self.enter_other_regions(plan, state);
            }
        }
    }

    fn enter_other_regions(&self, plan: &mut Plan, parallel: StateId) {
        for region in self.chart.substates(parallel) {
            if plan.entries.binary_search(&region).is_err() && !self.enters_inside(plan, region) {
                self.enter_with_defaults(plan, region);
            }
        }
    }

    fn enters_inside(&self, plan: &Plan, state: StateId) -> bool {
        let next = plan.entries.partition_point(|&entry| entry <= state);
        plan.entries.get(next).is_some_and(|&entry| self.chart.contains(state, entry))
    }
}
