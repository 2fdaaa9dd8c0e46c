//! The 6502, which runs USR's routines and the program's own interrupt routines.

pub mod assembler;
mod rom_calls;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use mos6502::cpu::CPU;
use mos6502::instruction::{Instruction, Nmos6502, OpInput};
use mos6502::memory::Bus;
use mos6502::registers::{Registers, StackPointer, Status};
use octant_machine::{Probe, SiteId};

use crate::costs::{Cycles, system as cost};
use crate::hardware::memory::RAM_END;
use crate::os::locations::{CRITIC, FR0, VDSLST, VVBLKI};
use crate::os::{Missing, Os, may_be_input};

/// Addresses in BASIC's ROM that stand for BASIC itself: where USR returns to, and where an
/// interrupt of BASIC does.
const AFTER_USR: u16 = 0xB0B0;
const IN_BASIC: u16 = 0xB0C0;
const SHORTEST_INSTRUCTION: Cycles = Cycles(2);
const STACK_PAGE: u16 = 0x100;
/// About how deep BASIC's own calls leave the stack.
const BASIC_STACK: u8 = 0xF5;

/// Why the processor cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Rom(u16),
    Jammed(u16),
    EmptyMemory(u16),
    Missing(Missing),
}

/// What an interrupt broke into, and the cycles which that had been charged ahead.
#[derive(Clone, Copy, Hash)]
struct Interrupted {
    address: u16,
    stack: u8,
    owed: Cycles,
}

#[derive(Clone)]
pub struct Processor {
    registers: Registers,
    in_usr: bool,
    interrupted: Option<Interrupted>,
    /// Where the accumulator was loaded from, while it still holds that byte.
    source: Option<u16>,
    /// The instructions that were assembled from source, and the last of them that began.
    sites: Arc<BTreeMap<u16, SiteId>>,
    site: Option<SiteId>,
}

impl Hash for Processor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (values(&self.registers), self.in_usr, self.interrupted, self.source, self.site)
            .hash(state);
    }
}

fn values(registers: &Registers) -> impl Hash {
    let Registers { accumulator, index_x, index_y, stack_pointer, program_counter, status, .. } =
        *registers;
    (accumulator, index_x, index_y, stack_pointer.0, program_counter, status.bits())
}

struct Wiring<'a, P> {
    os: &'a mut Os,
    probe: &'a mut P,
    moved_from: Option<u16>,
    missing: Option<Missing>,
}

impl<P: Probe> Bus for Wiring<'_, P> {
    #[inline(always)]
    fn get_byte(&mut self, address: u16) -> u8 {
        self.os.load(address)
    }

    #[inline(always)]
    fn set_byte(&mut self, address: u16, value: u8) {
        if let Err(missing) = self.os.store(address, value, self.moved_from, self.probe) {
            self.missing = Some(missing);
        }
    }
}

impl Processor {
    pub fn new(sites: BTreeMap<u16, SiteId>) -> Self {
        let mut registers = Registers::new();
        (registers.program_counter, registers.stack_pointer) =
            (IN_BASIC, StackPointer(BASIC_STACK));
        registers.status.remove(Status::PS_DISABLE_INTERRUPTS | Status::PS_DECIMAL_MODE);
        Self {
            registers,
            in_usr: false,
            interrupted: None,
            source: None,
            sites: Arc::new(sites),
            site: None,
        }
    }

    /// Whether machine code has the processor. An interrupt runs even while the program waits.
    #[inline]
    pub fn is_running(&self, waiting: bool) -> bool {
        self.interrupted.is_some() || self.in_usr && !waiting
    }

    /// The instruction that is about to run, or else the last that had source.
    pub fn site(&self) -> Option<SiteId> {
        self.sites.get(&self.registers.program_counter).copied().or(self.site)
    }

    /// Gives up on whatever was running.
    pub fn reset(&mut self) {
        *self = Self { sites: self.sites.clone(), site: self.site(), ..Self::new(BTreeMap::new()) };
    }

