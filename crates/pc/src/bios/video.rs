//! The video BIOS's functions (interrupt 10h).

use octant_machine::Probe;

use super::modes::{KEEP_PALETTE, LINES_200, LINES_400, rom_font};
use super::state::VGA_COLOUR;
use super::text::bios_mix;
use super::{Position, Window, data, rom, vector};
use crate::costs::firmware;
use crate::vga::Sequencer;
use crate::x86::Half;
use crate::{Pc, Reg, Seg};

impl Pc {
    pub(super) fn video_service<P: Probe>(&mut self, probe: &mut P) {
        let [al, ah] = self.cpu.get(Reg::Ax).to_le_bytes();
        let [bl, bh] = self.cpu.get(Reg::Bx).to_le_bytes();
        let [cx, dx] = [Reg::Cx, Reg::Dx].map(|register| self.cpu.get(register));
        // A mode with one page has only one cursor, whatever BH holds.
        let single_page = matches!(self.video_mode(), 0x04..=0x06 | 0x11..);
        let page = if single_page { 0 } else { bh & 7 };
        match ah {
            0x00 => self.set_video_mode(al, probe),
            0x01 => self.set_cursor_shape((cx >> 8) as u8, cx as u8),
            0x02 => self.set_cursor(page, dx.into()),
            0x03 => {
                self.cpu.set(Reg::Dx, self.cursor(page).into());
                self.cpu.set(Reg::Cx, self.peek16(data::CURSOR_SHAPE));
            }
            // No light pen.
            0x04 => self.cpu.set_half(Half::Ah, 0),
            0x05 => self.show_page(al & 7),
            0x06 | 0x07 => {
                let lines = if ah == 0x06 { i16::from(al) } else { -i16::from(al) };
                self.scroll(Window { first: cx.into(), last: dx.into() }, lines, bh, probe);
            }
            0x08 => self
                .cpu
                .set(Reg::Ax, u16::from_le_bytes(self.read_character(page, self.cursor(page)))),
            0x09 | 0x0A => {
                let colour = (ah == 0x09 || self.surface(page).is_some()).then_some(bl);
                self.repeat_character(page, al, colour, cx, probe);
            }
            0x0B => self.select_cga_colours(bh != 0, bl),
            0x0C | 0x0D => {
                let Some(surface) = self.surface(page) else { return };
                self.spend_drawing(self.clock.nanos(firmware::PIXEL, 2), probe);
                if ah == 0x0C {
                    self.plot(surface, cx, dx, al, bios_mix(surface, al), probe);
                } else {
                    self.cpu.set_half(Half::Al, self.vga.pixel(surface, cx, dx));
                }
            }
            0x0E => self.teletype(self.active_page(), al, self.surface(0).map(|_| bl), probe),
            0x0F => {
                self.cpu.set(Reg::Ax, u16::from_le_bytes([self.video_mode(), self.text_columns()]));
                self.cpu.set_half(Half::Bh, self.active_page());
            }
            0x10 => self.palette_service(probe),
            0x11 => self.font_service(),
            0x12 => self.alternate_service(al, bl),
            0x13 => self.write_string(page, al, bl, probe),
            0x1A => {
                self.cpu.set_half(Half::Al, ah);
                self.cpu.set(Reg::Bx, VGA_COLOUR.into());
            }
            0x1B => self.report_state(probe),
            0x1C => self.state_service(al, cx, probe),
            0x4F if al == 0x02 => {
                self.unsupported(format!("VESA mode {:X}h (SVGA)", self.cpu.get(Reg::Bx)))
            }
            // Probes for VESA, for makers' chips, for Hercules and for multitaskers. A plain VGA
            // leaves the registers as they are, which is the answer.
            0x4F | 0x30 | 0x5F | 0x6F | 0x70 | 0xCC | 0xEF | 0xFA | 0xFE | 0xFF => {}
            _ => self.unknown_service(0x10),
        }
    }

    fn repeat_character<P: Probe>(
        &mut self,
        page: u8,
        character: u8,
        colour: Option<u8>,
        count: u16,
        probe: &mut P,
    ) {
        let (start, columns) = (self.cursor(page), u32::from(self.text_columns()));
        for cell in (u32::from(start.column)..).take(count.into()) {
            let row = u32::from(start.row) + cell / columns;
            if row < self.text_rows().into() {
                let at = Position { column: (cell % columns) as u8, row: row as u8 };
                self.put_character(page, at, character, colour, probe);
            }
        }
    }

