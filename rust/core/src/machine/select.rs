//! Choosing the transitions that fire: `selectTransitions` and `removeConflictingTransitions` of the W3C algorithm.

use smallvec::SmallVec;

use super::Machine;
use super::cursor::{Call, Job};
use super::findings::Findings;
use super::preview::Preview;
use super::unfinished::{Answer, Check, Deciding, Decision, Progress, Question};
use crate::chart::Descriptor;
use crate::{Chart, Event, Host, StateId, Time, TransitionId};

pub(super) enum Stimulus<'a, D> {
    Automatic,
    /// `shown` is what handlers are given, if they are asked.
    Event {
        shown: Option<&'a Event<D>>,
        descriptor: Descriptor,
        only: StateId,
    },
}

impl<'a, D> Stimulus<'a, D> {
    #[inline]
    pub(super) fn event(machine: &Machine<D>, event: &'a Event<D>, only: StateId) -> Self {
        Self::named(machine, &event.name, Some(event), only)
    }

    #[inline]
    pub(super) fn named(machine: &Machine<D>, name: &str, shown: Option<&'a Event<D>>, only: StateId) -> Self {
        Self::Event { shown, descriptor: machine.chart.descriptors.narrowest(name), only }
    }

    /// Whether it is what a transition of an active state is waiting for.
    pub(super) fn reaches(&self, chart: &Chart, id: TransitionId) -> bool {
        chart.is_enabled(id)
            && match *self {
                Self::Automatic => chart[id].is_automatic(),
                Self::Event { descriptor, only, .. } => {
                    (only == StateId::ROOT || only == chart[id].source)
                        && chart.descriptors.matches(&chart[id].descriptors, descriptor)
                }
            }
    }
}

/// Whether two transitions that exit states inside these would exit a common one.
pub(super) fn overlap(chart: &Chart, a: Option<StateId>, b: Option<StateId>) -> bool {
    a.zip(b).is_some_and(|(a, b)| chart.covers(a, b) || chart.covers(b, a))
}

/// How far a stimulus got on its way up from the leaves of a state.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    /// The first leaf for which nothing has answered.
    open: Option<StateId>,
    /// A transition was chosen, so no handler further up is asked.
    chosen: bool,
    /// It was consumed or deferred, so nothing further up sees it.
    stopped: bool,
}

impl Reach {
    #[inline]
    fn reaches_handler(self, state: StateId) -> bool {
        !self.chosen && state != StateId::ROOT
    }
}

impl<D: Clone> Machine<D> {
    /// Asks the active states, or with `from` those that had not answered.
    #[inline(always)]
    pub(super) fn select(
        &self,
        host: &mut impl Host<D>,
        stimulus: &Stimulus<D>,
        decision: Decision,
        from: Option<&Deciding>,
        choice: &mut Preview,
    ) {
        self.job.set(Job::Deciding(decision));
        match from {
            _ if self.chart.has_extras => self.select_ranked(host, stimulus, from, choice),
            None => self.walk(
                stimulus,
                choice,
                #[inline(always)]
                |state, below| self.ask(host, stimulus, state, below, None),
            ),
            Some(from) => self.select_plain_from(host, stimulus, from, choice),
        }
        self.job.set(Job::None);
    }

    #[cold]
    fn select_plain_from<H: Host<D>>(
        &self,
        host: &mut H,
        stimulus: &Stimulus<D>,
        from: &Deciding,
        choice: &mut Preview,
    ) {
        let asked = match from.question {
            // A ranked choice asks in another order, so one from before the chart lost its extras starts over.
            _ if from.findings.turn.is_none() && from.findings != Findings::default() => None,
            Some(Question::Handler(state, _)) => Some(state),
            Some(Question::Transition(id, _)) => Some(self.chart[id].source),
            Some(Question::Request(_)) | None => None,
        };
        let ask = |host: &mut H, state, below, open| self.ask(host, stimulus, state, below, open);
        self.select_from(host, stimulus, from, asked, choice, ask);
    }

