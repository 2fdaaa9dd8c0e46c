//! A looping GIF that stores only the pixels that change.

use octant_machine::{Diagnostic, Image, Rgb};

use crate::encoding_failed;

type Rgba = [u8; 4];

const CLEAR: Rgba = [0; 4];

/// Delays are in hundredths of a second, as GIF counts.
pub(crate) struct GifWriter {
    encoder: gif::Encoder<Vec<u8>>,
    image: Image,
    /// Not yet written, because it lasts longer if the next image is the same.
    last: gif::Frame<'static>,
}

impl GifWriter {
    pub fn new(image: Image, delay: u16) -> Result<Self, Diagnostic> {
        let (width, height) = (image.width as u16, image.height as u16);
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, &[]).map_err(encoding_failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(encoding_failed)?;
        let mut pixels: Vec<Rgba> = image.pixels.iter().copied().map(opaque).collect();
        let last = gif::Frame { delay, ..indexed(&mut pixels, image.width) };
        Ok(Self { encoder, image, last })
    }

    /// `image` has the size of the first.
    pub fn add(&mut self, image: Image, delay: u16) -> Result<(), Diagnostic> {
        let Some((top, mut band)) = changes(&self.image, &image) else {
            self.hold(delay);
            return Ok(());
        };
        self.encoder.write_frame(&self.last).map_err(encoding_failed)?;
        self.last = gif::Frame { top: top as u16, delay, ..indexed(&mut band, image.width) };
        self.image = image;
        Ok(())
    }

    pub fn hold(&mut self, delay: u16) {
        self.last.delay = self.last.delay.saturating_add(delay);
    }

    /// Without the last image.
    pub fn bytes_so_far(&self) -> usize {
        self.encoder.get_ref().len()
    }

    pub fn finish(mut self) -> Result<Vec<u8>, Diagnostic> {
        self.encoder.write_frame(&self.last).map_err(encoding_failed)?;
        self.encoder.into_inner().map_err(encoding_failed)
    }
}

fn opaque([red, green, blue]: Rgb) -> Rgba {
    [red, green, blue, 255]
}

/// The first row that differs, and the pixels from there to the last such row, clear where they
/// are as before.
fn changes(before: &Image, after: &Image) -> Option<(usize, Vec<Rgba>)> {
    let rows = || before.pixels.chunks(before.width).zip(after.pixels.chunks(before.width));
    let top = rows().position(|(old, new)| old != new)?;
    let bottom = rows().rposition(|(old, new)| old != new)?;
    let mut band = vec![CLEAR; (bottom + 1 - top) * before.width];
    for (row, (old, new)) in
        band.chunks_mut(before.width).zip(rows().skip(top)).filter(|(_, (old, new))| old != new)
    {
        for (pixel, (_, &new)) in
            row.iter_mut().zip(old.iter().zip(new)).filter(|(_, (old, new))| old != new)
        {
            *pixel = opaque(new);
        }
    }
    Some((top, band))
}

/// Exact up to 256 colours. The library's own way to that hashes every pixel, and most of these
/// are the colour of the one before.
fn indexed(pixels: &mut [Rgba], width: usize) -> gif::Frame<'static> {
    /// The library's advised trade of speed for fit.
    const QUANTISER_SPEED: i32 = 10;
    let (width, height) = (width as u16, (pixels.len() / width) as u16);
    let mut numbers: foldhash::HashMap<Rgba, usize> = Default::default();
    let (mut palette, mut indices) = (Vec::new(), Vec::with_capacity(pixels.len()));
    for run in pixels.chunk_by(PartialEq::eq) {
        let number = *numbers.entry(run[0]).or_insert_with(|| {
            palette.extend_from_slice(&run[0][..3]);
            palette.len() / 3 - 1
        });
        let Ok(index) = u8::try_from(number) else {
            return gif::Frame::from_rgba_speed(
                width,
                height,
                pixels.as_flattened_mut(),
                QUANTISER_SPEED,
            );
        };
        indices.resize(indices.len() + run.len(), index);
    }
    let clear = numbers.get(&CLEAR).map(|&number| number as u8);
    gif::Frame::from_palette_pixels(width, height, indices, palette, clear)
}
