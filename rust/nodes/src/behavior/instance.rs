//! A Rust state's value, behind one interface for every type.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use godot::classes::InputEvent;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use state_machine_core::StateId;

use super::registry::{Encoding, Fields, StateType};
use super::{Agent, Context, Hook, Lifetime, Next, Port, Registered};
use crate::engine::main_thread::Table;

pub(super) trait Instance {
    /// Moves the value out, for the machine's next chart.
    fn hand_over(&self) -> Box<dyn Instance>;
    fn kind(&self) -> &'static StateType;
    /// Calls one of the hooks that take and return nothing.
    fn notify(&self, port: &dyn Port, state: StateId, hook: Hook);
    fn update(&self, port: &dyn Port, state: StateId, delta: f64);
    fn physics_update(&self, port: &dyn Port, state: StateId, delta: f64);
    fn handle_event(&self, port: &dyn Port, state: StateId, event: &str) -> bool;
    fn handle_input(&self, port: &dyn Port, state: StateId, event: &Gd<InputEvent>);
    fn consents(&self, port: &dyn Port, state: StateId, hook: Hook) -> bool;
    /// Its fields, if they belong in a save.
    fn save(&self, is_active: bool, encoding: Encoding) -> Option<Result<Fields, String>>;
    /// Takes what [`StateType::decode`] made.
    fn restore(&self, saved: Box<dyn Any>);
}

/// The one value of each type whose lifetime is [`Lifetime::Shared`].
#[derive(Default)]
struct SharedStates(RefCell<FxHashMap<*const StateType, Rc<dyn Any>>>);

impl Table for SharedStates {}
main_thread_table!(SharedStates);

pub(super) fn create<A: Agent, S: Registered<A>>() -> Box<dyn Instance> {
    let Some(shared) = (S::LIFETIME == Lifetime::Shared).then(SharedStates::current).flatten() else {
        return Value::<A, S, _>::boxed(RefCell::<S>::default());
    };
    let key = std::ptr::from_ref(S::state_type());
    let known = shared.0.borrow().get(&key).cloned().and_then(|value| value.downcast::<RefCell<S>>().ok());
    Value::<A, S, _>::boxed(known.unwrap_or_else(|| {
        let value = Rc::<RefCell<S>>::default();
        shared.0.borrow_mut().insert(key, value.clone());
        value
    }))
}

/// Where a state's value lives: in place, or behind a pointer that machines share.
trait Storage<S>: 'static {
    fn cell(&self) -> &RefCell<S>;
    fn hand_over(&self) -> Self;
}

impl<S: Default + 'static> Storage<S> for RefCell<S> {
    fn cell(&self) -> &Self {
        self
    }

    fn hand_over(&self) -> Self {
        Self::new(self.take())
    }
}

impl<S: 'static> Storage<S> for Rc<RefCell<S>> {
    fn cell(&self) -> &RefCell<S> {
        self
    }

    fn hand_over(&self) -> Self {
        self.clone()
    }
}

struct Value<A, S, H> {
    storage: H,
    types: PhantomData<fn(A, S)>,
}

impl<A: Agent, S: Registered<A>, H: Storage<S>> Value<A, S, H> {
    fn boxed(storage: H) -> Box<dyn Instance> {
        Box::new(Self { storage, types: PhantomData })
    }

    #[inline]
    fn call<R>(&self, port: &dyn Port, state: StateId, hook: impl FnOnce(&mut S, &mut Context<A>) -> R) -> Option<R> {
        let call = || {
            // Only `explain_event`, from the state's own hook, finds it borrowed.
            let mut value = self.storage.cell().try_borrow_mut().ok()?;
            Some(hook(&mut value, &mut Context::new(port, state, Some(S::state_type()))))
        };
        if S::LIFETIME != Lifetime::Shared {
            return call();
        }
        // Another machine that this hook calls could be in the same shared value, so that call waits for the hook to end.
        let (mut call, mut result) = (Some(call), None);
        port.hold_other_machines(&mut || result = call.take().and_then(|call| call()));
        result
    }

    #[inline]
    fn decide(&self, port: &dyn Port, state: StateId, hook: impl FnOnce(&mut S, &mut Context<A>) -> Next<A>) {
        self.call(port, state, |value, cx| {
            let next = hook(value, cx);
            cx.request(next);
        });
    }
}

impl<A: Agent, S: Registered<A>, H: Storage<S>> Instance for Value<A, S, H> {
    fn hand_over(&self) -> Box<dyn Instance> {
        Self::boxed(self.storage.hand_over())
    }

    fn kind(&self) -> &'static StateType {
        S::state_type()
    }

    fn notify(&self, port: &dyn Port, state: StateId, hook: Hook) {
        self.call(port, state, |value, cx| match hook {
            Hook::Setup => value.setup(cx),
            Hook::Enter => {
                if S::LIFETIME == Lifetime::PerEntry {
                    *value = S::default();
                }
                value.enter(cx);
            }
            Hook::Exit => value.exit(cx),
            _ => value.resume(cx),
        });
    }

    fn update(&self, port: &dyn Port, state: StateId, delta: f64) {
        self.decide(port, state, |value, cx| value.update(cx, delta));
    }

    fn physics_update(&self, port: &dyn Port, state: StateId, delta: f64) {
        self.decide(port, state, |value, cx| value.physics_update(cx, delta));
    }

    fn handle_event(&self, port: &dyn Port, state: StateId, event: &str) -> bool {
        self.call(port, state, |value, cx| value.handle_event(cx, event).map(|next| cx.request(next)))
            .flatten()
            .is_some()
    }

    fn handle_input(&self, port: &dyn Port, state: StateId, event: &Gd<InputEvent>) {
        if let Some(handle_input) = S::abilities().handle_input {
            self.decide(port, state, |value, cx| handle_input(value, cx, event));
        }
    }

    fn consents(&self, port: &dyn Port, state: StateId, hook: Hook) -> bool {
        S::abilities().gate.is_none_or(|(can_enter, can_exit)| {
            self.call(
                port,
                state,
                |value, cx| if hook == Hook::CanEnter { can_enter(value, cx) } else { can_exit(value, cx) },
            ) != Some(false)
        })
    }

    fn save(&self, is_active: bool, encoding: Encoding) -> Option<Result<Fields, String>> {
        let is_saved = S::LIFETIME == Lifetime::PerMachine || S::LIFETIME == Lifetime::PerEntry && is_active;
        let (encode, _) = S::abilities().serde.filter(|_| is_saved)?;
        let value = self
            .storage
            .cell()
            .try_borrow()
            .map_err(|_| "the save was made from inside its own hook. Defer the save".to_owned());
        Some(value.and_then(|value| encode(&value, encoding)))
    }

    fn restore(&self, saved: Box<dyn Any>) {
        if let (Ok(saved), Ok(mut value)) = (saved.downcast(), self.storage.cell().try_borrow_mut()) {
            value.restore(*saved);
        }
    }
}
