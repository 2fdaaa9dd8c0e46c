//! The logical picture in video memory, which tests and measurements read.

use std::io::{self, Cursor};

use crate::{Diagnostic, DiagnosticKind};

/// One value for each pixel of the graphics mode: a palette index on the PC, and what `LOCATE`
/// returns on the Atari.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub values: Vec<u8>,
}

impl Picture {
    /// Reads the 8-bit greyscale form that [`Picture::to_png`] writes.
    pub fn from_png(bytes: &[u8]) -> io::Result<Self> {
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info()?;
        if reader.output_color_type() != (png::ColorType::Grayscale, png::BitDepth::Eight) {
            return Err(io::Error::other("a picture is an 8-bit greyscale PNG"));
        }
        let (width, height) = reader.info().size();
        let (width, height) = (width as usize, height as usize);
        let mut values = vec![0; width * height];
        reader.next_frame(&mut values)?;
        Ok(Self { width, height, values })
    }

    /// An 8-bit greyscale PNG whose grey levels are the values.
    pub fn to_png(&self) -> Result<Vec<u8>, Diagnostic> {
        encode_png(self.width, self.height, png::ColorType::Grayscale, &self.values)
    }

    /// How many pixels are not 0.
    pub fn lit_pixels(&self) -> usize {
        self.values.iter().filter(|&&value| value != 0).count()
    }

    /// `None` if the sizes differ.
    pub fn differing_pixels(&self, other: &Self) -> Option<usize> {
        let pairs = self.values.iter().zip(&other.values);
        ((self.width, self.height) == (other.width, other.height))
            .then(|| pairs.filter(|(ours, theirs)| ours != theirs).count())
    }
}

pub(crate) fn encode_png(
    width: usize,
    height: usize,
    colour: png::ColorType,
    samples: &[u8],
) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(colour);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(samples)?;
        writer.finish()
    });
    written.map_err(|error| {
        Diagnostic::error(DiagnosticKind::Io, format!("cannot encode a PNG: {error}"))
    })?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn survives_a_round_trip_through_png() {
        let picture = Picture { width: 3, height: 2, values: vec![0, 1, 2, 253, 254, 255] };
        assert_eq!(Picture::from_png(&picture.to_png().unwrap()).unwrap(), picture);
    }
}
