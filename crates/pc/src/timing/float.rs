//! The time of the coprocessor's operations, on the chip and in Borland's emulator.

use super::{Mix, Model};
use crate::mix;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatWork {
    /// Moving numbers between registers, or changing a sign or a control bit.
    Control,
    /// What an operand in memory adds to arithmetic.
    Operand,
    Load,
    Store,
    FromInteger,
    ToInteger,
    Add,
    Multiply,
    Divide,
    Compare,
    Sqrt,
    /// A sine, cosine or tangent.
    Trigonometry,
    /// A logarithm, a power or an arctangent.
    Logarithm,
}

/// For each [`FloatWork`]: the 486's clocks, as means from its manual, and what the emulator ran on
/// Octant's processor, as means over doubles.
#[rustfmt::skip]
static TIMES: [(u32, Mix); 13] = [
    (4, mix!(13 Short, 12 Register, 8 Constant, 10 Memory, 1 Shift, 19 Stack, 5 Branch, 6 Jump, 1 Near, 3 Far, 1 Text)),
    (3, mix!(6 Short, 12 Register, 7 Constant, 6 Memory, 3 Shift, 9 Carry, 2 Stack, 4 Branch, 7 Text)),
    (4, mix!(19 Short, 24 Register, 15 Constant, 17 Memory, 4 Shift, 9 Carry, 21 Stack, 11 Branch, 5 Jump, 1 Near, 3 Far, 8 Text)),
    (8, mix!(19 Short, 22 Register, 17 Constant, 17 Memory, 6 Shift, 12 Carry, 21 Stack, 16 Branch, 6 Jump, 1 Near, 3 Far, 6 Text)),
    (14, mix!(23 Short, 14 Register, 12 Constant, 27 Memory, 8 Shift, 8 Carry, 19 Stack, 10 Branch, 14 Jump, 1 Near, 3 Far, 2 Text)),
    (33, mix!(17 Short, 27 Register, 23 Constant, 20 Memory, 5 Shift, 7 Carry, 21 Stack, 16 Branch, 10 Jump, 2 Loop, 1 Near, 3 Far, 2 Text)),
    (10, mix!(21 Short, 29 Register, 19 Constant, 47 Memory, 8 Shift, 17 Carry, 28 Stack, 15 Branch, 13 Jump, 2 Near, 3 Far, 7 Text)),
    (16, mix!(30 Short, 62 Register, 40 Constant, 43 Memory, 6 Shift, 4 Carry, 12 Multiply, 52 Stack, 17 Branch, 10 Jump, 9 Near, 3 Far, 7 Text, 12 Moved)),
    (73, mix!(39 Short, 56 Register, 31 Constant, 87 Memory, 7 Shift, 8 Carry, 11 Multiply, 7 Divide, 37 Stack, 12 Branch, 11 Jump, 2 Loop, 3 Near, 3 Far, 7 Text)),
    (12, mix!(14 Short, 25 Register, 17 Constant, 15 Memory, 5 Shift, 2 Carry, 27 Stack, 16 Branch, 6 Jump, 3 Near, 3 Far, 1 Text)),
    (85, mix!(67 Short, 81 Register, 41 Constant, 134 Memory, 7 Shift, 20 Carry, 11 Multiply, 12 Divide, 68 Stack, 25 Branch, 23 Jump, 2 Loop, 9 Near, 3 Far, 19 Text, 6 Moved)),
    (290, mix!(108 Short, 385 Register, 135 Constant, 425 Memory, 18 Shift, 25 Carry, 98 Multiply, 156 Stack, 85 Branch, 55 Jump, 35 Near, 5 Far, 25 Text, 24 Moved)),
    (350, mix!(218 Short, 609 Register, 281 Constant, 713 Memory, 29 Shift, 66 Carry, 161 Multiply, 7 Divide, 342 Stack, 141 Branch, 94 Jump, 7 Loop, 76 Near, 5 Far, 63 Text, 73 Moved)),
];

impl Model {
    /// An operation of the coprocessor or, without one, of Borland's emulator.
    #[inline]
    pub fn float(&self, work: FloatWork) -> u32 {
        let (clocks, mix) = TIMES[work as usize];
        if self.has_fpu { self.nanos(10 * clocks) } else { self.time(mix) }
    }
}
