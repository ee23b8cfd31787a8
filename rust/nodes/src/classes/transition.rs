//! The `StateTransition` node.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};
use state_machine_core::{Amount, Expr, TransitionExtras};

use crate::chart::{PartSettings, Reference, TransitionSettings};
use crate::editor;
use crate::engine::members::{exported, group, hint, variable};
use crate::engine::node::NodeClass;
use crate::engine::node_table::NodeField;
use crate::engine::tree::NodeId;
use crate::engine::{State, StateTransition, report};
use crate::machine::{self, AmountField, Effect};

fn edit<R>(transition: InstanceId, change: impl FnOnce(&mut TransitionSettings) -> R) {
    super::edit_part(transition, Effect::Chart, change);
}

impl NodeClass for StateTransition {
    fn notified(this: NodeId, what: NodeNotification) {
        if what == NodeNotification::PARENTED {
            machine::transition_changed();
        }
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
            machine::transition_changed();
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
                set_amount(this, Amount::Delay, seconds, |settings| &mut settings.delay);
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
    register_choice();
    variable::<StateTransition, Callable>("guard_callable", PropertyUsageFlags::NONE);
    variable::<StateTransition, bool>("guard_callable_expected", PropertyUsageFlags::STORAGE);
    variable::<StateTransition, StringName>("source_name", PropertyUsageFlags::STORAGE);
    variable::<StateTransition, StringName>("target_name", PropertyUsageFlags::STORAGE);
}

fn extras(transition: InstanceId) -> TransitionExtras {
    TransitionSettings::of(transition).extras.map(|extras| *extras).unwrap_or_default()
}

fn edit_extras(transition: InstanceId, change: impl FnOnce(&mut TransitionExtras)) {
    edit(transition, |settings| change(settings.extras.get_or_insert_default()));
}

fn set_amount(transition: InstanceId, amount: Amount, value: f64, field: AmountField) {
    machine::set_amount(transition, amount, value, field);
    editor::setting_changed(transition);
}

/// False, with an error, for a number that can't be a priority, a cooldown or a weight.
fn is_usable(transition: InstanceId, name: &str, number: f64) -> bool {
    let is_usable = number >= 0.0 && number.is_finite();
    if !is_usable {
        report::error(transition, format!("{name} can't be {number}. Use a finite number, 0 or more."));
    }
    is_usable
}

fn text(expression: Option<Expr>) -> GString {
    expression.map(|expression| GString::from(&expression.text)).unwrap_or_default()
}

fn written(text: &GString) -> Option<Expr> {
    Some(Expr { text: text.into(), line: 0 }).filter(|expression| !expression.text.trim().is_empty())
}

/// The properties that decide between transitions that could all fire.
fn register_choice() {
    methods! { StateTransition:
        fn get_enabled(this) -> bool {
            extras(this).enabled
        }
        fn set_enabled(this, enabled: bool) {
            edit_extras(this, |extras| extras.enabled = enabled);
        }
        fn get_force(this) -> bool {
            extras(this).force
        }
        fn set_force(this, enabled: bool) {
            edit_extras(this, |extras| extras.force = enabled);
        }
        fn get_priority(this) -> f64 {
            extras(this).priority
        }
        fn set_priority(this, priority: f64) {
            if is_usable(this, "priority", priority) {
                edit_extras(this, |extras| extras.priority = priority);
            }
        }
        fn get_cooldown(this) -> f64 {
            extras(this).cooldown
        }
        fn set_cooldown(this, seconds: f64) {
            if is_usable(this, "cooldown", seconds) {
                set_amount(this, Amount::Cooldown, seconds, |it| &mut it.extras.get_or_insert_default().cooldown);
            }
        }
        fn get_weight(this) -> f64 {
            extras(this).weight
        }
        fn set_weight(this, weight: f64) {
            if is_usable(this, "weight", weight) {
                set_amount(this, Amount::Weight, weight, |it| &mut it.extras.get_or_insert_default().weight);
            }
        }
        fn get_delay_expression(this) -> GString {
            text(extras(this).delay_expression)
        }
        fn set_delay_expression(this, expression: GString) {
            edit_extras(this, |extras| extras.delay_expression = written(&expression));
        }
        fn get_cooldown_expression(this) -> GString {
            text(extras(this).cooldown_expression)
        }
        fn set_cooldown_expression(this, expression: GString) {
            edit_extras(this, |extras| extras.cooldown_expression = written(&expression));
        }
        fn get_priority_expression(this) -> GString {
            text(extras(this).priority_expression)
        }
        fn set_priority_expression(this, expression: GString) {
            edit_extras(this, |extras| extras.priority_expression = written(&expression));
        }
        fn get_weight_expression(this) -> GString {
            text(extras(this).weight_expression)
        }
        fn set_weight_expression(this, expression: GString) {
            edit_extras(this, |extras| extras.weight_expression = written(&expression));
        }
        fn get_cooldown_left(this) -> f64 {
            machine::cooldown_left(this)
        }
    }
    group::<StateTransition>("Choice");
    exported::<StateTransition, bool>("enabled", None);
    exported::<StateTransition, f64>("priority", hint(PropertyHint::RANGE, "0,10,0.001,or_greater"));
    exported::<StateTransition, bool>("force", None);
    exported::<StateTransition, f64>("cooldown", hint(PropertyHint::RANGE, "0,10,0.001,or_greater,suffix:s"));
    exported::<StateTransition, f64>("weight", hint(PropertyHint::RANGE, "0,10,0.001,or_greater"));
    group::<StateTransition>("Expressions");
    for name in ["delay_expression", "cooldown_expression", "priority_expression", "weight_expression"] {
        exported::<StateTransition, GString>(name, hint(PropertyHint::EXPRESSION, ""));
    }
}
