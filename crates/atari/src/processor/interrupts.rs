//! Taking interrupts, and the operating system's routines that lead to a program's and back.

use mos6502::registers::{Registers, StackPointer, Status as Flags};

use super::{Interrupted, Processor, STACK_PAGE};
use crate::costs::{Cycles, system as cost};
use crate::hardware::pokey::{BREAK_KEY, IRQEN, KEY, TIMER_1, TIMER_2, TIMER_4};
use crate::hardware::registers::{COLPF0, DLI, NMIST, WSYNC};
use crate::os::locations::*;
use crate::os::{Os, keyboard, rom};

/// Where the timers' routines return to, on the way to the deferred vertical blank routine.
const AFTER_TIMERS: u16 = 0xC24C;

/// POKEY's interrupts and their vectors, in the order in which the system looks for them. It looks
/// for two of the serial port's before these.
const IRQ_CAUSES: [(u8, u16); 5] =
    [(TIMER_1, VTIMR1), (TIMER_2, VTIMR2), (TIMER_4, VTIMR4), (KEY, VKEYBD), (BREAK_KEY, BRKKY)];

impl Processor {
    /// `late` is how far the clock has been charged past the interrupt's moment.
    #[inline(never)]
    pub fn take_nmi(&mut self, late: Cycles, os: &mut Os) {
        self.interrupt(rom::NMI_VECTOR, late, os);
        // A program with many display list interrupts spends much of its time here.
        if self.registers.program_counter == rom::NMI
            && rom::is_unpatched(&os.board.memory, rom::NMI)
        {
            self.dispatch_nmi(os);
        }
    }

    #[inline(always)]
    pub fn take_vertical_blank(&mut self, late: Cycles, os: &mut Os, runs_routines: bool) {
        if runs_routines && os.has_vertical_blank_routines() {
            return self.take_nmi(late, os);
        }
        os.board.registers[NMIST] = 0;
        os.serve_vertical_blank(self.masks_irq() || os.board.memory[CRITIC] != 0);
    }

    #[inline]
    pub fn take_pending_irq(&mut self, late: Cycles, os: &mut Os) {
        if os.board.pokey.pending_interrupts != 0 && !self.masks_irq() {
            self.interrupt(rom::IRQ_VECTOR, late, os);
        }
    }

    /// Says whether the outermost interrupt has just returned.
    pub(super) fn finish_interrupt(&mut self, os: &mut Os) -> bool {
        let now = (self.registers.program_counter, self.registers.stack_pointer.0);
        let Some(before) = self.interrupted.take_if(|before| (before.address, before.stack) == now)
        else {
            return false;
        };
        os.board.clock.charge(before.charged_ahead);
        os.idle.in_interrupt = false;
        true
    }

    /// Says whether the address is that of one of the system's interrupt routines.
    pub(super) fn run_interrupt_routine(&mut self, address: u16, os: &mut Os) -> bool {
        match address {
            rom::NMI => self.dispatch_nmi(os),
            rom::IRQ => {
                self.registers.status.remove(Flags::PS_DECIMAL_MODE);
                self.jump_through(VIMIRQ, cost::ENTER_IRQ, os);
            }
            rom::DISPATCH_IRQ => self.dispatch_irq(os),
            rom::SYSTEM_VERTICAL_BLANK => self.run_vertical_blank(os),
            AFTER_TIMERS => self.jump_through(VVBLKD, Cycles(1), os),
            rom::EXIT_VERTICAL_BLANK => {
                self.registers.index_y = self.pull(os);
                self.registers.index_x = self.pull(os);
                self.registers.accumulator = self.pull(os);
                self.return_from_interrupt(os);
            }
            rom::KEY_INTERRUPT | rom::BREAK_KEY_INTERRUPT | rom::EXIT_IRQ => {
                match address {
                    rom::KEY_INTERRUPT => os.key_interrupt(),
                    rom::BREAK_KEY_INTERRUPT => keyboard::press_break(&mut os.board.memory),
                    _ => {}
                }
                self.registers.accumulator = self.pull(os);
                self.return_from_interrupt(os);
            }
            rom::HIDE_EXTRA_ROW => {
                let memory = &os.board.memory;
                let background = (memory[COLOR0 + 2] ^ memory[COLRSH]) & memory[DRKMSK];
                os.board.write_display(WSYNC, 0);
                os.board.write_display(COLPF0 + 1, background);
                self.return_from_interrupt(os);
            }
            rom::RETURN_FROM_INTERRUPT => self.return_from_interrupt(os),
            _ => return false,
        }
        true
    }

