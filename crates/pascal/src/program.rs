//! A compiled program. It never changes, so every copy of a machine shares it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use octant_machine::{Diagnostic, SiteId, SourceMap};
use octant_pc::FarPtr;
use octant_runtime::SystemVariables;

use crate::bytecode::{Instruction, Role};
use crate::image::SegmentId;
use crate::types::{TypeId, Types};

/// The linker's output.
pub struct Executable {
    pub code: Vec<Instruction>,
    /// The paragraph at which each segment starts.
    pub paragraphs: Vec<u16>,
    /// For each byte from `traps_start` on, the instruction that a trap there leads to.
    pub traps: Vec<Option<u32>>,
    pub traps_start: u32,
    /// The nanoseconds that a jump takes more when it is taken.
    pub taken_jump: u32,
    /// Assembler instructions by their linear addresses.
    pub machine_sites: Arc<BTreeMap<u32, SiteId>>,
    pub stack_top: FarPtr,
    pub heap: Range<u16>,
    pub start: u32,
    /// The System unit's routine that runs the exit procedures and ends the program.
    pub terminate: u32,
    /// Where an interrupt handler returns to bytecode.
    pub resume: FarPtr,
}

impl Executable {
    pub fn starts_statement(&self, index: u32) -> bool {
        self.code.get(index as usize).is_some_and(|instruction| instruction.role == Role::Start)
    }

    /// The instruction that a CS:IP address stands for.
    #[inline]
    pub fn instruction_at(&self, address: FarPtr) -> Option<u32> {
        *self.traps.get(address.linear().wrapping_sub(self.traps_start) as usize)?
    }
}

/// Where a declared variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Data(u16),
    /// In a segment of its own, because the data segment was full.
    Segment(SegmentId),
    /// At an offset from the BP of the routine that is nested `level` deep.
    Frame {
        level: u16,
        offset: i32,
    },
    Absolute(FarPtr),
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub ty: TypeId,
    pub storage: Storage,
    /// The storage holds the variable's address.
    pub by_reference: bool,
}

/// The variables of a routine, a unit or the main program.
#[derive(Clone, Debug, Default)]
pub struct DebugScope {
    /// The sites of its body.
    pub sites: Range<u32>,
    pub is_routine: bool,
    /// The scope around a routine, or the units that a unit uses.
    pub outer: Vec<usize>,
    /// Where its frame holds the BP of the routine around it.
    pub link_offset: Option<i32>,
    pub variables: Vec<(Arc<str>, Variable)>,
}

pub struct Program {
    pub executable: Executable,
    pub system: SystemVariables,
    pub sources: Arc<SourceMap>,
    pub warnings: Vec<Diagnostic>,
    pub types: Types,
    pub scopes: Vec<DebugScope>,
}
