//! The whole computer: whether BASIC or machine code runs next, and what an observer sees.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault};
use std::sync::Arc;

use octant_machine::{
    Cell, Counters, Diagnostic, Failure, FailureKind, Frame, Input, Machine, NoProbe, PeriodTime,
    Picture, Probe, SiteId, SoundUpdate, SourceMap, StateHasher, Stop, Trace, Variable,
    VideoMemory, Work,
};

use crate::basic::{self, Basic, Exit, Unsupported};
use crate::costs::Cycles;
use crate::hardware::antic::describe_display_list;
use crate::hardware::clock::{self, Event, FRAME_CYCLES};
use crate::hardware::registers::{DLI, NMIEN, NMIST, VBI};
use crate::os::idle::Wait;
use crate::os::{Os, rom};
use crate::processor::{Fault, Processor};

/// Enough for a vertical blank to copy the shadow registers and a whole frame to show them.
const SETTLING_FRAMES: u64 = 3;

#[derive(Clone)]
pub struct Atari {
    pub os: Os,
    pub basic: Basic,
    pub processor: Processor,
    pub sources: Arc<SourceMap>,
    pub warnings: Arc<[Diagnostic]>,
    /// Why the program is over, once it is.
    pub outcome: Option<Stop>,
}

impl Atari {
    fn run<P: Probe>(&mut self, deadline: PeriodTime, probe: &mut P) -> Stop {
        self.os.board.clock.set_deadline(deadline);
        loop {
            while self.os.board.clock.event_is_due() {
                self.serve_event();
            }
            if let Some(outcome) = &self.outcome {
                return outcome.clone();
            }
            self.processor.take_pending_irq(Cycles(0), &mut self.os);
            if self.os.idle.wait.is_some()
                && !self.os.idle.reported
                && !self.processor.is_in_interrupt()
                && self.os.check_wait()
            {
                self.os.idle.reported = true;
                return Stop::WaitingForKey;
            }
            let (idle, clock) = (&self.os.idle, &mut self.os.board.clock);
            if clock.is_past_deadline() {
                return if idle.reported { Stop::WaitingForKey } else { Stop::Deadline };
            }
            let waiting = idle.wait.is_some();
            if self.processor.is_running(waiting) {
                self.run_processor(probe);
            } else if waiting {
                clock.charge_for(Work::Waiting, clock.until_pause(), probe);
            } else {
                self.run_basic(probe);
            }
        }
    }

    #[inline(always)]
    fn serve_event(&mut self) {
        let (os, is_running) = (&mut self.os, self.outcome.is_none());
        let (event, late) = os.board.clock.due_event();
        let enabled = os.board.registers[NMIEN];
        match event {
            Event::EndOfFrame => return os.board.start_frame(),
            Event::Alarm => {
                os.board.run_timers();
                if is_running {
                    self.processor.take_pending_irq(late, os);
                }
                return;
            }
            Event::DisplayListInterrupt => {
                os.board.registers[NMIST] = DLI;
                if enabled & DLI != 0 && is_running {
                    self.processor.take_nmi(late, os);
                }
            }
            Event::VerticalBlank => {
                os.board.registers[NMIST] = VBI;
                os.start_vertical_blank();
                if enabled & VBI != 0 {
                    self.processor.take_vertical_blank(late, os, is_running);
                }
            }
        }
        os.board.clock.pass_event();
    }

    fn run_basic<P: Probe>(&mut self, probe: &mut P) {
        match self.basic.run(&mut self.os, probe) {
            Exit::Paused => {
                if let Some(call) = self.os.handler_call.take()
                    && let Err(fault) = self.processor.call_handler(call, &mut self.os)
                {
                    self.stop_for(fault);
                }
            }
            Exit::Call(words) => self.processor.call(&words, &mut self.os),
            Exit::Ended => self.outcome = Some(Stop::Ended),
            Exit::Failed(error) => {
                let place = self
                    .basic
                    .line_number()
                    .map(|line| format!(" at line {line}"))
                    .unwrap_or_default();
                self.fail(
                    FailureKind::Error(error.0.into()),
                    format!("error {}{place}: {}", error.0, error.cause()),
                );
            }
            Exit::Unsupported(what) => {
                let message = match what {
                    Unsupported::Dos => {
                        "the DOS statement needs DOS's menu, which Octant does not provide"
                    }
                    Unsupported::BasicSwitchedOff => {
                        "the program switched BASIC's ROM off (PORTB, 54017) while BASIC was running"
                    }
                };
                self.fail(FailureKind::Unsupported, message.to_owned());
            }
        }
    }

    #[inline(never)]
    fn run_processor<P: Probe>(&mut self, probe: &mut P) {
        if let Err(fault) = self.processor.run(&mut self.os, probe) {
            self.stop_for(fault);
        } else if P::ON
            && !self.processor.is_running(false)
            && let Some(site) = self.basic.last_site()
        {
            probe.resume(site, self.now());
        }
    }

