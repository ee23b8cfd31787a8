//! Where a busy machine is in its work.
//!
//! These marks cost a store or two for each call to the host. Only a snapshot or a pause reads them, to make an
//! [`Unfinished`](super::unfinished::Unfinished).

use std::cell::Cell;

use super::Machine;
use super::unfinished::{Check, Decision, Progress, Question, TickStage};
use crate::{StateId, TransitionId};

/// The outermost thing that a machine is doing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Activity {
    #[default]
    Idle,
    /// Anything but a tick.
    Working,
    Tick(TickStage),
    /// A tick that updates one state and no other.
    UpdatingOne,
}

/// The step or decision that is under way.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Job {
    #[default]
    None,
    /// A request swaps a leaf for its sibling.
    Swap {
        from: StateId,
        to: StateId,
    },
    /// A transition does so.
    SwapBy(TransitionId),
    /// Any other step, at this one of the machine's tasks.
    Task(usize),
    Deciding(Decision),
    /// Deciding on automatic transitions, and in that, whether this one is still held back.
    HoldingBack(TransitionId),
}

/// The kind of call that the host was last given.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Call {
    #[default]
    None,
    ExitAction,
    Exit,
    TakeAction,
    Take,
    EntryAction,
    Enter,
    /// `starting`, `changed` or `finished`.
    Notice,
    Update,
    Handler,
    Condition,
    Guard,
    CanExit,
    CanEnter,
}

/// What [`Machine::begin_part`] does.
#[derive(Clone, Copy, Default)]
pub(super) enum Parts {
    /// Every part runs, and is counted.
    #[default]
    All,
    /// The parts up to this one ran before a snapshot.
    After(u8),
    /// The parts after this one are left for later.
    UpTo(u8),
    /// Every part runs, but belongs to something inside the callback, so it is not counted.
    Uncounted,
}

// In the order written, so that one store marks a call.
#[derive(Clone, Default)]
#[repr(C)]
pub(super) struct Cursor {
    pub(super) call: Cell<Call>,
    /// The last part of the call that has begun, or 0.
    pub(super) part: Cell<u8>,
    /// The last state that the tick has updated.
    pub(super) updated: Cell<StateId>,
    pub(super) parts: Cell<Parts>,
    /// The state whose handler or gate is being asked.
    pub(super) state: Cell<StateId>,
    /// The transition being asked about, or the position among a task's actions.
    pub(super) index: Cell<u32>,
}

impl Cursor {
    /// Marks a call that may have parts, and makes it unless `from` says that it is over.
    #[inline(always)]
    pub(super) fn hook(&self, call: Call, from: Progress, hook: impl FnOnce()) {
        self.call.set(call);
        self.part.set(0);
        match from {
            Progress::Done => return,
            Progress::Part(part) => {
                self.part.set(part);
                self.parts.set(Parts::After(part));
            }
            Progress::Fresh | Progress::Action(_) => {}
        }
        hook();
        if let Progress::Part(_) = from {
            self.parts.set(Parts::All);
        }
    }

    #[inline(always)]
    pub(super) fn mark(&self, call: Call, index: u32) {
        self.call.set(call);
        self.index.set(index);
    }

    pub(super) fn mark_gate(&self, call: Call, state: StateId) {
        self.call.set(call);
        self.state.set(state);
    }

    /// How far the task under way has got.
    pub(super) fn progress(&self) -> Progress {
        match (self.call.get(), self.part.get()) {
            (Call::None, _) => Progress::Fresh,
            (Call::ExitAction | Call::TakeAction | Call::EntryAction, _) => Progress::Action(self.index.get()),
            (_, 0) => Progress::Done,
            (_, part) => Progress::Part(part),
        }
    }

    /// What the decision under way is waiting to be told.
    pub(super) fn question(&self, decision: Decision) -> Question {
        let check = match self.call.get() {
            Call::Handler => return Question::Handler(self.state.get(), self.part.get()),
            Call::Guard => Check::Guard,
            Call::CanExit => Check::CanExit(self.state.get()),
            Call::CanEnter => Check::CanEnter(self.state.get()),
            _ => Check::Condition,
        };
        match decision {
            Decision::Go(..) | Decision::Pop(_) | Decision::Revert(_) => Question::Request(check),
            _ => Question::Transition(TransitionId(self.index.get()), check),
        }
    }

    pub(super) fn exchange(&self, other: &Self) {
        self.call.swap(&other.call);
        self.part.swap(&other.part);
        self.updated.swap(&other.updated);
        self.parts.swap(&other.parts);
        self.state.swap(&other.state);
        self.index.swap(&other.index);
    }
}

/// Gives a cell its earlier value back when dropped, even if the host panics.
pub(super) struct Scoped<'a, T: Copy> {
    cell: &'a Cell<T>,
    was: T,
}

impl<'a, T: Copy> Scoped<'a, T> {
    #[inline]
    pub(super) fn set(cell: &'a Cell<T>, value: T) -> Self {
        Self { cell, was: cell.replace(value) }
    }
}

impl<T: Copy> Drop for Scoped<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.cell.set(self.was);
    }
}

impl<D> Machine<D> {
    /// Says that a callback is about to run its part number `part`, counting up from 1. False if that part must be
    /// skipped.
    ///
    /// It is for a host whose `starting`, `enter`, `exit`, `take`, `update`, `finished` or `handle_event` does several
    /// things, in any of which a [`snapshot`](Self::snapshot) may be taken. A machine restored from one makes that
    /// callback again, and skips the parts that had begun. `handle_event` still owes an answer, so the last part that
    /// it had begun runs again. Anywhere else this returns true.
    #[inline]
    pub fn begin_part(&self, part: u8) -> bool {
        let cursor = &self.cursor;
        if !matches!(cursor.parts.get(), Parts::All) {
            return self.begin_part_of_some(part);
        }
        cursor.part.set(cursor.part.get().max(part));
        true
    }

    #[cold]
    fn begin_part_of_some(&self, part: u8) -> bool {
        match self.cursor.parts.get() {
            Parts::After(over) if part <= over => false,
            Parts::After(_) | Parts::All => {
                self.cursor.parts.set(Parts::All);
                self.begin_part(part)
            }
            Parts::UpTo(last) => part <= last,
            Parts::Uncounted => true,
        }
    }
}
