//! The routines for `LongInt`. Each has two mixes: before the 386, and with its 32-bit instructions.

use octant_pc::mix;
use octant_pc::timing::{Family, Mix, Model};

pub(super) const MULTIPLY: [Mix; 2] = [
    mix!(1 Short, 8 Register, 1 Memory, 3 Multiply, 4 Stack, 1 Jump, 2 Far),
    mix!(8 Constant, 1 Memory, 5 Shift, 1.5 Multiply, 1 Branch, 2 Far),
];
pub(super) const DIVIDE: [Mix; 2] = [
    mix!(6 Short, 8 Register, 1 Constant, 2 Memory, 1 Shift, 2 Divide, 2 Stack, 1 Branch, 4 Jump, 2 Far),
    mix!(1 Register, 8 Constant, 1 Memory, 6 Shift, 1.6 Divide, 2 Branch, 2 Far),
];
pub(super) const SHIFT: [Mix; 2] = [
    mix!(1 Short, 1 Constant, 1 Memory, 1 Branch, 1 Jump, 2 Far),
    mix!(1 Short, 2 Register, 1 Memory, 3 Shift, 1 Branch, 2 Far),
];
pub(super) const SHIFT_BIT: [Mix; 2] = [mix!(1 Shift, 1 Carry, 1 Loop), mix!()];

/// What a divisor of more than 16 bits adds before the 386, where it goes bit by bit.
const WIDE_DIVISOR: Mix = mix!(39 Short, 55 Register, 16 Shift, 48 Carry, 12 Branch, 22 Jump);

pub(super) fn time(model: &Model, mixes: [Mix; 2]) -> u32 {
    model.time(mixes[usize::from(model.family >= Family::I386)])
}

/// What a division takes beyond [`DIVIDE`]. The VM charges it, since it depends on the divisor.
#[inline(always)]
pub fn wide_division(model: &Model, divisor: i32) -> Option<u32> {
    (divisor.unsigned_abs() > 0xFFFF && model.family < Family::I386)
        .then(|| model.time(WIDE_DIVISOR))
}
