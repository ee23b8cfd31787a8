//! The only `unsafe` code: the few places where gdext's safe API is too slow, or holds a bind while user code runs.
//!
//! It leans on gdext's hidden API, which is why that crate's version is pinned.

#![allow(unsafe_code)]

pub(crate) mod call;
pub(crate) mod cast;
pub(crate) mod class;
pub(crate) mod node;
pub(crate) mod tree;
pub(crate) mod variant;
