//! The routines of the unit System that take a while.

use octant_machine::Probe;
use octant_pc::Board;
use octant_pc::board::Block;
use octant_pc::map::RAM_END;

use crate::arguments::{pointer_arguments, take_words};
use crate::costs;
use crate::task::Task;

routines!(Routine: Move, FillChar, ReadHandle);

/// A block in RAM that is no longer than this is one step.
const SHORT_BLOCK: u32 = 256;

pub(crate) fn call<P: Probe>(board: &mut Board, routine: Routine, probe: &mut P) -> Option<Task> {
    let (block, cost) = match routine {
        Routine::Move => {
            let count = board.pop();
            let [from, to] = pointer_arguments(board);
            (Block::moving(from, to, count), costs::MOVE)
        }
        Routine::FillChar => {
            let [count, value] = take_words(board);
            (Block::filling(board.pop_far(), count, value as u8), costs::FILL_CHAR)
        }
        Routine::ReadHandle => {
            let (count, to) = (board.pop(), board.pop_far());
            return Some(Task::Read { handle: board.pop(), to, count });
        }
    };
    board.spend(cost, 1);
    if block.count > SHORT_BLOCK || block.to.linear() >= RAM_END {
        return Some(Task::Block(block));
    }
    board.finish_block(block, probe);
    None
}
