//! The routines in ROM that machine code may call.

use mos6502::registers::Status as Flags;
use octant_machine::atascii::INVERSE;
use octant_machine::{Probe, Work};

use super::{Fault, Processor, STACK_PAGE};
use crate::costs::{Cycles, arithmetic, system as cost};
use crate::hardware::memory::Memory;
use crate::number::{MathError, Number};
use crate::os::cio::{Channel, Status};
use crate::os::locations::{CDTMV1, CIX, CRITIC, FLPTR, FR0, FR1, INBUFF, LBUFF, VVBLKD};
use crate::os::rom::*;
use crate::os::{Io, Os, Unfinished};

/// Where the timers' routines return to, on the way to the deferred vertical blank routine.
const AFTER_TIMERS: u16 = 0xC24C;

/// The floating-point package.
const AFP: u16 = 0xD800;
const FASC: u16 = 0xD8E6;
const IFP: u16 = 0xD9AA;
const FPI: u16 = 0xD9D2;
const ZFR0: u16 = 0xDA44;
const ZF1: u16 = 0xDA46;
const FSUB: u16 = 0xDA60;
const FADD: u16 = 0xDA66;
const FMUL: u16 = 0xDADB;
const FDIV: u16 = 0xDB28;
const PLYEVL: u16 = 0xDD40;
const FLD0R: u16 = 0xDD89;
const FLD0P: u16 = 0xDD8D;
const FLD1R: u16 = 0xDD98;
const FLD1P: u16 = 0xDD9C;
const FST0R: u16 = 0xDDA7;
const FST0P: u16 = 0xDDAB;
const FMOVE: u16 = 0xDDB6;
const EXP: u16 = 0xDDC0;
const EXP10: u16 = 0xDDCC;
const LOG: u16 = 0xDECD;
const LOG10: u16 = 0xDED1;

impl Processor {
    pub(super) fn call_rom<P: Probe>(
        &mut self,
        address: u16,
        os: &mut Os,
        probe: &mut P,
    ) -> Result<(), Fault> {
        (self.source, os.vigil.progress) = (None, true);
        match address {
            SYSVBV | SYSTEM_VERTICAL_BLANK => {
                // The flags of the code that was interrupted are under the three saved registers.
                let flags = os.board.memory
                    [STACK_PAGE + u16::from(self.registers.stack_pointer.0.wrapping_add(4))];
                let masked = flags & Flags::PS_DISABLE_INTERRUPTS.bits() != 0;
                let critical = masked || os.board.memory[CRITIC] != 0;
                let routines = os.serve_vertical_blank(critical);
                self.registers.program_counter =
                    if critical { EXIT_VERTICAL_BLANK } else { AFTER_TIMERS };
                for routine in routines.into_iter().rev().flatten() {
                    self.push_word(self.registers.program_counter.wrapping_sub(1), os);
                    self.registers.program_counter = routine;
                }
            }
            AFTER_TIMERS => {
                self.charge(Cycles(1), os);
                self.registers.program_counter = os.board.memory.word(VVBLKD);
            }
            XITVBV | EXIT_VERTICAL_BLANK => {
                self.registers.index_y = self.pull(os);
                self.registers.index_x = self.pull(os);
                self.registers.accumulator = self.pull(os);
                self.return_from_interrupt(os);
            }
            RETURN_FROM_INTERRUPT => self.return_from_interrupt(os),
            SETVBV => {
                let vector = CDTMV1 - 2 + u16::from(self.registers.accumulator << 1);
                os.board.memory.put_array(vector, [self.registers.index_y, self.registers.index_x]);
                self.return_from_routine(os);
            }
            0xD800..0xE000 => {
                let mut spent = arithmetic::LOAD - cost::SHORT_ROUTINE;
                let result = self.calculate(address, &mut os.board.memory, &mut spent);
                self.registers
                    .status
                    .set(Flags::PS_CARRY, result.ok_or(Fault::Rom(address))?.is_err());
                os.counters.divides += u64::from(address == FDIV);
                os.board.clock.charge_for(Work::Arithmetic, spent, probe);
                self.return_from_routine(os);
            }
            _ => {
                let status = match self
                    .input_output(address, os, probe)
                    .ok_or(Fault::Rom(address))?
                {
                    Ok(()) => Status::SUCCESS,
                    Err(Unfinished::Failed(status)) => status,
                    Err(Unfinished::Pending) => return Ok(()),
                    Err(Unfinished::Unsupported(missing)) => return Err(Fault::Missing(missing)),
                };
                self.registers.index_y = status.0;
                self.registers.status.set(Flags::PS_NEGATIVE, status.0 >= 128);
                self.registers.status.remove(Flags::PS_ZERO);
                self.return_from_routine(os);
            }
        }
        Ok(())
    }

