//! Block moves and fills, for `rep movs`, `rep stos`, `Move` and `FillChar`.
//!
//! Each element takes its own time, and a block stops at the clock's horizon. Where memory is flat
//! the elements before the horizon are done at once, with the same result.

use octant_machine::{PeriodTime, Probe, Work};

use super::Board;
use super::memory::is_video;
use crate::address::Size;
use crate::map::{FIRMWARE_DATA_END, RAM_END};
use crate::timing::{Model, Repeated};
use crate::{FarPtr, vga};

/// What is left of a move or a fill.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Block {
    pub source: Source,
    pub to: FarPtr,
    pub count: u32,
    pub size: Size,
    pub backward: bool,
}

#[derive(Clone, Copy, Debug, Hash)]
pub enum Source {
    Memory(FarPtr),
    Value(u32),
}

/// The start of a range in which a byte is only a byte.
#[derive(Clone, Copy)]
enum Flat {
    Ram(usize),
    Video(usize),
}

impl Flat {
    fn cell(self) -> u32 {
        match self {
            Self::Ram(at) => at as u32,
            Self::Video(at) => vga::CELL_BASE + at as u32,
        }
    }
}

impl Block {
    /// Pascal's `Move`, which goes backwards if the source's offset is the lower.
    pub fn moving(from: FarPtr, to: FarPtr, count: u16) -> Self {
        let backward = from.offset < to.offset;
        let first = if backward { count.wrapping_sub(1) } else { 0 };
        let source = Source::Memory(from.plus(first));
        Self { source, to: to.plus(first), count: count.into(), size: Size::Byte, backward }
    }

    pub fn filling(to: FarPtr, count: u16, value: u8) -> Self {
        let source = Source::Value(value.into());
        Self { source, to, count: count.into(), size: Size::Byte, backward: false }
    }

    /// What video memory adds to the next element.
    fn video_nanos(&self, model: &Model) -> u32 {
        let reads = matches!(self.source, Source::Memory(from) if is_video(from.linear()));
        u32::from(reads) * model.video.read(self.size)
            + u32::from(is_video(self.to.linear())) * model.video.write(self.size)
    }

    /// The whole time of the next element.
    fn element_nanos(&self, model: &Model) -> u32 {
        let (kind, from) = match self.source {
            Source::Memory(from) => (Repeated::Move, from.offset),
            Source::Value(_) => (Repeated::Store, 0),
        };
        let odd = u32::from(from & 1) + u32::from(self.to.offset & 1);
        model.repeated(kind, self.size)
            + odd * model.misalignment(self.size)
            + self.video_nanos(model)
    }

    fn skip(&mut self, elements: u32) {
        let bytes = (elements * self.size.bytes()) as u16;
        let step = if self.backward { bytes.wrapping_neg() } else { bytes };
        if let Source::Memory(from) = &mut self.source {
            *from = from.plus(step);
        }
        self.to = self.to.plus(step);
        self.count -= elements;
    }

    /// The lowest address of the next `elements` from `first`, unless they wrap in the segment.
    fn start(&self, first: FarPtr, elements: u32) -> Option<u32> {
        let before = if self.backward { (elements - 1) * self.size.bytes() } else { 0 };
        let offset = u32::from(first.offset).checked_sub(before)?;
        let fits = offset + elements * self.size.bytes() <= 0x1_0000;
        fits.then(|| FarPtr::new(first.segment, offset as u16).linear())
    }
}

impl Board {
    /// Pascal's `Move` in one step.
    pub fn move_bytes<P: Probe>(&mut self, from: FarPtr, to: FarPtr, count: u16, probe: &mut P) {
        self.finish_block(Block::moving(from, to, count), probe);
    }

    pub fn finish_block<P: Probe>(&mut self, mut block: Block, probe: &mut P) {
        if block.count > 0 {
            let drawing = block.count * block.video_nanos(self.model);
            self.clock.spend(block.count * block.element_nanos(self.model) - drawing);
            self.spend_drawing(drawing, probe);
            let elements = block.count;
            if !self.transfer_at_once(&mut block, elements, probe) {
                (0..elements).for_each(|_| self.transfer_element(&mut block, probe));
            }
        }
    }

    /// One element, of which only the time of video memory is charged.
    pub(crate) fn transfer_single<P: Probe>(&mut self, block: &mut Block, probe: &mut P) {
        self.spend_drawing(block.video_nanos(self.model), probe);
        self.transfer_element(block, probe);
    }

    /// Does at least one element, and goes on until the block is done or the clock is due.
    pub fn advance_block<P: Probe>(&mut self, block: &mut Block, probe: &mut P) {
        if block.count == 0 {
            return;
        }
        let (before, began) = (self.clock.left, self.clock.now());
        let on_bus = block.video_nanos(self.model);
        let elements = self.clock.take_steps(block.count, block.element_nanos(self.model));
        if !self.transfer_at_once(block, elements, probe) {
            self.clock.left = before;
            loop {
                self.clock.spend(block.element_nanos(self.model));
                self.transfer_element(block, probe);
                if block.count == 0 || self.clock.due() {
                    break;
                }
            }
        }
        let drawn = if on_bus > 0 { self.clock.now() - began } else { PeriodTime::ZERO };
        probe.work(Work::Drawing, drawn);
    }

