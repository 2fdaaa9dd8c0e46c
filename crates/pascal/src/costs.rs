//! How many x86 instructions Turbo Pascal 7's code would run. The machine's model turns these into
//! time.
//!
//! "Measured" figures are rows of `tests/reference/pascal/timing/instructions.tsv` less the row's
//! loads and stores. "Counted" ones count the obvious 8086 code, and reproduce the rows that use
//! them. The rest are estimates.

use octant_runtime::arithmetic::{Function, Operator};
use octant_runtime::real::RealFormat;

use crate::tree::{Base, Call, Callee, Constant, Expr, Kind, Place};
use crate::types::Repr;

// Measured.
const REAL_ADD: u32 = 72;
const REAL_SUBTRACT: u32 = 86;
const REAL_MULTIPLY: u32 = 97;
/// When an operand has no more than 16 significant bits.
pub const REAL_MULTIPLY_SHORT: u32 = 61;
const REAL_DIVIDE: u32 = 488;
pub const REAL_COMPARE: u32 = 12;
pub const REAL_FROM_LONG: u32 = 29;
pub const REAL_ROUND: u32 = 50;
pub const REAL_TRUNC: u32 = 46;
/// Each of Newton's steps: the rows for `Sqrt` over the steps that their arguments take.
pub const SQRT_STEP: u32 = 700;
const LONG_MULTIPLY: u32 = 10;
const LONG_DIVIDE: u32 = 14;
const LONG_SHIFT: u32 = 6;
const STACK_CHECK: u32 = 10;

// Counted.
pub const JUMP: u32 = 1;
/// Compare, jump and increment, with one more to load a limit that is not a constant.
pub const FOR_PASS: u32 = 3;
/// Compare and jump, for one bound of a `case` label.
pub const CASE_TEST: u32 = 2;
/// Saving or restoring nine registers, and setting DS or returning.
pub const INTERRUPT_FRAME: u32 = 12;

// Estimates.
/// An operation on a zero, which the software sees at once.
pub const REAL_TRIVIAL: u32 = 8;
/// The emulator loading or storing an operand.
const EMULATOR_TRANSFER: u32 = 60;
const RANGE_CHECK: u32 = 12;
const SET_MEMBER: u32 = 14;

pub fn real_operator(operator: Operator) -> u32 {
    match operator {
        Operator::Add => REAL_ADD,
        Operator::Subtract => REAL_SUBTRACT,
        Operator::Multiply => REAL_MULTIPLY,
        _ => REAL_DIVIDE,
    }
}

/// Measured, apart from the first line.
pub fn real_function(function: Function) -> u32 {
    match function {
        Function::Negate | Function::Abs => 2,
        Function::Sqr => 100,
        Function::Sqrt => 3108,
        Function::Sin => 1672,
        Function::Cos => 1806,
        Function::ArcTan => 2496,
        Function::Ln => 2261,
        Function::Exp => 2234,
        Function::Int => 49,
        Function::Frac => 163,
    }
}

/// Instructions, and how many of them are arithmetic.
///
/// The routines for reals are not included: the VM charges those, by their operands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub total: u32,
    pub arithmetic: u32,
}

impl From<u32> for Cost {
    fn from(total: u32) -> Self {
        Self { total, arithmetic: 0 }
    }
}

impl<T: Into<Self>> std::ops::Add<T> for Cost {
    type Output = Self;
    fn add(self, other: T) -> Self {
        let other = other.into();
        Self { total: self.total + other.total, arithmetic: self.arithmetic + other.arithmetic }
    }
}

fn arithmetic(total: u32) -> Cost {
    Cost { total, arithmetic: total }
}

/// Moving a value between memory and registers.
fn transfer(repr: Repr) -> u32 {
    if repr.is_float() { EMULATOR_TRANSFER } else { repr.size().div_ceil(2).into() }
}

/// Whether an instruction can take it as an operand, so that it needs no register.
fn is_simple(value: &Expr) -> bool {
    match &value.kind {
        Kind::Constant(_) => true,
        Kind::Variable(place) => place.slot().is_some(),
        Kind::Convert(inner) => {
            inner.repr.size() >= value.repr.size() && value.repr.size() <= 4 && is_simple(inner)
        }
        _ => false,
    }
}

fn scaling(scale: u16) -> u32 {
    match scale {
        1 => 0,
        2 => 1,
        3 => 3,
        6 => 4,
        _ => 2,
    }
}

/// Getting a variable's address into registers.
pub fn address(place: &Place) -> Cost {
    let indexes = place.terms.iter().map(|term| load(&term.index) + scaling(term.scale));
    let cost = indexes.reduce(|sum, index| sum + index + 2).unwrap_or_default();
    let indexed = u32::from(!place.terms.is_empty());
    match &place.base {
        Base::Data | Base::Frame | Base::Register(_) | Base::Segment(_) => cost,
        Base::Stack(link) => cost + load(link) + indexed,
        Base::Pointer(pointer) => cost + operand(pointer) + 1 + indexed,
        Base::Memory(segment) => {
            let moved = place.terms.first().is_none_or(|term| !is_simple(&term.index));
            cost + load(segment) + 2 + u32::from(moved)
        }
    }
}

/// Making a value ready to be an instruction's memory operand.
fn operand(value: &Expr) -> Cost {
    match &value.kind {
        Kind::Variable(place) => address(place),
        _ if is_simple(value) => Cost::default(),
        _ => load(value),
    }
}

