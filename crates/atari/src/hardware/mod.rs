//! The computer without its processor or software: memory, ANTIC, GTIA, POKEY and the controls.

pub mod antic;
pub mod clock;
pub mod controls;
mod gtia;
pub mod memory;
pub mod palette;
mod playfield;
pub mod raster;
pub mod registers;

use std::ops::Range;

use antic::{DISPLAY_LINES, FIRST_SCAN_LINE};
use clock::{Clock, LINE_CYCLES, LINES, Timetable};
use controls::{Controls, Switch};
use gtia::Collisions;
use memory::Memory;
use raster::Raster;
use registers::*;

pub const CHIPS: Range<u16> = 0xD000..0xD800;

/// Registers that are read, where they differ from the one written at the same address.
pub const TRIG0: u16 = 0xD010;
pub const CONSOLE_KEYS: u16 = 0xD01F;
pub const KBCODE: u16 = 0xD209;
pub const RANDOM: u16 = 0xD20A;
pub const SKSTAT: u16 = 0xD20F;
pub const PORTA: u16 = 0xD300;
pub const PORTB: u16 = 0xD301;
const PAL: u16 = 0xD014;
const POTS: Range<u16> = 0xD200..0xD208;

/// What a paddle reads when none is plugged in.
pub const NO_PADDLE: u8 = 228;
/// PORTB with the operating system and BASIC switched in.
pub const ROMS_IN: u8 = 0xFD;
/// The machine cycle of a line at which a write to WSYNC lets the processor go on.
const WSYNC_RELEASE: u32 = 105;

#[derive(Clone, Hash)]
pub struct Board {
    pub memory: Memory,
    pub clock: Clock,
    pub registers: Registers,
    pub controls: Controls,
    /// The frame that the beam is drawing, and the one before it.
    raster: Raster,
    previous_raster: Raster,
    /// `None` until the program first clears or reads them, so that others do not pay for them.
    collisions: Option<Collisions>,
    /// The lines of this frame that have been searched for collisions.
    collided_lines: usize,
    noise: u64,
}

impl Board {
    pub fn new(seed: u32) -> Self {
        let (memory, registers) = (Memory::default(), Registers::default());
        Self {
            clock: Clock::new(Timetable::new(&memory, &registers)),
            memory,
            registers,
            controls: Controls::default(),
            raster: Raster::default(),
            previous_raster: Raster::default(),
            collisions: None,
            collided_lines: 0,
            noise: seed.into(),
        }
    }

    /// Sets the clock to zero, with the display as it is now.
    pub fn start_clock(&mut self) {
        self.clock = Clock::new(Timetable::new(&self.memory, &self.registers));
        self.raster.restart(&self.registers);
    }

    /// The address that a chip's register is known by, for any of its repeats.
    pub fn chip_register(address: u16) -> u16 {
        match address >> 8 {
            0xD0 => address & 0xFF1F,
            0xD3 => address & 0xFF03,
            _ => address & 0xFF0F,
        }
    }

    pub fn read_chip(&mut self, address: u16) -> u8 {
        match (Self::chip_register(address), Registers::at(address)) {
            (TRIG0, _) => self.controls.bits(Switch::Trigger, 1),
            (CONSOLE_KEYS, _) => self.controls.bits(Switch::Start, 3),
            (KBCODE, _) => self.controls.last_key_code,
            (RANDOM, _) => self.random(),
            (SKSTAT, _) => {
                let (shift, key) =
                    (self.controls.bits(Switch::Shift, 1), self.controls.bits(Switch::AnyKey, 1));
                0xF3 | shift << 3 | key << 2
            }
            (PORTA, _) => 0xF0 | self.controls.bits(Switch::Up, 4),
            (PORTB, _) => ROMS_IN,
            (register, _) if POTS.contains(&register) => NO_PADDLE,
            (register, _) if (TRIG0..PAL).contains(&register) => u8::from(register != PAL - 1),
            (_, Some(register @ 0..16)) => {
                if self.collisions.is_none() {
                    self.collisions = Some(Collisions::default());
                    self.collide_up_to(DISPLAY_LINES);
                }
                self.collide_up_to(self.lines_drawn());
                self.collisions.unwrap_or_default()[register]
            }
            (_, Some(..DMACTL)) => 0x0F,
            (_, Some(VCOUNT)) => {
                ((self.clock.beam() / LINE_CYCLES + FIRST_SCAN_LINE) % LINES as u32 / 2) as u8
            }
            (_, Some(NMIST)) => self.registers[NMIST] | 0x1F,
            _ => 0xFF,
        }
    }

    /// Writes to POKEY and the PIA are lost: there is no sound, and nothing on the serial bus.
    pub fn write_chip(&mut self, address: u16, value: u8) {
        let beam = self.clock.beam();
        match Registers::at(address) {
            None | Some(CONSOL) => {}
            Some(WSYNC) => {
                let ahead = (WSYNC_RELEASE + LINE_CYCLES - 1 - beam % LINE_CYCLES) % LINE_CYCLES;
                self.clock.charge(self.clock.cycles_in(ahead + 1));
            }
            Some(HITCLR) => {
                self.collided_lines = self.lines_drawn();
                self.collisions = Some(Collisions::default());
            }
            Some(NMIST) => self.registers[NMIST] = 0,
            Some(register) => {
                if self.registers[register] != value && beam < DISPLAY_LINES as u32 * LINE_CYCLES {
                    self.raster.record(beam, register, value);
                }
                self.registers[register] = value;
            }
        }
    }

    /// POKEY's noise. A seeded generator (SplitMix64) stands in for its shift register, whose
    /// value would depend on the exact cycle at which RUN was typed.
    pub fn random(&mut self) -> u8 {
        self.noise = self.noise.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.noise ^ self.noise >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 56) as u8
    }

    #[inline]
    pub fn start_vertical_blank(&mut self) {
        self.collide_up_to(DISPLAY_LINES);
        self.registers.set_display_list(self.clock.timetable().next_display_list);
    }

    #[inline]
    pub fn start_frame(&mut self) {
        let holds = self.clock.timetable().still_holds(&self.memory, &self.registers);
        self.clock.start_frame((!holds).then(|| Timetable::new(&self.memory, &self.registers)));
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

    fn lines_drawn(&self) -> usize {
        ((self.clock.beam() / LINE_CYCLES) as usize).min(DISPLAY_LINES)
    }

    #[inline]
    fn collide_up_to(&mut self, end: usize) {
        if let Some(collisions) = &mut self.collisions
            && self.registers.has_sprites()
            && end > self.collided_lines
        {
            self.raster.collide(&self.memory, self.collided_lines..end, collisions);
            self.collided_lines = end;
        }
    }
}
