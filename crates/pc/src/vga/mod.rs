//! A VGA card at the level of its registers, with a file for each block. For the VESA modes it has
//! a megabyte of memory, seen through a window of 64 KB.
//!
//! Chained memory is packed, as on the Tseng ET4000: byte `n` of mode 13h is at `n / 4` in
//! plane `n % 4`. IBM's card leaves three bytes unused after each.

mod access;
mod attribute;
mod beam;
mod crtc;
mod dac;
mod display;
mod graphics;
mod memory;
mod raster;
mod scanout;
mod sequencer;
mod surface;

use octant_machine::{PeriodTime, VideoMemory};

use crate::map::zeroed;
use beam::Beam;
use display::History;
use memory::UpperMemory;

pub use attribute::Attribute;
pub use crtc::{Crtc, Extension};
pub use dac::Dac;
pub use graphics::Graphics;
pub use sequencer::Sequencer;
pub use surface::{Mix, Packing, Surface};

pub const PLANE_SIZE: usize = 0x1_0000;
pub const MEMORY_SIZE: usize = 4 * PLANE_SIZE;
/// Where video memory begins among the probe's addresses.
pub const CELL_BASE: u32 = 0x20_0000;

pub const STATUS_PORT: u16 = 0x3DA;
const ATTRIBUTE_WRITE: u16 = 0x3C0;
const ATTRIBUTE_READ: u16 = 0x3C1;
const MISCELLANEOUS_WRITE: u16 = 0x3C2;
const SEQUENCER_INDEX: u16 = 0x3C4;
const SEQUENCER_DATA: u16 = 0x3C5;
const DAC_MASK: u16 = 0x3C6;
const DAC_READ_INDEX: u16 = 0x3C7;
const DAC_WRITE_INDEX: u16 = 0x3C8;
const DAC_DATA: u16 = 0x3C9;
const MISCELLANEOUS_READ: u16 = 0x3CC;
const GRAPHICS_INDEX: u16 = 0x3CE;
const GRAPHICS_DATA: u16 = 0x3CF;
const CRTC_INDEX: u16 = 0x3D4;
const CRTC_DATA: u16 = 0x3D5;

/// How bytes become pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Shift {
    #[default]
    Text,
    /// One bit from each plane.
    Planar,
    /// Two neighbouring bits, as on the CGA.
    Interleaved,
    /// A byte is a pixel.
    Bytes,
}

#[derive(Clone, Hash)]
pub struct Vga {
    /// The four planes side by side: byte `offset` of `plane` is at `4 * offset + plane`.
    pub memory: Box<[u8; MEMORY_SIZE]>,
    pub miscellaneous: u8,
    pub sequencer: Sequencer,
    pub graphics: Graphics,
    pub crtc: Crtc,
    pub attribute: Attribute,
    pub dac: Dac,
    upper: UpperMemory,
    /// Which 64 KB the processor sees, in a Super VGA mode.
    bank: u8,
    history: History,
    latches: u32,
    /// Where the latches were loaded from, for the probe.
    latched_at: u32,
    route: access::Route,
    beam: Beam,
    status_read_at: PeriodTime,
    /// The start address in use, and when the register was last written.
    latched_start: (u32, PeriodTime),
}

impl Default for Vga {
    fn default() -> Self {
        let crtc = Crtc::default();
        Self {
            memory: zeroed(),
            miscellaneous: 0,
            sequencer: Sequencer::default(),
            graphics: Graphics::default(),
            attribute: Attribute::default(),
            dac: Dac::default(),
            upper: UpperMemory::default(),
            bank: 0,
            history: History::default(),
            latches: 0,
            latched_at: 0,
            route: access::Route::default(),
            beam: Beam::new(&crtc, &Sequencer::default(), 0),
            crtc,
            status_read_at: PeriodTime::ZERO,
            latched_start: (0, PeriodTime::ZERO),
        }
    }
}

impl Vga {
    pub fn read_port(&mut self, port: u16) -> Option<u8> {
        match port {
            ATTRIBUTE_WRITE => Some(self.attribute.index),
            ATTRIBUTE_READ => self.attribute.selected(),
            SEQUENCER_INDEX => Some(self.sequencer.index),
            SEQUENCER_DATA => {
                self.sequencer.registers.get(usize::from(self.sequencer.index)).copied()
            }
            DAC_MASK => Some(self.dac.mask),
            DAC_WRITE_INDEX => Some(self.dac.write_index()),
            DAC_DATA => Some(self.dac.read_data()),
            MISCELLANEOUS_READ => Some(self.miscellaneous),
            GRAPHICS_INDEX => Some(self.graphics.index),
            GRAPHICS_DATA => self.graphics.registers.get(usize::from(self.graphics.index)).copied(),
            CRTC_INDEX => Some(self.crtc.index),
            CRTC_DATA => self.crtc.registers.get(usize::from(self.crtc.index)).copied(),
            _ => None,
        }
    }

