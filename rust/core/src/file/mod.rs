//! Chart files.
