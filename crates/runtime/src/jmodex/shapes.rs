//! Which bytes each of the library's routines writes. All arithmetic wraps at 16 bits, as there.

use octant_pc::Size;
use octant_pc::costs::{PORT_NANOS, WIDE_PORT_NANOS};
use octant_pc::timing::Model;

use super::costs;
use crate::task::modex::{ALL_PLANES, Job, Paint, Stroke};

type Point = [u16; 2];

#[derive(Clone, Copy)]
pub(super) struct Page {
    pub start: u16,
    pub stride: u16,
}

impl Page {
    #[inline(always)]
    pub fn offset(self, x: u16, y: u16) -> u16 {
        self.start.wrapping_add(y.wrapping_mul(self.stride)).wrapping_add(x >> 2)
    }
}

fn plane_of(x: u16) -> u8 {
    1 << (x & 3)
}

/// The planes of the pixels from `x` to the end of its byte.
fn from_left(x: u16) -> u8 {
    ALL_PLANES << (x & 3) & ALL_PLANES
}

/// The planes of the pixels from the start of its byte to `x`.
fn to_right(x: u16) -> u8 {
    ALL_PLANES >> (3 - (x & 3))
}

fn ordered(a: u16, b: u16) -> (u16, u16) {
    (a.min(b), a.max(b))
}

pub(super) struct Plan {
    page: Page,
    model: &'static Model,
    strokes: Vec<Stroke>,
    /// Time that the next stroke has to wait.
    pending_nanos: u32,
}

impl Plan {
    pub fn new(page: Page, model: &'static Model) -> Self {
        Self { page, model, strokes: Vec::new(), pending_nanos: 0 }
    }

    pub fn into_job(mut self) -> Job {
        self.strokes.reverse();
        Job::Strokes(self.strokes)
    }

    fn spend(&mut self, instructions: u32) {
        self.pending_nanos += instructions * self.model.instruction_nanos;
    }

    /// `halves` is the time for each byte, in half instructions. A new map mask is a port write.
    fn stroke(
        &mut self,
        planes: u8,
        offset: u16,
        (count, step): (u32, u16),
        paint: Paint,
        halves: u32,
    ) {
        let same_mask = self.strokes.last().is_some_and(|last| last.planes == planes);
        let setup_nanos = std::mem::take(&mut self.pending_nanos)
            + if same_mask { 0 } else { PORT_NANOS + WIDE_PORT_NANOS };
        let video = &self.model.video;
        let reading = if matches!(paint, Paint::Copy { .. }) { video.read(Size::Byte) } else { 0 };
        let nanos_each =
            halves * self.model.instruction_nanos / 2 + reading + video.write(Size::Byte);
        self.strokes.push(Stroke { planes, offset, step, count, paint, setup_nanos, nanos_each });
    }

    fn row(&mut self, planes: u8, offset: u16, bytes: u32, paint: Paint) {
        self.stroke(planes, offset, (bytes, 1), paint, 2);
    }

    fn column(&mut self, planes: u8, offset: u16, rows: u32, paint: Paint) {
        self.stroke(planes, offset, (rows, self.page.stride), paint, 2 * costs::VERTICAL_PIXEL);
    }

    fn dot(&mut self, planes: u8, offset: u16, colour: u8, halves: u32) {
        self.stroke(planes, offset, (1, 0), Paint::Colour(colour), halves);
    }

    pub fn line(&mut self, from: Point, to: Point, colour: u8) {
        let ([x1, y1], [x2, y2]) = (from, to);
        if x1 == x2 {
            let (top, bottom) = ordered(y1, y2);
            self.spend(costs::VERTICAL);
            self.column(
                plane_of(x1),
                self.page.offset(x1, top),
                u32::from(bottom - top) + 1,
                Paint::Colour(colour),
            );
        } else if y1 == y2 {
            let (left, right) = if (x1 as i16) < x2 as i16 { (x1, x2) } else { (x2, x1) };
            self.horizontal(left, right, y1, Paint::Colour(colour));
        } else if y1 < y2 {
            self.sloped(from, to, colour);
        } else {
            self.sloped(to, from, colour);
        }
    }

    /// From a negative x to a positive one the count of bytes wraps, and floods most of memory.
    fn horizontal(&mut self, left: u16, right: u16, y: u16, paint: Paint) {
        let (offset, further) = (self.page.offset(left, y), (right >> 2).wrapping_sub(left >> 2));
        self.spend(costs::HORIZONTAL[usize::from(further.min(2))]);
        if further == 0 {
            return self.row(from_left(left) & to_right(right), offset, 1, paint);
        }
        self.row(from_left(left), offset, 1, paint);
        if further > 1 {
            self.row(ALL_PLANES, offset.wrapping_add(1), u32::from(further) - 1, paint);
        }
        self.row(to_right(right), offset.wrapping_add(further), 1, paint);
    }

