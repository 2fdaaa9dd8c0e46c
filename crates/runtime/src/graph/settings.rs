//! Colours, styles, the viewport and the current position.

use octant_machine::Probe;
use octant_pc::vga::Mix;
use octant_pc::{Board, Reg};

use super::device::Device;
use super::text::TextStyle;
use super::{Outcome, Point, Routine, State, corner_arguments, point_argument, result};
use crate::arguments::{store_words, take_words};

/// A line's pixels, from bit 0 up. The fifth style is the program's own.
const LINE_PATTERNS: [u16; 4] = [0xFFFF, 0xCCCC, 0xFC78, 0xF8F8];
const USER_LINE: u16 = 4;

/// Rows of eight pixels, aligned to the screen. The thirteenth style is the program's own.
const FILL_PATTERNS: [[u8; 8]; 12] = [
    [0x00; 8],
    [0xFF; 8],
    [0xFF, 0xFF, 0x00, 0x00, 0xFF, 0xFF, 0x00, 0x00],
    [0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80],
    [0xE0, 0xC1, 0x83, 0x07, 0x0E, 0x1C, 0x38, 0x70],
    [0xF0, 0x78, 0x3C, 0x1E, 0x0F, 0x87, 0xC3, 0xE1],
    [0xA5, 0xD2, 0x69, 0xB4, 0x5A, 0x2D, 0x96, 0x4B],
    [0xFF, 0x88, 0x88, 0x88, 0xFF, 0x88, 0x88, 0x88],
    [0x81, 0x42, 0x24, 0x18, 0x18, 0x24, 0x42, 0x81],
    [0xCC, 0x33, 0xCC, 0x33, 0xCC, 0x33, 0xCC, 0x33],
    [0x80, 0x00, 0x08, 0x00, 0x80, 0x00, 0x08, 0x00],
    [0x88, 0x00, 0x22, 0x00, 0x88, 0x00, 0x22, 0x00],
];
const SOLID_FILL: u16 = 1;
const USER_FILL: u16 = 12;

/// A rectangle of the screen. Both corners are inside it.
#[derive(Clone, Copy, Default, Hash)]
pub(super) struct Bounds {
    pub first: Point,
    pub last: Point,
}

impl Bounds {
    pub fn of(device: &Device) -> Self {
        Self {
            first: [0, 0],
            last: [device.surface.width, device.surface.height].map(|size| i32::from(size) - 1),
        }
    }

    pub fn between([a, b]: [Point; 2]) -> Self {
        Self { first: [a[0].min(b[0]), a[1].min(b[1])], last: [a[0].max(b[0]), a[1].max(b[1])] }
    }

    pub fn along(&self, axis: usize) -> std::ops::RangeInclusive<i32> {
        self.first[axis]..=self.last[axis]
    }

    pub fn contains(&self, [x, y]: Point) -> bool {
        self.along(0).contains(&x) && self.along(1).contains(&y)
    }
}

#[derive(Clone, Copy, Default, Hash)]
pub(super) struct Settings {
    pub viewport: Bounds,
    pub clips: bool,
    pub position: Point,
    /// Where `LineTo` and `LineRel` start. It is the driver's own copy of the position, which
    /// text, curves and `Bar3D` leave wherever they ended.
    pub line_start: Point,
    /// As it was given, even if the mode has fewer. So is the fill's.
    pub colour: u8,
    pub mix: Mix,
    /// Style, the program's pattern, and thickness.
    line: [u16; 3],
    fill_style: u16,
    pub fill_colour: u8,
    user_fill: [u8; 8],
    /// A circle's height over its width, in pixels.
    pub aspect: [u16; 2],
    /// The last arc's centre, start and end.
    pub arc: [Point; 3],
    pub text: TextStyle,
}

impl Settings {
    pub fn new(device: &Device) -> Self {
        Self {
            viewport: Bounds::of(device),
            clips: true,
            position: [0, 0],
            line_start: [0, 0],
            colour: device.max_colour,
            mix: Mix::Copy,
            line: [0, 0, 1],
            fill_style: SOLID_FILL,
            fill_colour: device.max_colour,
            user_fill: [0xFF; 8],
            aspect: [device.aspect, 10_000],
            arc: [[0, 0]; 3],
            text: TextStyle::default(),
        }
    }

    pub fn line_pattern(&self) -> u16 {
        LINE_PATTERNS.get(usize::from(self.line[0])).map_or(self.line[1], |&pattern| pattern)
    }

    pub fn is_thick(&self) -> bool {
        self.line[2] == 3
    }

