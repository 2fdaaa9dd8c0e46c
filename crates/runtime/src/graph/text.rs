//! Text: styles, sizes and justification.

use std::sync::Arc;

use octant_machine::Probe;
use octant_pc::dos::Dos;
use octant_pc::{Board, Reg, bios};

use super::fonts::Font;
use super::lines::{SOLID, Stroke};
use super::pen::Pen;
use super::settings::Bounds;
use super::{ErrorCode, Point, Routine, State, costs, result};
use crate::arguments::{store_words, string_argument, take_words};

/// The scale of a stroked font in sizes 1 to 10, as a fraction.
const SIZES: [[u16; 2]; 10] =
    [[3, 5], [2, 3], [3, 4], [1, 1], [4, 3], [5, 3], [2, 1], [5, 2], [3, 1], [4, 1]];
const LARGEST_COORDINATE: i64 = 1 << 20;
const CENTRE: u16 = 1;

#[derive(Clone, Copy, Hash)]
pub(super) struct TextStyle {
    font: u16,
    direction: u16,
    /// For a stroked font, 0 means `user_scale`.
    size: u16,
    /// Left, centre or right; then bottom, centre or top.
    justification: [u16; 2],
    user_scale: [[u16; 2]; 2],
}

impl Default for TextStyle {
    fn default() -> Self {
        Self { font: 0, direction: 0, size: 1, justification: [0, 2], user_scale: [[1, 1]; 2] }
    }
}

impl TextStyle {
    fn is_vertical(&self) -> bool {
        self.direction == 1
    }

    /// The default font's pixels are squares of this side.
    fn magnification(&self) -> i32 {
        self.size.clamp(1, 255).into()
    }

    /// A length along `axis` of a stroked font, given in `parts` of a pixel at size 4.
    fn scaled(&self, axis: usize, length: i32, parts: i32) -> i32 {
        let fraction = match self.size {
            0 => self.user_scale[axis],
            size => SIZES[usize::from(size.min(10) - 1)],
        };
        let [times, over] = fraction.map(i64::from);
        let scaled = i64::from(length) * times / (over * i64::from(parts));
        scaled.clamp(-LARGEST_COORDINATE, LARGEST_COORDINATE) as i32
    }

    /// Width and height, as the text reads. Widths are summed first and scaled afterwards.
    fn measure(&self, font: Option<&Font>, text: &[u8]) -> Point {
        let Some(font) = font else {
            return [text.len() as i32, 1].map(|count| 8 * count * self.magnification());
        };
        let width = text.iter().map(|&code| font.width(code)).sum();
        [self.scaled(0, width, 1), self.scaled(1, font.height(), 1)]
    }

    /// The left and bottom edges of text that takes `size` on the screen.
    fn justify(&self, [x, y]: Point, [width, height]: Point) -> Point {
        let [across, down] = self.justification;
        let left =
            if across == CENTRE { x - width / 2 + 1 } else { x - width * i32::from(across / 2) };
        [left, y + height * i32::from(down) / 2]
    }
}

impl State {
    fn font(&self) -> Option<Arc<Font>> {
        self.fonts.get(self.settings.text.font)
    }

    pub(super) fn call_text<P: Probe>(
        &mut self,
        board: &mut Board,
        dos: &mut Dos,
        routine: Routine,
        probe: &mut P,
    ) -> Result<(), ErrorCode> {
        let style = &mut self.settings.text;
        match routine {
            Routine::GetTextSettings => {
                let (record, [across, down]) = (board.pop_far(), style.justification);
                let words = [style.font, style.direction, style.size, across, down];
                store_words(board, record, &words, probe);
            }
            Routine::SetTextJustify => {
                let justification @ [0..=2, 0..=2] = take_words(board) else {
                    return Err(result::ERROR);
                };
                style.justification = justification;
            }
            Routine::SetTextStyle => {
                let [font, direction, size] = take_words(board);
                let loaded = self.fonts.load(font, dos, board.code_page);
                (style.font, style.size) = if loaded.is_ok() { (font, size) } else { (0, 1) };
                style.direction =
                    if loaded == Err(result::INVALID_FONT_NUMBER) { 0 } else { direction };
                loaded?;
            }
            Routine::SetUserCharSize => {
                let [times_x, over_x @ 1..=u16::MAX, times_y, over_y @ 1..=u16::MAX] =
                    take_words(board)
                else {
                    return Err(result::ERROR);
                };
                (style.user_scale, style.size) = ([[times_x, over_x], [times_y, over_y]], 0);
            }
            _ => {
                let text = string_argument(board);
                let size = self.settings.text.measure(self.font().as_deref(), &text);
                board.cpu.set(Reg::Ax, size[usize::from(routine == Routine::TextHeight)] as u16);
            }
        }
        Ok(())
    }

