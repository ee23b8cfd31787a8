//! Bounds that keep a mistake from taking the game's time or memory.

/// States in one chart.
pub const STATES: usize = 10_000;
/// Levels of nesting, where a top-level state is on level 1.
pub const DEPTH: usize = 64;
/// Bytes in a chart file.
pub const FILE_BYTES: usize = 8 << 20;
/// Attributes of one element in an SCXML file.
pub const ATTRIBUTES: usize = 256;
/// Different namespace declarations in an SCXML file.
pub const NAMESPACES: usize = 64;
/// Bytes in one of them.
pub const NAMESPACE_BYTES: usize = 512;
/// Problems that one reading, compilation or lint lists. One more line says that there are others.
pub const PROBLEMS: usize = 100;
/// Requests that wait in one machine. Timers, and events that are held or buffered, each have the same bound.
pub const WAITING: usize = 10_000;
/// Pushed states in one machine.
pub const STACK: usize = 256;
/// Steps of one machine that may each be caused by the one before.
pub const CHAIN: u32 = 1_000;
/// Timers that fire in one tick.
pub const TIMERS_PER_TICK: u32 = 1_000_000;
/// Entries that a trace keeps.
pub const TRACE: usize = 32;
