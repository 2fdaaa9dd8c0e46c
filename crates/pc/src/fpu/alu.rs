//! Arithmetic under a control word. The rounding itself is LLVM's, through `rustc_apfloat`.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

use super::{Extended, usual};

/// Each is a flag of the status word and a mask of the control word. Denormal operands raise nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exception {
    Invalid = 0x01,
    ZeroDivide = 0x04,
    Overflow = 0x08,
    Underflow = 0x10,
    Inexact = 0x20,
}

impl Exception {
    /// The runtime error that Turbo Pascal makes of it.
    pub fn error_number(self) -> u16 {
        match self {
            Self::ZeroDivide => 200,
            Self::Overflow => 205,
            Self::Underflow => 206,
            Self::Invalid | Self::Inexact => 207,
        }
    }
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Alu {
    pub(crate) control: u16,
    /// The exception flags of the status word.
    pub(crate) raised: u16,
    /// Borland's emulator rounds some things otherwise than the chip.
    pub(super) is_emulator: bool,
}

/// A chip as Turbo Pascal sets it up.
impl Default for Alu {
    fn default() -> Self {
        Self { control: Self::PASCAL_CONTROL, raised: 0, is_emulator: false }
    }
}

impl Alu {
    /// 64 bits, round to nearest, and every exception masked.
    pub(super) const RESET_CONTROL: u16 = 0x037F;
    /// The same with only underflow and inexact results masked.
    pub(super) const PASCAL_CONTROL: u16 = 0x1330;

    pub fn raise(&mut self, exception: Exception) {
        self.raised |= exception as u16;
    }

    #[inline]
    pub(crate) fn unmasked(&self) -> u16 {
        self.raised & !self.control & 0x3F
    }

    /// The gravest exception that is raised and not masked. Those are then cleared.
    #[inline]
    pub fn take_exception(&mut self) -> Option<Exception> {
        use Exception::*;
        let unmasked = self.unmasked();
        if unmasked == 0 {
            return None;
        }
        self.raised &= !unmasked;
        [Invalid, ZeroDivide, Overflow, Underflow, Inexact]
            .into_iter()
            .find(|&exception| unmasked & exception as u16 != 0)
    }

    #[inline]
    pub(super) fn rounding(&self) -> Round {
        match self.control >> 10 & 3 {
            0 => Round::NearestTiesToEven,
            1 => Round::TowardNegative,
            2 => Round::TowardPositive,
            _ => Round::TowardZero,
        }
    }

    /// The library's flags are in the chip's order, without the one for denormal operands.
    #[inline]
    pub(super) fn note<T>(&mut self, result: StatusAnd<T>) -> T {
        let flags = u16::from(result.status.bits());
        self.raised |= flags & 1 | (flags & !1) << 1;
        result.value
    }

    pub(crate) fn invalid(&mut self) -> Extended {
        self.raise(Exception::Invalid);
        Extended::INDEFINITE
    }

    /// Shortens a result as the precision field asks, which leaves the exponent its whole range.
    #[inline]
    fn finish(&mut self, result: StatusAnd<X87DoubleExtended>) -> Extended {
        let value = self.note(result);
        match self.control >> 8 & 3 {
            0 => self.shorten::<Single>(value),
            2 => self.shorten::<Double>(value),
            _ => Extended::pack(value),
        }
    }

    #[cold]
    fn shorten<T>(&mut self, value: X87DoubleExtended) -> Extended
    where
        T: FloatConvert<X87DoubleExtended>,
        X87DoubleExtended: FloatConvert<T>,
    {
        if !value.is_finite_non_zero() {
            return Extended::pack(value);
        }
        let power = value.ilogb();
        let short: T = self.note(value.scalbn(-power).convert_r(self.rounding(), &mut false));
        Extended::pack(short.convert(&mut false).value.scalbn(power))
    }

    /// Takes a result of [`usual`], if the control word says 64 bits and to the nearest.
    #[inline(always)]
    fn usually<T>(&mut self, result: Option<(T, bool)>) -> Option<T> {
        let (value, is_inexact) = result.filter(|_| self.control & 0x0F00 == 0x0300)?;
        self.raised |= u16::from(is_inexact) * Exception::Inexact as u16;
        Some(value)
    }

    #[inline]
    pub fn add(&mut self, left: Extended, right: Extended) -> Extended {
        if let Some(sum) = self.usually(usual::add(left, right, self.is_emulator)) {
            return sum;
        }
        let rounding = match self.rounding() {
            // The emulator takes 1 + 2^-64 upwards.
            Round::NearestTiesToEven if self.is_emulator => Round::NearestTiesToAway,
            rounding => rounding,
        };
        self.finish(left.unpack().add_r(right.unpack(), rounding))
    }

    #[inline]
    pub fn subtract(&mut self, left: Extended, right: Extended) -> Extended {
        self.add(left, -right)
    }

