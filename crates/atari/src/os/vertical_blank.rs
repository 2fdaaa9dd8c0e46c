//! What the operating system does sixty times a second.

use super::keyboard::NO_KEY;
use super::locations::*;
use super::{Os, Wait, rom};
use crate::costs::system as cost;
use crate::hardware::controls::Switch;
use crate::hardware::registers::{self, CHACTL, CHBASE, DLI, DMACTL, NMIEN, PRIOR};

/// What attract mode leaves of a colour, and what is left otherwise.
const DIMMED: u8 = 0xF6;
const UNDIMMED: u8 = 0xFE;

impl Os {
    /// Whether the program has routines of its own that interrupts run.
    #[inline]
    pub fn has_interrupt_routines(&self) -> bool {
        self.has_vertical_blank_routines() || self.board.registers[NMIEN] & DLI != 0
    }

    #[inline]
    pub fn has_vertical_blank_routines(&self) -> bool {
        let memory = &self.board.memory;
        memory.word(VVBLKI) != rom::SYSTEM_VERTICAL_BLANK
            || memory.word(VVBLKD) != rom::EXIT_VERTICAL_BLANK
            || memory.array(CDTMV1) != [0; 4]
    }

    /// The hardware's part: it happens whether or not the interrupt does.
    #[inline]
    pub fn start_vertical_blank(&mut self) {
        self.board.start_vertical_blank();
        let opened = self.board.controls.end_frame();
        if opened {
            self.vigil.progress = true;
        }
        match self.vigil.wait {
            Some(Wait::Poll) if opened => self.vigil.wake(),
            Some(Wait::Key) if self.board.memory[CH] != NO_KEY => self.vigil.wake(),
            _ => {}
        }
    }

    /// Counts the frame and, outside a critical section, copies the shadow registers. Gives the
    /// routines of the timers that ran out.
    #[inline]
    pub fn serve_vertical_blank(&mut self, critical: bool) -> [Option<u16>; 2] {
        let memory = &mut self.board.memory;
        let [high, middle, low] = memory.array(RTCLOK);
        let [_, frames @ ..] = (u32::from_be_bytes([0, high, middle, low]) + 1).to_be_bytes();
        memory.put_array(RTCLOK, frames);
        if critical {
            self.board.clock.charge_interrupt(cost::VERTICAL_BLANK_CRITICAL);
            return [self.count_down(0), None];
        }
        self.board.clock.charge_interrupt(cost::VERTICAL_BLANK);
        self.copy_shadows();
        self.copy_controls();
        if self.board.memory[KEYDEL] > 0 && self.board.controls.bits(Switch::AnyKey, 1) != 0 {
            self.board.memory[KEYDEL] -= 1;
            self.vigil.progress = true;
        }
        if self.board.memory.array(CDTMV1) == [0; 10] {
            return [None; 2];
        }
        let [first, second, ..] = [0, 1, 2, 3, 4].map(|timer| self.count_down(timer));
        [first, second]
    }

    #[inline]
    pub(super) fn copy_shadows(&mut self) {
        let (memory, chips) = (&mut self.board.memory, &mut self.board.registers);
        // Attract mode comes only when a program asks for it, as though a key were touched now and then.
        let (shift, mask) =
            if memory[ATRACT] < 0x80 { (0, UNDIMMED) } else { (memory[RTCLOK + 1], DIMMED) };
        (memory[COLRSH], memory[DRKMSK]) = (shift, mask);
        chips.set_colours(memory.array(PCOLR0).map(|colour: u8| (colour ^ shift) & mask));
        chips.set_display_list(memory.word(SDLSTL));
        let shadows: [(registers::Register, u16); 4] =
            [(DMACTL, SDMCTL), (PRIOR, GPRIOR), (CHBASE, CHBAS), (CHACTL, CHACT)];
        for (register, shadow) in shadows {
            chips[register] = memory[shadow];
        }
    }

    /// The XL has two ports, and shows them again as the third and fourth.
    #[inline]
    pub(super) fn copy_controls(&mut self) {
        let (memory, controls) = (&mut self.board.memory, &self.board.controls);
        let (stick, trigger) = (controls.bits(Switch::Up, 4), controls.bits(Switch::Trigger, 1));
        memory.put_array(STICK0, [stick, 15, stick, 15]);
        memory.put_array(STRIG0, [trigger, 1, trigger, 1]);
        memory.put_array(PTRIG0, [stick >> 2 & 1, stick >> 3]);
    }

    fn count_down(&mut self, timer: u16) -> Option<u16> {
        let memory = &mut self.board.memory;
        let left = memory.word(CDTMV1 + 2 * timer).checked_sub(1)?;
        memory.put_word(CDTMV1 + 2 * timer, left);
        if timer >= 2 {
            memory[CDTMF3 + 2 * (timer - 2)] = if left == 0 { 0 } else { 0xFF };
            return None;
        }
        (left == 0).then(|| memory.word(CDTMA1 + 2 * timer))
    }
}
