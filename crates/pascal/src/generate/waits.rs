//! The end of a `while` or `repeat` pass. A loop with no body may only be waiting, for a key, the
//! beam or the timer, and should then cost the host next to nothing.

use octant_runtime::Native;
use octant_runtime::arithmetic::Operator;

use super::Generator;
use crate::bytecode::{Label, Op};
use crate::tree::{Base, Callee, Expr, Kind};
use crate::types::Repr;

/// The VGA's input status register, whose bits follow the beam.
const STATUS_PORT: i32 = 0x3DA;
const KEYBOARD_PORT: i32 = 0x60;
/// The BIOS's tick count, in segment $40 and in segment 0.
const TICK_COUNT_OFFSETS: [i32; 2] = [0x6C, 0x46C];

fn polls_keyboard(value: &Expr) -> bool {
    match &value.kind {
        Kind::Port(port) => port.ordinal() == Some(KEYBOARD_PORT),
        Kind::Call(call) => {
            matches!(call.callee, Callee::Native(Native::KEY_PRESSED))
        }
        _ => false,
    }
}

fn is_status(value: &Expr) -> bool {
    match &value.kind {
        Kind::Convert(inner) => is_status(inner),
        Kind::Port(port) => port.ordinal() == Some(STATUS_PORT) && value.repr == Repr::Byte,
        _ => false,
    }
}

/// The bits of the status register that a value depends on. `None` unless working it out again
/// would take the same time and leave no mark, not even on a counter or a device.
fn watched_bits(value: &Expr) -> Option<u8> {
    match &value.kind {
        _ if is_status(value) => Some(u8::MAX),
        Kind::Binary { operator: Operator::And, operands, .. }
            if is_status(&operands[0])
                && let Some(mask) = operands[1].ordinal() =>
        {
            Some(mask as u8).filter(|&mask| mask != 0)
        }
        Kind::Port(_) | Kind::Call(_) | Kind::Logical { .. } | Kind::Compare(..) | Kind::Not(_) => {
            None
        }
        Kind::Binary { operator, .. } if operator.divides() => None,
        _ if matches!(value.repr, Repr::Real(_)) => None,
        Kind::Variable(place) if matches!(place.base, Base::Pointer(_)) => None,
        Kind::Variable(place)
            if matches!(place.base, Base::Memory(_))
                && !(place.terms.is_empty() && TICK_COUNT_OFFSETS.contains(&place.offset)) =>
        {
            None
        }
        _ => watched_by_operands(value),
    }
}

/// The register may be read only once.
fn watched_by_operands(value: &Expr) -> Option<u8> {
    value.kind.operands().try_fold(0, |bits, operand| {
        watched_bits(operand).filter(|&more| bits == 0 || more == 0).map(|more| bits | more)
    })
}

fn watched_by_condition(condition: &Expr) -> Option<u8> {
    match &condition.kind {
        Kind::Not(inner) => watched_by_condition(inner),
        Kind::Compare(..) => watched_by_operands(condition),
        _ => watched_bits(condition),
    }
}

impl Generator {
    /// Ends a pass of a loop, which goes on at `start` while the condition is `when`.
    pub fn loop_while(&mut self, condition: &Expr, when: bool, start: Label, has_body: bool) {
        // Waiting for a key is not the program's work.
        self.ends_pass = has_body || !condition.any(&polls_keyboard);
        let Some(status_mask) = watched_by_condition(condition).filter(|_| !has_body) else {
            return self.branch(condition, when, start);
        };
        let (first, done) = (self.code.len(), self.label());
        self.branch(condition, !when, done);
        // `until False` has no test, so its pass is the jump.
        if condition.is_constant() {
            self.charge(self.costs.branch());
            self.count_pass();
        }
        let tests: u32 = self.code[first..].iter().map(|instruction| instruction.cost).sum();
        let pass_nanos = tests + self.cost.total + self.costs.taken();
        self.emit(Op::Idle { status_mask, pass_nanos });
        self.emit(Op::Jump(start));
        self.bind(done);
    }
}
