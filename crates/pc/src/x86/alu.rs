//! Arithmetic and its flags, for operands of any size that are already cut to it.

use iced_x86::ConditionCode;

use crate::address::Size;
use crate::cpu::Flags;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rotation {
    Left,
    Right,
    LeftThroughCarry,
    RightThroughCarry,
}

impl Flags {
    /// Sets zero, sign and parity, and returns the result cut to its size.
    #[inline(always)]
    pub(super) fn result(&mut self, value: u32, size: Size) -> u32 {
        let top = value << size.spare_bits();
        (self.zero, self.sign, self.parity_of) = (top == 0, (top as i32) < 0, value as u8);
        value & size.mask()
    }

    #[inline(always)]
    pub(super) fn logic(&mut self, value: u32, size: Size) -> u32 {
        (self.carry, self.overflow, self.carries) = (false, false, 0);
        self.result(value, size)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, a: u32, b: u32, carry: bool, size: Size) -> u32 {
        let wide = u64::from(a) + u64::from(b) + u64::from(carry);
        let sum = wide as u32;
        self.carry = wide > u64::from(size.mask());
        self.overflow = size.sign_extend((a ^ sum) & (b ^ sum)) < 0;
        self.carries = (a ^ b ^ sum) as u8;
        self.result(sum, size)
    }

    #[inline(always)]
    pub(super) fn subtract(&mut self, a: u32, b: u32, borrow: bool, size: Size) -> u32 {
        let wide = i64::from(a) - i64::from(b) - i64::from(borrow);
        let difference = wide as u32;
        self.carry = wide < 0;
        self.overflow = size.sign_extend((a ^ b) & (a ^ difference)) < 0;
        self.carries = (a ^ b ^ difference) as u8;
        self.result(difference, size)
    }

    /// `inc` and `dec` leave the carry alone.
    #[inline(always)]
    pub(super) fn step(&mut self, a: u32, down: bool, size: Size) -> u32 {
        let carry = self.carry;
        let stepped =
            if down { self.subtract(a, 1, false, size) } else { self.add(a, 1, false, size) };
        self.carry = carry;
        stepped
    }

    /// `count` is 1 to 31 in all the shifts. `filler` comes in from the right.
    #[inline(always)]
    pub(super) fn shift_left(&mut self, a: u32, filler: u32, count: u32, size: Size) -> u32 {
        let both = (u64::from(a) << size.bits() | u64::from(filler)) << (2 * size.spare_bits());
        self.carry = both << (count - 1) >> 63 != 0;
        let shifted = self.result((both << count >> (64 - size.bits())) as u32, size);
        (self.overflow, self.carries) = (self.carry != self.sign, 0);
        shifted
    }

    /// `filler` comes in from the left.
    #[inline(always)]
    pub(super) fn shift_right(&mut self, a: u32, filler: u32, count: u32, size: Size) -> u32 {
        let both = u64::from(filler) << size.bits() | u64::from(a);
        self.carry = both >> (count - 1) & 1 != 0;
        let shifted = self.result((both >> count) as u32, size);
        self.carries = 0;
        self.overflow = size.sign_extend(shifted ^ (both >> (count - 1)) as u32) < 0;
        shifted
    }

    #[inline(always)]
    pub(super) fn rotate(&mut self, rotation: Rotation, a: u32, count: u32, size: Size) -> u32 {
        use Rotation::*;
        let through = matches!(rotation, LeftThroughCarry | RightThroughCarry);
        let left = matches!(rotation, Left | LeftThroughCarry);
        let width = size.bits() + u32::from(through);
        let ring = u64::from(a) | u64::from(through && self.carry) << size.bits();
        let leftwards = if left { count % width } else { width - count % width };
        let ring = ring << leftwards | ring >> (width - leftwards);
        let bit = |bit: u32| ring >> bit & 1 != 0;
        let top = bit(size.bits() - 1);
        self.carry = match rotation {
            Left => bit(0),
            Right => top,
            _ => bit(size.bits()),
        };
        self.overflow = top != if left { self.carry } else { bit(size.bits() - 2) };
        ring as u32 & size.mask()
    }

    /// The whole product. The flags say whether its upper half matters.
    #[inline(always)]
    pub(super) fn multiply(&mut self, a: u32, b: u32, signed: bool, size: Size) -> u64 {
        let (product, fits) = if signed {
            let product = i64::from(size.sign_extend(a)) * i64::from(size.sign_extend(b));
            (product as u64, product == i64::from(size.sign_extend(product as u32)))
        } else {
            let product = u64::from(a) * u64::from(b);
            (product, product <= u64::from(size.mask()))
        };
        (self.carry, self.overflow) = (!fits, !fits);
        product
    }

