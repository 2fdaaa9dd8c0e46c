//! Setting a graphics mode.

use std::iter::repeat_n;
use std::sync::Arc;

use octant_machine::{Probe, Work};

use super::Screen;
use super::modes::{Mode, Opening, Request, Stage, TEXT_COLUMNS, TEXT_ROWS, WINDOW_ROWS};
use super::view::SavedPicture;
use crate::costs::system as cost;
use crate::hardware::antic::{
    EIGHT_BLANK_LINES, FIRST_SCAN_LINE, INTERRUPT, JUMP, LOAD_ADDRESS, VERTICAL_SCROLL,
};
use crate::hardware::clock::LINE_CYCLES;
use crate::hardware::pokey::{BREAK_KEY, IRQEN, KEY};
use crate::hardware::registers::{DISPLAY_LIST_DMA, DLI, NMIEN, VBI};
use crate::os::locations::*;
use crate::os::status::{Io, Status, Unfinished};
use crate::os::{font, rom, shadows};

const DEFAULT_COLOURS: [u8; 5] = [0x28, 0xCA, 0x94, 0x46, 0x00];
const NORMAL_WIDTH: u8 = 2;
const INVERSE_VIDEO: u8 = 2;
/// The list is rewritten once the beam is here, below the picture.
const SAFE_SCAN_LINE: u32 = 244;

