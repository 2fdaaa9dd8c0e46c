//! The transcendental functions: series in 113 bits, good to about 75, rounded once to 64.
//! A chip's own last bit may differ. In their usual ranges Borland's emulator has its own.

use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::{Alu, Exception, Extended, emulated};

const LN_2: u128 = 0x3FFE_62E4_2FEF_A39E_F357_93C7_6730_07E6;
const HALF_PI: u128 = 0x3FFF_921F_B544_42D1_8469_898C_C517_01B8;
/// The 80387 reduces angles by a value of 66 bits.
const CHIP_HALF_PI: u128 = HALF_PI >> 47 << 47;

/// Series are summed in fixed point, with this many bits after it.
const POINT: u32 = 120;

/// 1/n!.
const INVERSE_FACTORIALS: [i128; 22] = {
    let (mut terms, mut n) = ([1 << POINT; 22], 1);
    while n < terms.len() {
        terms[n] = terms[n - 1] / n as i128;
        n += 1;
    }
    terms
};

fn whole(number: i32) -> Quad {
    Quad::from_i128(number.into()).value
}

fn from_f64(value: f64) -> Quad {
    Double::from_bits(value.to_bits().into()).convert(&mut false).value
}

fn to_f64(value: Quad) -> f64 {
    let double: Double = value.convert(&mut false).value;
    f64::from_bits(double.to_bits() as u64)
}

/// The sum of `x^k / (first + k * step)!`, for `x` from -1 to 1.
fn series(x: Quad, first: usize, step: usize) -> Quad {
    let terms = INVERSE_FACTORIALS[first..].iter().step_by(step);
    const HALF: u32 = POINT / 2;
    let halves = |value: i128| (value >> HALF, value & ((1 << HALF) - 1));
    let (x_high, x_low) = halves(x.scalbn(POINT as i32).to_i128(POINT as usize + 2).value);
    let sum = terms.rev().fold(0, |sum, term| {
        let (high, low) = halves(sum);
        high * x_high + ((high * x_low + low * x_high) >> HALF) + term
    });
    Quad::from_i128(sum).value.scalbn(-(POINT as i32))
}

/// For `x` up to ln 2.
fn exp_minus_one(x: Quad) -> Quad {
    (series(x, 1, 1) * x).value
}

/// The sine of an angle and so many quarter turns.
fn sine(angle: Quad, quarters: i128, quarter: Quad) -> Quad {
    // Below this the multiple of a quarter turn is exact.
    const SMALL: i32 = 40;
    let angle = if angle.ilogb() < SMALL { angle } else { angle.c_fmod(quarter.scalbn(2)).value };
    let turns = (angle / quarter).value.round_to_integral(Round::NearestTiesToEven).value;
    let rest = (angle - (turns * quarter).value).value;
    let (square, quadrant) = (-(rest * rest).value, turns.to_i128(64).value + quarters);
    let value =
        if quadrant & 1 == 0 { (series(square, 1, 2) * rest).value } else { series(square, 0, 2) };
    if quadrant & 2 == 0 { value } else { -value }
}

/// ln(1 + x) for `x` from -1/2 to 1: a double's answer, and one step of Newton's method.
fn ln_of_one_plus(x: Quad) -> Quad {
    let guess = from_f64(libm::log1p(to_f64(x)));
    let error = ((exp_minus_one(-guess) * (whole(1) + x).value).value + x).value;
    (guess + error).value
}

impl Alu {
    fn rounded(&mut self, value: Quad) -> Extended {
        Extended::pack(self.note(value.convert_r(self.rounding(), &mut false)))
    }

    fn circular(&mut self, angle: Extended, quarters: i128, quarter: Quad) -> Extended {
        if let Some(value) = self.emulated_sine(angle, quarters == 1) {
            return value;
        }
        if !angle.is_finite() {
            return self.invalid();
        }
        self.rounded(sine(angle.widen(), quarters, quarter))
    }

    pub(crate) fn sin(&mut self, angle: Extended) -> Extended {
        self.circular(angle, 0, Quad::from_bits(CHIP_HALF_PI))
    }

    pub(crate) fn cos(&mut self, angle: Extended) -> Extended {
        self.circular(angle, 1, Quad::from_bits(CHIP_HALF_PI))
    }

