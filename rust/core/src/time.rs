//! The machine's clock.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A moment or a span, in whole flicks.
///
/// A flick is 1/705,600,000 s, which divides a millisecond and the usual frame rates. Sums are therefore exact, where
/// sums of `f64` seconds would drift.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Time(pub u64);

impl Time {
    /// No time at all.
    pub const ZERO: Self = Self(0);
    /// Later than any clock gets.
    pub const NEVER: Self = Self(u64::MAX);
    /// What no tick takes a clock to: 103 years. It leaves room to add any span and still fit an `i64`.
    pub const LATEST: Self = Self(1 << 61);
    /// Flicks in a second.
    pub const PER_SECOND: u64 = 705_600_000;

    /// A span to wait for. `None` if `seconds` is negative or not a number.
    pub fn from_seconds(seconds: f64) -> Option<Self> {
        (seconds >= 0.0).then(|| Self::from_flicks(seconds * Self::PER_SECOND as f64 + 0.5))
    }

    /// A span to advance by. It rounds up, so that no timer is late at a rate that flicks don't divide.
    /// `None` if `seconds` is negative, infinite or not a number.
    #[inline]
    pub fn from_delta(seconds: f64) -> Option<Self> {
        (seconds >= 0.0 && seconds.is_finite()).then(|| Self::from_flicks(seconds * Self::PER_SECOND as f64 + 0.999))
    }

    #[inline]
    fn from_flicks(flicks: f64) -> Self {
        Self(flicks as u64).min(Self::LATEST)
    }

    /// The span in seconds.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / Self::PER_SECOND as f64
    }
}

impl Add for Time {
    type Output = Self;

    #[inline]
    fn add(self, span: Self) -> Self {
        Self(self.0.saturating_add(span.0))
    }
}

impl Sub for Time {
    type Output = Self;

    #[inline]
    fn sub(self, earlier: Self) -> Self {
        Self(self.0.saturating_sub(earlier.0))
    }
}

#[cfg(test)]
mod tests {
    use super::Time;

    #[test]
    fn a_whole_second_takes_as_many_ticks_as_the_rate() {
        for rate in 1..=1000 {
            let tick = Time::from_delta(1.0 / f64::from(rate)).unwrap();
            assert_eq!(Time::from_seconds(1.0).unwrap().0.div_ceil(tick.0), rate as u64, "at {rate} Hz");
        }
    }

    #[test]
    fn bad_spans_are_refused() {
        assert_eq!(Time::from_seconds(-0.1), None);
        assert_eq!(Time::from_seconds(f64::NAN), None);
        assert_eq!(Time::from_delta(f64::INFINITY), None);
        assert_eq!(Time::from_seconds(f64::INFINITY), Some(Time::LATEST));
    }
}
