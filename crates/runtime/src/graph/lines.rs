//! Straight lines: clipping, styles and thickness.

use octant_pc::vga::Mix;

use super::pen::Pen;
use super::settings::Bounds;
use super::{Point, costs};

pub(super) const SOLID: u16 = 0xFFFF;

#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub pattern: u16,
    pub thick: bool,
    pub mix: Mix,
}

impl Bounds {
    /// The edges that a point is beyond: left, right, top and bottom, from bit 0 up.
    fn outside(&self, at: Point) -> u32 {
        let beyond = |axis: usize| {
            u32::from(at[axis] < self.first[axis]) | u32::from(at[axis] > self.last[axis]) << 1
        };
        beyond(0) | beyond(1) << 2
    }

    /// Cohen and Sutherland's method. An end moves by the whole line's slope, truncated.
    fn shorten(&self, mut ends: [Point; 2]) -> Option<[Point; 2]> {
        /// Truncation can send an end to and fro at a corner that the line only grazes.
        const MOST_MOVES: usize = 16;
        let delta = [0, 1].map(|axis| i64::from(ends[1][axis] - ends[0][axis]));
        for _ in 0..MOST_MOVES {
            let codes = ends.map(|end| self.outside(end));
            if codes == [0, 0] {
                return Some(ends);
            } else if codes[0] & codes[1] != 0 {
                return None;
            }
            let moved = usize::from(codes[0] == 0);
            let (end, side) = (&mut ends[moved], codes[moved].trailing_zeros() as usize);
            let (axis, other) = (side / 2, 1 - side / 2);
            let edge = [self.first, self.last][side % 2][axis];
            end[other] +=
                (i64::from(edge - end[axis]) * delta[other]).checked_div(delta[axis])? as i32;
            end[axis] = edge;
        }
        None
    }
}

/// A list of corners ends where it comes back to its first, and the next corner begins another.
/// Repeats of a first corner are skipped.
pub(super) fn contours(mut points: &[Point]) -> impl Iterator<Item = &[Point]> {
    std::iter::from_fn(move || {
        let first = *points.first()?;
        points = &points[points.iter().take_while(|&&at| at == first).count() - 1..];
        let length =
            points[1..].iter().position(|&at| at == first).map_or(points.len(), |at| at + 2);
        points.split_off(..length)
    })
}

impl Pen {
    /// The line style and write mode that are set.
    pub fn styled(&self) -> Stroke {
        Stroke {
            pattern: self.settings.line_pattern(),
            thick: self.settings.is_thick(),
            mix: self.settings.mix,
        }
    }

    /// A thick line is three, side by side along the minor axis, and each is clipped by itself.
    pub fn line(&mut self, from: Point, to: Point, stroke: Stroke) {
        let minor = usize::from((to[0] - from[0]).abs() >= (to[1] - from[1]).abs());
        for side in if stroke.thick { -1..=1 } else { 0..=0 } {
            let mut ends = [from, to];
            ends.iter_mut().for_each(|end| end[minor] += side);
            self.charge(costs::LINE, 1);
            if let Some(ends) = self.clip.shorten(ends) {
                self.visible_line(ends, stroke);
            }
        }
    }

    /// Bresenham's line from the upper end, or on the CGA from the left, where a tie steps along the minor axis.
    fn visible_line(&mut self, [a, b]: [Point; 2], Stroke { pattern, mix, .. }: Stroke) {
        let keeps_order = if self.is_cga() { a[0] < b[0] } else { a[1] <= b[1] };
        let (from, to) = if keeps_order { (a, b) } else { (b, a) };
        let delta = [to[0] - from[0], to[1] - from[1]];
        let major = usize::from(delta[1].abs() > delta[0].abs());
        let (minor, long, short) = (1 - major, delta[major].abs(), delta[1 - major].abs());
        let cost = match (short, major) {
            (0, 0) => costs::LEVEL_PIXEL,
            (0, _) => costs::UPRIGHT_PIXEL,
            _ => costs::SLOPING_PIXEL,
        };
        let (ink, nanos) = (self.ink(), self.nanos(cost));
        if delta[1] == 0 && pattern == SOLID {
            return self.run([from[0].min(to[0]), from[1]], long + 1, ink, mix, nanos);
        }
        let pattern = if self.is_cga() { pattern.reverse_bits() } else { pattern };
        for step in 0..=long {
            if pattern >> (step % 16) & 1 == 0 {
                self.charge(cost, 1);
                continue;
            }
            let mut at = from;
            at[major] += step * delta[major].signum();
            at[minor] += (2 * step * short + long) / (2 * long).max(1) * delta[minor].signum();
            self.run(at, 1, ink, mix, nanos);
        }
    }

    pub fn polyline(&mut self, points: &[Point], stroke: Stroke) {
        points.windows(2).for_each(|ends| self.line(ends[0], ends[1], stroke));
    }

    /// A polygon's sides, or a thick curve's.
    pub fn outline(&mut self, points: &[Point], stroke: Stroke) {
        contours(points).for_each(|contour| self.polyline(contour, stroke));
    }

    pub fn rectangle(&mut self, [a, b]: [Point; 2]) {
        self.polyline(&[a, [b[0], a[1]], b, [a[0], b[1]], a], self.styled());
    }
}
