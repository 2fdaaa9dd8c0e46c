//! The bodies of the built-in units' routines, which are compiled only if something calls them.
//! Otherwise a small program would take ten times as long to load.

use std::mem;

use super::directives::Switches;
use super::routines::Directives;
use super::symbols::RoutineId;
use super::{Compiler, Result};
use crate::bytecode::Label;

/// How every routine's last line reads in the built-in units.
const LAST_LINE: &str = "\nend;";

#[derive(Clone)]
pub(super) struct Deferred {
    routine: RoutineId,
    unit: usize,
    /// The file, and the offset of the body's first word.
    input: (usize, usize),
    switches: Switches,
    directives: Directives,
}

impl Compiler<'_> {
    /// A routine's entry, for code that calls it or takes its address.
    pub(super) fn entry_of(&self, id: RoutineId) -> Label {
        self.routines[id.0].is_used.set(true);
        self.routines[id.0].entry
    }

    /// Compiles a body, or skips it for now if it is a built-in unit's.
    pub(super) fn body_now_or_later(
        &mut self,
        routine: RoutineId,
        directives: Directives,
    ) -> Result<()> {
        let (at, unit) = (self.here(), self.block().unit);
        let rest = &self.files[at.file].source.text()[at.span.start as usize..];
        let is_one_body = |&length: &usize| {
            ["\nprocedure", "\nfunction"].iter().all(|heading| !rest[..length].contains(heading))
        };
        let may_wait = self.units[unit].built_in.is_some() && self.level() == 0;
        let Some(length) = may_wait.then(|| rest.find(LAST_LINE)).flatten().filter(is_one_body)
        else {
            return self.routine_body(routine, &directives);
        };
        let (input, switches) =
            ((at.file, at.span.start as usize), self.scanner.conditions.switches);
        self.deferred.push(Deferred { routine, unit, input, switches, directives });
        self.scanner.input.1 = input.1 + length + LAST_LINE.len() - ";".len();
        self.advance()
    }

    /// Compiles the bodies that are used, and those that they use.
    pub(super) fn deferred_bodies(&mut self) -> Result<()> {
        loop {
            let is_used = |it: &Deferred| self.routines[it.routine.0].is_used.get();
            let (used, rest): (Vec<_>, _) =
                mem::take(&mut self.deferred).into_iter().partition(is_used);
            self.deferred = rest;
            if used.is_empty() {
                return Ok(());
            }
            for Deferred { routine, unit, input, switches, directives } in used {
                self.within_unit(unit, |this| {
                    (this.scanner.input, this.scanner.conditions.switches) = (input, switches);
                    this.advance()?;
                    this.routine_body(routine, &directives)
                })?;
            }
        }
    }
}
