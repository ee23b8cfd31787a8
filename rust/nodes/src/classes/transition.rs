//! The `StateTransition` node.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};

use super::members::{alive, exported, hint, id_of, variable};
use super::{State, StateTransition, part_changed};
use crate::ffi::node::{NodeClass, Shelf};
use crate::ffi::tree::NodeId;
use crate::{editor, report};

#[derive(Clone, Default)]
pub(crate) struct TransitionSettings {
    pub(crate) target: Option<InstanceId>,
    pub(crate) event: StringName,
    pub(crate) guard: StringName,
    pub(crate) guard_callable: Option<Callable>,
    pub(crate) delay: f64,
    pub(crate) reenter: bool,
    /// For ends that are states with no node.
    pub(crate) source_name: StringName,
    pub(crate) target_name: StringName,
}

static SETTINGS: Shelf<TransitionSettings> = Shelf::new();

impl TransitionSettings {
    pub(crate) fn of(transition: InstanceId) -> Self {
        SETTINGS.lock().get(&transition).cloned().unwrap_or_default()
    }

    /// A new transition with these settings.
    pub(super) fn into_node(self) -> Gd<StateTransition> {
        let transition = StateTransition::new_alloc();
        SETTINGS.lock().insert(transition.instance_id(), self);
        transition
    }
}

fn edit<R>(id: InstanceId, change: impl FnOnce(&mut TransitionSettings) -> R) {
    if let Some(transition) = super::node(id).filter(super::may_edit) {
        let _replaced = change(SETTINGS.lock().entry(id).or_default());
        part_changed(NodeId::of(&transition));
    }
}

impl NodeClass for StateTransition {
    fn notified(this: NodeId, what: NodeNotification) {
        if super::is_editor() { super::notified_in_editor(this.id(), what) } else { notified(this, what) }
    }

    fn shape_property(this: &Gd<Node>, property: &mut PropertyInfo) {
        editor::shape_property(this, property);
    }

    fn freed(this: InstanceId) {
        SETTINGS.remove(this);
    }
}

fn notified(this: NodeId, what: NodeNotification) {
    match what {
        NodeNotification::PARENTED | NodeNotification::UNPARENTED => part_changed(this),
        NodeNotification::READY => super::check_parent(this, "transition"),
        _ => {}
    }
}

pub(super) fn register() {
    methods! { StateTransition:
        fn get_target(this) -> Option<Gd<State>> {
            alive(TransitionSettings::of(this).target)
        }
        fn set_target(this, target: Option<Gd<State>>) {
            edit(this, |settings| settings.target = id_of(target));
        }
        fn get_event(this) -> StringName {
            TransitionSettings::of(this).event
        }
        fn set_event(this, event: StringName) {
            edit(this, |settings| settings.event = event);
        }
        fn get_guard(this) -> GString {
            GString::from(&TransitionSettings::of(this).guard)
        }
        fn set_guard(this, guard: GString) {
            edit(this, |settings| settings.guard = StringName::from(&guard));
        }
        fn get_guard_callable(this) -> Callable {
            TransitionSettings::of(this).guard_callable.unwrap_or_else(Callable::invalid)
        }
        fn set_guard_callable(this, guard: Callable) {
            edit(this, |settings| std::mem::replace(&mut settings.guard_callable, Some(guard).filter(|guard| !guard.is_null())));
        }
        fn get_delay(this) -> f64 {
            TransitionSettings::of(this).delay
        }
        fn set_delay(this, seconds: f64) {
            if seconds >= 0.0 {
                edit(this, |settings| settings.delay = seconds);
            } else {
                report::error(this, format!("delay can't be {seconds}. Use 0 or more seconds."));
            }
        }
        fn get_reenter(this) -> bool {
            TransitionSettings::of(this).reenter
        }
        fn set_reenter(this, enabled: bool) {
            edit(this, |settings| settings.reenter = enabled);
        }
        fn get_source_name(this) -> StringName {
            TransitionSettings::of(this).source_name
        }
        fn set_source_name(this, path: StringName) {
            edit(this, |settings| settings.source_name = path);
        }
        fn get_target_name(this) -> StringName {
            TransitionSettings::of(this).target_name
        }
        fn set_target_name(this, name: StringName) {
            edit(this, |settings| settings.target_name = name);
        }
    }
    exported::<StateTransition, Option<Gd<State>>>("target", None);
    exported::<StateTransition, StringName>("event", None);
    exported::<StateTransition, GString>("guard", hint(PropertyHint::EXPRESSION, ""));
    exported::<StateTransition, f64>("delay", hint(PropertyHint::RANGE, "0,10,0.001,or_greater,suffix:s"));
    exported::<StateTransition, bool>("reenter", None);
    variable::<StateTransition, Callable>("guard_callable", PropertyUsageFlags::NONE);
    variable::<StateTransition, StringName>("source_name", PropertyUsageFlags::STORAGE);
    variable::<StateTransition, StringName>("target_name", PropertyUsageFlags::STORAGE);
}
