//! Circles, ellipses, arcs and sectors. Offsets from a centre have y upwards.

use octant_pc::vga::Mix;

use super::lines::{SOLID, Stroke};
use super::pen::Pen;
use super::{Point, costs};
use crate::task::figure::Paint;

/// A sweep of at least this many degrees whose ends meet is the whole ellipse.
const NEARLY_WHOLE: u16 = 350;

/// A quarter of an ellipse from (0, `b`) to (`a`, 0). A radius of 0 counts as 1.
fn quadrant(radii: Point) -> Vec<Point> {
    let [a, b] = radii.map(|radius| i64::from(radius.max(1)));
    let scale = 100 * a.max(b).pow(2);
    let (across, up) = (scale / (a * a), scale / (b * b));
    let (mut x, mut y) = (0, b);
    let mut points = Vec::new();
    while across * x < up * y {
        points.push([x as i32, y as i32]);
        y -= i64::from(2 * across * (x + 1).pow(2) + up * (2 * y * y - 2 * y + 1) >= 2 * scale);
        x += 1;
    }
    while y >= 0 {
        points.push([x as i32, y as i32]);
        x += i64::from(across * (2 * x * x + 2 * x + 1) + 2 * up * (y - 1).pow(2) <= 2 * scale);
        y -= 1;
    }
    points
}

/// In 32768ths, truncated.
fn sine(degrees: u32) -> i64 {
    let within = degrees % 180;
    // The nudge makes the sine of 30 degrees exactly a half.
    let size = 32768.0 * libm::sin(f64::from(within.min(180 - within)).to_radians()) + 1e-6;
    if degrees % 360 < 180 { size as i64 } else { -(size as i64) }
}

/// A number that grows with an offset's angle, which Graph compares in place of the angle.
fn turn([x, y]: Point) -> i32 {
    match (x >= 0, y >= 0) {
        (true, true) => y - x,
        (false, true) => 2000 - x - y,
        (false, false) => 4000 + x - y,
        (true, false) => 6000 + x + y,
    }
}

/// Part of an ellipse, anticlockwise from three o'clock.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    centre: Point,
    radii: Point,
    /// In degrees.
    start: u32,
    sweep: u16,
}

impl Arc {
    pub fn new(centre: Point, radii: [u16; 2], [start, end]: [u16; 2]) -> Self {
        let sweep = match (i32::from(end) - i32::from(start)).rem_euclid(360) {
            0 if start != end => 360,
            sweep => sweep as u16,
        };
        Self { centre, radii: radii.map(i32::from), start: start.into(), sweep }
    }

    /// A sector's angles are taken modulo 360, but for an end of 360, and then sorted.
    pub fn of_sector(centre: Point, radii: [u16; 2], [start, end]: [u16; 2]) -> Self {
        let mut angles = [start % 360, if end == 360 { end } else { end % 360 }];
        angles.sort_unstable();
        Self::new(centre, radii, angles)
    }

    fn quadrants(self) -> impl Iterator<Item = Self> {
        (0..4).filter_map(move |quadrant| {
            let start = self.start.max(90 * quadrant);
            let end = (self.start + u32::from(self.sweep)).min(90 * quadrant + 90);
            (start < end).then(|| Self { start, sweep: (end - start) as u16, ..self })
        })
    }

    /// The offset that is `degrees` past the start.
    fn offset_at(&self, degrees: u16) -> Point {
        let angle = self.start + u32::from(degrees);
        let [a, b] = self.radii.map(i64::from);
        [(a * sine(angle + 90)) >> 15, (b * sine(angle)) >> 15].map(|along| along as i32)
    }

    fn place(&self, [x, y]: Point) -> Point {
        [self.centre[0] + x, self.centre[1] - y]
    }

    pub fn is_empty(&self) -> bool {
        self.sweep == 0
    }

    pub fn centre_and_ends(&self) -> [Point; 3] {
        [[0, 0], self.offset_at(0), self.offset_at(self.sweep)].map(|offset| self.place(offset))
    }

