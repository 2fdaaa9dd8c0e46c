//! The video BIOS's functions (interrupt 10h).

use octant_machine::Probe;

use super::modes::{KEEP_PALETTE, LINES_200, LINES_400, rom_font};
use super::state::VGA_COLOUR;
use super::text::bios_mix;
use super::{Position, Window, mode_table, modes, palette, state, text, vesa};
use crate::board::Board;
use crate::costs::firmware;
use crate::cpu::{Half, Reg, Seg};
use crate::map::{data, rom, vector};
use crate::vga::Sequencer;

pub(super) fn video_service<P: Probe>(board: &mut Board, probe: &mut P) {
    let [al, ah] = board.cpu.get(Reg::Ax).to_le_bytes();
    let [bl, bh] = board.cpu.get(Reg::Bx).to_le_bytes();
    let [cx, dx] = [Reg::Cx, Reg::Dx].map(|register| board.cpu.get(register));
    // A mode with one page has only one cursor, whatever BH holds.
    let single_page = matches!(mode_table::video_mode(board), 0x04..=0x06 | 0x11..);
    let page = if single_page { 0 } else { bh & 7 };
    match ah {
        0x00 => modes::set_video_mode(board, al, probe),
        0x01 => text::set_cursor_shape(board, (cx >> 8) as u8, cx as u8),
        0x02 => text::set_cursor(board, page, dx.into()),
        0x03 => {
            board.cpu.set(Reg::Dx, text::cursor(board, page).into());
            board.cpu.set(Reg::Cx, board.peek16(data::CURSOR_SHAPE));
        }
        // No light pen.
        0x04 => board.cpu.set_half(Half::Ah, 0),
        0x05 => text::show_page(board, al & 7),
        0x06 | 0x07 => {
            let lines = if ah == 0x06 { i16::from(al) } else { -i16::from(al) };
            text::scroll(board, Window { first: cx.into(), last: dx.into() }, lines, bh, probe);
        }
        0x08 => board.cpu.set(
            Reg::Ax,
            u16::from_le_bytes(text::read_character(board, page, text::cursor(board, page))),
        ),
        0x09 | 0x0A => {
            let colour = (ah == 0x09 || mode_table::surface(board, page).is_some()).then_some(bl);
            repeat_character(board, page, al, colour, cx, probe);
        }
        0x0B => under_the_beam(board, |board| palette::select_cga_colours(board, bh != 0, bl)),
        0x0C | 0x0D => {
            let Some(surface) = mode_table::surface(board, page) else { return };
            board.spend_drawing(board.clock.nanos(firmware::PIXEL, 2), probe);
            if ah == 0x0C {
                board.plot(surface, cx, dx, al, bios_mix(surface, al), probe);
            } else {
                board.cpu.set_half(Half::Al, board.vga.pixel(surface, cx, dx));
            }
        }
        0x0E => text::teletype(
            board,
            text::active_page(board),
            al,
            mode_table::surface(board, 0).map(|_| bl),
            probe,
        ),
        0x0F => {
            board.cpu.set(
                Reg::Ax,
                u16::from_le_bytes([mode_table::video_mode(board), text::text_columns(board)]),
            );
            board.cpu.set_half(Half::Bh, text::active_page(board));
        }
        0x10 => under_the_beam(board, |board| palette::palette_service(board, probe)),
        0x11 => font_service(board),
        0x12 => alternate_service(board, al, bl),
        0x13 => write_string(board, page, al, bl, probe),
        0x1A => {
            board.cpu.set_half(Half::Al, ah);
            board.cpu.set(Reg::Bx, VGA_COLOUR.into());
        }
        0x1B => state::report_state(board, probe),
        0x1C => state::state_service(board, al, cx, probe),
        0x4F => vesa::vesa_service(board, al, probe),
        // Probes for makers' chips, for Hercules and for multitaskers. Leaving the registers as
        // they are is the answer.
        0x30 | 0x5F | 0x6F | 0x70 | 0xCC | 0xEF | 0xFA | 0xFE | 0xFF => {}
        _ => board.unknown_service(0x10),
    }
}

/// For a function that programs call between one scan line and the next.
fn under_the_beam(board: &mut Board, service: impl FnOnce(&mut Board)) {
    let before = board.vga.display();
    service(board);
    board.vga.note_change(before, board.clock.now());
}

fn repeat_character<P: Probe>(
    board: &mut Board,
    page: u8,
    character: u8,
    colour: Option<u8>,
    count: u16,
    probe: &mut P,
) {
    let (start, columns) = (text::cursor(board, page), u32::from(text::text_columns(board)));
    for cell in (u32::from(start.column)..).take(count.into()) {
        let row = u32::from(start.row) + cell / columns;
        if row < text::text_rows(board).into() {
            let at = Position { column: (cell % columns) as u8, row: row as u8 };
            text::put_character(board, page, at, character, colour, probe);
        }
    }
}

