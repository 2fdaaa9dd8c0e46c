//! The default colours, and the palette functions (interrupt 10h, 0Bh and 10h).

use std::array;

use octant_machine::Probe;

use super::mode_table::{self, Mode};
use crate::board::Board;
use crate::cpu::{Half, Reg, Seg};
use crate::vga::{Attribute, Packing};

/// The sixteen usual colours among the EGA's 64.
pub const EGA_ATTRIBUTES: [u8; 16] = [0, 1, 2, 3, 4, 5, 20, 7, 56, 57, 58, 59, 60, 61, 62, 63];

/// The same on a 200-line monitor, where bit 4 is intensity.
pub fn ega_200_attributes() -> [u8; 16] {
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
    pub fn of_mode(number: u8, mode: Mode) -> Self {
        match number {
            0x04..=0x0E => Self::Cga,
            _ if mode.packing == Some(Packing::Bytes) => Self::Vga,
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

/// Function 0Bh: the CGA's background colour, or one of its two palettes.
pub fn select_cga_colours(board: &mut Board, palette: bool, value: u8) {
    let graphics = board.vga.is_graphics();
    let registers = &mut board.vga.attribute.registers;
    let (bit, on) = if palette { (0x01, value & 1 != 0) } else { (0x10, value & 0x10 != 0) };
    if !palette {
        registers[Attribute::OVERSCAN] = ega_200_attributes()[usize::from(value & 15)];
    }
    if graphics && !palette {
        registers[0] = registers[Attribute::OVERSCAN];
    }
    if matches!(mode_table::video_mode(board), 4 | 5) {
        for entry in &mut board.vga.attribute.registers[1..4] {
            *entry = if on { *entry | bit } else { *entry & !bit };
        }
    }
}

pub(super) fn palette_service<P: Probe>(board: &mut Board, probe: &mut P) {
    let [bl, bh] = board.cpu.get(Reg::Bx).to_le_bytes();
    let table = board.cpu.pointer(Seg::Es, Reg::Dx);
    let block = (0..board.cpu.get(Reg::Cx).min(256))
        .map(|at| (bl.wrapping_add(at as u8), table.plus(3 * at)));
    let attribute = &mut board.vga.attribute;
    let page_shift = if attribute.has_sixteen_pages() { 0 } else { 2 };
    match board.cpu.half(Half::Al) {
        0x00 => {
            if let Some(register) = attribute.registers.get_mut(usize::from(bl)) {
                *register = bh;
            }
        }
        0x01 => attribute.registers[Attribute::OVERSCAN] = bh,
        0x02 => {
            let values: [u8; 17] = board.peek(table.linear());
            board.vga.attribute.registers[..16].copy_from_slice(&values[..16]);
            board.vga.attribute.registers[Attribute::OVERSCAN] = values[16];
        }
        0x03 => attribute.set_mode(Attribute::BLINK, bl & 1 != 0),
        0x07 => board
            .cpu
            .set_half(Half::Bh, attribute.registers.get(usize::from(bl)).map_or(0, |&value| value)),
        0x08 => board.cpu.set_half(Half::Bh, attribute.registers[Attribute::OVERSCAN]),
        0x09 => {
            let registers = attribute.registers;
            board.store_bytes(
                table,
                &[&registers[..16], &[registers[Attribute::OVERSCAN]]].concat(),
                probe,
            );
        }
        0x10 => board.set_dac(bl, [Half::Dh, Half::Ch, Half::Cl].map(|half| board.cpu.half(half))),
        0x12 => block.for_each(|(index, place)| board.set_dac(index, board.peek(place.linear()))),
        0x13 if bl == 0 => attribute.set_mode(Attribute::SIXTEEN_PAGES, bh & 1 != 0),
        0x13 => attribute.registers[Attribute::COLOUR_SELECT] = bh << page_shift & 0x0F,
        0x15 => {
            for (half, level) in [Half::Dh, Half::Ch, Half::Cl].into_iter().zip(board.get_dac(bl)) {
                board.cpu.set_half(half, level);
            }
        }
        0x17 => block.for_each(|(index, place)| {
            let colour = board.get_dac(index);
            board.store_bytes(place, &colour, probe);
        }),
        0x18 => board.vga.dac.mask = bl,
        0x19 => board.cpu.set_half(Half::Bl, board.vga.dac.mask),
        0x1A => {
            board.cpu.set_half(Half::Bl, attribute.has_sixteen_pages().into());
            board
                .cpu
                .set_half(Half::Bh, attribute.registers[Attribute::COLOUR_SELECT] >> page_shift);
        }
        0x1B => block.for_each(|(index, _)| {
            let [red, green, blue] = board.get_dac(index).map(u32::from);
            board.set_dac(index, [((30 * red + 59 * green + 11 * blue + 50) / 100) as u8; 3]);
        }),
        _ => board.unknown_service(0x10),
    }
    board.vga.reconfigure();
}
