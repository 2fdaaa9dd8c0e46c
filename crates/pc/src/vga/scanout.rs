//! From video memory to the image on the tube.

use std::array;

use octant_machine::{Area, Cell, Frame, Monitor, Palette, PeriodTime, Picture};

use super::access::cell;
use super::dac::{Colours, to_rgb};
use super::display::Display;
use super::raster::{Raster, Source};
use super::{Shift, Vga};

const TUBE_ASPECT: f32 = 4.0 / 3.0;
/// With sixteen colours or fewer, no pixel has this value.
const BORDER: u8 = 0xFF;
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

impl Raster<'_> {
    /// Puts rows together. `pixels` appends a row at its own width, which is stretched if need be.
    fn assemble<T: Copy>(
        &self,
        border: impl Fn(&Display) -> T,
        pixels: impl Fn(&Display, Source, &mut Vec<T>),
    ) -> Vec<T> {
        let Area { x, width, .. } = self.area;
        let mut all = Vec::with_capacity(self.width() * (self.rows.len() + 1));
        for (y, row) in self.rows.iter().enumerate() {
            let left = all.len() + x;
            all.resize(left, border(row.display));
            if let Some(source) = row.source {
                pixels(row.display, source, &mut all);
                if all.len() - left != width {
                    let own = all.split_off(left);
                    all.extend((0..width).map(|x| own[x * own.len() / width]));
                }
            }
            all.resize((y + 1) * self.width(), border(row.display));
        }
        all
    }
}

impl Display {
    /// The value in a frame that leads to the overscan register's colour.
    fn border(&self) -> u8 {
        if self.shift == Shift::Bytes { self.attribute.overscan() } else { BORDER }
    }
}

impl Vga {
    /// The width and height of the mode's pixels, without the border.
    pub fn size(&self) -> (usize, usize) {
        let display = self.display();
        (display.width(), self.crtc.visible_lines().div_ceil(display.scans_per_row()))
    }

    /// Where those pixels are in a frame.
    pub fn area(&self, now: PeriodTime) -> Area {
        self.raster(&self.display(), 0, now).area
    }

    /// Appends a row. `fetch` gets an offset in the planes, and gives the `N` pixels there.
    fn scan<T: Copy, const N: usize>(
        &self,
        display: &Display,
        source: Source,
        pixels: &mut Vec<T>,
        fetch: impl Fn(u32) -> [T; N],
    ) {
        let Display { crtc, attribute, .. } = display;
        let (step, replaced) = (crtc.bytes_per_address(), crtc.row_scan_bits());
        let (kept, from_scan) =
            ((self.plane_size() - 1) & !replaced, source.row_scan << 13 & replaced);
        let at =
            |column: usize| fetch((((source.address + column) * step) & kept | from_scan) as u32);
        let pans = !source.is_below_split || attribute.pans_below_split();
        let panning = if pans { attribute.panning(N) } else { 0 };
        let first = at(0);
        pixels.extend_from_slice(&first[panning..]);
        // Filled in place, because a build for size would make a call of each push.
        let start = pixels.len();
        pixels.resize(start + crtc.visible_addresses().saturating_sub(1) * N, first[0]);
        for (group, column) in pixels[start..].as_chunks_mut().0.iter_mut().zip(1..) {
            *group = at(column);
        }
        pixels.extend_from_slice(&at(crtc.visible_addresses())[..panning]);
    }

    fn indices(&self, display: &Display, source: Source, now: PeriodTime, row: &mut Vec<u8>) {
        let enabled = u64::from_le_bytes([display.attribute.enabled_planes(); 8]);
        let bytes = |offset| self.planes(offset).to_le_bytes();
        match display.shift {
            Shift::Bytes => self.scan(display, source, row, bytes),
            Shift::Planar => self.scan(display, source, row, |offset| {
                let [a, b, c, d] = bytes(offset).map(|byte| PIXELS_OF[usize::from(byte)]);
                ((a | b << 1 | c << 2 | d << 3) & enabled).to_le_bytes()
            }),
            Shift::Interleaved => self.scan(display, source, row, |offset| -> [u8; 8] {
                array::from_fn(|x| bytes(offset)[x / 4] >> (6 - x % 4 * 2) & 3)
            }),
            Shift::Text if display.pixels_per_address() == 9 => {
                self.text::<9>(display, source, now, row)
            }
            Shift::Text => self.text::<8>(display, source, now, row),
        }
    }

