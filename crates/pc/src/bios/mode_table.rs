//! What the standard video modes are, and which of them is set.

use crate::board::Board;
use crate::map::data;
use crate::vga::{Packing, Surface};

#[derive(Clone, Copy)]
pub(super) struct Mode {
    /// `None` for text.
    pub packing: Option<Packing>,
    pub columns: u8,
    pub height: u16,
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
        _ => return None,
    };
    Some(Mode { packing, columns, height, page_size })
}

impl Mode {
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
    Some(Surface { packing, width: 8 * u16::from(mode.columns), height: mode.height, start })
}