    /// Starts a USR. `words` are its arguments, the last first, and then its address.
    pub fn call(&mut self, words: &[u16], os: &mut Os) {
        let Some((&address, arguments)) = words.split_last() else { return };
        self.push_word(AFTER_USR - 1, os);
        arguments.iter().flat_map(|word| word.to_le_bytes()).for_each(|byte| self.push(byte, os));
        self.push(arguments.len() as u8, os);
        os.board.memory.put_word(FR0, address);
        os.vigil.progress = true;
        (self.registers.program_counter, self.registers.accumulator) =
            (address, arguments.len() as u8);
        (self.in_usr, self.source) = (true, None);
    }

    /// `late` is how far the clock has been charged past the interrupt's moment.
    pub fn display_list_interrupt(&mut self, late: Cycles, os: &mut Os) {
        self.interrupt(os.board.memory.word(VDSLST), late, os);
    }

    #[inline]
    pub fn vertical_blank_interrupt(&mut self, late: Cycles, os: &mut Os, runs_routines: bool) {
        if !(runs_routines && os.has_vertical_blank_routines()) {
            let masked = self.registers.status.contains(Status::PS_DISABLE_INTERRUPTS);
            os.serve_vertical_blank(masked || os.board.memory[CRITIC] != 0);
            return;
        }
        self.interrupt(os.board.memory.word(VVBLKI), late, os);
        self.registers.status.remove(Status::PS_DECIMAL_MODE);
        let Registers { accumulator, index_x, index_y, .. } = self.registers;
        [accumulator, index_x, index_y].into_iter().for_each(|value| self.push(value, os));
    }

    fn interrupt(&mut self, routine: u16, late: Cycles, os: &mut Os) {
        let Registers {
            program_counter: address, stack_pointer: StackPointer(stack), status, ..
        } = self.registers;
        if self.interrupted.is_none() {
            os.board.clock.take_back(late);
            self.interrupted = Some(Interrupted { address, stack, owed: late });
        }
        os.board.clock.charge_interrupt(cost::ENTER_INTERRUPT);
        self.push_word(address, os);
        self.push(((status - Status::PS_BRK) | Status::PS_UNUSED).bits(), os);
        self.registers.status.insert(Status::PS_DISABLE_INTERRUPTS);
        (self.registers.program_counter, self.source) = (routine, None);
    }

    /// Runs until a stopping point, a wait, or the end of the routine or interrupt.
    pub fn run<P: Probe>(&mut self, os: &mut Os, probe: &mut P) -> Result<(), Fault> {
        while !os.board.clock.must_pause() {
            match self.registers.program_counter {
                ..RAM_END => self.execute(os, probe)?,
                address => self.call_rom(address, os, probe)?,
            }
            let now = &self.registers;
            match self.interrupted {
                Some(before)
                    if (before.address, before.stack)
                        == (now.program_counter, now.stack_pointer.0) =>
                {
                    os.board.clock.charge(before.owed);
                    self.interrupted = None;
                }
                Some(_) => continue,
                None if now.program_counter == AFTER_USR => {
                    (self.in_usr, self.registers.program_counter) = (false, IN_BASIC);
                    self.registers.status.remove(Status::PS_DECIMAL_MODE);
                }
                None if os.vigil.wait.is_some() => break,
                None => continue,
            }
            self.site = None;
            break;
        }
        Ok(())
    }

    /// Runs instructions until there is something else to look at.
    fn execute<P: Probe>(&mut self, os: &mut Os, probe: &mut P) -> Result<(), Fault> {
        let mut cpu = CPU::new(Wiring { os, probe, moved_from: None, missing: None }, Nmos6502);
        cpu.registers = self.registers;
        let result = loop {
            match self.step(&mut cpu) {
                Ok(true)
                    if cpu.registers.program_counter < RAM_END
                        && !cpu.memory.os.board.clock.must_pause() => {}
                result => break result,
            }
        };
        self.registers = cpu.registers;
        result.map(drop)
    }

