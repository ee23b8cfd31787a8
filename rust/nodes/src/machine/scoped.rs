//! Connections and waits that end with their state.

use std::cell::{Cell, RefCell};

use godot::prelude::*;
use smol_str::SmolStr;
use state_machine_core::{Event, Request, StateId};

use super::{MachineHost, Runtime};
use crate::animation;
use crate::behavior::Payload;
use crate::engine::tree::NodeId;
use crate::engine::{coroutine, report};

const ELAPSED: &str = "elapsed";

/// What a signal does to the state that listens for it.
#[derive(Clone, PartialEq)]
pub(crate) enum Reaction {
    Send(SmolStr),
    Finish,
    /// It finishes the state if it is the end of this animator's animation of this name.
    FinishWith(NodeId, StringName),
    /// It ends the wait with this token.
    Wake(u64),
}

enum Subscription {
    Listener {
        signal: Signal,
        callable: Callable,
        reaction: Reaction,
    },
    /// The object whose signal a function awaits.
    Wait(Gd<Object>),
    /// A function that has resumed from a wait, and that another still awaits.
    Awaited(InstanceId),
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

/// Discarding a function can run any code, so this is for entries that have been taken out of their list.
fn close(entries: Vec<Entry>) {
    let awaited =
        |entry: &Entry| if let Subscription::Awaited(function) = entry.subscription { Some(function) } else { None };
    let awaited: Vec<_> = entries.iter().filter_map(awaited).collect();
    for entry in entries {
        match entry.subscription {
            Subscription::Listener { signal, callable, .. }
                if signal.object().is_some() && signal.is_connected(&callable) =>
            {
                signal.disconnect(&callable);
            }
            Subscription::Wait(object) if object.is_instance_valid() => coroutine::abandon(object, ELAPSED, &awaited),
            _ => {}
        }
    }
}

impl Scoped {
    fn next_token(&self) -> u64 {
        self.last_token.set(self.last_token.get() + 1);
        self.last_token.get()
    }

    fn take(&self, is_wanted: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        self.entries.borrow_mut().extract_if(.., |entry| is_wanted(entry)).collect()
    }

    #[inline]
    pub(super) fn end(&self, state: StateId) {
        if !self.entries.borrow().is_empty() {
            close(self.take(|entry| entry.state == state));
        }
    }

    pub(super) fn end_all(&self) {
        close(self.entries.take());
    }

    pub(super) fn renumber(&self, states: impl Fn(StateId) -> Option<StateId>) {
        let gone = self.take(|entry| states(entry.state).is_none());
        for entry in self.entries.borrow_mut().iter_mut() {
            entry.state = states(entry.state).unwrap_or(entry.state);
        }
        close(gone);
    }

    /// Resumes the functions that are in a wait, with these as the result of their `await`.
    pub(super) fn wake(&self, token: u64, arguments: &[Variant]) {
        let is_over = |entry: &Entry| matches!(entry.subscription, Subscription::Awaited(it) if !it.lookup_validity());
        self.take(is_over);
        for Entry { state, subscription, .. } in self.take(|entry| entry.token == token) {
            if let Subscription::Wait(mut object) = subscription
                && object.is_instance_valid()
            {
                for function in coroutine::awaited_functions(&object, ELAPSED) {
                    let is_known =
                        |entry: &Entry| matches!(entry.subscription, Subscription::Awaited(it) if it == function);
                    self.take(is_known);
                    self.entries.borrow_mut().push(Entry {
                        state,
                        token: 0,
                        subscription: Subscription::Awaited(function),
                    });
                }
                object.emit_signal(ELAPSED, arguments);
                if object.is_instance_valid() {
                    object.free();
                }
            }
        }
    }
}

impl MachineHost<'_> {
    /// As [`subscribe`](Self::subscribe), for a signal that `method` was given.
    pub(crate) fn listen(&self, method: &str, state: StateId, signal: Signal, reaction: Reaction) -> bool {
        let name = signal.name();
        if signal.object().is_some_and(|object| object.has_signal(&name)) {
            return self.subscribe(state, signal, reaction);
        }
        let cause = format!("{method}() was given the signal \"{name}\", which no live object has");
        report::error(self.runtime.id(), format!("{cause}. Pass one that exists."));
        false
    }

