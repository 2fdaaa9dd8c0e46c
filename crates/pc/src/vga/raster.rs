//! The beam's walk over a frame: for each row, the registers in force and the address it shows.

use octant_machine::{Area, PeriodTime};

use super::Vga;
use super::display::Display;

/// The border is this many scan lines high, and about as many dots wide.
const BORDER_LINES: usize = 8;

/// Where a row's pixels come from.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub address: usize,
    pub row_scan: usize,
    pub is_below_split: bool,
}

pub(super) struct Row<'a> {
    pub display: &'a Display,
    /// When the beam drew it.
    pub moment: PeriodTime,
    /// `None` in the border.
    pub source: Option<Source>,
}

pub(super) struct Raster<'a> {
    pub rows: Vec<Row<'a>>,
    /// What the border surrounds.
    pub area: Area,
    pub scans_per_row: usize,
    /// Whether registers differ from row to row.
    pub is_varied: bool,
}

impl Raster<'_> {
    pub fn width(&self) -> usize {
        self.area.width + 2 * self.area.x
    }
}

/// The CRT controller's counters, at each of a frame's scan lines.
fn sources(start: u32, lines: &[&Display]) -> Vec<Source> {
    let top = &lines[0].crtc;
    let address = start as usize + top.byte_panning();
    let mut next = Source { address, row_scan: top.preset_row_scan(), is_below_split: false };
    let mut repeats = 0;
    let step = |(line, display): (usize, &&Display)| {
        let (source, crtc) = (next, &display.crtc);
        repeats += 1;
        if line == crtc.line_compare() {
            (next, repeats) = (Source { address: 0, row_scan: 0, is_below_split: true }, 0);
        } else if repeats >= crtc.scan_repeats() {
            (next.row_scan, repeats) = (next.row_scan + 1, 0);
            if next.row_scan >= crtc.character_height() {
                (next.address, next.row_scan) = (next.address + crtc.row_pitch(), 0);
            }
        }
        source
    };
    lines.iter().enumerate().map(step).collect()
}

impl Vga {
    /// A frame under the registers as they are, `present`.
    pub(super) fn steady_raster<'a>(
        &self,
        present: &'a Display,
        start: u32,
        now: PeriodTime,
    ) -> Raster<'a> {
        let moment =
            |line: usize| self.beam.last_pass(line + self.crtc.total_lines() - BORDER_LINES, now);
        self.walk(start, |_| present, moment)
    }

    /// While a program changes registers under the beam, the last whole frame as it was drawn.
    pub(super) fn raster<'a>(
        &'a self,
        present: &'a Display,
        start: u32,
        now: PeriodTime,
    ) -> Raster<'a> {
        if !self.history.changes_within_frames(&self.beam, now) {
            return self.steady_raster(present, start, now);
        }
        let (began, latched) = self.beam.last_whole_frame(now);
        let at = |moment| self.history.at(moment).unwrap_or(present);
        let moment =
            |line| began + self.beam.time_of_lines(line) - self.beam.time_of_lines(BORDER_LINES);
        Raster { is_varied: true, ..self.walk(at(latched).crtc.display_start(), at, moment) }
    }

    /// `moment` counts scan lines from the top of the border.
    fn walk<'a>(
        &self,
        start: u32,
        at: impl Fn(PeriodTime) -> &'a Display,
        moment: impl Fn(usize) -> PeriodTime,
    ) -> Raster<'a> {
        let visible = 0..self.crtc.visible_lines();
        let lines: Vec<&Display> = visible.map(|line| at(moment(BORDER_LINES + line))).collect();
        let sources = sources(start, &lines);
        // A screen of mixed modes has the finest pixels of any of them.
        let first = lines[0].scans_per_row();
        let scans_per_row =
            if lines.iter().all(|line| line.scans_per_row() == first) { first } else { 1 };
        let width = lines.iter().map(|line| line.width()).max().unwrap_or(1);
        let x = if width.is_multiple_of(720) {
            9
        } else if width < 640 {
            4
        } else {
            8
        };
        let (y, height) =
            (BORDER_LINES.div_ceil(scans_per_row), lines.len().div_ceil(scans_per_row));
        let row = |row: usize| {
            let line = (row * scans_per_row + BORDER_LINES).saturating_sub(y * scans_per_row);
            let source = line.checked_sub(BORDER_LINES).and_then(|line| sources.get(line)).copied();
            Row { display: at(moment(line)), moment: moment(line), source }
        };
        let rows = (0..height + 2 * y).map(row).collect();
        Raster { rows, area: Area { x, y, width, height }, scans_per_row, is_varied: false }
    }
}
