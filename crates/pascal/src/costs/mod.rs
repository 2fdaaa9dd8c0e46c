//! The time of the x86 code that Turbo Pascal 7 would generate for a statement.
//!
//! Nothing here generates that code. Each rule lists the instructions that the compiler is known
//! to use for a construct under `{$G-}`, and asks the model's table for their time. The routines
//! that such code calls have times measured under 86Box, or else counts that are estimates.

mod cost;
pub mod reals;

use std::ops::Add;

use octant_pc::Size;
use octant_pc::timing::{Access, Addressing, FloatWork, Form, Instruction, Measured, Model};
use octant_runtime::arithmetic::{Function, Operator, is_member};

pub use self::cost::Cost;
use crate::tree::{Base, Call, Callee, Constant, Expr, Kind, Place};
use crate::types::Repr;

// Rows of `86box_statements.tsv`, less their loads and stores. From the 386 on, these routines
// use 32-bit instructions.
const LONG_MULTIPLY: Measured = Measured::micros(12.8, 6.95, 3.9);
const LONG_DIVIDE: Measured = Measured::micros(15.9, 8.1, 4.6);
const LONG_SHIFT: Measured = Measured::micros(8.2, 3.7, 1.6);
const LONG_SHIFT_BIT: Measured = Measured::micros(1.3, 0.0, 0.0);
const STACK_CHECK: Measured = Measured::micros(6.33, 4.24, 1.6);

// Estimates, in instructions.
const RANGE_CHECK: u32 = 16;
const SET_MEMBER: u32 = 14;
/// The bits that a shift by a variable is taken to have.
const USUAL_SHIFT: u32 = 4;

/// The variable that a value is, if an instruction can take it from memory as it stands.
fn in_memory(value: &Expr) -> Option<&Place> {
    match &value.kind {
        Kind::Variable(place) => Some(place),
        Kind::Convert(inner)
            if inner.repr.size() >= value.repr.size() && !matches!(value.repr, Repr::Real(_)) =>
        {
            in_memory(inner)
        }
        _ => None,
    }
}

/// Whether an instruction can take it as an operand, so that it needs no register.
fn is_simple(value: &Expr) -> bool {
    value.is_constant() || in_memory(value).is_some_and(|place| place.slot().is_some())
}

fn words(repr: Repr) -> u32 {
    repr.size().div_ceil(2).into()
}

