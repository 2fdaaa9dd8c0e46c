//! The keyboard handler, K:, and the interrupts of the keys.

use std::collections::VecDeque;

use octant_machine::Probe;
use octant_machine::atascii::{EOL, INVERSE};

use super::channel::{FORCED_READ, ICAX1};
use super::codes::is_control;
use super::delay::Delays;
use super::idle::{IdleDetector, KEYBOARD, Wait};
use super::locations::*;
use super::status::{Io, Status, Unfinished};
use crate::costs::system as cost;
use crate::hardware::Board;
use crate::hardware::controls::{
    CAPS_KEY, CONTROL, END_OF_FILE_KEY, HELP_KEY, INVERSE_KEY, NOTHING, PAUSE_KEY, SHIFT,
};
use crate::hardware::memory::Memory;

pub const NO_KEY: u8 = 0xFF;
/// What SHFLOK holds when letters are typed as capitals.
pub const CAPITALS: u8 = SHIFT;

const MOST_TYPED_AHEAD: usize = 256;

#[derive(Clone, Default, Hash)]
pub struct Keyboard {
    typed_ahead: VecDeque<u8>,
    /// The key that has been taken, while it clicks.
    taken: Option<u8>,
}

impl Keyboard {
    /// What the interrupt of a key does. The machine holds one key, but a line typed faster than a
    /// slowed machine reads must not lose any: `queues` says that one is being typed.
    pub fn interrupt(&mut self, code: u8, queues: bool, memory: &mut Memory) {
        if memory[KEYDIS] != 0 {
            return;
        }
        (memory[KEYDEL], memory[ATRACT]) = (3, 0);
        match code {
            PAUSE_KEY => memory[SSFLAG] ^= 0xFF,
            _ if code & !(SHIFT | CONTROL) == HELP_KEY => memory[HELPFG] = code,
            _ if !queues || memory[CH] == NO_KEY && self.typed_ahead.is_empty() => {
                (memory[CH], memory[CH1]) = (code, code);
            }
            _ if self.typed_ahead.len() < MOST_TYPED_AHEAD => self.typed_ahead.push_back(code),
            _ => {}
        }
    }

    pub fn get<P: Probe>(
        &mut self,
        board: &mut Board,
        idle: &mut IdleDetector,
        delays: &mut Delays,
        probe: &mut P,
    ) -> Io<u8> {
        loop {
            delays.finish(board, probe)?;
            if let Some(code) = self.taken.take()
                && let Some(character) = character_for(code, &mut board.memory)?
            {
                return Ok(character);
            }
            let memory = &mut board.memory;
            if memory[ZIOCB + ICAX1] & FORCED_READ != 0 {
                return Ok(EOL);
            }
            take_break(memory)?;
            board.clock.charge(cost::KEY);
            let pressed = Some(std::mem::replace(&mut memory[CH], NO_KEY));
            self.taken =
                pressed.filter(|&code| code != NO_KEY).or_else(|| self.typed_ahead.pop_front());
            if self.taken.is_none() {
                idle.wanted |= KEYBOARD;
                idle.begin_wait(Wait::Key);
                return Err(Unfinished::Pending);
            }
            if memory[NOCLIK] == 0 {
                delays.add_clicks(1);
            }
        }
    }
}

/// What the interrupt of the BREAK key does.
pub fn press_break(memory: &mut Memory) {
    for location in [BRKKEY, SSFLAG, CRSINH, ATRACT] {
        memory[location] = 0;
    }
}

/// Fails, once, if BREAK has been pressed.
#[inline]
pub fn take_break(memory: &mut Memory) -> Result<(), Status> {
    if memory[BRKKEY] != 0 {
        return Ok(());
    }
    memory[BRKKEY] = Status::BREAK.0;
    Err(Status::BREAK)
}

/// `None` for a key that types nothing.
fn character_for(code: u8, memory: &mut Memory) -> Result<Option<u8>, Status> {
    memory[HOLDCH] = code;
    let typed_by = |code: u8| memory[memory.word(KEYDEF).wrapping_add(code.into())];
    let mut character = if code < SHIFT | CONTROL { typed_by(code) } else { NOTHING };
    if code < SHIFT && character.is_ascii_lowercase() {
        character = typed_by(code | memory[SHFLOK]);
    }
    match character {
        NOTHING => {}
        INVERSE_KEY => memory[INVFLG] ^= INVERSE,
        CAPS_KEY => memory[SHFLOK] = if memory[SHFLOK] == 0 { CAPITALS } else { 0 },
        END_OF_FILE_KEY => return Err(Status::END_OF_FILE),
        _ => {
            memory[ATACHR] = character ^ if is_control(character) { 0 } else { memory[INVFLG] };
            return Ok(Some(memory[ATACHR]));
        }
    }
    Ok(None)
}
