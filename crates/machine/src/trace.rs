//! The probe that remembers: who drew each pixel, and where the time went.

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
    /// The byte's bits have stamps of their own, in [`Page::bits`].
    split: bool,
}

#[derive(Clone)]
struct Page {
    bytes: [Shadow; PAGE],
    /// Empty until a byte of the page holds pixels of different statements.
    bits: Vec<[Shadow; 8]>,
}

/// Records a run. Pass the same one to every [`Machine::run_traced`](crate::Machine::run_traced).
#[derive(Clone, Default)]
pub struct Trace {
    profile: Vec<SiteProfile>,
    current: Option<SiteId>,
    since: PeriodTime,
    work: [PeriodTime; 4],
    pages: Vec<Option<Box<Page>>>,
    mark: Option<Mark>,
    /// The statements that `mark` counts. All do if this is empty.
    marked_sites: Vec<SiteId>,
}

/// A moment, and when the nearest statements before and after it began.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    moment: PeriodTime,
    pub before: Option<PeriodTime>,
    pub after: Option<PeriodTime>,
}

impl Trace {
    /// A trace that also notes which statements begin nearest to `moment`.
    pub(crate) fn around(moment: PeriodTime) -> Self {
        Self { mark: Some(Mark { moment, ..Mark::default() }), ..Self::default() }
    }

    /// The same for some statements only.
    pub(crate) fn around_sites(moment: PeriodTime, sites: &[SiteId]) -> Self {
        Self { marked_sites: sites.to_vec(), ..Self::around(moment) }
    }

    pub(crate) fn mark(&self) -> Mark {
        self.mark.unwrap_or_default()
    }

    /// How many statements have begun.
    pub fn statements(&self) -> u64 {
        self.profile.iter().map(|site| site.count).sum()
    }

    /// In bytes.
    pub(crate) fn size(&self) -> usize {
        let page = |page: &Page| size_of::<Page>() + size_of_val(&page.bits[..]);
        self.pages.iter().flatten().map(|boxed| page(boxed)).sum()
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
        let (page, index) = (self.page(cell.address)?, cell.address as usize % PAGE);
        let Shadow { at, site, writes, .. } = match page.bytes[index] {
            Shadow { split: true, .. } => {
                *page.bits[index].get(cell.bits.trailing_zeros() as usize)?
            }
            whole => whole,
        };
        (writes > 0).then_some(Stamp { site: SiteId(site), at, writes })
    }

    /// For each of a frame's cells, whether `site` was the last to draw it.
    pub fn pixels_of(&self, site: SiteId, cells: &[Option<Cell>]) -> Vec<bool> {
        let author = |cell: &Option<Cell>| Some(self.stamp((*cell)?)?.site);
        cells.iter().map(|cell| author(cell) == Some(site)).collect()
    }

    fn page(&self, address: u32) -> Option<&Page> {
        self.pages.get(address as usize / PAGE)?.as_deref()
    }

    #[inline(always)]
    fn page_mut(&mut self, address: u32) -> &mut Page {
        #[cold]
        fn blank_page() -> Box<Page> {
            Box::new(Page { bytes: [Shadow::default(); PAGE], bits: Vec::new() })
        }
        let page = address as usize / PAGE;
        if page >= self.pages.len() {
            grow(&mut self.pages, page);
        }
        self.pages[page].get_or_insert_with(blank_page)
    }

    fn copy_within_pages(&mut self, from: u32, to: u32, count: u32, now: PeriodTime) {
        self.page_mut(to);
        let numbers = [from, to].map(|address| address as usize / PAGE);
        if let (Ok([Some(source), Some(target)]), Some(SiteId(site))) =
            (self.pages.get_disjoint_mut(numbers), self.current)
            && source.bits.is_empty()
            && target.bits.is_empty()
        {
            let sources = &source.bytes[from as usize % PAGE..][..count as usize];
            for (source, target) in sources.iter().zip(&mut target.bytes[to as usize % PAGE..]) {
                if source.writes > 0 { *target = *source } else { target.draw_over(site, now) }
            }
            return;
        }
        for step in 0..count {
            let offset = if to > from { count - 1 - step } else { step };
            self.copy_byte(from + offset, to + offset, now);
        }
    }

    fn copy_byte(&mut self, from: u32, to: u32, now: PeriodTime) {
        let (source, target) = (from as usize % PAGE, to as usize % PAGE);
        match self.page(from).map(|page| (page.bytes[source], page)) {
            Some((Shadow { split: true, .. }, page)) => {
                let bits = page.bits[source];
                *self.page_mut(to).split(target) = bits;
            }
            Some((drawn @ Shadow { writes: 1.., .. }, _)) => {
                self.page_mut(to).bytes[target] = drawn
            }
            // Nobody drew it (it is a constant, or came from a file), so the copy is the drawing.
            _ => self.write(Cell { address: to, bits: 0xFF }, now),
        }
    }
}

