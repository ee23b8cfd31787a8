//! Lets scripts see what the library allocates.

use std::alloc::System;

use godot::prelude::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[derive(GodotClass)]
#[class(no_init)]
struct BenchProbe;

#[godot_api]
impl BenchProbe {
    /// How often Rust's heap has been asked for memory.
    #[func]
    fn allocations() -> i64 {
        let stats = ALLOCATOR.stats();
        (stats.allocations + stats.reallocations) as i64
    }

    /// How much of Rust's heap is in use.
    #[func]
    fn live_bytes() -> i64 {
        let stats = ALLOCATOR.stats();
        stats.bytes_allocated as i64 - stats.bytes_deallocated as i64
    }

    /// The whole process's memory.
    #[func]
    fn resident_bytes() -> i64 {
        memory_stats::memory_stats().expect("this system reports no memory use").physical_mem as i64
    }
}
