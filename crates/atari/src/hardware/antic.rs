//! ANTIC's walk through the display list: what each scan line shows, and the cycles that takes.

use super::memory::Memory;
use super::registers::*;

/// ANTIC can display scan lines 8 to 247. Lines are counted from the first of them.
pub const FIRST_SCAN_LINE: u32 = 8;
pub const DISPLAY_LINES: usize = 240;

/// Every scan line loses these to refreshing the memory.
pub const REFRESH_CYCLES: u8 = 9;

/// Bits of an instruction.
pub const INTERRUPT: u8 = 0x80;
pub const LOAD_ADDRESS: u8 = 0x40;
pub const VERTICAL_SCROLL: u8 = 0x20;
const HORIZONTAL_SCROLL: u8 = 0x10;
pub const JUMP: u8 = 0x01;
pub const EIGHT_BLANK_LINES: u8 = 0x70;

/// By mode: scan lines in a row, and bytes in a row of normal width.
const HEIGHTS: [u8; 16] = [1, 1, 8, 10, 8, 16, 8, 16, 8, 4, 4, 2, 1, 2, 1, 1];
const WIDTHS: [u8; 16] = [0, 0, 40, 40, 40, 40, 20, 20, 10, 10, 20, 20, 20, 40, 40, 40];

pub fn bits_per_pixel(mode: u8) -> u8 {
    if matches!(mode, 4 | 5 | 8 | 10 | 13 | 14) { 2 } else { 1 }
}

#[derive(Clone, Copy, Default)]
pub struct ScanLine {
    /// 0 if the line is blank.
    pub mode: u8,
    /// Of the row's first byte.
    pub address: u16,
    pub bytes: u8,
    /// Which scan line of the row this is.
    pub row: u8,
    pub scrolls: bool,
    pub interrupts: bool,
    pub stolen_cycles: u8,
}

impl ScanLine {
    /// All that decides where its pixels lie, apart from the registers.
    #[inline(always)]
    pub fn layout(&self) -> u32 {
        u32::from_le_bytes([self.mode, self.bytes, self.scrolls.into(), 0])
    }

    /// The address counter cannot carry out of 4 KB.
    pub fn byte_address(&self, index: u8) -> u16 {
        self.address & 0xF000 | self.address.wrapping_add(index.into()) & 0x0FFF
    }
}

#[derive(Default)]
pub struct Antic {
    /// The address of the next byte of the display list.
    pub counter: u16,
    /// The least and the greatest address that instructions came from.
    pub extent: Option<(u16, u16)>,
    instruction: u8,
    line: ScanLine,
    last_row: u8,
    in_row: bool,
    in_scrolling_region: bool,
    awaits_vertical_blank: bool,
}

impl Antic {
    pub fn new(registers: &Registers) -> Self {
        Self { counter: registers.display_list(), ..Self::default() }
    }

    pub fn next_line(&mut self, memory: &Memory, registers: &Registers) -> ScanLine {
        let control = registers[DMACTL];
        let mut stolen = REFRESH_CYCLES;
        if control & PLAYER_DMA != 0 {
            stolen += 5;
        } else if control & MISSILE_DMA != 0 {
            stolen += 1;
        }
        if self.in_row {
            self.line.row = (self.line.row + 1) & 15;
        } else if control & DISPLAY_LIST_DMA == 0 || self.awaits_vertical_blank {
            let interrupts = self.awaits_vertical_blank && self.instruction & INTERRUPT != 0;
            return ScanLine { stolen_cycles: stolen, interrupts, ..ScanLine::default() };
        } else {
            stolen += self.start_row(memory, registers) + self.line.bytes;
            // Fetching both names and glyphs leaves room for few refresh cycles.
            if matches!(self.line.mode, 2..=5) && self.line.bytes >= 40 {
                stolen -= REFRESH_CYCLES - 1;
            }
        }
        if matches!(self.line.mode, 2..=7) {
            stolen += self.line.bytes;
        }
        self.in_row = self.line.row != self.last_row;
        let interrupts = !self.in_row && self.instruction & INTERRUPT != 0;
        ScanLine { stolen_cycles: stolen, interrupts, ..self.line }
    }

