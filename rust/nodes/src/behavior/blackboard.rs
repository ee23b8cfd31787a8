//! A blackboard as Rust sees it, and its typed keys.

use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

use godot::prelude::*;

use super::Data;
use super::test_host::TestBoard;
use crate::board::{Handle, StateBlackboard};
use crate::engine::name::EventNames;

/// A blackboard value's name and its type, declared once, so that neither can be got wrong where it is used.
///
/// ```
/// # use godot_state_machine::prelude::*;
/// const HEALTH: BlackboardKey<i32> = BlackboardKey::new("health");
///
/// fn hurt(board: &Blackboard) {
///     board.write(HEALTH, board.read(HEALTH).unwrap_or(3) - 1);
/// }
/// ```
pub struct BlackboardKey<T> {
    name: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> BlackboardKey<T> {
    /// The key that guards and scripts know by this name.
    pub const fn new(name: &'static str) -> Self {
        Self { name, value: PhantomData }
    }

    /// Its name, for [`Blackboard::has`] and [`Blackboard::erase`].
    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl<T> Clone for BlackboardKey<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for BlackboardKey<T> {}

impl<T> fmt::Debug for BlackboardKey<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("BlackboardKey").field(&self.name).finish()
    }
}

/// A blackboard, with typed values. The [`StateBlackboard`] behind it is what scripts see and what machines share.
///
/// A value is read as a type if it converts with nothing lost: 2.0 is an `i32`, and 2.9 is not.
#[derive(Clone)]
pub struct Blackboard(Store);

#[derive(Clone)]
enum Store {
    /// Its machine has been freed, or is out of this thread's reach.
    None,
    Engine(Gd<StateBlackboard>, Handle),
    Test(Rc<TestBoard>),
}

impl From<Gd<StateBlackboard>> for Blackboard {
    fn from(object: Gd<StateBlackboard>) -> Self {
        let handle = Handle::of(object.instance_id());
        Self(Store::Engine(object, handle))
    }
}

fn key(text: &str) -> StringName {
    EventNames::current().map_or_else(|| text.into(), |names| names.name(text))
}

impl Blackboard {
    #[inline]
    pub(crate) fn new(board: Option<(Gd<StateBlackboard>, Handle)>) -> Self {
        Self(board.map_or(Store::None, |(object, handle)| Store::Engine(object, handle)))
    }

    pub(super) fn for_test(board: Rc<TestBoard>) -> Self {
        Self(Store::Test(board))
    }

    /// The value of a typed key, here or in a parent, if there is one and it is a `T`.
    pub fn read<T: FromGodot + Clone + 'static>(&self, key: BlackboardKey<T>) -> Option<T> {
        Data::read_typed(self.find(key.name)?.as_ref())
    }

    /// Sets the value of a typed key.
    pub fn write<T: ToGodot + 'static>(&self, key: BlackboardKey<T>, value: T) {
        self.write_for(key, value, 0.0);
    }

    /// Gives a typed key a value that expires after `seconds`.
    pub fn write_for<T: ToGodot + 'static>(&self, key: BlackboardKey<T>, value: T, seconds: f64) {
        self.store(key.name, Data::typed(value), seconds);
    }

    /// The value of this name, here or in a parent, if there is one and it is a `T`.
    pub fn get<T: FromGodot>(&self, name: &str) -> Option<T> {
        Data::read(self.find(name)?.as_ref())
    }

    /// Sets a value by name.
    pub fn set(&self, name: &str, value: impl ToGodot) {
        self.set_for(name, value, 0.0);
    }

    /// Sets a value that expires after `seconds`.
    pub fn set_for(&self, name: &str, value: impl ToGodot, seconds: f64) {
        self.store(name, Data::of(&value), seconds);
    }

    /// Whether there is a value, here or in a parent.
    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// Erases this board's own value. False if it had none.
    pub fn erase(&self, name: &str) -> bool {
        match &self.0 {
            Store::None => false,
            Store::Engine(_, board) => board.erase(&key(name)),
            Store::Test(board) => board.erase(name),
        }
    }

    /// The object, to assign to other machines or to connect to.
    pub fn object(&self) -> Option<Gd<StateBlackboard>> {
        if let Store::Engine(object, _) = &self.0 { Some(object.clone()) } else { None }
    }

    /// `Some(None)` is a key whose value is null.
    fn find(&self, name: &str) -> Option<Option<Data>> {
        match &self.0 {
            Store::None => None,
            Store::Engine(_, board) => board.get(&key(name)).map(Data::of_variant),
            Store::Test(board) => board.get(name),
        }
    }

    fn store(&self, name: &str, value: Option<Data>, seconds: f64) {
        match &self.0 {
            Store::None => {}
            Store::Engine(_, board) => {
                board.set(&key(name), &value.map(Data::into_variant).unwrap_or_default(), seconds)
            }
            Store::Test(board) => board.set(name, value, seconds),
        }
    }
}
