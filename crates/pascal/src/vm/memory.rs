//! How instructions get at their operands.

use octant_machine::{Cell, PeriodTime, Probe};
use octant_pc::{ADDRESS_MASK, FarPtr, Pc, Reg, Seg};
use octant_runtime::real::{Extended, Real};

use crate::bytecode::{Address, Element, Slot};
use crate::layout::DATA_START;

/// The computer, as seen from one routine's frame.
pub(super) struct Memory<'a> {
    pub pc: &'a mut Pc,
    /// The linear address of SS:BP.
    pub frame: i32,
}

#[inline(always)]
pub(super) fn frame_of(pc: &Pc) -> i32 {
    pc.board.cpu.pointer(Seg::Ss, Reg::Bp).linear() as i32
}

impl<'a> Memory<'a> {
    pub fn new(pc: &'a mut Pc) -> Self {
        let mut memory = Self { pc, frame: 0 };
        memory.follow_frame();
        memory
    }

    /// A copy for a function that is not inlined, so that `self` can stay in registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Memory<'_> {
        Memory { pc: self.pc, frame: self.frame }
    }

    /// Call this whenever SS or BP may have changed.
    #[inline(always)]
    pub fn follow_frame(&mut self) {
        let base = FarPtr::new(self.pc.board.cpu.segment(Seg::Ss), self.pc.board.cpu.get(Reg::Bp));
        self.frame = frame_of(self.pc);
        self.set16(Slot::BP, base.offset);
        self.set16(Slot::SS, base.segment);
    }

    /// A slot's index in RAM. The mask keeps any BP within the first megabyte, and saves a bounds check.
    #[inline(always)]
    pub fn locate(&self, slot: Slot) -> usize {
        ((self.frame & i32::from(slot.frame_mask)).wrapping_add(slot.offset) as u32 & ADDRESS_MASK)
            as usize
    }

    #[inline(always)]
    fn at<const N: usize>(&self, address: usize) -> [u8; N] {
        *self.pc.board.ram()[address..].first_chunk().expect("RAM has bytes to spare past the mask")
    }

    #[inline(always)]
    pub fn get<const N: usize>(&self, slot: Slot) -> [u8; N] {
        self.at(self.locate(slot))
    }

    #[inline(always)]
    pub fn set<const N: usize>(&mut self, slot: Slot, bytes: [u8; N]) {
        let address = self.locate(slot);

        self.pc.board.ram_mut()[address..][..N].copy_from_slice(&bytes);
    }

    /// Sets the first `size` of the bytes.
    #[inline(always)]
    pub fn set_some(&mut self, slot: Slot, bytes: [u8; 10], size: u8) {
        let [a, b, c, d, e, f, g, h, ..] = bytes;
        match size {
            1 => self.set(slot, [a]),
            2 => self.set(slot, [a, b]),
            4 => self.set(slot, [a, b, c, d]),
            6 => self.set(slot, [a, b, c, d, e, f]),
            8 => self.set(slot, [a, b, c, d, e, f, g, h]),
            _ => self.set(slot, bytes),
        }
    }

    #[inline(always)]
    pub fn get8(&self, slot: Slot) -> u8 {
        self.get::<1>(slot)[0]
    }

    #[inline(always)]
    pub fn get16(&self, slot: Slot) -> u16 {
        u16::from_le_bytes(self.get(slot))
    }

    #[inline(always)]
    pub fn get32(&self, slot: Slot) -> i32 {
        i32::from_le_bytes(self.get(slot))
    }

    #[inline(always)]
    pub fn get_real(&self, slot: Slot) -> Real {
        Real::from_bytes(self.get(slot))
    }

    #[inline(always)]
    pub fn get_float(&self, slot: Slot) -> Extended {
        Extended::from_bytes(self.get(slot))
    }

    #[inline(always)]
    pub fn set8(&mut self, slot: Slot, value: u8) {
        self.set(slot, [value]);
    }

    #[inline(always)]
    pub fn set16(&mut self, slot: Slot, value: u16) {
        self.set(slot, value.to_le_bytes());
    }

    #[inline(always)]
    pub fn set32(&mut self, slot: Slot, value: i32) {
        self.set(slot, value.to_le_bytes());
    }

    #[inline(always)]
    fn element_address(&self, element: &Element) -> usize {
        let offset = (self.get16(element.index) & element.mask).wrapping_mul(element.scale);
        DATA_START as usize + usize::from(offset.wrapping_add(element.displacement))
    }

    #[inline(always)]
    pub fn get_element<const N: usize>(&self, element: &Element) -> [u8; N] {
        self.at(self.element_address(element))
    }

    #[inline(always)]
    pub fn set_element<const N: usize, P: Probe>(
        &mut self,
        element: &Element,
        bytes: [u8; N],
        probe: &mut P,
        now: PeriodTime,
    ) {
        let address = self.element_address(element);
        self.pc.board.ram_mut()[address..][..N].copy_from_slice(&bytes);
        (address..address + N)
            .for_each(|address| probe.write(Cell { address: address as u32, bits: 0xFF }, now));
    }

    #[inline(always)]
    pub fn pointer(&mut self, address: &Address) -> FarPtr {
        let (segment, indexed) =
            (self.get16(address.segment), self.get16(address.index).wrapping_mul(address.scale));
        if address.through_es {
            self.pc.board.cpu.set_segment(Seg::Es, segment);
        }
        FarPtr::new(
            segment,
            self.get16(address.offset).wrapping_add(indexed).wrapping_add(address.displacement),
        )
    }

    #[inline(always)]
    pub fn drop_stack(&mut self, bytes: u16) {
        self.pc.board.cpu.set(Reg::Sp, self.pc.board.cpu.get(Reg::Sp).wrapping_add(bytes));
    }

    /// `push bp; mov bp,sp; sub sp,size`.
    #[inline(always)]
    pub fn enter(&mut self, size: u16) {
        self.pc.board.push(self.pc.board.cpu.get(Reg::Bp));
        self.pc.board.cpu.set(Reg::Bp, self.pc.board.cpu.get(Reg::Sp));
        self.drop_stack(size.wrapping_neg());
        self.follow_frame();
    }

    /// `mov sp,bp; pop bp`.
    #[inline(always)]
    pub fn leave(&mut self) {
        self.pc.board.cpu.set(Reg::Sp, self.pc.board.cpu.get(Reg::Bp));
        let outer = self.pc.board.pop();
        self.pc.board.cpu.set(Reg::Bp, outer);
        self.follow_frame();
    }
}
