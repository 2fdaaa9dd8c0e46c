//! The computers: their clocks, memory and video cards.
//!
//! The files named here are in `tests/reference/pascal/clocks`. The bus figures are fitted so that
//! TOPBENCH's kernels take what they took on real machines (`topbench_classes.tsv`), and then so
//! that Turbo Pascal's statements take what they took under 86Box (`86box_statements.tsv`).

use super::table::Family;
use crate::address::Size;
use crate::costs::PORT_NANOS;

#[derive(Debug)]
pub struct Model {
    pub id: &'static str,
    pub name: &'static str,
    pub has_fpu: bool,
    pub video: Video,
    /// The mean for library code that is counted and not run: 86Box's times for the routines of
    /// `Real`, over the instructions that they take.
    pub instruction_nanos: u32,
    pub family: Family,
    pub(super) clock_picos: u32,
    pub(super) bus: Bus,
    /// Tenths of a clock for a segment or size prefix.
    pub(super) prefix: u32,
    /// Tenths of a clock for a byte of each kind of [`Repeated`](super::Repeated):
    /// `manual_rep_clocks.tsv` and the manuals, with the model's wait states.
    pub(super) repeated: [u32; 5],
    /// Its place in [`MODELS`].
    pub(super) column: usize,
    pub(super) library: Library,
}

/// How a [`Mix`](super::Mix) leans from the table towards 86Box, on the models that were measured there.
#[derive(Debug)]
pub(super) struct Library {
    /// 86Box's 386SX takes a fifth more than the table gives, and the estimate lies halfway.
    pub percent: u32,
    /// What the bus adds to a port's instruction. In 86Box it adds nothing.
    pub port_nanos: u32,
}

/// All but the width are in tenths of a clock.
#[derive(Debug)]
pub(super) struct Bus {
    /// In bytes.
    pub width: u32,
    /// A transfer of data, with its wait states and its share of refreshing memory.
    pub cycle: u32,
    /// A byte of code.
    pub fetch: u32,
    /// Waiting for the first instruction after a jump.
    pub refill: u32,
    /// What the instructions after a slow one save, by finding the queue full.
    pub prefetched: u32,
    /// The second transfer for a word at an odd address.
    pub misaligned: u32,
    /// A write through the cache.
    pub write: u32,
    /// Cache misses, as a mean for each byte of code.
    pub cache_miss: u32,
}

/// The nanoseconds that video memory adds to an access: for a byte, and for a word.
///
/// Writes are within what Michael Abrash measured on ISA cards (`abrash_measured.tsv`) and close to
/// 86Box's. Reads take the rest of TOPBENCH's video kernel.
#[derive(Debug)]
pub struct Video {
    write: [u32; 2],
    read: [u32; 2],
}

impl Video {
    #[inline(always)]
    pub const fn write(&self, size: Size) -> u32 {
        self.write[!matches!(size, Size::Byte) as usize] * size.bus_cycles()
    }

    #[inline(always)]
    pub const fn read(&self, size: Size) -> u32 {
        self.read[!matches!(size, Size::Byte) as usize] * size.bus_cycles()
    }
}

/// The first is the default.
pub static MODELS: [Model; 6] = [
    // A 16-bit bus with one or two wait states, and no cache.
    Model {
        id: "386sx",
        name: "386SX at 25 MHz, VGA",
        has_fpu: false,
        family: Family::I386,
        clock_picos: 40_000,
        bus: Bus {
            width: 2,
            cycle: 36,
            fetch: 18,
            refill: 60,
            prefetched: 80,
            misaligned: 36,
            write: 0,
            cache_miss: 0,
        },
        prefix: 0,
        repeated: [44, 50, 50, 90, 105],
        video: Video { write: [340, 660], read: [580, 1100] },
        instruction_nanos: 300,
        column: 0,
        library: Library { percent: 110, port_nanos: 300 },
    },
    // Four clocks a byte, and 8% more for refreshing memory.
    Model {
        id: "8088",
        name: "8088 at 4.77 MHz, VGA",
        has_fpu: false,
        family: Family::I8086,
        clock_picos: 209_644,
        bus: Bus {
            width: 1,
            cycle: 43,
            fetch: 43,
            refill: 40,
            prefetched: 60,
            misaligned: 0,
            write: 0,
            cache_miss: 0,
        },
        prefix: 20,
        repeated: [175, 105, 135, 160, 230],
        video: Video { write: [1000, 2000], read: [1300, 2600] },
        instruction_nanos: 3700,
        column: 1,
        library: Library { percent: 100, port_nanos: PORT_NANOS },
    },
    // One wait state.
    Model {
        id: "286",
        name: "286 at 12 MHz, VGA",
        has_fpu: false,
        family: Family::I286,
        clock_picos: 83_333,
        bus: Bus {
            width: 2,
            cycle: 31,
            fetch: 15,
            refill: 55,
            prefetched: 70,
            misaligned: 31,
            write: 0,
            cache_miss: 0,
        },
        prefix: 0,
        repeated: [47, 45, 50, 90, 110],
        video: Video { write: [440, 900], read: [800, 1450] },
        instruction_nanos: 530,
        column: 2,
        library: Library { percent: 100, port_nanos: 300 },
    },
    // A 32-bit bus, and a cache on the board.
    Model {
        id: "386dx",
        name: "386DX at 40 MHz, VGA",
        has_fpu: false,
        family: Family::I386,
        clock_picos: 25_000,
        bus: Bus {
            width: 4,
            cycle: 29,
            fetch: 10,
            refill: 20,
            prefetched: 10,
            misaligned: 20,
            write: 10,
            cache_miss: 0,
        },
        prefix: 10,
        repeated: [45, 52, 50, 80, 95],
        video: Video { write: [330, 620], read: [550, 750] },
        instruction_nanos: 120,
        column: 3,
        library: Library { percent: 100, port_nanos: PORT_NANOS },
    },
    // Code and data come from the cache on the chip.
    Model {
        id: "486sx",
        name: "486SX at 25 MHz, VGA",
        has_fpu: false,
        family: Family::I486,
        clock_picos: 40_000,
        bus: Bus {
            width: 4,
            cycle: 0,
            fetch: 0,
            refill: 0,
            prefetched: 0,
            misaligned: 22,
            write: 0,
            cache_miss: 0,
        },
        prefix: 30,
        repeated: [30, 40, 40, 50, 70],
        video: Video { write: [330, 620], read: [550, 750] },
        instruction_nanos: 125,
        column: 4,
        library: Library { percent: 100, port_nanos: 0 },
    },
    // The bus runs at half the processor's clock, so writes and cache misses show.
    Model {
        id: "486dx2",
        name: "486DX2 at 66 MHz, FPU, VGA",
        has_fpu: true,
        family: Family::I486,
        clock_picos: 14_999,
        bus: Bus {
            width: 4,
            cycle: 0,
            fetch: 0,
            refill: 0,
            prefetched: 0,
            misaligned: 40,
            write: 15,
            cache_miss: 10,
        },
        prefix: 30,
        repeated: [40, 45, 40, 50, 70],
        video: Video { write: [220, 260], read: [380, 460] },
        instruction_nanos: 55,
        column: 5,
        library: Library { percent: 100, port_nanos: PORT_NANOS },
    },
];
