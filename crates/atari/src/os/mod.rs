//! The XL operating system as programs see it, written in Rust and charged the ROM's costs.
//!
//! Its variables are at their real addresses in guest memory, so PEEK and POKE need no special
//! cases. A routine that takes long returns [`Unfinished::Pending`] and is called again.

pub mod cio;
mod disk;
mod draw;
mod editor;
mod font;
mod keyboard;
pub mod locations;
mod modes;
pub mod rom;
mod screen;
mod transcript;
mod vertical_blank;
pub mod view;
mod vigil;

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use octant_machine::{Cell, Counters, NoProbe, Probe, Setup};

use self::vigil::Wait;
pub use self::vigil::may_be_input;
use self::{disk::Disk, locations::*, transcript::Transcript, view::Still, vigil::Vigil};
use crate::hardware::memory::RAM_END;
use crate::hardware::registers::{NMIEN, VBI};
use crate::hardware::{Board, CHIPS, NO_PADDLE, PORTB, ROMS_IN};

/// Where a program's memory begins when no DOS is loaded.
const FREE_MEMORY: u16 = 0x700;

/// Below this are page zero and the stack, which hold working values and never pictures.
const SCRATCH_END: u16 = 0x200;

/// Why a routine has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfinished {
    /// It reached a stopping point or is waiting, and goes on when called again in the same way.
    Pending,
    Failed(cio::Status),
    Unsupported(Missing),
}

/// What the real machine has and this one does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    DeviceHandler,
    RamUnderRom,
    Dos,
}

pub type Io<T> = Result<T, Unfinished>;

#[derive(Clone)]
pub struct Os {
    pub board: Board,
    pub counters: Counters,
    pub vigil: Vigil,
    pub transcript: Transcript,
    /// The program's own text, and whether anything has been stored into it.
    pub watched: Range<u16>,
    pub watched_changed: bool,
    /// Set for a listing in lower case, whose device and file names are too.
    pub any_case: bool,
    /// The last graphics picture, once the screen has gone back to text.
    still: Option<Arc<Still>>,
    disk: Disk,
    opening: Option<modes::Opening>,
    line: Option<draw::Line>,
    entry: editor::Entry,
    typed_ahead: VecDeque<u8>,
    /// Bytes that the unfinished CIO call has moved.
    transferred: u16,
}

impl Hash for Os {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let counted = self.counters;
        (counted.iterations, counted.square_roots, counted.divides, counted.trig_calls).hash(state);
        (counted.pixels, counted.last_pixel_at, counted.mode_setting).hash(state);
        (&self.board, &self.vigil, &self.transcript, self.watched_changed, &self.still).hash(state);
        (&self.disk, self.opening, self.line, &self.entry, &self.typed_ahead).hash(state);
        self.transferred.hash(state);
    }
}

impl Os {
    /// A machine just after a cold start, with a clear screen in mode 0.
    pub fn new(setup: &Setup) -> Self {
        let mut os = Self {
            board: Board::new(setup.seed),
            counters: Counters::default(),
            vigil: Vigil::default(),
            transcript: Transcript::default(),
            watched: 0..0,
            watched_changed: false,
            any_case: false,
            still: None,
            disk: Disk::new(setup.folder.clone()),
            opening: None,
            line: None,
            entry: editor::Entry::default(),
            typed_ahead: VecDeque::new(),
            transferred: 0,
        };
        let memory = &mut os.board.memory;
        rom::install(memory);
        let top = (RAM_END >> 8) as u8;
        let bytes = [(RAMTOP, top), (RAMSIZ, top), (LMARGN, 2), (RMARGN, 39), (SOUNDR, 3)];
        let keyboard =
            [(CH, keyboard::NO_KEY), (SHFLOK, keyboard::CAPITALS), (KRPDEL, 48), (KEYREP, 6)];
        for (location, value) in
            bytes.into_iter().chain(keyboard).chain([(POKMSK, 0xC0), (BRKKEY, 0x80)])
        {
            memory[location] = value;
        }
        memory.put_word(MEMLO, FREE_MEMORY);
        memory.put_array(PADDL0, [NO_PADDLE; 8]);
        memory.put_array(STICK0, [15; 4]);
        memory.put_array(PTRIG0, [1; 12]);
        os.board.registers[NMIEN] = VBI;
        os.reset_channels();
        os.prepare_screen(modes::Request::TEXT);
        os.build_screen(modes::Request::TEXT, &mut NoProbe);
        os.show_screen();
        os.copy_shadows();
        os.board.start_clock();
        os
    }

