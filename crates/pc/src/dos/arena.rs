//! DOS's blocks of memory, in paragraphs. Their headers are not in the PC's memory.

use std::collections::BTreeMap;

/// The program segment prefix. The program is loaded 16 paragraphs further on.
pub const PSP_SEGMENT: u16 = 0x0800;
pub const MEMORY_TOP_SEGMENT: u16 = 0xA000;

#[derive(Clone, Copy, Hash)]
struct Block {
    size: u16,
    /// The segment prefix of the program that it belongs to.
    owner: u16,
}

/// The blocks by their segments.
#[derive(Clone, Hash)]
pub(super) struct Arena(BTreeMap<u16, Block>);

impl Default for Arena {
    fn default() -> Self {
        let all = Block { size: MEMORY_TOP_SEGMENT - PSP_SEGMENT, owner: PSP_SEGMENT };
        Self(BTreeMap::from([(PSP_SEGMENT, all)]))
    }
}

impl Arena {
    /// How large a block at `segment` could be, with a paragraph left for the next one's header.
    fn room_at(&self, segment: u16) -> u16 {
        let next = self.0.range(segment + 1..).next().map(|(&next, _)| next - 1);
        next.unwrap_or(MEMORY_TOP_SEGMENT).saturating_sub(segment)
    }

    /// The segment and size of each free place.
    fn gaps(&self) -> impl Iterator<Item = (u16, u16)> {
        let starts = self.0.iter().map(|(segment, block)| segment + block.size + 1);
        let free =
            starts.filter(|start| *start <= MEMORY_TOP_SEGMENT && !self.0.contains_key(start));
        free.map(|start| (start, self.room_at(start)))
    }

    pub fn largest(&self) -> u16 {
        self.gaps().map(|(_, room)| room).max().unwrap_or(0)
    }

    /// The block's segment, if there is room.
    pub fn allocate(&mut self, size: u16, owner: u16) -> Option<u16> {
        let (segment, _) = self.gaps().find(|&(_, room)| room >= size)?;
        self.0.insert(segment, Block { size, owner });
        Some(segment)
    }

    /// Two blocks, for an environment and the program after it. Returns the second.
    pub fn allocate_program(&mut self, environment: u16, size: u16) -> Option<u16> {
        let (start, _) = self.gaps().find(|&(_, room)| room >= environment + size)?;
        let owner = start + environment;
        self.0.extend([
            (start, Block { size: environment - 1, owner }),
            (owner, Block { size, owner }),
        ]);
        Some(owner)
    }

    pub fn free_all(&mut self, owner: u16) {
        self.0.retain(|&segment, block| block.owner != owner || segment == PSP_SEGMENT);
    }

    /// Whether there was such a block.
    pub fn free(&mut self, segment: u16) -> bool {
        segment != PSP_SEGMENT && self.0.remove(&segment).is_some()
    }

    /// `None` if there is no such block; an error with the largest size it could have.
    pub fn resize(&mut self, segment: u16, paragraphs: u16) -> Option<Result<(), u16>> {
        let room = self.0.contains_key(&segment).then(|| self.room_at(segment))?;
        self.0.get_mut(&segment)?.size = paragraphs.min(room);
        Some(if paragraphs <= room { Ok(()) } else { Err(room) })
    }
}
