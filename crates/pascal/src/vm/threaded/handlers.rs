//! The steps. Their constant parameters choose their code when they are compiled.

use octant_pc::map::{FIRMWARE_DATA_END, RAM_END};
use octant_pc::{ADDRESS_MASK, FarPtr, Pc, Reg, Seg, Size};
use octant_runtime::arithmetic::{self, Operator};
use octant_runtime::real::Real;
use octant_runtime::result_registers;

use super::calls::delegate;
use super::{Context, Step};
use crate::costs::{longs, reals};
use crate::layout::{DATA_START, POOL_START, STACK_RESERVE};
use crate::vm::Call;
use crate::vm::memory::Memory;

// Where an operand is.
pub(super) const GLOBAL: u8 = 0;
pub(super) const LOCAL: u8 = 1;
pub(super) const POOL: u8 = 2;
pub(super) const CONSTANT: u8 = 3;
/// It is the word that the step is handed.
pub(super) const HELD: u8 = 4;

// Operations.
pub(super) const ADD: u8 = 0;
pub(super) const SUBTRACT: u8 = 1;
pub(super) const LINEAR: u8 = 2;
pub(super) const MULTIPLY: u8 = 3;
pub(super) const AND: u8 = 4;
pub(super) const OR: u8 = 5;
pub(super) const XOR: u8 = 6;
pub(super) const SHIFT_LEFT: u8 = 7;
pub(super) const SHIFT_RIGHT: u8 = 8;

pub(super) const LONG_OPERATORS: [Operator; 8] = {
    use Operator::*;
    [Multiply, Divide, Remainder, And, Or, Xor, ShiftLeft, ShiftRight]
};

pub(super) const REAL_OPERATORS: [Operator; 4] = {
    use Operator::*;
    [Add, Subtract, Multiply, Divide]
};

#[inline(always)]
fn locate<const AT: u8>(operand: i32, frame: i32) -> usize {
    (match AT {
        GLOBAL => DATA_START + u32::from(operand as u16),
        LOCAL => frame.wrapping_add(operand) as u32 & ADDRESS_MASK,
        _ => POOL_START + u32::from(operand as u16),
    }) as usize
}

/// Of one, two or four bytes.
#[inline(always)]
fn load<const BYTES: usize>(pc: &Pc, at: usize) -> u32 {
    let mut bytes = [0; 4];
    bytes[..BYTES].copy_from_slice(&pc.board.ram()[at..][..BYTES]);
    u32::from_le_bytes(bytes)
}

#[inline(always)]
fn store<const BYTES: usize>(pc: &mut Pc, at: usize, value: u32) {
    pc.board.ram_mut()[at..][..BYTES].copy_from_slice(&value.to_le_bytes()[..BYTES]);
}

#[inline(always)]
fn get<const AT: u8, const BYTES: usize>(pc: &Pc, operand: i32, frame: i32) -> u32 {
    match AT {
        CONSTANT => operand as u32 & u32::MAX >> (32 - 8 * BYTES),
        _ => load::<BYTES>(pc, locate::<AT>(operand, frame)),
    }
}

/// The same for an operand that may be [`HELD`].
#[inline(always)]
fn take<const AT: u8, const BYTES: usize>(pc: &Pc, operand: i32, frame: i32, held: u32) -> u32 {
    if AT == HELD {
        get::<CONSTANT, BYTES>(pc, held as i32, frame)
    } else {
        get::<AT, BYTES>(pc, operand, frame)
    }
}

#[inline(always)]
fn set<const AT: u8, const BYTES: usize>(pc: &mut Pc, operand: i32, frame: i32, value: u32) {
    store::<BYTES>(pc, locate::<AT>(operand, frame), value);
}

/// The offset in the data segment of an [`Element`](crate::bytecode::Element), whose index is the
/// second operand and whose displacement is the last. A `PLAIN` one has no mask and no scale.
#[inline(always)]
fn element<const INDEX: u8, const PLAIN: bool>(pc: &Pc, step: &Step, frame: i32, held: u32) -> i32 {
    let index = take::<INDEX, 2>(pc, step.operands[1], frame, held) as i32;
    let scaled =
        if PLAIN { index } else { (index & i32::from(step.mask)).wrapping_mul(step.scale.into()) };
    scaled.wrapping_add(step.operands[3]) & 0xFFFF
}

/// Where one of the last three operands is, for a step that is not made for their kinds.
#[inline(always)]
fn any_place(step: &Step, at: usize, frame: i32) -> usize {
    locate::<LOCAL>(step.operands[at + 1], frame & i32::from(step.frame_masks[at]))
}

