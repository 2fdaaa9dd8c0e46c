//! The last bits of Borland's emulator, which are not a chip's.
//!
//! It works on 16-bit words and saves steps, so its products and quotients can be a unit out. Its
//! functions are short series in 64-bit fixed point. The coefficients and constants are figures of
//! the emulator's; they lie near Taylor's. `tests/reference/pascal/floats/fbits` checks every bit.

use super::{Alu, Extended};

/// In units of 2^-64, from the first power on. Of sin(x)/x and cos(x), in x².
#[rustfmt::skip]
const SINE: [i64; 7] = [
    -3_074_457_345_618_258_614, 153_722_867_280_913_411, -3_660_068_268_598_451,
    50_834_281_531_502, -462_129_873_094, 2_962_375_948, -14_042_581,
];
#[rustfmt::skip]
const COSINE: [i64; 7] = [
    -9_223_372_036_854_775_688, 768_614_336_404_560_550, -25_620_477_880_100_479,
    457_508_533_249_775, -5_083_427_032_605, 38_508_671_247, -209_442_819,
];
/// Of (e^x - 1)/x, in 2x.
#[rustfmt::skip]
const EXPONENTIAL: [i64; 12] = [
    4_611_686_018_427_387_907, 768_614_336_404_564_649, 96_076_792_050_570_616,
    9_607_679_205_057_318, 800_639_933_754_140, 57_188_566_694_396, 3_574_285_423_124,
    198_571_420_702, 9_928_552_524, 451_284_625, 18_839_121, 732_357,
];
/// Of artanh(x)/x, in (4x)².
#[rustfmt::skip]
const LOGARITHM: [i64; 8] = [
    384_307_168_202_282_344, 14_411_518_807_585_978, 643_371_375_313_831, 31_274_997_800_269,
    1_599_286_760_996, 84_589_456_697, 4_555_069_181, 283_409_077,
];
/// Of arctan(x)/x, in (8x)².
#[rustfmt::skip]
const ARCTANGENT: [i64; 7] = [
    -96_076_792_050_570_583, 900_719_925_473_982, -10_052_677_738_109, 122_167_951_036,
    -1_561_788_252, 20_626_392, -265_226,
];
/// The slope above which each step holds, its angle, and the tangent of that.
const ARCTANGENT_STEPS: [[u128; 3]; 3] = [
    [0x3FFB_E700_0000_0000_0000, 0x3FFC_E607_1DB2_B064_FA9C, 0x3FFC_E9FA_09BD_1FD9_6EE6],
    [0x3FFD_B35C_64EE_7BD6_A4BD, 0x3FFD_E607_1DB2_B064_FA9C, 0x3FFD_F6DD_845B_BD35_7B8D],
    [0x3FFE_A111_3074_FC47_85B5, 0x3FFE_AC85_5646_044B_BBF5, 0x3FFE_CC73_80DB_0235_D57F],
];

/// Cut off, not rounded, which shows in large powers.
pub(super) const LOG2_E: Extended = Extended(Extended::LOG2_E.0 - 1);
/// Of the root of two, a unit too high.
const ROOT_2: u64 = 0xB504_F333_F9DE_6485;
/// Below this power of two, a series is not worth summing.
const SMALL: i32 = -32;

/// It leaves out the product of the low halves, taken as signed.
#[inline(always)]
pub(super) fn product(left: u64, right: u64) -> u128 {
    let omitted = i64::from(left as i32) * i64::from(right as i32);
    (u128::from(left) * u128::from(right)).saturating_add_signed((-omitted).into())
}

/// The quotient of two significands, times 2^72. Each of four steps divides what is left by the
/// divisor's top word and overshoots, so that the next goes back.
#[inline]
pub(super) fn quotient(dividend: u64, divisor: u64) -> u128 {
    let (dividend, whole, top) = (i128::from(dividend), i128::from(divisor), divisor >> 48);
    let step = |rest: i128| i128::from(rest as u64 / top + 1);
    let first = step(dividend >> 32);
    let rest = first * whole - (dividend << 16);
    let second = step(rest >> 32);
    let rest = (((second * whole) >> 16) - rest).max(0);
    let third = step(rest >> 16);
    let rest = (((third * (whole >> 16)) >> 16) - rest).max(0) as u64;
    let last = match ((divisor >> 47) + 1) >> 1 {
        0x1_0000 => rest >> 8,
        top => ((2 * rest / top) << 7) + ((2 * rest % top) >> 9),
    };
    ((first << 56) - (second << 40) + (third << 24) - i128::from(last)) as u128
}

/// The magnitude is below 2 to this power, and at least half of that.
fn order(value: Extended) -> i32 {
    value.parts().1 + 64
}

/// `|value| * 2^scale`, which is below 1, in fixed point.
fn fixed(value: Extended, scale: i32) -> u64 {
    let doubled = u128::from(value.parts().0) << 1;
    let shift = (order(value) + scale).min(0).unsigned_abs();
    ((doubled.checked_shr(shift).unwrap_or(0) + 1) >> 1) as u64
}

fn fixed_square(value: Extended, scale: i32) -> u64 {
    let root = fixed(value, scale);
    (((product(root, root) >> 63) + 1) >> 1) as u64
}

/// 1 and the terms, by Horner's rule with each product cut off.
fn series(terms: &[i64], x: u64) -> Extended {
    let sum = terms.iter().rev().fold(0, |sum: i64, term| {
        let factor = sum + term;
        (product(factor.unsigned_abs(), x) >> 64) as i64 * factor.signum()
    });
    match sum {
        ..0 => Extended::from_parts(false, sum as u64, -64),
        _ => Extended::from_parts(false, (1 << 63) + (sum as u64).div_ceil(2), -63),
    }
}

