//! The pictures that a page has before its player, or without one.

use octant_machine::{Diagnostic, Frame, PeriodTime};
use octant_player::{Film, RunResult};
use png::{ColorType, Compression, Filter};
use serde::{Deserialize, Serialize};

use super::cache::Job;
use crate::encoding_failed;
use crate::gif_writer::GifWriter;

/// With its page and style sheet, a still stays under 150 KB.
const LARGEST_STILL: usize = 110_000;
/// The quick compression is kept if it gives less than this.
const SMALL_STILL: usize = 12_000;
/// An animation ends early once it has this size and the fewest frames.
const LARGE_ANIMATION: usize = 100_000;
const FEWEST_FRAMES: usize = 6;
const MOST_FRAMES: u64 = 24;
/// In hundredths of a second, as GIF counts.
const FRAME_DELAY: u16 = 12;
const FRAME_TIME: PeriodTime = PeriodTime::from_millis(FRAME_DELAY as u64 * 10);
const FINISHED_DELAY: u16 = 200;
/// A picture that is done by this time is not seen to grow.
const AT_ONCE: PeriodTime = PeriodTime::from_millis(500);

#[derive(Clone, Serialize, Deserialize)]
pub struct Still {
    pub address: String,
    /// Its width over its height on the tube.
    pub aspect: f32,
}

pub struct Animation {
    pub gif: Vec<u8>,
    pub is_speeded_up: bool,
}

impl Still {
    /// For one that another job of this export has written.
    pub fn used_by(self, job: &mut Job) -> Self {
        job.needs(&self.address);
        self
    }

    pub fn of(frame: &Frame, job: &mut Job) -> Result<Self, Diagnostic> {
        let aspect = frame.width as f32 * frame.pixel_aspect / frame.height as f32;
        Ok(Self { address: job.picture(&small_png(frame)?, "png")?, aspect })
    }
}

/// A pixel for each of the frame's, unless that is noise too large to load at once.
fn small_png(frame: &Frame) -> Result<Vec<u8>, Diagnostic> {
    let quick = png(frame, Compression::Fast, Filter::Up)?;
    if quick.len() < SMALL_STILL {
        return Ok(quick);
    }
    let small = png(frame, Compression::Balanced, Filter::NoFilter)?;
    if small.len() > LARGEST_STILL { small_png(&halved(frame)) } else { Ok(small) }
}

fn png(frame: &Frame, compression: Compression, filter: Filter) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, frame.width as u32, frame.height as u32);
    encoder.set_compression(compression);
    encoder.set_filter(filter);
    let image;
    let data = if let [palette] = &frame.palettes[..] {
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(palette.as_flattened());
        &frame.indices
    } else {
        encoder.set_color(ColorType::Rgb);
        image = frame.to_image();
        image.pixels.as_flattened()
    };
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(data))
        .map_err(encoding_failed)?;
    Ok(bytes)
}

fn halved(frame: &Frame) -> Frame {
    let rows = frame.indices.chunks(frame.width).step_by(2);
    Frame {
        width: frame.width.div_ceil(2),
        height: frame.height.div_ceil(2),
        indices: rows.flat_map(|row| row.iter().step_by(2)).copied().collect(),
        palettes: frame.palettes.iter().step_by(2).copied().collect(),
        picture_area: None,
        ..*frame
    }
}

impl Animation {
    /// It begins with the picture of `result`. Then comes how that was drawn or, if the program
    /// goes on, what follows. `None` if nothing moves.
    pub fn of(mut film: Film, result: &RunResult) -> Result<Option<Self>, Diagnostic> {
        let (start, step, first_delay, least_changes) = match result.is_still_running() {
            true => (result.stopped_at, FRAME_TIME, FRAME_DELAY, 1),
            false if result.end() < AT_ONCE => return Ok(None),
            // From a blank screen to the picture in one step is no movement.
            false => (
                PeriodTime::ZERO,
                FRAME_TIME.max(PeriodTime::from_nanos(result.end().nanos() / MOST_FRAMES)),
                FINISHED_DELAY,
                3,
            ),
        };
        let moments =
            (1..=MOST_FRAMES).map(|count| start + PeriodTime::from_nanos(step.nanos() * count));
        let moments =
            moments.take_while(|&moment| result.is_still_running() || moment < result.end() + step);
        let (mut gif, mut last, mut changes) = (None, (*result.frame).clone(), 0);
        let mut held = first_delay;
        for frame in moments.map(|moment| film.frame_at(moment)) {
            if frame == last || (frame.width, frame.height) != (last.width, last.height) {
                held += FRAME_DELAY;
                continue;
            }
            let gif = match &mut gif {
                Some(gif) => gif,
                None => gif.insert(GifWriter::new(last.to_image(), 0)?),
            };
            gif.hold(std::mem::replace(&mut held, FRAME_DELAY));
            gif.add(frame.to_image(), 0)?;
            (last, changes) = (frame, changes + 1);
            if changes >= FEWEST_FRAMES && gif.bytes_so_far() > LARGE_ANIMATION {
                break;
            }
        }
        let Some(mut gif) = gif.filter(|_| changes >= least_changes) else { return Ok(None) };
        gif.hold(held);
        Ok(Some(Self { gif: gif.finish()?, is_speeded_up: step > FRAME_TIME }))
    }
}
