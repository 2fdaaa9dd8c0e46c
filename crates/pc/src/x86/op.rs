//! An instruction in the form that the core runs.

use iced_x86::ConditionCode;

use super::alu::Rotation;
use crate::address::Size;
use crate::cpu::{Reg, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Mov,
    Add,
    Adc,
    Sub,
    Sbb,
    Cmp,
    And,
    Or,
    Xor,
    Test,
    Inc,
    Dec,
    Neg,
    Not,
    Shl,
    Shr,
    Sar,
    Rotate,
    Xchg,
    Lea,
    /// `les` and its kin. The second operand is the segment register.
    LoadPointer,
    Push,
    Pop,
    Mul,
    Imul,
    /// The two- and three-operand forms of `imul`.
    ImulInto,
    Div,
    Idiv,
    /// `cbw` and `cwde`.
    Widen,
    /// `cwd` and `cdq`.
    FillWithSign,
    JumpIf,
    /// A [`Kind::JumpIf`] that closes a loop which only polls a port.
    Poll,
    Loop,
    JumpIfNoCount,
    Jump,
    Call,
    Return,
    ReturnFar,
    In,
    Out,
    Lods,
    Stos,
    Movs,
    /// Everything that inner loops seldom do.
    Rare,
    Trap,
}

/// What a [`Kind::Rare`] instruction is, or how a [`Kind::Rotate`] turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    None,
    Rotation(Rotation),
    /// The nanoseconds of the loop before its jump, and of the part of that after the `in`.
    Poll {
        body_cost: u16,
        test_cost: u16,
    },
    Rare(iced_x86::Mnemonic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Operand {
    pub slot: Slot,
    pub in_memory: bool,
}

impl Operand {
    pub const IMMEDIATE: Self = Self { slot: Slot::ZERO, in_memory: false };
}

/// Where an instruction's one operand in memory is. The registers are slot indices.
#[derive(Clone, Copy, Debug)]
pub(super) struct Address {
    pub displacement: u32,
    pub segment: u8,
    pub base: u8,
    pub index: u8,
    pub scale_shift: u8,
    /// Of the offset, and of the count and index registers that the instruction implies.
    pub size: Size,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Op {
    pub kind: Kind,
    pub length: u8,
    pub size: Size,
    /// Of the second operand, where that differs.
    pub source_size: Size,
    pub first: Operand,
    pub second: Operand,
    /// Added to the second operand if that is not in memory. A jump's target is here too.
    pub immediate: u32,
    pub address: Address,
    /// A jump's, or what keeps a `rep` going.
    pub condition: ConditionCode,
    pub repeats: bool,
    /// The immediate is a third operand, of `imul`, `shld` or `shrd`.
    pub immediate_third: bool,
    pub detail: Detail,
    /// Nanoseconds, and how many more if it is a conditional jump that is taken.
    pub cost: u32,
    pub taken_cost: u32,
}

impl Op {
    pub fn pushes_sp(&self) -> bool {
        self.kind == Kind::Push && !self.second.in_memory && self.second.slot == Reg::Sp.into()
    }
}

pub(super) fn is_prefix(byte: u8) -> bool {
    matches!(byte, 0x26 | 0x2E | 0x36 | 0x3E | 0x64..=0x67 | 0xF0 | 0xF2 | 0xF3)
}
