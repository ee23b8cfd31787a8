//! The game's end of the debugger.

/// The first machine has started in a game that the editor is debugging.
pub(crate) fn attach() {}