    #[inline(always)]
    pub(super) fn holds(&self, condition: ConditionCode) -> bool {
        use ConditionCode as C;
        match condition {
            C::e => self.zero,
            C::ne => !self.zero,
            C::b => self.carry,
            C::ae => !self.carry,
            C::be => self.carry | self.zero,
            C::a => !(self.carry | self.zero),
            C::l => self.sign != self.overflow,
            C::ge => self.sign == self.overflow,
            C::le => self.zero | (self.sign != self.overflow),
            C::g => !self.zero & (self.sign == self.overflow),
            C::s => self.sign,
            C::ns => !self.sign,
            C::o => self.overflow,
            C::no => !self.overflow,
            C::p => self.parity(),
            C::np => !self.parity(),
            _ => true,
        }
    }
}

/// Quotient and remainder of a dividend of twice the size, unless the quotient does not fit.
#[inline]
pub(super) fn divide(dividend: u64, divisor: u32, signed: bool, size: Size) -> Option<(u32, u32)> {
    if signed {
        let spare = 2 * size.spare_bits();
        let dividend = (dividend << spare) as i64 >> spare;
        let divisor = i64::from(size.sign_extend(divisor));
        let quotient = dividend.checked_div(divisor)?;
        let fits = quotient == i64::from(size.sign_extend(quotient as u32));
        fits.then(|| (quotient as u32, (dividend % divisor) as u32))
    } else {
        let quotient = dividend.checked_div(divisor.into())?;
        let fits = quotient <= size.mask().into();
        fits.then(|| (quotient as u32, (dividend % u64::from(divisor)) as u32))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    type Operation<'a> = &'a dyn Fn(&mut Flags, u32, u32) -> u32;

    proptest! {
        #[test]
        fn sums_and_differences_have_the_flags_of_rusts_own(a: u16, b: u16) {
            let mut flags = Flags::default();
            let sum = flags.add(a.into(), b.into(), false, Size::Word);
            prop_assert_eq!((sum as u16, flags.carry), a.overflowing_add(b));
            prop_assert_eq!(flags.overflow, (a as i16).overflowing_add(b as i16).1);
            let difference = flags.subtract(a.into(), b.into(), false, Size::Word);
            prop_assert_eq!((difference as u16, flags.carry), a.overflowing_sub(b));
            prop_assert_eq!(flags.holds(ConditionCode::l), (a as i16) < b as i16);
            prop_assert_eq!(flags.holds(ConditionCode::a), a > b);
        }

        #[test]
        fn a_shift_or_rotation_is_the_same_as_so_many_by_one(value: u32, count in 1..32u32) {
            use Rotation::*;
            for size in [Size::Byte, Size::Word, Size::Dword] {
                let operations: [Operation; 6] = [
                    &|flags, a, n| flags.shift_left(a, 0, n, size),
                    &|flags, a, n| flags.shift_right(a, 0, n, size),
                    &|flags, a, n| flags.rotate(Left, a, n, size),
                    &|flags, a, n| flags.rotate(Right, a, n, size),
                    &|flags, a, n| flags.rotate(LeftThroughCarry, a, n, size),
                    &|flags, a, n| flags.rotate(RightThroughCarry, a, n, size),
                ];
                for operation in operations {
                    let (mut at_once, mut singly) = (Flags::default(), Flags::default());
                    let value = value & size.mask();
                    let stepped = (0..count).fold(value, |a, _| operation(&mut singly, a, 1));
                    prop_assert_eq!(operation(&mut at_once, value, count), stepped);
                    prop_assert_eq!(at_once, singly);
                }
            }
        }

        #[test]
        fn signed_division_truncates_and_refuses_what_does_not_fit(
            a in any::<i32>(), b in any::<i16>(), scale in 0..24u32,
        ) {
            let a = a >> scale;
            let quotient = a.checked_div(b.into()).and_then(|whole| i16::try_from(whole).ok());
            let ours = divide((a as u32).into(), (b as u16).into(), true, Size::Word);
            let expected = quotient.map(|quotient| (quotient, (a % i32::from(b)) as i16));
            prop_assert_eq!(ours.map(|(q, r)| (q as i16, r as i16)), expected);
        }
    }
}
