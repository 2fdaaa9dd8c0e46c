//! The editor's control characters, and the order of characters in screen memory.

pub const ESCAPE: u8 = 27;
pub const UP: u8 = 28;
pub const DOWN: u8 = 29;
pub const LEFT: u8 = 30;
pub const RIGHT: u8 = 31;
pub const CLEAR_SCREEN: u8 = 125;
pub const BACKSPACE: u8 = 126;
pub const TAB: u8 = 127;
pub const DELETE_LINE: u8 = 156;
pub const INSERT_LINE: u8 = 157;
pub const CLEAR_TAB: u8 = 158;
pub const SET_TAB: u8 = 159;
pub const BELL: u8 = 253;
pub const DELETE: u8 = 254;
pub const INSERT: u8 = 255;

pub fn is_control(code: u8) -> bool {
    matches!(code & 0x7F, ESCAPE..=RIGHT | CLEAR_SCREEN..=TAB)
}

/// Screen memory holds characters in another order than ATASCII's, by runs of 32.
pub fn to_screen_code(code: u8) -> u8 {
    code & 0x9F | [0x40, 0x00, 0x20, 0x60][usize::from(code >> 5 & 3)]
}

pub fn from_screen_code(code: u8) -> u8 {
    code & 0x9F | [0x20, 0x40, 0x00, 0x60][usize::from(code >> 5 & 3)]
}
