//! Events, and what comes with them.

use godot::prelude::*;
use state_machine_core::Event;

/// What comes with an event or a request.
#[derive(Clone)]
pub(crate) struct Payload {
    pub(crate) value: Variant,
    pub(crate) sender: Option<InstanceId>,
}

impl Payload {
    #[inline]
    pub(crate) fn of(value: Variant) -> Option<Self> {
        (!value.is_nil()).then_some(Self { value, sender: None })
    }
}

/// An event, with or without data: `"hit"` or `("hit", 3)`.
pub struct Message(pub(crate) Event<Payload>);

impl From<&str> for Message {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl From<&StringName> for Message {
    fn from(name: &StringName) -> Self {
        name.to_string().as_str().into()
    }
}

impl<T: ToGodot> From<(&str, T)> for Message {
    fn from((name, data): (&str, T)) -> Self {
        Self(Event { name: name.into(), data: Payload::of(data.to_variant()) })
    }
}
