//! The standard functions of a `Real`.

use std::f64::consts;

use super::Real;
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
/// `Cos(0)` 0.9999999999945, and so `Trunc(100 * Cos(0))` 99, as measured.
const SINE_SERIES: [Real; 8] = [
    constant(-1.0 / 1_307_674_368_000.0),
    constant(1.0 / 6_227_020_800.0),
    constant(-1.0 / 39_916_800.0),
    constant(1.0 / 362_880.0),
    constant(-1.0 / 5040.0),
    constant(1.0 / 120.0),
    constant(-1.0 / 6.0),
    Real::ONE,
];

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
        let square = angle.times(angle)?;
        let series =
            SINE_SERIES.iter().try_fold(Self::ZERO, |sum, &term| sum.times(square)?.plus(term))?;
        let sine = series.times(angle)?;
        Ok(if below_axis { -sine } else { sine })
    }

    pub fn cos(self) -> Result<Self, Fault> {
        HALF_PI.minus(self)?.sin()
    }

    pub fn arctan(self) -> Result<Self, Fault> {
        Self::from_f64(libm::atan(self.to_f64()))
    }

    pub fn ln(self) -> Result<Self, Fault> {
        if self.is_zero() || self.is_negative() {
            return Err(Fault::LogarithmDomain);
        }
        Self::from_f64(libm::log(self.to_f64()))
    }

    /// As a power of two whose exponent is a Real, which is where Turbo Pascal's error comes from.
    /// A negative argument goes through the reciprocal, so it overflows and never underflows.
    pub fn exp(self) -> Result<Self, Fault> {
        let power = Self::from_f64(libm::exp2(self.abs().over(LN_2)?.to_f64()))?;
        if self.is_negative() { Self::ONE.over(power) } else { Ok(power) }
    }
}
