//! Calls from one machine into another: at once while the stack is shallow, and from a queue once it is not.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

/// Each level is a hook's frames in GDScript, the engine and the interpreter.
const DEEPEST: u32 = 16;

/// A point in the work that one outermost call sets off.
#[derive(Clone, Copy, Default)]
struct Moment {
    call: u64,
    /// How many times the chain of causes has been through the queue.
    leg: u32,
}

/// What the queue runs: a machine.
pub(crate) trait Queued: Sized {
    fn call_record(&self) -> &CallRecord;
    /// How many of its steps in a row have each caused the next.
    fn chain_length(&self) -> u32;
    /// Does the work that was postponed.
    fn run_postponed(self: &Rc<Self>);
}

/// What the queue knows of one machine.
#[derive(Default)]
pub(crate) struct CallRecord {
    /// When its chain of steps last went through the queue.
    at: Cell<Moment>,
    chain_length: Cell<u32>,
    is_queued: Cell<bool>,
}

pub(crate) struct CallQueue<T> {
    depth: Cell<u32>,
    now: Cell<Moment>,
    /// The machines that are running, outermost first.
    callers: RefCell<Vec<Rc<T>>>,
    queue: RefCell<VecDeque<(Rc<T>, u32)>>,
}

impl<T> Default for CallQueue<T> {
    fn default() -> Self {
        Self { depth: Cell::new(0), now: Cell::default(), callers: RefCell::default(), queue: RefCell::default() }
    }
}

/// Restores the depth when dropped. The outermost one then runs the queue.
pub(crate) struct Level<'a, T: Queued> {
    calls: &'a CallQueue<T>,
    depth: u32,
    callers: usize,
}

impl<T: Queued> CallQueue<T> {
    #[inline]
    pub(crate) fn is_too_deep(&self) -> bool {
        self.depth.get() >= DEEPEST
    }

    #[inline]
    pub(crate) fn enter(&self, machine: &Rc<T>) -> Level<'_, T> {
        let level = self.descend(1);
        self.callers.borrow_mut().push(Rc::clone(machine));
        level
    }

    /// Queues every call into a machine for as long as the result lives.
    pub(crate) fn hold(&self) -> Level<'_, T> {
        self.descend(DEEPEST)
    }

    #[inline]
    fn descend(&self, levels: u32) -> Level<'_, T> {
        Level {
            calls: self,
            depth: self.depth.replace(self.depth.get() + levels),
            callers: self.callers.borrow().len(),
        }
    }

    /// The length of the chain that a step of this machine continues, if an earlier one of its own led to it.
    #[inline]
    pub(crate) fn inherited_chain(&self, machine: &T) -> Option<u32> {
        let (now, record) = (self.now.get(), machine.call_record());
        (now.leg > 0 && record.at.get().leg < now.leg && record.at.get().call == now.call)
            .then(|| record.chain_length.get())
    }

    /// Has a machine settle before the outermost call returns.
    #[cold]
    pub(crate) fn postpone(&self, machine: &Rc<T>) {
        let at = self.now.get();
        for caller in self.callers.borrow().iter() {
            caller.call_record().at.set(at);
            caller.call_record().chain_length.set(caller.chain_length());
        }
        if !machine.call_record().is_queued.replace(true) {
            self.queue.borrow_mut().push_back((Rc::clone(machine), at.leg + 1));
        }
    }

    #[cold]
    fn run_queue(&self) {
        let call = self.now.get().call;
        self.depth.set(1);
        loop {
            let Some((machine, leg)) = self.queue.borrow_mut().pop_front() else { break };
            self.now.set(Moment { call, leg });
            machine.call_record().is_queued.set(false);
            machine.run_postponed();
        }
        self.depth.set(0);
        self.now.set(Moment { call: call + 1, leg: 0 });
    }
}

impl<T: Queued> Drop for Level<'_, T> {
    #[inline]
    fn drop(&mut self) {
        let calls = self.calls;
        // The caller has its own reference, so this frees no machine under the borrow.
        calls.callers.borrow_mut().truncate(self.callers);
        calls.depth.set(self.depth);
        if self.depth == 0 && !calls.queue.borrow().is_empty() && !std::thread::panicking() {
            calls.run_queue();
        }
    }
}
