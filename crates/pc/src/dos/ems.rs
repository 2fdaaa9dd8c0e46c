//! Expanded memory: LIM EMS 3.2, with the commonest functions of 4.0.
//!
//! Mapping copies a page into the frame, and the one that was there back, so no other access to
//! memory has to ask about it. A page that is mapped twice is therefore two copies until then.

use std::collections::BTreeMap;

use octant_machine::Probe;

use super::pages::{PAGE_SIZE, Pages};
use crate::FarPtr;
use crate::board::Board;
use crate::cpu::{Half, Reg, Seg};

const FRAME: FarPtr = FarPtr::new(0xE000, 0);
const WINDOWS: usize = 4;
const WINDOW_PARAGRAPHS: u16 = (PAGE_SIZE / 16) as u16;
/// 4 MB.
const TOTAL_PAGES: u16 = 256;
const HANDLES: u16 = 64;
const UNMAPPED: u16 = 0xFFFF;

/// The codes that come back in AH.
#[derive(Clone, Copy)]
enum Error {
    Handle = 0x83,
    NoSuchFunction = 0x84,
    NoHandles = 0x85,
    MoreThanTotal = 0x87,
    MoreThanFree = 0x88,
    NoPages = 0x89,
    LogicalPage = 0x8A,
    PhysicalPage = 0x8B,
    AlreadySaved = 0x8D,
    NotSaved = 0x8E,
    Subfunction = 0x8F,
    BeyondHandle = 0x93,
    BeyondMegabyte = 0xA2,
}

/// The handle and logical page in each window of the frame.
type Mapping = [Option<(u16, u16)>; WINDOWS];

#[derive(Clone, Default, Hash)]
pub(super) struct Ems {
    blocks: BTreeMap<u16, Pages>,
    mapping: Mapping,
    saved: BTreeMap<u16, Mapping>,
}

fn window(board: &mut Board, number: usize) -> &mut [u8] {
    &mut board.ram_mut()[FRAME.linear() as usize + number * PAGE_SIZE..][..PAGE_SIZE]
}

impl Ems {
    pub fn size(&self) -> usize {
        self.blocks.values().map(Pages::size).sum()
    }

    fn free(&self) -> u16 {
        TOTAL_PAGES - self.blocks.values().map(Pages::count).sum::<usize>() as u16
    }

    fn block(&mut self, handle: u16) -> Result<&mut Pages, Error> {
        self.blocks.get_mut(&handle).ok_or(Error::Handle)
    }

    /// Interrupt 67h.
    pub fn serve<P: Probe>(&mut self, board: &mut Board, probe: &mut P) {
        let status = self.function(board, probe).map_or_else(|error| error as u8, |()| 0);
        board.cpu.set_half(Half::Ah, status);
    }

    fn function<P: Probe>(&mut self, board: &mut Board, probe: &mut P) -> Result<(), Error> {
        let [bx, cx, dx] = [Reg::Bx, Reg::Cx, Reg::Dx].map(|register| board.cpu.get(register));
        let source = board.cpu.pointer(Seg::Ds, Reg::Si).linear();
        let target = board.cpu.pointer(Seg::Es, Reg::Di);
        match (board.cpu.half(Half::Ah), board.cpu.half(Half::Al)) {
            (0x40, _) => {}
            (0x41, _) => board.cpu.set(Reg::Bx, FRAME.segment),
            (0x42, _) => {
                board.cpu.set(Reg::Bx, self.free());
                board.cpu.set(Reg::Dx, TOTAL_PAGES);
            }
            (0x43, _) if bx == 0 => return Err(Error::NoPages),
            (0x43 | 0x5A, _) => {
                let handle = (1..HANDLES).find(|handle| !self.blocks.contains_key(handle));
                let handle = handle.ok_or(Error::NoHandles)?;
                self.check_room(bx, 0)?;
                self.blocks.entry(handle).or_default().resize(bx.into());
                board.cpu.set(Reg::Dx, handle);
            }
            (0x44, number) => self.map(board, number.into(), dx, bx)?,
            (0x45, _) => {
                self.blocks.remove(&dx).ok_or(Error::Handle)?;
                self.saved.remove(&dx);
                self.mapping = self.mapping.map(|page| page.filter(|&(handle, _)| handle != dx));
            }
            (0x46, _) => board.cpu.set_half(Half::Al, 0x40),
            (0x47, _) if self.saved.contains_key(&dx) => return Err(Error::AlreadySaved),
            (0x47, _) => {
                self.block(dx)?;
                self.saved.insert(dx, self.mapping);
            }
            (0x48, _) => {
                let mapping = self.saved.remove(&dx).ok_or(Error::NotSaved)?;
                self.remap(board, mapping);
            }
            // The operating system has handle 0.
            (0x4B, _) => board.cpu.set(Reg::Bx, self.blocks.len() as u16 + 1),
            (0x4C, _) => board.cpu.set(Reg::Bx, self.block(dx)?.count() as u16),
            (0x4D, _) => {
                let rows =
                    self.blocks.iter().map(|(&handle, pages)| [handle, pages.count() as u16]);
                store_words(board, target, [[0, 0]].into_iter().chain(rows).flatten(), probe);
                board.cpu.set(Reg::Bx, self.blocks.len() as u16 + 1);
            }
            (0x4E, 3) => board.cpu.set_half(Half::Al, 4 * WINDOWS as u8),
            (0x4E, action @ 0..=2) => {
                if action != 1 {
                    let pairs = self.mapping.map(|page| <[u16; 2]>::from(page.unwrap_or_default()));
                    store_words(board, target, pairs.into_iter().flatten(), probe);
                }
                if action != 0 {
                    let word = |index: usize| board.peek16(source + 2 * index as u32);
                    let mapping = std::array::from_fn(|at| Some((word(2 * at), word(2 * at + 1))));
                    self.remap(board, mapping);
                }
            }
            (0x50, by_segment @ (0 | 1)) => {
                for at in (source..).step_by(4).take(cx.min(WINDOWS as u16).into()) {
                    let (page, place) = (board.peek16(at), board.peek16(at + 2));
                    let number = match by_segment {
                        0 => place,
                        _ => place.wrapping_sub(FRAME.segment) / WINDOW_PARAGRAPHS,
                    };
                    self.map(board, number.into(), dx, page)?;
                }
            }
            (0x51, _) => {
                let held = self.block(dx)?.count() as u16;
                self.check_room(bx, held)?;
                self.block(dx)?.resize(bx.into());
            }
            // A handle's name is not kept.
            (0x53, 0) => store_words(board, target, [0; 4], probe),
            (0x53, 1) => {}
            (0x57, action @ (0 | 1)) => self.copy(board, source, action == 1, probe)?,
            (0x58, action @ (0 | 1)) => {
                let rows =
                    (0..WINDOWS as u16).map(|at| [FRAME.segment + at * WINDOW_PARAGRAPHS, at]);
                store_words(board, target, rows.flatten().filter(|_| action == 0), probe);
                board.cpu.set(Reg::Cx, WINDOWS as u16);
            }
            (0x4E | 0x50 | 0x53 | 0x57 | 0x58, _) => return Err(Error::Subfunction),
            _ => return Err(Error::NoSuchFunction),
        }
        Ok(())
    }

