//! The screen editor, E:. Its logical lines are up to three rows long, and scroll away whole.

use std::collections::VecDeque;

use octant_machine::atascii::EOL;
use octant_machine::{Probe, Work};

use super::cio::Status;
use super::locations::*;
use super::modes::{Request, TEXT_COLUMNS, TEXT_ROWS, WINDOW_ROWS};
use super::screen::{CLEAR_SCREEN, from_screen_code};
use super::{Io, Os};
use crate::costs::{Cycles, system as cost};

const ESCAPE: u8 = 27;
const UP: u8 = 28;
const DOWN: u8 = 29;
const LEFT: u8 = 30;
const RIGHT: u8 = 31;
const BACKSPACE: u8 = 126;
const TAB: u8 = 127;
const DELETE_LINE: u8 = 156;
const INSERT_LINE: u8 = 157;
const CLEAR_TAB: u8 = 158;
const SET_TAB: u8 = 159;
const BELL: u8 = 253;
const DELETE: u8 = 254;
const INSERT: u8 = 255;

pub fn is_control(code: u8) -> bool {
    matches!(code & 0x7F, ESCAPE..=RIGHT | CLEAR_SCREEN..=TAB)
}

/// A line of input.
#[derive(Clone, Default, Hash)]
pub enum Entry {
    #[default]
    None,
    Typing,
    /// What is left to hand over.
    Entered(VecDeque<u8>),
}

impl Os {
    pub(super) fn editor_put<P: Probe>(&mut self, code: u8, probe: &mut P) -> Io<()> {
        self.need_text_screen(probe)?;
        self.vigil.progress = true;
        self.transcript.push(code);
        self.in_window(probe, |os, probe| os.edit(code, probe))
    }

    /// Lets a line be typed and edited, and then hands over what is on the screen. A `forced` read
    /// takes the line at the cursor at once, which is how a program types to itself.
    pub(super) fn editor_get<P: Probe>(&mut self, forced: bool, probe: &mut P) -> Io<u8> {
        self.need_text_screen(probe)?;
        self.vigil.progress = true;
        loop {
            match &mut self.entry {
                Entry::Entered(line) => {
                    self.board.clock.charge(cost::EDITOR_CONTROL);
                    let code = line.pop_front();
                    if code.is_none() {
                        self.entry = Entry::None;
                    }
                    return Ok(code.unwrap_or(EOL));
                }
                Entry::None => {
                    self.in_window(probe, |os, _| {
                        os.board.memory.put_array(BUFSTR, os.board.memory.array::<2>(ROWCRS));
                        Ok(())
                    })?;
                    self.entry = Entry::Typing;
                }
                Entry::Typing => match if forced { EOL } else { self.keyboard_get()? } {
                    EOL => self.entry = Entry::Entered(self.in_window(probe, Self::take_line)?),
                    code => self.in_window(probe, |os, probe| os.edit(code, probe))?,
                },
            }
        }
    }

    /// A picture without a text window gives way to mode 0.
    fn need_text_screen<P: Probe>(&mut self, probe: &mut P) -> Io<()> {
        let memory = &self.board.memory;
        if self.opening.is_none() && (memory[BOTSCR] == WINDOW_ROWS || memory[DINDEX] == 0) {
            return Ok(());
        }
        self.open_screen(Request::TEXT, probe)
    }

    /// Does something with the text window's cursor in the place of the screen's.
    fn in_window<P: Probe, T>(
        &mut self,
        probe: &mut P,
        action: impl FnOnce(&mut Self, &mut P) -> Io<T>,
    ) -> Io<T> {
        let swaps = self.board.memory[BOTSCR] != TEXT_ROWS;
        let swap = |os: &mut Self| {
            let memory = &mut os.board.memory;
            let (screen, window) = (memory.array::<12>(ROWCRS), memory.array::<12>(TXTROW));
            memory.put_array(ROWCRS, window);
            memory.put_array(TXTROW, screen);
            memory[SWPFLG] ^= 0xFF;
        };
        if swaps {
            self.board.clock.charge_for(Work::Drawing, cost::TEXT_WINDOW, probe);
            swap(self);
        }
        let result = self.check_cursor().and_then(|()| action(self, probe));
        if swaps {
            swap(self);
        }
        result
    }

