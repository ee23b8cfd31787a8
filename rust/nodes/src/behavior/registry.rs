//! The list of Rust states, and all that the macros expand to.

#![expect(missing_docs, reason = "these are public only for the macros")]

use std::any::Any;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU16, Ordering};

use godot::meta::ClassId;
use godot::prelude::*;
use state_machine_core::{Chart, StateId, likely_name};

pub use super::abilities::{Encoding, *};
pub use super::agent::{AGENT_TYPES, AgentType};
pub use super::data::Data;
use super::instance::{self, Instance};
use super::tuning::Tunables;
pub use super::tuning::{Setting, TunedField};
use super::{Agent, Behavior, Hook, Hooks, NodeTest, RustType, StateName};
use crate::engine::main_thread::lock;
pub use crate::engine::shard_add;
use crate::engine::{cast, shard_registry};

/// Makes types states of an agent.
///
/// Each can then be chosen in a State node's `rust_type`, and used in [`States`](crate::States) and
/// [`Next::to`](crate::Next::to). Whether it also has [`Gate`](crate::Gate), [`HandlesInput`](crate::HandlesInput),
/// [`Tunable`](trait@crate::Tunable) or serde's traits is found out here.
///
/// After `=>`, a state may declare where its hooks lead: types, or names in quotes. The editor's graph draws those
/// arrows, and a debug build reports a change or a push to anywhere else.
///
/// ```
/// # use godot::prelude::*;
/// # use godot_state_machine::prelude::*;
/// # macro_rules! states { ($($name:ident)*) => { $(#[derive(Default)] struct $name; impl Behavior<Node2D> for $name {})* } }
/// # states!(Idle Run Jump);
/// register_states!(Node2D: Idle => [Run, Jump], Run => [Idle, "Slide"], Jump);
/// ```
///
/// A Rust class whose states are all scripts is listed alone, as `register_states!(Player)`. Its machines can then tell
/// when it is borrowed.
#[macro_export]
macro_rules! register_states {
    (@leads $agent:ty; [$($done:expr,)*]) => { [$($done),*] };
    (@leads $agent:ty; [$($done:expr,)*] $name:literal $(, $($rest:tt)*)?) => {
        $crate::register_states!(@leads $agent; [$($done,)* $crate::__registry::Lead::Name($name),] $($($rest)*)?)
    };
    (@leads $agent:ty; [$($done:expr,)*] $state:ty $(, $($rest:tt)*)?) => {
        $crate::register_states!(
            @leads $agent; [$($done,)* $crate::__registry::Lead::to::<$agent, $state>(),] $($($rest)*)?
        )
    };
    ($agent:ty: $($state:ty $(=> [$($leads:tt)*])?),+ $(,)?) => {
        $crate::register_states!($agent);
        // An item that had a name here would hide any of the game's own with that name.
        $(const _: () = {
            use $crate::__registry::{
                CopyFound as _, CopyMissing as _, GateFound as _, GateMissing as _, InputFound as _, InputMissing as _,
                NoSerde as _, OnlyDeserialize as _, OnlySerialize as _, SerdeFound as _, SerdeMissing as _,
                TuningFound as _, TuningMissing as _, Untunable as _, WholeSerde as _,
            };

            ::core::assert!(
                !(<$crate::__registry::Probe<$agent, $state>>::IS_TUNABLE
                    && ::core::matches!(<$state as $crate::Behavior<$agent>>::LIFETIME, $crate::Lifetime::Shared)),
                "a Shared state has one value for all nodes, so it can't be Tunable. Give it another lifetime",
            );

            impl $crate::Registered<$agent> for $state {
                #[inline]
                fn state_type() -> &'static $crate::__registry::StateType {
                    static __STATE_TYPE: $crate::__registry::StateType = $crate::__registry::StateType::of::<$agent, $state>()
                        $(.leading_to(&const { $crate::register_states!(@leads $agent; [] $($leads)*) }))?;
                    &__STATE_TYPE
                }

                #[inline]
                fn abilities() -> $crate::__registry::Abilities<$agent, Self> {
                    let probe = &<$crate::__registry::Probe<$agent, Self>>::NEW;
                    (&&&probe).half_of_serde();
                    $crate::__registry::Abilities {
                        serde: probe.serde(),
                        gate: probe.gate(),
                        handle_input: probe.handle_input(),
                        tuning: probe.tuning(),
                        copy: probe.copy(),
                    }
                }
            }

            $crate::__registry::shard_add!(
                $crate::__registry::STATE_TYPES; <$state as $crate::Registered<$agent>>::state_type()
            );
        };)+
    };
    ($agent:ty) => {
        $crate::__registry::shard_add!($crate::__registry::AGENT_TYPES; $crate::__registry::AgentType::of::<$agent>());
    };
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

type Decoded = Result<Option<Box<dyn Any>>, String>;

