//! The standard functions of a `Real`.

use std::f64::consts;

use super::{BIAS, Real};
use crate::fault::Fault;

const fn constant(value: f64) -> Real {
    match Real::from_f64(value) {
        Ok(real) => real,
        Err(_) => panic!("a constant is too large for a Real"),
    }
}

const HALF: Real = constant(0.5);
const LN_2: Real = constant(consts::LN_2);
const PI: Real = constant(consts::PI);
const HALF_PI: Real = constant(consts::FRAC_PI_2);
const TWO_PI: Real = constant(consts::TAU);

/// Taylor's series of sin(x)/x in x², highest term first. Stopping at x^15 is what makes
/// `Cos(0)` 0.9999999999945, and so `Trunc(100 * Cos(0))` 99, as measured. The last term
/// is fitted: with it 800 measured sines and cosines are exact, and without it 28 are not.
const SINE_SERIES: [Real; 8] = [
    constant(-0.998_95 / 1_307_674_368_000.0),
    constant(1.0 / 6_227_020_800.0),
    constant(-1.0 / 39_916_800.0),
    constant(1.0 / 362_880.0),
    constant(-1.0 / 5040.0),
    constant(1.0 / 120.0),
    constant(-1.0 / 6.0),
    Real::ONE,
];

/// One unit above the nearest Real. Only so are the measured `Ln` and `Exp` exact to the last bit.
const ROOT_2: Real = Real(constant(consts::SQRT_2).0 + 0x100);

/// The slope from which each step holds, its tangent, and its angle. Two of the angles were
/// measured to be two units below the nearest Real.
const ARCTANGENT_STEPS: [(f64, Real, Real); 4] = [
    (0.0, Real::ZERO, Real::ZERO),
    (
        0.131_652_497_587_4,
        constant(0.267_949_192_431_122_7),
        Real(constant(consts::PI / 12.0).0 - 0x200),
    ),
    (
        0.414_213_562_373_1,
        constant(0.577_350_269_189_625_7),
        Real(constant(consts::FRAC_PI_6).0 - 0x200),
    ),
    (0.767_326_987_979, Real::ONE, constant(consts::FRAC_PI_4)),
];

/// Of arctan(x)/x in x².
const ARCTANGENT_SERIES: [Real; 6] = [
    constant(-1.0 / 11.0),
    constant(1.0 / 9.0),
    constant(-1.0 / 7.0),
    constant(1.0 / 5.0),
    constant(-1.0 / 3.0),
    Real::ONE,
];

/// Of artanh(x)/x in x².
const LOGARITHM_SERIES: [Real; 7] = [
    constant(1.0 / 13.0),
    constant(1.0 / 11.0),
    constant(1.0 / 9.0),
    constant(1.0 / 7.0),
    constant(1.0 / 5.0),
    constant(1.0 / 3.0),
    Real::ONE,
];

/// Of 2^x: the powers of ln 2 over their factorials.
const POWER_SERIES: [Real; 9] = {
    let (mut series, mut term, mut power) = ([Real::ONE; 9], 1.0, 1);
    while power < series.len() {
        term *= consts::LN_2 / power as f64;
        series[series.len() - 1 - power] = constant(term);
        power += 1;
    }
    series
};

/// A logarithm below this exponent byte is rounding error, and becomes zero.
const SMALLEST_LOGARITHM: i32 = 103;

/// Below this exponent byte, sin x is x to the last bit.
const SMALL_ANGLE: i32 = 108;

impl Real {
    /// Newton's method, which ends one unit too high about a quarter of the time. Also gives the
    /// number of steps, on which the cost depends.
    pub fn sqrt(self) -> Result<(Self, u32), Fault> {
        if self.is_zero() {
            return Ok((Self::ZERO, 0));
        }
        if self.is_negative() {
            return Err(Fault::NegativeRoot);
        }
        let halved = 128 + ((self.exponent() - 128) >> 1);
        let mut root = Self(self.0 & !0xFF | halved as u64);
        let mut steps = 0;
        loop {
            let next = self.over(root)?.plus(root)?.times(HALF)?;
            let change = next.minus(root)?;
            (root, steps) = (next, steps + 1);
            if change.exponent() < halved - 20 {
                return Ok((root, steps));
            }
        }
    }