    /// Reacts to a signal until the state exits. False for a state that is not active.
    pub(super) fn subscribe(&self, state: StateId, signal: Signal, reaction: Reaction) -> bool {
        let scoped = &self.runtime.scoped;
        let is_same = |entry: &Entry| {
            matches!(&entry.subscription, Subscription::Listener { signal: known, reaction: its, .. }
                if entry.state == state && *known == signal && *its == reaction)
        };
        if self.core().is_active(state) && !scoped.entries.borrow().iter().any(is_same) {
            let (id, token) = (self.runtime.id(), scoped.next_token());
            let hear = move |arguments: &[&Variant]| super::enter(id, |host| host.hear(token, arguments));
            #[cfg(feature = "threads")]
            let callable = Callable::from_sync_fn("listen_in_state", hear);
            #[cfg(not(feature = "threads"))]
            let callable = Callable::from_fn("listen_in_state", hear);
            signal.connect(&callable);
            let subscription = Subscription::Listener { signal, callable, reaction };
            scoped.entries.borrow_mut().push(Entry { state, token, subscription });
        }
        self.core().is_active(state)
    }

    fn hear(&mut self, token: u64, arguments: &[&Variant]) {
        let scoped = &self.runtime.scoped;
        let heard = scoped.entries.borrow().iter().find_map(|entry| match &entry.subscription {
            Subscription::Listener { reaction, .. } if entry.token == token => Some((entry.state, reaction.clone())),
            _ => None,
        });
        let Some((state, reaction)) = heard else { return };
        let values = || arguments.iter().copied().cloned();
        let stop_listening = || close(scoped.take(|entry| entry.token == token));
        let has_finished = |node: NodeId, name| {
            node.get().and_then(animation::animator).is_some_and(|it| it.has_finished(name, arguments))
        };
        match &reaction {
            Reaction::Send(name) => {
                let data = if arguments.len() > 1 {
                    Some(values().collect::<VarArray>().to_variant())
                } else {
                    values().next()
                };
                self.submit(state, Request::Send(Event { name: name.clone(), data: data.and_then(Payload::of) }));
            }
            Reaction::FinishWith(node, name) if !has_finished(*node, name) => {}
            Reaction::Finish | Reaction::FinishWith(..) => {
                stop_listening();
                self.submit(state, Request::Finish(true));
            }
            Reaction::Wake(wait) => {
                stop_listening();
                scoped.wake(*wait, &values().collect::<Vec<_>>());
            }
        }
    }

    /// Has the wait with this token woken after some seconds, or by a signal. False if it never will be.
    fn wake_on(&self, state: StateId, until: &Variant, token: u64) -> bool {
        if let Ok(signal) = until.try_to::<Signal>() {
            return self.listen("wait_in_state", state, signal, Reaction::Wake(token));
        }
        let Ok(seconds) = until.try_to_relaxed::<f64>() else {
            report::error(self.runtime.id(), format!("wait_in_state() was given {until}. Pass seconds or a signal."));
            return false;
        };
        self.runtime.span("wait_in_state", seconds).is_some_and(|delay| self.core().wake_after(state, delay, token))
    }
}

/// A signal that is emitted after some seconds on the machine's clock, or after another signal, and never if the state
/// exits first or is not active.
pub(crate) fn wait_in_state(node: InstanceId, until: &Variant) -> Signal {
    let mut object = Object::new_alloc();
    object.add_user_signal(ELAPSED);
    let signal = Signal::from_object_signal(&object, ELAPSED);
    // Running anything now could end the wait before `await` has connected to it.
    let is_set = Runtime::of_state(node).is_some_and(|(runtime, state)| {
        runtime.defer(|host| {
            let token = runtime.scoped.next_token();
            let is_set = host.core().is_active(state) && host.wake_on(state, until, token);
            let entry = || Entry { state, token, subscription: Subscription::Wait(object.clone()) };
            runtime.scoped.entries.borrow_mut().extend(is_set.then(entry));
            is_set
        })
    });
    if !is_set {
        // It has to outlive this call, for `await` to connect to it.
        let id = object.instance_id();
        let abandon = move |_: &[&Variant]| {
            Gd::try_from_instance_id(id).into_iter().for_each(|it| coroutine::abandon(it, ELAPSED, &[]))
        };
        Callable::from_fn("abandon", abandon).call_deferred(&[]);
    }
    signal
}