/// An [`Address`](crate::bytecode::Address), whose parts are the last three operands.
#[inline(always)]
fn pointer<const INDEXED: bool>(pc: &Pc, step: &Step, frame: i32) -> FarPtr {
    let part = |at| load::<2>(pc, any_place(step, at, frame)) as u16;
    let indexed = if INDEXED { part(2).wrapping_mul(step.scale) } else { 0 };
    FarPtr::new(part(0), part(1).wrapping_add(indexed).wrapping_add(step.constant))
}

/// For an address that goes through ES, the mask is all ones.
#[inline(always)]
fn load_es(pc: &mut Pc, step: &Step, pointer: FarPtr) {
    if step.mask != 0 {
        pc.board.cpu.set_segment(Seg::Es, pointer.segment);
    }
}

/// Leaves the first of `steps` to the interpreter, and gives back what was charged for it.
#[inline(never)]
pub(super) fn stop(pc: &mut Pc, steps: &[Step], context: &mut Context, _: u32, left: i64) -> u32 {
    let Some(step) = steps.first() else { return u32::MAX };
    pc.board.clock.left = left + step.ahead;
    context.is_cut_short = steps.len() == 1;
    step.index
}

/// Charges for the steps up to the next jump, and runs them unless the clock would fall due.
#[inline(always)]
pub(super) fn start(
    pc: &mut Pc,
    steps: &[Step],
    context: &mut Context,
    held: u32,
    left: i64,
) -> u32 {
    let Some(step) = steps.first() else { return u32::MAX };
    let left = left - step.ahead;
    if left <= 0 {
        std::hint::cold_path();
        return stop(pc, steps, context, held, left);
    }
    (step.run)(pc, steps, context, held, left)
}

