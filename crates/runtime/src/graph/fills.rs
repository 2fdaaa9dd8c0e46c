//! Bars, polygons and flood fills.

use octant_pc::vga::Mix;

use super::Point;
use super::pen::{Pen, Stroke};
use super::settings::Bounds;

impl Pen {
    pub fn bar(&mut self, bounds: Bounds) {
        self.visible(1, bounds.along(1)).for_each(|y| self.fill_row(y, bounds.along(0)));
    }

    /// Only the front is filled. The depth recedes three up for four across.
    pub fn bar_3d(&mut self, bounds: Bounds, depth: i32, has_top: bool) {
        let Bounds { first: [left, top], last: [right, bottom] } = bounds;
        let behind = |x, y| [x + depth, y - depth * 3 / 4];
        self.bar(bounds);
        self.rectangle(bounds);
        if depth > 0 {
            self.polyline(
                &[[right, bottom], behind(right, bottom), behind(right, top)],
                self.styled(),
            );
        }
        if depth > 0 && has_top {
            self.polyline(
                &[[left, top], behind(left, top), behind(right, top), [right, top]],
                self.styled(),
            );
        }
    }

    /// An edge's crossing is measured from its upper end and truncated, so the fill can stick out
    /// of the outline by a pixel.
    pub fn fill_polygon(&mut self, corners: &[Point]) {
        let closed: Vec<Point> = corners.iter().chain(corners.first()).copied().collect();
        let heights = corners.iter().map(|corner| corner[1]);
        let rows = heights.clone().min().unwrap_or(0)..=heights.max().unwrap_or(0);
        let mut crossings = Vec::new();
        for y in self.visible(1, rows) {
            crossings.clear();
            crossings.extend(closed.windows(2).filter_map(|edge| {
                let (upper, lower) =
                    if edge[0][1] < edge[1][1] { (edge[0], edge[1]) } else { (edge[1], edge[0]) };
                let [across, down] = [0, 1].map(|axis| i64::from(lower[axis] - upper[axis]));
                (upper[1]..lower[1])
                    .contains(&y)
                    .then(|| upper[0] + (i64::from(y - upper[1]) * across / down) as i32)
            }));
            crossings.sort_unstable();
            self.ponder(corners.len() as u32 / 2);
            crossings
                .as_chunks()
                .0
                .iter()
                .for_each(|&[left, right]| self.fill_row(y, left..=right));
        }
        self.polyline(&closed, Stroke { mix: Mix::Copy, ..self.styled() });
    }

    /// Fills what can be reached from `seed` by steps across and down, a row at a time.
    pub fn flood(&mut self, seed: Point, is_border: impl Fn(Point) -> bool) {
        let clip = self.clip;
        let width = clip.along(0).count();
        let index =
            |[x, y]: Point| (y - clip.first[1]) as usize * width + (x - clip.first[0]) as usize;
        let mut filled = vec![false; width * clip.along(1).count()];
        let mut seeds = vec![seed];
        while let Some([x, y]) = seeds.pop() {
            let is_open =
                |filled: &[bool], at| clip.contains(at) && !filled[index(at)] && !is_border(at);
            if !is_open(&filled, [x, y]) {
                continue;
            }
            let reach = |step: i32| {
                (1..).take_while(|far| is_open(&filled, [x + far * step, y])).count() as i32
            };
            let (left, right) = (x - reach(-1), x + reach(1));
            filled[index([left, y])..=index([right, y])].fill(true);
            // The driver scans this row and both neighbours, eight pixels at a time.
            self.ponder(3 * (right - left + 8) as u32 / 8);
            self.fill_row(y, left..=right);
            for y in [y + 1, y - 1] {
                let begins_run = |&x: &i32| {
                    is_open(&filled, [x, y]) && (x == left || !is_open(&filled, [x - 1, y]))
                };
                seeds.extend((left..=right).filter(begins_run).map(|x| [x, y]));
            }
        }
    }
}
