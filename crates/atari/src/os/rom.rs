//! The addresses in the ROM that programs know, and the few tables that they read there.
//!
//! There is no ROM image. The rest of it reads as zeros, and a jump to one of these addresses is
//! caught by the processor.

use super::cio::Device;
use super::font;
use super::locations::{HATABS, KEYDEF, VDSLST, VVBLKD, VVBLKI};
use crate::hardware::controls;
use crate::hardware::memory::Memory;

pub const CIOV: u16 = 0xE456;
pub const SETVBV: u16 = 0xE45C;
pub const SYSVBV: u16 = 0xE45F;
pub const XITVBV: u16 = 0xE462;
/// Where the last two lead, and so what their vectors in RAM hold.
pub const SYSTEM_VERTICAL_BLANK: u16 = 0xC0E2;
pub const EXIT_VERTICAL_BLANK: u16 = 0xC28A;
pub const RETURN_FROM_INTERRUPT: u16 = 0xC0CE;
/// What a closed channel is written with.
pub const NOT_OPEN: u16 = 0xE4DC;
const KEY_TABLE: u16 = 0xFB51;
const BREAK_VECTOR: u16 = 0xFFFE;

/// A device, the table of its handler's routines, and those that get and put a byte.
pub struct Handler {
    pub device: Device,
    letter: u8,
    table: u16,
    pub get: u16,
    pub put: u16,
}

/// In the order of [`Device`]. The disk's would be in RAM with DOS, so it is given spare addresses.
pub const HANDLERS: [Handler; 6] = [
    Handler { device: Device::Printer, letter: b'P', table: 0xE430, get: 0xFEC1, put: 0xFECB },
    Handler { device: Device::Cassette, letter: b'C', table: 0xE440, get: 0xFD7A, put: 0xFDB4 },
    Handler { device: Device::Editor, letter: b'E', table: 0xE400, get: 0xF24A, put: 0xF2B0 },
    Handler { device: Device::Screen, letter: b'S', table: 0xE410, get: 0xF180, put: 0xF1A4 },
    Handler { device: Device::Keyboard, letter: b'K', table: 0xE420, get: 0xF2FD, put: 0xF22D },
    Handler { device: Device::Disk, letter: b'D', table: 0xCB70, get: 0xCB80, put: 0xCB81 },
];

pub fn install(memory: &mut Memory) {
    font::install(memory);
    memory.fill_rom(KEY_TABLE, &controls::key_table());
    for (slot, handler) in (0..).zip(&HANDLERS) {
        memory[HATABS + 3 * slot] = handler.letter;
        memory.put_word(HATABS + 3 * slot + 1, handler.table);
        // These routines are reached by RTS, so the table has their addresses less one.
        memory.fill_rom(handler.table + 4, &(handler.get - 1).to_le_bytes());
        memory.fill_rom(handler.table + 6, &(handler.put - 1).to_le_bytes());
    }
    for (address, target) in [(SYSVBV, SYSTEM_VERTICAL_BLANK), (XITVBV, EXIT_VERTICAL_BLANK)] {
        const JMP: u8 = 0x4C;
        let [low, high] = target.to_le_bytes();
        memory.fill_rom(address, &[JMP, low, high]);
    }
    memory.fill_rom(BREAK_VECTOR, &RETURN_FROM_INTERRUPT.to_le_bytes());
    memory.put_word(KEYDEF, KEY_TABLE);
    memory.put_word(VDSLST, RETURN_FROM_INTERRUPT);
    memory.put_word(VVBLKI, SYSTEM_VERTICAL_BLANK);
    memory.put_word(VVBLKD, EXIT_VERTICAL_BLANK);
}

#[inline]
pub fn put_vector(device: Device) -> u16 {
    HANDLERS[device as usize].put - 1
}

#[inline]
pub fn device_with_handler(table: u16) -> Option<Device> {
    HANDLERS.iter().find(|handler| handler.table == table).map(|handler| handler.device)
}

/// What is at an address that is not provided.
pub fn name(address: u16) -> &'static str {
    match address {
        0xE450 => "DISKIV, which sets up the disk handler",
        0xE453 => "DSKINV, which reads and writes disk sectors",
        0xE459 => "SIOV, the serial bus",
        0xE465 => "SIOINV, which sets up the serial bus",
        0xE468 => "SENDEV, which prepares the serial bus to send",
        0xE46B => "INTINV, which sets up the interrupts",
        0xE46E => "CIOINV, which closes all channels",
        0xE471 => "BLKBDV, the self test",
        0xE474 => "WARMSV, the warm start",
        0xE477 => "COLDSV, the cold start",
        0xE47A => "RBLOKV, which reads a block from cassette",
        0xE47D => "CSOPIV, which opens the cassette",
        0xE480 => "PUPDIV, the power-up display",
        0xE483 => "SLFTSV, the self test",
        0xA000 => "the start of BASIC",
        0xA001..0xC000 => "inside the BASIC ROM",
        0xD000..0xD800 => "among the hardware registers",
        0xD800..0xE000 => "inside the floating-point ROM",
        _ => "inside the operating system's ROM",
    }
}
