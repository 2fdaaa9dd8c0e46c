//! The registers that programs write to ANTIC and GTIA, under the hardware manual's names.

use std::ops::{Index, IndexMut};

/// GTIA's 32 registers are numbered first, then ANTIC's 16.
pub type Register = usize;

/// The missiles' positions follow the players'.
pub const HPOSP0: Register = 0x00;
pub const SIZEP0: Register = 0x08;
pub const SIZEM: Register = 0x0C;
pub const GRAFP0: Register = 0x0D;
pub const GRAFM: Register = 0x11;
pub const COLPM0: Register = 0x12;
pub const COLPF0: Register = 0x16;
pub const COLBK: Register = 0x1A;
pub const PRIOR: Register = 0x1B;
pub const VDELAY: Register = 0x1C;
pub const GRACTL: Register = 0x1D;
pub const HITCLR: Register = 0x1E;
pub const CONSOL: Register = 0x1F;
pub const DMACTL: Register = 0x20;
pub const CHACTL: Register = 0x21;
pub const DLISTL: Register = 0x22;
pub const DLISTH: Register = 0x23;
pub const HSCROL: Register = 0x24;
pub const VSCROL: Register = 0x25;
pub const PMBASE: Register = 0x27;
pub const CHBASE: Register = 0x29;
pub const WSYNC: Register = 0x2A;
pub const VCOUNT: Register = 0x2B;
pub const NMIEN: Register = 0x2E;
pub const NMIST: Register = 0x2F;

/// Bits of DMACTL.
pub const PLAYFIELD_WIDTH: u8 = 0x03;
pub const MISSILE_DMA: u8 = 0x04;
pub const PLAYER_DMA: u8 = 0x08;
pub const SINGLE_LINE_PLAYERS: u8 = 0x10;
pub const DISPLAY_LIST_DMA: u8 = 0x20;

/// Bits of NMIEN and NMIST.
pub const DLI: u8 = 0x80;
pub const VBI: u8 = 0x40;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Registers([u8; 0x30]);

impl Default for Registers {
    fn default() -> Self {
        Self([0; 0x30])
    }
}

impl Index<Register> for Registers {
    type Output = u8;
    fn index(&self, register: Register) -> &u8 {
        &self.0[register]
    }
}

impl IndexMut<Register> for Registers {
    fn index_mut(&mut self, register: Register) -> &mut u8 {
        &mut self.0[register]
    }
}

impl Registers {
    /// The register at an address. Each chip repeats through its page.
    pub fn at(address: u16) -> Option<Register> {
        match address >> 8 {
            0xD0 => Some(usize::from(address & 0x1F)),
            0xD4 => Some(DMACTL + usize::from(address & 0x0F)),
            _ => None,
        }
    }

    pub fn display_list(&self) -> u16 {
        u16::from_le_bytes([self[DLISTL], self[DLISTH]])
    }

    pub fn set_display_list(&mut self, address: u16) {
        [self[DLISTL], self[DLISTH]] = address.to_le_bytes();
    }

    /// The four players and the four playfields.
    pub fn set_colours(&mut self, colours: [u8; 8]) {
        self.0[COLPM0..COLBK].copy_from_slice(&colours);
    }

    /// Whether any player or missile can show.
    pub fn has_sprites(&self) -> bool {
        self[GRACTL] & 3 != 0 || self.has_patterns()
    }

    /// Whether any player or missile has a bit set in its graphics register.
    #[inline]
    pub fn has_patterns(&self) -> bool {
        self.0[GRAFP0..GRAFM] != [0; 4] || self[GRAFM] != 0
    }
}
