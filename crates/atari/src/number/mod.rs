//! The Atari's decimal floating point: its digits, its truncation and its cost.
//!
//! Every operation adds what the ROM would have spent on those operands to a [`Cycles`].

mod functions;
mod text;

use std::cmp::Ordering;

pub use functions::Angles;

use crate::costs::{Cycles, arithmetic as cost};

const SIGN: u8 = 0x80;
/// The exponent of numbers from 1 to 99.
const BIAS: i32 = 64;
const LEAST_EXPONENT: i32 = BIAS - 49;
const GREATEST_EXPONENT: i32 = BIAS + 48;
const PAIRS: i32 = 5;
const DIGIT_BITS: u32 = 40;
const DIGITS: u64 = (1 << DIGIT_BITS) - 1;
const ALL_BITS: u64 = 0xFF << DIGIT_BITS | DIGITS;
/// The lowest bit of each digit but the last, and of the digit that a carry goes to.
const CARRIES: u64 = 0x111_1111_1110;

/// The six bytes as the Atari stores them, the first one highest: a sign bit and a power of 100,
/// then five pairs of decimal digits. Programs can POKE any bytes, so none may cause a panic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Number(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MathError {
    Overflow,
    /// The argument is outside what the function takes.
    BadValue,
}

pub type Computed = Result<Number, MathError>;

impl Number {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(0x4001_0000_0000);

    #[inline]
    pub fn from_bytes([head, a, b, c, d, e]: [u8; 6]) -> Self {
        let high = u64::from(u16::from_be_bytes([head, a]));
        Self(high << 32 | u64::from(u32::from_be_bytes([b, c, d, e])))
    }

    #[inline]
    pub fn to_bytes(self) -> [u8; 6] {
        let [_, _, bytes @ ..] = self.0.to_be_bytes();
        bytes
    }

    #[inline(always)]
    pub fn from_last_bytes(bytes: [u8; 8]) -> Self {
        Self(u64::from_be_bytes(bytes) & ALL_BITS)
    }

    #[inline(always)]
    pub fn into_last_bytes(self, bytes: [u8; 8]) -> [u8; 8] {
        (u64::from_be_bytes(bytes) & !ALL_BITS | self.0).to_be_bytes()
    }

    pub fn from_truth(truth: bool) -> Self {
        if truth { Self::ONE } else { Self::ZERO }
    }

    /// The sign and exponent, which is all that the logical operators look at.
    pub fn head(self) -> u8 {
        (self.0 >> DIGIT_BITS) as u8
    }

    /// IF looks at the first digits, and not at the exponent as the logical operators do.
    pub fn is_true(self) -> bool {
        self.first_pair() != 0
    }

    pub fn is_zero(self) -> bool {
        self.head() == 0
    }

    pub fn is_negative(self) -> bool {
        self.head() & SIGN != 0
    }

    pub fn negated(self) -> Self {
        if self.is_zero() { self } else { self.with_other_sign() }
    }

    pub fn abs(self) -> Self {
        Self::new(self.head() & !SIGN, self.digits())
    }

    pub fn signum(self) -> Self {
        match self.sign() {
            Ordering::Less => Self::ONE.negated(),
            Ordering::Equal => self,
            Ordering::Greater => Self::ONE,
        }
    }

    #[inline(always)]
    pub fn add(self, other: Self, spent: &mut Cycles) -> Computed {
        // Most sums are a step along, which keeps the sign and the exponent of the left operand.
        let apart = u32::from(self.head()).wrapping_sub(other.head().into());
        if apart < PAIRS as u32 && self.is_ordinary() {
            let digits = add_digits(self.digits(), other.digits() >> (8 * apart));
            if matches!(digits >> 32, 1..=0xFF) {
                *spent += cost::ADD + Self::alignment(apart);
                return Ok(Self(self.0 & !DIGITS | digits));
            }
        }
        self.add_any(other, spent)
    }

    #[inline(always)]
    fn add_any(self, other: Self, spent: &mut Cycles) -> Computed {
        let (mut large, mut small) = (self, other);
        if large.exponent() < small.exponent() {
            (large, small) = (small, large);
            *spent += cost::SWAP;
        }
        let (mut sign, mut exponent) = (large.head() & SIGN, large.exponent());
        let apart = exponent - small.exponent();
        if apart >= PAIRS {
            *spent += cost::ADD_NOTHING;
            return Self::normalised(sign, exponent, large.digits(), spent);
        }
        *spent += cost::ADD + Self::alignment(apart as u32);
        let (left, right) = (large.digits(), small.digits() >> (8 * apart));
        let mut digits;
        if large.is_negative() == small.is_negative() {
            digits = add_digits(left, right);
            if digits > DIGITS {
                *spent += cost::CARRY;
                digits >>= 8;
                exponent += 1;
            }
        } else if left >= right {
            *spent += cost::SIGNS_DIFFER;
            digits = subtract_digits(left, right);
        } else {
            *spent += cost::SIGNS_DIFFER + cost::COMPLEMENT;
            digits = subtract_digits(right, left);
            sign ^= SIGN;
        }
        Self::normalised(sign, exponent, digits & DIGITS, spent)
    }

