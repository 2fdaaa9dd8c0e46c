//! DRAWTO and the fill of XIO 18, a pixel at a time.

use octant_machine::{Cell, Probe, Work};

use super::Screen;
use super::line::Line;
use crate::costs::{Cycles, system as cost};
use crate::os::codes::to_screen_code;
use crate::os::locations::*;
use crate::os::status::{Io, Status, Unfinished};

impl<P: Probe> Screen<'_, P> {
    /// Draws from the last pixel plotted to the cursor. A fill goes right from each pixel, round
    /// the edge if need be, until it meets one that is set.
    pub fn draw_line(&mut self, fills: bool) -> Io<()> {
        let mut line = self.state.line.take().unwrap_or_else(|| {
            self.charge_drawing(cost::LINE - cost::CIO);
            let memory = &self.board.memory;
            Line::new((memory.word(OLDCOL), memory[OLDROW]), self.cursor())
        });
        let result =
            if fills { self.draw::<true>(&mut line) } else { self.draw::<false>(&mut line) };
        match result {
            Err(Unfinished::Pending) => self.state.line = Some(line),
            Err(_) => self.home(),
            Ok(()) => self.set_cursor(line.x.at, line.y.at as u8),
        }
        result
    }

    fn draw<const FILLS: bool>(&mut self, line: &mut Line) -> Io<()> {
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
                clock.charge_for(Work::Drawing, spent - charged, self.probe);
                charged = spent;
                self.probe.write(Cell { address: address.into(), bits }, clock.now());
            }
        };

        *line = pen;
        if let Some((column, row, address, spent)) = last {
            memory[OLDROW] = row;
            memory.put_word(OLDCOL, column);
            memory.put_word(OLDADR, address);
            clock.charge_for(Work::Drawing, spent - charged, self.probe);
            charged = spent;
            if !mode.is_text() {
                self.count_pixels(pixels);
            }
        }
        self.charge_drawing(spent - charged);
        result
    }
}
