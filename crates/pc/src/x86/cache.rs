//! Decoded instructions by address.
//!
//! An entry keeps the bytes that it was decoded from and is checked against memory each time it is
//! used. So stores need tell nobody, and self-modifying code just works.

use octant_machine::SiteId;

use super::decode::{decode, polling_loop};
use super::op::{Kind, Op};
use crate::{ADDRESS_MASK, FarPtr, Pc};

const ENTRIES: usize = 8192;
/// No instruction is longer.
const WINDOW: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// The instruction's first eight bytes, and which of those bits are its own.
    head: u64,
    head_mask: u64,
    tail: u64,
    /// CS:IP, since jump targets are stored as offsets.
    place: u32,
    address: u32,
    pub next_ip: u16,
    /// Where to look for the instruction that follows.
    pub next_entry: u16,
    pub site: Option<SiteId>,
    pub op: Op,
}

pub(super) type Entries = [Entry; ENTRIES];

/// It is filled on demand, so a copy of a computer starts without one.
#[derive(Default)]
pub(crate) struct DecodeCache(Option<Box<Entries>>);

impl Clone for DecodeCache {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl DecodeCache {
    #[inline]
    pub(super) fn take(&mut self) -> Box<Entries> {
        self.0.take().unwrap_or_else(empty)
    }

    #[inline]
    pub(super) fn restore(&mut self, entries: Box<Entries>) {
        self.0 = Some(entries);
    }
}

#[cold]
fn empty() -> Box<Entries> {
    let op = decode(&[0; WINDOW], 0);
    let never_matching = Entry {
        head: 1,
        head_mask: 0,
        tail: 0,
        place: 0,
        address: 0,
        next_ip: 0,
        next_entry: 0,
        site: None,
        op,
    };
    let entries = vec![never_matching; ENTRIES].into_boxed_slice();
    entries.try_into().unwrap_or_else(|_| unreachable!("the vector has ENTRIES items"))
}

impl Pc {
    /// The instruction at `place`. If it is the entry `guess`, the host has no address to work out
    /// first, and can run ahead through straight code.
    #[inline(always)]
    pub(super) fn fetch<'a>(
        &self,
        entries: &'a mut Entries,
        guess: u16,
        place: FarPtr,
    ) -> &'a Entry {
        let mut index = usize::from(guess) % ENTRIES;
        if entries[index].place != u32::from(place) {
            std::hint::cold_path();
            index = place.linear() as usize % ENTRIES;
            if entries[index].place != u32::from(place) {
                self.refill(&mut entries[index], place);
            }
        }
        let entry = &mut entries[index];
        if u64::from_le_bytes(self.peek(entry.address)) & entry.head_mask != entry.head
            || entry.op.length > 8 && self.tail(entry.address, entry.op.length) != entry.tail
        {
            self.refill(entry, place);
        }
        entry
    }

    fn tail(&self, address: u32, length: u8) -> u64 {
        u64::from_le_bytes(self.peek(address + 8)) & low_bytes(length.saturating_sub(8))
    }

    #[cold]
    #[inline(never)]
    fn refill(&self, entry: &mut Entry, place: FarPtr) {
        let address = place.linear();
        let mut op = decode(&self.peek::<WINDOW>(address), place.offset);
        if op.kind == Kind::JumpIf && self.polling_loop_before(&op, place).is_some() {
            op.kind = Kind::Poll;
        }
        let head_mask = low_bytes(op.length);
        *entry = Entry {
            head: u64::from_le_bytes(self.peek(address)) & head_mask,
            head_mask,
            tail: self.tail(address, op.length),
            place: place.into(),
            address,
            next_ip: place.offset.wrapping_add(op.length.into()),
            next_entry: (address + u32::from(op.length)) as u16,
            site: self.code_sites.get(&address).copied(),
            op,
        };
    }

    /// What [`polling_loop`] makes of the code that the jump `op` at `place` goes back over.
    pub(super) fn polling_loop_before(&self, op: &Op, place: FarPtr) -> Option<(u8, u8)> {
        let length = place.offset.checked_sub(op.immediate as u16)?;
        let start = (place.linear().wrapping_sub(length.into()) & ADDRESS_MASK) as usize;
        polling_loop(self.ram.get(start..start + usize::from(length))?)
    }
}

fn low_bytes(count: u8) -> u64 {
    u64::MAX.checked_shl(8 * u32::from(count)).map_or(u64::MAX, |high| !high)
}