/// Loading the left operand, having put the right one aside if it needs registers too.
fn both([left, right]: &[Expr; 2]) -> Cost {
    let spilled = !is_simple(left) && !is_simple(right);
    let aside = if spilled { transfer(right.repr).min(3) * (1 + u32::from(left.calls)) } else { 0 };
    match left.repr {
        Repr::Real(_) => load(left) + load(right) + aside,
        _ => load(left) + operand(right) + aside,
    }
}

fn integer_operator(operator: Operator, operands: &[Expr; 2]) -> u32 {
    match (operator, operands[0].repr) {
        (Operator::Multiply, Repr::Long) => 2 + LONG_MULTIPLY,
        (Operator::Divide | Operator::Remainder, Repr::Long) => 2 + LONG_DIVIDE,
        (Operator::ShiftLeft | Operator::ShiftRight, Repr::Long) => 2 + LONG_SHIFT,
        (_, Repr::Long) => 2,
        (Operator::Divide, _) => 2 + u32::from(operands[1].is_constant()),
        (Operator::Remainder, _) => 3 + u32::from(operands[1].is_constant()),
        (Operator::ShiftLeft | Operator::ShiftRight, _) if operands[1].ordinal() != Some(1) => 2,
        _ => 1,
    }
}

/// Getting a value into registers, or the address of a block onto the stack.
pub fn load(value: &Expr) -> Cost {
    let own = || value.kind.operands().fold(Cost::default(), |sum, operand| sum + load(operand));
    match &value.kind {
        Kind::Constant(Constant::Text(_) | Constant::Set(_)) => 3.into(),
        Kind::Variable(place) if matches!(value.repr, Repr::Block(_)) => address(place) + 3,
        Kind::Constant(_) | Kind::StackPointer => transfer(value.repr).into(),
        Kind::Variable(place) => address(place) + transfer(value.repr),
        Kind::AddressOf(inner) => operand(inner) + 2,
        Kind::Convert(inner) => match (inner.repr, value.repr) {
            (Repr::Real(RealFormat::Real), Repr::Real(_)) | (_, Repr::Real(RealFormat::Real)) => {
                own()
            }
            (from, to) if to.size() < from.size() && inner.is_variable() => operand(inner) + 1,
            (from, to) => own() + u32::from(to.size() > from.size()),
        },
        Kind::Checked { .. } => own() + RANGE_CHECK,
        Kind::Binary { operands, .. } if matches!(value.repr, Repr::Real(_)) => both(operands),
        Kind::Binary { operator, operands, .. } => {
            both(operands) + arithmetic(integer_operator(*operator, operands))
        }
        Kind::Function(..) if !matches!(value.repr, Repr::Real(_)) => own() + arithmetic(3),
        Kind::Function(..) | Kind::ToLong { .. } | Kind::HighWord(_) | Kind::Join(_) => own(),
        Kind::Swap(_) | Kind::Port(_) => own() + 1,
        // The generator charges each test of a condition where it makes it.
        Kind::Compare(..) | Kind::Logical { .. } | Kind::Not(_) => 2.into(),
        Kind::Member { .. } => own() + SET_MEMBER,
        Kind::Call(call) => {
            self::call(call) + u32::from(matches!(value.repr, Repr::Block(1..))) * 3
        }
    }
}

fn call(call: &Call) -> Cost {
    let pushes = call.arguments.iter().map(|argument| match (&argument.kind, argument.repr) {
        (_, Repr::Block(_)) => load(argument),
        (Kind::AddressOf(inner), _) => operand(inner) + 3,
        (Kind::Constant(_), repr) => load(argument) + transfer(repr),
        (_, Repr::Byte | Repr::ShortInt) => load(argument) + 1,
        (_, repr) => operand(argument) + transfer(repr),
    });
    pushes.fold(Cost::default(), |sum, push| sum + push)
        + match &call.callee {
            Callee::Compiled { .. } => 1.into(),
            Callee::Indirect(target) => operand(target) + 1,
            Callee::Virtual { .. } => 2.into(),
            // These charge for themselves.
            Callee::Native(_) | Callee::Inline(_) => Cost::default(),
        }
}

/// One test of a condition, with its jump.
pub fn test(condition: &Expr) -> Cost {
    match &condition.kind {
        Kind::Compare(_, operands) => match (&**operands, operands[0].repr) {
            (_, Repr::Real(_)) => both(operands) + JUMP,
            (_, Repr::Long) => both(operands) + 4 + JUMP,
            ([left, right], _) if right.is_constant() => operand(left) + 1 + JUMP,
            _ => both(operands) + 1 + JUMP,
        },
        _ => operand(condition) + 1 + JUMP,
    }
}

pub fn assignment(target: &Expr, value: &Expr) -> Cost {
    // A constant is stored directly, except that zero goes through AX.
    let direct = value.is_constant() && value.ordinal() != Some(0);
    (if direct { Cost::default() } else { load(value) }) + operand(target) + transfer(target.repr)
}

/// `Inc` or `Dec`, which work on memory.
pub fn increment(target: &Expr, amount: &Expr) -> Cost {
    let amount = if amount.is_constant() { Cost::default() } else { load(amount) };
    amount + operand(target) + arithmetic(transfer(target.repr))
}

/// `push bp; mov bp,sp`, the stack check and `sub sp`.
pub fn prologue(has_locals: bool, checks_stack: bool) -> u32 {
    2 + u32::from(has_locals) + u32::from(checks_stack) * STACK_CHECK
}

/// `mov sp,bp; pop bp; ret`.
pub fn epilogue(has_locals: bool) -> u32 {
    2 + u32::from(has_locals)
}
