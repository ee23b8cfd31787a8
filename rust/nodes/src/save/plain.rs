//! Telling plain data from what can't be saved, and copying it.

use godot::prelude::*;

/// Deeper than this, a value is taken to contain itself. The engine's own copying gives up at 100.
const DEEPEST: usize = 64;

/// Whether the value is shared by reference, and can change without being set again.
#[inline]
pub(crate) fn is_collection(value: &Variant) -> bool {
    value.get_type().ord() >= VariantType::DICTIONARY.ord()
}

/// A copy that no change to `value` reaches. Objects are not copied.
#[inline]
pub(crate) fn copy(value: &Variant) -> Variant {
    match value.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY => value.call("duplicate", vslice![true]),
        _ if is_collection(value) => value.call("duplicate", &[]),
        _ => value.clone(),
    }
}

/// What keeps a value from being plain data, if anything does.
pub(crate) fn obstacle(value: &Variant) -> Option<String> {
    find_obstacle(value, 0)
}

fn find_obstacle(value: &Variant, depth: usize) -> Option<String> {
    let inner = |value: Variant| find_obstacle(&value, depth + 1);
    match value.get_type() {
        _ if depth > DEEPEST => Some(format!("itself, or more than {DEEPEST} levels")),
        VariantType::OBJECT if value.booleanize() => Some(format!("the object {value}")),
        VariantType::OBJECT => Some("a freed object".into()),
        VariantType::CALLABLE => Some("a Callable".into()),
        VariantType::SIGNAL => Some("a Signal".into()),
        VariantType::RID => Some("an RID".into()),
        VariantType::ARRAY => value.try_to::<AnyArray>().ok()?.iter_shared().find_map(inner),
        VariantType::DICTIONARY => {
            value.try_to::<AnyDictionary>().ok()?.iter_shared().flat_map(<[_; 2]>::from).find_map(inner)
        }
        _ => None,
    }
}

/// A value that is safe to print in full: anything but plain data becomes its short text.
pub(crate) fn shown(value: &Variant) -> Variant {
    obstacle(value).map_or_else(|| value.clone(), |_| value.stringify().to_variant())
}

/// A dictionary's entries, with each key as a name.
pub(crate) fn pairs(dictionary: &AnyDictionary) -> Vec<(StringName, Variant)> {
    dictionary.iter_shared().map(|(key, value)| (StringName::from(&key.stringify()), value)).collect()
}
