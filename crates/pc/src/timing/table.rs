//! The execution unit's clocks, in real mode and without wait states.
//!
//! The columns are the 8086, 286, 386 and 486. The figures are the manuals'
//! (`tests/reference/pascal/clocks/manual_clocks.tsv`). A row that stands for several instructions,
//! or for a range, has their mean.

use super::Addressing;

/// A generation of processors, which is a column of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    I8086,
    I286,
    I386,
    I486,
}

/// Instructions that take the same time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `mov` between registers, or of a constant.
    Move,
    /// `mov` from memory.
    Load,
    LoadSegment,
    /// `les` and its kin.
    LoadPointer,
    LoadAddress,
    /// `movzx`, `movsx` and `setcc`.
    Extend,
    Exchange,
    /// With any operand in memory only read.
    Arithmetic,
    /// Arithmetic on an operand in memory.
    Update,
    ShiftOnce,
    /// By CL or a constant, besides the time for each bit.
    Shift,
    RotateCarryOnce,
    RotateCarry,
    /// The 386 and 486 stop early on small factors; these are means.
    Multiply8,
    Multiply16,
    Multiply32,
    Divide8,
    Divide16,
    Divide32,
    /// `cbw` and `cwd`.
    Convert,
    /// `clc`, `cld`, `lahf` and the like.
    Flag,
    /// `cli` and `sti`.
    Mask,
    Nothing,
    /// `daa`, `aaa` and their kin.
    Decimal,
    /// `xlat`.
    Translate,
    BitTest,
    /// A mean.
    BitScan,
    Push,
    /// And `pushf`.
    PushSegment,
    Pop,
    PopSegment,
    PopFlags,
    PushAll,
    PopAll,
    Enter,
    Leave,
    /// A conditional jump that is not taken.
    Branch,
    /// `loop` or `jcxz`, not taken.
    Loop,
    LoopTaken,
    /// Near, or a conditional jump that is taken.
    Jump,
    JumpFar,
    Call,
    CallFar,
    Return,
    ReturnFar,
    Interrupt,
    InterruptReturn,
    /// Besides the port's own time.
    In,
    Out,
    MoveString,
    CompareString,
    ScanString,
    LoadString,
    StoreString,
    /// Starting a `rep`, besides its elements.
    Repeat,
}

pub(super) struct Row {
    pub register: [u8; 4],
    /// With an operand in memory.
    pub memory: [u8; 4],
    /// Of the stack, of strings and of whatever else is not that operand.
    pub reads: u32,
    pub writes: u32,
}