    /// Executes the next instruction, and says how many bytes it had.
    fn start_row(&mut self, memory: &Memory, registers: &Registers) -> u8 {
        let (instruction, operand) = self.fetch(memory);
        let mode = instruction & 15;
        let has = |bit: u8| mode > JUMP && instruction & bit != 0;
        let mut address = self.line.byte_address(self.line.bytes);
        match operand {
            Some(target) if mode == JUMP => {
                self.counter = target;
                self.awaits_vertical_blank = instruction & LOAD_ADDRESS != 0;
            }
            Some(start) => address = start,
            None => {}
        }
        let height = if mode == 0 { (instruction >> 4 & 7) + 1 } else { HEIGHTS[mode as usize] };
        let (row, last_row) = match (self.in_scrolling_region, has(VERTICAL_SCROLL)) {
            (false, true) => (registers[VSCROL] & 15, height - 1),
            (true, false) => (0, registers[VSCROL] & 15),
            _ => (0, height - 1),
        };
        // A scrolling row is fetched at the next greater width.
        let width = registers[DMACTL] & PLAYFIELD_WIDTH;
        let fetched = (width + u8::from(has(HORIZONTAL_SCROLL))).min(3);
        let bytes = if width == 0 { 0 } else { WIDTHS[mode as usize] / 5 * (3 + fetched) };
        self.line = ScanLine {
            mode: if bytes == 0 { 0 } else { mode },
            address,
            bytes,
            row,
            scrolls: has(HORIZONTAL_SCROLL),
            ..ScanLine::default()
        };
        self.in_scrolling_region = has(VERTICAL_SCROLL);
        (self.instruction, self.last_row) = (instruction, last_row);
        if operand.is_some() { 3 } else { 1 }
    }

    fn fetch(&mut self, memory: &Memory) -> (u8, Option<u16>) {
        let instruction = self.fetch_byte(memory);
        let mode = instruction & 15;
        let has_operand = mode == JUMP || mode > JUMP && instruction & LOAD_ADDRESS != 0;
        let operand = || u16::from_le_bytes([self.fetch_byte(memory), self.fetch_byte(memory)]);
        (instruction, has_operand.then(operand))
    }

    /// The list's counter cannot carry out of 1 KB.
    fn fetch_byte(&mut self, memory: &Memory) -> u8 {
        let address = self.counter;
        let (least, greatest) = self.extent.unwrap_or((address, address));
        self.extent = Some((least.min(address), greatest.max(address)));
        self.counter = address & 0xFC00 | address.wrapping_add(1) & 0x03FF;
        memory[address]
    }
}

/// Each instruction's address and meaning, with runs of equal ones joined.
pub fn describe_display_list(memory: &Memory, start: u16) -> Vec<(u16, String)> {
    let mut antic = Antic { counter: start, ..Antic::default() };
    let mut instructions = Vec::new();
    while instructions.len() < DISPLAY_LINES {
        let address = antic.counter;
        let (instruction, operand) = antic.fetch(memory);
        instructions.push((address, describe(instruction, operand)));
        match operand {
            Some(target) if instruction & (LOAD_ADDRESS | 15) == JUMP => antic.counter = target,
            Some(_) if instruction & 15 == JUMP => break,
            _ => {}
        }
    }
    let join = |run: &[(u16, String)]| match run {
        [only] => only.clone(),
        _ => (run[0].0, format!("{} × {}", run.len(), run[0].1)),
    };
    instructions.chunk_by(|one, next| one.1 == next.1).map(join).collect()
}

fn describe(instruction: u8, operand: Option<u16>) -> String {
    let mode = instruction & 15;
    let (bytes, height) = (u16::from(WIDTHS[mode as usize]), HEIGHTS[mode as usize]);
    let mut text = match (mode, operand) {
        (JUMP, Some(target)) if instruction & LOAD_ADDRESS != 0 => {
            format!("wait for the next frame, then jump to ${target:04X}")
        }
        (JUMP, Some(target)) => format!("jump to ${target:04X}"),
        (0 | JUMP, _) => format!("blank, height {}", (instruction >> 4 & 7) + 1),
        (2..=7, _) => format!("mode {mode:X}: {bytes} characters, height {height}"),
        _ => {
            let pixels = bytes * 8 / u16::from(bits_per_pixel(mode));
            format!("mode {mode:X}: {pixels} pixels, height {height}")
        }
    };
    if mode > JUMP {
        text.extend(operand.map(|start| format!(", from ${start:04X}")));
        text.extend((instruction & HORIZONTAL_SCROLL != 0).then_some(", scrolls sideways"));
        text.extend((instruction & VERTICAL_SCROLL != 0).then_some(", scrolls vertically"));
    }
    text.extend((instruction & INTERRUPT != 0).then_some(", interrupt"));
    text
}