    #[inline(always)]
    pub fn subtract(self, other: Self, spent: &mut Cycles) -> Computed {
        *spent += cost::SUBTRACT;
        self.add_any(other.with_other_sign(), spent)
    }

    /// Compares by subtracting, which can overflow.
    #[inline(always)]
    pub fn compare(self, other: Self, spent: &mut Cycles) -> Result<Ordering, MathError> {
        if self.head() != other.head() || !self.is_ordinary() {
            return self.subtract(other, spent).map(Self::sign);
        }
        // With one sign and exponent, only the cost needs the difference.
        let (left, right) = (self.digits(), other.digits());
        let difference = subtract_digits(left.max(right), left.min(right)) & DIGITS;
        *spent += cost::SUBTRACT + cost::ADD + cost::SIGNS_DIFFER;
        *spent += cost::COMPLEMENT * u32::from(left < right);
        if difference == 0 {
            *spent += cost::CANCEL;
            return Ok(Ordering::Equal);
        }
        *spent += cost::NORMALISE_PAIR * empty_pairs(difference);
        Ok(if (left < right) == self.is_negative() { Ordering::Greater } else { Ordering::Less })
    }

    pub fn multiply(self, other: Self, spent: &mut Cycles) -> Computed {
        if self.is_zero() {
            *spent += cost::ZERO_TIMES;
            return Ok(self);
        }
        if other.is_zero() {
            *spent += cost::TIMES_ZERO;
            return Ok(Self::ZERO);
        }
        let exponent = checked_exponent(self.exponent() + other.exponent() - BIAS + 1)?;
        *spent += cost::MULTIPLY
            + cost::MULTIPLY_TENS * sum_of_units(self.digits() >> 4)
            + cost::MULTIPLY_UNITS * sum_of_units(self.digits());
        // The last eight of twenty digits are dropped. After their twos, the rest fits in 64 bits.
        let whole = u128::from(to_binary(self.digits())) * u128::from(to_binary(other.digits()));
        let product = (whole >> 8) as u64 / 5_u64.pow(8);
        Self::from_six_pairs(self.head() ^ other.head(), exponent, to_decimal(product), spent)
    }

    pub fn divide(self, other: Self, spent: &mut Cycles) -> Computed {
        let divisor = to_binary(other.digits());
        if other.is_zero() || divisor == 0 {
            return Err(MathError::Overflow);
        }
        if self.is_zero() {
            *spent += cost::ZERO_DIVIDED;
            return Ok(self);
        }
        let exponent = checked_exponent(self.exponent() - other.exponent() + BIAS)?;
        let dividend = to_binary(self.digits()) * 100_000_000;
        let last_pair = dividend % divisor * 100 / divisor;
        let quotient = to_decimal((dividend / divisor).wrapping_mul(100).wrapping_add(last_pair));
        let units = sum_of_units(quotient) + sum_of_units(quotient >> 4);
        *spent += cost::DIVIDE + cost::DIVIDE_UNIT * units;
        Self::from_six_pairs(self.head() ^ other.head(), exponent, quotient, spent)
    }

    /// INT: the greatest whole number that is not greater.
    pub fn floor(self, spent: &mut Cycles) -> Computed {
        let (whole, fraction) = self.split();
        *spent += cost::FLOOR + cost::FLOOR_PAIR * self.fraction_pairs();
        if self.is_negative() && fraction != 0 {
            *spent += cost::FLOOR_NEGATIVE;
            return whole.add(Self::ONE.negated(), spent);
        }
        Self::normalised(self.head() & SIGN, self.exponent(), whole.digits(), spent)
    }