    pub fn fill_pattern(&self) -> [u8; 8] {
        FILL_PATTERNS.get(usize::from(self.fill_style)).map_or(self.user_fill, |&pattern| pattern)
    }

    pub fn move_to(&mut self, to: Point) {
        (self.position, self.line_start) = (to, to);
    }

    /// The current position is a pair of Pascal's integers.
    pub fn move_by(&mut self, by: Point) {
        self.move_to([0, 1].map(|axis| i32::from((self.position[axis] + by[axis]) as i16)));
    }

    /// What may be drawn on, relative to the viewport.
    pub fn clip(&self, device: &Device) -> Bounds {
        let clip = if self.clips { self.viewport } else { Bounds::of(device) };
        let [first, last] = [clip.first, clip.last]
            .map(|at| [0, 1].map(|axis| at[axis] - self.viewport.first[axis]));
        Bounds { first, last }
    }

    pub fn on_screen(&self, [x, y]: Point) -> Point {
        [x + self.viewport.first[0], y + self.viewport.first[1]]
    }
}

fn words(points: &[Point]) -> Vec<u16> {
    points.as_flattened().iter().map(|&coordinate| coordinate as u16).collect()
}

fn answer_in_record<P: Probe>(board: &mut Board, words: &[u16], probe: &mut P) {
    let record = board.pop_far();
    store_words(board, record, words, probe);
}

impl State {
    pub(super) fn call_settings<P: Probe>(
        &mut self,
        board: &mut Board,
        routine: Routine,
        probe: &mut P,
    ) -> Outcome {
        let Self { device, settings, .. } = self;
        let allowed = |valid: bool| valid.then_some(()).ok_or(result::ERROR);
        match routine {
            Routine::GetX => board.cpu.set(Reg::Ax, settings.position[0] as u16),
            Routine::GetY => board.cpu.set(Reg::Ax, settings.position[1] as u16),
            Routine::MoveTo => settings.move_to(point_argument(board)),
            Routine::MoveRel => settings.move_by(point_argument(board)),
            Routine::SetViewPort => {
                let (clips, [first, last]) = (board.pop() as u8 != 0, corner_arguments(board));
                allowed(
                    Bounds::of(device).contains(last)
                        && Bounds { first: [0, 0], last }.contains(first),
                )?;
                (settings.viewport, settings.clips) = (Bounds { first, last }, clips);
                settings.move_to([0, 0]);
            }
            Routine::GetViewSettings => {
                let record = board.pop_far();
                store_words(
                    board,
                    record,
                    &words(&[settings.viewport.first, settings.viewport.last]),
                    probe,
                );
                board.store_bytes(record.plus(8), &[settings.clips.into()], probe);
            }
            Routine::SetColor => settings.colour = board.pop() as u8,
            Routine::GetColor => board.cpu.set(Reg::Ax, settings.colour.into()),
            Routine::SetWriteMode => {
                settings.mix = if board.pop() & 1 != 0 { Mix::Xor } else { Mix::Copy }
            }
            Routine::SetLineStyle => {
                let line = take_words(board);
                allowed(line[0] <= USER_LINE)?;
                settings.line = line;
            }
            Routine::GetLineSettings => answer_in_record(board, &settings.line, probe),
            Routine::SetFillStyle => {
                let [style, colour] = take_words(board);
                allowed(style < USER_FILL && colour <= 0xFF)?;
                (settings.fill_style, settings.fill_colour) = (style, colour as u8);
            }
            Routine::SetFillPattern => {
                let (colour, pattern) = (board.pop(), board.pop_far());
                allowed(colour <= device.max_colour.into())?;
                settings.user_fill = board.peek(pattern.linear());
                (settings.fill_style, settings.fill_colour) = (USER_FILL, colour as u8);
            }
            Routine::GetFillSettings => {
                answer_in_record(board, &[settings.fill_style, settings.fill_colour.into()], probe)
            }
            Routine::GetFillPattern => {
                let pattern = board.pop_far();
                board.store_bytes(pattern, &settings.user_fill, probe);
            }
            Routine::GetArcCoords => answer_in_record(board, &words(&settings.arc), probe),
            Routine::SetAspectRatio => {
                let aspect = take_words(board);
                allowed(aspect[1] != 0)?;
                settings.aspect = aspect;
            }
            Routine::GetAspectRatio => {
                answer_in_record(board, &[settings.aspect[1]], probe);
                answer_in_record(board, &[settings.aspect[0]], probe);
            }
            _ => return self.call_drawing(board, routine, probe),
        }
        Ok(None)
    }
}
