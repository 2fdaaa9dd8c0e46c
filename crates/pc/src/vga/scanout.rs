//! From video memory to the image on the tube.

use std::array;

use octant_machine::{Area, Cell, Frame, Monitor, Palette, PeriodTime, Picture};

use super::access::cell;
use super::dac::{Colours, to_rgb};
use super::{Shift, Vga};

const TUBE_ASPECT: f32 = 4.0 / 3.0;
/// Frames for which the cursor, and blinking text, stay on and then off.
const CURSOR_FRAMES: u64 = 8;
const BLINK_FRAMES: u64 = 16;

/// Eight pixels of 0 or 1 for each byte, the leftmost lowest.
const PIXELS_OF: [u64; 256] = {
    let mut table = [0; 256];
    let mut bit = 0;
    while bit < 256 * 8 {
        table[bit / 8] |= ((bit / 8) as u64 >> (7 - bit % 8) & 1) << (8 * (bit % 8));
        bit += 1;
    }
    table
};

impl Vga {
    /// Scan lines that repeat one another are one row of a frame.
    fn scans_per_row(&self) -> usize {
        if self.shift() == Shift::Text || self.crtc.row_scan_bits() != 0 {
            self.crtc.scan_repeats()
        } else {
            self.crtc.lines_per_character_row()
        }
    }

    /// The width and height of a frame.
    pub fn size(&self) -> (usize, usize) {
        let pixels_per_address = match self.shift() {
            Shift::Text => self.sequencer.dots_per_character(),
            Shift::Bytes => 4,
            Shift::Planar | Shift::Interleaved => 8,
        };
        let height = self.crtc.visible_lines().div_ceil(self.scans_per_row());
        (self.crtc.visible_characters() * pixels_per_address, height)
    }

    /// Walks the raster. `fetch` gets an offset in the planes and the row scan, and gives the `N`
    /// pixels there.
    fn scan<T: Copy + Default, const N: usize>(
        &self,
        start: u16,
        fetch: impl Fn(u16, usize) -> [T; N],
    ) -> Vec<T> {
        let crtc = &self.crtc;
        let (width, height) = self.size();
        let (step, replaced) = (crtc.bytes_per_address(), crtc.row_scan_bits());
        let mut pixels = Vec::with_capacity(width * height);
        let mut row = vec![[T::default(); N]; crtc.visible_characters() + 1];
        for line in (0..height).map(|y| y * self.scans_per_row()) {
            let (base, scan, panned) = match line.checked_sub(crtc.line_compare() + 1) {
                Some(below) => (0, below / crtc.scan_repeats(), self.attribute.pans_below_split()),
                None => {
                    let scan = line / crtc.scan_repeats() + crtc.preset_row_scan();
                    (usize::from(start) + crtc.byte_panning(), scan, true)
                }
            };
            let first = base + scan / crtc.character_height() * crtc.row_pitch();
            let row_scan = scan % crtc.character_height();
            for (address, place) in (first..).zip(&mut row) {
                let offset = (address * step) & !replaced | row_scan << 13 & replaced;
                *place = fetch(offset as u16, row_scan);
            }
            let panning = if panned { self.attribute.panning(N) } else { 0 };
            pixels.extend_from_slice(&row.as_flattened()[panning..][..width]);
        }
        pixels
    }

    fn indices(&self, start: u16, now: PeriodTime) -> Vec<u8> {
        let enabled = u64::from_le_bytes([self.attribute.enabled_planes(); 8]);
        let bytes = |offset| self.planes(offset).to_le_bytes();
        match self.shift() {
            Shift::Bytes => self.scan(start, |offset, _| bytes(offset)),
            Shift::Planar => self.scan(start, |offset, _| {
                let [a, b, c, d] = bytes(offset).map(|byte| PIXELS_OF[usize::from(byte)]);
                ((a | b << 1 | c << 2 | d << 3) & enabled).to_le_bytes()
            }),
            Shift::Interleaved => self.scan(start, |offset, _| -> [u8; 8] {
                array::from_fn(|x| bytes(offset)[x / 4] >> (6 - x % 4 * 2) & 3)
            }),
            Shift::Text if self.sequencer.dots_per_character() == 9 => self.text::<9>(start, now),
            Shift::Text => self.text::<8>(start, now),
        }
    }

