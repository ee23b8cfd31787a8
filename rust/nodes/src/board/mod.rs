//! Blackboards: values, their lifetimes, and who hears when they change.

mod handle;
mod lifetimes;
mod live;
mod object;
pub(crate) mod plain;
mod properties;
mod values;
mod weak_list;
mod whole;

pub(crate) use handle::Handle;
pub(crate) use live::{Board, Owner, Watcher};
pub use object::StateBlackboard;
pub(crate) use values::{Contents, Entry};
pub(crate) use weak_list::Ticket;
