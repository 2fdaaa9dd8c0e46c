//! What a visitor can do to a running program. Each machine maps it to its own keyboard.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// The character as typed, so `'A'` is with Shift and `' '` is the space bar.
    Char(char),
    Enter,
    Escape,
    Backspace,
    Tab,
    Insert,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
    Up,
    Down,
    Left,
    Right,
    /// F1 to F12.
    Function(u8),
    Shift,
    Control,
    Alt,
}

impl Key {
    /// The key that a character of typed text stands for.
    pub fn typing(character: char) -> Self {
        match character {
            '\n' | '\r' => Self::Enter,
            '\t' => Self::Tab,
            '\u{8}' => Self::Backspace,
            '\u{1b}' => Self::Escape,
            other => Self::Char(other),
        }
    }
}

/// A key with the modifiers that were held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Keystroke {
    pub key: Key,
    pub control: bool,
    pub alt: bool,
}

impl From<Key> for Keystroke {
    fn from(key: Key) -> Self {
        Self { key, control: false, alt: false }
    }
}

/// Which of a joystick's switches are closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Joystick {
    pub up: bool,
    pub down: bool,
    pub left: bool,
    pub right: bool,
    pub trigger: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A key goes down, or repeats.
    Press(Keystroke),
    Release(Key),
    /// `x` and `y` are in frame pixels. Bit 0 of `buttons` is the left one, bit 1 the right.
    Mouse {
        x: u16,
        y: u16,
        buttons: u8,
    },
    /// The whole state of the joystick in port 0 or 1, as from a game pad. Only the Atari has them.
    Joystick {
        port: u8,
        state: Joystick,
    },
    /// One of the Atari's paddles, from 0 to 3. `position` is what PADDLE gives: from 228, fully
    /// to the left, down to 1.
    Paddle {
        number: u8,
        position: u8,
        trigger: bool,
    },
}
