//! A frame's registers, line by line, and the image that they make of memory.

use std::ops::Range;

use octant_machine::Cell;

use super::antic::{Antic, ScanLine};
use super::clock::{LINE_CYCLES, Schedule};
use super::collisions::{self, Collisions};
use super::gtia::{self, Signal, Sources, Sprites};
use super::memory::Memory;
use super::playfield::Placement;
use super::registers::{DMACTL, GRACTL, Register, Registers, VDELAY, VSCROL};

/// The part of the raster that a television shows: the normal playfield and a little border.
pub const WIDTH: usize = 336;
pub const HEIGHT: usize = 224;
pub const BORDER_LEFT: usize = 8;
pub const BORDER_TOP: usize = 16;
const FIRST_PLACE: usize = 96 - BORDER_LEFT;
const FIRST_LINE: usize = 24 - BORDER_TOP;
const LINES: Range<usize> = FIRST_LINE..FIRST_LINE + HEIGHT;

#[derive(Clone, Copy, Hash)]
struct Write {
    beam: u16,
    register: u8,
    value: u8,
}

impl Write {
    fn line(self) -> usize {
        usize::from(self.beam) / LINE_CYCLES as usize
    }

    /// The first column that it changes. The beam crosses four places in a machine cycle.
    fn column(self) -> usize {
        (usize::from(self.beam) % LINE_CYCLES as usize * 4 + 8)
            .saturating_sub(FIRST_PLACE)
            .min(WIDTH)
    }

    fn first_whole_line(self) -> usize {
        self.line() + usize::from(self.column() > 0)
    }

    fn apply(self, registers: &mut Registers) {
        registers[usize::from(self.register)] = self.value;
    }
}

/// The registers at the top of a frame, and what was written to them as the beam went down.
#[derive(Clone, Default, Hash)]
pub struct Raster {
    start: Registers,
    writes: Vec<Write>,
}

/// One line, with the registers as they are at its left edge and the writes that follow.
struct Line<'a> {
    number: usize,
    scan: ScanLine,
    registers: Registers,
    sprites: Option<Sources>,
    writes: &'a [Write],
}

impl Line<'_> {
    fn signal(&self, memory: &Memory) -> Signal {
        let sprites = self.sprites.map(|sources| Sprites::new(&self.registers, sources));
        Signal::new(memory, &self.scan, &self.registers, sprites)
    }
}

impl Raster {
    pub fn restart(&mut self, registers: &Registers) {
        self.start = *registers;
        self.writes.clear();
    }

    pub fn record(&mut self, beam: u32, register: Register, value: u8) {
        self.writes.push(Write { beam: beam as u16, register: register as u8, value });
    }

    pub fn set_at_start(&mut self, register: Register, value: u8) {
        self.start[register] = value;
    }

    /// Whether the registers stayed as they were for the whole frame.
    pub fn is_steady(&self) -> bool {
        self.writes.is_empty()
    }

    pub fn display_list(&self) -> u16 {
        self.start.display_list()
    }

    /// The colour of every pixel, row by row.
    pub fn colours(&self, memory: &Memory) -> Vec<u8> {
        let mut colours = vec![0; WIDTH * HEIGHT];
        self.scan(memory, LINES, |mut line| {
            let row = &mut colours[(line.number - FIRST_LINE) * WIDTH..][..WIDTH];
            let signal = line.signal(memory);
            let mut done = 0;
            for write in line.writes {
                let column = write.column().max(done);
                signal.colour(&line.registers, FIRST_PLACE + done, &mut row[done..column]);
                write.apply(&mut line.registers);
                done = column;
            }
            signal.colour(&line.registers, FIRST_PLACE + done, &mut row[done..]);
        });
        colours
    }

    /// Where every pixel is stored, row by row.
    pub fn cells(&self, memory: &Memory) -> Vec<Option<Cell>> {
        let mut cells = Vec::with_capacity(WIDTH * HEIGHT);
        self.scan(memory, LINES, |line| {
            let placement = Placement::new(&line.scan, &line.registers);
            let signal = line.signal(memory);
            let registers = &line.registers;
            cells.extend((FIRST_PLACE..FIRST_PLACE + WIDTH).map(|place| match &signal.sprites {
                Some(sprites) if signal.shows_sprite(registers, place) => {
                    sprites.cell(registers, place)
                }
                _ => placement.cell(&line.scan, registers, place),
            }));
        });
        cells
    }

    /// Adds the collisions of some lines. `schedule` is the frame's, and saves going through the
    /// display list unless that has changed since.
    pub fn collide(
        &self,
        memory: &Memory,
        schedule: &Schedule,
        lines: Range<usize>,
        collisions: &mut Collisions,
    ) {
        let reshapes = |write: &Write| matches!(write.register.into(), DMACTL | VSCROL);
        let mut rescanned = Vec::new();
        let display =
            if self.writes.iter().any(reshapes) || !schedule.is_current(memory, &self.start) {
                self.scan(memory, 0..lines.end, |line| rescanned.push(line.scan));
                &rescanned
            } else {
                &schedule.lines[..]
            };
        let (mut registers, mut start) = (self.start, 0);
        let writes =
            self.writes.iter().filter(|write| collisions::depend_on(write.register.into()));
        for write in writes.map(Some).chain([None]) {
            let end = write.map_or(lines.end, |write| write.first_whole_line().min(lines.end));
            let first = start.max(lines.start);
            if first < end {
                // Only a delayed object shows what was fetched for the line before.
                if first > start && registers[VDELAY] != 0 {
                    gtia::fetch_sprites(memory, &mut registers, first - 1);
                }
                collisions::add(memory, display, first..end, &registers, collisions);
            }
            let Some(write) = write.filter(|_| end < lines.end) else { break };
            // The patterns stay if the write ends their fetching.
            if registers[VDELAY] != 0 || matches!(write.register.into(), GRACTL | DMACTL) {
                for line in start.max(end.saturating_sub(2))..end {
                    gtia::fetch_sprites(memory, &mut registers, line);
                }
            }
            write.apply(&mut registers);
            start = start.max(end);
        }
    }

    fn scan(&self, memory: &Memory, lines: Range<usize>, mut visit: impl FnMut(Line)) {
        let mut registers = self.start;
        let mut antic = Antic::new(&registers);
        let mut pending = self.writes.as_slice();
        for number in 0..lines.end {
            let mut take = |wanted: &dyn Fn(Write) -> bool| {
                let count = pending.iter().take_while(|&&write| wanted(write)).count();
                pending.split_off(..count).unwrap_or_default()
            };
            let unseen = take(&|write| write.first_whole_line() <= number);
            unseen.iter().for_each(|write| write.apply(&mut registers));
            let writes = take(&|write| write.line() == number);
            let scan = antic.next_line(memory, &registers);
            // A delayed player still shows what was fetched for the line before.
            if number + 1 >= lines.start {
                let sprites = gtia::fetch_sprites(memory, &mut registers, number);
                if number >= lines.start {
                    visit(Line { number, scan, registers, sprites, writes });
                }
            }
            writes.iter().for_each(|write| write.apply(&mut registers));
        }
    }
}
