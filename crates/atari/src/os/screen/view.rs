//! The screen as the operating system lays it out, whatever the display list shows.

use octant_machine::atascii::INVERSE;
use octant_machine::{Area, Frame, Monitor, Picture};

use super::modes::{Mode, WINDOW_ROWS};
use crate::hardware::memory::Memory;
use crate::hardware::palette::NTSC;
use crate::hardware::raster::{self, Raster};
use crate::os::codes::from_screen_code;
use crate::os::locations::*;
use crate::os::transcript::push_escaped;

const PIXEL_ASPECT: f32 = 6.0 / 7.0;
/// The normal playfield, in frame pixels.
const PLAYFIELD: (usize, usize) = (320, 192);

/// All that is needed to show a picture after it has gone.
#[derive(Hash)]
pub struct SavedPicture {
    pub memory: Memory,
    pub raster: Raster,
}

/// What is on the screen, or was.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub memory: &'a Memory,
    pub raster: &'a Raster,
}

impl View<'_> {
    pub fn frame(self) -> Frame {
        let mode = self.mode();
        let height = PLAYFIELD.1 * usize::from(self.rows()) / usize::from(mode.rows);
        let area =
            Area { x: raster::BORDER_LEFT, y: raster::BORDER_TOP, width: PLAYFIELD.0, height };
        Frame {
            width: raster::WIDTH,
            height: raster::HEIGHT,
            indices: self.raster.colours(self.memory),
            palettes: vec![*NTSC],
            pixel_aspect: PIXEL_ASPECT,
            monitor: Monitor::Television,
            picture_area: (!mode.is_text()).then_some(area),
        }
    }

    pub fn picture(self) -> Option<Picture> {
        let (mode, start) = (self.mode(), self.memory.word(SAVMSC));
        if mode.is_text() {
            return None;
        }
        let value = |column, row| {
            let (offset, shift) = mode.place(column, row);
            self.memory[start.wrapping_add(offset)] >> shift & mode.mask()
        };
        let values = (0..self.rows())
            .flat_map(|row| (0..mode.columns).map(move |column| value(column, row)));
        Some(Picture {
            width: mode.columns.into(),
            height: self.rows().into(),
            values: values.collect(),
        })
    }

    pub fn colour_registers(self) -> Vec<u8> {
        self.memory.between(PCOLR0, COLOR4 + 1).to_vec()
    }

    /// The rows of a text mode, and then those of a text window that is not blank.
    pub fn text(self) -> Vec<String> {
        let mut rows = Vec::new();
        if self.mode().is_text() {
            rows = self.text_rows(ROWCRS, self.rows());
        }
        if self.has_window() {
            let window = self.text_rows(TXTROW, WINDOW_ROWS);
            if window.iter().any(|row| !row.is_empty()) {
                rows.push("--window--".to_owned());
                rows.extend(window);
            }
        }
        rows
    }

    /// `variables` is where the cursor's variables begin: the screen's or the window's.
    fn text_rows(self, variables: u16, rows: u8) -> Vec<String> {
        let (memory, at) = (self.memory, |location: u16| location - ROWCRS + variables);
        let (mode, start) = (Mode::numbered(memory[at(DINDEX)]), memory.word(at(SAVMSC)));
        let (cursor, under_cursor) = (memory.word(at(OLDADR)), memory[at(OLDCHR)]);
        let row_text = |row| {
            let mut text = String::new();
            for column in 0..mode.bytes_per_row {
                let address = start.wrapping_add(mode.place(0, row).0 + column);
                let is_cursor = mode.number == 0
                    && address == cursor
                    && memory[address] == under_cursor ^ INVERSE;
                push_escaped(
                    &mut text,
                    from_screen_code(if is_cursor { under_cursor } else { memory[address] }),
                );
            }
            text.trim_end().to_owned()
        };
        (0..rows).map(row_text).collect()
    }

    fn mode(self) -> &'static Mode {
        Mode::numbered(self.memory[DINDEX])
    }

    fn has_window(self) -> bool {
        self.memory[BOTSCR] == WINDOW_ROWS && self.mode().number != 0
    }

    fn rows(self) -> u8 {
        self.mode().visible_rows(self.has_window())
    }
}