/// Each gives `None` for what is out of the usual range, and leaves that to the exact function.
impl Alu {
    fn in_range(&self, x: Extended, highest_order: i32) -> Option<()> {
        (self.is_emulator && x.parts().0 >> 63 == 1 && order(x) <= highest_order).then_some(())
    }

    /// One step of Newton's method, from 32 bits that were found by words.
    pub(super) fn emulated_sqrt(&mut self, x: Extended) -> Option<Extended> {
        self.in_range(x, 16384).filter(|()| !x.is_negative())?;
        let odd = order(x) & 1;
        let top = x.parts().0 >> (16 + odd);
        let (high, low) = (top >> 16, top & 0xFFFF);
        let guess = if high >> 16 >= 0xFFFE {
            (1 << 32 | high) >> 1
        } else {
            let mut root = (0x1_0000 + (high >> 16)) / 2;
            while root - 1 > high / root {
                root = (root + high / root) / 2;
            }
            let (other, rest) = (high / root, high % root);
            (((root + other) << 16) + (rest << 16 | low) / root.max(other)).div_ceil(2)
        };
        let guess = Extended::from_parts(false, guess, (order(x) + odd) / 2 - 32);
        let other = self.divide(x, guess);
        let sum = self.add(other, guess);
        Some(self.multiply(sum, Extended::HALF))
    }

    /// The sine of an angle, or its cosine, from the nearest multiple of a quarter turn.
    pub(super) fn emulated_sine(&mut self, angle: Extended, is_cosine: bool) -> Option<Extended> {
        self.in_range(angle, 64)?;
        if order(angle) <= SMALL {
            return Some(if is_cosine { Extended::ONE } else { angle });
        }
        let eighth = Extended::PI.parts().0;
        let (eighths, rest) = match u32::try_from(order(angle)) {
            Ok(shift) => {
                let (wide, eighth) = (u128::from(angle.parts().0) << shift, u128::from(eighth));
                ((wide / eighth) as u8, Extended::from_parts(false, (wide % eighth) as u64, -64))
            }
            Err(_) => (0, angle.abs()),
        };
        let octant = eighths.wrapping_add(2 * u8::from(is_cosine));
        let rest = match octant & 1 {
            0 => rest,
            _ => self.subtract(Extended::from_parts(false, eighth, -64), rest),
        };
        let value = match octant & 3 {
            1 | 2 => series(&COSINE, fixed_square(rest, 0)),
            _ => self.multiply(series(&SINE, fixed_square(rest, 0)), rest),
        };
        Some(if (octant & 4 != 0) != (angle.is_negative() && !is_cosine) { -value } else { value })
    }

    pub(super) fn emulated_arctan(&mut self, x: Extended) -> Option<Extended> {
        self.in_range(x, 16000)?;
        let is_steep = order(x) > 0;
        let mut slope = if is_steep { self.divide(Extended::ONE, x.abs()) } else { x.abs() };
        let step = ARCTANGENT_STEPS.iter().rfind(|step| slope.0 > step[0]);
        let step = step.map(|step| step.map(Extended));
        if let Some([.., tangent]) = step {
            let (rise, product) = (self.subtract(slope, tangent), self.multiply(slope, tangent));
            let run = self.add(product, Extended::ONE);
            slope = self.divide(rise, run);
        }
        let mut angle = match order(slope) {
            ..=SMALL => slope,
            _ => self.multiply(slope, series(&ARCTANGENT, fixed_square(slope, 3))),
        };
        if let Some([_, start, _]) = step {
            angle = self.add(angle, start);
        }
        if is_steep {
            angle = self.subtract(Extended::from_parts(false, Extended::PI.parts().0, -63), angle);
        }
        Some(if x.is_negative() { -angle } else { angle })
    }

    /// 2^x, from the whole number of halves below it.
    pub(super) fn emulated_power(&mut self, x: Extended) -> Option<Extended> {
        self.in_range(x, 13).filter(|()| order(x) > -64)?;
        let wide = i128::from(x.parts().0) * if x.is_negative() { -1 } else { 1 };
        let halves = (wide >> (63 - order(x))) as i32;
        let rest =
            self.subtract(x, Extended::from_parts(halves < 0, halves.unsigned_abs().into(), -1));
        let mut growth = self.multiply(rest, Extended::LN_2);
        if order(growth) > SMALL {
            growth = self.multiply(growth, series(&EXPONENTIAL, fixed(growth, 1)));
        }
        let start = if halves & 1 == 0 { 1 << 63 } else { ROOT_2 };
        let start = Extended::from_parts(false, start, (halves >> 1) - 63);
        let more = self.multiply(start, growth);
        Some(self.add(start, more))
    }

    /// log2(x), from the power of two that brings it near 1.
    pub(super) fn emulated_log(&mut self, x: Extended) -> Option<Extended> {
        self.in_range(x, 16384).filter(|()| !x.is_negative())?;
        let significand = x.parts().0;
        let doubling = i32::from(significand >> 48 <= (ROOT_2 >> 48) + 1);
        let near_one = Extended::from_parts(false, significand, doubling - 64);
        let excess = self.subtract(near_one, Extended::ONE);
        let sum = self.add(excess, Extended::from_integer(2));
        let ratio = self.divide(excess, sum);
        let half = self.multiply(ratio, series(&LOGARITHM, fixed_square(ratio, 2)));
        let natural = self.add(half, half);
        let fraction = self.multiply(natural, LOG2_E);
        Some(self.add(fraction, Extended::from_integer((order(x) - doubling).into())))
    }
}
