//! The instructions of the VM.
//!
//! Every operand is a place in the PC's memory: a variable, a temporary in the running routine's
//! frame, or a constant. So the VM has no state of its own between instructions, and assembler code
//! and interrupt handlers can take over at any of them.

use std::cmp::Ordering;

use octant_machine::SiteId;
use octant_pc::FarPtr;
use octant_runtime::arithmetic::{Function, Operator};
use octant_runtime::real::RealFormat;
use octant_runtime::{Fault, Native};

use crate::layout::{DATA_START, POOL_START};

/// An operand: a linear address, or an offset from SS:BP. It is laid out so that finding either
/// takes three instructions of the host and no branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(Rust, packed)]
pub struct Slot {
    pub offset: i32,
    /// All ones if the frame's address is to be added.
    pub frame_mask: i8,
}

impl Slot {
    /// Ten zero bytes.
    pub const ZERO: Self = Self::pool(0);
    /// The VM keeps copies of BP and SS here, so that they can be parts of an [`Address`].
    pub const BP: Self = Self::pool(12);
    pub const SS: Self = Self::pool(14);
    /// Temporaries that no call outlasts. Interrupts come only between statements, so one set of
    /// them serves all routines.
    pub const SCRATCH: Self = Self::pool(16);
    pub const SCRATCH_SIZE: u16 = 240;
    /// How much of the pool the slots above take. The rest of it never changes.
    pub const RESERVED: usize = 16 + Self::SCRATCH_SIZE as usize;

    pub const fn pool(offset: u16) -> Self {
        Self { offset: POOL_START as i32 + offset as i32, frame_mask: 0 }
    }

    pub fn global(offset: u16) -> Self {
        Self { offset: DATA_START as i32 + i32::from(offset), frame_mask: 0 }
    }

    pub const fn local(offset: i32) -> Self {
        Self { offset, frame_mask: -1 }
    }

    pub fn plus(self, bytes: i32) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

/// `segment:(offset + index * scale + displacement)`, the offset wrapping at 64 KB.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub segment: Slot,
    pub offset: Slot,
    pub index: Slot,
    pub scale: u16,
    pub displacement: u16,
    /// Turbo Pascal would load ES for it. Assembler code that forgets to often works for that reason.
    pub through_es: bool,
}

/// `DS:((index and mask) * scale + displacement)`: the short way to a global array.
#[derive(Clone, Copy, Debug)]
pub struct Element {
    pub index: Slot,
    pub mask: u16,
    pub scale: u16,
    pub displacement: u16,
}

/// A place in the code, of either kind. Linking turns an instruction's label into an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// A label's CS:IP. Until linking it holds the label.
#[derive(Clone, Copy, Debug)]
pub struct CodeAddress(pub u32);

impl CodeAddress {
    pub fn address(self) -> FarPtr {
        self.0.into()
    }
}

impl From<Label> for CodeAddress {
    fn from(label: Label) -> Self {
        Self(label.0)
    }
}

/// Which of less, equal and greater count as true, a bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison(u8);

impl Comparison {
    pub const LESS: Self = Self(0b001);
    pub const EQUAL: Self = Self(0b010);
    pub const GREATER: Self = Self(0b100);
    pub const AT_MOST: Self = Self(0b011);
    pub const UNEQUAL: Self = Self(0b101);
    pub const AT_LEAST: Self = Self(0b110);

    #[inline(always)]
    pub fn holds(self, ordering: Ordering) -> bool {
        self.0 >> (ordering as i8 + 1) & 1 != 0
    }

    pub fn negated(self) -> Self {
        Self(self.0 ^ 0b111)
    }
}

/// Destination, left operand, right operand.
#[derive(Clone, Copy, Debug)]
pub struct ThreeOperands(pub Slot, pub Slot, pub Slot);

/// A conditional jump on two operands.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub left: Slot,
    pub right: Slot,
    pub target: Label,
}