    /// Its pixels as Graph finds them, each mirrored four ways.
    fn offsets(&self) -> Vec<Point> {
        let ends = [0, self.sweep].map(|degrees| self.offset_at(degrees));
        let is_whole = ends[0] == ends[1] && self.sweep >= NEARLY_WHOLE;
        if self.sweep <= 1 || ends[0] == ends[1] && !is_whole {
            return vec![ends[1]; self.sweep.min(1).into()];
        }
        let [first, last] = ends.map(turn);
        let covers = |&offset: &Point| match turn(offset) {
            _ if is_whole => true,
            turn if first <= last => first <= turn && turn <= last,
            turn => first <= turn || turn <= last,
        };
        let mirrored = |[x, y]: Point| [[x, y], [-x, y], [-x, -y], [x, -y]];
        quadrant(self.radii).into_iter().flat_map(mirrored).filter(covers).collect()
    }
}

impl Pen {
    /// Graph goes round the whole ellipse, however short the arc.
    fn find_pixels(&mut self, arc: Arc) -> Vec<Point> {
        let [a, b] = arc.radii.map(f64::from);
        self.charge(costs::CURVE, 1);
        self.charge(costs::CURVE_STEP, 4 * libm::hypot(a, b) as u32);
        arc.offsets()
    }

    /// A thin curve has neither a pattern nor a write mode. A thick one is a thick solid line
    /// for each degree.
    pub fn arc(&mut self, arc: Arc) {
        if self.settings.is_thick() {
            let points: Vec<Point> =
                (0..=arc.sweep).map(|degrees| arc.place(arc.offset_at(degrees))).collect();
            return self.outline(&points, Stroke { pattern: SOLID, ..self.styled() });
        }
        let offsets = self.find_pixels(arc);
        // With two colours a curve takes the lowest bit, as `PutPixel` does.
        let lowest = Paint::Pattern { bits: 0xFF, colour: self.settings.colour & 1 };
        let ink = if self.max_colour == 1 { lowest } else { self.ink() };
        let nanos = self.nanos(costs::CURVE_PIXEL);
        for at in offsets.into_iter().map(|offset| arc.place(offset)) {
            self.charge(costs::CURVE_CLIP, 1);
            if self.clip.contains(at) {
                self.run(at, 1, ink, Mix::Copy, nanos);
            }
        }
    }

    pub fn fill_ellipse(&mut self, arc: Arc) {
        let points = quadrant(arc.radii);
        for row in points.chunk_by(|a, b| a[1] == b[1]) {
            let [x, y] = row[row.len() - 1];
            for [right, y] in [[x, y], [x, -y]].map(|offset| arc.place(offset)) {
                let repeats = row.len() as u32 - 1;
                self.charge(costs::ELLIPSE_ROW, repeats + 1);
                self.charge(costs::ROW, repeats);
                self.charge(costs::FILL_BYTE, repeats * x.min(320) as u32 / 4);
                self.fill_row(y, right - 2 * x..=right);
            }
        }
        self.arc(arc);
    }

    /// A quadrant at a time, the centre and the arc's pixels are filled as a polygon and the
    /// pixels joined by lines. Then lines go from the centre to the ends.
    pub fn sector(&mut self, arc: Arc) {
        let [centre, start, end] = arc.centre_and_ends();
        for part in arc.quadrants() {
            let mut offsets = self.find_pixels(part);
            self.charge(costs::CURVE_CLIP, offsets.len() as u32);
            let first = turn(part.offset_at(0));
            offsets.sort_by_key(|&offset| (turn(offset) < first, turn(offset)));
            // A pixel that is level with the centre counts twice, once for each of its mirrors.
            offsets.dedup_by(|a, b| a == b && a[1] != 0);
            let pixels = offsets.into_iter().map(|offset| arc.place(offset));
            let polygon: Vec<Point> = [centre].into_iter().chain(pixels).chain([centre]).collect();
            self.fill_polygon(std::slice::from_ref(&polygon));
            self.polyline(&polygon[1..polygon.len() - 1], self.styled());
        }
        if arc.is_empty() {
            return self.line(centre, centre, self.styled());
        }
        self.line(centre, start, self.styled());
        self.line(centre, end, self.styled());
    }
}
