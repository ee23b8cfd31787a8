//! Choosing the transitions that fire: `selectTransitions` and `removeConflictingTransitions` of the W3C algorithm.

use smallvec::SmallVec;

use super::Machine;
use super::cursor::{Call, Cursor, Job, Parts, Scoped};
use super::pause::Interrupted;
use super::unfinished::{Answer, Check, Deciding, Decision, Progress, Question};
use crate::chart::Descriptor;
use crate::{Event, Host, StateId, Time, TransitionId};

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

impl Reach {
    #[inline]
    fn reaches_handler(self, state: StateId) -> bool {
        !self.chosen && state != StateId::ROOT
    }
}

impl<D: Clone> Machine<D> {
    /// Works out what an event would do, asking `host` as if it had been sent, but changes nothing.
    pub fn preview(&self, host: &mut impl Host<D>, event: &Event<D>) -> Preview {
        let mut choice = Preview::default();
        if !self.is_running() {
            return choice;
        }
        // It may be asked from inside a hook, whose place in the work has to outlast it.
        let is_outermost = self.queues.interrupted.borrow().is_none();
        if is_outermost {
            self.queues.interrupted.replace(Some(Interrupted::Work(self.capture_work())));
        }
        let _busy = self.occupy();
        let _scopes = (Scoped::set(&self.job, Job::None), Scoped::set(&self.replaying, true));
        let (cursor, answers) = (Cursor::default(), self.past.answers.take());
        cursor.parts.set(Parts::Uncounted);
        self.cursor.exchange(&cursor);
        let cause = (self.event.replace(Some(event.name.clone())), self.data.replace(event.data.clone()));
        self.select(host, &Stimulus::event(self, event, StateId::ROOT), Decision::Send, None, &mut choice);
        self.set_cause(cause.0.as_ref(), cause.1);
        self.cursor.exchange(&cursor);
        self.past.answers.replace(answers);
        if is_outermost {
            self.queues.interrupted.take();
        }
        choice
    }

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
            None => self.walk(stimulus, choice, &mut |state, below| self.ask(host, stimulus, state, below, None)),
            Some(from) => self.select_from(host, stimulus, from, choice),
        }
        self.job.set(Job::None);
    }

    #[cold]
    fn select_from(&self, host: &mut impl Host<D>, stimulus: &Stimulus<D>, from: &Deciding, choice: &mut Preview) {
        let chart = &*self.chart;
        let asked = match from.question {
            Some(Question::Handler(state, _)) => Some(state),
            Some(Question::Transition(id, _)) => Some(chart[id].source),
            Some(Question::Request(_)) | None => None,
        };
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
            self.walk(stimulus, &mut Preview::default(), &mut |state, below| {
                if has_answered(state) {
                    return answer_of(state);
                }
                let may_handle = Some(state) != asked && below.reaches_handler(state) && host.has_handler(state);
                is_over &= !may_handle
                    && !matches(&chart[state].deferred_descriptors)
                    && !chart.transitions_of(state).any(|id| matches(&chart[id].descriptors));
                None
            });
        }
        self.walk(stimulus, choice, &mut |state, below| match () {
            () if has_answered(state) => answer_of(state),
            () if is_over => (Some(state) == asked).then_some(Answer::Consumes),
            () => self.ask(host, stimulus, state, below, from.question.filter(|_| Some(state) == asked)),
        });
    }

    /// Puts the stimulus to each state that it reaches, innermost first, and gathers the answers in `choice`.
    #[inline(always)]
    fn walk(
        &self,
        stimulus: &Stimulus<D>,
        choice: &mut Preview,
        ask: &mut impl FnMut(StateId, Reach) -> Option<Answer>,
    ) {
        let only = if let Stimulus::Event { only, .. } = *stimulus { only } else { StateId::ROOT };
        if self.chart.has_parallel {
            self.past.answers.borrow_mut().clear();
            if only == StateId::ROOT {
                self.walk_from_below(StateId::ROOT, &mut 0, choice, ask);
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

    /// What one state does about the stimulus. `from` is the question that it was last asked and did not answer.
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
        let mut transitions = chart.transitions_of(state).filter_map(|id| match from {
            Some(Question::Transition(first, _)) if id < first => None,
            Some(Question::Transition(first, check)) if id == first => Some((id, check)),
            _ => Some((id, Check::default())),
        });
        let found = match *stimulus {
            Stimulus::Automatic if !chart[state].has_automatic => None,
            Stimulus::Automatic => {
                transitions.find(|&(id, check)| chart[id].is_automatic() && self.is_ready(host, id, check))
            }
            Stimulus::Event { event, descriptor, .. } => {
                if below.reaches_handler(state) && self.is_consumed(host, state, event, from) {
                    return Some(Answer::Consumes);
                }
                let found = transitions.find(|&(id, check)| {
                    chart.descriptors.matches(&chart[id].descriptors, descriptor)
                        && self.holds(host, id, check)
                        && (chart[id].delay > Time::ZERO || self.gates_allow_transition(host, id, check))
                });
                if found.is_none() && chart.descriptors.matches(&chart[state].deferred_descriptors, descriptor) {
                    return Some(Answer::Defers);
                }
                found
            }
        };
        found.map(|(id, _)| Answer::Fires(id))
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
