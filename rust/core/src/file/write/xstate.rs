//! Taking XState's own rules out of a draft.

use rustc_hash::FxHashSet;

use super::draft::{Draft, DraftTransition, stem};
use crate::expression::translate::{binary, event, not};
use crate::expression::{Binary, Syntax};
use crate::{Dialect, Kind, Mode, StateId};

impl Draft<'_> {
    /// Leaves only the events that say that a state has finished.
    pub(super) fn leave_xstate(&mut self) {
        let chart = self.chart;
        let events = || chart.transitions().flat_map(|id| &chart[id].events);
        let prefixes = events().flat_map(|event| event.match_indices('.').map(|(end, _)| &event[..end]));
        let extended: FxHashSet<_> = prefixes.collect();
        if let Some(name) = events().find(|event| stem(event) == *event && !event.starts_with("xstate.")) {
            self.lose(format!(
                "XState matches an event by its whole name. Now a transition on \"{name}\" also takes \"{name}.other\", \
                 if the chart has no transition for that."
            ));
        }
        chart.states().for_each(|state| self.compare_with_regions(state));
        self.rewrite(|draft, source, mut transition| {
            if let [name] = &*transition.events
                && extended.contains(&**name)
                && !name.starts_with("xstate.done.")
            {
                let equals = if draft.dialect == Dialect::Native { Binary::Equal } else { Binary::Same };
                let is_exact = binary(equals, event("name", draft.dialect), Syntax::Text(name.clone()));
                draft.require(&mut transition, is_exact);
            }
            if let Some(parallel) = draft.parallel_domain(source, &transition) {
                draft.lose_on(transition.origin, format!("now also exits and enters {}.", draft.quoted(parallel)));
            }
            if transition.events.is_empty() && !transition.waits() {
                draft.bring_to_rest(source, &mut transition);
            }
            vec![transition]
        });
    }

    /// The parallel state that XState leaves active, though the transition exits all of its regions.
    fn parallel_domain(&self, source: StateId, transition: &DraftTransition) -> Option<StateId> {
        let chart = self.chart;
        let own = Some(source).filter(|_| transition.mode == Mode::Internal);
        let holds_all = |&outer: &StateId| transition.targets.iter().all(|&target| chart.contains(outer, target));
        let domain = own.into_iter().chain(chart.ancestors(source)).find(holds_all);
        domain.filter(|&it| {
            chart[it].kind == Kind::Parallel && transition.mode != Mode::Keep && !transition.targets.is_empty()
        })
    }

    /// In XState a state hears no event that one of its regions took. Otherwise only a conflict stops it.
    fn compare_with_regions(&mut self, state: StateId) {
        let chart = self.chart;
        let is_in_region = |inner: StateId| {
            chart.ancestors(inner).take_while(|&outer| outer >= state).any(|outer| chart[outer].kind == Kind::Parallel)
        };
        let inside = chart.states().skip(state.index() + 1).take_while(|&inner| chart.contains(state, inner));
        let rivals: Vec<_> =
            inside.filter(|&inner| is_in_region(inner)).flat_map(|inner| &self[inner].transitions).collect();
        let fires_beside = |own: &&DraftTransition| {
            let may_agree = |rival: &&DraftTransition| own.targets.is_empty() || rival.targets.is_empty();
            !own.events.is_empty() && rivals.iter().any(|rival| may_agree(rival) && own.competes_with(rival))
        };
        for id in Vec::from_iter(self[state].transitions.iter().filter(fires_beside).map(|own| own.origin)) {
            self.lose_on(id, "may now fire even though a region has taken the event.");
        }
    }

    /// XState stops after an `always` that changes nothing, where other rules would go round without end.
    fn bring_to_rest(&mut self, source: StateId, transition: &mut DraftTransition) {
        match transition.targets[..] {
            [] => {}
            _ if self.leads_away(source, transition) => return,
            _ if self.dialect == Dialect::Native => transition.mode = Mode::Keep,
            [target, ..] => self.require(transition, not(self.is_in(self.extent(target)))),
        }
        self.lose_on(transition.origin, "no longer fires again after each event while its guard holds.");
    }
}