/// Defines handlers. A body can say `give_up!()` before it has changed anything. One that may jump
/// ends with `go_to!(index)`, or with `go_to!()` for the next step.
macro_rules! handlers {
    (
        ($pc:ident, $step:ident, $next:ident, $context:ident, $frame:ident, $held:ident, $left:ident, $give_up:ident, $go_to:ident)
        $($(#[$doc:meta])* fn $name:ident<$($parameter:ident: $type:ty),*> $body:block)*
    ) => {$(
        $(#[$doc])*
        #[allow(unused_macros, unused_mut, unused_variables, unused_assignments, unreachable_code)]
        pub(super) fn $name<$(const $parameter: $type),*>(
            $pc: &mut Pc, steps: &[Step], $context: &mut Context, mut $held: u32, mut $left: i64,
        ) -> u32 {
            macro_rules! $give_up { () => {{
                std::hint::cold_path();
                return stop($pc, steps, $context, $held, $left);
            }} }
            macro_rules! $go_to {
                () => { return start($pc, &steps[1..], $context, $held, $left) };
                ($index:expr) => {{
                    // There are steps to spare after the last instruction.
                    let first = $index as usize;
                    let Some(chain) = $context.steps.get(first..first + steps.len() - 1) else {
                        return u32::MAX;
                    };
                    return start($pc, chain, $context, $held, $left);
                }};
            }
            let [$step, $next, ..] = steps else { $give_up!() };
            let $frame = $context.frame;
            $body
            ($next.run)($pc, &steps[1..], $context, $held, $left)
        }
    )*};
}

macro_rules! jump_if {
    ($holds:expr, $step:ident, $context:ident, $left:ident, $go_to:ident) => {{
        if $step.counted {
            $context.passes += 1;
        }
        if $holds {
            $left -= $context.taken_jump;
            $go_to!($step.target)
        }
        $go_to!()
    }};
}

handlers! {
    (pc, step, next, context, frame, held, left, give_up, go_to)

    fn nothing<> {}

    /// Copies `FROM_BYTES` into `BYTES`, extended if those are more.
    fn copy<TO: u8, FROM: u8, BYTES: usize, FROM_BYTES: usize, SIGNED: bool> {
        let (value, spare) = (get::<FROM, FROM_BYTES>(pc, step.operands[1], frame), 32 - 8 * FROM_BYTES);
        let value = if SIGNED { ((value << spare) as i32 >> spare) as u32 } else { value };
        set::<TO, BYTES>(pc, step.operands[0], frame, value);
        held = value;
    }

    fn binary<TO: u8, A: u8, B: u8, BYTES: usize, OPERATION: u8> {
        let a = take::<A, BYTES>(pc, step.operands[1], frame, held);
        let b = get::<B, BYTES>(pc, step.operands[2], frame);
        let result = match OPERATION {
            ADD => a.wrapping_add(b),
            SUBTRACT => a.wrapping_sub(b),
            LINEAR => a.wrapping_add(b.wrapping_mul(step.scale.into())).wrapping_add(step.constant.into()),
            MULTIPLY => a.wrapping_mul(b),
            AND => a & b,
            OR => a | b,
            XOR => a ^ b,
            SHIFT_LEFT => a.wrapping_shl(b),
            _ => a.wrapping_shr(b),
        };
        set::<TO, BYTES>(pc, step.operands[0], frame, result);
        held = result;
    }

    fn divide<TO: u8, SIGNED: bool, REMAINDER: bool> {
        let [a, b] = [0, 1].map(|at| load::<2>(pc, any_place(step, at, frame)) as u16);
        let Some((quotient, remainder)) = arithmetic::divide_words(a, b, SIGNED) else { give_up!() };
        pc.board.counters.divides += u64::from(step.counted);
        set::<TO, 2>(pc, step.operands[0], frame, if REMAINDER { remainder } else { quotient }.into());
    }

    /// The constant says which of [`LONG_OPERATORS`].
    fn long<TO: u8> {
        let [a, b] = [0, 1].map(|at| load::<4>(pc, any_place(step, at, frame)) as i32);
        let operator = LONG_OPERATORS[usize::from(step.constant) % LONG_OPERATORS.len()];
        if operator.divides() && longs::wide_division(pc.board.model, b).is_some() {
            give_up!()
        }
        let Ok(result) = arithmetic::long(operator, a, b) else { give_up!() };
        pc.board.counters.divides += u64::from(step.counted && operator.divides());
        set::<TO, 4>(pc, step.operands[0], frame, result as u32);
    }

    /// Its time depends on the operands.
    fn real<TO: u8, OPERATOR: usize> {
        let [a, b] = [0, 1].map(|at| Real::from_bytes(pc.board.peek(any_place(step, at, frame) as u32)));
        let operator = const { REAL_OPERATORS[OPERATOR] };
        let Ok(result) = arithmetic::real(operator, a, b) else { give_up!() };
        let nanos = i64::from(reals::operator(pc.board.model, operator, [a, b, result]));
        if left <= nanos {
            give_up!()
        }
        left -= nanos;
        pc.board.counters.divides += u64::from(step.counted && operator.divides());
        pc.board.ram_mut()[locate::<TO>(step.operands[0], frame)..][..6].copy_from_slice(&result.to_bytes());
    }

    fn other<> {
        pc.board.clock.left = left;
        let Some(index) = delegate(pc, context, step.index) else { return step.index };
        left = pc.board.clock.left;
        go_to!(index)
    }

    fn copy_real<TO: u8> {
        let from = any_place(step, 0, frame);
        pc.board.ram_mut().copy_within(from..from + 6, locate::<TO>(step.operands[0], frame));
    }

    fn load_element<TO: u8, INDEX: u8, PLAIN: bool, BYTES: usize, FROM_BYTES: usize> {
        let value = get::<GLOBAL, FROM_BYTES>(pc, element::<INDEX, PLAIN>(pc, step, frame, held), frame);
        set::<TO, BYTES>(pc, step.operands[0], frame, value);
        held = value;
    }

    fn store_element<FROM: u8, INDEX: u8, PLAIN: bool, BYTES: usize> {
        let value = get::<FROM, BYTES>(pc, step.operands[0], frame);
        let to = element::<INDEX, PLAIN>(pc, step, frame, held);
        // The third operand is the offset of the byte before the held word.
        if (to - step.operands[2]) as u32 <= 2 {
            give_up!()
        }
        set::<GLOBAL, BYTES>(pc, to, frame, value);
    }

    fn load_far<TO: u8, INDEXED: bool, BYTES: usize, FROM_BYTES: usize> {
        let from = pointer::<INDEXED>(pc, step, frame);
        if !(FIRMWARE_DATA_END..RAM_END).contains(&from.linear()) {
            give_up!()
        }
        load_es(pc, step, from);
        let value = load::<FROM_BYTES>(pc, from.linear() as usize);
        set::<TO, BYTES>(pc, step.operands[0], frame, value);
        held = value;
    }

    /// This one reaches mode 13h's screen too.
    fn store_far<FROM: u8, INDEXED: bool, BYTES: usize> {
        let (to, value) = (pointer::<INDEXED>(pc, step, frame), get::<FROM, BYTES>(pc, step.operands[0], frame));
        let size = if BYTES == 1 { Size::Byte } else { Size::Word };
        if to.linear() < RAM_END - 2 && (BYTES < 4 || to.offset < 0xFFFE) {
            store::<BYTES>(pc, to.linear() as usize, value);
        } else if BYTES < 4
            && left > pc.board.model.video.write(size).into()
            && let Some(nanos) = pc.board.try_write_screen(to.linear(), size, value, left + next.ahead)
        {
            left -= i64::from(nanos);
        } else {
            give_up!()
        }
        load_es(pc, step, to);
    }

    fn jump<> {
        jump_if!(true, step, context, left, go_to);
    }

    fn jump_if_equal<A: u8, B: u8, BYTES: usize, EQUAL: bool> {
        let equal = take::<A, BYTES>(pc, step.operands[0], frame, held) == get::<B, BYTES>(pc, step.operands[1], frame);
        jump_if!(equal == EQUAL, step, context, left, go_to);
    }

    /// The third operand is xored into both, to make a signed comparison.
    fn jump_if_less<A: u8, B: u8, BYTES: usize, OR_EQUAL: bool> {
        let a = take::<A, BYTES>(pc, step.operands[0], frame, held) ^ step.operands[2] as u32;
        let b = get::<B, BYTES>(pc, step.operands[1], frame) ^ step.operands[2] as u32;
        jump_if!(if OR_EQUAL { a <= b } else { a < b }, step, context, left, go_to);
    }

    fn jump_on_element<INDEX: u8, PLAIN: bool, EQUAL: bool> {
        let byte = get::<GLOBAL, 1>(pc, element::<INDEX, PLAIN>(pc, step, frame, held), frame);
        jump_if!((byte == step.operands[0] as u32) == EQUAL, step, context, left, go_to);
    }

    /// The range begins at the constant, and the scale is its span.
    fn jump_in_range<VALUE: u8, INSIDE: bool> {
        let value = get::<VALUE, 2>(pc, step.operands[0], frame) as u16;
        jump_if!((value.wrapping_sub(step.constant) <= step.scale) == INSIDE, step, context, left, go_to);
    }

    fn count<VARIABLE: u8, A: u8, LIMIT: u8, BYTES: usize> {
        held = take::<A, BYTES>(pc, step.operands[0], frame, held);
        let goes_on = held != get::<LIMIT, BYTES>(pc, step.operands[1], frame);
        if goes_on {
            held += u32::from(step.constant);
            set::<VARIABLE, BYTES>(pc, step.operands[0], frame, held);
        }
        jump_if!(goes_on, step, context, left, go_to);
    }

    fn push<FROM: u8, BYTES: usize> {
        let value = get::<FROM, BYTES>(pc, step.operands[0], frame);
        if BYTES == 4 { pc.board.push_far(value.into()) } else { pc.board.push(value as u16) }
    }

    fn push_pointer<INDEXED: bool> {
        let pointer = pointer::<INDEXED>(pc, step, frame);
        load_es(pc, step, pointer);
        pc.board.push_far(pointer);
    }

    fn discard<> {
        Memory { pc: &mut *pc, frame }.drop_stack(step.constant);
    }

    /// The first operand is the return address.
    fn call<FAR: bool> {
        if step.counted {
            context.state.call = Call { instruction: step.index, frame: pc.board.cpu.get(Reg::Bp) };
        }
        let back = FarPtr::from(step.operands[0] as u32);
        if FAR {
            pc.board.push_far(back);
        } else {
            pc.board.push(back.offset);
        }
        go_to!(step.target)
    }

    fn enter<CHECKS: bool> {
        if CHECKS && pc.board.cpu.get(Reg::Sp) < step.constant.saturating_add(STACK_RESERVE) {
            give_up!()
        }
        let mut memory = Memory { pc: &mut *pc, frame };
        memory.enter(step.constant);
        context.frame = memory.frame;
    }

    /// A near one returns to the segment in the scale.
    fn leave<FAR: bool> {
        let base = FarPtr::new(pc.board.cpu.segment(Seg::Ss), pc.board.cpu.get(Reg::Bp));
        let word = |offset| pc.board.peek16(base.plus(offset).linear());
        let back = FarPtr::new(if FAR { word(4) } else { step.scale }, word(2));
        let Some(index) = context.program.executable.instruction_at(back) else { give_up!() };
        let mut memory = Memory { pc: &mut *pc, frame };
        memory.leave();
        memory.drop_stack(step.constant.wrapping_add(if FAR { 4 } else { 2 }));
        context.frame = memory.frame;
        go_to!(index)
    }

    fn set_result<FROM: u8, BYTES: usize> {
        let value = get::<FROM, BYTES>(pc, step.operands[0], frame);
        for (&register, word) in result_registers(BYTES).iter().zip([value, value >> 16]) {
            pc.board.cpu.set(register, word as u16);
        }
    }

    fn take_result<TO: u8, BYTES: usize> {
        let value = FarPtr::new(pc.board.cpu.get(Reg::Dx), pc.board.cpu.get(Reg::Ax));
        set::<TO, BYTES>(pc, step.operands[0], frame, value.into());
    }
}
