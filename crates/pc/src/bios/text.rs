//! Characters on the screen, in text and graphics modes alike: cursor, writing, scrolling, fonts.

use std::ops::Range;

use octant_machine::Probe;

use super::mode_table;
use crate::FarPtr;
use crate::board::Board;
use crate::costs::firmware;
use crate::map::{data, rom, vector};
use crate::timing::Repeated;
use crate::vga::{Mix, Packing, Sequencer, Surface};

pub const BELL: u8 = 7;
pub const BACKSPACE: u8 = 8;

/// Counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub column: u8,
    pub row: u8,
}

/// As in DX, the data area and Crt's `WindMin`.
impl From<u16> for Position {
    fn from(word: u16) -> Self {
        Self { column: word as u8, row: (word >> 8) as u8 }
    }
}

impl From<Position> for u16 {
    fn from(at: Position) -> Self {
        Self::from_le_bytes([at.column, at.row])
    }
}

/// Both corners are inside it.
#[derive(Clone, Copy)]
pub struct Window {
    pub first: Position,
    pub last: Position,
}

pub fn text_columns(board: &Board) -> u8 {
    board.peek8(data::COLUMNS).max(1)
}

pub fn text_rows(board: &Board) -> u8 {
    board.peek8(data::LAST_ROW).saturating_add(1)
}

fn character_height(board: &Board) -> u16 {
    board.peek16(data::CHARACTER_HEIGHT).clamp(1, 32)
}

pub fn whole_screen(board: &Board) -> Window {
    let last = Position { column: text_columns(board) - 1, row: text_rows(board) - 1 };
    Window { first: Position::default(), last }
}

pub fn active_page(board: &Board) -> u8 {
    board.peek8(data::ACTIVE_PAGE)
}

pub fn cursor(board: &Board, page: u8) -> Position {
    board.peek16(data::CURSORS + 2 * u32::from(page & 7)).into()
}

pub fn set_cursor(board: &mut Board, page: u8, at: Position) {
    board.poke16(data::CURSORS + 2 * u32::from(page & 7), at.into());
    if page == active_page(board) {
        board.vga.crtc.set_cursor_location(text_address(board, page, at));
    }
}

/// Shapes meant for the CGA's eight lines are stretched to the font's height.
pub(super) fn set_cursor_shape(board: &mut Board, start: u8, end: u8) {
    board.poke16(data::CURSOR_SHAPE, u16::from_be_bytes([start, end]));
    let height = character_height(board) as u8;
    let (start, end) = match (start, end) {
        (6..=7, 6..=7) if height > 8 => (start + height - 9, end + height - 9),
        (..=7, ..=7) => (start * height / 8, ((end + 1) * height / 8).saturating_sub(1)),
        shape => shape,
    };
    board.vga.crtc.set_cursor_shape(start, end);
}

pub fn show_page(board: &mut Board, page: u8) {
    let start = board.peek16(data::PAGE_SIZE).wrapping_mul(page.into());
    board.poke8(data::ACTIVE_PAGE, page);
    board.poke16(data::PAGE_START, start);
    let address = mode_table::surface(board, page).map_or(start / 2, |surface| surface.start);
    board.vga.set_start_address(address, board.clock.now());
    set_cursor(board, page, cursor(board, page));
}

pub fn text_address(board: &Board, page: u8, at: Position) -> u16 {
    let within = u16::from(at.row) * u16::from(text_columns(board)) + u16::from(at.column);
    (board.peek16(data::PAGE_SIZE) / 2).wrapping_mul(page.into()).wrapping_add(within) % 0x4000
}

/// `colour` is the attribute in a text mode, where `None` keeps the old one.
pub fn put_character<P: Probe>(
    board: &mut Board,
    page: u8,
    at: Position,
    character: u8,
    colour: Option<u8>,
    probe: &mut P,
) {
    if let Some(surface) = mode_table::surface(board, page) {
        return draw_character(board, surface, at, character, colour.unwrap_or(7), probe);
    }
    let address = text_address(board, page, at);
    let attribute = colour.unwrap_or(board.vga.text_cell(address)[1]);
    board.clock.spend(board.clock.nanos(firmware::TEXT_CHARACTER, 1));
    board.vga.set_text_cell(address, [character, attribute], None, board.clock.now(), probe);
}

