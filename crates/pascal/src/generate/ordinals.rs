//! Integers, characters, booleans and pointers.

use octant_runtime::arithmetic::{Function, Operator};
use octant_runtime::real::RealFormat;

use super::Generator;
use super::places::Where;
use crate::bytecode::{Op, Slot, ThreeOperands};
use crate::tree::{Constant, Expr, Kind};
use crate::types::Repr;

/// Multiples of values, plus a constant, modulo 65536. The terms are in the order of evaluation.
#[derive(Default)]
pub(super) struct Sum<'a> {
    pub terms: Vec<(&'a Expr, u16)>,
    pub constant: u16,
}

impl<'a> Sum<'a> {
    /// Takes sums and constant multiples apart, unless a call could see the difference.
    pub fn add(&mut self, value: &'a Expr, scale: u16) {
        let is_open = value.repr.size() >= 2 && !value.calls;
        match &value.kind {
            Kind::Constant(Constant::Ordinal(constant)) => {
                self.constant = self.constant.wrapping_add(scale.wrapping_mul(*constant as u16));
            }
            Kind::Convert(inner) if is_open => self.add(inner, scale),
            Kind::Binary { operator, operands, checked: false } if is_open => {
                let [left, right] = &**operands;
                match (operator, left.ordinal(), right.ordinal()) {
                    (Operator::Add | Operator::Subtract, ..) => {
                        self.add(
                            right,
                            if *operator == Operator::Add { scale } else { scale.wrapping_neg() },
                        );
                        self.add(left, scale);
                    }
                    (Operator::Multiply, _, Some(factor)) => {
                        self.add(left, scale.wrapping_mul(factor as u16))
                    }
                    (Operator::Multiply, Some(factor), _) => {
                        self.add(right, scale.wrapping_mul(factor as u16))
                    }
                    (Operator::ShiftLeft, _, Some(count @ 0..16)) => self.add(left, scale << count),
                    _ => self.terms.push((value, scale)),
                }
            }
            _ => self.terms.push((value, scale)),
        }
    }
}

/// Whether [`Sum::add`] takes it apart.
fn is_sum(operator: Operator, [left, right]: &[Expr; 2]) -> bool {
    match operator {
        Operator::Add | Operator::Subtract => true,
        Operator::Multiply => left.ordinal().or(right.ordinal()).is_some(),
        Operator::ShiftLeft => matches!(right.ordinal(), Some(0..16)),
        _ => false,
    }
}

/// Whether the low bits of the result depend only on the low bits of the operands.
fn keeps_to_low_bits(operator: Operator) -> bool {
    !matches!(
        operator,
        Operator::Divide | Operator::Remainder | Operator::ShiftLeft | Operator::ShiftRight
    )
}

impl Generator {
    /// A slot whose first `size` bytes are the value, cut short or extended. Only the last
    /// instruction writes `to`, so that may be a variable which the value reads.
    pub(super) fn ordinal(&mut self, value: &Expr, size: u16, to: Option<Slot>) -> Slot {
        match &value.kind {
            Kind::Constant(Constant::Ordinal(constant)) => {
                return self.number(&constant.to_le_bytes()[..size.into()]);
            }
            Kind::Constant(Constant::Address(anchor, offset)) => {
                return self.address_constant(*anchor, *offset);
            }
            _ if size > value.repr.size() => {}
            Kind::Variable(place) if let Some(slot) = place.slot() => return slot,
            Kind::Convert(inner) => return self.ordinal(inner, size, to),
            // Not scoped: the address may be a temporary's.
            Kind::AddressOf(inner) => {
                let (address, pointer) = (
                    self.address_of(inner),
                    to.filter(|_| size == 4).unwrap_or_else(|| self.temporary(4)),
                );
                self.emit(Op::Pointer(pointer, address));
                return pointer;
            }
            Kind::HighWord(pointer) => return self.ordinal(pointer, 4, None).plus(2),
            _ => {}
        }
        let computed = size.max(Self::narrowest(value));
        let to = to.filter(|_| computed == size).unwrap_or_else(|| self.temporary(computed));
        self.with_short_lives(!value.calls, |this| {
            this.scoped(|this| match computed > value.repr.size() {
                true => this.extend(value, computed, to),
                false => this.compute(value, computed, to),
            })
        });
        to
    }

    /// The fewest bytes in which a value can be worked out.
    fn narrowest(value: &Expr) -> u16 {
        match value.kind {
            Kind::Binary {
                operator: Operator::Add | Operator::Subtract | Operator::And,
                checked: false,
                ..
            } => 1,
            Kind::Binary { operator, checked: false, .. } if keeps_to_low_bits(operator) => 2,
            _ => value.repr.size(),
        }
    }

    fn extend(&mut self, value: &Expr, size: u16, to: Slot) {
        let signed = value.repr.is_signed();
        if size == 4 {
            let word = self.ordinal(value, 2, None);
            return self.emit(if signed {
                Op::SignExtend16(to, word)
            } else {
                Op::ZeroExtend16(to, word)
            });
        }
        match &value.kind {
            Kind::Variable(place) if !signed => {
                let op = match self.locate(place, true) {
                    Where::Slot(byte) => Op::ZeroExtend8(to, byte),
                    Where::Element(element) => Op::LoadElement8To16(to, element),
                    Where::Far(address) => Op::Load8To16(to, address),
                };
                self.emit(op);
            }
            // Bitwise operators on extended bytes give an extended byte.
            Kind::Binary { .. } => self.compute(value, size, to),
            _ => {
                let byte = self.ordinal(value, 1, None);
                self.emit(if signed {
                    Op::SignExtend8(to, byte)
                } else {
                    Op::ZeroExtend8(to, byte)
                });
            }
        }
    }

