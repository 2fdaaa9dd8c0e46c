//! As much of DOS as a graphics program calls.

mod arena;
mod console;
mod files;
mod names;
mod services;

use arena::Arena;
use console::Console;
pub(crate) use console::Terminal;
pub use files::{Access, Files};

use crate::{FarPtr, Pc};

/// The program segment prefix. The program is loaded 16 paragraphs further on.
pub const PSP_SEGMENT: u16 = 0x0800;
pub const MEMORY_TOP_SEGMENT: u16 = 0xA000;
const ENVIRONMENT_SEGMENT: u16 = 0x07F0;
const ENVIRONMENT: &[u8] = b"COMSPEC=C:\\COMMAND.COM\0PATH=C:\\\0\0";

/// Every run is on the same day.
pub(crate) const BOOT_DATE: Date = Date { year: 1995, month: 1, day: 1 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Date {
    pub year: u16,
    pub month: u8,
    pub day: u8,
}

impl Date {
    /// Sunday is 0.
    fn weekday(self) -> u8 {
        const MONTH_OFFSETS: [u16; 12] = [0, 3, 2, 5, 0, 3, 5, 1, 4, 6, 2, 4];
        let year = self.year - u16::from(self.month < 3);
        let leap_days = year / 4 - year / 100 + year / 400;
        ((year + leap_days + MONTH_OFFSETS[usize::from(self.month - 1)] + u16::from(self.day)) % 7)
            as u8
    }

    /// As in a directory entry.
    fn packed(self) -> u16 {
        (self.year - 1980) << 9 | u16::from(self.month) << 5 | u16::from(self.day)
    }
}

/// A DOS error code, which is also what Pascal's `IOResult` returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("DOS error {0}")]
pub struct DosError(pub u16);

impl DosError {
    pub const INVALID_FUNCTION: Self = Self(1);
    pub const FILE_NOT_FOUND: Self = Self(2);
    pub const PATH_NOT_FOUND: Self = Self(3);
    pub const TOO_MANY_OPEN_FILES: Self = Self(4);
    pub const ACCESS_DENIED: Self = Self(5);
    pub const INVALID_HANDLE: Self = Self(6);
    pub const OUT_OF_MEMORY: Self = Self(8);
    pub const INVALID_BLOCK: Self = Self(9);
    pub const NO_MORE_FILES: Self = Self(18);
}

#[derive(Clone, Hash)]
pub(crate) struct Dos {
    pub console: Console,
    pub date: Date,
    arena: Arena,
    /// Where `FindFirst` puts its answer.
    transfer_area: FarPtr,
    /// The directory of the latest search.
    searched: String,
    break_checking: u8,
    verifying: u8,
}

impl Default for Dos {
    fn default() -> Self {
        Self {
            console: Console::default(),
            date: BOOT_DATE,
            arena: Arena::default(),
            transfer_area: FarPtr::new(PSP_SEGMENT, 0x80),
            searched: String::new(),
            break_checking: 0,
            verifying: 0,
        }
    }
}

impl Dos {
    /// The bytes that it holds on the heap, roughly.
    pub fn size(&self) -> usize {
        self.console.size()
    }
}

impl Pc {
    pub(crate) fn boot_dos(&mut self) {
        const INT_20H: u16 = 0x20CD;
        let prefix = |offset| FarPtr::new(PSP_SEGMENT, offset).linear();
        self.poke16(prefix(0), INT_20H);
        self.poke16(prefix(2), MEMORY_TOP_SEGMENT);
        self.poke16(prefix(0x2C), ENVIRONMENT_SEGMENT);
        // The command line is empty.
        self.poke8(prefix(0x81), b'\r');
        self.ram[usize::from(ENVIRONMENT_SEGMENT) * 16..][..ENVIRONMENT.len()]
            .copy_from_slice(ENVIRONMENT);
    }

    /// Says where the program's own memory ends. DOS may hand out what lies above.
    pub fn set_program_end(&mut self, segment: u16) {
        let paragraphs = segment.clamp(PSP_SEGMENT, MEMORY_TOP_SEGMENT) - PSP_SEGMENT;
        self.board.dos.arena = Arena::with_program(paragraphs);
        self.poke16(FarPtr::new(PSP_SEGMENT, 2).linear(), PSP_SEGMENT + paragraphs);
    }
}
