//! The sixteen graphics modes, and setting one.

use std::iter::repeat_n;

use octant_machine::{PeriodTime, Probe, Work};

use super::cio::Status;
use super::locations::*;
use super::{Io, Os, Unfinished, font};
use crate::costs::system as cost;
use crate::hardware::antic::{EIGHT_BLANK_LINES, FIRST_SCAN_LINE, JUMP, LOAD_ADDRESS};
use crate::hardware::clock::LINE_CYCLES;
use crate::hardware::registers::{DISPLAY_LIST_DMA, NMIEN, VBI};

pub const TEXT_COLUMNS: u16 = 40;
pub const TEXT_ROWS: u8 = 24;
pub const WINDOW_ROWS: u8 = 4;

const DEFAULT_COLOURS: [u8; 5] = [0x28, 0xCA, 0x94, 0x46, 0x00];
const NORMAL_WIDTH: u8 = 2;
const INVERSE_VIDEO: u8 = 2;
/// The list is rewritten once the beam is here, below the picture.
const SAFE_SCAN_LINE: u32 = 244;

#[derive(Clone, Copy)]
pub struct Mode {
    pub number: u8,
    antic: u8,
    pub columns: u16,
    pub rows: u8,
    /// In a pixel. A character has 8.
    pub bits: u8,
    /// From the start of the screen to the top of memory, the text window included.
    reserved: u16,
}

const fn mode(number: u8, antic: u8, columns: u16, rows: u8, bits: u8, reserved: u16) -> Mode {
    Mode { number, antic, columns, rows, bits, reserved }
}

static MODES: [Mode; 16] = [
    mode(0, 0x2, 40, 24, 8, 960),
    mode(1, 0x6, 20, 24, 8, 640),
    mode(2, 0x7, 20, 12, 8, 400),
    mode(3, 0x8, 40, 24, 2, 400),
    mode(4, 0x9, 80, 48, 1, 640),
    mode(5, 0xA, 80, 48, 2, 1120),
    mode(6, 0xB, 160, 96, 1, 2080),
    mode(7, 0xD, 160, 96, 2, 4000),
    mode(8, 0xF, 320, 192, 1, 7856),
    mode(9, 0xF, 80, 192, 4, 7856),
    mode(10, 0xF, 80, 192, 4, 7856),
    mode(11, 0xF, 80, 192, 4, 7856),
    mode(12, 0x4, 40, 24, 8, 1120),
    mode(13, 0x5, 40, 12, 8, 640),
    mode(14, 0xC, 160, 192, 1, 4000),
    mode(15, 0xE, 160, 192, 2, 7856),
];

impl Mode {
    pub fn numbered(number: u8) -> &'static Self {
        &MODES[usize::from(number & 15)]
    }

    pub fn is_text(&self) -> bool {
        self.bits == 8
    }

    pub fn bytes_per_row(&self) -> u16 {
        self.columns * u16::from(self.bits) / 8
    }

    pub fn visible_rows(&self, window: bool) -> u8 {
        if window && self.can_have_window() { self.rows / 6 * 5 } else { self.rows }
    }

    /// The offset of a pixel's byte, and how far its bits are from the right of it.
    #[inline(always)]
    pub fn place(&self, column: u16, row: u8) -> (u16, u8) {
        let bit = column.wrapping_mul(self.bits.into());
        (u16::from(row) * self.bytes_per_row() + bit / 8, 8 - self.bits - bit as u8 % 8)
    }

    #[inline(always)]
    pub fn mask(&self) -> u8 {
        0xFF >> (8 - self.bits)
    }

    /// Widens some bits of a byte to all those of the pixels that they are in, and counts those.
    #[inline]
    pub fn whole_pixels(&self, bits: u8) -> (u8, u32) {
        let pairs = bits | bits >> 1;
        let lowest_bits = match self.bits {
            1 => bits,
            2 => pairs & 0x55,
            _ => (pairs | pairs >> 2) & 0x11,
        };
        (lowest_bits.wrapping_mul(self.mask()), lowest_bits.count_ones())
    }

    fn can_have_window(&self) -> bool {
        self.number != 0 && self.gtia_bits() == 0
    }

    fn gtia_bits(&self) -> u8 {
        if (9..=11).contains(&self.number) { (self.number - 8) << 6 } else { 0 }
    }
}

#[derive(Clone, Copy, Hash)]
pub struct Request {
    pub mode: u8,
    pub window: bool,
    pub keep_picture: bool,
}

impl Request {
    pub const TEXT: Self = Self { mode: 0, window: false, keep_picture: false };
}

#[derive(Clone, Copy, Hash)]
enum Stage {
    Prepared,
    BeamAwaited,
    Built,
}

/// A change of mode that is under way.
#[derive(Clone, Copy, Hash)]
pub struct Opening {
    request: Request,
    stage: Stage,
    began: PeriodTime,
    lacks_memory: bool,
}

