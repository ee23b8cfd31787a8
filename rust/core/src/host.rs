//! The code around a chart.

use crate::{Event, ExprId, Machine, NameError, StateId, TransitionId, limits};

/// An expression could not be evaluated. The host has said why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failed;

/// Something that a machine refused to do. It is left in a legal configuration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A request named no one state.
    #[error(transparent)]
    Name(#[from] NameError),
    /// Steps kept causing further steps.
    #[error(
        "{} steps in a row each caused the next, in a cycle through {}. The waiting requests were dropped. \
         Break the cycle with a guard or a delay.",
        limits::CHAIN, .0.join(", ")
    )]
    Cycle(Vec<String>),
    /// One of the machine's queues is full.
    #[error("past the limit of {limit} {0}; this one was dropped. Make fewer at once.", limit = limits::WAITING)]
    Full(&'static str),
    /// The stack is full.
    #[error("past the limit of {} pushed states; \"{}\" was not pushed. Pop a state first.", limits::STACK, .0)]
    StackFull(String),
    /// A tick was refused, because it would have taken the clock to [`Time::LATEST`](crate::Time::LATEST).
    #[error(
        "the tick was refused, as it would take the machine's clock past its limit of 103 years. \
         Advance by the seconds since the last tick, not by the time of day. Starting again resets the clock."
    )]
    ClockLimit,
    /// A tick was cut short.
    #[error(
        "past the limit of {} timers in one tick; the rest of its time was dropped. \
         Advance in smaller steps, lower the time scale, or use longer delays.",
        limits::TIMERS_PER_TICK
    )]
    TimerLimit,
}

/// Answers for a chart's hooks, guards and actions. Every method is optional.
///
/// The machine holds no borrow while it calls these, so they may query it and [`post`](Machine::post) requests to it.
#[expect(unused_variables, reason = "the names document the defaults")]
pub trait Host<D = ()> {
    /// The machine is about to enter its first states.
    fn starting(&mut self, machine: &Machine<D>) {}

    /// A step that is about to begin will exit or enter this state. A hint, for loading its data ahead of time.
    fn approaching(&mut self, state: StateId) {}

    /// A state has become active.
    fn enter(&mut self, machine: &Machine<D>, state: StateId) {}

    /// A state is about to stop being active.
    fn exit(&mut self, machine: &Machine<D>, state: StateId) {}

    /// Time has passed for an active state.
    fn update(&mut self, machine: &Machine<D>, state: StateId, delta: f64) {}

    /// Asks a state about an event, before its transitions. True consumes the event.
    fn handle_event(&mut self, machine: &Machine<D>, state: StateId, event: &Event<D>) -> bool {
        false
    }

    /// False if [`handle_event`](Self::handle_event) does nothing for this state. It is asked only to take up a
    /// [snapshot](Machine::snapshot) from inside another state's handler.
    fn has_handler(&self, state: StateId) -> bool {
        true
    }

    /// Whether [`can_enter`](Self::can_enter) and [`can_exit`](Self::can_exit) are to be asked, which takes time.
    fn has_gates(&self) -> bool {
        false
    }

    /// False acts as a failed guard on whatever would enter the state.
    fn can_enter(&mut self, machine: &Machine<D>, state: StateId) -> bool {
        true
    }

    /// False acts as a failed guard on whatever would exit the state.
    fn can_exit(&mut self, machine: &Machine<D>, state: StateId) -> bool {
        true
    }

    /// A guard in code, asked once the transition's own expression has held.
    fn guard(&mut self, machine: &Machine<D>, transition: TransitionId) -> bool {
        true
    }

    /// The automatic transitions of the active states are about to be looked at.
    fn reviewing(&mut self) {}

    /// They have been, and none has fired yet.
    fn reviewed(&mut self) {}

    /// Whether automatic guards, or those that refused a buffered event, may have changed merely because time has passed.
    fn polls(&self) -> bool {
        true
    }

    /// A transition is firing: its exits are over and its entries are to come.
    fn take(&mut self, machine: &Machine<D>, transition: TransitionId) {}

    /// A region has moved from one leaf to another. At the start, `from` is the root.
    fn changed(&mut self, machine: &Machine<D>, from: StateId, to: StateId) {}

    /// A top-level final state has stopped the machine.
    fn finished(&mut self, machine: &Machine<D>) {}

    /// Nothing took an event.
    fn unhandled(&mut self, machine: &Machine<D>, event: &Event<D>) {}

    /// Decides a guard or an `if`.
    fn condition(&mut self, machine: &Machine<D>, expression: ExprId) -> Result<bool, Failed> {
        Err(Failed)
    }

    /// Evaluates the data of an event or an action.
    fn evaluate(&mut self, machine: &Machine<D>, expression: ExprId) -> Result<Option<D>, Failed> {
        Err(Failed)
    }

    /// Evaluates a transition's delay, cooldown, priority or weight.
    ///
    /// A failure, a negative number or NaN rules the transition out, except that for a cooldown it means none.
    fn number(&mut self, machine: &Machine<D>, expression: ExprId) -> Result<f64, Failed> {
        Err(Failed)
    }

    /// Gives a variable its first value.
    fn declare(&mut self, machine: &Machine<D>, key: &str, value: Option<ExprId>) -> Result<(), Failed> {
        Ok(())
    }

    /// Sets a variable.
    fn assign(&mut self, machine: &Machine<D>, key: &str, value: ExprId) -> Result<(), Failed> {
        Err(Failed)
    }

    /// Does what a chart asks of the game.
    fn call(&mut self, machine: &Machine<D>, action: &str, data: Option<D>) {}

    /// Prints a chart's message.
    fn log(&mut self, machine: &Machine<D>, label: &str, value: Option<ExprId>) {}

    /// An event for someone else is due.
    fn deliver(&mut self, machine: &Machine<D>, to: &str, event: Event<D>) {}

    /// The time given to [`Machine::wake_after`] has passed, and its state is still active.
    fn wake(&mut self, machine: &Machine<D>, token: u64) {}

    /// The time given to [`Machine::set_alarm`] has come.
    fn alarm(&mut self, machine: &Machine<D>) {}

    /// The machine refused something.
    fn fault(&mut self, machine: &Machine<D>, fault: Fault) {}
}

/// For a chart that needs no code.
impl<D> Host<D> for () {}
