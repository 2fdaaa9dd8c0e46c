//! The screen's two handlers, S: and E:.
//!
//! Each file uses only those before it: `cursor`, `rows`, `display`, `draw`, `open`, `editor`.

mod cursor;
mod display;
mod draw;
mod editor;
mod line;
pub mod modes;
mod open;
mod rows;
pub mod view;

use std::sync::Arc;

use octant_machine::{Counters, Probe, Work};

use self::line::Line;
use self::modes::{Mode, Opening};
use self::view::SavedPicture;
use crate::costs::Cycles;
use crate::hardware::Board;
use crate::os::locations::{DINDEX, RAMTOP};

/// What the handlers keep outside guest memory.
#[derive(Clone, Default, Hash)]
pub struct ScreenState {
    /// The last graphics picture, once the screen has gone back to text.
    pub saved_picture: Option<Arc<SavedPicture>>,
    opening: Option<Opening>,
    line: Option<Line>,
    fine_scroll: Option<FineScroll>,
}

#[derive(Clone, Copy, Hash)]
enum FineScroll {
    Starting,
    Sliding,
    Moving,
}

/// The handlers, with all that they may touch.
pub struct Screen<'a, P> {
    pub board: &'a mut Board,
    pub counters: &'a mut Counters,
    pub state: &'a mut ScreenState,
    pub probe: &'a mut P,
}

impl<P: Probe> Screen<'_, P> {
    #[inline(always)]
    fn mode(&self) -> &'static Mode {
        Mode::numbered(self.board.memory[DINDEX])
    }

    fn top_of_memory(&self) -> u16 {
        u16::from(self.board.memory[RAMTOP]) << 8
    }

    #[inline(always)]
    fn charge_drawing(&mut self, cycles: Cycles) {
        self.board.clock.charge_for(Work::Drawing, cycles, self.probe);
    }

    #[inline]
    pub fn count_pixels(&mut self, pixels: u64) {
        self.counters.pixels += pixels;
        // An interrupt routine runs at its own moment, which may be before the statement's end.
        self.counters.last_pixel_at = self.counters.last_pixel_at.max(self.board.clock.now());
    }
}
