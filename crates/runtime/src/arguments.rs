//! Arguments on the stack, as Turbo Pascal passes them.

use octant_machine::Probe;
use octant_pc::{Board, FarPtr, Reg};

/// Pops the last `N` words of the arguments, and gives them in the order of the heading.
#[inline(always)]
pub(super) fn take_words<const N: usize>(board: &mut Board) -> [u16; N] {
    let top = board.stack_top();
    board.cpu.set(Reg::Sp, top.offset.wrapping_add(2 * N as u16));
    std::array::from_fn(|at| board.peek16(top.linear() + 2 * (N - 1 - at) as u32))
}

/// The same for `N` pointers or `var` parameters.
pub(super) fn pointer_arguments<const N: usize>(board: &mut Board) -> [FarPtr; N] {
    let mut pointers = [FarPtr::default(); N];
    pointers.iter_mut().rev().for_each(|pointer| *pointer = board.pop_far());
    pointers
}

pub(super) fn string_argument(board: &mut Board) -> Vec<u8> {
    let string = board.pop_far();
    board.load_bytes(string.plus(1), board.peek8(string.linear()).into())
}

/// Stores words in consecutive places, as in a record.
pub(super) fn store_words<P: Probe>(board: &mut Board, to: FarPtr, words: &[u16], probe: &mut P) {
    for (at, word) in (0..).step_by(2).zip(words) {
        board.store_bytes(to.plus(at), &word.to_le_bytes(), probe);
    }
}

pub(super) fn load_words<const N: usize>(board: &Board, from: FarPtr) -> [u16; N] {
    std::array::from_fn(|at| board.peek16(from.plus(2 * at as u16).linear()))
}
