//! One way to reach an agent, whether it is an engine class or a Rust class.

use std::ops::DerefMut;

use godot::obj::bounds::{DeclEngine, DeclUser};
use godot::obj::{Bounds, GdMut};
use godot::prelude::*;

use crate::engine::{call, cast};

/// What a state can control: any node class, the engine's or yours. It is implemented for you.
pub trait Agent: GodotClass + Inherits<Node> {
    /// What [`Context::agent`](crate::Context::agent) gives, which is as good as `&mut Self`.
    type Guard<'a>: DerefMut<Target = Self>;

    #[doc(hidden)]
    const IS_BOUND: Option<fn(&Gd<Node>) -> bool>;

    #[doc(hidden)]
    fn guard(agent: &mut Gd<Self>) -> Self::Guard<'_>;
}

impl<T: GodotClass + Inherits<Node>> Agent for T
where
    T::Declarer: Access<T>,
{
    type Guard<'a> = <T::Declarer as Access<T>>::Guard<'a>;

    const IS_BOUND: Option<fn(&Gd<Node>) -> bool> = <T::Declarer as Access<T>>::IS_BOUND;

    fn guard(agent: &mut Gd<Self>) -> Self::Guard<'_> {
        <T::Declarer as Access<T>>::guard(agent)
    }
}

/// The part of [`Agent`] that depends on who declared the class.
pub trait Access<T: GodotClass> {
    type Guard<'a>: DerefMut<Target = T>;
    const IS_BOUND: Option<fn(&Gd<Node>) -> bool>;

    fn guard(agent: &mut Gd<T>) -> Self::Guard<'_>;
}

impl<T: GodotClass + Bounds<Declarer = DeclEngine>> Access<T> for DeclEngine {
    type Guard<'a> = &'a mut T;
    const IS_BOUND: Option<fn(&Gd<Node>) -> bool> = None;

    fn guard(agent: &mut Gd<T>) -> &mut T {
        agent
    }
}

impl<T: GodotClass + Inherits<Node> + Bounds<Declarer = DeclUser>> Access<T> for DeclUser {
    type Guard<'a> = GdMut<'a, T>;
    const IS_BOUND: Option<fn(&Gd<Node>) -> bool> =
        Some(|agent| cast::node::<T>(agent.instance_id_unchecked()).is_some_and(|agent| call::is_bound(&agent)));

    fn guard(agent: &mut Gd<T>) -> GdMut<'_, T> {
        agent.bind_mut()
    }
}
