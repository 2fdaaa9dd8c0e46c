//! Decoded instructions by address.
//!
//! An entry keeps the bytes that it was decoded from and is checked against memory each time it is
//! used. So stores need tell nobody, and self-modifying code just works.

use std::collections::BTreeMap;

use octant_machine::SiteId;

use super::decode::{decode, polling_loop};
use super::op::{Detail, Kind, Op};
use crate::board::Board;
use crate::timing::MODELS;
use crate::{ADDRESS_MASK, FarPtr};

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

/// Which statement each instruction of inline assembler is, by its linear address.
pub type CodeSites = BTreeMap<u32, SiteId>;

#[cold]
pub(super) fn empty() -> Box<Entries> {
    let op = decode(&[0; WINDOW], 0, &MODELS[0]);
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

/// The instruction at `place`. If it is the entry `guess`, the host has no address to work out
/// first, and can run ahead through straight code.
#[inline(always)]
pub(super) fn fetch<'a>(
    board: &Board,
    entries: &'a mut Entries,
    sites: &CodeSites,
    guess: u16,
    place: FarPtr,
) -> &'a Entry {
    let mut index = usize::from(guess) % ENTRIES;
    if entries[index].place != u32::from(place) {
        std::hint::cold_path();
        index = place.linear() as usize % ENTRIES;
        if entries[index].place != u32::from(place) {
            refill(board, &mut entries[index], sites, place);
        }
    }
    let entry = &mut entries[index];
    if u64::from_le_bytes(board.peek(entry.address)) & entry.head_mask != entry.head
        || entry.op.length > 8 && tail(board, entry.address, entry.op.length) != entry.tail
    {
        refill(board, entry, sites, place);
    }
    entry
}

fn tail(board: &Board, address: u32, length: u8) -> u64 {
    u64::from_le_bytes(board.peek(address + 8)) & low_bytes(length.saturating_sub(8))
}

#[cold]
#[inline(never)]
fn refill(board: &Board, entry: &mut Entry, sites: &CodeSites, place: FarPtr) {
    let address = place.linear();
    let op = decode_at(board, place);
    let head_mask = low_bytes(op.length);
    *entry = Entry {
        head: u64::from_le_bytes(board.peek(address)) & head_mask,
        head_mask,
        tail: tail(board, address, op.length),
        place: place.into(),
        address,
        next_ip: place.offset.wrapping_add(op.length.into()),
        next_entry: (address + u32::from(op.length)) as u16,
        site: sites.get(&address).copied(),
        op,
    };
}

/// What [`polling_loop`] makes of the code that the jump `op` at `place` goes back over.
pub(super) fn polling_loop_before(board: &Board, op: &Op, place: FarPtr) -> Option<u8> {
    let length = place.offset.checked_sub(op.immediate as u16)?;
    let start = (place.linear().wrapping_sub(length.into()) & ADDRESS_MASK) as usize;
    polling_loop(board.ram.get(start..start + usize::from(length))?)
}

fn low_bytes(count: u8) -> u64 {
    u64::MAX.checked_shl(8 * u32::from(count)).map_or(u64::MAX, |high| !high)
}

/// The time of such a loop's instructions before the jump, and of those after its `in`.
fn polling_loop_nanos(board: &Board, op: &Op, place: FarPtr) -> (u32, u32) {
    let mut at = FarPtr::new(place.segment, op.immediate as u16);
    let (mut whole, mut after_reading) = (0, 0);
    while at.offset < place.offset {
        let step = decode(&board.peek::<WINDOW>(at.linear()), at.offset, board.model);
        whole += step.cost;
        after_reading = if step.kind == Kind::In { 0 } else { after_reading + step.cost };
        at = at.plus(step.length.into());
    }
    (whole, after_reading)
}

pub(super) fn decode_at(board: &Board, place: FarPtr) -> Op {
    let mut op = decode(&board.peek::<WINDOW>(place.linear()), place.offset, board.model);
    if op.kind == Kind::JumpIf && polling_loop_before(board, &op, place).is_some() {
        let (body_cost, test_cost) = polling_loop_nanos(board, &op, place);
        (op.kind, op.detail) =
            (Kind::Poll, Detail::Poll { body_cost: body_cost as u16, test_cost: test_cost as u16 });
    }
    op
}
