//! Real-mode addresses and access sizes.

use std::fmt;

use octant_machine::Cell;

/// The address bus has twenty lines, so addresses wrap at 1 MB.
pub const ADDRESS_MASK: u32 = 0xF_FFFF;

pub fn whole_byte(address: u32) -> Cell {
    Cell { address, bits: 0xFF }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FarPtr {
    pub segment: u16,
    pub offset: u16,
}

impl FarPtr {
    #[inline(always)]
    pub const fn new(segment: u16, offset: u16) -> Self {
        Self { segment, offset }
    }

    #[inline(always)]
    pub const fn linear(self) -> u32 {
        (self.segment as u32 * 16 + self.offset as u32) & ADDRESS_MASK
    }

    /// The offset wraps within the segment.
    #[inline(always)]
    pub const fn plus(self, bytes: u16) -> Self {
        Self::new(self.segment, self.offset.wrapping_add(bytes))
    }
}

/// From the double word that holds it in memory.
impl From<u32> for FarPtr {
    #[inline(always)]
    fn from(stored: u32) -> Self {
        Self::new((stored >> 16) as u16, stored as u16)
    }
}

impl From<FarPtr> for u32 {
    #[inline(always)]
    fn from(pointer: FarPtr) -> Self {
        Self::from(pointer.segment) << 16 | Self::from(pointer.offset)
    }
}

impl fmt::Display for FarPtr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04X}:{:04X}", self.segment, self.offset)
    }
}

/// The discriminant is the number of bits of a double word that the size leaves unused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Size {
    Byte = 24,
    #[default]
    Word = 16,
    Dword = 0,
}

impl Size {
    #[inline(always)]
    pub const fn spare_bits(self) -> u32 {
        self as u32
    }

    #[inline(always)]
    pub const fn bits(self) -> u32 {
        32 - self.spare_bits()
    }

    #[inline(always)]
    pub const fn bytes(self) -> u32 {
        self.bits() / 8
    }

    #[inline(always)]
    pub const fn mask(self) -> u32 {
        u32::MAX >> self.spare_bits()
    }

    #[inline(always)]
    pub const fn sign_extend(self, value: u32) -> i32 {
        (value << self.spare_bits()) as i32 >> self.spare_bits()
    }

    /// Transfers on a 16-bit bus.
    #[inline(always)]
    pub const fn bus_cycles(self) -> u32 {
        self.bytes().div_ceil(2)
    }
}
