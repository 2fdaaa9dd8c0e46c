//! The display handler, S:. It puts and gets one pixel or character at the cursor.

use octant_machine::Probe;
use octant_machine::atascii::EOL;

use super::Screen;
use super::modes::Mode;
use crate::costs::{Cycles, system as cost};
use crate::os::codes::{CLEAR_SCREEN, from_screen_code};
use crate::os::locations::*;
use crate::os::status::Io;

impl<P: Probe> Screen<'_, P> {
    pub fn put(&mut self, code: u8) -> Io<()> {
        self.board.memory[ATACHR] = code;
        if code == CLEAR_SCREEN {
            self.clear_screen();
            self.show_cursor();
            return Ok(());
        }
        self.check_cursor()?;
        self.put_at_cursor(code);
        Ok(())
    }

    pub fn get(&mut self) -> Io<u8> {
        self.check_cursor()?;
        let (mode, (value, shift)) = (self.mode(), self.under_cursor(self.mode()));
        let cycles = Cycles(cost::GET_PIXEL[usize::from(mode.number)].into());
        self.charge_drawing(cycles + cost::PIXEL_SHIFT * shift.into());
        let code = if mode.is_text() { from_screen_code(value) } else { value };
        self.board.memory[ATACHR] = code;
        self.advance(mode, false);
        Ok(code)
    }

    /// Shows a character or ends the line, moves on, and shows the cursor there.
    pub(super) fn put_at_cursor(&mut self, code: u8) {
        // The copy for mode 0 has no shifts or masks left in it.
        match self.board.memory[DINDEX] {
            0 => self.put_in_mode(Mode::numbered(0), code),
            _ => self.put_in_mode(self.mode(), code),
        }
    }

    #[inline(always)]
    fn put_in_mode(&mut self, mode: &Mode, code: u8) {
        let mut cycles = Cycles(cost::PUT_PIXEL[usize::from(mode.number)].into());
        if mode.number == 0 && self.board.memory[CRSINH] == 0 {
            cycles += cost::CURSOR;
        }
        if code == EOL {
            self.charge_drawing(cycles - cost::NEXT_ROW * 2);
            self.next_row(true);
        } else {
            let (column, row) = self.cursor();
            if !mode.is_text() {
                // One shift puts the pixel in its place, and another gets the next out of its own.
                let shifts = mode.place(column, row).1 + mode.place(column + 1, row).1;
                cycles += cost::PIXEL_SHIFT * shifts.into();
            }
            self.charge_drawing(cycles);
            self.plot(mode, code);
            if !mode.is_text() {
                self.count_pixels(1);
            }
            self.advance(mode, true);
        }
        self.show_cursor_in(mode);
    }

    /// Moves one place on. Only `writing` can scroll the screen or lengthen a logical line.
    #[inline(always)]
    fn advance(&mut self, mode: &Mode, writing: bool) {
        let (column, row) = self.cursor();
        self.set_cursor(column + 1, row);
        let memory = &mut self.board.memory;
        memory[LOGCOL] = memory[LOGCOL].wrapping_add(1);
        if column + 1 != mode.columns && (mode.number != 0 || column < memory[RMARGN].into()) {
            return;
        }
        // A logical line has three rows at most.
        let continues = writing && mode.number == 0 && memory[LOGCOL] <= 80;
        self.next_row(writing);
        if continues && self.starts_line(self.cursor().1) {
            self.insert_row(false);
        }
    }

    pub fn clear_screen(&mut self) {
        let began = self.board.clock.now();
        self.erase_screen_memory();
        self.counters.mode_setting += self.board.clock.now() - began;
    }

    /// Clears from the start of the screen to the top of memory, wherever the program put those.
    pub(super) fn erase_screen_memory(&mut self) {
        let start = self.board.memory.word(SAVMSC);
        let length = self.top_of_memory().saturating_sub(start).max(256 - start % 256);
        self.board.memory.bytes_mut(start, length.into()).fill(0);
        self.board.memory.put_array(LOGMAP, [0xFF; 4]);
        self.home();
        self.probe.erase(start.into(), length.into());
        self.charge_drawing(cost::CLEAR + cost::CLEAR_BYTE * length.into());
    }
}