impl Form {
    #[inline(always)]
    pub(super) const fn row(self) -> Row {
        let (register, memory, reads, writes) = match self {
            Self::Move => ([2, 2, 2, 1], [9, 3, 2, 1], 0, 0),
            Self::Load => ([2, 2, 2, 1], [8, 5, 4, 1], 0, 0),
            Self::LoadSegment => ([2, 2, 2, 3], [8, 5, 5, 3], 0, 0),
            Self::LoadPointer => ([16, 7, 7, 6], [16, 7, 7, 6], 1, 0),
            Self::LoadAddress => ([2, 3, 2, 1], [2, 3, 2, 1], 0, 0),
            Self::Extend => ([3, 3, 3, 3], [9, 6, 6, 3], 0, 0),
            Self::Exchange => ([3, 3, 3, 3], [17, 5, 5, 7], 0, 0),
            Self::Arithmetic => ([3, 2, 2, 1], [9, 7, 6, 2], 0, 0),
            Self::Update => ([3, 2, 2, 1], [16, 7, 7, 3], 0, 0),
            Self::ShiftOnce => ([2, 2, 3, 3], [15, 7, 7, 4], 0, 0),
            Self::Shift => ([8, 5, 3, 3], [20, 8, 7, 4], 0, 0),
            // The manual gives the 486 three clocks, but 86Box's times for `Real` need about ten.
            Self::RotateCarryOnce => ([2, 2, 9, 8], [15, 7, 10, 4], 0, 0),
            Self::RotateCarry => ([8, 5, 9, 19], [20, 8, 10, 20], 0, 0),
            Self::Multiply8 => ([80, 13, 12, 15], [86, 16, 15, 15], 0, 0),
            Self::Multiply16 => ([128, 21, 15, 20], [134, 24, 18, 20], 0, 0),
            Self::Multiply32 => ([128, 21, 24, 28], [134, 24, 27, 28], 0, 0),
            Self::Divide8 => ([90, 15, 16, 17], [96, 18, 19, 18], 0, 0),
            Self::Divide16 => ([160, 23, 24, 25], [166, 26, 27, 26], 0, 0),
            Self::Divide32 => ([160, 23, 40, 41], [166, 26, 43, 42], 0, 0),
            Self::Convert => ([3, 2, 2, 2], [3, 2, 2, 2], 0, 0),
            Self::Flag => ([2, 2, 2, 2], [2, 2, 2, 2], 0, 0),
            Self::Mask => ([2, 2, 3, 5], [2, 2, 3, 5], 0, 0),
            Self::Nothing => ([3, 3, 3, 1], [3, 3, 3, 1], 0, 0),
            Self::Decimal => ([6, 3, 4, 3], [6, 3, 4, 3], 0, 0),
            Self::Translate => ([11, 5, 5, 4], [11, 5, 5, 4], 1, 0),
            Self::BitTest => ([3, 3, 4, 4], [9, 8, 9, 8], 0, 0),
            Self::BitScan => ([30, 30, 30, 24], [30, 30, 30, 24], 0, 0),
            Self::Push => ([11, 3, 2, 1], [16, 5, 5, 4], 0, 1),
            Self::PushSegment => ([10, 3, 2, 3], [10, 3, 2, 3], 0, 1),
            Self::Pop => ([8, 5, 4, 1], [17, 5, 5, 6], 1, 0),
            Self::PopSegment => ([8, 5, 7, 3], [8, 5, 7, 3], 1, 0),
            Self::PopFlags => ([8, 5, 5, 9], [8, 5, 5, 9], 1, 0),
            Self::PushAll => ([36, 17, 18, 11], [36, 17, 18, 11], 0, 8),
            Self::PopAll => ([51, 19, 24, 9], [51, 19, 24, 9], 8, 0),
            Self::Enter => ([15, 11, 10, 14], [15, 11, 10, 14], 0, 1),
            Self::Leave => ([8, 5, 4, 5], [8, 5, 4, 5], 1, 0),
            Self::Branch => ([4, 3, 3, 1], [4, 3, 3, 1], 0, 0),
            Self::Loop => ([5, 4, 8, 6], [5, 4, 8, 6], 0, 0),
            Self::LoopTaken => ([17, 8, 11, 7], [17, 8, 11, 7], 0, 0),
            Self::Jump => ([15, 7, 7, 3], [18, 11, 10, 5], 0, 0),
            Self::JumpFar => ([15, 11, 12, 17], [24, 15, 17, 13], 0, 0),
            Self::Call => ([19, 7, 7, 3], [21, 11, 10, 5], 0, 1),
            Self::CallFar => ([28, 13, 17, 18], [37, 16, 22, 17], 0, 2),
            Self::Return => ([16, 11, 10, 5], [16, 11, 10, 5], 1, 0),
            Self::ReturnFar => ([26, 15, 18, 13], [26, 15, 18, 13], 2, 0),
            Self::Interrupt => ([51, 23, 37, 30], [51, 23, 37, 30], 2, 3),
            Self::InterruptReturn => ([32, 17, 22, 15], [32, 17, 22, 15], 3, 0),
            Self::In => ([8, 5, 13, 14], [8, 5, 13, 14], 0, 0),
            Self::Out => ([8, 3, 11, 16], [8, 3, 11, 16], 0, 0),
            Self::MoveString => ([18, 5, 7, 7], [18, 5, 7, 7], 1, 1),
            Self::CompareString => ([22, 8, 10, 8], [22, 8, 10, 8], 2, 0),
            Self::ScanString => ([15, 7, 7, 6], [15, 7, 7, 6], 1, 0),
            Self::LoadString => ([12, 5, 5, 5], [12, 5, 5, 5], 1, 0),
            Self::StoreString => ([11, 3, 4, 5], [11, 3, 4, 5], 0, 1),
            Self::Repeat => ([9, 5, 6, 8], [9, 5, 6, 8], 0, 0),
        };
        Row { register, memory, reads, writes }
    }

    /// Whether it empties the prefetch queue.
    #[inline]
    pub(super) const fn is_jump(self) -> bool {
        use Form::*;
        matches!(
            self,
            LoopTaken
                | Jump
                | JumpFar
                | Call
                | CallFar
                | Return
                | ReturnFar
                | Interrupt
                | InterruptReturn
        )
    }

    /// Whether the prefetch queue fills while it runs.
    #[inline]
    pub(super) const fn is_slow(self) -> bool {
        use Form::*;
        matches!(self, Multiply8 | Multiply16 | Multiply32 | Divide8 | Divide16 | Divide32)
    }
}

pub(super) const SHIFTED_BIT: [u32; 4] = [4, 1, 0, 0];

/// The 8086's figures are means, with and without a displacement.
#[inline]
pub(super) const fn address_clocks(addressing: Addressing) -> [u32; 4] {
    match addressing {
        Addressing::Implied => [0; 4],
        Addressing::Direct => [6, 0, 0, 0],
        Addressing::OneRegister => [8, 0, 0, 0],
        Addressing::TwoRegisters => [10, 1, 1, 1],
    }
}

/// The string instructions under `rep`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeated {
    Move,
    Store,
    Load,
    Scan,
    Compare,
}
