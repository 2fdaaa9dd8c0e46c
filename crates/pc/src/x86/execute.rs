//! The core's loop, and the instructions that inner loops are made of.

use octant_machine::Probe;

use super::alu::divide;
use super::op::{Detail, Kind, Op};
use super::registers::Flags;
use super::{Half, Reg, Slot};
use crate::address::Size;
use crate::bios::vector;
use crate::vga::STATUS_PORT;
use crate::{FarPtr, Pc, Seg};

impl Pc {
    /// Runs at least one instruction. Returns `true` at a trap, and `false` when the clock is due.
    pub(crate) fn run_x86<P: Probe>(&mut self, probe: &mut P) -> bool {
        let mut entries = self.decoded.take();
        let instruction_nanos = self.clock.instruction_nanos();
        let mut guess = self.cpu.location().linear() as u16;
        let trapped = loop {
            let place = self.cpu.location();
            let entry = self.fetch(&mut entries, guess, place);
            let op = &entry.op;
            if op.kind == Kind::Trap {
                break true;
            }
            if P::ON
                && let Some(site) = entry.site
            {
                // A `rep` that was stopped part way is still the same statement.
                if op.repeats && self.cpu.repeating_at == Some(place) {
                    probe.resume(site, self.clock.now());
                } else {
                    probe.statement(site, self.clock.now());
                }
            }
            (self.cpu.ip, guess) = (entry.next_ip, entry.next_entry);
            self.clock.left -= instruction_nanos;
            // Three copies of the code, in each of which the size is a constant.
            match op.size {
                Size::Word => self.execute(op, Size::Word, place, probe),
                Size::Byte => self.execute(op, Size::Byte, place, probe),
                Size::Dword => self.execute(op, Size::Dword, place, probe),
            }
            if self.clock.due() {
                break false;
            }
        };
        self.decoded.restore(entries);
        trapped
    }

    #[inline(always)]
    pub(super) fn offset(&self, op: &Op) -> u32 {
        let address = &op.address;
        if address.size == Size::Word {
            let offset = self.cpu.word(address.base).wrapping_add(self.cpu.word(address.index));
            return offset.wrapping_add(address.displacement as u16).into();
        }
        std::hint::cold_path();
        let [base, index] = [address.base, address.index]
            .map(|index| self.cpu.read(Slot { index, shift: 0 }, Size::Dword));
        base.wrapping_add(index << (address.scale_shift & 3)).wrapping_add(address.displacement)
    }

    #[inline(always)]
    pub(super) fn linear(&self, op: &Op) -> u32 {
        self.cpu.base(op.address.segment).wrapping_add(self.offset(op))
    }

    #[inline(always)]
    pub(super) fn first(&mut self, op: &Op, size: Size) -> u32 {
        if op.first.in_memory {
            self.read(self.linear(op), size)
        } else {
            self.cpu.read(op.first.slot, size)
        }
    }

    #[inline(always)]
    pub(super) fn second(&mut self, op: &Op, size: Size) -> u32 {
        if op.second.in_memory {
            self.read(self.linear(op), size)
        } else {
            self.cpu.read(op.second.slot, size) | op.immediate & size.mask()
        }
    }

    /// The second operand of an instruction whose immediate is a third.
    pub(super) fn middle(&mut self, op: &Op, size: Size) -> u32 {
        self.second(&Op { immediate: 0, ..*op }, size)
    }

    #[inline(always)]
    pub(super) fn set_first<P: Probe>(&mut self, op: &Op, size: Size, value: u32, probe: &mut P) {
        if op.first.in_memory {
            self.write(self.linear(op), size, value, probe);
        } else {
            self.cpu.write(op.first.slot, size, value);
        }
    }

    #[inline(always)]
    fn update<P: Probe>(
        &mut self,
        op: &Op,
        size: Size,
        probe: &mut P,
        with: impl FnOnce(&mut Flags, u32) -> u32,
    ) {
        if op.first.in_memory {
            let address = self.linear(op);
            let old = self.read(address, size);
            let new = with(&mut self.cpu.flags, old);
            self.write(address, size, new, probe);
        } else {
            let old = self.cpu.read(op.first.slot, size);
            let new = with(&mut self.cpu.flags, old);
            self.cpu.write(op.first.slot, size, new);
        }
    }

    #[inline(always)]
    fn combine<P: Probe>(
        &mut self,
        op: &Op,
        size: Size,
        probe: &mut P,
        with: impl FnOnce(&mut Flags, u32, u32) -> u32,
    ) {
        let b = self.second(op, size);
        self.update(
            op,
            size,
            probe,
            #[inline(always)]
            |flags, a| with(flags, a, b),
        );
    }

    #[inline(always)]
    fn shift<P: Probe>(
        &mut self,
        op: &Op,
        size: Size,
        probe: &mut P,
        with: impl FnOnce(&mut Flags, u32, u32) -> u32,
    ) {
        let count = (u32::from(self.cpu.word(op.second.slot.index)) | op.immediate) & 31;
        if count != 0 {
            self.update(
                op,
                size,
                probe,
                #[inline(always)]
                |flags, a| with(flags, a, count),
            );
        }
    }