fn glyph(board: &Board, surface: Surface, character: u8) -> impl Iterator<Item = u8> + use<'_> {
    let cga = matches!(surface.packing, Packing::CgaColour | Packing::CgaMono);
    let first = match character.checked_sub(128) {
        Some(upper) if cga => board.vector(vector::UPPER_FONT).plus(8 * u16::from(upper)),
        _ => {
            board.vector(vector::GRAPHICS_FONT).plus(character_height(board) * u16::from(character))
        }
    };
    (0..character_height(board)).map(move |y| board.peek8(first.plus(y).linear()))
}

/// A glyph of 8 by 8 pixels: the ROM's, or above 127 from the table at vector 1Fh.
pub fn small_glyph(board: &Board, character: u8) -> [u8; 8] {
    let table = if character < 128 { rom::CGA_FONT } else { board.vector(vector::UPPER_FONT) };
    board.peek(table.plus(8 * u16::from(character % 128)).linear())
}

fn corner(board: &Board, at: Position) -> (u16, u16) {
    (8 * u16::from(at.column), character_height(board) * u16::from(at.row))
}

fn draw_character<P: Probe>(
    board: &mut Board,
    surface: Surface,
    at: Position,
    character: u8,
    colour: u8,
    probe: &mut P,
) {
    let (left, top) = corner(board, at);
    let rows: Vec<u8> = glyph(board, surface, character).collect();
    let bus_cycles = rows.len() as u32 * surface.bits_per_pixel();
    board.spend_drawing(board.clock.nanos(firmware::GRAPHICS_CHARACTER, bus_cycles), probe);
    for (y, row) in (top..).zip(rows) {
        for x in 0..8 {
            let ink = if row << x & 0x80 != 0 { colour } else { 0 };
            board.plot(surface, left + x, y, ink, bios_mix(surface, colour), probe);
        }
    }
}

/// The character and attribute. In a graphics mode the pixels are matched against the font.
pub(super) fn read_character(board: &Board, page: u8, at: Position) -> [u8; 2] {
    let Some(surface) = mode_table::surface(board, page) else {
        return board.vga.text_cell(text_address(board, page, at));
    };
    let (left, top) = corner(board, at);
    let row = |y| {
        (0..8)
            .fold(0, |row, x| row << 1 | u8::from(board.vga.pixel(surface, left + x, top + y) != 0))
    };
    let rows: Vec<u8> = (0..character_height(board)).map(row).collect();
    [(0..=255).find(|&code| glyph(board, surface, code).eq(rows.iter().copied())).unwrap_or(0), 0]
}

/// Moves a window's content up by `lines`, or down if they are negative. 0 clears it.
pub fn scroll<P: Probe>(board: &mut Board, window: Window, lines: i16, blank: u8, probe: &mut P) {
    let (page, screen) = (active_page(board), whole_screen(board));
    let columns = window.first.column..=window.last.column.min(screen.last.column);
    let rows = window.first.row..=window.last.row.min(screen.last.row);
    let surface = mode_table::surface(board, page);
    let bus_cycles = surface.map_or(1, |surface| {
        u32::from(character_height(board)) * if surface.packing == Packing::Bytes { 4 } else { 1 }
    });
    for step in 0..rows.len() as u8 {
        let row = if lines < 0 { rows.end() - step } else { rows.start() + step };
        let source = u8::try_from(i16::from(row) + lines)
            .ok()
            .filter(|row| lines != 0 && rows.contains(row));
        let cycles = columns.len() as u32 * bus_cycles;
        let kind = if source.is_some() { Repeated::Move } else { Repeated::Store };
        board.clock.spend(cycles * board.video_word_nanos(kind));
        let (start, now) =
            (text_address(board, page, Position { column: 0, row }), board.clock.now());
        let source_start = source.map(|row| text_address(board, page, Position { column: 0, row }));
        for column in columns.clone() {
            if let Some(surface) = surface {
                scroll_pixels(board, surface, Position { column, row }, source, blank, probe);
            } else {
                let from = source_start.map(|start| start + u16::from(column));
                let content = from.map_or([b' ', blank], |from| board.vga.text_cell(from));
                board.vga.set_text_cell(start + u16::from(column), content, from, now, probe);
            }
        }
    }
}

