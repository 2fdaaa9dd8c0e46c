//! As much of DOS as a graphics program calls, and the drivers for XMS and EMS.

mod arena;
mod console;
mod disk;
mod drivers;
mod ems;
mod error;
mod files;
mod names;
mod pages;
mod process;
mod search;
mod segment;
mod services;
mod xms;

use octant_machine::Setup;

use crate::FarPtr;
use crate::board::Board;
use arena::Arena;
use console::Console;

pub use arena::{MEMORY_TOP_SEGMENT, PSP_SEGMENT};
pub use console::echo;
pub use disk::Disk;
pub use error::DosError;
pub use files::{Access, Files};

#[derive(Clone, Hash)]
pub struct Dos {
    pub files: Files,
    console: Console,
    arena: Arena,
    xms: xms::Xms,
    ems: ems::Ems,
    /// The running program's segment prefix.
    prefix: u16,
    parents: Vec<process::Parent>,
    /// Of the last program that another has run, with how it ended in the high byte.
    exit_code: u16,
    last_error: u16,
    /// Where `FindFirst` puts its answer.
    transfer_area: FarPtr,
    searches: search::Searches,
    break_checking: u8,
    verifying: u8,
}

impl Dos {
    pub fn boot(board: &mut Board, setup: &Setup) -> Self {
        let page = setup.code_page.unwrap_or_default();
        let mut dos = Self {
            files: Files::new(Disk::new(setup.folder.clone(), page)),
            console: Console::new(page),
            arena: Arena::default(),
            xms: xms::Xms::default(),
            ems: ems::Ems::default(),
            prefix: PSP_SEGMENT,
            parents: Vec::new(),
            exit_code: 0,
            last_error: 0,
            transfer_area: FarPtr::default(),
            searches: search::Searches::default(),
            break_checking: 0,
            verifying: 0,
        };
        drivers::install(board);
        dos.name_program(board, "PROGRAM.EXE");
        dos
    }

    /// What the program has written to the console, without the echo of what was typed.
    pub fn transcript(&self) -> String {
        self.console.transcript()
    }

    /// The bytes that it holds on the heap, roughly.
    pub fn size(&self) -> usize {
        self.console.size() + self.files.disk.written_bytes() + self.xms.size() + self.ems.size()
    }
}

/// Puts bytes into RAM, which must have room for them, in no time.
fn place(board: &mut Board, at: FarPtr, bytes: &[u8]) {
    board.ram_mut()[at.linear() as usize..][..bytes.len()].copy_from_slice(bytes);
}
