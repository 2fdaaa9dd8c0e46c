//! The routines of the unit System that take a while.

use octant_machine::Probe;

use super::task::Task;
use crate::Pc;
use crate::blocks::Block;
use crate::costs::library;
use crate::memory::RAM_END;

super::routines!(Move, FillChar, ReadHandle);

/// A block in RAM that is no longer than this is one step.
const SHORT_BLOCK: u32 = 256;

impl Pc {
    pub(super) fn call_system<P: Probe>(
        &mut self,
        routine: Routine,
        probe: &mut P,
    ) -> Option<Task> {
        let (block, instructions) = match routine {
            Routine::Move => {
                let count = self.pop();
                let [from, to] = self.pointer_arguments();
                (Block::moving(from, to, count), library::MOVE)
            }
            Routine::FillChar => {
                let [count, value] = self.arguments();
                (Block::filling(self.pop_far(), count, value as u8), library::FILL_CHAR)
            }
            Routine::ReadHandle => {
                let (count, to) = (self.pop(), self.pop_far());
                return Some(Task::Read { handle: self.pop(), to, count });
            }
        };
        self.clock.charge(instructions);
        if block.count > SHORT_BLOCK || block.to.linear() >= RAM_END {
            return Some(Task::Block(block));
        }
        self.clock.charge(block.count);
        self.finish_block(block, probe);
        None
    }
}
