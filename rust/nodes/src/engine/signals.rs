//! The nodes' signals, for the engine and as gdext's typed signals.

use godot::obj::WithSignals;
use godot::prelude::*;
use godot::private::{signal_collection_to_base, signal_collection_to_base_mut};
use godot::signal::TypedSignal;

use super::node::register_signal;
use super::{State, StateMachine, StateTransition};

macro_rules! signals {
    ($($class:ident as $collection:ident { $($(#[$doc:meta])* $signal:ident($($parameter:ident: $type:ty),*);)* })*) => {
        $(
            #[doc = concat!("The signals of a [`", stringify!($class), "`], as its `signals()` gives them.")]
            pub struct $collection<'c, C: WithSignals>(Option<C::__SignalObj<'c>>);

            impl<'c, C: WithSignals> $collection<'c, C> {$(
                $(#[$doc])*
                pub fn $signal(&mut self) -> TypedSignal<'c, C, ($($type,)*)> {
                    TypedSignal::__extract(&mut self.0, stringify!($signal))
                }
            )*}

            impl WithSignals for $class {
                type SignalCollection<'c, C: WithSignals> = $collection<'c, C>;
                type __SignalObj<'c> = Gd<Self>;

                fn __signals_from_external(node: &Gd<Self>) -> $collection<'_, Self> {
                    $collection(Some(node.clone()))
                }
            }

            impl<'c, C: WithSignals> std::ops::Deref for $collection<'c, C> {
                type Target = <Node as WithSignals>::SignalCollection<'c, C>;

                fn deref(&self) -> &Self::Target {
                    signal_collection_to_base::<C, $class>(self)
                }
            }

            impl<C: WithSignals> std::ops::DerefMut for $collection<'_, C> {
                fn deref_mut(&mut self) -> &mut Self::Target {
                    signal_collection_to_base_mut::<C, $class>(self)
                }
            }
        )*

        pub(crate) fn register() {
            $($(register_signal::<$class, ($($type,)*)>(stringify!($signal), &[$(stringify!($parameter)),*]);)*)*
        }
    };
}

signals! {
    StateMachine as MachineSignals {
        /// A region has moved from one leaf to another. At the start, `from` is empty.
        state_changed(from: StringName, to: StringName);
        /// A top-level final state has stopped the machine.
        finished();
        /// Nothing took an event.
        event_unhandled(event: StringName, data: Variant);
        /// A chart file asks the game to do something.
        action_requested(action: StringName, data: Variant);
        /// A save has been loaded.
        loaded();
    }
    State as StateSignals {
        /// The state has been entered, and its hook has run.
        entered();
        /// The state is being exited, and its hook has run.
        exited();
    }
    StateTransition as TransitionSignals {
        /// The transition is firing: its exits are over, and its entries are to come.
        taken(data: Variant);
    }
}
