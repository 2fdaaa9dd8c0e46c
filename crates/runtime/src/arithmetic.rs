//! What the operators do. The compiler folds constants with the same functions that the VM runs.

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

/// Turbo Pascal unmasks the 8087's exceptions, so there are no infinities or NaNs.
#[inline]
fn finite(value: f64) -> Result<f64, Fault> {
    match value {
        _ if value.is_finite() => Ok(value),
        _ if value.is_nan() => Err(Fault::InvalidReal),
        _ => Err(Fault::RealOverflow),
    }
}

#[inline]
pub fn float(operator: Operator, left: f64, right: f64) -> Result<f64, Fault> {
    finite(match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        _ if right == 0.0 && left != 0.0 => return Err(Fault::DivisionByZero),
        _ => left / right,
    })
}

#[inline]
pub fn float_function(function: Function, value: f64) -> Result<f64, Fault> {
    finite(match function {
        Function::Negate => -value,
        Function::Abs => value.abs(),
        Function::Sqr => value * value,
        Function::Sqrt if value < 0.0 => return Err(Fault::NegativeRoot),
        Function::Sqrt => value.sqrt(),
        Function::Sin => libm::sin(value),
        Function::Cos => libm::cos(value),
        Function::ArcTan => libm::atan(value),
        Function::Ln if value <= 0.0 => return Err(Fault::LogarithmDomain),
        Function::Ln => libm::log(value),
        Function::Exp => libm::exp(value),
        Function::Int => value.trunc(),
        Function::Frac => value.fract(),
    })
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
