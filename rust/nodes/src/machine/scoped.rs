//! Connections and waits that end with their state.

use std::cell::{Cell, RefCell};

use godot::prelude::*;
use smol_str::SmolStr;
use state_machine_core::{Event, Request, StateId};

use super::{MachineHost, Runtime};
use crate::behavior::Payload;
use crate::engine::report;

const ELAPSED: &str = "elapsed";

enum Subscription {
    /// A connection that turns a signal into an event.
    Listener { signal: Signal, callable: Callable, event: SmolStr },
    /// The object whose signal a coroutine awaits. Freeing it drops the coroutine.
    Wait(Gd<Object>),
}

struct Entry {
    state: StateId,
    token: u64,
    subscription: Subscription,
}

#[derive(Default)]
pub(super) struct Scoped {
    entries: RefCell<Vec<Entry>>,
    last_token: Cell<u64>,
}

impl Drop for Subscription {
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
        self.take(|entry| states(entry.state).is_none());
        for entry in self.entries.borrow_mut().iter_mut() {
            entry.state = states(entry.state).unwrap_or(entry.state);
        }
    }

    pub(super) fn wake(&self, token: u64) {
        for mut entry in self.take(|entry| entry.token == token) {
            if let Subscription::Wait(object) = &mut entry.subscription
                && object.is_instance_valid()
            {
                object.emit_signal(ELAPSED, &[]);
            }
        }
    }
}

impl MachineHost<'_> {
    /// Turns a signal into an event until the state exits. Does nothing for a state that is not active.
    pub(crate) fn listen_in_state(&self, state: StateId, signal: Signal, event: SmolStr) {
        let (name, scoped) = (signal.name(), &self.runtime.scoped);
        if !signal.object().is_some_and(|object| object.has_signal(&name)) {
            return report::error(
                self.runtime.id(),
                format!(
                    "listen_in_state() was given the signal \"{name}\", which no live object has. Pass one that exists."
                ),
            );
        }
        let is_same = |entry: &Entry| {
            entry.state == state
                && matches!(&entry.subscription, Subscription::Listener { signal: known, event: sent, .. } if *known == signal && *sent == event)
        };
        if !self.core().is_active(state) || scoped.entries.borrow().iter().any(is_same) {
            return;
        }
        let (id, token) = (self.runtime.id(), scoped.next_token());
        let callable = Callable::from_sync_fn("listen_in_state", move |arguments: &[&Variant]| {
            super::enter(id, |host| host.hear(token, arguments));
        });
        signal.connect(&callable);
        scoped.entries.borrow_mut().push(Entry {
            state,
            token,
            subscription: Subscription::Listener { signal, callable, event },
        });
    }

    fn hear(&mut self, token: u64, arguments: &[&Variant]) {
        let heard = self.runtime.scoped.entries.borrow().iter().find_map(|entry| match &entry.subscription {
            Subscription::Listener { event, .. } if entry.token == token => Some((entry.state, event.clone())),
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
pub(crate) fn wait_in_state(node: InstanceId, seconds: f64) -> Signal {
    let mut object = Object::new_alloc();
    object.add_user_signal(ELAPSED);
    let signal = Signal::from_object_signal(&object, ELAPSED);
    // Running anything now could end the wait before `await` has connected to it.
    let is_set = Runtime::of_state(node).is_some_and(|(runtime, state)| {
        runtime.defer(|host| {
            let token = runtime.scoped.next_token();
            let delay = host.core().is_active(state).then(|| runtime.span("wait_in_state", seconds)).flatten();
            let is_set = delay.is_some_and(|delay| host.core().wake_after(state, delay, token));
            let entry = || Entry { state, token, subscription: Subscription::Wait(object.clone()) };
            runtime.scoped.entries.borrow_mut().extend(is_set.then(entry));
            is_set
        })
    });
    if !is_set {
        // It has to outlive this call, for `await` to connect to it.
        object.call_deferred("free", &[]);
    }
    signal
}
