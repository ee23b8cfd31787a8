//! The `StateBlackboard` class.

use std::rc::Rc;

use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::members::variable;
use crate::board::Board;
use crate::save::{board_from_dictionary, board_to_dictionary};
use crate::{report, world};

/// Values that states and guards share. From Rust, use it through [`Blackboard`](crate::Blackboard).
#[derive(GodotClass)]
#[cfg_attr(not(feature = "prefixed"), class(tool, base = RefCounted))]
#[cfg_attr(feature = "prefixed", class(tool, base = RefCounted, rename = GsmStateBlackboard))]
pub struct StateBlackboard {
    base: Base<RefCounted>,
    /// What other threads have put on it, until the main thread takes it over.
    pub(crate) board: Option<Rc<Board>>,
    pub(crate) taken_over: Option<InstanceId>,
}

impl Drop for StateBlackboard {
    fn drop(&mut self) {
        self.taken_over.into_iter().for_each(world::forget);
    }
}

#[godot_api]
impl StateBlackboard {
    /// One of this board's own values has changed. One that was erased or has expired is null.
    #[signal]
    pub fn value_changed(key: StringName, value: Variant);
}

#[godot_api]
impl IRefCounted for StateBlackboard {
    fn init(base: Base<RefCounted>) -> Self {
        Self { base, board: None, taken_over: None }
    }
}

pub(super) fn register() {
    methods! { StateBlackboard:
        fn get_value(this, key: StringName, default: Variant = ()) -> Variant {
            Board::of(this).and_then(|board| board.get(&key)).unwrap_or(default)
        }
        fn set_value(this, key: StringName, value: Variant, lifetime: f64 = 0.0) {
            Board::of(this).inspect(|board| board.set(&key, &value, lifetime));
        }
        fn has_value(this, key: StringName) -> bool {
            Board::of(this).is_some_and(|board| board.has(&key))
        }
        fn erase_value(this, key: StringName) -> bool {
            Board::of(this).is_some_and(|board| board.erase(&key))
        }
        fn keys(this) -> Array<StringName> {
            Board::of(this).into_iter().flat_map(|board| board.keys()).collect()
        }
        fn get_parent(this) -> Option<Gd<StateBlackboard>> {
            Board::of(this)?.parent()
        }
        fn set_parent(this, parent: Option<Gd<StateBlackboard>>) {
            Board::of(this).inspect(|board| board.set_parent(parent));
        }
        fn save_values(this) -> VarDictionary {
            Board::of(this).map(|board| board_to_dictionary(this, &board.contents())).unwrap_or_default()
        }
        fn load_values(this, saved: AnyDictionary) -> Error {
            match Board::of(this).map(|board| board_from_dictionary(&saved).map(|contents| board.load(&contents))) {
                Some(Ok(())) => Error::OK,
                Some(Err(cause)) => {
                    report::error(this, format!("nothing was loaded: {cause}"));
                    Error::ERR_INVALID_DATA
                }
                None => Error::ERR_UNAVAILABLE,
            }
        }
    }
    variable::<StateBlackboard, Option<Gd<StateBlackboard>>>("parent", PropertyUsageFlags::NONE);
}