    fn edit<P: Probe>(&mut self, code: u8, probe: &mut P) -> Io<()> {
        self.hide_cursor();
        let memory = &mut self.board.memory;
        memory[ATACHR] = code;
        let shown_as_it_is = std::mem::take(&mut memory[ESCFLG]) | memory[DSPFLG] != 0;
        if !is_control(code) || shown_as_it_is {
            self.board.clock.charge_for(Work::Drawing, cost::EDITOR_CHARACTER, probe);
            self.put_at_cursor(code, probe);
            return Ok(());
        }
        let saving = cost::CURSOR * u32::from(memory[CRSINH] != 0);
        let cycles = cost::EDITOR_CONTROL - cost::NEXT_ROW - saving;
        self.board.clock.charge_for(Work::Drawing, cycles, probe);
        self.obey(code, probe);
        self.show_cursor();
        Ok(())
    }

    fn obey<P: Probe>(&mut self, code: u8, probe: &mut P) {
        let ((column, row), rows) = (self.cursor(), self.rows());
        let (left, right) = self.margins();
        // POSITION leaves the logical column stale, and only what moves the cursor finds it again.
        let logical_column = self.board.memory[LOGCOL];
        let moves = matches!(code, UP..=RIGHT | TAB);
        self.board.clock.charge_for(Work::Drawing, cost::CURSOR_MOVE * moves.into(), probe);
        match code {
            ESCAPE => return self.board.memory[ESCFLG] = 0x80,
            UP | DOWN => {
                let row = if code == UP { row.checked_sub(1).unwrap_or(rows - 1) } else { row + 1 };
                let row = if row < rows { row } else { 0 };
                self.set_cursor(column, row);
                self.board.memory.put_array(BUFSTR, [self.first_row_of(row), left as u8]);
            }
            LEFT => self.set_cursor(if column > left { column - 1 } else { right }, row),
            RIGHT => self.set_cursor(if column < right { column + 1 } else { left }, row),
            CLEAR_SCREEN => self.clear_screen(probe),
            BACKSPACE if u16::from(logical_column) != left => self.backspace(probe),
            TAB => self.tab(probe),
            EOL => return self.next_row(true, probe),
            DELETE_LINE => {
                let first = self.first_row_of(row);
                for _ in 0..self.rows_in_line(first) {
                    self.remove_row(first, probe);
                }
                self.set_cursor(left, first);
            }
            INSERT_LINE => self.insert_row(true, probe),
            CLEAR_TAB | SET_TAB => {
                let (address, bit) = tab_stop(logical_column);
                let stops = &mut self.board.memory[address];
                return *stops = if code == SET_TAB { *stops | bit } else { *stops & !bit };
            }
            BELL => return self.click(cost::BELL_CLICKS),
            DELETE => self.delete_character(probe),
            INSERT => self.insert_character(probe),
            _ => {}
        }
        self.find_logical_column();
    }

    fn backspace<P: Probe>(&mut self, probe: &mut P) {
        let ((column, row), (left, right)) = (self.cursor(), self.margins());
        if column > left {
            self.set_cursor(column - 1, row);
        } else {
            self.drop_row_if_blank(row, probe);
            self.set_cursor(right, row.saturating_sub(1));
        }
        self.board.clock.charge_for(Work::Drawing, cost::BACKSPACE, probe);
        self.plot(b' ', probe);
    }

    fn tab<P: Probe>(&mut self, probe: &mut P) {
        loop {
            self.board.clock.charge_for(Work::Drawing, cost::TAB_STEP, probe);
            let (column, row) = self.cursor();
            if column < self.margins().1 {
                self.set_cursor(column + 1, row);
            } else {
                self.next_row(true, probe);
                if self.starts_line(self.cursor().1) {
                    return;
                }
            }
            self.find_logical_column();
            let (address, bit) = tab_stop(self.board.memory[LOGCOL]);
            if self.board.memory[address] & bit != 0 {
                return;
            }
        }
    }

    fn delete_character<P: Probe>(&mut self, probe: &mut P) {
        let (column, row) = self.cursor();
        let places = self.rest_of_line(column, row);
        self.shift_characters(&places, cost::DELETE_CHARACTER, probe);
        let last_row = self.first_row_of(row) + self.rows_in_line(self.first_row_of(row)) - 1;
        if last_row > row {
            self.drop_row_if_blank(last_row, probe);
        }
    }

