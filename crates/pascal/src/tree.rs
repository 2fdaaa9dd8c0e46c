//! Checked expressions: what the parser hands to the code generator.
//!
//! Statements need no tree, since their code is generated as they are read.

use std::rc::Rc;

use octant_runtime::arithmetic::{Function, Operator, SetBits};
use octant_runtime::real::Extended;
use octant_runtime::{Fault, Native};

use crate::bytecode::{Comparison, Label, Slot};
use crate::image::{Anchor, MachineCode, SegmentId};
use crate::types::{Repr, TypeId};

#[derive(Clone, Debug)]
pub enum Constant {
    /// Also a pointer whose segment is known.
    Ordinal(i32),
    Real(Extended),
    Text(Rc<[u8]>),
    Set(Rc<SetBits>),
    /// A pointer that the linker completes.
    Address(Anchor, u16),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub ty: TypeId,
    pub repr: Repr,
    /// Whether it may have side effects, so that the order of evaluation shows.
    pub calls: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Constant(Constant),
    Variable(Place),
    AddressOf(Box<Expr>),
    /// From the operand's representation to this one.
    Convert(Box<Expr>),
    /// A longint that must be within bounds.
    Checked {
        value: Box<Expr>,
        low: i32,
        high: i32,
        fault: Fault,
    },
    /// Both operands are held as the result is. `checked` is `{$Q+}` on longints.
    Binary {
        operator: Operator,
        operands: Box<[Expr; 2]>,
        checked: bool,
    },
    Function(Function, Box<Expr>),
    ToLong {
        value: Box<Expr>,
        round: bool,
    },
    Swap(Box<Expr>),
    /// The segment of a pointer.
    HighWord(Box<Expr>),
    /// `Ptr(segment, offset)`.
    Join(Box<[Expr; 2]>),
    Compare(Comparison, Box<[Expr; 2]>),
    /// `and` if `all`, else `or`, short-circuited.
    Logical {
        all: bool,
        operands: Box<[Expr; 2]>,
    },
    Not(Box<Expr>),
    /// The element, and a set that is stored from its byte number `first`.
    Member {
        operands: Box<[Expr; 2]>,
        first: u8,
    },
    Call(Box<Call>),
    Port(Box<Expr>),
    StackPointer,
}

impl Expr {
    pub fn new(kind: Kind, ty: TypeId, repr: Repr) -> Self {
        let calls = match &kind {
            Kind::Call(_) | Kind::Port(_) => true,
            Kind::Constant(_) => false,
            Kind::Convert(inner) => inner.calls,
            _ => kind.operands().any(|operand| operand.calls),
        };
        Self { kind, ty, repr, calls }
    }

    pub fn ordinal(&self) -> Option<i32> {
        match self.kind {
            Kind::Constant(Constant::Ordinal(value)) => Some(value),
            _ => None,
        }
    }

    pub fn real(&self) -> Option<Extended> {
        match self.kind {
            Kind::Constant(Constant::Real(value)) => Some(value),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&Rc<[u8]>> {
        match &self.kind {
            Kind::Constant(Constant::Text(text)) => Some(text),
            _ => None,
        }
    }

    pub fn is_empty_text(&self) -> bool {
        self.text().is_some_and(|text| text.is_empty())
    }

    pub fn set(&self) -> Option<&SetBits> {
        match &self.kind {
            Kind::Constant(Constant::Set(bits)) => Some(bits),
            _ => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.kind, Kind::Constant(_))
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.kind, Kind::Variable(_))
    }

    /// Whether this or anything inside it passes a test. Calls are not looked into.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.kind.operands().any(|operand| operand.any(test))
    }
}

impl Kind {
    /// The expressions directly inside, apart from a call's.
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        let (own, terms): (&[Expr], &[Term]) = match self {
            Self::Constant(_) | Self::Call(_) | Self::StackPointer => (&[], &[]),
            Self::Variable(Place { base, terms, .. }) => match base {
                Base::Stack(base) | Base::Pointer(base) | Base::Memory(base) => {
                    (std::slice::from_ref(base), terms)
                }
                _ => (&[], terms),
            },
            Self::AddressOf(value)
            | Self::Convert(value)
            | Self::Checked { value, .. }
            | Self::Function(_, value)
            | Self::ToLong { value, .. }
            | Self::Swap(value)
            | Self::HighWord(value)
            | Self::Not(value)
            | Self::Port(value) => (std::slice::from_ref(value), &[]),
            Self::Binary { operands, .. }
            | Self::Join(operands)
            | Self::Compare(_, operands)
            | Self::Logical { operands, .. }
            | Self::Member { operands, .. } => (&operands[..], &[]),
        };
        own.iter().chain(terms.iter().map(|term| &term.index))
    }
}

/// Where a variable is: `base + terms + offset`.
#[derive(Clone, Debug)]
pub struct Place {
    pub base: Base,
    pub terms: Vec<Term>,
    pub offset: i32,
    /// It is part of an array, which may be a picture, so stores are reported to the probe.
    pub in_array: bool,
    /// It is reached through the pointer that a `with` has saved.
    pub in_with: bool,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub index: Expr,
    pub scale: u16,
}

#[derive(Clone, Debug)]
pub enum Base {
    Data,
    /// SS:BP.
    Frame,
    /// A register that the VM mirrors.
    Register(Slot),
    /// A variable that has a segment to itself.
    Segment(SegmentId),
    /// The frame of an enclosing routine, by its BP.
    Stack(Box<Expr>),
    Pointer(Box<Expr>),
    /// The start of a segment, as in `Mem`.
    Memory(Box<Expr>),
}

impl Place {
    pub fn new(base: Base, offset: i32) -> Self {
        Self { base, terms: Vec::new(), offset, in_array: false, in_with: false }
    }

    /// Its slot, if it takes no code to find.
    pub fn slot(&self) -> Option<Slot> {
        match self.base {
            _ if !self.terms.is_empty() => None,
            Base::Data => Some(Slot::global(self.offset as u16)),
            Base::Frame if self.offset.abs() <= i32::from(u16::MAX) => {
                Some(Slot::local(self.offset))
            }
            Base::Register(slot) => Some(slot),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Callee,
    /// In the order in which they are pushed, hidden ones included. A block goes by address.
    pub arguments: Vec<Expr>,
    /// Under `{$I+}`, a failed input or output stops the program afterwards.
    pub checks_io: bool,
}

#[derive(Clone, Debug)]
pub enum Callee {
    Compiled {
        entry: Label,
        far: bool,
    },
    Indirect(Box<Expr>),
    Virtual {
        link_offset: u16,
        table_offset: u16,
    },
    /// A routine of a built-in unit.
    Native(Native),
    /// An `inline` macro.
    Inline(Rc<MachineCode>),
}
