//! The 6502, which runs USR's routines and the program's own interrupt routines and handlers.

pub mod assembler;
mod floating_point;
mod interrupts;
mod rom_calls;

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use mos6502::cpu::CPU;
use mos6502::instruction::{Instruction, Nmos6502, OpInput};
use mos6502::memory::Bus;
use mos6502::registers::{Registers, StackPointer, Status};
use octant_machine::{Probe, SiteId};

use crate::costs::Cycles;
use crate::hardware::memory::RAM_END;
use crate::os::idle::may_be_input;
use crate::os::locations::{FR0, VBREAK};
use crate::os::status::{self, Reply};
use crate::os::{HandlerCall, Os, rom};

/// Addresses with nothing at them that stand for code written in Rust: where USR returns to, where
/// a handler's routine does, and where an interrupt of BASIC does.
const AFTER_USR: u16 = 0xD7F0;
const AFTER_HANDLER: u16 = 0xD7F4;
const IN_BASIC: u16 = 0xD7F8;
/// Calls within calls of handlers. More return addresses than this do not fit on the stack.
const DEEPEST_HANDLER_CALL: usize = 128;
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
    EndlessHandlerCalls,
    /// The program has started the computer or BASIC again.
    Restart,
}

/// Where an interrupt returns to, and the cycles that had been charged past its moment.
#[derive(Clone, Copy, Hash)]
struct Interrupted {
    address: u16,
    stack: u8,
    charged_ahead: Cycles,
}

#[derive(Clone)]
pub struct Processor {
    registers: Registers,
    in_usr: bool,
    /// The calls of handlers that have not returned, each with the registers before it.
    handler_calls: Vec<(HandlerCall, Registers)>,
    interrupted: Option<Interrupted>,
    /// Where the accumulator was loaded from, while it still holds that byte.
    source: Option<u16>,
    /// The instructions that were assembled from source, and the last of them that began.
    sites: Arc<BTreeMap<u16, SiteId>>,
    site: Option<SiteId>,
}

impl Hash for Processor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (packed(&self.registers), self.in_usr, self.interrupted, self.source, self.site)
            .hash(state);
        self.handler_calls.iter().for_each(|(call, before)| (call, packed(before)).hash(state));
    }
}

fn packed(registers: &Registers) -> u64 {
    let Registers { accumulator, index_x, index_y, stack_pointer, program_counter, status, .. } =
        *registers;
    let [low, high] = program_counter.to_le_bytes();
    u64::from_le_bytes([
        accumulator,
        index_x,
        index_y,
        stack_pointer.0,
        low,
        high,
        status.bits(),
        0,
    ])
}

struct SystemBus<'a, P> {
    os: &'a mut Os,
    probe: &'a mut P,
    moved_from: Option<u16>,
}

