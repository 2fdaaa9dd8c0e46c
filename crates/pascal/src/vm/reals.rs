//! The instructions on reals. They charge for the library's routines themselves, since the time
//! depends on the operands.

use std::cmp::Ordering;

use octant_machine::{Probe, Work};
use octant_runtime::arithmetic::{Function, Operator};
use octant_runtime::costs::EMULATOR_FACTOR;
use octant_runtime::real::{Real, truncate};
use octant_runtime::{Fault, arithmetic};

use super::memory::Memory;
use crate::bytecode::{Op, Test, ThreeOperands};
use crate::costs;

impl Memory<'_> {
    #[inline(always)]
    fn calculate<P: Probe>(&mut self, instructions: u32, probe: &mut P) {
        self.pc.board.clock.charge(instructions);
        probe.work(Work::Arithmetic, self.pc.board.clock.cost(instructions));
    }

    #[inline(never)]
    pub(super) fn compare_reals<P: Probe>(mut self, test: Test, probe: &mut P) -> Ordering {
        self.calculate(costs::REAL_COMPARE, probe);
        self.get_real(test.left).compare(self.get_real(test.right))
    }

    #[inline(never)]
    pub(super) fn compare_floats<P: Probe>(mut self, test: Test, probe: &mut P) -> Ordering {
        self.calculate(costs::REAL_COMPARE * EMULATOR_FACTOR, probe);
        self.get_float(test.left).partial_cmp(&self.get_float(test.right)).unwrap_or(Ordering::Less)
    }

    fn count_function(&mut self, function: Function, counted: bool) {
        match function {
            Function::Sqrt => self.pc.board.counters.square_roots += u64::from(counted),
            Function::Sin | Function::Cos | Function::ArcTan => {
                self.pc.board.counters.trig_calls += u64::from(counted)
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub(super) fn real<P: Probe>(
        &mut self,
        op: &Op,
        counted: bool,
        probe: &mut P,
    ) -> Result<(), Fault> {
        let instructions = match *op {
            Op::Real(operator, ThreeOperands(to, left, right)) => {
                let (left, right) = (self.get_real(left), self.get_real(right));
                self.pc.board.counters.divides += u64::from(counted && operator.divides());
                self.set(to, arithmetic::real(operator, left, right)?.to_bytes());
                match operator {
                    _ if left.is_zero() || right.is_zero() => costs::REAL_TRIVIAL,
                    Operator::Multiply if left.is_short() || right.is_short() => {
                        costs::REAL_MULTIPLY_SHORT
                    }
                    _ => costs::real_operator(operator),
                }
            }
            Op::RealFunction(Function::Sqrt, to, from) => {
                self.count_function(Function::Sqrt, counted);
                let (root, steps) = self.get_real(from).sqrt()?;
                self.set(to, root.to_bytes());
                costs::REAL_TRIVIAL + steps * costs::SQRT_STEP
            }
            Op::RealFunction(function, to, from) => {
                self.count_function(function, counted);
                self.set(to, arithmetic::real_function(function, self.get_real(from))?.to_bytes());
                costs::real_function(function)
            }
            Op::RealFromLong(to, from) => {
                self.set(to, Real::from_integer(self.get32(from)).to_bytes());
                costs::REAL_FROM_LONG
            }
            Op::RealToLong { to, from, round } => {
                let value = self.get_real(from).to_f64();
                // A double has bits to spare for the half.
                self.set32(
                    to,
                    truncate(if round { value + 0.5_f64.copysign(value) } else { value })?,
                );
                if round { costs::REAL_ROUND } else { costs::REAL_TRUNC }
            }
            Op::Float(operator, ThreeOperands(to, left, right)) => {
                self.pc.board.counters.divides += u64::from(counted && operator.divides());
                self.set(
                    to,
                    arithmetic::float(operator, self.get_float(left), self.get_float(right))?
                        .to_le_bytes(),
                );
                costs::real_operator(operator) * EMULATOR_FACTOR
            }
            Op::FloatFunction(function, to, from) => {
                self.count_function(function, counted);
                self.set(
                    to,
                    arithmetic::float_function(function, self.get_float(from))?.to_le_bytes(),
                );
                costs::real_function(function) * EMULATOR_FACTOR
            }
            Op::FloatFromLong(to, from) => {
                self.set(to, f64::from(self.get32(from)).to_le_bytes());
                costs::REAL_FROM_LONG * EMULATOR_FACTOR
            }
            Op::FloatToLong { to, from, round } => {
                let value = self.get_float(from);
                self.set32(to, truncate(if round { value.round_ties_even() } else { value })?);
                costs::REAL_ROUND * EMULATOR_FACTOR
            }
            Op::Reformat { to, from, old, new } => {
                self.set_some(to, new.encode(old.decode(self.get(from)))?, new.size() as u8);
                costs::REAL_FROM_LONG
            }
            _ => unreachable!("the hot loop and `other` have taken the rest"),
        };
        self.calculate(instructions, probe);
        Ok(())
    }
}
