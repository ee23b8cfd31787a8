//! Variants that own nothing, read and made with no call into the engine.
//!
//! In every build of Godot 4 a Variant is its type as 32 bits and then, from the eighth byte, its value. One that is
//! null, a truth value, a number or a node has no count of references, so it is copied as bytes and needs no destructor.

use std::mem::MaybeUninit;

use godot::prelude::*;
use godot::sys;

const WORDS: usize = size_of::<Variant>() / 8;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub(crate) enum Kind {
    Null = sys::GDEXTENSION_VARIANT_TYPE_NIL as u32,
    Bool = sys::GDEXTENSION_VARIANT_TYPE_BOOL as u32,
    Int = sys::GDEXTENSION_VARIANT_TYPE_INT as u32,
    Float = sys::GDEXTENSION_VARIANT_TYPE_FLOAT as u32,
}

/// Null, a truth value or a number. Unlike an enum with fields, it is passed in two registers.
#[derive(Clone, Copy)]
pub(crate) struct Scalar {
    pub(crate) kind: Kind,
    bits: u64,
}

#[inline]
fn type_of(variant: &Variant) -> u32 {
    // SAFETY: a Variant begins with its type.
    unsafe { std::ptr::from_ref(variant).cast::<u32>().read() }
}

/// # Safety
/// The Variant's value is a `T`, or begins with one.
#[inline]
unsafe fn value_of<T>(variant: &Variant) -> &T {
    // SAFETY: the value is at the eighth byte, which is aligned for any type that a Variant holds.
    unsafe { &*std::ptr::from_ref(variant).byte_add(8).cast::<T>() }
}

impl Scalar {
    pub(crate) const NULL: Self = Self { kind: Kind::Null, bits: 0 };

    #[inline]
    pub(crate) fn bool(value: bool) -> Self {
        Self { kind: Kind::Bool, bits: value.into() }
    }

    #[inline]
    pub(crate) fn int(value: i64) -> Self {
        Self { kind: Kind::Int, bits: value as u64 }
    }

    #[inline]
    pub(crate) fn float(value: f64) -> Self {
        Self { kind: Kind::Float, bits: value.to_bits() }
    }

    /// A truth value is 0 or 1, and null is 0.
    #[inline]
    pub(crate) fn as_int(self) -> i64 {
        self.bits as i64
    }

    #[inline]
    pub(crate) fn as_float(self) -> f64 {
        if self.kind == Kind::Float { f64::from_bits(self.bits) } else { self.as_int() as f64 }
    }

    #[inline]
    pub(crate) fn is_number(self) -> bool {
        matches!(self.kind, Kind::Int | Kind::Float)
    }

    /// The value of a Variant, if it is one of these.
    #[inline]
    pub(crate) fn of(variant: &Variant) -> Option<Self> {
        let is = |kind: Kind| type_of(variant) == kind as u32;
        // SAFETY: each read is of the type that the Variant has just been found to hold.
        unsafe {
            match () {
                () if is(Kind::Float) => Some(Self::float(*value_of(variant))),
                () if is(Kind::Int) => Some(Self::int(*value_of(variant))),
                () if is(Kind::Bool) => Some(Self::bool(*value_of::<u8>(variant) != 0)),
                () => is(Kind::Null).then_some(Self::NULL),
            }
        }
    }

    #[inline]
    pub(crate) fn to_variant(self) -> Variant {
        // The first byte of a number is its lowest, which is where a truth value is.
        const { assert!(cfg!(target_endian = "little")) };
        let mut words = [0_u64; WORDS];
        (words[0], words[1]) = (self.kind as u64, self.bits);
        // SAFETY: these are the bytes of a Variant of this type and value.
        unsafe { std::mem::transmute(words) }
    }
}

/// As `clone`, but quicker for a [`Scalar`].
#[inline]
pub(crate) fn copy(variant: &Variant) -> Variant {
    Scalar::of(variant).map_or_else(|| variant.clone(), Scalar::to_variant)
}

/// As `drop`, but quicker for a [`Scalar`].
#[inline]
pub(crate) fn discard(variant: Variant) {
    if type_of(&variant) <= Kind::Float as u32 {
        std::mem::forget(variant);
    }
}

/// The name in a Variant, borrowed.
#[inline]
pub(crate) fn name_in(variant: &Variant) -> Option<&StringName> {
    // SAFETY: the Variant holds a StringName, which is a transparent wrapper on this side.
    (type_of(variant) == sys::GDEXTENSION_VARIANT_TYPE_STRING_NAME as u32).then(|| unsafe { value_of(variant) })
}

/// Where the object in a Variant is or was in memory, as a hint for prefetching; 0 if it holds none.
#[inline]
pub(crate) fn object_address(variant: &Variant) -> usize {
    let is_object = type_of(variant) == sys::GDEXTENSION_VARIANT_TYPE_OBJECT as u32;
    // SAFETY: an object is held as its id and then its address.
    if is_object { unsafe { *value_of::<[u64; 2]>(variant).as_ptr().add(1).cast::<usize>() } } else { 0 }
}

/// A node as a Variant. Like any Variant, it may outlast the node, and the engine then finds that out from its id.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct NodeVariant([MaybeUninit<u64>; WORDS]);

impl Default for NodeVariant {
    /// Null.
    fn default() -> Self {
        Self([MaybeUninit::new(0); WORDS])
    }
}

impl NodeVariant {
    /// `None` if it has been freed.
    pub(crate) fn of(node: super::tree::NodeId) -> Option<Self> {
        // SAFETY: any bytes may be held so, and a node's Variant has no reference to give back.
        super::variant::object(node.id()).map(|variant| unsafe { std::mem::transmute::<Variant, Self>(variant) })
    }

    #[inline]
    pub(crate) fn get(&self) -> &Variant {
        // SAFETY: these are the bytes of a Variant that owns nothing.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }

    #[inline]
    pub(crate) fn to_variant(self) -> Variant {
        // SAFETY: as for `get`, and so any number of copies may be dropped.
        unsafe { std::mem::transmute(self) }
    }
}
