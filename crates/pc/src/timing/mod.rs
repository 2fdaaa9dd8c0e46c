//! How long things take on each model. **Every time is an estimate**; `docs/pc.md` has its error.
//!
//! An instruction takes as long as the slower of the processor's two halves: the execution unit,
//! whose clocks are the manuals' (`table`), and the bus, which carries the instruction's bytes and
//! its data (`models`). Video memory and ports add time of their own.

mod float;
mod mix;
mod models;
mod table;

pub use float::FloatWork;
pub use mix::{Class, Mix};
pub use models::{MODELS, Model, Video};
pub use table::{Family, Form, Repeated};

use crate::address::Size;

/// What an instruction does with its operand in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    None,
    Read,
    Write,
    Update,
}

/// How that operand's address is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    /// By a string instruction, or not at all.
    Implied,
    Direct,
    OneRegister,
    TwoRegisters,
}

/// As much of an x86 instruction as decides its time.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub form: Form,
    pub length: u8,
    pub size: Size,
    pub access: Access,
    pub addressing: Addressing,
    pub prefixes: u8,
    /// Its displacement is odd, so its address probably is.
    pub misaligned: bool,
}

impl Instruction {
    /// On words in registers.
    pub const fn new(form: Form, length: u8) -> Self {
        let (access, addressing) = (Access::None, Addressing::Implied);
        Self { form, length, size: Size::Word, access, addressing, prefixes: 0, misaligned: false }
    }
}

impl Model {
    #[inline]
    const fn nanos(&self, tenths_of_clocks: u32) -> u32 {
        (tenths_of_clocks * self.clock_picos + 5000) / 10_000
    }

    /// Bus cycles for one operand.
    #[inline]
    const fn cycles(&self, size: Size) -> u32 {
        if size.bytes() <= self.bus.width { 1 } else { size.bytes() / self.bus.width }
    }

    /// Nanoseconds for an instruction. For a conditional jump that is when it is not taken.
    #[inline(always)]
    pub const fn instruction(&self, instruction: Instruction) -> u32 {
        let Instruction { form, length, size, access, addressing, prefixes, misaligned } =
            instruction;
        let (bus, row, family) = (&self.bus, form.row(), self.family as usize);
        let reads = matches!(access, Access::Read | Access::Update) as u32 + row.reads;
        let writes = matches!(access, Access::Write | Access::Update) as u32 + row.writes;
        let accesses = reads + writes;
        let is_split = misaligned && !matches!(size, Size::Byte);
        let splitting = is_split as u32 * accesses * bus.misaligned;

        let clocks = if matches!(access, Access::None) { row.register } else { row.memory };
        let mut execution = 10 * clocks[family] as u32
            + 10 * table::address_clocks(addressing)[family]
            + prefixes as u32 * self.prefix
            + (self.cycles(size) - 1) * accesses * bus.cycle
            + writes * bus.write
            + splitting;
        if form.is_jump() {
            execution += bus.refill;
        } else if form.is_slow() {
            execution -= bus.prefetched;
        }
        let transfers =
            length as u32 * bus.fetch + accesses * self.cycles(size) * bus.cycle + splitting;
        let slower = if execution > transfers { execution } else { transfers };
        self.nanos(slower + length as u32 * bus.cache_miss)
    }

    /// What a conditional jump of this form takes more when it is taken.
    pub fn taken(&self, form: Form) -> u32 {
        let taken = if form == Form::Branch { Form::Jump } else { Form::LoopTaken };
        let [taken, not_taken] =
            [taken, form].map(|form| self.instruction(Instruction::new(form, 2)));
        taken.saturating_sub(not_taken)
    }

    /// What each bit of its count adds to a shift or rotation.
    #[inline]
    pub const fn shifted_bit(&self) -> u32 {
        self.nanos(10 * table::SHIFTED_BIT[self.family as usize])
    }

    /// One element of a string instruction under `rep`, at even addresses in RAM.
    #[inline]
    pub const fn repeated(&self, kind: Repeated, size: Size) -> u32 {
        let accesses = 1 + matches!(kind, Repeated::Move | Repeated::Compare) as u32;
        self.nanos(
            self.repeated[kind as usize] + (self.cycles(size) - 1) * accesses * self.bus.cycle,
        )
    }

    /// What an odd address adds to such an element.
    #[inline]
    pub fn misalignment(&self, size: Size) -> u32 {
        if size == Size::Byte { 0 } else { self.nanos(self.bus.misaligned) }
    }

    /// A whole `out dx,al`, for routines that are not run instruction by instruction.
    pub const fn port_write(&self) -> u32 {
        self.instruction(Instruction::new(Form::Out, 1)) + crate::costs::PORT_NANOS
    }
}