    fn text<const N: usize>(&self, start: u16, now: PeriodTime) -> Vec<u8> {
        let frames = self.beam.frames_until(now);
        let (blinks, joins) = (self.attribute.blinks(), self.attribute.joins_lines());
        let blinked_off = blinks && frames / BLINK_FRAMES % 2 == 1;
        let cursor = self.crtc.cursor_location().wrapping_mul(self.crtc.bytes_per_address() as u16);
        let cursor_scans = if (frames / CURSOR_FRAMES).is_multiple_of(2) {
            self.crtc.cursor_scans()
        } else {
            0..0
        };
        let fonts = self.sequencer.font_offsets();
        self.scan(start, |offset, row_scan| {
            let [character, attribute, ..] = self.planes(offset).to_le_bytes();
            let glyph = fonts[usize::from(attribute >> 3 & 1)] + 32 * usize::from(character);
            let dots = match () {
                () if offset == cursor && cursor_scans.contains(&row_scan) => 0xFF,
                () if blinked_off && attribute & 0x80 != 0 => 0,
                () => self.planes((glyph + row_scan) as u16).to_le_bytes()[2],
            };
            let ink = attribute & 0x0F;
            let paper = attribute >> 4 & if blinks { 7 } else { 0x0F };
            let eight = (PIXELS_OF[usize::from(dots)] * u64::from(ink ^ paper)).to_le_bytes();
            let ninth = if joins && (0xC0..=0xDF).contains(&character) { eight[7] } else { 0 };
            array::from_fn::<_, N, _>(|x| eight.get(x).unwrap_or(&ninth) ^ paper)
        })
    }

    fn palette(&self, colours: &Colours) -> Palette {
        if self.sequencer.is_screen_off() || !self.attribute.is_display_on() {
            return [[0; 3]; 256];
        }
        let entry = |value: usize| self.attribute.dac_index(value as u8) & self.dac.mask;
        array::from_fn(|value| to_rgb(colours[usize::from(entry(value))]))
    }

    fn palettes(&self, height: usize, now: PeriodTime) -> Vec<Palette> {
        let mut palette = self.palette(&self.dac.colours);
        if !self.dac.changes_within_frames(now, self.beam.frame_time()) {
            return vec![palette];
        }
        let passed = |y| (y, self.beam.last_pass(y * self.scans_per_row(), now));
        let mut rows: Vec<_> = (0..height).map(passed).collect();
        rows.sort_by_key(|&(_, moment)| std::cmp::Reverse(moment));
        let mut palettes = vec![palette; height];
        self.dac.replay(rows.into_iter(), |y, colours, changed| {
            if changed {
                palette = self.palette(colours);
            }
            palettes[y] = palette;
        });
        palettes
    }

    pub fn frame(&self, start: u16, now: PeriodTime) -> Frame {
        let (width, height) = self.size();
        Frame {
            width,
            height,
            indices: self.indices(start, now),
            palettes: self.palettes(height, now),
            pixel_aspect: TUBE_ASPECT * height as f32 / width as f32,
            monitor: Monitor::Vga { scans_per_row: self.scans_per_row() as u8 },
            picture_area: self.is_graphics().then_some(Area { x: 0, y: 0, width, height }),
        }
    }

    pub fn picture(&self) -> Option<Picture> {
        let (width, height) = self.size();
        let values = || self.indices(self.start_address(), PeriodTime::ZERO);
        self.is_graphics().then(|| Picture { width, height, values: values() })
    }

    pub fn cells(&self, start: u16) -> Vec<Option<Cell>> {
        let at = |offset, plane, bits| Some(Cell { address: cell(offset, plane), bits });
        match self.shift() {
            Shift::Bytes => self.scan(start, |offset, _| [0, 1, 2, 3].map(|x| at(offset, x, 0xFF))),
            Shift::Planar => {
                self.scan::<_, 8>(start, |offset, _| array::from_fn(|x| at(offset, 0, 0x80 >> x)))
            }
            Shift::Interleaved => self.scan::<_, 8>(start, |offset, _| {
                array::from_fn(|x| at(offset, x / 4, 0xC0 >> (x % 4 * 2)))
            }),
            Shift::Text if self.sequencer.dots_per_character() == 9 => {
                self.scan(start, |offset, _| [at(offset, 0, 0xFF); 9])
            }
            Shift::Text => self.scan(start, |offset, _| [at(offset, 0, 0xFF); 8]),
        }
    }

    /// The characters and attributes on the screen. A graphics mode has no rows.
    pub fn text_rows(&self) -> impl Iterator<Item = Vec<[u8; 2]>> {
        let rows = self.crtc.visible_lines() / self.crtc.lines_per_character_row();
        (0..if self.is_graphics() { 0 } else { rows }).map(|row| {
            let first = usize::from(self.start_address()) + row * self.crtc.row_pitch();
            let addresses = first..first + self.crtc.visible_characters();
            addresses.map(|address| self.text_cell(address as u16)).collect()
        })
    }
}
