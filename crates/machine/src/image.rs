//! A picture in plain colour, as files hold it.

use crate::picture::encode_png;
use crate::{Diagnostic, Rgb};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub pixels: Vec<Rgb>,
}

impl Image {
    pub fn to_png(&self) -> Result<Vec<u8>, Diagnostic> {
        encode_png(self.width, self.height, png::ColorType::Rgb, self.pixels.as_flattened())
    }
}
