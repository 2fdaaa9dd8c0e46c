//! The whole computer: who has the processor next, and what an observer sees.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use octant_machine::{
    Cell, Counters, Diagnostic, Failure, FailureKind, Frame, Input, Machine, NoProbe, PeriodTime,
    Picture, Probe, SiteId, SourceMap, Stop, Trace, Variable, VideoMemory, Work,
};

use crate::basic::{self, Basic, Exit};
use crate::hardware::antic::describe_display_list;
use crate::hardware::clock::{self, Event, FRAME_CYCLES};
use crate::hardware::registers::{DLI, NMIEN, NMIST, VBI};
use crate::os::{Missing, Os, rom};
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
            if self.os.board.clock.event_is_due() {
                self.serve_event();
                continue;
            }
            if let Some(outcome) = &self.outcome {
                return outcome.clone();
            }
            let (vigil, clock) = (&mut self.os.vigil, &mut self.os.board.clock);
            let waiting = vigil.wait.is_some();
            if waiting
                && (!std::mem::replace(&mut vigil.announced, true) || clock.is_past_deadline())
            {
                return Stop::WaitingForKey;
            }
            if clock.is_past_deadline() {
                return Stop::Deadline;
            }
            if self.processor.is_running(waiting) {
                self.run_processor(probe);
            } else if waiting {
                clock.charge_for(Work::Waiting, clock.until_pause(), probe);
            } else {
                self.run_basic(probe);
            }
        }
    }

    #[inline]
    fn serve_event(&mut self) {
        let (os, is_live) = (&mut self.os, self.outcome.is_none());
        let (event, late) = os.board.clock.due_event();
        let enabled = os.board.registers[NMIEN];
        match event {
            Event::EndOfFrame => return os.board.start_frame(),
            Event::DisplayListInterrupt => {
                os.board.registers[NMIST] = DLI;
                if enabled & DLI != 0 && is_live {
                    self.processor.display_list_interrupt(late, os);
                }
            }
            Event::VerticalBlank => {
                os.board.registers[NMIST] = VBI;
                os.start_vertical_blank();
                if enabled & VBI != 0 {
                    self.processor.vertical_blank_interrupt(late, os, is_live);
                }
            }
        }
        os.board.clock.pass_event();
    }

    fn run_basic<P: Probe>(&mut self, probe: &mut P) {
        match self.basic.run(&mut self.os, probe) {
            Exit::Paused => {}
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
            Exit::Unsupported(missing) => {
                self.fail(FailureKind::Unsupported, explain(Fault::Missing(missing)))
            }
        }
    }

    fn run_processor<P: Probe>(&mut self, probe: &mut P) {
        if let Err(fault) = self.processor.run(&mut self.os, probe) {
            self.processor.reset();
            self.fail(FailureKind::Unsupported, explain(fault));
        } else if P::ON
            && !self.processor.is_running(false)
            && let Some(site) = self.basic.last_site()
        {
            probe.resume(site, self.now());
        }
    }

    fn fail(&mut self, kind: FailureKind, message: String) {
        let (site, line) = (self.site(), self.basic.line_number().map(u32::from));
        self.outcome = Some(Stop::Failed(Failure { kind, message, site, line }));
    }

    /// The machine as the screen shows it. A program that has stopped or waits is not run on, but
    /// the display and its interrupts would go on, so a copy is given a few frames for them.
    fn shown(&self) -> Cow<'_, Self> {
        if self.outcome.is_none() && self.os.vigil.wait.is_none() {
            return Cow::Borrowed(self);
        }
        let mut idle = self.clone();
        idle.os.idle();
        idle.outcome = None;
        idle.run(
            self.now() + clock::duration(SETTLING_FRAMES * u64::from(FRAME_CYCLES)),
            &mut NoProbe,
        );
        Cow::Owned(idle)
    }
}

fn explain(fault: Fault) -> String {
    match fault {
        Fault::Rom(address) => {
            format!(
                "machine code went to ${address:04X} ({}), which Octant does not provide",
                rom::name(address)
            )
        }
        Fault::Jammed(address) => {
            format!("the 6502 jammed: the byte at ${address:04X} is not an instruction")
        }
        Fault::EmptyMemory(address) => {
            format!(
                "machine code went to ${address:04X}, where memory is empty: is the routine loaded?"
            )
        }
        Fault::Missing(Missing::DeviceHandler) => {
            "a program's own device handlers are not emulated".to_owned()
        }
        Fault::Missing(Missing::RamUnderRom) => {
            "the RAM under the ROMs (PORTB, 54017) is not emulated".to_owned()
        }
        Fault::Missing(Missing::Dos) => {
            "the DOS statement needs DOS's menu, which Octant does not provide".to_owned()
        }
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
        match input {
            _ if self.outcome.is_some() => {}
            Input::Press(stroke) => self.os.press(stroke),
            Input::Release(key) => self.os.board.controls.release(key),
            Input::Mouse { .. } | Input::Joystick { .. } | Input::Paddle { .. } => {}
        }
    }

    fn wants_key(&self) -> bool {
        self.os.vigil.wanted != 0
    }

    fn snapshot(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }

    fn snapshot_size(&self) -> usize {
        size_of::<Self>() + self.os.size() + self.basic.size()
    }

    fn state_hash(&self) -> u64 {
        let state = (&self.os, &self.basic, &self.processor, self.outcome.is_some());
        BuildHasherDefault::<DefaultHasher>::new().hash_one(state)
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
