//! Reals to and from decimal text.

use super::{Alu, Extended, LEADING_ONE, PRECISION, Real};
use crate::fault::Fault;

/// How a real is to be written: `:width`, or `:width:decimals`.
#[derive(Clone, Copy, Debug)]
pub enum Notation {
    Scientific { width: i32 },
    Fixed { decimals: i32 },
}

/// `digits[0].digits[1..] * 10^exponent`, with one digit more than is ever shown.
struct Decimal {
    negative: bool,
    digits: Vec<u8>,
    exponent: i32,
}

impl Decimal {
    /// Keeps `count` digits, rounding halves up.
    fn round(&mut self, count: i32) {
        let Ok(count) = usize::try_from(count) else { return self.digits.clear() };
        let count = count.min(self.digits.len() - 1);
        let up = self.digits[count] >= 5;
        self.digits.truncate(count);
        if up {
            while self.digits.pop_if(|digit| *digit == 9).is_some() {}
            if let Some(last) = self.digits.last_mut() {
                *last += 1;
            } else {
                self.digits.push(1);
                self.exponent += 1;
            }
        }
    }

    fn digit(&self, index: i32) -> char {
        let digit = usize::try_from(index).ok().and_then(|index| self.digits.get(index));
        char::from(b'0' + digit.unwrap_or(&0))
    }

    fn text(mut self, notation: Notation, exponent_digits: usize) -> String {
        let significant = self.digits.len() as i32 - 1;
        let mut text = String::from(if self.negative { "-" } else { "" });
        match notation {
            Notation::Fixed { decimals } => {
                let decimals = decimals.min(significant);
                self.round(self.exponent + 1 + decimals);
                text.extend((self.exponent.min(0)..=self.exponent).map(|at| self.digit(at)));
                text.extend((decimals > 0).then_some('.'));
                text.extend((1..=decimals).map(|place| self.digit(self.exponent + place)));
            }
            Notation::Scientific { width } => {
                let around_digits = " .E+".len() + exponent_digits;
                let count = (width - around_digits as i32).clamp(2, significant);
                self.round(count);
                text.extend((!self.negative).then_some(' '));
                text.extend([self.digit(0), '.']);
                text.extend((1..count).map(|at| self.digit(at)));
                text += &format!("E{:+01$}", self.exponent, exponent_digits + 1);
            }
        }
        text
    }
}

impl Real {
    /// As `Write` shows it, before padding.
    pub fn text(self, notation: Notation) -> String {
        const DIGITS: usize = 12;
        let (mut digits, mut exponent) = (vec![0; DIGITS], 0);
        if let (false, Ok((scaled, power))) = (self.is_zero(), self.abs().scaled_to_units()) {
            const POINT: u32 = PRECISION - 1;
            let mut rest = (scaled.to_f64() * LEADING_ONE as f64) as u64;
            for digit in &mut digits {
                *digit = (rest >> POINT).min(9) as u8;
                rest = (rest - (u64::from(*digit) << POINT)) * 10;
            }
            exponent = power;
        }
        Decimal { negative: self.is_negative(), digits, exponent }.text(notation, 2)
    }

    /// Brings a positive number into 1..10 in Real arithmetic, whose rounding shows: `99.5:0:0`
    /// prints 99.
    fn scaled_to_units(self) -> Result<(Self, i32), Fault> {
        // 77/256 is just under log10(2).
        let power = (((self.exponent() - 128) * 77 + 5) >> 8).max(-38);
        let factor = Self::from_f64(libm::exp10(power.abs().into()))?;
        let scaled = if power < 0 { self.times(factor)? } else { self.over(factor)? };
        if scaled.compare(Self::ONE).is_lt() {
            return Ok((scaled.times(Self::from_integer(10))?, power - 1));
        }
        Ok((scaled, power))
    }
}

/// As `Write` shows a real under `{$N+}`, before padding.
pub fn float_text(alu: Alu, value: Extended, notation: Notation) -> String {
    /// From this power of ten up, decimals are not given even if they are asked for.
    const LONGEST_FIXED: i32 = 36;
    if !value.is_finite() {
        let infinity = if value.is_negative() { "-INF" } else { "INF" };
        return if value.is_nan() { "NAN" } else { infinity }.to_owned();
    }
    let (digits, exponent) = alu.digits(value);
    let digits = format!("{digits:018}0").bytes().map(|digit| digit - b'0').collect();
    let notation = match notation {
        Notation::Fixed { .. } if exponent >= LONGEST_FIXED => {
            Notation::Scientific { width: i32::MAX }
        }
        _ => notation,
    };
    Decimal { negative: value.is_negative(), digits, exponent }.text(notation, 4)
}
