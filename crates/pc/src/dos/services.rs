//! The functions of interrupt 21h.

use std::io::SeekFrom;

use octant_machine::{PeriodTime, Probe};

use super::arena::PSP_SEGMENT;
use super::error::DosError;
use super::files::{Access, DISK_BYTES};
use super::{Dos, console, names};
use crate::bios::{KEY_BUFFER_SLOTS, Served};
use crate::board::{Board, Pause};
use crate::calendar::{BOOT_DATE, Date};
use crate::costs::firmware;
use crate::cpu::{Half, Reg, Seg};
use crate::{FarPtr, bios};

const DRIVE_C: u8 = 2;
/// Interrupt handlers ask whether DOS is busy. It never is, since a call is one step.
const BUSY_FLAG: FarPtr = FarPtr::new(0x70, 0);
const LONGEST_PATH: u16 = 128;
/// File attributes.
const DIRECTORY: u8 = 0x10;
const ARCHIVE: u8 = 0x20;

/// Offsets in the record of a search. DOS keeps its own notes before `ATTRIBUTE`.
mod search {
    pub const PATTERN: u16 = 1;
    pub const WANTED_ATTRIBUTES: u16 = 12;
    pub const NEXT_ENTRY: u16 = 13;
    pub const ATTRIBUTE: u16 = 21;
}

impl Dos {
    /// Interrupts 20h, 21h and 29h.
    pub(crate) fn interrupt<P: Probe>(
        &mut self,
        board: &mut Board,
        number: u8,
        probe: &mut P,
    ) -> Served {
        match number {
            0x20 => board.end(Pause::Exit(0)),
            0x29 => self.write_console(board, &[board.cpu.half(Half::Al)], probe),
            _ => return self.serve(board, probe),
        }
        Served::Done
    }

    fn serve<P: Probe>(&mut self, board: &mut Board, probe: &mut P) -> Served {
        let function = board.cpu.half(Half::Ah);
        if let 0x01..=0x0C = function {
            return self
                .console_function(board, function, probe)
                .map_or(Served::Blocked, |()| Served::Done);
        }
        board.idle.note_activity();
        let outcome = match function {
            0x3F => {
                let (handle, count) = (board.cpu.get(Reg::Bx), board.cpu.get(Reg::Cx));
                let read = self.read_file(
                    board,
                    handle,
                    board.cpu.pointer(Seg::Ds, Reg::Dx),
                    count,
                    probe,
                );
                let Some(read) = read.transpose() else { return Served::Blocked };
                read.map(|count| board.cpu.set(Reg::Ax, count))
            }
            0x39..=0x47 | 0x4E | 0x4F | 0x56 | 0x57 => self.file_function(board, function, probe),
            0x48..=0x4A => self.memory_function(board, function),
            _ => {
                self.system_function(board, function);
                return Served::Done;
            }
        };
        board.cpu.flags.carry = outcome.is_err();
        if let Err(DosError(code)) = outcome {
            board.cpu.set(Reg::Ax, code);
        }
        Served::Done
    }

    /// `None` if it must wait for a key.
    fn console_function<P: Probe>(
        &mut self,
        board: &mut Board,
        function: u8,
        probe: &mut P,
    ) -> Option<()> {
        let buffer = board.cpu.pointer(Seg::Ds, Reg::Dx);
        match function {
            0x01 | 0x07 | 0x08 => {
                let character = self.take_character(board)?;
                board.cpu.set_half(Half::Al, character);
                if function == 0x01 {
                    console::echo(board, &[character], probe);
                }
            }
            0x06 if board.cpu.half(Half::Dl) == 0xFF => {
                let character =
                    if self.poll_character(board) { self.take_character(board) } else { None };
                board.cpu.flags.zero = character.is_none();
                board.cpu.set_half(Half::Al, character.unwrap_or(0));
            }
            0x02 | 0x06 => self.write_console(board, &[board.cpu.half(Half::Dl)], probe),
            0x09 => {
                let text = board.load_until(buffer, b'$', u16::MAX);
                self.write_console(board, &text, probe);
            }
            0x0A => {
                let room = usize::from(board.peek8(buffer.linear())).saturating_sub(1);
                let line = self.edit_line(board, room, console::echo, probe)?;
                board.store_bytes(
                    buffer.plus(1),
                    &[&[line.len() as u8], &line[..], b"\r"].concat(),
                    probe,
                );
                console::echo(board, b"\r", probe);
            }
            0x0B => {
                let ready = self.poll_character(board);
                board.cpu.set_half(Half::Al, if ready { 0xFF } else { 0 });
            }
            0x0C => {
                (0..2 * KEY_BUFFER_SLOTS).for_each(|_| _ = self.take_character(board));
                let then = board.cpu.half(Half::Al);
                if matches!(then, 0x01 | 0x06..=0x08 | 0x0A) {
                    // If that blocks, the retry must not empty the buffer again.
                    board.cpu.set_half(Half::Ah, then);
                    return self.console_function(board, then, probe);
                }
            }
            0x05 => board.unsupported("the printer"),
            _ => board.unsupported("the serial port"),
        }
        Some(())
    }

