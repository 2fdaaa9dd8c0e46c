//! Reading and writing by handle, and the console behind some handles.

use std::collections::VecDeque;

use octant_machine::Probe;

use super::DosError;
use super::files::Device;
use crate::bios::{BACKSPACE, KEY_BUFFER_SLOTS};
use crate::costs::firmware;
use crate::{FarPtr, Pc, from_cp437};

/// When the transcript grows past this, its older half is dropped.
const TRANSCRIPT_LIMIT: usize = 4 << 20;
const LONGEST_LINE: usize = 126;
const TAB_WIDTH: u8 = 8;
const ESCAPE: u8 = 0x1B;

/// Who puts text on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Terminal {
    Dos,
    Crt,
}

#[derive(Clone, Default, Hash)]
pub(crate) struct Console {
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
    pub fn size(&self) -> usize {
        self.transcript.len()
    }

    /// What the program has written, without the echo of what was typed.
    pub fn transcript(&self) -> String {
        let notice = if self.shortened { "[earlier output was dropped]\n" } else { "" };
        let text: String = self.transcript.iter().map(|&byte| from_cp437(byte)).collect();
        notice.to_owned() + &text.replace("\r\n", "\n")
    }
}

impl Pc {
    /// Returns how many bytes were written, which is fewer than asked if the disk is full.
    pub fn write_file<P: Probe>(
        &mut self,
        handle: u16,
        bytes: &[u8],
        probe: &mut P,
    ) -> Result<u16, DosError> {
        self.board.key_watch.note_activity();
        self.clock.charge(firmware::SERVICE + bytes.len() as u32);
        match self.files.device(handle)? {
            None => return self.files.write(handle, bytes),
            Some(Device::Console(Terminal::Dos)) => self.write_console(bytes, probe),
            Some(Device::Console(Terminal::Crt)) => self.crt_write(bytes, probe),
            Some(_) if bytes.is_empty() => {}
            Some(device) => self.use_other_device(device),
        }
        Ok(bytes.len() as u16)
    }

    /// Returns how many bytes were read. `None` means that a line is still being typed at the
    /// console: call [`Pc::service`], and then this again.
    pub(crate) fn read_file<P: Probe>(
        &mut self,
        handle: u16,
        to: FarPtr,
        count: u16,
        probe: &mut P,
    ) -> Result<Option<u16>, DosError> {
        let read = self.try_read(handle, to, count, probe)?;
        if read.is_none() {
            self.wait_for_key();
        }
        Ok(read)
    }

    pub(super) fn try_read<P: Probe>(
        &mut self,
        handle: u16,
        to: FarPtr,
        count: u16,
        probe: &mut P,
    ) -> Result<Option<u16>, DosError> {
        self.board.key_watch.note_activity();
        let bytes = match self.files.device(handle)? {
            None => self.files.read(handle, count)?,
            Some(Device::Console(terminal)) => {
                if self.board.dos.console.entered.is_empty() {
                    let Some(line) = self.edit_line(terminal, LONGEST_LINE, probe) else {
                        return Ok(None);
                    };
                    self.echo(terminal, b"\r\n", probe);
                    self.board.dos.console.entered.extend(line.iter().chain(b"\r\n"));
                }
                let entered = &mut self.board.dos.console.entered;
                entered.drain(..entered.len().min(count.into())).collect()
            }
            Some(device) => {
                self.use_other_device(device);
                Vec::new()
            }
        };
        self.clock.charge(firmware::SERVICE + bytes.len() as u32);
        self.store_bytes(to, &bytes, probe);
        Ok(Some(bytes.len() as u16))
    }

    fn use_other_device(&mut self, device: Device) {
        match device {
            Device::Printer => self.unsupported("the printer"),
            Device::Serial => self.unsupported("the serial port"),
            Device::Null | Device::Console(_) => {}
        }
    }

    pub(crate) fn write_console<P: Probe>(&mut self, bytes: &[u8], probe: &mut P) {
        let console = &mut self.board.dos.console;
        console.transcript.extend_from_slice(bytes);
        if console.transcript.len() > TRANSCRIPT_LIMIT {
            console.transcript.drain(..TRANSCRIPT_LIMIT / 2);
            console.shortened = true;
        }
        self.echo(Terminal::Dos, bytes, probe);
    }

    pub(super) fn echo<P: Probe>(&mut self, terminal: Terminal, bytes: &[u8], probe: &mut P) {
        self.board.key_watch.note_activity();
        if terminal == Terminal::Crt {
            return self.crt_write(bytes, probe);
        }
        let page = self.active_page();
        for &byte in bytes {
            let blanks = TAB_WIDTH - self.cursor(page).column % TAB_WIDTH;
            let (character, times) = if byte == b'\t' { (b' ', blanks) } else { (byte, 1) };
            (0..times).for_each(|_| self.teletype(page, character, None, probe));
        }
    }

    /// Takes and echoes the keys that have come, and returns the line once Enter has.
    pub(super) fn edit_line<P: Probe>(
        &mut self,
        terminal: Terminal,
        longest: usize,
        probe: &mut P,
    ) -> Option<Vec<u8>> {
        for _ in 0..KEY_BUFFER_SLOTS {
            let [character, _] = self.take_key()?;
            let line = &mut self.board.dos.console.line;
            match character {
                b'\r' => return Some(std::mem::take(line)),
                BACKSPACE | ESCAPE => {
                    let erased = if character == ESCAPE { line.len() } else { line.len().min(1) };
                    line.truncate(line.len() - erased);
                    self.echo(terminal, &[BACKSPACE, b' ', BACKSPACE].repeat(erased), probe);
                }
                b' '.. if line.len() < longest => {
                    line.push(character);
                    self.echo(terminal, &[character], probe);
                }
                _ => {}
            }
        }
        None
    }

    /// The next character. A key that has none gives 0, and then its scan code.
    pub(crate) fn take_character(&mut self) -> Option<u8> {
        self.board.dos.console.scan_code.take().or_else(|| {
            let [character, code] = self.take_key()?;
            self.board.dos.console.scan_code = (character == 0).then_some(code);
            Some(character)
        })
    }

    pub(crate) fn poll_character(&mut self) -> bool {
        self.board.dos.console.scan_code.is_some() || self.poll_key().is_some()
    }
}
