//! Which step runs an instruction.

use octant_pc::Pc;

use super::handlers::*;
use super::held::held_words;
use super::{Handler, LONGEST_CHAIN, Step};
use crate::bytecode::{Address, Comparison, Element, Instruction, Op, Slot, Test, ThreeOperands};
use crate::layout::{DATA_START, POOL_START};
use crate::program::Executable;

/// A step for each instruction, and a chain's length to spare. `pc` holds the program's constants.
pub(in crate::vm) fn translate(executable: &Executable, pc: &Pc) -> Box<[Step]> {
    let stopping = |index| Step {
        run: stop,
        ahead: 0,
        index,
        operands: [0; 4],
        target: 0,
        scale: 0,
        constant: 0,
        mask: 0,
        frame_masks: [0; 3],
        counted: false,
        held: Slot::ZERO,
        is_threaded: false,
    };
    let steps = executable.code.iter().zip(held_words(executable)).zip(0..).map(
        |((instruction, held), index)| {
            let step = Step {
                ahead: instruction.cost.into(),
                counted: instruction.counted,
                held: held.unwrap_or(Slot::ZERO),
                ..stopping(index)
            };
            let mut builder = Builder { step, held, pc };
            let run = builder.handler(instruction.op);
            run.map_or(stopping(index), |run| Step { run, is_threaded: true, ..builder.step })
        },
    );
    let mut steps: Box<[Step]> = steps.chain([stopping(0); LONGEST_CHAIN]).collect();
    for (index, &Instruction { mut op, .. }) in executable.code.iter().enumerate().rev() {
        let may_jump =
            op.target_mut().is_some() || matches!(op, Op::Return { .. }) || is_delegated(&op);
        if steps[index].is_threaded && !may_jump {
            steps[index].ahead += steps[index + 1].ahead;
        }
    }
    steps
}

/// Whether it is one that the interpreter's loop would hand on, and that takes time of its own or
/// may go elsewhere.
fn is_delegated(op: &Op) -> bool {
    use Op::*;
    matches!(
        op,
        Native { .. } | Primitive(_) | Execute(_) | CallIndirect { .. } | CallVirtual { .. }
    ) || matches!(
        op,
        PortIn { .. } | PortOut { .. } | Check { .. } | CheckedLong(..) | Member { .. }
    ) || matches!(op, RealFunction(..) | RealFromLong(..) | RealToLong { .. } | Reformat { .. })
        || matches!(op, Float(..) | FloatFunction(..) | FloatFromLong(..) | FloatToLong { .. })
        || matches!(op, Load { size: 6.., .. } | Store { size: 6.., .. } | Move { .. } | Abs32(..))
}

/// Evaluates `$body` with each `$name` a constant equal to its `$value`, which says where an operand
/// is. A `place` is no constant.
macro_rules! specialise {
    (place $name:ident = $value:expr, $($rest:tt)*) => { specialise!($name = $value => [GLOBAL, LOCAL; POOL]: u8, $($rest)*) };
    (value $name:ident = $value:expr, $($rest:tt)*) => { specialise!($name = $value => [GLOBAL, LOCAL, POOL; CONSTANT]: u8, $($rest)*) };
    (held $name:ident = $value:expr, $($rest:tt)*) => { specialise!($name = $value => [GLOBAL, LOCAL, HELD; POOL]: u8, $($rest)*) };
    (flag $name:ident = $value:expr, $($rest:tt)*) => { specialise!($name = $value => [true; false]: bool, $($rest)*) };
    ($name:ident = $value:expr => [$($choice:expr),*; $otherwise:expr]: $type:ty, $($rest:tt)*) => {
        specialise!(@choose $name, $type, $value, [$($choice),*], $otherwise, { specialise!($($rest)*) })
    };
    (@choose $name:ident, $type:ty, $value:expr, [$($choice:expr),*], $otherwise:expr, $body:block) => {
        match $value {
            $(value if value == $choice => { const $name: $type = $choice; $body })*
            _ => { const $name: $type = $otherwise; $body }
        }
    };
    ($body:expr) => { $body as Handler };
}

