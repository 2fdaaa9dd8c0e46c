//! What the video modes are, and which of them is set.

use std::ops::RangeInclusive;

use crate::board::Board;
use crate::map::data;
use crate::vga::{Packing, Surface};

/// VESA's numbers for the Super VGA modes, which are the BIOS's own from 68h on.
pub(super) const VESA_MODES: RangeInclusive<u16> = 0x100..=0x105;
const FIRST_EXTENDED: u8 = 0x68;

/// The BIOS's own number for a mode that may be given by VESA's.
pub fn own_number(number: u16) -> Option<u8> {
    let own = if VESA_MODES.contains(&number) {
        FIRST_EXTENDED + number as u8
    } else {
        number.try_into().ok()?
    };
    describe(own).map(|_| own)
}

#[derive(Clone, Copy)]
pub(super) struct Mode {
    /// `None` for text.
    pub packing: Option<Packing>,
    pub columns: u8,
    pub height: u16,
    /// 0 in a Super VGA mode.
    pub page_size: u16,
}

pub(super) fn describe(number: u8) -> Option<Mode> {
    use Packing::*;
    let (packing, columns, height, page_size) = match number {
        0x00 | 0x01 => (None, 40, 400, 0x0800),
        0x02 | 0x03 => (None, 80, 400, 0x1000),
        0x04 | 0x05 => (Some(CgaColour), 40, 200, 0x4000),
        0x06 => (Some(CgaMono), 80, 200, 0x4000),
        0x0D => (Some(Planar), 40, 200, 0x2000),
        0x0E => (Some(Planar), 80, 200, 0x4000),
        0x0F | 0x10 => (Some(Planar), 80, 350, 0x8000),
        0x11 | 0x12 => (Some(Planar), 80, 480, 0xA000),
        0x13 => (Some(Bytes), 40, 200, 0xFA00),
        0x68 => (Some(Bytes), 80, 400, 0),
        0x69 => (Some(Bytes), 80, 480, 0),
        0x6A => (Some(Planar), 100, 600, 0),
        0x6B => (Some(Bytes), 100, 600, 0),
        0x6C => (Some(Planar), 128, 768, 0),
        0x6D => (Some(Bytes), 128, 768, 0),
        _ => return None,
    };
    Some(Mode { packing, columns, height, page_size })
}

impl Mode {
    pub fn is_extended(self) -> bool {
        self.page_size == 0
    }

    pub fn character_height(self) -> u8 {
        match self.height {
            200 => 8,
            350 => 14,
            _ => 16,
        }
    }
}

pub fn video_mode(board: &Board) -> u8 {
    board.peek8(data::VIDEO_MODE)
}

/// A page of the mode that the BIOS believes to be set, unless that is text.
pub fn surface(board: &Board, page: u8) -> Option<Surface> {
    let mode = describe(video_mode(board))?;
    let packing = mode.packing?;
    let paged = packing == Packing::Planar;
    let start = if paged { mode.page_size.wrapping_mul(page.into()) } else { 0 };
    Some(Surface {
        packing,
        width: 8 * u16::from(mode.columns),
        height: mode.height,
        start,
        is_extended: mode.is_extended(),
    })
}
