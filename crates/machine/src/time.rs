//! Time on the period machine's clock.

use std::fmt;
use std::ops::{Add, AddAssign, Sub};

const NANOS_PER_SECOND: f64 = 1e9;

/// A moment since the program started, or a duration, on the emulated machine's clock.
///
/// It is a whole number of nanoseconds, so that runs are the same on every host. Sums and
/// differences saturate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeriodTime(u64);

impl PeriodTime {
    pub const ZERO: Self = Self(0);
    /// The smallest step. Running this much further reaches the machine's next stopping point.
    pub const TICK: Self = Self(1);

    #[inline]
    pub const fn from_nanos(nanos: u64) -> Self {
        Self(nanos)
    }

    pub const fn from_millis(millis: u64) -> Self {
        Self(millis.saturating_mul(1_000_000))
    }

    pub const fn from_secs(seconds: u64) -> Self {
        Self(seconds.saturating_mul(1_000_000_000))
    }

    /// Negative values and NaN give zero.
    pub fn from_secs_f64(seconds: f64) -> Self {
        Self((seconds * NANOS_PER_SECOND).round() as u64)
    }

    #[inline]
    pub const fn nanos(self) -> u64 {
        self.0
    }

    pub fn as_secs_f64(self) -> f64 {
        self.0 as f64 / NANOS_PER_SECOND
    }
}

impl Add for PeriodTime {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for PeriodTime {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for PeriodTime {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// In the unit that suits the size: `840 µs`, `52.3 ms`, `60.22 s`.
impl fmt::Display for PeriodTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.as_secs_f64();
        f.pad(&match self.0 {
            0 => "0 s".to_owned(),
            1..999_500 => format!("{:.0} µs", seconds * 1e6),
            999_500..999_950_000 => format!("{:.1} ms", seconds * 1e3),
            _ => format!("{seconds:.2} s"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_unit_that_suits_the_size() {
        let shown = |seconds| PeriodTime::from_secs_f64(seconds).to_string();
        assert_eq!(shown(0.000_84), "840 µs");
        assert_eq!(shown(0.052_34), "52.3 ms");
        assert_eq!(shown(0.999_99), "1.00 s");
        assert_eq!(shown(60.2176), "60.22 s");
        assert_eq!(shown(-1.0), "0 s");
    }
}
