//! The work that a machine has begun and not finished, as data.
//!
//! The serde forms here are part of the save format, from version 2 on.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::findings::Findings;
use crate::{StateId, Time, TransitionId, Travel};

/// In the order in which it is taken up: the step, the decision, the queues, and the tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Unfinished<D> {
    pub(super) step: Step,
    /// The truth, where a snapshot shows what the step is heading for.
    pub(super) position: Option<Position>,
    pub(super) deciding: Option<Deciding>,
    /// Whether automatic transitions and buffered events are due a look.
    pub(super) review: bool,
    pub(super) tick: Option<Tick>,
    /// The steps so far that each caused the next.
    pub(super) depth: u32,
    /// The name of the event being processed.
    pub(super) event: Option<SmolStr>,
    /// Whether that is a `done` with the name of an outcome added.
    #[serde(skip)]
    pub(super) names_outcome: bool,
    /// The data of the event or request being processed.
    pub(super) data: Option<D>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Step {
    pub(super) tasks: Vec<Task>,
    /// How far the first task has got.
    pub(super) progress: Progress,
}

/// One piece of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Task {
    /// Runs a state's exit actions, tells the host, and makes it inactive.
    Exit(StateId),
    /// The same for a state that the host was never told had been entered, so it is not told of this either.
    ExitSilently(StateId),
    /// Runs a transition's actions, and tells the host.
    Take(TransitionId),
    /// Names the leaf that the entries lead to as the current one.
    BeginEntries,
    /// Makes a state active, runs its entry actions, and tells the host.
    Enter(StateId),
    /// Runs the actions of a state's `initial`, which chose the entries inside it.
    Initial(StateId),
    /// The configuration is legal again.
    EndEntries,
    /// Tells the host that the inside of `region` has moved on from a leaf.
    Changed { region: StateId, from: StateId },
    /// Ends the run as stopped.
    Stop,
    /// Begins a run, and adds the tasks for that.
    Start,
    /// Tells the host that a run has begun.
    Starting,
    /// Gives the chart's variables their first values.
    Declare,
    /// Adds the tasks that leave a top-level final state.
    LeaveFinal,
    /// Ends the run as finished.
    Finish,
    /// Tells the host so.
    Finished,
    /// Starts a transition's cooldown.
    Cool(TransitionId),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Progress {
    #[default]
    Fresh,
    /// The actions before this position are over.
    Action(u32),
    /// The actions are over, and so are the parts of the host's callback up to this one.
    Part(u8),
    /// The callback is over too.
    Done,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Position {
    pub(super) active: SmallVec<[(StateId, Time); 2]>,
    pub(super) current: StateId,
}

/// A decision that is waiting for the host's answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Deciding {
    pub(super) decision: Decision,
    /// `None` if the chart has lost its subject, so that the asking starts over.
    pub(super) question: Option<Question>,
    /// What states of other regions have answered, other than "nothing".
    pub(super) answers: Vec<(StateId, Answer)>,
    #[serde(skip)]
    pub(super) findings: Findings,
}

/// What is being decided. An event's name and data are those being processed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Decision {
    /// Who takes an ordinary event.
    Send,
    /// Who takes an internal event, which only this state hears unless it is the root.
    Internal(StateId),
    /// Who takes an event that is otherwise buffered for this long.
    Buffer(Time),
    /// Who takes an event from the buffer.
    Buffered,
    /// Which automatic transitions fire.
    Automatic,
    /// Whether a transition fires now that its delay is over.
    Delayed(TransitionId),
    /// Whether the gates let a request go to this state.
    Go(Travel, StateId),
    /// Whether they let this state pop.
    Pop(StateId),
    /// Whether they let this state go back to its previous child.
    Revert(StateId),
    /// Whether a transition takes an event from the buffer that these states have turned down before.
    Retry,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Question {
    /// A state's handler, and the part of it that had begun.
    Handler(StateId, u8),
    Transition(TransitionId, Check),
    Request(Check),
}

/// What a step has to pass, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Check {
    #[default]
    Condition,
    Guard,
    /// The same two, of a transition that may be holding this one back.
    WinnerCondition(TransitionId),
    WinnerGuard(TransitionId),
    CanExit(StateId),
    CanEnter(StateId),
}

/// What one state does about an event, or about the passing of time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Answer {
    Consumes,
    Defers,
    Fires(TransitionId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Tick {
    pub(super) stage: TickStage,
    /// The time that has yet to pass.
    pub(super) left: Time,
    pub(super) delta: f64,
    pub(super) timers_fired: u32,
    /// The state whose update has begun, and the part of it. With part 0, the last state whose place has had its update.
    pub(super) updating: Option<(StateId, u8)>,
    /// The states whose updates have not, in document order.
    pub(super) updates: Vec<StateId>,
}

/// The stages of a tick, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum TickStage {
    /// What was waiting when it began.
    Queues,
    Timers,
    /// The look at automatic transitions has yet to begin.
    Poll,
    Updates,
}

impl Step {
    pub(super) fn has(&self, task: Task) -> bool {
        self.tasks.contains(&task)
    }

    /// Whether it has yet to reach the configuration that it is heading for.
    pub(super) fn is_moving(&self) -> bool {
        self.tasks.iter().any(|task| matches!(task, Task::EndEntries | Task::Stop | Task::Finish))
    }

    /// The states that it has yet to call [`Host::enter`](crate::Host::enter) for.
    pub(super) fn entries(&self) -> impl Iterator<Item = StateId> {
        let is_told = matches!(self.progress, Progress::Part(_) | Progress::Done);
        self.tasks.iter().skip(usize::from(is_told)).filter_map(|task| task.entered())
    }

    pub(super) fn exits(&self) -> impl Iterator<Item = StateId> {
        self.tasks.iter().filter_map(|task| task.exited())
    }
}

