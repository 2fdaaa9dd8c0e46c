//! Stopping points: deadlines, hardware interrupts, and the end of the program.

use octant_machine::{PeriodTime, Probe, Work};

use crate::devices::Irq;
use crate::{FarPtr, Pc};

/// The opcode at which [`Pc::run`] hands control to its caller.
pub const TRAP: u8 = 0xF1;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attention {
    Proceed,
    /// A handler of the program's must run. Point CS:IP at where to go on, and call [`Pc::run`].
    Interrupt,
}

impl Pc {
    pub fn set_deadline(&mut self, deadline: PeriodTime) {
        self.deadline = deadline;
        self.rearm();
    }

    /// Attends to whatever made the clock [due](crate::Clock::due). After a [`Pause`] that is not
    /// final, call it again from the same place.
    #[inline(never)]
    pub fn service<P: Probe>(&mut self, probe: &mut P) -> Result<Attention, Pause> {
        let outcome = self.attend(probe);
        self.rearm();
        outcome
    }

    fn attend<P: Probe>(&mut self, probe: &mut P) -> Result<Attention, Pause> {
        loop {
            if let Some(ending) = &self.board.ending {
                return Err(ending.clone());
            }
            if self.board.key_watch.take_announcement() {
                return Err(Pause::WaitingForKey);
            }
            let now = self.clock.now();
            if now >= self.deadline {
                let waiting = self.board.key_watch.is_waiting();
                return Err(if waiting { Pause::WaitingForKey } else { Pause::Deadline });
            }
            if self.board.pit.take_tick(now) {
                self.board.pic.raise(Irq::Timer);
            }
            if self.board.keyboard.send(now) {
                self.board.pic.raise(Irq::Keyboard);
                self.board.key_watch.wake();
            }
            if let Some(irq) = self.deliverable().filter(|_| !self.cpu.is_loading_stack(now)) {
                if !self.serve_in_bios(irq) {
                    self.board.key_watch.wake();
                    return Ok(Attention::Interrupt);
                }
            } else if self.board.key_watch.is_asleep() {
                self.clock.set_horizon(self.next_event());
                probe.work(Work::Waiting, self.clock.pass_until(self.deadline));
            } else {
                return Ok(Attention::Proceed);
            }
        }
    }

    /// Runs machine code from CS:IP until that points at a [`TRAP`] in RAM.
    pub fn run<P: Probe>(&mut self, probe: &mut P) -> Result<(), Pause> {
        loop {
            while self.clock.due() && self.service(probe)? == Attention::Interrupt {
                if let Some(irq) = self.deliverable() {
                    self.board.pic.acknowledge(irq);
                    self.interrupt(irq.vector());
                    self.rearm();
                }
            }
            if self.run_x86(probe) && !self.enter_rom(probe) {
                return Ok(());
            }
        }
    }

    fn deliverable(&self) -> Option<Irq> {
        self.board.pic.pending().filter(|_| self.cpu.flags.interrupts)
    }

    fn next_event(&self) -> PeriodTime {
        let devices = [self.board.pit.next_tick(), self.board.keyboard.next_send()];
        devices.into_iter().flatten().fold(self.deadline, PeriodTime::min)
    }

    /// Sets the clock's horizon from the state alone, so that slicing cannot move an interrupt.
    pub(crate) fn rearm(&mut self) {
        let urgent = self.board.ending.is_some()
            || self.board.key_watch.is_asleep()
            || self.deliverable().is_some();
        self.clock.set_horizon(if urgent { PeriodTime::ZERO } else { self.next_event() });
    }

    /// Call this when the interrupt flag may have been set.
    #[inline]
    pub(crate) fn unmask(&mut self) {
        if self.board.pic.has_requests() {
            self.rearm();
        }
    }

    pub(crate) fn vector(&self, number: u8) -> FarPtr {
        self.peek32(u32::from(number) * 4).into()
    }

    pub(crate) fn set_vector(&mut self, number: u8, handler: FarPtr) {
        self.poke32(u32::from(number) * 4, handler.into());
    }

    pub(crate) fn interrupt(&mut self, number: u8) {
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
    pub(crate) fn end(&mut self, reason: Pause) {
        self.board.ending.get_or_insert(reason);
        self.rearm();
    }

    #[cold]
    pub(crate) fn unsupported(&mut self, what: impl std::fmt::Display) {
        self.end(Pause::Unsupported(format!("{what} is not supported")));
    }

    /// Forgets a final [`Pause`], so that the program's exit procedures can run.
    pub fn clear_ending(&mut self) {
        self.board.ending = None;
        self.rearm();
    }
}