    fn insert_character<P: Probe>(&mut self, probe: &mut P) {
        let (column, row) = self.cursor();
        let first = self.first_row_of(row);
        let rows = self.rows_in_line(first);
        let is_full = self.board.memory[self.address_of(self.margins().1, first + rows - 1)] != 0;
        if is_full && rows < 3 && first + rows < self.rows() {
            self.set_cursor(column, first + rows);
            self.insert_row(false, probe);
            self.set_cursor(column, row);
        }
        let mut places = self.rest_of_line(column, row);
        places.reverse();
        self.shift_characters(&places, cost::INSERT_CHARACTER, probe);
    }

    /// Gives each place the next one's character, and the last a space.
    fn shift_characters<P: Probe>(&mut self, places: &[u16], each: Cycles, probe: &mut P) {
        self.board.clock.charge_for(Work::Drawing, each * places.len() as u32, probe);
        for (index, &place) in places.iter().enumerate() {
            match places.get(index + 1) {
                Some(&next) => self.move_screen_bytes(next, place, 1, probe),
                None => self.blank(place, 1, probe),
            }
        }
    }

    /// Reads from where typing began to the last character of that logical line.
    fn take_line<P: Probe>(&mut self, probe: &mut P) -> Io<VecDeque<u8>> {
        self.hide_cursor();
        let [row, column] = self.board.memory.array(BUFSTR);
        if row >= TEXT_ROWS {
            return Err(Status::CURSOR_OUT_OF_RANGE.into());
        }
        let places = self.rest_of_line(column.into(), row);
        let code_at = |&place: &u16| from_screen_code(self.board.memory[place]);
        let mut line: VecDeque<u8> = places.iter().map(code_at).collect();
        while line.pop_back_if(|code| *code == b' ').is_some() {}
        let end = places.get(line.len()).or(places.last());
        let offset = end.map(|end| end.wrapping_sub(self.address_of(0, 0)));
        self.set_cursor(0, offset.map_or(row, |offset| (offset / TEXT_COLUMNS) as u8));
        self.board.clock.charge(cost::DELETE_CHARACTER * places.len() as u32);
        self.next_row(true, probe);
        self.show_cursor();
        Ok(line)
    }

    /// Goes to the left edge of the next row. Text `scrolls` when that is past the bottom.
    pub(super) fn next_row<P: Probe>(&mut self, scrolls: bool, probe: &mut P) {
        self.board.clock.charge_for(Work::Drawing, cost::NEXT_ROW, probe);
        let mut row = self.cursor().1.wrapping_add(1);
        if scrolls && self.mode().number == 0 && row == self.rows() {
            for _ in 0..self.rows_in_line(0) {
                self.move_rows_up(0, probe);
                row -= 1;
                self.board.memory[BUFSTR] = self.board.memory[BUFSTR].saturating_sub(1);
            }
        }
        self.set_cursor(self.left_edge(), row);
        self.find_logical_column();
    }

    /// Pushes the cursor's row and those below it down, and leaves the cursor on a blank row.
    pub(super) fn insert_row<P: Probe>(&mut self, starts_line: bool, probe: &mut P) {
        let (row, (left, right)) = (self.cursor().1, self.margins());
        let below = self.rows().saturating_sub(row.saturating_add(1));
        let start = self.address_of(0, row);
        let renumbering =
            cost::RENUMBER_ROW * TEXT_ROWS.saturating_sub(row.saturating_add(1)).into();
        self.board.clock.charge_for(
            Work::Drawing,
            cost::INSERT_ROW + renumbering + cost::SCROLL_ROW * below.into(),
            probe,
        );
        self.move_screen_bytes(
            start,
            start.wrapping_add(TEXT_COLUMNS),
            TEXT_COLUMNS * u16::from(below),
            probe,
        );
        self.blank(start.wrapping_add(left), (right + 1).saturating_sub(left), probe);
        let (starts, above) = (self.line_starts(), rows_above(row));
        let this = u32::from(starts_line) << 31 >> row.min(TEXT_ROWS);
        self.set_line_starts(starts & above | this | (starts & !above) >> 1);
        self.set_cursor(left, row);
        self.find_logical_column();
    }

    fn drop_row_if_blank<P: Probe>(&mut self, row: u8, probe: &mut P) {
        let is_blank = |place: &u16| self.board.memory[*place] == 0;
        if self.rest_of_line(self.margins().0, row).iter().all(is_blank) {
            self.remove_row(row, probe);
        }
    }