/// The end of a `for` pass: unless the variable is at the limit, step it and jump.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub variable: Slot,
    pub limit: Slot,
    pub step: i16,
    pub target: Label,
}

/// A number in a name is the width in bits. Where slots have no names, the destination is first.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    /// Only carries a cost or the start of a statement.
    Nop,
    Move8(Slot, Slot),
    Move16(Slot, Slot),
    Move32(Slot, Slot),
    Move48(Slot, Slot),
    Move {
        to: Slot,
        from: Slot,
        size: u8,
    },
    /// For constants that the pool has no room for.
    Immediate {
        to: Slot,
        bytes: [u8; 10],
        size: u8,
    },
    ZeroExtend8(Slot, Slot),
    SignExtend8(Slot, Slot),
    ZeroExtend16(Slot, Slot),
    SignExtend16(Slot, Slot),

    LoadElement8(Slot, Element),
    /// A byte, zero-extended.
    LoadElement8To16(Slot, Element),
    LoadElement16(Slot, Element),
    StoreElement8(Element, Slot),
    StoreElement16(Element, Slot),
    Load8(Slot, Address),
    Load8To16(Slot, Address),
    Load16(Slot, Address),
    Load {
        to: Slot,
        from: Address,
        size: u8,
    },
    Store8(Address, Slot),
    Store16(Address, Slot),
    Store {
        to: Address,
        from: Slot,
        size: u8,
    },
    Pointer(Slot, Address),
    PortIn {
        to: Slot,
        port: Slot,
        wide: bool,
    },
    PortOut {
        port: Slot,
        value: Slot,
        wide: bool,
    },
    StackPointer(Slot),

    Add8(ThreeOperands),
    Subtract8(ThreeOperands),
    And8(ThreeOperands),
    Add16(ThreeOperands),
    Subtract16(ThreeOperands),
    /// `left + right * scale + constant`.
    Linear16 {
        slots: ThreeOperands,
        scale: u16,
        constant: u16,
    },
    Multiply16(ThreeOperands),
    And16(ThreeOperands),
    Or16(ThreeOperands),
    Xor16(ThreeOperands),
    ShiftLeft16(ThreeOperands),
    ShiftRight16(ThreeOperands),
    Divide16 {
        slots: ThreeOperands,
        signed: bool,
        remainder: bool,
    },
    Add32(ThreeOperands),
    Subtract32(ThreeOperands),
    Long(Operator, ThreeOperands),
    /// Under `{$Q+}`.
    CheckedLong(Operator, ThreeOperands),
    Abs32(Slot, Slot),
    Swap16(Slot, Slot),
    /// Fails unless a longint is within bounds.
    Check {
        value: Slot,
        low: i32,
        high: i32,
        fault: Fault,
    },
    /// Whether a word is in a set that stores `count` bytes from its byte number `first`.
    Member {
        to: Slot,
        element: Slot,
        set: Slot,
        first: u8,
        count: u8,
    },

    Real(Operator, ThreeOperands),
    RealFunction(Function, Slot, Slot),
    RealFromLong(Slot, Slot),
    RealToLong {
        to: Slot,
        from: Slot,
        round: bool,
    },
    Float(Operator, ThreeOperands),
    FloatFunction(Function, Slot, Slot),
    FloatFromLong(Slot, Slot),
    FloatToLong {
        to: Slot,
        from: Slot,
        round: bool,
    },
    Reformat {
        to: Slot,
        from: Slot,
        old: RealFormat,
        new: RealFormat,
    },

    Jump(Label),
    JumpEqual8(Test),
    JumpUnequal8(Test),
    /// Jumps if whether a byte of a global array is `value` equals `equal`.
    JumpOnElement8 {
        element: Element,
        value: u8,
        equal: bool,
        target: Label,
    },
    JumpEqual16(Test),
    JumpUnequal16(Test),
    /// Unsigned after both operands are xored with the word, which is $8000 for signed ones.
    JumpLess16(Test, u16),
    JumpAtMost16(Test, u16),
    JumpIf32(Test, Comparison),
    JumpIfReal(Test, Comparison),
    JumpIfFloat(Test, Comparison),
    /// Jumps if whether a word is in `low..=low + span` equals `inside`.
    JumpInRange {
        value: Slot,
        low: u16,
        span: u16,
        inside: bool,
        target: Label,
    },
    Step8(Step),
    Step16(Step),
    /// Lets the clock skip the passes of a loop that only watches memory or the VGA's status bits.
    Idle {
        status_mask: u8,
        pass_nanos: u32,
    },

    Push16(Slot),
    /// Whole words, the highest first.
    Push {
        from: Slot,
        words: u8,
    },
    PushPointer(Address),
    Discard(u16),
    Call {
        target: Label,
        far: bool,
        return_to: CodeAddress,
    },
    CallIndirect {
        target: Slot,
        return_to: CodeAddress,
    },
    /// Through the method table of the object whose address is on top of the stack.
    CallVirtual {
        link_offset: u16,
        table_offset: u16,
        return_to: CodeAddress,
    },
    Native {
        native: Native,
        return_to: CodeAddress,
    },
    /// A native that needs no return address.
    Primitive(Native),
    /// Hands over to the x86 core.
    Execute(CodeAddress),
    Enter {
        size: u16,
        check: bool,
    },
    /// Copies an open array that is passed by value onto the stack, and repoints the parameter.
    CopyOpenArray {
        pointer: Slot,
        high: Slot,
        element_size: u16,
    },
    /// A near return goes to the segment of `near`.
    Return {
        near: Option<CodeAddress>,
        pop: u16,
    },
    /// Into AL, AX, DX:AX or DX:BX:AX by size, or else the top of the 8087's stack.
    SetResult {
        from: Slot,
        size: u8,
        float: bool,
    },
    TakeResult {
        to: Slot,
        size: u8,
        float: bool,
    },
    EnterInterrupt {
        size: u16,
    },
    ReturnFromInterrupt,
    /// Where a handler returns to when it has interrupted bytecode.
    ResumeInterrupted,
}

