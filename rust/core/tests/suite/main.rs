//! The crate's tests, in one program so that it is linked once. `PROPTEST_CASES` makes the random ones run for longer.

mod amounts;
mod automatic;
mod buffered;
mod cooldowns;
mod edits;
mod entry_data;
mod events;
mod every_callback;
mod files;
mod handlers;
mod limits;
mod listener;
mod mid_step;
mod outcomes;
mod pauses;
mod properties;
mod ranked_properties;
mod ranking;
mod requests;
mod saves;
mod standard;
mod stored_extras;
mod support;
mod sync;
mod time;
mod updates;
