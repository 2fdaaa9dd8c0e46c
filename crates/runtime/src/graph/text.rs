//! Text. The stroked fonts are an approximation: one plain alphabet, at about each font's size.

use octant_pc::font::FONTS;
use octant_pc::vga::Mix;

use super::pen::{Pen, Stroke};
use super::{ErrorCode, Point, result, strokes};

/// The height in pixels of each stroked font at size 4. The last is for a font that the program
/// installs.
const FONT_HEIGHTS: [i32; 11] = [31, 9, 32, 32, 37, 35, 31, 35, 45, 60, 32];
/// The scale of sizes 1 to 10, as a fraction.
const SIZES: [[u16; 2]; 10] =
    [[3, 5], [2, 3], [3, 4], [1, 1], [4, 3], [5, 3], [2, 1], [5, 2], [3, 1], [4, 1]];
const LARGEST_COORDINATE: i64 = 1 << 20;

#[derive(Clone, Copy, Hash)]
pub(super) struct TextStyle {
    font: u16,
    vertical: bool,
    /// 0 means `user_scale`.
    size: u16,
    /// Left, centre or right; then bottom, centre or top.
    justification: [u16; 2],
    user_scale: [[u16; 2]; 2],
}

impl Default for TextStyle {
    fn default() -> Self {
        Self { font: 0, vertical: false, size: 1, justification: [0, 2], user_scale: [[1, 1]; 2] }
    }
}

impl TextStyle {
    pub fn record(&self) -> [u16; 5] {
        [self.font, self.vertical.into(), self.size, self.justification[0], self.justification[1]]
    }

    pub fn justify(&mut self, justification: [u16; 2]) -> Result<(), ErrorCode> {
        let valid = justification.iter().all(|&way| way <= 2);
        valid.then(|| self.justification = justification).ok_or(result::ERROR)
    }

    pub fn choose(&mut self, [font, direction, size]: [u16; 3]) -> Result<(), ErrorCode> {
        let exists = usize::from(font) <= FONT_HEIGHTS.len();
        (self.font, self.vertical, self.size) =
            (if exists { font } else { 0 }, direction == 1, size.min(10));
        exists.then_some(()).ok_or(result::INVALID_FONT_NUMBER)
    }

    pub fn scale_by(
        &mut self,
        [times_x, over_x, times_y, over_y]: [u16; 4],
    ) -> Result<(), ErrorCode> {
        if over_x == 0 || over_y == 0 {
            return Err(result::ERROR);
        }
        self.user_scale = [[times_x, over_x], [times_y, over_y]];
        self.size = if self.font == 0 { self.size } else { 0 };
        Ok(())
    }

    fn magnification(&self) -> i32 {
        self.size.max(1).into()
    }

    /// From the units of the stroked alphabet to pixels.
    fn scaled(&self, units: Point) -> Point {
        let height = i64::from(FONT_HEIGHTS[usize::from(self.font - 1)]);
        [0, 1].map(|axis| {
            let fraction = self
                .size
                .checked_sub(1)
                .map_or(self.user_scale[axis], |size| SIZES[usize::from(size)]);
            let [times, over] = fraction.map(i64::from);
            let whole = over * i64::from(strokes::HEIGHT);
            ((i64::from(units[axis]) * height * times + whole / 2) / whole).min(LARGEST_COORDINATE)
                as i32
        })
    }

    fn advance(&self, character: u8) -> i32 {
        if self.font == 0 {
            8 * self.magnification()
        } else {
            self.scaled([strokes::width(character), 0])[0]
        }
    }

    /// Width and height, as the text reads.
    pub fn measure(&self, text: &[u8]) -> Point {
        let height = if self.font == 0 {
            8 * self.magnification()
        } else {
            self.scaled([0, strokes::HEIGHT])[1]
        };
        [text.iter().map(|&character| self.advance(character)).sum(), height]
    }
}

impl Pen {
    /// Returns how far `OutText` moves the current position.
    pub fn text(&mut self, [x, y]: Point, text: &[u8]) -> i32 {
        let style = self.settings.text;
        let [length, height] = style.measure(text);
        let [across, down] = style.justification.map(i32::from);
        // Vertical text reads upwards, and "left" puts it to the left of the point.
        let corner = match (style.vertical, across) {
            (false, _) => [x - length * across / 2, y - height * (2 - down) / 2],
            (true, 1) => [x - height / 2, y + length * down / 2 - 1],
            (true, _) => [x - height, y + length * down / 2 - 1],
        };
        let mut along = 0;
        for &character in text {
            let place = |[u, v]: Point| {
                if style.vertical {
                    [corner[0] + v, corner[1] - along - u]
                } else {
                    [corner[0] + along + u, corner[1] + v]
                }
            };
            if style.font == 0 {
                self.bitmap_character(character, style.magnification(), place);
            } else {
                for stroke in strokes::of(character) {
                    let points: Vec<Point> =
                        stroke.map(|units| place(style.scaled(units))).collect();
                    self.polyline(&points, Stroke { mix: self.settings.mix, ..Stroke::PLAIN });
                }
            }
            along += style.advance(character);
        }
        if !style.vertical && across == 0 { length } else { 0 }
    }

    fn bitmap_character(&mut self, character: u8, size: i32, place: impl Fn(Point) -> Point) {
        for (row, dots) in (0..).zip(FONTS.small[usize::from(character)]) {
            for column in (0..8).filter(|column| dots << column & 0x80 != 0) {
                let first = [column * size, row * size];
                let block = super::settings::Bounds::between(
                    [first, first.map(|at| at + size - 1)].map(&place),
                );
                block
                    .along(1)
                    .for_each(|y| self.paint_row(y, block.along(0), self.ink(), Mix::Copy));
            }
        }
    }
}
