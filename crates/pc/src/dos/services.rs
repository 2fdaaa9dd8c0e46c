//! The functions of interrupt 21h.

use std::io::SeekFrom;

use octant_machine::{PeriodTime, Probe};

use super::disk::{DISK_BYTES, attribute};
use super::error::DosError;
use super::files::Access;
use super::{Dos, console, drivers};
use crate::bios::{KEY_BUFFER_SLOTS, Served};
use crate::board::Board;
use crate::calendar::Date;
use crate::costs::firmware;
use crate::cpu::{Half, Reg, Seg};
use crate::{FarPtr, bios};

const DRIVE_C: u8 = 2;
/// Interrupt handlers ask whether DOS is busy. It never is, since a call is one step.
const BUSY_FLAG: FarPtr = FarPtr::new(0x70, 0);
const LONGEST_PATH: u16 = 128;
/// The United States: dates begin with the month, and the separators and currency are these.
const COUNTRY: &[u8; 24] = b"\0\0$\0\0\0\0,\0.\0-\0:\0\0\x02\0\0\0\0\0,\0";

impl Dos {
    pub(crate) fn serves(number: u8) -> bool {
        matches!(
            number,
            0x20 | 0x21 | 0x27 | 0x29 | drivers::MULTIPLEX | drivers::EMS | drivers::XMS
        )
    }

    /// An interrupt that it [serves](Self::serves).
    pub(crate) fn interrupt<P: Probe>(
        &mut self,
        board: &mut Board,
        number: u8,
        probe: &mut P,
    ) -> Served {
        match number {
            0x20 => self.exit(board, 0, None),
            0x21 => return self.serve(board, probe),
            0x27 => self.exit(board, 0, Some(board.cpu.get(Reg::Dx).div_ceil(16))),
            0x29 => self.write_console(board, &[board.cpu.half(Half::Al)], probe),
            _ => self.driver_call(board, number, probe),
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
            0x38..=0x47 | 0x4B | 0x4E | 0x4F | 0x56 | 0x57 | 0x5B | 0x67 | 0x68 => {
                self.file_function(board, function, probe)
            }
            // There are no long file names.
            0x71 => Err(DosError(0x7100)),
            0x48..=0x4A | 0x58 => self.memory_function(board, function),
            _ => {
                self.system_function(board, function);
                return Served::Done;
            }
        };
        board.cpu.flags.carry = outcome.is_err();
        if let Err(DosError(code)) = outcome {
            board.cpu.set(Reg::Ax, code);
            self.last_error = code;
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
            0x00 => self.exit(board, 0, None),
            0x31 => self.exit(board, al, Some(dx)),
            0x4C => self.exit(board, al, None),
            0x4D => board.cpu.set(Reg::Ax, std::mem::take(&mut self.exit_code)),
            0x59 => board.cpu.set(Reg::Ax, self.last_error),
            // Parsing a name for a file control block, which only the caller of `Exec` still asks for.
            0x29 => board.cpu.set_half(Half::Al, 0),
            0x37 => board.cpu.set_half(Half::Dl, b'/'),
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
            0x51 | 0x62 => board.cpu.set(Reg::Bx, self.prefix),
            _ => board.unknown_service(0x21),
        }
    }

    fn report_disk_space(&mut self, board: &mut Board) {
        const SECTOR: u16 = 512;
        let sectors = |bytes: usize| (bytes / usize::from(SECTOR)) as u16;
        let exists = [0, DRIVE_C + 1].contains(&board.cpu.half(Half::Dl));
        board.cpu.set(Reg::Ax, if exists { 1 } else { 0xFFFF });
        board.cpu.set(Reg::Bx, sectors(DISK_BYTES.saturating_sub(self.files.disk.written_bytes())));
        board.cpu.set(Reg::Cx, SECTOR);
        board.cpu.set(Reg::Dx, sectors(DISK_BYTES));
    }

