//! Pixels and characters by position, for the BIOS and the Graph unit. They go straight to the
//! planes, as if the routine had set the registers for itself and put them back afterwards.

use octant_machine::{Cell, PeriodTime, Probe};

use super::access::cell;
use super::graphics::{in_every_plane, spread};
use super::memory::EXTENDED_PLANE_SIZE;
use super::{PLANE_SIZE, Vga};

/// The second half of the CGA's memory holds the odd rows.
const ODD_ROWS: usize = 0x2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// 256 colours.
    Bytes,
    Planar,
    /// Modes 4 and 5.
    CgaColour,
    /// Mode 6.
    CgaMono,
}

/// How a new pixel combines with the old one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mix {
    #[default]
    Copy,
    Xor,
    Or,
    And,
}

/// A page of one of the BIOS's graphics modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Surface {
    pub packing: Packing,
    pub width: u16,
    pub height: u16,
    /// Within a plane.
    pub start: u16,
    /// In a Super VGA mode, addresses wrap only after the whole megabyte.
    pub is_extended: bool,
}

impl Surface {
    pub fn bits_per_pixel(self) -> u32 {
        match self.packing {
            Packing::Bytes => 8,
            Packing::Planar => 4,
            Packing::CgaColour => 2,
            Packing::CgaMono => 1,
        }
    }

    fn offsets_for_eight(self) -> u32 {
        if self.packing == Packing::Bytes { 2 } else { 1 }
    }

    /// The offset, the plane (0 stands for all of a planar pixel's), and the bits of the byte.
    #[inline]
    fn locate(self, x: u16, y: u16) -> (u32, usize, u8) {
        let (x, y, width) = (usize::from(x), usize::from(y), usize::from(self.width));
        let cga_row = y % 2 * ODD_ROWS + y / 2 * 80;
        let (offset, plane, bits) = match self.packing {
            Packing::Bytes => ((y * width + x) / 4, x % 4, 0xFF),
            Packing::Planar => (y * width / 8 + x / 8, 0, 0x80 >> (x % 8)),
            Packing::CgaColour => ((cga_row + x / 4) & !1, x / 4 % 2, 0xC0 >> (x % 4 * 2)),
            Packing::CgaMono => (cga_row + x / 8, 0, 0x80 >> (x % 8)),
        };
        let size = match self.packing {
            _ if self.is_extended => EXTENDED_PLANE_SIZE,
            Packing::Bytes => PLANE_SIZE / 4,
            _ => PLANE_SIZE,
        };
        (((usize::from(self.start) + offset) & (size - 1)) as u32, plane, bits)
    }

    pub fn cell(self, x: u16, y: u16) -> Cell {
        let (offset, plane, bits) = self.locate(x, y);
        Cell { address: cell(offset, plane), bits }
    }
}

impl Vga {
    #[inline]
    pub fn pixel(&self, surface: Surface, x: u16, y: u16) -> u8 {
        let (offset, plane, bits) = surface.locate(x, y);
        let planes = (self.planes(offset) & in_every_plane(bits)) >> bits.trailing_zeros();
        match surface.packing {
            Packing::Planar => (planes.wrapping_mul(0x0102_0408) >> 24) as u8,
            _ => planes.to_le_bytes()[plane],
        }
    }

    #[inline]
    pub fn put_pixel(&mut self, surface: Surface, x: u16, y: u16, colour: u8, mix: Mix) {
        let (offset, plane, bits) = surface.locate(x, y);
        let (new, mask) = match surface.packing {
            Packing::Planar => (spread(colour), in_every_plane(bits)),
            _ => (in_every_plane(colour << bits.trailing_zeros()), u32::from(bits) << (8 * plane)),
        };
        let old = self.planes(offset);
        let mixed = match mix {
            Mix::Copy => new,
            Mix::Xor => old ^ new,
            Mix::Or => old | new,
            Mix::And => old & new,
        };
        self.set_planes(offset, old & !mask | mixed & mask);
    }

    /// Moves the eight pixels from `x` on, a multiple of eight, from one row to another.
    pub fn move_eight<P: Probe>(
        &mut self,
        surface: Surface,
        x: u16,
        rows: [u16; 2],
        now: PeriodTime,
        probe: &mut P,
    ) {
        for step in 0..surface.offsets_for_eight() {
            let [from, to] = rows.map(|y| surface.locate(x, y).0 + step);
            self.set_planes(to, self.planes(from));
            probe.copy(cell(from, 0), cell(to, 0), 4, now);
        }
    }

    /// In the CGA's modes `colour` is a whole byte of pixels.
    pub fn clear_eight<P: Probe>(
        &mut self,
        surface: Surface,
        x: u16,
        y: u16,
        colour: u8,
        probe: &mut P,
    ) {
        let planes = if surface.packing == Packing::Planar {
            spread(colour)
        } else {
            in_every_plane(colour)
        };
        self.clear(
            surface.locate(x, y).0,
            surface.offsets_for_eight() as usize,
            planes.to_le_bytes(),
            probe,
        );
    }

    /// The character and the attribute at a text mode's `address`.
    #[inline]
    pub fn text_cell(&self, address: u16) -> [u8; 2] {
        let [character, attribute, ..] = self.planes(address.wrapping_mul(2).into()).to_le_bytes();
        [character, attribute]
    }

    /// `from` is the address that the cell is moved from, if it is not new.
    #[inline]
    pub fn set_text_cell<P: Probe>(
        &mut self,
        address: u16,
        content: [u8; 2],
        from: Option<u16>,
        now: PeriodTime,
        probe: &mut P,
    ) {
        let offset = u32::from(address.wrapping_mul(2));
        self.memory[4 * offset as usize..][..2].copy_from_slice(&content);
        match from {
            Some(from) => probe.copy(cell(from.wrapping_mul(2).into(), 0), cell(offset, 0), 1, now),
            None => probe.write(Cell { address: cell(offset, 0), bits: 0xFF }, now),
        }
    }

    /// Stores a glyph's rows in plane 2, where each has room for 32.
    pub fn load_glyph(&mut self, font_offset: usize, code: u8, rows: &[u8]) {
        for (y, &row) in rows.iter().enumerate().take(32) {
            self.memory[4 * (font_offset + 32 * usize::from(code) + y) + 2] = row;
        }
    }
}
