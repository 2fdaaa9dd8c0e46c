//! Calls, with Turbo Pascal's stack layout.

use octant_runtime::Native;

use super::Generator;
use crate::bytecode::{CodeAddress, Label, Op, Role, Slot};
use crate::tree::{Call, Callee, Expr, Kind};
use crate::types::Repr;

impl Generator {
    /// A call as a statement. A function's result is dropped.
    pub fn evaluate(&mut self, value: &Expr) {
        let Kind::Call(call) = &value.kind else { return };
        self.charge(self.costs.load(value));
        self.scoped(|this| {
            let repr = if let Repr::Block(_) = value.repr { value.repr } else { Repr::NOTHING };
            let to = this.temporary(repr.size());
            this.call(call, repr, to);
        });
    }

    /// Puts a function's result where its caller looks for it.
    pub fn set_result(&mut self, result: &Expr) {
        self.charge(self.costs.load(result));
        let from = self.scalar(result, None);
        self.emit(Op::SetResult {
            from,
            size: result.repr.size() as u8,
            float: result.repr.is_float(),
        });
    }

    /// A block comes back through a pointer that is pushed first, so `to` must be in the frame.
    pub(super) fn call(&mut self, call: &Call, result: Repr, to: Slot) {
        let by_pointer = matches!(result, Repr::Block(1..));
        if by_pointer {
            self.emit(Op::PushPointer(Self::address_in_frame(to)));
        }
        let mut arguments = &call.arguments[..];
        // A primitive reads before it writes, so a chain like a + b + c needs only one temporary.
        if let (Callee::Native(native), [first, rest @ ..]) = (&call.callee, arguments)
            && native.is_primitive()
            && let Kind::Call(inner) = &first.kind
            && by_pointer
            && first.repr == result
        {
            self.call(inner, result, to);
            self.emit(Op::PushPointer(Self::address_in_frame(to)));
            arguments = rest;
        }
        self.with_short_lives(false, |this| {
            this.scoped(|this| {
                for argument in arguments {
                    // What is passed by address must last until the call.
                    match (&argument.kind, argument.repr) {
                        (Kind::AddressOf(_), _) | (_, Repr::Block(_)) => this.push(argument),
                        _ => this
                            .with_short_lives(true, |this| this.scoped(|this| this.push(argument))),
                    }
                }
                this.transfer(&call.callee);
            })
        });
        if by_pointer {
            self.emit(Op::Discard(4));
        } else if result != Repr::NOTHING {
            self.emit(Op::TakeResult { to, size: result.size() as u8, float: result.is_float() });
        }
        if call.checks_io {
            self.emit(Op::Primitive(Native::CHECK_IO));
        }
    }

    fn push(&mut self, argument: &Expr) {
        let op = match (&argument.kind, argument.repr) {
            (Kind::AddressOf(inner), _) => Op::PushPointer(self.address_of(inner)),
            (_, Repr::Block(_)) => Op::PushPointer(self.address_of(argument)),
            // Turbo Pascal leaves the high byte as it happens to be.
            (Kind::Convert(inner), repr) if repr.size() == 1 => {
                Op::Push16(self.ordinal(inner, 2, None))
            }
            (_, repr) if repr.size() <= 2 => Op::Push16(self.ordinal(argument, 2, None)),
            (_, repr) => {
                Op::Push { from: self.scalar(argument, None), words: (repr.size() / 2) as u8 }
            }
        };
        self.emit(op);
    }

    fn transfer(&mut self, callee: &Callee) {
        let back: Label = self.label();
        let return_to = CodeAddress::from(back);
        let op = match *callee {
            Callee::Native(native) if native.is_primitive() => {
                return self.emit(Op::Primitive(native));
            }
            Callee::Inline(ref code) => return self.machine_code(code, &[]),
            Callee::Compiled { entry, far } => Op::Call { target: entry, far, return_to },
            Callee::Indirect(ref target) => {
                Op::CallIndirect { target: self.scalar(target, None), return_to }
            }
            Callee::Virtual { link_offset, table_offset } => {
                Op::CallVirtual { link_offset, table_offset, return_to }
            }
            Callee::Native(native) => Op::Native { native, return_to },
        };
        self.emit(op);
        self.bind(back);
        // Only a near return address has to use up room in the unit's own segment.
        let near = matches!(callee, Callee::Compiled { far: false, .. });
        let segment = if near { self.segment } else { self.image.shared_segment(1) };
        self.image.trap(segment, back);
        self.role = Role::Resume;
    }
}
