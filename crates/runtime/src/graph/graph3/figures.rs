//! The pixels of Graph3's lines, circles and arcs.

use crate::graph::Point;

/// Bresenham's line from its first end, where a tie does not step along the minor axis.
pub(super) fn line([from, to]: [Point; 2]) -> impl Iterator<Item = Point> {
    let delta = [0, 1].map(|axis| i64::from(to[axis] - from[axis]));
    let long = delta[0].abs().max(delta[1].abs());
    (0..=long).map(move |step| {
        let moved =
            |delta: i64| (2 * step * delta.abs() + long - 1) / (2 * long).max(1) * delta.signum();
        [0, 1].map(|axis| from[axis] + moved(delta[axis]) as i32)
    })
}

/// Offsets from the centre, clockwise from twelve o'clock. A radius of 0 counts as 1. Each
/// height is a square root with `quarters` added, rounded down.
fn ring(radius: i32, quarters: i64) -> Vec<Point> {
    let squared = i64::from(radius.abs().max(1)).pow(2);
    let height =
        |x: i32| (((16 * (squared - i64::from(x).pow(2)).max(0)).isqrt() + quarters) / 4) as i32;
    let mut quarter: Vec<Point> =
        (0..).map(|x| [x, height(x)]).take_while(|[x, y]| x <= y).collect();
    let mirrored = quarter[1..].iter().rev().filter(|[x, y]| x != y).map(|&[x, y]| [y, x]);
    quarter.extend(mirrored.collect::<Vec<_>>());
    let turned =
        |turns| quarter.iter().map(move |&[x, y]| [[x, -y], [y, x], [-x, y], [-y, -x]][turns]);
    (0..4).flat_map(turned).collect()
}

pub(super) fn circle([x, y]: Point, radius: i32) -> Vec<Point> {
    ring(radius, 1).into_iter().map(|offset| [x + offset[0], y + offset[1]]).collect()
}

/// An arc leaves `start` the way that the turtle heads, and bends right unless the angle or the
/// radius is negative. It is its two ends, rounded, and the pixels of a ring between them.
pub(super) fn arc(start: Point, heading: i32, angle: i32, radius: i32) -> Vec<Point> {
    let degrees = (angle.abs() - 1) % 360 + 1;
    if angle == 0 || radius == 0 {
        return Vec::new();
    }
    let side = angle.signum() * radius.signum();
    // As seen from the centre.
    let bearing = heading - 90 * side;
    let [first, last] = [bearing, bearing + side * degrees].map(|bearing| {
        let (east, north) = libm::sincos(f64::from(bearing).to_radians());
        // The nudge makes an exact half round away from zero.
        [east, -north].map(|part| (part * (f64::from(radius.abs()) + 1e-6)).round() as i32)
    });
    let is_between = |&[x, y]: &Point| {
        let past = libm::atan2(x.into(), (-y).into()).to_degrees() - f64::from(bearing);
        (past * f64::from(side)).rem_euclid(360.0) < degrees.into()
    };
    let mut offsets: Vec<Point> =
        ring(radius, 3).into_iter().filter(is_between).chain([first, last]).collect();
    offsets.sort_unstable();
    offsets.dedup();
    offsets
        .iter()
        .map(|offset| [0, 1].map(|axis| start[axis] + offset[axis] - first[axis]))
        .collect()
}
