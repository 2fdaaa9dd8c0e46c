//! String instructions. Under `rep` each element has its own time, and the core can stop
//! between any two: it leaves IP on the prefix, as the processor does for an interrupt.

use octant_machine::Probe;

use super::op::{Kind, Op};
use crate::FarPtr;
use crate::address::Size;
use crate::board::{Block, Board, Source};
use crate::cpu::{Reg, Seg};
use crate::timing::Repeated;

/// The address that SI or DI points at, which then moves on. `segment` is a slot index.
#[inline(always)]
pub(super) fn next_string_address(
    board: &mut Board,
    op: &Op,
    size: Size,
    segment: u8,
    index: Reg,
) -> u32 {
    let offset = board.cpu.read(index, op.address.size);
    let step = if board.cpu.flags.backward { size.bytes().wrapping_neg() } else { size.bytes() };
    board.cpu.write(index, op.address.size, offset.wrapping_add(step));
    board.cpu.base(segment).wrapping_add(offset)
}

#[inline(always)]
pub(super) fn read_string(board: &mut Board, op: &Op, size: Size, segment: u8, index: Reg) -> u32 {
    let address = next_string_address(board, op, size, segment, index);
    board.read(address, size)
}

#[inline(always)]
pub(super) fn lods(board: &mut Board, op: &Op, size: Size) {
    let value = read_string(board, op, size, op.address.segment, Reg::Si);
    board.cpu.write(Reg::Ax, size, value);
}

fn elements_left(board: &Board, op: &Op) -> u32 {
    if op.repeats { board.cpu.read(Reg::Cx, op.address.size) } else { 1 }
}

fn leave_repetition(board: &mut Board, op: &Op, place: FarPtr, left: u32, finished: bool) {
    if op.repeats {
        board.cpu.write(Reg::Cx, op.address.size, left);
        board.cpu.repeating_at = (!finished).then_some(place);
        if !finished {
            board.cpu.jump(place);
        }
    }
}

pub(super) fn repeat(
    board: &mut Board,
    op: &Op,
    place: FarPtr,
    kind: Repeated,
    mut element: impl FnMut(&mut Board),
) {
    repeat_while(board, op, place, kind, |board| {
        element(board);
        true
    });
}

/// `element` says whether to go on.
pub(super) fn repeat_while(
    board: &mut Board,
    op: &Op,
    place: FarPtr,
    kind: Repeated,
    mut element: impl FnMut(&mut Board) -> bool,
) {
    let mut left = elements_left(board, op);
    let each = if op.repeats { board.model.repeated(kind, op.size) } else { 0 };
    let mut finished = left == 0;
    while !finished {
        left -= 1;
        board.clock.spend(each);
        finished = !element(board) || left == 0;
        if finished || board.clock.due() {
            break;
        }
    }
    leave_repetition(board, op, place, left, finished);
}

#[inline(never)]
pub(super) fn move_or_fill<P: Probe>(board: &mut Board, op: &Op, place: FarPtr, probe: &mut P) {
    let count = elements_left(board, op);
    if count == 0 {
        return leave_repetition(board, op, place, 0, true);
    }
    let source = match op.kind {
        Kind::Movs => {
            let segment = board.cpu.word(op.address.segment);
            Source::Memory(FarPtr::new(segment, board.cpu.get(Reg::Si)))
        }
        _ => Source::Value(board.cpu.read(Reg::Ax, op.size)),
    };
    // Real mode cannot reach past 64 KB, so a 32-bit count is done that much at a time.
    let batch = count.min(0x1_0000);
    let to = board.cpu.pointer(Seg::Es, Reg::Di);
    let mut block =
        Block { source, to, count: batch, size: op.size, backward: board.cpu.flags.backward };
    if op.repeats {
        board.advance_block(&mut block, probe);
    } else {
        board.transfer_single(&mut block, probe);
    }
    if let Source::Memory(from) = block.source {
        board.cpu.set(Reg::Si, from.offset);
    }
    board.cpu.set(Reg::Di, block.to.offset);
    let left = count - (batch - block.count);
    leave_repetition(board, op, place, left, left == 0);
}