impl<P: Probe> Bus for SystemBus<'_, P> {
    #[inline(always)]
    fn get_byte(&mut self, address: u16) -> u8 {
        self.os.load(address)
    }

    #[inline(always)]
    fn set_byte(&mut self, address: u16, value: u8) {
        self.os.store(address, value, self.moved_from, self.probe);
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
            handler_calls: Vec::new(),
            interrupted: None,
            source: None,
            sites: Arc::new(sites),
            site: None,
        }
    }

    /// Whether machine code has the processor. An interrupt runs even while the program waits.
    #[inline]
    pub fn is_running(&self, waiting: bool) -> bool {
        self.is_in_interrupt() || (self.in_usr || !self.handler_calls.is_empty()) && !waiting
    }

    #[inline]
    pub fn is_in_interrupt(&self) -> bool {
        self.interrupted.is_some()
    }

    /// The instruction that is about to run, or else the last that had source.
    pub fn site(&self) -> Option<SiteId> {
        self.sites.get(&self.registers.program_counter).copied().or(self.site)
    }

    /// Abandons whatever was running.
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
        os.idle.progress = true;
        (self.registers.program_counter, self.registers.accumulator) =
            (address, arguments.len() as u8);
        (self.in_usr, self.source) = (true, None);
    }

    /// Starts the routine of the program's own handler that the operating system has asked for.
    pub fn call_handler(&mut self, call: HandlerCall, os: &mut Os) -> Result<(), Fault> {
        if self.handler_calls.len() == DEEPEST_HANDLER_CALL {
            return Err(Fault::EndlessHandlerCalls);
        }
        self.handler_calls.push((call, self.registers));
        self.push_word(AFTER_HANDLER - 1, os);
        let registers = &mut self.registers;
        (registers.accumulator, registers.index_x) = (call.byte, call.channel.offset());
        // A routine that only returns has reported that it does not exist.
        registers.index_y = status::Status::NOT_IMPLEMENTED.0;
        (registers.program_counter, self.source) = (call.address, None);
        Ok(())
    }

    /// Runs until a stopping point, a wait, or the end of the routine or interrupt.
    pub fn run<P: Probe>(&mut self, os: &mut Os, probe: &mut P) -> Result<(), Fault> {
        while !os.board.clock.must_pause() {
            let address = self.registers.program_counter;
            if is_machine_code(os, address) {
                self.execute(os, probe)?;
            } else {
                self.call_rom(address, os, probe)?;
            }
            self.finish_call(os);
            self.take_pending_irq(Cycles(0), os);
            let has_returned = self.finish_interrupt(os);
            if has_returned || !self.is_running(false) {
                self.site = None;
                break;
            }
            if !self.is_running(os.idle.wait.is_some()) {
                break;
            }
        }
        Ok(())
    }

    /// Goes back to the caller if USR's routine or a handler's has just returned.
    fn finish_call(&mut self, os: &mut Os) {
        let Registers { accumulator, index_y, program_counter, .. } = self.registers;
        if program_counter == AFTER_USR && !self.is_in_interrupt() {
            (self.in_usr, self.registers.program_counter) = (false, IN_BASIC);
            self.registers.status.remove(Status::PS_DECIMAL_MODE);
            self.handler_calls.clear();
        } else if program_counter == AFTER_HANDLER
            && let Some((call, before)) = self.handler_calls.pop()
        {
            os.finish_handler_call(
                call,
                Reply { byte: accumulator, status: status::Status(index_y) },
            );
            self.registers = before;
        }
    }

    /// Runs instructions until there is something else to look at.
    fn execute<P: Probe>(&mut self, os: &mut Os, probe: &mut P) -> Result<(), Fault> {
        let mut cpu = CPU::new(SystemBus { os, probe, moved_from: None }, Nmos6502);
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
    fn step<P: Probe>(&mut self, cpu: &mut CPU<SystemBus<P>, Nmos6502>) -> Result<bool, Fault> {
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
            (Instruction::BRK, _) if is_empty_memory(cpu.memory.os, address) => {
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
        // These may let a pending interrupt in.
        Ok(!matches!(instruction, Instruction::RTI | Instruction::CLI | Instruction::PLP))
    }

    fn begins_to_wait(&self, registers: &Registers, os: &mut Os) -> bool {
        if self.is_in_interrupt() {
            os.idle.polled = false;
            return false;
        }
        // The loop may also read something that an interrupt routine changes and changes back.
        os.idle.progress |= os.has_interrupt_routines();
        os.begins_to_wait(|| packed(registers))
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

/// Whether the processor is to execute what is at an address, and not a routine written in Rust.
#[inline]
fn is_machine_code(os: &Os, address: u16) -> bool {
    let board = &os.board;
    address < RAM_END
        || !rom::is_unpatched(&board.memory, address)
            && (board.memory[address] == rom::JMP || board.pia.shows_ram_at(address))
}

/// Zeros are BRK instructions, but with no routine to catch them they mean that code is missing.
/// So does address 0, which is where a vector or variable that was never set leads.
fn is_empty_memory(os: &Os, address: u16) -> bool {
    let memory = &os.board.memory;
    address == 0 || memory.array(address) == [0; 3] && memory.word(VBREAK) == rom::EXIT_IRQ
}
