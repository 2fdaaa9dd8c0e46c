//! The value of an assembler expression.

use crate::image::{Fixup, Part};
use crate::types::TypeId;

/// Registers by their numbers in an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    Byte(u8),
    Word(u8),
    Segment(u8),
    /// `ST(n)`.
    Stack(u8),
}

pub const AX: u8 = 0;
pub const DX: u8 = 2;
pub const BX: u8 = 3;
pub const BP: u8 = 5;
pub const SI: u8 = 6;
pub const DI: u8 = 7;
pub const CL: u8 = 1;
pub const CS: u8 = 1;

impl Register {
    pub fn named(name: &str) -> Option<Self> {
        if name.len() != 2 {
            return None;
        }
        let among = |names: &[&str]| {
            names.iter().position(|&known| known == name).map(|number| number as u8)
        };
        (among(&["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"]).map(Self::Word))
            .or_else(|| among(&["al", "cl", "dl", "bl", "ah", "ch", "dh", "bh"]).map(Self::Byte))
            .or_else(|| among(&["es", "cs", "ss", "ds"]).map(Self::Segment))
            .or_else(|| among(&["st"]).map(Self::Stack))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Size {
    #[default]
    Unknown,
    Bytes(u16),
    /// Code, and how it is reached.
    Near,
    Far,
}

/// A register, a memory reference or an immediate value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Operand {
    pub register: Option<Register>,
    pub value: i32,
    /// A bit for each register that is added to the address, by its number.
    pub bases: u8,
    pub segment_override: Option<u8>,
    pub is_memory: bool,
    /// It holds a global's offset, for which Turbo Pascal keeps a whole word however small it is.
    pub is_relocatable: bool,
    pub fixup: Option<Fixup>,
    /// The segment of the variable in it.
    pub known_segment: Option<u16>,
    pub size: Size,
    /// Whose fields can follow a dot.
    pub ty: Option<TypeId>,
}

impl Operand {
    pub fn constant(value: i32) -> Self {
        Self { value, ..Self::default() }
    }

    pub fn is_immediate(&self) -> bool {
        self.register.is_none() && !self.is_memory
    }

    /// An immediate value that the linker will not change.
    pub fn number(&self) -> Option<i32> {
        (self.is_immediate() && self.fixup.is_none()).then_some(self.value)
    }

    pub fn fits_signed_byte(&self) -> bool {
        !self.is_relocatable && self.fixup.is_none() && i8::try_from(self.value as i16).is_ok()
    }

    /// The target of a direct jump or call.
    pub fn code_address(&self) -> Option<Fixup> {
        self.fixup.filter(|_| {
            self.bases == 0 && matches!(self.size, Size::Near | Size::Far | Size::Unknown)
        })
    }

    /// As inside brackets. `None` for a register that cannot address memory.
    pub fn into_memory(self) -> Option<Self> {
        match self.register {
            None => Some(Self { is_memory: true, ..self }),
            Some(Register::Word(number @ (BX | BP | SI | DI))) => {
                Some(Self { bases: 1 << number, is_memory: true, ..Self::default() })
            }
            Some(_) => None,
        }
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        let usable = |operand: Self| {
            if operand.register.is_some() { operand.into_memory() } else { Some(operand) }
        };
        let (left, right) = (usable(self)?, usable(other)?);
        (left.bases & right.bases == 0 && left.fixup.and(right.fixup).is_none()).then_some(Self {
            register: None,
            value: left.value.wrapping_add(right.value),
            bases: left.bases | right.bases,
            segment_override: left.segment_override.or(right.segment_override),
            is_memory: left.is_memory || right.is_memory,
            is_relocatable: left.is_relocatable || right.is_relocatable,
            fixup: left.fixup.or(right.fixup),
            known_segment: left.known_segment.or(right.known_segment),
            size: if left.size == Size::Unknown { right.size } else { left.size },
            ty: left.ty.or(right.ty),
        })
    }

    /// Data among the code is in the code segment.
    pub fn default_to_code_segment(&mut self) {
        if self.is_memory
            && self.fixup.is_some_and(|fixup| fixup.part == Part::Offset)
            && self.known_segment.is_none()
            && self.size != Size::Unknown
        {
            self.segment_override.get_or_insert(CS);
        }
    }
}
