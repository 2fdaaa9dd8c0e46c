//! The CRT controller: the size of the raster, and which addresses it shows.

use std::ops::Range;

const HORIZONTAL_TOTAL: usize = 0x00;
const HORIZONTAL_DISPLAY_END: usize = 0x01;
const VERTICAL_TOTAL: usize = 0x06;
const OVERFLOW: usize = 0x07;
const PRESET_ROW_SCAN: usize = 0x08;
const MAXIMUM_SCAN_LINE: usize = 0x09;
const CURSOR_START: usize = 0x0A;
const CURSOR_END: usize = 0x0B;
const START_ADDRESS: usize = 0x0C;
const CURSOR_LOCATION: usize = 0x0E;
const VERTICAL_RETRACE_START: usize = 0x10;
const VERTICAL_RETRACE_END: usize = 0x11;
const VERTICAL_DISPLAY_END: usize = 0x12;
const OFFSET: usize = 0x13;
const UNDERLINE_LOCATION: usize = 0x14;
const START_VERTICAL_BLANKING: usize = 0x15;
const MODE_CONTROL: usize = 0x17;
const LINE_COMPARE: usize = 0x18;

/// What a Super VGA adds. Every maker had its own registers for this, so only the BIOS sets it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Extension {
    /// The dot clock.
    pub kilohertz: u32,
    /// 2 with 256 colours, where a character clock then has eight pixels.
    pub addresses_per_character: u8,
    /// The bits above the start address's sixteen, and above the offset register's eight.
    pub high_start: u8,
    pub high_offset: u8,
}

#[derive(Clone, Default, Hash)]
pub struct Crtc {
    pub index: u8,
    pub registers: [u8; 25],
    pub extension: Option<Extension>,
}

impl Crtc {
    /// Bit 7 of register 11h protects the first eight, all but the line compare's overflow bit.
    pub fn write_data(&mut self, value: u8) {
        let writable = match usize::from(self.index) {
            _ if self.registers[VERTICAL_RETRACE_END] & 0x80 == 0 => 0xFF,
            ..OVERFLOW => 0,
            OVERFLOW => 0x10,
            _ => 0xFF,
        };
        if let Some(register) = self.registers.get_mut(usize::from(self.index)) {
            *register = *register & !writable | value & writable;
        }
    }

    fn get(&self, register: usize) -> usize {
        self.registers[register].into()
    }

    /// A line number, whose bit 8 is in the overflow register and whose bit 9 is anywhere.
    fn line(&self, low: usize, bit_8: usize, (register, bit_9): (usize, usize)) -> usize {
        self.get(low)
            | (self.get(OVERFLOW) >> bit_8 & 1) << 8
            | (self.get(register) >> bit_9 & 1) << 9
    }

    pub fn total_characters(&self) -> usize {
        self.get(HORIZONTAL_TOTAL) + 5
    }

    pub fn visible_characters(&self) -> usize {
        (self.get(HORIZONTAL_DISPLAY_END) + 1).min(self.total_characters())
    }

    pub fn visible_addresses(&self) -> usize {
        let each = self.extension.map_or(1, |extension| extension.addresses_per_character);
        self.visible_characters() * usize::from(each)
    }

    /// Whether the two differ only in the cursor and the start address.
    pub(super) fn scans_like(&self, other: &Self) -> bool {
        let parts = [0..CURSOR_START, VERTICAL_RETRACE_START..self.registers.len()];
        parts.into_iter().all(|part| self.registers[part.clone()] == other.registers[part])
    }

    pub fn total_lines(&self) -> usize {
        self.line(VERTICAL_TOTAL, 0, (OVERFLOW, 5)) + 2
    }

    pub fn visible_lines(&self) -> usize {
        let displayed = self.line(VERTICAL_DISPLAY_END, 1, (OVERFLOW, 6));
        let unblanked = self.line(START_VERTICAL_BLANKING, 3, (MAXIMUM_SCAN_LINE, 5));
        (displayed.min(unblanked) + 1).min(self.total_lines())
    }

