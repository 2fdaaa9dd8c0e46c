//! Reals: in software as `Real`, or as `Extended` for the 8087's types.

use octant_runtime::real::RealFormat;

use super::Generator;
use crate::bytecode::{Op, Slot, ThreeOperands};
use crate::tree::{Expr, Kind};
use crate::types::Repr;

impl Generator {
    pub(super) fn real(&mut self, value: &Expr, format: RealFormat, to: Option<Slot>) -> Slot {
        if let Some(constant) = value.real() {
            // The parser has refused constants that do not fit.
            let bytes = format.encode(constant).unwrap_or_default();
            return self.number(&bytes[..format.size().into()]);
        }
        if let Kind::Variable(place) = &value.kind
            && let Some(slot) = place.slot()
        {
            return slot;
        }
        let to = to.unwrap_or_else(|| self.temporary(format.size()));
        self.scoped(|this| this.compute_real(value, format, to));
        to
    }

    fn compute_real(&mut self, value: &Expr, format: RealFormat, to: Slot) {
        let software = format == RealFormat::Real;
        let op = match &value.kind {
            Kind::Variable(place) => return self.load(place, format.size(), to),
            Kind::Call(call) => return self.call(call, value.repr, to),
            Kind::Convert(inner) => match inner.repr {
                Repr::Real(old) => {
                    Op::Reformat { to, from: self.scalar(inner, None), old, new: format }
                }
                _ if software => Op::RealFromLong(to, self.ordinal(inner, 4, None)),
                _ => Op::FloatFromLong(to, self.ordinal(inner, 4, None)),
            },
            Kind::Binary { operator, operands, .. } => {
                let (left, right) = self.real_operands(operands);
                let slots = ThreeOperands(to, left, right);
                if software { Op::Real(*operator, slots) } else { Op::Float(*operator, slots) }
            }
            Kind::Function(function, inner) if software => {
                Op::RealFunction(*function, to, self.scalar(inner, None))
            }
            Kind::Function(function, inner) => {
                Op::FloatFunction(*function, to, self.scalar(inner, None))
            }
            _ => unreachable!("nothing else gives a real"),
        };
        self.emit(op);
    }

    /// In software the right operand is first; the 8087's stack takes them as they are written.
    pub(super) fn real_operands(&mut self, [left, right]: &[Expr; 2]) -> (Slot, Slot) {
        if left.repr.is_float() {
            return (self.scalar(left, None), self.scalar(right, None));
        }
        let right = self.scalar(right, None);
        (self.scalar(left, None), right)
    }
}
