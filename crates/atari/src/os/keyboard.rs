//! The keyboard handler, K:, and what the host's keys do to the machine.

use octant_machine::atascii::INVERSE;
use octant_machine::{Key, Keystroke};

use super::cio::Status;
use super::editor::{self, Entry};
use super::locations::*;
use super::vigil::{CONSOLE, KEYBOARD, STICK, TRIGGER};
use super::{Io, Os, Unfinished, Wait};
use crate::costs::system as cost;
use crate::hardware::clock::LINE_CYCLES;
use crate::hardware::controls::{
    self, CAPS_KEY, CONTROL, END_OF_FILE_KEY, INVERSE_KEY, NOTHING, SHIFT, Switch,
};

pub const NO_KEY: u8 = 0xFF;
/// What SHFLOK holds when letters are typed as capitals.
pub const CAPITALS: u8 = SHIFT;

const MOST_TYPED_AHEAD: usize = 256;

impl Os {
    pub fn press(&mut self, stroke: Keystroke) {
        let wanted = std::mem::take(&mut self.vigil.wanted);
        let is_read = self.vigil.wait == Some(Wait::Key) || matches!(self.entry, Entry::Typing);
        self.vigil.wake();
        // A program that looks only at the trigger or at START can be worked without knowing their keys.
        let switch = match stroke.key {
            Key::Char(' ') if wanted & (TRIGGER | KEYBOARD) == TRIGGER => Some(Switch::Trigger),
            Key::Enter if wanted & (CONSOLE | KEYBOARD) == CONSOLE => Some(Switch::Start),
            key => Switch::for_key(key),
        };
        if let Some(switch) = switch {
            self.board.controls.press(switch, stroke.key);
            self.copy_controls();
            let is_arrow = matches!(stroke.key, Key::Up | Key::Down | Key::Left | Key::Right);
            if !is_arrow || self.vigil.used & STICK != 0 && !is_read {
                return;
            }
        }
        let memory = &mut self.board.memory;
        let Some(code) = controls::key_code(stroke, memory[SHFLOK] == CAPITALS) else { return };
        self.board.controls.press(Switch::AnyKey, stroke.key);
        self.board.controls.last_key_code = code;
        (memory[CH1], memory[KEYDEL], memory[ATRACT]) = (code, 3, 0);
        // The machine holds one key. A line typed faster than a slowed machine reads must not lose any.
        if !matches!(self.entry, Entry::Typing)
            || memory[CH] == NO_KEY && self.typed_ahead.is_empty()
        {
            memory[CH] = code;
        } else if self.typed_ahead.len() < MOST_TYPED_AHEAD {
            self.typed_ahead.push_back(code);
        }
    }

    pub fn keyboard_get(&mut self) -> Io<u8> {
        loop {
            self.board.clock.charge(cost::KEY);
            let memory = &mut self.board.memory;
            let pressed =
                Some(std::mem::replace(&mut memory[CH], NO_KEY)).filter(|&code| code != NO_KEY);
            let Some(code) = pressed.or_else(|| self.typed_ahead.pop_front()) else {
                self.vigil.wanted |= KEYBOARD;
                self.vigil.wait = Some(Wait::Key);
                return Err(Unfinished::Pending);
            };
            self.vigil.progress = true;
            self.click(u32::from(self.board.memory[NOCLIK] == 0));
            let memory = &mut self.board.memory;
            let typed_by = |code: u8| memory[memory.word(KEYDEF).wrapping_add(code.into())];
            let mut character = if code < SHIFT | CONTROL { typed_by(code) } else { NOTHING };
            if code < SHIFT && character.is_ascii_lowercase() {
                character = typed_by(code | memory[SHFLOK]);
            }
            match character {
                NOTHING => {}
                INVERSE_KEY => memory[INVFLG] ^= INVERSE,
                CAPS_KEY => memory[SHFLOK] = if memory[SHFLOK] == 0 { CAPITALS } else { 0 },
                END_OF_FILE_KEY => return Err(Status::END_OF_FILE.into()),
                _ => {
                    let inverse = if editor::is_control(character) { 0 } else { memory[INVFLG] };
                    memory[ATACHR] = character ^ inverse;
                    return Ok(character ^ inverse);
                }
            }
        }
    }

    /// Clicks are silent, but they are timed by the beam and take as long.
    pub(super) fn click(&mut self, times: u32) {
        let clock = &mut self.board.clock;
        clock.charge(clock.cycles_in(times * cost::CLICK_LINES * LINE_CYCLES));
    }
}
