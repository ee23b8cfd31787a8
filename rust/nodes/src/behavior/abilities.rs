//! The optional traits that a Rust state has.
//!
//! Only a macro sees a concrete type, and so only it can tell which those are. Each `…Found` trait below applies to
//! `Probe` when the type has one, and each `…Missing` trait to `&Probe`, which method lookup tries second.

#![expect(missing_docs, reason = "these are public only for the macro")]

use std::marker::PhantomData;

use godot::classes::InputEvent;
use godot::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::tuning::Tuning;
use super::{Agent, Context, Gate, HandlesInput, Next, Tunable};

/// How a state's fields are written.
#[derive(Clone, Copy)]
pub enum Encoding {
    /// Quickly, for the same build to read.
    Packed,
    /// By name, for any later one.
    Json,
}

#[derive(Clone)]
pub enum Fields {
    Packed(SmallVec<[u8; 32]>),
    Json(Box<RawValue>),
}

type Codec<S> = (fn(&S, Encoding) -> Result<Fields, String>, fn(&Fields) -> Result<S, String>);
type Consent<A, S> = fn(&S, &mut Context<A>) -> bool;
type InputHook<A, S> = fn(&mut S, &mut Context<A>, &Gd<InputEvent>) -> Next<A>;

pub struct Abilities<A: Agent, S> {
    pub serde: Option<Codec<S>>,
    pub gate: Option<(Consent<A, S>, Consent<A, S>)>,
    pub handle_input: Option<InputHook<A, S>>,
    pub tuning: Option<Tuning<S>>,
    pub copy: Option<fn(&S) -> S>,
}

fn encode<S: Serialize + DeserializeOwned>(value: &S, encoding: Encoding) -> Result<Fields, String> {
    match encoding {
        Encoding::Packed => {
            postcard::to_extend(value, SmallVec::new()).map(Fields::Packed).map_err(|error| error.to_string())
        }
        Encoding::Json => {
            let fields = serde_json::value::to_raw_value(value).map(Fields::Json).map_err(|error| error.to_string())?;
            // JSON writes an infinite number as null, which would make the whole save fail to load.
            decode::<S>(&fields).map(|_| fields).map_err(|error| format!("{error}. Keep its numbers finite"))
        }
    }
}

fn decode<S: DeserializeOwned>(fields: &Fields) -> Result<S, String> {
    match fields {
        Fields::Packed(bytes) => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
        Fields::Json(text) => serde_json::from_str(text.get()).map_err(|error| error.to_string()),
    }
}

pub struct Probe<A, S>(PhantomData<fn(A, S)>);

impl<A, S> Probe<A, S> {
    pub const NEW: Self = Self(PhantomData);
}

macro_rules! optional_trait {
    ($method:ident -> $ability:ty, $found:ident if ($($bound:tt)+) $value:expr, $missing:ident) => {
        pub trait $found<A: Agent, S> {
            fn $method(&self) -> Option<$ability>;
        }

        impl<A: Agent, S: $($bound)+> $found<A, S> for Probe<A, S> {
            #[inline]
            fn $method(&self) -> Option<$ability> {
                Some($value)
            }
        }

        pub trait $missing<A: Agent, S> {
            #[inline]
            fn $method(&self) -> Option<$ability> {
                None
            }
        }

        impl<A: Agent, S> $missing<A, S> for &Probe<A, S> {}
    };
}

optional_trait!(serde -> Codec<S>, SerdeFound if (Serialize + DeserializeOwned) (encode, decode), SerdeMissing);
optional_trait!(gate -> (Consent<A, S>, Consent<A, S>), GateFound if (Gate<A>) (S::can_enter, S::can_exit), GateMissing);
optional_trait!(handle_input -> InputHook<A, S>, InputFound if (HandlesInput<A>) S::handle_input, InputMissing);
optional_trait!(tuning -> Tuning<S>, TuningFound if (Tunable) Tuning::NEW, TuningMissing);
optional_trait!(copy -> fn(&S) -> S, CopyFound if (Clone) S::clone, CopyMissing);

/// An inherent constant, where its bound holds, hides the trait's.
pub trait Untunable {
    const IS_TUNABLE: bool = false;
}

impl<A, S> Untunable for Probe<A, S> {}

impl<A, S: Tunable> Probe<A, S> {
    pub const IS_TUNABLE: bool = true;
}

/// Each of these is tried after the one before it, on `&&&&Probe`. A warning, unlike an error, stops no game's build.
pub trait WholeSerde {
    fn half_of_serde(&self) {}
}

impl<A, S: Serialize + DeserializeOwned> WholeSerde for &&&Probe<A, S> {}

pub trait OnlySerialize {
    #[deprecated = "this state has `Serialize` and not `Deserialize`, so its fields are not saved. Derive both"]
    fn half_of_serde(&self) {}
}

impl<A, S: Serialize> OnlySerialize for &&Probe<A, S> {}

pub trait OnlyDeserialize {
    #[deprecated = "this state has `Deserialize` and not `Serialize`, so its fields are not saved. Derive both"]
    fn half_of_serde(&self) {}
}

impl<A, S: DeserializeOwned> OnlyDeserialize for &Probe<A, S> {}

pub trait NoSerde {
    fn half_of_serde(&self) {}
}

impl<A, S> NoSerde for Probe<A, S> {}
