//! Conditional jumps, and the tests of `for` and `case`.

use octant_runtime::real::RealFormat;

use super::Generator;
use crate::bytecode::{Comparison, Label, Op, Slot, Step, Test};
use crate::tree::{Base, Expr, Kind, Place};
use crate::types::Repr;

/// Whether its value is 0..=255 because it comes from a byte.
fn is_byte(value: &Expr) -> bool {
    match &value.kind {
        Kind::Convert(inner) if inner.repr == Repr::Byte => true,
        _ => value.repr == Repr::Byte || matches!(value.ordinal(), Some(0..=255)),
    }
}

impl Generator {
    /// Jumps if the condition comes out as `when`.
    pub fn branch(&mut self, condition: &Expr, when: bool, target: Label) {
        match &condition.kind {
            Kind::Not(inner) => self.branch(inner, !when, target),
            Kind::Logical { all, operands } if *all != when => {
                operands.iter().for_each(|operand| self.branch(operand, when, target));
            }
            Kind::Logical { operands, .. } => {
                let decided = self.label();
                self.branch(&operands[0], !when, decided);
                self.branch(&operands[1], when, target);
                self.bind(decided);
            }
            Kind::Constant(_) if (condition.ordinal() != Some(0)) == when => self.jump(target),
            Kind::Constant(_) => self.ends_pass = false,
            _ => {
                self.charge(self.costs.test(condition));
                // Jumps that only work out an operand do not end the pass.
                let ends_pass = std::mem::take(&mut self.ends_pass);
                let op = self.with_short_lives(!condition.calls, |this| {
                    this.scoped(|this| this.test(condition, when, target))
                });
                self.ends_pass = ends_pass;
                self.emit(op);
            }
        }
    }

    fn test(&mut self, condition: &Expr, when: bool, target: Label) -> Op {
        let sense = |comparison: Comparison| if when { comparison } else { comparison.negated() };
        let Kind::Compare(comparison, operands) = &condition.kind else {
            if let Some(op) = self.element_test(condition, 0, !when, target) {
                return op;
            }
            let test = Test { left: self.scalar(condition, None), right: Slot::ZERO, target };
            return ordinal_test(test, sense(Comparison::UNEQUAL), condition.repr);
        };
        let comparison = sense(*comparison);
        let mut repr = operands[0].repr;
        if let Repr::Real(format) = repr {
            let (left, right) = self.real_operands(operands);
            let jump = if format == RealFormat::Real { Op::JumpIfReal } else { Op::JumpIfFloat };
            return jump(Test { left, right, target }, comparison);
        }
        if matches!(comparison, Comparison::EQUAL | Comparison::UNEQUAL)
            && operands.iter().all(is_byte)
        {
            if let Some(value) = operands[1].ordinal()
                && let Some(op) = self.element_test(
                    &operands[0],
                    value as u8,
                    comparison == Comparison::EQUAL,
                    target,
                )
            {
                return op;
            }
            repr = Repr::Byte;
        } else if repr.size() == 1 {
            repr = Repr::Integer;
        }
        let right = self.ordinal(&operands[1], repr.size(), None);
        let left = self.ordinal(&operands[0], repr.size(), None);
        ordinal_test(Test { left, right, target }, comparison, repr)
    }

    /// One instruction to fetch and compare, if the operand is a byte of a global array.
    fn element_test(
        &mut self,
        operand: &Expr,
        value: u8,
        equal: bool,
        target: Label,
    ) -> Option<Op> {
        match &operand.kind {
            Kind::Variable(place @ Place { base: Base::Data, .. })
                if operand.repr == Repr::Byte && place.slot().is_none() =>
            {
                Some(Op::JumpOnElement8 { element: self.element(place), value, equal, target })
            }
            _ => None,
        }
    }

    /// Stores a condition as 0 or 1.
    pub(super) fn truth(&mut self, condition: &Expr, to: Slot) {
        let (otherwise, done) = (self.label(), self.label());
        self.branch(condition, false, otherwise);
        let one = self.word_constant(1);
        self.copy(to, one, 1);
        self.emit(Op::Jump(done));
        self.bind(otherwise);
        self.copy(to, Slot::ZERO, 1);
        self.bind(done);
    }

    /// Ends a pass of a `for` loop, if its variable is one that a single instruction can step.
    pub fn try_step(&mut self, variable: &Expr, limit: &Expr, step: i16, target: Label) -> bool {
        let Kind::Variable(place) = &variable.kind else { return false };
        let (Some(slot), size @ (1 | 2)) = (place.slot(), variable.repr.size()) else {
            return false;
        };
        self.charge(self.costs.for_pass(place, variable.repr, limit));
        let step = Step { variable: slot, limit: self.ordinal(limit, size, None), step, target };
        self.emit(if size == 1 { Op::Step8(step) } else { Op::Step16(step) });
        true
    }

    /// The slot of a `case` selector. It is only good until the first arm runs.
    pub fn selector(&mut self, value: &Expr) -> Slot {
        self.charge(self.costs.load(value));
        self.ordinal(value, 2, None)
    }

    /// Jumps if whether the selector is within the bounds equals `inside`.
    pub fn case_test(&mut self, value: Slot, (low, high): (i32, i32), inside: bool, target: Label) {
        self.charge(self.costs.case_test() * (1 + u32::from(low != high)));
        let span = high.wrapping_sub(low) as u16;
        self.emit(Op::JumpInRange { value, low: low as u16, span, inside, target });
    }
}

fn ordinal_test(test: Test, comparison: Comparison, repr: Repr) -> Op {
    let bias = if repr.is_signed() { 0x8000 } else { 0 };
    let swapped = Test { left: test.right, right: test.left, ..test };
    match (repr.size(), comparison) {
        (4, _) => Op::JumpIf32(test, comparison),
        (1, Comparison::EQUAL) => Op::JumpEqual8(test),
        (1, _) => Op::JumpUnequal8(test),
        (_, Comparison::EQUAL) => Op::JumpEqual16(test),
        (_, Comparison::UNEQUAL) => Op::JumpUnequal16(test),
        (_, Comparison::LESS) => Op::JumpLess16(test, bias),
        (_, Comparison::AT_MOST) => Op::JumpAtMost16(test, bias),
        (_, Comparison::GREATER) => Op::JumpLess16(swapped, bias),
        _ => Op::JumpAtMost16(swapped, bias),
    }
}
