//! What a monitor shows.

use crate::picture::encode_png;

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
    /// Every pixel's colour, row by row.
    pub fn colours(&self) -> impl Iterator<Item = Rgb> + '_ {
        let rows = self.indices.chunks(self.width).zip(self.palettes.iter().cycle());
        rows.flat_map(|(row, palette)| row.iter().map(|&index| palette[usize::from(index)]))
    }

    /// A PNG in colour, one pixel for each of the frame's.
    pub fn to_png(&self) -> std::io::Result<Vec<u8>> {
        let samples: Vec<u8> = self.colours().flatten().collect();
        encode_png(self.width, self.height, png::ColorType::Rgb, &samples)
    }
}
