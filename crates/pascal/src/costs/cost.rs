//! A time, and how much of it is arithmetic.

use std::ops::{Add, Mul};

/// Nanoseconds, and how many of them are arithmetic.
///
/// The routines for reals are not included: the VM charges those, by their operands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub total: u32,
    pub arithmetic: u32,
}

impl Cost {
    pub(super) const FREE: Self = Self { total: 0, arithmetic: 0 };

    pub(super) fn nanos(total: u32) -> Self {
        Self { total, arithmetic: 0 }
    }

    pub(super) fn all_arithmetic(self) -> Self {
        Self { arithmetic: self.total, ..self }
    }

    /// Borland wrote its units in assembler, and those here are Pascal. The share is fitted to the
    /// real `Write`, `New` and constructors.
    pub fn in_assembler(self) -> Self {
        Self { total: self.total / 16 * 5, arithmetic: self.arithmetic / 16 * 5 }
    }

    pub(super) fn when(self, holds: bool) -> Self {
        self * u32::from(holds)
    }
}

impl Add for Cost {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            total: self.total.saturating_add(other.total),
            arithmetic: self.arithmetic.saturating_add(other.arithmetic),
        }
    }
}

impl Mul<u32> for Cost {
    type Output = Self;
    fn mul(self, times: u32) -> Self {
        Self {
            total: self.total.saturating_mul(times),
            arithmetic: self.arithmetic.saturating_mul(times),
        }
    }
}
