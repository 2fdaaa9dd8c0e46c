//! The attribute controller: from a pixel's value to an entry of the DAC.

#[derive(Clone, Default, Hash)]
pub struct Attribute {
    /// With the palette address source in bit 5, without which the screen is dark.
    pub index: u8,
    /// Index and data share a port, and take turns.
    pub expects_data: bool,
    /// The first sixteen are the palette.
    pub registers: [u8; 21],
}

impl Attribute {
    pub const MODE_CONTROL: usize = 0x10;
    pub const OVERSCAN: usize = 0x11;
    pub const PLANE_ENABLE: usize = 0x12;
    pub const PANNING: usize = 0x13;
    pub const COLOUR_SELECT: usize = 0x14;
    pub const DISPLAY_ON: u8 = 0x20;
    pub const BLINK: u8 = 0x08;
    pub const SIXTEEN_PAGES: u8 = 0x80;

    pub fn write(&mut self, value: u8) {
        if !self.expects_data {
            self.index = value & 0x3F;
        } else if let Some(register) = self.registers.get_mut(usize::from(self.index & 0x1F)) {
            *register = value;
        }
        self.expects_data = !self.expects_data;
    }

    pub fn selected(&self) -> Option<u8> {
        self.registers.get(usize::from(self.index & 0x1F)).copied()
    }

    fn mode(&self, bit: u8) -> bool {
        self.registers[Self::MODE_CONTROL] & bit != 0
    }

    pub fn set_mode(&mut self, bit: u8, on: bool) {
        let mode = &mut self.registers[Self::MODE_CONTROL];
        *mode = if on { *mode | bit } else { *mode & !bit };
    }

    pub fn is_display_on(&self) -> bool {
        self.index & Self::DISPLAY_ON != 0
    }

    pub fn is_graphics(&self) -> bool {
        self.mode(0x01)
    }

    /// Whether the line-drawing characters repeat their eighth column in the ninth.
    pub fn joins_lines(&self) -> bool {
        self.mode(0x04)
    }

    pub fn blinks(&self) -> bool {
        self.mode(Self::BLINK)
    }

    pub fn pans_below_split(&self) -> bool {
        !self.mode(0x20)
    }

    pub fn has_eight_bit_colour(&self) -> bool {
        self.mode(0x40)
    }

    pub fn has_sixteen_pages(&self) -> bool {
        self.mode(Self::SIXTEEN_PAGES)
    }

    /// The DAC's entry for the border.
    pub fn overscan(&self) -> u8 {
        self.registers[Self::OVERSCAN]
    }

    pub fn enabled_planes(&self) -> u8 {
        self.registers[Self::PLANE_ENABLE] & 0x0F
    }

    /// How many pixels the picture moves left, given how many an address holds.
    pub fn panning(&self, pixels_per_address: usize) -> usize {
        let panning = usize::from(self.registers[Self::PANNING]);
        match pixels_per_address {
            9 => (panning & 0x0F).min(8).wrapping_add(1) % 9,
            4 => (panning & 7) / 2,
            _ => panning & 7,
        }
    }

    pub fn dac_index(&self, value: u8) -> u8 {
        if self.has_eight_bit_colour() {
            return value;
        }
        let entry = self.registers[usize::from(value & self.enabled_planes())];
        let kept = if self.has_sixteen_pages() { 0x0F } else { 0x3F };
        entry & kept | self.registers[Self::COLOUR_SELECT] << 4 & !kept
    }
}