    #[inline]
    pub fn multiply(&mut self, left: Extended, right: Extended) -> Extended {
        self.usually(usual::multiply(left, right, self.is_emulator))
            .unwrap_or_else(|| self.finish(left.unpack().mul_r(right.unpack(), self.rounding())))
    }

    #[inline]
    pub fn divide(&mut self, left: Extended, right: Extended) -> Extended {
        self.usually(usual::divide(left, right, self.is_emulator))
            .unwrap_or_else(|| self.finish(left.unpack().div_r(right.unpack(), self.rounding())))
    }

    #[inline]
    pub fn compare(&mut self, left: Extended, right: Extended) -> Option<Ordering> {
        let ordering = left.compare(right);
        if ordering.is_none() {
            self.raise(Exception::Invalid);
        }
        ordering
    }

    /// The library has no square root. The integer one gives 64 bits, and its remainder the next.
    pub fn sqrt(&mut self, value: Extended) -> Extended {
        if let Some(root) = self.emulated_sqrt(value) {
            return root;
        }
        if value.is_zero() || value == Extended::INFINITY {
            return value;
        }
        if value.is_negative() || value.is_nan() {
            return self.invalid();
        }
        let (magnitude, power) = value.parts();
        let spare = u128::from(magnitude).leading_zeros() as i32;
        let shift = spare - ((power - spare) & 1);
        let square = u128::from(magnitude) << shift;
        let root = square.isqrt();
        let rest = square - root * root;
        let bits = root << 2 | u128::from(rest > root) << 1 | u128::from(rest != 0);
        let rounded = X87DoubleExtended::from_u128_r(bits, self.rounding());
        self.finish(rounded.map(|root| root.scalbn((power - shift) / 2 - 2)))
    }

    /// A whole number, by the rounding mode or else towards zero.
    pub fn whole(&mut self, value: Extended, truncates: bool) -> Extended {
        let rounding = if truncates { Round::TowardZero } else { self.rounding() };
        Extended::pack(self.note(value.unpack().round_to_integral(rounding)))
    }

    /// The same as an integer of `bits` bits, if it fits. That raises nothing.
    #[inline]
    pub fn integer(&mut self, value: Extended, bits: usize, truncates: bool) -> Option<i64> {
        let rounding = if truncates { Round::TowardZero } else { self.rounding() };
        let result = value.unpack().to_i128_r(bits, rounding, &mut false);
        (!result.status.contains(Status::INVALID_OP)).then(|| self.note(result) as i64)
    }

    /// `value * 2^power`, the power cut to a whole number.
    pub fn scale(&mut self, value: Extended, power: Extended) -> Extended {
        const BEYOND_RANGE: f64 = 40_000.0;
        if power.is_nan() {
            return self.invalid();
        }
        let power = self.whole(power, true).to_f64().clamp(-BEYOND_RANGE, BEYOND_RANGE);
        let scaled = value.unpack().scalbn_r(power as i32, self.rounding());
        if scaled.is_infinite() && value.is_finite() {
            self.raise(Exception::Overflow);
        }
        Extended::pack(scaled)
    }

    /// What is left after taking out whole multiples, and the low three bits of their number.
    /// That is the `nearest` one, or else cut towards zero.
    pub(crate) fn remainder(
        &mut self,
        dividend: Extended,
        divisor: Extended,
        nearest: bool,
    ) -> (Extended, u8) {
        let (dividend, divisor) = (dividend.unpack(), divisor.unpack());
        // Whole multiples of eight change neither part of the answer.
        let reduced = self.note(dividend.c_fmod(divisor.scalbn(3)));
        let rest =
            self.note(if nearest { reduced.ieee_rem(divisor) } else { reduced.c_fmod(divisor) });
        let quotient = ((reduced - rest).value / divisor).value.abs();
        let quotient = quotient.to_u128_r(8, Round::NearestTiesToEven, &mut false).value;
        (Extended::pack(rest), quotient as u8 & 7)
    }

    #[inline]
    fn narrow<T: Float>(&mut self, value: Extended) -> u128
    where
        X87DoubleExtended: FloatConvert<T>,
    {
        let narrow: T = self.note(value.unpack().convert_r(self.rounding(), &mut false));
        if self.is_emulator && narrow.is_denormal() { 0 } else { narrow.to_bits() }
    }

    #[inline]
    pub fn single(&mut self, value: Extended) -> u32 {
        self.usually(usual::narrow(value, 23, 8))
            .unwrap_or_else(|| self.narrow::<Single>(value) as u64) as u32
    }

    #[inline]
    pub fn double(&mut self, value: Extended) -> u64 {
        self.usually(usual::narrow(value, 52, 11))
            .unwrap_or_else(|| self.narrow::<Double>(value) as u64)
    }

    pub fn is_emulator(&self) -> bool {
        self.is_emulator
    }
}
