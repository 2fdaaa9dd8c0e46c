//! The transcendental functions, by the methods of `numbers/ARITHMETIC.md` in the reference data.
//!
//! Operands are in the ROM's order, because a product's cost depends on its left one. Constants
//! are written as stored: two hexadecimal digits of sign and exponent, then ten decimal ones.

use super::MathError::{BadValue, Overflow};
use super::{BIAS, Computed, Number};
use crate::costs::{Cycles, arithmetic as cost};

const TWO: Number = Number(0x4002_0000_0000);
const HALF: Number = Number(0x3F50_0000_0000);
const NEARLY_ONE: Number = Number(0x3F99_9999_9999);
const NINETY: Number = Number(0x4090_0000_0000);
const HALF_PI: Number = Number(0x4001_5707_9632);
const QUARTER_PI: Number = Number(0x3F78_5398_1634);
const ONE_DEGREE: Number = Number(0x3F01_7453_2925);
const ROOT_OF_TEN: Number = Number(0x4003_1622_7766);
const LOG_OF_E: Number = Number(0x3F43_4294_4819);
const RANDOM_RANGE: Number = Number(0x4206_5536_0000);
const ROOT_STEPS: usize = 7;

/// Coefficients, from the highest power down.
#[rustfmt::skip]
const SINE: [u64; 6] = [
    0xBD03_5514_9939, 0x3E01_6044_2752, 0xBE46_8175_4355, 0x3F07_9692_6239, 0xBF64_5964_0867,
    0x4001_5707_9632,
];
#[rustfmt::skip]
const ARCTANGENT: [u64; 11] = [
    0x3E16_0544_4900, 0xBE95_6838_4500, 0x3F02_6879_9416, 0xBF04_9278_9080, 0x3F07_0315_2000,
    0xBF08_9229_1244, 0x3F11_0840_0911, 0xBF14_2831_5604, 0x3F19_9998_7744, 0xBF33_3333_3113,
    0x3F99_9999_9999,
];
#[rustfmt::skip]
const LOGARITHM: [u64; 10] = [
    0x3F49_1557_1108, 0xBF51_7049_4708, 0x3F39_2057_6195, 0xBF04_3963_0355, 0x3F10_0930_1264,
    0x3F09_3908_0460, 0x3F12_4258_4742, 0x3F17_3712_0608, 0x3F28_9529_7117, 0x3F86_8588_9644,
];
#[rustfmt::skip]
const ROOT_OF_POWER_OF_TEN: [u64; 10] = [
    0x3D17_9419_0000, 0x3D57_3305_0000, 0x3E05_5476_6200, 0x3E32_1962_2700, 0x3F01_6860_3036,
    0x3F07_3203_2741, 0x3F25_4334_5675, 0x3F66_2737_3050, 0x4001_1512_9255, 0x3F99_9999_9999,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Angles {
    Radians,
    Degrees,
}

impl Number {
    pub fn sine(self, angles: Angles, spent: &mut Cycles) -> Computed {
        self.abs().sine_from_quadrant(if self.is_negative() { 2 } else { 0 }, angles, spent)
    }

    pub fn cosine(self, angles: Angles, spent: &mut Cycles) -> Computed {
        self.abs().sine_from_quadrant(1, angles, spent)
    }

    pub fn arctangent(self, angles: Angles, spent: &mut Cycles) -> Computed {
        *spent += cost::ARCTANGENT;
        let mut angle;
        if self.exponent() < BIAS {
            angle = self.odd_polynomial(&ARCTANGENT, spent)?;
        } else {
            *spent += cost::ARCTANGENT_REDUCTION;
            let reduced = self.abs().centred_on(NEARLY_ONE, spent)?;
            angle = reduced.odd_polynomial(&ARCTANGENT, spent)?.add(QUARTER_PI, spent)?;
            if self.is_negative() {
                angle = angle.negated();
            }
        }
        match angles {
            Angles::Radians => Ok(angle),
            Angles::Degrees => {
                *spent += cost::LOAD;
                angle.divide(ONE_DEGREE, spent)
            }
        }
    }

    /// Newton's method on the digits alone.
    pub fn square_root(self, spent: &mut Cycles) -> Computed {
        if self.is_negative() {
            return Err(BadValue);
        }
        *spent += cost::ROOT - cost::ROOT_OF_ZERO_SAVING * u32::from(self.is_zero());
        let scale = self.exponent() + 1 - BIAS;
        let mut square = self;
        if scale != 0 {
            *spent += cost::ROOT_SCALING;
            square = self.divide(Self::ten_to(2 * scale), spent)?;
        }
        let mut root = TWO.subtract(square, spent)?.multiply(square, spent)?;
        for step in 1..=ROOT_STEPS {
            *spent += cost::ROOT_STEP;
            let quotient = square.divide(root, spent).unwrap_or_default();
            let correction = quotient.subtract(root, spent)?.multiply(HALF, spent)?;
            if correction.is_zero() {
                break;
            }
            let better = correction.add(root, spent)?;
            if step < ROOT_STEPS {
                root = better;
            }
        }
        if scale == 0 { Ok(root) } else { root.multiply(Self::ten_to(scale), spent) }
    }

    pub fn log(self, spent: &mut Cycles) -> Computed {
        *spent += cost::LOAD;
        self.log10(spent)?.divide(LOG_OF_E, spent)
    }

    pub fn log10(self, spent: &mut Cycles) -> Computed {
        if self.is_zero() || self.is_negative() {
            return Err(BadValue);
        }
        *spent += cost::LOGARITHM;
        let power = 2 * (self.exponent() - BIAS) + i32::from(self.first_pair() >= 0x10);
        let reduced = self.divide(Self::ten_to(power), spent)?.centred_on(ROOT_OF_TEN, spent)?;
        let fraction = reduced.odd_polynomial(&LOGARITHM, spent)?.add(HALF, spent)?;
        let whole = Self::from_integer(power.unsigned_abs() as u16, spent);
        if power < 0 { whole.negated() } else { whole }.add(fraction, spent)
    }

    /// BASIC hides the error in the logarithm of 1 by clearing the exponent, and only that.
    pub fn without_log_error(self) -> Self {
        let tiny = i32::from(self.head()) == BIAS - 5 && self.first_pair() < 8;
        if tiny { Self::new(0, self.digits()) } else { self }
    }

    pub fn exp(self, spent: &mut Cycles) -> Computed {
        *spent += cost::LOAD;
        self.multiply(LOG_OF_E, spent)?.exp10(spent)
    }

    pub fn exp10(self, spent: &mut Cycles) -> Computed {
        *spent += cost::EXPONENTIAL;
        let (mut whole, mut fraction) = (0, self.abs());
        if self.exponent() >= BIAS {
            *spent += cost::EXPONENTIAL_REDUCTION;
            whole = fraction.to_integer(spent).ok().filter(|&whole| whole < 128).ok_or(Overflow)?;
            fraction = fraction.subtract(Self::from_integer(whole, spent), spent)?;
        }
        let root = fraction.polynomial(ROOT_OF_POWER_OF_TEN.map(Self), spent)?;
        let mut result = root.multiply(root, spent)?;
        if whole > 0 {
            result = match result.multiply(Self::ten_to(whole.into()), spent) {
                // The ROM divides by the product although it overflowed, and the quotient vanishes.
                Err(_) if self.is_negative() => {
                    Self::ONE.divide(result, spent)?;
                    return Ok(Self::ZERO);
                }
                product => product?,
            };
        }
        if self.is_negative() {
            *spent += cost::LOAD * 2;
            result = Self::ONE.divide(result, spent)?;
        }
        Ok(result)
    }

    pub fn power(self, exponent: Self, spent: &mut Cycles) -> Computed {
        if exponent.is_zero() {
            *spent += cost::POWER_OF_ZERO;
            return Ok(Self::ONE);
        }
        if self.is_zero() {
            return if exponent.is_negative() { Err(BadValue) } else { Ok(self) };
        }
        if self.is_negative() && !exponent.is_whole() {
            return Err(BadValue);
        }
        *spent += cost::POWER;
        let mut result = self.abs().log10(spent)?.multiply(exponent, spent)?.exp10(spent)?;
        // Whole powers come out a little low, so BASIC rounds them up.
        if self.is_whole() && exponent.is_whole() && !exponent.is_negative() && !result.is_whole() {
            result = result.split().0.add(Self::ONE, spent)?;
        }
        let odd = exponent.exponent() < BIAS + 5 && exponent.last_whole_pair() % 2 == 1;
        Ok(if self.is_negative() && odd { result.negated() } else { result })
    }

    /// RND's result for two random bytes.
    pub fn from_random(bits: u16, spent: &mut Cycles) -> Computed {
        Self::from_integer(bits, spent).divide(RANDOM_RANGE, spent)
    }

    /// Horner's rule.
    pub fn polynomial(
        self,
        coefficients: impl IntoIterator<Item = Self>,
        spent: &mut Cycles,
    ) -> Computed {
        let mut coefficients = coefficients.into_iter();
        let first = coefficients.next().unwrap_or_default();
        coefficients.try_fold(first, |sum, next| sum.multiply(self, spent)?.add(next, spent))
    }

    fn sine_from_quadrant(self, mut quadrant: u8, angles: Angles, spent: &mut Cycles) -> Computed {
        *spent += cost::SINE;
        let right_angle = if angles == Angles::Degrees { NINETY } else { HALF_PI };
        let mut part = self.divide(right_angle, spent)?;
        if part.exponent() >= BIAS + 4 {
            return Err(BadValue);
        }
        if part.exponent() >= BIAS {
            *spent += cost::SINE_REDUCTION;
            quadrant += part.last_whole_pair();
            // The ROM fails to clear the last pair of the whole part, so the fraction loses it.
            let uncleared = if part.exponent() < BIAS + 3 { part.0 & 0xFF } else { 0 };
            part = part.subtract(Self(part.split().0.0 | uncleared), spent)?;
        }
        if quadrant & 1 != 0 {
            *spent += cost::SINE_REFLECTION;
            part = Self::ONE.subtract(part, spent)?;
        }
        let sine = part.odd_polynomial(&SINE, spent)?;
        Ok(if quadrant & 2 != 0 { sine.negated() } else { sine })
    }

    /// P(x²)·x.
    fn odd_polynomial(self, coefficients: &[u64], spent: &mut Cycles) -> Computed {
        let coefficients = coefficients.iter().copied().map(Self);
        self.multiply(self, spent)?.polynomial(coefficients, spent)?.multiply(self, spent)
    }

    /// (x - c) / (x + c).
    fn centred_on(self, centre: Self, spent: &mut Cycles) -> Computed {
        let sum = self.add(centre, spent)?;
        self.subtract(centre, spent)?.divide(sum, spent)
    }

    fn ten_to(power: i32) -> Self {
        let digits = if power % 2 == 0 { 0x01_0000_0000 } else { 0x10_0000_0000 };
        Self::new((BIAS + power.div_euclid(2)) as u8, digits)
    }

    fn is_whole(self) -> bool {
        self.split().1 == 0
    }

    /// The value of the two digits before the point.
    fn last_whole_pair(self) -> u8 {
        super::to_binary(self.digits() >> (8 * self.fraction_pairs()) & 0xFF) as u8
    }
}
