//! The computer without its processor or software: memory, ANTIC, GTIA, POKEY, the PIA and the
//! controls.

pub mod antic;
pub mod clock;
mod collisions;
pub mod controls;
mod gtia;
pub mod memory;
pub mod palette;
mod pia;
mod playfield;
pub mod pokey;
pub mod raster;
pub mod registers;

use std::ops::Range;

use antic::{DISPLAY_LINES, FIRST_SCAN_LINE};
use clock::{Clock, LINE_CYCLES, LINES, Schedule};
use collisions::Collisions;
use controls::{Controls, PADDLE_LIMIT, Switch};
use memory::Memory;
use octant_machine::SoundRegister;
use octant_machine::pokey::SPEAKER;
use pia::Pia;
use pokey::Pokey;
use raster::Raster;
use registers::*;

pub const CHIPS: Range<u16> = 0xD000..0xD800;

/// Registers that are read, where they differ from the one written at the same address.
pub const TRIGGERS: Range<u16> = 0xD010..0xD012;
const TRIG2: u16 = 0xD012;
/// On the XL it tells whether a cartridge is plugged in.
const TRIG3: u16 = 0xD013;
pub const CONSOLE_KEYS: u16 = 0xD01F;
pub const POTS: Range<u16> = 0xD200..0xD208;
const ALLPOT: u16 = 0xD208;
pub const KBCODE: u16 = 0xD209;
pub const RANDOM: u16 = 0xD20A;
const SERIN: u16 = 0xD20D;
pub const IRQST: u16 = 0xD20E;
pub const SKSTAT: u16 = 0xD20F;
pub const PORTA: u16 = 0xD300;
pub const PACTL: u16 = 0xD302;
const PENH: u16 = 0xD40C;
const PENV: u16 = 0xD40D;

const POKEY_PAGE: u16 = 0xD2;
const PIA_PAGE: u16 = 0xD3;

/// The machine cycle of a line at which a write to WSYNC lets the processor go on.
const WSYNC_RELEASE: u32 = 105;

/// What a write to a chip changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Nothing,
    Display,
    /// The sound, or which memory is showing.
    Other,
}

#[derive(Clone, Hash)]
pub struct Board {
    pub memory: Memory,
    pub clock: Clock,
    pub registers: Registers,
    pub controls: Controls,
    pub pokey: Pokey,
    pub pia: Pia,
    /// What was last written to CONSOL.
    console: u8,
    /// The frame that the beam is drawing, and the one before it.
    raster: Raster,
    previous_raster: Raster,
    collisions: Collisions,
    /// The lines of this frame that have been searched for collisions.
    collided_lines: usize,
}

impl Board {
    pub fn new(seed: u32) -> Self {
        let (memory, registers) = (Memory::default(), Registers::default());
        Self {
            clock: Clock::new(Schedule::new(&memory, &registers), 0),
            memory,
            registers,
            controls: Controls::default(),
            pokey: Pokey::new(seed),
            pia: Pia::default(),
            console: 0,
            raster: Raster::default(),
            previous_raster: Raster::default(),
            collisions: Collisions::default(),
            collided_lines: 0,
        }
    }

    /// Sets the clock to zero, with the display as it is now and the beam at the start of a line.
    pub fn start_clock(&mut self, line: usize) {
        self.clock = Clock::new(Schedule::new(&self.memory, &self.registers), line);
        self.raster.restart(&self.registers);
    }

    /// The address that a chip's register is known by, for any of its repeats.
    pub fn chip_register(address: u16) -> u16 {
        match address >> 8 {
            0xD0 => address & 0xFF1F,
            PIA_PAGE => address & 0xFF03,
            _ => address & 0xFF0F,
        }
    }

    /// Both joysticks, as the PIA gives them.
    pub fn port_a(&self) -> u8 {
        self.pia.read(PORTA, self.controls.bits(Switch::Up, 8))
    }

    pub fn read_chip(&mut self, address: u16) -> u8 {
        let (address, controls) = (Self::chip_register(address), &self.controls);
        match (address, Registers::at(address)) {
            _ if TRIGGERS.contains(&address) => {
                controls.bits(Switch::Trigger, 2) >> (address & 1) & 1
            }
            (TRIG2, _) => 1,
            (TRIG3 | SERIN | PENH | PENV, _) => 0,
            // A bit that has been written pulls its line down.
            (CONSOLE_KEYS, _) => (controls.bits(Switch::Start, 3) | SPEAKER) & !self.console,
            (KBCODE, _) => self.pokey.key_code,
            (RANDOM, _) => self.pokey.random(),
            (IRQST, _) => self.pokey.interrupt_status(),
            (SKSTAT, _) => {
                0xF3 | controls.bits(Switch::Shift, 1) << 3 | controls.bits(Switch::AnyKey, 1) << 2
            }
            _ if POTS.contains(&address) => self.paddle(address & 7).min(self.paddle_count()),
            (ALLPOT, _) => {
                (0..8).map(|pot| u8::from(self.paddle(pot) > self.paddle_count()) << pot).sum()
            }
            _ if address >> 8 == PIA_PAGE => self.pia.read(address, controls.bits(Switch::Up, 8)),
            (_, Some(register @ 0..16)) => {
                self.collide_up_to(self.lines_drawn());
                self.collisions[register]
            }
            (_, Some(..DMACTL)) => 0x0F,
            (_, Some(VCOUNT)) => {
                ((self.clock.beam() / LINE_CYCLES + FIRST_SCAN_LINE) % LINES as u32 / 2) as u8
            }
            (_, Some(NMIST)) => self.registers[NMIST] | 0x1F,
            _ => 0xFF,
        }
    }

