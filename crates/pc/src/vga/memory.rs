//! The planes: a VGA's 256 KB, and the rest of a Super VGA's megabyte.
//!
//! The rest is in pages that exist only once they are written, and that clones share until one of
//! them writes again. So a snapshot of a program that uses no Super VGA mode has none.

use std::sync::Arc;

use octant_machine::Probe;

use super::access::cell;
use super::{PLANE_SIZE, Vga};

/// The offsets in each plane of a megabyte.
pub(super) const EXTENDED_PLANE_SIZE: usize = 4 * PLANE_SIZE;
const PAGE: usize = 4096;

#[derive(Clone, Default, Hash)]
pub(super) struct UpperMemory {
    pages: Vec<Option<Arc<[u32; PAGE]>>>,
}

impl UpperMemory {
    #[inline(never)]
    fn get(&self, offset: usize) -> u32 {
        let page = self.pages.get(offset / PAGE).and_then(Option::as_ref);
        page.map_or(0, |page| page[offset % PAGE])
    }

    #[inline(never)]
    fn set(&mut self, offset: usize, planes: u32) {
        if self.get(offset) != planes {
            self.pages.resize((EXTENDED_PLANE_SIZE - PLANE_SIZE) / PAGE, None);
            let page = self.pages[offset / PAGE].get_or_insert_with(|| Arc::new([0; PAGE]));
            Arc::make_mut(page)[offset % PAGE] = planes;
        }
    }

    /// Its share of the pages, so that the shares of all clones add up to what they hold.
    pub fn size(&self) -> usize {
        let share = |page| size_of::<[u32; PAGE]>().div_ceil(Arc::strong_count(page));
        self.pages.iter().flatten().map(share).sum()
    }
}

impl Vga {
    /// Offsets wrap here.
    #[inline]
    pub(super) fn plane_size(&self) -> usize {
        if self.crtc.extension.is_some() { EXTENDED_PLANE_SIZE } else { PLANE_SIZE }
    }

    #[inline(always)]
    pub(super) fn planes(&self, offset: u32) -> u32 {
        match self.memory.as_chunks().0.get(offset as usize) {
            Some(&four) => u32::from_le_bytes(four),
            None => self.upper.get(offset as usize - PLANE_SIZE),
        }
    }

    #[inline(always)]
    pub(super) fn set_planes(&mut self, offset: u32, planes: u32) {
        match self.memory.as_chunks_mut().0.get_mut(offset as usize) {
            Some(four) => *four = planes.to_le_bytes(),
            None => self.upper.set(offset as usize - PLANE_SIZE, planes),
        }
    }

    /// Sets `count` offsets of all four planes, with no statement as their author.
    pub fn clear<P: Probe>(&mut self, start: u32, count: usize, planes: [u8; 4], probe: &mut P) {
        let size = self.plane_size();
        let start = start as usize % size;
        let end = start + count.min(size);
        for part in [start..end.min(size), 0..end.saturating_sub(size)] {
            let lower = part.start.min(PLANE_SIZE)..part.end.min(PLANE_SIZE);
            self.memory.as_chunks_mut().0[lower].fill(planes);
            for offset in part.start.max(PLANE_SIZE)..part.end {
                self.upper.set(offset - PLANE_SIZE, u32::from_le_bytes(planes));
            }
            probe.erase(cell(part.start as u32, 0), 4 * part.len() as u32);
        }
    }

    /// Clears the whole megabyte, as setting a mode does.
    pub fn clear_all<P: Probe>(&mut self, planes: [u8; 4], probe: &mut P) {
        self.clear(0, PLANE_SIZE, planes, probe);
        if !std::mem::take(&mut self.upper).pages.is_empty() {
            probe.erase(cell(PLANE_SIZE as u32, 0), 4 * (EXTENDED_PLANE_SIZE - PLANE_SIZE) as u32);
        }
    }
}
