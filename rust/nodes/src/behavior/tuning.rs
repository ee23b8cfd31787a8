//! The fields of a Rust state that its node shows in the inspector, and the values that nodes have for them.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};
use godot::register::property::Export;

use super::data::convert;
use crate::engine::node_table::{NodeField, NodeTable};

/// A state with fields that a designer sets in the inspector of its State node. Derive it.
///
/// Each field that is marked `#[tune]` becomes a property of the node, with its doc comment below it, and is
/// stored in the scene once it is changed. It may have any type that gdext can `#[export]`.
///
/// | Option | Meaning |
/// |---|---|
/// | `default = 1.0` | Its value until it is tuned. If any field has one, the derive writes `Default` too |
/// | `range = 0.0..=2.0` | The ends of its slider, with `step = 0.1` and `or_greater` if wanted |
/// | `suffix = "s"` | Its unit |
///
/// ```
/// # use godot::prelude::*;
/// # use godot_state_machine::prelude::*;
/// /// A quick move that can't be steered.
/// #[derive(Tunable)]
/// struct Dash {
///     /// How long it lasts.
///     #[tune(default = 0.2, range = 0.0..=1.0, suffix = "s")]
///     duration: f64,
///     distance_so_far: f32,
/// }
///
/// assert_eq!(Dash::default().duration, 0.2);
/// ```
pub trait Tunable: Default + 'static {
    #[doc(hidden)]
    const DOC: &'static str;

    #[doc(hidden)]
    const FIELDS: &'static [TunedField];

    /// The field at this index of `FIELDS`.
    #[doc(hidden)]
    fn setting(&mut self, index: usize) -> &mut dyn Setting;
}

/// What `#[tune]` says of a field.
#[doc(hidden)]
pub struct TunedField {
    pub name: &'static str,
    pub doc: &'static str,
    /// The least, the most and perhaps the step, or nothing.
    pub range: &'static [f64],
    pub or_greater: bool,
    pub suffix: &'static str,
}

/// A field, whatever its type.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "the inspector can't show a `{Self}`, so it can't be tuned",
    note = "use a type that gdext can `#[export]`, such as `f64`, `GString` or `Option<Gd<T>>`"
)]
pub trait Setting {
    fn get(&self) -> Variant;
    /// False, with nothing changed, for a value that does not fit.
    fn set(&mut self, value: &Variant) -> bool;
    fn property(&self, name: &str) -> PropertyInfo;
}

#[diagnostic::do_not_recommend]
impl<T: Export + ToGodot + FromGodot> Setting for T {
    fn get(&self) -> Variant {
        self.to_variant()
    }

    fn set(&mut self, value: &Variant) -> bool {
        convert(value).map(|value| *self = value).is_some()
    }

    fn property(&self, name: &str) -> PropertyInfo {
        PropertyInfo::new_export::<T>(name)
    }
}

type Look<'a> = &'a mut dyn FnMut(&mut dyn Setting);

/// A [`Tunable`] type's fields, for code that does not know the type.
#[derive(Clone, Copy)]
pub(crate) struct Tunables {
    pub(crate) doc: &'static str,
    pub(crate) fields: &'static [TunedField],
    /// Shows `look` one field of a default value.
    inspect: fn(usize, Look),
}

impl Tunables {
    fn with_default<R>(self, index: usize, mut look: impl FnMut(&mut dyn Setting) -> Option<R>) -> Option<R> {
        let mut result = None;
        (self.inspect)(index, &mut |setting| result = look(setting));
        result
    }

    pub(crate) fn default(self, index: usize) -> Variant {
        self.with_default(index, |setting| Some(setting.get())).unwrap_or_default()
    }

    /// The value as the field would hold it, if it fits.
    pub(crate) fn fitted(self, index: usize, value: &Variant) -> Option<Variant> {
        self.with_default(index, |setting| setting.set(value).then(|| setting.get()))
    }

    pub(crate) fn property(self, index: usize) -> Option<PropertyInfo> {
        let field = &self.fields[index];
        let property = self.with_default(index, |setting| Some(setting.property(field.name)))?;
        let mut parts: Vec<_> = field.range.iter().map(f64::to_string).collect();
        parts.extend(field.or_greater.then(|| "or_greater".into()));
        parts.extend((!field.suffix.is_empty()).then(|| format!("suffix:{}", field.suffix.replace(',', " "))));
        let hint = if field.range.is_empty() { PropertyHint::NONE } else { PropertyHint::RANGE };
        let hint = PropertyHintInfo { hint, hint_string: GString::from(&parts.join(",")) };
        Some(if parts.is_empty() { property } else { property.with_hint_info(hint) })
    }
}

/// The same, for code that does.
#[doc(hidden)]
pub struct Tuning<S> {
    pub(super) tunables: Tunables,
    setting: fn(&mut S, usize) -> &mut dyn Setting,
}

impl<S: Tunable> Tuning<S> {
    pub(super) const NEW: Self = Self {
        tunables: Tunables { doc: S::DOC, fields: S::FIELDS, inspect: |index, look| look(S::default().setting(index)) },
        setting: S::setting,
    };
}

impl<S> Tuning<S> {
    /// Gives a value its node's settings: all that it has, or the one for this field.
    pub(super) fn apply(&self, value: &mut S, node: InstanceId, only: Option<&str>) {
        let fields = self.tunables.fields.iter().enumerate();
        for (index, field) in fields.filter(|(_, field)| only.is_none_or(|only| only == field.name)) {
            stored(node, field.name).inspect(|stored| _ = (self.setting)(value, index).set(stored));
        }
    }

    pub(super) fn copy(&self, from: &mut S, to: &mut S) {
        for index in 0..self.tunables.fields.len() {
            (self.setting)(to, index).set(&(self.setting)(from, index).get());
        }
    }
}

/// The values that have been set, by their fields' names. They outlast a change of `rust_type`, which may be undone.
static STORED: NodeTable<Vec<(&'static str, NodeField<Variant>)>> = NodeTable::new();

pub(crate) fn stored(node: InstanceId, field: &str) -> Option<Variant> {
    STORED.lock().get(&node)?.iter().find(|(name, _)| *name == field).map(|(_, value)| value.0.clone())
}

pub(crate) fn store(node: InstanceId, field: &'static str, value: Variant) {
    let mut table = STORED.lock();
    let values = table.entry(node).or_default();
    let replaced = values.iter().position(|(name, _)| *name == field).map(|index| values.swap_remove(index));
    values.push((field, NodeField(value)));
    drop(table);
    drop(replaced);
}

pub(crate) fn forget(node: InstanceId) {
    STORED.remove(node);
}
