//! The keys that version 2 of the JSON form adds.

use super::Reader;
use crate::file::json_value::Object;
use crate::{StateExtras, StateId, TransitionExtras, TransitionId};

pub(super) const STATE_EXTRAS: &[&str] = &["animation", "finish_with_animation"];
pub(super) const TRANSITION_EXTRAS: &[&str] = &[
    "enabled",
    "priority",
    "force",
    "cooldown",
    "weight",
    "delay_expression",
    "cooldown_expression",
    "priority_expression",
    "weight_expression",
];

impl<'a> Reader<'_, 'a> {
    /// Checks an object's keys. `extras` are those that need version 2.
    pub(super) fn check_keys(&mut self, object: &Object<'a>, what: &str, keys: &[&str], extras: &[&str]) {
        self.source.check_keys(object, what, &[keys, extras].concat());
        for entry in object.0.iter().filter(|entry| self.is_version_1 && extras.contains(&&*entry.key)) {
            let message = format!("\"{}\" is not in version 1. Set \"version\": 2 at the top.", entry.key);
            self.source.report(entry.line, message);
        }
    }

    /// Numbers the next state, and reads its extras.
    pub(super) fn state_extras(&mut self, object: &Object<'a>) {
        self.states += 1;
        let extras = StateExtras {
            animation: object
                .get("animation")
                .and_then(|name| self.source.name(name, "\"animation\""))
                .unwrap_or_default(),
            finish_with_animation: self.flag(object, "finish_with_animation").unwrap_or(false),
            ..StateExtras::default()
        };
        if extras != StateExtras::default() && !self.is_version_1 {
            self.extras.states.insert(StateId(self.states), extras);
        }
    }

    /// Numbers the next transition, and reads its extras.
    pub(super) fn transition_extras(&mut self, object: &Object<'a>) {
        let extras = TransitionExtras {
            enabled: self.flag(object, "enabled").unwrap_or(true),
            force: self.flag(object, "force").unwrap_or(false),
            priority: self.amount(object, "priority", "a number"),
            cooldown: self.amount(object, "cooldown", "a number of seconds"),
            weight: self.amount(object, "weight", "a number"),
            delay_expression: self.expression(object, "delay_expression"),
            cooldown_expression: self.expression(object, "cooldown_expression"),
            priority_expression: self.expression(object, "priority_expression"),
            weight_expression: self.expression(object, "weight_expression"),
        };
        if extras != TransitionExtras::default() && !self.is_version_1 {
            self.extras.transitions.insert(TransitionId(self.transitions), extras);
        }
        self.transitions += 1;
    }
}
