//! The time of the routines for `Real` and the 8087, which depends on their operands.
//!
//! Each mix is what the real library ran on Octant's processor, with its far call, as a mean over
//! 40 random operands of the kind.

use std::f64::consts::{FRAC_PI_2, TAU};

use octant_pc::mix;
use octant_pc::timing::{FloatWork, Mix, Model};
use octant_runtime::arithmetic::{Function, Operator};
use octant_runtime::real::Real;

/// An operation on a zero, which the routine sees at once.
const TRIVIAL: Mix = mix!(4 Register, 1 Branch, 1 Jump, 2 Near, 2 Far);
const SUM: Mix =
    mix!(1 Short, 20 Register, 8 Constant, 1 Carry, 6 Stack, 8 Branch, 2.5 Jump, 2 Near, 2 Far);
/// What unlike signs add to a sum.
const DIFFERENCE: Mix = mix!(1 Short, 6 Register, 3 Constant, 2 Branch);
/// A sum is aligned by bytes and then by bits, and normalised by bits.
const SHIFTED_BYTE: Mix = mix!(6 Register, 2 Constant, 1.5 Jump);
const SHIFTED_BIT: Mix = mix!(1 Register, 1 Shift, 2 Carry, 1 Jump);
const MULTIPLY: Mix = mix!(2.6 Short, 43 Register, 9 Constant, 9 Memory, 1.6 Shift, 1.2 Carry, 9 Multiply, 10 Stack, 5 Branch, 3 Jump, 2 Near, 2 Far);
/// When an operand has no more than 16 significant bits.
const MULTIPLY_SHORT: Mix = mix!(4 Short, 23 Register, 10 Constant, 1.7 Shift, 1.4 Carry, 3 Multiply, 4 Stack, 7 Branch, 3 Jump, 2 Near, 2 Far);
const DIVIDE: Mix = mix!(12 Short, 113 Register, 12 Constant, 43 Shift, 125 Carry, 8 Stack, 68 Branch, 102 Jump, 2 Near, 2 Far);
/// Each of Newton's steps.
const SQRT_STEP: Mix = mix!(13 Short, 168 Register, 32 Constant, 4 Memory, 55 Shift, 151 Carry, 37 Stack, 87 Branch, 125 Jump, 9 Near);

/// In the first quadrant, and what any other adds, and what more than a whole turn does.
const SINE: Mix = mix!(37 Short, 627 Register, 183 Constant, 127 Memory, 42 Shift, 67 Carry, 81 Multiply, 182 Stack, 93 Branch, 101 Jump, 6 Loop, 40 Near, 2 Far);
const OTHER_QUADRANT: Mix =
    mix!(2 Short, 50 Register, 19 Constant, 5 Shift, 9 Carry, 15 Stack, 20 Branch, 8 Jump, 5 Near);
const WHOLE_TURNS: Mix = mix!(23 Short, 228 Register, 44 Constant, 9 Memory, 53 Shift, 153 Carry, 9 Multiply, 58 Stack, 94 Branch, 122 Jump, 15 Near, 2 Far);
/// Of a slope below [`GENTLE`], and what any other adds.
const ARCTANGENT: Mix = mix!(26 Short, 484 Register, 144 Constant, 97 Memory, 27 Shift, 40 Carry, 63 Multiply, 140 Stack, 67 Branch, 78 Jump, 4 Loop, 30 Near, 2 Far);
const TURNING_BACK: Mix = mix!(20 Short, 235 Register, 57 Constant, 24 Memory, 53 Shift, 144 Carry, 7 Multiply, 58 Stack, 96 Branch, 127 Jump, 15 Near);
const GENTLE: f64 = 0.132;
const LOGARITHM: Mix = mix!(51 Short, 820 Register, 219 Constant, 121 Memory, 94 Shift, 210 Carry, 84 Multiply, 218 Stack, 188 Branch, 204 Jump, 5 Loop, 48 Near, 2 Far);
const EXPONENTIAL: Mix = mix!(49 Short, 789 Register, 206 Constant, 128 Memory, 104 Shift, 231 Carry, 76 Multiply, 193 Stack, 187 Branch, 213 Jump, 7 Loop, 43 Near, 2 Far);

/// `Int` makes a mask by bytes, and then by bits.
const INT: Mix = mix!(4 Short, 10 Register, 3 Constant, 4 Branch, 1.5 Jump, 2 Far);
const MASKED_BIT: Mix = mix!(1.7 Register, 3 Carry, 1 Jump);
/// What `Frac` adds to `Int` and a subtraction.
const FRAC: Mix = mix!(4 Register, 7 Stack);
/// An integer is normalised by bytes, and then by bits.
const FROM_LONG: Mix = mix!(13 Register, 2 Constant, 5 Branch, 1.5 Jump, 2 Near, 2 Far);
const NORMALISED_BIT: Mix = mix!(3 Register, 0.8 Jump);
pub const TO_LONG: Mix =
    mix!(1 Short, 21 Register, 7 Constant, 2 Shift, 4.5 Carry, 8 Branch, 3 Jump, 2 Near, 2 Far);
pub const COMPARE: Mix = mix!(2 Register, 1 Constant, 2 Stack, 3 Jump, 2 Near, 2 Far);

