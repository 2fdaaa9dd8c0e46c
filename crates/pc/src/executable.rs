//! A DOS executable as a [`Machine`]. It has no statements, so nothing in it can be traced to a line.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use octant_machine::{
    Cell, Counters, Diagnostic, DiagnosticKind, Failure, FailureKind, Frame, Input, Machine,
    NoProbe, PeriodTime, Picture, Probe, Setup, SiteId, SoundUpdate, Source, SourceMap,
    StateHasher, Stop, Trace, Variable, VideoMemory,
};

use crate::timing::MODELS;
use crate::{DosError, Pause, Pc};

#[derive(Clone)]
struct Executable {
    pc: Pc,
    sources: Arc<SourceMap>,
    needs_coprocessor: bool,
    ending: Option<Stop>,
}

/// Loads the .EXE or .COM file `name`, whose bytes are `file`. `source` is only shown beside it.
///
/// If no model is asked for and it refuses to start without a coprocessor, it gets the model that has one.
pub fn load_executable(
    source: &Source,
    name: &str,
    file: &[u8],
    setup: &Setup,
) -> Result<Box<dyn Machine>, Diagnostic> {
    if let Some(system) = other_system(file) {
        let message = format!("{name} is a program for {system}, not for DOS in real mode");
        return Err(Diagnostic::error(DiagnosticKind::Unsupported, message));
    }
    let on = |model: Option<&str>| {
        loaded(name, file, &Setup { model: model.map(Into::into), ..setup.clone() })
    };
    let fitted = MODELS.iter().find(|model| model.has_fpu).map(|model| model.id);
    // One with its own emulator also looks for the chip, and may then fail for another reason.
    let mut trial = on(None)?;
    let needs_coprocessor = match early_failure(&mut trial) {
        Some(code) if trial.board.fpu.was_missed => early_failure(&mut on(fitted)?) != Some(code),
        _ => false,
    };
    let pc = on(setup.model.as_deref().or(fitted.filter(|_| needs_coprocessor)))?;
    let sources = Arc::new(SourceMap { files: vec![source.clone()], sites: Vec::new() });
    Ok(Box::new(Executable { pc, sources, needs_coprocessor, ending: None }))
}

fn loaded(name: &str, file: &[u8], setup: &Setup) -> Result<Pc, Diagnostic> {
    let mut pc = Pc::new(setup)?;
    let own_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    pc.dos.load(&mut pc.board, own_name, file).map_err(|error| match error {
        DosError::OUT_OF_MEMORY => {
            Diagnostic::error(DiagnosticKind::Limit, format!("{name} does not fit in 640 KB"))
        }
        _ => Diagnostic::error(
            DiagnosticKind::Damaged,
            format!("{name} is not a whole DOS executable"),
        ),
    })?;
    Ok(pc)
}

/// The exit code of a program that gives up in the time that unpacking itself may take.
fn early_failure(trial: &mut Pc) -> Option<u8> {
    trial.board.set_deadline(PeriodTime::from_millis(500));
    match trial.run(&mut NoProbe) {
        Err(Pause::Exit(code @ 1..)) => Some(code),
        _ => None,
    }
}

/// What the second header says, in a file whose DOS part is only a stub.
fn other_system(file: &[u8]) -> Option<&'static str> {
    let second =
        u32::from_le_bytes(*file.get(0x3C..).filter(|_| file.starts_with(b"MZ"))?.first_chunk()?);
    match file.get(usize::try_from(second).ok()?..)? {
        [b'P', b'E', 0, 0, ..] => Some("32-bit Windows"),
        [b'N', b'E', ..] => Some("Windows or protected mode"),
        _ => None,
    }
}

