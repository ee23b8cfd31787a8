//! Events, and what comes with them.

use godot::prelude::*;
use smol_str::SmolStr;
use state_machine_core::Event;

use super::{Data, StateEvent};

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

/// An event or a state's name, with or without data: `"hit"`, a `String`, `("hit", 3)`, or a [`StateEvent`].
#[derive(Clone, Debug, PartialEq)]
pub struct Message(pub(super) Event<Data>);

impl Message {
    #[inline]
    pub(crate) fn into_event(self) -> Event<Payload> {
        Event { name: self.0.name, data: self.0.data.map(Data::into_payload) }
    }
}

impl From<&str> for Message {
    #[inline]
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

macro_rules! from_text {
    ($($text:ty),*) => {$(
        impl From<$text> for Message {
            fn from(name: $text) -> Self {
                Self(Event { name: name.to_string().into(), data: None })
            }
        }

        impl<T: ToGodot> From<($text, T)> for Message {
            fn from((name, data): ($text, T)) -> Self {
                Self(Event { name: name.to_string().into(), data: Data::of(&data) })
            }
        }
    )*};
}

from_text!(String, &String, GString, &GString, StringName, &StringName);

impl<T: ToGodot> From<(&str, T)> for Message {
    fn from((name, data): (&str, T)) -> Self {
        Self(Event { name: name.into(), data: Data::of(&data) })
    }
}

impl<E: StateEvent> From<E> for Message {
    #[inline]
    fn from(event: E) -> Self {
        Self(Event { name: SmolStr::new_static(event.event_name()), data: event.into_data() })
    }
}
