//! String instructions. Under `rep` each element counts as an instruction, and the core can stop
//! between any two: it leaves IP on the prefix, as the processor does for an interrupt.

use octant_machine::Probe;

use super::op::{Kind, Op};
use super::{Reg, Seg};
use crate::address::Size;
use crate::blocks::{Block, Source};
use crate::{FarPtr, Pc};

impl Pc {
    /// The address that SI or DI points at, which then moves on. `segment` is a slot index.
    #[inline(always)]
    pub(super) fn next_string_address(
        &mut self,
        op: &Op,
        size: Size,
        segment: u8,
        index: Reg,
    ) -> u32 {
        let offset = self.cpu.read(index, op.address.size);
        let step = if self.cpu.flags.backward { size.bytes().wrapping_neg() } else { size.bytes() };
        self.cpu.write(index, op.address.size, offset.wrapping_add(step));
        self.cpu.base(segment).wrapping_add(offset)
    }

    #[inline(always)]
    pub(super) fn read_string(&mut self, op: &Op, size: Size, segment: u8, index: Reg) -> u32 {
        let address = self.next_string_address(op, size, segment, index);
        self.read(address, size)
    }

    #[inline(always)]
    pub(super) fn lods(&mut self, op: &Op, size: Size) {
        let value = self.read_string(op, size, op.address.segment, Reg::Si);
        self.cpu.write(Reg::Ax, size, value);
    }

    fn elements_left(&self, op: &Op) -> u32 {
        if op.repeats { self.cpu.read(Reg::Cx, op.address.size) } else { 1 }
    }

    fn leave_repetition(&mut self, op: &Op, place: FarPtr, left: u32, finished: bool) {
        if op.repeats {
            self.cpu.write(Reg::Cx, op.address.size, left);
            self.cpu.repeating_at = (!finished).then_some(place);
            if !finished {
                self.cpu.jump(place);
            }
        }
    }

    pub(super) fn repeat(&mut self, op: &Op, place: FarPtr, mut element: impl FnMut(&mut Self)) {
        self.repeat_while(op, place, |pc| {
            element(pc);
            true
        });
    }

    /// `element` says whether to go on. The first one's instruction has been charged.
    pub(super) fn repeat_while(
        &mut self,
        op: &Op,
        place: FarPtr,
        mut element: impl FnMut(&mut Self) -> bool,
    ) {
        let mut left = self.elements_left(op);
        let mut finished = left == 0;
        while !finished {
            left -= 1;
            finished = !element(self) || left == 0;
            if finished || self.clock.due() {
                break;
            }
            self.clock.charge(1);
        }
        self.leave_repetition(op, place, left, finished);
    }

    #[inline(never)]
    pub(super) fn move_or_fill<P: Probe>(&mut self, op: &Op, place: FarPtr, probe: &mut P) {
        let count = self.elements_left(op);
        if count == 0 {
            return;
        }
        let source = match op.kind {
            Kind::Movs => {
                let segment = self.cpu.word(op.address.segment);
                Source::Memory(FarPtr::new(segment, self.cpu.get(Reg::Si)))
            }
            _ => Source::Value(self.cpu.read(Reg::Ax, op.size)),
        };
        // Real mode cannot reach past 64 KB, so a 32-bit count is done that much at a time.
        let batch = count.min(0x1_0000);
        let to = self.cpu.pointer(Seg::Es, Reg::Di);
        let mut block =
            Block { source, to, count: batch, size: op.size, backward: self.cpu.flags.backward };
        // The block charges its first element too.
        self.clock.left += self.clock.instruction_nanos();
        self.advance_block(&mut block, probe);
        if let Source::Memory(from) = block.source {
            self.cpu.set(Reg::Si, from.offset);
        }
        self.cpu.set(Reg::Di, block.to.offset);
        let left = count - (batch - block.count);
        self.leave_repetition(op, place, left, left == 0);
    }
}
