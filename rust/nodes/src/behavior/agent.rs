//! One way to reach an agent, whether it is an engine class or a Rust class.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::ops::DerefMut;

use godot::obj::Bounds;
use godot::obj::bounds::{DeclEngine, DeclUser};
use godot::prelude::*;

use crate::engine::main_thread::{Table, lock};
use crate::engine::name::NameMap;
use crate::engine::{call, cast, shard_registry};

pub(crate) type NodeTest = fn(&Gd<Node>) -> bool;

/// What a state can control: any node class, the engine's or yours. It is implemented for you.
///
/// Name it to write a state that suits any agent:
///
/// ```
/// # use godot::prelude::*;
/// # use godot_state_machine::prelude::*;
/// #[derive(Default)]
/// struct Pause;
///
/// impl<A: Agent> Behavior<A> for Pause {
///     fn physics_update(&mut self, cx: &mut Context<A>, _delta: f64) -> Next<A> {
///         if cx.time_in_state() < 1.0 { Next::Stay } else { Next::Done }
///     }
/// }
///
/// register_states!(Node2D: Pause);
/// register_states!(Node3D: Pause);
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is no node class, so it can't be an agent")]
pub trait Agent: GodotClass + Inherits<Node> {
    /// What [`Context::agent`](crate::Context::agent) gives, which is as good as `&mut Self`.
    type Guard<'a>: DerefMut<Target = Self>;

    #[doc(hidden)]
    const IS_BOUND: Option<fn(&Gd<Node>) -> bool>;

    #[doc(hidden)]
    fn guard(agent: &mut Gd<Self>) -> Self::Guard<'_>;

    /// Borrows the agent of a [`TestMachine`](crate::TestMachine), which is in a `RefCell`.
    #[doc(hidden)]
    fn test_guard(_agent: &dyn Any) -> Option<Self::Guard<'_>> {
        None
    }
}

impl<T: GodotClass + Inherits<Node>> Agent for T
where
    T::Declarer: Access<T>,
{
    type Guard<'a> = <T::Declarer as Access<T>>::Guard<'a>;

    const IS_BOUND: Option<NodeTest> = <T::Declarer as Access<T>>::IS_BOUND;

    fn guard(agent: &mut Gd<Self>) -> Self::Guard<'_> {
        <T::Declarer as Access<T>>::guard(agent)
    }

    fn test_guard(agent: &dyn Any) -> Option<Self::Guard<'_>> {
        <T::Declarer as Access<T>>::test_guard(agent.downcast_ref()?)
    }
}

/// The part of [`Agent`] that depends on who declared the class.
pub trait Access<T: GodotClass> {
    type Guard<'a>: DerefMut<Target = T>;
    const IS_BOUND: Option<fn(&Gd<Node>) -> bool>;

    fn guard(agent: &mut Gd<T>) -> Self::Guard<'_>;

    fn test_guard(_agent: &RefCell<T>) -> Option<Self::Guard<'_>> {
        None
    }
}

impl<T: GodotClass + Bounds<Declarer = DeclEngine>> Access<T> for DeclEngine {
    type Guard<'a> = &'a mut T;
    const IS_BOUND: Option<NodeTest> = None;

    fn guard(agent: &mut Gd<T>) -> &mut T {
        agent
    }
}

impl<T: GodotClass + Inherits<Node> + Bounds<Declarer = DeclUser>> Access<T> for DeclUser {
    // Games may have named `GdMut`, and only the engine can make one, so a build without the feature keeps it.
    #[cfg(not(feature = "test-agents"))]
    type Guard<'a> = godot::obj::GdMut<'a, T>;
    #[cfg(feature = "test-agents")]
    type Guard<'a> = EitherGuard<'a, T>;

    const IS_BOUND: Option<NodeTest> =
        Some(|agent| cast::node::<T>(agent.instance_id_unchecked()).is_some_and(|agent| call::is_bound(&agent)));

    fn guard(agent: &mut Gd<T>) -> Self::Guard<'_> {
        let guard = agent.bind_mut();
        #[cfg(feature = "test-agents")]
        let guard = EitherGuard(Box::new(guard));
        guard
    }

    #[cfg(feature = "test-agents")]
    fn test_guard(agent: &RefCell<T>) -> Option<Self::Guard<'_>> {
        let agent = agent.try_borrow_mut().expect("the test still holds its `agent()`; let that go first");
        Some(EitherGuard(Box::new(agent)))
    }
}

/// The borrow of a node, or of a test's agent.
#[cfg(feature = "test-agents")]
pub struct EitherGuard<'a, T>(Box<dyn DerefMut<Target = T> + 'a>);

#[cfg(feature = "test-agents")]
impl<T> std::ops::Deref for EitherGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[cfg(feature = "test-agents")]
impl<T> DerefMut for EitherGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// A class that is known to be an agent. gdext can say whether an object is borrowed only to code that knows its type.
#[derive(Clone, Copy)]
pub struct AgentType {
    id: TypeId,
    accepts: NodeTest,
    is_bound: Option<NodeTest>,
}

shard_registry!(pub AGENT_TYPES: AgentType);

impl AgentType {
    /// The entry for `A`.
    pub fn of<A: Agent>() -> Self {
        Self { id: TypeId::of::<A>(), accepts: cast::is::<A>, is_bound: A::IS_BOUND }
    }

    pub(super) fn register(self) {
        let mut known = lock(&AGENT_TYPES);
        if known.iter().all(|known| known.id != self.id) {
            known.push(self);
        }
    }
}

/// The answers of [`bind_test_for`] by class, and how many types were known when they were given.
#[derive(Default)]
struct BindTests(RefCell<NameMap<Option<NodeTest>>>, Cell<usize>);

impl Table for BindTests {}
main_thread_table!(BindTests);

/// What says whether this agent is borrowed, if it is of a Rust class that is known.
pub(crate) fn bind_test_for(agent: &Gd<Node>) -> Option<NodeTest> {
    let (tests, class) = (BindTests::current()?, cast::class_of(agent.instance_id_unchecked())?);
    let (types, mut by_class) = (lock(&AGENT_TYPES), tests.0.borrow_mut());
    if tests.1.replace(types.len()) != types.len() {
        *by_class = NameMap::default();
    }
    by_class.get(&class).copied().unwrap_or_else(|| {
        let test = types.iter().find_map(|known| known.is_bound.filter(|_| (known.accepts)(agent)));
        by_class.insert(&class, test);
        test
    })
}