    #[inline(always)]
    pub(super) fn push_sized(&mut self, value: u32, size: Size) {
        if size == Size::Dword {
            self.push((value >> 16) as u16);
        }
        self.push(value as u16);
    }

    #[inline(always)]
    pub(super) fn pop_sized(&mut self, size: Size) -> u32 {
        let low = u32::from(self.pop());
        if size == Size::Dword { low | u32::from(self.pop()) << 16 } else { low }
    }

    /// A conditional jump backwards is a pass through a loop, taken or not.
    #[inline(always)]
    fn branch(&mut self, op: &Op, taken: bool) {
        let target = op.immediate as u16;
        self.counters.iterations += u64::from(target < self.cpu.ip);
        if taken {
            self.cpu.ip = target;
        }
    }

    fn release_stack(&mut self, bytes: u32) {
        self.cpu.set(Reg::Sp, self.cpu.get(Reg::Sp).wrapping_add(bytes as u16));
    }

    #[inline(always)]
    fn execute<P: Probe>(&mut self, op: &Op, size: Size, place: FarPtr, probe: &mut P) {
        match op.kind {
            Kind::Mov => {
                let value = self.second(op, size);
                self.set_first(op, size, value, probe);
            }
            Kind::Add => self.combine(op, size, probe, |flags, a, b| flags.add(a, b, false, size)),
            Kind::Adc => {
                self.combine(op, size, probe, |flags, a, b| flags.add(a, b, flags.carry, size))
            }
            Kind::Sub => {
                self.combine(op, size, probe, |flags, a, b| flags.subtract(a, b, false, size))
            }
            Kind::Sbb => {
                self.combine(op, size, probe, |flags, a, b| flags.subtract(a, b, flags.carry, size))
            }
            Kind::And => self.combine(op, size, probe, |flags, a, b| flags.logic(a & b, size)),
            Kind::Or => self.combine(op, size, probe, |flags, a, b| flags.logic(a | b, size)),
            Kind::Xor => self.combine(op, size, probe, |flags, a, b| flags.logic(a ^ b, size)),
            Kind::Cmp => {
                let (a, b) = (self.first(op, size), self.second(op, size));
                self.cpu.flags.subtract(a, b, false, size);
            }
            Kind::Test => {
                let (a, b) = (self.first(op, size), self.second(op, size));
                self.cpu.flags.logic(a & b, size);
            }
            Kind::Inc => self.update(op, size, probe, |flags, a| flags.step(a, false, size)),
            Kind::Dec => self.update(op, size, probe, |flags, a| flags.step(a, true, size)),
            Kind::Neg => self.update(op, size, probe, |flags, a| flags.subtract(0, a, false, size)),
            Kind::Not => self.update(op, size, probe, |_, a| !a),
            Kind::Shl => {
                self.shift(op, size, probe, |flags, a, count| flags.shift_left(a, 0, count, size))
            }
            Kind::Shr => {
                self.shift(op, size, probe, |flags, a, count| flags.shift_right(a, 0, count, size))
            }
            Kind::Sar => self.shift(op, size, probe, |flags, a, count| {
                flags.shift_right(a, (size.sign_extend(a) >> 31) as u32, count, size)
            }),
            Kind::Rotate => {
                if let Detail::Rotation(rotation) = op.detail {
                    self.shift(op, size, probe, |flags, a, count| {
                        flags.rotate(rotation, a, count, size)
                    });
                }
            }
            // The operand in memory, if there is one, is the first.
            Kind::Xchg => {
                let (a, b) = (self.first(op, size), self.cpu.read(op.second.slot, size));
                self.set_first(op, size, b, probe);
                self.cpu.write(op.second.slot, size, a);
            }
            Kind::Lea => self.cpu.write(op.first.slot, size, self.offset(op)),
            Kind::LoadPointer => {
                let address = self.linear(op);
                let offset = self.read(address, size);
                let segment = self.read(address.wrapping_add(size.bytes()), Size::Word);
                self.cpu.write(op.first.slot, size, offset);
                self.cpu.write(op.second.slot, Size::Word, segment);
            }
            Kind::Push => {
                let value = self.second(op, size);
                self.push_sized(value, size);
            }
            Kind::Pop => {
                let value = self.pop_sized(size);
                self.set_first(op, size, value, probe);
            }
            Kind::Mul | Kind::Imul => {
                let (a, b) = (self.cpu.read(Reg::Ax, size), self.first(op, size));
                let product = self.cpu.flags.multiply(a, b, op.kind == Kind::Imul, size);
                self.set_accumulator_pair(product as u32, (product >> size.bits()) as u32, size);
            }
            Kind::ImulInto => {
                let a = if op.immediate_third { op.immediate } else { self.first(op, size) };
                let b = self.middle(op, size);
                let product = self.cpu.flags.multiply(a, b, true, size);
                self.cpu.write(op.first.slot, size, product as u32);
            }
            Kind::Div | Kind::Idiv => self.divide(op, place),
            Kind::Widen => {
                let half = if size == Size::Word { Size::Byte } else { Size::Word };
                self.cpu.write(
                    Reg::Ax,
                    size,
                    half.sign_extend(self.cpu.read(Reg::Ax, half)) as u32,
                );
            }
            Kind::FillWithSign => {
                let sign = size.sign_extend(self.cpu.read(Reg::Ax, size)) >> 31;
                self.cpu.write(Reg::Dx, size, sign as u32);
            }
            Kind::JumpIf => self.branch(op, self.cpu.flags.holds(op.condition)),
            Kind::Poll => self.close_polling_loop(op, place, probe),
            Kind::Loop => {
                let count = self.cpu.read(Reg::Cx, op.address.size).wrapping_sub(1);
                self.cpu.write(Reg::Cx, op.address.size, count);
                self.branch(op, count != 0 && self.cpu.flags.holds(op.condition));
            }
            Kind::JumpIfNoCount => self.branch(op, self.cpu.read(Reg::Cx, op.address.size) == 0),
            Kind::Jump => {
                let target = self.second(op, size) as u16;
                self.counters.iterations += u64::from(target < self.cpu.ip);
                self.cpu.ip = target;
            }
            Kind::Call => {
                let target = self.second(op, size) as u16;
                self.push_sized(self.cpu.ip.into(), size);
                self.cpu.ip = target;
            }
            Kind::Return => {
                self.cpu.ip = self.pop_sized(size) as u16;
                self.release_stack(op.immediate);
            }
            Kind::ReturnFar => {
                let back = self.pop_far();
                self.cpu.jump(back);
                self.release_stack(op.immediate);
            }
            Kind::In => {
                let port = self.second(op, Size::Word) as u16;
                let value = self.port_in(port, size);
                self.cpu.write(Reg::Ax, size, value);
            }
            Kind::Out => {
                let port = self.second(op, Size::Word) as u16;
                self.port_out(port, self.cpu.read(Reg::Ax, size), size);
            }
            Kind::Lods if !op.repeats => self.lods(op, size),
            Kind::Stos if !op.repeats => {
                let to = self.next_string_address(op, size, Seg::Es as u8, Reg::Di);
                self.write(to, size, self.cpu.read(Reg::Ax, size), probe);
            }
            Kind::Lods => self.repeat(op, place, |pc| pc.lods(op, size)),
            Kind::Stos | Kind::Movs => self.move_or_fill(op, place, probe),
            Kind::Rare | Kind::Trap => self.execute_rare(op, place, probe),
        }
    }

