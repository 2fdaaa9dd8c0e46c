//! Characters on the screen, in text and graphics modes alike: cursor, writing, scrolling, fonts.

use std::ops::Range;

use octant_machine::Probe;

use super::{data, vector};
use crate::costs::firmware;
use crate::vga::{Mix, Packing, Sequencer, Surface};
use crate::{FarPtr, Pc};

pub(crate) const BELL: u8 = 7;
pub(crate) const BACKSPACE: u8 = 8;

/// Counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Position {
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
pub(crate) struct Window {
    pub first: Position,
    pub last: Position,
}

impl Pc {
    pub(crate) fn text_columns(&self) -> u8 {
        self.peek8(data::COLUMNS).max(1)
    }

    pub(crate) fn text_rows(&self) -> u8 {
        self.peek8(data::LAST_ROW).saturating_add(1)
    }

    fn character_height(&self) -> u16 {
        self.peek16(data::CHARACTER_HEIGHT).clamp(1, 32)
    }

    pub(crate) fn whole_screen(&self) -> Window {
        let last = Position { column: self.text_columns() - 1, row: self.text_rows() - 1 };
        Window { first: Position::default(), last }
    }

    pub(crate) fn active_page(&self) -> u8 {
        self.peek8(data::ACTIVE_PAGE)
    }

    pub(crate) fn cursor(&self, page: u8) -> Position {
        self.peek16(data::CURSORS + 2 * u32::from(page & 7)).into()
    }

    pub(crate) fn set_cursor(&mut self, page: u8, at: Position) {
        self.poke16(data::CURSORS + 2 * u32::from(page & 7), at.into());
        if page == self.active_page() {
            self.vga.crtc.set_cursor_location(self.text_address(page, at));
        }
    }

    /// Shapes meant for the CGA's eight lines are stretched to the font's height.
    pub(super) fn set_cursor_shape(&mut self, start: u8, end: u8) {
        self.poke16(data::CURSOR_SHAPE, u16::from_be_bytes([start, end]));
        let height = self.character_height() as u8;
        let (start, end) = match (start, end) {
            (6..=7, 6..=7) if height > 8 => (start + height - 9, end + height - 9),
            (..=7, ..=7) => (start * height / 8, ((end + 1) * height / 8).saturating_sub(1)),
            shape => shape,
        };
        self.vga.crtc.set_cursor_shape(start, end);
    }

    pub(crate) fn show_page(&mut self, page: u8) {
        let start = self.peek16(data::PAGE_SIZE).wrapping_mul(page.into());
        self.poke8(data::ACTIVE_PAGE, page);
        self.poke16(data::PAGE_START, start);
        let address = self.surface(page).map_or(start / 2, |surface| surface.start);
        self.vga.set_start_address(address, self.clock.now());
        self.set_cursor(page, self.cursor(page));
    }

    pub(crate) fn text_address(&self, page: u8, at: Position) -> u16 {
        let within = u16::from(at.row) * u16::from(self.text_columns()) + u16::from(at.column);
        (self.peek16(data::PAGE_SIZE) / 2).wrapping_mul(page.into()).wrapping_add(within) % 0x4000
    }

    /// `colour` is the attribute in a text mode, where `None` keeps the old one.
    pub(crate) fn put_character<P: Probe>(
        &mut self,
        page: u8,
        at: Position,
        character: u8,
        colour: Option<u8>,
        probe: &mut P,
    ) {
        if let Some(surface) = self.surface(page) {
            return self.draw_character(surface, at, character, colour.unwrap_or(7), probe);
        }
        let address = self.text_address(page, at);
        let attribute = colour.unwrap_or(self.vga.text_cell(address)[1]);
        self.clock.spend(self.clock.nanos(firmware::TEXT_CHARACTER, 1));
        self.vga.set_text_cell(address, [character, attribute], None, self.clock.now(), probe);
    }

