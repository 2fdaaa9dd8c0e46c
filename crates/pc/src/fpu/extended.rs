//! The 80-bit format, and the conversions that need no rounding mode.

use std::cmp::Ordering;
use std::ops::Neg;

use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::usual;

pub(super) const BIAS: i32 = 16383;
const SIGN: u128 = 1 << 79;
/// Longer numerals are refused, since reading one takes time that grows with its square.
const LONGEST_NUMERAL: usize = 1000;

/// The ten bytes as a little-endian number: 64 bits of significand, 15 of exponent, and the sign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extended(pub(crate) u128);

impl Extended {
    pub const ZERO: Self = Self(0);
    pub const HALF: Self = Self(0x3FFE_8000_0000_0000_0000);
    pub const ONE: Self = Self(0x3FFF_8000_0000_0000_0000);
    pub const PI: Self = Self(0x4000_C90F_DAA2_2168_C235);
    pub const LN_2: Self = Self(0x3FFE_B172_17F7_D1CF_79AC);
    pub(crate) const LOG2_E: Self = Self(0x3FFF_B8AA_3B29_5C17_F0BC);
    pub(crate) const LOG2_10: Self = Self(0x4000_D49A_784B_CD1B_8AFE);
    pub(crate) const LOG10_2: Self = Self(0x3FFD_9A20_9A84_FBCF_F799);
    pub(super) const INFINITY: Self = Self(0x7FFF_8000_0000_0000_0000);
    /// What an invalid operation gives while its exception is masked.
    pub(super) const INDEFINITE: Self = Self(0xFFFF_C000_0000_0000_0000);

    #[inline]
    pub fn from_bytes(bytes: [u8; 10]) -> Self {
        let [low @ .., y, z] = bytes;
        Self(u128::from(u64::from_le_bytes(low)) | u128::from(u16::from_le_bytes([y, z])) << 64)
    }

    #[inline]
    pub fn to_bytes(self) -> [u8; 10] {
        let [bytes @ .., _, _, _, _, _, _] = self.0.to_le_bytes();
        bytes
    }

    /// `magnitude * 2^power`, which must be zero or within the normal range.
    #[inline]
    pub fn from_parts(negative: bool, magnitude: u64, power: i32) -> Self {
        let sign = u128::from(negative) * SIGN;
        if magnitude == 0 {
            return Self(sign);
        }
        let zeros = magnitude.leading_zeros();
        let exponent = (BIAS + 63 + power - zeros as i32) as u128;
        Self(sign | exponent << 64 | u128::from(magnitude << zeros))
    }

    /// The magnitude and power of a finite number, as [`from_parts`](Self::from_parts) takes them.
    #[inline]
    pub fn parts(self) -> (u64, i32) {
        (self.0 as u64, self.exponent().max(1) - BIAS - 63)
    }

    #[inline]
    pub(super) fn exponent(self) -> i32 {
        (self.abs().0 >> 64) as i32
    }

    #[inline]
    pub fn from_integer(value: i64) -> Self {
        Self::from_parts(value < 0, value.unsigned_abs(), 0)
    }

    #[inline]
    pub fn from_single(bits: u32) -> Self {
        usual::widen(bits.into(), 23, 8)
            .unwrap_or_else(|| Self::pack(Single::from_bits(bits.into()).convert(&mut false).value))
    }

    #[inline]
    pub fn from_double(bits: u64) -> Self {
        usual::widen(bits, 52, 11)
            .unwrap_or_else(|| Self::pack(Double::from_bits(bits.into()).convert(&mut false).value))
    }

    /// The nearest double.
    pub fn to_f64(self) -> f64 {
        let double: Double = self.unpack().convert(&mut false).value;
        f64::from_bits(double.to_bits() as u64)
    }

    /// The nearest number to digits with a point and an exponent, or without. `None` if it is too large.
    pub fn parse(numeral: &str) -> Option<Self> {
        if numeral.len() > LONGEST_NUMERAL {
            return None;
        }
        let value = X87DoubleExtended::from_str_r(numeral, Round::NearestTiesToEven).ok()?.value;
        value.is_finite().then(|| Self::pack(value))
    }

    /// True of minus zero too.
    #[inline]
    pub fn is_negative(self) -> bool {
        self.0 & SIGN != 0
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.abs() == Self::ZERO
    }

    #[inline]
    pub fn is_finite(self) -> bool {
        self.unpack().is_finite()
    }

    pub fn is_nan(self) -> bool {
        self.unpack().is_nan()
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self(self.0 & !SIGN)
    }

    /// `None` if either is not a number.
    #[inline]
    pub fn compare(self, other: Self) -> Option<Ordering> {
        self.unpack().partial_cmp(&other.unpack())
    }

    #[inline]
    pub(super) fn unpack(self) -> X87DoubleExtended {
        X87DoubleExtended::from_bits(self.0)
    }

    #[inline]
    pub(super) fn pack(value: X87DoubleExtended) -> Self {
        Self(value.to_bits())
    }

    /// With 113 bits, in which functions are worked out.
    pub(super) fn widen(self) -> Quad {
        self.unpack().convert(&mut false).value
    }
}

impl Neg for Extended {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0 ^ SIGN)
    }
}
