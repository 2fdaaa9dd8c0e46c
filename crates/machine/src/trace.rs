//! The probe that remembers: who drew each pixel, and where the time went.

use std::collections::HashMap;

use crate::{Cell, PeriodTime, Probe, SiteId, Work};

const PAGE: usize = 1024;

/// The last drawing into a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub site: SiteId,
    pub at: PeriodTime,
    /// How often the pixel has been drawn since it was erased.
    pub writes: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SiteProfile {
    pub count: u64,
    /// Without the time of the routines that it calls, if those have source.
    pub time: PeriodTime,
}

/// A [`Stamp`] in 16 bytes.
#[derive(Clone, Copy, Default)]
struct Shadow {
    at: PeriodTime,
    site: u32,
    /// 0 if never drawn.
    writes: u16,
    /// The byte's bits have stamps of their own, in [`Trace::bits`].
    split: bool,
}

/// Records a run. Pass the same one to every [`Machine::run_traced`](crate::Machine::run_traced).
#[derive(Clone, Default)]
pub struct Trace {
    profile: Vec<SiteProfile>,
    current: Option<SiteId>,
    since: PeriodTime,
    statements: u64,
    /// A moment, and when the nearest statements before and after it began.
    mark: (PeriodTime, Option<PeriodTime>, Option<PeriodTime>),
    work: [PeriodTime; 4],
    pages: Vec<Option<Box<[Shadow; PAGE]>>>,
    bits: HashMap<u32, [Shadow; 8]>,
}

impl Trace {
    /// A trace that also notes which statements begin nearest to `moment`.
    pub(crate) fn around(moment: PeriodTime) -> Self {
        Self { mark: (moment, None, None), ..Self::default() }
    }

    pub(crate) fn statement_before_mark(&self) -> Option<PeriodTime> {
        self.mark.1
    }

    pub(crate) fn statement_after_mark(&self) -> Option<PeriodTime> {
        self.mark.2
    }

    /// How many statements have begun.
    pub fn statements(&self) -> u64 {
        self.statements
    }

    pub fn time_in(&self, kind: Work) -> PeriodTime {
        self.work[kind as usize]
    }

    /// `now` is the machine's time, up to which the running statement is charged.
    pub fn profile(&self, site: SiteId, now: PeriodTime) -> SiteProfile {
        let mut profile = self.profile.get(site.0 as usize).copied().unwrap_or_default();
        if self.current == Some(site) {
            profile.time += now - self.since;
        }
        profile
    }

    pub fn stamp(&self, cell: Cell) -> Option<Stamp> {
        let mut shadow = self.shadow(cell.address);
        if shadow.split {
            shadow = *self.bits.get(&cell.address)?.get(cell.bits.trailing_zeros() as usize)?;
        }
        let Shadow { at, site, writes, .. } = shadow;
        (writes > 0).then_some(Stamp { site: SiteId(site), at, writes })
    }

    /// For each of a frame's cells, whether `site` was the last to draw it.
    pub fn pixels_of(&self, site: SiteId, cells: &[Option<Cell>]) -> Vec<bool> {
        let author = |cell: &Option<Cell>| Some(self.stamp((*cell)?)?.site);
        cells.iter().map(|cell| author(cell) == Some(site)).collect()
    }

    fn shadow(&self, address: u32) -> Shadow {
        let page = self.pages.get(address as usize / PAGE).and_then(Option::as_ref);
        page.map_or_else(Shadow::default, |page| page[address as usize % PAGE])
    }

    #[inline]
    fn shadow_mut(&mut self, address: u32) -> &mut Shadow {
        let page = address as usize / PAGE;
        if page >= self.pages.len() {
            self.pages.resize(page + 1, None);
        }
        let page = self.pages[page].get_or_insert_with(|| Box::new([Shadow::default(); PAGE]));
        &mut page[address as usize % PAGE]
    }

    fn copy_byte(&mut self, from: u32, to: u32, now: PeriodTime) {
        let shadow = self.shadow(from);
        if shadow.split {
            self.bits.insert(to, self.bits[&from]);
        } else if shadow.writes == 0 {
            // Nobody drew it (it is a constant, or came from a file), so the copy is the drawing.
            return self.write(Cell { address: to, bits: 0xFF }, now);
        }
        *self.shadow_mut(to) = shadow;
    }
}

