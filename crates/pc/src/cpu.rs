//! The processor's registers and flags.

use octant_machine::PeriodTime;

use crate::FarPtr;
use crate::address::Size;
use crate::timing::Family;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reg {
    Ax,
    Cx,
    Dx,
    Bx,
    Sp,
    Bp,
    Si,
    Di,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Seg {
    Es = 8,
    Cs,
    Ss,
    Ds,
    Fs,
    Gs,
}

/// The byte registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Al,
    Cl,
    Dl,
    Bl,
    Ah,
    Ch,
    Dh,
    Bh,
}

/// Any register, so that an instruction needs no branch to tell their kinds apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub index: u8,
    /// 8 for AH, CH, DH and BH.
    pub shift: u8,
}

impl Slot {
    /// Always holds 0. It stands in for a missing base or index, and goes with an immediate.
    pub const ZERO: Self = Self { index: 15, shift: 0 };
}

/// A [`Slot`]'s index in a form that needs no bounds check.
#[derive(Clone, Copy)]
pub(crate) enum Index {
    Ax,
    Cx,
    Dx,
    Bx,
    Sp,
    Bp,
    Si,
    Di,
    Es,
    Cs,
    Ss,
    Ds,
    Fs,
    Gs,
    Unused,
    Zero,
}

impl Index {
    pub fn of(index: u8) -> Self {
        use Index::*;
        [Ax, Cx, Dx, Bx, Sp, Bp, Si, Di, Es, Cs, Ss, Ds, Fs, Gs, Unused, Zero]
            [usize::from(index & 15)]
    }
}

impl From<Reg> for Slot {
    #[inline(always)]
    fn from(register: Reg) -> Self {
        Self { index: register as u8, shift: 0 }
    }
}

impl From<Seg> for Slot {
    #[inline(always)]
    fn from(register: Seg) -> Self {
        Self { index: register as u8, shift: 0 }
    }
}

impl From<Half> for Slot {
    #[inline(always)]
    fn from(register: Half) -> Self {
        Self { index: register as u8 & 3, shift: (register as u8 & 4) * 2 }
    }
}

/// The arithmetic flags are kept in the forms that are cheapest to make.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags {
    pub carry: bool,
    pub overflow: bool,
    pub zero: bool,
    pub sign: bool,
    /// The low byte of the result.
    pub parity_of: u8,
    /// The auxiliary carry is its bit 4.
    pub carries: u8,
    pub interrupts: bool,
    pub backward: bool,
    /// Trap, I/O privilege and nested task, which programs flip to tell processors apart.
    other: u16,
}

impl Flags {
    #[inline(always)]
    pub fn parity(&self) -> bool {
        self.parity_of.count_ones().is_multiple_of(2)
    }

    pub fn auxiliary(&self) -> bool {
        self.carries & 0x10 != 0
    }
}

/// Sets the flags as an operation on two operands does.
pub(crate) type Replay = fn(&mut Flags, u32, u32);

/// Flags that threaded code has not worked out yet. Outside a block there are none.
#[derive(Clone, Default)]
pub(crate) struct NotedFlags {
    pub all: Option<Replay>,
    /// An `inc` or `dec` that came after it.
    pub but_carry: Option<Replay>,
    pub operands: [u32; 2],
    pub stepped: u32,
}

