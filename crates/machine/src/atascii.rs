//! The Atari's character set, to and from Unicode.

/// Ends a line.
pub const EOL: u8 = 155;

/// Codes without a Unicode likeness are shown at this offset, in the private use area.
const PRIVATE_USE: u32 = 0xE000;

pub fn to_char(code: u8) -> char {
    match code {
        EOL => '\n',
        32..=95 | 97..=122 | 124 => char::from(code),
        _ => char::from_u32(PRIVATE_USE + u32::from(code)).unwrap_or(char::REPLACEMENT_CHARACTER),
    }
}

pub fn decode(bytes: &[u8]) -> String {
    bytes.iter().copied().map(to_char).collect()
}