    /// Rounds to an address, coordinate or subscript.
    #[inline(always)]
    pub fn to_integer(self, spent: &mut Cycles) -> Result<u16, MathError> {
        // The ROM rounds by the first digit after those it took, however small the exponent is.
        let pairs = (i32::from(self.head()) - BIAS + 1).max(0) as u32;
        if pairs > 3 {
            return Err(MathError::BadValue);
        }
        let with_next_digit = self.digits() >> (DIGIT_BITS - 4 - 8 * pairs);
        let round_up = u32::from(with_next_digit & 0xF >= 5);
        *spent += cost::TO_INTEGER + cost::TO_INTEGER_PAIR * pairs + cost::ROUND_UP * round_up;
        let digits = (with_next_digit >> 4) as u32;
        let [units, hundreds, highest, _] = (digits - (digits >> 4 & 0x0F_0F0F) * 6).to_le_bytes();
        let whole = u32::from(units) + 100 * u32::from(hundreds) + 10_000 * u32::from(highest);
        let whole = u16::try_from(whole).or(Err(MathError::BadValue))?;
        Ok(whole.wrapping_add(round_up as u16))
    }

    pub fn from_integer(value: u16, spent: &mut Cycles) -> Self {
        *spent += cost::FROM_INTEGER;
        Self::normalised(0, BIAS + 2, to_decimal(value.into()) << 16, spent).unwrap_or_default()
    }

    /// Shifts out leading pairs of zeros, which only machine code can have left there.
    pub fn normalise(self, spent: &mut Cycles) -> Computed {
        Self::normalised(self.head() & SIGN, self.exponent(), self.digits(), spent)
    }

    fn new(head: u8, digits: u64) -> Self {
        Self(u64::from(head) << DIGIT_BITS | digits)
    }

    fn exponent(self) -> i32 {
        i32::from(self.head() & !SIGN)
    }

    /// Whether it is far enough from the limits that a sum with its exponent cannot pass them.
    #[inline(always)]
    fn is_ordinary(self) -> bool {
        (LEAST_EXPONENT + PAIRS..=GREATEST_EXPONENT).contains(&self.exponent())
    }

    /// The cost of shifting the smaller operand of a sum.
    #[inline(always)]
    fn alignment(pairs: u32) -> Cycles {
        if pairs == 0 { Cycles(0) } else { cost::ALIGN + cost::ALIGN_PAIR * pairs }
    }

    fn digits(self) -> u64 {
        self.0 & DIGITS
    }

    fn first_pair(self) -> u8 {
        (self.0 >> 32) as u8
    }

    fn sign(self) -> Ordering {
        (self.head() as i8).cmp(&0)
    }

    fn with_other_sign(self) -> Self {
        Self::new(self.head() ^ SIGN, self.digits())
    }

    fn fraction_pairs(self) -> u32 {
        (BIAS + PAIRS - 1 - self.exponent()).clamp(0, PAIRS) as u32
    }

    /// The whole part, not normalised, and the digits of the fraction.
    fn split(self) -> (Self, u64) {
        let fraction = (1 << (8 * self.fraction_pairs())) - 1;
        (Self(self.0 & !fraction), self.0 & fraction)
    }

    #[inline(always)]
    fn from_six_pairs(signs: u8, exponent: i32, digits: u64, spent: &mut Cycles) -> Computed {
        if digits > DIGITS {
            return Self::normalised(signs & SIGN, exponent, digits >> 8, spent);
        }
        *spent += cost::NORMALISE_PAIR;
        Self::normalised(signs & SIGN, exponent - 1, digits, spent)
    }

    #[inline(always)]
    fn normalised(sign: u8, mut exponent: i32, mut digits: u64, spent: &mut Cycles) -> Computed {
        if digits >> 32 == 0 {
            if digits == 0 {
                *spent += cost::CANCEL * u32::from(exponent != 0);
                return Ok(Self::ZERO);
            }
            let empty_pairs = empty_pairs(digits);
            *spent += cost::NORMALISE_PAIR * empty_pairs;
            digits <<= 8 * empty_pairs;
            exponent -= empty_pairs as i32;
        }
        match exponent {
            LEAST_EXPONENT..=GREATEST_EXPONENT => Ok(Self::new(sign | exponent as u8, digits)),
            ..LEAST_EXPONENT => {
                *spent += cost::UNDERFLOW;
                Ok(Self::ZERO)
            }
            _ => Err(MathError::Overflow),
        }
    }
}

/// An exponent that leaves its seven bits is an overflow, even if the result would be tiny.
fn checked_exponent(exponent: i32) -> Result<i32, MathError> {
    if (0..128).contains(&exponent) { Ok(exponent) } else { Err(MathError::Overflow) }
}

/// The pairs of zeros that some digits begin with.
fn empty_pairs(digits: u64) -> u32 {
    (digits.leading_zeros() - (64 - DIGIT_BITS)) / 8
}

/// Adds in binary with 6 more in every digit, and takes the 6 back where there was no carry.
fn add_digits(left: u64, right: u64) -> u64 {
    let raised = left + 0x66_6666_6666;
    let sum = raised + right;
    let uncarried = !(raised ^ right ^ sum) & CARRIES;
    sum.wrapping_sub(uncarried >> 2 | uncarried >> 3)
}

