//! Reading and writing an instruction's operands.

use octant_machine::Probe;

use super::op::Op;
use crate::address::Size;
use crate::board::Board;
use crate::cpu::Slot;

#[inline(always)]
pub(super) fn offset(board: &Board, op: &Op) -> u32 {
    let address = &op.address;
    if address.size == Size::Word {
        let offset = board.cpu.word(address.base).wrapping_add(board.cpu.word(address.index));
        return offset.wrapping_add(address.displacement as u16).into();
    }
    std::hint::cold_path();
    let [base, index] = [address.base, address.index]
        .map(|index| board.cpu.read(Slot { index, shift: 0 }, Size::Dword));
    base.wrapping_add(index << (address.scale_shift & 3)).wrapping_add(address.displacement)
}

#[inline(always)]
pub(super) fn linear(board: &Board, op: &Op) -> u32 {
    board.cpu.base(op.address.segment).wrapping_add(offset(board, op))
}

#[inline(always)]
pub(super) fn first(board: &mut Board, op: &Op, size: Size) -> u32 {
    if op.first.in_memory {
        board.read(linear(board, op), size)
    } else {
        board.cpu.read(op.first.slot, size)
    }
}

#[inline(always)]
pub(super) fn second(board: &mut Board, op: &Op, size: Size) -> u32 {
    if op.second.in_memory {
        board.read(linear(board, op), size)
    } else {
        board.cpu.read(op.second.slot, size) | op.immediate & size.mask()
    }
}

/// The second operand of an instruction whose immediate is a third.
pub(super) fn middle(board: &mut Board, op: &Op, size: Size) -> u32 {
    second(board, &Op { immediate: 0, ..*op }, size)
}

#[inline(always)]
pub(super) fn set_first<P: Probe>(
    board: &mut Board,
    op: &Op,
    size: Size,
    value: u32,
    probe: &mut P,
) {
    if op.first.in_memory {
        board.write(linear(board, op), size, value, probe);
    } else {
        board.cpu.write(op.first.slot, size, value);
    }
}
