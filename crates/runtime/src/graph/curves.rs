//! Circles, ellipses, arcs and sectors.

use octant_pc::vga::Mix;

use super::Point;
use super::pen::{Pen, Stroke};

/// From (0, `b`) for as long as the curve is shallow, by the midpoint method.
fn shallow_part(a: i32, b: i32) -> Vec<Point> {
    let (a2, b2) = (i128::from(a).pow(2), i128::from(b).pow(2));
    let (mut x, mut y) = (0, i128::from(b));
    let mut error = 4 * b2 - 4 * a2 * y + a2;
    let mut points = Vec::new();
    while b2 * x <= a2 * y && x <= a.into() {
        points.push([x as i32, y as i32]);
        if error > 0 {
            y -= 1;
            error -= 8 * a2 * y;
        }
        x += 1;
        error += 4 * b2 * (2 * x + 1);
    }
    points
}

/// A quarter of an ellipse from (0, `b`) to (`a`, 0), each pixel touching the one before.
fn quadrant([a, b]: Point) -> Vec<Point> {
    let mut points = shallow_part(a, b);
    for [y, x] in shallow_part(b, a).into_iter().rev() {
        while let Some(&[last_x, last_y]) = points.last().filter(|last| last[0] < x || last[1] > y)
        {
            points.push([last_x + i32::from(last_x < x), last_y - i32::from(last_y > y)]);
        }
    }
    points
}

/// Part of an ellipse, anticlockwise from three o'clock.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    centre: Point,
    radii: Point,
    /// In degrees.
    sweep: u16,
    /// The cosine and sine of each end's angle.
    ends: [[f64; 2]; 2],
}

impl Arc {
    pub fn new(centre: Point, radii: [u16; 2], [start, end]: [u16; 2]) -> Self {
        let sweep = match (i32::from(end) - i32::from(start)).rem_euclid(360) {
            0 if start != end => 360,
            sweep => sweep as u16,
        };
        let direction = |degrees: u16| {
            let (sine, cosine) = libm::sincos(f64::from(degrees % 360).to_radians());
            [cosine, sine]
        };
        Self { centre, radii: radii.map(i32::from), sweep, ends: [start, end].map(direction) }
    }

    /// The centre and the two ends.
    pub fn centre_and_ends(&self) -> [Point; 3] {
        let [start, end] = self.ends.map(|direction| {
            self.place(
                [0, 1].map(|axis| (direction[axis] * f64::from(self.radii[axis])).round() as i32),
            )
        });
        [self.centre, start, end]
    }

    /// Offsets from the centre have y upwards.
    fn place(&self, [x, y]: Point) -> Point {
        [self.centre[0] + x, self.centre[1] - y]
    }

    fn covers(&self, [x, y]: Point) -> bool {
        const SLACK: f64 = 1e-9;
        let [x, y] = [(x, 0), (y, 1)]
            .map(|(along, axis)| f64::from(along) / f64::from(self.radii[axis].max(1)));
        let [past_start, past_end] = self.ends.map(|[cosine, sine]| cosine * y - sine * x);
        match self.sweep {
            0 => false,
            1..=180 => past_start > -SLACK && past_end < SLACK,
            181..360 => past_start > -SLACK || past_end < SLACK,
            _ => true,
        }
    }
}

impl Pen {
    /// Curves have a thickness, and neither a pattern nor a write mode.
    pub fn arc(&mut self, arc: Arc) {
        if arc.radii == [0, 0] {
            return;
        }
        let [a, b] = arc.radii.map(i64::from);
        let sides = if self.settings.is_thick() { -1..=1 } else { 0..=0 };
        for [x, y] in quadrant(arc.radii) {
            let shallow = b * b * i64::from(x) <= a * a * i64::from(y);
            let mirrored = [
                ([x, y], true),
                ([-x, y], x != 0),
                ([x, -y], y != 0),
                ([-x, -y], x != 0 && y != 0),
            ];
            self.ponder(1);
            for ([x, y], _) in
                mirrored.into_iter().filter(|&(offset, new)| new && arc.covers(offset))
            {
                for side in sides.clone() {
                    self.dot(
                        arc.place(if shallow { [x, y + side] } else { [x + side, y] }),
                        Mix::Copy,
                    );
                }
            }
        }
    }

    pub fn fill_arc(&mut self, arc: Arc) {
        let mut half_widths = vec![0; arc.radii[1] as usize + 1];
        for [x, y] in quadrant(arc.radii) {
            half_widths[y as usize] = x;
        }
        let [centre_x, centre_y] = arc.centre;
        for y in self.visible(1, centre_y - arc.radii[1]..=centre_y + arc.radii[1]) {
            let reach = half_widths[centre_y.abs_diff(y) as usize];
            let columns = self.visible(0, centre_x - reach..=centre_x + reach);
            let covered: Vec<i32> =
                columns.filter(|x| arc.covers([x - centre_x, centre_y - y])).collect();
            for run in covered.chunk_by(|left, right| left + 1 == *right) {
                self.fill_row(y, run[0]..=run[run.len() - 1]);
            }
        }
        self.arc(arc);
    }

    pub fn sector(&mut self, arc: Arc) {
        self.fill_arc(arc);
        let [centre, start, end] = arc.centre_and_ends();
        self.polyline(&[start, centre, end], Stroke { mix: Mix::Copy, ..self.styled() });
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_quadrant_has_no_gap_for_a_flood_fill_to_leak_through(a in 0..300, b in 0..300) {
            let points = quadrant([a, b]);
            prop_assert_eq!((points[0], points[points.len() - 1]), ([0, b], [a, 0]));
            for pair in points.windows(2) {
                let step = [pair[1][0] - pair[0][0], pair[0][1] - pair[1][1]];
                prop_assert!(matches!(step, [1, 0] | [0, 1] | [1, 1]), "{pair:?}");
            }
        }
    }
}
