//! The Rust side of the engine tests and benchmarks.