    pub fn write_chip(&mut self, address: u16, value: u8) -> Change {
        let (changed, change) = match (address >> 8, Registers::at(address)) {
            (_, Some(CONSOL)) => (self.move_speaker(value), Change::Other),
            (_, Some(register)) => (self.write_display(register, value), Change::Display),
            (POKEY_PAGE, _) => (self.write_pokey(address as u8 & 15, value), Change::Other),
            (PIA_PAGE, _) => (self.pia.write(address, value, &mut self.memory), Change::Other),
            _ => return Change::Nothing,
        };
        if changed { change } else { Change::Nothing }
    }

    /// Says whether the register changed.
    pub fn write_display(&mut self, register: Register, value: u8) -> bool {
        let beam = self.clock.beam();
        match register {
            WSYNC => {
                let ahead = (WSYNC_RELEASE + LINE_CYCLES - 1 - beam % LINE_CYCLES) % LINE_CYCLES;
                self.clock.charge(self.clock.cycles_in(ahead + 1));
            }
            HITCLR => {
                self.collided_lines = self.lines_drawn();
                self.collisions = Collisions::default();
            }
            NMIST => self.registers[NMIST] = 0,
            _ if self.registers[register] == value => {}
            _ => {
                if beam < DISPLAY_LINES as u32 * LINE_CYCLES {
                    if matches!(register, GRACTL | DMACTL) {
                        self.latch_sprites(self.lines_drawn());
                    }
                    self.raster.record(beam, register, value);
                }
                self.registers[register] = value;
                return true;
            }
        }
        false
    }

    /// Says whether the write can be heard.
    #[inline]
    pub fn write_pokey(&mut self, offset: u8, value: u8) -> bool {
        let untimed = self.pokey.write_untimed(offset, value);
        untimed.unwrap_or_else(|| self.write_pokey_timed(offset, value))
    }

    #[inline(never)]
    fn write_pokey_timed(&mut self, offset: u8, value: u8) -> bool {
        let is_heard = self.pokey.write(offset, value, &self.clock);
        if !self.clock.alarm_is_due() {
            self.clock.set_alarm(self.pokey.next_interrupt());
        }
        is_heard
    }

    /// Handles the clock's alarm: one of POKEY's timers has run out.
    pub fn run_timers(&mut self) {
        self.pokey.run_timers_to(self.clock.alarm().unwrap_or(0));
        self.clock.set_alarm(self.pokey.next_interrupt());
    }

    /// Writes CONSOL, and says whether the speaker moved.
    #[inline]
    pub fn move_speaker(&mut self, value: u8) -> bool {
        let moves = (std::mem::replace(&mut self.console, value) ^ value) & SPEAKER != 0;
        if moves {
            let now = self.clock.beam_time();
            self.pokey.sound.write(SoundRegister::Console, value.into(), now);
        }
        moves
    }

    /// Whether it is where the vertical blank puts it.
    pub fn speaker_is_at_rest(&self) -> bool {
        self.console == SPEAKER
    }

    /// A frame that `is_still` is the same as the last, and so has no new collisions.
    #[inline]
    pub fn start_vertical_blank(&mut self, is_still: bool) {
        if !is_still && self.registers.has_sprites() {
            self.finish_sprites();
        }
        self.registers.set_display_list(self.clock.schedule().next_display_list);
    }

    #[inline(never)]
    fn finish_sprites(&mut self) {
        self.collide_up_to(DISPLAY_LINES);
        self.latch_sprites(DISPLAY_LINES - 1);
    }

    /// GTIA keeps the patterns that were last fetched, and shows them on every line once fetching
    /// is turned off.
    fn latch_sprites(&mut self, line: usize) {
        gtia::fetch_sprites(&self.memory, &mut self.registers, line);
    }

    #[inline(always)]
    pub fn start_frame(&mut self) {
        let is_current = self.clock.schedule().is_current(&self.memory, &self.registers);
        self.clock.start_frame((!is_current).then(|| Schedule::new(&self.memory, &self.registers)));
        if !(self.raster.is_steady() && self.previous_raster.is_steady()) {
            std::mem::swap(&mut self.raster, &mut self.previous_raster);
        }
        self.raster.restart(&self.registers);
        self.collided_lines = 0;
    }

    /// The registers to show memory with. If they change as the beam goes down, only a whole frame
    /// has all the changes.
    pub fn raster(&self) -> &Raster {
        if self.previous_raster.is_steady() { &self.raster } else { &self.previous_raster }
    }

    /// Shows a register's value before the next vertical blank sets it. A frame shows memory at one
    /// moment, so this goes with a change to memory that the real beam has already passed.
    pub fn show_early(&mut self, register: Register, value: u8) {
        self.raster.set_at_start(register, value);
        self.previous_raster.set_at_start(register, value);
    }

    fn paddle(&self, number: u16) -> u8 {
        *self.controls.paddles.get(usize::from(number)).unwrap_or(&PADDLE_LIMIT)
    }

    fn paddle_count(&self) -> u8 {
        self.pokey.paddle_count(self.clock.machine_cycle())
    }

    fn lines_drawn(&self) -> usize {
        ((self.clock.beam() / LINE_CYCLES) as usize).min(DISPLAY_LINES)
    }

    fn collide_up_to(&mut self, end: usize) {
        if self.registers.has_sprites() && end > self.collided_lines {
            let (lines, schedule) = (self.collided_lines..end, self.clock.schedule());
            self.raster.collide(&self.memory, schedule, lines, &mut self.collisions);
            self.collided_lines = end;
        }
    }
}
