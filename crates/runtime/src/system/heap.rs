//! Taking and returning blocks of the heap, which is laid out as `system_heap.inc` says.

use octant_machine::{NoProbe, Probe};
use octant_pc::FarPtr;

use super::Runtime;
use crate::costs;

routines!(Heap: TakeBlock, ReturnBlock);

/// No list in 640 KB is longer, unless it has been damaged into a circle.
const MOST_FREE_BLOCKS: u32 = 0xA_0000 / 16;
/// A free block holds a pointer to the next, and then its size in the form of a pointer.
const SIZE_FIELD: u32 = 4;

fn normalised(address: u32) -> u32 {
    FarPtr::new((address >> 4) as u16, address as u16 & 15).into()
}

fn linear(pointer: u32) -> u32 {
    (pointer >> 16) * 16 + (pointer & 0xFFFF)
}

impl<P: Probe> Runtime<'_, P> {
    pub(crate) fn heap(&mut self, routine: Heap) {
        let board = &mut self.pc.board;
        board.spend(costs::HEAP_CALL, 1);
        let bound = linear(board.pop_far().into());
        let (top, list) = (board.pop_far().linear(), board.pop_far().linear());
        let size = u32::from(board.pop()).next_multiple_of(8);
        if routine == Heap::TakeBlock {
            let block = self.take_block(size, list, top, bound);
            self.return_long(block.unwrap_or(0) as i32);
        } else {
            let block = linear(board.pop_far().into());
            let returned = self.return_block(block, size, list, top, bound);
            self.return_word(returned.is_some().into());
        }
    }

    fn pointer_at(&self, address: u32) -> u32 {
        self.pc.board.peek32(address)
    }

    fn set_pointer_at(&mut self, address: u32, pointer: u32) {
        self.pc.board.write32(address, pointer, &mut NoProbe);
    }

    /// `link` and `top` are the addresses of `FreeList` and `HeapPtr`.
    fn take_block(&mut self, size: u32, mut link: u32, top: u32, limit: u32) -> Option<u32> {
        for _ in 0..MOST_FREE_BLOCKS {
            let block = self.pointer_at(link);
            let (start, end) = (linear(block), linear(block) + size);
            if block == self.pointer_at(top) {
                (end <= limit).then_some(())?;
                self.set_pointer_at(top, normalised(end));
                self.set_pointer_at(link, normalised(end));
                return Some(block);
            }
            self.pc.board.spend(costs::FREE_BLOCK, 1);
            if let Some(spare) = linear(self.pointer_at(start + SIZE_FIELD)).checked_sub(size) {
                let next = self.pointer_at(start);
                self.set_pointer_at(link, if spare > 0 { normalised(end) } else { next });
                if spare > 0 {
                    self.set_pointer_at(end, next);
                    self.set_pointer_at(end + SIZE_FIELD, normalised(spare));
                }
                return Some(block);
            }
            link = start;
        }
        None
    }

    /// Joins the block to its free neighbours. `None` if it is outside the heap or free already.
    fn return_block(
        &mut self,
        block: u32,
        size: u32,
        mut link: u32,
        top: u32,
        bottom: u32,
    ) -> Option<()> {
        let top_pointer = self.pointer_at(top);
        (block.is_multiple_of(8) && (bottom..linear(top_pointer)).contains(&block)).then_some(())?;
        let (mut start, mut end, mut earlier_link) = (block, block + size, None);
        let mut steps = 0..MOST_FREE_BLOCKS;
        while linear(self.pointer_at(link)) < block {
            steps.next()?;
            self.pc.board.spend(costs::FREE_BLOCK, 1);
            (earlier_link, link) = (Some(link), linear(self.pointer_at(link)));
        }
        let mut next = self.pointer_at(link);
        if let Some(earlier_link) = earlier_link {
            let reach = link + linear(self.pointer_at(link + SIZE_FIELD));
            (reach <= block).then_some(())?;
            if reach == block {
                (start, link) = (link, earlier_link);
            }
        }
        if next != top_pointer && linear(next) <= end {
            (linear(next) != block).then_some(())?;
            end = linear(next) + linear(self.pointer_at(linear(next) + SIZE_FIELD));
            next = self.pointer_at(linear(next));
        }
        self.set_pointer_at(link, normalised(start));
        if next == top_pointer && end >= linear(top_pointer) {
            self.set_pointer_at(top, normalised(start));
        } else {
            self.set_pointer_at(start, next);
            self.set_pointer_at(start + SIZE_FIELD, normalised(end.wrapping_sub(start)));
        }
        Some(())
    }
}