    fn glyph(&self, surface: Surface, character: u8) -> impl Iterator<Item = u8> + use<'_> {
        let cga = matches!(surface.packing, Packing::CgaColour | Packing::CgaMono);
        let first = match character.checked_sub(128) {
            Some(upper) if cga => self.vector(vector::UPPER_FONT).plus(8 * u16::from(upper)),
            _ => self
                .vector(vector::GRAPHICS_FONT)
                .plus(self.character_height() * u16::from(character)),
        };
        (0..self.character_height()).map(move |y| self.peek8(first.plus(y).linear()))
    }

    fn corner(&self, at: Position) -> (u16, u16) {
        (8 * u16::from(at.column), self.character_height() * u16::from(at.row))
    }

    fn draw_character<P: Probe>(
        &mut self,
        surface: Surface,
        at: Position,
        character: u8,
        colour: u8,
        probe: &mut P,
    ) {
        let (left, top) = self.corner(at);
        let rows: Vec<u8> = self.glyph(surface, character).collect();
        let bus_cycles = rows.len() as u32 * surface.bits_per_pixel();
        self.spend_drawing(self.clock.nanos(firmware::GRAPHICS_CHARACTER, bus_cycles), probe);
        for (y, row) in (top..).zip(rows) {
            for x in 0..8 {
                let ink = if row << x & 0x80 != 0 { colour } else { 0 };
                self.plot(surface, left + x, y, ink, bios_mix(surface, colour), probe);
            }
        }
    }

    /// Stores a pixel now, and counts it.
    #[inline]
    pub(crate) fn plot<P: Probe>(
        &mut self,
        surface: Surface,
        x: u16,
        y: u16,
        colour: u8,
        mix: Mix,
        probe: &mut P,
    ) {
        self.vga.put_pixel(surface, x, y, colour, mix);
        self.count_pixels(1);
        probe.write(surface.cell(x, y), self.clock.now());
    }

    /// The character and attribute. In a graphics mode the pixels are matched against the font.
    pub(super) fn read_character(&self, page: u8, at: Position) -> [u8; 2] {
        let Some(surface) = self.surface(page) else {
            return self.vga.text_cell(self.text_address(page, at));
        };
        let (left, top) = self.corner(at);
        let row = |y| {
            (0..8).fold(0, |row, x| {
                row << 1 | u8::from(self.vga.pixel(surface, left + x, top + y) != 0)
            })
        };
        let rows: Vec<u8> = (0..self.character_height()).map(row).collect();
        [(0..=255).find(|&code| self.glyph(surface, code).eq(rows.iter().copied())).unwrap_or(0), 0]
    }

    /// Moves a window's content up by `lines`, or down if they are negative. 0 clears it.
    pub(crate) fn scroll<P: Probe>(
        &mut self,
        window: Window,
        lines: i16,
        blank: u8,
        probe: &mut P,
    ) {
        let (page, screen) = (self.active_page(), self.whole_screen());
        let columns = window.first.column..=window.last.column.min(screen.last.column);
        let rows = window.first.row..=window.last.row.min(screen.last.row);
        let surface = self.surface(page);
        let bus_cycles = surface.map_or(1, |surface| {
            u32::from(self.character_height())
                * if surface.packing == Packing::Bytes { 4 } else { 1 }
        });
        for step in 0..rows.len() as u8 {
            let row = if lines < 0 { rows.end() - step } else { rows.start() + step };
            let source = u8::try_from(i16::from(row) + lines)
                .ok()
                .filter(|row| lines != 0 && rows.contains(row));
            let cycles = columns.len() as u32 * bus_cycles;
            self.clock.spend(self.clock.nanos(cycles, cycles * (1 + u32::from(source.is_some()))));
            let (start, now) =
                (self.text_address(page, Position { column: 0, row }), self.clock.now());
            let source_start =
                source.map(|row| self.text_address(page, Position { column: 0, row }));
            for column in columns.clone() {
                if let Some(surface) = surface {
                    self.scroll_pixels(surface, Position { column, row }, source, blank, probe);
                } else {
                    let from = source_start.map(|start| start + u16::from(column));
                    let content = from.map_or([b' ', blank], |from| self.vga.text_cell(from));
                    self.vga.set_text_cell(start + u16::from(column), content, from, now, probe);
                }
            }
        }
    }

    fn scroll_pixels<P: Probe>(
        &mut self,
        surface: Surface,
        to: Position,
        from_row: Option<u8>,
        blank: u8,
        probe: &mut P,
    ) {
        let ((x, top), now) = (self.corner(to), self.clock.now());
        let from_top = from_row.map(|row| self.corner(Position { row, ..to }).1);
        for y in 0..self.character_height() {
            match from_top {
                Some(from) => self.vga.move_eight(surface, x, [from + y, top + y], now, probe),
                None => self.vga.wipe_eight(surface, x, top + y, blank, probe),
            }
        }
        self.count_pixels(from_top.map_or(0, |_| 8 * u32::from(self.character_height())));
    }

    /// Writes at the cursor as a terminal would. In a text mode `None` keeps the attribute.
    pub(crate) fn teletype<P: Probe>(
        &mut self,
        page: u8,
        character: u8,
        colour: Option<u8>,
        probe: &mut P,
    ) {
        let (screen, at) = (self.whole_screen(), self.cursor(page));
        let blank = if self.surface(page).is_some() { 0 } else { self.read_character(page, at)[1] };
        self.type_in_window(page, screen, character, blank, probe, |pc, at, probe| {
            pc.put_character(page, at, character, colour, probe);
        });
    }

    /// Obeys a control character or lets `put` write another, then wraps and scrolls.
    pub(crate) fn type_in_window<P: Probe>(
        &mut self,
        page: u8,
        window: Window,
        character: u8,
        blank: u8,
        probe: &mut P,
        put: impl FnOnce(&mut Self, Position, &mut P),
    ) {
        let mut at = self.cursor(page);
        let mut feeds = false;
        match character {
            BELL => {}
            BACKSPACE => at.column -= u8::from(at.column > window.first.column),
            b'\r' => at.column = window.first.column,
            b'\n' => feeds = true,
            _ => {
                put(self, at, probe);
                feeds = at.column >= window.last.column;
                at.column = if feeds { window.first.column } else { at.column + 1 };
            }
        }
        if feeds && at.row >= window.last.row {
            self.scroll(window, 1, blank, probe);
        } else {
            at.row += u8::from(feeds);
        }
        self.set_cursor(page, at);
    }

    pub(super) fn load_text_font(
        &mut self,
        glyphs: FarPtr,
        height: u8,
        codes: Range<u32>,
        block: u8,
    ) {
        for (index, code) in (0u16..).zip(codes.take_while(|&code| code < 256)) {
            let rows =
                self.load_bytes(glyphs.plus(index.wrapping_mul(height.into())), height.into());
            self.vga.load_glyph(Sequencer::font_offset(block), code as u8, &rows);
        }
    }

    /// Refits the screen to a font of another height, which changes the number of rows.
    pub(super) fn fit_rows(&mut self, height: u8) {
        let height = height.clamp(1, 32);
        self.vga.crtc.set_character_height(height);
        let rows =
            (self.vga.crtc.visible_lines() / self.vga.crtc.lines_per_character_row()).clamp(1, 255);
        self.poke16(data::CHARACTER_HEIGHT, height.into());
        self.poke8(data::LAST_ROW, rows as u8 - 1);
        self.poke16(
            data::PAGE_SIZE,
            (2 * rows * usize::from(self.text_columns())).next_multiple_of(0x100) as u16,
        );
        self.set_cursor_shape(6, 7);
    }

    pub(crate) fn use_small_font(&mut self) {
        self.load_text_font(super::rom::FONT_8, 8, 0..256, 0);
        self.fit_rows(8);
    }
}

/// Outside mode 13h, bit 7 of a colour asks for exclusive or.
pub(super) fn bios_mix(surface: Surface, colour: u8) -> Mix {
    if colour & 0x80 != 0 && surface.packing != Packing::Bytes { Mix::Xor } else { Mix::Copy }
}
