//! The crate's tests, in one program so that it is linked once. `PROPTEST_CASES` makes the random ones run for longer.

mod files;
mod limits;
mod properties;
mod standard;
mod support;
