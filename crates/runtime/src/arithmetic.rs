//! What the operators do. The compiler folds constants with the same functions that the VM runs.

use octant_pc::fpu::{Alu, Exception, Extended};

use crate::fault::Fault;
use crate::real::Real;

/// A bit for each of 256 members.
pub type SetBits = [u8; 32];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

impl Operator {
    #[inline]
    pub fn divides(self) -> bool {
        matches!(self, Self::Divide | Self::Remainder)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Negate,
    Abs,
    Sqr,
    Sqrt,
    Sin,
    Cos,
    ArcTan,
    Ln,
    Exp,
    Int,
    Frac,
}

#[inline]
pub fn long(operator: Operator, left: i32, right: i32) -> Result<i32, Fault> {
    Ok(match operator {
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide | Operator::Remainder if right == 0 => return Err(Fault::DivisionByZero),
        Operator::Divide => left.wrapping_div(right),
        Operator::Remainder => left.wrapping_rem(right),
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
        Operator::ShiftLeft => left.wrapping_shl(right as u32),
        Operator::ShiftRight => (left as u32).wrapping_shr(right as u32) as i32,
    })
}

/// Quotient and remainder. `None` where the processor traps, which includes -32768 div -1.
#[inline(always)]
pub fn divide_words(dividend: u16, divisor: u16, signed: bool) -> Option<(u16, u16)> {
    if signed {
        let (dividend, divisor) = (dividend as i16, divisor as i16);
        return Some((dividend.checked_div(divisor)? as u16, (dividend % divisor) as u16));
    }
    Some((dividend.checked_div(divisor)?, dividend % divisor))
}

/// Adding, subtracting or multiplying under `{$Q+}`.
#[inline]
pub fn checked_long(operator: Operator, left: i32, right: i32) -> Result<i32, Fault> {
    let result = match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        _ => left.checked_mul(right),
    };
    result.ok_or(Fault::ArithmeticOverflow)
}

#[inline]
pub fn real(operator: Operator, left: Real, right: Real) -> Result<Real, Fault> {
    match operator {
        Operator::Add => left.plus(right),
        Operator::Subtract => left.minus(right),
        Operator::Multiply => left.times(right),
        _ => left.over(right),
    }
}

#[inline]
pub fn real_function(function: Function, value: Real) -> Result<Real, Fault> {
    match function {
        Function::Negate => Ok(-value),
        Function::Abs => Ok(value.abs()),
        Function::Sqr => value.times(value),
        Function::Sqrt => Ok(value.sqrt()?.0),
        Function::Sin => value.sin(),
        Function::Cos => value.cos(),
        Function::ArcTan => value.arctan(),
        Function::Ln => value.ln(),
        Function::Exp => value.exp(),
        Function::Int => Ok(value.int()),
        Function::Frac => value.frac(),
    }
}

/// A result, unless working it out has raised an exception that the control word does not mask.
#[inline]
pub fn checked<T>(alu: &mut Alu, result: T) -> Result<T, Fault> {
    match alu.take_exception() {
        None => Ok(result),
        Some(Exception::ZeroDivide) => Err(Fault::DivisionByZero),
        Some(Exception::Overflow) => Err(Fault::RealOverflow),
        Some(exception) => Err(Fault::Number(exception.error_number())),
    }
}

#[inline]
pub fn float(
    alu: &mut Alu,
    operator: Operator,
    left: Extended,
    right: Extended,
) -> Result<Extended, Fault> {
    let result = match operator {
        Operator::Add => alu.add(left, right),
        Operator::Subtract => alu.subtract(left, right),
        Operator::Multiply => alu.multiply(left, right),
        _ => alu.divide(left, right),
    };
    checked(alu, result)
}

pub fn float_function(
    alu: &mut Alu,
    function: Function,
    value: Extended,
) -> Result<Extended, Fault> {
    let result = match function {
        Function::Negate => -value,
        Function::Abs => value.abs(),
        Function::Sqr => alu.multiply(value, value),
        Function::Sqrt => alu.sqrt(value),
        Function::Sin => alu.library_sine(value, false),
        Function::Cos => alu.library_sine(value, true),
        Function::ArcTan => alu.arctan(value, Extended::ONE),
        Function::Ln => alu.log(Extended::LN_2, value),
        Function::Exp => alu.exp(value),
        Function::Int => alu.whole(value, true),
        Function::Frac => {
            let whole = alu.whole(value, true);
            alu.subtract(value, whole)
        }
    };
    checked(alu, result).map_err(|fault| match (function, fault.number()) {
        (Function::Sqrt, 207) => Fault::NegativeRoot,
        (Function::Ln, 207) => Fault::LogarithmDomain,
        _ => fault,
    })
}

/// `Round` or `Trunc` under `{$N+}`.
#[inline]
pub fn float_to_long(alu: &mut Alu, value: Extended, round: bool) -> Result<i32, Fault> {
    // The emulator was measured to call it an overflow.
    let fault = if alu.is_emulator() { Fault::RealOverflow } else { Fault::OutsideLongint };
    alu.integer(value, 32, !round).map(|long| long as i32).ok_or(fault)
}

/// Union, difference or intersection.
pub fn set(operator: Operator, left: &SetBits, right: &SetBits) -> SetBits {
    std::array::from_fn(|at| match operator {
        Operator::Add => left[at] | right[at],
        Operator::Subtract => left[at] & !right[at],
        _ => left[at] & right[at],
    })
}

/// Whether a set that is stored from its byte number `first` has a member.
#[inline]
pub fn is_member(element: u16, set: &[u8], first: u8) -> bool {
    let byte = set.get(usize::from(element / 8).wrapping_sub(first.into()));
    byte.is_some_and(|byte| byte >> (element % 8) & 1 != 0)
}
