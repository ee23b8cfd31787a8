//! Calls from one machine into another: at once while the stack is shallow, and from a queue once it is not.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use crate::runtime::Runtime;

/// Each level is a hook's frames in GDScript, the engine and the interpreter.
const DEEPEST: u32 = 16;

/// A point in the work that one outermost call sets off.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moment {
    call: u64,
    /// How many times the chain of causes has been through the queue.
    leg: u32,
}

/// How many steps of one machine had each caused the next, when the chain last went through the queue.
#[derive(Clone, Copy, Default)]
pub(crate) struct Chain {
    at: Moment,
    length: u32,
}

#[derive(Default)]
pub(crate) struct Relay {
    depth: Cell<u32>,
    now: Cell<Moment>,
    /// The machines that are running, outermost first.
    callers: RefCell<Vec<Rc<Runtime>>>,
    queue: RefCell<VecDeque<(Rc<Runtime>, u32)>>,
}

/// Restores the depth when dropped. The outermost one then runs the queue.
pub(crate) struct Level<'a> {
    relay: &'a Relay,
    depth: u32,
    callers: usize,
}

impl Relay {
    #[inline]
    pub(crate) fn is_too_deep(&self) -> bool {
        self.depth.get() >= DEEPEST
    }

    #[inline]
    pub(crate) fn enter(&self, runtime: &Rc<Runtime>) -> Level<'_> {
        let level = self.descend(1);
        self.callers.borrow_mut().push(Rc::clone(runtime));
        level
    }

    /// Queues every call into a machine for as long as the result lives.
    pub(crate) fn hold(&self) -> Level<'_> {
        self.descend(DEEPEST)
    }

    #[inline]
    fn descend(&self, levels: u32) -> Level<'_> {
        Level {
            relay: self,
            depth: self.depth.replace(self.depth.get() + levels),
            callers: self.callers.borrow().len(),
        }
    }

    /// The length of the chain that a step of this machine continues, if an earlier one of its own led to it.
    #[inline]
    pub(crate) fn inherited(&self, chain: Chain) -> Option<u32> {
        let now = self.now.get();
        (chain.at.leg < now.leg && chain.at.call == now.call).then_some(chain.length)
    }

    /// Has a machine settle before the outermost call returns.
    #[cold]
    pub(crate) fn postpone(&self, runtime: &Rc<Runtime>) {
        let at = self.now.get();
        for caller in self.callers.borrow().iter() {
            caller.chain.set(Chain { at, length: caller.parts().core.chain_length() });
        }
        if !runtime.is_relayed.replace(true) {
            self.queue.borrow_mut().push_back((Rc::clone(runtime), at.leg + 1));
        }
    }

    #[cold]
    fn run_queue(&self) {
        let call = self.now.get().call;
        self.depth.set(1);
        loop {
            let Some((runtime, leg)) = self.queue.borrow_mut().pop_front() else { break };
            self.now.set(Moment { call, leg });
            runtime.is_relayed.set(false);
            runtime.prepare();
            runtime.settle();
        }
        self.depth.set(0);
        self.now.set(Moment { call: call + 1, leg: 0 });
    }
}

impl Drop for Level<'_> {
    #[inline]
    fn drop(&mut self) {
        let relay = self.relay;
        // The caller has its own reference, so this frees no machine under the borrow.
        relay.callers.borrow_mut().truncate(self.callers);
        relay.depth.set(self.depth);
        if self.depth == 0 && !relay.queue.borrow().is_empty() && !std::thread::panicking() {
            relay.run_queue();
        }
    }
}
