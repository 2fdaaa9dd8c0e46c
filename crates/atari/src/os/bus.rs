//! A program's reads and writes of memory and the chips, and who is told of them.

use std::ops::Range;

use octant_machine::{Cell, Probe};

use super::locations::{HATABS, SAVMSC};
use super::{Os, shadows};
use crate::hardware::memory::RAM_END;
use crate::hardware::{Board, CHIPS, PACTL, PORTA};

/// Below this are page zero and the stack, which hold working values and never pictures.
const SCRATCH_END: u16 = 0x200;

impl Os {
    #[inline(always)]
    pub fn load(&mut self, address: u16) -> u8 {
        if address < HATABS {
            self.idle.note_read(address);
        } else if CHIPS.contains(&address) {
            self.idle.note_chip_read(Board::chip_register(address));
            return self.board.read_chip(address);
        }
        self.board.memory[address]
    }

    /// `from` is where the byte was read, if it is only being moved.
    #[inline(always)]
    pub fn store<P: Probe>(&mut self, address: u16, value: u8, from: Option<u16>, probe: &mut P) {
        if address >= RAM_END && !self.board.pia.shows_ram_at(address) {
            return self.store_in_chip(address, value);
        }
        let old = std::mem::replace(&mut self.board.memory[address], value);
        self.idle.note_store(address, old, value);
        if address >= SCRATCH_END {
            self.note_store(address, old ^ value, from.filter(|&from| from >= SCRATCH_END), probe);
        }
    }

    /// Copies upwards a byte at a time, so that a copy onto its own tail repeats its head.
    pub fn copy<P: Probe>(&mut self, from: u16, to: u16, length: u16, probe: &mut P) {
        let (start, end) = (usize::from(to), usize::from(to) + usize::from(length));
        let touches = |range: Range<usize>| start < range.end && range.start < end;
        let is_plain = end <= RAM_END.into()
            && from >= HATABS
            && from.checked_add(length).is_some_and(|end| end <= CHIPS.start)
            && !touches(self.picture_bytes())
            && !touches(self.program_text.start.into()..self.program_text.end.into());
        if !is_plain || (from..from + length).contains(&to) && P::ON {
            for offset in 0..length {
                let (from, to) = (from.wrapping_add(offset), to.wrapping_add(offset));
                let value = self.load(from);
                self.store(to, value, Some(from), probe);
            }
            return;
        }
        let memory = &mut self.board.memory;
        if (from..from + length).contains(&to) {
            for offset in 0..length {
                let value = memory[from + offset];
                self.idle.progress |= std::mem::replace(&mut memory[to + offset], value) != value;
            }
            return;
        }
        self.idle.progress |= memory.bytes(from, length.into()) != memory.bytes(to, length.into());
        memory.move_bytes(from, to, length.into());
        if P::ON {
            probe.copy(from.into(), to.into(), length.into(), self.board.clock.now());
        }
    }

    fn store_in_chip(&mut self, address: u16, value: u8) {
        self.idle.note_chip_write(self.board.write_chip(address, value));
        if matches!(Board::chip_register(address), PORTA | PACTL) {
            self.control_shadows = shadows::of_controls(&self.board);
        }
    }

    /// The bytes of the screen, if it is in a graphics mode.
    #[inline]
    pub(super) fn picture_bytes(&self) -> Range<usize> {
        let (mode, start) = (self.mode(), usize::from(self.board.memory.word(SAVMSC)));
        if mode.is_text() { 0..0 } else { start..start + usize::from(mode.place(0, mode.rows).0) }
    }

    fn note_store<P: Probe>(
        &mut self,
        address: u16,
        changed: u8,
        from: Option<u16>,
        probe: &mut P,
    ) {
        let mut bits = 0xFF;
        if changed != 0 {
            self.program_text_changed |= self.program_text.contains(&address);
            if self.picture_bytes().contains(&address.into()) {
                let pixels;
                (bits, pixels) = self.mode().whole_pixels(changed);
                self.screen(probe).count_pixels(pixels.into());
            }
        }
        if P::ON {
            let now = self.board.clock.now();
            match from {
                Some(from) => probe.copy(from.into(), address.into(), 1, now),
                None if changed != 0 => probe.write(Cell { address: address.into(), bits }, now),
                None => {}
            }
        }
    }
}
