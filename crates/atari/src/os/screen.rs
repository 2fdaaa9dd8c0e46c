//! The display handler, S:. It puts and gets one pixel or character at the cursor.

use octant_machine::atascii::{EOL, INVERSE};
use octant_machine::{Cell, Probe, Work};

use super::cio::Status;
use super::locations::*;
use super::{Io, Os};
use crate::costs::{Cycles, system as cost};

pub const CLEAR_SCREEN: u8 = 125;

/// Screen memory holds characters in another order than ATASCII's, by runs of 32.
pub fn to_screen_code(code: u8) -> u8 {
    code & 0x9F | [0x40, 0x00, 0x20, 0x60][usize::from(code >> 5 & 3)]
}

pub fn from_screen_code(code: u8) -> u8 {
    code & 0x9F | [0x20, 0x40, 0x00, 0x60][usize::from(code >> 5 & 3)]
}

impl Os {
    pub fn screen_put<P: Probe>(&mut self, code: u8, probe: &mut P) -> Io<()> {
        self.vigil.progress = true;
        self.board.memory[ATACHR] = code;
        if code == CLEAR_SCREEN {
            self.clear_screen(probe);
            self.show_cursor();
            return Ok(());
        }
        self.check_cursor()?;
        self.put_at_cursor(code, probe);
        Ok(())
    }

    pub(super) fn screen_get<P: Probe>(&mut self, probe: &mut P) -> Io<u8> {
        self.vigil.progress = true;
        self.check_cursor()?;
        let (mode, (value, shift)) = (self.mode(), self.under_cursor());
        let cycles = Cycles(cost::GET_PIXEL[usize::from(mode.number)].into());
        self.board.clock.charge_for(
            Work::Drawing,
            cycles + cost::PIXEL_SHIFT * shift.into(),
            probe,
        );
        let code = if mode.is_text() { from_screen_code(value) } else { value };
        self.board.memory[ATACHR] = code;
        self.advance(false, probe);
        Ok(code)
    }

    /// Shows a character or ends the line, moves on, and shows the cursor there.
    pub(super) fn put_at_cursor<P: Probe>(&mut self, code: u8, probe: &mut P) {
        let mode = self.mode();
        let mut cycles = Cycles(cost::PUT_PIXEL[usize::from(mode.number)].into());
        if mode.number == 0 && self.board.memory[CRSINH] == 0 {
            cycles += cost::CURSOR;
        }
        if code == EOL {
            self.board.clock.charge_for(Work::Drawing, cycles - cost::NEXT_ROW * 2, probe);
            self.next_row(true, probe);
        } else {
            let (column, row) = self.cursor();
            // One shift puts the pixel in its place, and another gets the next one out of its own.
            let shifts = mode.place(column, row).1 + mode.place(column + 1, row).1;
            self.board.clock.charge_for(
                Work::Drawing,
                cycles + cost::PIXEL_SHIFT * shifts.into(),
                probe,
            );
            self.plot(code, probe);
            if !mode.is_text() {
                self.count_pixels(1);
            }
            self.advance(true, probe);
        }
        self.show_cursor();
    }

    /// Stores a pixel or character at the cursor, where the next line will then start.
    pub(super) fn plot<P: Probe>(&mut self, code: u8, probe: &mut P) {
        let (address, shift) = self.locate_cursor();
        let bits = self.mode().mask() << shift;
        let memory = &mut self.board.memory;
        memory.put_array(OLDROW, memory.array::<3>(ROWCRS));
        memory.put(address, memory[address] & !bits | to_screen_code(code) << shift & bits);
        if P::ON {
            probe.write(Cell { address: address.into(), bits }, self.board.clock.now());
        }
    }

    /// A cursor that is off the screen is an error, and goes home.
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
    #[inline]
    fn locate_cursor(&mut self) -> (u16, u8) {
        let (column, row) = self.cursor();
        let address = self.address_of(column, row);
        self.board.memory.put_word(OLDADR, address);
        (address, self.mode().place(column, row).1)
    }

    /// The pixel at the cursor, and how far it was shifted.
    #[inline]
    fn under_cursor(&mut self) -> (u8, u8) {
        let (address, shift) = self.locate_cursor();
        (self.board.memory[address] >> shift & self.mode().mask(), shift)
    }

    pub(super) fn show_cursor(&mut self) {
        let (value, _) = self.under_cursor();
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

    /// Moves one place on. Only `writing` can scroll the screen or lengthen a logical line.
    fn advance<P: Probe>(&mut self, writing: bool, probe: &mut P) {
        let (mode, (column, row)) = (self.mode(), self.cursor());
        self.set_cursor(column + 1, row);
        let memory = &mut self.board.memory;
        memory[LOGCOL] = memory[LOGCOL].wrapping_add(1);
        if column + 1 != mode.columns && (mode.number != 0 || column < memory[RMARGN].into()) {
            return;
        }
        // A logical line has three rows at most.
        let continues = writing && mode.number == 0 && memory[LOGCOL] <= 80;
        self.next_row(writing, probe);
        if continues && self.starts_line(self.cursor().1) {
            self.insert_row(false, probe);
        }
    }

    pub(super) fn home(&mut self) {
        let column = self.left_edge();
        self.set_cursor(column, 0);
        self.board.memory[LOGCOL] = column as u8;
        self.board.memory.put_array(BUFSTR, [0, column as u8]);
    }

    pub(super) fn clear_screen<P: Probe>(&mut self, probe: &mut P) {
        let began = self.board.clock.now();
        self.wipe_screen(probe);
        self.counters.mode_setting += self.board.clock.now() - began;
    }

    /// Clears from the start of the screen to the top of memory, wherever the program put those.
    pub(super) fn wipe_screen<P: Probe>(&mut self, probe: &mut P) {
        let start = self.board.memory.word(SAVMSC);
        let length = self.top_of_memory().saturating_sub(start).max(256 - start % 256);
        self.board.memory.bytes_mut(start, length.into()).fill(0);
        self.board.memory.put_array(LOGMAP, [0xFF; 4]);
        self.home();
        probe.erase(start.into(), length.into());
        self.board.clock.charge_for(
            Work::Drawing,
            cost::CLEAR + cost::CLEAR_BYTE * length.into(),
            probe,
        );
    }
}
