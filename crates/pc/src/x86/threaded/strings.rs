//! The steps for string instructions without `rep`.

use super::arithmetic::{SIZES, set_register};
use super::control::interpret;
use super::step::{Any, Exit, LEFT, Step, Then, is_plain, load, next, own_step, store};
use crate::address::Size;
use crate::board::Board;
use crate::cpu::{Index, Reg, Seg};

/// Moves SI or DI on, and returns where it pointed.
#[inline(always)]
fn string_address(board: &mut Board, segment: u16, index: Reg, size: Size) -> u32 {
    let (offset, bytes) = (board.cpu.get(index), size.bytes() as u16);
    board.cpu.set(
        index,
        offset.wrapping_add(if board.cpu.flags.backward { bytes.wrapping_neg() } else { bytes }),
    );
    (u32::from(segment) << 4) + u32::from(offset)
}

/// `lods`. With `ANYWHERE` it is its own general handler.
#[inline(always)]
pub(super) fn load_string<const SIZE: usize, const ANYWHERE: bool, T: Then>(
    board: &mut Board,
    steps: &[Step],
    _: u32,
) -> Exit {
    let (step, rest) = own_step!(steps);
    let (size, segment) = (const { SIZES[SIZE] }, board.cpu.at(step.segment));
    if !ANYWHERE && !is_plain((u32::from(segment) << 4) + u32::from(board.cpu.get(Reg::Si))) {
        return general_load::<SIZE>(board, steps, 0);
    }
    let address = string_address(board, segment, Reg::Si, size);
    let value = if ANYWHERE { step.read(board, address, size) } else { load(board, address, size) };
    let last = set_register(board, Index::Ax, 0, board.cpu.get(Reg::Ax).into(), size, value);
    T::go(board, rest, last)
}

#[inline(never)]
fn general_load<const SIZE: usize>(board: &mut Board, steps: &[Step], last: u32) -> Exit {
    load_string::<SIZE, true, Any>(board, steps, last)
}

/// `stos` to RAM or the screen of mode 13h.
#[inline(always)]
pub(super) fn store_string<const SIZE: usize, T: Then>(
    board: &mut Board,
    steps: &[Step],
    last: u32,
) -> Exit {
    let (step, rest) = own_step!(steps);
    let size = const { SIZES[SIZE] };
    let (address, value) = (board.cpu.pointer(Seg::Es, Reg::Di), board.cpu.read(Reg::Ax, size));
    let address = (u32::from(address.segment) << 4) + u32::from(address.offset);
    if is_plain(address) && !step.is_near(address) {
        store(board, address, size, value);
    } else if !step.try_write_screen(board, address, size, value) {
        return general_store::<SIZE>(board, steps, last);
    }
    string_address(board, 0, Reg::Di, size);
    T::go(board, rest, last)
}

#[inline(never)]
fn general_store<const SIZE: usize>(board: &mut Board, steps: &[Step], last: u32) -> Exit {
    let (step, rest) = own_step!(steps);
    let (size, segment) = (const { SIZES[SIZE] }, board.cpu.segment(Seg::Es));
    let address = string_address(board, segment, Reg::Di, size);
    match step.write(board, address, size, board.cpu.read(Reg::Ax, size)) {
        Some(exit) => exit,
        None => next(board, rest, last),
    }
}

/// `movs` from RAM, to RAM or the screen of mode 13h. The interpreter takes any other.
pub(super) fn move_string<const SIZE: usize>(board: &mut Board, steps: &[Step], last: u32) -> Exit {
    let (step, rest) = own_step!(steps);
    let size = const { SIZES[SIZE] };
    let from = (u32::from(board.cpu.at(step.segment)) << 4) + u32::from(board.cpu.get(Reg::Si));
    let to = board.cpu.pointer(Seg::Es, Reg::Di).linear();
    if !is_plain(from) || !is_plain(from + 3) {
        return interpret::<true>(board, steps, last);
    }
    let value = load(board, from, size);
    if is_plain(to) && is_plain(to + 3) && !step.is_near(to) {
        store(board, to, size, value);
    } else if step.try_write_screen(board, to, size, value) {
        board.idle.note_activity();
    } else {
        return interpret::<true>(board, steps, last);
    }
    string_address(board, 0, Reg::Si, size);
    string_address(board, 0, Reg::Di, size);
    next(board, rest, last)
}