    /// A read by the program.
    #[inline(always)]
    pub fn load(&mut self, address: u16) -> u8 {
        if address < HATABS {
            self.vigil.notice_read(address);
        } else if CHIPS.contains(&address) {
            self.vigil.notice_chip_read(Board::chip_register(address));
            return self.board.read_chip(address);
        }
        self.board.memory[address]
    }

    /// A store by the program. `from` is where the byte was read, if it is only being moved.
    #[inline(always)]
    pub fn store<P: Probe>(
        &mut self,
        address: u16,
        value: u8,
        from: Option<u16>,
        probe: &mut P,
    ) -> Result<(), Missing> {
        if address >= RAM_END {
            return self.store_above_ram(address, value);
        }
        let changed_bits = std::mem::replace(&mut self.board.memory[address], value) ^ value;
        self.vigil.progress |= changed_bits != 0;
        if address >= SCRATCH_END {
            self.note_store(address, changed_bits, from.filter(|&from| from >= SCRATCH_END), probe);
        }
        Ok(())
    }

    /// Copies upwards a byte at a time, so that a copy onto its own tail repeats its head.
    pub fn copy<P: Probe>(&mut self, from: u16, to: u16, length: u16, probe: &mut P) {
        let (start, end) = (usize::from(to), usize::from(to) + usize::from(length));
        let touches = |range: Range<usize>| start < range.end && range.start < end;
        let is_plain = end <= RAM_END.into()
            && from >= HATABS
            && from.checked_add(length).is_some_and(|end| end <= CHIPS.start)
            && !touches(self.picture_bytes())
            && !touches(self.watched.start.into()..self.watched.end.into());
        if !is_plain || (from..from + length).contains(&to) && P::ON {
            for offset in 0..length {
                let (from, to) = (from.wrapping_add(offset), to.wrapping_add(offset));
                let value = self.load(from);
                // A stray copy over the memory switch is lost, like any other into the ROM.
                self.store(to, value, Some(from), probe).ok();
            }
            return;
        }
        let memory = &mut self.board.memory;
        if (from..from + length).contains(&to) {
            for offset in 0..length {
                let value = memory[from + offset];
                self.vigil.progress |= std::mem::replace(&mut memory[to + offset], value) != value;
            }
            return;
        }
        self.vigil.progress |= memory.bytes(from, length.into()) != memory.bytes(to, length.into());
        memory.move_bytes(from, to, length.into());
        if P::ON {
            probe.copy(from.into(), to.into(), length.into(), self.board.clock.now());
        }
    }

    /// About how many bytes a copy of it takes, apart from what copies share.
    pub fn size(&self) -> usize {
        crate::hardware::memory::Memory::BYTES + self.transcript.size() + self.disk.size()
    }

    fn store_above_ram(&mut self, address: u16, value: u8) -> Result<(), Missing> {
        if Board::chip_register(address) == PORTB && (value ^ ROMS_IN) & 3 != 0 {
            return Err(Missing::RamUnderRom);
        }
        if CHIPS.contains(&address) {
            self.board.write_chip(address, value);
        }
        Ok(())
    }

    fn note_store<P: Probe>(
        &mut self,
        address: u16,
        changed: u8,
        from: Option<u16>,
        probe: &mut P,
    ) {
        let mut bits = 0xFF;
        if changed != 0 {
            self.watched_changed |= self.watched.contains(&address);
            if self.picture_bytes().contains(&address.into()) {
                let pixels;
                (bits, pixels) = self.mode().whole_pixels(changed);
                self.count_pixels(pixels.into());
            }
        }
        if P::ON {
            let now = self.board.clock.now();
            match from {
                Some(from) => probe.copy(from.into(), address.into(), 1, now),
                None if changed != 0 => probe.write(Cell { address: address.into(), bits }, now),
                None => {}
            }
        }
    }

    fn count_pixels(&mut self, pixels: u64) {
        self.counters.pixels += pixels;
        // An interrupt routine runs at its own moment, which may be before the statement's end.
        self.counters.last_pixel_at = self.counters.last_pixel_at.max(self.board.clock.now());
    }
}
