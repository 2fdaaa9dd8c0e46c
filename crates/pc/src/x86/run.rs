//! The core's loop, which takes a block at a time where it can, and else an instruction.

use std::sync::Arc;

use octant_machine::{Probe, SiteId};

use super::cache::{self, CodeSites, Entries, empty};
use super::execute::execute_at;
use super::op::Kind;
use super::threaded::Blocks;
use crate::board::Board;
use crate::{FarPtr, TRAP};

/// It is filled on demand, so a copy of a computer starts without one.
#[derive(Default)]
pub(crate) struct DecodeCache {
    entries: Option<(Box<Entries>, Blocks)>,
    sites: Arc<CodeSites>,
}

impl Clone for DecodeCache {
    fn clone(&self) -> Self {
        Self::new(Arc::clone(&self.sites))
    }
}

impl DecodeCache {
    pub fn new(sites: Arc<CodeSites>) -> Self {
        Self { entries: None, sites }
    }

    pub fn site_at(&self, place: FarPtr) -> Option<SiteId> {
        self.sites.get(&place.linear()).copied()
    }

    #[inline]
    pub(super) fn parts(&mut self) -> (&mut Entries, &mut Blocks, &CodeSites) {
        let (entries, blocks) = self.entries.get_or_insert_with(|| (empty(), Blocks::default()));
        (entries, blocks, &self.sites)
    }
}

/// Runs at least one instruction. Returns `true` at a trap, and `false` when the clock is due.
pub(crate) fn run<P: Probe>(board: &mut Board, cache: &mut DecodeCache, probe: &mut P) -> bool {
    let (entries, blocks, sites) = cache.parts();
    loop {
        if board.peek8(board.cpu.location().linear()) == TRAP {
            return true;
        }
        // A probe is told of every instruction.
        if P::ON || !blocks.run(board) {
            run_to_jump(board, entries, sites, probe);
        }
        if board.clock.due() {
            return false;
        }
    }
}

/// Interprets instructions until one jumps, a trap comes or the clock is due.
#[inline(never)]
fn run_to_jump<P: Probe>(
    board: &mut Board,
    entries: &mut Entries,
    sites: &CodeSites,
    probe: &mut P,
) {
    let mut guess = board.cpu.location().linear() as u16;
    loop {
        let place = board.cpu.location();
        let entry = cache::fetch(board, entries, sites, guess, place);
        let op = &entry.op;
        if op.kind == Kind::Trap {
            return;
        }
        if P::ON
            && let Some(site) = entry.site
        {
            // A `rep` that was stopped part way is still the same statement.
            if op.repeats && board.cpu.repeating_at == Some(place) {
                probe.resume(site, board.clock.now());
            } else {
                probe.statement(site, board.clock.now());
            }
        }
        guess = entry.next_entry;
        execute_at(board, op, place, probe);
        if board.clock.due() || !P::ON && board.cpu.ip != entry.next_ip {
            return;
        }
    }
}
