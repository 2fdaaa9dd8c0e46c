//! Frames at other sizes than their own.

use image::imageops::{self, FilterType};
use octant_machine::{Frame, Image};

/// A still is at least this high, so that a viewer need not blur it by enlarging.
const LEAST_HEIGHT: usize = 900;

/// In the shape that the monitor gave it, enlarged by a whole number of rows.
pub fn true_aspect(frame: &Frame) -> Image {
    let scale = LEAST_HEIGHT.div_ceil(frame.height);
    let width = ((frame.width * scale) as f32 * frame.pixel_aspect).round() as usize;
    // Whole multiples first and smoothing last keeps the pixels both crisp and even.
    let columns = frame.width * width.div_ceil(frame.width);
    let crisp = scaled(&frame.to_image(), columns, frame.height * scale, FilterType::Nearest);
    resized(&crisp, width, crisp.height)
}

pub fn resized(image: &Image, width: usize, height: usize) -> Image {
    scaled(image, width, height, FilterType::Triangle)
}

fn scaled(image: &Image, width: usize, height: usize, filter: FilterType) -> Image {
    let (width, height) = (width.max(1), height.max(1));
    let source = image::RgbImage::from_fn(image.width as u32, image.height as u32, |x, y| {
        image.pixels[y as usize * image.width + x as usize].into()
    });
    let result = imageops::resize(&source, width as u32, height as u32, filter);
    Image { width, height, pixels: result.pixels().map(|pixel| pixel.0).collect() }
}
