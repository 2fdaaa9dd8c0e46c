//! The sixteen graphics modes, and the stages of setting one.

use octant_machine::PeriodTime;

pub const TEXT_COLUMNS: u16 = 40;
pub const TEXT_ROWS: u8 = 24;
pub const WINDOW_ROWS: u8 = 4;

#[derive(Clone, Copy)]
pub struct Mode {
    pub number: u8,
    pub antic: u8,
    pub columns: u16,
    pub rows: u8,
    /// In a pixel. A character has 8.
    pub bits: u8,
    pub bytes_per_row: u16,
    /// From the start of the screen to the top of memory, the text window included.
    pub reserved: u16,
}

const fn mode(number: u8, antic: u8, columns: u16, rows: u8, bits: u8, reserved: u16) -> Mode {
    Mode { number, antic, columns, rows, bits, bytes_per_row: columns * bits as u16 / 8, reserved }
}

const MODES: &[Mode; 16] = &[
    mode(0, 0x2, 40, 24, 8, 960),
    mode(1, 0x6, 20, 24, 8, 640),
    mode(2, 0x7, 20, 12, 8, 400),
    mode(3, 0x8, 40, 24, 2, 400),
    mode(4, 0x9, 80, 48, 1, 640),
    mode(5, 0xA, 80, 48, 2, 1120),
    mode(6, 0xB, 160, 96, 1, 2080),
    mode(7, 0xD, 160, 96, 2, 4000),
    mode(8, 0xF, 320, 192, 1, 7856),
    mode(9, 0xF, 80, 192, 4, 7856),
    mode(10, 0xF, 80, 192, 4, 7856),
    mode(11, 0xF, 80, 192, 4, 7856),
    mode(12, 0x4, 40, 24, 8, 1120),
    mode(13, 0x5, 40, 12, 8, 640),
    mode(14, 0xC, 160, 192, 1, 4000),
    mode(15, 0xE, 160, 192, 2, 7856),
];

impl Mode {
    #[inline(always)]
    pub fn numbered(number: u8) -> &'static Self {
        &MODES[usize::from(number & 15)]
    }

    pub fn is_text(&self) -> bool {
        self.bits == 8
    }

    pub fn visible_rows(&self, window: bool) -> u8 {
        if window && self.can_have_window() { self.rows / 6 * 5 } else { self.rows }
    }

    /// The offset of a pixel's byte, and how far its bits are from the right of it.
    #[inline(always)]
    pub fn place(&self, column: u16, row: u8) -> (u16, u8) {
        let bit = column.wrapping_mul(self.bits.into());
        (u16::from(row) * self.bytes_per_row + bit / 8, 8 - self.bits - bit as u8 % 8)
    }

    #[inline(always)]
    pub fn mask(&self) -> u8 {
        0xFF >> (8 - self.bits)
    }

    /// Widens some bits of a byte to all those of the pixels that they are in, and counts those.
    #[inline]
    pub fn whole_pixels(&self, bits: u8) -> (u8, u32) {
        let pairs = bits | bits >> 1;
        let lowest_bits = match self.bits {
            1 => bits,
            2 => pairs & 0x55,
            _ => (pairs | pairs >> 2) & 0x11,
        };
        (lowest_bits.wrapping_mul(self.mask()), lowest_bits.count_ones())
    }

    pub fn can_have_window(&self) -> bool {
        self.number != 0 && self.gtia_bits() == 0
    }

    pub fn gtia_bits(&self) -> u8 {
        if (9..=11).contains(&self.number) { (self.number - 8) << 6 } else { 0 }
    }
}

#[derive(Clone, Copy, Hash)]
pub struct Request {
    pub mode: u8,
    pub window: bool,
    pub keep_picture: bool,
}

impl Request {
    pub const TEXT: Self = Self { mode: 0, window: false, keep_picture: false };
}

#[derive(Clone, Copy, Hash)]
pub enum Stage {
    Prepared,
    BeamAwaited,
    Built,
}

/// A change of mode that is under way.
#[derive(Clone, Copy, Hash)]
pub struct Opening {
    pub request: Request,
    pub stage: Stage,
    pub began: PeriodTime,
    pub lacks_memory: bool,
}
