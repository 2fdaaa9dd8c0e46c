//! The keyboard, the console keys, two joysticks and four paddles.

use octant_machine::atascii::{self, EOL};
use octant_machine::{Joystick, Key, Keystroke};

/// Bits of a key code.
pub const SHIFT: u8 = 0x40;
pub const CONTROL: u8 = 0x80;

/// What the key table holds for keys that type nothing.
pub const NOTHING: u8 = 0x80;
pub const INVERSE_KEY: u8 = 0x81;
pub const CAPS_KEY: u8 = 0x82;
pub const END_OF_FILE_KEY: u8 = 0x85;

/// The codes of the keys that the operating system acts on at once.
pub const PAUSE_KEY: u8 = CONTROL | 0x1F;
pub const HELP_KEY: u8 = 0x11;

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
        Key::Function(6) => return Some(HELP_KEY),
        _ => return None,
    };
    let code = key_table().iter().position(|&typed| typed == character && typed != NOTHING)? as u8;
    Some(if stroke.control && code < SHIFT { code | CONTROL } else { code })
}

/// Something that is held down. The first eight are in the order of PORTA's bits, and the console
/// keys in the order of CONSOL's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Switch {
    Up,
    Down,
    Left,
    Right,
    SecondUp,
    SecondDown,
    SecondLeft,
    SecondRight,
    Start,
    Select,
    Option,
    Trigger,
    SecondTrigger,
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

    pub fn of_second_joystick(key: Key) -> Option<Self> {
        let Key::Char(letter) = key else { return None };
        Some(match letter.to_ascii_uppercase() {
            'W' => Self::SecondUp,
            'S' => Self::SecondDown,
            'A' => Self::SecondLeft,
            'D' => Self::SecondRight,
            'F' => Self::SecondTrigger,
            _ => return None,
        })
    }
}

/// What a paddle reads when it is turned fully to the left, or when none is plugged in.
pub const PADDLE_LIMIT: u8 = 228;

/// Frames for which a switch stays closed at least, so that a program sees the briefest tap.
const SHORTEST_PRESS: u8 = 6;

#[derive(Clone, Copy, Hash)]
struct Press {
    switch: Switch,
    /// The host key, until it is released.
    held_by: Option<Key>,
    frames_left: u8,
}

#[derive(Clone, Hash)]
pub struct Controls {
    presses: Vec<Press>,
    /// A bit for each [`Switch`] that is closed by a key, by a joystick and by a paddle's trigger.
    closed: u16,
    closed_by_joysticks: u16,
    closed_by_paddles: u16,
    pub paddles: [u8; 4],
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            presses: Vec::new(),
            closed: 0,
            closed_by_joysticks: 0,
            closed_by_paddles: 0,
            paddles: [PADDLE_LIMIT; 4],
        }
    }
}

impl Controls {
    pub fn press(&mut self, switch: Switch, key: Key) {
        self.presses.retain(|press| press.switch != switch);
        self.presses.push(Press { switch, held_by: Some(key), frames_left: SHORTEST_PRESS });
        self.closed |= 1 << switch as u16;
    }

    /// The switches open at a later [`Controls::end_frame`].
    pub fn release(&mut self, key: Key) {
        for press in &mut self.presses {
            // Shift may have been let go first, which changes the character.
            let is_same = |held: Key| match (held, key) {
                (Key::Char(held), Key::Char(released)) => {
                    press.switch == Switch::AnyKey || held.eq_ignore_ascii_case(&released)
                }
                _ => held == key,
            };
            press.held_by = press.held_by.filter(|&held| !is_same(held));
        }
    }

    pub fn set_joystick(&mut self, port: u8, state: Joystick) {
        let Joystick { up, down, left, right, trigger } = state;
        if port < 2 {
            for (switch, is_closed) in (4 * port..).zip([up, down, left, right]) {
                set_bit(&mut self.closed_by_joysticks, switch, is_closed);
            }
            set_bit(&mut self.closed_by_joysticks, Switch::Trigger as u8 + port, trigger);
        }
    }

    /// The triggers of a pair of paddles use the lines of a joystick's left and right.
    pub fn set_paddle(&mut self, number: u8, position: u8, trigger: bool) {
        if let Some(paddle) = self.paddles.get_mut(usize::from(number)) {
            *paddle = position.min(PADDLE_LIMIT);
            let switch = Switch::Left as u8 + 4 * (number / 2) + number % 2;
            set_bit(&mut self.closed_by_paddles, switch, trigger);
        }
    }

    /// Says whether any switch opened.
    #[inline]
    pub fn end_frame(&mut self) -> bool {
        !self.presses.is_empty() && self.count_presses_down()
    }

    #[inline(never)]
    fn count_presses_down(&mut self) -> bool {
        self.presses.retain_mut(|press| {
            press.frames_left = press.frames_left.saturating_sub(1);
            press.held_by.is_some() || press.frames_left > 0
        });
        let closed = self.presses.iter().map(|press| 1 << press.switch as u16).sum();
        std::mem::replace(&mut self.closed, closed) != closed
    }

    /// Whether a switch whose key is up is still closed.
    pub fn is_releasing(&self) -> bool {
        self.presses.iter().any(|press| press.held_by.is_none())
    }

    /// The hardware reads 0 for a closed switch. This gives `count` of them, from `first` on.
    #[inline]
    pub fn bits(&self, first: Switch, count: u8) -> u8 {
        let closed = self.closed | self.closed_by_joysticks | self.closed_by_paddles;
        !(closed >> first as u16) as u8 & 0xFF >> (8 - count)
    }
}

fn set_bit(bits: &mut u16, index: u8, value: bool) {
    *bits = *bits & !(1 << index) | u16::from(value) << index;
}
