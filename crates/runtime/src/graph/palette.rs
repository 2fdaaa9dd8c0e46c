//! The palette and the background colour.

use std::array;

use octant_machine::Probe;
use octant_pc::bios::{self, EGA_ATTRIBUTES};
use octant_pc::{Board, Reg};

use super::Routine;
use super::device::Device;
use super::drivers::Driver;
use crate::arguments::take_words;

impl Device {
    fn is_cga(&self) -> bool {
        matches!(self.driver, Driver::Cga | Driver::Mcga)
    }

    pub fn default_palette(&self) -> [u8; 16] {
        match self.surface.height {
            _ if self.is_cga() => array::from_fn(|colour| colour as u8),
            200 if self.max_colour == 15 => bios::ega_200_attributes(),
            _ => EGA_ATTRIBUTES,
        }
    }

    pub fn reset_palette(&mut self, board: &mut Board) {
        self.background = 0;
        for (entry, colour) in self.default_palette().into_iter().enumerate() {
            self.set_entry(board, entry, colour);
        }
    }

    /// The CGA can change only its background, and 256 colours do not go through the palette.
    fn set_entry(&mut self, board: &mut Board, entry: usize, colour: u8) {
        self.palette[entry] = colour;
        if self.max_colour == 15 {
            board.vga.attribute.registers[entry] = colour;
        } else if self.is_cga() && entry == 0 {
            let bright = if self.mode < 2 { 0x10 } else { 0 };
            bios::select_cga_colours(board, false, colour & 15 | bright);
        }
    }

    pub fn call_palette<P: Probe>(&mut self, board: &mut Board, routine: Routine, probe: &mut P) {
        match routine {
            Routine::GetPaletteSize => board.cpu.set(Reg::Ax, if self.is_cga() { 1 } else { 16 }),
            Routine::GetBkColor => board.cpu.set(Reg::Ax, self.background),
            Routine::SetBkColor => {
                let number = board.pop();
                if let Some(&colour) = self.palette.get(usize::from(number)) {
                    self.background = number;
                    self.set_entry(board, 0, if number == 0 { 0 } else { colour });
                }
            }
            Routine::SetPalette => {
                let [entry, colour] = take_words(board);
                if entry < 16 {
                    self.set_entry(board, entry.into(), colour as u8);
                }
            }
            Routine::SetAllPalette => {
                const UNCHANGED: u8 = 0xFF;
                let record = board.pop_far();
                let [size, colours @ ..] = board.peek::<17>(record.linear());
                let entries = colours.into_iter().enumerate().take(size.into());
                for (entry, colour) in entries.filter(|&(_, colour)| colour != UNCHANGED) {
                    self.set_entry(board, entry, colour);
                }
            }
            Routine::GetPalette | Routine::GetDefaultPalette => {
                let is_current = routine == Routine::GetPalette;
                let colours = if is_current { self.palette } else { self.default_palette() };
                let record = board.pop_far();
                board.store_bytes(record, &[&[16], &colours[..]].concat(), probe);
            }
            _ => {
                let [index, red, green, blue] = take_words(board).map(|word| word as u8);
                board.set_dac(index, [red, green, blue]);
            }
        }
    }
}
