//! Telling plain data from what can't be saved, and copying it.

use std::fmt;

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::{report, variant};

/// Deeper than this, a value is taken to contain itself. The engine's own copying gives up at 100.
const DEEPEST: usize = 64;
/// A copy repeats a shared collection wherever it appears, and collections that share each other multiply.
const MOST_REPEATS: usize = 1_000_000;

/// What keeps a value from being plain data.
pub(crate) enum Obstacle {
    /// A value that means nothing outside the running game.
    Reference(String),
    TooDeep,
    TooLarge,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reference(what) => f.write_str(what),
            Self::TooDeep => write!(f, "itself, or more than {DEEPEST} levels"),
            Self::TooLarge => {
                write!(f, "shared Arrays or Dictionaries whose copies are past the size limit of {MOST_REPEATS} values")
            }
        }
    }
}

/// Whether the value is shared by reference, and can change without being set again.
#[inline]
pub(crate) fn is_collection(value: &Variant) -> bool {
    value.get_type().ord() >= VariantType::DICTIONARY.ord()
}

/// A copy that no change to `value` reaches, of a value that is known not to be too large. Objects are not copied.
#[inline]
pub(crate) fn copy(value: &Variant) -> Variant {
    match value.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY => value.call("duplicate", vslice![true]),
        _ if is_collection(value) => value.call("duplicate", &[]),
        _ => value.clone(),
    }
}

/// As [`copy`], for any value. One that can't be copied is shared, with a warning about `subject`.
#[inline]
pub(crate) fn checked_copy(subject: InstanceId, value: &Variant) -> Variant {
    if !is_collection(value) {
        return value.clone();
    }
    match (Walk { allows_references: true, ..Walk::default() }).size(value, 0) {
        Ok(_) => copy(value),
        Err(obstacle) => {
            report::warning(subject, format!("a value was not copied: it holds {obstacle}. Link its parts by ids."));
            value.clone()
        }
    }
}

/// What keeps a value from being saved, if anything does.
pub(crate) fn obstacle(value: &Variant) -> Option<Obstacle> {
    Walk::default().size(value, 0).err()
}

/// Looks inside each collection once, however often it appears.
#[derive(Default)]
struct Walk {
    allows_references: bool,
    /// By identity, the size of each collection that has been seen, and the deepest level that it was seen at.
    seen: FxHashMap<usize, (usize, usize)>,
    repeats: usize,
}

impl Walk {
    /// How many values a copy would have.
    fn size(&mut self, value: &Variant, depth: usize) -> Result<usize, Obstacle> {
        let reference = match value.get_type() {
            _ if depth > DEEPEST => return Err(Obstacle::TooDeep),
            VariantType::ARRAY => {
                let array = value.to::<AnyArray>();
                return self.collection(variant::array_identity(&array), array.iter_shared(), depth);
            }
            VariantType::DICTIONARY => {
                let pairs = value.to::<AnyDictionary>();
                let items = pairs.iter_shared().flat_map(<[_; 2]>::from);
                return self.collection(variant::dictionary_identity(&pairs), items, depth);
            }
            _ if self.allows_references => return Ok(1),
            VariantType::OBJECT if value.booleanize() => format!("the object {value}"),
            VariantType::OBJECT => "a freed object".into(),
            VariantType::CALLABLE => "a Callable".into(),
            VariantType::SIGNAL => "a Signal".into(),
            VariantType::RID => "an RID".into(),
            _ => return Ok(1),
        };
        Err(Obstacle::Reference(reference))
    }

    fn collection(
        &mut self,
        identity: usize,
        mut items: impl Iterator<Item = Variant>,
        depth: usize,
    ) -> Result<usize, Obstacle> {
        match self.seen.get(&identity) {
            Some(&(size, deepest)) if depth <= deepest => {
                self.repeats += size;
                if self.repeats > MOST_REPEATS { Err(Obstacle::TooLarge) } else { Ok(size) }
            }
            _ => {
                let size = items.try_fold(1, |size, item| Ok(size + self.size(&item, depth + 1)?))?;
                // The outermost one can't come again but inside itself.
                self.seen.extend((depth > 0).then_some((identity, (size, depth))));
                Ok(size)
            }
        }
    }
}

/// A value that is safe to print in full: anything but plain data becomes a short text.
pub(crate) fn shown(value: &Variant) -> Variant {
    match obstacle(value) {
        None => value.clone(),
        Some(Obstacle::TooLarge) => "(too large to show)".to_variant(),
        Some(_) => value.stringify().to_variant(),
    }
}

/// A dictionary's entries, with each key as a name.
pub(crate) fn pairs(dictionary: &AnyDictionary) -> Vec<(StringName, Variant)> {
    dictionary.iter_shared().map(|(key, value)| (StringName::from(&key.stringify()), value)).collect()
}
