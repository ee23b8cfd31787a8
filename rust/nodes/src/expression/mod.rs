//! Guards and values written as text.
