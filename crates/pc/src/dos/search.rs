//! `FindFirst` and `FindNext`.

use std::collections::VecDeque;
use std::sync::Arc;

use octant_machine::Probe;

use super::Dos;
use super::disk::{Entry, attribute};
use super::error::DosError;
use crate::board::Board;

/// DOS is never told that a search is over, so the least recently used is forgotten.
const MOST_SEARCHES: usize = 64;

/// Offsets in the record of a search. DOS keeps its own notes before `ATTRIBUTES`.
const NUMBER: u16 = 0;
const NEXT_ENTRY: u16 = 4;
const WANTED_ATTRIBUTES: u16 = 8;
const ATTRIBUTES: u16 = 21;

#[derive(Clone, Default, Hash)]
pub(super) struct Searches {
    begun: u32,
    open: VecDeque<(u32, Arc<[Entry]>)>,
}

impl Dos {
    pub(super) fn find_first<P: Probe>(
        &mut self,
        board: &mut Board,
        name: &[u8],
        attributes: u8,
        probe: &mut P,
    ) -> Result<(), DosError> {
        let (entries, searches) = (self.files.disk.matching(name)?, &mut self.searches);
        searches.begun = searches.begun.wrapping_add(1);
        searches.open.truncate(MOST_SEARCHES - 1);
        searches.open.push_front((searches.begun, entries.into()));
        let notes = [&searches.begun.to_le_bytes()[..], &[0, 0, 0, 0, attributes]].concat();
        board.store_bytes(self.transfer_area.plus(NUMBER), &notes, probe);
        self.find_next(board, probe)
    }

    pub(super) fn find_next<P: Probe>(
        &mut self,
        board: &mut Board,
        probe: &mut P,
    ) -> Result<(), DosError> {
        let (record, open) = (self.transfer_area, &mut self.searches.open);
        let [number, next] = [NUMBER, NEXT_ENTRY].map(|at| board.peek32(record.plus(at).linear()));
        let wanted = board.peek8(record.plus(WANTED_ATTRIBUTES).linear());
        let position = open.iter().position(|&(begun, _)| begun == number);
        let search = position.and_then(|at| open.remove(at)).ok_or(DosError::NO_MORE_FILES)?;
        open.push_front(search);
        // The disk has no label.
        let entries = open[0].1.get(next as usize..).filter(|_| wanted != attribute::VOLUME);
        let disk = &self.files.disk;
        let (entry, next, (attributes, stamp, size)) =
            (entries.unwrap_or_default().iter().zip(1..))
                .map(|(entry, passed)| (entry, next + passed, disk.describe(entry)))
                .find(|(.., (attributes, ..))| attributes & attribute::SPECIAL & !wanted == 0)
                .ok_or(DosError::NO_MORE_FILES)?;
        let name = disk.encode(&entry.name).into_iter().take(12).chain([0]).collect::<Vec<_>>();
        let answer = [&[attributes][..], &stamp.to_le_bytes(), &size.to_le_bytes(), &name].concat();
        board.store_bytes(record.plus(NEXT_ENTRY), &next.to_le_bytes(), probe);
        board.store_bytes(record.plus(ATTRIBUTES), &answer, probe);
        Ok(())
    }
}
