//! Rewriting a draft for our JSON, and further for nodes.

use super::draft::{Draft, DraftTransition, joined, stem, takes};
use super::json::plain_json;
use crate::expression::{Chain, Syntax, print};
use crate::{Action, Dialect, Kind, Mode, StateId};

impl Draft<'_> {
    pub(super) fn make_native(&mut self) {
        let chart = self.chart;
        if chart.follows_xstate {
            self.leave_xstate();
        }
        if chart.dialect() == Dialect::Scxml {
            self.leave_standard();
        }
        let raised = self.raised_events();
        // Inner states are told first.
        for state in chart.states().rev() {
            if self.can_finish(state) {
                self.announce_finish(state, &raised);
            }
        }
        for state in chart.states() {
            (0..self[state].transitions.len()).for_each(|index| self.replace_internal(state, index));
            self.move_initial_actions(state);
        }
        // SCXML and XState reenter by default, and most often that makes no difference.
        if chart.done_event(StateId::ROOT).is_some() {
            self.rewrite(|draft, source, mut transition| {
                transition.mode = if draft.leads_away(source, &transition) { Mode::Keep } else { transition.mode };
                vec![transition]
            });
        }
        for index in 0..self.data.len() {
            let (key, value) = &mut self.data[index];
            if let Some(text) = value.take_if(|text| plain_json(text).is_none()) {
                let loss = format!("The variable \"{key}\" starts as null, as `{text}` is no plain value.");
                self.lose(loss);
            }
        }
    }

    fn leave_standard(&mut self) {
        let chart = self.chart;
        for state in chart.states().filter(|&it| chart[it].kind.is_history() && chart[chart[it].parent].is_atomic()) {
            self.dissolve_history(state);
        }
        for id in chart.transitions() {
            if chart[id].is_automatic() && chart[id].targets.is_empty() {
                self.lose_on(
                    id,
                    "now fires once each time that its guard turns true, and not for as long as it holds.",
                );
            }
            if chart[id].events.iter().any(|event| !stem(event).is_empty() && takes(event, "error.execution")) {
                self.lose_on(id, "no longer fires when an expression fails.");
            }
        }
    }

    /// Natively only a state itself hears that it has finished. If others listen, its final states raise the event.
    fn announce_finish(&mut self, state: StateId, raised: &[String]) {
        let chart = self.chart;
        let Some(event) = chart.done_event(state) else { return };
        let hears_done = |it: &&DraftTransition| {
            let outcomes = chart.substates(state).map(|child| format!("done.{}", self[child].name));
            outcomes.into_iter().any(|outcome| it.events.iter().any(|written| takes(written, &outcome)))
        };
        for id in Vec::from_iter(self[state].transitions.iter().filter(hears_done).map(|it| it.origin)) {
            self.lose_on(id, "now also takes the event \"done\" when its state finishes.");
        }
        let listeners: Vec<_> = chart.transitions().filter(|&id| chart.listens(id, &event)).collect();
        let is_private = listeners.iter().all(|&id| chart[id].source == state && chart[id].events == [event.clone()]);
        let is_unseen = chart.dialect() == Dialect::Scxml && self.finishes_from_afar(state);
        if listeners.is_empty() || is_private && !is_unseen && !self.may_outrun_done(state, raised) {
            let own = self[state].transitions.iter_mut().filter(|it| listeners.contains(&it.origin));
            return own.for_each(|transition| transition.events = vec!["done".into()]);
        }
        let mut raise = Action::Raise { event: event.to_string(), data: None };
        if chart[state].kind == Kind::Parallel {
            raise = Action::If(vec![(Some(print(&self.has_finished(state), self.dialect)), vec![raise])]);
        }
        for end in self.final_states(state, true) {
            self[end].on_entry.push(vec![raise.clone()]);
        }
    }

    /// The final states whose entry may finish a state.
    fn final_states(&self, state: StateId, is_outermost: bool) -> Vec<StateId> {
        let chart = self.chart;
        match chart[state].kind {
            Kind::Final => vec![state],
            Kind::Parallel if !is_outermost && chart.dialect() == Dialect::Scxml => Vec::new(),
            Kind::Parallel => chart.substates(state).flat_map(|region| self.final_states(region, false)).collect(),
            _ => chart.substates(state).filter(|&child| chart[child].kind == Kind::Final).collect(),
        }
    }

    fn has_finished(&self, state: StateId) -> Syntax {
        match self.chart[state].kind {
            Kind::Parallel => {
                joined(Chain::And, self.chart.substates(state).map(|region| self.has_finished(region)).collect())
            }
            _ => joined(Chain::Or, self.final_states(state, true).into_iter().map(|end| self.is_in(end)).collect()),
        }
    }

    /// An internal transition keeps its source, and exits all inside it. Without `reenter`, one does that unless the
    /// child that holds its targets is active. For that case the child gets a copy, with `reenter`.
    fn replace_internal(&mut self, source: StateId, index: usize) {
        let (chart, all) = (self.chart, &self[source].transitions);
        let (transition, origin) = (&all[index], all[index].origin);
        if transition.mode != Mode::Internal {
            return;
        }
        let is_inside =
            !transition.targets.is_empty() && transition.targets.iter().all(|&it| chart.contains(source, it));
        if !is_inside || source == StateId::ROOT || chart[source].kind == Kind::Parallel {
            let may_lead_inside =
                |&it: &StateId| chart[it].kind.is_history() && chart.contains(chart[it].parent, source);
            if !chart[source].is_atomic() && transition.targets.iter().any(may_lead_inside) {
                self.lose_on(origin, "now always exits its source.");
            }
            return self[source].transitions[index].mode = Mode::Reenter;
        }
        let child = chart[source]
            .children
            .iter()
            .copied()
            .find(|&it| chart.covers(it, transition.targets[0]))
            .unwrap_or(source);
        let can_move = !chart[child].kind.is_history() && !transition.events.is_empty() && !transition.waits();
        if transition.events == ["done"] && chart[child].kind != Kind::Final && !chart[child].kind.is_history() {
            // A final state is the active child then.
        } else if can_move
            && transition.events != ["done"]
            && !all[..index].iter().any(|it| it.competes_with(transition))
        {
            let copy = DraftTransition { mode: Mode::Reenter, ..transition.clone() };
            self[child].transitions.push(copy);
        } else {
            self.lose_on(origin, "no longer exits and enters a target that is active already.");
        }
        self[source].transitions[index].mode = Mode::Keep;
    }

    fn move_initial_actions(&mut self, state: StateId) {
        let (chart, actions) = (self.chart, std::mem::take(&mut self[state].initial_actions));
        if actions.is_empty() {
            return;
        }
        if chart[state].kind.is_history() {
            return self.lose_in(state, "has actions for its default, which are left out.");
        }
        if state != StateId::ROOT {
            self[state].on_entry.push(actions);
            return self.lose_in(state, "now runs the actions of its initial state on every entry.");
        }
        let mut first = StateId::ROOT;
        while first == StateId::ROOT || chart[first].kind.is_history() {
            let Some(&next) = self[first].initial.first() else { return };
            first = next;
        }
        let first = self[StateId::ROOT].children.iter().copied().find(|&top| chart.covers(top, first)).unwrap_or(first);
        // A variable remembers that they have run, so that saves do too.
        let mut flag = String::from("_starting");
        while self.data.iter().any(|(key, _)| *key == flag) {
            flag.push('_');
        }
        self.data.push((flag.clone(), Some("true".into())));
        let once = [Action::Assign { key: flag.clone(), value: "false".into() }].into_iter().chain(actions).collect();
        self[first].on_entry.insert(0, vec![Action::If(vec![(Some(flag), once)])]);
    }

    /// A node has one event, one target and one initial state.
    pub(super) fn fit_nodes(&mut self) {
        for state in self.chart.states() {
            let stands_for_regions = self[state].kind.is_history()
                && self[state].initial.iter().copied().eq(self.chart.substates(self.chart[state].parent));
            if stands_for_regions {
                self[state].initial.clear();
            } else if let [first, _, ..] = self[state].initial[..] {
                self[state].initial.truncate(1);
                self.lose_in(state, format!("has several initial states, and keeps only {}.", self.quoted(first)));
            }
        }
        self.rewrite(|draft, _, mut transition| {
            if transition.targets.len() > 1 {
                transition.targets.truncate(1);
                draft.lose_on(transition.origin, "has several targets, and keeps only the first.");
            }
            if transition.events.len() < 2 {
                return vec![transition];
            }
            if transition.extras.has_cooldown() {
                draft.lose_on(transition.origin, "becomes a node for each event, and each has a cooldown of its own.");
            }
            transition
                .events
                .iter()
                .map(|event| DraftTransition { events: vec![event.clone()], ..transition.clone() })
                .collect()
        });
    }
}
