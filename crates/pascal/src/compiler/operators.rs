//! The operators: which types they take, which type they work in, and their constant results.

use octant_runtime::arithmetic::{Function, Operator};
use octant_runtime::real::{Alu, Extended};
use octant_runtime::{Fault, arithmetic};

use super::directives::Switch;
use super::{Compiler, Position, Result};
use crate::bytecode::Comparison;
use crate::tree::{Constant, Expr, Kind};
use crate::types::{Family, Ordinal, Repr, TypeId, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Infix {
    Operator(Operator),
    /// `/`, which always gives a real.
    Slash,
    Compare(Comparison),
    In,
}

impl Compiler<'_> {
    pub(super) fn infix(
        &mut self,
        infix: Infix,
        left: Expr,
        right: Expr,
        at: Position,
    ) -> Result<Expr> {
        use Operator::{Add, And, Multiply, Or, Subtract, Xor};
        let types = &self.types;
        let both = |test: &dyn Fn(TypeId) -> bool| test(left.ty) && test(right.ty);
        let family = types.family(left.ty).filter(|&family| types.family(right.ty) == Some(family));
        match (infix, types.kind(left.ty), types.kind(right.ty)) {
            (Infix::Operator(operator), ..) if family == Some(Family::Integer) => {
                self.integer_operation(operator, left, right, at)
            }
            (Infix::Operator(operator @ (And | Or | Xor)), ..)
                if family == Some(Family::Boolean) =>
            {
                Ok(self.boolean_operation(operator, left, right))
            }
            (Infix::Compare(comparison), ..) if family == Some(Family::Boolean) => {
                Ok(self.compare_ordinals(comparison, self.boolean_of(left), self.boolean_of(right)))
            }
            (Infix::Compare(comparison), ..) if family.is_some() => {
                Ok(self.compare_ordinals(comparison, left, right))
            }
            (Infix::Operator(Add | Subtract | Multiply) | Infix::Slash | Infix::Compare(_), ..)
                if both(&|ty| types.is_number(ty)) =>
            {
                self.real_operation(infix, left, right, at)
            }
            (Infix::Operator(Add) | Infix::Compare(_), ..) if both(&|ty| types.is_textual(ty)) => {
                self.string_operation(infix, left, right)
            }
            (Infix::In, TypeKind::Ordinal(_), TypeKind::Set { member, first })
                if self.members_match(left.ty, member) =>
            {
                Ok(match (left.ordinal(), right.set()) {
                    (Some(element), Some(bits)) => {
                        self.truth(arithmetic::is_member((element as u8).into(), bits, 0))
                    }
                    _ => self.node(
                        Kind::Member {
                            operands: Box::new([self.convert(left, TypeId::BYTE), right]),
                            first,
                        },
                        TypeId::BOOLEAN,
                    ),
                })
            }
            (
                Infix::Operator(Add | Subtract | Multiply)
                | Infix::Compare(
                    Comparison::EQUAL
                    | Comparison::UNEQUAL
                    | Comparison::AT_MOST
                    | Comparison::AT_LEAST,
                ),
                TypeKind::Set { member: one, .. },
                TypeKind::Set { member: other, .. },
            ) if self.members_match(one, other) => self.set_operation(infix, left, right),
            _ => self.pointer_operation(infix, left, right, at),
        }
    }

    fn cannot_apply<T>(&self, operands: &[TypeId], at: Position) -> Result<T> {
        let operands: Vec<_> = operands.iter().map(|&ty| self.types.describe(ty)).collect();
        self.fail(
            at,
            format!(
                "type mismatch: `{}` cannot take {}",
                self.spelling(at),
                operands.join(" and ")
            ),
        )
    }

    pub(super) fn truth(&self, holds: bool) -> Expr {
        self.ordinal_constant(holds.into(), TypeId::BOOLEAN)
    }

    /// The smallest standard type that holds both operands: integer with word is longint.
    fn common_type(&self, left: &Expr, right: &Expr) -> TypeId {
        let [left, right] = [left, right].map(|operand| match self.range_of(operand) {
            range if operand.ty == TypeId::NATURAL => Ordinal { low: 0, ..range },
            range => range,
        });
        let both =
            Ordinal { low: left.low.min(right.low), high: left.high.max(right.high), ..left };
        match both.host() {
            TypeId::INTEGER if both.low >= 0 => TypeId::NATURAL,
            TypeId::SHORTINT if both.low >= 0 => TypeId::BYTE,
            ty => ty,
        }
    }

    /// Arithmetic is never done in less than 16 bits.
    pub(super) fn arithmetic_type(&self, left: &Expr, right: &Expr) -> TypeId {
        match self.common_type(left, right) {
            _ if self.is_turbo3() => TypeId::INTEGER,
            TypeId::BYTE => TypeId::NATURAL,
            TypeId::SHORTINT => TypeId::INTEGER,
            ty => ty,
        }
    }

    pub(super) fn binary(&self, operator: Operator, left: Expr, right: Expr, ty: TypeId) -> Expr {
        let operands = Box::new([self.convert(left, ty), self.convert(right, ty)]);
        self.node(Kind::Binary { operator, operands, checked: false }, ty)
    }

    pub(super) fn folded<T>(
        &self,
        result: std::result::Result<T, Fault>,
        at: Position,
    ) -> Result<T> {
        result
            .map_err(|fault| self.error(at, format!("in a constant expression: {}", fault.cause())))
    }

    pub(super) fn integer_operation(
        &self,
        operator: Operator,
        left: Expr,
        right: Expr,
        at: Position,
    ) -> Result<Expr> {
        if let (Some(left), Some(right)) = (left.ordinal(), right.ordinal()) {
            let is_short_shift = self.is_turbo3() && operator == Operator::ShiftRight;
            let left = if is_short_shift { left & 0xFFFF } else { left };
            return Ok(self.literal(self.folded(arithmetic::long(operator, left, right), at)?));
        }
        let ty = self.arithmetic_type(&left, &right);
        Ok(match operator {
            Operator::And | Operator::Or | Operator::Xor => {
                let ty = self.common_type(&left, &right);
                self.binary(operator, left, right, ty)
            }
            Operator::Add | Operator::Subtract | Operator::Multiply
                if self.switch(Switch::OverflowChecks) =>
            {
                let operands =
                    Box::new([left, right].map(|operand| self.convert(operand, TypeId::LONGINT)));
                let exact =
                    self.node(Kind::Binary { operator, operands, checked: true }, TypeId::LONGINT);
                match self.types.ordinal(ty).filter(|_| ty != TypeId::LONGINT) {
                    Some(bounds) => {
                        self.convert(self.checked(exact, bounds, Fault::ArithmeticOverflow), ty)
                    }
                    None => exact,
                }
            }
            // Turbo Pascal shifts, in the belief that the dividend cannot be negative.
            Operator::Divide
                if ty == TypeId::NATURAL
                    && right.ordinal().is_some_and(|divisor| divisor.count_ones() == 1) =>
            {
                self.convert(self.binary(operator, left, right, TypeId::WORD), ty)
            }
            _ => self.binary(operator, left, right, ty),
        })
    }

    fn boolean_operation(&self, operator: Operator, left: Expr, right: Expr) -> Expr {
        let (left, right) = (self.boolean_of(left), self.boolean_of(right));
        match (left.ordinal(), right.ordinal()) {
            (Some(left), Some(right)) => {
                self.truth(arithmetic::long(operator, left, right) != Ok(0))
            }
            _ if operator == Operator::Xor || self.switch(Switch::CompleteBooleans) => {
                self.binary(operator, left, right, TypeId::BOOLEAN)
            }
            _ => self.node(
                Kind::Logical { all: operator == Operator::And, operands: Box::new([left, right]) },
                TypeId::BOOLEAN,
            ),
        }
    }

    pub(super) fn compare_ordinals(&self, comparison: Comparison, left: Expr, right: Expr) -> Expr {
        if let (Some(left), Some(right)) = (left.ordinal(), right.ordinal()) {
            return self.truth(comparison.holds(left.cmp(&right)));
        }
        let ty = self.common_type(&left, &right);
        self.node(
            Kind::Compare(comparison, Box::new([self.convert(left, ty), self.convert(right, ty)])),
            TypeId::BOOLEAN,
        )
    }

    /// `Real`, unless the switch or an operand calls for the 8087.
    pub(super) fn real_type_for(&self, operands: &[&Expr]) -> TypeId {
        let is_float = |operand: &&Expr| operand.repr.is_float() && !operand.is_constant();
        if operands.iter().any(is_float) { TypeId::EXTENDED } else { self.working_real() }
    }

    fn real_operation(&self, infix: Infix, left: Expr, right: Expr, at: Position) -> Result<Expr> {
        let ty = self.real_type_for(&[&left, &right]);
        let operands = Box::new([self.real_of(left, ty, at)?, self.real_of(right, ty, at)?]);
        let constants = operands[0].real().zip(operands[1].real());
        let operator = match infix {
            Infix::Compare(comparison) => {
                return Ok(match constants.and_then(|(left, right)| left.compare(right)) {
                    Some(ordering) => self.truth(comparison.holds(ordering)),
                    None => self.node(Kind::Compare(comparison, operands), TypeId::BOOLEAN),
                });
            }
            Infix::Operator(operator) => operator,
            _ => Operator::Divide,
        };
        // The old dialect leaves all arithmetic on reals to the running program.
        let Some((left, right)) = constants.filter(|_| !self.is_turbo3()) else {
            return Ok(self.node(Kind::Binary { operator, operands, checked: false }, ty));
        };
        // Constants are worked out in 64 bits whatever the switch says.
        let result = arithmetic::float(&mut Alu::default(), operator, left, right);
        self.real_constant(self.folded(result, at)?, ty, at)
    }

    /// Only changes of sign are folded: Turbo Pascal works out even `Sqrt(2)` at run time.
    pub(super) fn real_function(
        &self,
        function: Function,
        value: Expr,
        at: Position,
    ) -> Result<Expr> {
        let ty = self.real_type_for(&[&value]);
        let value = self.real_of(value, ty, at)?;
        match (function, value.real()) {
            (Function::Negate | Function::Abs, Some(constant)) => self.real_constant(
                self.folded(
                    arithmetic::float_function(&mut Alu::default(), function, constant),
                    at,
                )?,
                ty,
                at,
            ),
            _ => Ok(self.node(Kind::Function(function, Box::new(value)), ty)),
        }
    }

    pub(super) fn string_operation(
        &mut self,
        infix: Infix,
        left: Expr,
        right: Expr,
    ) -> Result<Expr> {
        match (infix, self.constant_text(&left).zip(self.constant_text(&right))) {
            (Infix::Compare(comparison), Some((left, right))) => {
                Ok(self.truth(comparison.holds(left.cmp(&right))))
            }
            (Infix::Compare(comparison), None)
                if right.is_empty_text() && left.is_variable() && self.types.is_string(left.ty) =>
            {
                Ok(self.compare_ordinals(
                    comparison,
                    self.part(left, 0, TypeId::BYTE),
                    self.literal(0),
                ))
            }
            (Infix::Compare(comparison), None) => {
                let order = self.library("CompareStrings", vec![left, right])?;
                Ok(self.compare_ordinals(comparison, order, self.literal(0)))
            }
            (_, Some((left, right))) => {
                Ok(self.text(left.into_iter().chain(right).take(u16::MAX.into()).collect()))
            }
            (_, None) if self.types.family(right.ty).is_some() && !right.is_constant() => {
                self.library("JoinChar", vec![left, right])
            }
            (_, None) => self.library("JoinStrings", vec![left, right]),
        }
    }

    pub(super) fn set_operation(&mut self, infix: Infix, left: Expr, right: Expr) -> Result<Expr> {
        let has_members = |set: &Expr| {
            !matches!(self.types.kind(set.ty), TypeKind::Set { member: TypeId::UNTYPED, .. })
        };
        let ty = if has_members(&left) { left.ty } else { right.ty };
        let ty = self.whole_set_type(ty);
        let mut operands = vec![self.whole_set(left)?, self.whole_set(right)?];
        if let (Infix::Operator(operator), Some(left), Some(right)) =
            (infix, operands[0].set(), operands[1].set())
        {
            return Ok(self.node(
                Kind::Constant(Constant::Set(arithmetic::set(operator, left, right).into())),
                ty,
            ));
        }
        let helper = match infix {
            Infix::Operator(Operator::Add) => "SetUnion",
            Infix::Operator(Operator::Subtract) => "SetDifference",
            Infix::Operator(_) => "SetIntersection",
            Infix::Compare(Comparison::AT_MOST | Comparison::AT_LEAST) => "SetWithin",
            _ => "SetsEqual",
        };
        if infix == Infix::Compare(Comparison::AT_LEAST) {
            operands.reverse();
        }
        let result = self.library(helper, operands)?;
        Ok(match infix {
            Infix::Operator(_) => Expr { ty, ..result },
            Infix::Compare(Comparison::UNEQUAL) => {
                self.node(Kind::Not(Box::new(result)), TypeId::BOOLEAN)
            }
            _ => result,
        })
    }

    fn pointer_operation(
        &mut self,
        infix: Infix,
        left: Expr,
        right: Expr,
        at: Position,
    ) -> Result<Expr> {
        let types = [left.ty, right.ty];
        let (left, right) = (self.pchar_of(left), self.pchar_of(right));
        let is_pchar = [&left, &right].map(|operand| self.types.is_pchar(operand.ty));
        let are_constant_texts = types
            .iter()
            .any(|&ty| self.types.is_string(ty) || self.types.family(ty) == Some(Family::Char));
        let offset = |pointer| self.convert(pointer, TypeId::WORD);
        Ok(match (infix, self.types.kind(left.ty), self.types.kind(right.ty)) {
            _ if are_constant_texts => return self.cannot_apply(&types, at),
            (
                Infix::Compare(comparison @ (Comparison::EQUAL | Comparison::UNEQUAL)),
                TypeKind::Pointer(one),
                TypeKind::Pointer(other),
            ) if self.pointers_match(one, other) || self.pointers_match(other, one) => {
                self.compare_ordinals(comparison, left, right)
            }
            (Infix::Compare(comparison), ..) if is_pchar == [true; 2] => {
                self.compare_ordinals(comparison, offset(left), offset(right))
            }
            (Infix::Operator(Operator::Subtract), ..) if is_pchar == [true; 2] => {
                self.binary(Operator::Subtract, left, right, TypeId::WORD)
            }
            (Infix::Operator(operator @ (Operator::Add | Operator::Subtract)), ..)
                if is_pchar[0] && self.types.is_integer(right.ty) =>
            {
                self.displaced(left, operator, right)
            }
            (Infix::Operator(Operator::Add), ..)
                if is_pchar[1] && self.types.is_integer(left.ty) =>
            {
                self.displaced(right, Operator::Add, left)
            }
            _ => return self.cannot_apply(&types, at),
        })
    }

    pub(super) fn negate(&self, value: Expr, at: Position) -> Result<Expr> {
        match (self.types.kind(value.ty), value.ordinal()) {
            (TypeKind::Real(_), _) if value.real() == Some(Extended::from_integer(1 << 31)) => {
                Ok(self.literal(i32::MIN))
            }
            (TypeKind::Real(_), _) => self.real_function(Function::Negate, value, at),
            _ if !self.types.is_integer(value.ty) => self.cannot_apply(&[value.ty], at),
            (_, Some(constant)) => Ok(self.literal(constant.wrapping_neg())),
            _ => self.integer_operation(
                Operator::Subtract,
                self.ordinal_constant(0, TypeId::INTEGER),
                value,
                at,
            ),
        }
    }

    pub(super) fn not(&self, value: Expr, at: Position) -> Result<Expr> {
        Ok(match (self.types.family(value.ty), value.ordinal()) {
            (Some(Family::Boolean), Some(constant)) => self.truth(constant == 0),
            (Some(Family::Boolean), None) => self.node(Kind::Not(Box::new(value)), TypeId::BOOLEAN),
            (Some(Family::Integer), Some(constant)) => self.literal(!constant),
            (Some(Family::Integer), None) => {
                let ty = match value.repr {
                    Repr::Byte => TypeId::BYTE,
                    Repr::Word => TypeId::WORD,
                    _ => self.range_of(&value).host(),
                };
                self.binary(Operator::Xor, value, self.literal(-1), ty)
            }
            _ => return self.cannot_apply(&[value.ty], at),
        })
    }
}
