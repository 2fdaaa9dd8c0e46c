//! Setting a video mode.

use std::array;
use std::sync::Arc;

use octant_machine::{Probe, Work};

use super::mode_table::{Mode, describe};
use super::palette::{DacTable, EGA_ATTRIBUTES, ega_200_attributes};
use super::{mouse, text};
use crate::FarPtr;
use crate::board::Board;
use crate::costs::firmware;
use crate::devices::Mouse;
use crate::map::{data, rom, vector};
use crate::timing::Repeated;
use crate::vga::{Attribute, Extension, Packing};

pub const TEXT_MODE: u8 = 3;
/// Added to a mode's number.
pub(super) const KEEP_MEMORY: u8 = 0x80;
/// Bits of [`data::MODE_OPTIONS`].
pub(super) const KEEP_PALETTE: u8 = 0x08;
pub(super) const LINES_400: u8 = 0x10;
pub(super) const LINES_200: u8 = 0x80;

/// CRT controller registers 0 to 5, and the offset.
const FORTY_COLUMNS: ([u8; 6], u8) = ([0x2D, 0x27, 0x28, 0x90, 0x2B, 0x80], 0x14);
const EIGHTY_COLUMNS: ([u8; 6], u8) = ([0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80], 0x28);

/// The miscellaneous output register, and the CRT controller's 6, 7, 10h to 12h, 15h and 16h.
const SCAN_350: (u8, [u8; 7]) = (0xA3, [0xBF, 0x1F, 0x83, 0x85, 0x5D, 0x63, 0xBA]);
const SCAN_400: (u8, [u8; 7]) = (0x63, [0xBF, 0x1F, 0x9C, 0x8E, 0x8F, 0x96, 0xB9]);
const SCAN_480: (u8, [u8; 7]) = (0xE3, [0x0B, 0x3E, 0xEA, 0x8C, 0xDF, 0xE7, 0x04]);

/// VESA's timings for 60 Hz.
const HUNDRED_COLUMNS: ([u8; 6], u8) = ([0x7F, 0x63, 0x64, 0x82, 0x69, 0x19], 0x32);
const WIDEST: ([u8; 6], u8) = ([0xA3, 0x7F, 0x80, 0x86, 0x83, 0x94], 0x40);
const SCAN_600: (u8, [u8; 7]) = (0x23, [0x72, 0xF0, 0x59, 0x8D, 0x57, 0x58, 0x73]);
const SCAN_768: (u8, [u8; 7]) = (0xE3, [0x24, 0xFD, 0x03, 0x89, 0xFF, 0x00, 0x25]);

pub(super) fn rom_font(height: u8) -> FarPtr {
    match height {
        8 => rom::FONT_8,
        14 => rom::FONT_14,
        _ => rom::FONT_16,
    }
}

fn attribute_palette(number: u8, mode: Mode) -> [u8; 16] {
    let mut palette = ega_200_attributes();
    match number {
        0x04 | 0x05 => {
            palette[..8].copy_from_slice(&[0x00, 0x13, 0x15, 0x17, 0x02, 0x04, 0x06, 0x07])
        }
        0x06 => palette[1..].fill(0x17),
        0x0D | 0x0E => {}
        0x0F => {
            palette = array::from_fn(|value| [0x00, 0x07, 0x3F, 0x3F][value & 1 | value >> 1 & 2])
        }
        0x11 => palette = array::from_fn(|value| [0x00, 0x3F][value & 1]),
        _ if mode.packing == Some(Packing::Bytes) => palette = array::from_fn(|value| value as u8),
        _ => palette = EGA_ATTRIBUTES,
    }
    palette
}

pub(super) fn boot_video(board: &mut Board) {
    // 256 KB and a colour display; a VGA in charge, with 400 lines for text.
    board.poke16(data::VIDEO_CONTROL, 0xF960);
    board.poke8(data::MODE_OPTIONS, 0x41 | LINES_400);
    board.poke16(data::CRTC_PORT, 0x3D4);
}

pub fn set_video_mode<P: Probe>(board: &mut Board, request: u8, probe: &mut P) {
    let number = request & !KEEP_MEMORY;
    let Some(mut mode) = describe(number) else {
        let kind = if number > 0x13 { "a maker's own SVGA mode" } else { "monochrome or PCjr" };
        return board.unsupported(format!("video mode {number:02X}h ({kind})"));
    };
    let began = board.clock.now();
    let options = board.peek8(data::MODE_OPTIONS);
    if mode.packing.is_none() {
        if board.vga.is_graphics() {
            board.last_graphics = Some(Arc::new((board.vga.clone(), began)));
        }
        if options & LINES_400 == 0 {
            mode.height = if options & LINES_200 != 0 { 200 } else { 350 };
        }
    }
    program_registers(board, number, mode);
    if options & KEEP_PALETTE == 0 {
        board.vga.dac.colours = DacTable::of_mode(number, mode).colours();
        board.vga.dac.mask = 0xFF;
        board.clock.spend(3 * 256 * board.model.port_write());
    }
    if request & KEEP_MEMORY == 0 {
        let (blank, words) = match mode.packing {
            None => ([b' ', 7, 0, 0], 0x4000),
            Some(Packing::CgaColour | Packing::CgaMono) => ([0; 4], 0x4000),
            Some(Packing::Bytes) if mode.is_extended() => {
                ([0; 4], 4 * u32::from(mode.columns) * u32::from(mode.height))
            }
            Some(_) => ([0; 4], 0x8000),
        };
        board.vga.clear_all(blank, probe);
        board.clock.spend(words * board.video_word_nanos(Repeated::Store));
    }
    describe_mode_in_data_area(board, number, mode);
    let font = rom_font(mode.character_height());
    board.set_vector(vector::GRAPHICS_FONT, font);
    if mode.packing.is_none() {
        text::load_text_font(board, font, mode.character_height(), 0..256, 0);
        text::set_cursor_shape(board, 6, 7);
    }
    board.clock.charge(firmware::SET_MODE);
    board.vga.resynchronise(board.clock.now());
    probe.work(Work::Drawing, board.clock.now() - began);
    board.counters.mode_setting += board.clock.now() - began;
    board.mouse.range = Mouse::reset(mouse::mouse_height(board)).range;
}

