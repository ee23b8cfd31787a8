//! A statechart interpreter with no engine, clock or I/O in it.
//!
//! A [`Definition`] comes from code or a [`file`](mod@file). It compiles to an immutable [`Chart`], which any number of
//! [`Machine`]s run by the W3C SCXML algorithm. Time is an argument, and a [`Host`] answers for hooks, guards and actions.
//!
//! ```
//! use state_machine_core::{Chart, Definition, Machine, StateDef};
//!
//! let door = Definition::new([
//!     StateDef::new("Shut").on("push", "Open"),
//!     StateDef::new("Open").after(2.0, "Shut"),
//! ]);
//! let machine: Machine = Machine::new(Chart::compile(&door)?);
//! machine.start(&mut ());
//! machine.send(&mut (), "push");
//! assert!(machine.is_in("Open"));
//! machine.advance(&mut (), 2.0);
//! assert!(machine.is_in("Shut"));
//! # Ok::<(), state_machine_core::Problems>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod builder;
mod chart;
mod definition;
#[doc(hidden)]
pub mod expression;
mod extras;
pub mod file;
mod handlers;
mod host;
mod ids;
pub mod layout;
pub mod limits;
pub mod lint;
mod machine;
mod problem;
mod request;
mod time;

pub use chart::{Chart, Expression, NameError, Role, State, Transition};
pub use definition::{Action, DataDef, Definition, Dialect, Expr, Kind, Mode, StateDef, TransitionDef};
pub use extras::{Extras, StateExtras, TransitionExtras};
pub use handlers::{Bound, Handlers};
pub use host::{Failed, Fault, Host};
pub use ids::{ExprId, StateId, TransitionId};
pub use machine::{
    Amount, Buffered, Cause, Deferred, EntryReason, Fitted, Frame, Internal, Machine, Memory, Outcome, Pause, Phase,
    Preview, ResolvedEvent, SaveError, Saved, Snapshot, SyncError, Timer, TimerKind, TraceDetail, TraceEntry,
    TraceListener, Verdict, Waiting,
};
pub use problem::{Place, Problem, Problems, likely_name};
pub use request::{Delivery, Event, Request, Target, Travel};
pub use time::Time;
