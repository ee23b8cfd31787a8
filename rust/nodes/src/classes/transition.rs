//! The `StateTransition` node.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};

use crate::chart::{PartSettings, Reference, TransitionSettings};
use crate::editor;
use crate::engine::members::{exported, hint, variable};
use crate::engine::node::NodeClass;
use crate::engine::node_table::NodeField;
use crate::engine::tree::NodeId;
use crate::engine::{State, StateTransition, report};
use crate::machine::{self, Effect};

fn edit<R>(transition: InstanceId, change: impl FnOnce(&mut TransitionSettings) -> R) {
    super::edit_part(transition, Effect::Chart, change);
}

impl NodeClass for StateTransition {
    fn notified(this: NodeId, what: NodeNotification) {
        super::notify(this, what, machine::transition_notified);
    }

    fn shape_property(this: &Gd<Node>, property: &mut PropertyInfo) {
        editor::shape_property(this, property);
    }

    fn warnings(this: &Gd<Node>) -> PackedStringArray {
        editor::warnings(this)
    }

    fn freed(this: InstanceId) {
        TransitionSettings::table().remove(this);
    }
}

pub(super) fn register() {
    methods! { StateTransition:
        fn get_target(this) -> Option<Gd<State>> {
            TransitionSettings::of(this).target.get()
        }
        fn set_target(this, target: Option<Gd<State>>) {
            let target = Reference::new(this, target);
            edit(this, |settings| settings.target = target);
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
            TransitionSettings::of(this).guard_callable.map_or_else(Callable::invalid, |guard| guard.0)
        }
        fn set_guard_callable(this, guard: Callable) {
            edit(this, |settings| std::mem::replace(&mut settings.guard_callable, Some(NodeField(guard)).filter(|guard| !guard.is_null())));
        }
        fn get_guard_callable_expected(this) -> bool {
            TransitionSettings::of(this).guard_callable.is_some()
        }
        fn set_guard_callable_expected(this, expected: bool) {
            edit(this, |settings| {
                let guard = settings.guard_callable.take().filter(|guard| !guard.is_null());
                settings.guard_callable = guard.or_else(|| expected.then(|| NodeField(Callable::invalid())));
            });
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
    variable::<StateTransition, bool>("guard_callable_expected", PropertyUsageFlags::STORAGE);
    variable::<StateTransition, StringName>("source_name", PropertyUsageFlags::STORAGE);
    variable::<StateTransition, StringName>("target_name", PropertyUsageFlags::STORAGE);
}
