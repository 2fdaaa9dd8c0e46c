//! Turbo Pascal's 6-byte `Real`, bit for bit, and the formats of the 8087.

mod decimal;
mod format;
mod functions;

use std::cmp::Ordering;
use std::ops::Neg;

pub use decimal::{Notation, float_text};
pub use format::RealFormat;
pub use octant_pc::fpu::{Alu, Extended};

use crate::fault::Fault;

/// Bits of a significand, with its implicit leading 1.
const PRECISION: u32 = 40;
const LEADING_ONE: u64 = 1 << (PRECISION - 1);
const SIGN: u64 = 1 << 47;
/// The exponent byte of 1.0.
const BIAS: i32 = 129;
/// Addition keeps this many bits below the significand, and drops the rest.
const GUARD_BITS: u32 = 8;
const F64_BIAS: i32 = 1023;
const F64_FRACTION_BITS: u32 = 52;

/// The six bytes as a little-endian number: exponent, 39 bits of fraction, sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Real(u64);

impl Real {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(BIAS as u64);

    #[inline]
    pub fn from_bytes([a, b, c, d, e, f]: [u8; 6]) -> Self {
        Self(u64::from_le_bytes([a, b, c, d, e, f, 0, 0]))
    }

    #[inline]
    pub fn to_bytes(self) -> [u8; 6] {
        let [a, b, c, d, e, f, ..] = self.0.to_le_bytes();
        [a, b, c, d, e, f]
    }

    #[inline]
    pub fn from_integer(value: i32) -> Self {
        let magnitude = u64::from(value.unsigned_abs());
        Self::rounded(value < 0, BIAS, magnitude, 0).unwrap_or(Self::ZERO)
    }

    /// The nearest Real, ties away from zero.
    pub const fn from_f64(value: f64) -> Result<Self, Fault> {
        let bits = value.abs().to_bits();
        let exponent = (bits >> F64_FRACTION_BITS) as i32 - F64_BIAS + BIAS;
        let significand = bits & ((1 << F64_FRACTION_BITS) - 1) | 1 << F64_FRACTION_BITS;
        Self::rounded(value < 0.0, exponent, significand, F64_FRACTION_BITS)
    }

    /// The nearest Real, ties away from zero.
    #[inline]
    pub fn from_extended(value: Extended) -> Result<Self, Fault> {
        let (magnitude, power) = value.parts();
        Self::rounded(value.is_negative(), BIAS + power, magnitude, 0)
    }

    #[inline]
    pub fn to_extended(self) -> Extended {
        let magnitude = if self.is_zero() { 0 } else { self.significand() };
        let power = self.exponent() - BIAS - (PRECISION as i32 - 1);
        Extended::from_parts(self.is_negative(), magnitude, power)
    }

    /// Exact, since a double is wider in both parts.
    #[inline]
    pub fn to_f64(self) -> f64 {
        if self.is_zero() {
            return 0.0;
        }
        let exponent = (self.exponent() - BIAS + F64_BIAS) as u64;
        let fraction = (self.significand() - LEADING_ONE) << (F64_FRACTION_BITS + 1 - PRECISION);
        f64::from_bits((self.0 & SIGN) << 16 | exponent << F64_FRACTION_BITS | fraction)
    }

    /// Packs `magnitude / 2^point * 2^(exponent - BIAS)`. Halves go away from zero, and underflow
    /// gives zero.
    #[inline]
    const fn rounded(
        negative: bool,
        exponent: i32,
        magnitude: u64,
        point: u32,
    ) -> Result<Self, Fault> {
        if magnitude == 0 {
            return Ok(Self::ZERO);
        }
        let zeros = magnitude.leading_zeros();
        let significand = ((magnitude << zeros >> (63 - PRECISION)) + 1) >> 1;
        let carry = (significand >> PRECISION) as i32;
        let exponent = exponent + 63 - zeros as i32 - point as i32 + carry;
        match exponent {
            ..=0 => Ok(Self::ZERO),
            256.. => Err(Fault::RealOverflow),
            _ => {
                let fraction = significand & (LEADING_ONE - 1);
                Ok(Self((negative as u64 * SIGN) | fraction << 8 | exponent as u64))
            }
        }
    }

