//! The XL operating system as programs see it, written in Rust and charged the ROM's costs.
//!
//! Its variables are at their real addresses in guest memory, so PEEK and POKE need no special
//! cases. A routine that takes long returns [`status::Unfinished::Pending`] and is called again.
//!
//! The modules form three layers, and none uses one above it:
//!
//! 1. Definitions: `locations`, `status`, `channel`, `codes`, `font`, `rom`, `shadows`.
//! 2. Parts with state of their own, which know nothing of [`Os`]: `transcript`, `idle`, `delay`,
//!    `screen`, `keyboard`, `serial`, `disk`.
//! 3. [`Os`], which owns those, and its methods: `bus`, `interrupts`, `input`, `handlers`, `cio`.

mod bus;
pub mod channel;
mod cio;
mod codes;
mod delay;
mod disk;
mod font;
mod handlers;
pub mod idle;
mod input;
mod interrupts;
pub mod keyboard;
pub mod locations;
pub mod rom;
mod screen;
pub mod serial;
mod shadows;
pub mod status;
mod transcript;

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use octant_machine::atascii::EOL;
use octant_machine::pokey::SPEAKER;
use octant_machine::{Counters, NoProbe, Probe, Setup};

use self::channel::{Channel, ICAX1, ICSTA, READ, WRITE};
use self::delay::Delays;
use self::disk::Disk;
use self::idle::IdleDetector;
use self::keyboard::Keyboard;
use self::locations::*;
use self::screen::modes::Mode;
use self::screen::view::View;
use self::screen::{Screen, ScreenState};
use self::serial::Cassette;
use self::shadows::{ControlShadows, UNDIMMED};
use self::status::{Reply, Status};
use self::transcript::Transcript;
use crate::hardware::Board;
use crate::hardware::memory::{Memory, RAM_END};

/// Where a program's memory begins when no DOS is loaded.
const FREE_MEMORY: u16 = 0x700;

/// By these the system tells a press of RESET from power coming on.
const POWERED_UP: [u8; 3] = [0x5C, 0x93, 0x25];

/// The variables that a cold start does not leave at 0, apart from the screen's and the vectors.
const INITIAL_VALUES: [(u16, u8); 20] = [
    (NGFLAG, 1),
    (TRAMSZ, 1),
    (DSTAT, 1),
    (DSCTLN, 128),
    (PTIMOT, 30),
    (ATACHR, EOL),
    (BRKKEY, 0x80),
    (SOUNDR, 3),
    (DRKMSK, UNDIMMED),
    (LMARGN, 2),
    (RMARGN, 39),
    (RAMTOP, (RAM_END >> 8) as u8),
    (DSKTIM, 160),
    (CHSALT, 0xCC),
    (SHFLOK, keyboard::CAPITALS),
    (KRPDEL, 48),
    (KEYREP, 6),
    (RAMSIZ, (RAM_END >> 8) as u8),
    (MEMLO + 1, (FREE_MEMORY >> 8) as u8),
    (CH, keyboard::NO_KEY),
];

/// A routine of the program's own device handler, which the processor is to run.
#[derive(Clone, Copy, Hash)]
pub struct HandlerCall {
    pub address: u16,
    pub channel: Channel,
    pub byte: u8,
    /// What CIO had moved, kept here because the routine may call CIO itself.
    transferred: u16,
}

/// The line that the editor is reading.
#[derive(Clone, Default, Hash)]
enum LineInput {
    #[default]
    None,
    Typing,
    /// What is left to hand over.
    Entered(VecDeque<u8>),
}

