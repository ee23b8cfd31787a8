//! Choosing the transitions that fire: `selectTransitions` and `removeConflictingTransitions` of the W3C algorithm.

use smallvec::SmallVec;

use super::Machine;
use super::plan::Plan;
use crate::chart::Descriptor;
use crate::{Dialect, Event, Host, Mode, StateId, Time, TransitionId};

/// What an event would do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Preview {
    pub(super) transitions: SmallVec<[TransitionId; 4]>,
    /// The first state whose handler consumed it.
    pub consumed_by: Option<StateId>,
    /// The first state that holds it, if nothing else takes it.
    pub deferred_by: Option<StateId>,
    /// For each transition, the first leaf that reached it, which is what the standard orders them by.
    leaves: SmallVec<[StateId; 8]>,
}

impl Preview {
    /// The transitions that would fire, in order.
    pub fn transitions(&self) -> &[TransitionId] {
        &self.transitions
    }

    #[inline]
    pub(super) fn is_taken(&self) -> bool {
        self.consumed_by.is_some() || !self.transitions.is_empty()
    }
}

pub(super) enum Stimulus<'a, D> {
    Automatic,
    Event { event: &'a Event<D>, descriptor: Descriptor, only: StateId },
}

impl<'a, D> Stimulus<'a, D> {
    #[inline]
    pub(super) fn event(machine: &Machine<D>, event: &'a Event<D>, only: StateId) -> Self {
        Self::Event { event, descriptor: machine.chart.descriptors.narrowest(&event.name), only }
    }
}

/// How far a stimulus got on its way up from the leaves of a state.
#[derive(Clone, Copy, Default)]
struct Reach {
    /// The first leaf for which nothing has answered.
    open: Option<StateId>,
    /// A transition was chosen, so no handler further up is asked.
    chosen: bool,
    /// It was consumed or deferred, so nothing further up sees it.
    stopped: bool,
}

impl<D: Clone> Machine<D> {
    /// Works out what an event would do, asking `host` as if it had been sent, but changes nothing.
    pub fn preview(&self, host: &mut impl Host<D>, event: &Event<D>) -> Preview {
        let mut choice = Preview::default();
        if self.is_running() {
            let _busy = self.occupy();
            let cause = (self.event.replace(Some(event.name.clone())), self.data.replace(event.data.clone()));
            let replaying = self.replaying.replace(true);
            self.select(host, &Stimulus::event(self, event, StateId::ROOT), &mut choice);
            self.replaying.set(replaying);
            self.set_cause(cause.0.as_ref(), cause.1);
        }
        choice
    }

    #[inline]
    pub(super) fn select(&self, host: &mut impl Host<D>, stimulus: &Stimulus<D>, choice: &mut Preview) {
        match *stimulus {
            Stimulus::Event { only, .. } if only != StateId::ROOT => {
                self.ask(host, stimulus, only, Reach { open: Some(only), ..Reach::default() }, choice);
            }
            _ if self.chart.has_parallel => {
                self.ask_from_below(host, stimulus, StateId::ROOT, &mut 0, choice);
                if choice.transitions.len() > 1 {
                    self.remove_conflicts(choice);
                }
            }
            _ => {
                let mut state = self.active.borrow().last().map_or(StateId::ROOT, |visit| visit.state);
                let open = Reach { open: Some(state), ..Reach::default() };
                while self.ask(host, stimulus, state, open, choice).open.is_some() && state != StateId::ROOT {
                    state = self.chart[state].parent;
                }
            }
        }
    }

    /// Asks the active descendants of `state`, which start at `next`, and then `state` itself.
    fn ask_from_below(
        &self,
        host: &mut impl Host<D>,
        stimulus: &Stimulus<D>,
        state: StateId,
        next: &mut usize,
        choice: &mut Preview,
    ) -> Reach {
        let mut below = Reach { open: self.chart[state].atomic.then_some(state), ..Reach::default() };
        while let Some(child) = self.visit_at(*next).filter(|visit| self.chart.contains(state, visit.state)) {
            *next += 1;
            let reach = self.ask_from_below(host, stimulus, child.state, next, choice);
            below.open = below.open.or(reach.open);
            below.chosen |= reach.chosen;
            below.stopped |= reach.stopped;
        }
        if below.stopped || below.open.is_none() { below } else { self.ask(host, stimulus, state, below, choice) }
    }

