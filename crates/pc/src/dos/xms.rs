//! Extended memory, by the XMS 2.0 specification. There is no high memory area, and blocks have no
//! addresses, since real mode could not reach them.

use std::collections::BTreeMap;

use octant_machine::Probe;

use super::pages::{PAGE_SIZE, Pages};
use crate::FarPtr;
use crate::board::Board;
use crate::cpu::{Half, Reg, Seg};

/// In kilobytes: what is left of 8 MB.
const TOTAL: u16 = 7168;
const HANDLES: u16 = 32;

/// The codes that come back in BL.
#[derive(Clone, Copy)]
enum Error {
    NoSuchFunction = 0x80,
    NoHighMemory = 0x90,
    Full = 0xA0,
    NoHandles = 0xA1,
    Handle = 0xA2,
    SourceHandle = 0xA3,
    SourceOffset = 0xA4,
    TargetHandle = 0xA5,
    TargetOffset = 0xA6,
    Length = 0xA7,
    NotLocked = 0xAA,
    CannotLock = 0xAD,
    NoUpperMemory = 0xB1,
}

#[derive(Clone, Default, Hash)]
struct Block {
    kilobytes: u16,
    pages: Pages,
}

#[derive(Clone, Default, Hash)]
pub(super) struct Xms {
    blocks: BTreeMap<u16, Block>,
}

impl Xms {
    pub fn size(&self) -> usize {
        self.blocks.values().map(|block| block.pages.size()).sum()
    }

    fn free(&self) -> u16 {
        TOTAL - self.blocks.values().map(|block| block.kilobytes).sum::<u16>()
    }

    pub fn serve<P: Probe>(&mut self, board: &mut Board, probe: &mut P) {
        let (answer, code) = match self.function(board, probe) {
            Ok(answer) => (answer, 0),
            Err(error) => (0, error as u8),
        };
        if !matches!(board.cpu.half(Half::Ah), 0x00 | 0x0E) || code != 0 {
            board.cpu.set_half(Half::Bl, code);
        }
        board.cpu.set(Reg::Ax, answer);
    }

    /// Returns AX.
    fn function<P: Probe>(&mut self, board: &mut Board, probe: &mut P) -> Result<u16, Error> {
        let [bx, dx] = [Reg::Bx, Reg::Dx].map(|register| board.cpu.get(register));
        match board.cpu.half(Half::Ah) {
            0x00 => {
                board.cpu.set(Reg::Bx, 0x0200);
                board.cpu.set(Reg::Dx, 0);
                return Ok(0x0200);
            }
            0x01 | 0x02 => return Err(Error::NoHighMemory),
            // Address line 20 stays off.
            0x03..=0x06 => {}
            0x07 => return Ok(0),
            0x08 => {
                board.cpu.set(Reg::Dx, self.free());
                return Some(self.free()).filter(|&free| free > 0).ok_or(Error::Full);
            }
            0x09 if dx > self.free() => return Err(Error::Full),
            0x09 => {
                let handle = (1..=HANDLES).find(|handle| !self.blocks.contains_key(handle));
                let handle = handle.ok_or(Error::NoHandles)?;
                self.blocks.insert(handle, Block::default());
                self.resize(handle, dx)?;
                board.cpu.set(Reg::Dx, handle);
            }
            0x0A => drop(self.blocks.remove(&dx).ok_or(Error::Handle)?),
            0x0B => self.copy(board, probe)?,
            0x0C => return Err(Error::CannotLock),
            0x0D => return Err(Error::NotLocked),
            0x0E => {
                board.cpu.set(Reg::Dx, self.blocks.get(&dx).ok_or(Error::Handle)?.kilobytes);
                board.cpu.set(Reg::Bx, HANDLES - self.blocks.len() as u16);
            }
            0x0F => self.resize(dx, bx)?,
            0x10 => {
                board.cpu.set(Reg::Dx, 0);
                return Err(Error::NoUpperMemory);
            }
            _ => return Err(Error::NoSuchFunction),
        }
        Ok(1)
    }

    fn resize(&mut self, handle: u16, kilobytes: u16) -> Result<(), Error> {
        let free = self.free();
        let block = self.blocks.get_mut(&handle).ok_or(Error::Handle)?;
        if kilobytes > free + block.kilobytes {
            return Err(Error::Full);
        }
        block.kilobytes = kilobytes;
        block.pages.resize((usize::from(kilobytes) << 10).div_ceil(PAGE_SIZE));
        Ok(())
    }

    /// DS:SI points at a length, and a handle and offset for each end. Handle 0 is a far pointer.
    fn copy<P: Probe>(&mut self, board: &mut Board, probe: &mut P) -> Result<(), Error> {
        let record = board.cpu.pointer(Seg::Ds, Reg::Si).linear();
        let length = board.peek32(record);
        let end = |at: u32, no_handle, beyond| {
            let (handle, offset) = (board.peek16(record + at), board.peek32(record + at + 2));
            let (start, size) = match handle {
                0 => (FarPtr::from(offset).linear(), 1 << 20),
                _ => {
                    (offset, u32::from(self.blocks.get(&handle).ok_or(no_handle)?.kilobytes) << 10)
                }
            };
            let room = size.checked_sub(start).ok_or(beyond)?;
            if length > room || !length.is_multiple_of(2) {
                Err(Error::Length)
            } else {
                Ok((handle, start))
            }
        };
        let (source, from) = end(4, Error::SourceHandle, Error::SourceOffset)?;
        let (target, to) = end(10, Error::TargetHandle, Error::TargetOffset)?;
        let mut bytes = vec![0; length as usize];
        match self.blocks.get(&source) {
            Some(block) => block.pages.read(from as usize, &mut bytes),
            None => bytes.iter_mut().zip(from..).for_each(|(byte, at)| *byte = board.load(at)),
        }
        match self.blocks.get_mut(&target) {
            Some(block) => block.pages.write(to as usize, &bytes),
            None => {
                bytes.iter().zip(to..).for_each(|(&byte, at)| board.store(at, byte, None, probe))
            }
        }
        // An estimate: the driver moves a double word at a time.
        board.clock.charge(length / 4);
        Ok(())
    }
}
