//! One scan line of ANTIC's output: which playfield is at each place, before GTIA colours it.

use std::ops::Range;

use octant_machine::Cell;

use super::antic::{ScanLine, bits_per_pixel};
use super::memory::Memory;
use super::registers::*;

/// Places on a line are half colour clocks, as a pixel of GRAPHICS 8 is.
pub const LINE_WIDTH: usize = 512;

/// What a place can hold. `PF0 + n` is playfield n.
pub const BACKGROUND: u8 = 0;
pub const PF0: u8 = 1;
pub const PF2: u8 = 3;
pub const PF3: u8 = 4;
/// A set pixel of a high-resolution mode: playfield 2 with the luminance of playfield 1.
pub const LIT: u8 = 5;

/// Bits of CHACTL. The first two act on characters whose high bit is set.
const BLANK: u8 = 1;
const INVERT: u8 = 2;
const UPSIDE_DOWN: u8 = 4;

pub fn is_high_resolution(mode: u8) -> bool {
    matches!(mode, 2 | 3 | 15)
}

/// Where a line's bytes lie.
pub struct Placement {
    start: usize,
    byte_width: usize,
    /// The part that the playfield's width lets through.
    pub shown: Range<usize>,
}

impl Placement {
    #[inline]
    pub fn new(line: &ScanLine, registers: &Registers) -> Self {
        let byte_width = match line.mode {
            8 | 9 => 32,
            6 | 7 | 10..=12 => 16,
            _ => 8,
        };
        let scroll = if line.scrolls { 2 * usize::from(registers[HSCROL] & 15) } else { 0 };
        let half_width = 96 + 32 * usize::from(registers[DMACTL] & PLAYFIELD_WIDTH);
        let (centre, length) = (LINE_WIDTH / 2, byte_width * usize::from(line.bytes));
        let start = centre - length / 2 + scroll;
        let first = start.max(centre - half_width);
        Self {
            start,
            byte_width,
            shown: first..(start + length).min(centre + half_width).max(first),
        }
    }

    /// Where the pixel at a place is stored. A character's pixels all belong to its code.
    pub fn cell(&self, line: &ScanLine, registers: &Registers, place: usize) -> Option<Cell> {
        let offset = self.shown.contains(&place).then(|| place - self.start)?;
        let bits = match line.mode {
            2..=7 => 8,
            15 if registers[PRIOR] >> 6 != 0 => 4,
            mode => usize::from(bits_per_pixel(mode)),
        };
        let first_bit = offset % self.byte_width * 8 / self.byte_width / bits * bits;
        Some(Cell {
            address: line.byte_address((offset / self.byte_width) as u8).into(),
            bits: (0xFF00_u16 >> bits) as u8 >> first_bit,
        })
    }
}

pub fn fetch(memory: &Memory, line: &ScanLine, registers: &Registers) -> [u8; LINE_WIDTH] {
    let mut places = [BACKGROUND; LINE_WIDTH];
    let Placement { start, byte_width, shown } = Placement::new(line, registers);
    for (places, index) in places[start..].chunks_exact_mut(byte_width).zip(0..line.bytes) {
        let (pattern, playfields) = pixels(memory, line, registers, index);
        if is_high_resolution(line.mode) {
            places.copy_from_slice(&HIGH_RESOLUTION[usize::from(pattern)]);
        } else if bits_per_pixel(line.mode) == 1 {
            spread(pattern, [playfields[0], playfields[1]], places);
        } else {
            spread(pattern, playfields, places);
        }
    }
    places[..shown.start].fill(BACKGROUND);
    places[shown.end..].fill(BACKGROUND);
    places
}

/// The pixels of one of a line's bytes, and the playfield that each value of a pixel stands for.
#[inline(always)]
fn pixels(memory: &Memory, line: &ScanLine, registers: &Registers, index: u8) -> (u8, [u8; 4]) {
    let byte = memory[line.byte_address(index)];
    let pattern = if line.mode < 8 { glyph_row(memory, line, registers, byte) } else { byte };
    let (first, third) = match line.mode {
        4 | 5 => (PF0, PF2 + (byte >> 7)),
        6 | 7 => (PF0 + (byte >> 6), PF2),
        _ => (PF0, PF2),
    };
    (pattern, [BACKGROUND, first, PF0 + 1, third])
}

/// A playfield's bit in a collision register.
#[inline]
pub fn collision_bit(playfield: u8) -> u8 {
    1 << playfield >> PF0
}

