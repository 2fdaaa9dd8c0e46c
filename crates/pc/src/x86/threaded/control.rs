//! The steps that jump, leave the block, or hand an instruction to the interpreter.

use iced_x86::ConditionCode;

use super::step::{Block, Exit, LEFT, Step, next, own_step};
use crate::FarPtr;
use crate::board::Board;
use crate::cpu::{Reg, Seg};
use crate::x86::execute::execute_untraced;

/// `None` always holds.
pub(super) const CONDITIONS: [ConditionCode; 17] = {
    use ConditionCode::*;
    [None, o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le, g]
};

/// Ends a step that may jump. A jump backwards is a pass through a loop, taken or not.
#[inline(always)]
pub(super) fn branch(
    board: &mut Board,
    step: &Step,
    rest: &[Step],
    block: &Block,
    last: u32,
    jumps: u32,
    taken: bool,
) -> Exit {
    let jump = &step.jump;
    if jump.backward {
        board.counters.iterations += 1;
    }
    if !taken {
        return next(board, rest, block, last, jumps);
    }
    board.clock.left -= i64::from(jump.cost);
    let Some((at, steps @ [target, ..])) =
        jump.step.and_then(|at| Some((at, block.steps.get(usize::from(at)..)?)))
    else {
        board.cpu.ip = jump.ip;
        return LEFT;
    };
    if !jump.backward {
        next(board, steps, block, last, jumps)
    } else if board.clock.left <= block.longest {
        board.clock.spend(target.started);
        board.cpu.ip = jump.ip;
        LEFT
    } else if jumps == 0 {
        at.into()
    } else {
        next(board, steps, block, last, jumps - 1)
    }
}

pub(super) fn jump_if<const CONDITION: usize>(
    board: &mut Board,
    steps: &[Step],
    block: &Block,
    last: u32,
    jumps: u32,
) -> Exit {
    let (step, rest) = own_step!(steps);
    let taken = board.cpu.flags.holds(const { CONDITIONS[CONDITION] });
    branch(board, step, rest, block, last, jumps, taken)
}

/// `loop`.
pub(super) fn count_down(
    board: &mut Board,
    steps: &[Step],
    block: &Block,
    last: u32,
    jumps: u32,
) -> Exit {
    let (step, rest) = own_step!(steps);
    let count = board.cpu.get(Reg::Cx).wrapping_sub(1);
    board.cpu.set(Reg::Cx, count);
    branch(board, step, rest, block, last, jumps, count != 0)
}

/// The end of a block.
pub(super) fn leave(board: &mut Board, steps: &[Step], _: &Block, _: u32, _: u32) -> Exit {
    if let Some(step) = steps.first() {
        board.clock.spend(step.started);
        board.cpu.ip = step.ip;
    }
    LEFT
}

/// Any other instruction. The block goes on unless it has jumped, used up the time or, if it
/// `STORES`, changed the block.
pub(super) fn interpret<const STORES: bool>(
    board: &mut Board,
    steps: &[Step],
    block: &Block,
    last: u32,
    jumps: u32,
) -> Exit {
    let (step, rest) = own_step!(steps);
    let place = FarPtr::new(board.cpu.segment(Seg::Cs), step.ip);
    board.clock.spend(step.started);
    execute_untraced(board, &step.op, place);
    let goes_on = board.cpu.location() == FarPtr::new(place.segment, step.next_ip)
        && board.clock.left > block.longest;
    if !goes_on || STORES && !block.is_current(board) {
        return LEFT;
    }
    board.clock.left += i64::from(step.elapsed);
    next(board, rest, block, last, jumps)
}
