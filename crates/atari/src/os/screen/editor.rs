//! The screen editor, E:, as far as it writes on the screen and reads lines from it.

use std::collections::VecDeque;

use octant_machine::atascii::EOL;
use octant_machine::{Probe, Work};

use super::modes::{Request, TEXT_COLUMNS, TEXT_ROWS, WINDOW_ROWS};
use super::{FineScroll, Screen};
use crate::costs::{Cycles, system as cost};
use crate::hardware::antic::FIRST_SCAN_LINE;
use crate::hardware::clock::LINE_CYCLES;
use crate::hardware::registers::VSCROL;
use crate::os::codes::*;
use crate::os::locations::*;
use crate::os::status::{Io, Status, Unfinished};

/// Fine scrolling moves the rows once the beam is at this scan line, without and with a text window.
const SCROLLING_LINES: [u32; 2] = [28, 226];

impl<P: Probe> Screen<'_, P> {
    /// A picture without a text window gives way to mode 0.
    #[inline]
    pub fn ensure_text_screen(&mut self) -> Io<()> {
        let memory = &self.board.memory;
        if self.state.opening.is_none() && (memory[BOTSCR] == WINDOW_ROWS || memory[DINDEX] == 0) {
            return Ok(());
        }
        self.open(Request::TEXT)
    }

    /// Shows a character or carries out a control character. Says whether the bell is to ring.
    #[inline]
    pub fn edit(&mut self, code: u8) -> Io<bool> {
        self.in_window(|screen| {
            screen.hide_cursor();
            let memory = &mut screen.board.memory;
            memory[ATACHR] = code;
            let is_literal = std::mem::take(&mut memory[ESCFLG]) | memory[DSPFLG] != 0;
            if !is_control(code) || is_literal {
                screen.charge_drawing(cost::EDITOR_CHARACTER);
                screen.put_at_cursor(code);
                return Ok(false);
            }
            let saving = cost::CURSOR * u32::from(memory[CRSINH] != 0);
            screen.charge_drawing(cost::EDITOR_CONTROL - cost::NEXT_ROW - saving);
            screen.execute_control(code);
            screen.show_cursor();
            Ok(code == BELL)
        })
    }

    /// Notes that a line is about to be typed at the cursor.
    pub fn start_line(&mut self) -> Io<()> {
        self.in_window(|screen| {
            screen.board.memory.put_array(BUFSTR, screen.board.memory.array::<2>(ROWCRS));
            Ok(())
        })
    }

    /// Reads from where typing began to the last character of that logical line.
    pub fn finish_line(&mut self) -> Io<VecDeque<u8>> {
        self.in_window(Self::take_line)
    }

    /// With fine scrolling on, makes room for a character that would scroll the screen. The
    /// vertical blank moves the picture a scan line a frame, and then the rows are moved.
    #[inline]
    pub fn scroll_finely_before(&mut self, code: u8) -> Io<()> {
        if self.state.fine_scroll.is_none() && (self.board.memory[FINE] == 0 || !self.scrolls(code))
        {
            return Ok(());
        }
        self.continue_fine_scroll()
    }

    fn scrolls(&self, code: u8) -> bool {
        let memory = &self.board.memory;
        let cursor = if memory[BOTSCR] == TEXT_ROWS { ROWCRS } else { TXTROW };
        let wraps = !is_control(code) && memory[cursor + 1] >= memory[RMARGN];
        memory[cursor].wrapping_add(1) == memory[BOTSCR] && (code == EOL || wraps)
    }

    fn continue_fine_scroll(&mut self) -> Io<()> {
        let (memory, clock) = (&mut self.board.memory, &mut self.board.clock);
        let stage = self.state.fine_scroll.get_or_insert(FineScroll::Starting);
        match (*stage, memory[VSFLAG]) {
            (FineScroll::Starting, 0) => (*stage, memory[VSFLAG]) = (FineScroll::Sliding, 8),
            (FineScroll::Sliding, ..=1) => {
                *stage = FineScroll::Moving;
                let line = SCROLLING_LINES[usize::from(memory[BOTSCR] == WINDOW_ROWS)];
                let wait = clock.cycles_until((line - FIRST_SCAN_LINE) * LINE_CYCLES);
                clock.charge_for(Work::Waiting, wait, self.probe);
            }
            (FineScroll::Moving, _) => {
                self.state.fine_scroll = None;
                if !self.in_window(Self::scroll_under_cursor)? {
                    return Ok(());
                }
                self.state.fine_scroll = Some(FineScroll::Starting);
            }
            _ => clock.charge_for(Work::Waiting, clock.until_pause(), self.probe),
        }
        Err(Unfinished::Pending)
    }

    /// Scrolls by one row, cursor and all. Says whether part of the top logical line is left.
    fn scroll_under_cursor(&mut self) -> Io<bool> {
        let ((column, row), continues) = (self.cursor(), self.rows_in_line(0) > 1);
        self.hide_cursor();
        self.move_rows_up(0);
        self.board.show_early(VSCROL, 0);
        self.set_cursor(column, row.saturating_sub(1));
        self.board.memory[BUFSTR] = self.board.memory[BUFSTR].saturating_sub(1);
        self.show_cursor();
        Ok(continues)
    }

    /// Does something with the text window's cursor in the place of the screen's.
    #[inline(always)]
    fn in_window<T>(&mut self, action: impl FnOnce(&mut Self) -> Io<T>) -> Io<T> {
        let swaps = self.board.memory[BOTSCR] != TEXT_ROWS;
        let swap = |screen: &mut Self| {
            let memory = &mut screen.board.memory;
            let (main, window) = (memory.array::<12>(ROWCRS), memory.array::<12>(TXTROW));
            memory.put_array(ROWCRS, window);
            memory.put_array(TXTROW, main);
            memory[SWPFLG] ^= 0xFF;
        };
        if swaps {
            self.charge_drawing(cost::TEXT_WINDOW);
            swap(self);
        }
        let result = self.check_cursor().and_then(|()| action(self));
        if swaps {
            swap(self);
        }
        result
    }

    fn execute_control(&mut self, code: u8) {
        let ((column, row), rows) = (self.cursor(), self.rows());
        let (left, right) = self.margins();
        // POSITION leaves the logical column stale, and only what moves the cursor finds it again.
        let logical_column = self.board.memory[LOGCOL];
        let moves = matches!(code, UP..=RIGHT | TAB);
        self.charge_drawing(cost::CURSOR_MOVE * moves.into());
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
            CLEAR_SCREEN => self.clear_screen(),
            BACKSPACE if u16::from(logical_column) != left => self.backspace(),
            TAB => self.tab(),
            EOL => return self.next_row(true),
            DELETE_LINE => {
                let first = self.first_row_of(row);
                for _ in 0..self.rows_in_line(first) {
                    self.remove_row(first);
                }
                self.set_cursor(left, first);
            }
            INSERT_LINE => self.insert_row(true),
            CLEAR_TAB | SET_TAB => {
                let (address, bit) = tab_stop(logical_column);
                let stops = &mut self.board.memory[address];
                return *stops = if code == SET_TAB { *stops | bit } else { *stops & !bit };
            }
            BELL => return,
            DELETE => self.delete_character(),
            INSERT => self.insert_character(),
            _ => {}
        }
        self.find_logical_column();
    }

    fn backspace(&mut self) {
        let ((column, row), (left, right)) = (self.cursor(), self.margins());
        if column > left {
            self.set_cursor(column - 1, row);
        } else {
            self.drop_row_if_blank(row);
            self.set_cursor(right, row.saturating_sub(1));
        }
        self.charge_drawing(cost::BACKSPACE);
        self.plot(self.mode(), b' ');
    }

    fn tab(&mut self) {
        loop {
            self.charge_drawing(cost::TAB_STEP);
            let (column, row) = self.cursor();
            if column < self.margins().1 {
                self.set_cursor(column + 1, row);
            } else {
                self.next_row(true);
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

    fn delete_character(&mut self) {
        let (places, last_row) = self.places_to_shift();
        self.shift_characters(&places, cost::DELETE_CHARACTER);
        if !self.starts_line(last_row) {
            self.drop_row_if_blank(last_row);
        }
    }

    fn insert_character(&mut self) {
        let (column, row) = self.cursor();
        let (mut places, last_row) = self.places_to_shift();
        let is_full = self.board.memory[self.address_of(self.margins().1, last_row)] != 0;
        let may_grow = last_row - self.first_row_of(row) < 2;
        if is_full && may_grow && places == self.rest_of_line(column, row) {
            self.set_cursor(column, last_row);
            self.next_row(true);
            // The screen has scrolled if the line was at the bottom.
            let row = (row + self.cursor().1).saturating_sub(last_row + 1);
            self.insert_row(false);
            self.set_cursor(column, row);
            places = self.rest_of_line(column, row);
        }
        places.reverse();
        self.shift_characters(&places, cost::INSERT_CHARACTER);
    }

    /// The places from the cursor to the end of its line, and the last row that the editor reaches.
    /// It takes a fall of the logical column for the end, so after a POSITION, which leaves that
    /// column as it was, it may stop at the start of the next row.
    fn places_to_shift(&self) -> (Vec<u16>, u8) {
        let ((column, row), (left, right)) = (self.cursor(), self.margins());
        let (mut places, rows) = (self.rest_of_line(column, row), self.rows_in_line(row));
        let steps = right.saturating_sub(column);
        let next_row_column = TEXT_COLUMNS * u16::from(row + 1 - self.first_row_of(row)) + left;
        if rows > 1 && u16::from(self.board.memory[LOGCOL]) + steps >= next_row_column {
            places.truncate(usize::from(steps) + 1);
            return (places, row + 1);
        }
        (places, row + rows - 1)
    }

    /// Gives each place the next one's character, and the last a space.
    fn shift_characters(&mut self, places: &[u16], each: Cycles) {
        self.charge_drawing(each * places.len() as u32);
        for (index, &place) in places.iter().enumerate() {
            match places.get(index + 1) {
                Some(&next) => self.move_screen_bytes(next, place, 1),
                None => self.blank(place, 1),
            }
        }
    }

    fn take_line(&mut self) -> Io<VecDeque<u8>> {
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
        self.board.clock.charge(cost::READ_CHARACTER * places.len() as u32);
        self.next_row(true);
        self.show_cursor();
        Ok(line)
    }
}

fn tab_stop(logical_column: u8) -> (u16, u8) {
    (TABMAP + u16::from(logical_column / 8), 0x80 >> (logical_column % 8))
}