/// How the 32 colour clocks from a player's or missile's position fall on a line's bytes.
#[derive(Default)]
pub struct Footprint {
    /// A bit for each clock that has playfield.
    shown: u32,
    /// The first byte, the clocks before the playfield starts, and those of that byte that are passed.
    index: u8,
    before: u32,
    passed: u32,
    byte_clocks: u32,
}

impl Footprint {
    pub fn new(line: &ScanLine, registers: &Registers, position: usize) -> Self {
        let Placement { start, byte_width, shown } = Placement::new(line, registers);
        let (inside, byte_clocks) = (position.saturating_sub(start / 2), byte_width / 2);
        Self {
            shown: within(shown.start / 2..shown.end / 2, position),
            index: (inside >> byte_clocks.ilog2()) as u8,
            before: (start / 2).saturating_sub(position).min(32) as u32,
            passed: (inside & (byte_clocks - 1)) as u32,
            byte_clocks: byte_clocks as u32,
        }
    }

    /// The [`collision_bit`]s of the playfields under the `covered` clocks.
    #[inline(always)]
    pub fn playfields(
        &self,
        memory: &Memory,
        line: &ScanLine,
        registers: &Registers,
        covered: u32,
    ) -> u8 {
        let mut covered = u64::from(covered & self.shown) >> self.before << self.passed;
        let (mut index, mut found) = (self.index, 0);
        while covered != 0 {
            let (pattern, playfields) = pixels(memory, line, registers, index);
            let mut clocks = if pattern == 0 { 0 } else { covered & ((1 << self.byte_clocks) - 1) };
            while clocks != 0 {
                let bit = (8 * clocks.trailing_zeros()) >> self.byte_clocks.trailing_zeros();
                let pair = pattern << (bit & 6) >> 6;
                found |= collision_bit(match line.mode {
                    // Only the set pixels of a high-resolution mode collide, as playfield 2.
                    mode if is_high_resolution(mode) => PF2 * u8::from(pair != 0),
                    mode if bits_per_pixel(mode) == 1 => {
                        playfields[usize::from(pattern << bit >> 7)]
                    }
                    _ => playfields[usize::from(pair)],
                });
                clocks &= clocks - 1;
            }
            (covered, index) = (covered >> self.byte_clocks, index + 1);
        }
        found
    }
}

/// A bit for each of the 32 colour clocks from `position` on that is in a range.
#[inline]
pub fn within(clocks: Range<usize>, position: usize) -> u32 {
    let below = |clock: usize| ((1_u64 << clock.saturating_sub(position).min(32)) - 1) as u32;
    below(clocks.end) & !below(clocks.start)
}

static HIGH_RESOLUTION: [[u8; 8]; 256] = {
    let mut table = [[PF2; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        if (index / 8) << (index % 8) & 0x80 != 0 {
            table[index / 8][index % 8] = LIT;
        }
        index += 1;
    }
    table
};

/// Spreads a byte's pixels, each of which picks one of `N` playfields, evenly over `places`.
#[inline(always)]
fn spread<const N: usize>(pattern: u8, playfields: [u8; N], places: &mut [u8]) {
    let bits = N.ilog2() as usize;
    let pairs = places.as_chunks_mut::<2>().0;
    let clocks_per_pixel = (pairs.len() * bits / 8).ilog2();
    for (clock, pair) in pairs.iter_mut().enumerate() {
        let shift = 8 - bits * ((clock >> clocks_per_pixel) + 1);
        *pair = [playfields[usize::from(pattern) >> shift & (N - 1)]; 2];
    }
}

fn glyph_row(memory: &Memory, line: &ScanLine, registers: &Registers, code: u8) -> u8 {
    let control = registers[CHACTL];
    let (base_mask, code_mask) = if line.mode < 6 { (0xFC, 0x7F) } else { (0xFE, 0x3F) };
    let row = if matches!(line.mode, 5 | 7) { line.row / 2 } else { line.row };
    let stored_row = if control & UPSIDE_DOWN != 0 { !row & 7 } else { row & 7 };
    let base = u16::from(registers[CHBASE] & base_mask) << 8;
    let mut pattern = memory[base + u16::from(code & code_mask) * 8 + u16::from(stored_row)];
    if line.mode > 3 {
        return pattern;
    }
    // In mode 3 the last quarter of the set has descenders: its top two rows go to the bottom.
    let descends = code & 0x60 == 0x60;
    if if descends { line.mode == 3 && row < 2 } else { matches!(row, 8 | 9) } {
        pattern = 0;
    }
    if code & 0x80 != 0 {
        if control & BLANK != 0 {
            pattern = 0;
        }
        if control & INVERT != 0 {
            pattern = !pattern;
        }
    }
    pattern
}
