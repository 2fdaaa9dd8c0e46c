//! The default colours, and the palette functions (interrupt 10h, 0Bh and 10h).

use std::array;

use octant_machine::Probe;

use crate::costs::PORT_NANOS;
use crate::vga::Attribute;
use crate::x86::Half;
use crate::{Pc, Reg, Seg};

/// The sixteen usual colours among the EGA's 64.
pub(crate) const EGA_ATTRIBUTES: [u8; 16] =
    [0, 1, 2, 3, 4, 5, 20, 7, 56, 57, 58, 59, 60, 61, 62, 63];

/// The same on a 200-line monitor, where bit 4 is intensity.
pub(super) fn ega_200_attributes() -> [u8; 16] {
    array::from_fn(|colour| (colour & 7 | (colour & 8) << 1) as u8)
}

const GREYS: [u8; 16] = [0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63];
/// The five levels of a component in each of mode 13h's nine rings of 24 hues.
const RINGS: [[u8; 5]; 9] = [
    [0, 16, 31, 47, 63],
    [31, 39, 47, 55, 63],
    [45, 49, 54, 58, 63],
    [0, 7, 14, 21, 28],
    [14, 17, 21, 24, 28],
    [20, 22, 24, 26, 28],
    [0, 4, 8, 12, 16],
    [8, 10, 12, 14, 16],
    [11, 12, 13, 15, 16],
];

#[derive(Clone, Copy)]
pub(super) enum DacTable {
    Cga,
    Ega,
    Vga,
}

/// Bits 0 to 2 are two thirds of blue, green and red, and bits 3 to 5 the other third.
fn ega_colour(code: u8) -> [u8; 3] {
    [2, 1, 0].map(|bit| 42 * (code >> bit & 1) + 21 * (code >> (bit + 3) & 1))
}

impl DacTable {
    pub fn of_mode(number: u8) -> Self {
        match number {
            0x04..=0x0E => Self::Cga,
            0x13 => Self::Vga,
            _ => Self::Ega,
        }
    }

    pub fn colours(self) -> [[u8; 3]; 256] {
        array::from_fn(|index| match (self, index) {
            (Self::Cga, ..64) => ega_colour(EGA_ATTRIBUTES[index & 7 | index >> 1 & 8]),
            (Self::Ega, ..64) => ega_colour(index as u8),
            (Self::Vga, ..16) => ega_colour(EGA_ATTRIBUTES[index]),
            (Self::Vga, 16..32) => [GREYS[index - 16]; 3],
            // A component climbs for four hues, stays for eight, falls for four, and rests.
            (Self::Vga, 32..248) => [0, 16, 8].map(|lead| {
                let hue = (index - 32 + lead) % 24;
                RINGS[(index - 32) / 24][hue.min(4).min(16_usize.saturating_sub(hue))]
            }),
            _ => [0; 3],
        })
    }
}

impl Pc {
    pub(crate) fn set_dac(&mut self, index: u8, colour: [u8; 3]) {
        self.clock.spend(4 * PORT_NANOS);
        self.vga.dac.set(index, colour, self.clock.now());
    }

    pub(crate) fn get_dac(&mut self, index: u8) -> [u8; 3] {
        self.clock.spend(4 * PORT_NANOS);
        self.vga.dac.colours[usize::from(index)]
    }

    /// Function 0Bh: the CGA's background colour, or one of its two palettes.
    pub(crate) fn select_cga_colours(&mut self, palette: bool, value: u8) {
        let graphics = self.vga.is_graphics();
        let registers = &mut self.vga.attribute.registers;
        let (bit, on) = if palette { (0x01, value & 1 != 0) } else { (0x10, value & 0x10 != 0) };
        if !palette {
            registers[Attribute::OVERSCAN] = ega_200_attributes()[usize::from(value & 15)];
        }
        if graphics && !palette {
            registers[0] = registers[Attribute::OVERSCAN];
        }
        if matches!(self.video_mode(), 4 | 5) {
            for entry in &mut self.vga.attribute.registers[1..4] {
                *entry = if on { *entry | bit } else { *entry & !bit };
            }
        }
    }

    pub(super) fn palette_service<P: Probe>(&mut self, probe: &mut P) {
        let [bl, bh] = self.cpu.get(Reg::Bx).to_le_bytes();
        let table = self.cpu.pointer(Seg::Es, Reg::Dx);
        let block = (0..self.cpu.get(Reg::Cx).min(256))
            .map(|at| (bl.wrapping_add(at as u8), table.plus(3 * at)));
        let attribute = &mut self.vga.attribute;
        let page_shift = if attribute.has_sixteen_pages() { 0 } else { 2 };
        match self.cpu.half(Half::Al) {
            0x00 => {
                if let Some(register) = attribute.registers.get_mut(usize::from(bl)) {
                    *register = bh;
                }
            }
            0x01 => attribute.registers[Attribute::OVERSCAN] = bh,
            0x02 => {
                let values: [u8; 17] = self.peek(table.linear());
                self.vga.attribute.registers[..16].copy_from_slice(&values[..16]);
                self.vga.attribute.registers[Attribute::OVERSCAN] = values[16];
            }
            0x03 => attribute.set_mode(Attribute::BLINK, bl & 1 != 0),
            0x07 => self.cpu.set_half(
                Half::Bh,
                attribute.registers.get(usize::from(bl)).map_or(0, |&value| value),
            ),
            0x08 => self.cpu.set_half(Half::Bh, attribute.registers[Attribute::OVERSCAN]),
            0x09 => {
                let registers = attribute.registers;
                self.store_bytes(
                    table,
                    &[&registers[..16], &[registers[Attribute::OVERSCAN]]].concat(),
                    probe,
                );
            }
            0x10 => {
                self.set_dac(bl, [Half::Dh, Half::Ch, Half::Cl].map(|half| self.cpu.half(half)))
            }
            0x12 => block.for_each(|(index, place)| self.set_dac(index, self.peek(place.linear()))),
            0x13 if bl == 0 => attribute.set_mode(Attribute::SIXTEEN_PAGES, bh & 1 != 0),
            0x13 => attribute.registers[Attribute::COLOUR_SELECT] = bh << page_shift & 0x0F,
            0x15 => {
                for (half, level) in
                    [Half::Dh, Half::Ch, Half::Cl].into_iter().zip(self.get_dac(bl))
                {
                    self.cpu.set_half(half, level);
                }
            }
            0x17 => block.for_each(|(index, place)| {
                let colour = self.get_dac(index);
                self.store_bytes(place, &colour, probe);
            }),
            0x18 => self.vga.dac.mask = bl,
            0x19 => self.cpu.set_half(Half::Bl, self.vga.dac.mask),
            0x1A => {
                self.cpu.set_half(Half::Bl, attribute.has_sixteen_pages().into());
                self.cpu.set_half(
                    Half::Bh,
                    attribute.registers[Attribute::COLOUR_SELECT] >> page_shift,
                );
            }
            0x1B => block.for_each(|(index, _)| {
                let [red, green, blue] = self.get_dac(index).map(u32::from);
                self.set_dac(index, [((30 * red + 59 * green + 11 * blue + 50) / 100) as u8; 3]);
            }),
            _ => self.unknown_service(0x10),
        }
        self.vga.reconfigure();
    }
}