impl Executable {
    fn run<P: Probe>(&mut self, deadline: PeriodTime, probe: &mut P) -> Stop {
        if self.ending.is_some() || deadline <= self.now() {
            return self.ending.clone().unwrap_or(Stop::Deadline);
        }
        self.pc.board.set_deadline(deadline);
        let failed =
            |kind, message| Stop::Failed(Failure { kind, message, site: None, line: None });
        let ending = match self.pc.run(probe) {
            Err(Pause::Deadline) => return Stop::Deadline,
            Err(Pause::WaitingForKey) => return Stop::WaitingForKey,
            Err(Pause::Exit(0)) => Stop::Ended,
            Err(Pause::Exit(code)) => {
                let mut message = format!("the executable ended with exit code {code}");
                if self.needs_coprocessor && self.pc.board.fpu.was_missed {
                    message += ": it needs a coprocessor, which only the 486dx2 has";
                }
                failed(FailureKind::Halt(code.into()), message)
            }
            Err(Pause::RuntimeError(number)) => failed(
                FailureKind::Error(number),
                "the executable has no handler for an arithmetic error".to_owned(),
            ),
            Err(Pause::Unsupported(what)) => failed(FailureKind::Unsupported, what),
            Ok(()) => {
                let place = self.pc.board.cpu.location();
                failed(
                    FailureKind::Unsupported,
                    format!("the executable has jumped to {place}, where there is no code"),
                )
            }
        };
        self.ending.insert(ending).clone()
    }
}

impl Machine for Executable {
    fn now(&self) -> PeriodTime {
        self.pc.board.clock.now()
    }

    fn input(&mut self, input: Input) {
        self.pc.input(input);
    }

    fn wants_key(&self) -> bool {
        self.pc.board.wants_key()
    }

    fn snapshot(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }

    fn model(&self) -> &str {
        self.pc.model()
    }

    fn times_are_estimates(&self) -> bool {
        true
    }

    fn counters(&self) -> Counters {
        self.pc.board.counters
    }

    fn frame(&self) -> Frame {
        self.pc.frame()
    }

    fn picture(&self) -> Option<Picture> {
        self.pc.picture()
    }

    fn picture_frame(&self) -> Frame {
        self.pc.picture_frame()
    }

    fn colour_registers(&self) -> Vec<u8> {
        self.pc.colour_registers()
    }

    fn cells(&self) -> Vec<Option<Cell>> {
        self.pc.cells()
    }

    fn video_memory(&self) -> VideoMemory {
        self.pc.video_memory()
    }

    fn text_screen(&self) -> Vec<String> {
        self.pc.text_screen()
    }

    fn run_until(&mut self, deadline: PeriodTime) -> Stop {
        self.run(deadline, &mut NoProbe)
    }

    fn run_traced(&mut self, deadline: PeriodTime, trace: &mut Trace) -> Stop {
        self.run(deadline, trace)
    }

    fn take_sound(&mut self) -> SoundUpdate {
        let now = self.now();
        self.pc.speaker().take(now)
    }

    fn stop_sound_log(&mut self) {
        self.pc.speaker().stop();
    }

    fn snapshot_size(&self) -> usize {
        self.pc.snapshot_size()
    }

    fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        self.pc.hash(&mut hasher);
        hasher.finish()
    }

    fn sources(&self) -> &Arc<SourceMap> {
        &self.sources
    }

    fn warnings(&self) -> &[Diagnostic] {
        &[]
    }

    fn site(&self) -> Option<SiteId> {
        None
    }

    fn variables(&self) -> Vec<Variable> {
        Vec::new()
    }

    /// What it wrote through DOS, unless the screen shows something that did not come that way.
    fn output(&self) -> String {
        let (transcript, screen) = (self.pc.dos.transcript(), self.pc.screen_text());
        let first_line = screen.lines().map(str::trim).find(|line| !line.is_empty());
        let is_echo = |line: &str| {
            transcript.lines().any(|written| {
                written.contains(line) || (!written.is_empty() && line.starts_with(written.trim()))
            })
        };
        if first_line.is_none_or(is_echo) { transcript } else { screen }
    }
}
