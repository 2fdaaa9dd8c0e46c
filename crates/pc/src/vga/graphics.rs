//! The graphics controller: what happens to a byte between the processor and the planes.
//!
//! The four planes' bytes are worked on together, as one `u32` with plane 0 lowest.

use std::ops::Range;

const SET_RESET: usize = 0;
const ENABLE_SET_RESET: usize = 1;
const COLOUR_COMPARE: usize = 2;
const DATA_ROTATE: usize = 3;
const READ_MAP_SELECT: usize = 4;
const MODE: usize = 5;
const MISCELLANEOUS: usize = 6;
const COLOUR_DONT_CARE: usize = 7;
const BIT_MASK: usize = 8;

/// All ones in each plane whose bit is set.
#[inline(always)]
pub(super) fn spread(planes: u8) -> u32 {
    ((u32::from(planes & 0x0F) * 0x0020_4081) & 0x0101_0101) * 0xFF
}

#[inline(always)]
pub(super) fn in_every_plane(byte: u8) -> u32 {
    u32::from(byte) * 0x0101_0101
}

/// The bits that are set in any plane.
#[inline(always)]
pub(super) fn in_any_plane(planes: u32) -> u8 {
    planes.to_le_bytes().into_iter().fold(0, |any, plane| any | plane)
}

#[derive(Clone, Default, Hash)]
pub struct Graphics {
    pub index: u8,
    pub registers: [u8; 9],
}

impl Graphics {
    pub fn write_data(&mut self, value: u8) {
        if let Some(register) = self.registers.get_mut(usize::from(self.index)) {
            *register = value;
        }
    }

    #[inline]
    pub fn read_map(&self) -> usize {
        usize::from(self.registers[READ_MAP_SELECT] & 3)
    }

    #[inline]
    pub fn select_read_map(&mut self, plane: u8) {
        self.index = READ_MAP_SELECT as u8;
        self.registers[READ_MAP_SELECT] = plane;
    }

    pub fn interleaves_shift(&self) -> bool {
        self.registers[MODE] & 0x20 != 0
    }

    /// The processor's addresses that reach the card.
    pub fn window(&self) -> Range<u32> {
        match self.registers[MISCELLANEOUS] >> 2 & 3 {
            0 => 0xA_0000..0xC_0000,
            1 => 0xA_0000..0xB_0000,
            2 => 0xB_0000..0xB_8000,
            _ => 0xB_8000..0xC_0000,
        }
    }

    pub fn copies_latches(&self) -> bool {
        match self.registers[MODE] & 3 {
            1 => true,
            _ => self.registers[BIT_MASK] == 0,
        }
    }

    /// Whether a byte gets to the planes as it is.
    pub fn is_transparent(&self) -> bool {
        let registers = &self.registers;
        registers[MODE] & 3 == 0
            && registers[ENABLE_SET_RESET] & 0x0F == 0
            && registers[DATA_ROTATE] & 0x1F == 0
            && registers[BIT_MASK] == 0xFF
    }

    pub fn compares_colours(&self) -> bool {
        self.registers[MODE] & 8 != 0
    }

    /// Read mode 1: a bit for each of the eight pixels that has the colour looked for.
    pub fn compare(&self, latches: u32) -> u8 {
        let differing = latches ^ spread(self.registers[COLOUR_COMPARE]);
        !in_any_plane(differing & spread(self.registers[COLOUR_DONT_CARE]))
    }

    /// What a write puts into the planes, and which bits of it are not simply the latches'.
    pub fn combine(&self, value: u8, latches: u32) -> (u32, u8) {
        let registers = &self.registers;
        let rotated = value.rotate_right(u32::from(registers[DATA_ROTATE] & 7));
        let set_reset = spread(registers[SET_RESET]);
        let (data, bits) = match registers[MODE] & 3 {
            0 => {
                let forced = spread(registers[ENABLE_SET_RESET]);
                (in_every_plane(rotated) & !forced | set_reset & forced, registers[BIT_MASK])
            }
            1 => (latches, 0),
            2 => (spread(value), registers[BIT_MASK]),
            _ => (set_reset, rotated & registers[BIT_MASK]),
        };
        let data = match registers[DATA_ROTATE] >> 3 & 3 {
            0 => data,
            1 => data & latches,
            2 => data | latches,
            _ => data ^ latches,
        };
        (data & in_every_plane(bits) | latches & !in_every_plane(bits), bits)
    }
}
