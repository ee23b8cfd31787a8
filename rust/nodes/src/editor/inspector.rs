//! Fitting the inspector to a node: only the properties that apply, and drop-downs of what fits.

use std::sync::Mutex;

use godot::classes::EditorInterface;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};

use super::memo::Memo;
use super::survey::Survey;
use super::{is_editing, machine_of};
use crate::animation;
use crate::behavior::registry;
use crate::engine::{State, StateMachine, StateTransition};
use crate::machine::{agent_of, settings_of};

static EVENTS: Memo<String> = Memo::new();
/// What was hidden when the inspector last listed its node's properties.
static SHOWN_WITHOUT: Mutex<Vec<&str>> = Mutex::new(Vec::new());

/// Fits a property to a node. It is also called in games, and changes nothing that is stored.
pub(crate) fn shape_property(node: &Gd<Node>, property: &mut PropertyInfo) {
    const SHAPED: [&str; 9] = [
        "state_animation",
        "finish_with_animation",
        "state_animator",
        "state_kind",
        "initial_state",
        "deferred_events",
        "rust_type",
        "reenter",
        "event",
    ];
    if !is_editing() || !node.is_inside_tree() {
        return;
    }
    let Some(name) = SHAPED.into_iter().find(|&name| property.property_name == name) else { return };
    let hidden = hidden_properties(node);
    if hidden.contains(&name) {
        property.usage = PropertyUsageFlags::STORAGE;
    }
    if inspected().as_ref() == Some(node) {
        SHOWN_WITHOUT.lock().into_iter().for_each(|mut shown| shown.clone_from(&hidden));
    }
    let (hint, prefix) = match name {
        "event" => (PropertyHint::ENUM_SUGGESTION, String::new()),
        "deferred_events" => (
            PropertyHint::TYPE_STRING,
            format!("{}/{}:", VariantType::STRING.ord(), PropertyHint::ENUM_SUGGESTION.ord()),
        ),
        "state_animation" | "rust_type" => {
            let names = if name == "rust_type" { known_rust_types(node) } else { known_animations(node) };
            let hint_string = GString::from(&hint_list(names));
            return property.hint_info = PropertyHintInfo { hint: PropertyHint::ENUM_SUGGESTION, hint_string };
        }
        _ => return,
    };
    if let Some(machine) = machine_of(node) {
        let events = EVENTS.get(&machine, || known_events(&machine));
        property.hint_info = PropertyHintInfo { hint, hint_string: GString::from(&format!("{prefix}{events}")) };
    }
}

/// Has the inspector list its node's properties again, but only if they differ: that would interrupt typing.
pub(super) fn refresh() {
    let Some(mut node) = inspected().filter(super::is_part) else { return };
    let hidden = hidden_properties(&node);
    if SHOWN_WITHOUT.lock().is_ok_and(|shown| *shown != hidden) {
        node.notify_property_list_changed();
    }
}

fn inspected() -> Option<Gd<Node>> {
    EditorInterface::singleton().get_inspector()?.get_edited_object()?.try_cast().ok()
}

fn known_events(machine: &Gd<Node>) -> String {
    let mut events = Survey::of(machine).events();
    events.extend(["done".into(), "failed".into()]);
    hint_list(events)
}

/// The nearest `state_animator`, from a state up.
fn nearest_animator(state: &Gd<Node>) -> Option<Gd<Node>> {
    let holders = std::iter::successors(Some(state.clone()), |node| node.get_parent()).take_while(super::is_part);
    holders.filter_map(|holder| holder.get("state_animator").try_to().ok()).next()
}

fn known_animations(state: &Gd<Node>) -> Vec<String> {
    nearest_animator(state).and_then(animation::animator).map(|animator| animator.names()).unwrap_or_default()
}

/// Those that suit the agent. A machine or a part that is saved as a scene of its own has none yet.
fn known_rust_types(state: &Gd<Node>) -> Vec<String> {
    let root = EditorInterface::singleton().get_edited_scene_root();
    let agent = machine_of(state).and_then(|machine| agent_of(machine.instance_id()));
    let agent = agent.filter(|agent| root.is_none_or(|root| !agent.is_ancestor_of(&root)));
    agent.as_ref().map_or_else(registry::names, registry::names_for)
}

fn hint_list(names: impl IntoIterator<Item = String>) -> String {
    // These would be read as the hint's own punctuation.
    names.into_iter().filter(|name| !name.contains([',', ':'])).collect::<Vec<_>>().join(",")
}

/// A property that has been set stays, so that it can be seen and cleared.
fn hidden_properties(node: &Gd<Node>) -> Vec<&'static str> {
    let has_file = machine_of(node).is_some_and(|machine| !settings_of(machine.instance_id()).chart_file.is_empty());
    let useless = if node.is_dynamic_class_of::<State>() {
        let kind = node.get("state_kind").try_to().unwrap_or(State::KIND_NORMAL);
        let is_history = kind >= State::KIND_SHALLOW_HISTORY;
        let has_states = node.get_children().iter_shared().any(|child| child.is_dynamic_class_of::<State>());
        // A part that is edited alone gets its animator from the scene that uses it.
        let can_animate = !is_history && (machine_of(node).is_none() || nearest_animator(node).is_some());
        let is_region = node.get_parent().is_some_and(|it| it.get("state_kind") == State::KIND_PARALLEL.to_variant());
        vec![
            ("state_animation", !can_animate),
            ("finish_with_animation", !node.get("state_animation").booleanize()),
            ("state_animator", !can_animate && !is_region),
            ("state_kind", has_file),
            ("initial_state", !(is_history || (kind == State::KIND_NORMAL && has_states))),
            ("deferred_events", is_history),
            ("rust_type", is_history || known_rust_types(node).is_empty()),
        ]
    } else if node.is_dynamic_class_of::<StateTransition>() {
        vec![("reenter", !node.get("target").booleanize())]
    } else {
        vec![("initial_state", has_file && node.is_dynamic_class_of::<StateMachine>())]
    };
    let hidden = useless.into_iter().filter(|&(name, is_useless)| is_useless && !node.get(name).booleanize());
    hidden.map(|(name, _)| name).collect()
}
