//! What a monitor shows.

use crate::{Image, Picture};

/// Red, green and blue, 0 to 255, as sent to the monitor (not linear light).
pub type Rgb = [u8; 3];
pub type Palette = [Rgb; 256];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Monitor {
    /// `scans_per_row` is 2 in the 200- and 240-line modes, which VGA scans twice.
    Vga { scans_per_row: u8 },
    /// An NTSC television. A frame pixel is half a colour clock wide, and column 0 starts one.
    Television,
}

/// A rectangle of frame pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// One image on the tube, from either machine. It is never empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub indices: Vec<u8>,
    /// One palette, or one for each row if it changed while the beam was on the screen.
    pub palettes: Vec<Palette>,
    /// A pixel's width over its height, as seen on the tube.
    pub pixel_aspect: f32,
    pub monitor: Monitor,
    /// Where the [`Picture`](crate::Picture) lies in this frame. `None` in a text mode.
    pub picture_area: Option<Area>,
}

impl Frame {
    /// For each pixel, whether its colour differs. `None` if the sizes do.
    pub fn differences(&self, other: &Self) -> Option<Vec<bool>> {
        if self == other {
            return Some(vec![false; self.indices.len()]);
        }
        let pairs = self.to_image().pixels.into_iter().zip(other.to_image().pixels);
        ((self.width, self.height) == (other.width, other.height))
            .then(|| pairs.map(|(ours, theirs)| ours != theirs).collect())
    }

    /// Where the middle of a pixel of `picture` is, in frame pixels.
    pub fn place_of(&self, picture: &Picture, [x, y]: [f64; 2]) -> Option<[f32; 2]> {
        let area = self.picture_area?;
        let along = |at: f64, from: usize, size: usize, pixels: usize| {
            (from as f64 + (at + 0.5) * size as f64 / pixels as f64) as f32
        };
        Some([
            along(x, area.x, area.width, picture.width),
            along(y, area.y, area.height, picture.height),
        ])
    }

    /// In colour, one pixel for each of the frame's.
    pub fn to_image(&self) -> Image {
        let mut pixels = Vec::with_capacity(self.indices.len());
        for (row, palette) in self.indices.chunks(self.width).zip(self.palettes.iter().cycle()) {
            pixels.extend(row.iter().map(|&index| palette[usize::from(index)]));
        }
        Image { width: self.width, height: self.height, pixels }
    }

    /// Without the border around a graphics picture.
    pub fn to_cropped_image(&self) -> Image {
        let whole = self.to_image();
        let Some(Area { x, y, width, height }) = self.picture_area else { return whole };
        let rows = whole.pixels.chunks(self.width).skip(y).take(height);
        let pixels: Vec<Rgb> =
            rows.flat_map(|row| row.iter().skip(x).take(width)).copied().collect();
        if pixels.is_empty() || pixels.len() != width * height {
            whole
        } else {
            Image { width, height, pixels }
        }
    }
}
