//! The type-ahead buffer (interrupts 9 and 16h).

use super::Served;
use crate::board::Board;
use crate::cpu::{Half, Reg};
use crate::devices::{Modifiers, scan, translate};
use crate::map::data;

/// Offsets in segment 40h.
const BUFFER_START: u16 = 0x1E;
const BUFFER_END: u16 = 0x3E;
/// Bounds a loop that empties the buffer, since with corrupt pointers it never is empty.
pub const KEY_BUFFER_SLOTS: u16 = (BUFFER_END - BUFFER_START) / 2;
/// Bits of the shift state.
const EITHER_SHIFT: u8 = 0x03;
const LEFT_SHIFT: u8 = 0x02;
const CONTROL: u8 = 0x04;
const ALT: u8 = 0x08;

fn following(slot: u16) -> u16 {
    if slot >= BUFFER_END - 2 { BUFFER_START } else { slot + 2 }
}

pub(super) fn reset_key_buffer(board: &mut Board) {
    board.poke16(data::KEY_HEAD, BUFFER_START);
    board.poke16(data::KEY_TAIL, BUFFER_START);
    board.poke16(data::KEY_BUFFER_BOUNDS, BUFFER_START);
    board.poke16(data::KEY_BUFFER_BOUNDS + 2, BUFFER_END);
}

pub(super) fn take_scan_code(board: &mut Board) {
    let (code, character) = board.keyboard.take();
    let (pressed, state) = (code & scan::RELEASE == 0, board.peek8(data::SHIFT_STATE));
    let modifier = match code & !scan::RELEASE {
        scan::LEFT_SHIFT => LEFT_SHIFT,
        scan::CONTROL => CONTROL,
        scan::ALT => ALT,
        _ if pressed => {
            let held = |bits: u8| state & bits != 0;
            let held =
                Modifiers { shift: held(EITHER_SHIFT), control: held(CONTROL), alt: held(ALT) };
            buffer_key(
                board,
                character.map_or(translate(code, held), |character| [character, code]),
            );
            return;
        }
        _ => return,
    };
    board.poke8(data::SHIFT_STATE, if pressed { state | modifier } else { state & !modifier });
}

/// Returns whether there was room.
fn buffer_key(board: &mut Board, key: [u8; 2]) -> bool {
    let tail = board.peek16(data::KEY_TAIL);
    let has_room = following(tail) != board.peek16(data::KEY_HEAD);
    if has_room {
        board.poke16(data::SEGMENT_START + u32::from(tail), u16::from_le_bytes(key));
        board.poke16(data::KEY_TAIL, following(tail));
    }
    has_room
}

/// The next key's character and scan code.
pub fn peek_key(board: &Board) -> Option<[u8; 2]> {
    let head = board.peek16(data::KEY_HEAD);
    (head != board.peek16(data::KEY_TAIL))
        .then(|| board.peek(data::SEGMENT_START + u32::from(head)))
}

/// Looks for a key on the program's behalf. As in the BIOS, that enables interrupts.
pub fn poll_key(board: &mut Board) -> Option<[u8; 2]> {
    board.cpu.flags.interrupts = true;
    board.unmask();
    let key = peek_key(board);
    if key.is_none() {
        board.note_empty_poll(true);
    }
    key
}

pub fn take_key(board: &mut Board) -> Option<[u8; 2]> {
    let key = peek_key(board)?;
    board.poke16(data::KEY_HEAD, following(board.peek16(data::KEY_HEAD)));
    board.idle.end_wait();
    board.idle.note_activity();
    Some(key)
}

pub(super) fn keyboard_service(board: &mut Board) -> Served {
    match board.cpu.half(Half::Ah) {
        0x00 | 0x10 => match take_key(board) {
            Some(key) => board.cpu.set(Reg::Ax, u16::from_le_bytes(key)),
            None => return Served::Blocked,
        },
        0x01 | 0x11 => {
            let key = poll_key(board);
            board.cpu.flags.zero = key.is_none();
            if let Some(key) = key {
                board.cpu.set(Reg::Ax, u16::from_le_bytes(key));
            }
        }
        0x02 => board.cpu.set_half(Half::Al, board.peek8(data::SHIFT_STATE)),
        0x12 => board.cpu.set(Reg::Ax, board.peek8(data::SHIFT_STATE).into()),
        // The repeat rate is the host's.
        0x03 => {}
        0x05 => {
            let stored = buffer_key(board, board.cpu.get(Reg::Cx).to_le_bytes());
            board.cpu.set_half(Half::Al, u8::from(!stored));
        }
        _ => board.unknown_service(0x16),
    }
    Served::Done
}
