//! A Rust state's `#[tune]` fields, as properties of its `State` node.

use std::sync::{PoisonError, RwLock};

use godot::classes::ClassDb;
use godot::global::{type_string, var_to_str};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::behavior::registry::{self, StateType};
use crate::behavior::tuning::{self, Tunables};
use crate::board::plain::shown;
use crate::editor;
use crate::engine::call::identity;
use crate::engine::properties::DynamicProperties;
use crate::engine::tree::NodeId;
use crate::engine::{State, is_editor, main_thread, report};
use crate::machine::{self, rust_types_of};

/// Every field's name by its identity, in order. The engine asks about each property of each State, and most are none.
static NAMES: RwLock<Vec<(usize, &str)>> = RwLock::new(Vec::new());

/// Keeps those identities true.
pub(super) struct FieldNames {
    _names: Vec<StringName>,
}

impl FieldNames {
    /// Leaves out a field that would hide one of the class's own properties.
    pub(super) fn register() -> Self {
        let own = ClassDb::singleton().class_get_property_list(&State::class_id().to_string_name());
        let own: Vec<_> = own.iter_shared().map(|property| property.get_or_nil("name").to_string()).collect();
        let (mut names, mut known) = (Vec::new(), Vec::new());
        for (kind, tunables) in tunable(registry::all()) {
            for name in tunables.fields.iter().map(|field| field.name) {
                if name == "script" || own.iter().any(|own| own == name) {
                    let cause = format!("The field `{name}` of the Rust state {} can't be tuned", kind.rust.path());
                    godot_error!("{cause}: every {} has a property of that name. Rename the field.", State::class_id());
                } else {
                    names.push(StringName::from(name));
                    known.push((identity(&names[names.len() - 1]), name));
                }
            }
        }
        known.sort_unstable();
        *NAMES.write().unwrap_or_else(PoisonError::into_inner) = known;
        Self { _names: names }
    }
}

impl Drop for FieldNames {
    fn drop(&mut self) {
        NAMES.write().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

#[inline]
fn field_name(name: &StringName) -> Option<&'static str> {
    let names = NAMES.read().ok()?;
    names.binary_search_by_key(&identity(name), |&(identity, _)| identity).ok().map(|index| names[index].1)
}

fn tunable(types: Vec<&'static StateType>) -> impl Iterator<Item = (&'static StateType, Tunables)> {
    types.into_iter().filter_map(|kind| Some((kind, (kind.tunables)()?)))
}

/// Whether the library has any such fields.
pub(super) fn any() -> bool {
    tunable(registry::all()).next().is_some()
}

/// The field of this name in each type that the node's `rust_type` may mean, with its index there.
fn fields_of(node: InstanceId, name: &str) -> Vec<(Tunables, usize)> {
    let find = |(_, it): (_, Tunables)| Some((it, it.fields.iter().position(|field| field.name == name)?));
    tunable(rust_types_of(node)).filter_map(find).collect()
}

/// Changes a node's `rust_type`, and has the inspector show the new type's fields.
pub(super) fn watching(node: InstanceId, change: impl FnOnce()) {
    let has_fields = || is_editor() && tunable(rust_types_of(node)).next().is_some();
    let had_fields = has_fields();
    change();
    if let Some(mut node) = (had_fields || has_fields()).then(|| NodeId::find(node)?.get()).flatten() {
        node.notify_property_list_changed();
    }
}

impl DynamicProperties for State {
    fn list(this: InstanceId) -> Vec<PropertyInfo> {
        let mut list = Vec::<PropertyInfo>::new();
        for (kind, tunables) in tunable(rust_types_of(this)) {
            let heading = PropertyInfo::new_group(&editor::fields_heading(kind), "");
            list.push(PropertyInfo { usage: PropertyUsageFlags::CATEGORY, ..heading });
            for (index, field) in tunables.fields.iter().enumerate() {
                let Some(mut property) = tunables.property(index) else { continue };
                // The scene would otherwise store the default, and no longer follow it when the code changes.
                if tuning::stored(this, field.name).is_none() {
                    property.usage =
                        PropertyUsageFlags::from_ord(property.usage.ord() & !PropertyUsageFlags::STORAGE.ord());
                }
                let name = &property.property_name;
                if field_name(name).is_some() && list.iter().all(|listed| listed.property_name != *name) {
                    list.push(property);
                }
            }
        }
        list
    }

    #[inline]
    fn get(this: InstanceId, name: &StringName) -> Option<Variant> {
        let name = field_name(name)?;
        let (fields, stored) = (fields_of(this, name), tuning::stored(this, name));
        let set = stored.and_then(|value| fields.iter().find_map(|&(it, index)| it.fitted(index, &value)));
        set.or_else(|| fields.first().map(|&(it, index)| it.default(index)))
    }

    #[inline]
    fn set(this: InstanceId, name: &StringName, value: &Variant) -> bool {
        field_name(name).is_some_and(|name| set(this, name, value))
    }

    fn default(this: InstanceId, name: &StringName) -> Option<Variant> {
        fields_of(this, field_name(name)?).first().map(|&(tunables, index)| tunables.default(index))
    }
}

fn set(node: InstanceId, name: &'static str, value: &Variant) -> bool {
    let fields = fields_of(node, name);
    let Some(&(first, index)) = fields.first() else { return false };
    let is_in_tree = || NodeId::find(node).and_then(NodeId::get).is_some_and(|node| node.is_inside_tree());
    match fields.iter().find_map(|&(it, index)| it.fitted(index, value)) {
        _ if !main_thread::is_current() && is_in_tree() => main_thread::refuse(node),
        None => {
            let (given, wanted) = (var_to_str(&shown(value)), type_name(first, index));
            report::error(node, format!("{name} can't be {given}. Give it a {wanted} that its Rust field can hold."));
        }
        // Once it has had another value, the default is stored too: a scene that this one inherits may have that other.
        Some(fitted) if fields.len() == 1 && fitted == first.default(index) && tuning::stored(node, name).is_none() => {
        }
        Some(fitted) => {
            tuning::store(node, name, if fields.len() == 1 { fitted } else { value.clone() });
            machine::retune(node, name);
        }
    }
    true
}

fn type_name(tunables: Tunables, index: usize) -> String {
    let named = |it: PropertyInfo| match it.variant_type {
        VariantType::OBJECT => it.class_name.to_string(),
        VariantType::NIL => "Variant".into(),
        other => type_string(other.ord().into()).to_string(),
    };
    tunables.property(index).map(named).unwrap_or_default()
}
