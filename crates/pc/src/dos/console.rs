//! Reading and writing by handle, and the console behind some handles.

use std::collections::VecDeque;

use octant_machine::{CodePage, Probe};

use super::Dos;
use super::error::DosError;
use super::files::Device;
use crate::bios::{BACKSPACE, KEY_BUFFER_SLOTS};
use crate::board::Board;
use crate::costs::firmware;
use crate::{FarPtr, bios};

/// When the transcript grows past this, its older half is dropped.
const TRANSCRIPT_LIMIT: usize = 4 << 20;
const LONGEST_LINE: usize = 126;
const TAB_WIDTH: u8 = 8;
const ESCAPE: u8 = 0x1B;

#[derive(Clone, Default, Hash)]
pub struct Console {
    page: CodePage,
    transcript: Vec<u8>,
    shortened: bool,
    /// The line that is being typed.
    line: Vec<u8>,
    /// A finished line that has not all been read.
    entered: VecDeque<u8>,
    /// The second half of a key that has no character.
    scan_code: Option<u8>,
}

impl Console {
    pub fn new(page: CodePage) -> Self {
        Self { page, ..Self::default() }
    }

    pub fn size(&self) -> usize {
        self.transcript.len()
    }

    pub fn transcript(&self) -> String {
        let notice = if self.shortened { "[earlier output was dropped]\n" } else { "" };
        notice.to_owned() + &self.page.decode(&self.transcript).replace("\r\n", "\n")
    }
}

impl Dos {
    /// Returns how many bytes were written, which is fewer than asked if the disk is full.
    pub fn write_file<P: Probe>(
        &mut self,
        board: &mut Board,
        handle: u16,
        bytes: &[u8],
        probe: &mut P,
    ) -> Result<u16, DosError> {
        board.idle.note_activity();
        board.clock.charge(firmware::SERVICE + bytes.len() as u32);
        match self.files.device(handle)? {
            None => return self.files.write(handle, bytes),
            Some(Device::Console) => self.write_console(board, bytes, probe),
            Some(_) if bytes.is_empty() => {}
            Some(device) => use_other_device(board, device),
        }
        Ok(bytes.len() as u16)
    }

    /// Returns how many bytes were read. `None` means that a line is still being typed.
    pub fn read_file<P: Probe>(
        &mut self,
        board: &mut Board,
        handle: u16,
        to: FarPtr,
        count: u16,
        probe: &mut P,
    ) -> Result<Option<u16>, DosError> {
        let bytes = match self.files.device(handle)? {
            None => self.files.read(handle, count)?,
            Some(Device::Console) => return Ok(self.read_console(board, to, count, echo, probe)),
            Some(device) => {
                use_other_device(board, device);
                Vec::new()
            }
        };
        Ok(Some(deliver(board, &bytes, to, probe)))
    }

    /// Reads typed text, which `echo` shows. `None` means that the line is still being typed.
    pub fn read_console<P: Probe>(
        &mut self,
        board: &mut Board,
        to: FarPtr,
        count: u16,
        echo: impl Fn(&mut Board, &[u8], &mut P),
        probe: &mut P,
    ) -> Option<u16> {
        if self.console.entered.is_empty() {
            let line = self.edit_line(board, LONGEST_LINE, &echo, probe)?;
            echo(board, b"\r\n", probe);
            self.console.entered.extend(line.iter().chain(b"\r\n"));
        }
        let entered = &mut self.console.entered;
        let bytes: Vec<u8> = entered.drain(..entered.len().min(count.into())).collect();
        Some(deliver(board, &bytes, to, probe))
    }

    pub fn write_console<P: Probe>(&mut self, board: &mut Board, bytes: &[u8], probe: &mut P) {
        let console = &mut self.console;
        console.transcript.extend_from_slice(bytes);
        if console.transcript.len() > TRANSCRIPT_LIMIT {
            console.transcript.drain(..TRANSCRIPT_LIMIT / 2);
            console.shortened = true;
        }
        echo(board, bytes, probe);
    }

    /// Takes and echoes the keys that have come, and returns the line once Enter has.
    pub(super) fn edit_line<P: Probe>(
        &mut self,
        board: &mut Board,
        longest: usize,
        echo: impl Fn(&mut Board, &[u8], &mut P),
        probe: &mut P,
    ) -> Option<Vec<u8>> {
        for _ in 0..KEY_BUFFER_SLOTS {
            let [character, _] = bios::take_key(board)?;
            let line = &mut self.console.line;
            match character {
                b'\r' => return Some(std::mem::take(line)),
                BACKSPACE | ESCAPE => {
                    let erased = if character == ESCAPE { line.len() } else { line.len().min(1) };
                    line.truncate(line.len() - erased);
                    echo(board, &[BACKSPACE, b' ', BACKSPACE].repeat(erased), probe);
                }
                b' '.. if line.len() < longest => {
                    line.push(character);
                    echo(board, &[character], probe);
                }
                _ => {}
            }
        }
        None
    }

    /// The next character. A key that has none gives 0, and then its scan code.
    pub fn take_character(&mut self, board: &mut Board) -> Option<u8> {
        self.console.scan_code.take().or_else(|| {
            let [character, code] = bios::take_key(board)?;
            self.console.scan_code = (character == 0).then_some(code);
            Some(character)
        })
    }

    pub fn poll_character(&self, board: &mut Board) -> bool {
        self.console.scan_code.is_some() || bios::poll_key(board).is_some()
    }
}

fn deliver<P: Probe>(board: &mut Board, bytes: &[u8], to: FarPtr, probe: &mut P) -> u16 {
    board.idle.note_activity();
    board.clock.charge(firmware::SERVICE + bytes.len() as u32);
    board.store_bytes(to, bytes, probe);
    bytes.len() as u16
}

fn use_other_device(board: &mut Board, device: Device) {
    match device {
        Device::Printer => board.unsupported("the printer"),
        Device::Serial => board.unsupported("the serial port"),
        Device::Null | Device::Console => {}
    }
}

/// Shows text on the screen, and keeps it out of the transcript.
pub fn echo<P: Probe>(board: &mut Board, bytes: &[u8], probe: &mut P) {
    board.idle.note_activity();
    let page = bios::active_page(board);
    for &byte in bytes {
        let blanks = TAB_WIDTH - bios::cursor(board, page).column % TAB_WIDTH;
        let (character, times) = if byte == b'\t' { (b' ', blanks) } else { (byte, 1) };
        (0..times).for_each(|_| bios::teletype(board, page, character, None, probe));
    }
}
