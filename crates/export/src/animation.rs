//! Animated GIFs of runs and races, one GIF pixel for each frame pixel.

use font8x8::UnicodeFonts;
use octant_machine::{Diagnostic, Image, Machine, PeriodTime, Rgb};
use octant_player::{Lineup, RunResult, Scoreboard};

use crate::gif_writer::GifWriter;
use crate::{Progress, resized};

/// In hundredths of a second, as GIF counts.
const FRAME_DELAY: u16 = 4;
const LIGHT_FRAME_DELAY: u16 = 25;
const FINAL_DELAY: u16 = 300;
/// Real seconds. A run within these bounds is shown at its own speed.
const SHORTEST_RUN: f64 = 4.0;
const LONGEST_RUN: f64 = 15.0;
const RACE_LENGTH: f64 = 12.0;

const BACKGROUND: Rgb = [22, 21, 20];
const TEXT: Rgb = [232, 226, 214];
const FAINT: Rgb = [122, 117, 108];
const ACCENT: Rgb = [240, 176, 72];
const GAP: usize = 10;
const GLYPH: usize = 8;
const CAPTION: usize = GLYPH * 2 + 12;

/// A run up to its last pixel. Of one that `result` finds still running, the beginning, up to
/// `limit` if that is given.
pub fn run_gif(
    start: &dyn Machine,
    result: &RunResult,
    limit: Option<PeriodTime>,
    progress: Progress,
) -> Result<Vec<u8>, Diagnostic> {
    let length = if result.is_still_running() {
        limit.map_or(LONGEST_RUN, |limit| limit.as_secs_f64().min(LONGEST_RUN))
    } else {
        result.end().as_secs_f64()
    };
    let (width, height) = (result.frame.width, result.frame.height);
    let mut machine = start.snapshot();
    encode(length.clamp(SHORTEST_RUN, LONGEST_RUN), FRAME_DELAY, progress, |share| {
        machine.run_until(PeriodTime::from_secs_f64(length * share));
        let mut canvas = Canvas::new(width, height);
        canvas.screen(&*machine, [0, 0], [width, height]);
        canvas.0
    })
}

/// All lanes on one clock that keeps speeding up.
pub fn race_gif(
    lineup: &Lineup,
    board: &Scoreboard,
    progress: Progress,
) -> Result<Vec<u8>, Diagnostic> {
    race_with_delay(lineup, board, FRAME_DELAY, progress)
}

/// The same with fewer frames, for a page that shows it only until its player has loaded.
pub(crate) fn light_race_gif(lineup: &Lineup, board: &Scoreboard) -> Result<Vec<u8>, Diagnostic> {
    race_with_delay(lineup, board, LIGHT_FRAME_DELAY, &|_| {})
}

fn race_with_delay(
    lineup: &Lineup,
    board: &Scoreboard,
    delay: u16,
    progress: Progress,
) -> Result<Vec<u8>, Diagnostic> {
    let programs = lineup.contestants.iter().map(|lane| lane.program.as_ref().ok());
    let mut machines: Vec<_> = programs.map(|program| Some(program?.machine.snapshot())).collect();
    let pacing = board.pacing(lineup);
    let cell =
        board.results().fold([0, 0], |[w, h], r| [r.frame.width.max(w), r.frame.height.max(h)]);
    let columns = if machines.len() <= 4 { machines.len() } else { machines.len().div_ceil(2) };
    let pitch = [cell[0] + GAP, cell[1] + CAPTION + GAP];
    let (width, lanes_height) =
        (GAP + columns * pitch[0], machines.len().div_ceil(columns) * pitch[1]);

    encode(RACE_LENGTH, delay, progress, |share| {
        let clock = pacing.moment(share);
        let mut canvas = Canvas::new(width, lanes_height + GLYPH + 3 * GAP);
        let estimate =
            if board.estimate_note().is_some() { "; PC times are estimates" } else { "" };
        canvas.text(&format!("{clock:>8}"), [GAP, GAP], width, ACCENT);
        let note = format!("period time, on a clock that speeds up{estimate}");
        canvas.text(&note, [GAP + 9 * GLYPH, GAP], width, TEXT);
        for (lane, (machine, standing)) in machines.iter_mut().zip(&board.standings).enumerate() {
            let end = standing.result().map(|result| board.end_of(result)).unwrap_or_default();
            let [x, y] =
                [GAP + lane % columns * pitch[0], GLYPH + 2 * GAP + lane / columns * pitch[1]];
            if let Some(machine) = machine {
                machine.run_until(clock.min(end));
                canvas.screen(&**machine, [x, y], cell);
            }
            canvas.text(&standing.title, [x, y + cell[1] + 5], cell[0], TEXT);
            let version_at =
                [x + cell[0].saturating_sub((standing.version.len() + 1) * GLYPH), y + GLYPH / 2];
            canvas.text(&standing.version, version_at, cell[0], FAINT);
            let result = match standing.place.zip(standing.finish()) {
                _ if clock < end => continue,
                Some((place, time)) => format!("place {place}, {time}"),
                None => standing.remark().unwrap_or_default(),
            };
            canvas.text(&result, [x, y + cell[1] + GLYPH + 9], cell[0], ACCENT);
        }
        canvas.0
    })
}

/// `draw` is given shares of the whole from 0 to 1, in order.
fn encode(
    seconds: f64,
    delay: u16,
    progress: Progress,
    mut draw: impl FnMut(f64) -> Image,
) -> Result<Vec<u8>, Diagnostic> {
    let frames = (seconds * 100.0 / f64::from(delay)) as usize;
    let mut gif = GifWriter::new(draw(0.0), delay)?;
    for index in 1..=frames {
        let share = index as f64 / frames as f64;
        gif.add(draw(share), if index == frames { FINAL_DELAY } else { delay })?;
        progress(share as f32);
    }
    gif.finish()
}

struct Canvas(Image);

impl Canvas {
    fn new(width: usize, height: usize) -> Self {
        Self(Image { width, height, pixels: vec![BACKGROUND; width * height] })
    }

    /// In the middle of a cell. A frame of another mode that is too large for it is shrunk.
    fn screen(&mut self, machine: &dyn Machine, [x, y]: [usize; 2], [width, height]: [usize; 2]) {
        let mut image = machine.picture_frame().to_image();
        if image.width > width || image.height > height {
            image = resized(&image, width, height);
        }
        let (left, top) = (x + (width - image.width) / 2, y + (height - image.height) / 2);
        for (row, pixels) in image.pixels.chunks(image.width).enumerate() {
            self.0.pixels[(top + row) * self.0.width + left..][..image.width]
                .copy_from_slice(pixels);
        }
    }

    /// As much as fits in `room` pixels and on the canvas.
    fn text(&mut self, text: &str, [x, y]: [usize; 2], room: usize, colour: Rgb) {
        let fitting = room.min(self.0.width.saturating_sub(x)) / GLYPH;
        for (index, character) in text.chars().take(fitting).enumerate() {
            let glyph = font8x8::BASIC_FONTS.get(character).or(font8x8::LATIN_FONTS.get(character));
            for (row, bits) in glyph.unwrap_or_default().into_iter().enumerate() {
                for column in (0..GLYPH).filter(|column| bits >> column & 1 != 0) {
                    self.0.pixels[(y + row) * self.0.width + x + index * GLYPH + column] = colour;
                }
            }
        }
    }
}