#[cold]
fn grow<T: Clone + Default>(items: &mut Vec<T>, to_hold: usize) {
    items.resize(to_hold + 1, T::default());
}

impl Shadow {
    #[inline(always)]
    fn draw_over(&mut self, site: u32, at: PeriodTime) {
        *self = Self { at, site, writes: self.writes.saturating_add(1), split: false };
    }
}

impl Page {
    /// The stamps of a byte's bits, which from now on go their own ways.
    #[inline]
    fn split(&mut self, index: usize) -> &mut [Shadow; 8] {
        if !self.bytes[index].split {
            self.bits.resize(PAGE, Default::default());
            self.bits[index] = [self.bytes[index]; 8];
            self.bytes[index].split = true;
        }
        &mut self.bits[index]
    }

    fn draw_bits(&mut self, index: usize, mut bits: u8, site: u32, at: PeriodTime) {
        let stamps = self.split(index);
        while bits != 0 {
            stamps[bits.trailing_zeros() as usize].draw_over(site, at);
            bits &= bits - 1;
        }
    }
}

impl Probe for Trace {
    const ON: bool = true;

    #[inline(always)]
    fn statement(&mut self, site: SiteId, now: PeriodTime) {
        self.resume(site, now);
        self.profile[site.0 as usize].count += 1;
        match &mut self.mark {
            None => {}
            Some(_) if !self.marked_sites.is_empty() && !self.marked_sites.contains(&site) => {}
            Some(mark) if now < mark.moment => mark.before = Some(now),
            Some(mark) => mark.after = mark.after.or((now > mark.moment).then_some(now)),
        }
    }

    #[inline(always)]
    fn resume(&mut self, site: SiteId, now: PeriodTime) {
        if let Some(current) = self.current {
            self.profile[current.0 as usize].time += now - self.since;
        }
        if site.0 as usize >= self.profile.len() {
            grow(&mut self.profile, site.0 as usize);
        }
        self.current = Some(site);
        self.since = now;
    }

    #[inline(always)]
    fn work(&mut self, kind: Work, spent: PeriodTime) {
        self.work[kind as usize] += spent;
    }

    #[inline(always)]
    fn write(&mut self, cell: Cell, now: PeriodTime) {
        let Some(SiteId(site)) = self.current else { return };
        let (page, index) = (self.page_mut(cell.address), cell.address as usize % PAGE);
        if cell.bits == 0xFF && !page.bytes[index].split {
            page.bytes[index].draw_over(site, now);
        } else {
            page.draw_bits(index, cell.bits, site, now);
        }
    }

    #[inline(always)]
    fn fill(&mut self, mut address: u32, length: u32, now: PeriodTime) {
        let Some(SiteId(site)) = self.current else { return };
        let end = address + length;
        while address < end {
            let (page, first) = (self.page_mut(address), address as usize % PAGE);
            let run = first..PAGE.min(first + (end - address) as usize);
            address += run.len() as u32;
            if page.bits.is_empty() {
                page.bytes[run].iter_mut().for_each(|byte| byte.draw_over(site, now));
            } else {
                run.for_each(|index| page.draw_bits(index, 0xFF, site, now));
            }
        }
    }

    fn erase(&mut self, address: u32, length: u32) {
        let (start, end) = (address as usize, (address + length) as usize);
        let pages = self.pages.iter_mut().enumerate().take(end.div_ceil(PAGE)).skip(start / PAGE);
        for (first, page) in
            pages.filter_map(|(number, page)| Some((number * PAGE, page.as_mut()?)))
        {
            page.bytes[start.saturating_sub(first)..PAGE.min(end - first)].fill(Shadow::default());
        }
    }

    fn copy(&mut self, from: u32, to: u32, length: u32, now: PeriodTime) {
        // In pieces that lie within one page at each end, and backwards if that keeps the source.
        let mut done = 0;
        while done < length {
            let left = length - done;
            let room = |address: u32| match to > from {
                true => (address + left - 1) % PAGE as u32 + 1,
                false => PAGE as u32 - (address + done) % PAGE as u32,
            };
            let count = left.min(room(from)).min(room(to));
            let offset = if to > from { left - count } else { done };
            self.copy_within_pages(from + offset, to + offset, count, now);
            done += count;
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
    fn a_long_copy_over_itself_moves_every_author_intact() {
        let author = |trace: &Trace, address| {
            trace.stamp(Cell { address, bits: 0xFF }).map(|stamp| stamp.site.0)
        };
        for (from, to) in [(1000, 1007), (1007, 1000), (1000, 2500), (2500, 1000)] {
            let mut trace = Trace::default();
            for run in 0..300 {
                trace.statement(SiteId(run), at(0));
                trace.fill(from + run * 10, 10, at(0));
            }
            trace.copy(from, to, 3000, at(1));
            assert!(
                (0..3000).all(|byte| author(&trace, to + byte) == Some(byte / 10)),
                "{from} to {to}"
            );
        }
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
