//! As much of DOS as a graphics program calls.

mod arena;
mod console;
mod error;
mod files;
mod names;
mod segment;
mod services;

use std::sync::Arc;

use octant_machine::Folder;

use crate::FarPtr;
use crate::board::Board;
use arena::Arena;
use console::Console;

pub use arena::{MEMORY_TOP_SEGMENT, PSP_SEGMENT};
pub use console::echo;
pub use error::DosError;
pub use files::{Access, Files};

const ENVIRONMENT_SEGMENT: u16 = 0x07F0;
const ENVIRONMENT: &[u8] = b"COMSPEC=C:\\COMMAND.COM\0PATH=C:\\\0\0";

#[derive(Clone, Hash)]
pub struct Dos {
    pub files: Files,
    console: Console,
    arena: Arena,
    /// Where `FindFirst` puts its answer.
    transfer_area: FarPtr,
    /// The directory of the latest search.
    searched: String,
    break_checking: u8,
    verifying: u8,
}

impl Dos {
    pub fn new(folder: Arc<dyn Folder>) -> Self {
        Self {
            files: Files::new(folder),
            console: Console::default(),
            arena: Arena::default(),
            transfer_area: FarPtr::new(PSP_SEGMENT, 0x80),
            searched: String::new(),
            break_checking: 0,
            verifying: 0,
        }
    }

    /// What the program has written to the console, without the echo of what was typed.
    pub fn transcript(&self) -> String {
        self.console.transcript()
    }

    /// The bytes that it holds on the heap, roughly.
    pub fn size(&self) -> usize {
        self.console.size() + self.files.written_bytes()
    }
}

impl Dos {
    /// Says where the program's own memory ends. DOS may hand out what lies above.
    pub fn set_program_end(&mut self, board: &mut Board, segment: u16) {
        let paragraphs = segment.clamp(PSP_SEGMENT, MEMORY_TOP_SEGMENT) - PSP_SEGMENT;
        self.arena = Arena::with_program(paragraphs);
        board.poke16(FarPtr::new(PSP_SEGMENT, 2).linear(), PSP_SEGMENT + paragraphs);
    }
}

pub fn boot(board: &mut Board) {
    const INT_20H: u16 = 0x20CD;
    let prefix = |offset| FarPtr::new(PSP_SEGMENT, offset).linear();
    board.poke16(prefix(0), INT_20H);
    board.poke16(prefix(2), MEMORY_TOP_SEGMENT);
    board.poke16(prefix(0x2C), ENVIRONMENT_SEGMENT);
    // The command line is empty.
    board.poke8(prefix(0x81), b'\r');
    board.ram[usize::from(ENVIRONMENT_SEGMENT) * 16..][..ENVIRONMENT.len()]
        .copy_from_slice(ENVIRONMENT);
}