    #[inline]
    fn ask(
        &self,
        host: &mut impl Host<D>,
        stimulus: &Stimulus<D>,
        state: StateId,
        below: Reach,
        choice: &mut Preview,
    ) -> Reach {
        let stopped = Reach { open: None, chosen: false, stopped: true };
        let chart = &*self.chart;
        let mut transitions = chart.transitions_of(state);
        let found = match *stimulus {
            Stimulus::Automatic if !chart[state].has_automatic => None,
            Stimulus::Automatic => transitions.find(|&id| chart[id].is_automatic() && self.is_ready(host, id)),
            Stimulus::Event { event, descriptor, .. } => {
                if !below.chosen && state != StateId::ROOT && host.handle_event(self, state, event) {
                    choice.consumed_by.get_or_insert(state);
                    return stopped;
                }
                let found = transitions.find(|&id| {
                    chart.descriptors.matches(&chart[id].descriptors, descriptor)
                        && self.holds(host, id)
                        && (chart[id].delay > Time::ZERO || self.gates_allow_transition(host, id))
                });
                if found.is_none() && chart.descriptors.matches(&chart[state].deferred_descriptors, descriptor) {
                    choice.deferred_by.get_or_insert(state);
                    return stopped;
                }
                found
            }
        };
        let Some(id) = found else { return below };
        if chart.has_parallel {
            let leaf = below.open.unwrap_or(state);
            let place = choice.leaves.partition_point(|&earlier| earlier < leaf);
            choice.leaves.insert(place, leaf);
            choice.transitions.insert(place, id);
        } else {
            choice.transitions.push(id);
        }
        Reach { open: None, chosen: true, stopped: false }
    }

    /// Whether a transition's guards hold.
    #[inline]
    pub(super) fn holds(&self, host: &mut impl Host<D>, id: TransitionId) -> bool {
        let transition = &self.chart[id];
        let written = transition.guard.is_none_or(|guard| {
            host.condition(self, guard).unwrap_or_else(|failed| {
                // The error event has automatic guards evaluated again, so one of those reports only once per visit.
                if self.chart.dialect() == Dialect::Scxml && (!transition.is_automatic() || self.latch(id)) {
                    self.note_failure(Err(failed));
                }
                false
            })
        });
        written && !transition.broken && host.guard(self, id)
    }

    #[inline]
    pub(super) fn gates_allow_transition(&self, host: &mut impl Host<D>, id: TransitionId) -> bool {
        !host.has_gates() || {
            let mut plan = Plan::default();
            self.plan_transition(&mut plan, id);
            self.gates_allow(host, &plan)
        }
    }

    /// Whether an automatic transition fires now. Starts or stops its delay as its guard has turned.
    fn is_ready(&self, host: &mut impl Host<D>, id: TransitionId) -> bool {
        let transition = &self.chart[id];
        let once = transition.targets.is_empty() && self.chart.dialect() == Dialect::Native;
        let rests =
            transition.mode == Mode::Keep && !transition.targets.is_empty() && self.are_active(&transition.targets);
        if rests || !self.holds(host, id) {
            if transition.delay > Time::ZERO {
                self.disarm(id);
            }
            if once {
                self.past.latched.borrow_mut().retain(|&latched| latched != id);
            }
            return false;
        }
        if once && self.past.latched.borrow().contains(&id) {
            return false;
        }
        (transition.delay == Time::ZERO || self.has_held(id)) && self.gates_allow_transition(host, id)
    }

    /// True if the transition was not latched already.
    pub(super) fn latch(&self, id: TransitionId) -> bool {
        let is_new = !self.past.latched.borrow().contains(&id);
        if is_new {
            self.past.latched.borrow_mut().push(id);
            self.entangled.set(true);
        }
        is_new
    }

    /// Of two transitions that would exit a common state, keeps the inner one, or else the earlier one.
    fn remove_conflicts(&self, choice: &mut Preview) {
        let chart = &*self.chart;
        let mut kept = SmallVec::<[(TransitionId, Option<StateId>); 8]>::new();
        for &id in &choice.transitions {
            // A transition that only starts its delay exits nothing yet.
            let postponed = chart[id].delay > Time::ZERO && !chart[id].is_automatic();
            let domain = if postponed { None } else { self.domain_of(id) };
            let conflicts = |other: Option<StateId>| {
                domain.zip(other).is_some_and(|(a, b)| chart.covers(a, b) || chart.covers(b, a))
            };
            let inside = |other: TransitionId| chart.contains(chart[other].source, chart[id].source);
            if kept.iter().all(|&(other, domain)| !conflicts(domain) || inside(other)) {
                kept.retain(|&mut (_, domain)| !conflicts(domain));
                kept.push((id, domain));
            }
        }
        choice.transitions = kept.into_iter().map(|(id, _)| id).collect();
    }
}
