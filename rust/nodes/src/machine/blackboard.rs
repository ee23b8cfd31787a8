//! A machine's blackboard, and the guards that its changes wake.

use std::rc::Rc;

use godot::prelude::*;
use state_machine_core::Time;

use super::life::{Presence, Startup};
use super::{MachineHost, Runtime};
use crate::behavior::Blackboard;
use crate::board::{Board, Handle, Owner, StateBlackboard, Watcher};
use crate::chart::BoardSetting;

impl Runtime {
    /// The machine's blackboard, which is made when first needed.
    #[inline]
    pub(crate) fn board(self: &Rc<Self>) -> Option<Rc<Board>> {
        let known = self.board.borrow().clone();
        known.or_else(|| self.attach_board())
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
        self.board.replace(Some(Rc::clone(&board)));
        if is_own {
            board.claim(Rc::downgrade(self) as _);
        } else {
            board.share();
        }
        board.watch(Rc::downgrade(self) as _);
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
        self.runtime.board.borrow().clone().filter(|board| board.is_owned_by(&**self.runtime))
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
        self.runtime.board.take();
    }

    /// Takes in that the machine has been given another blackboard.
    pub(super) fn board_changed(&self) {
        self.runtime.board.borrow().as_ref().inspect(|old| old.unwatch(&**self.runtime));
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
