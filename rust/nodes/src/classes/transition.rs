//! The `StateTransition` node.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use super::members::{alive, exported, hint, id_of, variable};
use super::{State, part_changed};
use crate::{editor, report};

/// A way out of its parent state, or under the machine, out of any state.
#[derive(GodotClass)]
#[cfg_attr(not(feature = "prefixed"), class(init, tool, base = Node))]
#[cfg_attr(feature = "prefixed", class(init, tool, base = Node, rename = GsmStateTransition))]
pub struct StateTransition {
    base: Base<Node>,
    pub(crate) settings: TransitionSettings,
}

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

fn settings(transition: InstanceId) -> TransitionSettings {
    alive::<StateTransition>(Some(transition))
        .map(|mut transition| transition.bind_mut().settings.clone())
        .unwrap_or_default()
}

fn edit<R>(id: InstanceId, change: impl FnOnce(&mut TransitionSettings) -> R) {
    if let Some(mut transition) =
        alive::<StateTransition>(Some(id)).filter(|transition| super::may_edit(&transition.clone().upcast()))
    {
        let _replaced = change(&mut transition.bind_mut().settings);
        part_changed(id);
    }
}

#[godot_api]
impl StateTransition {
    /// The transition is firing: its exits are over, and its entries are to come.
    #[signal]
    pub fn taken(data: Variant);
}

node_class!(StateTransition, notified: notified, shape_property: editor::shape_property);

fn notified(this: InstanceId, what: NodeNotification) {
    match what {
        NodeNotification::PARENTED | NodeNotification::UNPARENTED => part_changed(this),
        NodeNotification::READY => super::check_parent(this, "transition"),
        _ => {}
    }
}

pub(super) fn register() {
    methods! { StateTransition:
        fn get_target(this) -> Option<Gd<State>> {
            alive(settings(this).target)
        }
        fn set_target(this, target: Option<Gd<State>>) {
            edit(this, |settings| settings.target = id_of(target));
        }
        fn get_event(this) -> StringName {
            settings(this).event
        }
        fn set_event(this, event: StringName) {
            edit(this, |settings| settings.event = event);
        }
        fn get_guard(this) -> GString {
            GString::from(&settings(this).guard)
        }
        fn set_guard(this, guard: GString) {
            edit(this, |settings| settings.guard = StringName::from(&guard));
        }
        fn get_guard_callable(this) -> Callable {
            settings(this).guard_callable.unwrap_or_else(Callable::invalid)
        }
        fn set_guard_callable(this, guard: Callable) {
            edit(this, |settings| std::mem::replace(&mut settings.guard_callable, Some(guard).filter(|guard| !guard.is_null())));
        }
        fn get_delay(this) -> f64 {
            settings(this).delay
        }
        fn set_delay(this, seconds: f64) {
            if seconds >= 0.0 {
                edit(this, |settings| settings.delay = seconds);
            } else {
                report::error(this, format!("delay can't be {seconds}. Use 0 or more seconds."));
            }
        }
        fn get_reenter(this) -> bool {
            settings(this).reenter
        }
        fn set_reenter(this, enabled: bool) {
            edit(this, |settings| settings.reenter = enabled);
        }
        fn get_source_name(this) -> StringName {
            settings(this).source_name
        }
        fn set_source_name(this, path: StringName) {
            edit(this, |settings| settings.source_name = path);
        }
        fn get_target_name(this) -> StringName {
            settings(this).target_name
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