    /// `None` if no such routine is at the address.
    fn input_output<P: Probe>(
        &mut self,
        address: u16,
        os: &mut Os,
        probe: &mut P,
    ) -> Option<Io<()>> {
        let (channel, byte) =
            (Channel::from_offset(self.registers.index_x), &mut self.registers.accumulator);
        if address == CIOV {
            return Some(
                channel.map_or(Err(Status::BAD_CHANNEL.into()), |channel| {
                    os.cio(channel, byte, probe)
                }),
            );
        }
        if address == NOT_OPEN {
            return Some(Err(Status::NOT_OPEN.into()));
        }
        let handler =
            HANDLERS.iter().find(|handler| [handler.get, handler.put].contains(&address))?;
        let channel = channel.unwrap_or_default();
        Some(if address == handler.put {
            os.put_to(handler.device, channel, *byte, probe)
        } else {
            os.get_from(handler.device, channel, probe).map(|got| *byte = got)
        })
    }

    /// `None` if no such routine is at the address.
    fn calculate(
        &self,
        address: u16,
        memory: &mut Memory,
        spent: &mut Cycles,
    ) -> Option<Result<(), MathError>> {
        let in_registers = u16::from_le_bytes([self.registers.index_x, self.registers.index_y]);
        if matches!(address, FLD0R | FLD1R | FST0R) {
            memory.put_word(FLPTR, in_registers);
        }
        let (left, right, pointer) = (memory.number(FR0), memory.number(FR1), memory.word(FLPTR));
        let (place, result) = match address {
            FADD => (FR0, left.add(right, spent)),
            FSUB => (FR0, left.subtract(right, spent)),
            FMUL => (FR0, left.multiply(right, spent)),
            FDIV => (FR0, left.divide(right, spent)),
            EXP => (FR0, left.exp(spent)),
            EXP10 => (FR0, left.exp10(spent)),
            LOG => (FR0, left.log(spent)),
            LOG10 => (FR0, left.log10(spent)),
            PLYEVL => {
                let table = memory.bytes(in_registers, 6 * usize::from(self.registers.accumulator));
                (
                    FR0,
                    left.polynomial(
                        table.as_chunks().0.iter().copied().map(Number::from_bytes),
                        spent,
                    ),
                )
            }
            IFP => (FR0, Ok(Number::from_integer(memory.word(FR0), spent))),
            FPI => return Some(left.to_integer(spent).map(|word| memory.put_word(FR0, word))),
            ZFR0 => (FR0, Ok(Number::ZERO)),
            ZF1 => (self.registers.index_x.into(), Ok(Number::ZERO)),
            FLD0R | FLD0P => (FR0, Ok(memory.number(pointer))),
            FLD1R | FLD1P => (FR1, Ok(memory.number(pointer))),
            FST0R | FST0P => (pointer, Ok(left)),
            FMOVE => (FR1, Ok(left)),
            AFP => {
                let text = memory.bytes(memory.word(INBUFF).wrapping_add(memory[CIX].into()), 255);
                let parsed = Number::parse(text, spent);
                memory[CIX] =
                    memory[CIX].wrapping_add(parsed.map_or(0, |(_, length)| length as u8));
                (FR0, parsed.map(|(number, _)| number).ok_or(MathError::BadValue))
            }
            FASC => {
                let mut digits = left.format(spent);
                *digits.last_mut()? |= INVERSE;
                memory.put_bytes(LBUFF, &digits);
                memory.put_word(INBUFF, LBUFF);
                return Some(Ok(()));
            }
            _ => return None,
        };
        Some(result.map(|number| memory.put_number(place, number)))
    }

    fn return_from_routine(&mut self, os: &mut Os) {
        self.charge(cost::SHORT_ROUTINE, os);
        self.registers.program_counter = self.pull_word(os).wrapping_add(1);
    }

    fn return_from_interrupt(&mut self, os: &mut Os) {
        const RTI: Cycles = Cycles(6);
        self.charge(RTI, os);
        self.registers.status = Flags::from_bits_truncate(self.pull(os));
        self.registers.program_counter = self.pull_word(os);
    }
}
