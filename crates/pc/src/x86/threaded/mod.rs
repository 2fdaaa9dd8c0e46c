//! Threaded code: the quick way through instructions that run often.
//!
//! A block of instructions is decoded and costed once, into [`Step`]s. Each step is a small
//! function, made for its operation and operands, that ends by calling the next. Flags that no
//! instruction reads are not computed, those that only the code after a loop could read are only
//! noted, and the clock is charged only at jumps.
//!
//! A block runs only if it must end before the clock is due, and leaves exactly the state that
//! its instructions would have left one at a time. So nothing can tell which way they were run.

mod arithmetic;
mod control;
mod flags;
mod item;
mod pairs;
mod registers;
mod select;
mod step;
mod strings;
mod translate;

use step::{Block, IF_UNCHANGED};
use translate::translate;

use crate::board::Board;

const ENTRIES: usize = 4096;
/// Code that runs only a few times is not worth translating.
const FIRST_WAIT: u16 = 4;

#[derive(Default)]
struct Entry {
    /// CS:IP.
    place: u32,
    /// Visits before it is translated.
    wait: u16,
    /// Each time the code changes, the wait doubles.
    changes: u8,
    block: Option<Box<Block>>,
}

/// Blocks by their first address. A block is compared with memory each time it is entered, so
/// stores elsewhere need tell nobody.
pub(super) struct Blocks(Box<[Entry]>);

impl Default for Blocks {
    fn default() -> Self {
        Self((0..ENTRIES).map(|_| Entry::default()).collect())
    }
}

impl Blocks {
    /// Runs the block at CS:IP, and returns whether there was one that the time sufficed for.
    #[inline]
    pub fn run(&mut self, board: &mut Board) -> bool {
        let place = board.cpu.location();
        let entry = &mut self.0[place.linear() as usize % ENTRIES];
        let is_here = entry.place == u32::from(place);
        let Some(block) = entry.block.as_deref().filter(|block| is_here && block.is_current(board))
        else {
            entry.miss(board);
            return false;
        };
        if board.clock.left <= block.longest {
            return false;
        }
        let mut steps = &*block.steps;
        loop {
            let exit = step::next(board, steps, 0);
            steps = match block.steps.get(exit..) {
                Some(steps) if board.clock.left > block.longest => steps,
                _ if exit == step::LEFT => break,
                _ => {
                    let steps = &block.steps[exit % IF_UNCHANGED..];
                    if exit < IF_UNCHANGED || !block.is_current(board) {
                        control::leave(board, steps, 0);
                        break;
                    }
                    steps
                }
            };
        }
        board.noted_flags.settle(&mut board.cpu.flags);
        true
    }
}

impl Entry {
    #[cold]
    fn miss(&mut self, board: &Board) {
        let place = board.cpu.location();
        if self.place != u32::from(place) {
            *self = Self { place: place.into(), wait: FIRST_WAIT, changes: 0, block: None };
        } else if self.block.take().is_some() {
            self.changes = (self.changes + 1).min(12);
            self.wait = FIRST_WAIT << self.changes;
        } else if self.wait > 0 {
            self.wait -= 1;
        } else {
            self.block = translate(board, place).map(Box::new);
            self.wait = u16::MAX;
        }
    }
}