    fn system_function(&mut self, board: &mut Board, function: u8) {
        let al = board.cpu.half(Half::Al);
        let [cx, dx] = [Reg::Cx, Reg::Dx].map(|register| board.cpu.get(register));
        match function {
            0x00 => board.end(Pause::Exit(0)),
            0x4C => board.end(Pause::Exit(al)),
            // There is nothing to flush.
            0x0D => {}
            0x0E => board.cpu.set_half(Half::Al, DRIVE_C + 1),
            0x19 => board.cpu.set_half(Half::Al, DRIVE_C),
            0x1A => self.transfer_area = board.cpu.pointer(Seg::Ds, Reg::Dx),
            0x2F => board.cpu.set_pointer(Seg::Es, Reg::Bx, self.transfer_area),
            0x25 => board.set_vector(al, board.cpu.pointer(Seg::Ds, Reg::Dx)),
            0x35 => board.cpu.set_pointer(Seg::Es, Reg::Bx, board.vector(al)),
            0x2A => {
                board.cpu.set(Reg::Cx, board.cmos.date.year);
                board
                    .cpu
                    .set(Reg::Dx, u16::from_be_bytes([board.cmos.date.month, board.cmos.date.day]));
                board.cpu.set_half(Half::Al, board.cmos.date.weekday());
            }
            0x2B => {
                let [month, day] = dx.to_be_bytes();
                let valid = matches!((cx, month, day), (1980..=2099, 1..=12, 1..=31));
                if valid {
                    board.cmos.date = Date { year: cx, month, day };
                }
                board.cpu.set_half(Half::Al, if valid { 0 } else { 0xFF });
            }
            0x2C => {
                let (hour, minute, second, hundredths) = bios::time_of_day(board);
                board.cpu.set(Reg::Cx, u16::from_be_bytes([hour, minute]));
                board.cpu.set(Reg::Dx, u16::from_be_bytes([second, hundredths]));
            }
            0x2D => {
                let [hour, minute, second, hundredths] =
                    [cx >> 8, cx & 0xFF, dx >> 8, dx & 0xFF].map(u64::from);
                let valid = hour < 24 && minute < 60 && second < 60 && hundredths < 100;
                if valid {
                    let seconds = (hour * 60 + minute) * 60 + second;
                    bios::set_time_of_day(
                        board,
                        PeriodTime::from_millis(seconds * 1000 + hundredths * 10),
                    );
                }
                board.cpu.set_half(Half::Al, if valid { 0 } else { 0xFF });
            }
            0x2E => self.verifying = al & 1,
            0x54 => board.cpu.set_half(Half::Al, self.verifying),
            // Version 5.0.
            0x30 => board.cpu.set(Reg::Ax, 0x0005),
            0x33 if al == 0 => board.cpu.set_half(Half::Dl, self.break_checking),
            0x33 if al == 1 => self.break_checking = dx as u8 & 1,
            0x34 => board.cpu.set_pointer(Seg::Es, Reg::Bx, BUSY_FLAG),
            0x36 => self.report_disk_space(board),
            0x51 | 0x62 => board.cpu.set(Reg::Bx, PSP_SEGMENT),
            0x31 => board.unsupported("staying resident (DOS function 31h)"),
            0x4B => board.unsupported("running another program (DOS function 4Bh)"),
            _ => board.unknown_service(0x21),
        }
    }

    fn report_disk_space(&mut self, board: &mut Board) {
        const SECTOR: u16 = 512;
        let sectors = |bytes: usize| (bytes / usize::from(SECTOR)) as u16;
        let exists = [0, DRIVE_C + 1].contains(&board.cpu.half(Half::Dl));
        board.cpu.set(Reg::Ax, if exists { 1 } else { 0xFFFF });
        board.cpu.set(Reg::Bx, sectors(DISK_BYTES.saturating_sub(self.files.written_bytes())));
        board.cpu.set(Reg::Cx, SECTOR);
        board.cpu.set(Reg::Dx, sectors(DISK_BYTES));
    }

    fn memory_function(&mut self, board: &mut Board, function: u8) -> Result<(), DosError> {
        let (segment, paragraphs) = (board.cpu.segment(Seg::Es), board.cpu.get(Reg::Bx));
        let arena = &mut self.arena;
        let outcome = match function {
            0x48 => arena.allocate(paragraphs).map(|segment| board.cpu.set(Reg::Ax, segment)),
            0x49 => return arena.free(segment).then_some(()).ok_or(DosError::INVALID_BLOCK),
            _ => arena.resize(segment, paragraphs).ok_or(DosError::INVALID_BLOCK)?,
        };
        outcome.map_err(|largest| {
            board.cpu.set(Reg::Bx, largest);
            DosError::OUT_OF_MEMORY
        })
    }