    pub fn sin(self) -> Result<Self, Fault> {
        if self.exponent() < SMALL_ANGLE {
            return Ok(self);
        }
        let mut angle = self;
        if angle.abs().compare(TWO_PI).is_ge() {
            angle = angle.over(TWO_PI)?.frac()?.times(TWO_PI)?;
        }
        if angle.is_negative() {
            angle = angle.plus(TWO_PI)?;
        }
        let below_axis = angle.compare(PI).is_ge();
        if below_axis {
            angle = angle.minus(PI)?;
        }
        if angle.compare(HALF_PI).is_ge() {
            angle = PI.minus(angle)?;
        }
        let sine = angle.times(angle)?.series(&SINE_SERIES)?.times(angle)?;
        Ok(if below_axis { -sine } else { sine })
    }

    pub fn cos(self) -> Result<Self, Fault> {
        HALF_PI.minus(self)?.sin()
    }

    /// From the nearest multiple of 15 degrees, by a series for the rest.
    pub fn arctan(self) -> Result<Self, Fault> {
        let is_steep = self.abs().compare(Self::ONE).is_ge();
        let slope = if is_steep { Self::ONE.over(self.abs())? } else { self.abs() };
        let (_, tangent, start) =
            ARCTANGENT_STEPS[ARCTANGENT_STEPS.partition_point(|step| step.0 <= slope.to_f64()) - 1];
        let rest = slope.minus(tangent)?.over(slope.times(tangent)?.plus(Self::ONE)?)?;
        let angle = rest.times(rest)?.series(&ARCTANGENT_SERIES)?.times(rest)?.plus(start)?;
        let angle = if is_steep { HALF_PI.minus(angle)? } else { angle };
        Ok(if self.is_negative() { -angle } else { angle })
    }

    /// The power of two, and a series for the rest, which is brought near 1 by the root of two.
    pub fn ln(self) -> Result<Self, Fault> {
        if self.is_zero() || self.is_negative() {
            return Err(Fault::LogarithmDomain);
        }
        let near_one = Self(self.0 & !0xFF | BIAS as u64).times(ROOT_2.times(HALF)?)?;
        let ratio = near_one.minus(Self::ONE)?.over(near_one.plus(Self::ONE)?)?;
        let half = ratio.times(ratio)?.series(&LOGARITHM_SERIES)?.times(ratio)?;
        let power = Self::from_integer(self.exponent() - BIAS).times(LN_2)?;
        let sum = half.plus(half)?.plus(LN_2.times(HALF)?)?.plus(power)?;
        Ok(if sum.exponent() < SMALLEST_LOGARITHM { Self::ZERO } else { sum })
    }

    /// As a power of two: the nearest whole number of halves, and a series for the rest. A negative
    /// argument goes through the reciprocal, so it overflows and never underflows.
    pub fn exp(self) -> Result<Self, Fault> {
        let power = self.abs().over(LN_2)?;
        let halves = libm::round(2.0 * power.to_f64()).min(1000.0) as i32;
        let rest = power.minus(Self::from_integer(halves).times(HALF)?)?;
        let mut result = rest.series(&POWER_SERIES)?;
        if halves % 2 == 1 {
            result = result.times(ROOT_2)?;
        }
        let result = Self::from_f64(libm::ldexp(result.to_f64(), halves / 2))?;
        if self.is_negative() { Self::ONE.over(result) } else { Ok(result) }
    }

    /// A polynomial by Horner's rule, the highest term first.
    fn series(self, terms: &[Self]) -> Result<Self, Fault> {
        terms.iter().try_fold(Self::ZERO, |sum, &term| sum.times(self)?.plus(term))
    }
}
