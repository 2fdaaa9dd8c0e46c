//! DRAWTO and the fill of XIO 18, a pixel at a time.

use octant_machine::{Cell, Probe, Work};

use super::Screen;
use super::line::Line;
use super::modes::Mode;
use crate::costs::{Cycles, system as cost};
use crate::hardware::memory::Memory;
use crate::os::codes::to_screen_code;
use crate::os::locations::*;
use crate::os::status::{Io, Status, Unfinished};

impl<P: Probe> Screen<'_, P> {
    /// Draws from the last pixel plotted to the cursor. A fill goes right from each pixel, round
    /// the edge if need be, until it meets one that is set.
    ///
    /// All but the last pixel may be drawn up to `ahead` from now, even if events fall due.
    pub fn draw_line(&mut self, fills: bool, ahead: Cycles) -> Io<()> {
        let mut line = self.state.line.take().unwrap_or_else(|| {
            self.charge_drawing(cost::LINE - cost::CIO);
            let memory = &self.board.memory;
            Line::new((memory.word(OLDCOL), memory[OLDROW]), self.cursor())
        });
        let result = match fills {
            true => self.draw::<true>(&mut line, ahead),
            false => self.draw::<false>(&mut line, ahead),
        };
        match result {
            Err(Unfinished::Pending) => self.state.line = Some(line),
            Err(_) => self.home(),
            Ok(()) => self.set_cursor(line.x.at, line.y.at as u8),
        }
        result
    }

    fn draw<const FILLS: bool>(&mut self, line: &mut Line, ahead: Cycles) -> Io<()> {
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

        if !FILLS && !P::ON {
            let brush = Brush { mode, screen, colour, cost: line_pixel };
            (pixels, spent) = brush.draw_most_of(&mut pen, allowed.max(ahead), memory);
            if spent >= allowed && pixels > 0 {
                clock.charge(spent);
                self.counters.pixels += if mode.is_text() { 0 } else { pixels };
                *line = pen;
                return Err(Unfinished::Pending);
            }
        }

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

/// What is the same for every pixel of a line.
struct Brush {
    mode: Mode,
    screen: u16,
    colour: u8,
    cost: Cycles,
}

impl Brush {
    /// A quicker way through the pixels that are sure to be on the screen and to start within
    /// `allowed`. It leaves the last to the caller. Gives their number and their cost.
    #[inline(never)]
    fn draw_most_of(&self, line: &mut Line, allowed: Cycles, memory: &mut Memory) -> (u64, Cycles) {
        let Self { mode, screen, colour, cost } = *self;
        let dearest = cost + cost::LINE_ROW_STEP + cost::LINE_COLUMN_STEP + cost::PIXEL_SHIFT * 7;
        let steps = (allowed.0 / dearest.0).min(line.steps_left).saturating_sub(1);
        if steps < 4 {
            return (0, Cycles(0));
        }
        let [x, y] = [line.x, line.y].map(|axis| axis.after(steps, line.length));
        let is_on_screen = |x: u16, y: u16| x < mode.columns && y < mode.rows.into();
        let [next_x, next_y] = [x, y].map(|mut axis| {
            axis.advance(line.length);
            axis.at
        });
        let length = mode.place(0, mode.rows).0.into();
        let fits = memory.bytes_mut(screen, length).len() == length;
        if !fits || !is_on_screen(line.x.at, line.y.at) || !is_on_screen(next_x, next_y) {
            return (0, Cycles(0));
        }
        // The pixel's place is kept as a count of bits from the start of the screen.
        let (pixel_bits, row_bits) = (u16::from(mode.bits), 8 * mode.bytes_per_row);
        let mut bit = line.y.at * row_bits + line.x.at * pixel_bits;
        let [across, down] = [(line.x, pixel_bits), (line.y, row_bits)]
            .map(|(axis, bits)| (axis, axis.step.wrapping_mul(bits)));
        let is_flat = line.x.distance >= line.y.distance;
        let ((_, major_step), (mut minor, minor_step)) =
            if is_flat { (across, down) } else { (down, across) };
        let (last_shift, mut offsets) = (8 - mode.bits, 0);
        let masks: [u8; 8] = std::array::from_fn(|offset| mode.mask() << last_shift >> offset);
        let pattern = colour * (0xFF / mode.mask());
        let diagonal_step = major_step.wrapping_add(minor_step);
        for _ in 0..steps {
            let is_diagonal = minor.advance(line.length) == 1;
            bit = bit.wrapping_add(if is_diagonal { diagonal_step } else { major_step });
            let byte = &mut memory[screen.wrapping_add(bit / 8)];
            *byte ^= (*byte ^ pattern) & masks[usize::from(bit % 8)];
            offsets += u32::from(bit % 8);
        }
        let shifts = u32::from(last_shift) * steps - offsets;
        let spent = cost * steps
            + cost::PIXEL_SHIFT * shifts
            + cost::LINE_COLUMN_STEP * x.at.abs_diff(line.x.at).into()
            + cost::LINE_ROW_STEP * y.at.abs_diff(line.y.at).into();
        (line.x, line.y, line.steps_left) = (x, y, line.steps_left - steps);
        (steps.into(), spent)
    }
}
