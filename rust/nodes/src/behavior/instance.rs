//! A Rust state's value, behind one interface for every type.

use std::any::Any;
use std::cell::{RefCell, RefMut};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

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
    /// An error while one of its hooks is running.
    fn value(&self) -> Result<RefMut<'_, dyn Any>, String>;
    /// Takes its node's setting for one field. False while one of its hooks is running.
    fn retune(&self, node: InstanceId, field: &str) -> bool;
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

/// What makes a state's value in place of `Default`.
type Make<S> = Arc<dyn Fn() -> S + Send + Sync>;
type Create = dyn Fn(Option<InstanceId>) -> Box<dyn Instance> + Send + Sync;

/// The same, for code that does not know the type.
#[derive(Clone)]
pub(crate) struct Constructor(Arc<Create>);

impl Constructor {
    pub(super) fn new<A: Agent, S: Registered<A>>(make: Make<S>) -> Self {
        Self(Arc::new(move |node| create::<A, S>(Some(&make), node)))
    }

    pub(super) fn create(&self, node: Option<InstanceId>) -> Box<dyn Instance> {
        (self.0)(node)
    }
}

impl PartialEq for Constructor {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[inline]
fn tune<A: Agent, S: Registered<A>>(value: &mut S, node: impl FnOnce() -> Option<InstanceId>) {
    if let Some(tuning) = S::abilities().tuning
        && let Some(node) = node()
    {
        tuning.apply(value, node, None);
    }
}

#[inline]
pub(super) fn create<A: Agent, S: Registered<A>>(
    make: Option<&Make<S>>,
    node: Option<InstanceId>,
) -> Box<dyn Instance> {
    let first = || {
        let mut value = make.map_or_else(S::default, |make| make());
        tune::<A, S>(&mut value, || node);
        RefCell::new(value)
    };
    if const { matches!(S::LIFETIME, Lifetime::PerEntry) } {
        return Value::<A, S, _>::boxed(PerEntry {
            value: first(),
            make: make.cloned(),
            after_setup: RefCell::new(None),
        });
    }
    let Some(shared) = (S::LIFETIME == Lifetime::Shared).then(SharedStates::current).flatten() else {
        return Value::<A, S, _>::boxed(first());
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

    /// Only for a value that is made anew on each entry.
    fn per_entry(&self) -> Option<&PerEntry<S>> {
        None
    }
}

struct PerEntry<S> {
    value: RefCell<S>,
    make: Option<Make<S>>,
    /// What `setup` left, of which each entry gets a copy.
    after_setup: RefCell<Option<Box<S>>>,
}

impl<S: Default + 'static> Storage<S> for PerEntry<S> {
    fn cell(&self) -> &RefCell<S> {
        &self.value
    }

    fn hand_over(&self) -> Self {
        Self { value: self.value.hand_over(), make: self.make.clone(), after_setup: self.after_setup.hand_over() }
    }

    fn per_entry(&self) -> Option<&Self> {
        Some(self)
    }
}

impl<S: Default> PerEntry<S> {
    /// Keeps what a `setup` has done to the value, or says why that can't be.
    fn keep<A: Agent>(&self, port: &dyn Port, value: &S)
    where
        S: Registered<A>,
    {
        if size_of::<S>() == 0 || !S::state_type().hooks().has(Hook::Setup) {
            return;
        }
        match S::abilities().copy {
            Some(copy) => *self.after_setup.borrow_mut() = Some(Box::new(copy(value))),
            None => port.report_type_once(format!(
                "the Rust state {} is made anew on each entry, which undoes what its setup does to its fields. \
                 Derive Clone, so that each entry starts from a copy of what setup left.",
                S::state_type().rust.short_name()
            )),
        }
    }

    #[inline]
    fn fresh(&self, copy: Option<fn(&S) -> S>) -> S {
        let copied = copy.and_then(|copy| self.after_setup.borrow().as_deref().map(copy));
        copied.unwrap_or_else(|| self.make.as_ref().map_or_else(S::default, |make| make()))
    }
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

    fn value(&self) -> Result<RefMut<'_, dyn Any>, String> {
        let value = self.storage.cell().try_borrow_mut().map(|value| RefMut::map(value, |it| it as &mut dyn Any));
        value.map_err(|_| {
            let name = S::state_type().rust.short_name();
            format!("with_state() was called while the value of {name} is in use. In its own hooks, use `self`.")
        })
    }

    fn retune(&self, node: InstanceId, field: &str) -> bool {
        let apply = |mut value: RefMut<S>| S::abilities().tuning.map(|it| it.apply(&mut value, node, Some(field)));
        self.storage.cell().try_borrow_mut().map(apply).is_ok()
    }

    fn notify(&self, port: &dyn Port, state: StateId, hook: Hook) {
        self.call(port, state, |value, cx| match hook {
            Hook::Setup => {
                value.setup(cx);
                self.storage.per_entry().inspect(|storage| storage.keep(port, value));
            }
            Hook::Enter => {
                if let Some(storage) = self.storage.per_entry() {
                    *value = storage.fresh(S::abilities().copy);
                    tune::<A, S>(value, || port.node_of(state));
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
        if let (Ok(mut saved), Ok(mut value)) = (saved.downcast::<S>(), self.storage.cell().try_borrow_mut()) {
            // Tuned fields belong to the scene, which may have changed since the save.
            S::abilities().tuning.inspect(|tuning| tuning.copy(&mut value, &mut saved));
            value.restore(*saved);
        }
    }
}