#[inline]
pub fn operator(model: &Model, operator: Operator, [left, right, result]: [Real; 3]) -> u32 {
    match operator {
        _ if left.is_zero() || right.is_zero() => model.time(TRIVIAL),
        Operator::Add | Operator::Subtract => {
            let is_unlike =
                (left.is_negative() != right.is_negative()) == (operator == Operator::Add);
            let [left, right, result] = [left, right, result].map(|it| u32::from(it.to_bytes()[0]));
            let [aligning, normalising] =
                [left.abs_diff(right), left.max(right).saturating_sub(result)].map(|it| it.min(40));
            model.time(SUM)
                + u32::from(is_unlike) * model.time(DIFFERENCE)
                + aligning / 8 * model.time(SHIFTED_BYTE)
                + (aligning % 8 + normalising) * model.time(SHIFTED_BIT)
        }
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
    match value.unsigned_abs() {
        0 => model.time(TRIVIAL),
        size => model.time(FROM_LONG) + size.leading_zeros() % 8 * model.time(NORMALISED_BIT),
    }
}

fn sine(model: &Model, angle: f64) -> u32 {
    match angle {
        0.0 => model.time(TRIVIAL),
        0.0..FRAC_PI_2 => model.time(SINE),
        _ if angle.abs() < TAU => model.time(SINE) + model.time(OTHER_QUADRANT),
        _ => model.time(SINE) + model.time(WHOLE_TURNS),
    }
}

fn whole_part(model: &Model, value: Real) -> u32 {
    match value.to_bytes()[0].saturating_sub(128) {
        0 => model.time(TRIVIAL),
        bits => model.time(INT) + u32::from(bits % 8) * model.time(MASKED_BIT),
    }
}

pub fn function(model: &Model, function: Function, argument: Real) -> u32 {
    let (value, sum) = (argument.to_f64(), model.time(SUM) + model.time(DIFFERENCE));
    let when = |holds: bool, mix| u32::from(holds) * model.time(mix);
    match function {
        Function::Negate | Function::Abs => model.time(const { mix!(1 Register, 1 Constant) }),
        Function::Sqr => operator(model, Operator::Multiply, [argument; 3]),
        Function::Sqrt => square_root(model, 5),
        Function::Sin => sine(model, value),
        Function::Cos => sum + sine(model, FRAC_PI_2 - value),
        Function::ArcTan => {
            let is_steep = value.abs() >= 1.0;
            let slope = if is_steep { value.recip() } else { value };
            model.time(ARCTANGENT)
                + when(slope.abs() >= GENTLE, TURNING_BACK)
                + u32::from(is_steep) * (model.time(DIVIDE) + sum)
        }
        Function::Ln => model.time(LOGARITHM),
        Function::Exp => model.time(EXPONENTIAL) + when(value < 0.0, DIVIDE),
        Function::Int => whole_part(model, argument),
        Function::Frac => {
            let parts = [argument, argument.int(), argument.frac().unwrap_or(argument)];
            model.time(FRAC)
                + whole_part(model, argument)
                + operator(model, Operator::Subtract, parts)
        }
    }
}

/// The call of a routine for the 8087's numbers, and its passing them through memory.
const FLOAT_CALL: Mix = mix!(3 Short, 4 Memory, 2 Far);
/// Taking a `Real` apart or putting one together.
const REPACKING: Mix = mix!(3 Short, 6 Register, 5 Constant, 2 Shift, 5 Stack, 2 Branch);

/// For `Trunc` the library changes the rounding mode and changes it back.
pub fn float_to_long(model: &Model, round: bool) -> u32 {
    let switching =
        model.float(FloatWork::Control) + model.time(const { mix!(2 Short, 1.5 Memory) });
    model.time(FLOAT_CALL) + model.float(FloatWork::ToInteger) + u32::from(!round) * 3 * switching
}

/// Between `Real` and the 8087's formats.
pub fn real_conversion(model: &Model) -> u32 {
    model.time(FLOAT_CALL) + model.time(REPACKING) + model.float(FloatWork::Load)
}

/// The status word has to be fetched too.
pub fn float_comparison(model: &Model) -> u32 {
    model.float(FloatWork::Compare)
        + model.float(FloatWork::Control)
        + model.time(const { mix!(3 Short, 2 Memory) })
}

/// A function of the 8087's numbers.
pub fn float_function(model: &Model, function: Function) -> u32 {
    // With a coprocessor, the library's own code around its instruction matters too.
    let routine = |work, instructions| {
        model.float(work) + u32::from(model.has_fpu) * instructions * model.instruction_nanos
    };
    let control = routine(FloatWork::Control, 2);
    match function {
        Function::Negate | Function::Abs => control,
        Function::Sqr => control + model.float(FloatWork::Multiply),
        Function::Sqrt => routine(FloatWork::Sqrt, 12),
        Function::Sin | Function::Cos => routine(FloatWork::Trigonometry, 220),
        Function::ArcTan | Function::Ln => routine(FloatWork::Logarithm, 100),
        Function::Exp => routine(FloatWork::Logarithm, 220),
        Function::Int => float_to_long(model, false),
        Function::Frac => float_to_long(model, false) + 2 * control + model.float(FloatWork::Add),
    }
}
