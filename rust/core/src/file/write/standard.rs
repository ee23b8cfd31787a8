//! Rewriting a draft for SCXML.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, DraftState, DraftTransition, joined, stem, takes};
use super::names::as_word;
use crate::expression::translate::{binary, event, not};
use crate::expression::{Binary, Chain, Syntax, print};
use crate::{Action, Dialect, Kind, Mode, StateId, TransitionExtras, TransitionId};

impl Draft<'_> {
    pub(super) fn make_standard(&mut self) {
        let chart = self.chart;
        if chart.follows_xstate {
            self.leave_xstate();
        }
        chart.states().for_each(|state| self.fit_state(state));
        if chart.dialect() == Dialect::Native {
            self.rename_done_events();
        }
        let timers = self.count_timers();
        self.rewrite(|draft, source, mut transition| {
            draft.drop_extras(&mut transition);
            match transition.delay > 0.0 {
                true => draft.replace_delay(source, transition, &timers),
                false => draft.replace_keep(source, transition),
            }
        });
        self.make_events_words();
        self.declare_assigned();
        if chart.dialect() == Dialect::Native {
            self.wrap();
        }
    }

    fn fit_state(&mut self, state: StateId) {
        for event in std::mem::take(&mut self[state].deferred) {
            self.lose_in(state, format!("defers \"{event}\", which SCXML can't do."));
        }
        if !self[state].extras.animation.is_empty() {
            self.lose_in(
                state,
                format!("plays the animation \"{}\", which SCXML can't do.", self[state].extras.animation),
            );
        }
        if self[state].kind == Kind::Final && self.chart[self.chart[state].parent].kind == Kind::Parallel {
            self[state].kind = Kind::Normal;
            self.lose_in(state, "is no longer final, as a region can't be in SCXML.");
        }
        if self[state].kind == Kind::Final {
            for transition in std::mem::take(&mut self[state].transitions) {
                self.lose_on(
                    transition.origin,
                    "is left out, as a final state has none in SCXML. Move it to the parent.",
                );
            }
        }
    }

    fn drop_extras(&mut self, transition: &mut DraftTransition) {
        let extras = std::mem::take(&mut transition.extras);
        let TransitionExtras { force, priority, delay_expression, priority_expression, .. } = &extras;
        let used = [
            (*priority > 0.0 || priority_expression.is_some(), "a priority"),
            (extras.has_cooldown(), "a cooldown"),
            (extras.has_weight(), "a weight"),
            (delay_expression.is_some(), "a computed delay"),
            (*force, "force"),
        ];
        for (_, what) in used.into_iter().filter(|(is_used, _)| *is_used) {
            self.lose_on(transition.origin, format!("has {what}, which SCXML lacks."));
        }
        if delay_expression.is_some() && transition.delay == 0.0 {
            // With no delay at all it might never let the machine rest.
            transition.delay = 1.0;
            self.lose_on(transition.origin, "waits for 1 s instead.");
        }
        if !extras.enabled {
            self.require(transition, Syntax::Bool(false));
        }
    }

    /// In SCXML every state hears that another has finished, as `done.state.<id>`.
    fn rename_done_events(&mut self) {
        let chart = self.chart;
        let finishing: Vec<_> = chart.states().filter(|&state| self.can_finish(state)).collect();
        let standard = |draft: &Self, state: StateId| format!("done.state.{}", draft[state].name);
        let xstates: FxHashMap<_, _> = finishing.iter().filter_map(|&it| Some((chart.done_event(it)?, it))).collect();
        let raised = self.raised_events();
        self.rewrite(|draft, source, transition| {
            let hears_all = transition.events.iter().any(|written| stem(written).is_empty());
            if hears_all && !finishing.is_empty() && !chart.follows_xstate {
                draft.lose_on(transition.origin, "now also takes the event that says that any state has finished.");
            }
            if finishing.is_empty()
                || !transition.events.iter().any(|it| it.starts_with("done") || xstates.contains_key(&**it))
            {
                return vec![transition];
            }
            let apart = |written: &String| {
                let mut single = DraftTransition { events: vec![written.clone()], ..transition.clone() };
                let outcome = chart.substates(source).find(|&it| {
                    chart[it].kind == Kind::Final && stem(written).strip_prefix("done.") == Some(&chart[it].name)
                });
                let is_own = !chart.follows_xstate
                    && finishing.contains(&source)
                    && (stem(written) == "done" || outcome.is_some());
                let Some(finished) = xstates.get(&**written).copied().or(is_own.then_some(source)) else {
                    if !stem(written).is_empty() && takes(written, "done.state") {
                        draft.require(
                            &mut single,
                            binary(Binary::Same, event("name", Dialect::Scxml), Syntax::Text(stem(written).into())),
                        );
                    }
                    return single;
                };
                single.events = vec![standard(draft, finished)];
                outcome.filter(|_| is_own).inspect(|&end| draft.require(&mut single, draft.is_in(end)));
                if draft.finishes_from_afar(finished) {
                    draft.lose_on(single.origin, "no longer fires if a parallel region is the last to finish.");
                } else if is_own && draft.may_outrun_done(source, &raised) {
                    draft.lose_on(
                        single.origin,
                        "may now fire late, if its state finishes and is at once entered anew.",
                    );
                }
                single
            };
            transition.events.iter().map(apart).collect()
        });
    }

    /// Every transition of SCXML exits its source, or all inside it. Ours leaves alone what is active already.
    fn replace_keep(&mut self, source: StateId, mut transition: DraftTransition) -> Vec<DraftTransition> {
        let (chart, origin, is_automatic) = (self.chart, transition.origin, transition.events.is_empty());
        if is_automatic && transition.targets.is_empty() && chart.dialect() == Dialect::Native {
            self.lose_on(origin, "now fires for as long as its guard holds. Have it end that, or give it a target.");
        }
        if transition.mode != Mode::Keep || transition.targets.is_empty() || self.leads_away(source, &transition) {
            return vec![transition];
        }
        if transition.targets.iter().all(|&target| chart.covers(target, source)) {
            transition.targets.clear();
            return Vec::from_iter((!is_automatic).then_some(transition));
        }
        let is_history = transition.targets.iter().any(|&target| chart[target].kind.is_history());
        if is_history
            || chart[source].kind == Kind::Parallel
            || transition.targets.iter().any(|&it| chart[it].parent != source)
        {
            self.lose_on(origin, "may now exit and enter states that it left alone, such as those round its target.");
        }
        let mut outranked =
            std::iter::once(source).chain(chart.ancestors(source)).flat_map(|state| chart.transitions_of(state));
        if chart.can_hold_back(origin) && outranked.any(|id| chart.outranks(origin, id) && chart[id].moves_unprompted())
        {
            self.lose_on(origin, "no longer keeps later automatic transitions from leaving its target.");
        }
        transition.mode = Mode::Internal;
        if is_history {
            return vec![transition];
        }
        let has_arrived = joined(Chain::And, transition.targets.iter().map(|&target| self.is_in(target)).collect());
        let mut staying = DraftTransition { targets: Vec::new(), ..transition.clone() };
        self.require(&mut transition, not(has_arrived.clone()));
        self.require(&mut staying, has_arrived);
        [transition].into_iter().chain((!is_automatic).then_some(staying)).collect()
    }

    fn count_timers(&mut self) -> Timers {
        let chart = self.chart;
        let mut timers = Timers { inside: vec![0; chart.state_count()], ..Timers::default() };
        self.each_action(|action| timers.are_sent |= matches!(action, Action::Send { delay, .. } if *delay > 0.0));
        for transition in chart.transitions().map(|id| &chart[id]) {
            timers.are_overheard |= transition.events.iter().any(|written| stem(written).is_empty());
            if transition.waits && timers.sources.insert(transition.source) {
                let around = std::iter::once(transition.source).chain(chart.ancestors(transition.source));
                around.for_each(|state| timers.inside[state.index()] += 1);
            }
        }
        timers
    }

    /// Whether another timer can end at the same moment as an automatic transition's. Natively the two are then
    /// considered together, and in SCXML one after the other.
    fn may_tie(&self, source: StateId, transition: &DraftTransition, timers: &Timers) -> bool {
        let (chart, origin) = (self.chart, transition.origin);
        let is_rival = |id: TransitionId| {
            id != origin && chart[id].waits && (!chart[id].is_automatic() || chart[id].delay == chart[origin].delay)
        };
        let is_timed = |outer: StateId| {
            timers.sources.contains(&outer) || chart[outer].kind == Kind::Parallel && timers.inside[outer.index()] > 1
        };
        timers.are_sent
            || timers.inside[source.index()] > 1
            || chart.transitions_of(source).any(is_rival)
            || chart.ancestors(source).any(is_timed)
    }

    /// SCXML waits by sending itself an event, which the state withdraws on its way out.
    fn replace_delay(
        &mut self,
        source: StateId,
        mut transition: DraftTransition,
        timers: &Timers,
    ) -> Vec<DraftTransition> {
        let (origin, delay) = (transition.origin, std::mem::take(&mut transition.delay));
        let name = format!("_delay_{}", origin.0 + 1);
        let send = |data| vec![Action::Send { event: name.clone(), data, delay, id: Some(name.clone()) }];
        let events = std::mem::replace(&mut transition.events, vec![name.clone()]);
        let cancel = vec![Action::Cancel { id: name.clone() }];
        if !self[source].on_exit.contains(&cancel) {
            self[source].on_exit.push(cancel);
        }
        if timers.are_overheard {
            self.lose_on(
                origin,
                format!("waits for an event \"{name}\", which a transition on \"*\" can take from it."),
            );
        }
        if !events.is_empty() {
            if transition.guard.as_ref().is_some_and(|guard| guard.contains("_event.name")) {
                self.lose_on(origin, format!("sees \"{name}\" as its event's name when its delay ends."));
            }
            // Another region's transition may exit the state in the step that sends it, and so before it is sent.
            if self.chart.ancestors(source).any(|outer| self.chart[outer].kind == Kind::Parallel) {
                self[source].on_entry.push(vec![Action::Cancel { id: name.clone() }]);
            }
            let actions = send(Some(print(&event("data", Dialect::Scxml), Dialect::Scxml)));
            let start = DraftTransition { events, targets: Vec::new(), actions, ..transition.clone() };
            return [start].into_iter().chain(self.replace_keep(source, transition)).collect();
        }
        self[source].on_entry.push(send(None));
        let ends_wait = transition.targets.is_empty()
            || self.leads_away(source, &transition)
            || transition.mode == Mode::Reenter && source != StateId::ROOT;
        if transition.guard.is_some() {
            self.lose_on(origin, "now waits from its state's entry, and asks its guard only when the delay ends.");
        } else if !ends_wait {
            self.lose_on(origin, "now fires once, that long after its state's entry.");
        } else if self.may_tie(source, &transition, timers) {
            self.lose_on(origin, "may now take its turn in another order, if another timer ends at the same moment.");
        }
        self.replace_keep(source, transition)
    }

    fn make_events_words(&mut self) {
        let mut renamed = Vec::new();
        let mut rename = |event: &mut String| {
            let word = as_word(event);
            if word != *event && !event.starts_with("xstate.") {
                renamed
                    .push(format!("The event \"{event}\" is now called \"{word}\", as an event in SCXML is one word."));
            }
            *event = word;
        };
        self.states
            .iter_mut()
            .flat_map(|state| &mut state.transitions)
            .flat_map(|it| &mut it.events)
            .for_each(&mut rename);
        self.each_action(|action| {
            if let Action::Raise { event, .. } | Action::Send { event, .. } = action {
                rename(event);
            }
        });
        renamed.into_iter().for_each(|loss| self.lose(loss));
    }

    /// SCXML assigns only to a variable that is declared.
    fn declare_assigned(&mut self) {
        let mut declared: FxHashSet<_> = self.data.iter().map(|(key, _)| key.clone()).collect();
        let (mut added, mut refused) = (Vec::new(), Vec::new());
        self.each_action(|action| match action {
            Action::Assign { key, .. } if !crate::file::scxml::is_assignable(key) => {
                refused.push(format!("The chart no longer sets \"{key}\", which is no variable's name in SCXML."));
                *action = Action::If(Vec::new());
            }
            Action::Assign { key, .. } if declared.insert(key.clone()) => added.push((key.clone(), None)),
            _ => {}
        });
        if self.chart.dialect() == Dialect::Native {
            self.data.extend(added);
        }
        refused.into_iter().for_each(|loss| self.lose(loss));
    }

    /// By the standard, `<scxml>` has no transitions, actions or history. So a state round all but the final ones does.
    fn wrap(&mut self) {
        let chart = self.chart;
        for &history in chart[StateId::ROOT].children.iter().filter(|&&child| chart[child].kind.is_history()) {
            self.dissolve_history(history);
        }
        let root = &self[StateId::ROOT];
        let (ends, children): (Vec<_>, Vec<_>) =
            root.children.iter().partition(|&&child| chart[child].kind == Kind::Final);
        if children.is_empty() || root.transitions.is_empty() && root.initial_actions.is_empty() {
            return;
        }
        let mut name = String::from("Machine");
        while self.states.iter().any(|state| state.name == name) {
            name.push('_');
        }
        let outer = std::iter::once(StateId(self.states.len() as u16)).chain(ends).collect();
        let root = &mut self[StateId::ROOT];
        let mut machine = std::mem::replace(root, DraftState { children: outer, ..DraftState::default() });
        root.initial = std::mem::take(&mut machine.initial);
        machine.on_entry.insert(0, std::mem::take(&mut machine.initial_actions));
        machine.transitions.iter_mut().for_each(|transition| transition.mode = Mode::Internal);
        self.states.push(DraftState { name, children, ..machine });
    }
}

#[derive(Default)]
struct Timers {
    /// The states that have a transition with a delay.
    sources: FxHashSet<StateId>,
    /// For each state, how many of those are it or inside it.
    inside: Vec<usize>,
    are_sent: bool,
    are_overheard: bool,
}
