//! How good a circle is, measured on the picture.

use octant_machine::Picture;

/// A figure that strays further than this share of its radius is not taken for a circle.
const ROUNDNESS: f64 = 0.2;

const SIDES: [(isize, isize); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const AROUND: [(isize, isize); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];

/// In picture pixels, with whole numbers at their centres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    pub centre: (f64, f64),
    pub radius: f64,
}

/// The edge of what was drawn: lit pixels with an unlit one, or the picture's edge, at a side.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub circle: Circle,
    /// For each pixel, degrees anticlockwise from the right, and how far outside the circle it is.
    /// In order of angle.
    pub errors: Vec<[f64; 2]>,
    /// Breaks in the ring. Pixels that touch at a corner are joined.
    pub gaps: usize,
}

impl Outline {
    /// Against `circle` or, without one, against the circle that fits the figure's bounds. `None`
    /// if nothing is drawn, or no circle is given and the figure is not round.
    pub fn measure(picture: &Picture, circle: Option<Circle>) -> Option<Self> {
        let grid = Grid(picture);
        let on_edge = |&pixel: &usize| {
            SIDES.iter().any(|&side| grid.beside(pixel, side).is_none_or(|next| !grid.is_lit(next)))
        };
        let edge: Vec<(f64, f64)> = grid.lit().filter(on_edge).map(|p| grid.position(p)).collect();
        let measured = circle.or_else(|| bounding_circle(&edge)).filter(|_| !edge.is_empty())?;
        let error = |&(x, y): &(f64, f64)| {
            let (across, up) = (x - measured.centre.0, measured.centre.1 - y);
            [up.atan2(across).to_degrees().rem_euclid(360.0), across.hypot(up) - measured.radius]
        };
        let mut errors: Vec<[f64; 2]> = edge.iter().map(error).collect();
        errors.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let outline = Self { circle: measured, errors, gaps: grid.gaps(measured) };
        (circle.is_some() || outline.largest_error() < measured.radius * ROUNDNESS)
            .then_some(outline)
    }

    pub fn largest_error(&self) -> f64 {
        self.errors.iter().map(|[_, error]| error.abs()).fold(0.0, f64::max)
    }
}

fn bounding_circle(points: &[(f64, f64)]) -> Option<Circle> {
    let bounds = |along: fn(&(f64, f64)) -> f64| {
        let values = || points.iter().map(along);
        Some((values().reduce(f64::min)?, values().reduce(f64::max)?))
    };
    let ((left, right), (top, bottom)) = (bounds(|point| point.0)?, bounds(|point| point.1)?);
    let radius = (right - left + bottom - top) / 4.0;
    Some(Circle { centre: (left.midpoint(right), top.midpoint(bottom)), radius })
}

/// Pixels are named by their index in the picture.
struct Grid<'a>(&'a Picture);

impl Grid<'_> {
    fn is_lit(&self, pixel: usize) -> bool {
        self.0.values[pixel] != 0
    }

    fn lit(&self) -> impl Iterator<Item = usize> {
        (0..self.0.values.len()).filter(|&pixel| self.is_lit(pixel))
    }

    fn position(&self, pixel: usize) -> (f64, f64) {
        ((pixel % self.0.width) as f64, (pixel / self.0.width) as f64)
    }

    fn pixel(&self, x: usize, y: usize) -> Option<usize> {
        (x < self.0.width && y < self.0.height).then(|| y * self.0.width + x)
    }

    fn beside(&self, pixel: usize, (across, down): (isize, isize)) -> Option<usize> {
        let (x, y) = (pixel % self.0.width, pixel / self.0.width);
        self.pixel(x.checked_add_signed(across)?, y.checked_add_signed(down)?)
    }

    /// Marks every pixel that `steps` reach from `start` over pixels as lit as it is. Tells
    /// whether that touched the picture's edge.
    fn flood(&self, start: usize, steps: &[(isize, isize)], seen: &mut [bool]) -> bool {
        let (mut pending, mut escapes) = (vec![start], false);
        seen[start] = true;
        while let Some(pixel) = pending.pop() {
            for &step in steps {
                match self.beside(pixel, step) {
                    None => escapes = true,
                    Some(next) if !seen[next] && self.is_lit(next) == self.is_lit(start) => {
                        seen[next] = true;
                        pending.push(next);
                    }
                    Some(_) => {}
                }
            }
        }
        escapes
    }

    /// A ring that paint poured at its centre leaks from has as many gaps as pieces.
    fn gaps(&self, Circle { centre: (x, y), .. }: Circle) -> usize {
        let mut seen = vec![false; self.0.values.len()];
        let centre = self.pixel(x.round() as usize, y.round() as usize);
        if centre
            .is_some_and(|centre| self.is_lit(centre) || !self.flood(centre, &SIDES, &mut seen))
        {
            return 0;
        }
        let begins_piece = |&pixel: &usize| {
            !seen[pixel] && {
                self.flood(pixel, &AROUND, &mut seen);
                true
            }
        };
        self.lit().filter(begins_piece).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picture(rows: &[&str]) -> Picture {
        let values = rows.concat().bytes().map(|pixel| u8::from(pixel == b'#')).collect();
        Picture { width: rows[0].len(), height: rows.len(), values }
    }

    fn outline(rows: &[&str]) -> Outline {
        Outline::measure(&picture(rows), Some(Circle { centre: (2.0, 2.0), radius: 2.0 })).unwrap()
    }

    #[test]
    fn counts_each_break_in_the_ring() {
        assert_eq!(outline(&[".###.", "#...#", "#...#", "#...#", ".###."]).gaps, 0);
        assert_eq!(outline(&[".#.#.", "#...#", "#...#", "#...#", ".###."]).gaps, 1);
        assert_eq!(outline(&[".#.#.", "#...#", "....#", "#...#", ".#.#."]).gaps, 3);
    }

    #[test]
    fn a_disc_is_measured_at_its_edge() {
        let disc = outline(&[".###.", "#####", "#####", "#####", ".###."]);
        assert_eq!((disc.errors.len(), disc.gaps), (12, 0));
        assert!((disc.largest_error() - (5f64.sqrt() - 2.0)).abs() < 1e-12);
    }

    #[test]
    fn a_line_is_not_taken_for_a_circle() {
        assert_eq!(Outline::measure(&picture(&["#########"]), None), None);
    }
}
