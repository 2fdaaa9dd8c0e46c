//! A frame's registers, line by line, and the image that they make of memory.

use std::ops::Range;

use octant_machine::Cell;

use super::antic::{Antic, ScanLine};
use super::clock::LINE_CYCLES;
use super::gtia::{self, Collisions, Signal, Sources, Sprites};
use super::memory::Memory;
use super::playfield::{self, Placement};
use super::registers::{DMACTL, GRACTL, GRAFM, GRAFP0, PMBASE, Register, Registers};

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
    /// With `whole` unset, the playfield is fetched only where there are players or missiles.
    #[inline(always)]
    fn signal(&self, memory: &Memory, whole: bool) -> Signal {
        let sprites = self.sprites.map(|sources| Sprites::new(&self.registers, sources));
        let wanted = match &sprites {
            // A pixel of GTIA's own modes reaches a little to either side.
            Some(Sprites { extent, .. }) if !whole => 2 * extent.start - 8..2 * extent.end + 8,
            _ => 0..playfield::LINE_WIDTH,
        };
        Signal {
            playfield: playfield::fetch(memory, &self.scan, &self.registers, wanted),
            high_resolution: playfield::is_high_resolution(self.scan.mode),
            sprites,
        }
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
            let signal = line.signal(memory, true);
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
            let signal = line.signal(memory, true);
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

    pub fn collide(&self, memory: &Memory, mut lines: Range<usize>, collisions: &mut Collisions) {
        let moves_sprites = |write: &Write| {
            matches!(write.register.into(), GRAFP0..=GRAFM | GRACTL | DMACTL | PMBASE)
        };
        if !self.writes.iter().any(moves_sprites) {
            let shown = gtia::sprite_lines(memory, &self.start);
            lines = lines.start.max(shown.start)..lines.end.min(shown.end);
        }
        if lines.is_empty() {
            return;
        }
        self.scan(memory, lines, |line| {
            if line.sprites.is_some() {
                line.signal(memory, false).collide(&line.registers, collisions);
            }
        });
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
            let unseen = take(&|write| (write.line(), write.column()) <= (number, 0));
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
