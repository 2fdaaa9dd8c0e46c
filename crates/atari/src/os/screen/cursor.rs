//! The cursor, and the pixel or character under it.

use octant_machine::atascii::INVERSE;
use octant_machine::{Cell, Probe};

use super::Screen;
use super::modes::Mode;
use crate::os::codes::to_screen_code;
use crate::os::locations::*;
use crate::os::status::{Io, Status};

impl<P: Probe> Screen<'_, P> {
    /// Stores a pixel or character at the cursor, where the next line will then start.
    #[inline(always)]
    pub(super) fn plot(&mut self, mode: &Mode, code: u8) {
        let (address, shift) = self.locate_cursor(mode);
        let bits = mode.mask() << shift;
        let memory = &mut self.board.memory;
        memory.put_array(OLDROW, memory.array::<3>(ROWCRS));
        memory.put(address, memory[address] & !bits | to_screen_code(code) << shift & bits);
        if P::ON {
            self.probe.write(Cell { address: address.into(), bits }, self.board.clock.now());
        }
    }

    /// A cursor that is off the screen is an error, and goes home.
    #[inline]
    pub(super) fn check_cursor(&mut self) -> Io<()> {
        self.board.memory[RMARGN] = self.board.memory[RMARGN].min(39);
        let (mode, (column, row)) = (self.mode(), self.cursor());
        if column < mode.columns && row < mode.rows {
            return Ok(());
        }
        self.home();
        Err(Status::CURSOR_OUT_OF_RANGE.into())
    }

    /// The column and the row.
    #[inline]
    pub(super) fn cursor(&self) -> (u16, u8) {
        (self.board.memory.word(COLCRS), self.board.memory[ROWCRS])
    }

    #[inline]
    pub(super) fn set_cursor(&mut self, column: u16, row: u8) {
        self.board.memory.put_word(COLCRS, column);
        self.board.memory[ROWCRS] = row;
    }

    pub(super) fn left_edge(&self) -> u16 {
        if self.board.memory[DINDEX] == 0 { self.board.memory[LMARGN].into() } else { 0 }
    }

    pub(super) fn address_of(&self, column: u16, row: u8) -> u16 {
        self.board.memory.word(SAVMSC).wrapping_add(self.mode().place(column, row).0)
    }

    /// Finding a pixel also makes it the place where the editor will put back the character that
    /// was under the cursor. That is why a PRINT after a LOCATE spoils the located character.
    #[inline(always)]
    fn locate_cursor(&mut self, mode: &Mode) -> (u16, u8) {
        let (column, row) = self.cursor();
        let (offset, shift) = mode.place(column, row);
        let address = self.board.memory.word(SAVMSC).wrapping_add(offset);
        self.board.memory.put_word(OLDADR, address);
        (address, shift)
    }

    /// The pixel at the cursor, and how far it was shifted.
    #[inline(always)]
    pub(super) fn under_cursor(&mut self, mode: &Mode) -> (u8, u8) {
        let (address, shift) = self.locate_cursor(mode);
        (self.board.memory[address] >> shift & mode.mask(), shift)
    }

    pub(super) fn show_cursor(&mut self) {
        self.show_cursor_in(self.mode());
    }

    #[inline(always)]
    pub(super) fn show_cursor_in(&mut self, mode: &Mode) {
        let (value, _) = self.under_cursor(mode);
        let memory = &mut self.board.memory;
        memory[OLDCHR] = value;
        if memory[DINDEX] == 0 && memory[CRSINH] == 0 {
            memory.put(memory.word(OLDADR), value ^ INVERSE);
        }
    }

    pub(super) fn hide_cursor(&mut self) {
        let memory = &mut self.board.memory;
        if memory[OLDADR + 1] != 0 {
            memory.put(memory.word(OLDADR), memory[OLDCHR]);
        }
    }

    pub(super) fn home(&mut self) {
        let column = self.left_edge();
        self.set_cursor(column, 0);
        self.board.memory[LOGCOL] = column as u8;
        self.board.memory.put_array(BUFSTR, [0, column as u8]);
    }
}
