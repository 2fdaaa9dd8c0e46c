//! The addresses in the ROM that programs know, and the few tables that they read there.
//!
//! There is no ROM image. The rest of it reads as zeros, and a jump to one of these addresses is
//! caught by the processor.

use super::font;
use super::locations::*;
use crate::hardware::controls;
use crate::hardware::memory::Memory;

/// The processor's vectors.
pub const NMI_VECTOR: u16 = 0xFFFA;
pub const IRQ_VECTOR: u16 = 0xFFFE;

/// Interrupt routines.
pub const NMI: u16 = 0xC018;
pub const IRQ: u16 = 0xC02C;
/// Finds the cause of an IRQ and goes through its vector.
pub const DISPATCH_IRQ: u16 = 0xC030;
pub const BREAK_KEY_INTERRUPT: u16 = 0xC092;
/// Restores the accumulator and returns.
pub const EXIT_IRQ: u16 = 0xC0CD;
pub const RETURN_FROM_INTERRUPT: u16 = 0xC0CE;
pub const SYSTEM_VERTICAL_BLANK: u16 = 0xC0E2;
pub const EXIT_VERTICAL_BLANK: u16 = 0xC28A;
pub const SERIAL_TIMER: u16 = 0xEC11;
pub const KEY_INTERRUPT: u16 = 0xFC19;
/// Fine scrolling's display list interrupt.
pub const HIDE_EXTRA_ROW: u16 = 0xFCC4;

/// Where the jumps of the table at $E450 lead.
pub const INIT_DISK: u16 = 0xC6A3;
pub const DISK_IO: u16 = 0xC6B3;
pub const CIO: u16 = 0xE4DF;
pub const SERIAL_IO: u16 = 0xC933;
pub const SET_VECTOR: u16 = 0xC272;
pub const INIT_SERIAL: u16 = 0xE95C;
pub const ENABLE_SENDING: u16 = 0xEC17;
pub const INIT_INTERRUPTS: u16 = 0xC00C;
pub const INIT_CIO: u16 = 0xE4C1;
pub const SELF_TEST: u16 = 0xF223;
pub const WARM_START: u16 = 0xC290;
pub const COLD_START: u16 = 0xC2C8;
pub const RESET: u16 = 0xC2AA;
pub const READ_BLOCK: u16 = 0xFD8D;
pub const OPEN_CASSETTE_INPUT: u16 = 0xFCF7;
pub const ADD_HANDLER: u16 = 0xEEBC;

/// The handlers' routines.
pub const EDITOR_OPEN: u16 = 0xEF94;
pub const EDITOR_GET: u16 = 0xF24A;
pub const EDITOR_PUT: u16 = 0xF2B0;
pub const SCREEN_OPEN: u16 = 0xEF8E;
pub const SCREEN_CLOSE: u16 = 0xF22E;
pub const SCREEN_GET: u16 = 0xF180;
pub const SCREEN_PUT: u16 = 0xF1A4;
pub const SCREEN_SPECIAL: u16 = 0xF9AF;
pub const SCREEN_INIT: u16 = 0xEF6E;
pub const KEYBOARD_GET: u16 = 0xF2FD;
pub const PRINTER_OPEN: u16 = 0xFEC2;
pub const PRINTER_CLOSE: u16 = 0xFF07;
pub const PRINTER_PUT: u16 = 0xFECB;
pub const PRINTER_STATUS: u16 = 0xFEA3;
pub const PRINTER_INIT: u16 = 0xFE99;
pub const CASSETTE_OPEN: u16 = 0xFCE6;
pub const CASSETTE_CLOSE: u16 = 0xFDCF;
pub const CASSETTE_GET: u16 = 0xFD7A;
pub const CASSETTE_PUT: u16 = 0xFDB4;
pub const CASSETTE_STATUS: u16 = 0xFDCC;
pub const CASSETTE_INIT: u16 = 0xFCDB;
/// These do nothing. The first succeeds, and the others leave error 146.
pub const SUCCEED: u16 = 0xF21E;
pub const NO_FUNCTION: u16 = 0xF22D;
pub const PRINTER_NO_FUNCTION: u16 = 0xFEC1;
pub const CASSETTE_NO_FUNCTION: u16 = 0xFCE5;
/// What a closed channel is written with.
pub const NOT_OPEN: u16 = 0xE4DC;
/// The disk's would be in RAM with DOS, so they are given spare addresses.
pub const DISK_OPEN: u16 = 0xCB80;
pub const DISK_CLOSE: u16 = 0xCB81;
pub const DISK_GET: u16 = 0xCB82;
pub const DISK_PUT: u16 = 0xCB83;
pub const DISK_STATUS: u16 = 0xCB84;
pub const DISK_SPECIAL: u16 = 0xCB85;

/// Routines inside the screen's handlers that programs call though they were not meant to.
pub const SET_MODE: u16 = 0xEF9C;
pub const CLEAR: u16 = 0xF420;
pub const BELL: u16 = 0xF556;
pub const CLICK: u16 = 0xF983;

/// Where BASIC starts again, without and with the program.
pub const BASIC_COLD_START: u16 = 0xA000;
pub const BASIC_WARM_START: u16 = 0xA04D;
/// The byte that tells BASIC's revision, and what it is in revision C.
pub const BASIC_REVISION: (u16, u8) = (0xA8E2, 234);

pub const JMP: u8 = 0x4C;
const KEY_TABLE: u16 = 0xFB51;

/// A place in a handler's table.
#[derive(Clone, Copy)]
pub enum Routine {
    Open,
    Close,
    Get,
    Put,
    Status,
    Special,
}