    fn remove_row<P: Probe>(&mut self, row: u8, probe: &mut P) {
        self.board.clock.charge_for(
            Work::Drawing,
            cost::RENUMBER_ROW * TEXT_ROWS.saturating_sub(row).into(),
            probe,
        );
        self.move_rows_up(row, probe);
    }

    fn move_rows_up<P: Probe>(&mut self, onto: u8, probe: &mut P) {
        let below = self.rows().saturating_sub(onto + 1);
        let (start, length) = (self.address_of(0, onto), TEXT_COLUMNS * u16::from(below));
        self.board.clock.charge_for(
            Work::Drawing,
            cost::SCROLL_ROW * (u32::from(below) + 1) + cost::SCROLL,
            probe,
        );
        self.move_screen_bytes(start.wrapping_add(TEXT_COLUMNS), start, length, probe);
        self.blank(start.wrapping_add(length), TEXT_COLUMNS, probe);
        let (starts, above) = (self.line_starts(), rows_above(onto));
        self.set_line_starts(starts & above | starts << 1 & !above);
    }

    fn move_screen_bytes<P: Probe>(&mut self, from: u16, to: u16, length: u16, probe: &mut P) {
        self.board.memory.move_bytes(from, to, length.into());
        if P::ON {
            // Spaces that nobody printed would otherwise become the work of the scrolling statement.
            let (memory, now) = (&self.board.memory, self.board.clock.now());
            probe.copy(from.into(), to.into(), length.into(), now);
            let blanks = (to..to.saturating_add(length)).filter(|&place| memory[place] == 0);
            blanks.for_each(|place| probe.erase(place.into(), 1));
        }
    }

    fn blank<P: Probe>(&mut self, start: u16, length: u16, probe: &mut P) {
        self.board.memory.bytes_mut(start, length.into()).fill(0);
        probe.erase(start.into(), length.into());
    }

    /// The addresses from a place to the end of its logical line, within the margins.
    fn rest_of_line(&self, column: u16, row: u8) -> Vec<u16> {
        let (left, right) = self.margins();
        let rows = row..row + self.rows_in_line(row);
        let columns = |at: u8| {
            (if at == row { column } else { left }..=right).map(move |column| (column, at))
        };
        rows.flat_map(columns).map(|(column, row)| self.address_of(column, row)).collect()
    }

    fn find_logical_column(&mut self) {
        let (column, row) = self.cursor();
        let rows_before = row - self.first_row_of(row);
        self.board.clock.charge(cost::CONTINUED_ROW * rows_before.into());
        self.board.memory[LOGCOL] =
            rows_before.wrapping_mul(TEXT_COLUMNS as u8).wrapping_add(column as u8);
    }

    fn margins(&self) -> (u16, u16) {
        (self.board.memory[LMARGN].into(), self.board.memory[RMARGN].into())
    }

    fn rows(&self) -> u8 {
        if self.board.memory[SWPFLG] != 0 { WINDOW_ROWS } else { TEXT_ROWS }
    }

    /// A bit for each row, the top one highest. Rows past the bottom count as starting lines.
    fn line_starts(&self) -> u32 {
        u32::from_be_bytes(self.board.memory.array(LOGMAP)) | 1 << 31 | u32::MAX >> self.rows()
    }

    fn set_line_starts(&mut self, starts: u32) {
        self.board.memory.put_array(LOGMAP, (starts | u32::MAX >> self.rows()).to_be_bytes());
    }

    pub(super) fn starts_line(&self, row: u8) -> bool {
        self.line_starts() << row.min(TEXT_ROWS) >> 31 != 0
    }

    fn first_row_of(&self, row: u8) -> u8 {
        row - (self.line_starts() >> (31 - row.min(TEXT_ROWS))).trailing_zeros() as u8
    }

    /// From a row to the end of its logical line.
    fn rows_in_line(&self, row: u8) -> u8 {
        1 + (self.line_starts() << (row.min(TEXT_ROWS) + 1)).leading_zeros() as u8
    }
}

fn rows_above(row: u8) -> u32 {
    !(u32::MAX >> row.min(TEXT_ROWS))
}

fn tab_stop(logical_column: u8) -> (u16, u8) {
    (TABMAP + u16::from(logical_column / 8), 0x80 >> (logical_column % 8))
}