impl NotedFlags {
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.all, self.but_carry) = (None, None);
    }

    #[inline(always)]
    pub fn settle(&mut self, flags: &mut Flags) {
        if let Some(replay) = self.all {
            replay(flags, self.operands[0], self.operands[1]);
        }
        if let Some(replay) = self.but_carry {
            replay(flags, self.stepped, 0);
        }
        self.clear();
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cpu {
    /// The general registers, the segment registers, and [`Slot::ZERO`]. Each is a word, stored as
    /// 32 bits: the optimiser widens loads, and a load wider than the store before it stalls.
    words: [u32; 16],
    /// The upper halves, kept apart so that 16-bit code need not preserve them.
    upper: [u16; 16],
    pub ip: u16,
    pub flags: Flags,
    /// No interrupt comes between a load of SS and the instruction after it.
    pub stack_loaded_at: Option<PeriodTime>,
    /// The `rep` instruction that was stopped part way.
    pub repeating_at: Option<FarPtr>,
    family: Family,
    /// The flag by which programs tell a 486 from a 386.
    checks_alignment: bool,
}

/// In the 32 bits of the flags.
const ALIGNMENT_CHECK: u32 = 1 << 18;

impl Cpu {
    pub fn new(family: Family) -> Self {
        let flags = Flags { interrupts: true, ..Flags::default() };
        Self {
            words: [0; 16],
            upper: [0; 16],
            ip: 0,
            flags,
            stack_loaded_at: None,
            repeating_at: None,
            family,
            checks_alignment: false,
        }
    }

    #[inline(always)]
    pub fn word(&self, index: u8) -> u16 {
        self.words[usize::from(index & 15)] as u16
    }

    #[inline(always)]
    pub(crate) fn at(&self, index: Index) -> u16 {
        self.words[index as usize] as u16
    }

    #[inline(always)]
    pub(crate) fn wide_at(&self, index: Index) -> u32 {
        self.words[index as usize]
    }

    #[inline(always)]
    pub(crate) fn byte_at(&self, index: Index, is_upper: bool) -> u8 {
        self.words[index as usize].to_le_bytes()[usize::from(is_upper)]
    }

    #[inline(always)]
    pub(crate) fn set_at(&mut self, index: Index, word: u16) {
        self.words[index as usize] = word.into();
    }

    #[inline(always)]
    pub(crate) fn upper_at(&self, index: Index) -> u16 {
        self.upper[index as usize]
    }

    #[inline(always)]
    pub(crate) fn set_upper_at(&mut self, index: Index, word: u16) {
        self.upper[index as usize] = word;
    }

    /// The general and segment registers.
    pub(crate) fn registers(&self) -> [[u16; 16]; 2] {
        [self.words.map(|word| word as u16), self.upper]
    }

    /// The linear address at which a segment begins.
    #[inline(always)]
    pub fn base(&self, index: u8) -> u32 {
        u32::from(self.word(index)) << 4
    }

    #[inline(always)]
    pub fn read(&self, slot: impl Into<Slot>, size: Size) -> u32 {
        let Slot { index, shift } = slot.into();
        let word = u32::from(self.word(index));
        match size {
            Size::Byte => word.wrapping_shr(shift.into()) & 0xFF,
            Size::Word => word,
            Size::Dword => word | u32::from(self.upper[usize::from(index & 15)]) << 16,
        }
    }

    #[inline(always)]
    pub fn write(&mut self, slot: impl Into<Slot>, size: Size, value: u32) {
        let Slot { index, shift } = slot.into();
        let (index, low) = (usize::from(index & 15), value & 0xFFFF);
        let word = &mut self.words[index];
        match size {
            Size::Byte => *word = *word & !(0xFF << (shift & 8)) | (low & 0xFF) << (shift & 8),
            Size::Word => *word = low,
            Size::Dword => (*word, self.upper[index]) = (low, (value >> 16) as u16),
        }
    }

    #[inline(always)]
    pub fn get(&self, register: Reg) -> u16 {
        self.word(register as u8)
    }

    #[inline(always)]
    pub fn set(&mut self, register: Reg, value: u16) {
        self.write(register, Size::Word, value.into());
    }

    #[inline(always)]
    pub fn half(&self, register: Half) -> u8 {
        self.read(register, Size::Byte) as u8
    }

    #[inline(always)]
    pub fn set_half(&mut self, register: Half, value: u8) {
        self.write(register, Size::Byte, value.into());
    }

    #[inline(always)]
    pub fn segment(&self, register: Seg) -> u16 {
        self.word(register as u8)
    }

    #[inline(always)]
    pub fn set_segment(&mut self, register: Seg, value: u16) {
        self.words[register as usize] = value.into();
    }

    #[inline(always)]
    pub fn pointer(&self, segment: Seg, offset: Reg) -> FarPtr {
        FarPtr::new(self.segment(segment), self.get(offset))
    }

    pub fn set_pointer(&mut self, segment: Seg, offset: Reg, pointer: FarPtr) {
        self.set_segment(segment, pointer.segment);
        self.set(offset, pointer.offset);
    }

    /// Sets DX:AX.
    pub fn set_long(&mut self, value: u32) {
        self.set(Reg::Ax, value as u16);
        self.set(Reg::Dx, (value >> 16) as u16);
    }

    /// CS:IP.
    #[inline(always)]
    pub fn location(&self) -> FarPtr {
        FarPtr::new(self.segment(Seg::Cs), self.ip)
    }

    #[inline(always)]
    pub fn jump(&mut self, to: FarPtr) {
        self.set_segment(Seg::Cs, to.segment);
        self.ip = to.offset;
    }

    pub fn is_loading_stack(&self, now: PeriodTime) -> bool {
        self.stack_loaded_at == Some(now)
    }

    pub fn flags(&self) -> u16 {
        let flags = &self.flags;
        let bits = [
            (flags.carry, 0),
            (true, 1),
            (flags.parity(), 2),
            (flags.auxiliary(), 4),
            (flags.zero, 6),
            (flags.sign, 7),
            (flags.interrupts, 9),
            (flags.backward, 10),
            (flags.overflow, 11),
        ];
        let stuck = if self.family == Family::I8086 { 0xF000 } else { 0 };
        bits.into_iter().fold(flags.other | stuck, |word, (set, bit)| word | u16::from(set) << bit)
    }

    /// As `pushfd` gives them.
    pub(crate) fn wide_flags(&self) -> u32 {
        u32::from(self.flags()) | (u32::from(self.checks_alignment) * ALIGNMENT_CHECK)
    }

    pub(crate) fn set_upper_flags(&mut self, flags: u32) {
        self.checks_alignment = self.family == Family::I486 && flags & ALIGNMENT_CHECK != 0;
    }

    pub fn set_flags(&mut self, word: u16) {
        let bit = |bit: u16| word >> bit & 1 != 0;
        self.flags = Flags {
            carry: bit(0),
            parity_of: u8::from(!bit(2)),
            carries: word as u8 & 0x10,
            zero: bit(6),
            sign: bit(7),
            interrupts: bit(9),
            backward: bit(10),
            overflow: bit(11),
            other: word & if self.family < Family::I386 { 0x0100 } else { 0x7100 },
        };
    }
}