fn scroll_pixels<P: Probe>(
    board: &mut Board,
    surface: Surface,
    to: Position,
    from_row: Option<u8>,
    blank: u8,
    probe: &mut P,
) {
    let ((x, top), now) = (corner(board, to), board.clock.now());
    let from_top = from_row.map(|row| corner(board, Position { row, ..to }).1);
    for y in 0..character_height(board) {
        match from_top {
            Some(from) => board.vga.move_eight(surface, x, [from + y, top + y], now, probe),
            None => board.vga.clear_eight(surface, x, top + y, blank, probe),
        }
    }
    board.count_pixels(from_top.map_or(0, |_| 8 * u32::from(character_height(board))));
}

/// Writes at the cursor as a terminal would. In a text mode `None` keeps the attribute.
pub fn teletype<P: Probe>(
    board: &mut Board,
    page: u8,
    character: u8,
    colour: Option<u8>,
    probe: &mut P,
) {
    let (screen, at) = (whole_screen(board), cursor(board, page));
    let blank = if mode_table::surface(board, page).is_some() {
        0
    } else {
        read_character(board, page, at)[1]
    };
    type_in_window(board, page, screen, character, blank, probe, |board, at, probe| {
        put_character(board, page, at, character, colour, probe);
    });
}

/// Acts on a control character or lets `put` write another, then wraps and scrolls.
pub fn type_in_window<P: Probe>(
    board: &mut Board,
    page: u8,
    window: Window,
    character: u8,
    blank: u8,
    probe: &mut P,
    put: impl FnOnce(&mut Board, Position, &mut P),
) {
    let mut at = cursor(board, page);
    let mut feeds = false;
    match character {
        BELL => super::bell::ring(board),
        BACKSPACE => at.column -= u8::from(at.column > window.first.column),
        b'\r' => at.column = window.first.column,
        b'\n' => feeds = true,
        _ => {
            put(board, at, probe);
            feeds = at.column >= window.last.column;
            at.column = if feeds { window.first.column } else { at.column + 1 };
        }
    }
    if feeds && at.row >= window.last.row {
        scroll(board, window, 1, blank, probe);
    } else {
        at.row += u8::from(feeds);
    }
    set_cursor(board, page, at);
}

pub(super) fn load_text_font(
    board: &mut Board,
    glyphs: FarPtr,
    height: u8,
    codes: Range<u32>,
    block: u8,
) {
    for (index, code) in (0u16..).zip(codes.take_while(|&code| code < 256)) {
        let rows = board.load_bytes(glyphs.plus(index.wrapping_mul(height.into())), height.into());
        board.vga.load_glyph(Sequencer::font_offset(block), code as u8, &rows);
    }
}

/// Refits the screen to a font of another height, which changes the number of rows.
pub(super) fn fit_rows(board: &mut Board, height: u8) {
    let height = height.clamp(1, 32);
    board.vga.crtc.set_character_height(height);
    let rows =
        (board.vga.crtc.visible_lines() / board.vga.crtc.lines_per_character_row()).clamp(1, 255);
    board.poke16(data::CHARACTER_HEIGHT, height.into());
    board.poke8(data::LAST_ROW, rows as u8 - 1);
    board.poke16(
        data::PAGE_SIZE,
        (2 * rows * usize::from(text_columns(board))).next_multiple_of(0x100) as u16,
    );
    set_cursor_shape(board, 6, 7);
}

pub fn use_small_font(board: &mut Board) {
    load_text_font(board, rom::FONT_8, 8, 0..256, 0);
    fit_rows(board, 8);
}

/// Outside mode 13h, bit 7 of a colour asks for exclusive or.
pub(super) fn bios_mix(surface: Surface, colour: u8) -> Mix {
    if colour & 0x80 != 0 && surface.packing != Packing::Bytes { Mix::Xor } else { Mix::Copy }
}