    /// Returns whether it could. The last element goes the long way, to leave the latches right.
    fn transfer_at_once<P: Probe>(
        &mut self,
        block: &mut Block,
        elements: u32,
        probe: &mut P,
    ) -> bool {
        let done = elements == 1 || self.transfer_flat(block, elements - 1, probe).is_some();
        if done {
            block.skip(elements - 1);
            self.transfer_element(block, probe);
        }
        done
    }

    fn transfer_element<P: Probe>(&mut self, block: &mut Block, probe: &mut P) {
        // All of an element is read before any of it is written, which decides what the latches
        // hold and what an overlap does.
        let mut bytes = [(0, None); 4];
        let bytes = &mut bytes[..block.size.bytes() as usize];
        for (at, byte) in (0..).zip(bytes.iter_mut()) {
            *byte = match block.source {
                Source::Value(value) => ((value >> (8 * at)) as u8, None),
                Source::Memory(from) => {
                    let address = from.linear() + at;
                    (self.load(address), P::ON.then(|| self.vga.cell_read_at(address)))
                }
            };
        }
        for (at, &(value, origin)) in (0..).zip(bytes.iter()) {
            self.store(block.to.linear() + at, value, origin, probe);
        }
        block.skip(1);
    }

    fn flat(&self, start: u32, bytes: usize) -> Option<Flat> {
        let end = start + bytes as u32;
        if start >= FIRMWARE_DATA_END && end <= RAM_END {
            Some(Flat::Ram(start as usize))
        } else if start >= RAM_END && end - RAM_END <= self.vga.flat_window() {
            Some(Flat::Video((start - RAM_END) as usize))
        } else {
            None
        }
    }

    /// Does the next `elements` at once, or nothing if that could give another result.
    fn transfer_flat<P: Probe>(
        &mut self,
        block: &Block,
        elements: u32,
        probe: &mut P,
    ) -> Option<()> {
        let bytes = (elements * block.size.bytes()) as usize;
        let target = block.start(block.to, elements)?;
        let now = self.clock.now();
        let to = match block.source {
            Source::Value(value) => {
                let pattern = value.to_le_bytes();
                let pattern = &pattern[..block.size.bytes() as usize];
                let uniform = pattern.iter().all(|&byte| byte == pattern[0]);
                let Some(to) = self.flat(target, bytes) else {
                    let planar = !P::ON && uniform;
                    let pixels =
                        planar.then(|| self.vga.fill_unchained(target, bytes, pattern[0]))??;
                    self.count_pixels(pixels);
                    self.idle.note_activity();
                    return Some(());
                };
                let place = match to {
                    Flat::Ram(at) => &mut self.ram[at..at + bytes],
                    Flat::Video(at) => &mut self.vga.memory[at..at + bytes],
                };
                if uniform {
                    place.fill(pattern[0]);
                } else {
                    place.chunks_mut(pattern.len()).for_each(|each| each.copy_from_slice(pattern));
                }
                match to {
                    Flat::Ram(_) => probe.fill(to.cell(), bytes as u32, now),
                    // Each pixel on the screen has its own moment. The clock is past them all.
                    Flat::Video(_) => {
                        let each = u64::from(block.element_nanos(self.model));
                        for element in (0..elements).filter(|_| P::ON) {
                            let later =
                                if block.backward { element + 1 } else { elements - element };
                            let at = now - PeriodTime::from_nanos(u64::from(later) * each);
                            probe.fill(
                                to.cell() + element * block.size.bytes(),
                                block.size.bytes(),
                                at,
                            );
                        }
                    }
                }
                to
            }
            Source::Memory(from) => {
                let origin = block.start(from, elements)?;
                let (behind, ahead) =
                    if block.backward { (target, origin) } else { (origin, target) };
                // The move would read what it has just written, and repeat it.
                if behind < ahead && ahead < behind + bytes as u32 {
                    return None;
                }
                let (from, to) = (self.flat(origin, bytes)?, self.flat(target, bytes)?);
                let (ram, video) = (&mut self.ram, &mut self.vga.memory);
                match (from, to) {
                    (Flat::Ram(from), Flat::Ram(to)) => ram.copy_within(from..from + bytes, to),
                    (Flat::Video(from), Flat::Video(to)) => {
                        video.copy_within(from..from + bytes, to)
                    }
                    (Flat::Ram(from), Flat::Video(to)) => {
                        video[to..to + bytes].copy_from_slice(&ram[from..from + bytes]);
                    }
                    (Flat::Video(from), Flat::Ram(to)) => {
                        ram[to..to + bytes].copy_from_slice(&video[from..from + bytes]);
                    }
                }
                probe.copy(from.cell(), to.cell(), bytes as u32, now);
                to
            }
        };
        if let Flat::Video(_) = to {
            self.count_pixels(bytes as u32);
        }
        Some(())
    }
}