impl Os {
    #[inline(always)]
    pub fn mode(&self) -> &'static Mode {
        Mode::numbered(self.board.memory[DINDEX])
    }

    /// The display is off from the next vertical blank until the one after the screen is clear,
    /// which speeds the clearing up. So this goes in stages, with the interrupts in between.
    pub(super) fn open_screen<P: Probe>(&mut self, request: Request, probe: &mut P) -> Io<()> {
        self.vigil.progress = true;
        let Some(opening) = &mut self.opening else {
            let lacks_memory =
                self.list_for(request).0 <= self.board.memory.word(APPMHI).saturating_add(1);
            let request = if lacks_memory { Request::TEXT } else { request };
            let began = self.board.clock.now();
            self.keep_still_before(Mode::numbered(request.mode));
            self.prepare_screen(request);
            let rows = Mode::numbered(request.mode).reserved / TEXT_COLUMNS;
            self.board.clock.charge(cost::OPEN_SCREEN + cost::OPEN_SCREEN_ROW * rows.into());
            self.opening = Some(Opening { request, stage: Stage::Prepared, began, lacks_memory });
            return Err(Unfinished::Pending);
        };
        let Opening { request, stage, began, lacks_memory } = *opening;
        match stage {
            Stage::Prepared => {
                opening.stage = Stage::BeamAwaited;
                let clock = &mut self.board.clock;
                let wait = clock.cycles_until((SAFE_SCAN_LINE - FIRST_SCAN_LINE) * LINE_CYCLES);
                clock.charge_for(Work::Waiting, wait, probe);
            }
            Stage::BeamAwaited => {
                opening.stage = Stage::Built;
                self.build_screen(request, probe);
            }
            Stage::Built => {
                self.opening = None;
                self.show_screen();
                self.counters.mode_setting += self.board.clock.now() - began;
                return if lacks_memory { Err(Status::NO_ROOM_FOR_SCREEN.into()) } else { Ok(()) };
            }
        }
        Err(Unfinished::Pending)
    }

    pub(super) fn prepare_screen(&mut self, request: Request) {
        let mode = Mode::numbered(request.mode);
        let top = self.top_of_memory();
        self.board.registers[NMIEN] = VBI;
        let memory = &mut self.board.memory;
        memory[DINDEX] = mode.number;
        memory[CHBAS] = (font::DOMESTIC >> 8) as u8;
        memory[CHACT] = INVERSE_VIDEO;
        memory[SDMCTL] = NORMAL_WIDTH;
        memory[GPRIOR] = memory[GPRIOR] & 0x3F | mode.gtia_bits();
        for location in [TINDEX, SWPFLG, CRSINH] {
            memory[location] = 0;
        }
        memory.put_array(TABMAP, [1; 15]);
        memory.put_array(COLOR0, DEFAULT_COLOURS);
        if mode.number == 11 {
            memory[COLOR4] = 6;
        }
        memory.put_word(TXTMSC, top.wrapping_sub(TEXT_COLUMNS * u16::from(WINDOW_ROWS)));
        memory.put_word(SAVMSC, top.wrapping_sub(mode.reserved));
        memory[BOTSCR] =
            if request.window && mode.can_have_window() { WINDOW_ROWS } else { TEXT_ROWS };
    }

    pub(super) fn build_screen<P: Probe>(&mut self, request: Request, probe: &mut P) {
        let (address, list) = self.list_for(request);
        let memory = &mut self.board.memory;
        memory.put_bytes(address, &list);
        memory.put_word(SDLSTL, address);
        memory.put_word(SAVADR, address.wrapping_add(list.len() as u16 - 3));
        memory.put_word(MEMTOP, address.wrapping_sub(1));
        self.board.clock.charge(cost::DISPLAY_LIST_BYTE * list.len() as u32);
        if !request.keep_picture {
            self.wipe_screen(probe);
            let memory = &mut self.board.memory;
            (memory[TXTROW], memory[TXTCOL]) = (0, memory[LMARGN]);
        }
    }

    pub(super) fn show_screen(&mut self) {
        self.board.memory[SDMCTL] |= DISPLAY_LIST_DMA | NORMAL_WIDTH;
        self.show_cursor();
    }

    pub(super) fn top_of_memory(&self) -> u16 {
        u16::from(self.board.memory[RAMTOP]) << 8
    }

    /// The display list for a mode, and its address.
    fn list_for(&self, request: Request) -> (u16, Vec<u8>) {
        const BLOCK: u16 = 4096;
        let (mode, top) = (Mode::numbered(request.mode), self.top_of_memory());
        let screen = top.wrapping_sub(mode.reserved);
        let mut list = vec![EIGHT_BLANK_LINES; 3];
        let mut add_rows = |antic: u8, rows: u16, start: u16| {
            list.push(antic | LOAD_ADDRESS);
            list.extend(start.to_le_bytes());
            list.extend(repeat_n(antic, usize::from(rows) - 1));
        };
        let rows = u16::from(mode.visible_rows(request.window));
        // ANTIC's address counter must be loaded again at the start of the last 4 KB.
        match mode.reserved.saturating_sub(BLOCK) / mode.bytes_per_row() {
            0 => add_rows(mode.antic, rows, screen),
            above => {
                add_rows(mode.antic, above, screen);
                add_rows(mode.antic, rows - above, top.wrapping_sub(BLOCK));
            }
        }
        if rows < mode.rows.into() {
            let rows = u16::from(WINDOW_ROWS);
            add_rows(MODES[0].antic, rows, top.wrapping_sub(TEXT_COLUMNS * rows));
        }
        // The long lists of the large modes end with a page, so as not to cross a 1 KB boundary.
        let end = if mode.reserved >= MODES[7].reserved { screen & 0xFF00 } else { screen };
        let address = end.wrapping_sub(list.len() as u16 + 3);
        list.push(JUMP | LOAD_ADDRESS);
        list.extend(address.to_le_bytes());
        (address, list)
    }
}