    /// Goes on with a walk that had got as far as the state `asked`.
    #[cold]
    pub(super) fn select_from<H: Host<D>>(
        &self,
        host: &mut H,
        stimulus: &Stimulus<D>,
        from: &Deciding,
        asked: Option<StateId>,
        choice: &mut Preview,
        mut ask: impl FnMut(&mut H, StateId, Reach, Option<Question>) -> Option<Answer>,
    ) {
        let chart = &*self.chart;
        let turn = |state: StateId| (chart[state].last, std::cmp::Reverse(state));
        let has_answered = |state| asked.is_some_and(|asked| turn(state) < turn(asked));
        let answers: rustc_hash::FxHashMap<_, _> = from.answers.iter().copied().collect();
        let answer_of = |state| {
            let is_its_own = |answer: &Answer| !matches!(*answer, Answer::Fires(id) if chart[id].source != state);
            answers.get(&state).copied().filter(is_its_own)
        };

        // A handler that saves has usually done its work already, so it is not asked again if no one else could be.
        let mut is_over = matches!(from.question, Some(Question::Handler(..)));
        if let Stimulus::Event { descriptor, .. } = *stimulus {
            let matches = |listening| chart.descriptors.matches(listening, descriptor);
            self.walk(stimulus, &mut Preview::default(), |state, below| {
                if has_answered(state) {
                    return answer_of(state);
                }
                let may_handle = Some(state) != asked && below.reaches_handler(state) && host.has_handler(state);
                is_over &= !may_handle
                    && !matches(&chart[state].deferred_descriptors)
                    && !chart.transitions_of(state).any(|id| stimulus.reaches(chart, id));
                None
            });
        }
        self.walk(stimulus, choice, |state, below| match () {
            () if has_answered(state) => answer_of(state),
            () if is_over => (Some(state) == asked).then_some(Answer::Consumes),
            () => ask(host, state, below, from.question.filter(|_| Some(state) == asked)),
        });
    }

    /// Puts the stimulus to each state that it reaches, innermost first, and gathers the answers in `choice`.
    #[inline(always)]
    pub(super) fn walk(
        &self,
        stimulus: &Stimulus<D>,
        choice: &mut Preview,
        mut ask: impl FnMut(StateId, Reach) -> Option<Answer>,
    ) {
        let only = if let Stimulus::Event { only, .. } = *stimulus { only } else { StateId::ROOT };
        if self.chart.has_parallel {
            self.past.answers.borrow_mut().clear();
            if only == StateId::ROOT {
                self.walk_from_below(StateId::ROOT, &mut 0, choice, &mut ask);
                if choice.transitions.len() > 1 {
                    self.remove_conflicts(choice);
                }
                return;
            }
        }
        let leaf = || self.active.borrow().last().map_or(StateId::ROOT, |visit| visit.state);
        let mut state = if only == StateId::ROOT { leaf() } else { only };
        loop {
            match ask(state, Reach::default()) {
                Some(Answer::Consumes) => choice.consumed_by = Some(state),
                Some(Answer::Defers) => choice.deferred_by = Some(state),
                Some(Answer::Fires(id)) => choice.transitions.push(id),
                None if state == only => {}
                None => {
                    state = self.chart[state].parent;
                    continue;
                }
            }
            return;
        }
    }

    /// Asks the active descendants of `state`, which start at `next`, and then `state` itself.
    fn walk_from_below(
        &self,
        state: StateId,
        next: &mut usize,
        choice: &mut Preview,
        ask: &mut impl FnMut(StateId, Reach) -> Option<Answer>,
    ) -> Reach {
        let mut below = Reach { open: self.chart[state].atomic.then_some(state), ..Reach::default() };
        while let Some(child) = self.visit_at(*next).filter(|visit| self.chart.contains(state, visit.state)) {
            *next += 1;
            let reach = self.walk_from_below(child.state, next, choice, ask);
            below.open = below.open.or(reach.open);
            below.chosen |= reach.chosen;
            below.stopped |= reach.stopped;
        }
        let Some(leaf) = below.open.filter(|_| !below.stopped) else { return below };
        let Some(answer) = ask(state, below) else { return below };
        self.past.answers.borrow_mut().push((state, answer));
        match answer {
            Answer::Consumes => _ = choice.consumed_by.get_or_insert(state),
            Answer::Defers => _ = choice.deferred_by.get_or_insert(state),
            Answer::Fires(id) => {
                let place = choice.leaves.partition_point(|&earlier| earlier < leaf);
                choice.leaves.insert(place, leaf);
                choice.transitions.insert(place, id);
            }
        }
        let chosen = matches!(answer, Answer::Fires(_));
        Reach { open: None, chosen, stopped: !chosen }
    }