    /// Says whether the next instruction can follow at once.
    #[inline(always)]
    fn step<P: Probe>(&mut self, cpu: &mut CPU<Wiring<P>, Nmos6502>) -> Result<bool, Fault> {
        let (address, accumulator) = (cpu.registers.program_counter, cpu.registers.accumulator);
        if let Some(&site) = self.sites.get(&address) {
            self.site = Some(site);
            if P::ON {
                cpu.memory.probe.statement(site, cpu.memory.os.board.clock.now());
            }
        }
        let (instruction, mode, operand) =
            cpu.fetch_next_and_decode().ok_or(Fault::Jammed(address))?;
        let mut before_poll = None;
        match (instruction, operand) {
            (Instruction::JAM, _) => return Err(Fault::Jammed(address)),
            (Instruction::BRK, _) if cpu.memory.os.board.memory.array(address) == [0; 3] => {
                return Err(Fault::EmptyMemory(address));
            }
            (_, OpInput::UseAddress { address: read, .. }) if may_be_input(read) => {
                before_poll = Some(Registers { program_counter: address, ..cpu.registers });
            }
            _ => {}
        }

        // A store must come later than the stopping point before it.
        self.charge(SHORTEST_INSTRUCTION, cpu.memory.os);
        (cpu.cycles, cpu.memory.moved_from) =
            (0, self.source.filter(|_| instruction == Instruction::STA));
        cpu.execute_instruction((instruction, mode, operand));
        let os = &mut *cpu.memory.os;
        self.charge(Cycles(cpu.cycles as u32) - SHORTEST_INSTRUCTION, os);
        if let Some(missing) = cpu.memory.missing {
            return Err(Fault::Missing(missing));
        }
        if let Some(before) = before_poll.filter(|before| self.begins_to_wait(before, os)) {
            cpu.registers = before;
            return Ok(false);
        }
        match (instruction, operand) {
            (Instruction::LDA, OpInput::UseAddress { address, .. }) => self.source = Some(address),
            (Instruction::LDA | Instruction::AND | Instruction::ORA | Instruction::EOR, _) => {
                self.source = None
            }
            _ if cpu.registers.accumulator != accumulator => self.source = None,
            (Instruction::JMP, _) => {
                os.counters.iterations += u64::from(cpu.registers.program_counter <= address)
            }
            (_, OpInput::UseRelative(offset)) => os.counters.iterations += u64::from(offset >> 15),
            _ => {}
        }
        Ok(instruction != Instruction::RTI)
    }

    fn begins_to_wait(&self, registers: &Registers, os: &mut Os) -> bool {
        os.vigil.progress |= self.interrupted.is_some() || os.has_interrupt_routines();
        os.begins_to_wait(|| BuildHasherDefault::<DefaultHasher>::new().hash_one(values(registers)))
    }

    #[inline(always)]
    fn charge(&self, cycles: Cycles, os: &mut Os) {
        match self.interrupted {
            Some(_) => os.board.clock.charge_interrupt(cycles),
            None => os.board.clock.charge(cycles),
        }
    }

    fn push(&mut self, value: u8, os: &mut Os) {
        os.board.memory[STACK_PAGE + u16::from(self.registers.stack_pointer.0)] = value;
        self.registers.stack_pointer.decrement();
    }

    fn push_word(&mut self, word: u16, os: &mut Os) {
        word.to_be_bytes().into_iter().for_each(|byte| self.push(byte, os));
    }

    fn pull(&mut self, os: &Os) -> u8 {
        self.registers.stack_pointer.increment();
        os.board.memory[STACK_PAGE + u16::from(self.registers.stack_pointer.0)]
    }

    fn pull_word(&mut self, os: &Os) -> u16 {
        u16::from_le_bytes([self.pull(os), self.pull(os)])
    }
}
