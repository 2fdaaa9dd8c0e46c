//! The processor's reads and writes of video memory.

use octant_machine::{Cell, PeriodTime, Probe};

use super::graphics::{in_any_plane, in_every_plane, spread};
use super::{CELL_BASE, PLANE_SIZE, Sequencer, Shift, Vga};
use crate::ADDRESS_MASK;
use crate::address::whole_byte;
use crate::map::RAM_END;

const ALL_PLANES: u8 = 0x0F;

/// What the registers mean for an access, worked out when they change.
#[derive(Clone, Default, Hash)]
pub(super) struct Route {
    window_start: u32,
    window_size: u32,
    /// The offset at which the window begins.
    bank_start: u32,
    addressing: Addressing,
    shift: Shift,
    transparent: bool,
    /// All but the map mask allow a flat window.
    could_be_flat: bool,
    flat_window: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Addressing {
    #[default]
    Planar,
    OddEven,
    ChainFour,
}

/// The number of bits set in a map mask.
#[inline(always)]
fn plane_count(planes: u8) -> u32 {
    (0x4332_3221_3221_2110_u64 >> (4 * (planes & ALL_PLANES)) & 7) as u32
}

impl Vga {
    pub(super) fn reroute(&mut self) {
        let window = self.graphics.window();
        let addressing = match () {
            () if self.sequencer.chains_four() => Addressing::ChainFour,
            () if self.sequencer.is_odd_even() => Addressing::OddEven,
            () => Addressing::Planar,
        };
        let (shift, transparent) = (self.shift(), self.graphics.is_transparent());
        let bank_size =
            if addressing == Addressing::ChainFour { PLANE_SIZE / 4 } else { PLANE_SIZE };
        let bank_start = (usize::from(self.bank) * bank_size % self.plane_size()) as u32;
        self.route = Route {
            bank_start,
            window_start: window.start,
            window_size: window.len() as u32,
            addressing,
            shift,
            transparent,
            could_be_flat: transparent
                && bank_start == 0
                && (addressing, shift, window.start)
                    == (Addressing::ChainFour, Shift::Bytes, RAM_END)
                && !self.graphics.compares_colours(),
            flat_window: 0,
        };
        self.set_map_mask(self.sequencer.map_mask());
    }

    #[inline(always)]
    pub fn set_map_mask(&mut self, planes: u8) {
        *self.sequencer.register(Sequencer::MAP_MASK) = planes & ALL_PLANES;
        let flat = self.route.could_be_flat && planes & ALL_PLANES == ALL_PLANES;
        self.route.flat_window = if flat { PLANE_SIZE as u32 } else { 0 };
    }

    /// How many bytes from A0000h on are simply the bytes of [`Vga::memory`], each a pixel.
    #[inline(always)]
    pub fn flat_window(&self) -> u32 {
        self.route.flat_window
    }

    /// The offset in the planes, and which of them the address can reach.
    #[inline(always)]
    fn locate(&self, address: u32) -> Option<(u32, u8)> {
        let within = address.wrapping_sub(self.route.window_start);
        let at = within & 0xFFFF;
        let (offset, planes) = match self.route.addressing {
            Addressing::Planar => (at, ALL_PLANES),
            Addressing::OddEven => (at & !1, 0b0101 << (at & 1)),
            Addressing::ChainFour => (at >> 2, 1 << (at & 3)),
        };
        (within < self.route.window_size).then_some((self.route.bank_start + offset, planes))
    }

    /// The plane that a read gets.
    #[inline]
    fn plane_read(&self, address: u32) -> usize {
        match self.route.addressing {
            Addressing::Planar => self.graphics.read_map(),
            Addressing::OddEven => self.graphics.read_map() & 2 | address as usize & 1,
            Addressing::ChainFour => address as usize & 3,
        }
    }

    /// Every read also loads the latches from all four planes.
    #[inline]
    pub fn read(&mut self, address: u32) -> u8 {
        let Some((offset, _)) = self.locate(address) else { return 0xFF };
        (self.latches, self.latched_at) = (self.planes(offset), offset);
        if self.graphics.compares_colours() {
            self.graphics.compare(self.latches)
        } else {
            self.latches.to_le_bytes()[self.plane_read(address)]
        }
    }

    /// The probe's address for the byte that a read of `address` gets, in video memory or not.
    pub fn cell_read_at(&self, address: u32) -> u32 {
        let address = address & ADDRESS_MASK;
        let Some((offset, _)) = self.locate(address) else { return address };
        let plane = if self.route.shift == Shift::Planar { 0 } else { self.plane_read(address) };
        cell(offset, plane)
    }