    fn write_string<P: Probe>(&mut self, page: u8, options: u8, colour: u8, probe: &mut P) {
        let (moves_cursor, has_attributes) = (options & 1 != 0, options & 2 != 0);
        let width = 1 + usize::from(has_attributes);
        let text = self.load_bytes(
            self.cpu.pointer(Seg::Es, Reg::Bp),
            usize::from(self.cpu.get(Reg::Cx)) * width,
        );
        let before = self.cursor(page);
        self.set_cursor(page, self.cpu.get(Reg::Dx).into());
        for item in text.chunks(width) {
            self.teletype(page, item[0], Some(*item.get(1).unwrap_or(&colour)), probe);
        }
        if !moves_cursor {
            self.set_cursor(page, before);
        }
    }

    fn font_service(&mut self) {
        let function = self.cpu.half(Half::Al);
        let [bl, bh] = self.cpu.get(Reg::Bx).to_le_bytes();
        let [cx, dx] = [Reg::Cx, Reg::Dx].map(|register| u32::from(self.cpu.get(register)));
        let table = self.cpu.pointer(Seg::Es, Reg::Bp);
        let in_rom = |height| (rom_font(height), height);
        match function {
            0x00..=0x02 | 0x04 | 0x10..=0x12 | 0x14 => {
                let ((glyphs, height), codes) = match function & 0x0F {
                    0 => ((table, bh), dx..dx + cx),
                    1 => (in_rom(14), 0..256),
                    2 => (in_rom(8), 0..256),
                    _ => (in_rom(16), 0..256),
                };
                self.load_text_font(glyphs, height, codes, bl);
                if function & 0x10 != 0 {
                    self.fit_rows(height);
                }
            }
            0x03 => *self.vga.sequencer.register(Sequencer::CHARACTER_MAP_SELECT) = bl,
            0x20 => self.set_vector(vector::UPPER_FONT, table),
            0x21..=0x24 => {
                let choices = [(table, cx as u8), in_rom(14), in_rom(8), in_rom(16)];
                let (glyphs, height) = choices[usize::from(function - 0x21)];
                let rows = [dx as u8, 14, 25, 43].get(usize::from(bl)).map_or(25, |&rows| rows);
                self.set_vector(vector::GRAPHICS_FONT, glyphs);
                self.poke16(data::CHARACTER_HEIGHT, height.into());
                self.poke8(data::LAST_ROW, rows.saturating_sub(1));
            }
            0x30 => {
                let font = match bh {
                    0 => self.vector(vector::UPPER_FONT),
                    1 => self.vector(vector::GRAPHICS_FONT),
                    2 | 5 => rom::FONT_14,
                    3 => rom::FONT_8,
                    4 => rom::FONT_8.plus(128 * 8),
                    _ => rom::FONT_16,
                };
                self.cpu.set_pointer(Seg::Es, Reg::Bp, font);
                self.cpu.set(Reg::Cx, self.peek16(data::CHARACTER_HEIGHT));
                self.cpu.set_half(Half::Dl, self.peek8(data::LAST_ROW));
            }
            _ => self.unknown_service(0x10),
        }
    }

    fn alternate_service(&mut self, setting: u8, function: u8) {
        let options = self.peek8(data::MODE_OPTIONS);
        let switched = |value: u8, bit: u8| if setting == 0 { value & !bit } else { value | bit };
        match function {
            // Colour, 256 KB, and the switches of an enhanced display.
            0x10 => {
                self.cpu.set(Reg::Bx, 0x0003);
                return self.cpu.set(Reg::Cx, 0x0009);
            }
            0x30 => {
                let lines =
                    [LINES_200, 0].get(usize::from(setting)).map_or(LINES_400, |&lines| lines);
                self.poke8(data::MODE_OPTIONS, options & !(LINES_200 | LINES_400) | lines);
            }
            0x31 => self.poke8(data::MODE_OPTIONS, switched(options, KEEP_PALETTE)),
            0x36 => {
                let clocking = self.vga.sequencer.register(Sequencer::CLOCKING_MODE);
                *clocking = switched(*clocking, Sequencer::SCREEN_OFF);
            }
            // Print screen; and addressing on, grey summing off and cursor emulation on, as ever.
            0x20 => {}
            0x32 | 0x34 if setting == 0 => {}
            0x33 if setting == 1 => {}
            // Probes for makers' chips, which a plain VGA ignores.
            0x00..=0x0F | 0x37.. => return,
            _ => {
                return self
                    .unsupported(format!("video BIOS function 12h with BL={function:02X}h"));
            }
        }
        self.cpu.set_half(Half::Al, 0x12);
    }
}
