//! What a routine that takes a while has left to do. A unit returns a [`Task`], and the scheduler
//! carries it out.

pub(crate) mod figure;
mod interrupt;
pub(crate) mod modex;

use octant_machine::PeriodTime;
use octant_pc::FarPtr;
use octant_pc::board::Block;

pub(crate) use interrupt::InterruptCall;

#[derive(Clone, Hash)]
pub(crate) enum Task {
    Wait {
        until: PeriodTime,
    },
    ReadKey,
    Read {
        handle: u16,
        to: FarPtr,
        count: u16,
    },
    Block(Block),
    /// Zeroes or fills the offsets from `start` on, a word at a time.
    Clear {
        start: u32,
        words: u32,
        planes: [u8; 4],
    },
    Interrupt(InterruptCall),
    Modex(modex::Job),
    Graph(figure::Job),
}