impl Op {
    pub fn target_mut(&mut self) -> Option<&mut Label> {
        match self {
            Self::Jump(target)
            | Self::Call { target, .. }
            | Self::JumpOnElement8 { target, .. }
            | Self::JumpInRange { target, .. }
            | Self::Step8(Step { target, .. })
            | Self::Step16(Step { target, .. }) => Some(target),
            Self::JumpEqual8(test)
            | Self::JumpUnequal8(test)
            | Self::JumpEqual16(test)
            | Self::JumpUnequal16(test)
            | Self::JumpLess16(test, _)
            | Self::JumpAtMost16(test, _)
            | Self::JumpIf32(test, _)
            | Self::JumpIfReal(test, _)
            | Self::JumpIfFloat(test, _) => Some(&mut test.target),
            _ => None,
        }
    }

    pub fn code_address_mut(&mut self) -> Option<&mut CodeAddress> {
        match self {
            Self::Call { return_to, .. }
            | Self::CallIndirect { return_to, .. }
            | Self::CallVirtual { return_to, .. }
            | Self::Native { return_to, .. } => Some(return_to),
            Self::Execute(address) => Some(address),
            Self::Return { near, .. } => near.as_mut(),
            _ => None,
        }
    }
}

/// What an instruction is to the statement that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Inner,
    /// The first, so the machine may stop or be interrupted before it.
    Start,
    /// The first after a call.
    Resume,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub struct Instruction {
    pub op: Op,
    /// In nanoseconds. A jump that is taken costs more, by the same amount for all.
    pub cost: u32,
    /// The part of `cost` that is arithmetic.
    pub arithmetic: u32,
    /// Library code has none.
    pub site: Option<SiteId>,
    pub role: Role,
    /// A jump is a pass of a loop, or anything else is the program's own and not a library's.
    pub counted: bool,
}
