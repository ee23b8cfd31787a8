//! The list of Rust states, and what [`register_states!`](crate::register_states) expands to.
//!
//! Only a macro sees a concrete type, and so only it can tell which optional traits the type has. Each `…Found` trait
//! below applies to `Probe` when it has one, and each `…Missing` trait to `&Probe`, which method lookup tries second.

#![expect(missing_docs, reason = "these are public only for the macro")]

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU16, Ordering};

use godot::classes::InputEvent;
use godot::meta::ClassId;
use godot::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use smallvec::SmallVec;
use state_machine_core::likely_name;

use super::instance::{self, Instance};
use super::{Agent, Behavior, Context, Gate, HandlesInput, Hook, Hooks, Next};
use crate::engine::cast;
pub use crate::engine::shard_add;
use crate::engine::shard_registry;

/// Makes types states of an agent: `register_states!(Player: Idle, Run, Jump);`.
///
/// Each then appears, under its own name, in a State node's `rust_type`, and can be used in [`States`](crate::States)
/// and [`Next::to`]. Whether it also has [`Gate`], [`HandlesInput`] or serde's traits is found out here.
#[macro_export]
macro_rules! register_states {
    ($agent:ty: $($state:ty),+ $(,)?) => {$(
        const _: () = {
            use $crate::__registry::*;

            static TYPE: StateType = StateType::of::<$agent, $state>();

            impl Registered<$agent> for $state {
                #[inline]
                fn state_type() -> &'static StateType {
                    &TYPE
                }

                #[inline]
                fn abilities() -> Abilities<$agent, Self> {
                    let probe = &Probe::<$agent, Self>::NEW;
                    Abilities { serde: probe.serde(), gate: probe.gate(), handle_input: probe.handle_input() }
                }
            }

            shard_add!(STATE_TYPES; &TYPE);
        };
    )+};
}

/// A [`Behavior`] that is listed in [`register_states!`](crate::register_states).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state of `{A}`",
    note = "implement `Behavior<{A}>` for it, and list it in `register_states!({A}: {Self})`"
)]
pub trait Registered<A: Agent>: Behavior<A> {
    #[doc(hidden)]
    fn state_type() -> &'static StateType;

    #[doc(hidden)]
    fn abilities() -> Abilities<A, Self>;
}

pub(crate) type NodeTest = fn(&Gd<Node>) -> bool;
type Decoded = Result<Option<Box<dyn Any>>, String>;

// Filled as the library loads, in the way that gdext lists its classes.
shard_registry!(pub STATE_TYPES: &'static StateType);

pub struct StateType {
    pub(crate) id: TypeId,
    path: fn() -> &'static str,
    pub(crate) agent_class: fn() -> ClassId,
    pub(crate) accepts: NodeTest,
    pub(crate) is_bound: Option<NodeTest>,
    pub(super) create: fn() -> Box<dyn Instance>,
    pub(crate) decode: fn(&Fields) -> Decoded,
    declared: fn() -> Hooks,
    /// The hooks that have turned out to be the trait's defaults.
    lacking: AtomicU16,
}

impl StateType {
    pub const fn of<A: Agent, S: Registered<A>>() -> Self {
        Self {
            id: TypeId::of::<S>(),
            path: std::any::type_name::<S>,
            agent_class: A::class_id,
            accepts: cast::is::<A>,
            is_bound: A::IS_BOUND,
            create: instance::create::<A, S>,
            decode: |fields| {
                S::abilities().serde.map(|(_, decode)| Ok(Box::new(decode(fields)?) as Box<dyn Any>)).transpose()
            },
            declared: || {
                let Abilities { gate, handle_input, serde, .. } = S::abilities();
                let hooks =
                    Hooks(u16::MAX).with(Hook::HandleInput, handle_input.is_some()).with(Hook::Save, serde.is_some());
                hooks.with(Hook::CanEnter, gate.is_some()).with(Hook::CanExit, gate.is_some())
            },
            lacking: AtomicU16::new(0),
        }
    }

    /// The type's name, without its module or its parameters.
    pub(crate) fn name(&self) -> &'static str {
        let path = (self.path)();
        let path = path.split('<').next().unwrap_or(path);
        path.rsplit("::").next().unwrap_or(path)
    }

    pub(crate) fn hooks(&self) -> Hooks {
        Hooks((self.declared)().0 & !self.lacking.load(Ordering::Relaxed))
    }

    pub(super) fn forget_hook(&self, hook: Hook) {
        self.lacking.fetch_or(Hooks::default().with(hook, true).0, Ordering::Relaxed);
    }
}

