//! The steps that jump, leave the block, or hand an instruction to the interpreter.

use iced_x86::ConditionCode;

use super::step::{Exit, IF_UNCHANGED, LEFT, Step, next, own_step};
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
    last: u32,
    taken: bool,
) -> Exit {
    let jump = &step.jump;
    if jump.backward {
        board.counters.iterations += 1;
        if taken {
            board.clock.left -= jump.cost;
            return jump.step.into();
        }
    } else if taken {
        board.clock.left -= jump.cost;
        return next(board, rest.get(jump.step.into()..).unwrap_or_default(), last);
    }
    next(board, rest, last)
}

pub(super) fn jump_if<const CONDITION: usize>(
    board: &mut Board,
    steps: &[Step],
    last: u32,
) -> Exit {
    let (step, rest) = own_step!(steps);
    let taken = board.cpu.flags.holds(const { CONDITIONS[CONDITION] });
    branch(board, step, rest, last, taken)
}

/// `loop`.
#[inline(always)]
pub(super) fn count_down(board: &mut Board, steps: &[Step], last: u32) -> Exit {
    let (step, rest) = own_step!(steps);
    let count = board.cpu.get(Reg::Cx).wrapping_sub(1);
    board.cpu.set(Reg::Cx, count);
    branch(board, step, rest, last, count != 0)
}

/// The end of a block.
pub(super) fn leave(board: &mut Board, steps: &[Step], _: u32) -> Exit {
    if let Some(step) = steps.first() {
        board.clock.spend(step.started);
        board.cpu.ip = step.ip;
    }
    LEFT
}

/// Any other instruction. The block goes on unless it has jumped, used up the time or, if it
/// `STORES`, changed the block.
#[inline(never)]
pub(super) fn interpret<const STORES: bool>(board: &mut Board, steps: &[Step], last: u32) -> Exit {
    let (step, rest) = own_step!(steps);
    let place = FarPtr::new(board.cpu.segment(Seg::Cs), step.ip);
    board.noted_flags.settle(&mut board.cpu.flags);
    board.clock.spend(step.started);
    execute_untraced(board, &step.op, place);
    if board.cpu.location() != FarPtr::new(place.segment, step.next_ip)
        || board.clock.left <= step.longest.into()
    {
        return LEFT;
    }
    board.clock.left += i64::from(step.elapsed);
    if STORES { IF_UNCHANGED + Exit::from(step.jump.step) } else { next(board, rest, last) }
}

/// A near call of a fixed address.
pub(super) fn call(board: &mut Board, steps: &[Step], _: u32) -> Exit {
    let (step, _) = own_step!(steps);
    board.clock.spend(step.elapsed);
    board.push(step.next_ip);
    board.cpu.ip = step.immediate as u16;
    LEFT
}

pub(super) fn return_from<const FAR: bool>(board: &mut Board, steps: &[Step], _: u32) -> Exit {
    let (step, _) = own_step!(steps);
    board.clock.spend(step.elapsed);
    board.cpu.ip = board.pop();
    if FAR {
        let segment = board.pop();
        board.cpu.set_segment(Seg::Cs, segment);
    }
    board.cpu.set(Reg::Sp, board.cpu.get(Reg::Sp).wrapping_add(step.immediate as u16));
    LEFT
}

/// The instruction `leave`.
pub(super) fn leave_frame(board: &mut Board, steps: &[Step], last: u32) -> Exit {
    let (_, rest) = own_step!(steps);
    board.cpu.set(Reg::Sp, board.cpu.get(Reg::Bp));
    let outer = board.pop();
    board.cpu.set(Reg::Bp, outer);
    next(board, rest, last)
}
