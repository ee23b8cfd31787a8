//! A statechart interpreter with no engine, clock or I/O in it.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod definition;
pub mod file;
mod ids;
pub mod limits;
pub mod lint;
mod problem;

pub use definition::{Action, DataDef, Definition, Dialect, Expr, Kind, Mode, StateDef, TransitionDef};
pub use ids::{ExprId, StateId, TransitionId};
pub use problem::{Place, Problem, Problems, likely_name};
