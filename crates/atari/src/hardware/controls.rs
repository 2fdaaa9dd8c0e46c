//! The keyboard, the first joystick and the console keys, worked from the host's keyboard.

use octant_machine::atascii::{self, EOL};
use octant_machine::{Key, Keystroke};

/// Bits of a key code.
pub const SHIFT: u8 = 0x40;
pub const CONTROL: u8 = 0x80;

/// What the key table holds for keys that type nothing.
pub const NOTHING: u8 = 0x80;
pub const INVERSE_KEY: u8 = 0x81;
pub const CAPS_KEY: u8 = 0x82;
pub const END_OF_FILE_KEY: u8 = 0x85;

/// The keyboard's matrix, without and with Shift.
const PLAIN: &[u8; 64] = b"lj;\x80\x80k+*o\x80pu\x9Bi-=v\x80c\x80\x80bxz4\x8036\x1B521\
    , .n\x80m/\x81r\x80ey\x7Ftwq9\x8007\x7E8<>fhd\x80\x82gsa";
const SHIFTED: &[u8; 64] = b"LJ:\x80\x80K\\^O\x80PU\x9BI_|V\x80C\x80\x80BXZ$\x80#&\x1B%\"!\
    [ ]N\x80M?\x81R\x80EY\x9FTWQ(\x80)'\x9C@\x7D\x9DFHD\x80\x82GSA";

/// The character of every key code.
pub fn key_table() -> [u8; 192] {
    let with_control = |plain: u8| match plain {
        b'a'..=b'z' => plain & 0x1F,
        b',' => 0,
        b'.' => 96,
        b';' => 123,
        b'-' => 28,
        b'=' => 29,
        b'+' => 30,
        b'*' => 31,
        b'<' => 125,
        b'>' => 255,
        b'2' => 253,
        b'3' => END_OF_FILE_KEY,
        126 => 254,
        127 => 158,
        b' ' | 27 | EOL => plain,
        _ => NOTHING,
    };
    std::array::from_fn(|code| match code / 64 {
        0 => PLAIN[code],
        1 => SHIFTED[code % 64],
        _ => with_control(PLAIN[code % 64]),
    })
}

/// The Atari key for a host key. While capitals are locked, a capital needs no Shift.
pub fn key_code(stroke: Keystroke, capitals_locked: bool) -> Option<u8> {
    let character = match stroke.key {
        Key::Char(letter) if capitals_locked || stroke.control => {
            atascii::from_char(letter.to_ascii_lowercase())?
        }
        Key::Char(character) => atascii::from_char(character)?,
        Key::Enter => EOL,
        Key::Escape => 27,
        Key::Up => 28,
        Key::Down => 29,
        Key::Left => 30,
        Key::Right => 31,
        Key::Home => 125,
        Key::Backspace => 126,
        Key::Tab => 127,
        Key::Delete => 254,
        Key::Insert => 255,
        Key::End => INVERSE_KEY,
        Key::PageUp => CAPS_KEY,
        _ => return None,
    };
    let code = key_table().iter().position(|&typed| typed == character && typed != NOTHING)? as u8;
    Some(if stroke.control && code < SHIFT { code | CONTROL } else { code })
}

/// Something that is held down. The first four are in the order of the joystick's bits, and the
/// console keys in the order of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Switch {
    Up,
    Down,
    Left,
    Right,
    Start,
    Select,
    Option,
    Trigger,
    Shift,
    AnyKey,
}

impl Switch {
    pub fn for_key(key: Key) -> Option<Self> {
        Some(match key {
            Key::Up => Self::Up,
            Key::Down => Self::Down,
            Key::Left => Self::Left,
            Key::Right => Self::Right,
            Key::Function(2) => Self::Option,
            Key::Function(3) => Self::Select,
            Key::Function(4) => Self::Start,
            Key::Control | Key::Alt => Self::Trigger,
            Key::Shift => Self::Shift,
            _ => return None,
        })
    }
}

/// Frames for which a switch stays closed at least, so that a program sees the briefest tap.
const SHORTEST_PRESS: u8 = 6;

#[derive(Clone, Copy, Hash)]
struct Press {
    switch: Switch,
    /// The host key, until it is released.
    held_by: Option<Key>,
    frames_left: u8,
}

#[derive(Clone, Default, Hash)]
pub struct Controls {
    presses: Vec<Press>,
    /// A bit for each closed [`Switch`].
    closed: u16,
    pub last_key_code: u8,
}

impl Controls {
    pub fn press(&mut self, switch: Switch, key: Key) {
        self.presses.retain(|press| press.switch != switch);
        self.presses.push(Press { switch, held_by: Some(key), frames_left: SHORTEST_PRESS });
        self.closed |= 1 << switch as u16;
    }

    /// The switches open at a later [`Controls::end_frame`].
    pub fn release(&mut self, key: Key) {
        // Shift may have been let go first, which changes the character.
        let same = |held: Key| held == key || matches!((held, key), (Key::Char(_), Key::Char(_)));
        for press in &mut self.presses {
            press.held_by = press.held_by.filter(|&held| !same(held));
        }
    }

    /// Says whether any switch opened.
    #[inline]
    pub fn end_frame(&mut self) -> bool {
        if self.presses.is_empty() {
            return false;
        }
        self.presses.retain_mut(|press| {
            press.frames_left = press.frames_left.saturating_sub(1);
            press.held_by.is_some() || press.frames_left > 0
        });
        let closed = self.presses.iter().map(|press| 1 << press.switch as u16).sum();
        std::mem::replace(&mut self.closed, closed) != closed
    }

    /// Whether a switch that a program can wait on is about to open by itself.
    pub fn is_settling(&self) -> bool {
        self.presses.iter().any(|press| press.held_by.is_none())
    }

    /// The hardware reads 0 for a closed switch. This gives `count` of them, from `first` on.
    #[inline]
    pub fn bits(&self, first: Switch, count: u8) -> u8 {
        !(self.closed >> first as u16) as u8 & ((1 << count) - 1)
    }
}
