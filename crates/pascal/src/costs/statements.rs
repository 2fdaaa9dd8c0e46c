//! The time of tests, assignments, loops and frames.

use octant_pc::timing::{Access, Form};

use super::{Cost, Costs, STACK_CHECK, in_memory, is_simple, words};
use crate::tree::{Expr, Kind, Place};
use crate::types::Repr;

impl Costs {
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
                    // One word is loaded, and the other is or-ed with it.
                    ([left, right], Repr::Long) if right.ordinal() == Some(0) => self.load(left),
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
            + self.routine(STACK_CHECK).when(checks_stack)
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