    /// What one state of a chart with no extras does about the stimulus.
    #[inline(always)]
    fn ask(
        &self,
        host: &mut impl Host<D>,
        stimulus: &Stimulus<D>,
        state: StateId,
        below: Reach,
        from: Option<Question>,
    ) -> Option<Answer> {
        let chart = &*self.chart;
        self.ask_state(
            host,
            stimulus,
            state,
            below,
            from,
            #[inline(always)]
            |host| {
                for id in chart.transitions_of(state) {
                    let check = match from {
                        Some(Question::Transition(first, _)) if id < first => continue,
                        Some(Question::Transition(first, check)) if id == first => check,
                        _ => Check::default(),
                    };
                    let fires = match *stimulus {
                        Stimulus::Automatic => chart[id].is_automatic() && self.is_ready(host, id, check),
                        Stimulus::Event { descriptor, .. } => {
                            chart.descriptors.matches(&chart[id].descriptors, descriptor)
                                && self.holds(host, id, check)
                                && (chart[id].waits || self.gates_allow_transition(host, id, check))
                        }
                    };
                    if fires {
                        return Some(id);
                    }
                }
                None
            },
        )
    }

    /// Asks a state's handler, then has `choose` pick among its transitions, and last sees whether it defers.
    /// `from` is the question that it was last asked and did not answer.
    #[inline(always)]
    pub(super) fn ask_state<H: Host<D>>(
        &self,
        host: &mut H,
        stimulus: &Stimulus<D>,
        state: StateId,
        below: Reach,
        from: Option<Question>,
        choose: impl FnOnce(&mut H) -> Option<TransitionId>,
    ) -> Option<Answer> {
        let chart = &*self.chart;
        match *stimulus {
            Stimulus::Automatic if !chart[state].has_automatic => return None,
            Stimulus::Event { .. } if below.chosen && chart.follows_xstate => return None,
            Stimulus::Event { shown: Some(event), .. }
                if below.reaches_handler(state) && self.is_consumed(host, state, event, from) =>
            {
                return Some(Answer::Consumes);
            }
            _ => {}
        }
        choose(host).map(Answer::Fires).or_else(|| {
            let Stimulus::Event { descriptor, .. } = *stimulus else { return None };
            chart.descriptors.matches(&chart[state].deferred_descriptors, descriptor).then_some(Answer::Defers)
        })
    }

    #[inline(always)]
    fn is_consumed(&self, host: &mut impl Host<D>, state: StateId, event: &Event<D>, from: Option<Question>) -> bool {
        let progress = match from {
            None | Some(Question::Handler(_, 0)) => Progress::Fresh,
            Some(Question::Handler(_, part)) => Progress::Part(part - 1),
            Some(_) => Progress::Done,
        };
        let mut is_consumed = false;
        self.cursor.state.set(state);
        self.cursor.hook(Call::Handler, progress, || is_consumed = host.handle_event(self, state, event));
        is_consumed
    }

    /// The state inside which a chosen transition exits anything. One that only starts its delay exits nothing yet.
    pub(super) fn domain_now(&self, id: TransitionId) -> Option<StateId> {
        let is_postponed = !self.chart[id].is_automatic() && self.chosen_delay(id) > Time::ZERO;
        if is_postponed { None } else { self.domain_of(id) }
    }

    /// Of two transitions that would exit a common state, keeps the inner one, or else the earlier one.
    fn remove_conflicts(&self, choice: &mut Preview) {
        let chart = &*self.chart;
        // Their domains lie apart, and are in document order.
        let mut kept = SmallVec::<[(StateId, usize); 8]>::new();
        let mut fires = SmallVec::<[bool; 16]>::from_elem(true, choice.transitions.len());
        let source = |place: usize| chart[choice.transitions[place]].source;
        for (place, &id) in choice.transitions.iter().enumerate() {
            let Some(domain) = self.domain_now(id) else { continue };
            let start = kept.partition_point(|&(other, _)| chart[other].last < domain);
            let end = kept.partition_point(|&(other, _)| other <= chart[domain].last);
            fires[place] = kept[start..end].iter().all(|&(_, other)| chart.contains(source(other), source(place)));
            if fires[place] {
                kept.drain(start..end).for_each(|(_, other)| fires[other] = false);
                kept.insert(start, (domain, place));
            }
        }
        let mut fires = fires.into_iter();
        choice.transitions.retain(|_| fires.next() == Some(true));
    }
}
