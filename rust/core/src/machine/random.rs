//! The generator behind weighted choices.

use std::cell::LazyCell;

use super::Machine;

impl<D> Machine<D> {
    /// Seeds the generator. A start unseeds it, so seed it in [`Host::starting`](crate::Host::starting) or later.
    pub fn seed(&self, seed: u64) {
        self.set_generator(Some(seed));
    }

    /// Whether the generator has been seeded or drawn from in this run.
    pub fn is_seeded(&self) -> bool {
        self.generator().is_some()
    }

    /// The generator's next number, which is the same on every platform. Unseeded, it acts as if seeded with 0.
    pub fn random(&self) -> u64 {
        // SplitMix64. Saves hold its state, so no release may change it.
        let state = self.generator().unwrap_or(0).wrapping_add(0x9e37_79b9_7f4a_7c15);
        self.set_generator(Some(state));
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// The next number, as one from 0 up to but not including 1.
    pub(super) fn random_fraction(&self) -> f64 {
        (self.random() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub(super) fn generator(&self) -> Option<u64> {
        LazyCell::get(&self.past)?.generator.get()
    }

    pub(super) fn set_generator(&self, state: Option<u64>) {
        if state != self.generator() {
            self.has_supplement.set(true);
            self.past.generator.set(state);
        }
    }
}