    fn stop_for(&mut self, fault: Fault) {
        self.processor.reset();
        self.os.idle.in_interrupt = false;
        let has_no_vectors = self.os.board.memory.word(rom::NMI_VECTOR) == 0;
        let message = match fault {
            Fault::Restart => return self.outcome = Some(Stop::Ended),
            _ if has_no_vectors => {
                "an interrupt came while the operating system's ROM was switched off (PORTB, 54017)"
                    .to_owned()
            }
            Fault::Rom(address) => format!(
                "machine code went to ${address:04X} ({}), which Octant does not provide",
                rom::name(address)
            ),
            Fault::Jammed(address) => {
                format!("the 6502 jammed: the byte at ${address:04X} is not an instruction")
            }
            Fault::EmptyMemory(address) => format!(
                "machine code went to ${address:04X}, where memory is empty: is the routine loaded?"
            ),
            Fault::EndlessHandlerCalls => {
                "the program's device handler calls itself without end".to_owned()
            }
        };
        self.fail(FailureKind::Unsupported, message);
    }

    fn fail(&mut self, kind: FailureKind, message: String) {
        let (site, line) = (self.site(), self.basic.line_number().map(u32::from));
        self.outcome = Some(Stop::Failed(Failure { kind, message, site, line }));
    }

    /// The machine as the screen shows it. A program that has stopped or waits is not run on, but
    /// the display and its interrupts would go on, so a copy is given a few frames for them.
    fn shown(&self) -> Cow<'_, Self> {
        if self.outcome.is_none() && !self.os.idle.reported {
            return Cow::Borrowed(self);
        }
        let mut copy = self.clone();
        (copy.os.idle.wait, copy.os.idle.reported) = (Some(Wait::Forever), true);
        copy.outcome = None;
        copy.run(
            self.now() + clock::duration(SETTLING_FRAMES * u64::from(FRAME_CYCLES)),
            &mut NoProbe,
        );
        Cow::Owned(copy)
    }
}

impl Machine for Atari {
    fn run_until(&mut self, deadline: PeriodTime) -> Stop {
        self.run(deadline, &mut NoProbe)
    }

    fn run_traced(&mut self, deadline: PeriodTime, trace: &mut Trace) -> Stop {
        let lost = self.os.board.clock.lost_to_display();
        let stop = self.run(deadline, trace);
        trace.work(Work::Display, self.os.board.clock.lost_to_display() - lost);
        stop
    }

    fn now(&self) -> PeriodTime {
        self.os.board.clock.now()
    }

    fn input(&mut self, input: Input) {
        if self.outcome.is_none() {
            self.os.input(input);
        }
    }

    fn wants_key(&self) -> bool {
        self.os.idle.wanted != 0
    }

    fn take_sound(&mut self) -> SoundUpdate {
        let board = &mut self.os.board;
        board.pokey.sound.take(board.clock.beam_time())
    }

    fn stop_sound_log(&mut self) {
        self.os.board.pokey.sound.stop();
    }

    fn snapshot(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }

    fn snapshot_size(&self) -> usize {
        size_of::<Self>() + self.os.size() + self.basic.size()
    }

    fn state_hash(&self) -> u64 {
        let state = (&self.os, &self.basic, &self.processor, self.outcome.is_some());
        BuildHasherDefault::<StateHasher>::new().hash_one(state)
    }

    fn model(&self) -> &str {
        "Atari 800XL, NTSC"
    }

    fn times_are_estimates(&self) -> bool {
        false
    }

    fn sources(&self) -> &Arc<SourceMap> {
        &self.sources
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    fn site(&self) -> Option<SiteId> {
        let in_basic = self.outcome.is_none() && !self.processor.is_running(false);
        self.processor.site().or(if in_basic { self.basic.site() } else { self.basic.last_site() })
    }

    fn counters(&self) -> Counters {
        self.os.counters
    }

    fn variables(&self) -> Vec<Variable> {
        basic::variables(&self.os.board.memory)
    }

    fn frame(&self) -> Frame {
        self.shown().os.view().frame()
    }

    fn picture(&self) -> Option<Picture> {
        self.os.former_view().unwrap_or(self.os.view()).picture()
    }

    fn picture_frame(&self) -> Frame {
        self.os.former_view().map_or_else(|| self.frame(), |view| view.frame())
    }

    fn colour_registers(&self) -> Vec<u8> {
        self.os.former_view().unwrap_or(self.os.view()).colour_registers()
    }

    fn cells(&self) -> Vec<Option<Cell>> {
        let board = &self.shown().os.board;
        board.raster().cells(&board.memory)
    }

    fn video_memory(&self) -> VideoMemory {
        let board = &self.shown().os.board;
        VideoMemory::DisplayList(describe_display_list(
            &board.memory,
            board.raster().display_list(),
        ))
    }

    fn text_screen(&self) -> Vec<String> {
        self.os.view().text()
    }

    fn output(&self) -> String {
        self.os.transcript.text()
    }
}
