//! The whole computer, and the loop that runs it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use octant_machine::{
    Counters, Diagnostic, DiagnosticKind, Input, Key, Keystroke, NoProbe, Preload, Probe, Setup,
    SiteId, SoundLog, Work,
};

use crate::bios::Served;
use crate::board::{Board, Pause};
use crate::clock::Clock;
use crate::costs::firmware;
use crate::devices::Irq;
use crate::dos::Dos;
use crate::font::shown_as;
use crate::map::{RAM_END, RAM_SIZE, rom, vector};
use crate::timing::{MODELS, Model};
use crate::x86::{CodeSites, DecodeCache};
use crate::{bios, x86, x87};

const INT_OPCODE: u8 = 0xCD;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attention {
    Proceed,
    /// A handler of the program's must run. Point CS:IP at where to go on, and call [`Pc::run`].
    Interrupt,
}

/// Everything that a program can see or change. Its hash is of that state alone.
#[derive(Clone)]
pub struct Pc {
    pub board: Board,
    pub dos: Dos,
    decoded: DecodeCache,
}

impl Pc {
    /// A computer that has booted into 80 by 25 text, with an empty screen.
    pub fn new(setup: &Setup) -> Result<Self, Diagnostic> {
        let model = find_model(setup.model.as_deref())?;
        let mut board = Board::new(model, setup.time_of_day);
        board.code_page = setup.code_page.unwrap_or_default();
        bios::boot(&mut board, setup.time_of_day);
        let dos = Dos::boot(&mut board, setup);
        // The program's time begins now.
        board.clock = Clock::new(model);
        board.counters = Counters::default();
        let mut pc = Self { board, dos, decoded: DecodeCache::default() };
        setup.preloads.iter().try_for_each(|preload| pc.preload(preload))?;
        Ok(pc)
    }

    fn preload(&mut self, preload: &Preload) -> Result<(), Diagnostic> {
        match preload {
            Preload::Bytes { name, address, bytes } => {
                let place = self.board.ram[..RAM_END as usize].get_mut(*address as usize..);
                let place =
                    place.and_then(|rest| rest.get_mut(..bytes.len())).ok_or_else(|| {
                        Diagnostic::error(
                            DiagnosticKind::Limit,
                            format!("{name} does not fit in 640 KB at ${address:X}"),
                        )
                    })?;
                place.copy_from_slice(bytes);
                Ok(())
            }
            Preload::Assembly { source, .. } => Err(Diagnostic::error(
                DiagnosticKind::OtherLanguage,
                format!("{} is 6502 source, which a PC cannot load", source.name()),
            )),
        }
    }