    #[inline]
    fn masks_irq(&self) -> bool {
        self.registers.status.contains(Flags::PS_DISABLE_INTERRUPTS)
    }

    fn interrupt(&mut self, vector: u16, late: Cycles, os: &mut Os) {
        let Registers {
            program_counter: address, stack_pointer: StackPointer(stack), status, ..
        } = self.registers;
        if self.interrupted.is_none() {
            os.board.clock.take_back(late);
            self.interrupted = Some(Interrupted { address, stack, charged_ahead: late });
            os.idle.in_interrupt = true;
        }
        self.push_word(address, os);
        self.push(((status - Flags::PS_BRK) | Flags::PS_UNUSED).bits(), os);
        self.registers.status.insert(Flags::PS_DISABLE_INTERRUPTS);
        self.source = None;
        self.jump_through(vector, cost::INTERRUPT, os);
    }

    fn dispatch_nmi(&mut self, os: &mut Os) {
        if os.board.registers[NMIST] & DLI != 0 {
            return self.jump_through(VDSLST, cost::ENTER_NMI, os);
        }
        self.registers.status.remove(Flags::PS_DECIMAL_MODE);
        let Registers { accumulator, index_x, index_y, .. } = self.registers;
        [accumulator, index_x, index_y].into_iter().for_each(|value| self.push(value, os));
        os.board.registers[NMIST] = 0;
        self.jump_through(VVBLKI, cost::ENTER_NMI, os);
    }

    /// Acknowledges the first of POKEY's interrupts that is pending, and goes to its routine with
    /// the accumulator on the stack. With none pending, the cause was BRK.
    fn dispatch_irq(&mut self, os: &mut Os) {
        self.push(self.registers.accumulator, os);
        let pending = os.board.pokey.pending_interrupts;
        let found = IRQ_CAUSES.iter().position(|(bit, _)| pending & bit != 0);
        let tried = 2 + found.unwrap_or(IRQ_CAUSES.len()) as u32;
        self.charge(cost::DISPATCH_IRQ + cost::IRQ_CAUSE * tried, os);
        self.registers.program_counter = match found.map(|index| IRQ_CAUSES[index]) {
            Some((bit, vector)) => {
                os.board.write_pokey(IRQEN, !bit);
                os.board.write_pokey(IRQEN, os.board.memory[POKMSK]);
                os.board.memory.word(vector)
            }
            None if self.saved_flags(2, os).contains(Flags::PS_BRK) => os.board.memory.word(VBREAK),
            None => rom::EXIT_IRQ,
        };
    }

    fn run_vertical_blank(&mut self, os: &mut Os) {
        // The flags of the code that was interrupted are under the three saved registers.
        let masked = self.saved_flags(4, os).contains(Flags::PS_DISABLE_INTERRUPTS);
        let critical = masked || os.board.memory[CRITIC] != 0;
        let routines = os.serve_vertical_blank(critical);
        self.registers.status.set(Flags::PS_DISABLE_INTERRUPTS, critical);
        self.registers.program_counter =
            if critical { rom::EXIT_VERTICAL_BLANK } else { AFTER_TIMERS };
        for routine in routines.into_iter().rev().flatten() {
            self.push_word(self.registers.program_counter.wrapping_sub(1), os);
            self.registers.program_counter = routine;
        }
    }

    fn saved_flags(&self, depth: u8, os: &Os) -> Flags {
        let place = self.registers.stack_pointer.0.wrapping_add(depth);
        Flags::from_bits_truncate(os.board.memory[STACK_PAGE + u16::from(place)])
    }

    fn jump_through(&mut self, vector: u16, cycles: Cycles, os: &mut Os) {
        self.charge(cycles, os);
        self.registers.program_counter = os.board.memory.word(vector);
    }

    fn return_from_interrupt(&mut self, os: &mut Os) {
        const RTI: Cycles = Cycles(6);
        self.charge(RTI, os);
        self.registers.status = Flags::from_bits_truncate(self.pull(os));
        self.registers.program_counter = self.pull_word(os);
    }
}
