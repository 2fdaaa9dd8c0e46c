//! The instructions on reals. They charge for the library's routines themselves, since the time
//! depends on the operands.

use std::cmp::Ordering;

use octant_machine::{PeriodTime, Probe, Work};
use octant_pc::timing::FloatWork;
use octant_runtime::arithmetic::{Function, Operator};
use octant_runtime::real::{Extended, Real, RealFormat, truncate};
use octant_runtime::{Fault, arithmetic};

use super::memory::Memory;
use crate::bytecode::{Op, Slot, Test, ThreeOperands};
use crate::costs::reals as costs;

impl Memory<'_> {
    #[inline(always)]
    fn calculate<P: Probe>(&mut self, nanos: u32, probe: &mut P) {
        self.pc.board.clock.spend(nanos);
        probe.work(Work::Arithmetic, PeriodTime::from_nanos(nanos.into()));
    }

    #[inline(never)]
    pub(super) fn compare_reals<P: Probe>(mut self, test: Test, probe: &mut P) -> Ordering {
        self.calculate(self.pc.board.model.time(costs::COMPARE), probe);
        self.get_real(test.left).compare(self.get_real(test.right))
    }

    #[inline(never)]
    pub(super) fn compare_floats<P: Probe>(mut self, test: Test, probe: &mut P) -> Ordering {
        self.calculate(costs::float_comparison(self.pc.board.model), probe);
        self.get_float(test.left).compare(self.get_float(test.right)).unwrap_or(Ordering::Less)
    }

    #[inline(always)]
    fn reformat(
        &mut self,
        to: Slot,
        from: Slot,
        old: RealFormat,
        new: RealFormat,
    ) -> Result<(), Fault> {
        let value = old.decode(self.get(from));
        let bytes = new.store(&mut self.pc.board.fpu.alu, value)?;
        self.set_some(to, bytes, new.size() as u8);
        Ok(())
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
        let model = self.pc.board.model;
        let nanos = match *op {
            Op::Real(operator, ThreeOperands(to, left, right)) => {
                let (left, right) = (self.get_real(left), self.get_real(right));
                self.pc.board.counters.divides += u64::from(counted && operator.divides());
                let result = arithmetic::real(operator, left, right)?;
                self.set(to, result.to_bytes());
                costs::operator(model, operator, [left, right, result])
            }
            Op::RealFunction(Function::Sqrt, to, from) => {
                self.count_function(Function::Sqrt, counted);
                let (root, steps) = self.get_real(from).sqrt()?;
                self.set(to, root.to_bytes());
                costs::square_root(model, steps)
            }
            Op::RealFunction(function, to, from) => {
                self.count_function(function, counted);
                let argument = self.get_real(from);
                self.set(to, arithmetic::real_function(function, argument)?.to_bytes());
                costs::function(model, function, argument)
            }
            Op::RealFromLong(to, from) => {
                let value = self.get32(from);
                self.set(to, Real::from_integer(value).to_bytes());
                costs::from_long(model, value)
            }
            Op::RealToLong { to, from, round } => {
                let value = self.get_real(from).to_f64();
                // A double has bits to spare for the half.
                self.set32(
                    to,
                    truncate(if round { value + 0.5_f64.copysign(value) } else { value })?,
                );
                model.time(costs::TO_LONG)
            }
            Op::Float(operator, ThreeOperands(to, left, right)) => {
                self.pc.board.counters.divides += u64::from(counted && operator.divides());
                let (left, right) = (self.get_float(left), self.get_float(right));
                let result = arithmetic::float(&mut self.pc.board.fpu.alu, operator, left, right)?;
                self.set(to, result.to_bytes());
                model.float(match operator {
                    Operator::Multiply => FloatWork::Multiply,
                    Operator::Divide => FloatWork::Divide,
                    _ => FloatWork::Add,
                })
            }
            Op::FloatFunction(function, to, from) => {
                self.count_function(function, counted);
                let value = self.get_float(from);
                let result =
                    arithmetic::float_function(&mut self.pc.board.fpu.alu, function, value)?;
                self.set(to, result.to_bytes());
                costs::float_function(model, function)
            }
            Op::FloatFromLong(to, from) => {
                self.set(to, Extended::from_integer(self.get32(from).into()).to_bytes());
                model.float(FloatWork::FromInteger)
            }
            Op::FloatToLong { to, from, round } => {
                let value = self.get_float(from);
                let long = arithmetic::float_to_long(&mut self.pc.board.fpu.alu, value, round)?;
                self.set32(to, long);
                costs::float_to_long(model, round)
            }
            Op::Reformat { to, from, old, new } => {
                use RealFormat::{Double, Extended, Single};
                // With the formats as constants, the bytes stay in the host's registers.
                match (old, new) {
                    (Single, Extended) => self.reformat(to, from, Single, Extended),
                    (Double, Extended) => self.reformat(to, from, Double, Extended),
                    (Extended, Single) => self.reformat(to, from, Extended, Single),
                    (Extended, Double) => self.reformat(to, from, Extended, Double),
                    _ => self.reformat(to, from, old, new),
                }?;
                // Between the 8087's own formats the load or the store converts.
                if [old, new].contains(&RealFormat::Real) {
                    costs::real_conversion(model)
                } else {
                    0
                }
            }
            _ => unreachable!("the hot loop and `other` have taken the rest"),
        };
        self.calculate(nanos, probe);
        Ok(())
    }
}