fn describe_mode_in_data_area(board: &mut Board, number: u8, mode: Mode) {
    board.poke8(data::VIDEO_MODE, number);
    board.poke16(data::COLUMNS, mode.columns.into());
    board.poke16(data::PAGE_SIZE, mode.page_size);
    board.poke16(data::PAGE_START, 0);
    (0..8).for_each(|page| board.poke16(data::CURSORS + 2 * page, 0));
    board.poke8(data::ACTIVE_PAGE, 0);
    board.poke8(data::LAST_ROW, (mode.height / u16::from(mode.character_height()) - 1) as u8);
    board.poke16(data::CHARACTER_HEIGHT, mode.character_height().into());
}

fn program_registers(board: &mut Board, number: u8, mode: Mode) {
    use Packing::*;
    let slow = mode.columns == 40 && mode.packing != Some(Bytes);
    let ((horizontal, offset), kilohertz) = match mode.columns {
        100 => (HUNDRED_COLUMNS, 40_000),
        128 => (WIDEST, 65_000),
        _ => (if slow { FORTY_COLUMNS } else { EIGHTY_COLUMNS }, 25_175),
    };
    let addresses_per_character =
        if mode.is_extended() && mode.packing == Some(Bytes) { 2 } else { 1 };
    let offset = offset * addresses_per_character;
    let (miscellaneous, [total, overflow, retrace, retrace_end, end, blank, blank_end]) =
        match mode.height {
            350 => SCAN_350,
            480 => SCAN_480,
            600 => SCAN_600,
            768 => SCAN_768,
            _ => SCAN_400,
        };
    let nine_dots = mode.packing.is_none() && mode.height == 400;
    let doubled = if mode.height == 200 { 0x80 } else { 0 };
    // Map mask and memory mode; the CRT controller's 9, 14h and 17h; the graphics mode and
    // memory map; the attribute mode and the planes shown.
    let [map_mask, memory, scan, underline, addressing, shift, window, attributes, planes] =
        match mode.packing {
            None => [
                0x03,
                0x02,
                doubled | (mode.character_height() - 1),
                0x1F,
                0xA3,
                0x10,
                0x0E,
                0x0C,
                0x0F,
            ],
            Some(CgaColour) => [0x03, 0x02, 0x81, 0x00, 0xA2, 0x30, 0x0F, 0x01, 0x03],
            Some(CgaMono) => [0x01, 0x06, 0x81, 0x00, 0xC2, 0x00, 0x0D, 0x01, 0x01],
            Some(Planar) => [0x0F, 0x06, doubled, 0x00, 0xE3, 0x00, 0x05, 0x01, 0x0F],
            Some(Bytes) => [0x0F, 0x0E, doubled >> 7, 0x40, 0xA3, 0x40, 0x05, 0x41, 0x0F],
        };
    let vga = &mut board.vga;
    vga.crtc.extension = mode.is_extended().then_some(Extension {
        kilohertz,
        addresses_per_character,
        high_start: 0,
        high_offset: 0,
    });
    vga.set_bank(0);
    vga.miscellaneous = miscellaneous | u8::from(nine_dots) << 2;
    vga.sequencer.registers =
        [0x03, u8::from(!nine_dots) | u8::from(slow) << 3, map_mask, 0, memory];
    vga.graphics.registers = [0, 0, 0, 0, 0, shift, window, 0x0F, 0xFF];
    vga.crtc.registers[..6].copy_from_slice(&horizontal);
    vga.crtc.registers[6..0x10].copy_from_slice(&[
        total,
        overflow,
        0,
        // With bit 9 of the line compare, and of the start of blanking.
        0x40 | u8::from(mode.height > 512) << 5 | scan,
        0,
        0,
        0,
        0,
        0,
        0,
    ]);
    vga.crtc.registers[0x10..].copy_from_slice(&[
        retrace,
        retrace_end,
        end,
        offset,
        underline,
        blank,
        blank_end,
        addressing,
        0xFF,
    ]);
    vga.attribute.registers[..16].copy_from_slice(&attribute_palette(number, mode));
    vga.attribute.registers[16..].copy_from_slice(&[
        attributes,
        0,
        planes,
        8 * u8::from(nine_dots),
        0,
    ]);
    (vga.attribute.index, vga.attribute.expects_data) = (Attribute::DISPLAY_ON, false);
}
