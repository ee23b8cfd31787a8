//! What scripts can call on a `StateBlackboard`.

use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::board::{Board, Handle, StateBlackboard};
use crate::engine::members::variable;
use crate::engine::scalar::{self, Scalar};
use crate::save::{board_from_dictionary, board_to_dictionary, load_result, no_document};

#[inline]
fn get_value(this: InstanceId, arguments: &[&Variant]) -> Option<Variant> {
    let [key] = arguments else { return None };
    Board::of(this)?.get(scalar::name_in(key)?)
}

#[inline]
fn set_value(this: InstanceId, arguments: &[&Variant]) -> Option<Variant> {
    let [key, value] = arguments else { return None };
    Board::of(this)?.set(scalar::name_in(key)?, value, 0.0);
    Some(Scalar::NULL.to_variant())
}

pub(super) fn register() {
    methods! { StateBlackboard:
        #[unconverted(get_value)]
        fn get_value(this, key: StringName, default: Variant = ()) -> Variant {
            Handle::of(this).get(&key).unwrap_or(default)
        }
        #[unconverted(set_value)]
        fn set_value(this, key: StringName, value: Variant, lifetime: f64 = 0.0) {
            Handle::of(this).set(&key, &value, lifetime);
        }
        fn has_value(this, key: StringName) -> bool {
            Handle::of(this).get(&key).is_some()
        }
        fn erase_value(this, key: StringName) -> bool {
            Handle::of(this).erase(&key)
        }
        fn keys(this) -> Array<StringName> {
            Handle::of(this).keys().into_iter().collect()
        }
        fn get_parent(this) -> Option<Gd<StateBlackboard>> {
            Handle::of(this).parent()
        }
        fn set_parent(this, parent: Option<Gd<StateBlackboard>>) {
            Handle::of(this).set_parent(parent);
        }
        fn save_values(this) -> VarDictionary {
            Handle::of(this).contents().map(|contents| board_to_dictionary(this, &contents)).unwrap_or_default()
        }
        fn load_values(this, saved: AnyDictionary; else no_document) -> Error {
            match board_from_dictionary(&saved).map(|contents| Handle::of(this).load(&contents)) {
                Ok(false) => Error::ERR_UNAVAILABLE,
                result => load_result(this, result.map(drop)),
            }
        }
    }
    variable::<StateBlackboard, Option<Gd<StateBlackboard>>>("parent", PropertyUsageFlags::NONE);
}
