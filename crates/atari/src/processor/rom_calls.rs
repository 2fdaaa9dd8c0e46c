//! The routines in ROM that machine code may call.

use mos6502::registers::{Registers, Status as Flags};
use octant_machine::pokey::SKCTL;
use octant_machine::{Probe, Work};

use super::floating_point::FDIV;
use super::{Fault, Processor};
use crate::costs::{arithmetic, system as cost};
use crate::hardware::registers::{NMIEN, VBI};
use crate::os::channel::Channel;
use crate::os::locations::{CDTMV1, HANDLER_SLOTS, HATABS, SOUNDR, SSKCTL, TIMFLG};
use crate::os::status::{Reply, Status, Unfinished};
use crate::os::{Os, rom};

impl Processor {
    pub(super) fn call_rom<P: Probe>(
        &mut self,
        address: u16,
        os: &mut Os,
        probe: &mut P,
    ) -> Result<(), Fault> {
        self.source = None;
        if self.run_interrupt_routine(address, os) {
            return Ok(());
        }
        os.idle.progress = true;
        let missing = match os.board.pia.shows_ram_at(address) {
            true => Fault::EmptyMemory(address),
            false => Fault::Rom(address),
        };
        let Registers { accumulator, index_x, index_y, .. } = self.registers;
        let memory = &mut os.board.memory;
        match address {
            rom::WARM_START | rom::COLD_START | rom::RESET | rom::SELF_TEST => {
                return Err(Fault::Restart);
            }
            rom::BASIC_COLD_START | rom::BASIC_WARM_START => return Err(Fault::Restart),
            rom::SET_VECTOR => {
                memory.put_array(CDTMV1 - 2 + u16::from(accumulator << 1), [index_y, index_x]);
            }
            rom::SERIAL_TIMER => memory[TIMFLG] = 0,
            rom::ADD_HANDLER => self.add_handler(os),
            rom::INIT_INTERRUPTS => _ = os.board.write_display(NMIEN, VBI),
            rom::INIT_CIO => Channel::all().for_each(|channel| os.release(channel)),
            rom::INIT_SERIAL => {
                (memory[SSKCTL], memory[SOUNDR]) = (3, 3);
                os.board.write_pokey(SKCTL, 3);
            }
            // What these would set is as they left it at the cold start, or is for a bus with
            // nothing on it.
            rom::INIT_DISK | rom::ENABLE_SENDING => {}
            rom::SCREEN_INIT | rom::PRINTER_INIT | rom::CASSETTE_INIT => {}
            0xD800..0xE000 => {
                let mut spent = arithmetic::LOAD - cost::SHORT_ROUTINE;
                let result = self.calculate(address, memory, &mut spent).ok_or(missing)?;
                self.registers.status.set(Flags::PS_CARRY, result.is_err());
                os.counters.divides += u64::from(address == FDIV);
                os.board.clock.charge_for(Work::Arithmetic, spent, probe);
            }
            _ => {
                let result = match (address, Channel::from_offset(index_x)) {
                    (rom::CIO, Some(channel)) => os.cio(channel, accumulator, probe),
                    (rom::CIO, None) => Err(Status::BAD_CHANNEL.into()),
                    (_, channel) => os
                        .run_system_routine(
                            address,
                            channel.unwrap_or_default(),
                            accumulator,
                            probe,
                        )
                        .ok_or(missing)?,
                };
                match result {
                    Ok(reply) => self.set_result(reply),
                    Err(Unfinished::Failed(status)) => {
                        self.set_result(Reply { byte: accumulator, status });
                    }
                    Err(Unfinished::Pending) => {
                        let call = os.handler_call.take();
                        return call.map_or(Ok(()), |call| self.call_handler(call, os));
                    }
                }
            }
        }
        self.charge(cost::SHORT_ROUTINE, os);
        self.registers.program_counter = self.pull_word(os).wrapping_add(1);
        Ok(())
    }

    fn set_result(&mut self, reply: Reply) {
        (self.registers.accumulator, self.registers.index_y) = (reply.byte, reply.status.0);
        self.registers.status.set(Flags::PS_NEGATIVE, reply.status.is_error());
        self.registers.status.remove(Flags::PS_ZERO);
    }

    /// PHENTV: X is the device's letter, and A and Y the address of its table. The carry is set if
    /// HATABS has the letter already, with X at that entry's address, or is full.
    fn add_handler(&mut self, os: &mut Os) {
        let (registers, memory) = (&mut self.registers, &mut os.board.memory);
        let find = |letter| {
            (0..HANDLER_SLOTS).map(|slot| 3 * slot).find(|slot| memory[HATABS + slot] == letter)
        };
        let (known, free) = (find(registers.index_x), find(0));
        match (known, free) {
            (Some(slot), _) => registers.index_x = slot as u8 + 1,
            (None, Some(slot)) => {
                let entry = [registers.index_x, registers.index_y, registers.accumulator];
                memory.put_array(HATABS + slot, entry);
            }
            (None, None) => registers.index_y = 0xFF,
        }
        registers.status.set(Flags::PS_CARRY, known.is_some() || free.is_none());
        registers.status.set(Flags::PS_NEGATIVE, known.or(free).is_none());
    }
}
