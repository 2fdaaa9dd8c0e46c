//! How a run is watched.

use crate::{PeriodTime, SiteId};

/// Bits of one byte of guest memory: where a pixel is stored.
///
/// `address` is in a flat space of the machine's choosing, under 16 MB, that covers its RAM and
/// each plane of its video memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub address: u32,
    pub bits: u8,
}

/// What period time is spent on. Time that a machine does not report is the language's overhead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Arithmetic,
    Drawing,
    /// Delays, and waiting for a key or the beam.
    Waiting,
    /// Cycles that the display and its interrupts take from the processor.
    Display,
}

/// Engines are generic over this, so that with [`NoProbe`] observation compiles to nothing.
/// A probe never changes what a machine does or when it stops.
pub trait Probe {
    /// Lets an engine skip work that is done only to be reported.
    const ON: bool;

    /// A statement begins. Time and writes are its own until the next `statement` or `resume`.
    fn statement(&mut self, site: SiteId, now: PeriodTime);

    /// Control is back in a statement that began earlier, as after a call.
    fn resume(&mut self, site: SiteId, now: PeriodTime);

    fn work(&mut self, kind: Work, spent: PeriodTime);

    /// Drawing into part or all of a byte, be it on the screen or in a buffer that may get there.
    fn write(&mut self, cell: Cell, now: PeriodTime);

    /// [`Probe::write`] into each of a run of whole bytes.
    fn fill(&mut self, address: u32, length: u32, now: PeriodTime);

    /// Bytes are wiped, as by a mode change, and are nobody's drawing any more.
    fn erase(&mut self, address: u32, length: u32);

    /// Bytes move unchanged, and stay the work of whoever drew them. The ranges may overlap.
    fn copy(&mut self, from: u32, to: u32, length: u32, now: PeriodTime);
}

pub struct NoProbe;

impl Probe for NoProbe {
    const ON: bool = false;
    #[inline(always)]
    fn statement(&mut self, _: SiteId, _: PeriodTime) {}
    #[inline(always)]
    fn resume(&mut self, _: SiteId, _: PeriodTime) {}
    #[inline(always)]
    fn work(&mut self, _: Work, _: PeriodTime) {}
    #[inline(always)]
    fn write(&mut self, _: Cell, _: PeriodTime) {}
    #[inline(always)]
    fn fill(&mut self, _: u32, _: u32, _: PeriodTime) {}
    #[inline(always)]
    fn erase(&mut self, _: u32, _: u32) {}
    #[inline(always)]
    fn copy(&mut self, _: u32, _: u32, _: u32, _: PeriodTime) {}
}