    fn check_room(&self, wanted: u16, held: u16) -> Result<(), Error> {
        match wanted {
            _ if wanted > TOTAL_PAGES => Err(Error::MoreThanTotal),
            _ if wanted > self.free() + held => Err(Error::MoreThanFree),
            _ => Ok(()),
        }
    }

    fn map(
        &mut self,
        board: &mut Board,
        number: usize,
        handle: u16,
        page: u16,
    ) -> Result<(), Error> {
        if usize::from(page) >= self.block(handle)?.count() && page != UNMAPPED {
            return Err(Error::LogicalPage);
        }
        let mut mapping = self.mapping;
        *mapping.get_mut(number).ok_or(Error::PhysicalPage)? =
            (page != UNMAPPED).then_some((handle, page));
        self.remap(board, mapping);
        Ok(())
    }

    /// Writes back the pages that leave the frame, and those that get a second window, before any
    /// comes in.
    fn remap(&mut self, board: &mut Board, new: Mapping) {
        let old = std::mem::replace(&mut self.mapping, new);
        let changed = (0..WINDOWS).filter(|&number| old[number] != new[number]);
        for (number, &page) in old.iter().enumerate() {
            let is_wanted = changed.clone().any(|other| other == number || new[other] == page);
            if let Some((handle, page)) = page.filter(|_| is_wanted)
                && let Some(block) = self.blocks.get_mut(&handle)
            {
                block.write(usize::from(page) * PAGE_SIZE, window(board, number));
            }
        }
        for number in changed {
            if let Some((handle, page)) = new[number]
                && let Some(block) = self.blocks.get(&handle)
            {
                block.read(usize::from(page) * PAGE_SIZE, window(board, number));
            }
        }
    }

    /// Moves or exchanges. The record has a length, and for each end its kind, handle, offset, and
    /// segment or page.
    fn copy<P: Probe>(
        &mut self,
        board: &mut Board,
        record: u32,
        exchanges: bool,
        probe: &mut P,
    ) -> Result<(), Error> {
        let length = board.peek32(record);
        let mut end = |at: u32| {
            let [handle, offset, place] = [1, 3, 5].map(|field| board.peek16(record + at + field));
            let (handle, start, size, beyond) = match board.peek8(record + at) {
                0 => (None, u32::from(place) << 4, 1 << 20, Error::BeyondMegabyte),
                _ => {
                    let size = (self.block(handle)?.count() * PAGE_SIZE) as u32;
                    (Some(handle), u32::from(place) * PAGE_SIZE as u32, size, Error::BeyondHandle)
                }
            };
            let start = start + u32::from(offset);
            if start.saturating_add(length) > size { Err(beyond) } else { Ok((handle, start)) }
        };
        let ends = [end(4)?, end(11)?];
        let mapping = self.mapping;
        self.remap(board, Mapping::default());
        let contents = ends.map(|(handle, start)| {
            let mut bytes = vec![0; length as usize];
            match handle.and_then(|handle| self.blocks.get(&handle)) {
                Some(block) => block.read(start as usize, &mut bytes),
                None => bytes.iter_mut().zip(start..).for_each(|(byte, at)| *byte = board.load(at)),
            }
            bytes
        });
        let moves = [(ends[1], &contents[0]), (ends[0], &contents[1])];
        let moves = &moves[..1 + usize::from(exchanges)];
        for &((handle, start), bytes) in moves {
            if let Some(block) = handle.and_then(|handle| self.blocks.get_mut(&handle)) {
                block.write(start as usize, bytes);
            }
        }
        // Conventional memory may be the frame, so it is written once that is in place again.
        self.remap(board, mapping);
        for &((_, start), bytes) in moves.iter().filter(|((handle, _), _)| handle.is_none()) {
            bytes.iter().zip(start..).for_each(|(&byte, at)| board.store(at, byte, None, probe));
        }
        board.clock.charge(length / 4);
        Ok(())
    }
}

fn store_words<P: Probe>(
    board: &mut Board,
    to: FarPtr,
    words: impl IntoIterator<Item = u16>,
    probe: &mut P,
) {
    board.store_bytes(to, &words.into_iter().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), probe);
}