    fn file_function<P: Probe>(
        &mut self,
        board: &mut Board,
        function: u8,
        probe: &mut P,
    ) -> Result<(), DosError> {
        board.clock.charge(firmware::FILE_CALL);
        let al = board.cpu.half(Half::Al);
        let [handle, cx, dx] = [Reg::Bx, Reg::Cx, Reg::Dx].map(|register| board.cpu.get(register));
        let buffer = board.cpu.pointer(Seg::Ds, Reg::Dx);
        let by_name = matches!(function, 0x39..=0x3D | 0x41 | 0x43 | 0x4E | 0x56);
        let name = board.load_until(buffer, 0, if by_name { LONGEST_PATH } else { 0 });
        let files = &mut self.files;
        match function {
            0x39 => files.make_dir(&name)?,
            0x3A => files.remove_dir(&name)?,
            0x3B => files.change_dir(&name)?,
            0x3C => board.cpu.set(Reg::Ax, files.create(&name)?),
            0x3D => {
                let access =
                    [Access::Read, Access::Write, Access::ReadWrite][usize::from(al & 3).min(2)];
                board.cpu.set(Reg::Ax, files.open(&name, access)?);
            }
            0x3E => files.close(handle)?,
            0x40 if cx == 0 => files.truncate(handle).map(|()| board.cpu.set(Reg::Ax, 0))?,
            0x40 => {
                let bytes = board.load_bytes(buffer, cx.into());
                let written = self.write_file(board, handle, &bytes, probe)?;
                board.cpu.set(Reg::Ax, written);
            }
            0x41 => files.delete(&name)?,
            0x42 => {
                let offset = i64::from(cx) << 16 | i64::from(dx);
                let origins = [
                    SeekFrom::Start(offset as u64),
                    SeekFrom::Current(offset),
                    SeekFrom::End(offset),
                ];
                let to = *origins.get(usize::from(al)).ok_or(DosError::INVALID_FUNCTION)?;
                board.cpu.set_long(files.seek(handle, to)?);
            }
            0x43 if al == 0 => {
                let path = files.path(&name);
                let is_directory = *files
                    .list(names::split(&path).0)
                    .get(&path)
                    .ok_or(DosError::FILE_NOT_FOUND)?;
                board.cpu.set(Reg::Cx, if is_directory { DIRECTORY } else { ARCHIVE }.into());
            }
            0x44 if al == 0 => {
                const CONSOLE: u16 = 0x80D3;
                board.cpu.set(
                    Reg::Dx,
                    if files.device(handle)?.is_some() { CONSOLE } else { DRIVE_C.into() },
                );
            }
            0x47 => {
                let path = [&files.current_dir()[b"C:\\".len()..], &[0]].concat();
                board.store_bytes(board.cpu.pointer(Seg::Ds, Reg::Si), &path, probe);
            }
            0x4E => {
                let (path, record) = (files.path(&name), self.transfer_area);
                let (directory, pattern) = names::split(&path);
                self.searched = directory.to_owned();
                let notes = [&names::pad(pattern)[..], &[cx as u8, 0, 0]].concat();
                board.store_bytes(record.plus(search::PATTERN), &notes, probe);
                self.find_next(board, record, probe)?;
            }
            0x4F => self.find_next(board, self.transfer_area, probe)?,
            0x56 => {
                let new = board.load_until(board.cpu.pointer(Seg::Es, Reg::Di), 0, LONGEST_PATH);
                self.files.rename(&name, &new)?;
            }
            0x57 if al == 0 => {
                files.size(handle)?;
                board.cpu.set(Reg::Cx, 0);
                board.cpu.set(Reg::Dx, BOOT_DATE.packed());
            }
            _ => board.unknown_service(0x21),
        }
        Ok(())
    }

    fn find_next<P: Probe>(
        &mut self,
        board: &mut Board,
        record: FarPtr,
        probe: &mut P,
    ) -> Result<(), DosError> {
        let field = |offset| record.plus(offset).linear();
        let pattern = board.peek(field(search::PATTERN));
        let wants_directories = board.peek8(field(search::WANTED_ATTRIBUTES)) & DIRECTORY != 0;
        let entries = (1..=u16::MAX).zip(self.files.list(&self.searched));
        let (next, (path, is_directory)) = entries
            .skip(board.peek16(field(search::NEXT_ENTRY)).into())
            .filter(|(_, (_, is_directory))| wants_directories || !is_directory)
            .find(|(_, (path, _))| names::matches(pattern, names::split(path).1))
            .ok_or(DosError::NO_MORE_FILES)?;
        let size = self.files.content(&path).map_or(0, <[u8]>::len) as u32;
        let mut entry = vec![if is_directory { DIRECTORY } else { ARCHIVE }, 0, 0];
        entry.extend(BOOT_DATE.packed().to_le_bytes().into_iter().chain(size.to_le_bytes()));
        entry.extend(names::split(&path).1.bytes().take(12).chain([0]));
        board.store_bytes(record.plus(search::NEXT_ENTRY), &next.to_le_bytes(), probe);
        board.store_bytes(record.plus(search::ATTRIBUTE), &entry, probe);
        Ok(())
    }
}
