//! To and from decimal digits as Turbo Pascal's library goes: in the coprocessor's own arithmetic,
//! whose rounding shows in the eighteenth digit.

use std::sync::LazyLock;

use super::extended::BIAS;
use super::{Alu, Extended};

/// 10^8, 10^16 and so on to 10^4096.
static LARGE_POWERS: LazyLock<[Extended; 10]> = LazyLock::new(|| {
    std::array::from_fn(|at| Extended::parse(&format!("1e{}", 8 << at)).expect("it is in range"))
});

impl Alu {
    /// The same chip or emulator, rounding to the nearest and with every exception masked.
    fn masked(self) -> Self {
        Self { control: Self::RESET_CONTROL, raised: 0, ..self }
    }

    fn scale_by_ten(&mut self, mut value: Extended, power: i32) -> Extended {
        let mut left = power.unsigned_abs();
        let apply = if power < 0 { Self::divide } else { Self::multiply };
        if left > 4096 {
            (value, left) = (apply(self, value, LARGE_POWERS[9]), left - 4096);
        }
        let mut factor = Extended::from_integer(10i64.pow(left % 8));
        for (bit, &large) in (3..).zip(&*LARGE_POWERS) {
            if left >> bit & 1 != 0 {
                factor = self.multiply(factor, large);
            }
        }
        apply(self, value, factor)
    }

    /// The first 18 digits of a finite number, and the power of ten of the first.
    pub fn digits(self, value: Extended) -> (u64, i32) {
        /// In 16 bits after the point.
        const LOG10_2: i32 = 19_728;
        if value.is_zero() {
            return (0, 0);
        }
        let mut alu = self.masked();
        // This is the power of ten, or one too low.
        let mut power = ((value.exponent() - BIAS) * LOG10_2) >> 16;
        let scaled = alu.scale_by_ten(value.abs(), 17 - power);
        let mut whole = alu.whole(scaled, false);
        if whole.0 >= Extended::from_integer(10i64.pow(18)).0 {
            (whole, power) = (alu.divide(whole, Extended::from_integer(10)), power + 1);
        }
        // The emulator takes a half upwards when it stores digits.
        let doubled = alu.add(whole, whole);
        let digits = match self.is_emulator {
            true => alu.integer(doubled, 64, true).map(|doubled| (doubled + 1) / 2),
            false => alu.integer(whole, 64, false),
        };
        (digits.unwrap_or(0) as u64, power)
    }

    /// `digits * 10^power`, unless that is too large.
    pub fn number(self, digits: impl Iterator<Item = u8>, power: i32) -> Option<Extended> {
        let mut alu = self.masked();
        let whole = digits.fold(Extended::ZERO, |sum, digit| {
            let tens = alu.multiply(sum, Extended::from_integer(10));
            alu.add(tens, Extended::from_integer(digit.into()))
        });
        let value = alu.scale_by_ten(whole, power);
        let is_lost = self.is_emulator && value.exponent() == 0;
        value.is_finite().then_some(if is_lost { Extended::ZERO } else { value })
    }
}
