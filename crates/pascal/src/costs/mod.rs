//! The time of the x86 code that Turbo Pascal 7 would generate for a statement.
//!
//! Nothing here generates that code. Each rule lists the instructions that the compiler is known
//! to use for a construct under `{$G-}`, and asks the model's table for their time. The routines
//! that such code calls are charged the instructions that they ran on Octant's processor.

mod cost;
pub mod longs;
pub mod reals;
mod sets;
mod statements;

use std::ops::Add;

use octant_pc::timing::{Access, Addressing, FloatWork, Form, Instruction, Mix, Model};
use octant_pc::{Size, mix};
use octant_runtime::Fault;
use octant_runtime::arithmetic::{Function, Operator, is_member};

pub use self::cost::Cost;
use crate::tree::{Base, Call, Callee, Constant, Expr, Kind, Place};
use crate::types::Repr;

const STACK_CHECK: Mix = mix!(2 Register, 2.5 Constant, 1 Memory, 3 Branch, 2 Far);
const RANGE_CHECK: Mix = mix!(3 Short, 3 Register, 2 Constant, 6 Memory, 6 Branch, 2 Far);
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

/// A `Single` or a `Double`, or a constant that fits one.
fn is_float_operand(value: &Expr) -> bool {
    match &value.kind {
        Kind::Convert(inner) => inner.is_variable() && inner.repr.is_float(),
        _ => value.real().is_some_and(|it| it.parts().0.trailing_zeros() >= 40),
    }
}

fn words(repr: Repr) -> u32 {
    repr.size().div_ceil(2).into()
}

/// The rules, for one model.
#[derive(Clone, Copy)]
pub struct Costs(pub &'static Model);

impl Costs {
    /// An instruction of `length` bytes with no operand in memory.
    #[inline(always)]
    fn plain(self, form: Form, length: u8) -> Cost {
        Cost::nanos(self.0.instruction(Instruction::new(form, length)))
    }

    fn routine(self, mix: Mix) -> Cost {
        Cost::nanos(self.0.time(mix))
    }

    fn long_routine(self, mixes: [Mix; 2]) -> Cost {
        Cost::nanos(longs::time(self.0, mixes)).all_arithmetic()
    }

    fn instructions(self, count: u32) -> Cost {
        Cost::nanos(count * self.0.instruction_nanos)
    }

    /// An instruction on one byte or word of a variable whose address is in registers. `more` is
    /// the length of its immediate, or -1 for the short forms that AX has.
    #[inline(always)]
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
                // Within a `with`, ES:DI is mostly still there from the last use.
                let is_kept = place.in_with && place.terms.is_empty();
                cost + if is_kept { Cost::nanos(loading.total / 5) } else { loading } + indexed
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
        let cost = self.load(&operands[0]) + self.load(&operands[1]) + self.spill(operands);
        // The coprocessor takes such an operand from memory, with no instruction to load it.
        let is_taken = operands[1].repr.is_float() && is_float_operand(&operands[1]);
        let saved = self.0.float(FloatWork::Load) - self.0.float(FloatWork::Operand);
        Cost { total: cost.total.saturating_sub(u32::from(is_taken) * saved), ..cost }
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
        let routine = |time| self.both(operands) + self.long_routine(time);
        let is_long = left.repr == Repr::Long;
        let constant = self.plain(Form::Move, 2).when(right.is_constant() || left.is_constant());
        match operator {
            Multiply if is_long => routine(longs::MULTIPLY),
            Divide | Remainder if is_long => routine(longs::DIVIDE),
            ShiftLeft | ShiftRight if is_long => {
                routine(longs::SHIFT) + self.long_routine(longs::SHIFT_BIT) * bits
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
            Multiply if let Some(factor @ (3 | 6)) = right.ordinal() => {
                self.load(left) + self.scaling(factor as u16).all_arithmetic()
            }
            Divide
                if left.repr == Repr::Word
                    && let Some(divisor) = right.ordinal()
                    && divisor.count_ones() == 1 =>
            {
                self.load(left) + self.shift(divisor.trailing_zeros()).all_arithmetic()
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
                    + self.routine(const { mix!(1 Short, 1 Memory) })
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
            // Under `{$Q+}` it is the usual instruction on words, and a `jno`.
            Kind::Checked { value, fault: Fault::ArithmeticOverflow, .. }
                if let Kind::Binary { operator, operands, .. } = &value.kind =>
            {
                let narrow = |operand: &Expr| match &operand.kind {
                    Kind::Convert(inner) => self.load(inner),
                    _ => Cost::FREE,
                };
                let form = if *operator == Operator::Multiply {
                    Form::Multiply16
                } else {
                    Form::Arithmetic
                };
                narrow(&operands[0])
                    + narrow(&operands[1])
                    + self.plain(form, 2).all_arithmetic()
                    + self.plain(Form::Jump, 2)
            }
            Kind::Checked { .. } => own() + self.routine(RANGE_CHECK),
            Kind::Binary { operands, .. } if matches!(value.repr, Repr::Real(_)) => {
                self.both(operands)
            }
            Kind::Binary { operator, operands, checked } => {
                self.integer_operator(*operator, operands)
                    + self.plain(Form::Jump, 2).when(*checked)
            }
            Kind::Function(function, _) if !matches!(value.repr, Repr::Real(_)) => {
                own()
                    + match (function, value.repr) {
                        (Function::Abs, _) => self.plain(Form::Arithmetic, 2) * 3,
                        (_, Repr::Long) => self.long_routine(longs::MULTIPLY),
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
            Kind::Member { operands, first: 0 } if operands[1].repr.size() <= 2 => {
                self.load(&operands[0])
                    + self.shift(USUAL_SHIFT)
                    + self.with_operand(Form::Arithmetic, &operands[1])
            }
            Kind::Member { .. } => own() + self.routine(sets::MEMBER),
            Kind::Call(call) if let Some(cost) = self.set_call(call) => cost,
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
}