    /// Returns how far `OutText` moves the current position, if it does.
    pub(super) fn plan_text(
        &self,
        board: &Board,
        pen: &mut Pen,
        at: Point,
        text: &[u8],
    ) -> Option<i32> {
        let (style, font) = (self.settings.text, self.font());
        let size @ [width, height] = style.measure(font.as_deref(), text);
        match font {
            Some(font) => pen.stroked_text(board, &font, at, size, text),
            None if style.is_vertical() => {
                // Vertical text reads upwards, and "left" puts it to the left of the point.
                let [left, bottom] = style.justify(at, [height, width]);
                let left = if style.justification[0] == 0 { left - height } else { left };
                pen.settings.line_start = [left, bottom - width];
                pen.bitmap_text(board, text, |[u, v]| [left + v, bottom - 1 - u]);
            }
            None => {
                let [left, bottom] = style.justify(at, size);
                pen.settings.line_start = [left, bottom - height];
                if self.settings.on_screen([left, 0])[0] >= 0 {
                    pen.bitmap_text(board, text, |[u, v]| [left + u, bottom - height + v]);
                }
            }
        }
        (!style.is_vertical() && style.justification[0] == 0).then_some(width)
    }
}

impl Pen {
    /// The baseline is the bottom of the text's box, so descenders hang out of it.
    fn stroked_text(&mut self, board: &Board, font: &Font, at: Point, size: Point, text: &[u8]) {
        let (style, [width, height]) = (self.settings.text, size);
        let [left, bottom] =
            style.justify(at, if style.is_vertical() { [height, width] } else { size });
        let stroke = Stroke { pattern: SOLID, thick: false, mix: self.settings.mix };
        let place = |u, v| {
            if style.is_vertical() {
                [left + height - v, bottom - u]
            } else {
                [left + u, bottom - v]
            }
        };
        let mut along = 0;
        for &code in text {
            let mut from = at;
            for vertex in font.glyph(board, code).iter() {
                let [u, v] =
                    [0, 1].map(|axis| style.scaled(axis, vertex.at[axis].into(), font.parts()));
                let to = place(along + u, v);
                if vertex.draws {
                    self.line(from, to, stroke);
                }
                from = to;
            }
            along += style.scaled(0, font.width(code), 1);
        }
        self.settings.line_start = place(along, 0);
    }

    /// A character that does not fit wholly is left out. `place` takes a pixel of the text as it
    /// reads, from its top left.
    fn bitmap_text(&mut self, board: &Board, text: &[u8], place: impl Fn(Point) -> Point) {
        let size = self.settings.text.magnification();
        let (ink, nanos) = (self.ink(), self.nanos(costs::TEXT_PIXEL));
        for (first, &code) in (0..).step_by(8).zip(text) {
            let square = |[u, v]: Point, side: i32| {
                let corner = [(first + u) * size, v * size];
                Bounds::between([corner, corner.map(|at| at + side * size - 1)].map(&place))
            };
            let whole = square([0, 0], 8);
            if !self.clip.contains(whole.first) || !self.clip.contains(whole.last) {
                continue;
            }
            self.charge(costs::CHARACTER, 1);
            for (row, dots) in (0..).zip(bios::small_glyph(board, code)) {
                self.charge(costs::TEXT_PIXEL, dots.count_zeros() * (size * size) as u32);
                for column in (0..8).filter(|column| dots << column & 0x80 != 0) {
                    let block = square([column, row], 1);
                    block.along(1).for_each(|y| self.paint_row(y, block.along(0), ink, nanos));
                }
            }
        }
    }
}
