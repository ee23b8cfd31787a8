//! A machine's blackboard, and the guards that its changes wake.

use std::cell::Ref;
use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::Time;

use super::life::{Presence, Startup};
use super::{MachineHost, Runtime};
use crate::behavior::Blackboard;
use crate::board::{Board, Handle, Owner, StateBlackboard, Ticket, Watcher};
use crate::chart::BoardSetting;
use crate::engine::call::{OBJECT_LINES, RC_COUNTS, prefetch};
use crate::engine::{scalar, variant};

/// The board that a machine watches.
pub(super) struct BoardLink {
    pub(super) board: Rc<Board>,
    /// Ready to hand to a script. As a second reference, it also spares the engine its callbacks for each further one.
    object: Variant,
    ticket: Ticket,
}

impl BoardLink {
    #[inline]
    pub(super) fn prefetch(&self) {
        prefetch::<3>(Rc::as_ptr(&self.board).addr() - RC_COUNTS);
        prefetch::<OBJECT_LINES>(scalar::object_address(&self.object));
    }

    #[inline]
    pub(super) fn prefetch_values(&self) {
        self.board.prefetch();
    }
}

impl Runtime {
    /// The machine's blackboard, which is made when first needed.
    #[inline]
    pub(crate) fn board(self: &Rc<Self>) -> Option<Rc<Board>> {
        self.attached_board().or_else(|| self.attach_board())
    }

    #[inline]
    pub(super) fn attached_board(&self) -> Option<Rc<Board>> {
        self.board.borrow().as_ref().map(|link| Rc::clone(&link.board))
    }

    /// As [`board`](Self::board), for a look that runs no code of the game's.
    #[inline(always)]
    pub(super) fn board_link(self: &Rc<Self>) -> Option<Ref<'_, BoardLink>> {
        if self.board.borrow().is_none() {
            self.attach_board();
        }
        Ref::filter_map(self.board.borrow(), Option::as_ref).ok()
    }

    /// The board's object, for a script that is about to use it.
    #[inline]
    pub(super) fn board_variant(self: &Rc<Self>) -> Option<Variant> {
        self.board_link().map(|link| {
            link.board.expect_call();
            link.object.clone()
        })
    }

    pub(crate) fn board_object(self: &Rc<Self>) -> Option<Gd<StateBlackboard>> {
        self.board().and_then(|_| self.settings.borrow().blackboard.object().cloned())
    }

    pub(crate) fn blackboard(self: &Rc<Self>) -> Blackboard {
        Blackboard::new(self.board_object().zip(self.board().map(Handle::MainThread)))
    }

    #[cold]
    fn attach_board(self: &Rc<Self>) -> Option<Rc<Board>> {
        if self.presence.get() == Presence::Freed {
            return None;
        }
        let object = self.settings.borrow_mut().blackboard.get_or_make();
        let board = Board::of(object.instance_id())?;
        let is_own = matches!(self.settings.borrow().blackboard, BoardSetting::Own(_));
        let (object, ticket) = (variant::object(board.id())?, board.watch(Rc::downgrade(self) as _));
        self.board.replace(Some(BoardLink { board: Rc::clone(&board), object, ticket }));
        if is_own {
            board.claim(Rc::downgrade(self) as _);
        } else {
            board.share();
        }
        let values = self.settings.borrow().initial_values();
        board.fill(values.as_ref());
        Some(board)
    }
}

impl MachineHost<'_> {
    /// The blackboard, if it has one or has values for one.
    pub(super) fn board_in_use(&self) -> Option<Rc<Board>> {
        let is_in_use = {
            let settings = self.runtime.settings.borrow();
            settings.blackboard.object().is_some() || settings.initial_values.as_ref().is_some_and(|it| !it.is_empty())
        };
        is_in_use.then(|| self.runtime.board()).flatten()
    }

    pub(super) fn own_board(&self) -> Option<Rc<Board>> {
        self.runtime.attached_board().filter(|board| board.is_owned_by(&**self.runtime))
    }

    /// Gives the blackboard the values that a run begins with.
    pub(super) fn prepare_board(&self) {
        let values = self.runtime.settings.borrow().initial_values();
        match self.board_in_use() {
            Some(board) if self.runtime.has_run() && board.is_owned_by(&**self.runtime) => board.reset(values.as_ref()),
            Some(board) => board.fill(values.as_ref()),
            None => {}
        }
    }

    /// Lets go of the blackboard, which others may go on using.
    pub(super) fn release_board(&self) {
        self.own_board().inspect(|board| board.share());
        self.runtime.board.take().inspect(|link| link.board.unwatch(link.ticket));
    }

    /// Takes in that the machine has been given another blackboard.
    pub(super) fn board_changed(&self) {
        self.release_board();
        if self.runtime.has_run() {
            self.runtime.board();
        }
    }
}

impl Watcher for Runtime {
    fn value_changed(self: Rc<Self>, key: Option<&StringName>) {
        let matters = self.with_host(|host| {
            let is_watched = |key| host.compiled().watched.as_ref().is_some_and(|watched| watched.get(key).is_some());
            host.core().is_running() && (key.is_none_or(is_watched) || host.core().has_buffered())
        });
        if matters {
            self.enter(|host| host.core().reconsider());
        }
    }

    fn values_restored(self: Rc<Self>) {
        self.defer(|host| host.core().review_next_tick());
    }
}

impl Owner for Runtime {
    fn id(&self) -> InstanceId {
        self.node.id()
    }

    fn now(&self) -> Time {
        self.catch_up();
        self.chart.borrow().core.now()
    }

    fn set_alarm(self: Rc<Self>, due: Time) {
        self.defer(|host| host.core().set_alarm(due));
    }

    fn is_setting_up(&self) -> bool {
        self.startup.get() != Startup::HasRun
    }
}