impl Probe for Trace {
    const ON: bool = true;

    #[inline]
    fn statement(&mut self, site: SiteId, now: PeriodTime) {
        self.resume(site, now);
        self.statements += 1;
        match self.mark {
            (_, _, Some(_)) => {}
            (moment, ..) if now < moment => self.mark.1 = Some(now),
            (moment, ..) => self.mark.2 = (now > moment).then_some(now),
        }
        self.profile[site.0 as usize].count += 1;
    }

    #[inline]
    fn resume(&mut self, site: SiteId, now: PeriodTime) {
        if let Some(current) = self.current {
            self.profile[current.0 as usize].time += now - self.since;
        }
        if site.0 as usize >= self.profile.len() {
            self.profile.resize(site.0 as usize + 1, SiteProfile::default());
        }
        self.current = Some(site);
        self.since = now;
    }

    #[inline]
    fn work(&mut self, kind: Work, spent: PeriodTime) {
        self.work[kind as usize] += spent;
    }

    #[inline]
    fn write(&mut self, cell: Cell, now: PeriodTime) {
        let Some(SiteId(site)) = self.current else { return };
        let drawn_over = |old: &Shadow| Shadow {
            at: now,
            site,
            writes: old.writes.saturating_add(1),
            split: false,
        };
        let shadow = self.shadow_mut(cell.address);
        if cell.bits == 0xFF && !shadow.split {
            *shadow = drawn_over(shadow);
            return;
        }
        let whole = *shadow;
        shadow.split = true;
        let bits = self.bits.entry(cell.address).or_default();
        if !whole.split {
            *bits = [whole; 8];
        }
        for (index, bit) in bits.iter_mut().enumerate() {
            if cell.bits >> index & 1 != 0 {
                *bit = drawn_over(bit);
            }
        }
    }

    fn erase(&mut self, address: u32, length: u32) {
        for at in address as usize..(address + length) as usize {
            if let Some(Some(page)) = self.pages.get_mut(at / PAGE) {
                page[at % PAGE] = Shadow::default();
            }
        }
    }

    fn copy(&mut self, from: u32, to: u32, length: u32, now: PeriodTime) {
        for step in 0..length {
            let offset = if to > from { length - 1 - step } else { step };
            self.copy_byte(from + offset, to + offset, now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(millis: u64) -> PeriodTime {
        PeriodTime::from_millis(millis)
    }

    #[test]
    fn pixels_that_share_a_byte_keep_their_own_authors_through_a_copy() {
        let mut trace = Trace::default();
        trace.statement(SiteId(0), at(0));
        trace.write(Cell { address: 10, bits: 0xFF }, at(1));
        trace.statement(SiteId(1), at(2));
        trace.write(Cell { address: 10, bits: 0x30 }, at(3));
        trace.statement(SiteId(2), at(4));
        trace.copy(10, 5000, 2, at(5));
        trace.erase(10, 1);

        let stamp = |address, bits| trace.stamp(Cell { address, bits });
        assert_eq!(stamp(5000, 0x03), Some(Stamp { site: SiteId(0), at: at(1), writes: 1 }));
        assert_eq!(stamp(5000, 0x30), Some(Stamp { site: SiteId(1), at: at(3), writes: 2 }));
        assert_eq!(stamp(5001, 0xFF), Some(Stamp { site: SiteId(2), at: at(5), writes: 1 }));
        assert_eq!(stamp(10, 0x30), None);
    }

    #[test]
    fn a_caller_is_charged_around_its_callee() {
        let mut trace = Trace::default();
        trace.statement(SiteId(0), at(0));
        trace.statement(SiteId(1), at(1));
        trace.resume(SiteId(0), at(6));
        assert_eq!(trace.profile(SiteId(0), at(8)), SiteProfile { count: 1, time: at(3) });
        assert_eq!(trace.profile(SiteId(1), at(8)), SiteProfile { count: 1, time: at(5) });
    }
}
