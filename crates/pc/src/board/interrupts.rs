//! Stopping points: deadlines, hardware interrupts, and the end of the program.

use octant_machine::{PeriodTime, Probe, Work};

use super::Board;
use crate::FarPtr;
use crate::cpu::Reg;
use crate::devices::Irq;
use crate::map::rom;

/// Why the computer cannot go on for now. The last three are final.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pause {
    Deadline,
    WaitingForKey,
    /// The program asked DOS to end it.
    Exit(u8),
    /// The processor raised an exception that Turbo Pascal reports by this number.
    RuntimeError(u16),
    /// What the program needs and is not emulated, as a message.
    Unsupported(String),
}

impl Board {
    pub fn set_deadline(&mut self, deadline: PeriodTime) {
        self.deadline = deadline;
        self.schedule();
    }

    pub(crate) fn deliverable(&self) -> Option<Irq> {
        self.pic.pending().filter(|_| self.cpu.flags.interrupts)
    }

    pub(crate) fn next_event(&self) -> PeriodTime {
        let devices = [self.pit.next_tick(), self.keyboard.next_send(), self.idle.sleep_at()];
        devices.into_iter().flatten().fold(self.deadline, PeriodTime::min)
    }

    /// Sets the clock's horizon from the state alone, so that slicing cannot move an interrupt.
    pub fn schedule(&mut self) {
        let urgent = self.ending.is_some() || self.idle.is_asleep() || self.deliverable().is_some();
        self.clock.set_horizon(if urgent { PeriodTime::ZERO } else { self.next_event() });
    }

    /// Call this when the interrupt flag may have been set.
    #[inline]
    pub fn unmask(&mut self) {
        if self.pic.has_requests() {
            self.schedule();
        }
    }

    pub fn vector(&self, number: u8) -> FarPtr {
        self.peek32(u32::from(number) * 4).into()
    }

    pub fn set_vector(&mut self, number: u8, handler: FarPtr) {
        self.poke32(u32::from(number) * 4, handler.into());
    }

    pub fn interrupt(&mut self, number: u8) {
        self.push(self.cpu.flags());
        self.push_far(self.cpu.location());
        self.cpu.flags.interrupts = false;
        self.cpu.jump(self.vector(number));
    }

    /// Returns from an interrupt: pops CS:IP and the flags.
    pub fn iret(&mut self) {
        let back = self.pop_far();
        let flags = self.pop();
        self.cpu.jump(back);
        self.cpu.set_flags(flags);
        self.unmask();
    }

    /// Ends the program at the next stopping point. The first reason stands.
    #[cold]
    pub fn end(&mut self, reason: Pause) {
        self.ending.get_or_insert(reason);
        self.schedule();
    }

    #[cold]
    pub fn unsupported(&mut self, what: impl std::fmt::Display) {
        self.end(Pause::Unsupported(format!("{what} is not supported")));
    }

    /// Forgets a final [`Pause`], so that the program's exit procedures can run.
    pub fn clear_ending(&mut self) {
        self.ending = None;
        self.schedule();
    }

    /// Whether the program has taken over an interrupt.
    pub fn is_hooked(&self, number: u8) -> bool {
        self.vector(number) != rom::handler(number)
    }

    #[cold]
    pub fn unknown_service(&mut self, number: u8) {
        let kind = match number {
            0x10 => "the video BIOS",
            0x13 | 0x25 | 0x26 => "the disk",
            0x14 => "the serial port",
            0x15 | 0x16 | 0x1A => "the BIOS",
            0x21 | 0x27 => "DOS",
            0x33 => "the mouse driver",
            _ => "no handler",
        };
        let function = self.cpu.get(Reg::Ax);
        self.unsupported(format!("interrupt {number:02X}h ({kind}) with AX={function:04X}h"));
    }

    /// Lets time pass, with interrupts served, before the code at CS:IP goes on.
    pub fn wait_in_rom(&mut self, until: PeriodTime) {
        self.push_far(self.cpu.location());
        (0..4).rev().for_each(|word| self.push((until.nanos() >> (16 * word)) as u16));
        self.cpu.jump(rom::WAIT);
    }

    /// The routine at [`rom::WAIT`].
    pub fn continue_wait<P: Probe>(&mut self, probe: &mut P) {
        let until = u64::from_le_bytes(self.peek(self.stack_top().linear()));
        if self.wait_until(PeriodTime::from_nanos(until), probe) {
            (0..4).for_each(|_| _ = self.pop());
            let back = self.pop_far();
            self.cpu.jump(back);
        }
    }

    pub fn halt_until_interrupt(&mut self) {
        match self.pit.next_tick().filter(|_| self.cpu.flags.interrupts) {
            Some(tick) => self.wait_in_rom(tick),
            None => self.unsupported("halting the processor for good (`hlt`)"),
        }
    }

    /// Returns whether `moment` has come. The wait stops early when the clock is due.
    pub fn wait_until<P: Probe>(&mut self, moment: PeriodTime, probe: &mut P) -> bool {
        probe.work(Work::Waiting, self.clock.pass_until(moment));
        self.clock.now() >= moment
    }

    /// An exception, whose return address is the instruction that raised it.
    #[cold]
    pub fn fault(&mut self, number: u8, place: FarPtr) {
        self.cpu.jump(place);
        self.interrupt(number);
    }
}
