//! The crate's tests, in one program so that it is linked once. `PROPTEST_CASES` makes the random ones run for longer.

mod automatic;
mod edits;
mod events;
mod every_callback;
mod files;
mod limits;
mod mid_step;
mod pauses;
mod properties;
mod requests;
mod saves;
mod standard;
mod support;
mod sync;
mod time;
