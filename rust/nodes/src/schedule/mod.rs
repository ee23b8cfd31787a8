//! When things run: on the frames of the shared tickers, or from a queue once the stack is deep.
//!
//! Any callback from the engine into gdext costs more than a whole hand-written tick, so machines get none of their own.

mod call_queue;
mod tick_group;
mod ticker;

pub(crate) use call_queue::{CallQueue, CallRecord, Queued};
pub(crate) use tick_group::{ASLEEP, AWAKE, TickGroups, TickSlot, Ticked};
pub(crate) use ticker::{Frame, Pass, Ticker, scene_tree};