    fn memory_function(&mut self, board: &mut Board, function: u8) -> Result<(), DosError> {
        let (segment, paragraphs) = (board.cpu.segment(Seg::Es), board.cpu.get(Reg::Bx));
        let arena = &mut self.arena;
        let outcome = match function {
            // The strategy is always first fit, and there is no upper memory.
            0x58 => {
                board.cpu.set(Reg::Ax, 0);
                Ok(())
            }
            0x48 => arena
                .allocate(paragraphs, self.prefix)
                .ok_or(arena.largest())
                .map(|segment| board.cpu.set(Reg::Ax, segment)),
            // The first program's environment is no block.
            0x49 if segment < super::PSP_SEGMENT => Ok(()),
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
        let by_name = matches!(function, 0x39..=0x3D | 0x41 | 0x43 | 0x4B | 0x4E | 0x56 | 0x5B);
        let name = board.load_until(buffer, 0, if by_name { LONGEST_PATH } else { 0 });
        let files = &mut self.files;
        match function {
            0x38 => {
                board.store_bytes(buffer, if dx == 0xFFFF { &[] } else { COUNTRY }, probe);
                board.cpu.set(Reg::Bx, 1);
            }
            0x39 => files.disk.make_dir(&name)?,
            0x3A => files.disk.remove_dir(&name)?,
            0x3B => files.disk.change_dir(&name)?,
            0x5B if files.disk.find(&name).is_ok() => return Err(DosError::FILE_EXISTS),
            0x3C | 0x5B => board.cpu.set(Reg::Ax, files.create(&name)?),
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
            0x41 => files.disk.delete(&name)?,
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
                let entries = files.disk.matching(&name)?;
                let entry = entries.first().ok_or(DosError::FILE_NOT_FOUND)?;
                board.cpu.set(Reg::Cx, files.disk.describe(entry).0.into());
            }
            0x43 if cx as u8 & (attribute::VOLUME | attribute::DIRECTORY) != 0 => {
                return Err(DosError::ACCESS_DENIED);
            }
            0x43 => {
                let key = files.disk.find(&name)?;
                files.disk.file(&key)?.attributes = cx as u8;
            }
            0x44 if al == 0 => {
                const CONSOLE: u16 = 0x80D3;
                board.cpu.set(
                    Reg::Dx,
                    if files.device(handle)?.is_some() { CONSOLE } else { DRIVE_C.into() },
                );
            }
            // Setting a device's mode, and asking whether it is ready.
            0x44 if matches!(al, 1 | 6 | 7) => {
                files.device(handle).map(|_| board.cpu.set_half(Half::Al, 0xFF))?
            }
            0x44 => return Err(DosError::INVALID_FUNCTION),
            0x45 => board.cpu.set(Reg::Ax, files.duplicate(handle, None)?),
            0x46 => drop(files.duplicate(handle, Some(cx))?),
            0x47 => {
                let path = [&files.disk.current_dir()[b"C:\\".len()..], &[0]].concat();
                board.store_bytes(board.cpu.pointer(Seg::Ds, Reg::Si), &path, probe);
            }
            0x4B => self.exec(board, &name, al)?,
            0x4E => self.find_first(board, &name, cx as u8, probe)?,
            0x4F => self.find_next(board, probe)?,
            0x56 => {
                let new = board.load_until(board.cpu.pointer(Seg::Es, Reg::Di), 0, LONGEST_PATH);
                self.files.disk.rename(&name, &new)?;
            }
            0x57 if files.is_device(handle) => {}
            0x57 if al == 0 => {
                let stamp = files.file(handle, None)?.0.stamp;
                board.cpu.set(Reg::Cx, stamp as u16);
                board.cpu.set(Reg::Dx, (stamp >> 16) as u16);
            }
            0x57 => files.file(handle, None)?.0.stamp = u32::from(dx) << 16 | u32::from(cx),
            // Asking for more handles, and flushing.
            _ => {}
        }
        Ok(())
    }
}
