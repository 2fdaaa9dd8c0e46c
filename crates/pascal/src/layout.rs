//! Where things are in the PC's memory.
//!
//! Upwards from the PSP come the data segment, the stack, code and whatever else did not fit the
//! data segment, and the heap. The data segment is first so that globals have their addresses while
//! the program is still being compiled.

use octant_pc::PSP_SEGMENT;

pub const PARAGRAPH: u32 = 16;
pub const SEGMENT_SIZE: u32 = 0x1_0000;
/// Turbo Pascal's limit on a variable, and on the data segment.
pub const LARGEST_VARIABLE: u32 = 65_535;

pub const DATA_SEGMENT: u16 = PSP_SEGMENT + 0x10;
pub const DATA_START: u32 = DATA_SEGMENT as u32 * PARAGRAPH;

/// The VM's constants lie where a PC has room for adapters' ROMs, so a program's stores miss them.
pub const POOL_START: u32 = 0xD_0000;

/// What the stack check leaves free for interrupts and for reporting the error.
pub const STACK_RESERVE: u16 = 512;

/// The first bytes below an `interrupt` procedure's BP, where the VM notes which call was under way.
pub const INTERRUPT_NOTE_SIZE: u16 = 6;

/// What `{$M}` sets, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct MemorySizes {
    pub stack: u32,
    pub largest_heap: u32,
}

impl Default for MemorySizes {
    fn default() -> Self {
        Self { stack: 16_384, largest_heap: 655_360 }
    }
}
