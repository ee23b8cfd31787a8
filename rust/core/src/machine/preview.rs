//! Asking what a machine would do, with no change to it.

use smallvec::SmallVec;

use super::Machine;
use super::cursor::{Cursor, Job, Parts, Scoped};
use super::findings::Topic;
use super::plan::Plan;
use super::remainder::Interrupted;
use super::select::{Stimulus, overlap};
use super::unfinished::{Check, Decision};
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
    pub(super) leaves: SmallVec<[StateId; 8]>,
    details: Option<Box<Details>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Details {
    verdicts: Vec<(TransitionId, Verdict)>,
    delays: Vec<(TransitionId, Time)>,
}

// No verdict in it holds a NaN.
impl Eq for Details {}

/// What a transition's [extras](crate::TransitionExtras), or those of another, mean for it in a [`Preview`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is not enabled.
    Disabled,
    /// Its cooldown has this long to run.
    Cooling(Time),
    /// It loses to a transition with this priority.
    Outranked(f64),
    /// Its computed weight is 0.
    NoWeight,
    /// It would be drawn with this chance, from 0 to 1.
    Chance(f64),
}

impl Preview {
    /// The transitions that would fire, in order. A choice that takes a draw is left out: see [`Verdict::Chance`].
    pub fn transitions(&self) -> &[TransitionId] {
        &self.transitions
    }

    /// The transitions that listen for the event and have a verdict, in the order of their ids.
    pub fn verdicts(&self) -> &[(TransitionId, Verdict)] {
        self.details.as_ref().map_or(&[], |details| &details.verdicts)
    }

    /// How long a transition that would fire, or might be drawn, would wait first. `None` if not at all.
    pub fn delay(&self, id: TransitionId) -> Option<Time> {
        self.details.as_ref()?.delays.iter().find(|&&(delayed, _)| delayed == id).map(|&(_, delay)| delay)
    }

    #[inline]
    pub(super) fn is_taken(&self) -> bool {
        self.consumed_by.is_some() || !self.transitions.is_empty()
    }
}

impl<D: Clone> Machine<D> {
    /// Works out what an event would do, asking `host` as if it had been sent, but changes nothing.
    pub fn preview(&self, host: &mut impl Host<D>, event: &Event<D>) -> Preview {
        let mut choice = Preview::default();
        if self.is_running() {
            self.without_effect(Some(event), || {
                self.select(host, &Stimulus::event(self, event, StateId::ROOT), Decision::Send, None, &mut choice);
                self.explain(&event.name, &mut choice);
            });
        }
        choice
    }

    /// Whether [`change`](Self::change) would succeed from the present states. It asks the gates, and changes nothing.
    pub fn can_change(&self, host: &mut impl Host<D>, target: StateId) -> bool {
        if !self.is_running() || !self.accepts_requests() || target.index() >= self.chart.state_count() {
            return false;
        }
        let mut plan = Plan::default();
        self.plan_change(&mut plan, &[target]);
        self.without_effect(None, || self.gates_allow(host, &plan, Check::default()))
    }

    /// Runs `ask` as if for `event`. It may be inside a hook, whose place in the work has to outlast it.
    fn without_effect<R>(&self, event: Option<&Event<D>>, ask: impl FnOnce() -> R) -> R {
        let _interruption = self.interrupt(|| Interrupted::Work(self.capture_work(), self.generator()));
        let _busy = self.occupy();
        let _scopes = (Scoped::set(&self.job, Job::None), Scoped::set(&self.replaying, true));
        let _outcome = Scoped::set(&self.names_outcome, false);
        let (cursor, generator) = (Cursor::default(), self.generator());
        let (answers, findings) = (self.past.answers.take(), self.past.findings.take());
        cursor.parts.set(Parts::Uncounted);
        self.cursor.exchange(&cursor);
        let name = self.full_event_name();
        self.has_event.set(event.is_some());
        self.event.replace(event.map(|event| event.name.clone()).unwrap_or_default());
        let data = self.data.replace(event.and_then(|event| event.data.clone()));
        let answer = ask();
        self.set_cause(name.as_ref(), data);
        self.cursor.exchange(&cursor);
        self.past.answers.replace(answers);
        self.past.findings.replace(findings);
        self.set_generator(generator);
        answer
    }

    /// Adds the details of a choice that has just been made.
    fn explain(&self, event: &str, choice: &mut Preview) {
        let chart = &*self.chart;
        let mut details = Details::default();
        let transitions =
            [StateId::ROOT].into_iter().chain(self.active()).flat_map(|state| chart.transitions_of(state));
        for id in transitions.filter(|&id| chart.listens(id, event)) {
            let verdict = self.verdict(id, &choice.transitions);
            let may_fire = matches!(verdict, Some(Verdict::Chance(_))) || choice.transitions.contains(&id);
            details.verdicts.extend(verdict.map(|verdict| (id, verdict)));
            details
                .delays
                .extend(Some((id, self.chosen_delay(id))).filter(|&(_, delay)| may_fire && delay > Time::ZERO));
        }
        choice.transitions.retain(|&mut id| self.found(id, Topic::Draw).is_none());
        choice.details = (details != Details::default()).then(|| Box::new(details));
    }

    /// In `chosen`, one of the candidates of each draw stands for them all.
    fn verdict(&self, id: TransitionId, chosen: &[TransitionId]) -> Option<Verdict> {
        let chart = &*self.chart;
        let source = chart[id].source;
        let priority = |id| self.found(id, Topic::Priority).flatten().unwrap_or(chart[id].extras().priority);
        let is_in_the_way = |&&other: &&TransitionId| {
            chart.covers(source, chart[other].source)
                || chart.covers(chart[other].source, source)
                || overlap(chart, self.domain_now(id), self.domain_now(other))
        };
        let checks = [Topic::Guard, Topic::Priority, Topic::Weight, Topic::Delay, Topic::Gates];
        if !chart.is_enabled(id) {
            Some(Verdict::Disabled)
        } else if self.is_cooling(id) {
            Some(Verdict::Cooling(self.cooldown_left(id)))
        } else if self.found(id, Topic::Weight) == Some(Some(0.0)) {
            Some(Verdict::NoWeight)
        } else if let Some(chance) = self.found(id, Topic::Draw) {
            chance.filter(|_| chosen.iter().any(|&other| chart[other].source == source)).map(Verdict::Chance)
        } else if chosen.contains(&id) || checks.iter().any(|&topic| self.found(id, topic) == Some(None)) {
            None
        } else {
            let highest = chosen.iter().filter(is_in_the_way).map(|&other| priority(other)).fold(0.0, f64::max);
            (highest > priority(id)).then_some(Verdict::Outranked(highest))
        }
    }
}