    fn text<const N: usize>(
        &self,
        display: &Display,
        source: Source,
        now: PeriodTime,
        row: &mut Vec<u8>,
    ) {
        let frames = self.beam.frames_until(now);
        let (blinks, joins) = (display.attribute.blinks(), display.attribute.joins_lines());
        let blinked_off = blinks && frames / BLINK_FRAMES % 2 == 1;
        let cursor = self.crtc.cursor_location().wrapping_mul(self.crtc.bytes_per_address() as u16);
        let has_cursor = (frames / CURSOR_FRAMES).is_multiple_of(2)
            && self.crtc.cursor_scans().contains(&source.row_scan);
        let fonts = display.sequencer.font_offsets();
        self.scan(display, source, row, |offset| {
            let [character, attribute, ..] = self.planes(offset).to_le_bytes();
            let glyph = fonts[usize::from(attribute >> 3 & 1)] + 32 * usize::from(character);
            let dots = match () {
                () if has_cursor && offset == cursor.into() => 0xFF,
                () if blinked_off && attribute & 0x80 != 0 => 0,
                () => self.planes((glyph + source.row_scan) as u32).to_le_bytes()[2],
            };
            let ink = attribute & 0x0F;
            let paper = attribute >> 4 & if blinks { 7 } else { 0x0F };
            let eight = (PIXELS_OF[usize::from(dots)] * u64::from(ink ^ paper)).to_le_bytes();
            let ninth = if joins && (0xC0..=0xDF).contains(&character) { eight[7] } else { 0 };
            array::from_fn::<_, N, _>(|x| eight.get(x).unwrap_or(&ninth) ^ paper)
        })
    }

    fn palette(&self, display: &Display, colours: &Colours) -> Palette {
        if display.sequencer.is_screen_off() || !self.attribute.is_display_on() {
            return [[0; 3]; 256];
        }
        let colour = |entry: u8| to_rgb(colours[usize::from(entry & self.dac.mask)]);
        let mut palette = array::from_fn(|value| colour(display.attribute.dac_index(value as u8)));
        palette[usize::from(display.border())] = colour(display.attribute.overscan());
        palette
    }

    fn palettes(&self, raster: &Raster, now: PeriodTime) -> Vec<Palette> {
        let mut display = raster.rows[0].display;
        let mut palette = self.palette(display, &self.dac.colours);
        if !raster.is_varied && !self.dac.changes_within_frames(now, self.beam.frame_time()) {
            return vec![palette];
        }
        let mut rows: Vec<_> = raster.rows.iter().map(|row| row.moment).enumerate().collect();
        rows.sort_by_key(|&(_, moment)| std::cmp::Reverse(moment));
        let mut palettes = vec![palette; rows.len()];
        self.dac.replay(rows.into_iter(), |y, colours, changed| {
            if changed || !std::ptr::eq(display, raster.rows[y].display) {
                display = raster.rows[y].display;
                palette = self.palette(display, colours);
            }
            palettes[y] = palette;
        });
        palettes
    }

    /// The frame, and where the mode's pixels are in it.
    pub fn frame(&self, start: u32, now: PeriodTime) -> (Frame, Area) {
        let present = self.display();
        let raster = self.raster(&present, start, now);
        let area = raster.area;
        let pixels =
            |display: &Display, source, row: &mut _| self.indices(display, source, now, row);
        let frame = Frame {
            width: raster.width(),
            height: raster.rows.len(),
            indices: raster.assemble(Display::border, pixels),
            palettes: self.palettes(&raster, now),
            pixel_aspect: TUBE_ASPECT * area.height as f32 / area.width as f32,
            monitor: Monitor::Vga { scans_per_row: raster.scans_per_row as u8 },
            picture_area: self.is_graphics().then_some(area),
        };
        (frame, area)
    }

    pub fn picture(&self) -> Option<Picture> {
        let present = self.is_graphics().then(|| self.display())?;
        let raster = self.steady_raster(&present, self.crtc.display_start(), PeriodTime::ZERO);
        let Area { width, height, .. } = raster.area;
        let mut values = Vec::with_capacity(width * height);
        for source in raster.rows.iter().filter_map(|row| row.source) {
            self.indices(&present, source, PeriodTime::ZERO, &mut values);
        }
        Some(Picture { width, height, values })
    }

    /// The border is stored nowhere.
    pub fn cells(&self, start: u32, now: PeriodTime) -> Vec<Option<Cell>> {
        let at = |offset, plane, bits| Some(Cell { address: cell(offset, plane), bits });
        let cells = |display: &Display, source, row: &mut _| match display.shift {
            Shift::Bytes => {
                self.scan(display, source, row, |offset| [0, 1, 2, 3].map(|x| at(offset, x, 0xFF)))
            }
            Shift::Planar => self.scan::<_, 8>(display, source, row, |offset| {
                array::from_fn(|x| at(offset, 0, 0x80 >> x))
            }),
            Shift::Interleaved => self.scan::<_, 8>(display, source, row, |offset| {
                array::from_fn(|x| at(offset, x / 4, 0xC0 >> (x % 4 * 2)))
            }),
            Shift::Text if display.pixels_per_address() == 9 => {
                self.scan(display, source, row, |offset| [at(offset, 0, 0xFF); 9])
            }
            Shift::Text => self.scan(display, source, row, |offset| [at(offset, 0, 0xFF); 8]),
        };
        self.raster(&self.display(), start, now).assemble(|_| None, cells)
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
