//! A machine's blackboard, and the guards that its changes wake.

use std::rc::Rc;

use godot::prelude::*;

use super::Runtime;
use crate::board::Board;
use crate::classes::StateBlackboard;

impl Runtime {
    /// Gives the blackboard its first values, at a start.
    pub(super) fn prepare_board(&self) {
        let values = self.settings.borrow().initial_values.clone();
        let is_needed =
            self.settings.borrow().blackboard.is_some() || values.as_ref().is_some_and(|values| !values.is_empty());
        let is_again = self.has_run.replace(true);
        match is_needed.then(|| self.board()).flatten() {
            Some(board) if is_again && board.is_owned_by(self) => board.reset(values.as_deref()),
            Some(board) => values.iter().for_each(|values| board.fill(values)),
            None => {}
        }
    }

    /// The machine's blackboard, which is made when first needed.
    #[inline]
    pub(crate) fn board(&self) -> Option<Rc<Board>> {
        self.existing_board().or_else(|| self.take_board())
    }

    #[inline]
    pub(crate) fn existing_board(&self) -> Option<Rc<Board>> {
        self.board.borrow().clone()
    }

    pub(crate) fn board_object(&self) -> Option<Gd<StateBlackboard>> {
        self.board().and_then(|_| self.settings.borrow().blackboard.clone())
    }

    #[cold]
    fn take_board(&self) -> Option<Rc<Board>> {
        let me = self.me.upgrade().filter(|_| !self.is_retired.get())?;
        let (object, is_own) = self.settings.borrow_mut().board_object();
        let board = Board::of(object.instance_id())?;
        if is_own {
            board.claim(&me)
        } else {
            board.share()
        }
        self.board.replace(Some(Rc::clone(&board)));
        board.watch(&me);
        let values = self.settings.borrow().initial_values.clone();
        values.inspect(|values| board.fill(values));
        Some(board)
    }

    /// Lets go of a blackboard that has been replaced.
    pub(crate) fn change_board(self: &Rc<Self>) {
        if let Some(old) = self.board.take() {
            old.unwatch(self);
            if old.is_owned_by(self) {
                old.share();
            }
        }
        if self.has_run.get() {
            self.board();
            self.reconsider();
        }
    }

    pub(crate) fn variable_changed(self: &Rc<Self>, key: &StringName) {
        if self.parts.borrow().compiled().watched.as_ref().is_some_and(|watched| watched.get(key).is_some()) {
            self.reconsider();
        }
    }

    /// Has the automatic guards evaluated now.
    pub(crate) fn reconsider(self: &Rc<Self>) {
        if self.parts().core.is_running() {
            self.catch_up();
            self.parts().core.reconsider();
            self.settle();
        }
    }

    pub(crate) fn review_next_tick(&self) {
        self.parts().core.review_next_tick();
        self.plan();
    }
}
