//! The usual case of the commonest operations: normal numbers, rounded to the nearest. Each gives
//! `None` for anything else, which the library then does.

use super::extended::BIAS;
use super::{Extended, emulated};

const LARGEST_EXPONENT: i32 = 0x7FFE;

/// The significand and the biased exponent.
#[inline(always)]
fn normal(value: Extended) -> Option<(u64, i32)> {
    let (significand, exponent) = (value.0 as u64, value.exponent());
    (significand >> 63 == 1 && (1..=LARGEST_EXPONENT).contains(&exponent))
        .then_some((significand, exponent))
}

/// Rounds `wide`, whose top bit would have `exponent`. Also says whether bits were lost.
#[inline(always)]
fn rounded(negative: bool, wide: u128, exponent: i32, ties_away: bool) -> Option<(Extended, bool)> {
    let zeros = wide.leading_zeros();
    let wide = wide.checked_shl(zeros)?;
    let (high, low) = ((wide >> 64) as u64, wide as u64);
    let is_up = low > 1 << 63 || (low == 1 << 63 && (ties_away || high & 1 == 1));
    let (significand, exponent) = (high.checked_add(is_up.into())?, exponent - zeros as i32);
    let bits = u128::from(negative) << 79 | (exponent as u128) << 64 | u128::from(significand);
    (1..=LARGEST_EXPONENT).contains(&exponent).then_some((Extended(bits), low != 0))
}

#[inline(always)]
pub(super) fn add(left: Extended, right: Extended, is_emulator: bool) -> Option<(Extended, bool)> {
    let (large, small) = if left.abs().0 >= right.abs().0 { (left, right) } else { (right, left) };
    let ((first, exponent), (second, lower)) = (normal(large)?, normal(small)?);
    let first = u128::from(first) << 63;
    let second = u128::from(second) << u32::try_from(63 - (exponent - lower)).ok()?;
    // The emulator keeps eight bits below the larger number's last.
    let second = if is_emulator { second >> 55 << 55 } else { second };
    let wide =
        if large.is_negative() == small.is_negative() { first + second } else { first - second };
    rounded(large.is_negative(), wide, exponent + 1, is_emulator)
}

#[inline(always)]
pub(super) fn multiply(
    left: Extended,
    right: Extended,
    is_emulator: bool,
) -> Option<(Extended, bool)> {
    let ((first, one), (second, other)) = (normal(left)?, normal(right)?);
    let wide = if is_emulator {
        emulated::product(first, second)
    } else {
        u128::from(first) * u128::from(second)
    };
    rounded(left.is_negative() != right.is_negative(), wide, one + other - BIAS + 1, is_emulator)
}

#[inline(always)]
pub(super) fn divide(
    left: Extended,
    right: Extended,
    is_emulator: bool,
) -> Option<(Extended, bool)> {
    let ((first, one), (second, other)) = (normal(left)?, normal(right)?);
    let wide = if is_emulator {
        emulated::quotient(first, second)
    } else {
        let (dividend, divisor) = (u128::from(first) << 64, u128::from(second));
        let rest = (dividend % divisor) << 8;
        (dividend / divisor) << 8 | (rest / divisor) | u128::from(!rest.is_multiple_of(divisor))
    };
    rounded(left.is_negative() != right.is_negative(), wide, one - other + BIAS + 55, is_emulator)
}

/// From a single or a double, which has so many bits of each kind.
#[inline(always)]
pub(super) fn widen(bits: u64, fraction: u32, exponent: u32) -> Option<Extended> {
    let (highest, one) = ((1 << exponent) - 1, 1 << fraction);
    let biased = (bits >> fraction) as i32 & highest;
    let power = biased - highest / 2 - fraction as i32;
    (1..highest).contains(&biased).then(|| {
        Extended::from_parts(bits >> (fraction + exponent) != 0, bits & (one - 1) | one, power)
    })
}

/// To a single or a double.
#[inline(always)]
pub(super) fn narrow(value: Extended, fraction: u32, exponent: u32) -> Option<(u64, bool)> {
    let ((significand, wide), highest) = (normal(value)?, (1 << exponent) - 1);
    let biased = wide - BIAS + highest / 2;
    let (kept, lost) = (significand << 1 >> (64 - fraction), significand << (fraction + 1));
    let is_up = lost > 1 << 63 || (lost == 1 << 63 && kept & 1 == 1);
    let sign = u64::from(value.is_negative()) << (fraction + exponent);
    // A carry out of the fraction raises the exponent, so the highest is left to the library.
    (1..highest - 1)
        .contains(&biased)
        .then(|| ((sign | (biased as u64) << fraction | kept) + u64::from(is_up), lost != 0))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rustc_apfloat::ieee::{Double, Single};
    use rustc_apfloat::{Float, FloatConvert, Status, StatusAnd};

    use super::*;

    /// Near each other, and with many trailing zeros, so that ties and cancellations are common.
    fn number() -> impl Strategy<Value = Extended> {
        (any::<bool>(), any::<u64>(), 0..64u32, -100..-20).prop_map(
            |(negative, bits, zeros, power)| {
                Extended::from_parts(negative, bits >> zeros << zeros | 1 << 63, power)
            },
        )
    }

    fn outcome(result: StatusAnd<impl Float>) -> (u128, bool) {
        (result.value.to_bits(), result.status == Status::INEXACT)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 20_000,
            rng_seed: prop::test_runner::RngSeed::Fixed(87),
            ..ProptestConfig::default()
        })]

        #[test]
        fn each_agrees_with_the_library(left in number(), right in number()) {
            let (a, b) = (left.unpack(), right.unpack());
            let pairs = [
                (add(left, right, false), outcome(a + b)),
                (multiply(left, right, false), outcome(a * b)),
                (divide(left, right, false), outcome(a / b)),
            ];
            for (quick, expected) in pairs {
                prop_assert!(quick.is_none_or(|(value, lost)| (value.0, lost) == expected));
            }
            let (single, double): (StatusAnd<Single>, StatusAnd<Double>) =
                (a.convert(&mut false), a.convert(&mut false));
            let widened = |(bits, lost)| (u128::from(bits), lost);
            prop_assert_eq!(narrow(left, 23, 8).map(widened), Some(outcome(single)));
            prop_assert_eq!(narrow(left, 52, 11).map(widened), Some(outcome(double)));
            let back = Extended::pack(double.value.convert(&mut false).value);
            prop_assert_eq!(widen(double.value.to_bits() as u64, 52, 11), Some(back));
        }
    }
}
