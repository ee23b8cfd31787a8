//! The derive macros of `godot-state-machine`. Use them through that crate, whose traits of the same names have examples.

mod event;
mod tunable;

use proc_macro::TokenStream;
use syn::{DeriveInput, Error, parse_macro_input};

/// Makes an enum's variants events, or a struct one event. `#[event(name = "…")]` gives one another name.
#[proc_macro_derive(StateEvent, attributes(event))]
pub fn derive_state_event(input: TokenStream) -> TokenStream {
    event::derive(&parse_macro_input!(input as DeriveInput)).unwrap_or_else(Error::into_compile_error).into()
}

/// Shows the fields that are marked `#[tune]` in the inspector of the state's node.
#[proc_macro_derive(Tunable, attributes(tune))]
pub fn derive_tunable(input: TokenStream) -> TokenStream {
    tunable::derive(&parse_macro_input!(input as DeriveInput)).unwrap_or_else(Error::into_compile_error).into()
}
