//! The type-ahead buffer (interrupts 9 and 16h).

use super::{Served, data};
use crate::devices::{Modifiers, scan, translate};
use crate::x86::Half;
use crate::{Pc, Reg};

/// Offsets in segment 40h.
const BUFFER_START: u16 = 0x1E;
const BUFFER_END: u16 = 0x3E;
/// Bounds a loop that empties the buffer, since with wrecked pointers it never is empty.
pub(crate) const KEY_BUFFER_SLOTS: u16 = (BUFFER_END - BUFFER_START) / 2;
/// Bits of the shift state.
const EITHER_SHIFT: u8 = 0x03;
const LEFT_SHIFT: u8 = 0x02;
const CONTROL: u8 = 0x04;
const ALT: u8 = 0x08;

fn following(slot: u16) -> u16 {
    if slot >= BUFFER_END - 2 { BUFFER_START } else { slot + 2 }
}

impl Pc {
    pub(super) fn reset_key_buffer(&mut self) {
        self.poke16(data::KEY_HEAD, BUFFER_START);
        self.poke16(data::KEY_TAIL, BUFFER_START);
        self.poke16(data::KEY_BUFFER_BOUNDS, BUFFER_START);
        self.poke16(data::KEY_BUFFER_BOUNDS + 2, BUFFER_END);
    }

    pub(super) fn take_scan_code(&mut self) {
        let (code, character) = self.board.keyboard.take();
        let (pressed, state) = (code & scan::RELEASE == 0, self.peek8(data::SHIFT_STATE));
        let modifier = match code & !scan::RELEASE {
            scan::LEFT_SHIFT => LEFT_SHIFT,
            scan::CONTROL => CONTROL,
            scan::ALT => ALT,
            _ if pressed => {
                let held = |bits: u8| state & bits != 0;
                let held =
                    Modifiers { shift: held(EITHER_SHIFT), control: held(CONTROL), alt: held(ALT) };
                self.buffer_key(
                    character.map_or(translate(code, held), |character| [character, code]),
                );
                return;
            }
            _ => return,
        };
        self.poke8(data::SHIFT_STATE, if pressed { state | modifier } else { state & !modifier });
    }

    /// Returns whether there was room.
    fn buffer_key(&mut self, key: [u8; 2]) -> bool {
        let tail = self.peek16(data::KEY_TAIL);
        let has_room = following(tail) != self.peek16(data::KEY_HEAD);
        if has_room {
            self.poke16(data::SEGMENT_START + u32::from(tail), u16::from_le_bytes(key));
            self.poke16(data::KEY_TAIL, following(tail));
        }
        has_room
    }

    /// The next key's character and scan code.
    pub(crate) fn peek_key(&self) -> Option<[u8; 2]> {
        let head = self.peek16(data::KEY_HEAD);
        (head != self.peek16(data::KEY_TAIL))
            .then(|| self.peek(data::SEGMENT_START + u32::from(head)))
    }

    /// Looks for a key on the program's behalf. As in the BIOS, that enables interrupts.
    pub(crate) fn poll_key(&mut self) -> Option<[u8; 2]> {
        self.cpu.flags.interrupts = true;
        self.unmask();
        let key = self.peek_key();
        if key.is_none() {
            self.note_vain_poll(true);
        }
        key
    }

    pub(crate) fn take_key(&mut self) -> Option<[u8; 2]> {
        let key = self.peek_key()?;
        self.poke16(data::KEY_HEAD, following(self.peek16(data::KEY_HEAD)));
        self.board.key_watch.end_wait();
        self.board.key_watch.note_activity();
        Some(key)
    }

    pub(super) fn keyboard_service(&mut self) -> Served {
        match self.cpu.half(Half::Ah) {
            0x00 | 0x10 => match self.take_key() {
                Some(key) => self.cpu.set(Reg::Ax, u16::from_le_bytes(key)),
                None => return Served::Blocked,
            },
            0x01 | 0x11 => {
                let key = self.poll_key();
                self.cpu.flags.zero = key.is_none();
                if let Some(key) = key {
                    self.cpu.set(Reg::Ax, u16::from_le_bytes(key));
                }
            }
            0x02 => self.cpu.set_half(Half::Al, self.peek8(data::SHIFT_STATE)),
            0x12 => self.cpu.set(Reg::Ax, self.peek8(data::SHIFT_STATE).into()),
            // The repeat rate is the host's.
            0x03 => {}
            0x05 => {
                let stored = self.buffer_key(self.cpu.get(Reg::Cx).to_le_bytes());
                self.cpu.set_half(Half::Al, u8::from(!stored));
            }
            _ => self.unknown_service(0x16),
        }
        Served::Done
    }
}