impl Task {
    pub(super) fn entered(self) -> Option<StateId> {
        if let Self::Enter(state) = self { Some(state) } else { None }
    }

    pub(super) fn exited(self) -> Option<StateId> {
        if let Self::Exit(state) | Self::ExitSilently(state) = self { Some(state) } else { None }
    }
}

impl<D> Unfinished<D> {
    /// Whether any part of it is a reason to keep it. The depth and the event only matter to what follows them.
    pub(super) fn has_work(&self) -> bool {
        !self.step.tasks.is_empty() || self.deciding.is_some() || self.review || self.tick.is_some()
    }

    pub(super) fn map_data<E>(self, convert: impl FnOnce(&str, D) -> Option<E>) -> Unfinished<E> {
        let Self { step, position, deciding, review, tick, depth, event, names_outcome, data } = self;
        let data = data.and_then(|data| convert(event.as_deref().unwrap_or_default(), data));
        Unfinished { step, position, deciding, review, tick, depth, event, names_outcome, data }
    }

    /// The states and transitions that it refers to.
    pub(super) fn mentions(&self) -> (Vec<StateId>, Vec<TransitionId>) {
        let (mut states, mut transitions) = (Vec::new(), Vec::new());
        let mut state = |state| {
            states.push(state);
            Some(state)
        };
        let mut transition = |id| {
            transitions.push(id);
            Some(id)
        };
        self.step.tasks.iter().for_each(|task| _ = task.renumbered(&mut state, &mut transition));
        self.deciding.iter().for_each(|deciding| _ = deciding.renumbered(&mut state, &mut transition));
        if let Some(position) = &self.position {
            states.extend(position.active.iter().map(|&(state, _)| state).chain([position.current]));
        }
        if let Some(tick) = &self.tick {
            states.extend(tick.updates.iter().copied().chain(tick.updating.map(|(state, _)| state)));
        }
        (states, transitions)
    }

    /// Renumbers all but the position, and drops what refers to something that is gone.
    pub(super) fn renumber(
        &mut self,
        mut state: impl FnMut(StateId) -> Option<StateId>,
        mut transition: impl FnMut(TransitionId) -> Option<TransitionId>,
    ) {
        let mut tasks = self.step.tasks.iter().map(|task| task.renumbered(&mut state, &mut transition)).peekable();
        if tasks.peek() == Some(&None) {
            self.step.progress = Progress::Fresh;
        }
        self.step.tasks = tasks.flatten().collect();
        self.deciding = self.deciding.take().and_then(|deciding| deciding.renumbered(&mut state, &mut transition));
        if let Some(tick) = &mut self.tick {
            tick.updating = tick.updating.and_then(|(updated, part)| Some((state(updated)?, part)));
            tick.updates = tick.updates.iter().filter_map(|&updated| state(updated)).collect();
            tick.updates.sort_unstable();
        }
    }
}

impl Task {
    fn renumbered(
        self,
        state: &mut impl FnMut(StateId) -> Option<StateId>,
        transition: &mut impl FnMut(TransitionId) -> Option<TransitionId>,
    ) -> Option<Self> {
        Some(match self {
            Self::Exit(id) => Self::Exit(state(id)?),
            Self::ExitSilently(id) => Self::ExitSilently(state(id)?),
            Self::Take(id) => Self::Take(transition(id)?),
            Self::Cool(id) => Self::Cool(transition(id)?),
            Self::Enter(id) => Self::Enter(state(id)?),
            Self::Initial(id) => Self::Initial(state(id)?),
            Self::Changed { region, from } => {
                Self::Changed { region: state(region).unwrap_or_default(), from: state(from).unwrap_or_default() }
            }
            other => other,
        })
    }
}

impl Deciding {
    fn renumbered(
        &self,
        state: &mut impl FnMut(StateId) -> Option<StateId>,
        transition: &mut impl FnMut(TransitionId) -> Option<TransitionId>,
    ) -> Option<Self> {
        let decision = match self.decision {
            Decision::Internal(only) => Decision::Internal(state(only)?),
            Decision::Delayed(id) => Decision::Delayed(transition(id)?),
            Decision::Go(travel, target) => Decision::Go(travel, state(target)?),
            Decision::Pop(from) => Decision::Pop(state(from).unwrap_or_default()),
            Decision::Revert(within) => Decision::Revert(state(within)?),
            other => other,
        };
        let question = self.question.and_then(|question| {
            Some(match question {
                Question::Handler(asked, part) => Question::Handler(state(asked)?, part),
                Question::Transition(id, check) => {
                    Question::Transition(transition(id)?, check.renumbered(state, transition))
                }
                Question::Request(check) => Question::Request(check.renumbered(state, transition)),
            })
        });
        let answers = self.answers.iter().filter_map(|&(asked, answer)| {
            let answer = if let Answer::Fires(id) = answer { Answer::Fires(transition(id)?) } else { answer };
            Some((state(asked)?, answer))
        });
        let answers = answers.collect();
        Some(Self { decision, question, answers, findings: self.findings.renumbered(state, transition) })
    }
}

impl Check {
    fn renumbered(
        self,
        state: &mut impl FnMut(StateId) -> Option<StateId>,
        transition: &mut impl FnMut(TransitionId) -> Option<TransitionId>,
    ) -> Self {
        match self {
            Self::WinnerCondition(id) => transition(id).map(Self::WinnerCondition),
            Self::WinnerGuard(id) => transition(id).map(Self::WinnerGuard),
            Self::CanExit(id) => state(id).map(Self::CanExit),
            Self::CanEnter(id) => state(id).map(Self::CanEnter),
            other => Some(other),
        }
        .unwrap_or_default()
    }
}
