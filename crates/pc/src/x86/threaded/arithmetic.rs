//! The steps that move and compute.
//!
//! A handler's constant parameters choose its code when it is compiled. Each takes only plain RAM,
//! and hands any other address to a `general` one, so that it needs no stack frame.

use super::control::branch;
use super::step::{Exit, LEFT, Step, Then, is_plain, load, next, own_step, store};
use crate::address::Size;
use crate::board::Board;
use crate::cpu::{Flags, Index, Replay};
use crate::x86::op::Kind;

/// A browser has to fetch every handler, so it gets fewer.
pub(super) const IS_SMALL: bool = cfg!(target_family = "wasm");

pub(super) const KINDS: [Kind; 17] = {
    use Kind::*;
    [Mov, Add, Adc, Sub, Sbb, Cmp, And, Or, Xor, Test, Inc, Dec, Neg, Not, Shl, Shr, Sar]
};
/// The last is the upper byte of a register.
pub(super) const SIZES: [Size; 4] = [Size::Byte, Size::Word, Size::Dword, Size::Byte];
pub(super) const UPPER_BYTE: usize = 3;

// Where an operand is.
pub(super) const REGISTER: u8 = 0;
pub(super) const MEMORY: u8 = 1;
pub(super) const IMMEDIATE: u8 = 2;
/// The second operand is a byte, extended to the first one's word.
pub(super) const REGISTER_BYTE: u8 = 3;
pub(super) const MEMORY_BYTE: u8 = 4;

// What becomes of the flags.
pub(super) const UNUSED: u8 = 0;
pub(super) const KEPT: u8 = 1;
/// The operands are noted, from which they can be worked out if the block is left.
pub(super) const NOTED: u8 = if IS_SMALL { KEPT } else { 2 };
/// The same, and the step ends with a conditional jump.
pub(super) const TESTED: u8 = 3;

#[inline(always)]
fn apply(kind: Kind, flags: &mut Flags, a: u32, b: u32, size: Size) -> u32 {
    // Says so to the optimiser: a shift's count is never 0 here.
    let count = (b & 31).max(1);
    match kind {
        Kind::Add => flags.add(a, b, false, size),
        Kind::Adc => flags.add(a, b, flags.carry, size),
        Kind::Sub | Kind::Cmp => flags.subtract(a, b, false, size),
        Kind::Sbb => flags.subtract(a, b, flags.carry, size),
        Kind::And | Kind::Test => flags.logic(a & b, size),
        Kind::Or => flags.logic(a | b, size),
        Kind::Xor => flags.logic(a ^ b, size),
        Kind::Inc => flags.step(a, false, size),
        Kind::Dec => flags.step(a, true, size),
        Kind::Neg => flags.subtract(0, a, false, size),
        Kind::Not => !a & size.mask(),
        Kind::Shl => flags.shift_left(a, 0, count, size),
        Kind::Shr => flags.shift_right(a, 0, count, size),
        Kind::Sar => flags.shift_right(a, (size.sign_extend(a) >> 31) as u32, count, size),
        _ => b,
    }
}

#[inline(always)]
pub(super) fn part(board: &Board, word: u32, index: Index, shift: u8, size: Size) -> u32 {
    match size {
        Size::Byte => word >> (shift & 8) & 0xFF,
        Size::Word => word,
        Size::Dword => word | u32::from(board.cpu.upper_at(index)) << 16,
    }
}

#[inline(always)]
pub(super) fn second_register(board: &Board, step: &Step, size: Size) -> u32 {
    match size {
        Size::Byte => board.cpu.byte_at(step.second, step.second_is_upper).into(),
        _ => part(board, board.cpu.at(step.second).into(), step.second, 0, size),
    }
}

/// Writes into a register whose word was `word`, and returns the new one.
#[inline(always)]
pub(super) fn set_register(
    board: &mut Board,
    index: Index,
    shift: u8,
    word: u32,
    size: Size,
    value: u32,
) -> u32 {
    let word = match size {
        Size::Byte => word & !(0xFF << (shift & 8)) | value << (shift & 8),
        _ => value & 0xFFFF,
    };
    board.cpu.set_at(index, word as u16);
    if size == Size::Dword {
        board.cpu.set_upper_at(index, (value >> 16) as u16);
    }
    word
}

fn replay<const KIND: usize, const SIZE: usize>(flags: &mut Flags, a: u32, b: u32) {
    apply(const { KINDS[KIND] }, flags, a, b, const { SIZES[SIZE] });
}

/// Whether the jump that a step ends with is taken.
#[inline(always)]
fn is_taken(step: &Step, kind: Kind, [a, b]: [u32; 2], result: u32) -> bool {
    let test = &step.jump.test;
    test.holds(match kind {
        Kind::Cmp | Kind::Sub => u64::from(a ^ test.bias).wrapping_sub((b ^ test.bias).into()),
        _ => result.into(),
    })
}

#[inline(always)]
pub(super) fn compute<
    const KIND: usize,
    const SIZE: usize,
    const FIRST: u8,
    const SECOND: u8,
    const FLAGS: u8,
    T: Then,
