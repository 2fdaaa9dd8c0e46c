//! The ROM. Each of its routines is a [`TRAP`] at a known address, behind which the host does the
//! work. So programs can read, hook and chain interrupt vectors as they did.

mod bell;
mod keyboard;
mod mode_table;
mod modes;
mod mouse;
mod palette;
mod state;
mod text;
mod time;
mod vesa;
mod video;

use octant_machine::{NoProbe, PeriodTime, Probe};

use crate::FarPtr;
use crate::board::{Board, Pause};
use crate::costs::firmware;
use crate::cpu::Reg;
use crate::devices::Irq;
use crate::font::fonts;
use crate::map::TRAP;
use crate::map::{data, rom, vector};

pub use keyboard::KEY_BUFFER_SLOTS;
pub use keyboard::poll_key;
pub use keyboard::take_key;
pub use mode_table::own_number;
pub use mode_table::surface;
pub use mode_table::video_mode;
pub use modes::TEXT_MODE;
pub use modes::set_video_mode;
pub(crate) use mouse::call_mouse_handler;
pub use mouse::move_mouse;
pub use mouse::overlay_mouse_pointer;
pub use palette::EGA_ATTRIBUTES;
pub use palette::ega_200_attributes;
pub use palette::select_cga_colours;
pub use text::active_page;
pub use text::cursor;
pub use text::put_character;
pub use text::scroll;
pub use text::set_cursor;
pub use text::show_page;
pub use text::small_glyph;
pub use text::teletype;
pub use text::text_address;
pub use text::text_rows;
pub use text::type_in_window;
pub use text::use_small_font;
pub use text::whole_screen;
pub use text::{BACKSPACE, Position, Window};
pub(crate) use time::count_tick;
pub use time::set_time_of_day;
pub use time::time_of_day;

/// Whether a service is over, or found no key and must be tried again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Served {
    Done,
    Blocked,
}

/// One floppy drive and 80-column colour.
const EQUIPMENT: u16 = 0x0021;
const COPROCESSOR: u16 = 0x0002;
const PC_AT: u8 = 0xFC;
/// DOS leaves these vectors empty for programs to take.
const USER_VECTORS: std::ops::RangeInclusive<u8> = 0x60..=0x66;

pub fn boot(board: &mut Board, time_of_day: PeriodTime) {
    // int 1Ch; push ax; mov al,20h; out 20h,al; pop ax; iret
    let timer_tail = [0xCD, 0x1C, 0x50, 0xB0, 0x20, 0xE6, 0x20, 0x58, 0xCF];
    // cli; mov al,20h; out 20h,al; pop es; pop ds; popa; iret
    let mouse_tail = [0xFA, 0xB0, 0x20, 0xE6, 0x20, 0x07, 0x1F, 0x61, 0xCF];
    let fonts = fonts(board.code_page);
    let contents: [(FarPtr, &[u8]); 11] = [
        (rom::HANDLERS, &[TRAP; 256]),
        (rom::WAIT, &[TRAP]),
        (rom::TIMER_TAIL, &timer_tail),
        (rom::MOUSE_TAIL, &mouse_tail),
        (rom::LIBRARY, &[TRAP; rom::LIBRARY_SLOTS as usize]),
        (rom::CGA_FONT, fonts.small[..128].as_flattened()),
        (rom::MODEL_BYTE, &[PC_AT]),
        (rom::VIDEO_SIGNATURE, &[0x55, 0xAA, 0x40]),
        (rom::FONT_8, fonts.small.as_flattened()),
        (rom::FONT_14, fonts.medium.as_flattened()),
        (rom::FONT_16, fonts.large.as_flattened()),
    ];
    for (place, bytes) in contents {
        board.ram[place.linear() as usize..][..bytes.len()].copy_from_slice(bytes);
    }
    for number in (0..=255).filter(|number| !USER_VECTORS.contains(number)) {
        board.set_vector(number, rom::handler(number));
    }
    board.set_vector(vector::UPPER_FONT, rom::FONT_8.plus(128 * 8));
    let coprocessor = if board.model.has_fpu { COPROCESSOR } else { 0 };
    board.poke16(data::EQUIPMENT, EQUIPMENT | coprocessor);
    board.poke16(data::MEMORY_KILOBYTES, 640);
    keyboard::reset_key_buffer(board);
    time::set_time_of_day(board, time_of_day);
    modes::boot_video(board);
    vesa::boot(board);
    modes::set_video_mode(board, TEXT_MODE, &mut NoProbe);
}

/// Serves a hardware interrupt out of the program's sight, unless it has a handler for it.
pub fn serve_irq(board: &mut Board, irq: Irq) -> bool {
    match irq {
        _ if board.is_hooked(irq.vector()) => return false,
        Irq::Timer if !board.is_hooked(vector::USER_TICK) => time::count_tick(board),
        Irq::Keyboard => keyboard::take_scan_code(board),
        Irq::Timer | Irq::Mouse => return false,
    }
    board.clock.charge(firmware::HARDWARE_INTERRUPT);
    board.pic.acknowledge(irq);
    board.pic.end_interrupt();
    true
}

pub fn serve<P: Probe>(board: &mut Board, number: u8, probe: &mut P) -> Served {
    const DIVISION_BY_ZERO: u16 = 200;
    match number {
        0x16 => return keyboard::keyboard_service(board),
        0x33 => mouse::mouse_service(board),
        // "I am idle", to a multitasker.
        0x28 => {}
        // Timer handlers chain to this.
        vector::USER_TICK => {}
        _ => {
            board.idle.note_activity();
            match number {
                vector::DIVIDE_ERROR => board.end(Pause::RuntimeError(DIVISION_BY_ZERO)),
                vector::KEYBOARD | vector::MOUSE => {
                    if number == vector::KEYBOARD {
                        keyboard::take_scan_code(board);
                    }
                    board.pic.end_interrupt();
                    board.unmask();
                }
                0x10 => video::video_service(board, probe),
                0x11 => board.cpu.set(Reg::Ax, board.peek16(data::EQUIPMENT)),
                0x12 => board.cpu.set(Reg::Ax, board.peek16(data::MEMORY_KILOBYTES)),
                0x15 => time::system_service(board),
                0x1A => time::time_service(board),
                // These return at once on a plain PC.
                0x01..=0x04 | 0x1B | 0x23 => {}
                0x05 | 0x17 => board.unsupported(format!("the printer (interrupt {number:02X}h)")),
                _ => board.unknown_service(number),
            }
        }
    }
    Served::Done
}
