//! The buffers of `GetImage` and `PutImage`.
//!
//! One begins with its width and height less one, as words. Rows follow, each a whole number of
//! bytes. In the 16-colour modes a row is its four planes, the highest first.

use super::device::Device;
use super::settings::Bounds;

pub(super) const HEADER: u16 = 4;
/// `ImageSize` counts a spare word.
const SPARE: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub width: usize,
    pub height: usize,
    planes: usize,
    /// Of a pixel, in each plane.
    bits: usize,
}

impl Layout {
    /// `None` if the image would not fit in a segment.
    pub fn new(device: &Device, bounds: Bounds) -> Option<Self> {
        let [width, height] =
            [0, 1].map(|axis| (bounds.last[axis] - bounds.first[axis]) as usize + 1);
        let planes = if device.max_colour == 15 { 4 } else { 1 };
        let layout =
            Self { width, height, planes, bits: device.max_colour.count_ones() as usize / planes };
        (width.saturating_mul(height) < 1 << 20 && layout.size() <= 0xFFFF).then_some(layout)
    }

    fn plane_bytes(&self) -> usize {
        (self.width * self.bits).div_ceil(8)
    }

    pub fn data_bytes(&self) -> usize {
        self.plane_bytes() * self.planes * self.height
    }

    /// Whatever the mode, it allows for rows of a multiple of eight pixels.
    pub fn size(&self) -> usize {
        let row = self.width.div_ceil(8) * self.bits * self.planes;
        usize::from(HEADER) + row * self.height + SPARE
    }

    /// For each plane of a pixel: its byte, its shift in that byte, and its shift in the colour.
    fn parts(self, pixel: usize) -> impl Iterator<Item = (usize, usize, usize)> {
        let (bit, row) = (pixel % self.width * self.bits, pixel / self.width);
        (0..self.planes).map(move |plane| {
            let byte = (row * self.planes + plane) * self.plane_bytes() + bit / 8;
            (byte, 8 - self.bits - bit % 8, self.planes - 1 - plane)
        })
    }

    fn mask(&self) -> u8 {
        0xFF >> (8 - self.bits)
    }

    pub fn pack(&self, pixels: impl Iterator<Item = u8>) -> Vec<u8> {
        let mut data = vec![0; self.data_bytes()];
        for (pixel, colour) in pixels.enumerate() {
            for (byte, in_byte, in_colour) in self.parts(pixel) {
                data[byte] |= (colour >> in_colour & self.mask()) << in_byte;
            }
        }
        data
    }

    pub fn unpack(&self, data: &[u8]) -> impl Iterator<Item = u8> {
        (0..self.width * self.height).map(move |pixel| {
            let parts = self.parts(pixel);
            parts.fold(0, |colour, (byte, in_byte, in_colour)| {
                colour | (data[byte] >> in_byte & self.mask()) << in_colour
            })
        })
    }
}