>(
    board: &mut Board,
    steps: &[Step],
    mut last: u32,
) -> Exit {
    let (step, rest) = own_step!(steps);
    let (kind, size) = (const { KINDS[KIND] }, const { SIZES[SIZE] });
    let shift = if SIZE == UPPER_BYTE { 8 } else { 0 };
    let writes = !matches!(kind, Kind::Cmp | Kind::Test);
    let address = step.address(board);
    if (FIRST == MEMORY || SECOND == MEMORY || SECOND == MEMORY_BYTE) && !is_plain(address)
        || FIRST == MEMORY && writes && step.is_near(address)
    {
        if kind == Kind::Mov && FIRST == MEMORY {
            let value = if SECOND == REGISTER {
                second_register(board, step, size)
            } else {
                step.immediate
            };
            return match step.try_write_screen(board, address, size, value) {
                true => T::go(board, rest, last),
                false => general_store::<SIZE>(board, steps, last),
            };
        }
        std::hint::cold_path();
        return general::<FIRST, SECOND, FLAGS>(board, steps, last);
    }
    let b = match SECOND {
        REGISTER => second_register(board, step, size),
        REGISTER_BYTE => second_register(board, step, Size::Byte),
        MEMORY => load(board, address, size),
        MEMORY_BYTE => load(board, address, Size::Byte),
        _ => step.immediate,
    };
    let word = step.first_word(board, last);
    let a = if FIRST == MEMORY {
        load(board, address, size)
    } else {
        part(board, word, step.first, shift, size)
    };
    let result = match FLAGS {
        KEPT => apply(kind, &mut board.cpu.flags, a, b, size),
        _ => apply(kind, &mut board.cpu.flags.clone(), a, b, size),
    };
    let (noted, replay) = (&mut board.noted_flags, replay::<KIND, SIZE> as Replay);
    match (FLAGS, kind) {
        (UNUSED, _) => {}
        // An earlier note may still owe the carry, and must not have the last word on the rest.
        (_, Kind::Inc | Kind::Dec) => (noted.but_carry, noted.stepped) = (Some(replay), a),
        (KEPT, _) => noted.clear(),
        _ => (noted.all, noted.but_carry, noted.operands) = (Some(replay), None, [a, b]),
    }
    if writes && FIRST == MEMORY {
        store(board, address, size, result);
    } else if writes {
        last = set_register(board, step.first, shift, word, size, result);
    }
    if FLAGS == TESTED {
        return branch(board, step, rest, last, is_taken(step, kind, [a, b], result));
    }
    T::go(board, rest, last)
}

/// [`compute`] at any address.
#[inline(never)]
fn general<const FIRST: u8, const SECOND: u8, const FLAGS: u8>(
    board: &mut Board,
    steps: &[Step],
    mut last: u32,
) -> Exit {
    let (step, rest) = own_step!(steps);
    let (kind, size, address) = (step.op.kind, step.op.size, step.address(board));
    let shift = 8 * u8::from(step.first_is_upper);
    if FLAGS != UNUSED {
        board.noted_flags.settle(&mut board.cpu.flags);
    }
    if SECOND == MEMORY_BYTE && kind == Kind::Mov && step.immediate != 0 {
        // The register was cleared first, and the idle detector may look at it.
        board.cpu.set_at(step.first, 0);
    }
    let b = match SECOND {
        MEMORY => step.read(board, address, size),
        MEMORY_BYTE => step.read(board, address, Size::Byte),
        REGISTER => second_register(board, step, size),
        _ => step.immediate,
    };
    let word = board.cpu.at(step.first).into();
    let a = if FIRST == MEMORY {
        step.read(board, address, size)
    } else {
        part(board, word, step.first, shift, size)
    };
    let result = match FLAGS {
        UNUSED => apply(kind, &mut board.cpu.flags.clone(), a, b, size),
        _ => apply(kind, &mut board.cpu.flags, a, b, size),
    };
    if matches!(kind, Kind::Cmp | Kind::Test) {
    } else if FIRST != MEMORY {
        last = set_register(board, step.first, shift, word, size, result);
    } else if let Some(exit) = step.write(board, address, size, result) {
        return exit;
    }
    if FLAGS == TESTED {
        return branch(board, step, rest, last, is_taken(step, kind, [a, b], result));
    }
    next(board, rest, last)
}

/// `mov` to any address, which is mostly a planar screen.
#[inline(never)]
fn general_store<const SIZE: usize>(board: &mut Board, steps: &[Step], last: u32) -> Exit {
    let (step, rest) = own_step!(steps);
    let size = const { SIZES[SIZE] };
    let value = second_register(board, step, size) | step.immediate;
    match step.write(board, step.address(board), size, value) {
        Some(exit) => exit,
        None => next(board, rest, last),
    }
}

pub(super) fn load_address(board: &mut Board, steps: &[Step], _: u32) -> Exit {
    let (step, rest) = own_step!(steps);
    let offset = step.offset(board);
    board.cpu.set_at(step.first, offset);
    next(board, rest, offset.into())
}

/// Of a word in a register, or a constant.
pub(super) fn push(board: &mut Board, steps: &[Step], last: u32) -> Exit {
    let (step, rest) = own_step!(steps);
    board.push(board.cpu.at(step.second) | step.immediate as u16);
    if step.is_near(board.stack_top().linear()) {
        board.clock.spend(step.elapsed);
        board.cpu.ip = step.next_ip;
        return LEFT;
    }
    next(board, rest, last)
}

pub(super) fn pop(board: &mut Board, steps: &[Step], _: u32) -> Exit {
    let (step, rest) = own_step!(steps);
    let word = board.pop();
    board.cpu.set_at(step.first, word);
    next(board, rest, word.into())
}
