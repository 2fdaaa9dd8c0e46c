//! The instructions that are rare, or slow enough that a call makes no difference.

use octant_machine::{NoProbe, Probe};
use octant_pc::{FarPtr, Reg, Seg};
use octant_runtime::{Fault, arithmetic, result_registers};

use super::memory::Memory;
use super::{Call, Exit, State};
use crate::bytecode::{Address, CodeAddress, Instruction, Op, Slot, ThreeOperands};
use crate::layout::{DATA_SEGMENT, DATA_START, INTERRUPT_NOTE_SIZE, STACK_RESERVE};
use crate::program::Program;

/// What an `interrupt` procedure saves before DS and ES, in order.
const SAVED_REGISTERS: [Reg; 6] = [Reg::Ax, Reg::Bx, Reg::Cx, Reg::Dx, Reg::Si, Reg::Di];
const INTERRUPTED_CALL: Slot = Slot::local(-(INTERRUPT_NOTE_SIZE as i32));

impl Memory<'_> {
    /// Returns the next instruction. One that moves BP leaves the loop, which holds the frame.
    #[inline(never)]
    pub(super) fn other<P: Probe>(
        mut self,
        instruction: &Instruction,
        index: u32,
        state: &mut State,
        program: &Program,
        probe: &mut P,
    ) -> Result<u32, Exit> {
        match instruction.op {
            Op::Move { to, from, size } => self.set_some(to, self.get(from), size),
            Op::Immediate { to, bytes, size } => self.set_some(to, bytes, size),
            Op::Load { to, ref from, size } => self.load(to, from, size),
            Op::Store { ref to, from, size } => self.store(to, from, size, probe),
            Op::PortIn { to, port, wide: true } => {
                let value = self.pc.board.port_in16(self.get16(port));
                self.set16(to, value);
            }
            Op::PortIn { to, port, .. } => {
                let value = self.pc.board.port_in8(self.get16(port));
                self.set8(to, value);
            }
            Op::PortOut { port, value, wide: true } => {
                self.pc.board.port_out16(self.get16(port), self.get16(value))
            }
            Op::PortOut { port, value, .. } => {
                self.pc.board.port_out8(self.get16(port), self.get8(value))
            }
            Op::StackPointer(to) => self.set16(to, self.pc.board.cpu.get(Reg::Sp)),
            Op::CheckedLong(operator, ThreeOperands(to, left, right)) => {
                self.set32(
                    to,
                    arithmetic::checked_long(operator, self.get32(left), self.get32(right))?,
                );
            }
            Op::Abs32(to, from) => self.set32(to, self.get32(from).wrapping_abs()),
            Op::Swap16(to, from) => self.set16(to, self.get16(from).swap_bytes()),
            Op::Check { value, low, high, fault } if !(low..=high).contains(&self.get32(value)) => {
                return Err(fault.into());
            }
            Op::Check { .. } => {}
            Op::Member { to, element, set, first, count } => {
                let set = &self.pc.board.ram()[self.locate(set)..];
                let is_member = arithmetic::is_member(
                    self.get16(element),
                    &set[..set.len().min(count.into())],
                    first,
                );
                self.set8(to, is_member.into());
            }
            Op::Idle { status_mask, pass_nanos } => {
                self.pc.board.skip_status_polls(status_mask, pass_nanos, probe)
            }
            Op::SetResult { from, float: true, .. } => {
                let value = self.get_float(from);
                self.pc.board.fpu.push(value);
            }
            Op::SetResult { from, size: 1, .. } => {
                self.pc.board.cpu.set(Reg::Ax, self.get8(from).into())
            }
            Op::SetResult { from, size, .. } => {
                for (&register, word) in result_registers(size.into()).iter().zip(0..) {
                    self.pc.board.cpu.set(register, self.get16(from.plus(2 * word)));
                }
            }
            Op::TakeResult { to, float: true, .. } => {
                let value = self.pc.board.fpu.pop();
                self.set(to, value.to_bytes());
            }
            Op::TakeResult { to, size, .. } => {
                let words = result_registers(size.into()).iter().rev();
                let [a, b, c, d, e, f, ..] = words
                    .fold(0, |value, &register| {
                        value << 16 | u64::from(self.pc.board.cpu.get(register))
                    })
                    .to_le_bytes();
                self.set_some(to, [a, b, c, d, e, f, 0, 0, 0, 0], size);
            }
            Op::Primitive(native) => {
                state
                    .library
                    .call(self.pc, native, FarPtr::default(), probe)
                    .map_err(Exit::Terminated)?;
            }
            Op::CopyOpenArray { pointer, high, element_size } => {
                self.copy_open_array(pointer, high, element_size)?
            }
            Op::CallIndirect { .. } | Op::CallVirtual { .. } | Op::Execute(_) => {
                if instruction.counted {
                    state.call = Call { instruction: index, frame: self.pc.board.cpu.get(Reg::Bp) };
                }
                return self.transfer(&instruction.op, program);
            }
            Op::EnterInterrupt { size } => {
                self.enter_interrupt(size, state.call);
                return Err(Exit::NewFrame);
            }
            Op::ReturnFromInterrupt => {
                state.call = self.leave_interrupt(program);
                if let Some(site) = program.executable.code[state.call.instruction as usize].site {
                    probe.resume(site, self.pc.board.clock.now());
                }
                return Err(Exit::MachineCode);
            }
            Op::ResumeInterrupted => return Err(Exit::Resume(self.pc.board.pop_far().into())),
            ref op => self.real(op, instruction.counted, probe)?,
        }
        Ok(index + 1)
    }

    fn load(&mut self, to: Slot, from: &Address, size: u8) {
        let from = self.pointer(from);
        match size {
            4 => {
                let value = self.pc.board.read32(from.linear());
                self.set32(to, value as i32);
            }
            6 => {
                let ([a, b, c, d], [e, f]) = (
                    self.pc.board.read32(from.linear()).to_le_bytes(),
                    self.pc.board.read16(from.plus(4).linear()).to_le_bytes(),
                );
                self.set(to, [a, b, c, d, e, f]);
            }
            _ => (0..size).for_each(|at| {
                let byte = self.pc.board.read8(from.plus(at.into()).linear());
                self.set8(to.plus(at.into()), byte);
            }),
        }
    }

    /// Turbo Pascal stores a word at a time.
    fn store<P: Probe>(&mut self, to: &Address, from: Slot, size: u8, probe: &mut P) {
        let to = self.pointer(to);
        let bytes: [u8; 10] = self.get(from);
        for (&word, at) in bytes[..size.into()].as_chunks().0.iter().zip((0..).step_by(2)) {
            self.pc.board.write16(to.plus(at).linear(), u16::from_le_bytes(word), probe);
        }
    }

    fn copy_open_array(
        &mut self,
        pointer: Slot,
        high: Slot,
        element_size: u16,
    ) -> Result<(), Fault> {
        let size = self.get16(high).wrapping_add(1).wrapping_mul(element_size);
        let top = self
            .pc
            .board
            .cpu
            .get(Reg::Sp)
            .checked_sub(size)
            .filter(|&top| top >= STACK_RESERVE)
            .ok_or(Fault::StackOverflow)?
            & !1;
        let copy = FarPtr::new(self.pc.board.cpu.segment(Seg::Ss), top);
        self.pc.board.cpu.set(Reg::Sp, top);
        self.pc.board.move_bytes((self.get32(pointer) as u32).into(), copy, size, &mut NoProbe);
        self.set32(pointer, u32::from(copy) as i32);
        Ok(())
    }

    /// Goes to a CS:IP address, which may be the way in to a routine of the bytecode.
    fn transfer(&mut self, op: &Op, program: &Program) -> Result<u32, Exit> {
        let (target, return_to): (FarPtr, Option<CodeAddress>) = match *op {
            Op::CallIndirect { target, return_to } => {
                ((self.get32(target) as u32).into(), Some(return_to))
            }
            Op::CallVirtual { link_offset, table_offset, return_to } => {
                (self.virtual_method(link_offset, table_offset)?, Some(return_to))
            }
            Op::Execute(code) => (code.address(), None),
            _ => unreachable!("no other instruction goes to a CS:IP address"),
        };
        if let Some(return_to) = return_to {
            self.pc.board.push_far(return_to.address());
        }
        self.pc.board.cpu.jump(target);
        program.executable.instruction_at(target).ok_or(Exit::MachineCode)
    }

    /// Turbo Pascal checks the table only under `{$R+}`, and otherwise crashes.
    fn virtual_method(&mut self, link_offset: u16, table_offset: u16) -> Result<FarPtr, Fault> {
        let object = self.pc.board.pop_far();
        self.pc.board.push_far(object);
        let table = DATA_START + u32::from(self.pc.board.read16(object.plus(link_offset).linear()));
        let (size, negated) = (self.pc.board.read16(table), self.pc.board.read16(table + 2));
        if size == 0 || size != negated.wrapping_neg() {
            return Err(Fault::ObjectNotInitialised);
        }
        Ok(self.pc.board.read32(table + u32::from(table_offset)).into())
    }

    fn enter_interrupt(&mut self, size: u16, interrupted: Call) {
        SAVED_REGISTERS
            .iter()
            .for_each(|&register| self.pc.board.push(self.pc.board.cpu.get(register)));
        [Seg::Ds, Seg::Es]
            .iter()
            .for_each(|&register| self.pc.board.push(self.pc.board.cpu.segment(register)));
        self.enter(size);
        self.pc.board.cpu.set_segment(Seg::Ds, DATA_SEGMENT);
        self.set32(INTERRUPTED_CALL, interrupted.instruction as i32);
        self.set16(INTERRUPTED_CALL.plus(4), interrupted.frame);
    }

    fn leave_interrupt(&mut self, program: &Program) -> Call {
        let last = program.executable.code.len() as u32 - 1;
        let interrupted = Call {
            instruction: (self.get32(INTERRUPTED_CALL) as u32).min(last),
            frame: self.get16(INTERRUPTED_CALL.plus(4)),
        };
        self.leave();
        for register in [Seg::Es, Seg::Ds] {
            let value = self.pc.board.pop();
            self.pc.board.cpu.set_segment(register, value);
        }
        for &register in SAVED_REGISTERS.iter().rev() {
            let value = self.pc.board.pop();
            self.pc.board.cpu.set(register, value);
        }
        self.pc.board.iret();
        interrupted
    }
}
