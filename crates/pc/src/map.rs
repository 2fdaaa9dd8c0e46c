//! The memory map: RAM, video memory, the BIOS's data, the interrupt vectors and the ROMs.

/// The first megabyte, and as much again as any segment and offset can add up to. Programs
/// cannot reach that part, so the host may keep data there.
pub const RAM_SIZE: usize = 0x11_0000 + 16;
pub const RAM_END: u32 = 0xA_0000;
pub const VIDEO_END: u32 = 0xC_0000;
/// Below this are the interrupt table and the BIOS's data, which interrupts change.
pub const FIRMWARE_DATA_END: u32 = 0x500;

/// The opcode at which the x86 core stops and hands control to the host.
pub const TRAP: u8 = 0xF1;

pub fn zeroed<const N: usize>() -> Box<[u8; N]> {
    vec![0; N].into_boxed_slice().try_into().expect("the vector has N bytes")
}

/// The BIOS's data area.
pub mod data {
    pub const SEGMENT_START: u32 = 0x400;
    pub const EQUIPMENT: u32 = 0x410;
    pub const MEMORY_KILOBYTES: u32 = 0x413;
    pub const SHIFT_STATE: u32 = 0x417;
    pub const KEY_HEAD: u32 = 0x41A;
    pub const KEY_TAIL: u32 = 0x41C;
    pub const VIDEO_MODE: u32 = 0x449;
    pub const COLUMNS: u32 = 0x44A;
    pub const PAGE_SIZE: u32 = 0x44C;
    pub const PAGE_START: u32 = 0x44E;
    pub const CURSORS: u32 = 0x450;
    pub const CURSOR_SHAPE: u32 = 0x460;
    pub const ACTIVE_PAGE: u32 = 0x462;
    pub const CRTC_PORT: u32 = 0x463;
    pub const TICKS: u32 = 0x46C;
    pub const PASSED_MIDNIGHT: u32 = 0x470;
    pub const KEY_BUFFER_BOUNDS: u32 = 0x480;
    pub const LAST_ROW: u32 = 0x484;
    pub const CHARACTER_HEIGHT: u32 = 0x485;
    pub const VIDEO_CONTROL: u32 = 0x487;
    pub const MODE_OPTIONS: u32 = 0x489;
}

pub mod vector {
    use crate::devices::Irq;

    pub const DIVIDE_ERROR: u8 = 0x00;
    pub const BREAKPOINT: u8 = 0x03;
    pub const OVERFLOW: u8 = 0x04;
    pub const BOUND: u8 = 0x05;
    pub const TIMER: u8 = Irq::Timer.vector();
    pub const KEYBOARD: u8 = Irq::Keyboard.vector();
    pub const MOUSE: u8 = Irq::Mouse.vector();
    pub const USER_TICK: u8 = 0x1C;
    pub const UPPER_FONT: u8 = 0x1F;
    pub const GRAPHICS_FONT: u8 = 0x43;
}

/// Where things are in the ROMs.
pub mod rom {
    use crate::FarPtr;

    pub const SEGMENT: u16 = 0xF000;
    /// A trap for each interrupt.
    pub const HANDLERS: FarPtr = FarPtr::new(SEGMENT, 0xE000);
    /// Waits until the time that is on the stack, and returns.
    pub const WAIT: FarPtr = FarPtr::new(SEGMENT, 0xE100);
    pub const TIMER_TAIL: FarPtr = FarPtr::new(SEGMENT, 0xE110);
    pub const MOUSE_TAIL: FarPtr = FarPtr::new(SEGMENT, 0xE120);
    /// Traps that are left to a language's run-time library.
    pub const LIBRARY: FarPtr = FarPtr::new(SEGMENT, 0xE200);
    pub const LIBRARY_SLOTS: u16 = 0x400;
    /// The first 128 glyphs are where every PC has had them.
    pub const CGA_FONT: FarPtr = FarPtr::new(SEGMENT, 0xFA6E);
    pub const MODEL_BYTE: FarPtr = FarPtr::new(SEGMENT, 0xFFFE);
    pub const VIDEO_SIGNATURE: FarPtr = FarPtr::new(0xC000, 0);
    /// The VESA functions' tables, and their routine that moves the window.
    pub const VESA: FarPtr = FarPtr::new(0xC000, 0x0100);
    pub const FONT_8: FarPtr = FarPtr::new(0xC000, 0x1000);
    pub const FONT_14: FarPtr = FarPtr::new(0xC000, 0x2000);
    pub const FONT_16: FarPtr = FarPtr::new(0xC000, 0x3000);

    /// The BIOS's own handler of an interrupt.
    pub const fn handler(number: u8) -> FarPtr {
        HANDLERS.plus(number as u16)
    }
}