    #[inline]
    fn exponent(self) -> i32 {
        i32::from(self.0 as u8)
    }

    #[inline]
    fn significand(self) -> u64 {
        self.0 >> 8 | LEADING_ONE
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.exponent() == 0
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.0 & SIGN != 0 && !self.is_zero()
    }

    /// Whether only the top word of the significand is in use, as for a converted `Integer`.
    #[inline]
    pub fn is_short(self) -> bool {
        self.significand().trailing_zeros() >= PRECISION - 16
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self(self.0 & !SIGN)
    }

    #[inline]
    pub fn plus(self, other: Self) -> Result<Self, Fault> {
        let (large, small) =
            if self.exponent() >= other.exponent() { (self, other) } else { (other, self) };
        let distance = (large.exponent() - small.exponent()) as u32;
        if small.is_zero() || distance > PRECISION {
            return Ok(large);
        }
        let left = (large.significand() << GUARD_BITS) as i64;
        let right = (small.significand() << GUARD_BITS >> distance) as i64;
        let sum = if (large.0 ^ small.0) & SIGN == 0 { left + right } else { left - right };
        let negative = (large.0 & SIGN != 0) != (sum < 0);
        Self::rounded(negative, large.exponent(), sum.unsigned_abs(), PRECISION - 1 + GUARD_BITS)
    }

    #[inline]
    pub fn minus(self, other: Self) -> Result<Self, Fault> {
        self.plus(-other)
    }

    #[inline]
    pub fn times(self, other: Self) -> Result<Self, Fault> {
        if self.is_zero() || other.is_zero() {
            return Ok(Self::ZERO);
        }
        // Rounding halves upwards looks at one bit, so the low ones may go.
        const DROPPED: u32 = 24;
        let product = (u128::from(self.significand()) * u128::from(other.significand())) >> DROPPED;
        let exponent = self.exponent() + other.exponent() - BIAS;
        let point = 2 * (PRECISION - 1) - DROPPED;
        Self::rounded((self.0 ^ other.0) & SIGN != 0, exponent, product as u64, point)
    }

    #[inline]
    pub fn over(self, divisor: Self) -> Result<Self, Fault> {
        if divisor.is_zero() {
            return Err(Fault::DivisionByZero);
        }
        if self.is_zero() {
            return Ok(Self::ZERO);
        }
        const POINT: u32 = PRECISION + 2;
        let quotient =
            (u128::from(self.significand()) << POINT) / u128::from(divisor.significand());
        let exponent = self.exponent() - divisor.exponent() + BIAS;
        Self::rounded((self.0 ^ divisor.0) & SIGN != 0, exponent, quotient as u64, POINT)
    }

    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        self.to_f64().total_cmp(&other.to_f64())
    }

    /// The part before the point.
    pub fn int(self) -> Self {
        match self.exponent() - BIAS {
            ..0 => Self::ZERO,
            whole_bits => {
                let fraction = (LEADING_ONE - 1).checked_shr(whole_bits as u32).unwrap_or(0);
                Self(self.0 & !(fraction << 8))
            }
        }
    }

    pub fn frac(self) -> Result<Self, Fault> {
        self.minus(self.int())
    }
}

impl Neg for Real {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        if self.is_zero() { self } else { Self(self.0 ^ SIGN) }
    }
}

/// `Trunc`. Callers round first for `Round`.
#[inline]
pub fn truncate(value: f64) -> Result<i32, Fault> {
    let fits = value > f64::from(i32::MIN) - 1.0 && value < f64::from(i32::MAX) + 1.0;
    if fits { Ok(value as i32) } else { Err(Fault::OutsideLongint) }
}
