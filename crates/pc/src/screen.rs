//! What the host sees of the screen.

use octant_machine::{Cell, Frame, PeriodTime, Picture, VideoMemory};

use crate::Pc;
use crate::font::shown_as;
use crate::vga::Vga;

impl Pc {
    /// What the monitor shows, with video memory as it is now.
    pub fn frame(&self) -> Frame {
        let now = self.clock.now();
        let mut frame = self.vga.frame(self.vga.shown_start(now), now);
        self.overlay_mouse_pointer(&mut frame);
        frame
    }

    /// The card with the graphics mode's picture on it, and the time.
    fn pictured(&self) -> (&Vga, PeriodTime) {
        match self.board.last_graphics.as_deref() {
            Some((vga, left_at)) if !self.vga.is_graphics() => (vga, *left_at),
            _ => (&self.vga, self.clock.now()),
        }
    }

    /// The picture of the graphics mode; after a return to text, the last one there was.
    pub fn picture(&self) -> Option<Picture> {
        self.pictured().0.picture()
    }

    pub fn picture_frame(&self) -> Frame {
        let (vga, at) = self.pictured();
        vga.frame(vga.start_address(), at)
    }

    /// The DAC's 768 values that go with [`Pc::picture_frame`].
    pub fn colour_registers(&self) -> Vec<u8> {
        self.pictured().0.dac.colours.as_flattened().to_vec()
    }

    /// Where each pixel of [`Pc::frame`] is stored.
    pub fn cells(&self) -> Vec<Option<Cell>> {
        self.vga.cells(self.vga.shown_start(self.clock.now()))
    }

    pub fn video_memory(&self) -> VideoMemory {
        self.vga.describe_memory()
    }

    /// The rows of text without trailing blanks. A graphics mode has none.
    pub fn text_screen(&self) -> Vec<String> {
        let line = |row: Vec<[u8; 2]>| {
            let text: String = row.iter().map(|&[character, _]| shown_as(character)).collect();
            text.trim_end().to_owned()
        };
        self.vga.text_rows().map(line).collect()
    }

    /// The text screen if the program uses Crt, and otherwise what it sent to the console.
    pub fn output(&self) -> String {
        if !self.board.units.uses_crt() {
            return self.board.dos.console.transcript();
        }
        let mut rows = self.text_screen();
        rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
        rows.into_iter().map(|row| row + "\n").collect()
    }
}