    /// A write reaches every plane enabled in the map mask, so one store can set four pixels.
    /// `origin` is the cell that the byte is a copy of. Returns how many pixels were stored.
    #[inline(always)]
    pub fn write<P: Probe>(
        &mut self,
        address: u32,
        value: u8,
        origin: Option<u32>,
        now: PeriodTime,
        probe: &mut P,
    ) -> u32 {
        let Some((offset, reachable)) = self.locate(address) else { return 0 };
        let planes = reachable & self.sequencer.map_mask();
        let (data, bits) = if self.route.transparent {
            (in_every_plane(value), 0xFF)
        } else {
            self.graphics.combine(value, self.latches)
        };
        let old = self.planes(offset);
        let changed = (old ^ data) & spread(planes);
        self.set_planes(offset, old ^ changed);
        if P::ON {
            self.report(offset, planes, bits, origin, now, probe);
        }
        match self.route.shift {
            Shift::Bytes => plane_count(planes),
            Shift::Text => 0,
            Shift::Planar if bits != 0 && bits != 0xFF => bits.count_ones(),
            Shift::Planar => in_any_plane(changed).count_ones(),
            Shift::Interleaved => (in_any_plane(changed | changed >> 1) & 0x55).count_ones(),
        }
    }

    #[inline]
    fn report<P: Probe>(
        &self,
        offset: u32,
        planes: u8,
        bits: u8,
        origin: Option<u32>,
        now: PeriodTime,
        probe: &mut P,
    ) {
        let is_drawing = origin.is_none() && !self.graphics.copies_latches();
        if is_drawing && planes == 15 && self.route.shift == Shift::Bytes {
            return probe.fill(cell(offset, 0), 4, now);
        }
        // The four bits of a planar pixel go by the cell in plane 0.
        let planes = if self.route.shift == Shift::Planar { planes.min(1) } else { planes };
        for plane in (0..4).filter(|plane| planes >> plane & 1 != 0) {
            let address = cell(offset, plane);
            match origin {
                _ if self.graphics.copies_latches() => {
                    probe.copy(cell(self.latched_at, plane), address, 1, now);
                }
                Some(origin) if bits == 0xFF => probe.copy(origin, address, 1, now),
                _ if self.route.shift == Shift::Planar => probe.write(Cell { address, bits }, now),
                _ => probe.write(whole_byte(address), now),
            }
        }
    }

    /// Writes `value` to a range of unchained 256-colour memory, if nothing but the map mask
    /// is in the way. Returns how many pixels were stored.
    #[inline]
    pub fn fill_unchained(&mut self, address: u32, bytes: usize, value: u8) -> Option<u32> {
        let Route { addressing, shift, transparent, window_start, .. } = self.route;
        let plain = (addressing, shift, window_start)
            == (Addressing::Planar, Shift::Bytes, RAM_END)
            && self.route.bank_start == 0;
        let start = address.checked_sub(RAM_END).filter(|_| plain && transparent)? as usize;
        let planes = self.sequencer.map_mask();
        let (kept, stored) = (!spread(planes), in_every_plane(value) & spread(planes));
        for four in self.memory.as_chunks_mut::<4>().0.get_mut(start..start + bytes)? {
            *four = (u32::from_le_bytes(*four) & kept | stored).to_le_bytes();
        }
        Some(bytes as u32 * plane_count(planes))
    }

    /// Reports one byte of [`Vga::fill_unchained`].
    #[inline(always)]
    pub fn report_fill<P: Probe>(&self, offset: u16, now: PeriodTime, probe: &mut P) {
        let offset = offset.into();
        match self.sequencer.map_mask() {
            15 => probe.fill(cell(offset, 0), 4, now),
            planes => self.report(offset, planes, 0xFF, None, now, probe),
        }
    }

    /// Copies the planes in the map mask, as a read and a write in write mode 1 do.
    pub fn copy_through_latches<P: Probe>(
        &mut self,
        from: u16,
        to: u16,
        now: PeriodTime,
        probe: &mut P,
    ) -> u32 {
        let (planes, from, to) = (self.sequencer.map_mask(), from.into(), to.into());
        (self.latches, self.latched_at) = (self.planes(from), from);
        self.set_planes(to, self.planes(to) & !spread(planes) | self.latches & spread(planes));
        for plane in (0..4).filter(|plane| P::ON && planes >> plane & 1 != 0) {
            probe.copy(cell(from, plane), cell(to, plane), 1, now);
        }
        plane_count(planes)
    }
}

#[inline(always)]
pub(super) fn cell(offset: u32, plane: usize) -> u32 {
    CELL_BASE + 4 * offset + plane as u32
}