    /// Not Bresenham's method: a 16-bit fraction is added for each pixel, downwards from the top.
    fn sloped(&mut self, [x1, y1]: Point, [x2, y2]: Point, colour: u8) {
        let (dx, dy, leftward) = (u32::from(x1.abs_diff(x2)), u32::from(y2 - y1), x2 < x1);
        let steep = dx < dy;
        let fraction = if steep { dx * 0x1_0000 / dy } else { dy * 0xFFFF / dx } as u16;
        let (each, minor) = if steep { costs::STEEP_HALVES } else { costs::SHALLOW_HALVES };
        let (mut x, mut y, mut sum) = (x1, y1, 0x8000_u16);
        self.spend(costs::SLOPED);
        for _ in 0..=dx.max(dy) {
            let carried;
            (sum, carried) = sum.overflowing_add(fraction);
            let (across, down) = if steep { (carried, true) } else { (true, carried) };
            let halves = each
                + minor * u32::from(carried)
                + costs::LEFTWARD_HALVES * u32::from(across && leftward);
            self.dot(plane_of(x), self.page.offset(x, y), colour, halves);
            x = if leftward {
                x.wrapping_sub(across.into())
            } else {
                x.wrapping_add(across.into())
            };
            y = y.wrapping_add(down.into());
        }
    }

    pub fn fill_block(&mut self, [x1, y1]: Point, [x2, y2]: Point, colour: u8) {
        let ((left, right), (top, bottom)) = (ordered(x1, x2), ordered(y1, y2));
        self.block(
            self.page.offset(left, top),
            left,
            right,
            u32::from(bottom - top) + 1,
            Paint::Colour(colour),
        );
    }

    /// The left edge, the right edge, and then the whole bytes between them.
    fn block(&mut self, offset: u16, left: u16, right: u16, rows: u32, paint: Paint) {
        let further = (right >> 2) - (left >> 2);
        self.spend(costs::BLOCK);
        if further == 0 {
            return self.column(from_left(left) & to_right(right), offset, rows, paint);
        }
        let (partial_left, partial_right) = (left & 3 != 0, right & 3 != 3);
        if partial_left {
            self.column(from_left(left), offset, rows, paint);
        }
        if partial_right {
            self.column(to_right(right), offset.wrapping_add(further), rows, paint);
        }
        let whole = u32::from(further) + 1 - u32::from(partial_left) - u32::from(partial_right);
        for row in (0..rows).filter(|_| whole > 0) {
            let start = offset.wrapping_add((row as u16).wrapping_mul(self.page.stride));
            self.spend(costs::BLOCK_ROW);
            self.row(ALL_PLANES, start.wrapping_add(partial_left.into()), whole, paint);
        }
    }

    pub fn copy_page(&mut self, from: Page, onto: Page, bytes: u32) {
        self.spend(costs::OTHER_CALL);
        self.row(
            ALL_PLANES,
            onto.start,
            bytes,
            Paint::Copy { distance: from.start.wrapping_sub(onto.start) },
        );
    }

    /// The latches cannot move a pixel to another plane, so then nothing is copied.
    pub fn copy_block(
        &mut self,
        from: Page,
        [x1, y1]: Point,
        [x2, y2]: Point,
        onto: Page,
        [x, y]: Point,
    ) {
        if x1 & 3 == x & 3 && x1 <= x2 && y1 <= y2 {
            let paint =
                Paint::Copy { distance: from.offset(x1, y1).wrapping_sub(onto.offset(x, y)) };
            self.block(onto.offset(x, y), x1, x2, u32::from(y2 - y1) + 1, paint);
        }
    }

    /// A plane at a time, so every fourth column appears together.
    pub fn bitmap(&mut self, [left, top]: Point, width: u16, pixels: &[u8], transparent: bool) {
        self.spend(costs::OTHER_CALL);
        for phase in 0..4 {
            let planes = plane_of(left.wrapping_add(phase));
            self.row(planes, 0, 0, Paint::Colour(0));
            for (y, row) in (0..=u16::MAX).zip(pixels.chunks(width.max(1).into())) {
                for (x, &colour) in (0..=u16::MAX).zip(row).skip(phase.into()).step_by(4) {
                    self.spend(costs::BITMAP_PIXEL);
                    if colour != 0 || !transparent {
                        self.dot(
                            planes,
                            self.page.offset(left.wrapping_add(x), top.wrapping_add(y)),
                            colour,
                            0,
                        );
                    }
                }
            }
        }
    }

    pub fn character(&mut self, [left, top]: Point, glyph: [u8; 8], ink: u8, paper: Option<u8>) {
        self.spend(costs::OTHER_CALL);
        for (y, dots) in (0..).zip(glyph) {
            let offset = self.page.offset(left, top.wrapping_add(y));
            for (dots, colour) in [(dots, Some(ink)), (!dots, paper)] {
                // Four pixels are one byte's map mask, with the leftmost in bit 0.
                let masks = u16::from(dots.reverse_bits()) << (left & 3);
                for (at, colour) in (0..3).filter_map(|at| Some((at, colour?))) {
                    let planes = (masks >> (4 * at)) as u8 & ALL_PLANES;
                    if planes != 0 {
                        self.dot(
                            planes,
                            offset.wrapping_add(at),
                            colour,
                            2 * costs::CHARACTER_NIBBLE,
                        );
                    }
                }
            }
        }
    }
}
