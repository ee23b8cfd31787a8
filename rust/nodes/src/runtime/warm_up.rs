//! Asking for a machine's memory before it is read. In a crowd, waiting for that is most of the cost.

use std::rc::Rc;

use super::Runtime;
use crate::ffi::call::prefetch;

/// An `Rc` keeps its two counts just before its value.
pub(crate) fn allocation<T>(shared: &Rc<T>) -> usize {
    Rc::as_ptr(shared).addr() - 2 * size_of::<usize>()
}

impl Runtime {
    /// Starts loading what a request is about to read.
    #[inline]
    pub(super) fn warm_up(&self) {
        prefetch::<6>(std::ptr::from_ref(self).addr() + 64);
        prefetch::<7>(allocation(&self.parts.borrow()));
        let [slot, object] = self.addresses.get();
        prefetch::<2>(slot);
        prefetch::<3>(object);
    }

    /// Starts loading what a tick will read, a few machines ahead of it.
    #[inline]
    pub(crate) fn warm_up_for_tick(&self) {
        prefetch::<3>(allocation(&self.parts.borrow()));
        let [slot, object] = self.addresses.get();
        prefetch::<1>(slot);
        prefetch::<2>(object);
        if self.polls.get() {
            self.warm_up();
        }
    }

    /// Starts loading what polled guards read.
    pub(super) fn warm_up_for_guards(&self) {
        if let Some(agent) = self.agent.borrow().as_ref() {
            prefetch::<2>(agent.obj_sys().addr());
        }
        if let Some(object) = &self.settings.borrow().blackboard {
            prefetch::<4>(object.obj_sys().addr());
        }
        self.board.borrow().as_ref().inspect(|board| prefetch::<3>(board.address()));
    }
}
