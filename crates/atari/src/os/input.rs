//! What the host's keys, mouse and game pads do to the machine.

use octant_machine::{Input, Key, Keystroke};

use super::idle::{CONSOLE, KEYBOARD, PADDLES, SECOND_STICK, STICK, TRIGGER, Wait};
use super::keyboard::{self, CAPITALS};
use super::locations::*;
use super::{LineInput, Os, rom, shadows};
use crate::hardware::controls::{self, PADDLE_LIMIT, Switch};
use crate::hardware::pokey::{BREAK_KEY, KEY};
use crate::hardware::raster;

const BREAK: Key = Key::Function(7);

impl Os {
    pub fn input(&mut self, input: Input) {
        let controls = &mut self.board.controls;
        match input {
            Input::Press(stroke) => self.press(stroke),
            Input::Release(key) => return controls.release(key),
            Input::Joystick { port, state } => controls.set_joystick(port, state),
            Input::Paddle { number, position, trigger } => {
                controls.set_paddle(number, position, trigger);
            }
            // A click would otherwise push the joystick, whose lines the triggers share.
            Input::Mouse { .. } if self.idle.used & PADDLES == 0 => return,
            Input::Mouse { x, y, buttons } => {
                controls.set_paddle(0, paddle_position(x, raster::WIDTH), buttons & 1 != 0);
                controls.set_paddle(1, paddle_position(y, raster::HEIGHT), buttons & 2 != 0);
            }
        }
        // Waiting for the vertical blank would let a program miss the briefest tap.
        self.control_shadows = shadows::of_controls(&self.board);
        self.board.memory.put_array(PADDL0, self.control_shadows);
        self.wake();
    }

    /// What the system's routine for the interrupt of a key does.
    pub fn key_interrupt(&mut self) {
        let is_typing = matches!(self.line_input, LineInput::Typing);
        self.keyboard.interrupt(self.board.pokey.key_code, is_typing, &mut self.board.memory);
    }

    fn press(&mut self, stroke: Keystroke) {
        let wanted = std::mem::take(&mut self.idle.wanted);
        let is_read =
            self.idle.wait == Some(Wait::Key) || matches!(self.line_input, LineInput::Typing);
        let second = Switch::of_second_joystick(stroke.key)
            .filter(|_| self.idle.used & SECOND_STICK != 0 && !is_read);
        // A program that looks only at the trigger or at START can be worked without knowing their keys.
        let switch = match stroke.key {
            Key::Char(' ') if wanted & (TRIGGER | KEYBOARD) == TRIGGER => Some(Switch::Trigger),
            Key::Enter if wanted & (CONSOLE | KEYBOARD) == CONSOLE => Some(Switch::Start),
            key => second.or(Switch::for_key(key)),
        };
        if let Some(switch) = switch {
            self.board.controls.press(switch, stroke.key);
            let also_types = match stroke.key {
                Key::Up | Key::Down | Key::Left | Key::Right => {
                    is_read || self.idle.used & STICK == 0
                }
                _ => second.is_some() && wanted & KEYBOARD != 0,
            };
            if !also_types {
                return;
            }
        }
        if stroke.key == BREAK && self.raise(BREAK_KEY, BRKKY, rom::BREAK_KEY_INTERRUPT) {
            keyboard::press_break(&mut self.board.memory);
        }
        if let Some(code) = controls::key_code(stroke, self.board.memory[SHFLOK] == CAPITALS) {
            self.board.controls.press(Switch::AnyKey, stroke.key);
            self.board.pokey.key_code = code;
            if self.raise(KEY, VKEYBD, rom::KEY_INTERRUPT) {
                self.key_interrupt();
            }
        }
    }

    /// Raises a key's interrupt if it is enabled. If only the system's own routine would run, that
    /// is left to the caller instead, which this says.
    fn raise(&mut self, interrupt: u8, vector: u16, routine: u16) -> bool {
        let (memory, pokey) = (&self.board.memory, &mut self.board.pokey);
        let vectors = [rom::IRQ_VECTOR, VIMIRQ, vector].map(|vector| memory.word(vector));
        let is_standard = vectors == [rom::IRQ, rom::DISPATCH_IRQ, routine];
        if pokey.is_enabled(interrupt) && !is_standard {
            pokey.pending_interrupts |= interrupt;
        }
        pokey.is_enabled(interrupt) && is_standard
    }
}

/// A paddle reads less as it is turned to the right.
fn paddle_position(place: u16, extent: usize) -> u8 {
    let turned = usize::from(place).min(extent - 1) * usize::from(PADDLE_LIMIT - 1) / (extent - 1);
    PADDLE_LIMIT - turned as u8
}
