//! What a block is made of, and what all steps share.

use octant_machine::NoProbe;

use crate::address::{ADDRESS_MASK, Size};
use crate::board::Board;
use crate::cpu::Index;
use crate::map::{FIRMWARE_DATA_END, RAM_END};
use crate::x86::op::Op;

pub(super) struct Block {
    pub steps: Box<[Step]>,
    /// The linear address and the bytes of its instructions.
    pub address: u32,
    pub code: Box<[u8]>,
    /// The most nanoseconds that it can take without jumping backwards.
    pub longest: i64,
}

impl Block {
    #[inline]
    pub fn is_current(&self, board: &Board) -> bool {
        board.ram()[self.address as usize..][..self.code.len()] == *self.code
    }
}

/// The step at which a block goes on, if the time suffices. It is a plain number because a call that
/// returns an enum is not turned into a jump.
pub(super) type Exit = usize;
/// Added to that step if the block may have been changed.
pub(super) const IF_UNCHANGED: Exit = 1 << 8;
/// The block has been left, and CS:IP and the clock are up to date.
pub(super) const LEFT: Exit = usize::MAX;

/// The arguments after the board are the steps from this one on, and the word of the register that
/// was last written. More would leave the host too few registers.
///
/// A step's call of the next is a jump in an optimised build. In any other it takes stack, but no
/// more than a block's length, since a jump backwards returns.
pub(super) type Handler = fn(&mut Board, &[Step], u32) -> Exit;

/// One instruction, or a few that act as one.
///
/// Times are nanoseconds from the start of the block, with no jump taken. While a block runs, the
/// clock stands at that start, and jumps within the block move it by the difference.
pub(super) struct Step {
    pub run: Handler,
    pub immediate: u32,
    pub displacement: u16,
    pub segment: Index,
    pub base: Index,
    pub index: Index,
    pub first: Index,
    pub second: Index,
    pub first_is_upper: bool,
    pub second_is_upper: bool,
    /// The first register is the one that was last written, whose word comes as an argument.
    pub first_is_last: bool,
    /// Before it.
    pub started: u32,
    /// When it uses memory.
    pub elapsed: u32,
    pub ip: u16,
    pub next_ip: u16,
    /// The addresses at which a store may change the block: the first, and how many.
    pub near_code: (u32, u32),
    /// The block's [`longest`](Block::longest).
    pub longest: u32,
    pub jump: Jump,
    pub op: Box<Op>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Jump {
    /// What taking it charges.
    pub cost: i64,
    /// The step that it goes to: from the block's start if it goes backwards, and otherwise from the
    /// next step. One that does not jump has the next, from the start.
    pub step: u8,
    pub backward: bool,
    /// For a jump that is joined to the instruction before.
    pub test: Test,
}

/// Any condition, as a range that wraps. It is asked of a result, or of a comparison's difference
/// once `bias` has been xored into both operands.
#[derive(Clone, Copy, Default)]
pub(super) struct Test {
    pub bias: u32,
    pub low: u64,
    pub span: u64,
}

impl Test {
    #[inline(always)]
    pub fn holds(&self, value: u64) -> bool {
        value.wrapping_sub(self.low) <= self.span
    }
}

#[inline(always)]
pub(super) fn next(board: &mut Board, steps: &[Step], last: u32) -> Exit {
    // A block's last step never goes on.
    let Some(step) = steps.first() else { return LEFT };
    (step.run)(board, steps, last)
}

/// How a step goes on to the next. If it knows that one's handler, the two are compiled as one.
pub(super) trait Then {
    fn go(board: &mut Board, steps: &[Step], last: u32) -> Exit;
}

/// By whatever handler the next step has.
pub(super) struct Any;

impl Then for Any {
    #[inline(always)]
    fn go(board: &mut Board, steps: &[Step], last: u32) -> Exit {
        next(board, steps, last)
    }
}

/// Splits off a handler's own step. It cannot fail, and says so without a call that would need a
/// stack frame.
macro_rules! own_step {
    ($steps:ident) => {{
        let [step, _, ..] = $steps else { return LEFT };
        (step, &$steps[1..])
    }};
}
pub(super) use own_step;

impl Step {
    #[inline(always)]
    pub fn is_near(&self, address: u32) -> bool {
        address.wrapping_sub(self.near_code.0) < self.near_code.1
    }

    #[inline(always)]
    pub fn offset(&self, board: &Board) -> u16 {
        board
            .cpu
            .at(self.base)
            .wrapping_add(board.cpu.at(self.index))
            .wrapping_add(self.displacement)
    }

    #[inline(always)]
    pub fn address(&self, board: &Board) -> u32 {
        (board.cpu.wide_at(self.segment) << 4).wrapping_add(self.offset(board).into())
    }

    #[inline(always)]
    pub fn first_word(&self, board: &Board, last: u32) -> u32 {
        if self.first_is_last {
            // Keeps this a branch. A conditional move would wait for the load as well.
            std::hint::cold_path();
            return last & 0xFFFF;
        }
        board.cpu.at(self.first).into()
    }

    /// Reads memory of any kind, with the clock at this step.
    #[inline(always)]
    pub fn read(&self, board: &mut Board, address: u32, size: Size) -> u32 {
        board.clock.spend(self.elapsed);
        let value = board.read(address, size);
        board.clock.left += i64::from(self.elapsed);
        value
    }

    /// Returns whether the address was in the screen of mode 13h, and so has been written.
    #[inline(always)]
    pub fn try_write_screen(
        &self,
        board: &mut Board,
        address: u32,
        size: Size,
        value: u32,
    ) -> bool {
        let nanos = board.try_write_screen(
            address,
            size,
            value,
            board.clock.left - i64::from(self.elapsed),
        );
        nanos.inspect(|&nanos| board.clock.spend(nanos)).is_some()
    }

    /// Writes to memory of any kind, and leaves the block if that may have changed it.
    #[inline(always)]
    pub fn write(&self, board: &mut Board, address: u32, size: Size, value: u32) -> Option<Exit> {
        board.clock.spend(self.elapsed);
        write_untraced(board, address, size, value);
        if self.is_near(address & ADDRESS_MASK) {
            board.cpu.ip = self.next_ip;
            return Some(LEFT);
        }
        board.clock.left += i64::from(self.elapsed);
        None
    }
}

/// Whether nothing but memory answers there.
#[inline(always)]
pub(super) fn is_plain(address: u32) -> bool {
    (FIRMWARE_DATA_END..RAM_END).contains(&address)
}

/// Of an address that [`is_plain`].
#[inline(always)]
pub(super) fn load(board: &Board, address: u32, size: Size) -> u32 {
    let at = &board.ram()[address as usize..];
    match size {
        Size::Byte => at[0].into(),
        Size::Word => u16::from_le_bytes([at[0], at[1]]).into(),
        Size::Dword => u32::from_le_bytes([at[0], at[1], at[2], at[3]]),
    }
}

#[inline(always)]
pub(super) fn store(board: &mut Board, address: u32, size: Size, value: u32) {
    let bytes = size.bytes() as usize;
    board.ram_mut()[address as usize..][..bytes].copy_from_slice(&value.to_le_bytes()[..bytes]);
}

/// Out of line, since a step that lends out a local, even a probe of no size, cannot end in a jump.
#[inline(never)]
fn write_untraced(board: &mut Board, address: u32, size: Size, value: u32) {
    match size {
        Size::Byte => board.write8(address, value as u8, &mut NoProbe),
        _ => board.write(address, size, value, &mut NoProbe),
    }
}
