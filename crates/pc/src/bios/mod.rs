//! The ROM. Each of its routines is a [`TRAP`] at a known address, behind which the host does the
//! work. So programs can read, hook and chain interrupt vectors as they did.

mod keyboard;
mod modes;
mod mouse;
mod palette;
mod state;
mod text;
mod time;
mod video;

use octant_machine::{NoProbe, PeriodTime, Probe};

pub(crate) use keyboard::KEY_BUFFER_SLOTS;
pub(crate) use modes::TEXT_MODE;
pub(crate) use palette::EGA_ATTRIBUTES;
pub(crate) use text::{BACKSPACE, Position, Window};

use crate::costs::firmware;
use crate::devices::Irq;
use crate::font::FONTS;
use crate::x86::Half;
use crate::{FarPtr, Native, Pause, Pc, Reg, TRAP};

/// The BIOS's data area.
pub(crate) mod data {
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

pub(crate) mod vector {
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
pub(crate) mod rom {
    use crate::FarPtr;

    pub const SEGMENT: u16 = 0xF000;
    /// A trap for each interrupt.
    pub const HANDLERS: FarPtr = FarPtr::new(SEGMENT, 0xE000);
    /// Goes on with the library routine that is under way.
    pub const RESUME: FarPtr = FarPtr::new(SEGMENT, 0xE100);
    pub const TIMER_TAIL: FarPtr = FarPtr::new(SEGMENT, 0xE110);
    pub const MOUSE_TAIL: FarPtr = FarPtr::new(SEGMENT, 0xE120);
    /// A trap for each library routine.
    pub const NATIVES: FarPtr = FarPtr::new(SEGMENT, 0xE200);
    pub const NATIVE_SLOTS: u16 = 0x400;
    /// The first 128 glyphs are where every PC has had them.
    pub const CGA_FONT: FarPtr = FarPtr::new(SEGMENT, 0xFA6E);
    pub const MODEL_BYTE: FarPtr = FarPtr::new(SEGMENT, 0xFFFE);
    pub const VIDEO_SIGNATURE: FarPtr = FarPtr::new(0xC000, 0);
    pub const FONT_8: FarPtr = FarPtr::new(0xC000, 0x1000);
    pub const FONT_14: FarPtr = FarPtr::new(0xC000, 0x2000);
    pub const FONT_16: FarPtr = FarPtr::new(0xC000, 0x3000);
}

/// Whether a service is over, or found no key and must be tried again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Served {
    Done,
    Blocked,
}

/// One floppy drive and 80-column colour; no coprocessor.
const EQUIPMENT: u16 = 0x0021;
const PC_AT: u8 = 0xFC;
/// DOS leaves these vectors empty for programs to take.
const USER_VECTORS: std::ops::RangeInclusive<u8> = 0x60..=0x66;
const INT_OPCODE: u8 = 0xCD;

impl Pc {
    pub(crate) fn boot_bios(&mut self, time_of_day: PeriodTime) {
        // int 1Ch; push ax; mov al,20h; out 20h,al; pop ax; iret
        let timer_tail = [0xCD, 0x1C, 0x50, 0xB0, 0x20, 0xE6, 0x20, 0x58, 0xCF];
        // cli; mov al,20h; out 20h,al; pop es; pop ds; popa; iret
        let mouse_tail = [0xFA, 0xB0, 0x20, 0xE6, 0x20, 0x07, 0x1F, 0x61, 0xCF];
        let contents: [(FarPtr, &[u8]); 11] = [
            (rom::HANDLERS, &[TRAP; 256]),
            (rom::RESUME, &[TRAP]),
            (rom::TIMER_TAIL, &timer_tail),
            (rom::MOUSE_TAIL, &mouse_tail),
            (rom::NATIVES, &[TRAP; rom::NATIVE_SLOTS as usize]),
            (rom::CGA_FONT, FONTS.small[..128].as_flattened()),
            (rom::MODEL_BYTE, &[PC_AT]),
            (rom::VIDEO_SIGNATURE, &[0x55, 0xAA, 0x40]),
            (rom::FONT_8, FONTS.small.as_flattened()),
            (rom::FONT_14, FONTS.medium.as_flattened()),
            (rom::FONT_16, FONTS.large.as_flattened()),
        ];
        for (place, bytes) in contents {
            self.ram[place.linear() as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        for number in (0..=255).filter(|number| !USER_VECTORS.contains(number)) {
            self.set_vector(number, own_handler(number));
        }
        self.set_vector(vector::UPPER_FONT, rom::FONT_8.plus(128 * 8));
        self.poke16(data::EQUIPMENT, EQUIPMENT);
        self.poke16(data::MEMORY_KILOBYTES, 640);
        self.reset_key_buffer();
        self.set_time_of_day(time_of_day);
        self.boot_video();
        self.set_video_mode(TEXT_MODE, &mut NoProbe);
    }

    /// Whether the program has taken over an interrupt.
    pub(crate) fn is_hooked(&self, number: u8) -> bool {
        self.vector(number) != own_handler(number)
    }

    /// Serves a hardware interrupt out of the program's sight, unless it has a handler for it.
    pub(crate) fn serve_in_bios(&mut self, irq: Irq) -> bool {
        match irq {
            _ if self.is_hooked(irq.vector()) => return false,
            Irq::Timer if !self.is_hooked(vector::USER_TICK) => self.count_tick(),
            Irq::Keyboard => self.take_scan_code(),
            Irq::Timer | Irq::Mouse => return false,
        }
        self.clock.charge(firmware::HARDWARE_INTERRUPT);
        self.board.pic.acknowledge(irq);
        self.board.pic.end_interrupt();
        true
    }

    /// Runs the routine whose trap CS:IP points at, or returns `false` if that is not in the ROM.
    #[inline]
    pub(crate) fn enter_rom<P: Probe>(&mut self, probe: &mut P) -> bool {
        let address = self.cpu.location().linear();
        let Some(handler) = address.checked_sub(rom::HANDLERS.linear()) else { return false };
        if let Ok(number) = u8::try_from(handler) {
            self.handle_interrupt(number, probe);
        } else if address == rom::RESUME.linear() {
            self.resume_task(probe);
        } else if let Some(native) = Native::at(address) {
            let caller = self.pop_far();
            if self.call_native(native, caller, probe) {
                self.cpu.jump(caller);
            }
        } else {
            self.unsupported(format!("a jump into the ROM at {}", self.cpu.location()));
        }
        true
    }

    #[inline(never)]
    fn handle_interrupt<P: Probe>(&mut self, number: u8, probe: &mut P) {
        match number {
            vector::TIMER => {
                self.clock.charge(firmware::HARDWARE_INTERRUPT);
                self.count_tick();
                return self.cpu.jump(rom::TIMER_TAIL);
            }
            vector::MOUSE if self.call_mouse_handler() => return,
            _ => {}
        }
        // Returning first lets a service answer in the caller's own flags.
        self.iret();
        if self.serve(number, probe) == Served::Blocked {
            self.interrupt(number);
            self.cpu.jump(own_handler(number));
            return self.wait_for_key();
        }
        self.clock.charge(firmware::SERVICE);
        let call = self.cpu.location().plus(2u16.wrapping_neg());
        if self.board.ending.is_some() && self.peek(call.linear()) == [INT_OPCODE, number] {
            // The instruction to blame is the call.
            self.cpu.jump(call);
        }
    }

    fn serve<P: Probe>(&mut self, number: u8, probe: &mut P) -> Served {
        const DIVISION_BY_ZERO: u16 = 200;
        match number {
            0x16 => return self.keyboard_service(),
            0x21 => return self.dos_service(probe),
            0x33 => self.mouse_service(),
            // "I am idle", to a multitasker.
            0x28 => {}
            _ => {
                self.board.key_watch.note_activity();
                match number {
                    vector::DIVIDE_ERROR => self.end(Pause::RuntimeError(DIVISION_BY_ZERO)),
                    vector::KEYBOARD | vector::MOUSE => {
                        if number == vector::KEYBOARD {
                            self.take_scan_code();
                        }
                        self.board.pic.end_interrupt();
                        self.unmask();
                    }
                    0x10 => self.video_service(probe),
                    0x11 => self.cpu.set(Reg::Ax, self.peek16(data::EQUIPMENT)),
                    0x12 => self.cpu.set(Reg::Ax, self.peek16(data::MEMORY_KILOBYTES)),
                    0x15 => self.system_service(),
                    0x1A => self.time_service(),
                    0x20 => self.end(Pause::Exit(0)),
                    0x29 => self.write_console(&[self.cpu.half(Half::Al)], probe),
                    // These return at once on a plain PC. So the multiplex interrupt and the EMS
                    // vector find no XMS, Windows, CD-ROM or expanded memory.
                    0x01..=0x04 | 0x1B | vector::USER_TICK | 0x23 | 0x2F | 0x67 => {}
                    0x05 | 0x17 => {
                        self.unsupported(format!("the printer (interrupt {number:02X}h)"))
                    }
                    _ => self.unknown_service(number),
                }
            }
        }
        Served::Done
    }

    #[cold]
    pub(crate) fn unknown_service(&mut self, number: u8) {
        let kind = match number {
            0x10 => "the video BIOS",
            0x13 | 0x25 | 0x26 => "the disk",
            0x14 => "the serial port",
            0x15 | 0x16 | 0x1A => "the BIOS",
            0x21 | 0x27 => "DOS",
            0x33 => "the mouse driver",
            _ => "no handler",
        };
        let function = self.cpu.get(Reg::Ax);
        self.unsupported(format!("interrupt {number:02X}h ({kind}) with AX={function:04X}h"));
    }
}

fn own_handler(number: u8) -> FarPtr {
    rom::HANDLERS.plus(number.into())
}
