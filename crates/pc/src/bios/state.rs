//! Reporting, saving and restoring the video state (interrupt 10h, 1Bh and 1Ch).

use octant_machine::Probe;

use super::data;
use crate::x86::Half;
use crate::{Pc, Reg, Seg};

/// The display combination code of a VGA with a colour monitor.
pub(super) const VGA_COLOUR: u8 = 8;
/// A saved state's size is given in blocks of this many bytes.
const BLOCK: usize = 64;

impl Pc {
    /// The parts of the state that `wanted` names: bit 0 for the registers, bit 1 for the data
    /// area and bit 2 for the DAC. Their layout in a buffer is each BIOS's own affair.
    fn state_parts(&mut self, wanted: u16) -> Vec<&mut [u8]> {
        let (before, after) = self.ram.split_at_mut(data::LAST_ROW as usize);
        let vga = &mut self.vga;
        let parts: [(u16, &mut [u8]); 8] = [
            (1, std::slice::from_mut(&mut vga.miscellaneous)),
            (1, &mut vga.sequencer.registers),
            (1, &mut vga.graphics.registers),
            (1, &mut vga.crtc.registers),
            (1, &mut vga.attribute.registers),
            (2, &mut before[data::VIDEO_MODE as usize..data::CRTC_PORT as usize]),
            (2, &mut after[..=(data::MODE_OPTIONS - data::LAST_ROW) as usize]),
            (4, vga.dac.colours.as_flattened_mut()),
        ];
        parts.into_iter().filter(|(bit, _)| wanted & bit != 0).map(|(_, part)| part).collect()
    }

    pub(super) fn state_service<P: Probe>(&mut self, function: u8, wanted: u16, probe: &mut P) {
        let buffer = self.cpu.pointer(Seg::Es, Reg::Bx);
        let state = self.state_parts(wanted).concat();
        match function {
            0 => self.cpu.set(Reg::Bx, state.len().div_ceil(BLOCK) as u16),
            1 => self.store_bytes(buffer, &state, probe),
            2 => {
                let saved = self.load_bytes(buffer, state.len());
                let places = self.state_parts(wanted).into_iter().flatten();
                places.zip(saved).for_each(|(place, byte)| *place = byte);
                self.vga.dac.colours.as_flattened_mut().iter_mut().for_each(|level| *level &= 0x3F);
                self.vga.resynchronise(self.clock.now());
            }
            _ => return self.unknown_service(0x10),
        }
        self.cpu.set_half(Half::Al, 0x1C);
    }

    /// Function 1Bh's table, which begins with a copy of the data area.
    pub(super) fn report_state<P: Probe>(&mut self, probe: &mut P) {
        let mut table = [0; 64];
        table[4..0x22].copy_from_slice(&self.peek::<0x1E>(data::VIDEO_MODE));
        table[0x22..0x26].copy_from_slice(&[
            self.text_rows(),
            self.peek8(data::CHARACTER_HEIGHT),
            0,
            VGA_COLOUR,
        ]);
        let colours: u16 = self.surface(0).map_or(16, |surface| 1 << surface.bits_per_pixel());
        table[0x27..0x29].copy_from_slice(&colours.to_le_bytes());
        // 256 KB.
        table[0x31] = 3;
        self.store_bytes(self.cpu.pointer(Seg::Es, Reg::Di), &table, probe);
        self.cpu.set_half(Half::Al, 0x1B);
    }
}