    /// The end register holds only the low four bits of its line.
    pub fn retrace_lines(&self) -> Range<usize> {
        let start = self.line(VERTICAL_RETRACE_START, 2, (OVERFLOW, 7));
        start..start + (self.get(VERTICAL_RETRACE_END).wrapping_sub(start + 1) & 0x0F) + 1
    }

    /// Below this line the screen shows memory from address 0.
    pub fn line_compare(&self) -> usize {
        self.line(LINE_COMPARE, 4, (MAXIMUM_SCAN_LINE, 6))
    }

    pub fn character_height(&self) -> usize {
        (self.get(MAXIMUM_SCAN_LINE) & 0x1F) + 1
    }

    pub fn set_character_height(&mut self, height: u8) {
        let register = &mut self.registers[MAXIMUM_SCAN_LINE];
        *register = *register & 0xE0 | height.wrapping_sub(1) & 0x1F;
    }

    /// How many times each row scan is repeated: 1 or 2.
    pub fn scan_repeats(&self) -> usize {
        1 + (self.get(MAXIMUM_SCAN_LINE) >> 7)
    }

    pub fn lines_per_character_row(&self) -> usize {
        self.character_height() * self.scan_repeats()
    }

    pub fn preset_row_scan(&self) -> usize {
        self.get(PRESET_ROW_SCAN) & 0x1F
    }

    pub fn byte_panning(&self) -> usize {
        self.get(PRESET_ROW_SCAN) >> 5 & 3
    }

    fn pair(&self, high: usize) -> u16 {
        u16::from_be_bytes([self.registers[high], self.registers[high + 1]])
    }

    fn set_pair(&mut self, high: usize, value: u16) {
        self.registers[high..high + 2].copy_from_slice(&value.to_be_bytes());
    }

    pub fn start_address(&self) -> u16 {
        self.pair(START_ADDRESS)
    }

    /// With a Super VGA's further bits.
    pub fn display_start(&self) -> u32 {
        let high = self.extension.map_or(0, |extension| extension.high_start);
        u32::from(high) << 16 | u32::from(self.start_address())
    }

    pub(super) fn set_display_start(&mut self, address: u32) {
        self.set_pair(START_ADDRESS, address as u16);
        if let Some(extension) = &mut self.extension {
            extension.high_start = (address >> 16) as u8;
        }
    }

    pub fn cursor_location(&self) -> u16 {
        self.pair(CURSOR_LOCATION)
    }

    pub fn set_cursor_location(&mut self, address: u16) {
        self.set_pair(CURSOR_LOCATION, address);
    }

    pub fn set_cursor_shape(&mut self, start: u8, end: u8) {
        self.set_pair(CURSOR_START, u16::from_be_bytes([start, end]));
    }

    /// The row scans that the cursor covers. With bit 5 of its start set, that is none.
    pub fn cursor_scans(&self) -> Range<usize> {
        self.get(CURSOR_START) & 0x3F..(self.get(CURSOR_END) & 0x1F) + 1
    }

    /// Addresses from one character row to the next.
    pub fn row_pitch(&self) -> usize {
        let high = self.extension.map_or(0, |extension| extension.high_offset);
        2 * (usize::from(high) << 8 | self.get(OFFSET))
    }

    pub fn set_row_pitch(&mut self, addresses: u16) {
        self.registers[OFFSET] = (addresses / 2) as u8;
        if let Some(extension) = &mut self.extension {
            extension.high_offset = (addresses >> 9) as u8;
        }
    }

    /// 2 in word mode. Doubleword mode counts as byte mode, since chained memory is packed.
    pub fn bytes_per_address(&self) -> usize {
        let word_mode = (self.get(UNDERLINE_LOCATION) | self.get(MODE_CONTROL)) & 0x40 == 0;
        1 + usize::from(word_mode)
    }

    /// The bits of an offset that the row scan replaces, which gives the CGA's interlaced memory.
    pub fn row_scan_bits(&self) -> usize {
        (!self.get(MODE_CONTROL) & 3) << 13
    }
}
