//! The sequencer: the dot clock, the map mask, and how addresses choose planes.

#[derive(Clone, Default, Hash)]
pub struct Sequencer {
    pub index: u8,
    pub registers: [u8; 5],
}

impl Sequencer {
    pub const CLOCKING_MODE: u8 = 1;
    pub const MAP_MASK: u8 = 2;
    pub const CHARACTER_MAP_SELECT: u8 = 3;
    pub const MEMORY_MODE: u8 = 4;
    pub const SCREEN_OFF: u8 = 0x20;

    #[inline(always)]
    fn get(&self, register: u8) -> u8 {
        self.registers[usize::from(register)]
    }

    #[inline(always)]
    pub fn register(&mut self, register: u8) -> &mut u8 {
        &mut self.registers[usize::from(register)]
    }

    pub fn write_data(&mut self, value: u8) {
        if let Some(register) = self.registers.get_mut(usize::from(self.index)) {
            *register = value;
        }
    }

    /// Whether the two differ only in how the processor reaches memory.
    pub(super) fn shows_like(&self, other: &Self) -> bool {
        [Self::CLOCKING_MODE, Self::CHARACTER_MAP_SELECT]
            .iter()
            .all(|&at| self.get(at) == other.get(at))
    }

    pub fn dots_per_character(&self) -> usize {
        if self.get(Self::CLOCKING_MODE) & 1 != 0 { 8 } else { 9 }
    }

    pub fn halves_dot_clock(&self) -> bool {
        self.get(Self::CLOCKING_MODE) & 8 != 0
    }

    pub fn is_screen_off(&self) -> bool {
        self.get(Self::CLOCKING_MODE) & Self::SCREEN_OFF != 0
    }

    #[inline(always)]
    pub fn map_mask(&self) -> u8 {
        self.get(Self::MAP_MASK) & 0x0F
    }

    /// Where in plane 2 the fonts lie for characters with attribute bit 3 clear, and set.
    pub fn font_offsets(&self) -> [usize; 2] {
        let select = self.get(Self::CHARACTER_MAP_SELECT);
        [select & 3 | select >> 2 & 4, select >> 2 & 3 | select >> 3 & 4].map(Self::font_offset)
    }

    pub fn font_offset(block: u8) -> usize {
        usize::from(block & 3) * 0x4000 + usize::from(block >> 2 & 1) * 0x2000
    }

    pub fn is_odd_even(&self) -> bool {
        self.get(Self::MEMORY_MODE) & 4 == 0
    }

    pub fn chains_four(&self) -> bool {
        self.get(Self::MEMORY_MODE) & 8 != 0
    }
}