    pub fn write_port(&mut self, port: u16, value: u8, now: PeriodTime) {
        match port {
            SEQUENCER_INDEX => self.sequencer.index = value & 7,
            SEQUENCER_DATA if self.sequencer.index == Sequencer::MAP_MASK => {
                self.set_map_mask(value)
            }
            GRAPHICS_INDEX => self.graphics.index = value & 0x0F,
            GRAPHICS_DATA => {
                self.graphics.write_data(value);
                self.reroute();
            }
            DAC_MASK => self.dac.mask = value,
            DAC_READ_INDEX => self.dac.begin_reading(value),
            DAC_WRITE_INDEX => self.dac.begin_writing(value),
            DAC_DATA => self.dac.write_data(value, now),
            CRTC_INDEX => self.crtc.index = value & 0x1F,
            SEQUENCER_DATA | CRTC_DATA | ATTRIBUTE_WRITE | MISCELLANEOUS_WRITE => {
                self.write_display_port(port, value, now)
            }
            _ => {}
        }
    }

    fn write_display_port(&mut self, port: u16, value: u8, now: PeriodTime) {
        let before = self.display();
        match port {
            SEQUENCER_DATA => self.sequencer.write_data(value),
            ATTRIBUTE_WRITE => self.attribute.write(value),
            MISCELLANEOUS_WRITE => self.miscellaneous = value,
            _ => {
                self.latched_start = (self.shown_start(now), now);
                self.crtc.write_data(value);
            }
        }
        self.note_change(before, now);
        self.reconfigure();
    }

    pub fn bank(&self) -> u8 {
        self.bank
    }

    pub fn set_bank(&mut self, bank: u8) {
        self.bank = bank;
        self.reroute();
    }

    /// The bytes that a clone holds on the heap. Pages that clones share are shared out.
    pub fn heap_size(&self) -> usize {
        MEMORY_SIZE + self.upper.size() + self.history.size()
    }

    /// Call this after changing registers other than through the ports.
    pub fn reconfigure(&mut self) {
        self.beam = Beam::new(&self.crtc, &self.sequencer, self.miscellaneous);
        self.reroute();
    }

    pub fn read_status(&mut self, now: PeriodTime) -> u8 {
        self.attribute.expects_data = false;
        self.status_read_at = now;
        self.beam.status(now)
    }

    pub fn status_read_at(&self) -> PeriodTime {
        self.status_read_at
    }

    /// The first moment at which the bits `mask` of the status may differ from its last reading.
    pub fn next_status_change(&self, mask: u8) -> PeriodTime {
        self.beam.next_change(mask, self.status_read_at)
    }

    pub fn next_retrace(&self, now: PeriodTime) -> PeriodTime {
        self.beam.next_retrace(now)
    }

    pub fn start_address(&self) -> u16 {
        self.crtc.start_address()
    }

    /// A new start address takes effect when the next vertical retrace begins.
    pub fn shown_start(&self, now: PeriodTime) -> u32 {
        let (latched, written_at) = self.latched_start;
        if self.beam.next_retrace(written_at) <= now { self.crtc.display_start() } else { latched }
    }

    pub fn set_start_address(&mut self, start: impl Into<u32>, now: PeriodTime) {
        let before = self.display();
        self.latched_start = (self.shown_start(now), now);
        self.crtc.set_display_start(start.into());
        self.note_change(before, now);
    }

    /// Forgets what the beam saw before, as after the blank moment of a mode change.
    pub fn resynchronise(&mut self, now: PeriodTime) {
        self.latched_start = (self.crtc.display_start(), now);
        self.history = History::default();
        self.dac.forget_changes();
        self.reconfigure();
    }

    fn shift(&self) -> Shift {
        match () {
            () if !self.attribute.is_graphics() => Shift::Text,
            () if self.attribute.has_eight_bit_colour() => Shift::Bytes,
            () if self.graphics.interleaves_shift() => Shift::Interleaved,
            () => Shift::Planar,
        }
    }

    pub fn is_graphics(&self) -> bool {
        self.attribute.is_graphics()
    }

    pub fn describe_memory(&self) -> VideoMemory {
        let size = self.plane_size();
        let plane = |plane: usize| {
            (0..size as u32).map(|at| self.planes(at).to_le_bytes()[plane]).collect()
        };
        let step = self.crtc.bytes_per_address();
        VideoMemory::Planes {
            planes: [0, 1, 2, 3].map(plane),
            map_mask: self.sequencer.map_mask(),
            chained: self.sequencer.chains_four(),
            start: self.crtc.display_start() as usize * step % size,
            bytes_per_row: self.crtc.row_pitch() * step,
            visible_rows: self.crtc.visible_lines().div_ceil(self.crtc.lines_per_character_row()),
        }
    }
}
