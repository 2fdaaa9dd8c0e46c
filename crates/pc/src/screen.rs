//! What the host sees of the screen.

use std::sync::Arc;

use octant_machine::{Cell, Frame, PeriodTime, Picture, VideoMemory};

use crate::font::shown_in;
use crate::vga::Vga;
use crate::{Pc, bios};

impl Pc {
    /// What the monitor shows, with video memory as it is now.
    pub fn frame(&self) -> Frame {
        let now = self.board.clock.now();
        let (mut frame, area) = self.board.vga.frame(self.board.vga.shown_start(now), now);
        bios::overlay_mouse_pointer(&self.board, &mut frame, area);
        frame
    }

    /// The card with the graphics mode's picture on it, and the time.
    fn pictured(&self) -> (&Vga, PeriodTime) {
        match self.board.last_graphics.as_deref() {
            Some((vga, left_at)) if !self.board.vga.is_graphics() => (vga, *left_at),
            _ => (&self.board.vga, self.board.clock.now()),
        }
    }

    /// The picture of the graphics mode; after a return to text, the last one there was.
    pub fn picture(&self) -> Option<Picture> {
        self.pictured().0.picture()
    }

    pub fn picture_frame(&self) -> Frame {
        let (vga, at) = self.pictured();
        vga.frame(vga.crtc.display_start(), at).0
    }

    /// The DAC's 768 values that go with [`Pc::picture_frame`].
    pub fn colour_registers(&self) -> Vec<u8> {
        self.pictured().0.dac.colours.as_flattened().to_vec()
    }

    /// Where each pixel of [`Pc::frame`] is stored.
    pub fn cells(&self) -> Vec<Option<Cell>> {
        let now = self.board.clock.now();
        self.board.vga.cells(self.board.vga.shown_start(now), now)
    }

    pub fn video_memory(&self) -> VideoMemory {
        self.board.vga.describe_memory()
    }

    /// The text screen as lines, without the blank ones at its end.
    pub fn screen_text(&self) -> String {
        let mut rows = self.text_screen();
        rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
        rows.into_iter().map(|row| row + "\n").collect()
    }

    /// The rows of text without trailing blanks. A graphics mode has none.
    pub fn text_screen(&self) -> Vec<String> {
        let line = |row: Vec<[u8; 2]>| {
            let text: String = row
                .iter()
                .map(|&[character, _]| shown_in(self.board.code_page, character))
                .collect();
            text.trim_end().to_owned()
        };
        self.board.vga.text_rows().map(line).collect()
    }
}

impl Pc {
    /// The bytes that a clone holds for the card, and its share of the last graphics mode's.
    pub(crate) fn video_size(&self) -> usize {
        let share = |left: &Arc<(Vga, _)>| left.0.heap_size().div_ceil(Arc::strong_count(left));
        self.board.vga.heap_size() + self.board.last_graphics.as_ref().map_or(0, share)
    }
}
