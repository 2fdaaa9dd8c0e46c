//! Turns pixels, rows and lines into a job, clipped.

use std::ops::RangeInclusive;
use std::sync::Arc;

use octant_pc::Clock;
use octant_pc::costs::PORT_NANOS;
use octant_pc::vga::{Mix, Surface};

use super::job::{Job, Paint, Run};
use super::settings::{Bounds, Settings};
use super::{Point, Session, costs};

/// Several times the pixels of the screen. Only a polygon of thousands of corners has more.
pub(super) const MOST_RUNS: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub pattern: u16,
    pub thick: bool,
    pub mix: Mix,
}

impl Stroke {
    pub const PLAIN: Self = Self { pattern: 0xFFFF, thick: false, mix: Mix::Copy };
}

pub(super) struct Pen {
    pub settings: Settings,
    /// What may be drawn on, relative to the viewport.
    pub clip: Bounds,
    surface: Surface,
    runs: Vec<Run>,
    /// Time that the next run has to wait.
    pending_nanos: u32,
    pixel_nanos: u32,
    row_nanos: u32,
    byte_nanos: u32,
}

impl Pen {
    pub fn new(&Session { device, settings }: &Session, clock: &Clock) -> Self {
        let clip = if settings.clips { settings.viewport } else { Bounds::of(&device) };
        let [first, last] = [clip.first, clip.last]
            .map(|at| [0, 1].map(|axis| at[axis] - settings.viewport.first[axis]));
        Self {
            settings,
            clip: Bounds { first, last },
            surface: device.surface,
            runs: Vec::new(),
            pending_nanos: 0,
            pixel_nanos: clock.nanos(costs::PIXEL - costs::BYTE, 0) + PORT_NANOS,
            row_nanos: clock.nanos(costs::ROW, 0) + 2 * PORT_NANOS,
            byte_nanos: clock.nanos(costs::BYTE, 2),
        }
    }

    /// `None` if the figure has too many runs.
    pub fn into_job(mut self, image: Arc<[u8]>) -> Option<Job> {
        let idle = Paint::Pattern { bits: 0, colour: 0 };
        let rest = Run {
            x: 0,
            y: 0,
            length: 0,
            paint: idle,
            mix: Mix::Copy,
            setup_nanos: self.pending_nanos,
        };
        self.runs.extend((self.pending_nanos > 0).then_some(rest));
        self.runs.reverse();
        (self.runs.len() < MOST_RUNS).then_some(Job {
            surface: self.surface,
            runs: self.runs,
            image,
            nanos_per_byte: self.byte_nanos,
        })
    }

    /// Time for work that draws nothing, in units of one pixel's.
    pub fn ponder(&mut self, pixels: u32) {
        self.pending_nanos =
            self.pending_nanos.saturating_add(pixels.saturating_mul(self.pixel_nanos));
    }

    /// Adds a run that is known to be on the screen.
    pub fn run(&mut self, start: Point, length: i32, paint: Paint, mix: Mix) {
        let [x, y] = self.settings.on_screen(start).map(|coordinate| coordinate as u16);
        let own = if length == 1 { self.pixel_nanos } else { self.row_nanos };
        let setup_nanos = std::mem::take(&mut self.pending_nanos).saturating_add(own);
        if self.runs.len() < MOST_RUNS {
            self.runs.push(Run { x, y, length: length as u16, paint, mix, setup_nanos });
        }
    }

    /// The part of `range` that may be drawn on.
    pub fn visible(&self, axis: usize, range: RangeInclusive<i32>) -> RangeInclusive<i32> {
        self.clip.first[axis].max(*range.start())..=self.clip.last[axis].min(*range.end())
    }

    pub fn paint_row(&mut self, y: i32, columns: RangeInclusive<i32>, paint: Paint, mix: Mix) {
        let (left, right) = self.visible(0, columns).into_inner();
        if left <= right && self.clip.along(1).contains(&y) {
            self.run([left, y], right - left + 1, paint, mix);
        } else {
            self.ponder(1);
        }
    }

    pub fn ink(&self) -> Paint {
        Paint::Pattern { bits: 0xFF, colour: self.settings.colour }
    }

    pub fn dot(&mut self, [x, y]: Point, mix: Mix) {
        self.paint_row(y, x..=x, self.ink(), mix);
    }

    pub fn fill_row(&mut self, y: i32, columns: RangeInclusive<i32>) {
        let bits = self.settings.fill_pattern()[self.settings.on_screen([0, y])[1] as usize % 8];
        self.paint_row(
            y,
            columns,
            Paint::Pattern { bits, colour: self.settings.fill_colour },
            Mix::Copy,
        );
    }

    /// The line style and write mode that are set.
    pub fn styled(&self) -> Stroke {
        Stroke {
            pattern: self.settings.line_pattern(),
            thick: self.settings.is_thick(),
            mix: self.settings.mix,
        }
    }

    /// Bresenham's line from the upper end, where a tie steps along the minor axis. A thick line
    /// is three, side by side along that axis.
    pub fn line(&mut self, a: Point, b: Point, stroke: Stroke) {
        let (from, to) = if (a[1], a[0]) <= (b[1], b[0]) { (a, b) } else { (b, a) };
        let delta = [to[0] - from[0], to[1] - from[1]];
        let major = usize::from(delta[1] > delta[0].abs());
        let minor = 1 - major;
        let [long, short] = [major, minor].map(|axis| i64::from(delta[axis].abs()));
        let extent = self.visible(major, Bounds::between([from, to]).along(major));
        let steps = [extent.start(), extent.end()].map(|end| (end - from[major]).abs());
        let steps = steps[0].min(steps[1])..=steps[0].max(steps[1]);
        let sides = if stroke.thick { -1..=1 } else { 0..=0 };
        self.ponder(1);
        for side in sides.filter(|_| !extent.is_empty()) {
            if delta[1] == 0 && stroke.pattern == 0xFFFF {
                self.paint_row(from[1] + side, extent.clone(), self.ink(), stroke.mix);
                continue;
            }
            for step in steps.clone().filter(|step| stroke.pattern >> (step % 16) & 1 != 0) {
                let aside =
                    (2 * i64::from(step) * short + long).checked_div(2 * long).unwrap_or(0) as i32;
                let mut at = from;
                at[major] += step * delta[major].signum();
                at[minor] += aside * delta[minor].signum() + side;
                self.dot(at, stroke.mix);
            }
        }
    }

    pub fn polyline(&mut self, points: &[Point], stroke: Stroke) {
        points.windows(2).for_each(|ends| self.line(ends[0], ends[1], stroke));
    }

    pub fn rectangle(&mut self, Bounds { first, last }: Bounds) {
        self.polyline(
            &[first, [last[0], first[1]], last, [first[0], last[1]], first],
            self.styled(),
        );
    }
}