    /// The computer in words.
    pub fn model(&self) -> &'static str {
        self.board.model.name
    }

    pub fn input(&mut self, input: Input) {
        let board = &mut self.board;
        let now = board.clock.now();
        // The keyboard knows the characters of code page 437 by their bytes.
        let page = board.code_page;
        let by_byte = |key| match key {
            Key::Char(typed) if !typed.is_ascii() => {
                page.encode_char(typed).map(|byte| Key::Char(shown_as(byte)))
            }
            key => Some(key),
        };
        match input {
            Input::Press(keystroke) => by_byte(keystroke.key)
                .into_iter()
                .for_each(|key| board.keyboard.press(Keystroke { key, ..keystroke }, now)),
            Input::Release(key) => {
                by_byte(key).into_iter().for_each(|key| board.keyboard.release(key, now))
            }
            Input::Mouse { x, y, buttons } => bios::move_mouse(board, x, y, buttons),
            Input::Joystick { .. } | Input::Paddle { .. } => {}
        }
        board.idle.note_input(input);
        board.schedule();
    }

    /// The log of what drives the speaker.
    pub fn speaker(&mut self) -> &mut SoundLog {
        &mut self.board.pit.speaker
    }

    pub fn set_code_sites(&mut self, sites: Arc<CodeSites>) {
        self.decoded = DecodeCache::new(sites);
    }

    /// The statement at CS:IP, if it is one of inline assembler.
    pub fn code_site(&self) -> Option<SiteId> {
        self.decoded.site_at(self.board.cpu.location())
    }

    /// About how many bytes a clone takes.
    pub fn snapshot_size(&self) -> usize {
        size_of::<Self>() + RAM_SIZE + self.video_size() + self.dos.size()
    }

    /// Handles whatever made the clock [due](crate::Clock::due). After a [`Pause`] that is not
    /// final, call it again from the same place.
    #[inline(never)]
    pub fn service<P: Probe>(&mut self, probe: &mut P) -> Result<Attention, Pause> {
        let outcome = self.serve_events(probe);
        self.board.schedule();
        outcome
    }

    fn serve_events<P: Probe>(&mut self, probe: &mut P) -> Result<Attention, Pause> {
        loop {
            if let Some(ending) = &self.board.ending {
                return Err(ending.clone());
            }
            self.board.idle.sleep_if_due(self.board.clock.now());
            if self.board.idle.take_unreported_wait() {
                return Err(Pause::WaitingForKey);
            }
            let now = self.board.clock.now();
            if now >= self.board.deadline {
                let waiting = self.board.idle.is_waiting();
                return Err(if waiting { Pause::WaitingForKey } else { Pause::Deadline });
            }
            if self.board.pit.take_tick(now) {
                self.board.pic.raise(Irq::Timer);
            }
            if self.board.keyboard.send(now) {
                self.board.pic.raise(Irq::Keyboard);
                self.board.idle.wake();
            }
            if let Some(irq) =
                self.board.deliverable().filter(|_| !self.board.cpu.is_loading_stack(now))
            {
                if !bios::serve_irq(&mut self.board, irq) {
                    self.board.idle.wake();
                    return Ok(Attention::Interrupt);
                }
            } else if self.board.idle.is_asleep() {
                self.board.clock.set_horizon(self.board.next_event());
                probe.work(Work::Waiting, self.board.clock.pass_until(self.board.deadline));
            } else {
                return Ok(Attention::Proceed);
            }
        }
    }

    /// Runs machine code from CS:IP until that points at a [`TRAP`](crate::TRAP) that is not the BIOS's or DOS's.
    pub fn run<P: Probe>(&mut self, probe: &mut P) -> Result<(), Pause> {
        loop {
            while self.board.clock.due() && self.service(probe)? == Attention::Interrupt {
                if let Some(irq) = self.board.deliverable() {
                    self.board.pic.acknowledge(irq);
                    self.board.interrupt(irq.vector());
                    self.board.schedule();
                }
            }
            if x86::run(&mut self.board, &mut self.decoded, probe) && !self.enter_rom(probe) {
                return Ok(());
            }
        }
    }

    /// The first stretch of [`Pc::run`], for a clock that is not due. Returns whether it has come to
    /// a trap with the clock still not due; if not, `run` goes on.
    #[inline]
    pub fn run_to_trap(&mut self) -> bool {
        x86::run(&mut self.board, &mut self.decoded, &mut NoProbe)
    }

    /// Runs the firmware routine whose trap CS:IP points at, or returns `false` if there is none.
    #[inline]
    fn enter_rom<P: Probe>(&mut self, probe: &mut P) -> bool {
        let place = self.board.cpu.location();
        let address = place.linear();
        let Some(handler) = address.checked_sub(rom::HANDLERS.linear()) else { return false };
        if let Ok(number) = u8::try_from(handler) {
            self.handle_interrupt(number, probe);
        } else if address == rom::WAIT.linear() {
            self.board.continue_wait(probe);
        } else if address.wrapping_sub(rom::LIBRARY.linear()) < rom::LIBRARY_SLOTS.into() {
            return false;
        } else {
            self.board.unsupported(format!("a jump into the ROM at {place}"));
        }
        true
    }

    #[inline(never)]
    fn handle_interrupt<P: Probe>(&mut self, number: u8, probe: &mut P) {
        let board = &mut self.board;
        match number {
            vector::TIMER => {
                board.clock.charge(firmware::HARDWARE_INTERRUPT);
                bios::count_tick(board);
                return board.cpu.jump(rom::TIMER_TAIL);
            }
            vector::MOUSE if bios::call_mouse_handler(board) => return,
            _ => {}
        }
        // Returning first lets a service answer in the caller's own flags.
        board.iret();
        let served = match number {
            _ if Dos::serves(number) => self.dos.interrupt(board, number, probe),
            0x02 => {
                x87::report_exception(board);
                Served::Done
            }
            _ if x87::EMULATOR_VECTORS.contains(&number) => {
                x87::emulate(board, number, probe);
                Served::Done
            }
            _ => bios::serve(board, number, probe),
        };
        if served == Served::Blocked {
            board.interrupt(number);
            board.cpu.jump(rom::handler(number));
            return board.wait_for_key();
        }
        board.clock.charge(firmware::SERVICE);
        let call = board.cpu.location().plus(2u16.wrapping_neg());
        if board.ending.is_some() && board.peek(call.linear()) == [INT_OPCODE, number] {
            // The instruction to blame is the call.
            board.cpu.jump(call);
        }
    }
}

fn find_model(id: Option<&str>) -> Result<&'static Model, Diagnostic> {
    let Some(id) = id else { return Ok(&MODELS[0]) };
    MODELS.iter().find(|model| model.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
        Diagnostic::error(DiagnosticKind::UnknownName, format!("there is no PC model `{id}`"))
            .with_help(format!(
                "choose one of {}",
                MODELS.each_ref().map(|model| model.id).join(", ")
            ))
    })
}

impl Hash for Pc {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.board, &self.dos).hash(state);
    }
}
