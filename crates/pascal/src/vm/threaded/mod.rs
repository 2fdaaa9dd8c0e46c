//! Threaded code: the quick way through the bytecode when nobody watches.
//!
//! Each instruction has a [`Step`]: a small function, made for its operation and the kinds of its
//! operands, that ends by calling the next. A step that meets anything unusual (the clock falling
//! due, a fault, a device) does nothing and stops, and the interpreter takes that instruction. An
//! instruction with no step of its own is run from the chain by the interpreter's code.

mod calls;
mod handlers;
mod held;
mod translate;

use octant_pc::Pc;

use super::{Exit, State};
pub(super) use translate::translate;

use super::memory::Memory;
use crate::bytecode::Slot;
use crate::program::Program;

/// A step's call of the next is a jump in an optimised build. In any other it takes stack, so no
/// more than this many are made in a row.
const LONGEST_CHAIN: usize = if cfg!(debug_assertions) { 16 } else { 512 };

/// The arguments are the steps that may run, from this one on; the [`held`] word; and
/// the clock's countdown. It returns the index of the instruction at which the chain stopped, as
/// a plain number, since a call that returns more is not turned into a jump.
type Handler = fn(&mut Pc, &[Step], &mut Context, u32, i64) -> u32;

#[derive(Clone, Copy)]
pub(super) struct Step {
    run: Handler,
    /// The nanoseconds of this step and those after it, up to the next that may jump. They are
    /// charged together, by whoever leads here.
    ahead: i64,
    index: u32,
    /// The operands: offsets or constants, as the handler knows.
    operands: [i32; 4],
    target: u32,
    scale: u16,
    constant: u16,
    mask: u16,
    /// For the last three operands, if they are told apart as they are used.
    frame_masks: [i8; 3],
    counted: bool,
    /// The slot whose word it is handed.
    held: Slot,
    /// If not, it only stops the chain.
    pub is_threaded: bool,
}

struct Context<'a> {
    steps: &'a [Step],
    program: &'a Program,
    taken_jump: i64,
    /// The linear address of SS:BP.
    frame: i32,
    passes: u64,
    state: &'a mut State,
    /// Why the instruction at which the chain stopped has given up control, if it has.
    exit: Option<Exit>,
    /// Whether the chain stopped only because it was at its longest.
    is_cut_short: bool,
}

/// Runs from the instruction `next` on, and returns the first that is left to the interpreter, or
/// else the one that gave up control and why.
#[inline(always)]
pub(super) fn run(
    pc: &mut Pc,
    steps: &[Step],
    program: &Program,
    state: &mut State,
    mut next: u32,
) -> (u32, Option<Exit>) {
    let taken_jump = program.executable.taken_jump.into();
    let mut context = Context {
        steps,
        program,
        taken_jump,
        frame: super::memory::frame_of(pc),
        passes: 0,
        state,
        exit: None,
        is_cut_short: true,
    };
    while std::mem::take(&mut context.is_cut_short) {
        let chain = &steps[next as usize..][..LONGEST_CHAIN];
        let (held, left) =
            (Memory { pc, frame: context.frame }.get16(chain[0].held), pc.board.clock.left);
        next = handlers::start(pc, chain, &mut context, held.into(), left);
    }
    pc.board.counters.iterations += context.passes;
    (next, context.exit)
}