fn all() -> impl Iterator<Item = &'static StateType> {
    STATE_TYPES.lock().map(|types| types.clone()).unwrap_or_default().into_iter()
}

/// The names that `rust_type` offers.
pub(crate) fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = all().map(StateType::name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The types of this name: one for each agent that has such a state.
pub(crate) fn named(name: &str) -> Result<Vec<&'static StateType>, String> {
    let mut types: Vec<_> = all().filter(|kind| kind.name() == name).collect();
    types.sort_by_key(|kind| (kind.path)());
    if types.is_empty() {
        let advice = likely_name(name, names())
            .map_or("List it in register_states!.".into(), |likely| format!("Did you mean \"{likely}\"?"));
        return Err(format!("its rust_type \"{name}\" is no registered Rust state. {advice}"));
    }
    Ok(types)
}

/// How a state's fields are written.
#[derive(Clone, Copy)]
pub enum Encoding {
    /// Quickly, for the same build to read.
    Packed,
    /// By name, for any later one.
    Json,
}

#[derive(Clone)]
pub enum Fields {
    Packed(SmallVec<[u8; 32]>),
    Json(Box<RawValue>),
}

type Codec<S> = (fn(&S, Encoding) -> Result<Fields, String>, fn(&Fields) -> Result<S, String>);
type Consent<A, S> = fn(&S, &mut Context<A>) -> bool;
type InputHook<A, S> = fn(&mut S, &mut Context<A>, &Gd<InputEvent>) -> Next<A>;

pub struct Abilities<A: Agent, S> {
    pub serde: Option<Codec<S>>,
    pub gate: Option<(Consent<A, S>, Consent<A, S>)>,
    pub handle_input: Option<InputHook<A, S>>,
}

fn encode<S: Serialize + DeserializeOwned>(value: &S, encoding: Encoding) -> Result<Fields, String> {
    match encoding {
        Encoding::Packed => {
            postcard::to_extend(value, SmallVec::new()).map(Fields::Packed).map_err(|error| error.to_string())
        }
        Encoding::Json => {
            let fields = serde_json::value::to_raw_value(value).map(Fields::Json).map_err(|error| error.to_string())?;
            // JSON writes an infinite number as null, which would make the whole save fail to load.
            decode::<S>(&fields).map(|_| fields).map_err(|error| format!("{error}. Keep its numbers finite"))
        }
    }
}

fn decode<S: DeserializeOwned>(fields: &Fields) -> Result<S, String> {
    match fields {
        Fields::Packed(bytes) => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
        Fields::Json(text) => serde_json::from_str(text.get()).map_err(|error| error.to_string()),
    }
}

pub struct Probe<A, S>(PhantomData<fn(A, S)>);

impl<A, S> Probe<A, S> {
    pub const NEW: Self = Self(PhantomData);
}

macro_rules! optional_trait {
    ($method:ident -> $ability:ty, $found:ident if ($($bound:tt)+) $value:expr, $missing:ident) => {
        pub trait $found<A: Agent, S> {
            fn $method(&self) -> Option<$ability>;
        }

        impl<A: Agent, S: $($bound)+> $found<A, S> for Probe<A, S> {
            #[inline]
            fn $method(&self) -> Option<$ability> {
                Some($value)
            }
        }

        pub trait $missing<A: Agent, S> {
            #[inline]
            fn $method(&self) -> Option<$ability> {
                None
            }
        }

        impl<A: Agent, S> $missing<A, S> for &Probe<A, S> {}
    };
}

optional_trait!(serde -> Codec<S>, SerdeFound if (Serialize + DeserializeOwned) (encode, decode), SerdeMissing);
optional_trait!(gate -> (Consent<A, S>, Consent<A, S>), GateFound if (Gate<A>) (S::can_enter, S::can_exit), GateMissing);
optional_trait!(handle_input -> InputHook<A, S>, InputFound if (HandlesInput<A>) S::handle_input, InputMissing);