    /// Turbo Pascal's `Sin` or `Cos`. It reduces the angle itself, by its own `Pi`, whose sine is so 0.
    pub fn library_sine(&mut self, angle: Extended, is_cosine: bool) -> Extended {
        let value = self.circular(angle.abs(), is_cosine.into(), Extended::PI.widen().scalbn(-1));
        if angle.is_negative() && !is_cosine { -value } else { value }
    }

    pub(crate) fn tan(&mut self, angle: Extended) -> Extended {
        let (sine, cosine) = (self.sin(angle), self.cos(angle));
        self.divide(sine, cosine)
    }

    /// The angle of the point (x, y): a double's answer, and what is left after turning back by it.
    pub fn arctan(&mut self, y: Extended, x: Extended) -> Extended {
        if x == Extended::ONE
            && let Some(angle) = self.emulated_arctan(y)
        {
            return angle;
        }
        if y.is_nan() || x.is_nan() {
            return self.invalid();
        }
        let quarter = Quad::from_bits(HALF_PI);
        let larger = y.parts().1.max(x.parts().1) + 63;
        let [y, x] = [y, x].map(|part| part.widen().scalbn(-larger));
        let guess = libm::atan2(to_f64(y), to_f64(x));
        if !y.is_finite() || !x.is_finite() || y.is_zero() {
            let eighths = libm::round(guess / std::f64::consts::FRAC_PI_4);
            return self.rounded((from_f64(eighths) * quarter).value.scalbn(-1));
        }
        let guess = from_f64(guess);
        let [sine, cosine] = [0, 1].map(|quarters| sine(guess, quarters, quarter));
        let across = ((y * cosine).value - (x * sine).value).value;
        let along = ((x * cosine).value + (y * sine).value).value;
        self.rounded((guess + (across / along).value).value)
    }

    /// 2^x - 1. Outside -1 to 1 the chip leaves `x` as it is.
    pub(crate) fn power_minus_one(&mut self, x: Extended) -> Extended {
        match self.compare(x.abs(), Extended::ONE) {
            Some(ordering) if ordering.is_le() => {
                self.rounded(exp_minus_one((x.widen() * Quad::from_bits(LN_2)).value))
            }
            _ => x,
        }
    }

    pub fn exp(&mut self, x: Extended) -> Extended {
        self.power(x, if self.is_emulator { emulated::LOG2_E } else { Extended::LOG2_E })
    }

    /// 2^(x * factor), in the steps in which a program gets it from the chip.
    pub(crate) fn power(&mut self, x: Extended, factor: Extended) -> Extended {
        let power = self.multiply(x, factor);
        if let Some(value) = self.emulated_power(power) {
            return value;
        }
        let whole = self.whole(power, false);
        let fraction = self.subtract(power, whole);
        let less_one = self.power_minus_one(fraction);
        let unscaled = self.add(less_one, Extended::ONE);
        self.scale(unscaled, whole)
    }

    /// y * log2(x).
    pub fn log(&mut self, y: Extended, x: Extended) -> Extended {
        match self.emulated_log(x) {
            Some(log) => self.multiply(log, y),
            None => self.wide_log(y, x.widen()),
        }
    }

    /// y * log2(1 + x).
    pub(crate) fn log_of_one_plus(&mut self, y: Extended, x: Extended) -> Extended {
        let x = x.widen();
        if x.ilogb() >= -1 || x.is_nan() {
            return self.wide_log(y, (whole(1) + x).value);
        }
        let log = (ln_of_one_plus(x) / Quad::from_bits(LN_2)).value;
        self.rounded((y.widen() * log).value)
    }

    fn wide_log(&mut self, y: Extended, x: Quad) -> Extended {
        let log = if x.is_zero() {
            self.raise(Exception::ZeroDivide);
            -Quad::INFINITY
        } else if x.is_negative() || x.is_nan() {
            return self.invalid();
        } else if x.is_infinite() {
            x
        } else {
            // Near 1 the power must be 0, or the sum would lose its low bits.
            let power = if x.ilogb() == -1 { 0 } else { x.ilogb() };
            let natural = ln_of_one_plus((x.scalbn(-power) - whole(1)).value);
            ((natural / Quad::from_bits(LN_2)).value + whole(power)).value
        };
        let product = self.note(y.widen() * log);
        self.rounded(product)
    }
}
