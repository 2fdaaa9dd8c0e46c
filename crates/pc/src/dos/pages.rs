//! Memory above the first megabyte. Snapshots share each page until one of them changes it.

use std::sync::Arc;

pub(super) const PAGE_SIZE: usize = 16 << 10;

/// A block of XMS or EMS. A page that has only ever held zeros takes no room.
#[derive(Clone, Default, Hash)]
pub(super) struct Pages(Vec<Option<Arc<[u8; PAGE_SIZE]>>>);

/// The pieces of a run of bytes that lie in one page each: the page, where in it, and where in the run.
fn pieces(
    start: usize,
    length: usize,
) -> impl Iterator<Item = (usize, usize, std::ops::Range<usize>)> {
    (start / PAGE_SIZE..(start + length).div_ceil(PAGE_SIZE)).map(move |page| {
        let from = (page * PAGE_SIZE).max(start);
        let to = ((page + 1) * PAGE_SIZE).min(start + length);
        (page, from % PAGE_SIZE, from - start..to - start)
    })
}

impl Pages {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn resize(&mut self, count: usize) {
        self.0.resize(count, None);
    }

    pub fn read(&self, start: usize, bytes: &mut [u8]) {
        for (page, offset, part) in pieces(start, bytes.len()) {
            match self.0.get(page) {
                Some(Some(page)) => {
                    bytes[part.clone()].copy_from_slice(&page[offset..][..part.len()])
                }
                _ => bytes[part].fill(0),
            }
        }
    }

    /// Bytes that are there already are not written, so that their page stays shared.
    pub fn write(&mut self, start: usize, bytes: &[u8]) {
        static ZEROS: [u8; PAGE_SIZE] = [0; PAGE_SIZE];
        for (page, offset, part) in pieces(start, bytes.len()) {
            let (place, bytes) = (offset..offset + part.len(), &bytes[part]);
            if let Some(page) = self.0.get_mut(page)
                && page.as_deref().unwrap_or(&ZEROS)[place.clone()] != *bytes
            {
                Arc::make_mut(page.get_or_insert_with(|| Arc::new(ZEROS)))[place]
                    .copy_from_slice(bytes);
            }
        }
    }

    /// Its share of the host's memory: a page that several snapshots hold is divided among them.
    pub fn size(&self) -> usize {
        let pages = self.0.iter().flatten().map(|page| PAGE_SIZE / Arc::strong_count(page));
        pages.sum::<usize>() + size_of_val(&self.0[..])
    }
}