    /// AH:AL, DX:AX or EDX:EAX.
    #[inline(always)]
    fn set_accumulator_pair(&mut self, low: u32, high: u32, size: Size) {
        self.cpu.write(Reg::Ax, size, low);
        self.cpu.write(upper_accumulator(size), size, high);
    }

    fn divide(&mut self, op: &Op, place: FarPtr) {
        let size = op.size;
        let high = u64::from(self.cpu.read(upper_accumulator(size), size));
        let dividend = high << size.bits() | u64::from(self.cpu.read(Reg::Ax, size));
        self.counters.divides += 1;
        match divide(dividend, self.first(op, size), op.kind == Kind::Idiv, size) {
            Some((quotient, remainder)) => self.set_accumulator_pair(quotient, remainder, size),
            None => self.fault(vector::DIVIDE_ERROR, place),
        }
    }

    /// An exception, whose return address is the instruction that raised it.
    #[cold]
    pub(super) fn fault(&mut self, number: u8, place: FarPtr) {
        self.cpu.jump(place);
        self.interrupt(number);
    }

    fn close_polling_loop<P: Probe>(&mut self, op: &Op, place: FarPtr, probe: &mut P) {
        let again = self.cpu.flags.holds(op.condition);
        self.branch(op, again);
        // The loop is looked at afresh, since the cache vouches only for the jump's own bytes.
        if again
            && self.cpu.get(Reg::Dx) == STATUS_PORT
            && let Some((mask, instructions)) = self.polling_loop_before(op, place)
            // Entered part way or interrupted, the pass may not have tested the last reading.
            && self.clock.now() - self.vga.status_read_at() <= self.clock.cost(3)
        {
            self.skip_status_polls(mask, instructions.into(), probe);
        }
    }

    pub(super) fn port_in(&mut self, port: u16, size: Size) -> u32 {
        match size {
            Size::Byte => self.port_in8(port).into(),
            Size::Word => self.port_in16(port).into(),
            Size::Dword => {
                u32::from(self.port_in16(port))
                    | u32::from(self.port_in16(port.wrapping_add(2))) << 16
            }
        }
    }

    pub(super) fn port_out(&mut self, port: u16, value: u32, size: Size) {
        match size {
            Size::Byte => self.port_out8(port, value as u8),
            Size::Word => self.port_out16(port, value as u16),
            Size::Dword => {
                self.port_out16(port, value as u16);
                self.port_out16(port.wrapping_add(2), (value >> 16) as u16);
            }
        }
    }
}

#[inline(always)]
fn upper_accumulator(size: Size) -> Slot {
    if size == Size::Byte { Half::Ah.into() } else { Reg::Dx.into() }
}
