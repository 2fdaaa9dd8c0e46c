//! Bars, polygons and flood fills.

use std::ops::RangeInclusive;

use super::pen::Pen;
use super::settings::Bounds;
use super::{Point, costs};

impl Pen {
    pub fn bar(&mut self, bounds: Bounds) {
        self.charge(costs::BAR, 1);
        self.visible(1, bounds.along(1)).for_each(|y| self.fill_row(y, bounds.along(0)));
    }

    /// Only the inside of the front is filled. The depth recedes three up for four across. The
    /// outline's corners are sorted as words, so a negative coordinate counts as the greater.
    pub fn bar_3d(&mut self, corners: [Point; 2], depth: i32, has_top: bool) {
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let mut ends = corners.map(|corner| corner[axis]);
            ends.sort_by_key(|&end| end as u16);
            ends
        });
        let behind = |x, y| [x + depth, y - depth * 3 / 4];
        let Bounds { first, last } = Bounds::between(corners);
        self.bar(Bounds::between([first.map(|at| at + 1), last.map(|at| at - 1)]));
        self.rectangle([[left, top], [right, bottom]]);
        if depth != 0 {
            self.settings.line_start = behind(right, top);
            self.polyline(
                &[[right, bottom], behind(right, bottom), behind(right, top)],
                self.styled(),
            );
        }
        if depth != 0 && has_top {
            self.polyline(&[behind(right, top), behind(left, top), [left, top]], self.styled());
            self.line([right, top], behind(right, top), self.styled());
        }
    }

    /// An edge's crossing is measured from its upper end and truncated, so the fill can stick out
    /// of the outline by a pixel. Each contour ends with its first corner.
    pub fn fill_polygon(&mut self, contours: &[Vec<Point>]) {
        let edges = contours.iter().flat_map(|contour| contour.windows(2));
        let count = edges.clone().count() as u32;
        let mut crossings = Vec::new();
        for edge in edges {
            let (upper, lower) =
                if edge[0][1] < edge[1][1] { (edge[0], edge[1]) } else { (edge[1], edge[0]) };
            let [across, down] = [0, 1].map(|axis| i64::from(lower[axis] - upper[axis]));
            let rows = self.visible(1, upper[1]..=lower[1] - 1);
            crossings.extend(
                rows.map(|y| (y, upper[0] + (i64::from(y - upper[1]) * across / down) as i32)),
            );
        }
        crossings.sort_unstable();
        for &[(y, left), (_, right)] in crossings.as_chunks().0 {
            self.charge(costs::POLYGON_ROW, 1);
            self.charge(costs::POLYGON_EDGE, count);
            self.fill_row(y, left..=right);
        }
    }

    /// Fills what can be reached from `seed` by steps across and down, a stretch of a row at a
    /// time. The driver knows where it has been by the pixels: it does not enter a stretch that
    /// already looks filled, unless the fill is blank there.
    pub fn flood(
        &mut self,
        seed: Point,
        is_border: impl Fn(u8) -> bool,
        pixel: impl Fn(Point) -> u8,
    ) {
        let clip = self.clip;
        let width = clip.along(0).count();
        let index =
            |[x, y]: Point| (y - clip.first[1]) as usize * width + (x - clip.first[0]) as usize;
        let mut visited = vec![false; width * clip.along(1).count()];
        let mut seeds = vec![seed];
        while let Some(at @ [x, y]) = seeds.pop() {
            let is_open = |visited: &[bool], at| {
                clip.contains(at) && !visited[index(at)] && !is_border(pixel(at))
            };
            if !is_open(&visited, at) {
                continue;
            }
            let reach = |step: i32| {
                (1..).take_while(|far| is_open(&visited, [x + far * step, y])).count() as i32
            };
            let (left, right) = (x - reach(-1), x + reach(1));
            visited[index([left, y])..=index([right, y])].fill(true);
            if at != seed && self.looks_filled(y, left..=right, &pixel) {
                continue;
            }
            self.charge(costs::FLOOD_ROW, 1);
            self.charge(costs::FLOOD_BYTE, (right - left + 8) as u32 / 8);
            self.fill_row(y, left..=right);
            for y in [y + 1, y - 1] {
                let begins_stretch = |&x: &i32| {
                    is_open(&visited, [x, y]) && (x == left || !is_open(&visited, [x - 1, y]))
                };
                // A stretch that begins in the last column is overlooked.
                seeds.extend(
                    (left..=right.min(clip.last[0] - 1)).filter(begins_stretch).map(|x| [x, y]),
                );
            }
        }
    }

    fn looks_filled(
        &self,
        y: i32,
        mut columns: RangeInclusive<i32>,
        pixel: impl Fn(Point) -> u8,
    ) -> bool {
        let (bits, colour) = self.fill_in_row(y);
        let wanted = |x| colour * (bits << (self.settings.on_screen([x, y])[0] % 8) >> 7);
        bits != 0 && colour != 0 && columns.all(|x| pixel([x, y]) == wanted(x))
    }
}