// Filled as the library loads, in the way that gdext lists its classes.
shard_registry!(pub STATE_TYPES: &'static StateType);

/// Somewhere that a state says its hooks lead.
#[derive(Clone, Copy)]
pub enum Lead {
    Type(fn() -> &'static StateType),
    Name(&'static str),
}

impl Lead {
    pub const fn to<A: Agent, S: Registered<A>>() -> Self {
        Self::Type(S::state_type)
    }

    /// The state that it means to `from`. `states_of` gives those of a type.
    pub(crate) fn find(
        self,
        chart: &Chart,
        from: StateId,
        states_of: impl FnOnce(RustType) -> Vec<StateId>,
    ) -> Result<StateId, String> {
        match self {
            Self::Type(kind) => kind().rust.state(chart, from, &states_of(kind().rust)),
            Self::Name(name) => chart.find_from(from, name).map_err(|error| error.to_string()),
        }
        .map_err(|cause| format!("register_states! declares a way out of it, but {cause}"))
    }
}

pub struct StateType {
    pub(crate) rust: RustType,
    pub(crate) agent_class: fn() -> ClassId,
    pub(crate) accepts: NodeTest,
    /// Takes the state's node, if it has one.
    pub(super) create: fn(Option<InstanceId>) -> Box<dyn Instance>,
    pub(crate) decode: fn(&Fields) -> Decoded,
    pub(crate) tunables: fn() -> Option<Tunables>,
    /// `None` if it does not say.
    pub(crate) leads: Option<&'static [Lead]>,
    declared: fn() -> Hooks,
    /// The hooks that have turned out to be the trait's defaults.
    lacking: AtomicU16,
    names: OnceLock<Vec<String>>,
}

impl StateType {
    pub const fn of<A: Agent, S: Registered<A>>() -> Self {
        Self {
            rust: RustType::of::<S>(),
            agent_class: A::class_id,
            accepts: cast::is::<A>,
            create: |node| instance::create::<A, S>(None, node),
            decode: |fields| {
                S::abilities().serde.map(|(_, decode)| Ok(Box::new(decode(fields)?) as Box<dyn Any>)).transpose()
            },
            tunables: || S::abilities().tuning.map(|tuning| tuning.tunables),
            leads: None,
            declared: || {
                let Abilities { gate, handle_input, serde, .. } = S::abilities();
                let hooks =
                    Hooks(u16::MAX).with(Hook::HandleInput, handle_input.is_some()).with(Hook::Save, serde.is_some());
                hooks.with(Hook::CanEnter, gate.is_some()).with(Hook::CanExit, gate.is_some())
            },
            lacking: AtomicU16::new(0),
            names: OnceLock::new(),
        }
    }

    pub const fn leading_to(mut self, leads: &'static [Lead]) -> Self {
        self.leads = Some(leads);
        self
    }

    /// The type's name, without its module or its parameters.
    pub(crate) fn name(&self) -> &'static str {
        self.rust.name()
    }

    pub(crate) fn hooks(&self) -> Hooks {
        Hooks((self.declared)().0 & !self.lacking.load(Ordering::Relaxed))
    }

    pub(super) fn forget_hook(&self, hook: Hook) {
        self.lacking.fetch_or(Hooks::default().with(hook, true).0, Ordering::Relaxed);
    }

    /// False if it declares where it leads, and this is not among those.
    pub(super) fn may_lead_to(&self, name: StateName) -> bool {
        let is_it = |lead: &Lead| match (*lead, name) {
            (Lead::Type(declared), StateName::Type(kind)) => declared().rust.id == kind.rust.id,
            (Lead::Type(declared), _) => declared().name() == name.text(),
            (Lead::Name(declared), _) => declared == name.text(),
        };
        self.leads.is_none_or(|leads| leads.iter().any(is_it))
    }
}

/// Every registered state.
pub(crate) fn all() -> Vec<&'static StateType> {
    lock(&STATE_TYPES).clone()
}

/// The names that `rust_type` accepts.
pub(crate) fn names() -> Vec<String> {
    let all = all();
    let name = |kind: &&StateType| {
        let rivals = all.iter().filter(|other| (other.agent_class)() == (kind.agent_class)());
        kind.rust.name_among(rivals.map(|other| other.rust))
    };
    sorted(all.iter().map(name).collect())
}

/// The names of the types that suit an agent, each long enough to mean only one of them.
pub(crate) fn names_for(agent: &Gd<Node>) -> Vec<String> {
    let types: Vec<_> = all().into_iter().filter(|kind| (kind.accepts)(agent)).map(|kind| kind.rust).collect();
    sorted(types.iter().map(|rust| rust.name_among(types.iter().copied())).collect())
}

fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort_unstable();
    names.dedup();
    names
}

/// The types that a `rust_type` may mean. It is for the agent to decide between them.
pub(crate) fn matching(name: &str) -> Vec<&'static StateType> {
    let (name, mut types) = (RustType::normalised(name), all());
    types.retain(|kind| kind.names.get_or_init(|| kind.rust.names()).contains(&name));
    types.sort_by_key(|kind| kind.rust.path());
    types
}

/// As [`matching`], with an error for none.
pub(crate) fn named(name: &str) -> Result<Vec<&'static StateType>, String> {
    Some(matching(name)).filter(|types| !types.is_empty()).ok_or_else(|| {
        let advice = likely_name(name, names().iter().map(String::as_str))
            .map_or("List it in register_states!.".into(), |likely| format!("Did you mean \"{likely}\"?"));
        format!("its rust_type \"{name}\" is no registered Rust state. {advice}")
    })
}
