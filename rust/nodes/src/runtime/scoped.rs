//! Connections and waits that end with their state.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use smol_str::SmolStr;
use state_machine_core::{Event, Request, StateId};

use super::{Payload, Runtime};
use crate::report;

const ELAPSED: &str = "elapsed";

enum Tie {
    /// A connection that turns a signal into an event.
    Listener { signal: Signal, callable: Callable, event: SmolStr },
    /// The object whose signal a coroutine awaits. Freeing it drops the coroutine.
    Wait(Gd<Object>),
}

struct Entry {
    state: StateId,
    token: u64,
    tie: Tie,
}

#[derive(Default)]
pub(super) struct Scoped {
    entries: RefCell<Vec<Entry>>,
    last_token: Cell<u64>,
}

impl Drop for Tie {
    fn drop(&mut self) {
        match self {
            Self::Listener { signal, callable, .. } => {
                if signal.object().is_some() && signal.is_connected(callable) {
                    signal.disconnect(callable);
                }
            }
            Self::Wait(object) if object.is_instance_valid() => object.clone().free(),
            Self::Wait(_) => {}
        }
    }
}

impl Scoped {
    fn next_token(&self) -> u64 {
        self.last_token.set(self.last_token.get() + 1);
        self.last_token.get()
    }

    /// Dropping a coroutine can run any code, so the entries are dropped by the caller, outside the borrow.
    fn take(&self, is_wanted: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        self.entries.borrow_mut().extract_if(.., |entry| is_wanted(entry)).collect()
    }

    #[inline]
    pub(super) fn end(&self, state: StateId) {
        if !self.entries.borrow().is_empty() {
            self.take(|entry| entry.state == state);
        }
    }

    pub(super) fn end_all(&self) {
        self.entries.take();
    }

    pub(super) fn renumber(&self, states: impl Fn(StateId) -> Option<StateId>) {
        self.entries.borrow_mut().iter_mut().for_each(|entry| entry.state = states(entry.state).unwrap_or_default());
        self.end(StateId::ROOT);
    }

    pub(super) fn wake(&self, token: u64) {
        for mut entry in self.take(|entry| entry.token == token) {
            if let Tie::Wait(object) = &mut entry.tie
                && object.is_instance_valid()
            {
                object.emit_signal(ELAPSED, &[]);
            }
        }
    }
}

impl Runtime {
    pub(crate) fn end_scoped(&self) {
        self.scoped.end_all();
    }

    /// Turns a signal into an event until the state exits. Does nothing for a state that is not active.
    pub(crate) fn listen(&self, state: StateId, signal: Signal, event: SmolStr) {
        let name = signal.name();
        if !signal.object().is_some_and(|object| object.has_signal(&name)) {
            return report::error(
                self.id,
                format!(
                    "listen_in_state() was given the signal \"{name}\", which no live object has. Pass one that exists."
                ),
            );
        }
        let is_same = |entry: &Entry| {
            entry.state == state
                && matches!(&entry.tie, Tie::Listener { signal: known, event: sent, .. } if *known == signal && *sent == event)
        };
        if !self.is_active(state) || self.scoped.entries.borrow().iter().any(is_same) {
            return;
        }
        let (id, token) = (self.id, self.scoped.next_token());
        let callable = Callable::from_sync_fn("listen_in_state", move |arguments: &[&Variant]| {
            Self::of(id).inspect(|runtime| runtime.hear(token, arguments));
        });
        signal.connect(&callable);
        self.scoped.entries.borrow_mut().push(Entry { state, token, tie: Tie::Listener { signal, callable, event } });
    }

    fn hear(self: &Rc<Self>, token: u64, arguments: &[&Variant]) {
        let heard = self.scoped.entries.borrow().iter().find_map(|entry| match &entry.tie {
            Tie::Listener { event, .. } if entry.token == token => Some((entry.state, event.clone())),
            _ => None,
        });
        let Some((state, name)) = heard else { return };
        let data = match *arguments {
            [] => Variant::nil(),
            [only] => only.clone(),
            _ => arguments.iter().copied().cloned().collect::<VarArray>().to_variant(),
        };
        self.submit(state, Request::Send(Event { name, data: Payload::of(data) }));
    }
}

/// A signal that is emitted after `seconds` on the machine's clock, and never if the state exits first or is not active.
pub(crate) fn wait(state: Option<(Rc<Runtime>, StateId)>, seconds: f64) -> Signal {
    let mut object = Object::new_alloc();
    object.add_user_signal(ELAPSED);
    let signal = Signal::from_object_signal(&object, ELAPSED);
    let armed = state.filter(|(runtime, state)| runtime.is_active(*state)).and_then(|(runtime, state)| {
        let token = runtime.scoped.next_token();
        let is_set = runtime.parts().core.wake_after(state, runtime.span("wait_in_state", seconds)?, token);
        if is_set {
            runtime.scoped.entries.borrow_mut().push(Entry { state, token, tie: Tie::Wait(object.clone()) });
            // Running anything now could end the wait before `await` has connected to it.
            runtime.plan();
        } else {
            runtime.settle();
        }
        is_set.then_some(())
    });
    if armed.is_none() {
        // It has to outlive this call, for `await` to connect to it.
        object.call_deferred("free", &[]);
    }
    signal
}