#[derive(Clone)]
pub struct Os {
    pub board: Board,
    pub counters: Counters,
    pub idle: IdleDetector,
    pub transcript: Transcript,
    /// BASIC's tokens, and whether anything has been stored into them.
    pub program_text: Range<u16>,
    pub program_text_changed: bool,
    /// Set for a listing in lower case, whose device and file names are too.
    pub any_case: bool,
    pub handler_call: Option<HandlerCall>,
    handler_result: Option<Reply>,
    /// Bytes that the unfinished CIO call has moved.
    transferred: u16,
    screen: ScreenState,
    line_input: LineInput,
    keyboard: Keyboard,
    cassette: Cassette,
    disk: Disk,
    delays: Delays,
    /// What the vertical blank is to copy, worked out only when a control moves.
    control_shadows: ControlShadows,
    /// What the system last left in ATRACT, unless the program has set that.
    attract_count: u8,
}

impl Hash for Os {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let counted = self.counters;
        (counted.iterations, counted.square_roots, counted.divides, counted.trig_calls).hash(state);
        (counted.pixels, counted.last_pixel_at, counted.mode_setting).hash(state);
        (&self.board, &self.idle, &self.transcript, self.program_text_changed).hash(state);
        (self.handler_call, self.handler_result, self.transferred, self.attract_count).hash(state);
        (&self.screen, &self.line_input, &self.keyboard, &self.cassette).hash(state);
        (&self.disk, &self.delays).hash(state);
    }
}

impl Os {
    /// A machine just after a cold start, with a clear screen in mode 0.
    pub fn new(setup: &Setup, starting_line: usize) -> Self {
        let board = Board::new(setup.seed);
        let mut os = Self {
            control_shadows: shadows::of_controls(&board),
            board,
            counters: Counters::default(),
            idle: IdleDetector::default(),
            transcript: Transcript::default(),
            program_text: 0..0,
            program_text_changed: false,
            any_case: false,
            handler_call: None,
            handler_result: None,
            transferred: 0,
            screen: ScreenState::default(),
            line_input: LineInput::default(),
            keyboard: Keyboard::default(),
            cassette: Cassette::default(),
            disk: Disk::new(setup.folder.clone()),
            delays: Delays::default(),
            attract_count: 0,
        };
        let memory = &mut os.board.memory;
        rom::install(memory);
        INITIAL_VALUES.into_iter().for_each(|(location, value)| memory[location] = value);
        memory.put_array(PADDL0, os.control_shadows);
        memory.put_array(DDEVIC, serial::LAST_COMMAND);
        memory.put_word(CBAUDL, serial::CASSETTE_DIVISOR);
        memory.put_array(PUPBT1, POWERED_UP);
        Channel::all().for_each(|channel| memory[channel.field(ICSTA)] = Status::SUCCESS.0);
        serial::end_transfer(&mut os.board);
        os.board.move_speaker(SPEAKER);
        Channel::all().for_each(|channel| os.release(channel));
        os.attach(Channel::EDITOR, rom::EDITOR_SLOT, 1);
        os.board.memory[Channel::EDITOR.field(ICAX1)] = READ | WRITE;
        os.board.memory[ZIOCB + ICAX1] = READ | WRITE;
        os.screen(&mut NoProbe).reset();
        shadows::copy_display(&os.board.memory, &mut os.board.registers);
        os.board.start_clock(starting_line);
        os
    }

    /// About how many bytes a copy of it allocates, apart from what copies share.
    pub fn size(&self) -> usize {
        Memory::BYTES + self.board.pia.size() + self.transcript.size() + self.disk.size()
    }

    pub fn view(&self) -> View<'_> {
        View { memory: &self.board.memory, raster: self.board.raster() }
    }

    /// The picture that a text mode has taken the place of, if one has.
    pub fn former_view(&self) -> Option<View<'_>> {
        let saved = self.screen.saved_picture.as_deref().filter(|_| self.mode().is_text())?;
        Some(View { memory: &saved.memory, raster: &saved.raster })
    }

    #[inline(always)]
    fn mode(&self) -> &'static Mode {
        Mode::numbered(self.board.memory[DINDEX])
    }

    #[inline(always)]
    fn screen<'a, P: Probe>(&'a mut self, probe: &'a mut P) -> Screen<'a, P> {
        let (board, counters) = (&mut self.board, &mut self.counters);
        Screen { board, counters, state: &mut self.screen, probe }
    }
}
