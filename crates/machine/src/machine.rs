//! A computer with a program loaded.

use std::sync::Arc;

use crate::{
    Cell, Diagnostic, DiagnosticKind, Frame, Input, PeriodTime, Picture, SiteId, SoundUpdate,
    SourceMap, Trace,
};

/// Why [`Machine::run_until`] returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Deadline,
    /// Nothing that can be seen or heard will change until a key comes. A loop that only polls counts.
    WaitingForKey,
    Ended,
    Failed(Failure),
}

impl Stop {
    /// Whether the program is over.
    pub fn is_final(&self) -> bool {
        matches!(self, Self::Ended | Self::Failed(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The guest's own runtime error number.
    Error(u16),
    /// Pascal's `Halt` with a code that is not 0.
    Halt(u16),
    /// The program needs something of the real machine that is not emulated.
    Unsupported,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub kind: FailureKind,
    /// Number and cause in words: `runtime error 207: square root of a negative number`.
    pub message: String,
    pub site: Option<SiteId>,
    /// The line as the language counts: BASIC's line number, or the line of a Pascal file.
    pub line: Option<u32>,
}

impl Failure {
    pub fn to_diagnostic(&self, sources: &SourceMap) -> Diagnostic {
        let kind = match self.kind {
            FailureKind::Error(_) | FailureKind::Halt(_) => DiagnosticKind::Runtime,
            FailureKind::Unsupported => DiagnosticKind::Unsupported,
        };
        let error = Diagnostic::error(kind, &self.message);
        match self.site.map(|site| sources.site(site)) {
            Some(site) => error.at(sources.file(site.file), site.span),
            None => error,
        }
    }
}

/// What a program has done so far. None of these ever decreases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Passes through a loop. A conditional jump backwards counts whether or not it is taken.
    /// Passes made while the program is [waiting for a key](Stop::WaitingForKey) do not count.
    pub iterations: u64,
    pub square_roots: u64,
    /// Divisions and remainders that the program asks for, not those inside a function.
    pub divides: u64,
    /// Sines, cosines and arctangents.
    pub trig_calls: u64,
    /// Pixels stored in a graphics mode, by any means but setting the mode or the library call
    /// that clears the screen. A plain store into packed pixels counts those that it changes.
    pub pixels: u64,
    /// When `pixels` last grew.
    pub last_pixel_at: PeriodTime,
    /// Time spent setting screen modes and in the library call that clears the screen.
    pub mode_setting: PeriodTime,
}

/// A variable as a debugger would show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    /// Long arrays and strings are cut short.
    pub value: String,
}

/// Video memory as the hardware organises it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VideoMemory {
    Planes {
        planes: [Vec<u8>; 4],
        map_mask: u8,
        /// Whether the two low bits of an address choose the plane, as in mode 13h.
        chained: bool,
        /// Of the first visible row, within a plane.
        start: usize,
        /// From one row to the next, within a plane.
        bytes_per_row: usize,
        visible_rows: usize,
    },
    /// Each instruction's address and meaning. A run of equal instructions is one item.
    DisplayList(Vec<(u16, String)>),
}

/// A computer that runs one program on a virtual clock.
///
/// A machine's state depends only on its program, its [`Setup`](crate::Setup) and the times of its
/// inputs: never on the host, on how the run was sliced, or on whether it was traced.
pub trait Machine: Send + Sync {
    /// Runs to the first stopping point at or after `deadline`, or until the program ends.
    ///
    /// The start of every statement is a stopping point, and so is each pixel or byte of a line or
    /// fill and any moment of a wait. With `deadline <= now()` nothing happens.
    ///
    /// [`Stop::WaitingForKey`] comes back early, once, at the moment the wait begins. Further calls
    /// let the clock pass to their deadline, cheaply, and return it again while the wait lasts.
    /// A key press ends the wait, so that the next one comes back early again.
    /// Once the program is over, the clock stands and every call returns the same reason.
    fn run_until(&mut self, deadline: PeriodTime) -> Stop;

    /// The same, reporting to `trace`.
    fn run_traced(&mut self, deadline: PeriodTime, trace: &mut Trace) -> Stop;

    fn now(&self) -> PeriodTime;

    /// Takes effect at [`Machine::now`]. A key pressed and released at once is still typed.
    fn input(&mut self, input: Input);

    /// Whether the program has looked for a key in vain since the last one was pressed, or has a
    /// keyboard handler of its own.
    fn wants_key(&self) -> bool;

    /// The writes to the sound hardware since the last call. The first call starts the log, which
    /// changes nothing of the run. A [snapshot](Machine::snapshot) starts without one.
    fn take_sound(&mut self) -> SoundUpdate;

    /// Stops the log until the next [`Machine::take_sound`].
    fn stop_sound_log(&mut self);

    /// A copy that runs on alone. The compiled program is shared.
    fn snapshot(&self) -> Box<dyn Machine>;

    /// About how many bytes a snapshot takes.
    fn snapshot_size(&self) -> usize;

    /// A hash of the whole state by [`StateHasher`](crate::StateHasher), the same on every host.
    fn state_hash(&self) -> u64;

    /// The computer in words, such as `Atari 800XL, NTSC`.
    fn model(&self) -> &str;

    /// Whether period times are estimates, and not checked against a measured machine.
    fn times_are_estimates(&self) -> bool;

    fn sources(&self) -> &Arc<SourceMap>;

    /// What was odd about the program, though it loaded.
    fn warnings(&self) -> &[Diagnostic];

    /// The statement that is running or about to. Code without source counts as its caller.
    fn site(&self) -> Option<SiteId>;

    fn counters(&self) -> Counters;

    /// Those in scope at [`Machine::site`], the innermost first.
    fn variables(&self) -> Vec<Variable>;

    /// What the monitor shows now.
    fn frame(&self) -> Frame;

    /// The picture of the graphics mode; after a return to text, the last one there was.
    fn picture(&self) -> Option<Picture>;

    /// What the monitor showed when [`Machine::picture`] was on it, or else what it shows now.
    fn picture_frame(&self) -> Frame;

    /// The colour registers that go with [`Machine::picture_frame`]: the DAC's 768 six-bit values,
    /// or the Atari's locations 704 to 712.
    fn colour_registers(&self) -> Vec<u8>;

    /// Where each pixel of [`Machine::frame`] is stored, row by row. `None` for the border.
    fn cells(&self) -> Vec<Option<Cell>>;

    fn video_memory(&self) -> VideoMemory;

    /// The rows of text on the screen, without trailing blanks.
    fn text_screen(&self) -> Vec<String>;

    /// What `octant run` prints.
    fn output(&self) -> String;
}
