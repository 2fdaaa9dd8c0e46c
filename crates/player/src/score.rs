//! How good a picture is, and when a run is looked at for one. The survey's order and the
//! thumbnails both rest on this, so a program that is ranked high shows why.

use octant_archive::{Language, Program};
use octant_machine::{Frame, Machine, PeriodTime, Rgb};

const PC_TIME: PeriodTime = PeriodTime::from_secs(10);
/// Atari BASIC often spends its first minute reading DATA.
const ATARI_TIME: PeriodTime = PeriodTime::from_secs(120);
/// Enough to cover the largest VGA screen twice. An animation has shown what it does by then.
pub(crate) const ENOUGH_PIXELS: u64 = 700_000;
/// In the time of a trial. After it they grow further apart.
const LOOKS: u64 = 10;
/// A picture is judged in this many tiles across and down.
const TILES: usize = 16;

/// How long a program is given to show what it does.
pub(crate) fn trial_time(program: &Program) -> PeriodTime {
    if program.listing.language == Language::Pascal { PC_TIME } else { ATARI_TIME }
}

pub(crate) struct Looks {
    interval: PeriodTime,
    next: PeriodTime,
    /// The pixels that had been stored at the last look.
    pixels: u64,
    last: Option<(Frame, f32)>,
    last_change: PeriodTime,
    best: f32,
}

impl Looks {
    pub fn at(program: &Program) -> Self {
        let interval = PeriodTime::from_nanos(trial_time(program).nanos() / LOOKS);
        let last_change = PeriodTime::ZERO;
        Self { interval, next: interval, pixels: 0, last: None, last_change, best: 0.0 }
    }

    pub fn is_due(&self, machine: &dyn Machine) -> bool {
        let has_enough = machine.counters().pixels >= ENOUGH_PIXELS;
        machine.now() >= self.next || has_enough && self.pixels < ENOUGH_PIXELS
    }

    /// Gives the score of the present picture.
    pub fn look(&mut self, machine: &dyn Machine) -> f32 {
        let (now, frame) = (machine.now(), machine.picture_frame());
        while self.next <= now {
            self.next += self.interval.max(PeriodTime::from_nanos(self.next.nanos() / LOOKS));
        }
        self.pixels = machine.counters().pixels;
        if let Some((_, score)) = self.last.as_ref().filter(|(last, _)| *last == frame) {
            return *score;
        }
        let score = if self.pixels > 0 { score(&frame) } else { 0.0 };
        (self.last, self.last_change, self.best) =
            (Some((frame, score)), now, self.best.max(score));
        score
    }

    pub fn best(&self) -> f32 {
        self.best
    }

    /// The first look that saw the present picture.
    pub fn last_change(&self) -> PeriodTime {
        self.last_change
    }
}

/// One of 4096 colours that can be told apart in a thumbnail. The darkest are all black.
fn shade(colour: Rgb) -> usize {
    let [red, green, blue] = colour.map(|gun| usize::from(gun >> 4));
    if red.max(green).max(blue) < 2 { 0 } else { red << 8 | green << 4 | blue }
}

#[derive(Clone, Copy, Default)]
struct Tile {
    has_detail: bool,
    /// How often a pixel is far from its left neighbour in colour.
    jumps: u32,
    pixels: u32,
    /// The sum for each gun.
    light: [u32; 3],
}

/// From 0, for text or one colour, to 1. It goes by the colours on the monitor.
fn score(frame: &Frame) -> f32 {
    let Some(area) = frame.picture_area else { return 0.0 };
    let (mut is_used, mut tiles) = (vec![false; 4096], [[Tile::default(); TILES]; TILES]);
    let rows = frame.indices.chunks(frame.width).zip(frame.palettes.iter().cycle());
    for (y, (row, palette)) in rows.skip(area.y).take(area.height).enumerate() {
        let row = row.get(area.x..area.x + area.width).unwrap_or_default();
        let mut before = None;
        for (column, tile) in tiles[y * TILES / area.height].iter_mut().enumerate() {
            let part = &row[column * row.len() / TILES..(column + 1) * row.len() / TILES];
            for run in part.chunk_by(|a, b| a == b) {
                let (colour, length) = (palette[usize::from(run[0])], run.len() as u32);
                let shade = shade(colour);
                is_used[shade] = true;
                let (last_shade, last) = before.replace((shade, colour)).unwrap_or((shade, colour));
                tile.has_detail |= last_shade != shade;
                tile.jumps += u32::from((0..3).any(|gun| last[gun].abs_diff(colour[gun]) > 40));
                tile.pixels += length;
                (0..3).for_each(|gun| tile.light[gun] += u32::from(colour[gun]) * length);
            }
        }
    }
    let colours = is_used.iter().filter(|&&is_used| is_used).count();
    if colours < 2 {
        return 0.0;
    }
    let tiles = tiles.as_flattened();
    let detailed = tiles.iter().filter(|tile| tile.has_detail).count() as f32;
    let noisy = tiles.iter().filter(|tile| 2 * tile.jumps > tile.pixels).count() as f32;
    let (coverage, variety) = (detailed / tiles.len() as f32, colours.min(64).ilog2() as f32 / 6.0);
    let calm = 1.0 - 0.7 * noisy / detailed.max(1.0);
    (0.6 * coverage + 0.4 * variety) * (0.1 + 0.9 * contrast(tiles)) * calm
}

/// From 0 to 1: how far the tiles' mean colours are from each other. A few stars give detail
/// everywhere, and from afar they are black.
fn contrast(tiles: &[Tile]) -> f32 {
    /// The standard deviation, of 255, that counts in full.
    const FULL: f32 = 60.0;
    let variance = |gun: usize| {
        let drawn = tiles.iter().filter(|tile| tile.pixels > 0);
        let levels = drawn.map(|tile| tile.light[gun] as f32 / tile.pixels as f32);
        let count = levels.clone().count() as f32;
        let mean = levels.clone().sum::<f32>() / count;
        levels.map(|level| (level - mean) * (level - mean)).sum::<f32>() / count
    };
    (((0..3).map(variance).sum::<f32>() / 3.0).sqrt() / FULL).min(1.0)
}