    fn compute(&mut self, value: &Expr, size: u16, to: Slot) {
        let op = match &value.kind {
            Kind::Variable(place) => return self.load(place, size, to),
            Kind::Call(call) => return self.call(call, value.repr, to),
            Kind::Checked { value, low, high, fault } => {
                let value = self.ordinal(value, 4, None);
                self.emit(Op::Check { value, low: *low, high: *high, fault: *fault });
                Op::Move32(to, value)
            }
            Kind::Binary { operator, operands, checked: false }
                if size == 2
                    && value.repr.size() >= 2
                    && !value.calls
                    && is_sum(*operator, operands) =>
            {
                let mut sum = Sum::default();
                sum.add(value, 1);
                let terms = self.evaluate_terms(&sum);
                return self.total(terms, sum.constant, to);
            }
            Kind::Binary { operator, operands, checked } => {
                let right = self.with_short_lives(!operands[0].calls, |this| {
                    this.ordinal(&operands[1], size, None)
                });
                let left =
                    self.with_short_lives(true, |this| this.ordinal(&operands[0], size, None));
                let slots = ThreeOperands(to, left, right);
                if *checked {
                    Op::CheckedLong(*operator, slots)
                } else {
                    binary(*operator, size, value.repr, slots)
                }
            }
            Kind::Function(Function::Abs, inner) => Op::Abs32(to, self.ordinal(inner, 4, None)),
            Kind::Function(_square, inner) => {
                let factor = self.ordinal(inner, size, None);
                binary(Operator::Multiply, size, value.repr, ThreeOperands(to, factor, factor))
            }
            &Kind::ToLong { ref value, round } => match (self.scalar(value, None), value.repr) {
                (from, Repr::Real(RealFormat::Real)) => Op::RealToLong { to, from, round },
                (from, _) => Op::FloatToLong { to, from, round },
            },
            Kind::Swap(inner) => Op::Swap16(to, self.ordinal(inner, 2, None)),
            Kind::Join(parts) => {
                let offset = self.ordinal(&parts[1], 2, None);
                let segment = self.ordinal(&parts[0], 2, None);
                Op::Pointer(to, Self::far(segment, offset, 0))
            }
            Kind::Member { operands, first } => {
                let element = self.ordinal(&operands[0], 2, None);
                let count = operands[1].repr.size() as u8;
                Op::Member { to, element, set: self.set_slot(&operands[1]), first: *first, count }
            }
            Kind::Port(port) => {
                Op::PortIn { to, port: self.ordinal(port, 2, None), wide: size == 2 }
            }
            Kind::StackPointer => Op::StackPointer(to),
            Kind::Compare(..) | Kind::Logical { .. } | Kind::Not(_) => {
                return self.truth(value, to);
            }
            Kind::Constant(_) | Kind::AddressOf(_) | Kind::Convert(_) | Kind::HighWord(_) => {
                unreachable!("`ordinal` needs no code for these")
            }
        };
        self.emit(op);
    }

    pub(super) fn evaluate_terms(&mut self, sum: &Sum) -> Vec<(Slot, u16)> {
        sum.terms.iter().map(|&(term, scale)| (self.ordinal(term, 2, None), scale)).collect()
    }

    /// Adds up multiples of words.
    pub(super) fn total(&mut self, mut terms: Vec<(Slot, u16)>, mut constant: u16, to: Slot) {
        let plain = terms.iter().position(|&(_, scale)| scale == 1).filter(|_| terms.len() > 1);
        let mut left = match plain {
            Some(index) => terms.remove(index).0,
            None => self.word_constant(std::mem::take(&mut constant)),
        };
        if terms.is_empty() {
            return self.copy(to, left, 2);
        }
        let partial = if terms.len() > 1 { self.temporary(2) } else { to };
        while let Some((right, scale)) = terms.pop() {
            let slots = ThreeOperands(if terms.is_empty() { to } else { partial }, left, right);
            self.emit(match (scale, std::mem::take(&mut constant)) {
                (1, 0) => Op::Add16(slots),
                (u16::MAX, 0) => Op::Subtract16(slots),
                (_, constant) => Op::Linear16 { slots, scale, constant },
            });
            left = partial;
        }
    }
}

pub(super) fn binary(operator: Operator, size: u16, repr: Repr, slots: ThreeOperands) -> Op {
    match (size, operator) {
        (1, Operator::Add) => Op::Add8(slots),
        (1, Operator::Subtract) => Op::Subtract8(slots),
        (1, _) => Op::And8(slots),
        (2, Operator::Add) => Op::Add16(slots),
        (2, Operator::Subtract) => Op::Subtract16(slots),
        (2, Operator::Multiply) => Op::Multiply16(slots),
        (2, Operator::And) => Op::And16(slots),
        (2, Operator::Or) => Op::Or16(slots),
        (2, Operator::Xor) => Op::Xor16(slots),
        (2, Operator::ShiftLeft) => Op::ShiftLeft16(slots),
        (2, Operator::ShiftRight) => Op::ShiftRight16(slots),
        (2, _) => Op::Divide16 {
            slots,
            signed: repr.is_signed(),
            remainder: operator == Operator::Remainder,
        },
        (_, Operator::Add) => Op::Add32(slots),
        (_, Operator::Subtract) => Op::Subtract32(slots),
        _ => Op::Long(operator, slots),
    }
}