fn write_string<P: Probe>(board: &mut Board, page: u8, options: u8, colour: u8, probe: &mut P) {
    let (moves_cursor, has_attributes) = (options & 1 != 0, options & 2 != 0);
    let width = 1 + usize::from(has_attributes);
    let text = board.load_bytes(
        board.cpu.pointer(Seg::Es, Reg::Bp),
        usize::from(board.cpu.get(Reg::Cx)) * width,
    );
    let before = text::cursor(board, page);
    text::set_cursor(board, page, board.cpu.get(Reg::Dx).into());
    for item in text.chunks(width) {
        text::teletype(board, page, item[0], Some(*item.get(1).unwrap_or(&colour)), probe);
    }
    if !moves_cursor {
        text::set_cursor(board, page, before);
    }
}

fn font_service(board: &mut Board) {
    let function = board.cpu.half(Half::Al);
    let [bl, bh] = board.cpu.get(Reg::Bx).to_le_bytes();
    let [cx, dx] = [Reg::Cx, Reg::Dx].map(|register| u32::from(board.cpu.get(register)));
    let table = board.cpu.pointer(Seg::Es, Reg::Bp);
    let in_rom = |height| (rom_font(height), height);
    match function {
        0x00..=0x02 | 0x04 | 0x10..=0x12 | 0x14 => {
            let ((glyphs, height), codes) = match function & 0x0F {
                0 => ((table, bh), dx..dx + cx),
                1 => (in_rom(14), 0..256),
                2 => (in_rom(8), 0..256),
                _ => (in_rom(16), 0..256),
            };
            text::load_text_font(board, glyphs, height, codes, bl);
            if function & 0x10 != 0 {
                text::fit_rows(board, height);
            }
        }
        0x03 => *board.vga.sequencer.register(Sequencer::CHARACTER_MAP_SELECT) = bl,
        0x20 => board.set_vector(vector::UPPER_FONT, table),
        0x21..=0x24 => {
            let choices = [(table, cx as u8), in_rom(14), in_rom(8), in_rom(16)];
            let (glyphs, height) = choices[usize::from(function - 0x21)];
            let rows = [dx as u8, 14, 25, 43].get(usize::from(bl)).map_or(25, |&rows| rows);
            board.set_vector(vector::GRAPHICS_FONT, glyphs);
            board.poke16(data::CHARACTER_HEIGHT, height.into());
            board.poke8(data::LAST_ROW, rows.saturating_sub(1));
        }
        0x30 => {
            let font = match bh {
                0 => board.vector(vector::UPPER_FONT),
                1 => board.vector(vector::GRAPHICS_FONT),
                2 | 5 => rom::FONT_14,
                3 => rom::FONT_8,
                4 => rom::FONT_8.plus(128 * 8),
                _ => rom::FONT_16,
            };
            board.cpu.set_pointer(Seg::Es, Reg::Bp, font);
            board.cpu.set(Reg::Cx, board.peek16(data::CHARACTER_HEIGHT));
            board.cpu.set_half(Half::Dl, board.peek8(data::LAST_ROW));
        }
        _ => board.unknown_service(0x10),
    }
}

fn alternate_service(board: &mut Board, setting: u8, function: u8) {
    let options = board.peek8(data::MODE_OPTIONS);
    let switched = |value: u8, bit: u8| if setting == 0 { value & !bit } else { value | bit };
    match function {
        // Colour, 256 KB, and the switches of an enhanced display.
        0x10 => {
            board.cpu.set(Reg::Bx, 0x0003);
            return board.cpu.set(Reg::Cx, 0x0009);
        }
        0x30 => {
            let lines = [LINES_200, 0].get(usize::from(setting)).map_or(LINES_400, |&lines| lines);
            board.poke8(data::MODE_OPTIONS, options & !(LINES_200 | LINES_400) | lines);
        }
        0x31 => board.poke8(data::MODE_OPTIONS, switched(options, KEEP_PALETTE)),
        0x36 => {
            let clocking = board.vga.sequencer.register(Sequencer::CLOCKING_MODE);
            *clocking = switched(*clocking, Sequencer::SCREEN_OFF);
        }
        // Print screen; and addressing on, grey summing off and cursor emulation on, as ever.
        0x20 => {}
        0x32 | 0x34 if setting == 0 => {}
        0x33 if setting == 1 => {}
        // Probes for makers' chips, which a plain VGA ignores.
        0x00..=0x0F | 0x37.. => return,
        _ => {
            return board.unsupported(format!("video BIOS function 12h with BL={function:02X}h"));
        }
    }
    board.cpu.set_half(Half::Al, 0x12);
}
