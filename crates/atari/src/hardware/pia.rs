//! The PIA. Port A reads the joysticks, and port B switches the ROMs off to uncover RAM.

use std::ops::RangeInclusive;

use super::memory::{Memory, RAM_END};

/// The bit of a control register that selects the port in place of its direction register.
const SELECTS_PORT: u8 = 0x04;

/// Bits of port B. The first is set and the second clear while its ROM is on.
const SYSTEM_ROM: u8 = 0x01;
const BASIC_ROM: u8 = 0x02;
const ROMS_ON: u8 = 0xFD;

const BANKS: [(u8, RangeInclusive<u16>); 3] =
    [(BASIC_ROM, 0xA000..=0xBFFF), (SYSTEM_ROM, 0xC000..=0xCFFF), (SYSTEM_ROM, 0xD800..=0xFFFF)];

#[derive(Clone, Copy, Hash)]
struct Port {
    output: u8,
    /// Set for the lines that are outputs.
    direction: u8,
    control: u8,
}

impl Port {
    /// Lines that nothing drives are pulled up.
    fn lines(self) -> u8 {
        self.output | !self.direction
    }
}

#[derive(Clone, Hash)]
pub struct Pia {
    ports: [Port; 2],
    /// For each address from [`RAM_END`] up, the ROM or RAM that is not showing. Empty until a ROM
    /// is first switched off.
    hidden: Vec<u8>,
}

/// As the operating system leaves it.
impl Default for Pia {
    fn default() -> Self {
        let port = |output, direction| Port { output, direction, control: 0x3C };
        Self { ports: [port(0, 0), port(ROMS_ON, 0xFF)], hidden: Vec::new() }
    }
}

impl Pia {
    /// `joysticks` has 0 for each closed switch.
    pub fn read(&self, address: u16, joysticks: u8) -> u8 {
        let port = self.ports[usize::from(address & 1)];
        match address & 3 {
            2.. => port.control & 0x3F,
            _ if port.control & SELECTS_PORT == 0 => port.direction,
            0 => port.lines() & joysticks,
            _ => port.lines(),
        }
    }

    /// Says whether the register changed.
    pub fn write(&mut self, address: u16, value: u8, memory: &mut Memory) -> bool {
        let before = self.roms_off();
        let port = &mut self.ports[usize::from(address & 1)];
        let register = match address & 3 {
            2.. => &mut port.control,
            _ if port.control & SELECTS_PORT == 0 => &mut port.direction,
            _ => &mut port.output,
        };
        let changed = std::mem::replace(register, value) != value;
        let switched = before ^ self.roms_off();
        for (_, bank) in BANKS.into_iter().filter(|(bit, _)| switched & bit != 0) {
            self.hidden.resize(0x1_0000 - usize::from(RAM_END), 0);
            let hidden = usize::from(bank.start() - RAM_END)..=usize::from(bank.end() - RAM_END);
            memory.swap(*bank.start(), &mut self.hidden[hidden]);
        }
        changed
    }

    /// Whether an address from [`RAM_END`] up is in RAM that has been uncovered.
    pub fn shows_ram_at(&self, address: u16) -> bool {
        BANKS.iter().any(|(bit, bank)| self.roms_off() & bit != 0 && bank.contains(&address))
    }

    pub fn size(&self) -> usize {
        self.hidden.len()
    }

    fn roms_off(&self) -> u8 {
        (self.ports[1].lines() ^ ROMS_ON) & (SYSTEM_ROM | BASIC_ROM)
    }
}
