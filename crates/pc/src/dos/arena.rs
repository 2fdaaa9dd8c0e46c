//! DOS's blocks of memory, in paragraphs. Their headers are not in the PC's memory.

use std::collections::BTreeMap;

/// The program segment prefix. The program is loaded 16 paragraphs further on.
pub const PSP_SEGMENT: u16 = 0x0800;
pub const MEMORY_TOP_SEGMENT: u16 = 0xA000;

/// Each block's size by its segment.
#[derive(Clone, Hash)]
pub(super) struct Arena(BTreeMap<u16, u16>);

impl Default for Arena {
    fn default() -> Self {
        Self::with_program(MEMORY_TOP_SEGMENT - PSP_SEGMENT)
    }
}

impl Arena {
    pub fn with_program(paragraphs: u16) -> Self {
        Self(BTreeMap::from([(PSP_SEGMENT, paragraphs)]))
    }

    /// How large a block at `segment` could be, with a paragraph left for the next one's header.
    fn room_at(&self, segment: u16) -> u16 {
        let next = self.0.range(segment + 1..).next().map(|(&next, _)| next - 1);
        next.unwrap_or(MEMORY_TOP_SEGMENT).saturating_sub(segment)
    }

    /// The block's segment, or the largest size there is room for.
    pub fn allocate(&mut self, paragraphs: u16) -> Result<u16, u16> {
        let starts = self.0.iter().map(|(segment, size)| segment + size + 1);
        let free =
            starts.filter(|start| *start <= MEMORY_TOP_SEGMENT && !self.0.contains_key(start));
        let mut gaps = free.map(|start| (start, self.room_at(start)));
        let largest = gaps.clone().map(|(_, room)| room).max().unwrap_or(0);
        let (segment, _) = gaps.find(|&(_, room)| room >= paragraphs).ok_or(largest)?;
        self.0.insert(segment, paragraphs);
        Ok(segment)
    }

    /// Whether there was such a block.
    pub fn free(&mut self, segment: u16) -> bool {
        segment != PSP_SEGMENT && self.0.remove(&segment).is_some()
    }

    /// `None` if there is no such block; an error with the largest size it could have.
    pub fn resize(&mut self, segment: u16, paragraphs: u16) -> Option<Result<(), u16>> {
        let room = self.0.contains_key(&segment).then(|| self.room_at(segment))?;
        self.0.insert(segment, paragraphs.min(room));
        Some(if paragraphs <= room { Ok(()) } else { Err(room) })
    }
}