/// Subtracts in binary, and takes 6 from every digit that borrowed. `left` is not the smaller.
fn subtract_digits(left: u64, right: u64) -> u64 {
    let difference = left - right;
    let borrowed = (left ^ right ^ difference) & CARRIES;
    difference.wrapping_sub(borrowed >> 2 | borrowed >> 3)
}

/// The sum of the second digit of every pair.
fn sum_of_units(digits: u64) -> u32 {
    ((digits & 0x0F0F_0F0F_0F0F).wrapping_mul(0x0101_0101_0101_0101) >> 56) as u32
}

/// Joins neighbouring digits, then neighbouring pairs, then fours, then eights.
fn to_binary(digits: u64) -> u64 {
    let pairs = digits - (digits >> 4 & 0x0F0F_0F0F_0F0F) * (16 - 10);
    let fours = pairs - (pairs >> 8 & 0x00FF_00FF_00FF) * (256 - 100);
    let eights = fours - (fours >> 16 & 0xFFFF) * (65_536 - 10_000);
    (eights >> 32) * 100_000_000 + (eights & 0xFFFF_FFFF)
}

/// The last twelve decimal digits.
fn to_decimal(value: u64) -> u64 {
    static FOUR_DIGITS: [u16; 10_000] = {
        let (mut table, mut value) = ([0; _], 0);
        while value < table.len() {
            table[value] = (value + value / 10 * 6 + value / 100 * 96 + value / 1000 * 1536) as u16;
            value += 1;
        }
        table
    };
    let (middle, high) = (value / 10_000, value / 100_000_000);
    let four = |value: u64| u64::from(FOUR_DIGITS[value as usize]);
    let highest = if high < 10_000 { four(high) } else { four(high % 10_000) };
    four(value - middle * 10_000) | four(middle - high * 10_000) << 16 | highest << 32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn whole(value: i64) -> Number {
        Number::parse(value.to_string().as_bytes(), &mut Cycles(0)).unwrap().0
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1983), cases: 2000, ..ProptestConfig::default()
        })]

        #[test]
        fn small_whole_numbers_are_exact(a in -30_000..30_000i64, b in 1..30_000i64) {
            let spent = &mut Cycles(0);
            prop_assert_eq!(whole(a).add(whole(b), spent), Ok(whole(a + b)));
            prop_assert_eq!(whole(a).subtract(whole(b), spent), Ok(whole(a - b)));
            prop_assert_eq!(whole(a).multiply(whole(b), spent), Ok(whole(a * b)));
            prop_assert_eq!(whole(a * b).divide(whole(b), spent), Ok(whole(a)));
            prop_assert_eq!(whole(b).to_integer(spent), Ok(b as u16));
            prop_assert_eq!(Number::from_integer(b as u16, spent), whole(b));
        }

        #[test]
        fn the_short_ways_to_add_and_compare_agree_with_the_long(
            mut a: [u8; 6], mut b: [u8; 6], apart in 0..6u8, same in 0..7usize, is_decimal: bool,
        ) {
            for pair in a[1..].iter_mut().chain(&mut b[1..]).filter(|_| is_decimal) {
                *pair = to_decimal(u64::from(*pair % 100)) as u8;
            }
            b[0] = a[0].wrapping_sub(apart);
            b[..same].copy_from_slice(&a[..same]);
            let (a, b) = (Number::from_bytes(a), Number::from_bytes(b));
            let (short, long) = (&mut Cycles(0), &mut Cycles(0));
            prop_assert_eq!(a.add(b, short), a.add_any(b, long));
            prop_assert_eq!(a.compare(b, short), a.subtract(b, long).map(Number::sign));
            prop_assert_eq!(short, long);
        }

        #[test]
        fn any_six_bytes_give_six_bytes_or_an_error(a: [u8; 6], b: [u8; 6]) {
            let (a, b, spent) = (Number::from_bytes(a), Number::from_bytes(b), &mut Cycles(0));
            let results = [
                a.add(b, spent), a.multiply(b, spent), a.divide(b, spent), a.power(b, spent),
                a.floor(spent), a.square_root(spent), a.log(spent), a.exp(spent),
                a.sine(Angles::Radians, spent), a.arctangent(Angles::Degrees, spent),
            ];
            for result in results.into_iter().flatten().chain([a]) {
                prop_assert_eq!(Number::from_bytes(result.to_bytes()), result);
                prop_assert!(!result.format(spent).is_empty());
            }
        }
    }
}
