//! DRAWTO and the fill of XIO 18, a pixel at a time.

use octant_machine::{Cell, Probe, Work};

use super::cio::Status;
use super::locations::*;
use super::screen::to_screen_code;
use super::{Io, Os, Unfinished};
use crate::costs::{Cycles, system as cost};

/// One coordinate of a line. It steps whenever its sum reaches the line's length.
#[derive(Clone, Copy, Hash)]
struct Axis {
    at: u16,
    step: u16,
    distance: u32,
    sum: u32,
}

impl Axis {
    fn new(from: u16, to: u16) -> Self {
        let step = if to < from { u16::MAX } else { 1 };
        Self { at: from, step, distance: from.abs_diff(to).into(), sum: 0 }
    }

    /// 1 if it stepped.
    #[inline(always)]
    fn advance(&mut self, length: u32) -> u32 {
        self.sum += self.distance;
        let steps = u32::from(self.sum >= length);
        self.sum -= length * steps;
        self.at = self.at.wrapping_add(self.step * steps as u16);
        steps
    }
}

/// A line that is being drawn.
#[derive(Clone, Copy, Hash)]
pub struct Line {
    x: Axis,
    y: Axis,
    length: u32,
    steps_left: u32,
    /// The column that the fill of the present row has reached.
    filled_to: Option<u16>,
}

impl Line {
    fn new(from: (u16, u8), to: (u16, u8)) -> Self {
        let (mut x, mut y) = (Axis::new(from.0, to.0), Axis::new(from.1.into(), to.1.into()));
        let length = x.distance.max(y.distance);
        let minor = if x.distance >= y.distance { &mut y } else { &mut x };
        minor.sum = length / 2;
        Self { x, y, length, steps_left: length, filled_to: None }
    }
}

impl Os {
    /// Draws from the last pixel plotted to the cursor. A fill goes right from each pixel, round
    /// the edge if need be, until it meets one that is set.
    pub(super) fn draw_line<P: Probe>(&mut self, fills: bool, probe: &mut P) -> Io<()> {
        self.vigil.progress = true;
        let mut line = self.line.take().unwrap_or_else(|| {
            self.board.clock.charge_for(Work::Drawing, cost::LINE - cost::CIO, probe);
            let memory = &self.board.memory;
            Line::new((memory.word(OLDCOL), memory[OLDROW]), self.cursor())
        });
        let result = if fills {
            self.draw::<true, P>(&mut line, probe)
        } else {
            self.draw::<false, P>(&mut line, probe)
        };
        match result {
            Err(Unfinished::Pending) => self.line = Some(line),
            Err(_) => self.home(),
            Ok(()) => self.set_cursor(line.x.at, line.y.at as u8),
        }
        result
    }

    fn draw<const FILLS: bool, P: Probe>(&mut self, line: &mut Line, probe: &mut P) -> Io<()> {
        let (mode, left_edge) = (*self.mode(), self.left_edge());
        let (memory, clock) = (&mut self.board.memory, &mut self.board.clock);
        let screen = memory.word(SAVMSC);
        let [colour, fill_colour] =
            [ATACHR, FILDAT].map(|at| to_screen_code(memory[at]) & mode.mask());
        let [line_pixel, fill_pixel] = [cost::LINE_PIXEL, cost::FILL_PIXEL]
            .map(|by_mode| Cycles(by_mode[usize::from(mode.number)].into()));
        let (mut pen, mut pixels, mut last) = (*line, 0, None);
        // The clock is charged once for all the pixels, unless a probe needs the time of each.
        let (mut spent, mut charged, allowed) = (Cycles(0), Cycles(0), clock.until_pause());

        let result = loop {
            let filling = pen.filled_to.filter(|_| FILLS);
            if pen.steps_left == 0 && filling.is_none() {
                break Ok(());
            }
            if spent >= allowed {
                break Err(Unfinished::Pending);
            }
            let (column, value) = if let Some(filled_to) = filling {
                (if filled_to + 1 == mode.columns { left_edge } else { filled_to + 1 }, fill_colour)
            } else {
                pen.steps_left -= 1;
                spent += cost::LINE_ROW_STEP * pen.y.advance(pen.length)
                    + cost::LINE_COLUMN_STEP * pen.x.advance(pen.length);
                (pen.x.at, colour)
            };
            if column >= mode.columns || pen.y.at >= mode.rows.into() {
                break Err(Status::CURSOR_OUT_OF_RANGE.into());
            }
            let (offset, shift) = mode.place(column, pen.y.at as u8);
            let (address, bits) = (screen.wrapping_add(offset), mode.mask() << shift);
            spent += cost::PIXEL_SHIFT * shift.into();
            if filling.is_none() {
                spent += line_pixel;
            } else if memory[address] & bits == 0 {
                spent += fill_pixel + cost::PIXEL_SHIFT * shift.into();
            } else {
                spent += line_pixel;
                pen.filled_to = None;
                continue;
            }
            if FILLS {
                pen.filled_to = Some(column);
            }
            memory.put(address, memory[address] & !bits | value << shift);
            pixels += 1;
            last = Some((column, pen.y.at as u8, address, spent));
            if P::ON {
                clock.charge_for(Work::Drawing, spent - charged, probe);
                charged = spent;
                probe.write(Cell { address: address.into(), bits }, clock.now());
            }
        };

        *line = pen;
        if let Some((column, row, address, spent)) = last {
            memory[OLDROW] = row;
            memory.put_word(OLDCOL, column);
            memory.put_word(OLDADR, address);
            clock.charge_for(Work::Drawing, spent - charged, probe);
            charged = spent;
            if !mode.is_text() {
                self.count_pixels(pixels);
            }
        }
        self.board.clock.charge_for(Work::Drawing, spent - charged, probe);
        result
    }
}
