//! The steps for the less common instructions on registers. Those that change only some flags are
//! said to read them all, so none is still owed when they run.

use super::arithmetic::{SIZES, part, second_register, set_register};
use super::step::{Exit, LEFT, Step, next, own_step};
use crate::address::Size;
use crate::board::Board;
use crate::cpu::{Index, Reg};
use crate::x86::alu::Rotation;

pub(super) const ROTATIONS: [Rotation; 4] = {
    use Rotation::*;
    [Left, Right, LeftThroughCarry, RightThroughCarry]
};

#[inline(always)]
fn first_register(board: &Board, step: &Step, size: Size) -> u32 {
    part(
        board,
        board.cpu.at(step.first).into(),
        step.first,
        8 * u8::from(step.first_is_upper),
        size,
    )
}

#[inline(always)]
fn set(board: &mut Board, index: Index, is_upper: bool, size: Size, value: u32) -> u32 {
    set_register(board, index, 8 * u8::from(is_upper), board.cpu.at(index).into(), size, value)
}

/// By a constant.
pub(super) fn rotate<const ROTATION: usize, const SIZE: usize, const ONCE: bool>(
    board: &mut Board,
    steps: &[Step],
    _: u32,
) -> Exit {
    let (step, rest) = own_step!(steps);
    let (size, count) = (const { SIZES[SIZE] }, if ONCE { 1 } else { step.immediate & 31 });
    let value = first_register(board, step, size);
    let value = board.cpu.flags.rotate(const { ROTATIONS[ROTATION] }, value, count, size);
    board.noted_flags.clear();
    let last = set(board, step.first, step.first_is_upper, size, value);
    next(board, rest, last)
}

pub(super) fn exchange<const SIZE: usize>(board: &mut Board, steps: &[Step], last: u32) -> Exit {
    let (step, rest) = own_step!(steps);
    let size = const { SIZES[SIZE] };
    let (first, second) = (first_register(board, step, size), second_register(board, step, size));
    set(board, step.first, step.first_is_upper, size, second);
    set(board, step.second, step.second_is_upper, size, first);
    next(board, rest, last)
}

/// Of AX by a word in a register.
pub(super) fn multiply<const SIGNED: bool>(board: &mut Board, steps: &[Step], _: u32) -> Exit {
    let (step, rest) = own_step!(steps);
    let (a, b) = (board.cpu.get(Reg::Ax).into(), board.cpu.at(step.first).into());
    let product = board.cpu.flags.multiply(a, b, SIGNED, Size::Word) as u32;
    board.noted_flags.clear();
    board.cpu.set_long(product);
    next(board, rest, product & 0xFFFF)
}

/// `cwd`.
pub(super) fn fill_with_sign(board: &mut Board, steps: &[Step], last: u32) -> Exit {
    let (_, rest) = own_step!(steps);
    board.cpu.set(Reg::Dx, (board.cpu.get(Reg::Ax) as i16 >> 15) as u16);
    next(board, rest, last)
}

/// `cld` and `std`.
pub(super) fn set_direction<const BACKWARD: bool>(
    board: &mut Board,
    steps: &[Step],
    last: u32,
) -> Exit {
    let (_, rest) = own_step!(steps);
    board.cpu.flags.backward = BACKWARD;
    next(board, rest, last)
}
