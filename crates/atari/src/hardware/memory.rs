//! The 64 KB that the processor and ANTIC address.

use std::ops::{Index, IndexMut};

use crate::number::Number;

/// RAM ends here while the ROMs are on. BASIC's ROM, the chips and the operating system's follow.
pub const RAM_END: u16 = 0xA000;

/// A few bytes past the end let a word or a number be read at any address.
const SIZE: usize = 0x1_0000 + 8;

/// Indexing does not protect the ROM, so it is for fixed addresses. [`Memory::put`] takes any.
#[derive(Clone, Hash)]
pub struct Memory(Box<[u8; SIZE]>);

impl Default for Memory {
    fn default() -> Self {
        Self(Box::new([0; SIZE]))
    }
}

impl Index<u16> for Memory {
    type Output = u8;
    #[inline(always)]
    fn index(&self, address: u16) -> &u8 {
        &self.0[usize::from(address)]
    }
}

impl IndexMut<u16> for Memory {
    #[inline(always)]
    fn index_mut(&mut self, address: u16) -> &mut u8 {
        &mut self.0[usize::from(address)]
    }
}

impl Memory {
    pub const BYTES: usize = SIZE;

    #[inline(always)]
    pub fn array<const N: usize>(&self, address: u16) -> [u8; N] {
        let mut bytes = [0; N];
        bytes.copy_from_slice(&self.0[usize::from(address)..][..N]);
        bytes
    }

    #[inline(always)]
    pub fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes(self.array(address))
    }

    #[inline(always)]
    pub fn number(&self, address: u16) -> Number {
        Number::from_bytes(self.array(address))
    }

    /// The number in a variable's eight bytes, which is read as one word with the two before it.
    #[inline(always)]
    pub fn variable(&self, address: u16) -> Number {
        Number::from_last_bytes(self.array(address))
    }

    /// Says whether it changed.
    #[inline(always)]
    pub fn put_variable(&mut self, address: u16, value: Number) -> bool {
        let old = self.array(address);
        let new = value.into_last_bytes(old);
        self.put_array(address, new);
        new != old
    }

    /// Cut short at the end of memory.
    pub fn bytes(&self, address: u16, length: usize) -> &[u8] {
        let start = usize::from(address);
        &self.0[start..(start + length).min(0x1_0000)]
    }

    /// Empty if `end` is below `start`.
    pub fn between(&self, start: u16, end: u16) -> &[u8] {
        self.bytes(start, end.saturating_sub(start).into())
    }

    /// The part of a range that is RAM.
    pub fn bytes_mut(&mut self, address: u16, length: usize) -> &mut [u8] {
        let end = (usize::from(address) + length).min(RAM_END.into());
        &mut self.0[usize::from(address).min(end)..end]
    }

    #[inline(always)]
    pub fn put(&mut self, address: u16, value: u8) {
        if address < RAM_END {
            self[address] = value;
        }
    }

    pub fn put_bytes(&mut self, address: u16, bytes: &[u8]) {
        let place = self.bytes_mut(address, bytes.len());
        place.copy_from_slice(&bytes[..place.len()]);
    }

    #[inline(always)]
    pub fn put_array<const N: usize>(&mut self, address: u16, bytes: [u8; N]) {
        if address <= RAM_END - N as u16 {
            self.0[usize::from(address)..][..N].copy_from_slice(&bytes);
        }
    }

    #[inline(always)]
    pub fn put_word(&mut self, address: u16, value: u16) {
        self.put_array(address, value.to_le_bytes());
    }

    #[inline(always)]
    pub fn put_number(&mut self, address: u16, value: Number) {
        self.put_array(address, value.to_bytes());
    }

    /// Moves bytes as a block, so the ranges may overlap.
    pub fn move_bytes(&mut self, from: u16, to: u16, length: usize) {
        let length = self.bytes_mut(to, length).len().min(self.bytes(from, length).len());
        self.0.copy_within(usize::from(from)..usize::from(from) + length, to.into());
    }

    /// Exchanges bytes, in ROM too, with some that are kept elsewhere.
    pub fn swap(&mut self, address: u16, other: &mut [u8]) {
        self.0[usize::from(address)..][..other.len()].swap_with_slice(other);
    }

    pub fn fill_rom(&mut self, address: u16, bytes: &[u8]) {
        self.0[usize::from(address)..][..bytes.len()].copy_from_slice(bytes);
    }
}