/// The rules, for one model.
#[derive(Clone, Copy)]
pub struct Costs(pub &'static Model);

impl Costs {
    /// An instruction of `length` bytes with no operand in memory.
    fn plain(self, form: Form, length: u8) -> Cost {
        Cost::nanos(self.0.instruction(Instruction::new(form, length)))
    }

    fn measured(self, time: Measured) -> Cost {
        Cost::nanos(self.0.time(time))
    }

    fn instructions(self, count: u32) -> Cost {
        Cost::nanos(count * self.0.instruction_nanos)
    }

    /// An instruction on one byte or word of a variable whose address is in registers. `more` is
    /// the length of its immediate, or -1 for the short forms that AX has.
    fn access(self, form: Form, access: Access, place: &Place, repr: Repr, more: i8) -> Cost {
        let indexed = !place.terms.is_empty();
        let (addressing, length, prefixes) = match place.base {
            Base::Data | Base::Segment(_) | Base::Register(_) if !indexed => {
                (Addressing::Direct, 4, 0)
            }
            Base::Data | Base::Segment(_) | Base::Register(_) => (Addressing::OneRegister, 4, 0),
            Base::Frame if indexed => (Addressing::TwoRegisters, 4, 0),
            Base::Frame => (Addressing::OneRegister, 3, 0),
            _ => (Addressing::OneRegister, 3 + i8::from(place.offset != 0), 1),
        };
        let more = if addressing == Addressing::Direct { more } else { more.max(0) };
        let size = if repr.size() == 1 { Size::Byte } else { Size::Word };
        let length = (length + more) as u8;
        Cost::nanos(self.0.instruction(Instruction {
            form,
            length,
            size,
            access,
            addressing,
            prefixes,
            misaligned: false,
        }))
    }

    /// Moving a variable to or from registers. The first word goes through AX.
    fn transfer(self, place: &Place, repr: Repr, access: Access) -> Cost {
        let (form, work) = if access == Access::Read {
            (Form::Load, FloatWork::Load)
        } else {
            (Form::Move, FloatWork::Store)
        };
        if repr.is_float() {
            // A `wait` goes with each instruction.
            return Cost::nanos(self.0.float(work))
                + self.access(Form::Extend, access, place, Repr::Word, 0)
                + self.plain(Form::Nothing, 1);
        }
        self.access(form, access, place, repr, -1)
            + self.access(form, access, place, repr, 0) * words(repr).saturating_sub(1)
    }

    fn shift(self, bits: u32) -> Cost {
        match bits {
            ..=1 => self.plain(Form::ShiftOnce, 2) * bits,
            _ => {
                self.plain(Form::Move, 3)
                    + self.plain(Form::Shift, 2)
                    + Cost::nanos(self.0.shifted_bit()) * bits
            }
        }
    }

    /// Multiplying an index by the size of an element.
    fn scaling(self, scale: u16) -> Cost {
        let once = self.plain(Form::ShiftOnce, 2);
        let tripling = self.plain(Form::Move, 2) + once + self.plain(Form::Arithmetic, 2);
        match scale {
            0 | 1 => Cost::FREE,
            3 => tripling,
            4 => once * 2,
            6 => once + tripling,
            _ if scale.is_power_of_two() => self.shift(scale.ilog2()),
            _ => self.plain(Form::Move, 3) + self.plain(Form::Multiply16, 2),
        }
    }

    /// Getting a variable's address into registers.
    fn address(self, place: &Place) -> Cost {
        let (moving, adding) = (self.plain(Form::Move, 2), self.plain(Form::Arithmetic, 2));
        let indexes = place.terms.iter().map(|term| {
            self.load(&term.index) + self.scaling(term.scale) + moving.when(!is_simple(&term.index))
        });
        let cost = indexes.reduce(|sum, index| sum + index + moving + adding).unwrap_or_default();
        let indexed = adding.when(!place.terms.is_empty());
        match &place.base {
            Base::Data | Base::Frame | Base::Register(_) | Base::Segment(_) => cost,
            Base::Stack(link) => cost + self.load(link) + indexed,
            Base::Pointer(pointer) => {
                let loading = match in_memory(pointer) {
                    Some(from) => {
                        self.address(from)
                            + self.access(Form::LoadPointer, Access::Read, from, Repr::Word, 0)
                    }
                    None => self.load(pointer) + moving + self.plain(Form::LoadSegment, 2),
                };
                cost + loading + indexed
            }
            Base::Memory(segment) => {
                let offset = self.plain(Form::Move, 3).when(place.terms.is_empty());
                cost + offset
                    + self.load(segment)
                    + self.plain(Form::Push, 1)
                    + self.plain(Form::PopSegment, 1)
            }
        }
    }

    /// An instruction for each word of `value`, which is its source.
    fn with_operand(self, form: Form, value: &Expr) -> Cost {
        let count = words(value.repr);
        match in_memory(value) {
            Some(place) => {
                self.address(place) + self.access(form, Access::Read, place, value.repr, 0) * count
            }
            None if value.is_constant() => self.plain(form, 3) * count,
            None => self.load(value) + self.plain(form, 2) * count,
        }
    }

    /// Putting the right operand aside, if the left one needs registers too.
    fn spill(self, [left, right]: &[Expr; 2]) -> Cost {
        let each = if left.calls {
            self.plain(Form::Push, 1) + self.plain(Form::Pop, 1)
        } else {
            self.plain(Form::Move, 2)
        };
        (each * words(right.repr).min(3))
            .when(!is_simple(left) && !is_simple(right) && !right.repr.is_float())
    }

    /// Loading both operands, for a routine or the coprocessor.
    fn both(self, operands: &[Expr; 2]) -> Cost {
        self.load(&operands[0]) + self.load(&operands[1]) + self.spill(operands)
    }

    /// Loading the left operand, and applying an instruction with the right one.
    fn combine(self, form: Form, operands: &[Expr; 2]) -> Cost {
        let own = self.plain(form, 2).total * words(operands[1].repr);
        let cost =
            self.load(&operands[0]) + self.with_operand(form, &operands[1]) + self.spill(operands);
        Cost { arithmetic: (cost.arithmetic + own).min(cost.total), ..cost }
    }

    fn integer_operator(self, operator: Operator, operands: &[Expr; 2]) -> Cost {
        use Operator::*;
        let [left, right] = operands;
        let bits = right.ordinal().map_or(USUAL_SHIFT, |count| count as u32 & 31);
        let routine = |time| self.both(operands) + self.measured(time).all_arithmetic();
        let is_long = left.repr == Repr::Long;
        let constant = self.plain(Form::Move, 2).when(right.is_constant() || left.is_constant());
        match operator {
            Multiply if is_long => routine(LONG_MULTIPLY),
            Divide | Remainder if is_long => routine(LONG_DIVIDE),
            ShiftLeft | ShiftRight if is_long => {
                routine(LONG_SHIFT) + self.measured(LONG_SHIFT_BIT) * bits
            }
            Multiply
                if let Some((factor, other)) =
                    [(right, left), (left, right)].into_iter().find_map(|(factor, other)| {
                        Some((
                            factor.ordinal().filter(|&it| it > 0 && it.count_ones() == 1)?,
                            other,
                        ))
                    }) =>
            {
                self.load(other) + self.shift(factor.ilog2()).all_arithmetic()
            }
            Multiply => self.combine(Form::Multiply16, operands) + constant,
            Divide | Remainder => {
                let exchange = self.plain(Form::Exchange, 1).when(operator == Remainder);
                self.combine(Form::Divide16, operands)
                    + constant
                    + self.plain(Form::Convert, 1)
                    + exchange
            }
            ShiftLeft | ShiftRight if right.is_constant() => {
                self.load(left) + self.shift(bits).all_arithmetic()
            }
            ShiftLeft | ShiftRight => self.both(operands) + self.shift(bits).all_arithmetic(),
            // Adding 1 or 2 takes as many `inc ax`.
            Add | Subtract if !is_long && (1..=2).contains(&right.ordinal().unwrap_or(0)) => {
                self.load(left) + (self.plain(Form::Arithmetic, 1) * bits).all_arithmetic()
            }
            _ => self.combine(Form::Arithmetic, operands),
        }
    }

    /// Getting a value into registers, or the address of a block onto the stack.
    pub fn load(self, value: &Expr) -> Cost {
        let own =
            || value.kind.operands().fold(Cost::FREE, |sum, operand| sum + self.load(operand));
        match &value.kind {
            Kind::Constant(Constant::Text(_) | Constant::Set(_)) => self.push_address(),
            Kind::Variable(place) if matches!(value.repr, Repr::Block(_)) => {
                self.address(place) + self.push_address()
            }
            Kind::Constant(_) if value.repr.is_float() => {
                Cost::nanos(self.0.float(FloatWork::Load))
            }
            Kind::Constant(_) | Kind::StackPointer => self.plain(Form::Move, 3) * words(value.repr),
            Kind::Variable(place) => {
                self.address(place) + self.transfer(place, value.repr, Access::Read)
            }
            Kind::AddressOf(inner) => self.locate(inner) + self.plain(Form::Move, 3) * 2,
            Kind::Convert(_) if let Some(place) = in_memory(value) => {
                self.address(place) + self.transfer(place, value.repr, Access::Read)
            }
            Kind::Convert(inner) => {
                let widens =
                    value.repr.size() > inner.repr.size() && !matches!(inner.repr, Repr::Real(_));
                let steps = u32::from(inner.repr.size() == 1)
                    + u32::from(inner.repr.size() < 4 && value.repr.size() >= 4);
                own() + (self.plain(Form::Arithmetic, 2) * steps).when(widens)
            }
            Kind::Checked { .. } => own() + self.instructions(RANGE_CHECK),
            Kind::Binary { operands, .. } if matches!(value.repr, Repr::Real(_)) => {
                self.both(operands)
            }
            Kind::Binary { operator, operands, .. } => self.integer_operator(*operator, operands),
            Kind::Function(function, _) if !matches!(value.repr, Repr::Real(_)) => {
                own()
                    + match (function, value.repr) {
                        (Function::Abs, _) => self.plain(Form::Arithmetic, 2) * 3,
                        (_, Repr::Long) => self.measured(LONG_MULTIPLY),
                        _ => self.plain(Form::Multiply16, 2),
                    }
                    .all_arithmetic()
            }
            Kind::Function(..) | Kind::ToLong { .. } | Kind::HighWord(_) | Kind::Join(_) => own(),
            Kind::Swap(_) => own() + self.plain(Form::Exchange, 2),
            Kind::Port(_) => own() + self.plain(Form::In, 1),
            // The generator charges each test of a condition where it makes it.
            Kind::Compare(..) | Kind::Logical { .. } | Kind::Not(_) => {
                self.plain(Form::Move, 2) * 2
            }
            // A constant set is tested range by range, and about half of them are reached.
            Kind::Member { operands, .. } if let Some(set) = operands[1].set() => {
                let has = |member| is_member(member, set, 0);
                let ends = (0..256).filter(|&member| {
                    has(member) && !(member > 0 && has(member - 1) && has(member + 1))
                });
                self.load(&operands[0]) + self.case_test() * (ends.count() as u32 / 2)
            }
            Kind::Member { .. } => own() + self.instructions(SET_MEMBER),
            Kind::Call(call) => {
                self.call(call) + self.push_address().when(matches!(value.repr, Repr::Block(1..)))
            }
        }
    }

    /// The address of a value that is passed by reference.
    fn locate(self, value: &Expr) -> Cost {
        in_memory(value).map_or_else(|| self.load(value), |place| self.address(place))
    }

    /// `mov di,offset; push ds; push di`.
    fn push_address(self) -> Cost {
        self.plain(Form::Move, 3) + self.plain(Form::PushSegment, 1) + self.plain(Form::Push, 1)
    }

    fn call(self, call: &Call) -> Cost {
        let pushes = call.arguments.iter().map(|argument| match (&argument.kind, argument.repr) {
            (_, Repr::Block(_)) => self.load(argument),
            (Kind::AddressOf(inner), _) => self.locate(inner) + self.push_address(),
            (_, repr) if repr.size() > 1 && in_memory(argument).is_some() => {
                self.with_operand(Form::Push, argument)
            }
            (_, repr) => self.load(argument) + self.plain(Form::Push, 1) * words(repr),
        });
        pushes.fold(Cost::FREE, Add::add)
            + match &call.callee {
                Callee::Compiled { far: false, .. } => self.plain(Form::Call, 3),
                Callee::Compiled { .. } => self.plain(Form::CallFar, 5),
                Callee::Indirect(target) => self.load(target) + self.plain(Form::CallFar, 4),
                Callee::Virtual { .. } => self.instructions(2) + self.plain(Form::CallFar, 3),
                // These charge for themselves.
                Callee::Native(_) | Callee::Inline(_) => Cost::FREE,
            }
    }

    /// A conditional jump that is not taken.
    pub fn branch(self) -> Cost {
        self.plain(Form::Branch, 2)
    }

    /// What any jump of the bytecode takes more when it is taken.
    pub fn taken(self) -> u32 {
        self.0.taken(Form::Branch)
    }

    /// `cmp` of a value with a small constant.
    fn compare_with_constant(self, value: &Expr) -> Cost {
        match in_memory(value) {
            Some(place) => {
                self.address(place)
                    + self.access(Form::Arithmetic, Access::Read, place, value.repr, 1)
            }
            None => self.load(value) + self.plain(Form::Arithmetic, 3),
        }
    }

    /// One test of a condition, with its jump.
    pub fn test(self, condition: &Expr) -> Cost {
        self.branch()
            + match &condition.kind {
                Kind::Compare(_, operands) => match (&**operands, operands[0].repr) {
                    (_, Repr::Real(_)) => self.both(operands),
                    (_, Repr::Long) => {
                        Cost::nanos(self.combine(Form::Arithmetic, operands).total) + self.branch()
                    }
                    ([left, right], _) if right.is_constant() => self.compare_with_constant(left),
                    _ => Cost::nanos(self.combine(Form::Arithmetic, operands).total),
                },
                _ => self.compare_with_constant(condition),
            }
    }

    /// The end of a `for` pass: compare, jump and increment.
    pub fn for_pass(self, variable: &Place, repr: Repr, limit: &Expr) -> Cost {
        let comparing = match limit.is_constant() {
            true => self.access(Form::Arithmetic, Access::Read, variable, repr, 1),
            false => {
                self.transfer(variable, repr, Access::Read)
                    + self.with_operand(Form::Arithmetic, limit)
            }
        };
        comparing + self.branch() + self.access(Form::Update, Access::Update, variable, repr, 0)
    }

    /// Compare and jump, for one bound of a `case` label.
    pub fn case_test(self) -> Cost {
        self.plain(Form::Arithmetic, 3) + self.branch()
    }

    pub fn assignment(self, target: &Expr, value: &Expr) -> Cost {
        let repr = target.repr;
        match &target.kind {
            // A constant is stored directly, except that zero goes through AX.
            Kind::Variable(place)
                if value.is_constant()
                    && !repr.is_float()
                    && (value.ordinal() != Some(0) || repr.size() == 1) =>
            {
                self.address(place)
                    + self.access(Form::Move, Access::Write, place, repr, repr.size().min(2) as i8)
                        * words(repr)
            }
            Kind::Variable(place) => {
                let aside = self.plain(Form::Move, 2).when(
                    !is_simple(value) && place.terms.iter().any(|term| !is_simple(&term.index)),
                );
                self.load(value)
                    + aside
                    + self.address(place)
                    + self.transfer(place, repr, Access::Write)
            }
            _ => target
                .kind
                .operands()
                .fold(self.load(value) + self.plain(Form::Out, 1), |sum, port| {
                    sum + self.load(port)
                }),
        }
    }

    /// `Inc` or `Dec`, which work on memory.
    pub fn increment(self, place: &Place, repr: Repr, amount: &Expr) -> Cost {
        let immediate = amount.ordinal().map_or(0, |amount| i8::from(amount != 1));
        let updates =
            self.access(Form::Update, Access::Update, place, repr, immediate) * words(repr);
        self.load(amount).when(!amount.is_constant())
            + self.address(place)
            + updates.all_arithmetic()
    }

    /// `push bp; mov bp,sp`, the stack check and `sub sp`.
    pub fn prologue(self, has_locals: bool, checks_stack: bool) -> Cost {
        self.plain(Form::Push, 1)
            + self.plain(Form::Move, 2)
            + self.plain(Form::Arithmetic, 3).when(has_locals)
            + self.measured(STACK_CHECK).when(checks_stack)
    }

    /// `mov sp,bp; pop bp; ret`.
    pub fn epilogue(self, has_locals: bool, far: bool) -> Cost {
        self.plain(Form::Move, 2).when(has_locals)
            + self.plain(Form::Pop, 1)
            + self.plain(if far { Form::ReturnFar } else { Form::Return }, 3)
    }

    /// What an `interrupt` procedure does besides: saving and restoring eight registers, setting DS
    /// and `iret`.
    pub fn interrupt_frame(self) -> Cost {
        (self.plain(Form::Push, 1) + self.plain(Form::Pop, 1)) * 8
            + self.instructions(2)
            + self.plain(Form::InterruptReturn, 1)
    }
}