/// Each device's letter, the address of its table, its routines, and the one that sets it up.
#[rustfmt::skip]
const HANDLERS: [(u8, u16, [u16; 6], u16); 6] = [
    (b'P', 0xE430, [PRINTER_OPEN, PRINTER_CLOSE, PRINTER_NO_FUNCTION, PRINTER_PUT, PRINTER_STATUS, PRINTER_NO_FUNCTION], PRINTER_INIT),
    (b'C', 0xE440, [CASSETTE_OPEN, CASSETTE_CLOSE, CASSETTE_GET, CASSETTE_PUT, CASSETTE_STATUS, CASSETTE_NO_FUNCTION], CASSETTE_INIT),
    (b'E', 0xE400, [EDITOR_OPEN, SCREEN_CLOSE, EDITOR_GET, EDITOR_PUT, SUCCEED, NO_FUNCTION], SCREEN_INIT),
    (b'S', 0xE410, [SCREEN_OPEN, SCREEN_CLOSE, SCREEN_GET, SCREEN_PUT, SUCCEED, SCREEN_SPECIAL], SCREEN_INIT),
    (b'K', 0xE420, [SUCCEED, SUCCEED, KEYBOARD_GET, NO_FUNCTION, SUCCEED, NO_FUNCTION], SCREEN_INIT),
    (b'D', 0xCB70, [DISK_OPEN, DISK_CLOSE, DISK_GET, DISK_PUT, DISK_STATUS, DISK_SPECIAL], SUCCEED),
];
/// The editor's offset in HATABS.
pub const EDITOR_SLOT: u8 = 6;

/// The documented entry points, three bytes apart from DISKIV on.
const JUMP_TABLE: u16 = 0xE450;
#[rustfmt::skip]
const JUMPS: [u16; 19] = [
    INIT_DISK, DISK_IO, CIO, SERIAL_IO, SET_VECTOR, SYSTEM_VERTICAL_BLANK, EXIT_VERTICAL_BLANK,
    INIT_SERIAL, ENABLE_SENDING, INIT_INTERRUPTS, INIT_CIO, SELF_TEST, WARM_START, COLD_START,
    READ_BLOCK, OPEN_CASSETTE_INPUT, SELF_TEST, SELF_TEST, ADD_HANDLER,
];
/// A jump that programs read to tell an XL from an 800.
const JUMP_TO_CLICK: u16 = 0xFCD8;

/// What programs tell the machine by. Each half of the system's ROM has a checksum, the date 10 May
/// 1983, the series, the part number BB000001 and revision 2. BASIC's has a cartridge's header.
const IDENTITY: [(u16, &[u8]); 4] = [
    (0xC000, &[0x11, 0x92, 0x10, 0x05, 0x83, 0, b'B', b'B', 0, 0, 1, 2]),
    (0xFFEE, &[0x10, 0x05, 0x83, 2, b'B', b'B', 0, 0, 1, 2, 0x8C, 0x6C]),
    (0xBFFA, &[0x00, 0xA0, 0, 5, 0xF0, 0xBF]),
    (BASIC_REVISION.0, &[BASIC_REVISION.1]),
];

/// Fills the ROM, and points the vectors in RAM at it.
pub fn install(memory: &mut Memory) {
    font::install(memory);
    memory.fill_rom(KEY_TABLE, &controls::key_table());
    IDENTITY.into_iter().for_each(|(address, bytes)| memory.fill_rom(address, bytes));
    memory.fill_rom(NMI_VECTOR, [NMI, RESET, IRQ].map(u16::to_le_bytes).as_flattened());
    for (slot, (letter, table, routines, init)) in (HATABS..).step_by(3).zip(HANDLERS) {
        memory[slot] = letter;
        memory.put_word(slot + 1, table);
        // These routines are reached by RTS, so the table has their addresses less one.
        memory.fill_rom(table, routines.map(|routine| (routine - 1).to_le_bytes()).as_flattened());
        put_jump(memory, table + 12, init);
    }
    for (address, target) in (JUMP_TABLE..).step_by(3).zip(JUMPS).chain([(JUMP_TO_CLICK, CLICK)]) {
        put_jump(memory, address, target);
    }
    (VPRCED..VIMIRQ).step_by(2).for_each(|vector| memory.put_word(vector, EXIT_IRQ));
    for (vector, address) in [
        (DOSVEC, SELF_TEST),
        (KEYDEF, KEY_TABLE),
        (VDSLST, RETURN_FROM_INTERRUPT),
        (VKEYBD, KEY_INTERRUPT),
        (VIMIRQ, DISPATCH_IRQ),
        (VVBLKI, SYSTEM_VERTICAL_BLANK),
        (VVBLKD, EXIT_VERTICAL_BLANK),
        (CDTMA1, SERIAL_TIMER),
        (BRKKY, BREAK_KEY_INTERRUPT),
    ] {
        memory.put_word(vector, address);
    }
}

fn put_jump(memory: &mut Memory, address: u16, target: u16) {
    let [low, high] = target.to_le_bytes();
    memory.fill_rom(address, &[JMP, low, high]);
}

/// Whether a routine's address still stands for it. All of them read as zero, and so do those of a
/// copy of the ROM in the RAM beneath, until a program puts code of its own there.
#[inline(always)]
pub fn is_unpatched(memory: &Memory, address: u16) -> bool {
    memory[address] == 0
}

/// What is at an address that is not provided.
pub fn name(address: u16) -> &'static str {
    match address {
        0xE489 | 0xE48C => "a routine for handlers that are loaded from the serial bus",
        0xA000..0xC000 => "inside the BASIC ROM",
        0xD000..0xD800 => "among the hardware registers",
        0xD800..0xE000 => "inside the floating-point ROM",
        _ => "inside the operating system's ROM",
    }
}