struct Builder<'a> {
    step: Step,
    held: Option<Slot>,
    pc: &'a Pc,
}

impl Builder<'_> {
    /// Makes a slot the operand number `at`, and says where it is.
    fn place(&mut self, at: usize, slot: Slot) -> Option<u8> {
        let offset_from =
            |start: u32| u16::try_from(slot.offset - start as i32).ok().map(i32::from);
        let kind;
        (kind, self.step.operands[at]) = match slot.frame_mask {
            0 if let Some(offset) = offset_from(DATA_START) => (GLOBAL, offset),
            0 => (POOL, offset_from(POOL_START)?),
            _ => (LOCAL, slot.offset),
        };
        Some(kind)
    }

    /// The same for one that is only read, which may be a constant.
    fn value(&mut self, at: usize, slot: Slot) -> Option<u8> {
        let kind = self.place(at, slot)?;
        if kind != POOL
            || (Slot::BP.offset..Slot::pool(Slot::RESERVED as u16).offset)
                .contains(&{ slot.offset })
        {
            return Some(kind);
        }
        self.step.operands[at] = self.pc.board.peek32(slot.offset as u32) as i32;
        Some(CONSTANT)
    }

    fn held_or_place(&mut self, at: usize, slot: Slot) -> Option<u8> {
        self.place(at, slot).map(|kind| if self.held == Some(slot) { HELD } else { kind })
    }

    /// [`Builder::binary`] for the commonest operations, which can take the held word.
    fn sum<const OPERATION: u8>(&mut self, slots: ThreeOperands) -> Option<Handler> {
        let ThreeOperands(to, a, b) = slots;
        let commutes = matches!(OPERATION, ADD | AND);
        let (a, b) = if commutes && (self.held == Some(b) || self.value(1, a)? == CONSTANT) {
            (b, a)
        } else {
            (a, b)
        };
        let (to, a, b) = (self.place(0, to)?, self.held_or_place(1, a)?, self.value(2, b)?);
        Some(specialise!(place TO = to, held A = a, value B = b, binary::<TO, A, B, 2, OPERATION>))
    }

    fn element(&mut self, element: Element) -> Option<u8> {
        (self.step.mask, self.step.scale, self.step.operands[3]) =
            (element.mask, element.scale, element.displacement.into());
        self.held_or_place(1, element.index)
    }

    /// Of the element that has just been taken.
    fn is_plain(&self) -> bool {
        (self.step.mask, self.step.scale) == (u16::MAX, 1)
    }

    /// Makes slots the operands after the first, to be told apart as they are used.
    fn any_places(&mut self, slots: &[Slot]) {
        for (at, slot) in slots.iter().enumerate() {
            (self.step.operands[at + 1], self.step.frame_masks[at]) =
                (slot.offset, slot.frame_mask);
        }
    }

    /// Returns whether it has an index.
    fn address(&mut self, address: Address) -> bool {
        self.any_places(&[address.segment, address.offset, address.index]);
        (self.step.scale, self.step.constant) = (address.scale, address.displacement);
        self.step.mask = if address.through_es { u16::MAX } else { 0 };
        address.scale != 0
    }

    fn copy<const BYTES: usize, const FROM_BYTES: usize, const SIGNED: bool>(
        &mut self,
        to: Slot,
        from: Slot,
    ) -> Option<Handler> {
        let (to, from) = (self.place(0, to)?, self.value(1, from)?);
        Some(
            specialise!(place TO = to, value FROM = from, copy::<TO, FROM, BYTES, FROM_BYTES, SIGNED>),
        )
    }

    fn binary<const BYTES: usize, const OPERATION: u8>(
        &mut self,
        ThreeOperands(to, a, b): ThreeOperands,
    ) -> Option<Handler> {
        let (to, a, b) = (self.place(0, to)?, self.place(1, a)?, self.value(2, b)?);
        Some(
            specialise!(place TO = to, place A = a, value B = b, binary::<TO, A, B, BYTES, OPERATION>),
        )
    }

    fn load_element<const BYTES: usize, const FROM_BYTES: usize>(
        &mut self,
        to: Slot,
        from: Element,
    ) -> Option<Handler> {
        let (to, index) = (self.place(0, to)?, self.element(from)?);
        Some(
            specialise!(place TO = to, held INDEX = index, flag PLAIN = self.is_plain(), load_element::<TO, INDEX, PLAIN, BYTES, FROM_BYTES>),
        )
    }

    fn store_element<const BYTES: usize>(&mut self, to: Element, from: Slot) -> Option<Handler> {
        let (from, index) = (self.value(0, from)?, self.element(to)?);
        self.step.operands[2] = self
            .held
            .filter(|slot| slot.frame_mask == 0)
            .map_or(-4, |slot| slot.offset - DATA_START as i32 - 1);
        Some(
            specialise!(value FROM = from, held INDEX = index, flag PLAIN = self.is_plain(), store_element::<FROM, INDEX, PLAIN, BYTES>),
        )
    }

    fn load_far<const BYTES: usize, const FROM_BYTES: usize>(
        &mut self,
        to: Slot,
        from: Address,
    ) -> Option<Handler> {
        let (to, indexed) = (self.place(0, to)?, self.address(from));
        Some(
            specialise!(place TO = to, flag INDEXED = indexed, load_far::<TO, INDEXED, BYTES, FROM_BYTES>),
        )
    }

    fn store_far<const BYTES: usize>(&mut self, to: Address, from: Slot) -> Option<Handler> {
        let (from, indexed) = (self.place(0, from)?, self.address(to));
        Some(
            specialise!(place FROM = from, flag INDEXED = indexed, store_far::<FROM, INDEXED, BYTES>),
        )
    }

    fn jump_if_equal<const BYTES: usize, const EQUAL: bool>(
        &mut self,
        test: Test,
    ) -> Option<Handler> {
        let (a, b) = (self.place(0, test.left)?, self.value(1, test.right)?);
        if BYTES == 2 && self.held == Some(test.left) {
            return Some(specialise!(value B = b, jump_if_equal::<HELD, B, 2, EQUAL>));
        }
        Some(specialise!(place A = a, value B = b, jump_if_equal::<A, B, BYTES, EQUAL>))
    }

    fn jump_if_less<const BYTES: usize, const OR_EQUAL: bool>(
        &mut self,
        test: Test,
        bias: i32,
    ) -> Option<Handler> {
        let (a, b) = (self.value(0, test.left)?, self.value(1, test.right)?);
        self.step.operands[2] = bias;
        if BYTES == 2 && self.held == Some(test.left) {
            return Some(specialise!(value B = b, jump_if_less::<HELD, B, 2, OR_EQUAL>));
        }
        Some(specialise!(value A = a, value B = b, jump_if_less::<A, B, BYTES, OR_EQUAL>))
    }

    fn count<const BYTES: usize>(&mut self, step: crate::bytecode::Step) -> Option<Handler> {
        let (variable, limit) = (self.place(0, step.variable)?, self.value(1, step.limit)?);
        self.step.constant = step.step as u16;
        if BYTES == 2 && self.held == Some(step.variable) {
            return Some(
                specialise!(place VARIABLE = variable, value LIMIT = limit, count::<VARIABLE, HELD, LIMIT, 2>),
            );
        }
        Some(
            specialise!(place VARIABLE = variable, value LIMIT = limit, count::<VARIABLE, VARIABLE, LIMIT, BYTES>),
        )
    }

    /// `None` for an instruction that is left to the interpreter.
    fn handler(&mut self, mut op: Op) -> Option<Handler> {
        self.step.target = op.target_mut().map_or(0, |target| target.0);
        match op {
            Op::Nop => Some(nothing),
            Op::Move8(to, from) => self.copy::<1, 1, false>(to, from),
            Op::Move16(to, from) => self.copy::<2, 2, false>(to, from),
            Op::Move32(to, from) => self.copy::<4, 4, false>(to, from),
            Op::ZeroExtend8(to, from) => self.copy::<2, 1, false>(to, from),
            Op::SignExtend8(to, from) => self.copy::<2, 1, true>(to, from),
            Op::ZeroExtend16(to, from) => self.copy::<4, 2, false>(to, from),
            Op::SignExtend16(to, from) => self.copy::<4, 2, true>(to, from),
            Op::LoadElement8(to, from) => self.load_element::<1, 1>(to, from),
            Op::LoadElement8To16(to, from) => self.load_element::<2, 1>(to, from),
            Op::LoadElement16(to, from) => self.load_element::<2, 2>(to, from),
            Op::StoreElement8(to, from) => self.store_element::<1>(to, from),
            Op::StoreElement16(to, from) => self.store_element::<2>(to, from),
            Op::Load8(to, from) => self.load_far::<1, 1>(to, from),
            Op::Load8To16(to, from) => self.load_far::<2, 1>(to, from),
            Op::Load16(to, from) => self.load_far::<2, 2>(to, from),
            Op::Load { to, from, size: 4 } => self.load_far::<4, 4>(to, from),
            Op::Store8(to, from) => self.store_far::<1>(to, from),
            Op::Store16(to, from) => self.store_far::<2>(to, from),
            Op::Store { to, from, size: 4 } => self.store_far::<4>(to, from),
            Op::Add8(slots) => self.binary::<1, ADD>(slots),
            Op::Subtract8(slots) => self.binary::<1, SUBTRACT>(slots),
            Op::And8(slots) => self.binary::<1, AND>(slots),
            Op::Add16(slots) => self.sum::<ADD>(slots),
            Op::Subtract16(slots) => self.sum::<SUBTRACT>(slots),
            Op::Linear16 { slots, scale, constant } => {
                (self.step.scale, self.step.constant) = (scale, constant);
                self.sum::<LINEAR>(slots)
            }
            Op::Multiply16(slots) => self.binary::<2, MULTIPLY>(slots),
            Op::And16(slots) => self.sum::<AND>(slots),
            Op::Or16(slots) => self.binary::<2, OR>(slots),
            Op::Xor16(slots) => self.binary::<2, XOR>(slots),
            Op::ShiftLeft16(slots) => self.binary::<2, SHIFT_LEFT>(slots),
            Op::ShiftRight16(slots) => self.binary::<2, SHIFT_RIGHT>(slots),
            Op::Add32(slots) => self.binary::<4, ADD>(slots),
            Op::Subtract32(slots) => self.binary::<4, SUBTRACT>(slots),
            Op::Long(operator, ThreeOperands(to, a, b)) => {
                self.any_places(&[a, b]);
                self.step.constant = LONG_OPERATORS.iter().position(|&it| it == operator)? as u16;
                Some(specialise!(place TO = self.place(0, to)?, long::<TO>))
            }
            Op::Divide16 { slots: ThreeOperands(to, a, b), signed, remainder } => {
                self.any_places(&[a, b]);
                let to = self.place(0, to)?;
                Some(
                    specialise!(place TO = to, flag S = signed, flag R = remainder, divide::<TO, S, R>),
                )
            }
            Op::Real(operator, ThreeOperands(to, a, b)) => {
                self.any_places(&[a, b]);
                let operator = REAL_OPERATORS.iter().position(|&it| it == operator)?;
                Some(
                    specialise!(place TO = self.place(0, to)?, O = operator => [0, 1, 2; 3]: usize, real::<TO, O>),
                )
            }
            _ if is_delegated(&op) => Some(other),
            Op::Move48(to, from) => {
                self.any_places(&[from]);
                Some(specialise!(place TO = self.place(0, to)?, copy_real::<TO>))
            }
            Op::Step8(step) => self.count::<1>(step),
            Op::Step16(step) => self.count::<2>(step),
            _ => self.jump_handler(op).or_else(|| self.call_handler(op)),
        }
    }

    fn jump_handler(&mut self, op: Op) -> Option<Handler> {
        match op {
            Op::Jump(_) => Some(jump),
            Op::JumpEqual8(test) => self.jump_if_equal::<1, true>(test),
            Op::JumpUnequal8(test) => self.jump_if_equal::<1, false>(test),
            Op::JumpEqual16(test) => self.jump_if_equal::<2, true>(test),
            Op::JumpUnequal16(test) => self.jump_if_equal::<2, false>(test),
            Op::JumpLess16(test, bias) => self.jump_if_less::<2, false>(test, bias.into()),
            Op::JumpAtMost16(test, bias) => self.jump_if_less::<2, true>(test, bias.into()),
            Op::JumpIf32(test, comparison) => {
                let swapped = Test { left: test.right, right: test.left, ..test };
                match comparison {
                    Comparison::EQUAL => self.jump_if_equal::<4, true>(test),
                    Comparison::UNEQUAL => self.jump_if_equal::<4, false>(test),
                    Comparison::LESS => self.jump_if_less::<4, false>(test, i32::MIN),
                    Comparison::AT_MOST => self.jump_if_less::<4, true>(test, i32::MIN),
                    Comparison::GREATER => self.jump_if_less::<4, false>(swapped, i32::MIN),
                    Comparison::AT_LEAST => self.jump_if_less::<4, true>(swapped, i32::MIN),
                    _ => None,
                }
            }
            Op::JumpOnElement8 { element, value, equal, .. } => {
                let index = self.element(element)?;
                self.step.operands[0] = value.into();
                Some(
                    specialise!(held INDEX = index, flag PLAIN = self.is_plain(), flag EQUAL = equal, jump_on_element::<INDEX, PLAIN, EQUAL>),
                )
            }
            Op::JumpInRange { value, low, span, inside, .. } => {
                let value = self.place(0, value)?;
                (self.step.constant, self.step.scale) = (low, span);
                Some(
                    specialise!(place VALUE = value, flag INSIDE = inside, jump_in_range::<VALUE, INSIDE>),
                )
            }
            _ => None,
        }
    }

    fn call_handler(&mut self, op: Op) -> Option<Handler> {
        Some(match op {
            Op::Push16(from) => specialise!(value FROM = self.value(0, from)?, push::<FROM, 2>),
            Op::Push { from, words: 2 } => {
                specialise!(value FROM = self.value(0, from)?, push::<FROM, 4>)
            }
            Op::PushPointer(address) => {
                specialise!(flag INDEXED = self.address(address), push_pointer::<INDEXED>)
            }
            Op::Discard(bytes) => {
                self.step.constant = bytes;
                discard
            }
            Op::Call { far, return_to, .. } => {
                self.step.operands[0] = return_to.0 as i32;
                specialise!(flag FAR = far, call::<FAR>)
            }
            Op::Enter { size, check } => {
                self.step.constant = size;
                specialise!(flag CHECKS = check, enter::<CHECKS>)
            }
            Op::Return { near, pop } => {
                (self.step.scale, self.step.constant) =
                    (near.map_or(0, |it| it.address().segment), pop);
                specialise!(flag FAR = near.is_none(), leave::<FAR>)
            }
            Op::SetResult { from, size: size @ (1 | 2 | 4), float: false } => {
                let from = self.place(0, from)?;
                specialise!(place FROM = from, BYTES = usize::from(size) => [1, 2; 4]: usize, set_result::<FROM, BYTES>)
            }
            Op::TakeResult { to, size: size @ (1 | 2 | 4), float: false } => {
                let to = self.place(0, to)?;
                specialise!(place TO = to, BYTES = usize::from(size) => [1, 2; 4]: usize, take_result::<TO, BYTES>)
            }
            _ => return None,
        })
    }
}
