//! The time of the routines for `Real`, which depends on their operands.
//!
//! The figures are rows of `tests/reference/pascal/clocks/86box_statements.tsv`, less the row's
//! loads and stores. How they vary with the operands follows from the algorithms, and is an
//! estimate.

use std::f64::consts::{FRAC_PI_2, TAU};

use octant_pc::timing::{FloatWork, Measured, Model};
use octant_runtime::arithmetic::{Function, Operator};
use octant_runtime::real::Real;

/// An operation on a zero, which the routine sees at once.
const TRIVIAL: Measured = Measured::micros(7.4, 4.5, 1.8);
const ADD: Measured = Measured::micros(40.5, 25.8, 11.6);
const SUBTRACT: Measured = Measured::micros(47.5, 29.9, 12.3);
const MULTIPLY: Measured = Measured::micros(47.5, 29.9, 12.7);
/// When an operand has no more than 16 significant bits.
const MULTIPLY_SHORT: Measured = Measured::micros(30.2, 19.0, 6.9);
const DIVIDE: Measured = Measured::micros(255.0, 151.0, 77.7);
/// Each of Newton's steps. Both rows take five.
const SQRT_STEP: Measured = Measured::micros(361.0, 215.0, 102.4);
const FRAC: Measured = Measured::micros(91.7, 54.6, 25.6);
/// Its row has a zero, so this is the 29 instructions counted under DOSBox.
const FROM_LONG: Measured = Measured::micros(15.0, 9.3, 4.0);
pub const COMPARE: Measured = Measured::micros(9.9, 5.8, 2.1);
pub const ROUND: Measured = Measured::micros(22.2, 15.1, 4.3);
pub const TRUNC: Measured = Measured::micros(21.5, 14.1, 4.2);

/// A sum takes about this many instructions, and `PER_SHIFT` more for each step of aligning and
/// normalising. The measured ones have seven steps.
const SUM: u32 = 43;
const PER_SHIFT: u32 = 6;

#[inline]
pub fn operator(model: &Model, operator: Operator, [left, right, result]: [Real; 3]) -> u32 {
    let sum = |measured| {
        let [left, right, result] = [left, right, result].map(|it| u32::from(it.to_bytes()[0]));
        // Shifts go by bytes, and then by bits.
        let steps = |bits: u32| bits.min(40) / 8 + bits.min(40) % 8;
        let shifts = steps(left.abs_diff(right)) + steps(left.max(right).saturating_sub(result));
        model.time(measured) * (SUM + PER_SHIFT * shifts) / (SUM + PER_SHIFT * 7)
    };
    match operator {
        _ if left.is_zero() || right.is_zero() => model.time(TRIVIAL),
        Operator::Add => sum(ADD),
        Operator::Subtract => sum(SUBTRACT),
        Operator::Multiply if left.is_short() || right.is_short() => model.time(MULTIPLY_SHORT),
        Operator::Multiply => model.time(MULTIPLY),
        _ => model.time(DIVIDE),
    }
}

pub fn square_root(model: &Model, steps: u32) -> u32 {
    model.time(TRIVIAL) + steps * model.time(SQRT_STEP)
}

#[inline]
pub fn from_long(model: &Model, value: i32) -> u32 {
    model.time(if value == 0 { TRIVIAL } else { FROM_LONG })
}

pub fn function(model: &Model, function: Function, argument: Real) -> u32 {
    // The measured angle needs no reducing to the first quadrant.
    let reduction = || match argument.to_f64().abs() {
        ..FRAC_PI_2 => 0,
        FRAC_PI_2..TAU => model.time(SUBTRACT),
        _ => [DIVIDE, FRAC, MULTIPLY, SUBTRACT].map(|part| model.time(part)).iter().sum(),
    };
    match function {
        Function::Negate | Function::Abs => 2 * model.instruction_nanos,
        Function::Sqr => operator(model, Operator::Multiply, [argument; 3]),
        Function::Sqrt => square_root(model, 5),
        Function::Sin => model.time(Measured::micros(766.0, 474.0, 177.0)) + reduction(),
        Function::Cos => model.time(Measured::micros(803.0, 497.0, 184.5)) + reduction(),
        Function::ArcTan => model.time(Measured::micros(997.0, 611.0, 245.0)),
        Function::Ln => model.time(Measured::micros(1095.0, 674.0, 276.0)),
        Function::Exp => model.time(Measured::micros(1036.0, 640.0, 270.0)),
        Function::Int => model.time(Measured::micros(35.0, 19.7, 12.2)),
        Function::Frac => model.time(FRAC),
    }
}

/// The library changes the rounding mode and changes it back.
pub fn float_truncation(model: &Model) -> u32 {
    model.float(FloatWork::ToInteger)
        + 2 * model.float(FloatWork::Store)
        + model.instruction_nanos * 20
}

/// A function of the 8087's numbers.
pub fn float_function(model: &Model, function: Function) -> u32 {
    // With a coprocessor, the library's own code around its instruction matters too.
    let routine = |work, instructions| {
        model.float(work) + u32::from(model.has_fpu) * instructions * model.instruction_nanos
    };
    match function {
        Function::Negate | Function::Abs => model.float(FloatWork::Load),
        Function::Sqr => model.float(FloatWork::Multiply),
        Function::Sqrt => routine(FloatWork::Sqrt, 12),
        Function::Sin | Function::Cos => routine(FloatWork::Trigonometry, 200),
        Function::ArcTan | Function::Ln => routine(FloatWork::Logarithm, 90),
        Function::Exp => routine(FloatWork::Logarithm, 200),
        Function::Int | Function::Frac => float_truncation(model),
    }
}
