//! The Rust side of the engine tests and benchmarks.

mod bench;
mod bench_enemy;
mod bench_probe;
mod knight;
mod knight_states;
mod robot;
mod robot_states;