impl<P: Probe> Screen<'_, P> {
    /// Sets mode 0 at once, as it is after a cold start.
    pub fn reset(&mut self) {
        self.prepare_screen(Request::TEXT);
        self.build_screen(Request::TEXT);
        self.show_screen();
    }

    /// Closing the screen or the editor ends fine scrolling, which takes a new display list.
    pub fn close(&mut self) -> Io<()> {
        let memory = &mut self.board.memory;
        if memory[FINE] >= 0x80 {
            memory[FINE] = 0;
            memory.put_word(VDSLST, rom::RETURN_FROM_INTERRUPT);
        } else if self.state.opening.is_none() {
            return Ok(());
        }
        self.open(Request::TEXT)
    }

    /// The display is off from the next vertical blank until the one after the screen is clear,
    /// which speeds the clearing up. So this goes in stages, with the interrupts in between.
    pub fn open(&mut self, request: Request) -> Io<()> {
        let Some(opening) = &mut self.state.opening else {
            let lacks_memory =
                self.list_for(request).0 <= self.board.memory.word(APPMHI).saturating_add(1);
            let request = if lacks_memory { Request::TEXT } else { request };
            let began = self.board.clock.now();
            self.save_picture_before(Mode::numbered(request.mode));
            self.prepare_screen(request);
            let rows = Mode::numbered(request.mode).reserved / TEXT_COLUMNS;
            self.board.clock.charge(cost::OPEN_SCREEN + cost::OPEN_SCREEN_ROW * rows.into());
            self.state.opening =
                Some(Opening { request, stage: Stage::Prepared, began, lacks_memory });
            return Err(Unfinished::Pending);
        };
        let Opening { request, stage, began, lacks_memory } = *opening;
        match stage {
            Stage::Prepared => {
                opening.stage = Stage::BeamAwaited;
                let clock = &mut self.board.clock;
                let wait = clock.cycles_until((SAFE_SCAN_LINE - FIRST_SCAN_LINE) * LINE_CYCLES);
                clock.charge_for(Work::Waiting, wait, self.probe);
            }
            Stage::BeamAwaited => {
                opening.stage = Stage::Built;
                self.build_screen(request);
            }
            Stage::Built => {
                self.state.opening = None;
                self.show_screen();
                self.counters.mode_setting += self.board.clock.now() - began;
                return if lacks_memory { Err(Status::NO_ROOM_FOR_SCREEN.into()) } else { Ok(()) };
            }
        }
        Err(Unfinished::Pending)
    }

    fn prepare_screen(&mut self, request: Request) {
        let mode = Mode::numbered(request.mode);
        let top = self.top_of_memory();
        let enabled = self.board.memory[POKMSK] | KEY | BREAK_KEY;
        self.board.write_pokey(IRQEN, enabled);
        self.board.registers[NMIEN] = VBI;
        let memory = &mut self.board.memory;
        memory[POKMSK] = enabled;
        if memory[FINE] >= 0x80 {
            memory.put_word(VDSLST, rom::HIDE_EXTRA_ROW);
            self.board.registers[NMIEN] |= DLI;
        }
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

    fn build_screen(&mut self, request: Request) {
        let (address, list) = self.list_for(request);
        let memory = &mut self.board.memory;
        memory.put_bytes(address, &list);
        memory.put_word(SDLSTL, address);
        memory.put_word(SAVADR, address.wrapping_add(list.len() as u16 - 3));
        memory.put_word(MEMTOP, address.wrapping_sub(1));
        self.board.clock.charge(cost::DISPLAY_LIST_BYTE * list.len() as u32);
        if !request.keep_picture {
            self.erase_screen_memory();
            let memory = &mut self.board.memory;
            (memory[TXTROW], memory[TXTCOL]) = (0, memory[LMARGN]);
        }
    }

    fn show_screen(&mut self) {
        self.board.memory[SDMCTL] |= DISPLAY_LIST_DMA | NORMAL_WIDTH;
        self.show_cursor();
    }

    /// Keeps a graphics picture that a text mode is about to replace.
    fn save_picture_before(&mut self, next: &Mode) {
        if self.mode().is_text() || !next.is_text() {
            return;
        }
        let mut raster = self.board.raster().clone();
        // The picture may be leaving before a vertical blank has shown its last colours.
        if raster.is_steady() {
            let mut registers = self.board.registers;
            shadows::copy_display(&self.board.memory, &mut registers);
            raster.restart(&registers);
        }
        let memory = self.board.memory.clone();
        self.state.saved_picture = Some(Arc::new(SavedPicture { memory, raster }));
    }

    /// The display list for a mode, and its address.
    fn list_for(&self, request: Request) -> (u16, Vec<u8>) {
        const BLOCK: u16 = 4096;
        let (mode, top) = (Mode::numbered(request.mode), self.top_of_memory());
        let screen = top.wrapping_sub(mode.reserved);
        let mut list = vec![EIGHT_BLANK_LINES; 3];
        let mut add_rows = |antic: u8, rows: u16, start: u16| {
            let scrolls = antic == Mode::numbered(0).antic && self.board.memory[FINE] != 0;
            let instruction = if scrolls { antic | VERTICAL_SCROLL } else { antic };
            list.push(instruction | LOAD_ADDRESS);
            list.extend(start.to_le_bytes());
            list.extend(repeat_n(instruction, usize::from(rows) - 1));
            // Fine scrolling needs one row more, which an interrupt hides.
            if scrolls {
                list.pop();
                list.extend([instruction | INTERRUPT, antic]);
            }
        };
        let rows = u16::from(mode.visible_rows(request.window));
        // ANTIC's address counter must be loaded again at the start of the last 4 KB.
        match mode.reserved.saturating_sub(BLOCK) / mode.bytes_per_row {
            0 => add_rows(mode.antic, rows, screen),
            above => {
                add_rows(mode.antic, above, screen);
                add_rows(mode.antic, rows - above, top.wrapping_sub(BLOCK));
            }
        }
        if rows < mode.rows.into() {
            let rows = u16::from(WINDOW_ROWS);
            add_rows(Mode::numbered(0).antic, rows, top.wrapping_sub(TEXT_COLUMNS * rows));
        }
        // The long lists of the large modes end with a page, so as not to cross a 1 KB boundary.
        let end =
            if mode.reserved >= Mode::numbered(7).reserved { screen & 0xFF00 } else { screen };
        let address = end.wrapping_sub(list.len() as u16 + 3);
        list.push(JUMP | LOAD_ADDRESS);
        list.extend(address.to_le_bytes());
        (address, list)
    }
}
