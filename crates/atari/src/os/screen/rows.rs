//! Rows of text. A logical line is up to three rows long, and scrolls away whole.

use octant_machine::Probe;

use super::Screen;
use super::modes::{TEXT_COLUMNS, TEXT_ROWS, WINDOW_ROWS};
use crate::costs::system as cost;
use crate::os::locations::*;

impl<P: Probe> Screen<'_, P> {
    /// Goes to the left edge of the next row. Text `scrolls` when that is past the bottom.
    pub(super) fn next_row(&mut self, scrolls: bool) {
        self.charge_drawing(cost::NEXT_ROW);
        let mut row = self.cursor().1.wrapping_add(1);
        if scrolls && self.mode().number == 0 && row == self.rows() {
            for _ in 0..self.rows_in_line(0) {
                self.move_rows_up(0);
                row -= 1;
                self.board.memory[BUFSTR] = self.board.memory[BUFSTR].saturating_sub(1);
            }
        }
        self.set_cursor(self.left_edge(), row);
        self.find_logical_column();
    }

    /// Pushes the cursor's row and those below it down, and leaves the cursor on a blank row.
    pub(super) fn insert_row(&mut self, starts_line: bool) {
        let (row, (left, right)) = (self.cursor().1, self.margins());
        let below = self.rows().saturating_sub(row.saturating_add(1));
        let start = self.address_of(0, row);
        let renumbering =
            cost::RENUMBER_ROW * TEXT_ROWS.saturating_sub(row.saturating_add(1)).into();
        self.charge_drawing(cost::INSERT_ROW + renumbering + cost::SCROLL_ROW * below.into());
        self.move_screen_bytes(
            start,
            start.wrapping_add(TEXT_COLUMNS),
            TEXT_COLUMNS * u16::from(below),
        );
        self.blank(start.wrapping_add(left), (right + 1).saturating_sub(left));
        let (starts, above) = (self.line_starts(), rows_above(row));
        let this = u32::from(starts_line) << 31 >> row.min(TEXT_ROWS);
        self.set_line_starts(starts & above | this | (starts & !above) >> 1);
        self.set_cursor(left, row);
        self.find_logical_column();
    }

    pub(super) fn drop_row_if_blank(&mut self, row: u8) {
        let is_blank = |place: &u16| self.board.memory[*place] == 0;
        if self.rest_of_line(self.margins().0, row).iter().all(is_blank) {
            self.remove_row(row);
        }
    }

    pub(super) fn remove_row(&mut self, row: u8) {
        self.charge_drawing(cost::RENUMBER_ROW * TEXT_ROWS.saturating_sub(row).into());
        self.move_rows_up(row);
    }

    pub(super) fn move_rows_up(&mut self, onto: u8) {
        let below = self.rows().saturating_sub(onto + 1);
        let (start, length) = (self.address_of(0, onto), TEXT_COLUMNS * u16::from(below));
        self.charge_drawing(cost::SCROLL_ROW * (u32::from(below) + 1) + cost::SCROLL);
        self.move_screen_bytes(start.wrapping_add(TEXT_COLUMNS), start, length);
        self.blank(start.wrapping_add(length), TEXT_COLUMNS);
        let (starts, above) = (self.line_starts(), rows_above(onto));
        self.set_line_starts(starts & above | starts << 1 & !above);
    }

    pub(super) fn move_screen_bytes(&mut self, from: u16, to: u16, length: u16) {
        self.board.memory.move_bytes(from, to, length.into());
        if P::ON {
            // Spaces that nobody printed would otherwise become the work of the scrolling statement.
            let (memory, now) = (&self.board.memory, self.board.clock.now());
            self.probe.copy(from.into(), to.into(), length.into(), now);
            let blanks = (to..to.saturating_add(length)).filter(|&place| memory[place] == 0);
            blanks.for_each(|place| self.probe.erase(place.into(), 1));
        }
    }

    pub(super) fn blank(&mut self, start: u16, length: u16) {
        self.board.memory.bytes_mut(start, length.into()).fill(0);
        self.probe.erase(start.into(), length.into());
    }

    /// The addresses from a place to the end of its logical line, within the margins.
    pub(super) fn rest_of_line(&self, column: u16, row: u8) -> Vec<u16> {
        let (left, right) = self.margins();
        let rows = row..row + self.rows_in_line(row);
        let columns = |at: u8| {
            (if at == row { column } else { left }..=right).map(move |column| (column, at))
        };
        rows.flat_map(columns).map(|(column, row)| self.address_of(column, row)).collect()
    }

    pub(super) fn find_logical_column(&mut self) {
        let (column, row) = self.cursor();
        let rows_before = row - self.first_row_of(row);
        self.board.clock.charge(cost::CONTINUED_ROW * rows_before.into());
        self.board.memory[LOGCOL] =
            rows_before.wrapping_mul(TEXT_COLUMNS as u8).wrapping_add(column as u8);
    }

    pub(super) fn margins(&self) -> (u16, u16) {
        (self.board.memory[LMARGN].into(), self.board.memory[RMARGN].into())
    }

    pub(super) fn rows(&self) -> u8 {
        if self.board.memory[SWPFLG] != 0 { WINDOW_ROWS } else { TEXT_ROWS }
    }

    /// A bit for each row, the top one highest. Rows past the bottom count as starting lines.
    pub(super) fn line_starts(&self) -> u32 {
        u32::from_be_bytes(self.board.memory.array(LOGMAP)) | 1 << 31 | u32::MAX >> self.rows()
    }

    pub(super) fn set_line_starts(&mut self, starts: u32) {
        self.board.memory.put_array(LOGMAP, (starts | u32::MAX >> self.rows()).to_be_bytes());
    }

    pub(super) fn starts_line(&self, row: u8) -> bool {
        self.line_starts() << row.min(TEXT_ROWS) >> 31 != 0
    }

    pub(super) fn first_row_of(&self, row: u8) -> u8 {
        row - (self.line_starts() >> (31 - row.min(TEXT_ROWS))).trailing_zeros() as u8
    }

    /// From a row to the end of its logical line.
    pub(super) fn rows_in_line(&self, row: u8) -> u8 {
        1 + (self.line_starts() << (row.min(TEXT_ROWS) + 1)).leading_zeros() as u8
    }
}

fn rows_above(row: u8) -> u32 {
    !(u32::MAX >> row.min(TEXT_ROWS))
}
